"""The settings that are saved with a scene, and the properties that operators share."""

from bpy.types import PropertyGroup

from .collisions import NUDES_PG_collision, NUDES_PG_collisions, NUDES_PG_rule
from .render import NUDES_PG_render
from .sidebar import NUDES_PG_settings

CLASSES: tuple[type, ...] = (
    NUDES_PG_settings,
    NUDES_PG_rule,
    NUDES_PG_collision,
    NUDES_PG_collisions,
    NUDES_PG_render,
)

# By its name on `bpy.types.Scene`. Saved .blend files hold these names and those of the members.
SCENE_GROUPS: dict[str, type[PropertyGroup]] = {
    "nudes": NUDES_PG_settings,
    "nudes_render": NUDES_PG_render,
    "nudes_collisions": NUDES_PG_collisions,
}
