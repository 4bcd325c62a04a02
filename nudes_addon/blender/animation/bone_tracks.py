"""Where the bones of any armature are over time, in world space.

If one action's keys alone move the bones, forward kinematics is done here, straight from the
F-curves. That is far quicker than having Blender evaluate each frame, which is done otherwise.
"""

from typing import cast

import numpy as np
from bpy.types import Action, AnimData, FCurve, NlaStrip, Object, PoseBone

from ...geometry.arrays import Floats, times_one, transposed, unit
from ...geometry.rotations import X, Y, Z, about, to_matrix
from ...problems import NudesError
from .. import compat
from ..scenes import alone_in_a_scene
from ..sources.source import EYES_KEY
from ..typed import anim_data, armature_data, pose_bones
from .bone_space import bone_path
from .fcurves import CurveId, by_id, has_linear_keys, keys_of
from .nla_stack import Layer, awaits_keys


def played_span(armature: Object) -> tuple[float, float]:
    """Return the first and the last frame of the active action and the unmuted NLA tracks."""
    ends: list[float] = []
    animation = armature.animation_data
    if animation:
        if animation.action and not awaits_keys(armature):
            ends += animation.action.frame_range[:]
        tracks = [track for track in animation.nla_tracks if not track.mute]
        for strip in (strip for track in tracks for strip in track.strips):
            ends += (strip.frame_start, strip.frame_end)
    if not ends:
        raise NudesError(f"{armature.name!r} has no action")
    return float(min(ends)), float(max(ends))


def tracks_of(armature: Object, names: list[str], frames: Floats) -> tuple[Floats, Floats, Floats]:
    """Return three arrays for the named bones, all in world space.

    They are each bone's head at rest, (bones, 3); its head as posed, (bones, frames, 3); and its
    rotation from rest, (bones, frames, 3, 3). Rest is where the object is in the first frame.
    """
    posed, object_matrix = _world_matrices(armature, names, frames)
    bones = armature_data(armature).bones
    at_rest = object_matrix @ np.array([bones[name].matrix_local for name in names])
    rotations = [
        times_one(turns_of(matrices), rest_rotation.T)
        for matrices, rest_rotation in zip(posed, turns_of(at_rest), strict=True)
    ]
    return at_rest[:, :3, 3], posed[..., :3, 3].copy(), np.array(rotations)


def turns_of(matrices: Floats) -> Floats:
    """Return the upper left 3 by 3 of each matrix, with its columns scaled to unit length."""
    return transposed(unit(transposed(matrices[..., :3, :3])))


def _world_matrices(armature: Object, names: list[str], frames: Floats) -> tuple[Floats, Floats]:
    """Return the bones' matrices, (bones, frames, 4, 4), and the object's in the first frame."""
    bones = pose_bones(armature)
    needed = {bone for name in names for bone in (bones[name], *bones[name].parent_recursive)}
    layer = _only_layer(anim_data(armature))
    if not (layer and _is_moved_by_keys_alone(armature, layer.action, needed)):
        return _evaluated_matrices(armature, names, frames)
    if isinstance(layer, NlaStrip):
        scene_span = (layer.frame_start, layer.frame_end)
        action_span = (layer.action_frame_start, layer.action_frame_end)
        frames = np.interp(frames, scene_span, action_span)
    fcurves = by_id(curve for curve in compat.channels(layer.action).fcurves if not curve.mute)
    object_matrix = np.array(armature.matrix_world, dtype=float)
    matrices = _forward_kinematics(needed, object_matrix, fcurves, frames)
    return np.array([matrices[name] for name in names]), object_matrix


def _forward_kinematics(
    bones: set[PoseBone], object_matrix: Floats, fcurves: dict[CurveId, FCurve], frames: Floats
) -> dict[str, Floats]:
    """Return each bone's world matrices by name. `bones` must include all their ancestors."""
    matrices: dict[str, Floats] = {}
    for bone in sorted(bones, key=lambda bone: len(bone.parent_recursive)):
        rest = bone.bone.matrix_local
        parent_matrices = object_matrix
        if bone.parent:
            rest = bone.parent.bone.matrix_local.inverted() @ rest
            parent_matrices = matrices[bone.parent.name]
        basis = _basis_matrices(bone, fcurves, frames)
        matrices[bone.name] = times_one(parent_matrices, np.array(rest, dtype=float)) @ basis
    return matrices


def _basis_matrices(bone: PoseBone, fcurves: dict[CurveId, FCurve], frames: Floats) -> Floats:
    """Return the bone's `matrix_basis` in each frame, as (frames, 4, 4)."""
    basis = np.zeros((len(frames), 4, 4))
    basis[:, 3, 3] = 1
    scale = _sample(bone, "scale", fcurves, frames)
    basis[:, :3, :3] = _rotations(bone, fcurves, frames) * scale[:, None]
    if not bone.bone.use_connect:
        basis[:, :3, 3] = _sample(bone, "location", fcurves, frames)
    return basis


