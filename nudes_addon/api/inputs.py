"""Reading a file, and building it in the scene."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from ..files import read_text
from ..loading import need_blender
from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..notation.figures import Cast
from ..notation.formats import format_of
from ..notation.settings import ScoreOptions, Settings
from ..problems import NudesError
from .arguments import File, Progress, check_scale, checked_skin, rig_of

if TYPE_CHECKING:
    from ..blender.importing import Imported

_LAST_BLENDER_FRAME = 1_048_574


def read_motion(
    path: File,
    *,
    fps: float = FRAMES_PER_SECOND,
    progress: Progress | None = None,
    **options: Unpack[ScoreOptions],
) -> Motion:
    """Reads and performs a file. Its warnings are in the result's `notices`."""
    return _performed(path, Settings(progress, fps, **options))


def _performed(path: File, settings: Settings) -> Motion:
    text = read_text(Path(path))
    return format_of(Path(path)).perform(text, os.fspath(path), settings)


def read_for_scene(
    path: File, onto: Any = None, progress: Progress | None = None, **options: Unpack[ScoreOptions]
) -> Motion:
    """At the scene's frame rate, and danced by the figure that it is to go `onto`."""
    need_blender()
    from ..blender.scenes import frame_rate

    dancer = None if onto is None else Cast.of(rig_of(onto).rest)
    return _performed(path, Settings(progress, min(max(frame_rate(), 1), 1000), dancer, **options))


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
    written_keys: bool = False,
    **options: Unpack[ScoreOptions],
) -> "Imported":
    """Builds a file in the current scene, or puts it `onto` a figure's object as a new action.

    On failure the scene is left as it was.
    """
    check_scale(global_scale)
    skin = checked_skin(skin)
    motion = source if isinstance(source, Motion) else read_for_scene(source, onto, **options)
    need_blender()
    from ..blender import context, importing, scenes
    from ..blender.onto import build_onto

    rate = motion.rate or (FRAMES_PER_SECOND if keep_duration else scenes.frame_rate())
    motion = motion.retimed(frame_start, scenes.frame_rate() / rate)
    if written_keys:
        motion = motion.as_written()
    if np.abs(motion.frames).max() > _LAST_BLENDER_FRAME:
        raise NudesError(f"Blender's frames end at {_LAST_BLENDER_FRAME:,}", motion.source)
    rig = None if onto is None else rig_of(onto)
    with context.transaction():
        if rig:
            imported = build_onto(motion, rig)
        else:
            imported = importing.build(motion, global_scale, np.array(location, dtype=float), skin)
        scenes.add_markers(motion.markers)
    if fit_scene:
        scenes.fit_scene([imported])
    return imported
