"""The way that a skeleton goes over the floor, apart from the sway of its hips."""

from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats, length
from ....geometry.rotations import Y, about, to_quaternion
from ....motion.filters import smoothed
from ....motion.key_reduction import thin
from .takes import ROOT, Skeleton
from .transforms import ON_FLOOR, placed, rigid

_SWAY = 0.05  # of the skeleton's extent. The hips may stray this far from over the root.
_CORNER_SECONDS = 0.6  # The root takes this long to change its speed or its direction.
_LEAST_TURN = np.radians(25)  # A loop that ends turned by less goes straight on, as hips swing so.


class Way(NamedTuple):
    """Where a root bone is in each frame, and the radians by which it has turned left."""

    places: Floats
    headings: Floats

    def matrices(self) -> Floats:
        return placed(self.places, about(Y, self.headings))


def way_of(skeleton: Skeleton, poses: Floats, fps: float, is_loop: bool) -> Way:
    """Return a way of long, steady stretches, that begins and ends under the hips.

    So a walk has an even speed, and a shift of weight is no travel at all. The way turns only in a
    loop that ends facing elsewhere, so that each round can go on from the one before.
    """
    hips = poses[:, skeleton.hips]
    at_rest = skeleton.rest[skeleton.hips, :3, 3] - skeleton.rest[ROOT, :3, 3]
    under_hips = (hips[:, :3, 3] - at_rest) * ON_FLOOR
    places = _steadied(under_hips, _SWAY * skeleton.extent, fps, is_loop)
    return Way(places, np.linspace(0, _net_turn(hips) if is_loop else 0, len(hips)))


def _steadied(points: Floats, sway: float, fps: float, is_loop: bool) -> Floats:
    if length(points - points[0]).max() <= sway:
        return np.tile(points[0], (len(points), 1))
    frames = np.arange(len(points), dtype=float)
    (is_corner,), _ = thin(frames, points[None], sway)
    straight = [np.interp(frames, frames[is_corner], axis) for axis in points[is_corner].T]
    steps = np.diff(straight).T
    # Either way of going on beyond the ends keeps the sum of the steps, and so the last place.
    margin = int(_CORNER_SECONDS * fps) + 1
    padded = np.pad(steps, ((margin, margin), (0, 0)), "wrap" if is_loop else "symmetric")
    eased = smoothed(np.arange(len(padded)) / fps, padded, _CORNER_SECONDS)[margin:-margin]
    return np.cumsum(np.vstack([points[:1], eased]), axis=0)


def _net_turn(hips: Floats) -> float:
    """Return the turn about the vertical from the first frame to the last, the short way round."""
    first, last = rigid(hips[[0, -1]])[:, :3, :3]
    w, _, y, _ = to_quaternion(last @ first.T)
    turn = float(2 * np.arctan2(y, w))
    return turn if abs(turn) >= _LEAST_TURN else 0.0
