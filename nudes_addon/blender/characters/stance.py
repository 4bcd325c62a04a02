"""Finds how a character stands at rest: which way is up, and where its floor is."""

import numpy as np
from bpy.types import Object

from ...body.skeletons.flesh import resting_up
from ...geometry.arrays import Floats, unit

UP = np.array([0.0, 0.0, 1.0])
FEET = ("lfoot", "ltoes", "rfoot", "rtoes")
_MOST_SLANT = np.radians(12)  # Of the line from the ankles to the head, in one who stands upright.
_ON_THE_GROUND = 0.03  # Of the hips' height. Soles this near to the world's floor stand on it.


def way_up(joints: dict[str, Floats], feet: list[Floats]) -> Floats:
    """Return the world's up, unless the whole body rests at a slant. Then the soles tell it.

    `feet` holds the points of their surfaces in the world.
    """
    top = joints.get("head", (joints["luarm"] + joints["ruarm"]) / 2)
    line = unit(top - (joints["lfoot"] + joints["rfoot"]) / 2)
    if line @ UP >= np.cos(_MOST_SLANT):
        return UP
    return resting_up(np.vstack(feet), line) if feet else line


def floor_of(armature: Object, joints: dict[str, Floats], feet: list[Floats]) -> float:
    """Return the height of the floor that a character dances on.

    That is the world's, if its soles rest there. Otherwise it is level with the object's origin.
    """
    lowest = min((points[:, 2].min() for points in feet), default=np.inf)
    is_grounded = abs(lowest) < _ON_THE_GROUND * abs(joints["lthigh"][2] - joints["lfoot"][2])
    return 0.0 if is_grounded else float(armature.matrix_world.translation.z)
