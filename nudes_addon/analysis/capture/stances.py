"""Finds when each foot of a recording bears weight, and puts it truly on the floor then."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, length
from ...geometry.rotations import Y
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.balance import LEVEL
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture

# In lengths of the leg.
_DOWN, _STILL = 0.04, 0.75  # a foot's height; and its speed, a second
_STEP, _LIFT = 0.15, 0.05  # a foot that does neither has only shifted
_HOVERING = 0.06
_HIGHEST_PLANTED = 0.15
_CROUCHING = 0.2  # the least that a hip is above the ankle that bears it
_BRIEF = 0.09  # seconds


class Stance(NamedTuple):
    """A foot bears weight."""

    side: int  # 0 is the left
    first: float
    last: float
    place: complex  # of its ball as it lands: forward, and right


def stays_in(dancer: Dancer, posture: Posture, seconds: Floats) -> list[Stance]:
    """In the order in which they begin. A foot is down while it is low and some of it is still."""
    poses, leg, stays = posture.poses(dancer.segments), dancer.leg_length, list[Stance]()
    lowest = poses.lowest(dancer.feet[0].parts + dancer.feet[1].parts)
    floor = lowest.min()
    for side, foot in enumerate(dancer.feet):
        tip = foot.tip(poses)
        ankle = poses.joints[foot.part]
        heights = poses.lowest(foot.parts) - floor
        ball = (0.7 * tip + 0.3 * ankle) @ (1j, 0, 1)
        speeds = [
            speeds_of(seconds, each * LEVEL) for each in (tip, 0.7 * tip + 0.3 * ankle, ankle)
        ]
        slowest = np.min(speeds, axis=0) / leg
        down = (heights < _DOWN * leg) & (slowest < _STILL)
        # On a figure of other proportions, a recorded foot may hover or skid a little.
        down |= (heights < _HOVERING * leg) & (smoothed(seconds, slowest, 0.4) < _STILL / 4)
        down |= heights < np.minimum(lowest - floor + 1e-6, _DOWN * leg)
        runs: list[list[int]] = []
        for first, end in (
            np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2).tolist()
        ):
            if (
                runs
                and abs(ball[first] - ball[runs[-1][1]]) < _STEP * leg
                and heights[runs[-1][1] : first].max() < _LIFT * leg
            ):
                runs[-1][1] = end - 1
            elif seconds[end - 1] - seconds[first] > _BRIEF or first == 0 or end == len(down):
                runs.append([first, end - 1])
        stays += [
            Stance(side, seconds[a], seconds[b], complex(ball[min(a + 2, b)])) for a, b in runs
        ]
    return sorted(stays, key=lambda stay: stay.first)


def plant(dancer: Dancer, posture: Posture, seconds: Floats) -> None:
    """In place: each foot that bears weight comes right down to the floor.

    The floor is at nought. Feet that are held above it, as by someone who lies, are left there.
    """
    poses = posture.poses(dancer.segments)
    bearing = _bearing(dancer, posture, seconds)
    # The whole body comes down first, as that changes no joint. The legs make up what is left.
    posture.origins[:, 1] -= poses.lowest(poses.turns).clip(0) * bearing.max(axis=0)
    poses = posture.poses(dancer.segments)
    drops = bearing * [poses.lowest(foot.parts).clip(0) for foot in dancer.feet]
    ankles = [
        poses.joints[leg.parts[2]] - np.outer(drop, Y)
        for leg, drop in zip(dancer.legs, drops, strict=True)
    ]
    shortfalls = [
        length(a - poses.joints[leg.parts[0]]) - leg.lengths.sum()
        for a, leg in zip(ankles, dancer.legs, strict=True)
    ]
    posture.origins[:, 1] -= upper_envelope(seconds, np.max(shortfalls, axis=0), 0.3)
    for leg, ankle in zip(dancer.legs, ankles, strict=True):
        posture.move_end(leg, ankle)


def _bearing(dancer: Dancer, posture: Posture, seconds: Floats) -> Floats:
    """By foot and sample: 1 where it bears weight, easing to 0 where it does not."""
    poses, down = posture.poses(dancer.segments), np.zeros((2, len(seconds)))
    for side, first, last, _ in stays_in(dancer, posture, seconds):
        down[side, slice(*np.searchsorted(seconds, (first, last + 1e-9)))] = 1
    for side, (foot, leg) in enumerate(zip(dancer.feet, dancer.legs, strict=True)):
        hip, _, ankle = (poses.joints[part][:, 1] for part in leg.parts)
        down[side] *= poses.lowest(foot.parts) < _HIGHEST_PLANTED * dancer.leg_length
        down[side] *= hip - ankle > _CROUCHING * dancer.leg_length
    return smoothed(seconds, down.T, 0.15).T


def speeds_of(seconds: Floats, places: Floats) -> Floats:
    if len(seconds) < 2:
        return 0 * seconds
    return length(np.gradient(smoothed(seconds, places, 0.1), seconds, axis=0))
