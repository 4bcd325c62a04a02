"""Writes a dancer's steps, jumps and levels as the signs of the support columns."""

import cmath
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from ....analysis.capture.observation import TICKS, Observed, Stance
from ....choreography.parts import Part
from ....choreography.supports import NATURAL_STEP
from ....engine.plan.footsteps.strides import JUMP_SCALE, LEAP_SCALE
from ..lower.steps import RISEN, stride_of
from ..model import PLACE, START, Sign, Way
from ..vocabulary import SIZES

_LOW, _HIGH = np.radians([42, 32])  # a knee's bend, and a foot's slope
_APART = 0.32  # lengths of the leg between feet that are not together
_LONGEST = 2 * TICKS
_STRIDES = [
    (PLACE, frozenset[str](), 1.0),
    *(
        (Way(45.0 * n), frozenset([word] if word else []), size)
        for word, size in {"": 1.0, **SIZES}.items()
        for n in range(8)
    ),
]


def support_signs(seen: Observed, aim: complex) -> Iterator[Sign]:
    """Each step is the one that best makes up for the rounding of those before it."""
    groups = [
        list(own)
        for _, own in groupby(
            sorted(seen.stays, key=lambda e: (e.first, e.side)), lambda e: e.first
        )
    ]
    if not groups:
        return
    if seen.is_under_way and len(groups[0]) == 2:  # the foot that is ahead has just landed
        going = seen.places[1] - seen.places[0]
        groups[:1] = [[stay] for stay in sorted(groups[0], key=lambda e: (e.place / going).real)]
    middle, standing = _middle(seen, groups[0]), {each.side for each in groups[0]}
    ticks = [int(group[0].first) for group in groups] + [len(seen) + 1]
    has_jumped = False
    for number, (group, following_group) in enumerate(pairwise([*groups, []])):
        tick, following = ticks[number : number + 2]
        supported = seen.down[:, tick:following].any(axis=0)
        leaves = tick + int(np.append(supported, False).argmin())
        # A foot is down in its last tick, and leaves just after it.
        end = following if supported.all() else max(leaves - 1, tick + 1)
        # A foot can step twice running only if the other one is held, or by way of a hop.
        sides, other = [each.side for each in group], 1 - group[0].side
        steps_again = len(group) == 1 and [e.side for e in following_group] == sides
        is_helped = steps_again and seen.down[other, following - 1]
        is_hop = steps_again and not is_helped
        if is_hop:
            end = min(end, max(following - 1, tick + 1))
        length = min(end - tick, _LONGEST)
        if not number:
            yield from (sign.at(START) for sign in _position(seen, group, tick))
        else:
            wanted = _middle(seen, group) + aim * number / (len(groups) - 1) - middle
            signs, gone = _step(seen, group, wanted, length, set() if has_jumped else standing)
            middle += gone
            yield from (sign.at(tick / TICKS, length / TICKS) for sign in signs)
            standing = set(sides)
            lingers = seen.down[other, tick : tick + max(round(0.7 * length), 2) + 1].all()
            if len(group) == 1 and (lingers or is_helped):
                standing.add(other)
                yield Sign("hold", Part("foot", 2 * other - 1)).at(tick / TICKS, 0)
        yield from _levels(seen, tick + length * bool(number), min(end, len(seen) - 1), tick)
        has_jumped = (is_hop or not supported.all()) and following < len(seen)
        if has_jumped:
            yield Sign("jump").at(min(end, following - 1) / TICKS, max(following - end, 1) / TICKS)


def _facing(seen: Observed, tick: float) -> complex:
    return cmath.rect(1, seen.eighths[int(tick)] * np.pi / 4)


def _middle(seen: Observed, group: list[Stance]) -> complex:
    """Of the track that those feet are on."""
    homes = [
        0.42j * (2 * e.side - 1) * seen.dancer.hip_width * _facing(seen, e.first) for e in group
    ]
    return sum(each.place - home for each, home in zip(group, homes, strict=True)) / len(group)


def _level(seen: Observed, side: int, tick: int) -> int:
    return -1 if seen.bends[side, tick] > _LOW else int(seen.rises[side, tick] > _HIGH)


def _settled(seen: Observed, stay: Stance) -> int:
    """The level that a step comes to."""
    return _level(seen, stay.side, int(min((stay.first + stay.last) // 2, stay.first + TICKS)))


def _position(seen: Observed, group: list[Stance], tick: int) -> list[Sign]:
    # The balls of turned-out feet are apart, though the feet are together.
    ankles = [seen.poses.joints[seen.dancer.feet[each.side].part][tick] for each in group]
    gap = complex((ankles[-1] - ankles[0]) @ (1j, 0, 1)) / _facing(seen, tick)
    is_apart = abs(gap) > _APART * seen.dancer.leg_length
    azimuth = 45 * round(np.degrees(cmath.phase(gap)) / 45)
    return [
        Sign(
            "step",
            Part("foot", 2 * each.side - 1),
            ways=(
                Way.of(
                    (azimuth + 180.0 * (not each.side)) % 360 if is_apart else None,
                    _settled(seen, each),
                ),
            ),
        )
        for each in group
    ]


def _step(
    seen: Observed, group: list[Stance], wanted: complex, ticks: int, standing: set[int]
) -> tuple[list[Sign], complex]:
    """And how far they take the dancer. `standing` are the feet that the score has down."""
    tick, is_pair = int(group[0].first), len(group) == 2
    level, facing = _settled(seen, group[0]), _facing(seen, tick)
    scale = (JUMP_SCALE if is_pair else LEAP_SCALE) if not standing else 1.0
    scale *= RISEN if level == 1 and not is_pair else 1

    def gone(stride: tuple[Way, frozenset[str], float]) -> complex:
        steps = stride_of(stride[0].over_floor, ticks * seen.tick(tick)) * stride[2] * scale
        return steps * NATURAL_STEP * seen.dancer.leg_length * facing

    # To a foot that is down already, place would only be a change of level.
    is_marking = not is_pair and group[0].side in standing
    way, words, _ = best = min(_STRIDES[is_marking:], key=lambda stride: abs(gone(stride) - wanted))
    if is_pair and way == PLACE:
        return _position(seen, group, tick), 0j
    sign = Sign("step", ways=(Way.of(way.azimuth, level),), words=words)
    return [replace(sign, part=Part("foot", 2 * each.side - 1)) for each in group], gone(best)


def _levels(seen: Observed, first: int, last: int, landed: int) -> Iterator[Sign]:
    """The changes between two steps, half a beat at a time."""
    was: dict[int, int] = {}
    for tick in range(first, last - 1, TICKS // 2):
        for side in np.flatnonzero(seen.down[:, tick : tick + TICKS // 2 + 2].all(axis=1)).tolist():
            level = _level(seen, side, tick + TICKS // 2)
            if level != was.get(side, _level(seen, side, min(landed + TICKS, first))):
                sign = Sign(
                    "step",
                    Part("foot", 2 * side - 1),
                    ways=(Way.of(None, level),),
                    words=frozenset({"stay"}),
                )
                yield sign.at(tick / TICKS, 0.5)
            was[side] = level
