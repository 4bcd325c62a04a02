"""The bones of a rig's fingers.

Each of a digit's three joints has a link bone, which is the phalanx that an animator turns. A joint
may also have a hidden knuckle bone, which follows the link half way and swells as it flexes, so
that the skin keeps its volume there.
"""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple, TypeVar, cast

import numpy as np
from bpy.types import (
    Bone,
    CopyTransformsConstraint,
    EditBone,
    LimitRotationConstraint,
    PoseBone,
    TransformConstraint,
)

from ...body.fingers import DIGITS, LEAST, MOST, RELAXED, THUMB, Hand, from_relaxed, hands_of
from ...geometry.arrays import Floats
from ...skin.hands.weights import KNUCKLE, LINK, carriers_of
from .. import space
from ..context import editing
from ..typed import has_property
from .bone_looks import style_bones
from .rig import FINGER_KEY, PART_KEY, Rig

_AnyBone = TypeVar("_AnyBone", Bone, EditBone)

_HALF_WAY = 0.5  # the influence with which a knuckle follows its link
_FULL_FLEXION = np.radians(85)  # where a knuckle is fully swollen
_SWOLLEN_SCALE = (1.14, 0.55, 1.5)  # across the finger, along it, and through the fold
_PAD_DISTANCE = 10  # in the hand's units; only its direction matters, as it sets a bone's roll


class FingerSlot(NamedTuple):
    """Identifies one bone within a hand."""

    kind: int  # LINK or KNUCKLE
    digit: int  # from 0, the thumb
    joint: int  # from 0, at the palm


_SLOTS = [
    FingerSlot(kind, digit, joint)
    for kind, digit, joint in product((LINK, KNUCKLE), range(5), range(3))
    if (kind, digit, joint) != (KNUCKLE, THUMB, 0)
]


def _bone_name(side: str, slot: FingerSlot) -> str:
    prefix = "knuckle_" if slot.kind == KNUCKLE else ""
    return f"{prefix}{DIGITS[slot.digit]}{slot.joint + 1}.{side.upper()}"


FINGER_NAMES = frozenset(_bone_name(side, slot) for side in "lr" for slot in _SLOTS)


def fingered_hands(rig: Rig) -> list[Hand]:
    """Return the hands of a human figure whose fingers are turned on, and otherwise none."""
    has_fingers = rig.setting("hands") and not rig.rest.roles.missing
    return hands_of(rig.rest) if has_fingers else []


def finger_bones(bones: Iterable[_AnyBone], hand: Hand) -> dict[FingerSlot, _AnyBone]:
    """Pick out one hand's bones from an armature's bones or edit bones, even if renamed."""
    by_original_name = {bone[FINGER_KEY]: bone for bone in bones if has_property(bone, FINGER_KEY)}
    found = {}
    for slot in _SLOTS:
        name = _bone_name(hand.side, slot)
        if name in by_original_name:
            found[slot] = by_original_name[name]
    return found


def finger_carriers(rig: Rig) -> dict[int, Bone]:
    """Return the finger bones, each by the carrier number that a surface's weights give it."""
    carriers = {}
    for hand in fingered_hands(rig):
        numbers = carriers_of(hand, len(rig.rest.figure.parts))
        for slot, bone in finger_bones(rig.armature.bones, hand).items():
            carriers[int(numbers[slot])] = bone
    return carriers


def bone_eulers(hand: Hand, poses: Floats) -> Floats:
    """Convert hand poses, (..., 5, 5) in degrees, to the XYZ Euler angles of the link bones.

    The result is (..., digit, joint, axis), in radians. Twist and spread change sign between the
    hands, whose bones are mirror images as Blender has them.
    """
    mirror = _handedness(hand)
    result: Floats = from_relaxed(poses) * (1, mirror, mirror)
    return result


def pose_of(rig: Rig, hand: Hand) -> Floats:
    """Read a hand's pose, (5, 5) in degrees, from its bones. This inverts `bone_eulers`."""
    pose = RELAXED.copy()
    mirror = _handedness(hand)
    for (kind, digit, joint), bone in finger_bones(rig.armature.bones, hand).items():
        if kind != LINK:
            continue
        flexion, twist, spread = np.degrees(rig.pose_bone(bone).rotation_euler[:])
        pose[digit, 2 + joint] += flexion
        if joint == 0:
            pose[digit, :2] += mirror * np.array([spread, twist])
    return pose


def _handedness(hand: Hand) -> float:
    """Return 1 if the hand's own axes are right-handed in Blender's space, and -1 if not."""
    return float(np.sign(np.linalg.det(space.points(hand.axes.T))))


def fit_finger_bones(rig: Rig, with_knuckles: bool) -> None:
    """Add or remove finger bones to match the rig's settings. Those that stay are not moved."""
    hands = fingered_hands(rig)
    slots = [slot for slot in _SLOTS if with_knuckles or slot.kind == LINK]
    present = {bone.get(FINGER_KEY) for bone in rig.armature.bones} - {None}
    if present == {_bone_name(hand.side, slot) for hand in hands for slot in slots}:
        return
    added = _edit_finger_bones(rig, hands, slots)
    bones = {hand: finger_bones(rig.armature.bones, hand) for hand in hands}
    for hand, slot in added:
        pose_bone = rig.pose_bone(bones[hand][slot])
        if slot.kind == LINK:
            least = bone_eulers(hand, LEAST)[slot.digit, slot.joint]
            most = bone_eulers(hand, MOST)[slot.digit, slot.joint]
            _limit_rotation(pose_bone, least, most)
        else:
            link = bones[hand][slot._replace(kind=LINK)]
            _constrain_knuckle(rig, pose_bone, link.name)
    style_bones(rig)


