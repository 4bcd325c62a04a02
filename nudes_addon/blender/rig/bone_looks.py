"""Gives a built-in rig's bones the shapes, colours and collections that an animator expects.

The shapes are empties that are in no scene, so nothing renders or exports them, or takes them for a
skin or for scenery. All the rigs in a file share the same two.
"""

from typing import Literal, NamedTuple, TypeAlias

import bpy
import numpy as np
from bpy.types import Bone, BoneCollection, Object, PoseBone

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Floats, length
from .. import space
from ..typed import as_vector, has_property, required
from .rig import FINGER_KEY, PART_KEY, Rig

_WIDGET_KEY = "nudes_widget"  # on an empty; it holds the kind of shape that it is
_PLACED_KEY = "nudes_shape"  # on a bone; it holds the place and the size that its shape was given

_CLEARANCE = 1.3  # A shape is this much larger than its part, so that it shows over the skin.
_FINGER_RADIUS = 0.4  # of the bone's length

_Kind: TypeAlias = Literal["CIRCLE", "CUBE"]
_Palette: TypeAlias = Literal["THEME01", "THEME03", "THEME04", "THEME09"]

_SIDE_COLOURS: dict[str, _Palette] = {".L": "THEME04", ".R": "THEME01"}  # blue and red
_MIDDLE_COLOUR: _Palette = "THEME09"  # yellow
_ROOT_COLOUR: _Palette = "THEME03"  # green


class _Shape(NamedTuple):
    """A widget on a bone's own axes, in lengths of that bone. A circle goes round its y axis."""

    kind: _Kind
    centre: Floats
    radii: Floats
    tilt: float = 0.0  # radians about x


def style_bones(rig: Rig) -> None:
    """Style the bones that are new, and fit the shapes to their parts. The user's choices stay."""
    if rig.is_character:
        return
    widgets = _Widgets()
    part_bones = rig.bones()
    root = part_bones[rig.rest.root].parent if rig.rest.root in part_bones else None
    if root and not has_property(root, PART_KEY):
        on_floor = _Shape("CIRCLE", np.zeros(3), np.ones(3), np.pi / 2)
        _style(rig, root, on_floor, "Root", widgets, _ROOT_COLOUR)
    shapes = _part_shapes(rig, part_bones)
    for part, collection in _collections(rig, part_bones).items():
        _style(rig, part_bones[part], shapes[part], collection, widgets)
    ring = _Shape("CIRCLE", np.array([0, 0.5, 0]), np.full(3, _FINGER_RADIUS))
    for bone in rig.armature.bones:
        if has_property(bone, FINGER_KEY):
            _style(rig, bone, ring, "Fingers", widgets)


def _part_shapes(rig: Rig, bones: dict[int, Bone]) -> dict[int, _Shape]:
    """Return a ring round each part, but a box round the root part."""
    frames = rig.part_frames()
    semi_axes = np.abs(space.points(rig.rest.figure.semi_axes, rig.scale))
    shapes = {}
    for part, bone in bones.items():
        on_bone = np.array(bone.matrix_local.inverted()) @ frames[part] / bone.length
        radii = length(on_bone[:3, :3] * semi_axes[part]) * _CLEARANCE
        kind: _Kind = "CUBE" if part == rig.rest.root else "CIRCLE"
        shapes[part] = _Shape(kind, on_bone[:3, 3], radii)
    return shapes


def _collections(rig: Rig, bones: dict[int, Bone]) -> dict[int, str]:
    """Return the name of each part's bone collection."""
    rest = rig.rest
    if rest.roles.missing:
        sides = {".L": "Left", ".R": "Right"}
        return {part: sides.get(bone.name[-2:], "Body") for part, bone in bones.items()}
    names = dict.fromkeys(rest.tree.order, "Trunk")
    trunk = set(rest.tree.lineage(rest.roles.parts["head"]))
    for title, limbs in (("Arm", ARMS), ("Leg", LEGS)):
        for side, roles in limbs.items():
            # A limb begins where it leaves the trunk, so an arm has its collar bone.
            *_, top = (p for p in rest.tree.lineage(rest.roles.parts[roles[0]]) if p not in trunk)
            names |= dict.fromkeys(rest.tree.branch(top), f"{title}.{side.upper()}")
    # Toes and heels are small too, but are posed with their leg.
    details = np.flatnonzero(rest.details()).tolist()
    names |= {part: "Details" for part in details if not names[part].startswith("Leg")}
    return {part: name for part, name in names.items() if part in bones}


class _Widgets(dict[str, Object]):
    """The file's widgets by kind. One that is missing is made when it is asked for."""

    def __init__(self) -> None:
        own = (each for each in bpy.data.objects if each.type == "EMPTY" and not each.library)
        super().__init__({e[_WIDGET_KEY]: e for e in own if has_property(e, _WIDGET_KEY)})

    def __missing__(self, kind: _Kind) -> Object:
        widget = self[kind] = bpy.data.objects.new(f"WGT-nudes-{kind.lower()}", None)
        widget.empty_display_type = kind
        widget[_WIDGET_KEY] = kind
        return widget


def _style(
    rig: Rig,
    bone: Bone,
    shape: _Shape,
    collection: str,
    widgets: _Widgets,
    colour: _Palette | None = None,
) -> None:
    pose_bone = rig.pose_bone(bone)
    if has_property(bone, _PLACED_KEY):
        if list(bone[_PLACED_KEY]) == _placement(pose_bone):
            _place(pose_bone, shape)
        return
    bone_colour = required(bone.color)
    if bone_colour.palette == "DEFAULT":
        bone_colour.palette = colour or _SIDE_COLOURS.get(bone.name[-2:], _MIDDLE_COLOUR)
    if not bone.collections:
        bone_collection(rig, collection).assign(bone)
    if pose_bone.custom_shape is None:
        pose_bone.custom_shape = widgets[shape.kind]
        pose_bone.custom_shape_rotation_euler = (shape.tilt, 0, 0)
        _place(pose_bone, shape)


def _placement(bone: PoseBone) -> list[float]:
    return [*bone.custom_shape_translation[:], *bone.custom_shape_scale_xyz[:]]


def _place(bone: PoseBone, shape: _Shape) -> None:
    # Blender scales a shape by its bone's length, but does not scale its translation.
    bone.custom_shape_translation = as_vector(shape.centre * bone.bone.length)
    bone.custom_shape_scale_xyz = as_vector(shape.radii)
    bone.bone[_PLACED_KEY] = _placement(bone)


def bone_collection(rig: Rig, name: str) -> BoneCollection:
    """Return the armature's bone collection of this name, which is made if there is none."""
    collections = rig.armature.collections
    return collections.get(name) or collections.new(name)
