"""Moves a dancer's shoulders: with the arms, and as the score shifts them.

A collar bone does this wherever it can. A figure that has none slides its shoulder joints for a
written shift, and so does any figure for what of that is to the side, along its collar bones.
"""

from dataclasses import replace

import numpy as np

from ..body.girdle import Girdle, girdles_of
from ..geometry.arrays import Floats, apply, dot, unit
from ..geometry.rotations import X
from ..motion.easing import ease
from ..motion.motion import Motion
from ..motion.poses.posture import Posture
from ..motion.poses.shoulders import narrowing, rhythm, swing_collar, swing_for_shift
from ..motion.poses.two_bone_ik import Limb
from .plan.plan import Plan

# The elbow of an arm in a contact takes up what its shoulder rises. A straight one cannot, so the
# shoulder begins to rise from the first of these flexions, and rises fully from the second.
_GIVING_FLEXIONS = np.radians([35, 80])
_FLOOR_FADE = 0.4  # Seconds.


def pose_collars(plan: Plan, rows: slice, posture: Posture) -> None:
    """Swing the collar bones in a posture that has these rows of the plan, in place."""
    amount = plan.dance.style.shoulder_rhythm if plan.leeway else 0.0
    # On the floor, a shoulder that rose would take its elbow or its hand into that.
    amounts = amount * (1 - plan.floor.nearness(plan.times[rows], _FLOOR_FADE))
    girdles = girdles_of(posture.rest)
    for arm, arm_freedom in zip(plan.dancer.arms, plan.weights.arm_freedom, strict=True):
        girdle = girdles.get(arm.parts[0])
        if girdle is None or not (amount or plan.trunk.shifts.has_shrugs):
            continue
        freedom = arm_freedom[rows]
        natural = amounts[:, None] * rhythm(posture, arm)
        swing = freedom[:, None] * natural
        if plan.trunk.shifts.has_shrugs:
            swing += swing_for_shift(girdle, _shifts(plan, rows, arm))
        swing_collar(posture, girdle, swing)

        held_rise = (1 - freedom) * natural[:, 0]
        if held_rise.any():
            _rise_under_held_hand(posture, arm, girdle, swing, held_rise)


def _rise_under_held_hand(
    posture: Posture, arm: Limb, girdle: Girdle, swing: Floats, rise: Floats
) -> None:
    """Add this elevation to a collar bone's swing, as far as the wrist can stay where it is."""
    rise = rise * _elbow_give(posture, arm)
    rows = np.flatnonzero(rise)
    if len(rows):
        rising = posture.only(rows)
        wrists = rising.joints()[:, arm.parts[2]]
        swing_collar(rising, girdle, swing[rows] + np.outer(rise[rows], (1, 0)))
        rising.move_end(arm, wrists)
        posture.put(rows, rising)


def _elbow_give(posture: Posture, arm: Limb) -> Floats:
    """Return (N,): 0 for an arm that is nearly straight, and 1 for one that is well bent."""
    upper, lower = posture.links(arm)
    flexion = np.arccos(dot(unit(upper), unit(lower)).clip(-1, 1))
    least, full = _GIVING_FLEXIONS
    return ease((flexion - least) / (full - least))


def _shifts(plan: Plan, rows: slice, arm: Limb) -> Floats:
    """Return (N, 3): the millimetres by which the score shifts this arm's shoulder."""
    freedom = plan.weights.arm_freedom[arm.side > 0][rows]
    return plan.trunk.shifts.shrug(arm.side, plan.times[rows]) * freedom[:, None]


def with_slides(motion: Motion, plan: Plan, parts: list[int], rows: slice) -> Motion:
    """Return the motion with one dancer's shoulder joints slid, for what no collar bone can do.

    The motion has these `rows` of the plan, and `parts` are the dancer's numbers in it. Its
    `centres` are changed in place.
    """
    if not plan.trunk.shifts.has_shrugs:
        return motion
    rest = plan.dancer.rest
    for arm in plan.dancer.arms:
        slide = _shifts(plan, rows, arm)
        if girdle := girdles_of(rest).get(arm.parts[0]):
            # The arc of a collar bone would press a hanging arm into the ribs.
            outward = arm.side * narrowing(girdle, swing_for_shift(girdle, slide))
            slide = np.outer(slide[:, 0] + outward, X)
        if not slide.any():
            continue
        upper_arm = parts[arm.parts[0]]
        socket = parts[rest.tree.parent[arm.parts[0]]]
        joined_parts = [set(joint.parts) for joint in motion.joints]
        joint = joined_parts.index({upper_arm, socket})
        offsets = motion.offsets.copy()
        offsets[:, joint, motion.joints[joint].parts.index(socket)] += slide

        whole_arm = [parts[part] for part in rest.tree.branch(arm.parts[0])]
        motion.centres[:, whole_arm] += apply(motion.orientations[:, socket], slide)[:, None]
        motion = replace(motion, offsets=offsets)
    return motion
