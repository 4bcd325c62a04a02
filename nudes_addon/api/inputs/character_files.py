"""Measures a character that is in a file, so that a score can be danced for its body."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...body.rest import Rest
from ...loading import need_blender
from ...motion.motion import FRAMES_PER_SECOND
from ...problems import NudesError
from ..arguments import dancer_of

if TYPE_CHECKING:
    from ...blender.rig.rig import Rig


def loaded(path: Path) -> "Rig":
    """Adds the character in a file to the scene, and measures it."""
    from ...blender.characters import characters
    from ...blender.typed import current_scene

    armature = characters.load(path, current_scene())
    try:
        return dancer_of(armature)
    except NudesError as error:
        raise NudesError(error.message, str(path)) from None


def measured_character(path: Path) -> Rest:
    """Returns the body of the character in a file, and leaves the scene as it is."""
    if not path.is_file():
        raise NudesError("there is no such file", str(path))
    return _measured(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _measured(path: Path, _changed: int) -> Rest:
    """The time at which the file was changed keeps an old measure from being used again."""
    need_blender()
    from ...blender.scenes import scratch_scene

    with scratch_scene(path.stem, FRAMES_PER_SECOND):
        return loaded(path).rest
