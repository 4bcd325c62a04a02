"""Lowers the signs in the support columns. A foot lands as its sign begins."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from ....choreography.parts import BODY, Part
from ....choreography.supports import SIDEWAYS, Level, Placing, Step
from ....choreography.tempo import TempoMap
from ....motion.poses.feet import DEMI, POINTE
from ..model import Sign, Way
from ..vocabulary import SIZES, SOLES
from .clock import Clock

RISEN = 0.88  # the length of a high step, against a middle one
_PLIE = math.radians(52)
_SITTING_BACK = {1: 0.0, 0: math.radians(32), -1: math.radians(58)}  # a kneeling thigh, by level
_UNHURRIED = 0.5  # seconds; a quicker step is shorter


def stride_of(way: complex, seconds: float = _UNHURRIED) -> complex:
    """In natural steps, for a step in that direction which takes so long."""
    if not way:
        return 0j
    pace = min(max(math.sqrt(seconds / _UNHURRIED), 0.6), 1.0)
    return way * pace / abs(complex(way.real, way.imag / SIDEWAYS))


def steps_of(signs: list[Sign], clock: Clock, tempo: TempoMap) -> Iterator[Step]:
    holds = [
        [s.beat for s in signs if s.kind == "hold" and s.part.side == side] for side in (1, -1)
    ]
    paths = [sign for sign in signs if sign.kind == "path"]
    path_starts = [path.beat for path in paths]

    def is_held(sign: Sign) -> bool:
        """Whether the other foot is."""
        own = holds[sign.part.number]
        return bisect_left(own, sign.beat - 1e-6) < bisect_left(own, sign.end - 1e-6)

    for group in _groups(signs):
        first, last = group[0], max(sign.end for sign in group)
        path = paths[max(bisect_left(path_starts, first.beat + 1e-6) - 1, 0)] if paths else None
        is_on_path = path and path.beat <= first.beat < path.end and "stay" not in first.words
        seconds = _UNHURRIED if first.is_start else tempo.seconds(last) - tempo.seconds(first.beat)
        # Two feet that open go as wide however quickly.
        is_opening = group[0].ways[0].azimuth != group[-1].ways[0].azimuth
        placings = {
            sign.part: _placing(sign, _UNHURRIED if is_opening else seconds, len(group) == 1)
            for sign in sorted(group, key=lambda sign: sign.part.side)
        }
        yield Step(
            clock.span(replace(first, length=last - first.beat)),
            tuple(placings.values()),
            is_held(first) or "stay" in first.words,
            stride_of(path.ways[0].over_floor, seconds) * _size(first, len(group) == 1)
            if path and is_on_path
            else 0j,
        )
    for sign in (sign for sign in signs if sign.kind == "turn" and sign.part != BODY):
        sides = (-1, 1) if not sign.part.side or is_held(sign) else (sign.part.side,)
        feet = tuple(Placing(Part("foot", side), level=None) for side in sides)
        yield Step(clock.span(sign), feet, is_pivot=True)


def _groups(signs: list[Sign]) -> list[list[Sign]]:
    """Each is a step's one sign, or two for supports that take the weight together."""
    groups: list[list[Sign]] = []
    for sign in (sign for sign in signs if sign.kind == "step"):
        if groups and len(groups[-1]) == 1 and _together(groups[-1][0], sign):
            groups[-1].append(sign)
        else:
            groups.append([sign])
    return groups


def _together(first: Sign, second: Sign) -> bool:
    is_twin = first.part == second.part.mirrored() and "stay" not in first.words | second.words
    return is_twin and first.overlaps(second) > 0.55 * min(first.length, second.length)


def _size(sign: Sign, is_alone: bool) -> float:
    size = next((SIZES[word] for word in sign.words if word in SIZES), 1.0)
    return size * (
        RISEN if is_alone and sign.ways[0].level == 1 and sign.part.name == "foot" else 1
    )


def _placing(sign: Sign, seconds: float, is_alone: bool) -> Placing:
    contact, (way,) = next((word for word in sign.words if word in SOLES), ""), sign.ways
    if sign.part.name != "foot":
        return Placing(
            sign.part, way.over_floor * _size(sign, is_alone), Level(bend=_SITTING_BACK[way.level])
        )
    rise = float(DEMI * (way.level > 0))
    if contact == "toe":
        rise = POINTE if way.level > 0 else DEMI
    elif contact:
        rise = max(rise, 0.6) * (contact == "ball")
    stride = stride_of(way.over_floor, seconds) * _size(sign, is_alone)
    return Placing(
        sign.part, stride, Level(rise, _PLIE * (way.level < 0)), contact, Way(sign.pin).over_floor
    )
