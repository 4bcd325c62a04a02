"""Lays generated movement on a figure, as a cover or a change. `nla_stack` explains the two."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import Action

from ...geometry.arrays import Floats
from ...motion.motion import Motion, Touch
from ...motion.poses.blend import Clip
from ...motion.poses.posture import Posture
from ...motion.tracks import tracks_of
from ...problems import Notice
from .. import compat, stored
from ..rig.rig import Rig
from ..sources.source import actions_of, remember_actions
from . import nla_stack
from .bone_space import REST_VALUES, TURN, bone_path
from .combine_keys import change_curves, change_for_next_layer, track_changes
from .fcurves import Curve, write_curves
from .pose_curves import pose_curves

_ORIGIN = np.zeros(3)  # Generators work in the figure's own space.


@dataclass
class Generated:
    """What a generator made."""

    action: Action
    frames: tuple[float, float]  # the first and the last
    notices: list[Notice] = field(default_factory=list)


def lay_cover(rig: Rig, name: str, clip: Clip, touches: tuple[Touch, ...] = ()) -> Generated:
    """Add a layer in which the whole body plays a clip, and then holds its last pose."""
    frames = clip.times
    motion = replace(clip.posture.motion(frames), touches=touches)
    moving = pose_curves(rig, tracks_of(motion, rig.rest.tree), _ORIGIN)
    curves = _with_rest_keys(rig, moving, frames)
    curves[0] = _keyed_at_both_ends(curves[0], frames)
    return lay(rig, name, motion, curves, is_change=False)


def _with_rest_keys(rig: Rig, moving: list[Curve], frames: Floats) -> list[Curve]:
    """Return a curve for each component of every rotation and of the root part's location.

    One that is not among `moving` gets a key at rest, or the layers beneath would show through.
    """
    bones = rig.bones()
    channels = [(bone.name, TURN) for bone in bones.values()]
    channels.append((bones[rig.rest.root].name, "location"))
    moving_by_id = {(curve.path, curve.component): curve for curve in moving}
    curves = []
    for bone_name, property_name in channels:
        path = bone_path(bone_name, property_name)
        for component, rest_value in enumerate(REST_VALUES[property_name]):
            curve = moving_by_id.get((path, component))
            if curve is None:
                curve = Curve(path, component, frames[:1], np.array([rest_value]), bone_name)
            curves.append(curve)
    return curves


def _keyed_at_both_ends(curve: Curve, frames: Floats) -> Curve:
    """Add keys at the first and the last frame, which tell Blender how long the action is."""
    key_frames = np.union1d(curve.frames, frames[[0, -1]])
    values = np.interp(key_frames, curve.frames, curve.values)
    return curve._replace(frames=key_frames, values=values)


def lay_change(
    rig: Rig, name: str, before: Posture, after: Clip, fingers: Sequence[Curve] = ()
) -> Generated:
    """Add a layer that keys only the difference from the posture `before`, in the same frames.

    Whatever difference is left in the last frame stays.
    """
    frames = after.times
    motion = after.posture.motion(frames)
    old_tracks = tracks_of(before.motion(frames), rig.rest.tree)
    new_tracks = tracks_of(motion, rig.rest.tree)
    by_part = track_changes(rig, old_tracks, new_tracks, _ORIGIN)
    change = [channel for _, channels in by_part for channel in channels]
    curves = change_curves(frames, change_for_next_layer(rig.object, frames, change))
    return lay(rig, name, motion, [*curves, *fingers], is_change=True)


def lay(rig: Rig, name: str, motion: Motion, curves: list[Curve], is_change: bool) -> Generated:
    """Add a layer with a new action, which holds these curves and the motion's notes."""
    action = compat.new_action(rig.object, f"{rig.object.name} {name}")
    write_curves(action, curves)
    stored.save(action, stored.motion_notes(motion, set(motion.parts)))
    nla_stack.add_layer(rig.object, action, is_change)
    remember_actions(rig.object, [*actions_of(rig.object), action])
    return Generated(action, (float(motion.frames[0]), float(motion.frames[-1])))
