"""The timing that all curves share: how far along its way each movement is at each moment.

A movement is a cubic Hermite segment. With u going from 0 to 1 over its span, it adds

    (3u² - 2u³) change + u (1 - u)² start_tangent - u² (1 - u) end_tangent

to its curve. The tangents are zero, so that it eases out of rest and into rest, unless another
movement follows at once. Laban's Effort warps u and reshapes the first term.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....choreography.spans import Span
from ....geometry.arrays import Flags, Floats, Indices, dot, length
from ....motion.easing import ease

# These are the columns of an array of Efforts, in the order of `Effort`'s fields.
WEIGHT, TIME, FLOW, SPACE = range(4)

# A sample counts as being at a goal's end if it is no more than this many seconds early.
_ARRIVAL_TOLERANCE = 0.002
# Two movements flow together if the second starts within this many seconds of the first's end.
_MAX_JOIN_GAP = 0.02
# Two movements go the same way if the cosine of the angle between them is above this.
_COLLINEAR = 0.999
# A movement comes to a stop if its end tangent is shorter than this.
_STOPPED = 1e-3

# These say what each Effort does at its extreme.
_FREE_EXTRA_SPEED = 0.3  # A free movement carries this much more speed through a position.
_FREE_OVERSHOOT = 7.5  # It swings past a stop, by adding this times u⁴ (1 - u)².
_SUDDEN_TIME_SAVED = 0.6  # A sudden movement is over early, by this share of its span.
_STRONG_EASE_IN = 0.6  # A strong one gathers speed: this is added to the exponent of u.
_LIGHT_EASE_OUT = 0.5  # A light one floats in: this is added to the exponent of 1 - u.
_SUSTAINED_RAMP = 0.16  # A sustained one has an even speed, but for this share of it at each end.

# The progress of a sustained movement is tabulated, as the integral of its speed.
_TABLE_PHASES = np.linspace(0, 1, 101)
_SUSTAINED_SPEEDS = ease(np.minimum(_TABLE_PHASES, 1 - _TABLE_PHASES) / _SUSTAINED_RAMP)
_SUSTAINED_DISTANCES = np.append(0, np.cumsum(_SUSTAINED_SPEEDS[1:]))
_SUSTAINED_PROGRESS = _SUSTAINED_DISTANCES / _SUSTAINED_DISTANCES[-1]


def row_at(times: Floats, time: float) -> int:
    """Return the first sample at or after this time, or the last sample if there is none."""
    row = int(times.searchsorted(time - 1e-6))
    return min(row, len(times) - 1)


def arrival_row(times: Floats, end: float) -> int:
    """Return the sample in which a goal that ends at this time is to be met."""
    return row_at(times, end - _ARRIVAL_TOLERANCE)


def rows_in(times: Floats, start: float, end: float) -> slice:
    """Return the samples from `start` up to, but not including, `end`."""
    first = int(times.searchsorted(start - 1e-9))
    stop = int(times.searchsorted(end - 1e-9))
    return slice(first, stop)


def downsampled_rows(times: Floats, rate: float) -> Indices:
    """Return the rows of about `rate` samples a second, including the first and the last."""
    ticks = np.arange(np.ceil(times[0] * rate), times[-1] * rate) / rate
    inner_rows = np.searchsorted(times, ticks - 1e-9)
    rows: Indices = np.unique([0, *inner_rows, len(times) - 1])
    return rows


def span_weights(
    times: Floats, span: Span, fade_in: float, fade_out: float
) -> tuple[slice, Floats]:
    """Return the samples in which a span has influence, and its blend weight in each of them.

    The weight is 1 throughout the span. It eases up from 0 in the `fade_in` seconds before the
    span, and back down in the `fade_out` seconds after it.
    """
    rows = rows_in(times, span.start - fade_in, span.end + fade_out)
    rising = (times[rows] - span.start) / fade_in
    falling = (span.end - times[rows]) / fade_out
    return rows, ease(1 + np.minimum(rising, falling))


class Progress(NamedTuple):
    """How far one curve's movements have got in N samples.

    There are P pairs of a sample and a movement that is under way in it, sorted by movement.
    K is the number of components that the curve has.
    """

    finished: Indices  # (N,) how many movements are over
    rows: Indices  # (P,) the sample
    movements: Indices  # (P,) the movement
    shares: Floats  # (P,) the share of its change that the movement has made
    start_terms: Floats  # (P, K) what its start tangent adds
    end_terms: Floats  # (P, K) what its end tangent adds


class Timing:
    """The spans, Efforts and tangents of one curve's M movements, in the order of their ends."""

    def __init__(self, spans: Sequence[Span], changes: Floats, is_plain: bool) -> None:
        """`changes` is (M, K). A plain curve stops at every corner, and others round it."""
        table = np.reshape([(span.start, span.end, *span.effort) for span in spans], (-1, 6))
        self.starts = table[:, 0]
        self.ends = table[:, 1]
        self.efforts = table[:, 2:]

        durations = (self.ends - self.starts)[:, None]
        joins = self._join_velocities(changes / (durations + 1e-9), is_plain)
        # The curve is at rest before its first movement and after its last.
        velocities = np.pad(joins, ((1, 1), (0, 0)))[: len(spans) + 1]
        self._start_tangents = velocities[:-1] * durations
        self._end_tangents = velocities[1:] * durations

    def keys(self) -> Floats:
        """Return (M + 1, 6): a row of zeros, and then each movement's start, end and Effort."""
        table = np.column_stack([self.starts, self.ends, self.efforts])
        return np.pad(table, ((1, 0), (0, 0)))

    def at(self, times: Floats) -> Progress:
        """Return the progress of the movements at these rising times."""
        rows, movements = self._under_way(times)
        starts = self.starts[movements]
        ends = self.ends[movements]
        efforts = self.efforts[movements]
        end_tangents = self._end_tangents[movements]

        phases = ((times[rows] - starts) / (ends - starts)).clip(0, 1)
        phases = _time_warped(phases, efforts)
        stops = length(end_tangents) < _STOPPED
        bump = (phases * (1 - phases))[:, None]
        return Progress(
            finished=np.searchsorted(self.ends - 1e-9, times, side="right"),
            rows=rows,
            movements=movements,
            shares=_eased(phases, efforts, stops),
            start_terms=bump * (1 - phases[:, None]) * self._start_tangents[movements],
            end_terms=-bump * phases[:, None] * end_tangents,
        )

    def _under_way(self, times: Floats) -> tuple[Indices, Indices]:
        """Return the sample and the movement of each pair in which the movement is under way."""
        first_rows = np.searchsorted(times, self.starts - 1e-9)
        stop_rows = np.searchsorted(times, self.ends - 1e-9)
        counts = stop_rows - first_rows
        movements = np.repeat(np.arange(len(counts)), counts)
        offsets = stop_rows - np.cumsum(counts)
        rows = np.arange(len(movements)) + offsets[movements]
        return rows, movements

    def _join_velocities(self, mean_velocities: Floats, is_plain: bool) -> Floats:
        """Return (M - 1, K): the velocity with which each movement passes into the next."""
        before = mean_velocities[:-1]
        after = mean_velocities[1:]
        speed_before = length(before)[:, None]
        speed_after = length(after)[:, None]
        # A harmonic mean is zero before a hold and at a reversal, so that nothing overshoots.
        weighted_sum = speed_after * before + speed_before * after
        harmonic_mean = weighted_sum / (speed_before + speed_after + 1e-12)

        is_joined = np.abs(self.starts[1:] - self.ends[:-1]) < _MAX_JOIN_GAP
        # A sudden movement has arrived before the next one starts.
        is_joined &= self.efforts[:-1, TIME] <= 0
        if is_plain:
            is_joined &= dot(before, after) > _COLLINEAR * (speed_before * speed_after)[:, 0]

        # Bound flow carries less of the speed through, and free flow carries more.
        flow = (self.efforts[:-1, FLOW] + self.efforts[1:, FLOW]) / 2
        carried = np.where(flow > 0, 1 - flow, 1 - _FREE_EXTRA_SPEED * flow)
        velocities: Floats = harmonic_mean * np.where(is_joined, carried, 0.0)[:, None]
        return velocities


