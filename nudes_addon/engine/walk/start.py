"""Begins a walk from the pose that a figure is in. Each `pose` here has one sample."""

from collections.abc import Sequence

import numpy as np

from ...choreography.goals import vector_of
from ...choreography.parts import FOOT
from ...choreography.spans import Span
from ...choreography.supports import Footprint
from ...geometry.arrays import Floats, length
from ...geometry.rotations import Y
from ...motion.easing import ease
from ...motion.poses.balance import LEVEL, Ground
from ...motion.poses.blend import crossfaded, facings, footholds, step_shares
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from .gaits import READY_TIME
from .lower import Walk

_CROSSFADE_TIME = 0.8  # Seconds from the pose to the walk.

# A walk can set off from a foot that is within all of these.
_MOST_HEIGHT = 0.02  # Leg lengths from the ground.
_MOST_DISTANCE = 0.6  # Leg lengths from under the pelvis.
_MOST_ROLL = 0.3  # The sine of its tilt to either side.


def stance_of(
    dancer: Dancer, pose: Posture, level: float, ground: Ground | None
) -> list[Footprint | None]:
    """Returns the left and the right footprint, or None for a foot that is not fit to set off from.

    `level` is the floor's height, if there is no `ground`.
    """
    tips = footholds(dancer, pose)[0][:, 0]
    stance: list[Footprint | None] = []
    for part, foot, tip in zip(FOOT, dancer.feet, tips, strict=True):
        rightward = (pose.turns[0, foot.part] @ foot.declared.T)[:, 0]
        floor = level if ground is None else ground(tip[None])[0]
        is_down = abs(tip[1] - floor) < _MOST_HEIGHT * dancer.leg_length
        is_level = abs(rightward[1]) < _MOST_ROLL
        is_near = length((tip - pose.origins[0]) * LEVEL) < _MOST_DISTANCE * dancer.leg_length
        if is_down and is_level and is_near:
            place = vector_of(tip * LEVEL + floor * Y)
            yaw = _foot_yaw(rightward, facings(pose)[0])
            stance.append(Footprint(part, Span.at_start(), place, yaw))
        else:
            stance.append(None)
    return stance


def _foot_yaw(rightward: Floats, facing: float) -> float:
    """Returns the yaw of a foot with this x axis, within half a turn of the body's facing."""
    turnout = np.arctan2(-rightward[2], rightward[0]) - facing
    return float(facing + (turnout + np.pi) % (2 * np.pi) - np.pi)


def from_pose(
    dancer: Dancer, pose: Posture, walk: Walk, stance: Sequence[Footprint | None]
) -> None:
    """Changes the walk's start, so that it flows from the pose. `stance` is from `stance_of`."""
    rows = walk.times <= _CROSSFADE_TIME
    times = walk.times[rows]
    held_pose = pose.only(np.zeros(len(times), dtype=int))
    ends = (held_pose, walk.posture.only(rows))

    # The feet have joined the walk by the time that it lifts one. Footprints that end by the
    # ready time only change the level.
    footprint_ends = [footprint.span.end for footprint in walk.footprints]
    first_lift = min(end for end in footprint_ends if end > READY_TIME)
    phase = (times / first_lift).clip(0, 1)
    foot_shares = [phase, phase] if any(stance) else step_shares(dancer, ends, phase)
    must_lift = [footprint is None for footprint in stance]
    body_share = ease(times / _CROSSFADE_TIME)
    walk.posture.put(rows, crossfaded(dancer, times, ends, body_share, foot_shares, must_lift))
