"""Operators, menus and panels: thin wrappers over the API."""

import atexit
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import bpy

from ..blender.sources.paths import remove_save_handlers
from ..cli import main
from . import (
    adding,
    axes,
    bending,
    colliding,
    commands,
    composing,
    duplicates,
    exporters,
    face_presets,
    faces,
    figures,
    grasping,
    handles,
    highlights,
    importers,
    moving,
    new_scores,
    placing,
    rendering,
    retargeting,
    settings,
    sidebar,
    staff,
    stave,
    studio,
    symbols,
    texts,
    travelling,
)

_MODULES: tuple[Any, ...] = (
    *(settings, importers, exporters, adding, figures, commands, bending, placing),
    *(texts, moving, handles, grasping, colliding, composing, travelling, studio, stave, symbols),
    *(new_scores, staff, rendering, sidebar, faces, face_presets, retargeting),
)
_MENUS: tuple[tuple[Any, Any], ...] = (
    (bpy.types.TOPBAR_MT_file_import, importers.draw_menu),
    (bpy.types.TOPBAR_MT_file_export, exporters.draw_menu),
    (bpy.types.VIEW3D_MT_add, adding.draw_menu),
    (bpy.types.TEXT_HT_footer, texts.draw_footer),
)
_undoings: list[Callable[[], object]] = []


def register() -> None:
    for each in (each for module in _MODULES for each in module.CLASSES):
        bpy.utils.register_class(each)
        _undoings.append(partial(bpy.utils.unregister_class, each))
    scene: Any = bpy.types.Scene
    groups = {"nudes": settings.NUDES_PG_settings, "nudes_render": rendering.NUDES_PG_render}
    groups["nudes_collisions"] = colliding.NUDES_PG_collisions
    for name, group in groups.items():
        setattr(scene, name, bpy.props.PointerProperty(type=group))
        _undoings.append(partial(delattr, scene, name))
    for menu, draw in _MENUS:
        menu.append(draw)
        _undoings.append(partial(menu.remove, draw))
    handlers: Any = bpy.app.handlers.depsgraph_update_post
    handlers.append(duplicates.keep_apart)
    _undoings.append(partial(handlers.remove, duplicates.keep_apart))
    _undoings.append(remove_save_handlers)
    # Only the application dispatches commands, and the bpy module crashes at exit if it has one.
    if bpy.app.binary_path:
        command = bpy.utils.register_cli_command("nudes", main)
        _undoings.append(partial(bpy.utils.unregister_cli_command, command))
    else:  # The module hangs as a script ends, if the add-on is still registered.
        atexit.register(unregister)
        _undoings.append(partial(atexit.unregister, unregister))
    if not bpy.app.background:
        _register_for_windows()


def _register_for_windows() -> None:
    view: Any = bpy.types.SpaceView3D
    for draw in (axes.draw_axes, highlights.draw_collision, stave.draw_stave, staff.draw_staff):
        handle = view.draw_handler_add(draw, (), "WINDOW", "POST_PIXEL")
        _undoings.append(partial(view.draw_handler_remove, handle, "WINDOW"))
    bpy.app.timers.register(texts.follow_files, persistent=True)
    _undoings.append(partial(bpy.app.timers.unregister, texts.follow_files))
    manager: Any = bpy.context.window_manager
    items = manager.keyconfigs.addon.keymaps.new(name="3D View", space_type="VIEW_3D").keymap_items
    for name, ctrl in product(("nudes.stave_click", "nudes.staff_click"), (False, True)):
        item = items.new(name, "LEFTMOUSE", "PRESS", ctrl=ctrl)
        _undoings.append(partial(items.remove, item))


def unregister() -> None:
    while _undoings:
        _undoings.pop()()
