"""Writing tables, Blender files, pictures and videos."""

import itertools
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from ..files import read_text, replacing
from ..loading import need_blender
from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..notation.settings import ScoreOptions, Settings
from ..notation.table import write_table
from ..problems import Notice, NudesError, UsageError, listed
from .arguments import File, Progress
from .inputs import import_file, read_motion
from .printing import PRINTED, print_score

if TYPE_CHECKING:
    from ..blender.importing import Imported

_PICTURE_SIZE = (720, 720)


def convert(
    source: File,
    target: File,
    *,
    skin: str = "ELLIPSOID",
    fps: float = FRAMES_PER_SECOND,
    keep_duration: bool = False,
    paper: str = "A4",
    draw_figure: bool = False,
    **options: Unpack[ScoreOptions],
) -> list[Notice]:
    """Writes an ellipsoid table (.csv), a Blender file (.blend) or a score's pages (.svg, .pdf).

    Gives the warnings.
    """
    suffix = _ending(source, target, (".csv", ".blend", *PRINTED))
    if suffix in PRINTED:
        return print_score(
            read_text(Path(source)),
            Path(source),
            Path(target),
            paper,
            draw_figure,
            Settings(**options),
        )
    motion = read_motion(source, fps=fps, **options)
    if suffix == ".csv":
        with replacing(Path(target)) as scratch:
            write_table(motion, scratch)
        return motion.notices
    with _staged(motion, _PICTURE_SIZE, fps, skin, keep_duration) as (scene, imported):
        from ..blender.scenes import save_scene

        with replacing(Path(target)) as scratch:
            save_scene(scene, scratch)
    return imported.notices


def render(
    source: File,
    target: File,
    *,
    frame: int | None = None,
    size: tuple[int, int] = _PICTURE_SIZE,
    skin: str = "ELLIPSOID",
    fps: float = FRAMES_PER_SECOND,
    keep_duration: bool = False,
    progress: Progress | None = None,
    **options: Unpack[ScoreOptions],
) -> list[Notice]:
    """Renders a video (.mp4) or pictures (.png), and gives the warnings.

    Pictures need one `frame`, or `####` in the name for each frame's number.
    """
    is_video = _ending(source, target, (".png", ".mp4")) == ".mp4"
    if not all(4 <= side <= 16384 and not (is_video and side % 2) for side in size):
        raise UsageError("each side of the size must be from 4 to 16384, and even for a video")
    motion = read_motion(source, fps=fps, **options)
    with _staged(motion, size, fps, skin, keep_duration) as (scene, imported):
        from ..blender.rendering import render_picture, render_video

        frames = _chosen_frames(scene, frame, motion)
        counter = itertools.count(1)

        def frame_done() -> None:
            if progress:
                progress(next(counter) / len(frames))

        if is_video:
            with replacing(Path(target)) as scratch:
                render_video(scene, frames, scratch, frame_done)
        else:
            for number, path in _picture_names(Path(target), frames).items():
                with replacing(path) as scratch:
                    render_picture(scene, number, scratch)
                frame_done()
    return imported.notices


def _ending(source: File, target: File, endings: tuple[str, ...]) -> str:
    path = Path(target)
    if path.suffix.lower() not in endings:
        raise UsageError(f"the output's name must end in {listed(endings)}", str(path))
    if os.path.realpath(path) == os.path.realpath(source):
        raise UsageError("the output would replace the input", str(path))
    return path.suffix.lower()


@contextmanager
def _staged(
    motion: Motion, size: tuple[int, int], fps: float, skin: str, keep_duration: bool
) -> Iterator[tuple[Any, "Imported"]]:
    """The motion alone in a scene that is ready to render."""
    need_blender()
    from ..blender.rendering import set_look
    from ..blender.scenes import scratch_scene

    with scratch_scene(Path(motion.source).stem, fps) as scene:
        imported = import_file(motion, skin=skin, keep_duration=keep_duration, fit_scene=True)
        set_look(scene, motion, size)
        if len(motion.frames) > 1 and not keep_duration:
            scene.frame_step = math.ceil(np.diff(motion.frames).min())  # a negative SPEED skips
        yield scene, imported


def _chosen_frames(scene: Any, frame: int | None, motion: Motion) -> range:
    if frame is None:
        return range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    if not scene.frame_start <= frame <= scene.frame_end:
        film = f"{scene.frame_start} to {scene.frame_end}"
        raise NudesError(f"there is no frame {frame}: the film runs from {film}", motion.source)
    return range(frame, frame + 1)


def _picture_names(pattern: Path, frames: range) -> dict[int, Path]:
    marks = re.fullmatch(r"(.*?)(#+)([^#]*)", pattern.name)
    if marks is None:
        if len(frames) > 1:
            raise UsageError(
                f"the film has {len(frames)} frames: choose one, or put #### in the name",
                str(pattern),
            )
        return {frames[0]: pattern}
    before, digits, after = marks.groups()
    return {n: pattern.with_name(f"{before}{n:0{len(digits)}}{after}") for n in frames}
