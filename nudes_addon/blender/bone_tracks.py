"""Where an armature's bones are over time."""

from typing import Any

import numpy as np

from ..geometry.arrays import Floats, transposed, unit
from ..geometry.rotations import to_matrix
from ..problems import NudesError
from . import compat
from .keys import LINEAR, keys_of
from .pose_curves import bone_path
from .scenes import at_frame, go_to


def played_span(armature: Any) -> tuple[float, float]:
    """The first and last frames of its action, and of those strips that play."""
    animation = armature.animation_data
    spans = [animation.action.frame_range] if animation and animation.action else []
    for track in animation.nla_tracks if animation else ():
        spans += [(strip.frame_start, strip.frame_end) for strip in track.strips if not track.mute]
    if not spans:
        raise NudesError(f"{armature.name!r} has no action")
    return float(np.min(spans)), float(np.max(spans))


def tracks_of(armature: Any, names: list[str], frames: Floats) -> tuple[Floats, Floats, Floats]:
    """By bone: its joint at rest; and by frame, that joint and the bone's turn from rest."""
    matrices, place = _world_matrices(armature, names, frames)
    resting = place @ np.array([armature.data.bones[name].matrix_local for name in names])
    turns = turns_of(matrices) @ transposed(turns_of(resting))
    return resting[:, :3, 3], matrices[..., :3, 3].swapaxes(0, 1), turns.swapaxes(0, 1)


def turns_of(matrices: Floats) -> Floats:
    """With no scale."""
    return transposed(unit(transposed(matrices[..., :3, :3])))


def _world_matrices(armature: Any, names: list[str], frames: Floats) -> tuple[Floats, Floats]:
    """By frame and bone; and the object's own at the first frame."""
    posed = armature.pose.bones
    needed = {each for name in names for each in (posed[name], *posed[name].parent_recursive)}
    if not _only_keyed(armature, needed):
        return _played(armature, names, frames)
    fcurves = compat.channels(armature.animation_data.action).fcurves
    curves = {(c.data_path, c.array_index): c for c in fcurves if not c.mute}
    place = np.array(armature.matrix_world, dtype=float)
    found: dict[str, Floats] = {}
    for each in sorted(needed, key=lambda bone: len(bone.parent_recursive)):
        basis = np.tile(np.eye(4), (len(frames), 1, 1))
        turn, scale, location = (
            _values(each, name, curves, frames)
            for name in ("rotation_quaternion", "scale", "location")
        )
        basis[:, :3, :3] = to_matrix(turn) * scale[:, None]
        basis[:, :3, 3] = 0 if each.bone.use_connect else location
        rest = each.bone.matrix_local
        if each.parent:
            rest = each.parent.bone.matrix_local.inverted() @ rest
        above = found[each.parent.name] if each.parent else place
        found[each.name] = above @ np.array(rest, dtype=float) @ basis
    return np.stack([found[name] for name in names], axis=1), place


def _only_keyed(armature: Any, bones: set[Any]) -> bool:
    """Then the keys say all, and reading them is far quicker than playing the scene."""
    data = armature.animation_data
    if not data.action or data.nla_tracks or data.drivers or data.action_influence < 1:
        return False
    if armature.parent or armature.constraints or len(getattr(data.action, "slots", ())) > 1:
        return False
    channels = compat.channels(data.action)
    return (
        channels is not None
        and all(curve.data_path.startswith("pose.bones") for curve in channels.fcurves)
        and all(
            not each.constraints
            and each.rotation_mode == "QUATERNION"
            and each.bone.inherit_scale == "FULL"
            and each.bone.use_inherit_rotation
            and each.bone.use_local_location
            for each in bones
        )
        and not any(c.type.endswith("IK") for b in armature.pose.bones for c in b.constraints)
    )


def _values(bone: Any, name: str, curves: dict[Any, Any], frames: Floats) -> Floats:
    values = np.tile(np.array(getattr(bone, name), dtype=float), (len(frames), 1))
    for index in range(values.shape[1]):
        curve = curves.get((bone_path(bone.name, name), index))
        if curve is None or not curve.keyframe_points:
            continue
        kinds = np.empty(len(curve.keyframe_points), dtype="i")
        curve.keyframe_points.foreach_get("interpolation", kinds)
        if (kinds == LINEAR).all() and not curve.modifiers and curve.extrapolation == "CONSTANT":
            values[:, index] = np.interp(frames, *keys_of(curve).T)
        else:
            values[:, index] = [curve.evaluate(frame) for frame in frames.tolist()]
    return values


def _played(armature: Any, names: list[str], frames: Floats) -> tuple[Floats, Floats]:
    posed = armature.pose.bones
    poses = np.empty((len(frames), len(posed) * 16), dtype=np.float32)
    places = np.empty((len(frames), 1, 4, 4))
    with at_frame(float(frames[0])):
        for row, frame in enumerate(frames.tolist()):
            go_to(frame)
            posed.foreach_get("matrix", poses[row])
            places[row, 0] = armature.matrix_world
    chosen = poses.reshape(len(frames), -1, 4, 4)[:, [posed.find(name) for name in names]]
    return places @ transposed(chosen.astype(float)), places[0, 0]
