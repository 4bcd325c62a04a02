"""The ankle of a swinging leg. Each pose here is of the N swinging samples."""

from collections.abc import Callable

import numpy as np

from ....body.limits import bounds_of, joint_angles, turns_of
from ....geometry.arrays import Flags, Floats, Indices, times_one, transposed
from ....geometry.rotations import X, about, blended
from ....motion.easing import ease
from ..swing_leg import BodyPose, LegPose, SwingLeg
from .ground_clearance import least_clearances

# A foot takes at least this long to go from pointed to flat, or it would seem to flick.
_LEAST_FLATTENING_TIME = 0.15  # Seconds.
_LEAST_FLATTENING_SHARE = 0.3  # Of its swing.
_FLAT_END_SPEED = 6  # Beside a flat stance, it takes up the flattening this many times as fast.

# A turned-out foot points in a step.
_LEAST_TURNOUT = np.radians(25)  # Of the knee. With twice as much, the foot points fully.
_STEP_POINTING_TIME = 0.15  # Seconds that it takes at the least.
_POINTED_CLEARANCE = 0.03  # Leg lengths that it leaves under its toes.

_BISECTIONS = 7  # Of the search for the most that a foot has room to point.

_LIMIT_TOLERANCE = 0.1  # Degrees past a limit that are let be.
_LIMIT_FADE = 0.03  # Seconds from a swing's ends, where the pose is known, in which limits fade.


def flatten_foot(swing: SwingLeg, body: BodyPose, pose: LegPose) -> None:
    """Changes `pose`, so that in a gesture or a jump the foot points only as far as it can."""
    phases = swing.phases
    foot = swing.foot
    chosen = np.flatnonzero((~phases.is_step | swing.is_jump) & body.is_upright(phases.rows))
    if not len(chosen):
        return
    rows = phases.rows[chosen]
    trial = swing.trial(body, rows, pose.only(chosen))
    sole = trial.turns[foot.part] @ foot.declared.T
    toes = trial.turns[foot.parts[-1]] @ foot.declared.T
    ankle_heights = trial.joints[foot.part][:, 1] + body.origins[rows, 1]
    room = foot.room_to_point(sole, toes, ankle_heights - swing.track.places[rows, 1])

    # In a tendu the toes keep to the floor, so the foot goes through its ball as the ankle rises.
    # In a jump it points as soon as it can, and a low one does not bend the knee to make room.
    is_jump = swing.is_jump[chosen]
    is_exact = _is_tendu(swing)[chosen] | is_jump
    if is_exact.any():
        clearances = least_clearances(phases)[chosen] * swing.dancer.leg_length
        depths = (ankle_heights - swing.track.places[rows, 1] - clearances)[is_exact]

        def has_room(share: Floats) -> Flags:
            flattened = foot.flattened(sole[is_exact], toes[is_exact], share)
            fits: Flags = -foot.alone(*flattened).lowest(foot.parts) < depths
            return fits

        room[is_exact] = _greatest_share(has_room, len(depths))
    pointing = np.where(is_jump, room, _smooth_pointing(swing, chosen, room))
    sole, toes = foot.flattened(sole, toes, pointing)

    pose.foot[chosen] = transposed(trial.turns[swing.leg.parts[1]]) @ sole
    # The toes have only a hinge.
    toe_rotations = transposed(sole) @ toes
    pose.toes[chosen] = about(X, np.arctan2(toe_rotations[:, 2, 1], toe_rotations[:, 1, 1]))


def _is_tendu(swing: SwingLeg) -> Flags:
    """Tells (N,) whether a swing joins a flat stance and a goal that touches the ground."""
    phases = swing.phases
    touches = np.broadcast_to(swing.gesture.touches, len(phases.down)) & ~phases.down
    stands_flat = phases.down & (swing.track.rises == 0)
    opens = stands_flat[phases.start_rows] & touches[phases.end_rows]
    closes = touches[phases.start_rows] & stands_flat[phases.end_rows]
    is_tendu: Flags = opens | closes
    return is_tendu


def _greatest_share(has_room: Callable[[Floats], Flags], count: int) -> Floats:
    """Returns, for each of so many samples, about the greatest share from 0 to 1 that has room."""
    shares = np.zeros(count)
    for halving in range(1, _BISECTIONS + 1):
        trial = shares + 0.5**halving
        shares = np.where(has_room(trial), trial, shares)
    return shares / (1 - 0.5**_BISECTIONS)


def point_in_steps(swing: SwingLeg, body: BodyPose, pose: LegPose) -> None:
    """Changes `pose`, so that in a step a turned-out foot points as far as it has room to."""
    phases = swing.phases
    most = ease(pose.angles.swivel / _LEAST_TURNOUT - 1)
    most *= ease(phases.time_from_ends / _STEP_POINTING_TIME)
    is_stepping = phases.is_step & ~swing.is_jump & body.is_upright(phases.rows)
    chosen = np.flatnonzero(is_stepping & (most > 0))
    if swing.ground is not None or not len(chosen):
        return
    rows = phases.rows[chosen]
    stepping = pose.only(chosen)
    floor = swing.track.places[rows, 1] - body.origins[rows, 1]
    least_heights = floor + _POINTED_CLEARANCE * swing.dancer.leg_length

    def pointed(share: Floats) -> LegPose:
        foot = blended(stepping.foot, np.eye(3), share)
        return LegPose(stepping.angles, foot, blended(stepping.toes, np.eye(3), share))

    def has_room(share: Floats) -> Flags:
        lowest = swing.trial(body, rows, pointed(share)).lowest(swing.foot.parts)
        fits: Flags = lowest > least_heights
        return fits

    room = np.zeros(len(phases.rows))
    room[chosen] = _greatest_share(has_room, len(chosen))
    clock = swing.track.times[phases.rows] / _STEP_POINTING_TIME
    pose.put(chosen, pointed((most * _rate_limited(room, clock))[chosen]))


def _rate_limited(room: Floats, clock: Floats) -> Floats:
    """Returns the greatest values under `room` that change no faster than the clock runs."""
    pointing_late = np.minimum.accumulate(room - clock) + clock
    flattening_early = np.minimum.accumulate((room + clock)[::-1])[::-1] - clock
    limited: Floats = np.minimum(pointing_late, flattening_early)
    return limited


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
    pointing = _rate_limited(room, clock)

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
