"""A coarse lattice of corrections to one limb, and Viterbi's search for a path through it in time.

A node is four angles in radians, in a frame whose y runs up the line from the limb's end to its
base: a swing about x, a swing about z, a swivel about y, and the flexion of the elbow or the knee.
C counts the nodes. Lengths are in sizes of the limb, and a cost is the square of such a length.
"""

import numpy as np

from ...geometry.arrays import Floats, Indices
from ...geometry.rotations import from_rotation_vector

_SWINGS = np.array([-0.7, -0.36, -0.14, 0, 0.14, 0.36, 0.7])
_SWIVELS = np.array([-1.0, -0.45, 0, 0.45, 1.0])
FLEXIONS = np.array([-0.9, -0.35, 0, 0.35, 0.9])
_AXES = (_SWINGS, _SWINGS, _SWIVELS, FLEXIONS)
_SHAPE = tuple(len(axis) for axis in _AXES)
_LEVERS = np.array([0.7, 0.7, 0.3, 0.4])  # How far a radian of each angle moves the limb.
# Each angle's effort is a little lopsided, so that rounding does not choose between like paths.
_TIE_BREAKS = np.array([0.02, 0.013, 0.007, 0.003])
_SMOOTHING_TIME = 0.1  # A change within this many seconds costs as much as to hold it for as long.

NODES = np.stack(np.meshgrid(*_AXES, indexing="ij"), axis=-1).reshape(-1, len(_AXES))  # (C, 4)
ZERO_NODE = len(NODES) // 2  # This node leaves the limb as it is.
_EFFORTS = np.square(NODES * _LEVERS).sum(axis=1)

_XYZ_ANGLES = NODES[:: len(FLEXIONS), [0, 2, 1]]
_SWING_ROTATIONS = from_rotation_vector(_XYZ_ANGLES * (1, 0, 1))
_SWIVEL_ROTATIONS = from_rotation_vector(_XYZ_ANGLES * (0, 1, 0))
# Node n turns the whole limb about its base by `BASE_ROTATIONS[n // len(FLEXIONS)]`.
BASE_ROTATIONS = _SWING_ROTATIONS @ _SWIVEL_ROTATIONS


def node_efforts(side: int) -> Floats:
    """Returns each node's cost (C,) for moving the limb. Ties break as mirror images by `side`."""
    efforts: Floats = _EFFORTS * (1 + NODES @ (_TIE_BREAKS * (1, side, side, 1)))
    return efforts


def cheapest_path(costs: Floats, seconds: Floats) -> Indices:
    """Returns the node in each sample, (S,), of the path that minimises

        integral of (cost(node, t) + (smoothing time * speed of the limb)^2) dt

    From one sample to the next, each angle changes by at most one step of the lattice.

    Args:
        costs: What it costs to spend a second at each node, in each sample, (S, C).
        seconds: Each sample's time, (S,).
    """
    intervals = np.diff(seconds)
    durations = np.convolve(intervals, (0.5, 0.5)) if len(intervals) else np.ones(1)
    totals = (costs * durations[:, None]).reshape(-1, *_SHAPE)
    _accumulate(totals, intervals)
    return _backtrack(totals, intervals)


def _accumulate(totals: Floats, intervals: Floats) -> None:
    """Makes Viterbi's forward pass, which adds to each node the least cost of getting there.

    The cost of a move is a sum over the four angles, so the minimum is taken one axis at a time.
    """
    one_second_moves = [
        np.square(_SMOOTHING_TIME * np.diff(angles) * lever)
        for angles, lever in zip(_AXES, _LEVERS, strict=True)
    ]
    for sample, interval in enumerate(intervals):
        best = totals[sample].copy()
        for axis, moves in enumerate(one_second_moves):
            view = np.moveaxis(best, axis, 0)
            move_costs = (moves / interval)[:, None, None, None]
            from_below = view[:-1] + move_costs
            from_above = view[1:] + move_costs
            np.minimum(view[1:], from_below, out=view[1:])
            np.minimum(view[:-1], from_above, out=view[:-1])
        totals[sample + 1] += best


def _backtrack(totals: Floats, intervals: Floats) -> Indices:
    """Makes Viterbi's backward pass, from the cheapest last node through each best predecessor."""
    coordinates = np.indices(_SHAPE).reshape(len(_SHAPE), -1).T
    node = int(totals[-1].argmin())
    path = [node]
    for total, interval in zip(totals[-2::-1], intervals[::-1], strict=True):
        neighbours = np.flatnonzero(np.abs(coordinates - coordinates[node]).max(axis=1) <= 1)
        moves = np.square(_SMOOTHING_TIME * (NODES[neighbours] - NODES[node]) * _LEVERS).sum(axis=1)
        node = int(neighbours[(total.ravel()[neighbours] + moves / interval).argmin()])
        path.append(node)
    return np.array(path[::-1])
