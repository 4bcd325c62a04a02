"""Moves fingers in a Combine layer, over whatever the layers beneath it do with them."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...body.fingers import RELAXED, Hand
from ...body.hand_shapes import shaped
from ...engine.hands.timeline import QUICKEST
from ...geometry.arrays import Floats, transposed, unit
from ...geometry.rotations import continuous, to_matrix, to_quaternion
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
from .character_fingers import finger_values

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
    if rig.is_character:
        return {bone_path(*link) for link in link_values(rig, hand, RELAXED)}
    bones = finger_bones(rig.armature.bones, hand).values()
    return {bone_path(bone.name, _EULER) for bone in bones}


def link_values(rig: Rig, hand: Hand, pose: Floats) -> dict[tuple[str, str], Floats]:
    """Return, by finger bone and by the property that turns it, its value in this pose."""
    if rig.is_character:
        return {link: row[0] for link, row in finger_values(rig, hand.side, pose[None]).items()}
    eulers = bone_eulers(hand, pose)
    return {
        (bone.name, _EULER): eulers[slot.digit, slot.joint]
        for slot, bone in finger_bones(rig.armature.bones, hand).items()
        if slot.kind == LINK
    }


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
    links = link_values(rig, hand, RELAXED)
    if not links:
        return []
    release_frames = QUICKEST * frame_rate()
    frames = _sample_frames(rig, hand, moves, release_frames)
    values = keyed_values(rig.object, frames, hidden)
    # These two have a row for each frame, with every link's values side by side.
    beneath = np.hstack([values[link] for link in links])
    wanted = beneath.copy()
    for move in sorted(moves, key=lambda move: move.first):
        goal = np.concatenate([*link_values(rig, hand, move.pose).values()])
        start, end = np.searchsorted(frames, (move.first, move.last))
        progress = _eased(frames[start:], move.first, move.last)
        wanted[start:] = wanted[start] + progress * (goal - wanted[start])
        has_moved = np.abs(beneath[end:] - beneath[end]).max(axis=1) > _STILL
        if has_moved.any() and not holds:
            last_still = frames[end + has_moved.argmax() - 1]
            release = _eased(frames, last_still, last_still + release_frames)
            wanted += release * (beneath - wanted)
    borders = np.cumsum([len(value) for value in links.values()])[:-1]
    columns = zip(links, np.hsplit(beneath, borders), np.hsplit(wanted, borders), strict=True)
    return change_curves(frames, [_change(*link, old, new) for link, old, new in columns])


def _change(bone_name: str, name: str, beneath: Floats, wanted: Floats) -> Channel:
    """A Combine layer adds Euler angles, but multiplies quaternions."""
    if name == _EULER:
        return _channel(bone_name, wanted - beneath)
    turns = transposed(to_matrix(unit(beneath))) @ to_matrix(unit(wanted))
    return Channel(bone_name, name, continuous(to_quaternion(turns)), np.array(2 * FINGER_LENGTH))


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
    """Return weights that ease from 0 at `first` to 1 at `last`, as (frames, 1)."""
    duration = max(last - first, _SHORTEST_MOVE)
    return ease((frames - first) / duration)[:, None]
