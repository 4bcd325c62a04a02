"""The bones of a rig's fingers."""

from itertools import product
from typing import Any

import numpy as np

from ...body.fingers import DIGITS, LEAST, MOST, RELAXED, THUMB, Hand, from_relaxed, hands_of
from ...geometry.arrays import Floats
from ...skin.hands.weights import KNUCKLE, LINK, carriers_of
from .. import space
from ..context import editing
from .rig import FINGER_KEY, PART_KEY, Rig

Place = tuple[int, int, int]  # the kind of bone, the digit and the joint
_PLACES: list[Place] = [
    each for each in product((LINK, KNUCKLE), range(5), range(3)) if each != (KNUCKLE, THUMB, 0)
]
_SIDES = ("l", "r")
_FULL_BEND = np.radians(85)
_SWOLLEN = (1.14, 0.55, 1.5)  # a knuckle's scale at that bend: across, along, and through the fold


def fingered_hands(rig: Rig) -> list[Hand]:
    return hands_of(rig.rest) if rig.setting("hands") and not rig.rest.roles.missing else []


def _name(side: str, place: Place) -> str:
    kind, digit, joint = place
    return f"{'knuckle_' * kind}{DIGITS[digit]}{joint + 1}.{side.upper()}"


FINGER_NAMES = frozenset(_name(side, place) for side in _SIDES for place in _PLACES)


def finger_bones(bones: Any, hand: Hand) -> dict[Place, Any]:
    """Those of an armature's bones or edit bones that are this hand's, by what they store."""
    own = {bone[FINGER_KEY]: bone for bone in bones if FINGER_KEY in bone}
    return {place: own[name] for place in _PLACES if (name := _name(hand.side, place)) in own}


def finger_carriers(rig: Rig) -> dict[int, Any]:
    """By a surface's number for the carrier."""
    return {
        int(carriers_of(hand, len(rig.rest.figure.parts))[place]): bone
        for hand in fingered_hands(rig)
        for place, bone in finger_bones(rig.armature.bones, hand).items()
    }


def bone_eulers(hand: Hand, poses: Floats) -> Floats:
    """By digit and joint. The two hands' bones are mirror images, as Blender has them."""
    mirror = _handedness(hand)
    result: Floats = from_relaxed(poses) * (1, mirror, mirror)
    return result


def pose_of(rig: Rig, hand: Hand) -> Floats:
    """As its bones now are."""
    pose, mirror = RELAXED.copy(), _handedness(hand)
    for (kind, digit, joint), bone in finger_bones(rig.armature.bones, hand).items():
        if kind == LINK:
            x, y, z = np.degrees(rig.object.pose.bones[bone.name].rotation_euler)
            pose[digit, 2 + joint] += x
            pose[digit, :2] += mirror * np.array([z, y]) * (joint == 0)
    return pose


def _handedness(hand: Hand) -> float:
    return float(np.sign(np.linalg.det(space.points(hand.axes.T))))


def fit_finger_bones(rig: Rig, with_knuckles: bool) -> None:
    """Makes or removes them, as the rig's settings are. Those that stay are left as they lie."""
    hands, present = fingered_hands(rig), {b.get(FINGER_KEY) for b in rig.armature.bones} - {None}
    places = [each for each in _PLACES if with_knuckles or each[0] == LINK]
    if present == {_name(hand.side, place) for hand in hands for place in places}:
        return
    wrists, made = {hand.part: rig.whole_bones()[hand.part].name for hand in hands}, []
    with editing([rig.object]):
        bones, wanted = rig.armature.edit_bones, set()
        for hand in hands:
            own = finger_bones(bones, hand)
            for place in places:
                if place not in own:
                    own[place] = _new_bone(rig, hand, place)
                    _lay(rig, hand, place, own, bones[wrists[hand.part]])
                    made.append((hand, place))
                wanted.add(own[place].name)
        for bone in [each for each in bones if FINGER_KEY in each and each.name not in wanted]:
            bones.remove(bone)
    found = {hand: finger_bones(rig.armature.bones, hand) for hand in hands}
    for hand, (kind, digit, joint) in made:
        posed = rig.object.pose.bones[found[hand][kind, digit, joint].name]
        if kind == LINK:
            _limit(posed, *(bone_eulers(hand, each)[digit, joint] for each in (LEAST, MOST)))
        else:
            _follow(posed, rig, found[hand][LINK, digit, joint].name)


