"""Takes a leg from one known pose to the next, in joint space.

The leg follows its gesture, with its offset from that eased across the swing. It leaves and
arrives at the speeds that its joints have on the ground, so the knee neither snaps nor stalls.
"""

import numpy as np

from ....geometry.arrays import Floats, Indices, apply, length, unit
from ....geometry.rotations import blended, shortest_turn
from ....motion.easing import ease
from ....motion.poses.feet import DEMI
from ....motion.poses.two_bone_ik import Angles
from ..swing_leg import LegPose, SwingLeg, SwingPhases

# The columns of a leg's `Angles`, while they are interpolated together.
_DIRECTION = slice(0, 3)
_SWIVEL = 3
_BEND = 4

_FOLLOW_THROUGH_TIME = 0.45  # Seconds for which a joint's speed on the ground carries on.
_JUMP_FOLLOW_THROUGH_TIME = 0.03  # In a jump the legs are held, or they would fly apart.
_MOST_FLING = np.radians(15)  # The flexion that this may add to a gesture.
_PEAK_SHARE = 4 / 27  # Of the speed times that time, which is the most that it adds.
_STRAIGHT_KNEE = np.radians(3)  # The flexion that a stretched knee keeps.
_FAR_FROM_GESTURE = 1.0  # About radians: the sum of the direction's offsets at a swing's two ends.

# Shares of a swing.
_POINTING_SHARE = 0.5  # In this a foot points as it leaves for a gesture, or returns from one.
_EXACT_POINTING_SHARE = 0.35  # A leg that is placed exactly, as in ballet, points sooner.
_STEP_ANKLE_SHARE = 0.6  # In this a stepping foot gets ready for the ground.
_TOE_STRAIGHTENING_SHARE = 0.45


def interpolate_swings(swing: SwingLeg, known: LegPose) -> LegPose:
    """Returns the leg in its N swinging samples. `known` (S) has its pose in all the others."""
    angles = _leg_angles(swing, known)
    foot = _ankle_rotations(swing, known)
    toes = _toe_rotations(swing, known)
    stretch = swing.stretch
    if stretch.any():
        straightening = (_STRAIGHT_KNEE - angles.bend).clip(max=0)
        angles = angles._replace(bend=angles.bend + stretch * straightening)
        foot = blended(foot, np.eye(3), stretch)
        toes = blended(toes, np.eye(3), stretch)
    return LegPose(angles, foot, toes)


def _leg_angles(swing: SwingLeg, known: LegPose) -> Angles:
    """Returns the hip's and the knee's angles in the N swinging samples."""
    phases = swing.phases
    values = np.column_stack(known.angles)
    swung = _follow_gesture(phases, values, np.column_stack(swing.gesture.pose.angles))

    leaving_speeds = _stance_speeds(swing, values, phases.start_rows, -1)
    leaving_bends = values[phases.start_rows, _BEND]
    swung += _follow_through(swing, leaving_speeds, phases.elapsed, leaving_bends)
    # An arrival is a departure in reversed time.
    landing_speeds = _stance_speeds(swing, values, phases.end_rows, 1)
    landing_bends = values[phases.end_rows, _BEND]
    swung += _follow_through(swing, -landing_speeds, phases.remaining, landing_bends)
    return Angles(unit(swung[:, _DIRECTION]), swung[:, _SWIVEL], swung[:, _BEND].clip(0))


def _follow_gesture(phases: SwingPhases, known: Floats, gesture: Floats) -> Floats:
    """Returns the gesture's angles (N, 5), offset to meet the known ones. Both are given as (S, 5).

    A step takes no heed of the gesture, and so only eases from its first pose to its last.
    """
    is_step = phases.is_step[:, None]
    gesture_at_start = gesture[phases.start_rows]
    gesture_at_end = np.where(is_step, gesture_at_start, gesture[phases.end_rows])
    guide = np.where(is_step, gesture_at_start, gesture[phases.rows])
    at_start = known[phases.start_rows]
    at_end = known[phases.end_rows]
    start_offsets = at_start - gesture_at_start
    end_offsets = at_end - gesture_at_end
    share = ease(phases.phase)
    angles: Floats = guide + start_offsets + share[:, None] * (end_offsets - start_offsets)

    # A large offset is blended as a rotation, since a straight blend would whip the leg round.
    distances = length(start_offsets[:, _DIRECTION]) + length(end_offsets[:, _DIRECTION])
    far = np.flatnonzero(~phases.is_step & (distances > _FAR_FROM_GESTURE))
    start_turns = shortest_turn(gesture_at_start[far, _DIRECTION], at_start[far, _DIRECTION])
    end_turns = shortest_turn(gesture_at_end[far, _DIRECTION], at_end[far, _DIRECTION])
    turns = blended(start_turns, end_turns, share[far])
    angles[far, _DIRECTION] = apply(turns, guide[far, _DIRECTION])
    return angles


