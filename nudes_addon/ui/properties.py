"""Properties that several operators have."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ..api.arguments import SKINS, rig_of
from ..problems import UsageError, quoted, suggestion
from .base import selected_figure


def skin_property(default: str) -> Any:
    items = [(skin, skin.title(), description) for skin, description in SKINS.items()]
    return EnumProperty(
        name="Skin", description="The surface that a figure wears", items=items, default=default
    )


def hands_property(**more: Any) -> Any:
    description = "Give a human figure fingers, which take hand shapes and close in a hold"
    return BoolProperty(name="Hands", description=description, **more)


def face_property(**more: Any) -> Any:
    description = "Give a human figure a face, which shows emotion, speaks, blinks and looks"
    return BoolProperty(name="Face", description=description, **more)


def scale_property() -> Any:
    return FloatProperty(
        name="Scale",
        description="Metres to a NUDES unit",
        default=0.001,
        min=1e-6,
        max=1e3,
        soft_min=1e-4,
        soft_max=0.1,
        step=1,
        precision=4,
    )


def distribution_property() -> Any:
    paces = {
        "QUADRATIC": "Eased at both ends",
        "LINEAR": "Steady",
        "ACCELERATE": "Speeding up",
        "DECELERATE": "Slowing down",
        "CUBIC": "Eased more",
        "REPEAT": "The whole action in every frame",
    }
    items = [(name, name.title(), pace) for name, pace in paces.items()]
    return EnumProperty(
        name="Pace",
        description="How it is spread over its frames",
        items=items,
        options={"SKIP_SAVE"},
    )


def axis_property(default: str) -> Any:
    ways = {"X": "From side to side", "Y": "Upright, or along a limb", "Z": "From back to front"}
    items = [(axis, axis, way) for axis, way in ways.items()]
    return EnumProperty(
        name="Axis", description="What it turns about", items=items, default=default
    )


def _part_names(operator: Any, context: Any, text: str) -> tuple[str, ...]:
    return rig_of(selected_figure(context)).rest.figure.parts


def part_property(name: str, description: str) -> Any:
    return StringProperty(
        name=name, description=description, search=_part_names, options={"SKIP_SAVE"}
    )


def object_property(name: str, description: str, *kinds: str) -> Any:
    def names(operator: Any, context: Any, text: str) -> list[str]:
        return [each.name for each in context.scene.objects if not kinds or each.type in kinds]

    return StringProperty(name=name, description=description, search=names, options={"SKIP_SAVE"})


def named(what: str, name: str, among: Any) -> Any:
    """What a property names, or None if it is empty."""
    if name and name not in among:
        raise UsageError(f"there is no {what} {quoted(name)}{suggestion(name, among.keys())}")
    return among[name] if name else None
