"""What any score's dancers need in order to stand on one stage."""

from collections.abc import Sequence
from dataclasses import replace

from ...geometry.arrays import Floats
from ...motion.camera_framing import framed
from ...motion.company import together
from ...motion.motion import Motion
from ...motion.poses.dancer import Dancer
from ...problems import NudesError
from .figures import Cast

METRE = 1000.0  # units
LAST_REST = 0.7  # seconds in which a last step comes to rest
MAX_FILM_FRAMES = 400_000
_MAX_PART_FRAMES = 13_000_000


def dancers_for(casts: list[Cast], known: Sequence[Dancer] = ()) -> tuple[list[Cast], list[Dancer]]:
    """Only the first keeps its scenery. A figure like a `known` one is not measured again."""
    casts = [casts[0], *(cast.alone() for cast in casts[1:])]
    for cast in casts:
        if cast.lack():
            raise NudesError(cast.lack(), cast.scene.source)
    dancers = {
        cast.rest: dancer
        for cast, dancer in zip(casts, known, strict=False)
        if cast.rest.moves_like(dancer.rest)
    }
    dancers |= {rest: Dancer.of(rest) for rest in {cast.rest for cast in casts} - dancers.keys()}
    return casts, [dancers[cast.rest] for cast in casts]


def most_frames(casts: list[Cast]) -> int:
    return min(MAX_FILM_FRAMES, _MAX_PART_FRAMES // sum(len(cast.scene.parts) for cast in casts))


def in_scene(cast: Cast, frames: Floats) -> Motion:
    """A figure and its scenery, still, with places and turns that may be written to."""
    still = cast.scene.held(frames)
    return replace(still, centres=still.centres.copy(), orientations=still.orientations.copy())


def on_stage(motions: list[Motion], casts: list[Cast], names: list[str]) -> Motion:
    """Together, and each with the name and the number that they are billed by."""
    billings = tuple(cast.billing for cast in casts)
    groups, numbers = [cast.group for cast in casts], [each.number for each in billings]
    return replace(together(motions, groups, names, numbers), cast=billings)


def with_camera(motion: Motion) -> Motion:
    """One that holds all of its dancers."""
    return replace(motion, camera=framed(motion, [part for own in motion.dancers for part in own]))
