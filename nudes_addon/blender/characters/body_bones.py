"""Finds the bones that are a character's body, and adds those that a dancer cannot do without."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from bpy.types import Object

from ...body.humanoid import ARMS, LEGS, ROLE_WORDS
from ...body.skeletons.bone_map import Skeleton
from ...geometry.arrays import Floats, length
from ...problems import NudesError, listed
from ..context import editing, select_only, view_layer
from ..rig.skeletons import bones_of, skeleton_of
from ..typed import armature_data
from . import rigify

REQUIRED_ROLES = ("pelvis", *ARMS["l"], *ARMS["r"], *LEGS["l"], *LEGS["r"])
_ADDED_KEY = "nudes_added"  # On a bone that the character lacked.
_NECK_SHARE = 0.8  # A neck that is added begins this far from the shoulders' bone to the head's.


class BodyBones(NamedTuple):
    """By part: the bone that is keyed, and the one that carries the flesh. Rigify's differ."""

    keyed: dict[str, str]
    fleshed: dict[str, str]
    spine: list[str]


def complete_bone_map(armature: Object, also: tuple[str, ...] = ()) -> dict[str, str]:
    """Return the armature's bone map, or raise if it lacks the pelvis or a bone of a limb."""
    bone_map = bones_of(armature)
    required = (*REQUIRED_ROLES, *also)
    if missing := [role for role in required if role not in bone_map]:
        roles = listed(missing, "or", len(required))
        raise NudesError(f"{armature.name!r} has no bone for {roles}; correct its bone map")
    return bone_map


def is_humanoid(armature: Object) -> bool:
    return bones_of(armature).keys() >= {*REQUIRED_ROLES, "head"}


def body_bones_of(armature: Object) -> BodyBones:
    bone_map = complete_bone_map(armature, also=("shldrs", "head"))
    if rigify.is_rigify(armature):
        return BodyBones(*rigify.body_bones(armature), ["pelvis", "chest", "shldrs"])
    _add_missing_bones(armature, bone_map)
    skeleton = skeleton_of(armature)
    *lower, chest, shoulders = _between(skeleton, bone_map["pelvis"], bone_map["shldrs"])
    bones = bone_map | {"chest": chest, "shldrs": shoulders}
    stomach = ["stomach", *(f"stomach{number}" for number in range(2, len(lower) + 1))]
    bones |= zip(stomach, lower, strict=False)
    bones["neck"] = _between(skeleton, shoulders, bone_map["head"])[0]
    for side in "lr":
        above_arm = _between(skeleton, shoulders, bones[f"{side}uarm"])[:-1]
        if above_arm:
            bones[f"{side}clav"] = above_arm[0]
    _check_chains(armature, skeleton, bones)
    return BodyBones(bones, bones, ["pelvis", *stomach[: len(lower)], "chest", "shldrs"])


def _between(skeleton: Skeleton, upper: str, lower: str) -> list[str]:
    """Return the bones after the upper one, down to the lower one."""
    line = [skeleton.names[bone] for bone in skeleton.lineage(skeleton.names.index(lower))]
    if upper not in line[:-1]:
        raise NudesError(f"the bone {lower!r} is not carried by {upper!r}; correct the bone map")
    return line[line.index(upper) + 1 :]


def _check_chains(armature: Object, skeleton: Skeleton, bones: dict[str, str]) -> None:
    for side in "lr":
        for chain in (("pelvis", *LEGS[side]), ARMS[side]):
            for upper, lower in pairwise(chain):
                _between(skeleton, bones[upper], bones[lower])
                if not length(head_of(skeleton, bones[lower]) - head_of(skeleton, bones[upper])):
                    raise NudesError(f"the {ROLE_WORDS[upper]} of {armature.name!r} has no length")


def _add_missing_bones(armature: Object, bone_map: dict[str, str]) -> None:
    """Give a short spine a second bone, and a head a neck. These change no mesh and no pose."""
    skeleton = skeleton_of(armature)
    wanted = []
    for name, upper, lower, share in (
        ("waist", "pelvis", "shldrs", 0.5),
        ("neck", "shldrs", "head", _NECK_SHARE),
    ):
        if len(_between(skeleton, bone_map[upper], bone_map[lower])) < 2:
            wanted.append((name, bone_map[lower], share))
    data = armature_data(armature)
    if not (wanted or data.bones[bone_map["pelvis"]].use_connect):
        return
    with _editing_unseen(armature):
        # A connected bone cannot travel.
        data.edit_bones[bone_map["pelvis"]].use_connect = False
        for name, child_name, share in wanted:
            child = data.edit_bones[child_name]
            assert child.parent
            bone = data.edit_bones.new(name)
            bone.head = child.parent.head.lerp(child.head, share)
            bone.tail = child.head
            bone.use_deform = False
            bone[_ADDED_KEY] = True
            bone.parent = child.parent
            child.use_connect = False
            child.parent = bone


def remove_added_bones(armature: Object) -> None:
    data = armature_data(armature)
    if added := [bone.name for bone in data.bones if bone.get(_ADDED_KEY)]:
        with _editing_unseen(armature):
            for name in added:
                data.edit_bones.remove(data.edit_bones[name])


@contextmanager
def _editing_unseen(armature: Object) -> Iterator[None]:
    """Edit the bones, and then put the selection back."""
    selected = [each for each in view_layer().objects.selected if each]
    active = view_layer().objects.active
    with editing([armature]):
        yield
    select_only(selected, active)


def head_of(skeleton: Skeleton, name: str) -> Floats:
    head: Floats = skeleton.heads[skeleton.names.index(name)]
    return head
