"""Turns the poses of a hand into keys for a character's own finger bones, whatever their rolls."""

from collections.abc import Iterator

import numpy as np
from bpy.types import Bone

from ...body.fingers import RELAXED, THUMB
from ...geometry.arrays import Floats, cross, unit
from ...geometry.rotations import about
from .. import space
from ..animation.bone_space import bone_axes, bone_path, in_rotation_mode
from ..animation.fcurves import BEZIER, Curve
from ..rig.rig import DIGIT_KEY, Rig, figure_frame

_SPREAD, _FIRST_BEND = 0, 2  # Columns of a hand's pose.
# A thumb curls toward the palm and across it, by these shares.
_THUMB_INTO_PALM, _THUMB_ACROSS = 0.6, 0.8


def finger_curves(rig: Rig, side: str, frames: Floats, poses: Floats) -> Iterator[Curve]:
    """Yield the curves for one hand's poses, (keys, 5, 5). `side` is `l` or `r`."""
    for (bone, name), values in finger_values(rig, side, poses).items():
        for component, column in enumerate(values.T):
            yield Curve(bone_path(bone, name), component, frames, column, bone, BEZIER)


def finger_values(rig: Rig, side: str, poses: Floats) -> dict[tuple[str, str], Floats]:
    """Return, by bone and by the property that turns it, its values in each of the poses."""
    values: dict[tuple[str, str], Floats] = {}
    hand = rig.rest.orientations[rig.rest.roles.parts[f"{side}hand"]]
    palm = hand[:, 0] * (1 if side == "l" else -1)
    thumbward = hand[:, 2]
    for digit, bones in _digits(rig, side).items():
        links = _links(rig, bones)
        curl = _THUMB_INTO_PALM * palm - _THUMB_ACROSS * thumbward if digit == THUMB else palm
        before = -hand[:, 1]
        for joint, (bone, link) in enumerate(zip(bones, links, strict=True)):
            hinge = unit(cross(links[0], curl))
            bends = poses[:, digit, _FIRST_BEND + joint]
            if digit == THUMB and joint == 0:
                # Where a thumb begins differs too much from hand to hand to be set outright.
                bends = bends - RELAXED[digit, _FIRST_BEND]
            else:
                bends = bends - np.degrees(np.arctan2(cross(before, link) @ hinge, before @ link))
            turns = about(hinge, np.radians(bends))
            if joint == 0:
                spreads = poses[:, digit, _SPREAD] - RELAXED[digit, _SPREAD]
                turns = about(unit(cross(link, -thumbward)), np.radians(spreads)) @ turns
            values |= _turning(rig, bone, turns)
            before = link
    return values


def has_fingers(rig: Rig) -> bool:
    return any(_digits(rig, side) for side in "lr")


def _digits(rig: Rig, side: str) -> dict[int, list[Bone]]:
    """Return each digit's bones from the knuckle out."""
    marked = ((bone[DIGIT_KEY], bone) for bone in rig.armature.bones if bone.get(DIGIT_KEY))
    digits: dict[int, list[Bone]] = {}
    for (own_side, digit, _), bone in sorted(marked, key=lambda each: each[0]):
        if own_side == side:
            digits.setdefault(int(digit), []).append(bone)
    return digits


def _links(rig: Rig, bones: list[Bone]) -> Floats:
    """Return the way that each bone lies at rest. Importers only guess at the last tail."""
    heads = np.array([bone.head_local for bone in bones]) @ figure_frame(rig.armature)[:3, :3]
    if len(bones) == 1:
        return bone_axes(bones[0])[None, :, 1]
    links = unit(np.diff(space.from_points(heads), axis=0))
    return np.vstack([links, links[-1]])


def _turning(rig: Rig, bone: Bone, turns: Floats) -> dict[tuple[str, str], Floats]:
    """Return the values of the property that gives a bone these turns, on the figure's axes."""
    pose_bone, axes = rig.pose_bone(bone), bone_axes(bone)
    if pose_bone.rotation_mode == "AXIS_ANGLE":  # A grasp could not be blended in such values.
        return {}
    name, values = in_rotation_mode(pose_bone, axes.T @ turns @ axes)
    return {(bone.name, name): values}
