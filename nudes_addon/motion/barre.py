"""A ballet barre as scenery: a rail on two posts, which is one still figure of ellipsoids."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..body.figure import Figure, Joint
from ..geometry.arrays import Floats
from ..geometry.rotations import Y, about
from .company import together
from .motion import Motion

RAIL_RADIUS = 20.0  # millimetres

# These are in millimetres too.
_POST_RADIUS = 16.0
_OVERHANG = 130.0  # The rail goes on so far past each post.
_FOOT = (110.0, 14.0, 110.0)  # The semi-axes of the plate under a post.
# Parallel rails that are nearer than this make one double barre, and so get the same ends.
_SHARING_DISTANCE = 400.0

# One long ellipsoid would taper, so a rod is a run of them that get shorter toward its ends, each
# by this factor. Between two of them, the rail is under a millimetre thinner than its radius.
_RAIL_RATIO = 1.8
_POST_RATIO = 2.2
_BLUNTNESS = 4.0  # The last of a run is no longer than this many of the rod's radii, each way.

_WOOD = (196.0, 150.0, 98.0)
_STEEL = (96.0, 100.0, 108.0)
_FIRST_PART = re.compile(r"barre\d*_rail1")


class Rail(NamedTuple):
    """Where a barre is. Its lengths are in millimetres.

    Attributes:
        way: The level direction from its dancer to it, in radians to the right of the audience.
        offset: How far its axis is from the centre of the stage, in that direction.
        height: That of its axis.
        ends: The places of its two posts, measured `along` it from the centre of the stage.
    """

    way: float
    offset: float
    height: float
    ends: tuple[float, float]

    @property
    def across(self) -> Floats:
        """The level unit vector from its dancer to it."""
        return np.array([np.sin(self.way), 0.0, np.cos(self.way)])

    @property
    def along(self) -> Floats:
        """The unit vector to the right of a dancer who faces it."""
        return np.array([np.cos(self.way), 0.0, -np.sin(self.way)])


class _Piece(NamedTuple):
    """One ellipsoid, on axes along the rail, up and across it, from the floor under its middle."""

    kind: str
    centre: tuple[float, float, float]
    semi_axes: tuple[float, float, float]


def with_barres(motion: Motion, rails: Sequence[Rail]) -> Motion:
    """Returns the motion with a barre for each rail. Dancers along one line share theirs."""
    if not rails:
        return motion
    shared = dict.fromkeys(_with_shared_ends(rail, rails) for rail in rails)
    barres = [_barre(rail, number).held(motion.frames) for number, rail in enumerate(shared)]
    count = 1 + len(barres)
    joined = together([motion, *barres], [[]] * count, [""] * count, [0] * count)
    return replace(joined, dancers=motion.dancers)


def is_barre(figure: Figure) -> bool:
    """Tells whether one connected figure was made by `with_barres`."""
    return bool(_FIRST_PART.fullmatch(figure.parts[0]))


def barres_in(motion: Motion) -> list[Motion]:
    """Returns a still of each of a motion's barres."""
    groups = motion.figure.groups
    own = [group for group in groups if _FIRST_PART.fullmatch(motion.parts[group[0]])]
    return [motion.only(group).at_sample(0) for group in own]


def _with_shared_ends(rail: Rail, rails: Sequence[Rail]) -> Rail:
    """Lengthens a rail past its neighbours' dancers, so that no post stands beside one of them."""
    ends = [
        end
        for other in rails
        if other.way == rail.way and abs(other.offset - rail.offset) < _SHARING_DISTANCE
        for end in other.ends
    ]
    return rail._replace(ends=(min(ends), max(ends)))


def _barre(rail: Rail, number: int) -> Motion:
    """Returns a still of one barre. `number` counts from 0, and keeps the names of two apart."""
    title = f"barre{number + 1}" if number else "barre"
    pieces = _pieces(rail)
    kinds = [piece.kind for piece in pieces]
    names = [f"{title}_{kind}{kinds[: row + 1].count(kind)}" for row, kind in enumerate(kinds)]
    centres = np.array([piece.centre for piece in pieces])
    semi_axes = np.array([piece.semi_axes for piece in pieces])

    # Every piece is fixed by its centre to the first, which is the middle of the rail.
    joints = tuple(Joint(f"{names[part]}_fixing", (part, 0)) for part in range(1, len(names)))
    offsets = np.stack([np.zeros_like(centres[1:]), centres[1:] - centres[0]], axis=1)
    figure = Figure(tuple(names), semi_axes, joints, offsets, {0: title})

    turn = about(Y, rail.way)
    middle = rail.offset * rail.across + np.mean(rail.ends) * rail.along
    return Motion(
        figure,
        frames=np.ones(1),
        centres=(middle + centres @ turn.T)[None],
        orientations=np.tile(turn, (1, len(names), 1, 1)),
        semi_axes=semi_axes[None],
        colours=np.array([[_WOOD if kind == "rail" else _STEEL for kind in kinds]]),
        opacities=np.ones((1, len(names))),
        joints=joints,
        offsets=offsets[None],
        joined=np.ones((1, len(joints)), dtype=bool),
    )


def _pieces(rail: Rail) -> list[_Piece]:
    half_span = (rail.ends[1] - rail.ends[0]) / 2
    pieces = [
        _Piece("rail", (x, rail.height, 0.0), (size, RAIL_RADIUS, RAIL_RADIUS))
        for x, size in _rod(half_span + _OVERHANG, RAIL_RADIUS, _RAIL_RATIO)
    ]
    half_height = (rail.height + RAIL_RADIUS / 2) / 2  # A post ends inside the rail.
    for x in (-half_span, half_span):
        pieces.append(_Piece("foot", (x, _FOOT[1], 0.0), _FOOT))
        pieces += [
            _Piece("post", (x, half_height + y, 0.0), (_POST_RADIUS, size, _POST_RADIUS))
            for y, size in _rod(half_height, _POST_RADIUS, _POST_RATIO)
        ]
    return pieces


def _rod(half_length: float, radius: float, ratio: float) -> list[tuple[float, float]]:
    """Returns the centre and the long semi-axis of each ellipsoid of a rod, the middle one first.

    All of the others reach just to one end of it.
    """
    run = [(0.0, half_length)]
    size = half_length
    while size > _BLUNTNESS * radius:
        size /= ratio
        run += [(size - half_length, size), (half_length - size, size)]
    return run
