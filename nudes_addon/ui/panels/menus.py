"""The add-on's menus, and its entries in Blender's own."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.types import Context, Header, Menu

from ...notation.formats import FORMATS
from ..context import layout_of
from ..operators.files.import_formats import import_idname
from ..preset_folders import known_figures
from ..selection import source_in_context


class NUDES_MT_add_figure(Menu):
    bl_label = "NUDES Figure"

    def draw(self, context: Context) -> None:
        layout = layout_of(self)
        layout.operator_context = "INVOKE_REGION_WIN"
        for name in known_figures():
            label = name[:1].upper() + name[1:]
            layout.operator("nudes.add_figure", text=label, translate=False).figure = name
        layout.separator()
        layout.operator("nudes.add_figure", text="From Script...", icon="FILE").figure = ""


class NUDES_MT_import(Menu):
    bl_label = "Import"

    def draw(self, context: Context) -> None:
        layout_of(self).operator_context = "INVOKE_REGION_WIN"
        _draw_import_entries(self, context)


def _draw_import_entries(menu: Menu, context: Context) -> None:
    for notation in FORMATS:
        label = f"{notation.label} ({', '.join(notation.suffixes)})"
        layout_of(menu).operator(import_idname(notation), text=label)


def _draw_export_entries(menu: Menu, context: Context) -> None:
    layout = layout_of(menu)
    layout.operator("nudes.export_page", text="Page to Practise From (.html)")
    layout.operator("nudes.notate", text="Movement as a Score (.ben, .laban, .lbn, .ewmn, .n)")
    layout.operator("nudes.print_score", text="Score Pages (.pdf, .svg)")
    layout.operator("nudes.export_figures", text="Figures for a Game (.glb, .fbx)")


def _draw_add_entry(menu: Menu, context: Context) -> None:
    layout_of(menu).menu("NUDES_MT_add_figure", icon="OUTLINER_OB_ARMATURE")


def _draw_reload_button(footer: Header, context: Context) -> None:
    shows_text = getattr(context.space_data, "text", None)
    if shows_text and source_in_context(context):
        layout_of(footer).operator("nudes.reload", text="Reload Figure", icon="FILE_REFRESH")


# Each of Blender's menus and footers, and the function that is appended to it. The stubs give
# these classes no common base with `append`.
MENU_ENTRIES: tuple[tuple[Any, Callable[..., None]], ...] = (
    (bpy.types.TOPBAR_MT_file_import, _draw_import_entries),
    (bpy.types.TOPBAR_MT_file_export, _draw_export_entries),
    (bpy.types.VIEW3D_MT_add, _draw_add_entry),
    (bpy.types.TEXT_HT_footer, _draw_reload_button),
)
