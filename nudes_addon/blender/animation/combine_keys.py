"""The keys of a change: the difference that a Combine layer adds to the pose beneath it.

Blender combines a rotation by multiplying it on the right, a scale by multiplying, and a location
or an Euler angle by adding. A change is a list of Channels that hold such differences.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np

from ...geometry.arrays import Floats, transposed
from ...geometry.rotations import continuous, to_matrix, to_quaternion
from ...motion.key_reduction import thin
from ...motion.tracks import Track
from ..rig.rig import SIZE_KEY, Rig
from ..scenes import alone_in_a_scene, frame_rate
from . import nla_stack
from .fcurves import Curve
from .pose_curves import REST_VALUES, TURN, BoneSpace, Channel, bone_axes, bone_path, reaches

Values = dict[tuple[str, str], Floats]  # by bone's name and property, and then by sample

_SAMPLES = 48  # a second, at the least
_TOLERANCE = 0.12  # units that a surface may stray for each bone; a whole limb's add up
_AT_REST = 1e-4  # in a channel's own values: what solving in single precision leaves of no change
_STILL = 1e-4  # in a channel's own values: a pose that changes by less has not moved


def sampled_frames(first: float, last: float) -> Floats:
    """With enough between the whole ones for keys to keep a foot planted."""
    split = np.ceil(_SAMPLES / frame_rate())
    frames: Floats = first + np.arange(np.ceil((last - first) * split - 1e-6) + 1) / split
    return frames


def _keyed_poses(
    armature: Any, frames: Floats, hidden: Collection[nla_stack.Layer]
) -> Iterator[dict[str, Floats]]:
    """For each frame, by property and bone, what the layers give before any constraint acts."""
    with nla_stack.without(armature, hidden) as copy, alone_in_a_scene(copy) as evaluated_at:
        for frame in frames.tolist():
            bones, pose = evaluated_at(frame).pose.bones, {}
            for name, rest in REST_VALUES.items():
                flat = np.empty(len(bones) * len(rest), dtype="f")
                bones.foreach_get(name, flat)
                pose[name] = flat.reshape(len(bones), -1)
            yield pose


def keyed_values(armature: Any, frames: Floats, hidden: Collection[nla_stack.Layer] = ()) -> Values:
    """What the armature's layers, but for the `hidden` ones, give each channel of each bone."""
    poses = list(_keyed_poses(armature, frames, hidden))
    found = {}
    for name in REST_VALUES:
        values = np.array([pose[name] for pose in poses], dtype=float)
        for number, bone in enumerate(armature.pose.bones):
            found[bone.name, name] = values[:, number]
    return found


def still_until(rig: Rig, frame: float) -> float | None:
    """The last frame in which the body is as it is in this one, or None if it never moves again."""
    ends = [nla_stack.span_of(layer)[1] for layer in nla_stack.layers_of(rig.object)]
    if max(ends, default=frame) <= frame:
        return None
    frames = frame + np.arange(np.ceil(max(ends) - frame) + 1)
    body = [rig.object.pose.bones.find(bone.name) for bone in rig.bones().values()]
    first = None
    for before, pose in zip(frames - 1, _keyed_poses(rig.object, frames, ()), strict=True):
        values = np.hstack([each[body] for each in pose.values()])
        first = values if first is None else first
        if np.abs(values - first).max() > _STILL:
            return float(before)
    return None


def keyed_tracks(rig: Rig, frames: Floats, values: Values, origin: Floats) -> list[Track]:
    """By part, the tracks that these values play. It undoes `BoneSpace.channels`."""
    space, tracks = BoneSpace(rig, origin), []
    shape, leaves = space.shape, rig.bones(SIZE_KEY)
    for part, bone in sorted(rig.whole_bones().items()):
        parent, own = rig.rest.tree.parent[part], shape.orientations[part]
        carrier = shape.orientations[parent] if parent >= 0 else np.eye(3)
        start = (space.heads[parent] if parent >= 0 else -origin) - space.heads[part]
        axes = bone_axes(bone)
        turns = carrier.T @ axes @ to_matrix(values[bone.name, TURN]) @ axes.T @ own
        # Bones have single precision, and what is not quite a rotation grows from frame to frame.
        turns = to_matrix(to_quaternion(turns))
        arms = (values[bone.name, "location"] @ axes.T / rig.scale - start) @ carrier
        slides, growth = np.zeros((len(frames), 3)), np.ones((len(frames), 3))
        if leaf := leaves.get(part):
            slides = values[leaf.name, "location"] @ bone_axes(leaf).T / rig.scale
            growth = values[leaf.name, "scale"]
        grips = (space.heads[part] - shape.centres[part] - slides) @ own
        colours = np.ones((len(frames), 4))
        tracks.append(Track(frames, turns, arms, grips, shape.semi_axes[part] * growth, colours))
    return tracks


