"""Legato and movement lines: movements that go on through keys, and by way of given places."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats
from ..dancer import Dancer
from ..flow import Spans, changes
from ..limbs import Limb
from .detours import arc_middles, by_way_of, swung
from .legs import swung_leg
from .positions import ArmGoals, LegGoals, Positions, rows_of


class Phrasing(NamedTuple):
    """By key, whether each part only passes through it."""

    arms: list[Flags]
    legs: list[Flags]
    trunk: list[Flags]  # the pelvis, the torso and the head
    facing: Flags
    vias: Floats  # by arm, then leg, and by key: its direction midway there, or nought


def phrased(dancer: Dancer, keys: Positions, phrasing: Phrasing) -> Positions:
    """With each key that a part passes through put on its way between the ones that it does not."""

    def flowing(values: Floats, passing: Flags) -> Floats:
        return Spans.of(keys.times[~passing], keys.times).flow(values[~passing])

    pelvis, torso, head = map(flowing, (keys.pelvis, keys.torso, keys.head), phrasing.trunk)
    arms = zip(dancer.arms, keys.arms, phrasing.arms, phrasing.vias, strict=False)
    # A leg's movement stops where the other's sign or the weight changes under it.
    bears = np.array([leg.bears for leg in keys.legs])
    held = np.append(False, changes(bears.T)) | ~bears.any(axis=0)
    legs = zip(dancer.legs, keys.legs, phrasing.legs, phrasing.vias[2:], bears[::-1], strict=True)
    return replace(
        keys,
        facing=flowing(keys.facing, phrasing.facing),
        pelvis=pelvis,
        torso=torso,
        head=head,
        arms=[
            _arm(arm, replace(goals, via=via), passing, keys.times)
            for arm, goals, passing, via in arms
        ],
        legs=[
            _leg(leg, replace(goals, via=via), passing & ~held, keys.times, other)
            for leg, goals, passing, via, other in legs
        ],
    )


def _arm(arm: Limb, goals: ArmGoals, passing: Flags, times: Floats) -> ArmGoals:
    kept = rows_of(goals, ~passing)
    spans = Spans.of(times[~passing], times)
    rows = passing & changes(*kept.angles, kept.twist, kept.curl, *kept.touches)[spans.index]
    rows |= passing & kept.via[spans.index + 1].any(axis=1)
    result, within = rows_of(goals, np.arange(len(times))), spans.only(rows)
    middles = by_way_of(arc_middles(arm, kept.angles.direction), kept.via)
    result.angles.put(rows, swung(kept.angles, middles, within))
    result.twist[rows], result.curl[rows] = within.flow(kept.twist), within.flow(kept.curl)
    result.touches.hosts[rows] = -1
    result.via[1:][rows[:-1]] = 0
    return result


def _leg(leg: Limb, goals: LegGoals, passing: Flags, times: Floats, other: Flags) -> LegGoals:
    """A foot that is to be lifted leaves at once, and one that is to come down does so last."""
    kept = rows_of(goals, ~passing)
    spans = Spans.of(times[~passing], times)
    after = spans.index + 1
    rows = passing & (
        changes(*kept.angles, kept.rise, kept.bears)[spans.index] | kept.via[after].any(axis=1)
    )
    lifts = rows & goals.bears & ~kept.bears[after]
    rows &= ~lifts | other
    lifts &= other
    result = rows_of(goals, np.where(lifts, np.flatnonzero(~passing)[after], np.arange(len(times))))
    within, free = spans.only(rows), rows & ~result.bears
    result.angles.put(rows, swung(kept.angles, arc_middles(leg, kept.angles.direction), within))
    result.angles.put(free, swung_leg(leg, kept.angles, kept, spans.only(free)))
    result.rise[rows & result.bears] = spans.flow(kept.rise)[rows & result.bears]
    result.clearance[free] = np.maximum(spans.flow(kept.clearance)[free], 0.004 * leg.lengths.sum())
    result.touches.hosts[rows] = -1
    result.via[rows] = result.via[1:][rows[:-1]] = 0
    return result
