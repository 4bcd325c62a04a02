"""Lays generated movement on a figure, as one of the two kinds of layer in `stack`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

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
from .combine_keys import as_seen, change_curves, track_changes
from .fcurves import Curve, write_curves
from .pose_curves import REST_VALUES, TURN, bone_path, pose_curves

_NO_SHIFT = np.zeros(3)  # Generators work in the figure's own space.


@dataclass
class Generated:
    """What a generator made."""

    action: Any
    frames: tuple[float, float]  # the first and the last
    notices: list[Notice] = field(default_factory=list)


def lay_cover(rig: Rig, name: str, clip: Clip, touches: tuple[Touch, ...] = ()) -> Generated:
    """The whole body does this from its first frame on, and then keeps its last pose."""
    frames, bones = clip.times, rig.bones()
    motion = replace(clip.posture.motion(frames), touches=touches)
    channels = [(bone.name, TURN) for bone in bones.values()]
    channels.append((bones[rig.rest.root].name, "location"))
    found = pose_curves(rig, tracks_of(motion, rig.rest.tree), _NO_SHIFT)
    moving = {(curve.path, curve.component): curve for curve in found}
    # Every channel has keys, or what lies under it would show through.
    curves = [
        moving.get((path, index)) or Curve(path, index, frames[:1], np.array([value]), bone)
        for bone, kind in channels
        for path in [bone_path(bone, kind)]
        for index, value in enumerate(REST_VALUES[kind])
    ]
    curves[0] = _spanning(curves[0], frames)
    return lay(rig, name, motion, curves, is_change=False)


def lay_change(
    rig: Rig, name: str, before: Posture, after: Clip, fingers: Sequence[Curve] = ()
) -> Generated:
    """Keys only the difference from the posture that the figure had in the same frames.

    Whatever difference is left in the last frame stays.
    """
    frames = after.times
    motions = before.motion(frames), after.posture.motion(frames)
    old, new = (tracks_of(motion, rig.rest.tree) for motion in motions)
    change = [each for _, own in track_changes(rig, old, new, _NO_SHIFT) for each in own]
    curves = change_curves(frames, as_seen(rig.object, frames, change))
    return lay(rig, name, motions[1], [*curves, *fingers], is_change=True)


def lay(rig: Rig, name: str, motion: Motion, curves: list[Curve], is_change: bool) -> Generated:
    """As a new action, which keeps the motion's notes."""
    action = compat.new_action(rig.object, f"{rig.object.name} {name}")
    write_curves(action, curves)
    stored.save(action, stored.motion_notes(motion, set(motion.parts)))
    nla_stack.add_layer(rig.object, action, is_change)
    remember_actions(rig.object, [*actions_of(rig.object), action])
    return Generated(action, (float(motion.frames[0]), float(motion.frames[-1])))


def _spanning(curve: Curve, frames: Floats) -> Curve:
    """With keys at both ends, which tell Blender how long the action is."""
    keys = np.union1d(curve.frames, frames[[0, -1]])
    return curve._replace(frames=keys, values=np.interp(keys, curve.frames, curve.values))
