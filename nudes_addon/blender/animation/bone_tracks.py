"""Where an armature's bones are over time."""

from typing import Any

import numpy as np

from ...geometry.arrays import Floats, times_one, transposed, unit
from ...geometry.rotations import X, Y, Z, about, to_matrix
from ...problems import NudesError
from .. import compat
from ..scenes import alone_in_a_scene
from .fcurves import LINEAR, keys_of
from .pose_curves import bone_path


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
    pairs = zip(matrices, turns_of(resting), strict=True)
    turns = np.array([times_one(turns_of(posed), rest.T) for posed, rest in pairs])
    return resting[:, :3, 3], matrices[..., :3, 3].copy(), turns


def turns_of(matrices: Floats) -> Floats:
    """With no scale."""
    return transposed(unit(transposed(matrices[..., :3, :3])))


def _world_matrices(armature: Any, names: list[str], frames: Floats) -> tuple[Floats, Floats]:
    """By bone and frame; and the object's own at the first frame."""
    posed = armature.pose.bones
    needed = {each for name in names for each in (posed[name], *posed[name].parent_recursive)}
    holder = _sole_holder(armature.animation_data)
    if not (holder and _only_keyed(armature, holder.action, needed)):
        return _played(armature, names, frames)
    if holder != armature.animation_data:
        spans = (holder.frame_start, holder.frame_end)
        frames = np.interp(frames, spans, (holder.action_frame_start, holder.action_frame_end))
    fcurves = compat.channels(holder.action).fcurves
    curves = {(c.data_path, c.array_index): c for c in fcurves if not c.mute}
    place = np.array(armature.matrix_world, dtype=float)
    found: dict[str, Floats] = {}
    for each in sorted(needed, key=lambda bone: len(bone.parent_recursive)):
        basis = np.zeros((len(frames), 4, 4))
        basis[:, 3, 3] = 1
        scale = _values(each, "scale", curves, frames)
        basis[:, :3, :3] = _turns(each, curves, frames) * scale[:, None]
        if not each.bone.use_connect:
            basis[:, :3, 3] = _values(each, "location", curves, frames)
        rest = each.bone.matrix_local
        if each.parent:
            rest = each.parent.bone.matrix_local.inverted() @ rest
        above = found[each.parent.name] if each.parent else place
        found[each.name] = times_one(above, np.array(rest, dtype=float)) @ basis
    return np.array([found[name] for name in names]), place


def _sole_holder(data: Any) -> Any:
    """The animation data or the strip, if one alone plays an action, in full and once through."""
    tracks = [track for track in data.nla_tracks if not track.mute]
    strips = [strip for track in tracks for strip in track.strips]
    if data.action:
        return data if not strips and data.action_influence == 1 else None
    if len(strips) != 1 or not data.use_nla or any(track.is_solo for track in data.nla_tracks):
        return None
    (strip,) = strips
    effects = ("mute", "use_reverse", "use_animated_influence", "use_animated_time", "modifiers")
    is_plain = not any(getattr(strip, name) for name in (*effects, "blend_in", "blend_out"))
    kind = strip.blend_type, strip.extrapolation, strip.repeat
    return strip if strip.action and is_plain and kind == ("REPLACE", "HOLD", 1) else None


def _only_keyed(armature: Any, action: Any, bones: set[Any]) -> bool:
    """Then the keys say all, and reading them is far quicker than playing the scene."""
    if armature.animation_data.drivers or _is_carried(armature):
        return False
    if len(getattr(action, "slots", ())) > 1:
        return False
    channels = compat.channels(action)
    return (
        channels is not None
        and all(curve.data_path.startswith("pose.bones") for curve in channels.fcurves)
        and all(
            not each.constraints
            and each.rotation_mode != "AXIS_ANGLE"
            and each.bone.inherit_scale == "FULL"
            and each.bone.use_inherit_rotation
            and each.bone.use_local_location
            for each in bones
        )
        and not any(c.type.endswith("IK") for b in armature.pose.bones for c in b.constraints)
    )


def _is_carried(each: Any) -> bool:
    """Whether anything but its own keys may move the object."""
    parent = each.parent
    return bool(each.constraints or (parent and (parent.animation_data or _is_carried(parent))))


def _turns(bone: Any, curves: dict[Any, Any], frames: Floats) -> Floats:
    if bone.rotation_mode == "QUATERNION":
        return to_matrix(_values(bone, "rotation_quaternion", curves, frames))
    angles = _values(bone, "rotation_euler", curves, frames)
    turns = dict(zip("XYZ", map(about, (X, Y, Z), angles.T), strict=True))
    first, second, third = (turns[axis] for axis in bone.rotation_mode)
    return third @ second @ first


def _values(bone: Any, name: str, curves: dict[Any, Any], frames: Floats) -> Floats:
    held, path = getattr(bone, name)[:], bone_path(bone.name, name)
    values = np.full((len(frames), len(held)), held)
    for index in range(len(held)):
        curve = curves.get((path, index))
        if curve is None or not curve.keyframe_points:
            continue
        times, keyed = keys_of(curve).T
        if not curve.modifiers and np.array_equal(times, frames):
            values[:, index] = keyed
        elif not curve.modifiers and _is_linear(curve):
            values[:, index] = np.interp(frames, times, keyed)
        else:
            values[:, index] = [curve.evaluate(frame) for frame in frames.tolist()]
    return values


def _is_linear(curve: Any) -> bool:
    kinds = np.empty(len(curve.keyframe_points), dtype="i")
    curve.keyframe_points.foreach_get("interpolation", kinds)
    return bool((kinds == LINEAR).all() and curve.extrapolation == "CONSTANT")


def _played(armature: Any, names: list[str], frames: Floats) -> tuple[Floats, Floats]:
    posed = armature.pose.bones
    poses = np.empty((len(frames), len(posed) * 16), dtype=np.float32)
    places = np.empty((len(frames), 1, 4, 4))
    with alone_in_a_scene(armature) as evaluated_at:
        for row, frame in enumerate(frames.tolist()):
            evaluated = evaluated_at(frame)
            evaluated.pose.bones.foreach_get("matrix", poses[row])
            places[row, 0] = evaluated.matrix_world
    chosen = poses.reshape(len(frames), -1, 4, 4)[:, [posed.find(name) for name in names]]
    return (places @ transposed(chosen.astype(float))).swapaxes(0, 1), places[0, 0]