def _time_warped(phases: Floats, efforts: Floats) -> Floats:
    """Return the phases u, from 0 to 1, as sudden, strong and light Efforts warp them."""
    if not efforts.any():
        return phases
    sudden = efforts[:, TIME].clip(0)
    strong = efforts[:, WEIGHT].clip(0)
    light = -efforts[:, WEIGHT].clip(max=0)
    phases = (phases / (1 - _SUDDEN_TIME_SAVED * sudden)).clip(0, 1)
    phases = phases ** (1 + _STRONG_EASE_IN * strong)
    warped: Floats = 1 - (1 - phases) ** (1 + _LIGHT_EASE_OUT * light)
    return warped


def _eased(phases: Floats, efforts: Floats, stops: Flags) -> Floats:
    """Return the share of its change that each movement has made at its phase.

    It is a smoothstep. A sustained movement blends that toward an even speed, and a bound one
    toward the minimum-jerk curve. A free one overshoots, if it `stops` at its end.
    """
    shares = ease(phases)
    if not efforts.any():
        return shares
    sustained = -efforts[:, TIME].clip(max=0)
    even = np.interp(phases, _TABLE_PHASES, _SUSTAINED_PROGRESS)
    shares += sustained * (even - shares)

    bound = efforts[:, FLOW].clip(0)
    minimum_jerk = phases**3 * (10 - 15 * phases + 6 * phases**2)
    shares += bound * (minimum_jerk - shares)

    free = np.where(stops, -efforts[:, FLOW].clip(max=0), 0.0)
    shares += free * _FREE_OVERSHOOT * phases**4 * (1 - phases) ** 2
    return shares
