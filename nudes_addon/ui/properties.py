"""Properties that several operators have."""

from typing import Any

from bpy.props import EnumProperty, FloatProperty

from ..api.arguments import SKINS


def skin_property(default: str) -> Any:
    items = [(skin, skin.title(), description) for skin, description in SKINS.items()]
    return EnumProperty(
        name="Skin", description="The surface that a figure wears", items=items, default=default
    )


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
