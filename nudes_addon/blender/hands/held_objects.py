"""An object in a hand: a Child Of constraint with keys, as an animator would set it."""

from typing import Any

import bpy

from ...problems import NudesError
from .. import compat
from ..rig.rig import Rig
from ..scenes import at_frame

_NAME, _WITH_BOTH = "Grasp", "Grasp with both hands"
_TURNS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def check_movable(thing: Any) -> None:
    if thing.library:
        raise NudesError(f"{thing.name!r} is linked from another file; make it local first")


def grasps_on(thing: Any) -> list[Any]:
    """The constraints by which it is held in the present frame."""
    ours = (c for c in thing.constraints if c.type == "CHILD_OF" and c.name.startswith(_NAME))
    return [each for each in ours if each.influence > 0.5]


def carried_by(rig: Rig, frame: float) -> dict[Any, set[str]]:
    """Each thing that the figure holds in this frame, with the sides of the hands."""
    scene: Any = bpy.context.scene
    hands = {rig.bones()[rig.rest.roles.parts[f"{side}hand"]].name: side for side in "lr"}
    own = [
        (thing, each)
        for thing in scene.objects
        for each in thing.constraints
        if each.type == "CHILD_OF" and each.target == rig.object and each.subtarget in hands
    ]
    if not own:  # a crowd is slow to evaluate
        return {}
    with at_frame(frame):
        return {
            thing: set("lr" if each.name.startswith(_WITH_BOTH) else hands[each.subtarget])
            for thing, each in own
            if each in grasps_on(thing)
        }


def pick_up(thing: Any, rig: Rig, parts: list[int], frame: float) -> None:
    """From this frame on it goes with the first hand, whatever the figure is given to do."""
    put_down(thing, frame)
    with at_frame(frame):
        bone = rig.object.pose.bones[rig.bones()[parts[0]].name]
        grasp = thing.constraints.new("CHILD_OF")
        grasp.name = _WITH_BOTH if parts[1:] else _NAME
        grasp.target, grasp.subtarget = rig.object, bone.name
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
