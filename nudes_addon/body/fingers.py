"""A hand's five digits: their bones, their limits and their flesh.

A hand has a space of its own, alike for left and right: x toward the thumb, y toward the fingertips
and z out of the palm. The wrist is at its origin, and the hand is 170 long in it.

A pose is 5 by 5, in degrees. For each digit it has the spread away from the thumb's side, the
twist, and the bend of each joint.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Indices, apply, unit
from ..geometry.rotations import X, Y, Z, about
from .rest import Rest

DIGITS = ("thumb", "index", "middle", "ring", "little")
THUMB, INDEX = 0, 1
_LENGTH, _HALF_WIDTH = 170.0, 35.0

_BASES = np.array([[17, 21, 5], [25, 86, -1], [7.5, 89, -3], [-9.8, 85, -2], [-25.5, 77, 0]])
# The last link ends at the centre of the fingertip.
LINKS = np.array([[42, 31, 20], [38, 22, 14], [41, 25, 14], [38, 24, 14], [30, 18, 13]], float)
_RADII = np.array(
    [
        [14.5, 11.4, 9.8, 8.2],
        [9.6, 8.7, 7.7, 6.8],
        [9.6, 8.8, 7.8, 6.9],
        [9.2, 8.3, 7.4, 6.5],
        [8.6, 7.5, 6.7, 6.0],
    ]
)
_THUMB_ALONG, _THUMB_PAD = unit(np.array([0.48, 0.75, 0.45])), np.array([-0.8, 0.35, 0.5])

# The bones and the skin are made in this pose, so a hand with no keys is at ease.
RELAXED = np.array(
    [
        [0, 0, 0, 14, 14],
        [-5, 0, 14, 20, 10],
        [0, 0, 18, 26, 12],
        [4, 0, 21, 31, 14],
        [10, 0, 23, 34, 16],
    ],
    dtype=float,
)
LEAST = np.array([[-55, -55, -35, -12, -25], *[[-25, 0, -25, -3, -8]] * 4], dtype=float)
MOST = np.array([[32, 25, 48, 65, 85], *[[32, 0, 92, 108, 80]] * 4], dtype=float)

# Round cones, as x, y, z and radius at each end. Those of the fingers' roots are added.
_PALM = np.array(
    [
        [[6, -45, 0, 17], [7, 8, 0, 15]],
        [[-6, -45, 0, 17], [-7, 8, 0, 15]],
        [[-14, 23, 4, 13.5], [-25, 62, 3, 10.5]],  # the heel of the hand
    ]
)
_BALL_SPACING = 5.0


class Balls(NamedTuple):
    """Flesh as spheres, set so close that a surface cannot come between them."""

    links: Indices
    along: Floats  # the link, from its joint
    radii: Floats


@dataclass(frozen=True)
class Digits:
    girth: float = 1.0

    @cached_property
    def bases(self) -> Floats:
        result: Floats = _BASES * (self.girth, 1, self.girth)
        return result

    @cached_property
    def radii(self) -> Floats:
        """By digit, at each joint and at the tip."""
        result: Floats = _RADII * self.girth
        return result

    def frames(self, digit: int, angles: Floats) -> tuple[Floats, Floats]:
        """For any array of one digit's angles: its joints and tip, and its links' axes."""
        turns = from_relaxed(angles, digit)
        turns = about(Z, turns[..., 2]) @ about(Y, turns[..., 1]) @ about(X, turns[..., 0])
        axes = _AT_REST[digit] @ turns
        for link in (1, 2):
            axes[..., link, :, :] = axes[..., link - 1, :, :] @ axes[..., link, :, :]
        ends = np.cumsum(axes[..., 1] * LINKS[digit, :, None], axis=-2)
        return self.bases[digit] + np.concatenate([0 * ends[..., :1, :], ends], axis=-2), axes

    @cached_property
    def balls(self) -> list[Balls]:
        """By digit. The last of each is the fingertip."""
        found = []
        for lengths, radii in zip(LINKS, self.radii, strict=True):
            counts = np.ceil(lengths / _BALL_SPACING).astype(int)
            links = np.repeat(np.arange(3), counts)
            shares = np.concatenate([np.arange(1, n + 1) / n for n in counts])
            sizes = np.interp(links + shares, range(4), radii)
            found.append(Balls(links, shares * lengths[links], sizes))
        return found

    def centres(self, digit: int, angles: Floats) -> Floats:
        """Of its balls."""
        (joints, axes), balls = self.frames(digit, angles), self.balls[digit]
        result: Floats = (
            joints[..., balls.links, :] + axes[..., 1][..., balls.links, :] * balls.along[:, None]
        )
        return result

    @cached_property
    def palm(self) -> Floats:
        """The round cones of all that does not move with a digit."""
        roots = np.column_stack([0.42 * _BASES[1:, 0], [14] * 4, [-1] * 4, [12.5] * 4])
        knuckles = np.column_stack([_BASES[1:] + 1.5 * Z, _RADII[1:, 0] + 1.6])
        cones = np.concatenate([_PALM, np.stack([roots, knuckles], axis=1)])
        result: Floats = cones * (self.girth, 1, self.girth, self.girth)
        return result


def from_relaxed(angles: Floats, digit: int | slice = slice(None)) -> Floats:
    """By joint, the XYZ Euler angles in radians that turn it from where it rests."""
    change = np.radians(angles - RELAXED[digit])
    eulers = np.zeros((*change.shape[:-1], 3, 3))
    eulers[..., 0] = change[..., 2:]
    eulers[..., 0, 1:] = change[..., 1::-1]
    return eulers


def _at_rest() -> Floats:
    """By digit and joint, a link's axes in those of the one before."""
    turns = about(X, np.radians(RELAXED[:, 2:]))
    turns[:, 0] = about(Z, np.radians(RELAXED[:, 0])) @ turns[:, 0]
    across = unit(np.cross(_THUMB_ALONG, _THUMB_PAD))
    turns[THUMB, 0] = np.column_stack([across, _THUMB_ALONG, np.cross(across, _THUMB_ALONG)])
    return turns


_AT_REST = _at_rest()


@dataclass(frozen=True, eq=False)
class Hand:
    """Digits that are fitted to a humanoid's hand."""

    side: str  # l or r
    part: int
    digits: Digits
    size: float  # of a unit of its own space, in the figure's
    axes: Floats  # of its own space, in its part's; one hand's are a mirror's

    def at_rest(self, rest: Rest, points: Floats) -> Floats:
        """From its own space to the figure's."""
        turn = rest.orientations[self.part] @ self.axes
        result: Floats = rest.heads()[self.part] + self.size * apply(turn, points)
        return result

    def from_rest(self, rest: Rest, points: Floats) -> Floats:
        turn = rest.orientations[self.part] @ self.axes
        result: Floats = (points - rest.heads()[self.part]) @ turn / self.size
        return result


def hands_of(rest: Rest) -> list[Hand]:
    """The left and the right. As the arms hang, the palms face the thighs."""
    hands, shape, wrists = [], rest.ellipsoids(), rest.heads()
    for side, inward in (("l", 1), ("r", -1)):
        part = rest.roles.parts[f"{side}hand"]
        across, along, width = np.abs(shape.semi_axes[part])
        reach = along + (wrists[part] - shape.centres[part]) @ shape.orientations[part, :, 1]
        size = max(float(reach), along, 1e-6) / _LENGTH
        girth = round(float(np.clip(max(across, width) / size / _HALF_WIDTH, 0.85, 1.25)), 2)
        hands.append(Hand(side, part, Digits(girth), size, np.column_stack([Z, -Y, inward * X])))
    return hands
