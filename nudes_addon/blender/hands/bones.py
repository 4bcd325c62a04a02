"""The bones of a rig's fingers."""

from itertools import product
from typing import Any

import numpy as np

from ...body.fingers import DIGITS, LEAST, MOST, RELAXED, THUMB, Hand, from_relaxed, hands_of
from ...geometry.arrays import Floats
from ...skin.hands.weights import KNUCKLE, LINK, carriers_of
from .. import space
from ..context import editing
from ..rig import FINGER_KEY, Rig

Place = tuple[int, int, int]  # the kind of bone, the digit and the joint
_PLACES: list[Place] = [
    each for each in product((LINK, KNUCKLE), range(5), range(3)) if each != (KNUCKLE, THUMB, 0)
]
_FULL_BEND = np.radians(85)
_SWOLLEN = (1.14, 0.55, 1.5)  # a knuckle's scale at that bend: across, along, and through the fold


def fingered_hands(rig: Rig) -> list[Hand]:
    return hands_of(rig.rest) if rig.setting("hands") and not rig.rest.roles.missing else []


def _name(hand: Hand, place: Place) -> str:
    kind, digit, joint = place
    return f"{'knuckle_' * kind}{DIGITS[digit]}{joint + 1}.{hand.side.upper()}"


def finger_bones(bones: Any, hand: Hand) -> dict[Place, Any]:
    """Those of an armature's bones or edit bones that are this hand's, by what they store."""
    own = {bone[FINGER_KEY]: bone for bone in bones if FINGER_KEY in bone}
    return {place: own[name] for place in _PLACES if (name := _name(hand, place)) in own}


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
    """Makes, moves or removes them, as the rig's settings and proportions are."""
    hands, present = fingered_hands(rig), {b.get(FINGER_KEY) for b in rig.armature.bones} - {None}
    if not (hands or present):
        return
    wrists, made = {hand.part: rig.whole_bones()[hand.part].name for hand in hands}, []
    with editing([rig.object]):
        bones, wanted = rig.armature.edit_bones, set()
        for hand in hands:
            own = finger_bones(bones, hand)
            for place in (each for each in _PLACES if with_knuckles or each[0] == LINK):
                if place not in own:
                    own[place] = _new_bone(rig, hand, place)
                    made.append((hand, place))
                wanted.add(own[place].name)
                _lay(rig, hand, place, own[place])
                own[place].parent = own.get(
                    (LINK, place[1], place[2] - 1), bones[wrists[hand.part]]
                )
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
    bone = rig.armature.edit_bones.new(_name(hand, place))
    bone[FINGER_KEY] = _name(hand, place)
    collections, title = rig.armature.collections, ("Fingers", "Knuckles")[place[0]]
    if title not in collections:
        collections.new(title).is_visible = place[0] == LINK
    collections[title].assign(bone)
    return bone


def _lay(rig: Rig, hand: Hand, place: Place, bone: Any) -> None:
    kind, digit, joint = place
    joints, axes = hand.digits.frames(digit, RELAXED[digit])
    run = (joints[joint + 1] - joints[joint]) / (4 if kind == KNUCKLE else 1)
    points = joints[joint] + np.array([0 * run, run, 10 * axes[joint, :, 2]])
    bone.head, bone.tail, pad = space.points(hand.at_rest(rig.rest, points), rig.scale)
    bone.align_roll(pad - bone.head)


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
