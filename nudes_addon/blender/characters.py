"""Brings a character from a file into a scratch scene."""

from pathlib import Path
from typing import Any

import bpy

from ..problems import NudesError, UsageError


def load(path: Path, scene: Any) -> Any:
    """Gives its armature, without the animation that it came with."""
    operators: Any = bpy.ops.import_scene
    kind = {".glb": "gltf", ".gltf": "gltf", ".fbx": "fbx"}.get(path.suffix.lower())
    if kind is None:
        raise UsageError("a character's name must end in '.glb', '.gltf' or '.fbx'", str(path))
    if not path.is_file():
        raise NudesError("cannot read the file: there is no such file", str(path))
    before, rate = set(scene.objects), (scene.render.fps, scene.render.fps_base)
    try:
        getattr(operators, kind)(filepath=str(path.absolute()))
    except RuntimeError:
        raise NudesError("Blender cannot import it", str(path)) from None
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
