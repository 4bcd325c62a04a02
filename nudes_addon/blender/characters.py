"""Brings a character from a file into a scratch scene."""

from pathlib import Path
from typing import Any

import bpy

from ..problems import NudesError, UsageError
from .foreign import import_foreign


def load(path: Path, scene: Any) -> Any:
    """Gives its armature, without the animation that it came with."""
    if path.suffix.lower() not in (".glb", ".gltf", ".fbx"):
        raise UsageError("a character's name must end in '.glb', '.gltf' or '.fbx'", str(path))
    before, rate = set(scene.objects), (scene.render.fps, scene.render.fps_base)
    import_foreign(path)
    scene.render.fps, scene.render.fps_base = rate  # the FBX importer sets the file's own
    added = [each for each in scene.objects if each not in before]
    for each in added:
        each.animation_data_clear()
    armatures = [each for each in added if each.type == "ARMATURE"]
    if not armatures:
        raise NudesError("the file has no skeleton", str(path))
    return max(armatures, key=lambda each: len(each.data.bones))


def remove(objects: list[Any]) -> None:
    bpy.data.batch_remove(objects)
