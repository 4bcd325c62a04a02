"""Fixes the collisions of any movement, with its supports and its written contacts kept."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...analysis.collisions.detection import Finder, find_collisions, things_of
from ...analysis.collisions.events import Hits
from ...analysis.collisions.rules import Search
from ...body.tree import Tree
from ...geometry.arrays import Flags, Floats, apply, length, nearest_rows, transposed
from ...geometry.contact import distances
from ...geometry.ellipsoids import Ellipsoids
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...motion.tracks import motion_of, tracks_of
from ...progress import Progress, unwatched
from .corrector import FAULT_RADIUS, Corrector
from .demands import Demands, Gaps
from .scene import Scene

_SAMPLE_RATE = 40  # About a collision, a fix has at least this many samples a second.
_SAME_FRAME = 0.02  # Two samples that are within this many frames of each other count as one.
_TOUCH_PADDING = 0.03  # A contact also holds in samples within this many frames of its ends.
# A part is planted if it is within this many units of the floor, and slides by fewer than this
# many units a second.
_PLANTED_HEIGHT = 3.0
_PLANTED_SPEED = 60.0


@dataclass(frozen=True, eq=False)
class Fix:
    """An additive layer that takes a movement out of its collisions.

    Attributes:
        frames: The frames of its samples, (S,).
        turns: For each part that changes, the rotations (S, 3, 3) that multiply its local
            orientation on the right.
        shifts: For each root that moves, its translations (S, 3) in the scene.
    """

    frames: Floats
    turns: dict[int, Floats] = field(default_factory=dict)
    shifts: dict[int, Floats] = field(default_factory=dict)

    def applied(self, finder: Finder) -> Motion:
        """Returns the finder's motion with this layer on it."""
        if not self.turns:
            return finder.motion
        tracks = [track.at(self.frames) for track in tracks_of(finder.motion, finder.tree)]
        for part, turns in self.turns.items():
            track = tracks[part]
            shifts = self.shifts.get(part, 0)
            tracks[part] = track._replace(turns=track.turns @ turns, arms=track.arms + shifts)
        fixed = motion_of(tracks, finder.tree, finder.motion)
        return replace(fixed, reading=finder.motion.reading)


def without_collisions(motion: Motion) -> Motion:
    """Returns the motion with its collisions fixed, and with a notice of each that could not be."""
    finder = Finder(things_of(motion), Search())
    fixed = collision_fix(finder, finder.hits()).applied(finder)
    remaining = [each.notice(motion.source) for each in find_collisions(fixed, Search())]
    return replace(fixed, notices=motion.notices + remaining)


def collision_fix(finder: Finder, hits: Hits, progress: Progress = unwatched) -> Fix:
    """Returns the fix for the finder's motion.

    `hits` are the finder's own, together with any hits or near misses on objects.
    """
    object_hits = hits.only(hits.second > finder.things.floor)
    collisions = hits.only(hits.depths > finder.search.depth)
    if not len(collisions.frames):
        return Fix(finder.motion.frames)
    frames = _frames_refined_about(finder.motion, collisions.frames)
    before = finder.shapes(frames)
    shapes = finder.shapes(frames)
    scene = Scene(finder, frames, shapes, _demands(finder, frames, shapes), object_hits)
    Corrector(scene, collisions).mend(progress)
    return _difference(finder.tree, frames, before, scene.shapes)


def _difference(tree: Tree, frames: Floats, before: Ellipsoids, after: Ellipsoids) -> Fix:
    """Returns the layer that takes the shapes (S, P) from `before` to `after`."""
    fix = Fix(frames)
    for part, parent in enumerate(tree.parent):
        old = _local_rotations(before, part, parent)
        new = _local_rotations(after, part, parent)
        shifts = after.centres[:, part] - before.centres[:, part]
        is_moved_root = parent < 0 and shifts.any()
        if is_moved_root or np.abs(new - old).max() > 1e-9:
            fix.turns[part] = transposed(old) @ new
        if is_moved_root:
            fix.shifts[part] = shifts
    return fix


