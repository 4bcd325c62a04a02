"""Loads a user's character from a file into a scene, and recognizes retargeted characters."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Key, Object, Scene

from ...files import CHARACTERS
from ...problems import NudesError, UsageError, listed
from ..context import view_layer
from ..io.foreign_import import import_foreign
from ..io.vrm_import import import_vrm
from ..sources.source import holders
from ..typed import armature_data, has_property, pose_bones

RETARGETED_KEY = "nudes_retargeted"  # It marks an action that retargeting made.


def load(path: Path, scene: Scene) -> Object:
    """Add a file's character to the scene, without its animation, and return its armature."""
    suffix = path.suffix.lower()
    if suffix not in CHARACTERS:
        raise UsageError(f"a character's name must end in {listed(CHARACTERS)}", str(path))
    old_objects = set(scene.objects)
    fps = scene.render.fps
    fps_base = scene.render.fps_base
    if suffix == ".blend":
        _append_character(path, scene)
    elif suffix == ".vrm":
        import_vrm(path)
    else:
        import_foreign(path)
    # The FBX importer sets the file's own frame rate.
    scene.render.fps = fps
    scene.render.fps_base = fps_base

    new_objects = [obj for obj in scene.objects if obj not in old_objects]
    for obj in new_objects:
        _clear_actions(obj)
        if shape_keys := getattr(obj.data, "shape_keys", None):
            _clear_actions(shape_keys)
    armature = _largest_armature(new_objects)
    if not armature:
        raise NudesError("the file has no skeleton", str(path))
    for bone in pose_bones(armature):  # Its own clip may have left them posed.
        bone.matrix_basis.identity()
    return armature


def is_of_retargeted_character(mesh_object: Object) -> bool:
    """Return whether the mesh's armature or parent plays an action that retargeting made."""
    owners = [owner for owner in (mesh_object.find_armature(), mesh_object.parent) if owner]
    actions = (holder.action for owner in owners for holder in holders(owner))
    return any(has_property(action, RETARGETED_KEY) for action in actions)


def remove(objects: list[Object]) -> None:
    """Remove the objects from the file."""
    bpy.data.batch_remove(objects)
    view_layer().update()  # Until then its selection still lists them, as None.


def _append_character(path: Path, scene: Scene) -> None:
    """Append a .blend's armature with the most bones, with its children and what it deforms."""
    libraries: Any = bpy.data.libraries  # The stubs do not know that `load` is a context manager.
    try:
        with libraries.load(str(path.absolute())) as (data_from, data_to):
            data_to.objects = data_from.objects
    except OSError:
        raise NudesError("Blender cannot open it", str(path)) from None
    objects: list[Object] = [obj for obj in data_to.objects if obj]
    armature = _largest_armature(objects)
    if not armature:
        return
    family = {armature, *armature.children_recursive}
    for obj in objects:
        if obj in family or obj.find_armature() == armature:
            scene.collection.objects.link(obj)


def _clear_actions(owner: Object | Key) -> None:
    """Remove the action and the NLA tracks. Drivers stay, as they are part of the rig."""
    animation = owner.animation_data
    if not animation:
        return
    animation.action = None
    for track in list(animation.nla_tracks):
        animation.nla_tracks.remove(track)


def _largest_armature(objects: list[Object]) -> Object | None:
    armatures = (obj for obj in objects if obj.type == "ARMATURE")
    return max(armatures, key=lambda armature: len(armature_data(armature).bones), default=None)
