"""Line drawings, half-tones, and the memory of a long film."""

import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from nudes_addon import api
from nudes_addon.blender.render.job import Job
from nudes_addon.blender.render.media import write_png
from nudes_addon.blender.render.options import Look
from nudes_addon.blender.render.pictures import make_pictures
from nudes_addon.blender.render.scene_setup import photograph, set_look
from nudes_addon.drawing.figure import halftones
from nudes_addon.geometry.arrays import Floats

from .measuring import ROOT, Result, empty_scene, seconds
from .scores import repeated_adage

_FRAME = 106
_LONG = 2000


def measure() -> Iterator[Result]:
    motion = api.read_motion(ROOT / "presets/examples/adage.ben", fps=24)
    with tempfile.TemporaryDirectory() as name:
        folder, job = Path(name), Job.of(motion, Look("hidden"), ".svg")
        empty_scene()
        api.import_file(motion, fit_scene=True)
        scene: Any = bpy.context.scene
        set_look(scene, motion, Look.size)
        shaded = partial(photograph, scene, _FRAME, folder)
        plain, dots = seconds(
            shaded, partial(halftones.diffused, 0.9 * shaded()[..., :3]), before=_nothing
        )
        yield Result(
            "the slowest half-tone of a full picture, against its shading", dots, plain, 0.2
        )

        yield _picture(motion, shaded, folder)

        _add_line_art(scene)
        frames = [float(frame) for frame in range(_FRAME, _FRAME + 20)]
        ours, theirs = seconds(
            lambda: list(make_pictures(job, frames, folder)), shaded, before=_nothing, rounds=3
        )
        yield Result(
            "a frame of hidden lines as SVG, against Line Art", ours / len(frames), theirs, 0.1
        )
        yield _memory(folder)


def _picture(motion: api.Motion, plain: Callable[[], Floats], folder: Path) -> Result:
    """Processor time, as Mesa draws on every core. The first picture also sets the scene up."""
    frames = [float(frame) for frame in range(_FRAME, _FRAME + 11)]
    job = Job.of(motion, Look(), ".png")
    ours = [time.process_time() for _ in make_pictures(job, frames, folder)]
    theirs = []
    for _ in frames:
        write_png(plain()[..., :3], folder / "plain.png")
        theirs.append(time.process_time())
    return Result(
        "processor time for a PNG with its floor, against one by Workbench's five samples",
        float(np.diff(ours).mean()),
        float(np.diff(theirs).mean()),
        0.5,
    )


def _nothing() -> None:
    pass


def _add_line_art(scene: Any) -> None:
    bpy.ops.object.grease_pencil_add(type="LINEART_SCENE")


def _memory(folder: Path) -> Result:
    """The process's own size, which counts Blender's share too."""
    (folder / "long.ben").write_text(repeated_adage(_LONG // 10 + 1), encoding="utf-8")
    sizes: list[float] = []

    def note(share: float) -> None:
        pages = int(Path("/proc/self/statm").read_text(encoding="ascii").split()[1])
        sizes.append(pages * resource.getpagesize() / 1e6)

    empty_scene()
    api.render(
        folder / "long.ben",
        folder / "long.mp4",
        style="floyd",
        skin="stick",
        size=(64, 64),
        progress=note,
    )
    note(1)
    return Result(
        f"memory after {_LONG:,} frames, against after 200", max(sizes), sizes[200], 1.1, "MB"
    )
