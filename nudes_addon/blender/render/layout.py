"""Lays a picture out: a panel for each wall side by side, a number, and the stave beneath.

Marks are placed in pixels from the bottom left. Nothing here needs Blender.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from ...drawing.figure import halftones, outlines
from ...drawing.figure.floor import Floor
from ...drawing.marks import GREY, Mark, Stroke, Text, placed
from ...drawing.numerals import with_numerals
from ...drawing.output import raster
from ...drawing.output.svg import elements_of
from ...geometry.arrays import Floats
from ...geometry.ellipsoids import Ellipsoids
from ...motion import tracks
from ...motion.camera_framing import LEVEL, RAISED, STEEP, dancers_of, framed, view_turn
from ...motion.company import floor_tracks
from ...motion.motion import Camera
from .job import Job

_LINE_DRAWERS = {
    "stick": outlines.sticks,
    "outline": outlines.outlines,
    "hidden": outlines.visible_lines,
}
_AUDIENCE_WALL = 5  # The Cecchetti point from which a dance is seen by default.
_LEAST_OPACITY = 0.02  # A fainter part is left out of a line drawing.
_SEEDS_PER_FRAME = 1e4  # Times have four decimals, so each gets a random field of its own.

_PEN_WIDTHS_PER_PANEL = 450  # Across its shorter side. A line is at least one pixel wide.
_STICK_PEN_RATIO = 2  # Sticks are this many times as thick as outlines.
_TEXT_HEIGHTS_PER_PANEL = 30  # Across its shorter side.
_LEAST_TEXT_HEIGHT = 9  # In pixels.

_TRACK_DOT_STRIDE = 3  # A floor track has a dot at every third point.
_TRACK_DOT_RATIO = 1.5  # A dot is this many times as wide as a line.
_DOT_LENGTH = 0.01  # In pixels. A dot is drawn as a stroke of almost no length.

_MOST_SHRINKING = 1.5  # A camera follows the dancers if they would be this much smaller without.


class View(NamedTuple):
    """A parallel camera at one moment, in NUDES space."""

    degrees: Floats  # The three angles of a script's OBSERVE.
    centre: Floats  # The point in the middle of the picture, as a script's PLACE.
    width: float  # The units across the picture's shorter side.


class Patch(NamedTuple):
    """The part of a panel that has anything in it."""

    corner: tuple[int, int]  # Its first column, and its first row from the top.
    pixels: Floats  # (rows from the top, columns, RGBA) from 0 to 1, with the alpha multiplied in.


# It renders a panel at a time and from a view.
Renderer: TypeAlias = Callable[[float, View], Patch]


class Layout:
    """Makes any picture of one job, as SVG elements or as pixels."""

    def __init__(self, job: Job) -> None:
        self.job = job
        look = job.look
        motion = job.motion
        width, height = look.size
        staff_width, self.stave_height = job.score.room(look.size) if job.score else (0, 0)
        panel_width = (width - staff_width) // max(len(look.walls), 1)
        panel_height = height - self.stave_height
        self.panel_size = (panel_width, panel_height)
        self.pen_width = max(min(self.panel_size) / _PEN_WIDTHS_PER_PANEL, 1.0)
        if look.style == "stick":
            self.pen_width *= _STICK_PEN_RATIO
        self.cameras = _cameras(job, panel_width / panel_height)
        self.beat_frames = [count.frame for count in motion.counts]
        corners = np.array([*product(*np.transpose(motion.ellipsoids().bounds()))])
        self.floors = [Floor(self.panel_size, corners) for _ in self.cameras if job.has_floor]
        if look.is_lines or job.has_floor:
            self.tree = motion.figure.tree(*motion.figure.tree().middles())
            self.tracks = tracks.tracks_of(motion, self.tree)
            self.floor_tracks = floor_tracks(motion) if look.floor_track else []

    def svg(self, time: float) -> str:
        """Return a line drawing, as the inside of an SVG document."""
        _, height = self.job.look.size
        return elements_of([*self._figure_marks(time), *self._caption_marks(time)], height)

    def pixels(self, time: float, renderer: Renderer | None) -> Floats:
        """Return a picture with the renderer's panels or, if there is none, a line drawing."""
        width, height = self.job.look.size
        panel_width, panel_height = self.panel_size
        picture = np.ones((height, width, 3), dtype="f")
        marks: list[Mark] = []
        if renderer:
            for panel, view in enumerate(self._views(time)):
                left = panel * panel_width
                pixels = self._panel(panel, time, view, renderer)
                picture[:panel_height, left : left + panel_width] = pixels
        else:
            marks += self._figure_marks(time)
        marks += self._caption_marks(time)
        raster.draw(picture, marks)
        return _halftoned(picture, self.job.look.style, time)

    def _views(self, time: float) -> Iterator[View]:
        """Yield each panel's camera, interpolated linearly between the motion's samples."""
        (before,), (fraction,) = tracks.bracket(self.job.motion.frames, np.array([time]))
        after = before + 1 if fraction > 0 else before

        def interpolated(samples: Floats) -> Floats:
            value: Floats = samples[before] + fraction * (samples[after] - samples[before])
            return value

        for camera in self.cameras:
            yield View(interpolated(camera.angles), interpolated(camera.place), camera.width)

    def _figure_marks(self, time: float) -> Iterator[Mark]:
        """Yield the line drawing of the figures and their floor tracks, in every panel."""
        centres, orientations, sizes = self._shown_parts(time)
        if not len(centres):
            return
        panel_width, panel_height = self.panel_size
        panel_centre = (panel_width / 2, panel_height / 2, 0)
        draw_lines = _LINE_DRAWERS[self.job.look.style]
        for panel, view in enumerate(self._views(time)):
            rotation = view_turn(view.degrees)
            pixels_per_unit = min(self.panel_size) / view.width
            offsets = pixels_per_unit * (centres - view.centre)
            projected = Ellipsoids(
                offsets @ rotation.T + panel_centre,
                rotation @ orientations,
                pixels_per_unit * sizes,
            )
            strokes = self._floor_track_dots(view, rotation, pixels_per_unit)
            for line in draw_lines(projected, self.panel_size):
                strokes.append(Stroke(line, self.pen_width))
            yield from placed([*strokes], (panel * panel_width, self.stave_height))

    def _floor_track_dots(
        self, view: View, rotation: Floats, pixels_per_unit: float
    ) -> list[Stroke]:
        panel_width, _ = self.panel_size
        panel_centre = np.divide(self.panel_size, 2)
        dot_width = _TRACK_DOT_RATIO * self.pen_width
        dots = []
        for _, track in self.floor_tracks:
            points = pixels_per_unit * (track - view.centre) @ rotation[:2].T + panel_centre
            for x, y in points[::_TRACK_DOT_STRIDE].tolist():
                if 0 < x < panel_width and y > 0:  # Others would fall on a neighbour or the stave.
                    dots.append(Stroke([(x, y), (x + _DOT_LENGTH, y)], dot_width, GREY))
        return dots

    def _caption_marks(self, time: float) -> Iterator[Mark]:
        marks: list[Mark] = []
        if self.job.look.numbering != "none":
            size = max(min(self.panel_size) / _TEXT_HEIGHTS_PER_PANEL, _LEAST_TEXT_HEIGHT)
            marks.append(Text((size, self.stave_height + size), self._number_text(time), size))
        if self.job.score:
            marks += self.job.score.marks(time, self.job.look.size)
        return with_numerals(marks)

    def _number_text(self, time: float) -> str:
        """Return the frame's number, or `bar:beat` for the last beat up to the nearest frame."""
        if self.job.look.numbering != "bar":
            return f"{time // 1:.0f}"
        beats_so_far = bisect_right(self.beat_frames, time + 0.5)
        count = self.job.motion.counts[max(beats_so_far - 1, 0)]
        return f"{count.bar}:{count.beat // 1:.0f}"

    def _panel(self, number: int, time: float, view: View, renderer: Renderer) -> Floats:
        """Return what is rendered, over the floor or over white."""
        (left, top), patch = renderer(time, view)
        width, height = self.panel_size
        panel = np.ones((height, width, 3), dtype="f")
        if self.floors:
            pixels_per_unit = min(self.panel_size) / view.width
            rotation = view_turn(view.degrees)
            panel = self.floors[number].picture(
                rotation, view.centre, pixels_per_unit, self._shown_parts(time)
            )
        behind = panel[top : top + patch.shape[0], left : left + patch.shape[1]]
        behind[:] = patch[..., :3] + (1 - patch[..., 3:]) * behind
        return panel

    def _shown_parts(self, time: float) -> Ellipsoids:
        pose = tracks.stacked(self.tracks, np.array([time]))
        is_shown = pose.colours[:, 0, 3] > _LEAST_OPACITY
        centres, orientations = tracks.placed(self.tree, pose.turns, pose.arms, pose.grips)
        return Ellipsoids(centres[is_shown, 0], orientations[is_shown, 0], pose.sizes[is_shown, 0])


