"""Where the user's own presets are kept: figures, poses, bone maps and expressions."""

from pathlib import Path

import bpy

from ..notation.stage.figures import DEFAULT_FIGURE, built_in_figures
from ..problems import UsageError

# This is "nudes_addon", or "bl_ext.<repository>.nudes_addon" once it is installed.
_ROOT_PACKAGE = __name__.rpartition(".ui.")[0]
_NOT_IN_FILE_NAMES = set('/\\:*?"<>|')


def user_folder(kind: str) -> Path:
    """Returns the folder for one kind of preset, outside the one that an upgrade replaces."""
    if _ROOT_PACKAGE.startswith("bl_ext."):
        return Path(bpy.utils.extension_path_user(_ROOT_PACKAGE, path=kind))
    return Path(bpy.utils.user_resource("CONFIG", path=f"nudes_{kind}"))


def preset_path(kind: str, name: str, suffix: str) -> Path:
    """Returns the file of a preset, and refuses a name that some system could not give a file."""
    if not name.strip(" .") or set(name) & _NOT_IN_FILE_NAMES:
        raise UsageError('give the preset a name, without any of / \\ : * ? " < > |')
    return user_folder(kind) / f"{name.strip()}{suffix}"


def known_figures() -> dict[str, Path]:
    """Returns each figure's script by name: the default, the other built-in ones, the user's."""
    built_in = built_in_figures()
    saved = {path.stem: path for path in sorted(user_folder("figures").glob("*.[nN]"))}
    return {DEFAULT_FIGURE: built_in[DEFAULT_FIGURE]} | built_in | saved


def figure_path(figure: str) -> str:
    """Resolves a name or a path for the API, which knows neither the user's folder nor "//"."""
    return str(known_figures().get(figure) or bpy.path.abspath(figure))
