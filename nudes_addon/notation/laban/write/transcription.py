"""Writes what is seen of a dancer as a staff, in signs that LED can draw."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ....analysis.capture.observation import TICKS, Observed, turning_points
from ....choreography.parts import Part
from ....geometry.arrays import Floats, apply, transposed, unit
from ..model import DOWN, START, UP, Sign, Staff, Way
from .support_signs import support_signs

_WAYS = [UP, DOWN, *(Way.of(45.0 * n, level) for n in range(8) for level in (-1, 0, 1))]
# A pin takes a hanging limb a little way out.
_CHOICES = [*((way, None) for way in _WAYS), *((DOWN, 45.0 * n) for n in range(8))]
_VECTORS = unit(np.array([way.vector + 0.3 * Way(pin).vector for way, pin in _CHOICES]))
_LOWERING = 0.25  # seconds that a leg needs between its gesture and its step
_GESTURE, _RAISED = 0.7, 0.72  # a leg is free for so many seconds, or its thigh is this upright


def staff_of(seen: Observed, detail: float, aim: complex = 0j) -> Staff:
    """Its steps `aim` this far past where the dancer ends, to make up for their rounding."""
    tolerance, whole = float(np.interp(detail, (0, 0.5, 1), (0.7, 0.26, 0.1))), [0, len(seen) - 1]
    signs = [*support_signs(seen, aim), *_turns(seen)]
    for arm in seen.dancer.arms:
        names = [Part(name, arm.side) for name in ("arm", "upper-arm", "forearm")]
        signs += _limb(seen.links(arm.parts), names, whole, tolerance)
    for side, leg in enumerate(seen.dancer.legs):
        names = [Part(name, leg.side) for name in ("leg", "thigh", "shin")]
        links = seen.links(leg.parts)
        for span in _gestures(seen, side, links):
            signs += _limb(
                links, names, span, tolerance, is_from_floor=bool(seen.down[side, span[0]])
            )
    signs += _trunk(seen, 1.5 * tolerance)
    place = complex(seen.places[0]) / 1000
    place = complex(round(place.real, 2), round(place.imag, 2))
    return Staff(signs, place=place, is_under_way=seen.is_under_way)


def timed(sign: Sign, first: float, last: float) -> Sign:
    """From one tick to another. What is there at the first tick of all is the starting position."""
    return sign.at(first / TICKS, (last - first) / TICKS) if last else sign.at(START)


def _turns(seen: Observed) -> Iterator[Sign]:
    """Eighths that follow one another the same way make one turn."""
    yield Sign("front", amount=float(45 * seen.eighths[0] % 360)).at(START)
    changes, spans = np.diff(seen.eighths), list[list[int]]()
    for tick in np.flatnonzero(changes).tolist():
        if (
            spans
            and tick - spans[-1][1] < 2
            and spans[-1][2] * changes[tick] > 0
            and abs(spans[-1][2]) < 7
        ):
            spans[-1][1:] = tick + 1, spans[-1][2] + changes[tick]
        else:
            spans.append([max(tick - 1, spans[-1][1] if spans else 0), tick + 1, changes[tick]])
    for first, last, eighths in spans:
        # With no side, it would be on both feet if the score last left the weight on both.
        left, right = seen.down[:, first : last + 1].all(axis=1).tolist()
        is_on_one = seen.down[:, first].all() and seen.down[:, last].sum() == 1
        yield timed(
            Sign("turn", Part("foot", (right - left) * int(is_on_one)), amount=float(45 * eighths)),
            first,
            last,
        )


def _gestures(seen: Observed, side: int, links: Floats) -> Iterator[list[int]]:
    """The spans in which a leg is free, and does more than swing to its next step."""
    edges = np.flatnonzero(np.diff(~seen.down[side], prepend=False, append=False)).reshape(-1, 2)
    for first, end in edges.tolist():
        is_long = (end - first) * seen.tick(first) > _GESTURE or end == len(seen) or not first
        last = end - 1 if end == len(seen) else end - max(round(_LOWERING / seen.tick(end - 1)), 1)
        if last >= first and (is_long or -links[first:end, 0, 1].max() < _RAISED):
            yield [max(first - 1, 0), last]


def _limb(
    links: Floats, names: list[Part], span: list[int], tolerance: float, is_from_floor: bool = False
) -> Iterator[Sign]:
    """`names` are the whole limb's and its two links'. Only what changes is written."""
    keys = turning_points(links, tolerance, span)
    was, before = (-1, -1), keys[0]
    for key in keys[is_from_floor or bool(keys[0]) :]:
        upper, lower = (links[key] @ _VECTORS.T).argmax(axis=1).tolist()
        chord = int((links[key].sum(axis=0) @ _VECTORS.T).argmax())
        if links[key, 0] @ links[key, 1] > np.cos(0.45):
            upper = lower = chord
        if upper == lower:
            changed = [(names[0], upper)] * ((upper, lower) != was)
        else:  # the lower link is carried, so it is said again if the upper one moves
            changed = [(names[1], upper)] * (upper != was[0]) + [(names[2], lower)] * (
                (upper, lower) != was
            )
        for part, choice in changed:
            way, pin = _CHOICES[choice]
            yield timed(Sign("points", part, ways=(way,), pin=pin), before, key)
        was, before = (upper, lower), key


def _trunk(seen: Observed, tolerance: float) -> Iterator[Sign]:
    dancer, poses, unturn = seen.dancer, seen.poses, transposed(seen.fronts)
    line = unit(poses.joints[dancer.part("neck")] - poses.joints[dancer.trunk[0]])
    look = poses.turns[dancer.part("head")][:, :, 2]
    for kind, part, vectors, was in (
        ("points", "torso", line, UP),
        ("faces", "head", look, Way(0.0)),
    ):
        own = apply(unturn, vectors)
        keys = turning_points(own[:, None], tolerance, [0, len(seen) - 1])
        for before, key in pairwise([0, *keys]):
            if (way := Way.nearest(own[key])) != was and own[key] @ was.vector < np.cos(0.5):
                yield timed(Sign(kind, Part(part), ways=(was := way,)), before, key)
