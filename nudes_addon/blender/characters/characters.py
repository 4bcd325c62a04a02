"""The user's characters: bringing one from a file into a scratch scene, and knowing its parts."""

from pathlib import Path
from typing import Any

import bpy

from ...problems import NudesError, UsageError, listed
from ..context import view_layer
from ..io.foreign_import import import_foreign
from ..sources.source import holders

RETARGETED_KEY = "nudes_retargeted"  # on an action
_ENDINGS = (".blend", ".glb", ".gltf", ".fbx")


def load(path: Path, scene: Any) -> Any:
    """Gives its armature, without the animation that it came with."""
    if path.suffix.lower() not in _ENDINGS:
        raise UsageError(f"a character's name must end in {listed(_ENDINGS)}", str(path))
    before, rate = set(scene.objects), (scene.render.fps, scene.render.fps_base)
    _append(path, scene) if path.suffix.lower() == ".blend" else import_foreign(path)
    scene.render.fps, scene.render.fps_base = rate  # the FBX importer sets the file's own
    added = [each for each in scene.objects if each not in before]
    for each in (*added, *(getattr(o.data, "shape_keys", None) for o in added)):
        if animation := each and each.animation_data:  # its drivers are part of its rig
            animation.action = None
            for track in list(animation.nla_tracks):
                animation.nla_tracks.remove(track)
    if not (armature := _largest(added)):
        raise NudesError("the file has no skeleton", str(path))
    return armature


def _append(path: Path, scene: Any) -> None:
    """The armature with the most bones, with what it carries and deforms."""
    libraries: Any = bpy.data.libraries
    try:
        with libraries.load(str(path.absolute())) as (offered, taken):
            taken.objects = offered.objects
    except OSError:
        raise NudesError("Blender cannot open it", str(path)) from None
    objects = list(filter(None, taken.objects))
    if rig := _largest(objects):
        own = {rig, *rig.children_recursive, *(o for o in objects if o.find_armature() == rig)}
        for each in (each for each in objects if each in own):
            scene.collection.objects.link(each)


def is_of_a_double(mesh: Any) -> bool:
    """Whether it is part of a character that has been given a figure's movement."""
    owners = filter(None, (mesh.find_armature(), mesh.parent))
    return any(RETARGETED_KEY in each.action for owner in owners for each in holders(owner))


def _largest(objects: list[Any]) -> Any:
    armatures = (each for each in objects if each.type == "ARMATURE")
    return max(armatures, key=lambda each: len(each.data.bones), default=None)


def remove(objects: list[Any]) -> None:
    bpy.data.batch_remove(objects)
    view_layer().update()  # Until then its selection still lists them, as None.
