"""Puts the dancers of any score, or of a recording, together on one stage."""

from collections.abc import Sequence
from dataclasses import replace

from ...body.rest import Rest
from ...geometry.arrays import Floats
from ...motion.camera_framing import framed
from ...motion.company import together
from ...motion.motion import Motion
from ...motion.poses.dancer import Dancer
from ...problems import NudesError
from .figures import Cast

METRE = 1000.0  # in NUDES units
LAST_REST = 0.7  # The seconds that are added to a dance, for its last step to come to rest.
# These bound the memory that a dance takes: its frames, and its frames times its parts.
MAX_FILM_FRAMES = 400_000
_MAX_PART_FRAMES = 14_400_000  # It lets the default figure, of 36 parts, have all those frames.


def dancers_for(casts: list[Cast], known: Sequence[Dancer] = ()) -> tuple[list[Cast], list[Dancer]]:
    """Measures each figure as a Dancer, and refuses one that lacks a humanoid role.

    `known` are the dancers of an earlier performance, in the same order. One whose figure still
    moves alike is used again.

    Returns:
        The casts, of which only the first keeps its scenery, and a Dancer for each.
    """
    casts = [casts[0], *(cast.alone() for cast in casts[1:])]
    for cast in casts:
        if reason := cast.lack():
            raise NudesError(reason, cast.scene.source)
    dancers: dict[Rest, Dancer] = {}
    for cast, dancer in zip(casts, known, strict=False):
        if cast.rest.moves_like(dancer.rest):
            dancers[cast.rest] = dancer
    for cast in casts:
        if cast.rest not in dancers:
            dancers[cast.rest] = Dancer.of(cast.rest)
    return casts, [dancers[cast.rest] for cast in casts]


def most_frames(casts: list[Cast]) -> int:
    """Returns the most frames that a dance for these figures may have."""
    part_count = sum(len(cast.scene.parts) for cast in casts)
    return min(MAX_FILM_FRAMES, _MAX_PART_FRAMES // part_count)


def in_scene(cast: Cast, frames: Floats) -> Motion:
    """Returns a figure and its scenery held still, with centres and orientations to write into."""
    still = cast.scene.held(frames)
    return replace(still, centres=still.centres.copy(), orientations=still.orientations.copy())


def on_stage(motions: list[Motion], casts: list[Cast], names: list[str]) -> Motion:
    """Joins a motion of each cast's scene into one, with each dancer's name and number."""
    billings = tuple(cast.billing for cast in casts)
    groups = [cast.group for cast in casts]
    numbers = [billing.number for billing in billings]
    return replace(together(motions, groups, names, numbers), cast=billings)


def with_camera(motion: Motion) -> Motion:
    """Returns the motion with a camera that keeps all of its dancers in view."""
    parts = [part for dancer in motion.dancers for part in dancer]
    return replace(motion, camera=framed(motion, parts))
