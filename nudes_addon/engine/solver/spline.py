"""The correction as a uniform quadratic B-spline in time, and least squares on its control points.

The package's docstring explains the letters in the shapes. Times are in seconds.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, flags_at, transposed
from ...motion.filters import time_from
from .banded import solve_tridiagonal

KNOT_SPACING = 0.1  # Seconds, by default.
SMOOTHING_TIME = 0.22  # Seconds, by default.

_ORDER = 3  # The number of control points that act at any one time.
# The basis matrix has a row for each of 1, u and u^2, and a column for each of those points.
_BASIS = np.array([[1, 1, 0], [-2, 2, 0], [1, -2, 1]]) / 2
# At this many samples a second, one sample's effort weighs as much as one residual.
_REFERENCE_RATE = 40.0
_PIN_PENALTY = 1e20  # On the diagonal, this keeps a control point from moving.
_REGULARISATION = 1e-4  # This Tikhonov term holds a control point that acts on no sample.


class Windows(NamedTuple):
    """Stretches of time that are laid end to end in one array, and solved independently.

    Attributes:
        seconds: Each sample's time, (S,), rising within each window.
        ids: Each sample's window, (S,), counted from 0 in order.
        envelope: A factor from 0 to 1 on the spline, (S,). Where it is 0, nothing moves.
        knot_spacing: The seconds between the spline's knots.
        smoothing_time: A correction that changes within fewer seconds than this costs far more
            than its size. It is T in the `Spline`'s effort.
    """

    seconds: Floats
    ids: Indices
    envelope: Floats
    knot_spacing: float = KNOT_SPACING
    smoothing_time: float = SMOOTHING_TIME

    @classmethod
    def whole(cls, seconds: Floats) -> "Windows":
        """Makes one window, with an envelope of 1 throughout."""
        return cls(seconds, np.zeros(len(seconds), dtype=np.intp), np.ones(len(seconds)))

    @property
    def starts(self) -> Indices:
        """The index of each window's first sample."""
        return np.flatnonzero(np.diff(self.ids, prepend=-1))

    def only(self, samples: Flags | Indices) -> "Windows":
        """Keeps just these samples. A window stays in one piece across those that are dropped."""
        old_ids = self.ids[samples]
        ids = np.cumsum(np.diff(old_ids, prepend=old_ids[:1]) != 0)
        return self._replace(
            seconds=self.seconds[samples], ids=ids, envelope=self.envelope[samples]
        )

    def split(self, is_kept: Flags) -> "Windows":
        """Keeps just these samples, and starts a new window wherever any are dropped."""
        kept = np.flatnonzero(is_kept)
        follows_gap = np.diff(kept, prepend=kept[0]) > 1
        is_start = follows_gap | np.isin(kept, self.starts[1:])
        return self.only(kept)._replace(ids=np.cumsum(is_start) - is_start[0])

    def near(self, is_chosen: Flags, radius: float) -> Flags:
        """Flags the samples within `radius` seconds of a chosen one in the same window."""
        # On this clock, the windows are too far apart to be near each other.
        clock = self.seconds + self.ids * (np.ptp(self.seconds) + 2 * radius)
        return time_from(clock, is_chosen) < radius


