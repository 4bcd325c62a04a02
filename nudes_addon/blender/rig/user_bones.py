"""The user's work on a rig's bones: bones they added or moved, and what they attached to ours."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Bone, Object

from ...geometry.arrays import Floats, length
from ...skin.body.joints import sockets_of
from ...skin.body.reshape import moved
from .. import space
from ..typed import has_property
from .bones import bone_ends
from .rig import CORRECTIVE_KEY, FINGER_KEY, MIDDLE_KEY, PART_KEY, SIZE_KEY, Rig

_OUR_KEYS = (PART_KEY, SIZE_KEY, MIDDLE_KEY, CORRECTIVE_KEY, FINGER_KEY)
# A share of the figure's stature, which is more than single precision can move a bone by.
_MOVED_SHARE = 1e-4


def carried_ends(rig: Rig, moves: Floats) -> dict[str, Floats]:
    """Return, by name, where the bones that the user placed go when the figure is reshaped.

    `moves` has each part's transform in NUDES space. The result has heads and tails, (2, 3), in
    armature space.
    """
    carried = {}
    for name, (part, ends) in _placed_by_hand(rig).items():
        before = space.from_points(ends, rig.scale)
        carried[name] = space.points(moved(moves[part], before), rig.scale)
    return carried


def moved_bones(rig: Rig) -> list[str]:
    """Name, for a message, each of our bones that the user has moved."""
    bones = (rig.armature.bones[name] for name in _placed_by_hand(rig))
    return [f"the place of the bone {bone.name!r}" for bone in bones if _is_ours(bone)]


def work_on_bones(rig: Rig, bones: Iterable[Bone]) -> list[str]:
    """Name, for a message, the user's work that would be lost with these bones of ours."""
    object_on_bone = {
        child.parent_bone: child
        for child in rig.object.children
        if child.parent_type == "BONE" and child not in rig.skin_objects()
    }
    lost = []
    for bone in bones:
        if len(rig.pose_bone(bone).constraints) > _count_our_constraints(rig, bone):
            lost.append(f"the constraints of the bone {bone.name!r}")
        attached: list[Bone | Object] = [child for child in bone.children if not _is_ours(child)]
        if bone.name in object_on_bone:
            attached.append(object_on_bone[bone.name])
        lost += [f"the parenting of {child.name!r} to the bone {bone.name!r}" for child in attached]
    return lost


def is_knuckle(bone: Bone) -> bool:
    return str(bone.get(FINGER_KEY, "")).startswith("knuckle")


def _is_ours(bone: Bone) -> bool:
    return any(has_property(bone, key) for key in _OUR_KEYS)


def _count_our_constraints(rig: Rig, bone: Bone) -> int:
    if has_property(bone, CORRECTIVE_KEY):
        part = rig.rest.figure.parts.index(bone[CORRECTIVE_KEY])
        return 2 if part in sockets_of(rig.rest) else 1  # A swing is held and aimed; an arch lags.
    if is_knuckle(bone):
        return 2  # One follows the link, and one swells.
    if has_property(bone, FINGER_KEY) or has_property(bone, MIDDLE_KEY):
        return 1  # A link has a limit, and a middle bone follows its part.
    return 0


def _placed_by_hand(rig: Rig) -> dict[str, tuple[int, Floats]]:
    """Return, by name, the part and the two ends of each bone that the user added or moved.

    An added bone goes with the part of its nearest ancestor of ours, or else the nearest part.
    """
    our_ends = bone_ends(rig)
    centres = rig.part_frames()[:, :3, 3]
    tolerance = _MOVED_SHARE * rig.rest.stature() * rig.scale
    ancestors = {parent.name for bone in rig.bones().values() for parent in bone.parent_recursive}
    placed = {}
    for bone in rig.armature.bones:
        ends = np.array([bone.head_local, bone.tail_local])
        if bone.name in our_ends:
            part, expected_ends = our_ends[bone.name]
            if length(ends - expected_ends).max() > tolerance:
                placed[bone.name] = part, ends
        elif bone.name not in ancestors:
            ours_above = [each.name for each in bone.parent_recursive if each.name in our_ends]
            if ours_above:
                part, _ = our_ends[ours_above[0]]
            else:
                part = int(length(centres - ends[0]).argmin())
            placed[bone.name] = part, ends
    return placed
