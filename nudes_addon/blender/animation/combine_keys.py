"""The keys of a change: the difference that a Combine layer adds to the pose beneath it.

Blender combines a rotation by multiplying it on the right, a scale by multiplying, and a location
or an Euler angle by adding. A change is a list of Channels that hold such differences.
"""

from collections.abc import Collection, Iterable, Iterator

import numpy as np
from bpy.types import Bone, Object

from ...geometry.arrays import Flags, Floats, transposed
from ...geometry.rotations import continuous, to_matrix, to_quaternion
from ...motion.tracks import Track
from ..rig.rig import Rig
from ..scenes import alone_in_a_scene, frame_rate
from ..typed import Singles, pose_bones
from . import nla_stack
from .bone_space import REST_VALUES, TURN, BoneSpace, Channel, bone_axes, bone_path, location_axes
from .fcurves import Curve, reduced_keys
from .pose_curves import reaches

# For each bone's name and property, its values as (samples, components).
Values = dict[tuple[str, str], Floats]

_LEAST_SAMPLE_RATE = 48  # samples a second, which is enough for keys to keep a foot planted
_FRAME_SLACK = 1e-6  # samples; rounding must not add one to a span that is whole
_SURFACE_TOLERANCE = 0.12  # NUDES units that each bone may let the surface stray; a limb's add up

# These are in a channel's own values.
_REST_TOLERANCE = 1e-4  # what solving in single precision leaves of no change
_STILL_TOLERANCE = 1e-4  # A pose that changes by less than this has not moved.
_EXACT = 1e-9  # the tolerance for samples that keyframe reduction must not alter
_LEAST_SCALE = 1e-9  # It keeps a part of no size from dividing by zero.


def sampled_frames(first: float, last: float) -> Floats:
    """Return evenly spaced frames from `first` to at least `last`, with subframes if needed."""
    samples_per_frame = np.ceil(_LEAST_SAMPLE_RATE / frame_rate())
    steps = np.ceil((last - first) * samples_per_frame - _FRAME_SLACK)
    frames: Floats = first + np.arange(steps + 1) / samples_per_frame
    return frames


def _keyed_poses(
    armature: Object, frames: Floats, hidden: Collection[nla_stack.Layer]
) -> Iterator[dict[str, Singles]]:
    """Yield, for each frame, every property as (bones, components) before constraints act."""
    with nla_stack.without(armature, hidden) as copy, alone_in_a_scene(copy) as evaluated_at:
        for frame in frames.tolist():
            bones = pose_bones(evaluated_at(frame))
            pose = {}
            for name, rest in REST_VALUES.items():
                flat = np.empty(len(bones) * len(rest), dtype=np.float32)
                bones.foreach_get(name, flat)
                pose[name] = flat.reshape(len(bones), -1)
            yield pose


def keyed_values(
    armature: Object, frames: Floats, hidden: Collection[nla_stack.Layer] = ()
) -> Values:
    """Return what the armature's layers, but for the `hidden` ones, give each bone's channels."""
    poses = list(_keyed_poses(armature, frames, hidden))
    values = {}
    for name in REST_VALUES:
        of_all_bones = np.array([pose[name] for pose in poses], dtype=float)
        for index, bone in enumerate(pose_bones(armature)):
            values[bone.name, name] = of_all_bones[:, index]
    return values


def still_until(rig: Rig, frame: float) -> float | None:
    """Return the last frame in which the body holds this frame's pose; None if it always does."""
    ends = [nla_stack.span_of(layer)[1] for layer in nla_stack.layers_of(rig.object)]
    last_keyed = max(ends, default=frame)
    if last_keyed <= frame:
        return None
    frames = frame + np.arange(np.ceil(last_keyed - frame) + 1)
    body_bones = [pose_bones(rig.object).find(bone.name) for bone in rig.bones().values()]
    held = None
    for later_frame, pose in zip(frames, _keyed_poses(rig.object, frames, ()), strict=True):
        values = np.hstack([of_all_bones[body_bones] for of_all_bones in pose.values()])
        if held is None:
            held = values
        if np.abs(values - held).max() > _STILL_TOLERANCE:
            return float(later_frame - 1)
    return None


def keyed_tracks(rig: Rig, frames: Floats, values: Values, origin: Floats) -> list[Track]:
    """Return the track that these values give each part. This inverts `BoneSpace.channels`."""
    bone_space = BoneSpace(rig, origin)
    bones = sorted(rig.all_bones().items())
    return [_keyed_track(bone_space, part, bone, frames, values) for part, bone in bones]


