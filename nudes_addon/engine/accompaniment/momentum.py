"""How the chest answers the movement of the whole body, which the limbs' directions do not show.

It inclines over the push and the landing of a jump, and lifts in the air. It leans the way that the
dancer sets off, and into a run. It winds up against a turn, leads into it, and is the first to
stop. The gain for a run is set by eye. The others are rounded from regressions on the jumps and
turns of the recordings that the model is fitted to.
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

_FULL_TURNING_SPEED = 6.0  # Radians a second. A quicker turn draws little more from the chest.
# Degrees of twist for a turn at that speed, by how many seconds later the dancer turns so.
_TWISTS = {-0.1: -16.0, 0.15: 26.0, 0.5: -10.0}


def chest_momentum(times: Floats, pelvis: Floats, yaws: Floats, twist_share: float) -> Floats:
    """Returns the degrees, (N, 3), that are added to the chest against the room.

    `pelvis` is the (N, 3) path of the pelvis, and `yaws` is the dancer's front.
    """
    velocity = smoothed(times, np.gradient(pelvis, times, axis=0), _PATH_SMOOTHING)
    acceleration = np.gradient(velocity, times, axis=0) / _GRAVITY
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
