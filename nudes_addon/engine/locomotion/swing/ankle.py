"""The ankle of a swinging leg. Each pose here is of the N swinging samples."""

import numpy as np

from ....body.limits import bounds_of, joint_angles, turns_of
from ....geometry.arrays import Floats, Indices, times_one, transposed
from ....geometry.rotations import X, about, blended
from ....motion.easing import ease
from ..swing_leg import BodyPose, LegPose, SwingLeg

# A foot takes at least this long to go from pointed to flat, or it would seem to flick.
_LEAST_FLATTENING_TIME = 0.2  # Seconds.
_LEAST_FLATTENING_SHARE = 0.35  # Of its swing.
_FLAT_END_SPEED = 6  # Beside a flat stance, it takes up the flattening this many times as fast.

_LIMIT_TOLERANCE = 0.1  # Degrees past a limit that are let be.
_LIMIT_FADE = 0.03  # Seconds from a swing's ends, where the pose is known, in which limits fade.


def flatten_foot(swing: SwingLeg, body: BodyPose, pose: LegPose) -> None:
    """Changes `pose`, so that in a gesture the foot points only as far as it has room to."""
    phases = swing.phases
    foot = swing.foot
    chosen = np.flatnonzero(~phases.is_step & body.is_upright(phases.rows))
    if not len(chosen):
        return
    rows = phases.rows[chosen]
    trial = swing.trial(body, rows, pose.only(chosen))
    sole = trial.turns[foot.part] @ foot.declared.T
    toes = trial.turns[foot.parts[-1]] @ foot.declared.T
    ankle_heights = trial.joints[foot.part][:, 1] + body.origins[rows, 1]
    room = foot.room_to_point(sole, toes, ankle_heights - swing.track.places[rows, 1])
    sole, toes = foot.flattened(sole, toes, _smooth_pointing(swing, chosen, room))

    pose.foot[chosen] = transposed(trial.turns[swing.leg.parts[1]]) @ sole
    # The toes have only a hinge.
    toe_rotations = transposed(sole) @ toes
    pose.toes[chosen] = about(X, np.arctan2(toe_rotations[:, 2, 1], toe_rotations[:, 1, 1]))


def _smooth_pointing(swing: SwingLeg, chosen: Indices, room: Floats) -> Floats:
    """Returns how far the foot points in the `chosen` swinging samples: 0 flat, and 1 as posed.

    `room` is how far it could. Its rate is limited, so that it flattens early and points late.
    """
    phases = swing.phases
    phase = phases.phase[chosen]
    flattening = _LEAST_FLATTENING_TIME / phases.durations[chosen]
    flattening = flattening.clip(_LEAST_FLATTENING_SHARE, 1)
    # On this clock a whole flattening takes 1, and swings are too far apart to affect each other.
    clock = 2 * phases.swing_number[chosen] / _LEAST_FLATTENING_SHARE + phase / flattening
    pointing_late = np.minimum.accumulate(room - clock) + clock
    flattening_early = np.minimum.accumulate((room + clock)[::-1])[::-1] - clock
    pointing = np.minimum(pointing_late, flattening_early)

    # Toward either end of the swing, the foot must come to the pose that is known there.
    stands_flat = phases.down & (swing.track.rises == 0)
    from_start = np.where(stands_flat[phases.start_rows[chosen]], phase + 1, phase)
    from_end = np.where(stands_flat[phases.end_rows[chosen]], 1 - phase + 1, 1 - phase)
    from_either = _FLAT_END_SPEED * np.minimum(phase, 1 - phase)
    from_known = np.minimum(np.minimum(from_start, from_end), from_either)
    smooth: Floats = np.maximum(pointing, 1 - ease(from_known / flattening))
    return smooth


def limit_ankle(swing: SwingLeg, pose: LegPose) -> bool:
    """Changes `pose` to keep the ankle within its limits. Tells whether it was past them."""
    rest = swing.dancer.rest
    foot = swing.foot
    limits = rest.limits.get(foot.part)
    if not limits or rest.tree.parent[foot.part] != swing.leg.parts[1]:
        return False
    turns = times_one(pose.foot, foot.declared)
    angles = joint_angles(turns)
    allowed = angles.clip(*bounds_of(limits))
    is_past = np.abs(angles - allowed).max(axis=1) > _LIMIT_TOLERANCE
    share = ease(swing.phases.time_from_ends[is_past] / _LIMIT_FADE)
    limited = blended(turns[is_past], turns_of(allowed[is_past]), share)
    pose.foot[is_past] = limited @ foot.declared.T
    return bool(is_past.any())
