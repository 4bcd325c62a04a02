"""Commands on a figure in the scene."""

from dataclasses import replace
from typing import Any

from ..problems import Notice
from .arguments import rig_of


def command(figure: Any, lines: str, *, overwrite: bool = False) -> list[Notice]:
    """Adds NUDES lines, in scene frames, to the figure's edits, and gives their warnings.

    It refuses to replace keys that were edited by hand, unless told to `overwrite` them.
    """
    rig = rig_of(figure)
    from ..blender.editing.beginning import begun
    from ..blender.editing.updating import update

    with begun(rig) as source:
        earlier = source.edits.as_string()
        edits = earlier + "\n" * bool(earlier and not earlier.endswith("\n")) + lines.strip() + "\n"
        recipe = replace(source.state.recipe, text=source.text.as_string())
        return update(source, recipe, edits, overwrite)
