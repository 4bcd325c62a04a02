"""Moves fingers in a Combine layer, over whatever the layers beneath it do with them."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...body.fingers import Hand
from ...body.hand_shapes import shaped
from ...engine.hands.timeline import QUICKEST
from ...geometry.arrays import Floats
from ...motion.cues import Cue
from ...motion.easing import ease
from ...motion.nla_layers import Keys
from ...skin.hands.weights import LINK
from ..animation import nla_stack
from ..animation.bone_space import Channel, bone_path
from ..animation.combine_keys import change_curves, keyed_values, sampled_frames
from ..animation.fcurves import Curve
from ..rig.finger_bones import bone_eulers, finger_bones
from ..rig.rig import FINGER_KEY, Rig
from ..scenes import frame_rate

FINGER_LENGTH = 100.0  # NUDES units; the lever by which an error in an angle is judged

_EULER = "rotation_euler"
_STILL = 1e-3  # radians; fingers that turn by less have not moved
_KEY_CLEARANCE = 0.02  # frames; Blender merges keys that all but coincide
_SHORTEST_MOVE = 1e-6  # frames; it keeps a sudden move from dividing by zero


class FingerMove(NamedTuple):
    """The fingers ease from wherever they are in frame `first` to `pose` in frame `last`."""

    first: float
    last: float
    pose: Floats  # (5, 5), in degrees

    @classmethod
    def of(cls, cue: Cue) -> "FingerMove":
        """Return the move for a hand shape's cue, which takes a little time however sudden."""
        first = min(cue.first, cue.last - QUICKEST * frame_rate())
        return cls(first, cue.last, shaped(cue.word, cue.amount))


def finger_paths(rig: Rig, hand: Hand) -> set[str]:
    """Return the data paths of the rotations of a hand's finger bones."""
    bones = finger_bones(rig.armature.bones, hand).values()
    return {bone_path(bone.name, _EULER) for bone in bones}


def finger_changes(
    rig: Rig,
    hand: Hand,
    moves: list[FingerMove],
    holds: bool = False,
    hidden: Collection[nla_stack.Layer] = (),
) -> list[Curve]:
    """Return the curves of a Combine layer that makes a hand perform these moves.

    A pose stays until the layers beneath next move the fingers, or for good if the hand `holds` it.
    The `hidden` layers are those that will not be beneath the new one.
    """
    bones = finger_bones(rig.armature.bones, hand)
    links = {slot: bone.name for slot, bone in bones.items() if slot.kind == LINK}
    release_frames = QUICKEST * frame_rate()
    frames = _sample_frames(rig, hand, moves, release_frames)
    values = keyed_values(rig.object, frames, hidden)
    # These two hold Euler angles, as (frames, links, 3).
    beneath = np.stack([values[name, _EULER] for name in links.values()], axis=1)
    wanted = beneath.copy()
    for move in sorted(moves, key=lambda move: move.first):
        eulers = bone_eulers(hand, move.pose)
        goal = np.array([eulers[slot.digit, slot.joint] for slot in links])
        start, end = np.searchsorted(frames, (move.first, move.last))
        progress = _eased(frames[start:], move.first, move.last)
        wanted[start:] = wanted[start] + progress * (goal - wanted[start])
        has_moved = np.abs(beneath[end:] - beneath[end]).max(axis=(1, 2)) > _STILL
        if has_moved.any() and not holds:
            last_still = frames[end + has_moved.argmax() - 1]
            release = _eased(frames, last_still, last_still + release_frames)
            wanted += release * (beneath - wanted)
    differences = (wanted - beneath).swapaxes(0, 1)
    change = [_channel(*pair) for pair in zip(links.values(), differences, strict=True)]
    return change_curves(frames, change)


def saved_finger_curves(rig: Rig, changes: dict[str, Keys]) -> list[Curve]:
    """Return the curves for saved changes, which go by the finger bones' original names."""
    curves = []
    for bone in rig.armature.bones:
        keys = changes.get(bone.get(FINGER_KEY))
        if keys:
            curves += change_curves(keys.frames, [_channel(bone.name, keys.values)])
    return curves


def _channel(bone_name: str, eulers: Floats) -> Channel:
    return Channel(bone_name, _EULER, eulers, leverage=np.array(FINGER_LENGTH))


def _sample_frames(rig: Rig, hand: Hand, moves: list[FingerMove], release_frames: float) -> Floats:
    """Return frames that cover the moves, and all later time in which a layer moves the fingers."""
    move_ends = [frame for move in moves for frame in (move.first, move.last)]
    layer_ends = [
        nla_stack.span_of(layer)[1] + release_frames
        for layer in nla_stack.layers_of(rig.object)
        if nla_stack.keyed_paths([layer]) & finger_paths(rig, hand)
    ]
    last = max(move_ends + layer_ends)
    regular = sampled_frames(min(move_ends), last)
    to_nearest_end = np.abs(regular[:, None] - np.array(move_ends)).min(axis=1)
    is_kept = (to_nearest_end > _KEY_CLEARANCE) & (regular <= last)
    return np.union1d(regular[is_kept], [*move_ends, last])


def _eased(frames: Floats, first: float, last: float) -> Floats:
    """Return weights that ease from 0 at `first` to 1 at `last`, as (frames, 1, 1)."""
    duration = max(last - first, _SHORTEST_MOVE)
    return ease((frames - first) / duration)[:, None, None]
