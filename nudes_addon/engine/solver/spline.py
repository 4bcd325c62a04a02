"""A correction as a uniform quadratic B-spline in time, and least squares on its control points.

In the shapes, S counts samples, K control points, and D degrees of freedom. Times are in seconds.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, flags_at, transposed
from ...motion.filters import time_from
from .banded import solve_tridiagonal

_ORDER = 3  # control points that act at any one time
# A row for each power of the time within a segment, from the lowest, and a column for each point.
_BASIS = np.array([[1, 1, 0], [-2, 2, 0], [1, -2, 1]]) / 2
_USUAL_RATE = 40.0  # samples a second at which a sample's effort counts as much as a task's row
_HOLDING = 1e20
_ANCHOR = 1e-4  # It holds a control point that acts on no sample.


class Windows(NamedTuple):
    """Stretches of time, laid end to end. Each is solved as if it were alone."""

    seconds: Floats  # (S,), rising within each window
    numbers: Indices  # (S,): each sample's window, from 0 and in order
    envelope: Floats  # (S,), from 0 to 1. It multiplies the spline, so where it is 0 nothing moves.
    spacing: float = 0.1  # of the knots
    smoothing: float = 0.22  # A change that is quicker than this costs far more than its size.

    @classmethod
    def whole(cls, seconds: Floats) -> "Windows":
        """One window, which is free throughout."""
        return cls(seconds, np.zeros(len(seconds), dtype=np.intp), np.ones(len(seconds)))

    @property
    def firsts(self) -> Indices:
        """Each one's first sample."""
        return np.flatnonzero(np.diff(self.numbers, prepend=-1))

    def only(self, samples: Flags | Indices) -> "Windows":
        numbers = self.numbers[samples]
        renumbered = np.cumsum(np.diff(numbers, prepend=numbers[:1]) != 0)
        return self._replace(
            seconds=self.seconds[samples], numbers=renumbered, envelope=self.envelope[samples]
        )

    def cut(self, samples: Flags) -> "Windows":
        """With only these samples, and a new window wherever any have been left out."""
        rows = np.flatnonzero(samples)
        breaks = (np.diff(rows, prepend=rows[0]) > 1) | np.isin(rows, self.firsts[1:])
        return self.only(rows)._replace(numbers=np.cumsum(breaks) - breaks[0])

    def near(self, chosen: Flags, reach: float) -> Flags:
        """By sample, whether it is within these seconds of a chosen one in its own window."""
        clock = self.seconds + self.numbers * (np.ptp(self.seconds) + 2 * reach)
        return time_from(clock, chosen) < reach


