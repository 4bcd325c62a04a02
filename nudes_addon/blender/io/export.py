"""Hands figures to Blender's glTF, FBX and BVH exporters.

These functions alter the scene and its armatures to suit each exporter, so use a scratch scene.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import addon_utils
import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix, Vector

from ...problems import NudesError
from .. import compat, stored
from ..animation.bone_space import bone_path
from ..animation.fcurves import LINEAR, keys_of, set_keys
from ..context import editing, select_only
from ..rig.rig import PART_KEY
from ..scenes import images_in
from ..typed import anim_data, armature_data, as_vector, has_property, required
from .blend_files import pack_image
from .fbx_paths import remove_paths

_ADD_ONS = {"gltf": "io_scene_gltf2", "fbx": "io_scene_fbx", "bvh": "io_anim_bvh"}
_Z_UP_TO_Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
# In metres. Blender 5's FBX importer connects a bone that is within 1e-4 of its parent's tail.
_UNCONNECTED_OFFSET = 1.2e-4


def remove_camera(camera: Object | None) -> None:
    """Remove a figure's camera, with its light and the empty that carries it."""
    if camera:
        bpy.data.batch_remove([required(camera.parent), camera, *camera.children])


def moves(armature: Object) -> bool:
    """Return whether any F-curve of the armature's action has more than one keyframe."""
    return any(len(fcurve.keyframe_points) > 1 for fcurve in _fcurves_of(armature))


def write_glb(scene: Scene, path: Path) -> None:
    """Export all that is in the scene, as one animation."""
    # The exporter multiplies the frame rate by its base, where all else in Blender divides.
    scene.render.fps_base = 1 / scene.render.fps_base
    _export(
        "export_scene.gltf",
        path,
        export_format="GLB",
        use_active_scene=True,
        export_animation_mode="SCENE",
        export_anim_scene_split_object=False,
    )


def write_fbx(scene: Scene, path: Path) -> None:
    """Export all that is in the scene, as one take."""
    armatures = [obj for obj in scene.objects if obj.type == "ARMATURE"]
    for armature in armatures:
        _keep_unconnected(armature)
        # With its stored settings, it would come back from an import as half of one of our figures.
        stored.forget(armature_data(armature))
    for image in images_in(scene):
        pack_image(image)  # This names each uniquely. The exporter embeds one for each file name.
    _export(
        "export_scene.fbx",
        path,
        add_leaf_bones=False,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0.0,
        path_mode="COPY",
        embed_textures=True,
    )
    remove_paths(path)


def write_bvh(scene: Scene, armature: Object, path: Path) -> None:
    """Export the parts' bones as motion capture has them: y up, and the travel on the root."""
    with editing([armature]):
        edit_bones = armature_data(armature).edit_bones
        extra_bones = [bone for bone in edit_bones if not has_property(bone, PART_KEY)]
        for bone in extra_bones:
            edit_bones.remove(bone)
    _bake_placement_into_root(armature)
    select_only([armature], armature)
    with bpy.context.temp_override(object=armature, active_object=armature):
        _export(
            "export_anim.bvh",
            path,
            frame_start=scene.frame_start,
            frame_end=scene.frame_end,
            rotate_mode="ZXY",
            root_transform_only=not _translated_bones(armature),
        )


def _export(operator_id: str, path: Path, **options: object) -> None:
    """Run one of Blender's export operators, and turn its failure into a `NudesError`."""
    category, file_format = operator_id.split(".")
    try:
        with _add_on_enabled(file_format):
            operator = getattr(getattr(bpy.ops, category), file_format)
            operator(filepath=str(path), **options)
    except RuntimeError as error:
        error_lines = [line for line in str(error).splitlines() if "Error" in line]
        cause = error_lines[-1] if error_lines else error
        raise NudesError(f"Blender's {file_format.upper()} exporter failed: {cause}") from error


@contextmanager
def _add_on_enabled(file_format: str) -> Iterator[None]:
    """Enable the format's add-on for the length of the block, if the user has turned it off."""
    add_on = _ADD_ONS[file_format]
    _, was_enabled = addon_utils.check(add_on)
    if not was_enabled:
        addon_utils.enable(add_on, default_set=True, handle_error=lambda _: None)
    if add_on not in sys.modules:
        raise NudesError(f"this Blender has no {file_format.upper()} add-on")
    try:
        yield
    finally:
        if not was_enabled:
            addon_utils.disable(add_on, default_set=True)


def _fcurves_of(armature: Object) -> bpy.types.ActionChannelbagFCurves:
    action = required(anim_data(armature).action)
    return compat.channels(action).fcurves


def _translated_bones(armature: Object) -> list[str]:
    """Return the names of the bones, other than roots, that have location keys."""
    keyed_paths = {fcurve.data_path for fcurve in _fcurves_of(armature)}
    return [
        bone.name
        for bone in armature_data(armature).bones
        if bone.parent and bone_path(bone.name, "location") in keyed_paths
    ]


def _keep_unconnected(armature: Object) -> None:
    """Nudge each bone that has location keys off its parent's axis.

    Blender's FBX importer connects a bone that starts on its parent's tail, and a connected bone
    ignores its location keys.
    """
    names = _translated_bones(armature)
    with editing([armature]):
        for name in names:
            bone = armature_data(armature).edit_bones[name]
            parent = required(bone.parent)
            offset = bone.head - parent.head
            distance_from_axis = cast("Vector", offset.cross(parent.y_axis)).length
            if distance_from_axis < _UNCONNECTED_OFFSET:
                # A joint's place matters least along its axis of flexion.
                flexion_axis = parent.x_axis
                bone.translate(flexion_axis * (_UNCONNECTED_OFFSET - offset.dot(flexion_axis)))


def _bake_placement_into_root(armature: Object) -> None:
    """Move the object's location into the root bone's keys, and turn the bones to y up.

    The BVH exporter ignores the object's location and converts no axes.
    """
    data = armature_data(armature)
    (root,) = (bone for bone in data.bones if not bone.parent)
    path = bone_path(root.name, "location")
    fcurves = _fcurves_of(armature)
    local_position = (armature.location + root.head_local) @ root.matrix_local.to_3x3()
    for axis, shift in enumerate(local_position[:]):
        fcurve = fcurves.find(path, index=axis) or fcurves.new(path, index=axis)
        keys = keys_of(fcurve) if len(fcurve.keyframe_points) else np.array([[1.0, 0.0]])
        set_keys(fcurve, keys + np.array([0, shift]), LINEAR)
    data.transform(_Z_UP_TO_Y_UP @ Matrix.Translation(-root.head_local))
    data.update_tag()
    armature.location = as_vector((0, 0, 0))
