"""Writing tables, Blender files, files for other programs and printed pages."""

import math
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ..files import check_output, protecting, read_text, replacing, write_score
from ..loading import need_blender
from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..notation.captured import CAPTURES
from ..notation.settings import ReadOptions, Settings
from ..notation.table import write_table
from ..problems import Notice, UsageError
from ..rendering.options import Look
from .arguments import File, checked_ending
from .exporting import EXPORTED, export
from .importing import import_file
from .inputs import read_motion, unshown
from .printing import PRINTED, Layout, print_score
from .retargeting import convert_onto
from .transcribing import WRITTEN, transcribed


def convert(
    source: File,
    target: File,
    *,
    skin: str = "ELLIPSOID",
    hands: bool = False,
    face: bool = False,
    fps: float = FRAMES_PER_SECOND,
    keep_duration: bool = False,
    paper: str = "A4",
    draw_figure: bool = False,
    floor_track: bool = False,
    fix_collisions: bool = False,
    detail: float | None = None,
    onto: File | None = None,
    overwrite: bool = False,
    **options: Unpack[ReadOptions],
) -> list[Notice]:
    """Writes an ellipsoid table (.csv), a Blender file (.blend) or a score's pages (.svg, .pdf).

    Or it writes the figures for other programs (.glb, .fbx, .bvh), a score (.ben, .laban, .lbn), a
    script (.n) or a robot's gesture (.json). `detail`, from 0 to 1, is that of a score that is
    written from movement. `onto` is the file of a character, which takes the figure's place.
    Gives the warnings.
    """
    with protecting(source, onto):
        check_output(Path(target), overwrite)
        moving = {"keep_duration": keep_duration, "fix_collisions": fix_collisions}
        if onto is not None:
            checked_ending(target, (".blend", ".glb", ".fbx"))
            motion = read_motion(source, fps=fps, **options)
            return convert_onto(motion, Path(onto), Path(target), fps, **moving)
        suffix = checked_ending(target, (".csv", ".blend", *EXPORTED, *PRINTED, *WRITTEN))
        if suffix in WRITTEN:
            text, notices = transcribed(
                Path(source), Path(target), Settings(fps=fps, **options), detail
            )
            return notices + write_score(Path(target), text, overwrite)
        if suffix in PRINTED:
            if Path(source).suffix.lower() in CAPTURES:
                raise UsageError(
                    "convert a recording to .ben or .laban, and print that", str(source)
                )
            return print_score(
                read_text(Path(source)),
                Path(source),
                Path(target),
                Layout(paper, draw_figure, floor_track),
                Settings(**options),
            )
        motion = read_motion(
            source, fps=fps, fix_collisions=fix_collisions and suffix == ".csv", **options
        )
        if suffix == ".csv":
            with replacing(Path(target)) as scratch:
                write_table(motion, scratch)
            return motion.notices + unshown(motion, why="a table holds only ellipsoids")
        building: dict[str, Any] = {
            "hands": hands,
            "face": face,
            "floor_track": floor_track,
        } | moving
        write = export if suffix in EXPORTED else _write_blend
        return write(motion, Path(target), skin, fps, **building)


def _write_blend(
    motion: Motion, target: Path, skin: str, fps: float, **options: Any
) -> list[Notice]:
    """`options` are those of `import_file`."""
    need_blender()
    from ..blender.rendering import set_look
    from ..blender.scenes import save_scene, scratch_scene

    with scratch_scene(Path(motion.source).stem, fps) as scene:
        imported = import_file(motion, skin=skin, fit_scene=True, **options)
        set_look(scene, motion, Look.size)
        if len(motion.frames) > 1 and not options["keep_duration"]:
            scene.frame_step = math.ceil(np.diff(motion.frames).min())  # a negative SPEED skips
        with replacing(target) as scratch:
            save_scene(scene, scratch)
    return imported.notices