class Spline:
    """The corrections that are possible over some windows, and the effort of each.

    The effort of a correction q is the sum over the freedoms of cost^2 (q^2 + T^4 q''^2), taken
    over time, where T is the windows' `smoothing`.
    """

    def __init__(self, windows: Windows) -> None:
        seconds, numbers, envelope, spacing, smoothing = windows
        is_first = np.diff(numbers, prepend=-1) > 0
        # Knots fall on whole multiples of the spacing, so that a window has those of the whole.
        whole, within = np.divmod(seconds / spacing + 1e-9, 1)
        advances = np.where(is_first, _ORDER, np.diff(whole, prepend=0))
        self.segments = (np.cumsum(advances) - _ORDER).astype(np.intp)  # a sample's first point
        self.size = int(self.segments[-1]) + _ORDER
        # By control point, its window.
        starts = self.segments[is_first]
        self.numbers = np.searchsorted(starts, np.arange(self.size), side="right") - 1

        values, speeds, accelerations = (
            _powers(within, order) @ _BASIS / spacing**order for order in range(3)
        )
        rising = _slope(envelope, seconds, is_first)
        self.weights = envelope[:, None] * values  # (S, 3)
        bending = (
            envelope[:, None] * accelerations
            + 2 * rising[:, None] * speeds
            + _slope(rising, seconds, is_first)[:, None] * values
        )
        shares = _USUAL_RATE * _steps(seconds, is_first).mean(axis=0)
        efforts = _outer(self.weights) + smoothing**4 * _outer(bending)
        self._efforts = np.tile(_ANCHOR * np.eye(_ORDER), (self.size - _ORDER + 1, 1, 1))
        np.add.at(self._efforts, self.segments, shares[:, None, None] * efforts)

    def at_samples(self, points: Floats) -> Floats:
        """The correction (S, D) that these control points (K, D) make."""
        acting = points[self.segments[:, None] + np.arange(_ORDER)]
        correction: Floats = (self.weights[:, None] @ acting)[:, 0]
        return correction

    def near(self, correction: Floats) -> Floats:
        """Control points (K, D) that make about this correction (S, D)."""
        acting = self.segments[:, None] + np.arange(_ORDER)
        sums, shares = np.zeros((self.size, correction.shape[1])), np.full(self.size, _ANCHOR)
        np.add.at(sums, acting, self.weights[..., None] ** 2 * correction[:, None])
        np.add.at(shares, acting, self.weights**2 * self.weights.sum(axis=1, keepdims=True))
        points: Floats = sums / shares[:, None]
        return points

    def _pulls(self, points: Floats, costs: Floats) -> Floats:
        """Half of the effort's slope against each control point, (K, D)."""
        acting = np.arange(len(self._efforts))[:, None] + np.arange(_ORDER)
        return self._gathered(self._efforts @ (points * costs**2)[acting])

    def _gathered(self, by_segment: Floats) -> Floats:
        """Sums what each segment has for its three control points."""
        sums = np.zeros((self.size, *by_segment.shape[2:]))
        for place in range(_ORDER):
            sums[place : place + len(by_segment)] += by_segment[:, place]
        return sums

    def acting(self, samples: Flags) -> Flags:
        """By control point, whether it acts on any of these samples."""
        return flags_at((self.segments[samples, None] + np.arange(_ORDER)).ravel(), self.size)

    def among(self, whole: "Spline", samples: Flags) -> Indices:
        """By control point, its number in the whole, of which this is cut to those samples."""
        offsets = np.zeros(self.numbers[-1] + 1, dtype=np.intp)
        offsets[self.numbers[self.segments]] = whole.segments[samples] - self.segments
        places: Indices = np.arange(self.size) + offsets[self.numbers]
        return places

    def best_step(self, points: Floats, costs: Floats, squares: Floats, is_held: Flags) -> Floats:
        """The change to the control points that makes their effort least, with a quadratic's.

        In each sample, the quadratic is [d 1] M [d 1]' for the change d in the correction.
        `squares` holds each M, (S, D + 1, D + 1). The control points that are held stay.
        """
        count, segments = len(costs), len(self._efforts)
        weights = padded(self.weights, self.segments, segments)
        hessians = padded(squares[:, :-1, :-1].reshape(-1, count**2), self.segments, segments)
        gradients = padded(squares[:, :-1, -1], self.segments, segments)
        forces = self._pulls(points, costs) + self._gathered(transposed(weights) @ gradients)

        # A band holds the blocks between each control point and the one that is so far after it.
        bands = np.zeros((_ORDER, self.size + self.size % 2, count**2))
        firsts, seconds = np.triu_indices(_ORDER)
        blocks = transposed(weights[..., firsts] * weights[..., seconds]) @ hessians
        blocks[..., :: count + 1] += self._efforts[:, firsts, seconds, None] * costs**2
        for number, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
            bands[second - first, first : first + segments] += blocks[:, number]
        bands[0, np.flatnonzero(is_held), :: count + 1] += _HOLDING
        bands[0, self.size :] = np.eye(count).ravel()
        return -_solve_bands(bands.reshape(_ORDER, -1, count, count), forces)


def _solve_bands(bands: Floats, forces: Floats) -> Floats:
    """Taken in pairs, the control points make a block tridiagonal system."""
    own, near, far = bands
    diagonal = np.block([[own[0::2], near[0::2]], [transposed(near[0::2]), own[1::2]]])
    upper = np.block([[far[0::2], np.zeros(far[0::2].shape)], [near[1::2], far[1::2]]])
    paired = np.pad(forces, ((0, len(forces) % 2), (0, 0))).reshape(len(diagonal), -1, 1)
    return solve_tridiagonal(diagonal, upper, paired).reshape(-1, forces.shape[1])[: len(forces)]


def padded(rows: Floats, groups: Indices, count: int) -> Floats:
    """Rows that are in the order of their groups, as (count, the most in a group, width).

    Noughts fill each group up, so that a single matrix product can serve them all.
    """
    places = np.arange(len(groups)) - np.searchsorted(groups, groups)
    result = np.zeros((count, places.max(initial=0) + 1, rows.shape[1]))
    result[groups, places] = rows
    return result


def _powers(within: Floats, order: int) -> Floats:
    """That derivative of 1, t and t^2 at these times, (S, 3)."""
    derivatives = np.linalg.matrix_power(np.diag([1.0, 2.0], 1), order)
    powers: Floats = np.vander(within, _ORDER, increasing=True) @ derivatives
    return powers


def _steps(values: Floats, is_first: Flags) -> Floats:
    """The change from the sample before, and to the one after. Between windows it is nought."""
    before = np.where(is_first, 0, np.diff(values, prepend=0))
    return np.array([before, np.roll(before, -1)])


def _slope(values: Floats, seconds: Floats, is_first: Flags) -> Floats:
    rise, run = (_steps(each, is_first).sum(axis=0) for each in (values, seconds))
    slope: Floats = rise / np.maximum(run, 1e-9)
    return slope


def _outer(vectors: Floats) -> Floats:
    return vectors[:, :, None] * vectors[:, None]
