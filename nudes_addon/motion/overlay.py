"""Lasting changes laid over a motion, which goes on underneath them.

A joint has two: one that moved the limb, and one that moved the trunk's side over a limb that
stayed. The second is played again about the joint, wherever that goes, so a planted foot is still
planted when the motion moves on. What moved the whole figure carries all its later motion.
"""

from typing import NamedTuple

import numpy as np

from ..body.tree import Tree
from ..geometry.arrays import Floats, apply, transposed
from ..geometry.rotations import blended
from .tracks import Track, bracket

_SAME = 1e-7
_NOISE = (1e-6, 1e-6, 0.0, 1e-3, 1e-3, 1e-7, 1e-7)  # for each of the Changes


class Changes(NamedTuple):
    """By part; or for a history, by part and then by frame."""

    inward: Floats  # turns its parent's side, on the parent's axes
    outward: Floats  # turns it, on its own axes; for a root, turns the figure on the scene's
    pivots: Floats  # for a root, the point about which it does
    arms: Floats  # added
    grips: Floats  # added
    sizes: Floats  # multiplied
    colours: Floats  # added

    @classmethod
    def none(cls, count: int) -> "Changes":
        turns, nothing = np.tile(np.eye(3), (count, 1, 1)), np.zeros((count, 3))
        return cls(turns, turns, nothing, nothing, nothing, nothing + 1, np.zeros((count, 4)))


def changed_pose(tree: Tree, pose: Track, changes: Changes) -> Track:
    """`pose` is by part, at one time."""
    turns, arms = (
        transposed(changes.inward) @ pose.turns @ changes.outward,
        pose.arms + changes.arms,
    )
    grips = pose.grips + changes.grips
    for root, (turn, centre) in _leaned_roots(tree, pose, changes).items():
        turns[root], arms[root] = _carried(turn, centre, Changes(*(each[root] for each in changes)))
    sizes, colours = pose.sizes * changes.sizes, pose.colours + changes.colours
    return Track(pose.frames, turns, arms, grips, sizes, colours)


def changes_to(tree: Tree, pose: Track, goal: Track, inward: Floats, before: Changes) -> Changes:
    """Those that make one pose of another, given the turns of the trunk's sides.

    Rounding must not grow from frame to frame, so what has hardly moved stays as `before`.
    """
    sizes = np.divide(goal.sizes, pose.sizes, out=np.ones(pose.sizes.shape), where=pose.sizes != 0)
    inward, arms = _squared(inward), goal.arms - pose.arms
    outward = _squared(transposed(pose.turns) @ inward @ goal.turns)
    grips, colours = goal.grips - pose.grips, goal.colours - pose.colours
    changes = Changes(inward, outward, 0 * arms, arms, grips, sizes, colours)
    for root, (turn, centre) in _leaned_roots(tree, pose, changes).items():
        outward[root], arms[root] = _squared(goal.turns[root] @ turn.T), goal.arms[root] - centre
        changes.pivots[root] = centre
    for new, old, noise in zip(changes, before, _NOISE, strict=True):
        same = np.abs(new - old).reshape(len(new), -1).max(axis=1) < noise
        new[same] = old[same]
    return changes


def _squared(turns: Floats) -> Floats:
    """The nearest true rotations, for matrices that are very near them."""
    squared: Floats = turns @ (1.5 * np.eye(3) - 0.5 * transposed(turns) @ turns)
    return squared


def _leaning_parts(tree: Tree, inward: Floats) -> dict[int, list[int]]:
    """By root, the parts at whose joints its side is turned."""
    leans = np.abs(inward - np.eye(3)).reshape(len(inward), -1).max(axis=1) > _SAME
    return {group[0]: [part for part in group if leans[part]] for group in tree.groups()}


def _leaned_roots(tree: Tree, pose: Track, changes: Changes) -> dict[int, tuple[Floats, Floats]]:
    found = {}
    for root, parts in _leaning_parts(tree, changes.inward).items():
        needed = {each for part in parts for each in tree.lineage(part)} | {root}
        poses = {part: Track(pose.frames, *(each[part] for each in pose[1:])) for part in needed}
        own = {part: Changes(*(each[part] for each in changes)) for part in needed}
        found[root] = _leaned(tree, root, parts, poses, own)
    return found


