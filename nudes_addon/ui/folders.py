"""Where the user's own presets are kept."""

from pathlib import Path

import bpy

from ..problems import UsageError

_ADD_ON = __name__.rsplit(".", 2)[0]


def user_folder(kind: str) -> Path:
    """An extension's own folder is replaced by each upgrade, so these go elsewhere."""
    if _ADD_ON.startswith("bl_ext."):
        return Path(bpy.utils.extension_path_user(_ADD_ON, path=kind))
    return Path(bpy.utils.user_resource("CONFIG", path=f"nudes_{kind}"))


def preset_path(kind: str, name: str, suffix: str) -> Path:
    if not name.strip(" .") or set(name) & set('/\\:*?"<>|'):
        raise UsageError('give the preset a name, without any of / \\ : * ? " < > |')
    return user_folder(kind) / f"{name.strip()}{suffix}"