class Spline:
    """The corrections that are possible over some windows, and the effort of each.

    With control points c (K, D), the B-spline basis B, and T as the windows' smoothing time:

        q(t) = envelope(t) * sum over k of B[k](t) c[k]
        effort = 40 * integral of (sum over d of cost[d]^2 (q[d]^2 + T^4 (d^2 q[d] / dt^2)^2)) dt

    The first term keeps the movement near its guide, and the second keeps the correction smooth.
    The factor of 40 a second is the reference sample rate. Windows share no control points.

    Attributes:
        size: The number of control points, K.
        segments: Each sample's segment, (S,), as the first of its three control points.
        weights: The weights of those three, with the envelope, (S, 3).
        window_ids: Each control point's window, (K,).
    """

    def __init__(self, windows: Windows) -> None:
        is_start = np.diff(windows.ids, prepend=-1) > 0
        # Knots fall on whole multiples of the spacing, so a window has the same ones as the whole.
        knots, phases = np.divmod(windows.seconds / windows.knot_spacing + 1e-9, 1)
        advances = np.where(is_start, _ORDER, np.diff(knots, prepend=0))
        self.segments = (np.cumsum(advances) - _ORDER).astype(np.intp)
        self.size = int(self.segments[-1]) + _ORDER
        window_starts = self.segments[is_start]
        self.window_ids = np.searchsorted(window_starts, np.arange(self.size), side="right") - 1

        self.weights, accelerations = _enveloped_basis(windows, phases, is_start)
        durations = _differences(windows.seconds, is_start).mean(axis=0)
        quadrature = _REFERENCE_RATE * durations
        efforts = _outer(self.weights) + windows.smoothing_time**4 * _outer(accelerations)
        # A segment's effort is a quadratic form (3, 3) in its control points, for a cost of 1.
        segment_count = self.size - _ORDER + 1
        self._effort_forms = np.tile(_REGULARISATION * np.eye(_ORDER), (segment_count, 1, 1))
        np.add.at(self._effort_forms, self.segments, quadrature[:, None, None] * efforts)

    def evaluate(self, control_points: Floats) -> Floats:
        """Returns the correction (S, D) that these control points (K, D) make."""
        acting = control_points[_points_of(self.segments)]
        correction: Floats = (self.weights[:, None] @ acting)[:, 0]
        return correction

    def approximate(self, correction: Floats) -> Floats:
        """Returns control points (K, D) that make roughly this correction (S, D).

        Each is a weighted mean of the samples that it acts on, which needs no linear solve.
        """
        acting = _points_of(self.segments)
        sums = np.zeros((self.size, correction.shape[1]))
        np.add.at(sums, acting, self.weights[..., None] ** 2 * correction[:, None])
        totals = np.full(self.size, _REGULARISATION)
        np.add.at(totals, acting, self.weights**2 * self.weights.sum(axis=1, keepdims=True))
        control_points: Floats = sums / totals[:, None]
        return control_points

    def acts_on(self, is_chosen: Flags) -> Flags:
        """Flags the control points (K,) that act on any of the chosen samples (S,)."""
        return flags_at(_points_of(self.segments[is_chosen]).ravel(), self.size)

    def indices_in(self, whole: "Spline", is_kept: Flags) -> Indices:
        """Returns each control point's index in `whole`, from which this was `split`."""
        shifts = np.zeros(self.window_ids[-1] + 1, dtype=np.intp)
        shifts[self.window_ids[self.segments]] = whole.segments[is_kept] - self.segments
        indices: Indices = np.arange(self.size) + shifts[self.window_ids]
        return indices

    def best_step(
        self, control_points: Floats, costs: Floats, quadratics: Floats, is_pinned: Flags
    ) -> Floats:
        """Solves the normal equations for the step (K, D) in the control points that minimises

            effort(control_points + step) + sum over the samples of [dq 1] M [dq 1]'

        where dq is the change that the step makes in a sample's correction, and ' is the transpose.

        Args:
            costs: The cost of each degree of freedom, (D,).
            quadratics: Each sample's M, (S, D + 1, D + 1). For least squares with the Jacobian J
                and the residuals r, it is [J r]' [J r].
            is_pinned: The control points that must not move, (K,).
        """
        dof_count = len(costs)
        weights = self._by_segment(self.weights)
        hessians = self._by_segment(quadratics[:, :-1, :-1].reshape(-1, dof_count**2))
        gradients = self._by_segment(quadratics[:, :-1, -1])
        task_gradient = self._scatter_add(transposed(weights) @ gradients)
        gradient = self._effort_gradient(control_points, costs) + task_gradient
        bands = self._hessian_bands(weights, hessians, costs, is_pinned)
        return -_solve_bands(bands, gradient)

    def _effort_gradient(self, control_points: Floats, costs: Floats) -> Floats:
        """Returns half of the effort's gradient by the control points, (K, D)."""
        acting = _points_of(np.arange(len(self._effort_forms)))
        return self._scatter_add(self._effort_forms @ (control_points * costs**2)[acting])

    def _hessian_bands(
        self, weights: Floats, hessians: Floats, costs: Floats, is_pinned: Flags
    ) -> Floats:
        """Assembles half of the cost's Hessian by the control points, as bands (3, K, D, D).

        `bands[n, k]` is the block between the control points k and k + n. An odd K is made even
        with an identity block. The basis `weights` and the flattened `hessians` are by segment.
        """
        dof_count = len(costs)
        diagonal = slice(None, None, dof_count + 1)  # This picks it out of a flattened block.
        rows, columns = np.triu_indices(_ORDER)
        blocks = transposed(weights[..., rows] * weights[..., columns]) @ hessians
        blocks[..., diagonal] += self._effort_forms[:, rows, columns, None] * costs**2

        bands = np.zeros((_ORDER, self.size + self.size % 2, dof_count**2))
        for pair, (row, column) in enumerate(zip(rows, columns, strict=True)):
            bands[column - row, row : row + len(blocks)] += blocks[:, pair]
        bands[0, np.flatnonzero(is_pinned), diagonal] += _PIN_PENALTY
        bands[0, self.size :] = np.eye(dof_count).ravel()
        return bands.reshape(_ORDER, -1, dof_count, dof_count)

    def _by_segment(self, by_sample: Floats) -> Floats:
        return padded_groups(by_sample, self.segments, len(self._effort_forms))

    def _scatter_add(self, by_segment: Floats) -> Floats:
        """Sums what each segment has for its three control points, (K - 2, 3, D), into (K, D)."""
        sums = np.zeros((self.size, *by_segment.shape[2:]))
        for offset in range(_ORDER):
            sums[offset : offset + len(by_segment)] += by_segment[:, offset]
        return sums


