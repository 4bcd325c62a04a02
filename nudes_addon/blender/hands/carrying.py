"""An object in a hand: a Child Of constraint with keys, as an animator would set it."""

from typing import Any

from ...problems import NudesError
from .. import compat
from ..rig import Rig
from ..scenes import at_frame

_NAME = "Grasp"
_TURNS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def check_movable(thing: Any) -> None:
    if thing.library:
        raise NudesError(f"{thing.name!r} is linked from another file; make it local first")


def grasps_on(thing: Any) -> list[Any]:
    """The constraints by which it is held in the present frame."""
    ours = (c for c in thing.constraints if c.type == "CHILD_OF" and c.name.startswith(_NAME))
    return [each for each in ours if each.influence > 0.5]


def pick_up(thing: Any, rig: Rig, part: int, frame: float) -> None:
    """From this frame on it goes with the part, whatever the figure is given to do."""
    put_down(thing, frame)
    with at_frame(frame):
        bone = rig.object.pose.bones[rig.bones()[part].name]
        grasp = thing.constraints.new("CHILD_OF")
        grasp.name, grasp.target, grasp.subtarget = _NAME, rig.object, bone.name
        grasp.inverse_matrix = (rig.object.matrix_world @ bone.matrix).inverted()
        grasp.influence = 0
        _step(thing, grasp, "influence", 1, frame)


def put_down(thing: Any, frame: float) -> None:
    """If it is held in this frame, it stays from then on where it is."""
    with at_frame(frame):
        if not (grasps := grasps_on(thing)):
            return
        names = "location", _TURNS.get(thing.rotation_mode, "rotation_euler"), "scale"
        basis, thing.matrix_world = thing.matrix_basis.copy(), thing.matrix_world.copy()
        values = [getattr(thing, name)[:] for name in names]
        thing.matrix_basis = basis
        for name, value in zip(names[:2], values, strict=False):
            _step(thing, thing, name, value, frame)
        for grasp in grasps:
            _step(thing, grasp, "influence", 0, frame)


def _step(thing: Any, owner: Any, name: str, value: Any, frame: float) -> None:
    """Keys a jump from the present value to this one."""
    owner.keyframe_insert(name, frame=frame - 1)
    setattr(owner, name, value)
    owner.keyframe_insert(name, frame=frame)
    for curve in compat.channels(thing.animation_data.action).fcurves:
        if curve.data_path == owner.path_from_id(name):
            for key in curve.keyframe_points:
                if frame - 1.01 < key.co.x < frame + 0.01:
                    key.interpolation = "CONSTANT"
