"""The user's work on a rig's bones: bones that they added or moved, and what they hung on ours."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...geometry.arrays import Floats, length
from ...skin.body.reshape import moved
from .. import space
from .bones import bone_ends
from .rig import FINGER_KEY, MIDDLE_KEY, PART_KEY, SIZE_KEY, Rig

_OUR_KEYS = (PART_KEY, SIZE_KEY, MIDDLE_KEY, FINGER_KEY)
_STRAY = 1e-4  # of the figure's stature: more than single precision can move a bone by


def carried_ends(rig: Rig, moves: Floats) -> dict[str, Floats]:
    """By name, the heads and tails of the bones that the user placed, after these moves by part."""
    return {
        name: space.points(moved(moves[part], space.from_points(ends, rig.scale)), rig.scale)
        for name, (part, ends) in _placed_by_hand(rig).items()
    }


def moved_bones(rig: Rig) -> list[str]:
    """Those of ours that the user has moved, as a message names them."""
    bones = (rig.armature.bones[name] for name in _placed_by_hand(rig))
    return [f"the place of the bone {bone.name!r}" for bone in bones if _is_ours(bone)]


def work_on_bones(rig: Rig, bones: Iterable[Any]) -> list[str]:
    """What would go with these bones of ours."""
    children = {each.parent_bone: each for each in rig.object.children if not _is_skin(rig, each)}
    lost = []
    for bone in bones:
        if len(rig.object.pose.bones[bone.name].constraints) > _our_constraints(bone):
            lost.append(f"the constraints of the bone {bone.name!r}")
        hung = [child for child in bone.children if not _is_ours(child)]
        hung += [children[bone.name]] if bone.name in children else []
        lost += [f"the parenting of {each.name!r} to the bone {bone.name!r}" for each in hung]
    return lost


def is_knuckle(bone: Any) -> bool:
    return str(bone.get(FINGER_KEY, "")).startswith("knuckle")


def _is_ours(bone: Any) -> bool:
    return any(key in bone for key in _OUR_KEYS)


def _is_skin(rig: Rig, child: Any) -> bool:
    return child.parent_type != "BONE" or child in rig.skin_objects()


def _our_constraints(bone: Any) -> int:
    """A knuckle follows and swells; a finger has a limit, and a joint's middle follows."""
    return 2 if is_knuckle(bone) else int(FINGER_KEY in bone or MIDDLE_KEY in bone)


def _placed_by_hand(rig: Rig) -> dict[str, tuple[int, Floats]]:
    """By name, the part that each goes with, and its head and tail."""
    ours, found = bone_ends(rig), {}
    centres, most = rig.part_frames()[:, :3, 3], _STRAY * rig.rest.stature() * rig.scale
    roots = {parent.name for bone in rig.bones().values() for parent in bone.parent_recursive}
    for bone in rig.armature.bones:
        ends = np.array([bone.head_local, bone.tail_local])
        if bone.name in ours:
            part, given = ours[bone.name]
            if length(ends - given).max() > most:
                found[bone.name] = part, ends
        elif bone.name not in roots:
            above = [ours[each.name][0] for each in bone.parent_recursive if each.name in ours]
            found[bone.name] = above[0] if above else int(length(centres - ends[0]).argmin()), ends
    return found
