"""The NUDES tab of the 3D view's sidebar, and the entries in Blender's own menus.

The tab has four panels, in the order of the work: Open, Edit, Character and Output. Each panel
and sub-panel says in `applies` for which selections it shows.
"""

from . import (
    ballet,
    character,
    collisions,
    commands,
    edit,
    face,
    menus,
    notices,
    output,
    retarget,
    score,
    source,
)
from .menus import MENU_ENTRIES

__all__ = ["CLASSES", "MENU_ENTRIES", "PANELS"]

# Blender shows them in this order, and needs each to be registered after its parent.
PANELS = (
    source.NUDES_PT_open,
    source.NUDES_PT_source,
    edit.NUDES_PT_edit,
    score.NUDES_PT_stave,
    score.NUDES_PT_travel,
    score.NUDES_PT_staff,
    ballet.NUDES_PT_exercise,
    commands.NUDES_PT_commands,
    commands.NUDES_PT_whole_figure,
    edit.NUDES_PT_poses,
    edit.NUDES_PT_motion,
    notices.NUDES_PT_warnings,
    character.NUDES_PT_character,
    character.NUDES_PT_body,
    face.NUDES_PT_face,
    retarget.NUDES_PT_retarget,
    retarget.NUDES_PT_bone_map,
    output.NUDES_PT_output,
    output.NUDES_PT_view,
    collisions.NUDES_PT_collisions,
    output.NUDES_PT_render,
)
CLASSES: tuple[type, ...] = (
    menus.NUDES_MT_add_figure,
    menus.NUDES_MT_import,
    ballet.NUDES_MT_steps,
    collisions.NUDES_UL_collisions,
    *PANELS,
)
