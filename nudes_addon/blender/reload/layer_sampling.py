"""Samples what Blender plays, and reduces it to the channels of a saved layer."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.arrays import Floats, transposed
from ...geometry.rotations import continuous, to_quaternion
from ...motion.company import unnumbered
from ...motion.key_reduction import thin
from ...motion.nla_layers import UNCHANGED, Keys, Layer, merged
from ...motion.tracks import Track
from ..animation import nla_stack
from ..animation.combine_keys import Values, keyed_tracks, keyed_values, sampled_frames
from ..animation.fcurves import keys_of
from ..animation.pose_curves import reaches
from ..hands.finger_changes import FINGER_LENGTH
from ..rig.rig import FINGER_KEY, Rig
from ..sources.source import Source
from ..typed import has_property

# This is how far, in units, a surface may stray for each channel. The errors add up along a limb.
_TOLERANCE = 0.05
# A strip whose ends are within this many frames of its action's has not been moved or scaled.
_IN_PLACE = 0.01


class Samples(NamedTuple):
    """What an armature plays in some frames, both as its bones' values and as its parts' tracks."""

    frames: Floats
    values: Values
    tracks: list[Track]


def sample(
    member: Source,
    rig: Rig,
    armature: bpy.types.Object,
    frames: Floats,
    hidden: Collection[nla_stack.Layer] = (),
) -> Samples:
    """Sample the rig's object, or a copy of it, as it plays without the `hidden` layers."""
    values = keyed_values(armature, frames, hidden)
    return Samples(frames, values, keyed_tracks(rig, frames, values, np.array(member.role.origin)))


def extrapolation_of(layer: nla_stack.Layer) -> str:
    if nla_stack.is_strip(layer):
        return str(layer.extrapolation)
    return str(layer.action_extrapolation)


def is_plain(layer: nla_stack.Layer) -> bool:
    """Return whether a layer plays at full influence, at its keys' own frames, and then holds."""
    if extrapolation_of(layer) == "NOTHING":
        return False
    if not nla_stack.is_strip(layer):
        return bool(layer.action_influence == 1)
    is_faded = layer.blend_in or layer.blend_out or layer.use_animated_influence
    action_range = np.array(layer.action.frame_range)
    return not is_faded and np.allclose(nla_stack.span_of(layer), action_range, atol=_IN_PLACE)


def whole_span(rig: Rig) -> tuple[float, float]:
    """Return the span of all the rig's layers, with a frame to spare for one that stops dead."""
    spans = [nla_stack.span_of(layer) for layer in nla_stack.layers_of(rig.object)] or [(1, 1)]
    return float(np.min(spans)), float(np.max(spans)) + 1


def frames_for(action: bpy.types.Action, first: float, last: float) -> Floats:
    """Return the frames at which to sample an action: its keyframes, and even steps between."""
    keyframes = [keys_of(fcurve)[:, 0] for fcurve in nla_stack.curves_in(action)]
    wanted = np.concatenate([[first, last], *keyframes]).clip(first, last).round(4)
    return merged(wanted, sampled_frames(first, last).clip(max=last))


def finger_bones_of(rig: Rig) -> list[bpy.types.Bone]:
    return [bone for bone in rig.armature.bones if has_property(bone, FINGER_KEY)]


def add_cover(layer: Layer, rig: Rig, tracks: list[Track], touches: list[dict[str, Any]]) -> None:
    """Give a cover the pose in these tracks. `touches` are the contacts that its action stores."""
    names = unnumbered(rig.rest.figure).parts
    root = rig.rest.root
    frames = tracks[root].frames
    reach = reaches(rig, tracks, by_sample=False)
    _add_channel(layer, "arms", names[root], frames, tracks[root].arms - rig.rest.heads()[root], 1)
    for part, name in enumerate(names):
        turns = to_quaternion(tracks[part].turns)
        _add_channel(layer, "turns", name, frames, turns, 2 * reach[part][0])

    saved_names = dict(zip(rig.rest.figure.parts, names, strict=True))
    layer.supports = [
        (saved_names[touch["part"]], touch["first"], touch["last"])
        for touch in touches
        if touch["part"] in saved_names and touch["other"] is None  # None stands for the floor.
    ]


def add_body_change(layer: Layer, rig: Rig, before: list[Track], after: list[Track]) -> None:
    """Give a change the difference between two tracks of each part, which share their frames."""
    names = unnumbered(rig.rest.figure).parts
    reach = reaches(rig, after, by_sample=False)
    for part, (name, old, new) in enumerate(zip(names, before, after, strict=True)):
        frames = new.frames
        turns = to_quaternion(transposed(old.turns) @ new.turns)
        growth = np.divide(new.sizes, old.sizes, out=np.ones(new.sizes.shape), where=old.sizes != 0)
        _add_channel(layer, "turns", name, frames, turns, 2 * reach[part][0])
        _add_channel(layer, "arms", name, frames, new.arms - old.arms, 1)
        _add_channel(layer, "grips", name, frames, new.grips - old.grips, 1)
        _add_channel(layer, "sizes", name, frames, growth, np.abs(old.sizes).max() + 1e-9)


def add_finger_change(
    layer: Layer, bones: Iterable[bpy.types.Bone], before: Samples, after: Samples
) -> None:
    """Give a change the difference in the Euler angles of these finger bones."""
    for bone in bones:
        channel = bone.name, "rotation_euler"
        angles = after.values[channel] - before.values[channel]
        _add_channel(layer, "fingers", bone[FINGER_KEY], after.frames, angles, FINGER_LENGTH)


def _add_channel(
    layer: Layer, kind: str, name: str, frames: Floats, values: Floats, leverage: float
) -> None:
    """Add a channel with the fewest keys, unless it is part of a change and changes nothing.

    A surface moves by `leverage` units when a value changes by 1. For a quaternion that is twice
    the part's reach, as its components hold half the angle.
    """
    is_turn = kind == "turns"
    tolerance = min(_TOLERANCE / leverage, _TOLERANCE)
    # A quaternion and its negative are the same rotation.
    departure = (np.abs(values) if is_turn else values) - UNCHANGED[kind]
    if not layer.is_cover and np.abs(departure).max() <= tolerance:
        return
    if is_turn:
        values = continuous(values)
    kept = thin(frames, values[None], tolerance, on_sphere=is_turn)[0][0]
    layer.channels[kind, name] = Keys(frames[kept], values[kept])
