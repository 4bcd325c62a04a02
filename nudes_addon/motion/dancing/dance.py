"""Dances timed positions: the trunk, then the legs under it, then the arms about them both."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats
from ..balance import LEVEL
from ..dancer import Dancer
from ..flow import Spans
from ..segments import Poses
from .arms import move_arm, plain_arm, touching_arm
from .legs import LegMover, clearances, hip_lift
from .positions import Positions
from .stances import StanceSolver
from .supports import Supports
from .trunk import trunk_poses


@dataclass(frozen=True, eq=False)
class Dance:
    times: Floats  # those asked for, and those of all the keys
    poses: Poses
    origins: Floats  # of the pelvis
    gaps: Floats  # by arm, then leg, and by written key: how far a touch falls short

    def fill(self, parts: list[int], centres: Floats, orientations: Floats) -> None:
        """Writes the dancer into arrays by sample, in which its parts have these numbers."""
        for part, segment in self.poses.segments.items():
            placed = segment.placed(self.poses.joints[part] + self.origins, self.poses.turns[part])
            numbers = [parts[each] for each in segment.parts]
            centres[:, numbers], orientations[:, numbers] = placed[:2]


def dance(dancer: Dancer, keys: Positions, supports: Supports, times: Floats) -> Dance:
    at_keys, key_facing = trunk_poses(dancer, keys, supports.times)
    for arm, goals in zip(dancer.arms, keys.arms, strict=True):
        dancer.place_arm(at_keys, arm, *plain_arm(arm, goals, Spans.of(keys.times, supports.times)))
    stances = StanceSolver(dancer, supports, at_keys, key_facing).solve()

    times = _with_keys(times, supports.times)
    spans = Spans.of(supports.times, times)
    heights = clearances(dancer, supports, stances, spans)
    poses, facing = trunk_poses(dancer, keys, times, hip_lift(dancer, heights))
    origins = LegMover(dancer, supports, stances, spans, poses, (key_facing, facing)).move(heights)

    origins -= origins[0] * LEVEL  # it starts over the origin

    written, arm_gaps = at_keys.only(supports.written), []
    for arm, goals in zip(dancer.arms, keys.arms, strict=True):
        goals, gaps = touching_arm(dancer, arm, goals, written)
        move_arm(dancer, arm, goals, written, Spans.of(keys.times, times), poses)
        arm_gaps.append(gaps)
    leg_gaps = [gaps[supports.written] for gaps in stances.gaps]
    return Dance(times, poses, origins, np.array(arm_gaps + leg_gaps))


def _with_keys(times: Floats, keys: Floats) -> Floats:
    """Blender takes keys that are under a hundredth of a frame apart to be one."""
    return np.union1d(times, keys[np.abs(keys - keys.round()) > 0.02])
