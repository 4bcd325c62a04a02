"""Any armature's bones, and the roles that they play."""

from typing import Any

import numpy as np

from ...body.skeletons.bone_map import BONE_ROLES, Skeleton, find_bones
from ...problems import UsageError, quoted, suggestion
from .. import stored
from .rig import Rig

_KEY = "nudes_bone_map"


def skeleton_of(armature: Any) -> Skeleton:
    """At rest, in the world."""
    bones, world = armature.data.bones, armature.matrix_world
    numbers = {bone.name: number for number, bone in enumerate(bones)}
    return Skeleton(
        tuple(numbers),
        tuple(numbers[bone.parent.name] if bone.parent else -1 for bone in bones),
        np.array([world @ bone.head_local for bone in bones], dtype=float).reshape(-1, 3),
        np.array([world @ bone.tail_local for bone in bones], dtype=float).reshape(-1, 3),
    )


def bones_of(armature: Any) -> dict[str, str]:
    """By role: the user's corrections, over what is found."""
    if rig := Rig.of(armature):
        bones = rig.bones()
        found = {role: bones[p].name for role, p in rig.rest.roles.parts.items() if p in bones}
        for side in "lr":
            foot = armature.data.bones.get(found.get(f"{side}foot", ""))
            ahead = [b for b in bones.values() if foot and b.parent == foot and _is_ahead(b, foot)]
            found |= {f"{side}toes": toes.name for toes in ahead[:1]}
    else:
        found = find_bones(skeleton_of(armature))
    found |= _corrections(armature)
    return {role: name for role, name in found.items() if name in armature.data.bones}


def has_own_map(armature: Any) -> bool:
    """Whether its roles are known without a search: it is a figure's, or the user has set some."""
    return bool(Rig.of(armature) or _corrections(armature))


def _is_ahead(bone: Any, foot: Any) -> bool:
    return bool(foot.head_local.y - bone.head_local.y > foot.length / 2)


def correct_bones(armature: Any, bones: dict[str, str]) -> None:
    """An empty name leaves the role with no bone."""
    for role, name in bones.items():
        if role not in BONE_ROLES:
            raise UsageError(f"unknown role {quoted(role)}{suggestion(role, BONE_ROLES)}")
        if name and name not in armature.data.bones:
            nearest = suggestion(name, armature.data.bones.keys())
            raise UsageError(f"{armature.name!r} has no bone {quoted(name)}{nearest}")
    stored.save(armature.data, {"bones": _corrections(armature) | bones}, _KEY)


def _corrections(armature: Any) -> dict[str, str]:
    return dict(stored.load(armature.data, _KEY)["bones"]) if _KEY in armature.data else {}
