"""Makes a job's pictures, in this process."""

import tempfile
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...drawing.benesh.strip import BOTTOM, TOP, Strip
from ...drawing.figure import halftones, outlines
from ...drawing.marks import GREY, Mark, Stroke, Text, placed
from ...drawing.numerals import with_numerals
from ...drawing.output import raster
from ...drawing.output.svg import elements_of
from ...files import replacing
from ...geometry.arrays import Floats, length
from ...geometry.ellipsoids import Ellipsoids
from ...loading import need_blender
from ...motion import tracks
from ...motion.camera_framing import dancers_of, framed, view_turn
from ...motion.company import floor_tracks
from ...motion.motion import Camera
from ...notation.recordings.perform import CAPTURES
from .job import Job

_SCALE = 0.001
_STAVE_SHARE = 0.2  # of the picture's height
_LINES = {"stick": outlines.sticks, "outline": outlines.outlines, "hidden": outlines.visible_lines}
_Shot = tuple[Floats, Floats, float]  # OBSERVE, PLACE, and the picture's shorter side


def make_pictures(job: Job, times: list[float], folder: Path) -> Iterator[float]:
    """Each appears in the folder once it is whole, and its time is then given."""
    if job.suffix != ".svg":
        need_blender()
    with ExitStack() as stack:
        maker = Maker(job)
        camera = None if job.look.is_lines else stack.enter_context(_staged(job, maker.panel))
        for time in times:
            with replacing(folder / job.name(time)) as scratch:
                if job.suffix == ".svg":
                    scratch.write_text(maker.svg(time), encoding="utf-8")
                else:
                    from .media import write_png

                    write_png(maker.pixels(time, camera), scratch)
            yield time


@contextmanager
def _staged(job: Job, size: tuple[int, int]) -> Iterator[Callable[[float, _Shot], Floats]]:
    """The motion alone in a scene. Gives what takes a picture of it."""
    from ..figures.floor_tracks import add_track
    from ..scenes import scratch_scene
    from . import scene_setup, snapshots

    is_studio = job.look.style == "studio"
    with scratch_scene("render", job.rate) as scene, tempfile.TemporaryDirectory() as folder:
        motion, scale = job.motion, job.staging.scale if job.staging else _SCALE
        if job.staging:
            snapshots.unpack(job.staging.blend, Path(folder, "seen.blend"), motion, scale, scene)
        else:
            _build(job, job.look.skin or ("SMOOTH" if is_studio else "ELLIPSOID"), Path(folder))
        for title, points in floor_tracks(motion) if job.look.floor_track else ():
            add_track(title, points, scale, scene.collection)
        if is_studio:
            scene_setup.set_studio(scene, motion, size, scale)
        else:
            scene_setup.set_look(scene, motion, size)
        corners = np.array(motion.ellipsoids().bounds())

        def photograph(time: float, shot: _Shot) -> Floats:
            # A parallel camera that looks down must stand far back to be above the floor.
            depth = float(length(np.abs(corners - shot[1]).max(axis=0))) + shot[2] * (
                15 if is_studio else 1
            )
            scene_setup.aim(scene, *shot, depth, scale)
            return scene_setup.photograph(scene, time, Path(folder))

        yield photograph


def _build(job: Job, skin: str, folder: Path) -> None:
    """The folder is for copies of the textures."""
    from ...notation.sources.recipe import Recipe
    from ..figures import scene_builder

    copies = {old: folder / f"{n}{Path(old).suffix}" for n, old in enumerate(job.images)}
    for old, copy in copies.items():
        copy.write_bytes(job.images[old])
    textures = tuple(each._replace(image=str(copies[each.image])) for each in job.motion.textures)
    motion, path = replace(job.motion, textures=textures), Path(job.motion.source)
    is_recording = path.suffix.lower() in CAPTURES  # which a scene keeps as a script
    recipe = Recipe(str(path.with_suffix(".n") if is_recording else path), "", job.rate)
    scene_builder.build(motion, _SCALE, np.zeros(3), skin, recipe, job.look.hands, job.look.face)


