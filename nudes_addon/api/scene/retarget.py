"""Putting a movement on the user's own character."""

from typing import TYPE_CHECKING

from ...loading import need_blender
from ...problems import UsageError

if TYPE_CHECKING:
    import bpy


def retarget(
    source: "bpy.types.Object",
    target: "bpy.types.Object",
    bones: dict[str, str] | None = None,
    *,
    touches: bool = True,
    overwrite: bool = False,
) -> "bpy.types.Action":
    """Keys one armature's movement on another, and gives the new action.

    `bones`, from role to bone name, corrects the target's bone map, and is kept on it. With
    `touches`, an arm leaves its direction so that a hand that touches the body still does.
    It refuses to replace keys that were edited by hand, or to hide the target's own score, unless
    told to `overwrite`. From then on, the target follows each reload and edit of the source.
    """
    need_blender()
    from ...blender.characters.link import retarget_and_link
    from ...blender.rig import skeletons

    for each in (source, target):
        if getattr(each, "type", "") != "ARMATURE":
            raise UsageError(f"{getattr(each, 'name', each)!r} is not an armature")
        if each.mode == "EDIT":
            raise UsageError(f"{each.name!r} is in edit mode; leave that mode")
    if source == target:
        raise UsageError("the source and the target are the same armature")
    if bones:
        skeletons.correct_bones(target, bones)
    action: bpy.types.Action = retarget_and_link(source, target, touches, overwrite)
    return action
