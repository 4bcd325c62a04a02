"""Accessors for Blender data that the caller knows to be there.

Blender's type stubs give `Object.data` as any kind of data or None, and `Object.pose`,
`Context.scene` and many others as optional. These functions only narrow the type. They check
nothing at run time.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast

import bpy
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats

if TYPE_CHECKING:
    from collections.abc import Container

    from mathutils import Vector

    class PlayingStrip(bpy.types.NlaStrip):
        """An NLA strip that is known to have an action."""

        action: bpy.types.Action

    class PlayingAnimData(bpy.types.AnimData):
        """Animation data that is known to have an active action."""

        action: bpy.types.Action

else:
    PlayingStrip = bpy.types.NlaStrip
    PlayingAnimData = bpy.types.AnimData

_T = TypeVar("_T")

# Blender stores coordinates and keyframes in single precision.
Singles: TypeAlias = NDArray[np.float32]

# A data-block that has `animation_data`, which `bpy.types.ID` itself does not declare.
Animatable: TypeAlias = (
    bpy.types.Object
    | bpy.types.Armature
    | bpy.types.Mesh
    | bpy.types.MetaBall
    | bpy.types.Key
    | bpy.types.Camera
    | bpy.types.Light
    | bpy.types.Material
    | bpy.types.NodeTree
    | bpy.types.World
    | bpy.types.Scene
)


def required(value: _T | None) -> _T:
    """Return a value that the stubs call optional, but that cannot be None where it is used."""
    return cast("_T", value)


def current_scene() -> bpy.types.Scene:
    return required(bpy.context.scene)


def armature_data(armature: bpy.types.Object) -> bpy.types.Armature:
    return cast("bpy.types.Armature", armature.data)


def pose_bones(armature: bpy.types.Object) -> bpy.types.bpy_prop_collection[bpy.types.PoseBone]:
    return required(armature.pose).bones


def mesh_data(mesh_object: bpy.types.Object) -> bpy.types.Mesh:
    return cast("bpy.types.Mesh", mesh_object.data)


def anim_data(owner: Animatable) -> bpy.types.AnimData:
    """Return the animation data of a data-block that is known to have some."""
    return required(owner.animation_data)


def ensure_anim_data(owner: bpy.types.ID) -> bpy.types.AnimData:
    """Return the animation data of a data-block, creating it if there is none."""
    return required(owner.animation_data_create())


def has_property(owner: bpy.types.bpy_struct, name: str) -> bool:
    """Return whether a custom property is set. The stubs lack the `in` operator for this."""
    return name in cast("Container[str]", owner)


def as_vector(values: Floats | tuple[float, ...]) -> Vector:
    """Pass three numbers to Blender, which takes any sequence where the stubs ask for a Vector."""
    return cast("Vector", values)
