"""Everything that a person sees and clicks in Blender, and its registration.

The operators are thin, and mostly call `api`, and the panels only lay operators and settings out.
"""

import atexit
from collections.abc import Callable
from functools import partial

import bpy

from ..blender.animation.own_layer import stop_watching
from ..blender.sources.paths import remove_save_handlers
from ..cli import main
from ..engine.face import presets as face_presets
from . import editors, handlers, operators, overlays, panels, properties
from .context import window_manager_of
from .preset_folders import user_folder

# What `unregister` has to do. Each step of `register` adds the call that reverses it.
_cleanups: list[Callable[[], object]] = []


def register() -> None:
    _register_classes()
    _register_scene_settings()
    _register_menu_entries()
    _register_handlers()
    _register_face_preset_folders()
    _register_command_line()
    if not bpy.app.background:
        _register_overlays()
        _register_file_watcher()
        _register_keymap()


def unregister() -> None:
    while _cleanups:
        cleanup = _cleanups.pop()
        cleanup()


def _register_classes() -> None:
    for package in (properties, operators, editors, panels):
        for each in package.CLASSES:
            bpy.utils.register_class(each)
            _cleanups.append(partial(bpy.utils.unregister_class, each))


def _register_scene_settings() -> None:
    for name, group in properties.SCENE_GROUPS.items():
        setattr(bpy.types.Scene, name, bpy.props.PointerProperty(type=group))
        _cleanups.append(partial(delattr, bpy.types.Scene, name))


def _register_menu_entries() -> None:
    for menu, draw in panels.MENU_ENTRIES:
        menu.append(draw)
        _cleanups.append(partial(menu.remove, draw))


def _register_handlers() -> None:
    after_update = bpy.app.handlers.depsgraph_update_post
    for listed, handler in (
        (after_update, handlers.separate_duplicates),
        (after_update, handlers.find_own_layers),
        (bpy.app.handlers.load_post, handlers.find_own_layers),
    ):
        listed.append(handler)
        _cleanups.append(partial(listed.remove, handler))
    _cleanups.append(stop_watching)
    _cleanups.append(remove_save_handlers)


def _register_face_preset_folders() -> None:
    """Tells the engine, which knows nothing of Blender, where the user's own presets are."""
    for kind in face_presets.SUFFIXES:
        face_presets.USER_FOLDERS[kind] = user_folder(kind)
    _cleanups.append(face_presets.USER_FOLDERS.clear)


def _register_command_line() -> None:
    # Only the application dispatches commands, and the bpy module crashes at exit if it has one.
    if bpy.app.binary_path:
        command = bpy.utils.register_cli_command("nudes", main)
        _cleanups.append(partial(bpy.utils.unregister_cli_command, command))
    else:
        # The module hangs as a script ends, if the add-on is still registered.
        atexit.register(unregister)
        _cleanups.append(partial(atexit.unregister, unregister))


def _register_overlays() -> None:
    view = bpy.types.SpaceView3D
    for draw in (*overlays.DRAW_HANDLERS, editors.draw_score):
        handle = view.draw_handler_add(draw, (), "WINDOW", "POST_PIXEL")
        _cleanups.append(partial(view.draw_handler_remove, handle, "WINDOW"))


def _register_file_watcher() -> None:
    bpy.app.timers.register(handlers.follow_files, persistent=True)
    _cleanups.append(partial(bpy.app.timers.unregister, handlers.follow_files))


def _register_keymap() -> None:
    """Sends clicks and Ctrl-clicks to the score editor, which passes on those that miss it."""
    configuration = window_manager_of(bpy.context).keyconfigs.addon
    assert configuration, "Blender has one whenever it has a window"
    items = configuration.keymaps.new(name="3D View", space_type="VIEW_3D").keymap_items
    for ctrl in (False, True):
        item = items.new("nudes.score_click", "LEFTMOUSE", "PRESS", ctrl=ctrl)
        _cleanups.append(partial(items.remove, item))
