"""The choices of Benesh signs and Laban symbols, for both the sidebar and the operators.

A .blend file stores a choice by its place in the list, so new ones go at the end.
"""

from collections.abc import Iterable

from bpy.props import EnumProperty, FloatProperty

from ...notation.laban.vocabulary import DIRECTIONS, LEVELS
from .common import EnumItem, Property


def identifier_of(words: str) -> str:
    """Spells a notation's words as Blender spells a choice: "left arm" is "LEFT_ARM"."""
    return words.upper().replace(" ", "_").replace("-", "_")


def enum_items(identifiers: Iterable[str], description: str) -> list[EnumItem]:
    return [(each, each.replace("_", " ").title(), description) for each in identifiers]


def benesh_sign_items(*parts: str) -> list[EnumItem]:
    """Returns a choice for the left and the right of each part, such as "LHAND" and "RHAND"."""
    items = []
    for part in parts or ("hand", "elbow", "knee", "foot"):
        for side in ("left", "right"):
            letter = side[0].upper()
            tooltip = f"Click the stave to place the {side} {part}"
            items.append((f"{letter}{part.upper()}", f"{letter} {part.title()}", tooltip))
    return items


def benesh_depth_property(description: str, default: str) -> Property:
    items = [
        ("BEHIND", "Behind", "Behind the body"),
        ("LEVEL", "Level", "In the plane of the body"),
        ("FRONT", "Front", "In front of the body"),
    ]
    return EnumProperty(name="Depth", description=description, items=items, default=default)


# By its choice, the azimuth of each Laban direction. "Place" is straight up or down, and has none.
LABAN_AZIMUTHS = {"PLACE": None} | {identifier_of(name): each for name, each in DIRECTIONS.items()}
# By its choice, the sign of each turn's angle.
LABAN_TURNS = {"TURN_LEFT": -1, "TURN_RIGHT": 1}


def laban_shape_property(*first_items: EnumItem) -> Property:
    items = [
        *first_items,
        *enum_items(LABAN_AZIMUTHS, "A step in a support column, and elsewhere a gesture"),
        *enum_items(LABAN_TURNS, "A pivot in a support column, and elsewhere a twist"),
        ("JUMP", "Jump", "The dancer is in the air"),
    ]
    return EnumProperty(name="Symbol", description="What the symbol says", items=items)


def laban_level_property() -> Property:
    items = enum_items(map(str.upper, LEVELS), "The level of a direction")
    return EnumProperty(name="Level", description="Of a direction", items=items, default="MIDDLE")


def laban_degrees_property() -> Property:
    return FloatProperty(name="Degrees", description="Of a turn", default=90, min=1, max=3600)