def _leaned(
    tree: Tree, root: int, parts: list[int], poses: dict[int, Track], changes: dict[int, Changes]
) -> tuple[Floats, Floats]:
    """The root's orientation and centre, once its side is turned at these parts' joints."""
    turn, centre = poses[root].turns, poses[root].arms
    for number, part in enumerate(parts):
        axes, place = turn, centre
        for link in tree.lineage(part)[-2::-1]:
            pose, change = poses[link], changes[link]
            place = place + apply(axes, pose.arms + change.arms)
            if link != part:
                undone = transposed(change.inward) if link in parts[:number] else np.eye(3)
                axes = axes @ undone @ pose.turns @ change.outward
        lean = axes @ changes[part].inward @ transposed(axes)
        turn, centre = lean @ turn, place + apply(lean, centre - place)
    return turn, centre


def _carried(turn: Floats, centre: Floats, change: Changes) -> tuple[Floats, Floats]:
    moved = apply(change.outward, centre - change.pivots) + change.pivots + change.arms
    return change.outward @ turn, moved


def overlaid(tree: Tree, tracks: list[Track], history: dict[int, Changes]) -> list[Track]:
    """`history` holds the changes as they stand after each frame in which they are made."""
    if not history:
        return tracks
    count, frames = len(tracks), np.array(sorted(history), dtype=float)
    states = [Changes.none(count), *(history[frame] for frame in sorted(history))]
    log = Changes(*(np.stack(each, axis=1) for each in zip(*states, strict=True)))
    steps = [
        np.abs(np.diff(each, axis=1)) for name, each in log._asdict().items() if name != "pivots"
    ]
    moves = np.any([(s > _SAME).reshape(count, len(frames), -1).any(axis=2) for s in steps], axis=0)
    leaning, result = _leaning_parts(tree, log.inward), list(tracks)
    for part in range(count):
        chain = {each for leaner in leaning.get(part, []) for each in tree.lineage(leaner)} | {part}
        when = frames[moves[list(chain)].any(axis=0)]
        if len(when):
            # Bones turn from the root outward, so a lean needs more keys to keep its footing.
            shares = np.arange(5) / 4 if len(chain) > 1 else np.arange(2)
            times = np.union1d(tracks[part].frames, (when[:, None] - shares).ravel())
            times = times[np.diff(times, prepend=-np.inf) > 0.015]
            poses = {each: tracks[each].at(times) for each in chain}
            changes = {each: _at(log, each, frames, times) for each in chain}
            result[part] = _changed_track(tree, part, leaning.get(part), poses, changes)
    return result


def _changed_track(
    tree: Tree,
    part: int,
    leaners: list[int] | None,
    poses: dict[int, Track],
    changes: dict[int, Changes],
) -> Track:
    """Only a root has `leaners`."""
    pose, change = poses[part], changes[part]
    if leaners is None:
        turns, arms = (
            transposed(change.inward) @ pose.turns @ change.outward,
            pose.arms + change.arms,
        )
    else:
        turns, arms = _carried(*_leaned(tree, part, leaners, poses, changes), change)

    def added(values: Floats, more: Floats) -> Floats:
        return values + more if np.abs(more).max() > _SAME else values

    sizes = added(pose.sizes, pose.sizes * (change.sizes - 1))
    colours = added(pose.colours, change.colours)
    return Track(pose.frames, turns, arms, added(pose.grips, change.grips), sizes, colours)


def _at(log: Changes, part: int, frames: Floats, times: Floats) -> Changes:
    """Each state comes about during the frame before its own."""
    knots = np.column_stack([frames - 1 + 1e-9, frames]).ravel()
    before, share = bracket(knots, times)
    state, between = (before + 1) // 2, np.flatnonzero((share > 0) & (before % 2 == 0))
    found = Changes(*(each[part][state] for each in log))
    first = Changes(*(each[between] for each in found))
    second, share = Changes(*(each[part][state[between] + 1] for each in log)), share[between]
    # The earlier state is put in terms of the later one's pivot.
    arms = _carried(first.outward, second.pivots, first)[1] - second.pivots
    first = first._replace(pivots=second.pivots, arms=arms)
    for values, start, end in zip(found, first, second, strict=True):
        is_turn = values.ndim == 3
        values[between] = (
            blended(start, end, share) if is_turn else start + share[:, None] * (end - start)
        )
    return found
