"""Extra samples between frames, where playing joint by joint would go astray.

An armature interpolates each joint from its root outward. A foot that is in the same place in two
frames then swings off it in between, and so does a ball that has left the hand that it hangs on.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..body.kinematics import heads, joint_offsets
from ..body.tree import Tree
from ..geometry.arrays import Flags, Floats, Indices, apply, batches, length, transposed
from ..geometry.rotations import angle_between, halfway, to_quaternion
from .motion import Motion, is_constant

_STRAY = 0.3  # units
_HALVINGS = 3
_PLANTED = 0.1  # a point that moves less than this share of the root's movement stays put
_UNTURNED = np.radians(0.5)


def with_betweens(motion: Motion, rig: Tree) -> Motion:
    """`rig` is the hierarchy, over the figure's own joints, that will play the motion."""
    doubtful = np.arange(0 if motion.is_sparse or motion.is_dense else len(motion.frames) - 1)
    for _ in range(_HALVINGS):
        if not len(doubtful):
            break
        found = [
            _strays(motion, doubtful[run], rig) for run in batches(len(doubtful), len(motion.parts))
        ]
        needed, centres, orientations = map(np.concatenate, zip(*found, strict=True))
        if not needed.any():
            break
        motion = _inserted(motion, doubtful[needed], centres, orientations)
        halves = doubtful[needed] + np.arange(needed.sum())
        doubtful = np.stack([halves, halves + 1], axis=1).ravel()
    return motion


def _strays(motion: Motion, after: Indices, rig: Tree) -> tuple[Flags, Floats, Floats]:
    """After which of these samples the rig strays, and the true centres and orientations there."""
    played = _midway(motion, after, rig)
    centres, orientations = _true_midway(motion, after, rig, played)
    sizes = np.abs(motion.semi_axes[after]).max(axis=-1)
    stray = length(centres - played[0]) + sizes * angle_between(orientations, played[1])
    needed = stray.max(axis=1) > _STRAY
    return needed, centres[needed], orientations[needed]


def _inserted(motion: Motion, after: Indices, centres: Floats, orientations: Floats) -> Motion:
    def insert(array: NDArray[Any]) -> NDArray[Any]:
        before, later = array[after], array[after + 1]
        middle = before & later if array.dtype == bool else (before + later) / 2
        return np.insert(array, after + 1, middle, axis=0)

    return motion.resampled(
        insert,
        centres=np.insert(motion.centres, after + 1, centres, axis=0),
        orientations=np.insert(motion.orientations, after + 1, orientations, axis=0),
    )


def _offsets(motion: Motion, samples: Indices) -> Floats:
    offsets: Floats = motion.offsets[0 if is_constant(motion.offsets) else samples]
    return offsets


def _midway(motion: Motion, after: Indices, tree: Tree) -> tuple[Floats, Floats]:
    """Centres and orientations halfway to the next samples, interpolated down the tree."""
    samples, places = np.unique([after, after + 1], return_inverse=True)
    first, second = places.reshape(2, -1)
    turned = motion.orientations[samples]
    offsets = _offsets(motion, samples)
    points = heads(tree, offsets, motion.centres[samples], turned)
    roots = np.array(tree.parent) < 0
    unturn = transposed(turned[:, tree.parent])
    unturn[:, roots] = np.eye(3)
    arms = apply(unturn, points - np.where(roots[:, None], 0.0, points[:, tree.parent]))
    turns = to_quaternion(unturn @ turned)
    points, turned = (arms[first] + arms[second]) / 2, halfway(turns[first], turns[second])
    for part in tree.order:
        if (parent := tree.parent[part]) >= 0:
            points[:, part] = points[:, parent] + apply(turned[:, parent], points[:, part])
            turned[:, part] = turned[:, parent] @ turned[:, part]
    own = joint_offsets(tree, offsets)[0]
    return points - apply(turned, own if own.ndim == 2 else (own[first] + own[second]) / 2), turned


def _true_midway(
    motion: Motion, after: Indices, rig: Tree, played: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    """The same, on the joints that hold at the time, and standing on whatever stays put."""
    centres, orientations = played[0].copy(), played[1].copy()
    holding = motion.joined[after] & motion.joined[after + 1]
    changes = np.flatnonzero((holding[1:] != holding[:-1]).any(axis=1)) + 1
    roots = [group[0] for group in rig.groups()]
    for run in map(slice, [0, *changes], [*changes, len(after)]):
        links = {int(j): motion.joints[j].parts for j in np.flatnonzero(holding[run.start])}
        tree = Tree.of(len(motion.parts), links, roots)
        if tree != rig:
            centres[run], orientations[run] = _midway(motion, after[run], tree)
        _plant(motion, after[run], tree, centres[run], orientations[run])
    return centres, orientations


def _plant(
    motion: Motion, after: Indices, tree: Tree, centres: Floats, orientations: Floats
) -> None:
    """Moves each group, in place, so that its stillest centre or joint keeps to its path."""
    own = joint_offsets(tree, _offsets(motion, after))[0]
    turned = [motion.orientations[samples] for samples in (after, after + 1)]
    ends = [
        np.stack(
            [
                motion.centres[samples],
                heads(tree, _offsets(motion, samples), motion.centres[samples], turn),
            ],
            axis=2,
        )
        for samples, turn in zip((after, after + 1), turned, strict=True)
    ]
    moved, swung = length(ends[1] - ends[0]), angle_between(*turned)
    # Of points that are equally still, the best is on a part that does not turn, and the lowest.
    unrest = moved + swung[..., None] + 1e-4 * ends[0][..., 1]
    rows = np.arange(len(after))
    for group in tree.groups():
        place, at_joint = np.divmod(unrest[:, group].reshape(len(rows), -1).argmin(axis=1), 2)
        part = np.array(group)[place]
        travel = moved[:, group[0], 0] + swung[:, group[0]] * length(
            ends[0][rows, part, 0] - ends[0][:, group[0], 0]
        )
        planted = moved[rows, part, at_joint] < _PLANTED * travel
        row, part, at_joint = rows[planted], part[planted], at_joint[planted]
        offset = np.broadcast_to(own, centres.shape)[row, part] * at_joint[:, None]
        point = centres[row, part] + apply(orientations[row, part], offset)
        upright = halfway(*(to_quaternion(turn[row, part]) for turn in turned))
        fix = upright @ transposed(orientations[row, part])
        # A part may truly come round in one frame, and then its way there is not in doubt.
        fix[(swung[row, part] > _UNTURNED) | (angle_between(fix, np.eye(3)) > 0.5)] = np.eye(3)
        goal = (ends[0][row, part, at_joint] + ends[1][row, part, at_joint]) / 2
        block = np.ix_(row, group)
        centres[block] = goal[:, None] + (centres[block] - point[:, None]) @ transposed(fix)
        orientations[block] = fix[:, None] @ orientations[block]
