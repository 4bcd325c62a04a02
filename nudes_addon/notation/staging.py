"""What any score's dancers need in order to stand on one stage."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats
from ..motion.company import together
from ..motion.dancer import Dancer
from ..motion.framing import framed
from ..motion.motion import CollisionRule, Motion
from ..problems import NudesError
from .figures import Cast

METRE = 1000.0  # units
SAMPLES = 40  # a second, at the least, of movement that is not keyed on written positions
LAST_REST = 0.7  # seconds in which a last step comes to rest
MAX_FILM_FRAMES = 400_000
_MAX_PART_FRAMES = 13_000_000
_PRESSING = (0.7, 0.2)


def dancers_for(casts: list[Cast]) -> tuple[list[Cast], list[Dancer]]:
    """Only the first keeps its scenery."""
    casts = [casts[0], *(cast.alone() for cast in casts[1:])]
    for cast in casts:
        if cast.lack():
            raise NudesError(cast.lack(), cast.scene.source)
    dancers = {rest: Dancer.of(rest) for rest in {cast.rest for cast in casts}}
    return casts, [dancers[cast.rest] for cast in casts]


def most_frames(casts: list[Cast]) -> int:
    return min(MAX_FILM_FRAMES, _MAX_PART_FRAMES // sum(len(cast.scene.parts) for cast in casts))


def in_scene(cast: Cast, dancer: Dancer, frames: Floats) -> Motion:
    """A figure and its scenery, still, with places and turns that may be written to."""
    still = cast.scene.held(frames)
    return replace(
        still,
        centres=still.centres.copy(),
        orientations=still.orientations.copy(),
        collision_rules=cast.scene.collision_rules + _pressing(dancer, cast.group),
    )


def _pressing(dancer: Dancer, parts: list[int]) -> tuple[CollisionRule, ...]:
    """Closed positions press the thighs and the calves together, by shares of their radius."""
    sizes = np.abs(dancer.rest.figure.semi_axes).min(axis=1)
    pairs = zip(dancer.legs[0].parts, dancer.legs[1].parts, _PRESSING, strict=False)
    return tuple(
        CollisionRule(-1e6, parts[a], parts[b], True, float(share * sizes[a]))
        for a, b, share in pairs
    )


def on_stage(motions: list[Motion], casts: list[Cast], names: list[str]) -> Motion:
    """Together, before a camera that holds them all."""
    billings = tuple(cast.billing for cast in casts)
    groups, numbers = [cast.group for cast in casts], [each.number for each in billings]
    motion = together(motions, groups, names, numbers)
    camera = framed(motion, [part for own in motion.dancers for part in own])
    return replace(motion, camera=camera, cast=billings)
