"""Makes an ordinary .blend file, which is whole by itself and holds no path of this machine.

This file is also run alone in a fresh Blender, so it imports nothing of the package.
"""

import re
from pathlib import Path, PureWindowsPath
from typing import Any

import bpy

_LONGEST_PATH = 1023  # bytes, in any of Blender's fields for one
_WITH_FILES = ("sounds", "fonts", "movieclips", "volumes", "cache_files")


def resave(library: str, path: str, text_paths: dict[str, str]) -> None:
    """Opens a library of one scene, and saves it with the window that a library lacks."""
    bpy.ops.wm.open_mainfile(filepath=library, load_ui=False, use_scripts=False)
    for linked in bpy.data.libraries:
        for block in linked.users_id:
            block.make_local()
    bpy.data.batch_remove(list(bpy.data.libraries))
    for image in bpy.data.images:
        pack_image(image)
    for kind in _WITH_FILES:
        for block in getattr(bpy.data, kind):
            _keep_name_only(block)
    for text in bpy.data.texts:
        text.filepath = text_paths.get(text.name, "")
    _leave_home_folder()
    bpy.ops.wm.save_as_mainfile(filepath=path, compress=True, relative_remap=False)


def pack_image(image: Any) -> None:
    """Holds an image's file in the .blend, under a name that is its own and has no folder."""
    if image.source not in ("FILE", "TILED"):
        _keep_name_only(image)
        return
    if not image.packed_file and image.size[0]:  # a missing file has no size
        image.pack()
    suffix = PureWindowsPath(image.filepath_raw).suffix or f".{image.file_format.lower()}"
    stem = re.sub(r'[\\/:*?"<>|]', "_", image.name).removesuffix(suffix)
    name = f"//{stem}{'.<UDIM>' if image.source == 'TILED' else ''}{suffix}"
    _replace_path(image, "filepath_raw", name)
    for packed in image.packed_files:
        _replace_path(packed, "filepath", name.replace("<UDIM>", str(packed.tile_number)))


def _keep_name_only(block: Any) -> None:
    """Windows' rules for a path take either kind of slash."""
    field = "filepath_raw" if hasattr(block, "filepath_raw") else "filepath"
    if (path := getattr(block, field)) not in ("", "<builtin>"):
        if hasattr(block, "pack") and not block.packed_file and Path(path).is_file():
            block.pack()
        _replace_path(block, field, f"//{PureWindowsPath(path).name}")


def _leave_home_folder() -> None:
    """The file browsers of a new Blender show the user's home folder."""
    areas = (area for screen in bpy.data.screens for area in screen.areas)
    for space in (space for area in areas for space in area.spaces):
        if space.type == "FILE_BROWSER" and (browsing := getattr(space, "params", None)):
            browsing.directory = b"_" * _LONGEST_PATH
            browsing.directory = b"//"


def _replace_path(owner: Any, field: str, path: str) -> None:
    """Blender saves a whole field, with whatever a longer path has left after a shorter one."""
    if getattr(owner, field) != path:
        setattr(owner, field, "_" * _LONGEST_PATH)
        setattr(owner, field, path)