def _local_rotations(shapes: Ellipsoids, part: int, parent: int) -> Floats:
    """Returns a part's orientation in its parent's frame, or a root's in the scene, (S, 3, 3)."""
    if parent < 0:
        return shapes.orientations[:, part]
    local: Floats = transposed(shapes.orientations[:, parent]) @ shapes.orientations[:, part]
    return local


def _frames_refined_about(motion: Motion, frames: Floats) -> Floats:
    """Returns the motion's own frames, and enough more about these for a fix to be smooth."""
    rate = motion.rate or FRAMES_PER_SECOND
    samples_per_frame = np.ceil(_SAMPLE_RATE / rate)
    radius = np.ceil(FAULT_RADIUS * rate)
    grid = np.unique(frames.round())[:, None] + np.arange(-radius, radius, 1 / samples_per_frame)
    extra = np.unique(np.append(grid, frames).clip(motion.frames[0], motion.frames[-1]))
    nearest_own = motion.frames[nearest_rows(motion.frames, extra)]
    extra = extra[np.abs(extra - nearest_own) > _SAME_FRAME]
    extra = extra[np.diff(extra, prepend=-np.inf) > _SAME_FRAME]
    return np.union1d(motion.frames, extra)


def _demands(finder: Finder, frames: Floats, shapes: Ellipsoids) -> Demands:
    """Locks a limb while it is planted or in a written contact, and has a contact keep its gap."""
    is_support = _supports(finder, frames, shapes)
    is_locked = is_support.copy()
    touches = []
    for touch in finder.motion.touches:
        has_begun = frames > touch.first - _TOUCH_PADDING
        rows = np.flatnonzero(has_begun & (frames < touch.last + _TOUCH_PADDING))
        is_locked[rows, touch.part] = True
        if touch.other is not None:
            is_locked[rows, touch.other] = True
            first = np.full(len(rows), touch.part)
            second = np.full(len(rows), touch.other)
            gaps, _ = distances(shapes.only(rows, first), shapes.only(rows, second), np.inf, np.inf)
            touches.append(Gaps(rows, first, second, gaps))
    is_written = np.zeros_like(is_support)
    return Demands(is_support, is_locked, is_written, Gaps.together(touches), is_lenient=True)


def _supports(finder: Finder, frames: Floats, shapes: Ellipsoids) -> Flags:
    """Flags the parts (S, P) that seem to bear weight."""
    seconds = frames / (finder.motion.rate or FRAMES_PER_SECOND)
    is_support = _is_planted(shapes, seconds) & finder.stands
    # A foot whose toes are in the floor is not standing on its heel.
    is_sunk = shapes.lowest() < -_PLANTED_HEIGHT
    for part, parent in enumerate(finder.tree.parent):
        if parent >= 0:
            is_support[is_sunk[:, part], parent] = False
    return is_support


def _is_planted(shapes: Ellipsoids, seconds: Floats) -> Flags:
    """Flags the parts (S, P) that are on the floor, and whose point of contact is not sliding.

    That point is followed as fixed in the part, so a part that rolls is planted too.
    """
    bottoms = shapes.bottoms()
    offsets = apply(transposed(shapes.orientations), bottoms - shapes.centres)[:-1]
    one_sample_later = shapes.centres[1:] + apply(shapes.orientations[1:], offsets)
    slides = length(one_sample_later - bottoms[:-1])
    sticks = slides < _PLANTED_SPEED * np.diff(seconds)[:, None]
    is_single_pose = len(slides) == 0
    sticks = np.pad(sticks, ((1, 1), (0, 0)), constant_values=is_single_pose)
    is_on_floor = np.abs(bottoms[..., 1]) < _PLANTED_HEIGHT
    is_planted: Flags = is_on_floor & (sticks[1:] | sticks[:-1])
    return is_planted
