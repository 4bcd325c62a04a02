"""Puts an object in a hand with a keyed Child Of constraint, as an animator would."""

from typing import cast

from bpy.types import ChildOfConstraint, Object, bpy_struct

from ...problems import NudesError
from .. import compat
from ..rig.rig import Rig
from ..scenes import at_frame
from ..typed import anim_data, current_scene, required

# The names of our constraints. The second begins with the first.
_GRASP_NAME = "Grasp"
_TWO_HANDED_NAME = "Grasp with both hands"

_HELD_INFLUENCE = 0.5  # An object counts as held while its constraint has more than this.
# How far before and after a step's frame its two keyframes may lie, with room for rounding.
_STEP_BEFORE = 1.01
_STEP_AFTER = 0.01
# The rotation property of each rotation mode that is not an Euler order.
_ROTATION_PROPERTIES = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def check_movable(prop: Object) -> None:
    """Raise an error if the object cannot be given constraints and keys."""
    if prop.library:
        raise NudesError(f"{prop.name!r} is linked from another file; make it local first")


def _child_of_constraints(prop: Object) -> list[ChildOfConstraint]:
    constraints = [constraint for constraint in prop.constraints if constraint.type == "CHILD_OF"]
    return cast("list[ChildOfConstraint]", constraints)


def _active_grasps(prop: Object) -> list[ChildOfConstraint]:
    """Return the constraints by which the object is held in the current frame."""
    return [
        constraint
        for constraint in _child_of_constraints(prop)
        if constraint.name.startswith(_GRASP_NAME) and constraint.influence > _HELD_INFLUENCE
    ]


def carried_by(rig: Rig, frame: float) -> dict[Object, set[str]]:
    """Return each object that the figure holds in this frame, with the hands as "l" and "r"."""
    bones = rig.bones()
    side_of_bone = {bones[rig.rest.roles.parts[f"{side}hand"]].name: side for side in "lr"}
    grasps = [
        (prop, grasp)
        for prop in current_scene().objects
        for grasp in _child_of_constraints(prop)
        if grasp.target == rig.object and grasp.subtarget in side_of_bone
    ]
    if not grasps:  # Changing the frame is slow in a crowd.
        return {}
    carried = {}
    with at_frame(frame):
        for prop, grasp in grasps:
            if grasp in _active_grasps(prop):
                is_two_handed = grasp.name.startswith(_TWO_HANDED_NAME)
                carried[prop] = {"l", "r"} if is_two_handed else {side_of_bone[grasp.subtarget]}
    return carried


def pick_up(prop: Object, rig: Rig, parts: list[int], frame: float) -> None:
    """Make the object follow the first of the hands `parts` from this frame on."""
    put_down(prop, frame)
    with at_frame(frame):
        hand = rig.pose_bone(rig.bones()[parts[0]])
        grasp = cast("ChildOfConstraint", prop.constraints.new("CHILD_OF"))
        grasp.name = _TWO_HANDED_NAME if len(parts) > 1 else _GRASP_NAME
        grasp.target = rig.object
        grasp.subtarget = hand.name
        grasp.inverse_matrix = (rig.object.matrix_world @ hand.matrix).inverted()
        grasp.influence = 0
        _key_step(prop, grasp, "influence", 1, frame)


def put_down(prop: Object, frame: float) -> None:
    """If the object is held in this frame, make it stay where it is from then on."""
    with at_frame(frame):
        grasps = _active_grasps(prop)
        if not grasps:
            return
        for name, value in _visual_transform(prop).items():
            _key_step(prop, prop, name, value, frame)
        for grasp in grasps:
            _key_step(prop, grasp, "influence", 0, frame)


def _visual_transform(prop: Object) -> dict[str, tuple[float, ...]]:
    """Return the location and rotation that would keep the object in place without constraints."""
    rotation = _ROTATION_PROPERTIES.get(prop.rotation_mode, "rotation_euler")
    basis = prop.matrix_basis.copy()
    # Assigning the world matrix has Blender work out the local transform that gives it.
    prop.matrix_world = prop.matrix_world.copy()
    transform = {name: getattr(prop, name)[:] for name in ("location", rotation)}
    prop.matrix_basis = basis
    return transform


def _key_step(prop: Object, holder: bpy_struct, name: str, value: object, frame: float) -> None:
    """Key a jump from a property's current value to this one, on the object or its constraint."""
    holder.keyframe_insert(name, frame=frame - 1)
    setattr(holder, name, value)
    holder.keyframe_insert(name, frame=frame)
    path = holder.path_from_id(name)
    for fcurve in compat.channels(required(anim_data(prop).action)).fcurves:
        if fcurve.data_path != path:
            continue
        for keyframe in fcurve.keyframe_points:
            if frame - _STEP_BEFORE < keyframe.co.x < frame + _STEP_AFTER:
                keyframe.interpolation = "CONSTANT"
