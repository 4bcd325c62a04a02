"""A motion part by part, each against the one that it hangs on, as bones play it.

Each part has its own sample times, so changing one leaves the others as they are.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..body.kinematics import joint_offsets
from ..body.tree import Tree
from ..geometry.arrays import Floats, Indices, apply, batches, transposed
from ..geometry.ellipsoids import Ellipsoids
from ..geometry.rotations import blended
from .motion import Motion, is_constant

_SAME = 1e-7
_SAME_LENGTH = 1e-5  # units; rounding in the turns leaves this much in the arms


class Track(NamedTuple):
    """By sample. A root's turns and arms are its orientation and centre in the scene."""

    frames: Floats
    turns: Floats
    arms: Floats  # its joint, from its parent's joint and on that one's axes
    grips: Floats  # its joint, from its own centre and on its own axes
    sizes: Floats
    colours: Floats  # red, green, blue and opacity

    def at(self, frames: Floats) -> "Track":
        """It holds still before its first sample and after its last."""
        if frames is self.frames:
            return self
        before, share = bracket(self.frames, frames)
        between, after = np.flatnonzero(share), np.minimum(before + 1, len(self.frames) - 1)
        turns = self.turns[before]
        if len(between):
            turns[between] = blended(turns[between], self.turns[after[between]], share[between])
        others = (
            np.broadcast_to(each[0], (len(frames), each.shape[1]))
            if is_constant(each)
            else each[before] + share[:, None] * (each[after] - each[before])
            for each in self[2:]
        )
        return Track(frames, turns, *others)

    def only(self, rows: slice) -> "Track":
        return Track(*(each[rows] for each in self))


def bracket(samples: Floats, frames: Floats) -> tuple[Indices, Floats]:
    """For each frame, the sample at or before it and the share of the way to the next."""
    place = np.interp(frames, samples, np.arange(len(samples)))
    before = (place + _SAME).astype(np.intp)
    return before, np.where(place - before < _SAME, 0.0, place - before)


def differing(old: Track, new: Track, fields: tuple[str, ...]) -> slice | None:
    """The new samples that are not as they were, with one that is at either end."""
    if old is new:
        return None
    count = min(len(old.frames), len(new.frames))
    pairs = [
        (getattr(old, name), getattr(new, name), _SAME_LENGTH if name == "arms" else _SAME)
        for name in fields
    ]
    if all(_is_same_constant(a, b) for a, b, _ in pairs):
        return None

    # What is the same array, or is the same throughout, need not be looked through.
    pairs = [(a, b, slack) for a, b, slack in pairs if a is not b and not _is_same_constant(a, b)]

    def alike(step: int) -> int:
        """How many samples are, from the start or from the end."""
        found = count
        for first, second, slack in [(old.frames, new.frames, _SAME), *pairs]:
            gaps = (first[::step][:found] - second[::step][:found]).ravel()
            if found and (unlike := np.abs(gaps) > slack).any():
                found = int(unlike.argmax()) // (len(gaps) // found)
        return found

    leading = alike(1)
    if leading == len(old.frames) == len(new.frames):
        return None
    trailing = min(alike(-1), count - leading)
    return slice(max(leading - 1, 0), len(new.frames) - max(trailing - 1, 0))


def _is_same_constant(first: Floats, second: Floats) -> bool:
    return is_constant(first) and is_constant(second) and np.allclose(first[0], second[0])


def tracks_of(motion: Motion, tree: Tree) -> list[Track]:
    count, tracks = len(motion.frames), []

    def column(array: Floats, part: int) -> Floats:
        values = array[0, part] if is_constant(array) else np.ascontiguousarray(array[:, part])
        return np.broadcast_to(values, (count, *array.shape[2:]))

    fixed = is_constant(motion.offsets)
    grips = joint_offsets(tree, motion.offsets[:1] if fixed else motion.offsets)[0]
    grips = np.broadcast_to(grips, motion.centres.shape)
    fixed = is_constant(motion.colours) and is_constant(motion.opacities)
    looks = np.dstack([each[: 1 if fixed else None] for each in (motion.colours, motion.opacities)])
    looks = np.broadcast_to(looks, (count, *looks.shape[1:]))
    axes, centres = (_by_part(each) for each in (motion.orientations, motion.centres))
    joints = [c + apply(axes[part], column(grips, part)) for part, c in enumerate(centres)]
    for part, parent in enumerate(tree.parent):
        turns, arms, grip = axes[part], joints[part], column(grips, part)
        if parent >= 0:
            unturn = np.ascontiguousarray(transposed(axes[parent]))
            arms, turns = apply(unturn, arms - joints[parent]), unturn @ turns
        sizes = column(motion.semi_axes, part)
        tracks.append(Track(motion.frames, turns, arms, grip, sizes, column(looks, part)))
    return tracks


