"""Commands on a figure in the scene."""

from typing import TYPE_CHECKING

from ...problems import Notice
from ..arguments import dancer_of
from .reload import followed

if TYPE_CHECKING:
    import bpy


def command(figure: "bpy.types.Object", lines: str, *, overwrite: bool = False) -> list[Notice]:
    """Performs NUDES lines, in scene frames, over what the figure does, and gives their warnings.

    They are added to its edits, or to its later commands where they lie over generated motion.
    It refuses to replace keys that were edited by hand, unless told to `overwrite` them.
    """
    rig = dancer_of(figure)
    from ...blender.collisions.import_fix import refresh_fix
    from ...blender.commands.first_command import begun
    from ...blender.commands.perform import add_command

    with begun(rig) as source:
        notices = add_command(source, lines.strip() + "\n", overwrite)
    return notices + refresh_fix(rig.object) + followed(source)