def track_changes(
    rig: Rig, before: list[Track], after: list[Track], origin: Floats
) -> Iterator[tuple[int, list[Channel]]]:
    """Each part, with what takes its bones from one track to the other in the latter's frames."""
    space, reach = BoneSpace(rig, origin), reaches(rig, after, by_sample=False)
    for part, (old, new) in enumerate(zip(before, after, strict=True)):
        if old is not new:
            ends = (space.channels(part, each, reach[part]) for each in (old.at(new.frames), new))
            yield part, [_difference(*pair) for pair in zip(*ends, strict=True)]


def _difference(before: Channel, after: Channel) -> Channel:
    if after.property == TURN:
        values = to_quaternion(transposed(to_matrix(before.values)) @ to_matrix(after.values))
    elif after.property == "scale":
        values = after.values / np.maximum(before.values, 1e-9)
    else:
        values = after.values - before.values
    return after._replace(values=values)


def as_seen(armature: Any, frames: Floats, change: list[Channel]) -> list[Channel]:
    """Makes a change to the pose that is seen into one for the place where the next layer goes.

    That is beneath the user's adding layers, whose turns have to be allowed for. And Blender
    combines with the rest pose where there are no keys, so a pose set by hand has to be added.
    """
    layers, own = nla_stack.layers_of(armature), nla_stack.own_layers(armature)
    keyed, turned = nla_stack.keyed_paths(layers), nla_stack.keyed_paths(own)
    beneath = keyed_values(armature, frames, own) if own else {}
    whole = keyed_values(armature, frames) if own else {}
    found = []
    for channel in change:
        key, values = (channel.bone, channel.property), channel.values
        # The first layer keys all of a hand pose, or a later cover would have it at rest.
        if layers and at_rest(channel).all():
            continue
        if bone_path(*key) not in keyed:
            by_hand = np.array(getattr(armature.pose.bones[channel.bone], channel.property))
            is_turn = channel.property == TURN
            values = to_quaternion(to_matrix(by_hand) @ to_matrix(values)) if is_turn else values
            values = values + by_hand if channel.property == "location" else values
        elif channel.property == TURN and bone_path(*key) in turned:
            added = transposed(to_matrix(beneath[key])) @ to_matrix(whole[key])
            values = to_quaternion(added @ to_matrix(values) @ transposed(added))
        found.append(channel._replace(values=values))
    return found


def at_rest(channel: Channel) -> Any:
    """By sample, whether it changes nothing."""
    values = np.abs(channel.values) if channel.property == TURN else channel.values
    return np.abs(values - REST_VALUES[channel.property]).max(axis=1) < _AT_REST


def change_curves(frames: Floats, change: Iterable[Channel]) -> list[Curve]:
    """The fewest keys that play it, and that change exactly nothing wherever it is at rest."""
    curves = []
    for channel in change:
        is_idle, is_turn = at_rest(channel), channel.property == TURN
        if is_idle.all():
            continue
        values = np.where(is_idle[:, None], REST_VALUES[channel.property], channel.values)
        values = continuous(values) if is_turn else values
        tolerance = np.where(is_idle, 1e-9, channel.tolerance(_TOLERANCE))
        kept = thin(frames, values[None], tolerance, on_sphere=is_turn)[0][0]
        path = bone_path(channel.bone, channel.property)
        for component, each in enumerate(values[kept].T):
            curves.append(Curve(path, component, frames[kept], each, channel.bone))
    return curves