def _halftoned(picture: Floats, style: str, time: float) -> Floats:
    """Return the picture dithered to one bit if the style asks for that, and else unchanged."""
    if style == "noise":
        return halftones.scattered(halftones.grey(picture), 0)
    if style == "sparkle":
        seed = 1 + round(abs(time) * _SEEDS_PER_FRAME)
        return halftones.scattered(halftones.grey(picture), seed)
    if style == "floyd":
        return halftones.diffused(halftones.grey(picture))
    if style == "floyd-colour":
        return halftones.diffused(picture)
    return picture


def _cameras(job: Job, aspect: float) -> list[Camera]:
    """Return a camera for each panel, all at one scale.

    A script keeps its own camera, unless a wall or a following camera is asked for.
    """
    motion = job.motion
    look = job.look
    if motion.camera and not (look.walls or look.follow or motion.counts or job.has_floor):
        return [motion.camera]
    is_on_floor = job.has_floor or look.style == "studio"
    pitch = STEEP if look.floor_track else RAISED if is_on_floor else LEVEL
    parts = dancers_of(motion)

    def at_one_scale(follow: bool) -> list[Camera]:
        walls = look.walls or (_AUDIENCE_WALL,)
        cameras = [framed(motion, parts, wall, aspect, follow, pitch) for wall in walls]
        widest = max(camera.width for camera in cameras)
        return [camera._replace(width=widest) for camera in cameras]

    if look.follow is not None or not job.has_floor or look.floor_track:
        return at_one_scale(bool(look.follow))
    still, following = at_one_scale(False), at_one_scale(True)
    return following if still[0].width > _MOST_SHRINKING * following[0].width else still
