"""Hands figures to Blender's glTF, FBX and BVH exporters. It alters them: use a scratch scene."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import addon_utils
import bpy
import numpy as np
from mathutils import Matrix

from ...problems import NudesError
from .. import compat, stored
from ..animation.fcurves import LINEAR, keys_of, set_keys
from ..animation.pose_curves import bone_path
from ..context import editing, select_only
from ..rig.rig import PART_KEY
from ..scenes import images_in
from .blend_files import pack_image
from .fbx_paths import remove_paths

_ADD_ONS = {"gltf": "io_scene_gltf2", "fbx": "io_scene_fbx", "bvh": "io_anim_bvh"}
_Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
_OFF_THE_TIP = 1.2e-4  # metres; the importer of Blender 5 connects within 1e-4


def remove_camera(camera: Any) -> None:
    """With its light, and the empty that carries it."""
    if camera:
        bpy.data.batch_remove([camera.parent, camera, *camera.children])


def moves(armature: Any) -> bool:
    return any(len(curve.keyframe_points) > 1 for curve in _curves(armature))


def write_glb(scene: Any, path: Path) -> None:
    """All that is in the scene, as one animation."""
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


def write_fbx(scene: Any, path: Path) -> None:
    """All that is in the scene, as one take."""
    for armature in [each for each in scene.objects if each.type == "ARMATURE"]:
        _keep_unconnected(armature)
        stored.forget(armature.data)  # or it would come back as half of one of our figures
    for image in images_in(scene):
        pack_image(image)  # the exporter embeds only one picture of each file name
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


def write_bvh(scene: Any, armature: Any, path: Path) -> None:
    """In the shape of a capture: y up, and a root that starts at the origin and does the travel."""
    with editing([armature]):
        bones = armature.data.edit_bones
        for bone in [each for each in bones if PART_KEY not in each]:
            bones.remove(bone)
    _carry_on_root(armature)
    select_only([armature], armature)
    with bpy.context.temp_override(object=armature, active_object=armature):
        _export(
            "export_anim.bvh",
            path,
            frame_start=scene.frame_start,
            frame_end=scene.frame_end,
            rotate_mode="ZXY",
            root_transform_only=not any(_sliding(armature)),
        )


def _export(name: str, path: Path, **options: Any) -> None:
    family, kind = name.split(".")
    try:
        with _turned_on(_ADD_ONS[kind], kind):
            getattr(getattr(bpy.ops, family), kind)(filepath=str(path), **options)
    except RuntimeError as error:
        cause = next((line for line in str(error).splitlines()[::-1] if "Error" in line), error)
        raise NudesError(f"Blender's {kind.upper()} exporter failed: {cause}") from error


@contextmanager
def _turned_on(add_on: str, kind: str) -> Iterator[None]:
    """If the user has turned one of Blender's exporters off, it is on only for this while."""
    _, is_on = addon_utils.check(add_on)
    if not is_on:
        addon_utils.enable(add_on, default_set=True, handle_error=lambda _: None)
    if add_on not in sys.modules:
        raise NudesError(f"this Blender has no {kind.upper()} add-on")
    try:
        yield
    finally:
        if not is_on:
            addon_utils.disable(add_on, default_set=True)


def _curves(armature: Any) -> Any:
    return compat.channels(armature.animation_data.action).fcurves


def _sliding(armature: Any) -> Iterator[str]:
    """The bones that leave their place on their parent."""
    keyed = {curve.data_path for curve in _curves(armature)}
    for bone in armature.data.bones:
        if bone.parent and bone_path(bone.name, "location") in keyed:
            yield bone.name


def _keep_unconnected(armature: Any) -> None:
    """Blender's FBX importer connects a bone that starts on its parent's tip, and so pins it."""
    names = list(_sliding(armature))
    with editing([armature]):
        for name in names:
            bone = armature.data.edit_bones[name]
            arm, aside = bone.head - bone.parent.head, bone.parent.x_axis
            if arm.cross(bone.parent.y_axis).length < _OFF_THE_TIP:
                # Along the axis of flexion, where a joint's place matters least.
                bone.translate(aside * (_OFF_THE_TIP - arm.dot(aside)))


def _carry_on_root(armature: Any) -> None:
    """The exporter ignores the object's place and turns no axes, so the bones take on both."""
    (root,) = (bone for bone in armature.data.bones if not bone.parent)
    path, curves = bone_path(root.name, "location"), _curves(armature)
    place = (armature.location + root.head_local) @ root.matrix_local.to_3x3()
    for axis, shift in enumerate(place):
        curve = curves.find(path, index=axis) or curves.new(path, index=axis)
        keys = keys_of(curve) if len(curve.keyframe_points) else np.array([[1.0, 0.0]])
        set_keys(curve, keys + np.array([0, shift]), LINEAR)
    armature.data.transform(_Y_UP @ Matrix.Translation(-root.head_local))
    armature.data.update_tag()
    armature.location = (0, 0, 0)
