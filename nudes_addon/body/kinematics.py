"""Where a figure's parts lie, given how they are turned."""

import numpy as np

from ..geometry.arrays import Floats, apply
from .figure import Figure
from .tree import Tree


def joint_offsets(tree: Tree, offsets: Floats) -> tuple[Floats, Floats]:
    """For each part, where its joint is in itself and in its parent. Zero for a root."""
    joint, end = np.array(tree.joint), np.array(tree.end)
    padded = np.concatenate([offsets, np.zeros((*offsets.shape[:-3], 1, 2, 3))], axis=-3)
    return padded[..., joint, end, :], padded[..., joint, 1 - end, :]


def heads(tree: Tree, offsets: Floats, centres: Floats, orientations: Floats) -> Floats:
    """The point that each part hangs from: its joint, or a root's centre."""
    if offsets.ndim == 4 and offsets.strides[0] == 0:
        offsets = offsets[0]
    return centres + apply(orientations, joint_offsets(tree, offsets)[0])


def centres_of(tree: Tree, offsets: Floats, orientations: Floats) -> Floats:
    """With each root at the origin. Leading axes, such as time, are kept."""
    own, in_parent = joint_offsets(tree, offsets)
    centres = apply(orientations[..., tree.parent, :, :], in_parent) - apply(orientations, own)
    for part in tree.order:
        if tree.parent[part] >= 0:
            centres[..., part, :] += centres[..., tree.parent[part], :]
    return centres


def unturned(figure: Figure) -> Floats:
    return np.tile(np.eye(3), (len(figure.parts), 1, 1))


def declared_centres(figure: Figure, tree: Tree) -> Floats:
    return centres_of(tree, figure.offsets, unturned(figure))
