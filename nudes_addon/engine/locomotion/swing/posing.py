"""The order in which a free leg is worked out."""

from ..swing_leg import BodyPose, LegPose, SwingLeg
from .ankle import flatten_foot, limit_ankle, point_in_steps
from .avoidance import round_standing_foot
from .goals import fit_goals_to_ground
from .ground_clearance import raise_clear, with_step_flexion
from .interpolation import interpolate_swings

# Raising a foot also moves it over other ground, so uneven ground takes several passes.
_UNEVEN_GROUND_PASSES = 3


def pose_leg(swing: SwingLeg, body: BodyPose, standing: LegPose, is_rough: bool) -> LegPose:
    """Returns the leg's pose in every sample, and adds the leg to the body.

    `standing` is its pose in the samples in which it is down. A rough pose takes no heed of the
    ground, and serves for a first estimate of the centre of mass.
    """
    phases = swing.phases
    pose = standing.copy()
    if len(phases.goal_rows):
        at_goals = swing.gesture.pose.only(phases.goal_rows)
        if not is_rough:
            fit_goals_to_ground(swing, body, at_goals)
        pose.put(phases.goal_rows, at_goals)
    if len(phases.rows):
        swinging = interpolate_swings(swing, pose)
        swinging = round_standing_foot(swing, body, pose, swinging)
        swinging = with_step_flexion(swing, body, swinging, is_rough)
        pose.put(phases.rows, swinging)
    swing.place(body.poses, body.frames, pose)
    return pose


def clear_ground(swing: SwingLeg, body: BodyPose, pose: LegPose) -> None:
    """Finishes the `pose` that `pose_leg` gave, and the body, once the pelvis's path is final.

    In a swing, the foot points only as far as it has room to, and the leg lifts it clear.
    """
    rows = swing.phases.rows
    if not len(rows):
        return
    swinging = pose.only(rows)
    flatten_foot(swing, body, swinging)
    for _ in range(1 if swing.ground is None else _UNEVEN_GROUND_PASSES):
        swinging = raise_clear(swing, body, swinging)
    point_in_steps(swing, body, swinging)
    if limit_ankle(swing, swinging):
        swinging = raise_clear(swing, body, swinging)
    pose.put(rows, swinging)
    swing.place(body.poses, body.frames, pose)
