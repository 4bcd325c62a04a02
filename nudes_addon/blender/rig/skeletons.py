"""The bone map of any armature: which of its bones plays each humanoid role."""

import numpy as np
from bpy.types import Bone, Object

from ...body.skeletons.bone_map import BONE_ROLES, Skeleton, find_bones
from ...problems import UsageError, quoted, suggestion
from .. import stored
from ..typed import armature_data, has_property
from .rig import Rig

_CORRECTIONS_KEY = "nudes_bone_map"  # on an armature's data


def armature_behind(chosen: object) -> Object | None:
    """Return the armature that `chosen` is, or that deforms or carries it."""
    if not isinstance(chosen, Object):
        return None
    candidates = (chosen, chosen.find_armature(), chosen.parent)
    return next((each for each in candidates if each and each.type == "ARMATURE"), None)


def skeleton_of(armature: Object) -> Skeleton:
    """Return the armature's hierarchy, with its bones' heads and tails at rest in world space."""
    bones = armature_data(armature).bones
    world = armature.matrix_world
    index_of = {bone.name: index for index, bone in enumerate(bones)}
    parents = tuple(index_of[bone.parent.name] if bone.parent else -1 for bone in bones)
    heads = np.array([world @ bone.head_local for bone in bones], dtype=float).reshape(-1, 3)
    tails = np.array([world @ bone.tail_local for bone in bones], dtype=float).reshape(-1, 3)
    return Skeleton(tuple(index_of), parents, heads, tails)


def bones_of(armature: Object) -> dict[str, str]:
    """Return the name of the bone for each role that has one, with the user's corrections."""
    rig = Rig.of(armature)
    found = (
        _bone_map_of_rig(rig) if rig and not rig.is_character else find_bones(skeleton_of(armature))
    )
    found |= _corrections(armature)
    bones = armature_data(armature).bones
    return {role: name for role, name in found.items() if name in bones}


def _bone_map_of_rig(rig: Rig) -> dict[str, str]:
    """Return the roles that our own figure has, and as toes any part that is ahead of a foot."""
    bones = rig.bones()
    roles = rig.rest.roles.parts
    bone_map = {role: bones[part].name for role, part in roles.items() if part in bones}
    for side in "lr":
        foot = rig.armature.bones.get(bone_map.get(f"{side}foot", ""))
        if not foot:
            continue
        toes = [bone for bone in bones.values() if bone.parent == foot and _is_ahead(bone, foot)]
        if toes:
            bone_map[f"{side}toes"] = toes[0].name
    return bone_map


def _is_ahead(bone: Bone, foot: Bone) -> bool:
    """Return whether a bone starts over half the foot's length toward -Y, where a figure faces."""
    return foot.head_local.y - bone.head_local.y > foot.length / 2


def has_own_map(armature: Object) -> bool:
    """Return whether its roles are known without a search: it is ours, or the user has set some."""
    return bool(Rig.of(armature) or _corrections(armature))


def correct_bones(armature: Object, bones: dict[str, str]) -> None:
    """Store the user's choice of bone for these roles. An empty name leaves a role with none."""
    data = armature_data(armature)
    for role, name in bones.items():
        if role not in BONE_ROLES:
            raise UsageError(f"unknown role {quoted(role)}{suggestion(role, BONE_ROLES)}")
        if name and name not in data.bones:
            nearest = suggestion(name, data.bones.keys())
            raise UsageError(f"{armature.name!r} has no bone {quoted(name)}{nearest}")
    stored.save(data, {"bones": _corrections(armature) | bones}, _CORRECTIONS_KEY)


def _corrections(armature: Object) -> dict[str, str]:
    data = armature_data(armature)
    if not has_property(data, _CORRECTIONS_KEY):
        return {}
    return dict(stored.load(data, _CORRECTIONS_KEY)["bones"])
