"""Which of an armature's bones go into a file, and which of them each one hangs on there."""

from collections.abc import Collection

from bpy.types import Bone, Object

from ...rig.bone_layout import ROOT_NAME
from ...rig.rig import PART_KEY, SIZE_KEY
from ...rig.skeletons import bones_of
from ...typed import armature_data, has_property

# Rigify hangs a limb's deforming bones on the ORG twin of the deforming bone above them.
_ORIGINAL_PREFIX = "ORG-"
_DEFORMING_PREFIX = "DEF-"


def deforming_bones(
    armature: Object, weighted: Collection[str], carriers: Collection[str]
) -> set[str]:
    """Return the bones that move a skin or carry an object, and the joints that lead to those.

    `weighted` names the vertex groups that have any weight. The Deform setting alone will not do,
    as an imported rig has it on for its controls too.
    """
    bones = armature_data(armature).bones
    roles = set(bones_of(armature).values())
    kept = set(carriers)
    for bone in bones:
        is_of_body = bone.name in roles or has_property(bone, PART_KEY)
        if bone.use_deform and (bone.name in weighted or is_of_body or not weighted):
            kept.add(bone.name)
        if bone.parent and has_property(bone, SIZE_KEY):
            kept |= {bone.name, bone.parent.name}
    joints = {above for name in kept for above in bones[name].parent_recursive if above.use_deform}
    # A top bone that moves no skin is the rig's own root, for which the file's stands in.
    return kept | {joint.name for joint in joints if joint.parent}


def part_bones(armature: Object) -> set[str]:
    """Return the one bone of each of a built-in figure's parts."""
    return {bone.name for bone in armature_data(armature).bones if has_property(bone, PART_KEY)}


def root_name(armature: Object, kept: Collection[str]) -> str:
    """Return the name of the rig's own root bone, if all the kept bones hang on one."""
    bones = armature_data(armature).bones
    tops = {[bones[name], *bones[name].parent_recursive][-1].name for name in kept}
    return tops.pop() if len(tops) == 1 and tops.isdisjoint(kept) else ROOT_NAME


def hierarchy(armature: Object, kept: Collection[str]) -> dict[str, str | None]:
    """Return each kept bone's parent among the others, or None. Parents come first."""
    bones = [bone for bone in armature_data(armature).bones if bone.name in kept]
    parents: dict[str, str | None] = {}
    for bone in bones:
        candidates = (name for name in _names_above(bone) if name in kept)
        parents[bone.name] = next(
            (name for name in candidates if bone.name not in _line_of(name, parents)), None
        )
    return {
        name: parents[name] for name in sorted(parents, key=lambda n: len(_line_of(n, parents)))
    }


def _names_above(bone: Bone) -> list[str]:
    """Return the bones that it might hang on, the nearest first."""
    names = []
    for above in bone.parent_recursive:
        names.append(above.name)
        if above.name.startswith(_ORIGINAL_PREFIX):
            names.append(_DEFORMING_PREFIX + above.name.removeprefix(_ORIGINAL_PREFIX))
    return names


def _line_of(name: str, parents: dict[str, str | None]) -> list[str]:
    """Return a bone and all that it is so far known to hang on."""
    line = [name]
    while parent := parents.get(line[-1]):
        line.append(parent)
    return line