def tracks_after(motion: Motion, tree: Tree, earlier: Motion, tracks: list[Track]) -> list[Track]:
    """As `tracks_of`, for one figure whose joints are whole, which had these tracks earlier.

    Only the samples in which it is turned otherwise are worked out again.
    """
    fixed = motion.offsets, motion.semi_axes, motion.colours, motion.opacities
    if not all(map(is_constant, fixed)):
        return tracks_of(motion, tree)
    count, root = len(motion.frames), tree.order[0]
    leading = _alike(motion.orientations, earlier.orientations)
    trailing = _alike(motion.orientations[leading:][::-1], earlier.orientations[leading:][::-1])
    first = min(leading, count - 1)
    rows = slice(first, max(count - trailing, first + 1))
    fresh = tracks_of(motion.resampled(lambda array: array[rows]), tree)
    is_same = leading == count == len(earlier.frames)

    def joined(old: Track, new: Track) -> Track:
        after = old.turns[len(old.turns) - (count - rows.stop) :]
        turns = (
            old.turns if is_same else np.concatenate([old.turns[: rows.start], new.turns, after])
        )
        return Track(
            motion.frames, turns, *(np.broadcast_to(e[0], (count, e.shape[1])) for e in new[2:])
        )

    found = list(map(joined, tracks, fresh))
    found[root] = found[root]._replace(arms=motion.centres[:, root].copy())
    return found


def _alike(first: Floats, second: Floats) -> int:
    """How many rows are, from the start."""
    count = min(len(first), len(second))
    for rows in batches(count, first.shape[1]):
        unlike = (first[:count][rows] != second[:count][rows]).any(axis=(1, 2, 3))
        if unlike.any():
            return int(rows.start + unlike.argmax())
    return count


def _by_part(array: Floats) -> Floats:
    """With each part's samples side by side. It is copied in runs that fit the cache."""
    result = np.empty(array.swapaxes(0, 1).shape)
    for rows in batches(*array.shape[:2]):
        result[:, rows] = array[rows].swapaxes(0, 1)
    return result


def placed(tree: Tree, turns: Floats, arms: Floats, grips: Floats) -> tuple[Floats, Floats]:
    """Centres and orientations in the scene, of arrays by part and then by any other axes."""
    orientations, links = turns.copy(), arms.copy()
    for part in tree.order:
        if (parent := tree.parent[part]) >= 0:
            orientations[part] = orientations[parent] @ turns[part]
    hung = np.array(tree.parent) >= 0
    links[hung] = apply(orientations[tree.parent][hung], arms[hung])
    for part in tree.order:
        if (parent := tree.parent[part]) >= 0:
            links[part] += links[parent]
    return links - apply(orientations, grips), orientations


def shapes_at(motion: Motion, tree: Tree, frames: Floats) -> Ellipsoids:
    """By frame and part, as its tracks would give. It suits few frames of many parts."""
    before, share = bracket(motion.frames, frames)
    rows = np.append(before, np.minimum(before + 1, len(motion.frames) - 1))
    axes, parent = motion.orientations[rows], np.array(tree.parent)
    grips = joint_offsets(tree, motion.offsets[rows])[0]
    joints, hung = motion.centres[rows] + apply(axes, grips), parent >= 0
    unturn = transposed(axes[:, parent[hung]])
    joints[:, hung] = apply(unturn, joints[:, hung] - joints[:, parent[hung]])
    axes[:, hung] = unturn @ axes[:, hung]
    start, end = axes.reshape(2, -1, 3, 3)
    turns = blended(start, end, np.repeat(share, len(parent))).reshape(len(frames), -1, 3, 3)
    arms, grips, sizes = (
        first + share[:, None, None] * (second - first)
        for first, second in (np.split(each, 2) for each in (joints, grips, motion.semi_axes[rows]))
    )
    centres, turns = placed(tree, *(each.swapaxes(0, 1) for each in (turns, arms, grips)))
    return Ellipsoids(centres.swapaxes(0, 1), turns.swapaxes(0, 1), sizes)


def stacked(tracks: list[Track], frames: Floats) -> Track:
    """One whose arrays are by part, and then by these frames."""
    return Track(*map(np.array, zip(*(track.at(frames) for track in tracks), strict=True)))


def motion_of(tracks: list[Track], tree: Tree, source: Motion) -> Motion:
    """`source` gives all else. `tree` is over its figure."""
    frames = np.unique(np.concatenate([track.frames for track in tracks]).round(6))
    every, nearest = stacked(tracks, frames), bracket(source.frames, frames)[0]
    centres, orientations = placed(tree, every.turns, every.arms, every.grips)
    base = source.resampled(lambda array: array[nearest])
    offsets = base.offsets.copy()
    for part in (part for part, parent in enumerate(tree.parent) if parent >= 0):
        joint, end = tree.joint[part], tree.end[part]
        offsets[:, joint, end] = every.grips[part]
        offsets[:, joint, 1 - end] = every.grips[tree.parent[part]] + every.arms[part]
    colours = every.colours.swapaxes(0, 1)
    return replace(
        base,
        frames=frames,
        centres=centres.swapaxes(0, 1),
        orientations=orientations.swapaxes(0, 1),
        semi_axes=every.sizes.swapaxes(0, 1),
        offsets=offsets,
        colours=colours[..., :3],
        opacities=colours[..., 3],
    )
