"""Finds how a source's own action differs from the one that an import would key.

It differs if the user has edited its keyframes or moved its strip. It also differs after a change
of proportions, which only adapts the keys that are there, whereas an import dances them afresh.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ...motion.nla_layers import Layer
from .. import compat
from ..animation import nla_stack
from ..animation.bone_space import bone_path
from ..animation.fcurves import keys_of
from ..animation.key_updates import ALL, KnownKeys, digest_of, hand_edited, modified, rekey
from ..animation.pose_curves import keying_of
from ..hands.finger_keys import key_fingers, written_digests
from ..rig.rig import Rig
from ..sources.source import Source, shape_of
from . import layer_sampling as sampling
from .update import present_layers


def has_hand_edits(member: Source, rig: Rig) -> bool:
    """Return whether the user has edited the source's keyframes on the body or on the fingers."""
    return bool(_edited_parts(member, rig) or _edited_fingers(member, rig))


def source_difference(member: Source, rig: Rig, others: list[nla_stack.Layer]) -> Layer:
    """Return the change that takes an import's keys to what the source's action plays.

    The `others` are the layers that play with that action. The change may have no channels.
    """
    is_reshaped = member.role.shape != shape_of(rig)
    is_retimed = _plays_otherwise(member)
    parts = list(range(len(rig.rest.figure.parts))) if is_reshaped else _edited_parts(member, rig)
    fingers = sampling.finger_bones_of(rig) if is_retimed else _edited_fingers(member, rig)
    name = "new proportions" if is_reshaped else "keys by hand"
    saved = Layer(name, False, sampling.whole_span(rig))
    if not (parts or fingers or is_retimed):
        return saved

    with _as_imported(member, rig, parts, fingers) as copy:
        first, last = nla_stack.span_of(nla_stack.layers_of(copy)[0])
        saved.span = min(first, saved.span[0]), max(last, saved.span[1])
        frames = sampling.frames_for(member.action, *saved.span)
        before = sampling.sample(member, rig, copy, frames)
    after = sampling.sample(member, rig, rig.object, frames, others)
    sampling.add_body_change(saved, rig, before.tracks, after.tracks)
    sampling.add_finger_change(saved, fingers, before, after)
    return saved


def _edited_parts(member: Source, rig: Rig) -> list[int]:
    edited = hand_edited(rig, member.action, range(len(rig.rest.figure.parts)))
    return sorted({*edited, *modified(rig, member.action)})


def _edited_fingers(member: Source, rig: Rig) -> list[bpy.types.Bone]:
    """Return the finger bones whose keyframes are not those that the source's cues gave."""
    action = member.action
    written = written_digests(action)
    fcurves = {f"{each.data_path}{each.array_index}": each for each in nla_stack.curves_in(action)}

    def is_edited(channel: str) -> bool:
        fcurve = fcurves.get(channel)
        if channel in written:
            return fcurve is None or digest_of([fcurve]) != written[channel]
        return fcurve is not None and bool(keys_of(fcurve)[:, 1].any())

    return [
        bone
        for bone in sampling.finger_bones_of(rig)
        if any(is_edited(f"{_angles_path(bone)}{axis}") for axis in range(3))
    ]


def _angles_path(finger: bpy.types.Bone) -> str:
    return bone_path(finger.name, "rotation_euler")


def _plays_otherwise(member: Source) -> bool:
    """Return whether the source's strip has been moved, scaled, faded, repeated or muted."""
    if not nla_stack.curves_in(member.action):
        return False
    stack = nla_stack.layers_of(member.armature)
    layers = [layer for layer in stack if layer.action == member.action]
    return len(layers) != 1 or not sampling.is_plain(layers[0])


@contextmanager
def _as_imported(
    member: Source, rig: Rig, parts: list[int], fingers: list[bpy.types.Bone]
) -> Iterator[bpy.types.Object]:
    """Yield a temporary copy of the armature that plays nothing but the source's action.

    In that action, these parts and these fingers have the keyframes that an import gives them.
    """
    action = member.action.copy()
    try:
        if parts:
            _rekey_parts(member, rig, action, parts)
        if fingers:
            _rekey_fingers(rig, action, fingers)
        with nla_stack.without(rig.object, ()) as copy:
            copy.animation_data_clear()
            nla_stack.add_layer(copy, action)
            yield copy
    finally:
        bpy.data.actions.remove(action)


def _rekey_parts(member: Source, rig: Rig, action: bpy.types.Action, parts: list[int]) -> None:
    for fcurve in nla_stack.curves_in(action):
        fcurve.mute = False
        fcurve.extrapolation = "CONSTANT"
        for modifier in list(fcurve.modifiers):
            fcurve.modifiers.remove(modifier)
    layers = present_layers(member)
    role = member.role
    tracks = layers.tracks[layers.of_figure(role.member)]
    rows = dict.fromkeys(parts, ALL)
    origin = np.array(role.origin)
    rekey(rig, action, origin, tracks, rows, keying_of(rig, layers.source), KnownKeys())


def _rekey_fingers(rig: Rig, action: bpy.types.Action, fingers: list[bpy.types.Bone]) -> None:
    paths = {_angles_path(bone) for bone in fingers}
    for fcurve in nla_stack.curves_in(action):
        if fcurve.data_path in paths:
            compat.channels(action).fcurves.remove(fcurve)
    key_fingers(rig, action)
