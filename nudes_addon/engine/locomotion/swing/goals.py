"""Fits a gesture's goals to the ground.

A foot that would be in the ground is raised, and one that is to touch the ground is lowered to it.
G is the number of samples in which the leg is at a goal.
"""

import numpy as np

from ....geometry.arrays import Floats, Indices, length
from ....geometry.rotations import Y, blended
from ....motion.easing import ease
from ....motion.filters import upper_envelope
from ....motion.poses.segments import Poses
from ..swing_leg import BodyPose, LegPose, SwingLeg
from .ground_clearance import LEAST_CLEARANCE
from .leg_adjustments import (
    SWINGING_SLANT,
    blended_angles,
    foot_keeping_slope,
    slant_of,
    swung_out,
    with_ankle_shifted,
)

_GOAL_CLEARANCE = 0.035  # Leg lengths between the ground and a foot that is not to touch it.
_MOST_ITERATIONS = 8
_TOLERANCE = 0.02  # Units of length, in the foot's height.
_ANTICIPATION_TIME = 0.4  # Seconds in which a knee bends for the ground that is coming.
_SETTING_OUT_SHARE = 0.3  # Of its way to the ground, in which a foot must still keep clear of it.
_LEAST_LIFT = 0.1  # Units of length. A smaller need of height is not anticipated.
# A knee counts as bent by ease(flexion / range - onset), which is from 0.2 to 0.7 radians.
_BENT_RANGE = 0.5
_BENT_ONSET = 0.4


def fit_goals_to_ground(swing: SwingLeg, body: BodyPose, pose: LegPose) -> None:
    """Changes `pose`, which is the leg in the G samples at its goals."""
    rows = swing.phases.goal_rows
    shape = len(body.origins)
    touches = np.broadcast_to(swing.gesture.touches, shape)[rows]
    stiffness = np.maximum(np.broadcast_to(swing.gesture.stiffness, shape)[rows], touches)
    releasing = np.broadcast_to(swing.gesture.releasing, shape)[rows]

    # These are the heights for the foot's lowest point, measured from the pelvis.
    leg_length = swing.dancer.leg_length
    targets = np.where(touches, 0.0, _GOAL_CLEARANCE * leg_length) - body.origins[rows, 1]
    targets += swing.track.places[rows, 1] + 2 * LEAST_CLEARANCE * leg_length * releasing
    targets += _anticipation(swing, body, targets) * (1 - stiffness)

    written_elevations = _elevations(pose)
    unfitted = np.arange(len(rows))
    for _ in range(_MOST_ITERATIONS):
        trial = swing.trial(body, rows[unfitted], pose.only(unfitted))
        lifts = targets[unfitted] - trial.lowest(swing.foot.parts)
        is_too_low = lifts > _TOLERANCE
        is_too_high = touches[unfitted] & (lifts < -_TOLERANCE)
        is_off = (is_too_low | is_too_high) & body.is_upright(rows[unfitted])
        if not is_off.any():
            break
        swing_angles = _swing_angles(swing, trial, lifts)[is_off]
        unfitted = unfitted[is_off]
        _lift_foot(swing, pose, unfitted, lifts[is_off], swing_angles, stiffness[unfitted])
    _keep_brushed_height(swing, pose, _elevations(pose) - written_elevations)


def _elevations(pose: LegPose) -> Floats:
    """Returns the leg's angles (G,) from plumb."""
    elevations: Floats = np.arccos((-pose.angles.direction[:, 1]).clip(-1, 1))
    return elevations


def _keep_brushed_height(swing: SwingLeg, pose: LegPose, raised: Floats) -> None:
    """Changes `pose`, so that a leg which is brushed out in a plié stays out as the body springs.

    `raised` (G,) are the angles by which the floor has swung it up. It would otherwise drop again.
    """
    rows = swing.phases.goal_rows
    springing = swing.springing[rows]
    chosen = np.flatnonzero((springing > 0) & (pose.angles.bend < _BENT_ONSET * _BENT_RANGE))
    for run in np.split(chosen, 1 + np.flatnonzero(np.diff(rows[chosen]) > 1)):
        if raised[run].any():
            extra = springing[run] * (np.maximum.accumulate(raised[run]) - raised[run])
            pose.angles.put(run, swung_out(swing.leg, pose.angles.only(run), extra))


def _swing_angles(swing: SwingLeg, trial: Poses, lifts: Floats) -> Floats:
    """Returns about how far a rigid leg must swing from plumb, to raise its foot by `lifts`."""
    hips = trial.joints[swing.leg.parts[0]]
    depth = hips[:, 1] - trial.lowest(swing.foot.parts)
    radius = np.maximum(length(swing.foot.tip(trial) - hips), depth)
    present = np.arccos((depth / radius).clip(-1, 1))
    wanted = np.arccos(((depth - lifts) / radius).clip(-1, 1))
    angles: Floats = wanted - present
    return angles


def _lift_foot(
    swing: SwingLeg,
    pose: LegPose,
    goals: Indices,
    lifts: Floats,
    swing_angles: Floats,
    stiffness: Floats,
) -> None:
    """Raises the foot by `lifts` at those `goals` of the pose. The other arrays match `goals`.

    A straight leg that slants, or is stiff, swings out. Any other draws its foot straight up.
    """
    leg = swing.leg
    angles = pose.angles.only(goals)
    slanting = np.maximum(stiffness, ease(slant_of(angles) / SWINGING_SLANT))
    straightness = 1 - ease(angles.bend / _BENT_RANGE - _BENT_ONSET)
    swing_share = slanting * straightness
    drawn_up = with_ankle_shifted(leg, angles, np.outer(lifts, Y))
    fitted = blended_angles(drawn_up, swung_out(leg, angles, swing_angles), swing_share)
    # A foot that is drawn up keeps its slope in the room, and one that swings keeps it to the shin.
    same_slope = foot_keeping_slope(leg, angles, fitted, pose.foot[goals])
    pose.foot[goals] = blended(same_slope, pose.foot[goals], np.maximum(swing_share, stiffness))
    pose.angles.put(goals, fitted)


def _anticipation(swing: SwingLeg, body: BodyPose, targets: Floats) -> Floats:
    """Returns how much higher (G,) a hanging foot is held, as the body is low about that time."""
    phases = swing.phases
    is_setting_out = ~phases.is_step & (phases.phase < _SETTING_OUT_SHARE)
    swinging_rows = phases.rows[~phases.lands | is_setting_out]
    rows = np.append(phases.goal_rows, swinging_rows)
    heights = np.append(targets, -body.origins[swinging_rows, 1])
    pose = swing.gesture.pose.only(rows)
    needs = np.zeros(len(body.origins))
    needs[rows] = heights - swing.trial(body, rows, pose).lowest(swing.foot.parts)
    lifts = upper_envelope(swing.track.times, needs, _ANTICIPATION_TIME)
    extra = np.where(lifts > _LEAST_LIFT, lifts - needs, 0.0)
    hanging = 1 - ease(slant_of(pose.angles) / SWINGING_SLANT)
    anticipation: Floats = extra[phases.goal_rows] * hanging[: len(targets)]
    return anticipation
