"""Turns the head toward a goal. The face looks along the head's own z axis."""

import numpy as np

from ...geometry.arrays import Floats, apply, length, transposed, unit
from ...geometry.rotations import Z, blended, trunk_turn
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.posture import Posture
from ..solver.goal_tasks import OrientationTask
from .body_ik import BodyIk, orientation_task

# The head's greatest yaw, roll and pitch against the shoulders: as is easy for the neck alone, and
# as is asked of the solver, which has the trunk to help.
_EASY_RANGE = np.radians([58, 0, 38])
_FULL_RANGE = np.radians([150, 0, 100])
_GAZE_WEIGHT = 10_000.0  # For a radian by which the face is off.
_NECK_SHARE = 0.45  # The neck makes this fraction of the head's turn.
_REFINEMENTS = 2  # The head moves as it turns, which changes the line to the goal.
# A goal that passes behind must not whip the head round. So the angles are smoothed in full within
# this many seconds of the passing, and less and less for as long again.
_PASSING_TIME = 0.4
_SMOOTHING_WIDTH = 0.8  # Seconds.


def look_at(ik: BodyIk, goals: Floats) -> tuple[Posture, Floats]:
    """Returns the base with the face toward the goals (S, 3), and the radians (S,) that it is off.

    The trunk takes what is past the neck's easy range.
    """
    neck = ik.dancer.part("neck")
    head = ik.dancer.part("head")

    def gaze_task(posture: Posture) -> OrientationTask:
        orientations = _head_orientations(ik, posture, goals, 1.0, _FULL_RANGE)
        return orientation_task(head, orientations, _GAZE_WEIGHT)

    posture = ik.base.only(slice(None))
    turn_head(ik, posture, goals, 1.0)
    posture = ik.solve_whole_body(posture, [], [gaze_task(posture)], ik.base.centre_of_mass())
    for _ in range(_REFINEMENTS):
        posture = ik.solve_joints(posture, [neck, head], [gaze_task(posture)])

    sight_lines = unit(goals - posture.ellipsoids().centres[:, head])
    chords = length(posture.turns[:, head] @ Z - sight_lines)
    return posture, 2 * np.arcsin((chords / 2).clip(0, 1))


def turn_head(ik: BodyIk, posture: Posture, goals: Floats, fraction: float) -> None:
    """Turns the neck and the head this fraction of the way to the goals, within the easy range."""
    head_orientations = _head_orientations(ik, posture, goals, fraction, _EASY_RANGE)
    shoulders = posture.turns[:, ik.dancer.part("shldrs")]
    neck_orientations = blended(shoulders, head_orientations, _NECK_SHARE)
    for role, orientations in (("neck", neck_orientations), ("head", head_orientations)):
        part = ik.dancer.part(role)
        posture.orient(part, orientations)
        posture.limit([part])


def _head_orientations(
    ik: BodyIk, posture: Posture, goals: Floats, fraction: float, max_angles: Floats
) -> Floats:
    """Returns orientations (S, 3, 3) in the scene, turned by this fraction toward the goals."""
    shoulders = posture.turns[:, ik.dancer.part("shldrs")]
    head_centres = posture.ellipsoids().centres[:, ik.dancer.part("head")]
    x, y, z = apply(transposed(shoulders), goals - head_centres).T
    yaw = fraction * np.arctan2(x, z)
    pitch = fraction * np.arctan2(-y, np.hypot(x, z))
    angles = np.column_stack([yaw, np.zeros_like(yaw), pitch]).clip(-max_angles, max_angles)

    passes_behind = np.abs(np.diff(yaw, prepend=yaw[0])) > np.pi * fraction
    from_passing = np.abs(ik.times[:, None] - ik.times[passes_behind]).min(axis=1, initial=np.inf)
    smoothing = ease(2 - from_passing / _PASSING_TIME)
    angles += smoothing[:, None] * (smoothed(ik.times, angles, _SMOOTHING_WIDTH) - angles)
    orientations: Floats = shoulders @ trunk_turn(angles)
    return orientations
