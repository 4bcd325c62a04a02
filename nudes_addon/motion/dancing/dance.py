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
from .passages import passages, travel
from .positions import Positions
from .stances import StanceSolver
from .supports import Supports
from .trunk import trunk_poses

_SAMPLES = 60  # a second, in passages that travel
_MOST_TURN = np.radians(7)  # on average, from one sample to the next


@dataclass(frozen=True, eq=False)
class Dance:
    times: Floats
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

    spans = Spans.of(supports.times, times)
    heights = clearances(dancer, supports, stances, spans)
    poses, facing = trunk_poses(dancer, keys, times, hip_lift(dancer, heights))
    origins = LegMover(dancer, supports, stances, spans, poses, (key_facing, facing)).move(heights)

    written, spans = at_keys.only(supports.written), Spans.of(keys.times, times)
    made, arm_gaps = zip(
        *(
            touching_arm(dancer, *each, written)
            for each in zip(dancer.arms, keys.arms, strict=True)
        ),
        strict=True,
    )
    hands = []
    for arm, goals in zip(dancer.arms, made, strict=True):
        dancer.place_arm(written, arm, goals.angles, goals.twist, goals.curl)
        dancer.place_arm(poses, arm, *plain_arm(arm, goals, spans))
        hands.append(
            (written.only(slice(None), arm.parts[2:]), poses.only(slice(None), arm.parts[2:]))
        )
    for arm, goals, other in zip(dancer.arms, made, hands[::-1], strict=True):
        move_arm(dancer, arm, goals, written, spans, poses, other)
    leg_gaps = [gaps[supports.written] for gaps in stances.gaps]
    if keys.moves:
        travel(dancer, supports, keys.moves, times, facing, (poses, origins))
    origins -= origins[0] * LEVEL  # it starts over the origin
    return Dance(times, poses, origins, np.array([*arm_gaps, *leg_gaps]))


def between_frames(keys: Positions, supports: Supports) -> Floats:
    """The times that need samples besides the whole frames: the keys, and where it moves fast."""
    found = [supports.times]
    if moves := keys.moves:
        split = np.ceil(_SAMPLES / moves.rate)
        spans = [
            (*supports.times[[first, last]], split) for first, last in passages(supports, moves)
        ]
        speeds = np.abs(np.diff(keys.facing)) / np.diff(keys.times) / np.diff(moves.turning)[1:, 0]
        for key in np.flatnonzero(speeds > _MOST_TURN).tolist():
            spans.append(
                (
                    *keys.times[key : key + 2],
                    split * min(np.ceil(speeds[key] / _MOST_TURN / split), 4),
                )
            )
        found += [np.arange(np.ceil(start * each), end * each) / each for start, end, each in spans]
    return np.concatenate(found)