def _rotations(bone: PoseBone, fcurves: dict[CurveId, FCurve], frames: Floats) -> Floats:
    if bone.rotation_mode == "QUATERNION":
        return to_matrix(_sample(bone, "rotation_quaternion", fcurves, frames))
    x, y, z = _sample(bone, "rotation_euler", fcurves, frames).T
    about_axis = {"X": about(X, x), "Y": about(Y, y), "Z": about(Z, z)}
    first, second, third = (about_axis[axis] for axis in bone.rotation_mode)
    return third @ second @ first


def _sample(bone: PoseBone, name: str, fcurves: dict[CurveId, FCurve], frames: Floats) -> Floats:
    """Return a property as (frames, components). A component with no keys keeps its value."""
    current = getattr(bone, name)[:]
    path = bone_path(bone.name, name)
    values = np.full((len(frames), len(current)), current)
    for index in range(len(current)):
        fcurve = fcurves.get((path, index))
        if fcurve is None or not fcurve.keyframe_points:
            continue
        key_frames, key_values = keys_of(fcurve).T
        if not fcurve.modifiers and np.array_equal(key_frames, frames):
            values[:, index] = key_values
        elif not fcurve.modifiers and _is_polyline(fcurve):
            values[:, index] = np.interp(frames, key_frames, key_values)
        else:
            values[:, index] = [fcurve.evaluate(frame) for frame in frames.tolist()]
    return values


def _is_polyline(fcurve: FCurve) -> bool:
    """Return whether `np.interp` gives the same values as the F-curve's keys do."""
    return has_linear_keys(fcurve) and fcurve.extrapolation == "CONSTANT"


def _only_layer(animation: AnimData) -> Layer | None:
    """Return the active action or the strip, if it alone plays, at full influence and once."""
    tracks = [track for track in animation.nla_tracks if not track.mute]
    strips = [strip for track in tracks for strip in track.strips]
    # An eye's turn moves no joint, so it need not cost the quick way.
    strips = [strip for strip in strips if not (strip.action and strip.action.get(EYES_KEY))]
    if animation.action and not awaits_keys(cast("Object", animation.id_data)):
        is_alone = not strips and animation.action_influence == 1
        return cast("Layer", animation) if is_alone else None
    has_solo = any(track.is_solo for track in animation.nla_tracks)
    if len(strips) != 1 or not animation.use_nla or has_solo:
        return None
    (strip,) = strips
    return cast("Layer", strip) if strip.action and _plays_plainly(strip) else None


def _plays_plainly(strip: NlaStrip) -> bool:
    """Return whether a strip does nothing to its action but shift and scale it in time."""
    has_effects = (
        strip.mute
        or strip.use_reverse
        or strip.use_animated_influence
        or strip.use_animated_time
        or strip.modifiers
        or strip.blend_in
        or strip.blend_out
    )
    return (
        not has_effects
        and strip.blend_type == "REPLACE"
        and strip.extrapolation == "HOLD"
        and strip.repeat == 1
    )


def _is_moved_by_keys_alone(armature: Object, action: Action, bones: set[PoseBone]) -> bool:
    """Return whether `_forward_kinematics` would give these bones the matrices Blender does."""
    if anim_data(armature).drivers or _is_carried(armature):
        return False
    if len(getattr(action, "slots", ())) > 1:
        return False
    channels = compat.find_channels(action)
    return (
        channels is not None
        and all(fcurve.data_path.startswith("pose.bones") for fcurve in channels.fcurves)
        and all(_is_plain_bone(bone) for bone in bones)
        and not _has_ik(armature)
    )


def _is_plain_bone(bone: PoseBone) -> bool:
    return (
        not bone.constraints
        and bone.rotation_mode != "AXIS_ANGLE"
        and bone.bone.inherit_scale == "FULL"
        and bone.bone.use_inherit_rotation
        and bone.bone.use_local_location
    )


def _has_ik(armature: Object) -> bool:
    """Return whether any bone has an IK constraint, which moves that bone's ancestors too."""
    constraints = (constraint for bone in pose_bones(armature) for constraint in bone.constraints)
    return any(constraint.type.endswith("IK") for constraint in constraints)


def _is_carried(subject: Object) -> bool:
    """Return whether anything but its own keys may move the object."""
    if subject.constraints:
        return True
    parent = subject.parent
    return bool(parent and (parent.animation_data or _is_carried(parent)))


def _evaluated_matrices(
    armature: Object, names: list[str], frames: Floats
) -> tuple[Floats, Floats]:
    """Return what `_world_matrices` does, by having Blender evaluate each frame."""
    bones = pose_bones(armature)
    flat_poses = np.empty((len(frames), len(bones) * 16), dtype=np.float32)
    object_matrices = np.empty((len(frames), 1, 4, 4))
    with alone_in_a_scene(armature) as evaluated_at:
        for row, frame in enumerate(frames.tolist()):
            evaluated = evaluated_at(frame)
            pose_bones(evaluated).foreach_get("matrix", flat_poses[row])
            object_matrices[row, 0] = evaluated.matrix_world
    indices = [bones.find(name) for name in names]
    column_major = flat_poses.reshape(len(frames), -1, 4, 4)[:, indices]
    world = object_matrices @ transposed(column_major.astype(float))
    return world.swapaxes(0, 1), object_matrices[0, 0]
