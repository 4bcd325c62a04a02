"""How the chest answers the movement of the whole body, which the limbs' directions do not show.

It inclines over the push and the landing of a jump, and lifts in the air. It leans the way that the
dancer sets off, and into a run. It winds up against a turn, leads into it, and is the first to
stop. The gains for a run and for the arms' sag are set by eye. The others are rounded from
regressions on the jumps and turns of the recordings that the model is fitted to.
"""

import numpy as np

from ...geometry.arrays import Floats, dot
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.balance import heading
from .leeway import delayed

_GRAVITY = 9810.0  # Millimetres a second squared.
_PATH_SMOOTHING = 0.45  # Seconds, which take out the shock of each footfall.
_EASING = 0.2  # Seconds over which the answer is rounded.
# Degrees of forward bend, for an acceleration of one gravity upward, and of one forward.
_PITCH_FOR_LIFT, _PITCH_FOR_DRIVE = 9.0, 18.0
# Degrees more for running forward at full speed. The lean grows in a push, and is gone in the air.
_PITCH_FOR_RUNNING = 13.0
_WALKING_SPEED, _RUNNING_SPEED = 600.0, 2000.0  # Millimetres a second.
_SAG_FOR_LIFT, _SAG_DELAY = 7.0, 0.08  # Degrees of an arm for one gravity, and seconds later.

_FULL_TURNING_SPEED = 6.0  # Radians a second. A quicker turn draws little more from the chest.
# Degrees of twist for a turn at that speed, by how many seconds later the dancer turns so.
_TWISTS = {-0.1: -16.0, 0.15: 26.0, 0.5: -10.0}


def chest_momentum(times: Floats, pelvis: Floats, yaws: Floats, twist_share: float) -> Floats:
    """Returns the degrees, (N, 3), that are added to the chest against the room.

    `pelvis` is the (N, 3) path of the pelvis, and `yaws` is the dancer's front.
    """
    velocity, acceleration = _movement(times, pelvis)
    lift = np.tanh(acceleration[:, 1])
    drive = np.tanh(2 * dot(acceleration, heading(yaws))) / 2
    speed = dot(velocity, heading(yaws))
    running = ease((speed - _WALKING_SPEED) / (_RUNNING_SPEED - _WALKING_SPEED))
    pitch = _PITCH_FOR_LIFT * lift + _PITCH_FOR_DRIVE * drive
    pitch += _PITCH_FOR_RUNNING * running * (1 + np.tanh(2 * acceleration[:, 1]))

    turning = np.tanh(np.gradient(yaws, times) / _FULL_TURNING_SPEED)[:, None]
    twists = [degrees * delayed(times, turning, -later) for later, degrees in _TWISTS.items()]
    twist = twist_share * np.sum(twists, axis=0)[:, 0]
    return smoothed(times, np.column_stack([pitch, twist, 0 * pitch]), _EASING)


def arm_sag(times: Floats, pelvis: Floats) -> Floats:
    """Returns the degrees, (N, 1), by which a level arm sinks in a landing, or floats in flight."""
    _, acceleration = _movement(times, pelvis)
    sag = _SAG_FOR_LIFT * np.tanh(acceleration[:, 1:2])
    return smoothed(times, delayed(times, sag, _SAG_DELAY), _EASING)


def _movement(times: Floats, pelvis: Floats) -> tuple[Floats, Floats]:
    """Returns the pelvis's velocity, and its acceleration in gravities."""
    velocity = smoothed(times, np.gradient(pelvis, times, axis=0), _PATH_SMOOTHING)
    return velocity, np.gradient(velocity, times, axis=0) / _GRAVITY
