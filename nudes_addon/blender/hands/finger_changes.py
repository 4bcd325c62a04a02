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
from ..animation.combine_keys import change_curves, keyed_values, sampled_frames
from ..animation.fcurves import Curve
from ..animation.pose_curves import Channel, bone_path
from ..rig.finger_bones import bone_eulers, finger_bones
from ..rig.rig import FINGER_KEY, Rig
from ..scenes import frame_rate

_ANGLES = "rotation_euler"
FINGER_LENGTH = 100.0  # units
_STILL = 1e-3  # radians


class FingerMove(NamedTuple):
    """The fingers ease from wherever they are in the first frame to the pose in the last."""

    first: float
    last: float
    pose: Floats

    @classmethod
    def of(cls, cue: Cue) -> "FingerMove":
        """For a cue of a hand's shape, which takes a little time however sudden it is."""
        first = min(cue.first, cue.last - QUICKEST * frame_rate())
        return cls(first, cue.last, shaped(cue.word, cue.amount))


def finger_paths(rig: Rig, hand: Hand) -> set[str]:
    bones = finger_bones(rig.armature.bones, hand).values()
    return {bone_path(bone.name, _ANGLES) for bone in bones}


def finger_changes(
    rig: Rig,
    hand: Hand,
    moves: list[FingerMove],
    holds: bool = False,
    hidden: Collection[nla_stack.Layer] = (),
) -> list[Curve]:
    """A pose stays until the fingers beneath next move, or for good if the hand `holds` it.

    The `hidden` layers are those that are not beneath.
    """
    every = finger_bones(rig.armature.bones, hand)
    links = {place[1:]: bone.name for place, bone in every.items() if place[0] == LINK}
    giving_way = QUICKEST * frame_rate()
    frames = _frames_for(rig, hand, moves, giving_way)
    values = keyed_values(rig.object, frames, hidden)
    beneath = np.stack([values[name, _ANGLES] for name in links.values()], axis=1)
    wanted = beneath.copy()
    for move in sorted(moves, key=lambda move: move.first):
        goal = np.array([bone_eulers(hand, move.pose)[place] for place in links])
        start, end = np.searchsorted(frames, (move.first, move.last))
        share = _eased(frames[start:], move.first, move.last)
        wanted[start:] = wanted[start] + share * (goal - wanted[start])
        has_moved = np.abs(beneath[end:] - beneath[end]).max(axis=(1, 2)) > _STILL
        if has_moved.any() and not holds:
            sets_off = frames[end + has_moved.argmax() - 1]
            wanted += _eased(frames, sets_off, sets_off + giving_way) * (beneath - wanted)
    differences = (wanted - beneath).swapaxes(0, 1)
    leverage = np.array(FINGER_LENGTH)
    pairs = zip(links.values(), differences, strict=True)
    return change_curves(frames, (Channel(name, _ANGLES, each, leverage) for name, each in pairs))


def saved_finger_curves(rig: Rig, changes: dict[str, Keys]) -> list[Curve]:
    """For changes that go by the names that the fingers' bones store."""
    leverage = np.array(FINGER_LENGTH)
    return [
        curve
        for bone in rig.armature.bones
        if (keys := changes.get(bone.get(FINGER_KEY)))
        for curve in change_curves(
            keys.frames, [Channel(bone.name, _ANGLES, keys.values, leverage)]
        )
    ]


def _frames_for(rig: Rig, hand: Hand, moves: list[FingerMove], giving_way: float) -> Floats:
    """Those of the moves, and all later ones in which another layer may move the fingers."""
    knots = [frame for move in moves for frame in (move.first, move.last)]
    ends = [
        nla_stack.span_of(layer)[1] + giving_way
        for layer in nla_stack.layers_of(rig.object)
        if nla_stack.keyed_paths([layer]) & finger_paths(rig, hand)
    ]
    last = max(knots + ends)
    between = sampled_frames(min(knots), last)
    # Blender merges keys that all but coincide.
    is_apart = np.abs(between[:, None] - np.array(knots)).min(axis=1) > 0.02
    return np.union1d(between[is_apart & (between <= last)], [*knots, last])


def _eased(frames: Floats, first: float, last: float) -> Floats:
    """By frame, from 0 to 1, in a shape that multiplies poses."""
    return ease((frames - first) / max(last - first, 1e-6))[:, None, None]