def _keyed_track(
    bone_space: BoneSpace, part: int, bone: Bone, frames: Floats, values: Values
) -> Track:
    scale = bone_space.rig.scale
    ellipsoids = bone_space.ellipsoids
    part_axes = ellipsoids.orientations[part]
    parent_axes, to_parent = bone_space.parent_frame(part)
    axes = bone_axes(bone)
    turns = parent_axes.T @ axes @ to_matrix(values[bone.name, TURN]) @ axes.T @ part_axes
    # Bones have single precision, and what is not quite a rotation grows from frame to frame.
    turns = to_matrix(to_quaternion(turns))
    arms = (values[bone.name, "location"] @ location_axes(bone).T / scale - to_parent) @ parent_axes

    size_bone = bone_space.size_bones.get(part)
    if size_bone:
        centre_shifts = values[size_bone.name, "location"] @ bone_axes(size_bone).T / scale
        growth = values[size_bone.name, "scale"]
    else:
        centre_shifts = np.zeros((len(frames), 3))
        growth = np.ones((len(frames), 3))
    grips = (bone_space.heads[part] - ellipsoids.centres[part] - centre_shifts) @ part_axes
    colours = np.ones((len(frames), 4))
    return Track(frames, turns, arms, grips, ellipsoids.semi_axes[part] * growth, colours)


def track_changes(
    rig: Rig, before: list[Track], after: list[Track], origin: Floats
) -> Iterator[tuple[int, list[Channel]]]:
    """Yield each part whose track was replaced, with the change at the new track's frames."""
    bone_space = BoneSpace(rig, origin)
    reach = reaches(rig, after, by_sample=False)
    for part, (old, new) in enumerate(zip(before, after, strict=True)):
        if old is new:
            continue
        old_channels = bone_space.channels(part, old.at(new.frames), reach[part])
        new_channels = bone_space.channels(part, new, reach[part])
        yield part, [_difference(*pair) for pair in zip(old_channels, new_channels, strict=True)]


def _difference(before: Channel, after: Channel) -> Channel:
    """Return the channel that gives `after` when Blender combines it with `before`."""
    if after.property == TURN:
        values = to_quaternion(transposed(to_matrix(before.values)) @ to_matrix(after.values))
    elif after.property == "scale":
        values = after.values / np.maximum(before.values, _LEAST_SCALE)
    else:
        values = after.values - before.values
    return after._replace(values=values)


def change_for_next_layer(armature: Object, frames: Floats, change: list[Channel]) -> list[Channel]:
    """Convert a change to the visible pose into the one that the next layer has to hold.

    That layer goes beneath the user's additive layers, whose rotations have to be allowed for. And
    Blender combines with the rest pose where there are no keys, so a pose set by hand is added in.
    """
    layers = nla_stack.layers_of(armature)
    user_layers = nla_stack.user_layers(armature)
    keyed_paths = nla_stack.keyed_paths(layers)
    user_paths = nla_stack.keyed_paths(user_layers)
    beneath = keyed_values(armature, frames, hidden=user_layers) if user_layers else {}
    visible = keyed_values(armature, frames) if user_layers else {}
    converted = []
    for channel in change:
        # The first layer keys all of a pose set by hand, or a later cover would have it at rest.
        if layers and _is_at_rest(channel).all():
            continue
        key = (channel.bone, channel.property)
        path = bone_path(*key)
        if path not in keyed_paths:
            channel = _with_unkeyed_pose(armature, channel)
        elif channel.property == TURN and path in user_paths:
            channel = _beneath_rotation(channel, beneath[key], visible[key])
        converted.append(channel)
    return converted


def _with_unkeyed_pose(armature: Object, channel: Channel) -> Channel:
    """Add in the rotation or the location that the bone has been given by hand."""
    by_hand = np.array(getattr(pose_bones(armature)[channel.bone], channel.property))
    if channel.property == TURN:
        values = to_quaternion(to_matrix(by_hand) @ to_matrix(channel.values))
        return channel._replace(values=values)
    if channel.property == "location":
        return channel._replace(values=channel.values + by_hand)
    return channel


def _beneath_rotation(channel: Channel, beneath: Floats, visible: Floats) -> Channel:
    """Move a change C from above the user's rotation U to beneath it, where it is U C U^T."""
    user_rotation = transposed(to_matrix(beneath)) @ to_matrix(visible)
    conjugated = user_rotation @ to_matrix(channel.values) @ transposed(user_rotation)
    return channel._replace(values=to_quaternion(conjugated))


def _is_at_rest(channel: Channel) -> Flags:
    """Flag the samples in which a channel of a change does nothing."""
    # A quaternion and its negative are the same rotation.
    values = np.abs(channel.values) if channel.property == TURN else channel.values
    flags: Flags = np.abs(values - REST_VALUES[channel.property]).max(axis=1) < _REST_TOLERANCE
    return flags


def change_curves(frames: Floats, change: Iterable[Channel]) -> list[Curve]:
    """Return the fewest keys that play a change, and do exactly nothing wherever it is at rest."""
    curves = []
    for channel in change:
        is_at_rest = _is_at_rest(channel)
        if is_at_rest.all():
            continue
        is_rotation = channel.property == TURN
        values = np.where(is_at_rest[:, None], REST_VALUES[channel.property], channel.values)
        if is_rotation:
            values = continuous(values)
        tolerance = np.where(is_at_rest, _EXACT, channel.tolerance(_SURFACE_TOLERANCE))
        kept = reduced_keys(frames, values, tolerance, on_sphere=is_rotation)
        path = bone_path(channel.bone, channel.property)
        for component, key_values in enumerate(values[kept].T):
            curves.append(Curve(path, component, frames[kept], key_values, channel.bone))
    return curves
