"""Brings goals into reach: the weight shifts, the knees bend, and the solver leans the trunk."""

from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Floats, dot, length, unit
from ...geometry.rotations import blended
from ...motion.filters import smoothed
from ...motion.poses.balance import LEVEL
from ...motion.poses.blend import footholds
from ...motion.poses.posture import Posture
from ...motion.poses.shoulders import follow_arm
from ...motion.poses.two_bone_ik import Limb
from .body_ik import BodyIk
from .effectors import Effector, FootTip, Pull

_FIRST_PULL = Pull(0.9, 8.0)
_LATER_PULLS = (Pull(0.15, 16.0), Pull(0.025, 40.0), Pull(0.025, 40.0))
_SMOOTHING_WIDTH = 0.5  # The crouch and the shift of weight are smoothed over this many seconds.
_IDLE_ARM_HOLD = 0.7  # An idle arm takes back this fraction of the turn that the trunk gives it.

# These are in leg lengths.
_ARRIVAL_TOLERANCE = 0.005  # The limb makes up a smaller miss by itself.
_CROUCH_THRESHOLD = 0.1  # The body sinks for a goal that is more than this below the pelvis.
_MIN_CROUCH = 0.02  # Descent cannot bend a knee that is quite straight, so any effort unlocks it.
_STANCE_HEIGHT = 0.01  # A foot within this height of the lower one is down too.
_MAX_BALANCE_ROOM = 0.15  # No more of the support than this counts as room to shift the weight.

# These are fractions of the way from the ankle to the tip of the foot.
_ONE_FOOT_BALANCE = 0.35  # On one foot, the centre of mass is over this point.
_SUPPORT_FRONT = 0.75  # The support ends at this one.
_ROOM_USED = 0.7  # At full effort, the centre of mass crosses this fraction of its room.


def lean_into_reach(ik: BodyIk, effectors: Sequence[Effector]) -> Posture:
    """Returns the base, with the trunk and the legs doing what they must for these to reach.

    The effectors are all of one kind.
    """
    posture, balance_points = _starting_stance(ik, effectors)
    joints = [part for each in effectors for part in each.limb.parts[: each.free_joints]]

    def aim_limbs(posture: Posture) -> None:
        for effector in effectors:
            effector.aim(posture, ik.times)
            follow_arm(posture, effector.limb)

    def pulled(posture: Posture, pull: Pull) -> Posture:
        tasks = [effector.task(posture, pull) for effector in effectors]
        return ik.solve_whole_body(posture, joints, tasks, balance_points)

    aim_limbs(posture)
    posture = pulled(posture, _FIRST_PULL)
    busy_limbs = [effector.limb for effector in effectors]
    _steady_idle_arms(ik, posture, [arm for arm in ik.dancer.arms if arm not in busy_limbs])
    # The lean has moved each limb's base, so its elbow or knee is set anew.
    aim_limbs(posture)
    tolerance = _ARRIVAL_TOLERANCE * ik.dancer.leg_length
    for pull in _LATER_PULLS:
        posture = pulled(posture, pull)
        if all(length(each.goals - each.points(posture)).max() < tolerance for each in effectors):
            break
    return posture


def _starting_stance(ik: BodyIk, effectors: Sequence[Effector]) -> tuple[Posture, Floats]:
    """Returns the base in a crouch to suit the goals, and the points (S, 3) to balance over."""
    base = ik.base
    first = effectors[0]
    goals = np.mean([effector.goals for effector in effectors], axis=0)
    effort = _effort(ik, effectors)
    posture = base.only(slice(None))
    if isinstance(first, FootTip):
        balance_points = _over_other_foot(ik, first.limb)
        posture.origins += (balance_points - base.centre_of_mass()) * LEVEL
    else:
        balance_points = _shifted_toward(ik, goals, smoothed(ik.times, effort, _SMOOTHING_WIDTH))

    leg_length = ik.dancer.leg_length
    crouch = base.origins[:, 1] - goals[:, 1] - _CROUCH_THRESHOLD * leg_length
    crouch = crouch.clip(_MIN_CROUCH * leg_length, first.max_crouch * leg_length)
    posture.origins[:, 1] -= smoothed(ik.times, crouch * effort, _SMOOTHING_WIDTH)
    ik.plant_feet(posture, ik.dancer.legs)
    return posture, balance_points


def _effort(ik: BodyIk, effectors: Sequence[Effector]) -> Floats:
    """Returns how much the body has to help, (S,), from 0 where the limbs alone reach, to 1."""
    joints = ik.base.joints()
    shortfalls = [
        length(effector.goals - joints[:, effector.limb.parts[0]] - effector.easy_reach(ik.base))
        for effector in effectors
    ]
    full_effort = effectors[0].full_effort_shortfall * ik.dancer.leg_length
    effort: Floats = (np.max(shortfalls, axis=0) / full_effort).clip(0, 1)
    return effort


def _over_other_foot(ik: BodyIk, gesture_leg: Limb) -> Floats:
    """Returns the points (S, 3) on the supporting foot to balance over, while this leg reaches."""
    tips, ankles = footholds(ik.dancer, ik.base)
    other = int(gesture_leg.side < 0)
    points: Floats = _ONE_FOOT_BALANCE * tips[other] + (1 - _ONE_FOOT_BALANCE) * ankles[other]
    return points


def _shifted_toward(ik: BodyIk, goals: Floats, effort: Floats) -> Floats:
    """Returns the centre of mass (S, 3), moved toward the goals but still well over the support."""
    leg_length = ik.dancer.leg_length
    centres = ik.base.centre_of_mass()
    directions = unit((goals - centres) * LEVEL)
    tips, ankles = footholds(ik.dancer, ik.base)
    is_down = tips[..., 1] - tips[..., 1].min(axis=0) < _STANCE_HEIGHT * leg_length
    fronts = _SUPPORT_FRONT * tips + (1 - _SUPPORT_FRONT) * ankles
    support_corners = np.array([fronts, ankles])
    distances = dot(support_corners - centres, directions) * is_down
    room = smoothed(ik.times, distances.max(axis=(0, 1)), _SMOOTHING_WIDTH)
    room = room.clip(0, _MAX_BALANCE_ROOM * leg_length)
    shifted: Floats = centres + (_ROOM_USED * effort * room)[:, None] * directions
    return shifted


def _steady_idle_arms(ik: BodyIk, posture: Posture, arms: Sequence[Limb]) -> None:
    """Turns these arms most of the way back to their directions in the base, within the limits."""
    for arm in arms:
        upper = arm.parts[0]
        steadied = blended(posture.turns[:, upper], ik.base.turns[:, upper], _IDLE_ARM_HOLD)
        posture.orient(upper, steadied)
        posture.limit([upper])