def _stance_speeds(swing: SwingLeg, values: Floats, rows: Indices, step: int) -> Floats:
    """Returns the angles' speeds (N, 5) between those rows and the rows `step` samples on.

    A speed is 0 unless the foot is down in both.
    """
    times = swing.track.times
    down = swing.phases.down
    neighbours = (rows + step).clip(0, len(times) - 1)
    is_standing = down[neighbours] & down[rows]
    changes = np.where(is_standing[:, None], values[neighbours] - values[rows], 0.0)
    speeds: Floats = changes / (times[neighbours] - times[rows] + 1e-12)[:, None]
    return speeds


def _follow_through(swing: SwingLeg, speeds: Floats, elapsed: Floats, bends: Floats) -> Floats:
    """Returns offsets (N, 5) that start at these speeds and die away: v t (1 - t / T)².

    A knee that is straightening from its `bends` has a shorter T, so as to stop short of straight.
    """
    durations = np.empty_like(speeds)
    longest = np.where(swing.is_jump, _JUMP_FOLLOW_THROUGH_TIME, _FOLLOW_THROUGH_TIME)
    durations[:] = np.minimum(swing.phases.durations, longest)[:, None]
    spare_bend = (bends - _STRAIGHT_KNEE).clip(1e-6)
    straightening_speeds = (-speeds[:, _BEND]).clip(1e-9)
    durations[:, _BEND] = np.minimum(durations[:, _BEND], 4 * spare_bend / straightening_speeds)
    # A knee that is bending fast, as in a landing, must not fling a gesture past its goal.
    flinging = _MOST_FLING / (_PEAK_SHARE * speeds[:, _BEND].clip(1e-9))
    is_long = ~swing.phases.is_step & (flinging < durations[:, _BEND])
    durations[is_long, _BEND] = flinging[is_long]
    time = np.minimum(elapsed[:, None], durations)
    offsets: Floats = speeds * time * (1 - time / durations) ** 2
    return offsets


def _ankle_rotations(swing: SwingLeg, known: LegPose) -> Floats:
    """Returns the foot against the shin, (N, 3, 3).

    A foot points soon after it leaves for a gesture, and is ready for the ground only as it nears
    that. Between two goals it follows the gesture.
    """
    phases = swing.phases
    stepping = ease(phases.phase / _STEP_ANKLE_SHARE)
    stiffness = np.broadcast_to(swing.gesture.stiffness, len(phases.down))
    is_exact = np.maximum(stiffness[phases.start_rows], stiffness[phases.end_rows]) > 0.5
    pointing_share = np.where(is_exact, _EXACT_POINTING_SHARE, _POINTING_SHARE)
    leaving = ease(phases.phase / pointing_share)
    landing = 1 - ease((1 - phases.phase) / pointing_share)
    share = np.select(
        [phases.is_step, phases.leaves_ground, phases.lands],
        [stepping, leaving, landing],
        ease(phases.phase),
    )
    foot = blended(known.foot[phases.start_rows], known.foot[phases.end_rows], share)
    is_between_goals = ~phases.leaves_ground & ~phases.lands
    foot[is_between_goals] = swing.gesture.pose.foot[phases.rows[is_between_goals]]
    return foot


def _toe_rotations(swing: SwingLeg, known: LegPose) -> Floats:
    """The toes straighten as they leave, and bend in the second half only for landing on them.

    In a step from one demi-pointe to another they stay bent, or the knee would have to lift them.
    """
    phases = swing.phases
    rises = swing.track.rises
    stays_risen = phases.is_step & (
        np.minimum(rises[phases.start_rows], rises[phases.end_rows]) >= DEMI
    )
    straightening = np.where(stays_risen, 0.0, ease(phases.phase / _TOE_STRAIGHTENING_SHARE))
    toes = blended(known.toes[phases.start_rows], np.eye(3), straightening)
    return blended(toes, known.toes[phases.end_rows], ease(2 * phases.phase - 1))