def padded_groups(rows: Floats, groups: Indices, group_count: int) -> Floats:
    """Regroups rows (R, W), which are sorted by their `groups` (R,), as (group_count, most, W).

    Zeros fill each group up to the size of the largest, so one matrix product can serve them all.
    """
    ranks = np.arange(len(groups)) - np.searchsorted(groups, groups)
    padded = np.zeros((group_count, ranks.max(initial=0) + 1, rows.shape[1]))
    padded[groups, ranks] = rows
    return padded


def _points_of(segments: Indices) -> Indices:
    """Returns the indices of the three control points of each segment, in a row for each."""
    return segments[:, None] + np.arange(_ORDER)


def _solve_bands(bands: Floats, right_side: Floats) -> Floats:
    """Solves a block pentadiagonal system. Taken in pairs, its unknowns make a tridiagonal one."""
    main, first, second = bands
    diagonal = np.block([[main[0::2], first[0::2]], [transposed(first[0::2]), main[1::2]]])
    upper = np.block([[second[0::2], np.zeros(second[0::2].shape)], [first[1::2], second[1::2]]])
    point_count, dof_count = right_side.shape
    padded = np.pad(right_side, ((0, point_count % 2), (0, 0)))
    solution = solve_tridiagonal(diagonal, upper, padded.reshape(len(diagonal), -1, 1))
    return solution.reshape(-1, dof_count)[:point_count]


def _enveloped_basis(windows: Windows, phases: Floats, is_start: Flags) -> tuple[Floats, Floats]:
    """Returns the basis times the envelope, and that product's second derivative, both (S, 3)."""
    basis, basis_speed, basis_acceleration = (
        _monomials(phases, order) @ _BASIS / windows.knot_spacing**order for order in range(3)
    )
    envelope = windows.envelope
    envelope_speed = _derivative(envelope, windows.seconds, is_start)
    envelope_acceleration = _derivative(envelope_speed, windows.seconds, is_start)
    acceleration = (
        envelope[:, None] * basis_acceleration
        + 2 * envelope_speed[:, None] * basis_speed
        + envelope_acceleration[:, None] * basis
    )
    return envelope[:, None] * basis, acceleration


def _monomials(phases: Floats, order: int) -> Floats:
    """Returns that derivative of 1, u and u^2, (S, 3), at each sample's phase u in its segment."""
    differentiation = np.linalg.matrix_power(np.diag([1.0, 2.0], 1), order)
    monomials: Floats = np.vander(phases, _ORDER, increasing=True) @ differentiation
    return monomials


def _differences(values: Floats, is_start: Flags) -> Floats:
    """Returns the backward and the forward differences, (2, S), which are 0 between windows."""
    backward = np.where(is_start, 0, np.diff(values, prepend=0))
    return np.array([backward, np.roll(backward, -1)])


def _derivative(values: Floats, seconds: Floats, is_start: Flags) -> Floats:
    """Differentiates by central differences, which are one-sided at the ends of a window."""
    rise = _differences(values, is_start).sum(axis=0)
    run = _differences(seconds, is_start).sum(axis=0)
    slope: Floats = rise / np.maximum(run, 1e-9)
    return slope


def _outer(vectors: Floats) -> Floats:
    return vectors[:, :, None] * vectors[:, None]
