"""The option that lets a source read files from outside its own folder."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ..blender.compat import path_options


def allow_property() -> Any:
    """It is never remembered, as the next file may be a stranger's."""
    return StringProperty(
        name="Allow Folder",
        description="Another folder, whose figures, positions and textures the file may use",
        subtype="DIR_PATH",
        options=path_options("SKIP_SAVE", "SKIP_PRESET"),
    )


def allowed_folders(path: str) -> list[str]:
    return [bpy.path.abspath(path)] if path else []
