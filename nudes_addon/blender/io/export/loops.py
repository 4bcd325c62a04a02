"""Bends the end of a clip so that it runs into its beginning, in pose and in speed."""

import numpy as np

from ....geometry.arrays import Floats, apply, length, transposed
from ....geometry.rotations import (
    continuous,
    from_rotation_vector,
    to_matrix,
    to_quaternion,
    to_rotation_vector,
)
from ....motion.easing import ease
from .takes import ROOT, Skeleton
from .transforms import UP, Channels

POSE_SECONDS = 0.5  # The pose is drawn to the first one over this time.
_SPEED_SECONDS = 0.2  # The speed takes less, as a long run-up would carry a foot through the floor.


def closed(skeleton: Skeleton, channels: Channels, fps: float) -> Channels:
    """Return the channels with the last frame as the first. The root bone goes on as it did."""
    matrices = to_matrix(channels.turns)
    gap = to_rotation_vector(transposed(matrices[-1]) @ matrices[0])
    shares = _pose_shares(len(matrices), fps)
    matrices = matrices @ from_rotation_vector(shares[:, None, None] * gap)
    if len(matrices) > 1:
        first, last = to_rotation_vector(transposed(matrices[[0, -2]]) @ matrices[[1, -1]])
        matrices = matrices @ from_rotation_vector(_run_up(len(matrices), first - last, fps))
    turns = continuous(to_quaternion(matrices))
    looped = Channels(
        closed_values(channels.places, fps), turns, closed_values(channels.sizes, fps)
    )
    for new, old in zip(looped, channels, strict=True):
        new[:, ROOT] = old[:, ROOT]
    if skeleton.is_human:
        _keep_on_floor(skeleton, channels, looped, shares)
    return looped


def closed_values(values: Floats, fps: float) -> Floats:
    """Do as `closed` does, for plain numbers that run over the frames."""
    looped: Floats = values.copy()
    looped += np.multiply.outer(_pose_shares(len(values), fps), values[0] - values[-1])
    if len(values) > 1:
        looped += _run_up(len(values), (looped[1] - looped[0]) - (looped[-1] - looped[-2]), fps)
    return looped


def gap_of(skeleton: Skeleton, channels: Channels) -> float:
    """Return the farthest that a joint ends from where it began, as seen from the root bone."""
    ends = Channels(*(each[[0, -1]] for each in channels)).poses(skeleton.parents)
    first, last = apply(np.linalg.inv(ends[:, ROOT, None]), ends[..., 3])
    return float(length(last - first).max())


def _pose_shares(count: int, fps: float) -> Floats:
    """Return how much of the gap is made up in each frame: none at first, and all in the last."""
    span = max(min(POSE_SECONDS * fps, count - 1), 1)
    return ease(1 - np.arange(count, dtype=float)[::-1] / span)


def _run_up(count: int, missing_step: Floats, fps: float) -> Floats:
    """Return a change that adds this to the last step, and leaves both ends where they are."""
    span = min(max(_SPEED_SECONDS * fps, 2), count - 2)
    before_end = np.arange(count)[::-1]
    shape = np.zeros(count)
    if span > 1:
        shape = -before_end * ((span - before_end).clip(0) / (span - 1)) ** 2
    change: Floats = np.multiply.outer(shape, missing_step)
    return change


def _keep_on_floor(skeleton: Skeleton, before: Channels, looped: Channels, shares: Floats) -> None:
    """Raise the body where the blend of its joints has taken it lower than both poses are."""
    old, new = (each.poses(skeleton.parents)[:, ROOT + 1 :, UP, 3] for each in (before, looped))
    lowest = old.min(axis=1)
    wanted = lowest + shares * (lowest[0] - lowest)
    tops = np.array(skeleton.parents) == ROOT
    looped.places[:, tops, UP] += (wanted - new.min(axis=1)).clip(0)[:, None]
