"""Makes an ordinary .blend file, which is whole by itself and holds no path of this machine.

This file is also run alone in a fresh Blender, so it imports nothing of the package.
"""

import re
from pathlib import Path, PureWindowsPath

import bpy
from bpy.types import ID, Image

_LONGEST_PATH = 1023  # In bytes. Blender's fields for a path hold no more.
# Besides images, these kinds of data-block refer to external files.
_FILE_USER_COLLECTIONS = ("sounds", "fonts", "movieclips", "volumes", "cache_files")


def resave(library: str, path: str, text_paths: dict[str, str]) -> None:
    """Open a library of one scene, and save it to `path` with the window that a library lacks.

    `text_paths` gives the file path of each text data-block by name. Any other text gets none.
    """
    bpy.ops.wm.open_mainfile(filepath=library, load_ui=False, use_scripts=False)
    for linked_library in bpy.data.libraries:
        for block in linked_library.users_id:
            block.make_local()
    bpy.data.batch_remove(list(bpy.data.libraries))
    for image in bpy.data.images:
        pack_image(image)
    for collection_name in _FILE_USER_COLLECTIONS:
        for file_user in getattr(bpy.data, collection_name):
            _keep_file_name_only(file_user)
    for text in bpy.data.texts:
        text.filepath = text_paths.get(text.name, "")
    _reset_file_browsers()
    bpy.ops.wm.save_as_mainfile(filepath=path, compress=True, relative_remap=False)


def pack_image(image: Image, name: str = "") -> None:
    """Pack an image's file into the .blend, under its own name or this one, with no folder."""
    if image.source not in ("FILE", "TILED"):
        _keep_file_name_only(image)
        return
    if not image.packed_file and image.size[0]:  # An image whose file is missing has no size.
        image.pack()
    suffix = PureWindowsPath(image.filepath_raw).suffix or f".{image.file_format.lower()}"
    stem = re.sub(r'[\\/:*?"<>|]', "_", name or image.name).removesuffix(suffix)
    tile_token = ".<UDIM>" if image.source == "TILED" else ""
    path = f"//{stem}{tile_token}{suffix}"
    _overwrite_path(image, "filepath_raw", path)
    for packed_file in image.packed_files:
        tile_path = path.replace("<UDIM>", str(packed_file.tile_number))
        _overwrite_path(packed_file, "filepath", tile_path)


def _keep_file_name_only(block: ID) -> None:
    """Pack the block's file if Blender can, and drop the folder from its path."""
    field = "filepath_raw" if hasattr(block, "filepath_raw") else "filepath"
    path = getattr(block, field)
    if path in ("", "<builtin>"):
        return
    if hasattr(block, "pack") and not getattr(block, "packed_file", None) and Path(path).is_file():
        block.pack()
    # Windows' rules for a path take either kind of slash.
    _overwrite_path(block, field, f"//{PureWindowsPath(path).name}")


def _reset_file_browsers() -> None:
    """Point the file browsers away from the user's home folder, which a new Blender shows."""
    areas = [area for screen in bpy.data.screens for area in screen.areas]
    for area in areas:
        for space in area.spaces:
            params = getattr(space, "params", None) if space.type == "FILE_BROWSER" else None
            if params:
                params.directory = b"_" * _LONGEST_PATH  # See `_overwrite_path`.
                params.directory = b"//"


def _overwrite_path(owner: bpy.types.bpy_struct, field: str, path: str) -> None:
    """Set a path, and leave no trace of the old one.

    Blender saves the whole buffer, with whatever a longer path has left after a shorter one.
    """
    if getattr(owner, field) != path:
        setattr(owner, field, "_" * _LONGEST_PATH)
        setattr(owner, field, path)
