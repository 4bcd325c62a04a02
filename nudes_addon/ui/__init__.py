"""Operators, menus and panels: thin wrappers over the API."""

from typing import Any

import bpy

from ..cli import main
from . import adding, duplicates, exporters, figures, importers, sidebar

_CLASSES: tuple[Any, ...] = (
    *importers.CLASSES,
    *exporters.CLASSES,
    *adding.CLASSES,
    *figures.CLASSES,
    *sidebar.CLASSES,
)
_MENUS: tuple[tuple[Any, Any], ...] = (
    (bpy.types.TOPBAR_MT_file_import, importers.draw_menu),
    (bpy.types.TOPBAR_MT_file_export, exporters.draw_menu),
    (bpy.types.VIEW3D_MT_add, adding.draw_menu),
)
_commands: list[Any] = []


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    for menu, draw in _MENUS:
        menu.append(draw)
    bpy.app.handlers.depsgraph_update_post.append(duplicates.keep_apart)
    # Only the application dispatches commands, and the bpy module crashes at exit if it has one.
    if bpy.app.binary_path:
        _commands.append(bpy.utils.register_cli_command("nudes", main))


def unregister() -> None:
    while _commands:
        bpy.utils.unregister_cli_command(_commands.pop())
    bpy.app.handlers.depsgraph_update_post.remove(duplicates.keep_apart)
    for menu, draw in reversed(_MENUS):
        menu.remove(draw)
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