def _edit_finger_bones(
    rig: Rig, hands: list[Hand], slots: list[FingerSlot]
) -> list[tuple[Hand, FingerSlot]]:
    """Leave the rig with just these finger bones, and return the ones that had to be added."""
    wrist_names = {hand.part: rig.all_bones()[hand.part].name for hand in hands}
    added = []
    wanted_names = set()
    with editing([rig.object]):
        edit_bones = rig.armature.edit_bones
        for hand in hands:
            hand_bones = finger_bones(edit_bones, hand)
            for slot in slots:
                if slot not in hand_bones:
                    hand_bones[slot] = _new_bone(rig, hand, slot)
                    _place(rig, hand, slot, hand_bones, edit_bones[wrist_names[hand.part]])
                    added.append((hand, slot))
                wanted_names.add(hand_bones[slot].name)
        for bone in list(edit_bones):
            if has_property(bone, FINGER_KEY) and bone.name not in wanted_names:
                edit_bones.remove(bone)
    return added


def _new_bone(rig: Rig, hand: Hand, slot: FingerSlot) -> EditBone:
    name = _bone_name(hand.side, slot)
    bone = rig.armature.edit_bones.new(name)
    bone[FINGER_KEY] = name
    collections = rig.armature.collections
    title = "Fingers" if slot.kind == LINK else "Knuckles"
    if title not in collections:
        collections.new(title).is_visible = slot.kind == LINK
    collections[title].assign(bone)
    return bone


def lay_finger_bones(rig: Rig) -> None:
    """Move the finger bones that exist to the figure's fingers. The rig must be in edit mode."""
    edit_bones = rig.armature.edit_bones
    part_bones = {bone.get(PART_KEY): bone for bone in edit_bones}
    for hand in fingered_hands(rig):
        hand_bones = finger_bones(edit_bones, hand)
        wrist = part_bones.get(rig.rest.figure.parts[hand.part])
        for slot in hand_bones:
            _place(rig, hand, slot, hand_bones, wrist)


def finger_ends(rig: Rig) -> dict[str, tuple[int, Floats]]:
    """Return, by name, each finger bone's hand part and where the figure puts its head and tail."""
    return {
        bone.name: (hand.part, _rest_points(rig, hand, slot)[:2])
        for hand in fingered_hands(rig)
        for slot, bone in finger_bones(rig.armature.bones, hand).items()
    }


def _rest_points(rig: Rig, hand: Hand, slot: FingerSlot) -> Floats:
    """Return a bone's head, its tail and a point toward the finger's pad, in armature space."""
    kind, digit, joint = slot
    joints, axes = hand.digits.frames(digit, RELAXED[digit])
    to_tail = joints[joint + 1] - joints[joint]
    if kind == KNUCKLE:
        to_tail = to_tail / 4
    to_pad = _PAD_DISTANCE * axes[joint, :, 2]
    points = joints[joint] + np.array([np.zeros(3), to_tail, to_pad])
    return space.points(hand.at_rest(rig.rest, points), rig.scale)


def _place(
    rig: Rig,
    hand: Hand,
    slot: FingerSlot,
    hand_bones: dict[FingerSlot, EditBone],
    wrist: EditBone | None,
) -> None:
    """Set a bone's ends and roll, and parent it to the link before it or else to the wrist."""
    bone = hand_bones[slot]
    head, tail, pad = _rest_points(rig, hand, slot)
    bone.head = head
    bone.tail = tail
    bone.align_roll(pad - bone.head)
    previous_link = FingerSlot(LINK, slot.digit, slot.joint - 1)
    bone.parent = hand_bones.get(previous_link, wrist)


def _limit_rotation(link: PoseBone, one_end: Floats, other_end: Floats) -> None:
    """Keep a link's Euler angles between two ends, and lock each axis that has no range."""
    link.rotation_mode = "XYZ"
    link.lock_location = (True, True, True)
    link.lock_rotation = (one_end == other_end).tolist()
    limit = cast("LimitRotationConstraint", link.constraints.new("LIMIT_ROTATION"))
    limit.owner_space = "LOCAL"
    limit.use_transform_limit = True
    ranges = np.sort([one_end, other_end], axis=0).T.tolist()
    for axis, (lowest, highest) in zip("xyz", ranges, strict=True):
        setattr(limit, f"use_limit_{axis}", True)
        setattr(limit, f"min_{axis}", lowest)
        setattr(limit, f"max_{axis}", highest)


def _constrain_knuckle(rig: Rig, knuckle: PoseBone, link_name: str) -> None:
    """Make a knuckle follow its link half way, and swell with the link's flexion."""
    follow = cast("CopyTransformsConstraint", knuckle.constraints.new("COPY_TRANSFORMS"))
    follow.target = rig.object
    follow.subtarget = link_name
    follow.influence = _HALF_WAY

    swell = cast("TransformConstraint", knuckle.constraints.new("TRANSFORM"))
    swell.target = rig.object
    swell.subtarget = link_name
    swell.owner_space = "LOCAL"
    swell.target_space = "LOCAL"
    swell.map_from = "ROTATION"
    swell.map_to = "SCALE"
    swell.mix_mode_scale = "REPLACE"
    swell.from_max_x_rot = _FULL_FLEXION
    for axis, scale in zip("xyz", _SWOLLEN_SCALE, strict=True):
        setattr(swell, f"map_to_{axis}_from", "X")
        setattr(swell, f"to_max_{axis}_scale", scale)