class Maker:
    """Lays a picture out: a panel for each wall, a number, and the stave. Units are pixels."""

    def __init__(self, job: Job) -> None:
        self.job, (width, height), look, motion = job, job.look.size, job.look, job.motion
        self.stave_height = round(_STAVE_SHARE * height) * look.stave
        self.panel = width // max(len(look.walls), 1), height - self.stave_height
        self.pen = max(min(self.panel) / 450, 1.0)
        self.cameras = _cameras(job, self.panel[0] / self.panel[1])
        self.beats = [count.frame for count in motion.counts]
        if look.is_lines:
            self.tree = motion.figure.tree(*motion.figure.tree().middles())
            self.tracks = tracks.tracks_of(motion, self.tree)
            self.floor_tracks = floor_tracks(motion) if look.floor_track else []

    def svg(self, time: float) -> str:
        return elements_of([*self._lines(time), *self._captions(time)], self.job.look.size[1])

    def pixels(self, time: float, camera: Callable[[float, _Shot], Floats] | None) -> Floats:
        (width, height), (across, up), style = self.job.look.size, self.panel, self.job.look.style
        picture = np.ones((height, width, 3), dtype="f")
        for number, shot in enumerate(self._shots(time) if camera else ()):
            assert camera
            picture[:up, number * across : (number + 1) * across] = camera(time, shot)
        raster.draw(picture, [*([] if camera else self._lines(time)), *self._captions(time)])
        if style in ("noise", "sparkle"):
            seed = 0 if style == "noise" else 1 + round(abs(time) * 1e4)
            return halftones.scattered(halftones.grey(picture), seed)
        if style.startswith("floyd"):
            return halftones.diffused(halftones.grey(picture) if style == "floyd" else picture)
        return picture

    def _shots(self, time: float) -> Iterator[_Shot]:
        (before,), (share,) = tracks.bracket(self.job.motion.frames, np.array([time]))
        for camera in self.cameras:
            angles, place = (
                a[before] + share * (a[before + (share > 0)] - a[before]) for a in camera[:2]
            )
            yield angles, place, camera.width

    def _lines(self, time: float) -> Iterator[Mark]:
        every = tracks.stacked(self.tracks, np.array([time]))
        shown = every.colours[:, 0, 3] > 0.02
        centres, axes = (
            a[shown, 0] for a in tracks.placed(self.tree, every.turns, every.arms, every.grips)
        )
        width = self.pen * (2 if self.job.look.style == "stick" else 1)
        for number, (degrees, place, side) in enumerate(self._shots(time) if shown.any() else ()):
            view, scale = view_turn(degrees), min(self.panel) / side
            seen = scale * (centres - place) @ view.T + (self.panel[0] / 2, self.panel[1] / 2, 0)
            shape = Ellipsoids(seen, view @ axes, scale * every.sizes[shown, 0])
            lines = (Stroke(line, width) for line in _LINES[self.job.look.style](shape, self.panel))
            ways = (
                scale * (way - place) @ view[:2].T + np.divide(self.panel, 2)
                for _, way in self.floor_tracks
            )
            dotted = [
                Stroke([(x, y), (x + 0.01, y)], 1.5 * width, GREY)
                for way in ways
                for x, y in way[::3].tolist()
                if 0 < x < self.panel[0] and y > 0
            ]
            yield from placed([*dotted, *lines], (number * self.panel[0], self.stave_height))

    def _captions(self, time: float) -> Iterator[Mark]:
        look, marks = self.job.look, list[Mark]()
        if look.numbering != "none":
            text, size = f"{time // 1:.0f}", max(min(self.panel) / 30, 9)
            if look.numbering == "bar":
                count = self.job.motion.counts[max(bisect_right(self.beats, time + 0.5) - 1, 0)]
                text = f"{count.bar}:{count.beat // 1:.0f}"
            marks.append(Text((size, self.stave_height + size), text, size))
        if look.stave:
            space = self.stave_height / (TOP - BOTTOM)
            strip = Strip.about(self.job.score, self.job.beats, time, look.size[0] / space - 2)
            x = strip.cursor(time)
            cursor = Stroke([(x, BOTTOM + 0.3), (x, 5.5)], 0.12, (71, 114, 179))
            marks += placed([cursor, *strip.marks(-1)], (space, -BOTTOM * space), space)
        return with_numerals(marks)


def _cameras(job: Job, aspect: float) -> list[Camera]:
    """A script has its own, unless a wall or following is asked for. All have one scale."""
    motion, look = job.motion, job.look
    if motion.camera and not (look.walls or look.follow or motion.counts):
        return [motion.camera]
    found = [
        framed(motion, dancers_of(motion), wall, aspect, look.follow, look.floor_track)
        for wall in look.walls or (5,)
    ]
    return [camera._replace(width=max(each.width for each in found)) for camera in found]
