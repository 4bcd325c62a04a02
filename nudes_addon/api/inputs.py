"""Reading a file, and building it in the scene."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..files import read_text
from ..loading import need_blender
from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..notation.formats import Settings, format_of
from ..problems import NudesError
from .arguments import File, Progress, check_scale, checked_skin, rig_of

if TYPE_CHECKING:
    from ..blender.importing import Imported

_LAST_BLENDER_FRAME = 1_048_574


def read_motion(path: File, *, progress: Progress | None = None) -> Motion:
    """Reads and performs a file. Its warnings are in the result's `notices`."""
    text = read_text(Path(path))
    return format_of(Path(path)).perform(text, os.fspath(path), Settings(progress))


def import_file(
    source: File | Motion,
    *,
    global_scale: float = 0.001,
    skin: str = "ELLIPSOID",
    frame_start: int = 1,
    keep_duration: bool = False,
    location: Sequence[float] = (0.0, 0.0, 0.0),
    onto: Any = None,
    fit_scene: bool = False,
) -> "Imported":
    """Builds a file in the current scene, or puts it `onto` a figure's object as a new action.

    On failure the scene is left as it was.
    """
    check_scale(global_scale)
    skin = checked_skin(skin)
    motion = source if isinstance(source, Motion) else read_motion(source)
    need_blender()
    from ..blender import context, importing, scenes
    from ..blender.onto import build_onto

    stretch = scenes.frame_rate() / FRAMES_PER_SECOND if keep_duration else 1.0
    motion = motion.retimed(frame_start, stretch)
    if np.abs(motion.frames).max() > _LAST_BLENDER_FRAME:
        raise NudesError(f"Blender's frames end at {_LAST_BLENDER_FRAME:,}", motion.source)
    rig = None if onto is None else rig_of(onto)
    with context.transaction():
        if rig:
            imported = build_onto(motion, rig)
        else:
            imported = importing.build(motion, global_scale, np.array(location, dtype=float), skin)
    if fit_scene:
        scenes.fit_scene([imported])
    return imported
