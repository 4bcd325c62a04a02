"""Putting a movement on the user's own character."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...files import replacing
from ...loading import need_blender
from ...motion.cues import FACE_KINDS
from ...motion.motion import Motion
from ...problems import Notice, UsageError
from ..inputs.read import unshown
from ..inputs.unused_options import unused_by
from .import_file import import_file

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


def convert_onto(
    motion: Motion, character: Path, target: Path, fps: float, is_face_asked: bool, **options: Any
) -> list[Notice]:
    """Writes the character in that file, moving as the first dancer does, face and all."""
    need_blender()
    from ...blender.characters import characters
    from ...blender.face.face_meshes import meshes_of
    from ...blender.io import export
    from ...blender.io.scene_file import save_scene
    from ...blender.scenes import scratch_scene

    groups = motion.figure.groups
    number = groups.index(motion.dancers[0] if motion.dancers else max(groups, key=len))
    writers = {".blend": save_scene, ".glb": export.write_glb, ".fbx": export.write_fbx}
    suffix = target.suffix.lower()
    with scratch_scene(Path(motion.source).stem, fps) as scene:
        armature = characters.load(character, scene)
        own, face = set(scene.objects), bool(meshes_of(armature))
        why = "a character takes only the body's movement, and the face's if it has ARKit's keys"
        left_out = unshown(motion, face=face, why=why)
        if is_face_asked and not face:
            left_out += unused_by("a character without ARKit's shape keys", ["face"], character)
        cues = tuple(cue for cue in motion.cues if face and cue.kind in FACE_KINDS)
        imported = import_file(
            replace(motion, cues=cues),
            frame_start=int(suffix != ".fbx"),
            fit_scene=True,
            face=face,
            **options,
        )
        figures = [each for each in scene.objects if each not in own]
        retarget(imported.armatures[number], armature)
        characters.remove(figures)
        with replacing(target) as scratch:
            writers[suffix](scene, scratch)
    others = [Notice("only the first dancer is put on the character", str(target))]
    return left_out + imported.notices + (others if len(groups) > 1 else [])