def _new_bone(rig: Rig, hand: Hand, place: Place) -> Any:
    bone = rig.armature.edit_bones.new(_name(hand.side, place))
    bone[FINGER_KEY] = _name(hand.side, place)
    collections, title = rig.armature.collections, ("Fingers", "Knuckles")[place[0]]
    if title not in collections:
        collections.new(title).is_visible = place[0] == LINK
    collections[title].assign(bone)
    return bone


def lay_finger_bones(rig: Rig) -> None:
    """In edit mode, puts those that it has where its figure has its fingers."""
    bones = rig.armature.edit_bones
    by_part = {bone.get(PART_KEY): bone for bone in bones}
    for hand in fingered_hands(rig):
        own, wrist = finger_bones(bones, hand), by_part.get(rig.rest.figure.parts[hand.part])
        for place in own:
            _lay(rig, hand, place, own, wrist)


def finger_ends(rig: Rig) -> dict[str, tuple[int, Floats]]:
    """By the name of each, its hand's part, and the head and tail that its figure gives it."""
    return {
        bone.name: (hand.part, _points(rig, hand, place)[:2])
        for hand in fingered_hands(rig)
        for place, bone in finger_bones(rig.armature.bones, hand).items()
    }


def _points(rig: Rig, hand: Hand, place: Place) -> Floats:
    """A bone's head, its tail, and a point on the side of the finger's pad."""
    kind, digit, joint = place
    joints, axes = hand.digits.frames(digit, RELAXED[digit])
    run = (joints[joint + 1] - joints[joint]) / (4 if kind == KNUCKLE else 1)
    points = joints[joint] + np.array([0 * run, run, 10 * axes[joint, :, 2]])
    return space.points(hand.at_rest(rig.rest, points), rig.scale)


def _lay(rig: Rig, hand: Hand, place: Place, own: dict[Place, Any], wrist: Any) -> None:
    bone, (_, digit, joint) = own[place], place
    bone.head, bone.tail, pad = _points(rig, hand, place)
    bone.align_roll(pad - bone.head)
    bone.parent = own.get((LINK, digit, joint - 1), wrist)


def _limit(posed: Any, first: Floats, second: Floats) -> None:
    posed.rotation_mode, posed.lock_location = "XYZ", (True,) * 3
    posed.lock_rotation = (first == second).tolist()
    limit = posed.constraints.new("LIMIT_ROTATION")
    limit.owner_space, limit.use_transform_limit = "LOCAL", True
    for axis, ends in zip("xyz", np.sort([first, second], axis=0).T.tolist(), strict=True):
        setattr(limit, f"use_limit_{axis}", True)
        setattr(limit, f"min_{axis}", ends[0])
        setattr(limit, f"max_{axis}", ends[1])


def _follow(posed: Any, rig: Rig, link: str) -> None:
    half, swell = (posed.constraints.new(kind) for kind in ("COPY_TRANSFORMS", "TRANSFORM"))
    for each in (half, swell):
        each.target, each.subtarget = rig.object, link
    half.influence = 0.5
    swell.owner_space = swell.target_space = "LOCAL"
    swell.map_from, swell.map_to, swell.mix_mode_scale = "ROTATION", "SCALE", "REPLACE"
    swell.from_max_x_rot = _FULL_BEND
    for axis, scale in zip("xyz", _SWOLLEN, strict=True):
        setattr(swell, f"map_to_{axis}_from", "X")
        setattr(swell, f"to_max_{axis}_scale", scale)
