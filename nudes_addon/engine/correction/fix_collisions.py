"""Fixes the collisions of any movement, with its supports and its written contacts kept."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...analysis.collisions.detection import Finder, find_collisions, things_of
from ...analysis.collisions.events import Hits
from ...analysis.collisions.rules import Search
from ...geometry.arrays import Flags, Floats, apply, length, nearest_rows, transposed
from ...geometry.contact import distances
from ...geometry.ellipsoids import Ellipsoids
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...motion.tracks import motion_of, tracks_of
from .corrector import REACH, Corrector
from .demands import Demands, Gaps
from .problem import Scene

_SAMPLES = 40  # a second
_DOWN = 3.0  # units from the floor
_STILL = 60.0  # units a second
_SAME_FRAME = 0.02


@dataclass(frozen=True, eq=False)
class Fix:
    """By part, in these frames: the turns that follow its own, and a root's shifts in the scene."""

    frames: Floats
    turns: dict[int, Floats] = field(default_factory=dict)
    shifts: dict[int, Floats] = field(default_factory=dict)

    def applied(self, finder: Finder) -> Motion:
        if not self.turns:
            return finder.motion
        tracks = [track.at(self.frames) for track in tracks_of(finder.motion, finder.tree)]
        for part, turns in self.turns.items():
            own = tracks[part]
            tracks[part] = own._replace(
                turns=own.turns @ turns, arms=own.arms + self.shifts.get(part, 0)
            )
        return replace(motion_of(tracks, finder.tree, finder.motion), reading=finder.motion.reading)


def without_collisions(motion: Motion) -> Motion:
    """As far as may be. What is left is told in its notices."""
    finder = Finder(things_of(motion), Search())
    fixed = fix_of(finder, finder.hits()).applied(finder)
    left = [each.notice(motion.source) for each in find_collisions(fixed, Search())]
    return replace(fixed, notices=motion.notices + left)


def fix_of(finder: Finder, hits: Hits) -> Fix:
    """`hits` are the finder's, with any that are on objects or near them."""
    on_objects = hits.only(hits.second > finder.things.floor)
    hits = hits.only(hits.depths > finder.search.depth)
    if not len(hits.frames):
        return Fix(finder.motion.frames)
    frames = _with_samples_about(finder.motion, hits.frames)
    before, shapes = finder.shapes(frames), finder.shapes(frames)
    scene = Scene(finder, frames, shapes, _demands(finder, frames, shapes), on_objects)
    Corrector(scene, hits).mend()

    fix = Fix(frames)
    for part, parent in enumerate(finder.tree.parent):
        was, now = (each.orientations[:, part] for each in (before, shapes))
        if parent >= 0:
            was, now = (
                transposed(e.orientations[:, parent]) @ e.orientations[:, part]
                for e in (before, shapes)
            )
        shifts = (shapes.centres[:, part] - before.centres[:, part]) * float(parent < 0)
        if np.abs(now - was).max() > 1e-9 or shifts.any():
            fix.turns[part] = transposed(was) @ now
        if shifts.any():
            fix.shifts[part] = shifts
    return fix


def _with_samples_about(motion: Motion, frames: Floats) -> Floats:
    """The motion's own, and enough more about these frames for a fix to be smooth."""
    rate = motion.rate or FRAMES_PER_SECOND
    split, reach = np.ceil(_SAMPLES / rate), np.ceil(REACH * rate)
    near = np.unique(frames.round())[:, None] + np.arange(-reach, reach, 1 / split)
    extra = np.unique(np.append(near, frames).clip(*motion.frames[[0, -1]]))
    nearest = nearest_rows(motion.frames, extra)
    extra = extra[np.abs(extra - motion.frames[nearest]) > _SAME_FRAME]
    return np.union1d(motion.frames, extra[np.diff(extra, prepend=-np.inf) > _SAME_FRAME])


def _demands(finder: Finder, frames: Floats, shapes: Ellipsoids) -> Demands:
    """A limb is still while it is planted or in a written contact, and a contact keeps its gap."""
    motion = finder.motion
    bears = _planted(shapes, frames / (motion.rate or FRAMES_PER_SECOND)) & finder.stands
    # A foot whose toes are in the floor is not standing on its heel.
    is_sunk = shapes.lowest() < -_DOWN
    for part, parent in enumerate(finder.tree.parent):
        if parent >= 0:
            bears[is_sunk[:, part], parent] = False
    is_still, touches = bears.copy(), []
    for touch in motion.touches:
        rows = np.flatnonzero((frames > touch.first - 0.03) & (frames < touch.last + 0.03))
        is_still[rows, touch.part] = True
        if touch.other is not None:
            is_still[rows, touch.other] = True
            pair = [np.full(len(rows), part) for part in (touch.part, touch.other)]
            one, other = (shapes.only(rows, parts) for parts in pair)
            touches.append(Gaps(rows, pair[0], pair[1], distances(one, other, np.inf, np.inf)[0]))
    return Demands(bears, is_still, np.zeros_like(bears), Gaps.together(touches), is_lenient=True)


def _planted(shapes: Ellipsoids, seconds: Floats) -> Flags:
    """By sample and part: it is on the floor, and the point that touches is not sliding."""
    bottoms = shapes.bottoms()
    offsets = apply(transposed(shapes.orientations), bottoms - shapes.centres)[:-1]
    slides = length(shapes.centres[1:] + apply(shapes.orientations[1:], offsets) - bottoms[:-1])
    is_still = np.pad(
        slides < _STILL * np.diff(seconds)[:, None],
        ((1, 1), (0, 0)),
        constant_values=len(slides) == 0,
    )
    planted: Flags = (np.abs(bottoms[..., 1]) < _DOWN) & (is_still[1:] | is_still[:-1])
    return planted
