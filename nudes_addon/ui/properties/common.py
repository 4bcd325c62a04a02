"""Properties that several operators or settings have, each declared once."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import ID, Context, Object, bpy_struct

from ...api.arguments import SKINS
from ...blender.compat import path_options
from ...problems import UsageError, quoted, suggestion
from ..context import scene_of
from ..selection import polled_rig

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import PropertyFlagItems

# What a function of `bpy.props` returns. It is of use only as the annotation of a class's member.
Property: TypeAlias = object
EnumItem: TypeAlias = tuple[str, str, str]  # an identifier, a label and a tooltip
Block = TypeVar("Block", bound=ID)

SMALLEST_SCALE = 1e-6  # metres to a NUDES unit

# By its number, where each of Cecchetti's points lies on a stage.
STAGE_POINTS = {
    1: "downstage right",
    2: "downstage left",
    3: "upstage left",
    4: "upstage right",
    5: "the audience",
    6: "stage left",
    7: "the back",
    8: "stage right",
}


def flags(remembered: bool) -> "set[PropertyFlagItems]":
    """Returns Blender's default options, or those by which an operator forgets the last value."""
    return {"ANIMATABLE"} if remembered else {"SKIP_SAVE"}


def skin_property(default: str) -> Property:
    items = [(skin, skin.title(), description) for skin, description in SKINS.items()]
    return EnumProperty(
        name="Skin", description="The surface that a figure wears", items=items, default=default
    )


def hands_property(remembered: bool = True) -> Property:
    description = "Give a human figure fingers, which take hand shapes and close in a hold"
    return BoolProperty(name="Hands", description=description, options=flags(remembered))


def face_property(remembered: bool = True) -> Property:
    description = "Give a human figure a face, which shows emotion, speaks, blinks and looks"
    return BoolProperty(name="Face", description=description, options=flags(remembered))


def scale_property() -> Property:
    return FloatProperty(
        name="Scale",
        description="Metres to a NUDES unit",
        default=0.001,
        min=SMALLEST_SCALE,
        max=1e3,
        soft_min=1e-4,
        soft_max=0.1,
        step=1,
        precision=4,
    )


def distribution_property() -> Property:
    """Declares how a command is spread over its frames, which animators call its easing."""
    paces = {
        "QUADRATIC": "Eased at both ends",
        "LINEAR": "Steady",
        "ACCELERATE": "Speeding up",
        "DECELERATE": "Slowing down",
        "CUBIC": "Eased more",
        "REPEAT": "The whole action in every frame",
    }
    return EnumProperty(
        name="Pace",
        description="How it is spread over its frames",
        items=[(name, name.title(), pace) for name, pace in paces.items()],
        options={"SKIP_SAVE"},
    )


def angle_property(name: str, description: str, default_degrees: float) -> Property:
    default = math.radians(default_degrees)
    return FloatProperty(
        name=name, description=description, subtype="ANGLE", default=default, step=100
    )


def axis_property(default: str) -> Property:
    ways = {"X": "From side to side", "Y": "Upright, or along a limb", "Z": "From back to front"}
    items = [(axis, axis, way) for axis, way in ways.items()]
    return EnumProperty(
        name="Axis", description="What it turns about", items=items, default=default
    )


def stage_point_property(description: str) -> Property:
    items = [(str(point), str(point), where.capitalize()) for point, where in STAGE_POINTS.items()]
    return EnumProperty(name="Point", description=description, items=items, default="5")


def part_property(name: str, description: str) -> Property:
    """Declares the name of a part, and offers those of the selected figure."""

    def part_names(owner: bpy_struct, context: Context, typed: str) -> tuple[str, ...]:
        return polled_rig(context).rest.figure.parts

    return StringProperty(
        name=name, description=description, search=part_names, options={"SKIP_SAVE"}
    )


def object_property(name: str, description: str, only_type: str = "") -> Property:
    """Declares the name of an object, since an operator cannot hold the object itself."""

    def object_names(owner: bpy_struct, context: Context, typed: str) -> list[str]:
        return [each.name for each in scene_of(context).objects if only_type in ("", each.type)]

    return StringProperty(
        name=name, description=description, search=object_names, options={"SKIP_SAVE"}
    )


def look_up(kind: str, name: str, among: "bpy.types.bpy_prop_collection[Block]") -> Block:
    """Returns the data-block that a property names, or refuses with the nearest names."""
    block = among.get(name)
    if block is None:
        raise UsageError(f"there is no {kind} {quoted(name)}{suggestion(name, among.keys())}")
    return block


def object_named(context: Context, name: str) -> Object | None:
    """Returns the object that an `object_property` names, or None if it is empty."""
    return look_up("object", name, scene_of(context).objects) if name else None


def file_property(description: str, in_presets: bool = True) -> Property:
    """Declares the `filepath` that a file browser fills in."""
    options = path_options("SKIP_SAVE") if in_presets else path_options("SKIP_SAVE", "SKIP_PRESET")
    return StringProperty(
        name="File Path", description=description, subtype="FILE_PATH", options=options
    )


def file_filter_property(suffixes: Iterable[str]) -> Property:
    """Declares the `filter_glob` by which a file browser shows only these files."""
    patterns = ";".join(f"*{suffix}" for suffix in suffixes)
    return StringProperty(description="The files to show", default=patterns, options={"HIDDEN"})


def check_existing_property() -> Property:
    """Declares the `check_existing` by which a file browser warns of a file that is there."""
    return BoolProperty(description="Ask before replacing a file", default=True, options={"HIDDEN"})


def allowed_folder_property() -> Property:
    """Declares a folder that a source may read. The next file does not inherit the permission."""
    return StringProperty(
        name="Allow Folder",
        description="Another folder, whose figures, positions and textures the file may use",
        subtype="DIR_PATH",
        options=path_options("SKIP_SAVE", "SKIP_PRESET"),
    )


def allowed_folders(path: str) -> list[str]:
    """Turns the value of an `allowed_folder_property` into the API's `allow`."""
    return [bpy.path.abspath(path)] if path else []
