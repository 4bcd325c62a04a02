"""Makes a job's pictures in this process."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...files import replacing
from ...geometry.arrays import length
from ...loading import need_blender
from ...motion.company import floor_tracks
from ...notation.recordings.perform import CAPTURES
from .job import Job
from .layout import Layout, Patch, Renderer, View

_METRES_PER_UNIT = 0.001
# The camera stands this many widths of its view beyond the farthest part. The studio has a floor,
# and a parallel camera that looks down must stand far back to be wholly above that.
_CAMERA_SETBACK = 1
_STUDIO_CAMERA_SETBACK = 15


def make_pictures(job: Job, times: list[float], folder: Path) -> Iterator[float]:
    """Write the picture of each time to the folder, and yield the time once its file is whole."""
    if job.suffix != ".svg":
        need_blender()
    with ExitStack() as stack:
        layout = Layout(job)
        renderer = None
        if not job.look.is_lines:
            renderer = stack.enter_context(_scene_renderer(job, layout.panel_size))
        for time in times:
            with replacing(folder / job.file_name(time)) as scratch:
                if job.suffix == ".svg":
                    scratch.write_text(layout.svg(time), encoding="utf-8")
                else:
                    from .media import write_png

                    write_png(layout.pixels(time, renderer), scratch)
            yield time


@contextmanager
def _scene_renderer(job: Job, size: tuple[int, int]) -> Iterator[Renderer]:
    """Put the job's figures alone in a scratch scene, and yield a function that renders them."""
    from ..figures.floor_tracks import add_track
    from ..scenes import scratch_scene
    from . import scene_setup, snapshots

    motion = job.motion
    is_studio = job.look.style == "studio"
    scale = job.staging.scale if job.staging else _METRES_PER_UNIT
    setback = _STUDIO_CAMERA_SETBACK if is_studio else _CAMERA_SETBACK
    with scratch_scene("render", job.rate) as scene, tempfile.TemporaryDirectory() as folder_name:
        folder = Path(folder_name)
        if job.staging:
            snapshots.unpack(job.staging.blend, folder / "seen.blend", motion, scale, scene)
        else:
            _build_figures(job, job.look.chosen_skin, folder)
        if job.look.floor_track:
            for title, points in floor_tracks(motion):
                add_track(title, points, scale, scene.collection)
        if is_studio:
            scene_setup.set_studio(scene, motion, size, scale)
        else:
            scene_setup.set_look(scene, motion, size)
        bounds = np.array(motion.ellipsoids().bounds())

        def render(time: float, view: View) -> Patch:
            farthest = float(length(np.abs(bounds - view.centre).max(axis=0)))
            distance = farthest + view.width * setback
            if not is_studio:
                return scene_setup.photograph_closely(scene, time, view, distance, scale, folder)
            scene_setup.aim_camera(scene, view, distance, scale)
            return Patch((0, 0), scene_setup.photograph(scene, time, folder))

        yield render


def _build_figures(job: Job, skin: str, folder: Path) -> None:
    """Build the motion in the current scene. The job's textures are written to the folder."""
    from ...notation.sources.recipe import Recipe
    from ..figures import scene_builder

    copies = {}
    for index, (original, contents) in enumerate(job.images.items()):
        copy = folder / f"{index}{Path(original).suffix}"
        copy.write_bytes(contents)
        copies[original] = str(copy)
    textures = [texture._replace(image=copies[texture.image]) for texture in job.motion.textures]
    motion = replace(job.motion, textures=tuple(textures))

    source = Path(motion.source)
    if source.suffix.lower() in CAPTURES:  # A scene keeps a recording as a script.
        source = source.with_suffix(".n")
    recipe = Recipe(str(source), "", job.rate)
    look = job.look
    scene_builder.build(motion, _METRES_PER_UNIT, np.zeros(3), skin, recipe, look.hands, look.face)
