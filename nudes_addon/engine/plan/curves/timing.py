"""The one family of timing curves: how far along its way each movement is, moment by moment.

A movement eases out of rest and into it. Where another follows at once, speed is carried through
the position between them. Effort warps the time. All times are in seconds.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....choreography.spans import Span
from ....geometry.arrays import Flags, Floats, Indices, dot, length
from ....motion.easing import ease

_JOINED = 0.02  # seconds between two movements that flow together
_FREE_FLOW = 0.3  # how much more speed a free movement carries through a position
_PARTS = np.linspace(0, 1, 101)
_EVEN = np.append(0, np.cumsum(ease(np.minimum(_PARTS, 1 - _PARTS) / 0.16))[1:])


def row_at(times: Floats, time: float) -> int:
    return min(int(times.searchsorted(time - 1e-6)), len(times) - 1)


def rows_in(times: Floats, start: float, end: float) -> slice:
    """From the start, and up to but without the end."""
    return slice(int(times.searchsorted(start - 1e-9)), int(times.searchsorted(end - 1e-9)))


def thinned(times: Floats, rate: float) -> Indices:
    """The rows of about this many samples a second."""
    marks = np.arange(np.ceil(times[0] * rate), times[-1] * rate) / rate
    rows: Indices = np.unique([0, *np.searchsorted(times, marks - 1e-9), len(times) - 1])
    return rows


def window(times: Floats, span: Span, before: float, after: float) -> tuple[slice, Floats]:
    """A weight that is 1 throughout the span, and comes and goes in these times."""
    rows = rows_in(times, span.start - before, span.end + after)
    own = times[rows]
    return rows, ease(1 + np.minimum((own - span.start) / before, (span.end - own) / after))


class Progress(NamedTuple):
    """One joint's movements at some times. Each of N rows is a movement under way in a sample."""

    done: Indices  # by sample, how many movements are over
    samples: Indices  # (N,)
    numbers: Indices  # (N,), of the movements
    shares: Floats  # (N,), from 0 to 1
    leaving: Floats  # (N, K): what is added by the speed that it began with,
    arriving: Floats  # and by the speed that it is to end with


class Timing:
    """Of one joint's movements, which are in the order of their ends."""

    def __init__(self, spans: Sequence[Span], changes: Floats, is_plain: bool) -> None:
        """`changes` are (movements, K). A plain joint carries speed only along a straight way."""
        table = np.reshape([(each.start, each.end, *each.effort) for each in spans], (-1, 6))
        self.starts, self.ends, self.efforts = table[:, 0], table[:, 1], table[:, 2:]
        lastings = (self.ends - self.starts)[:, None]
        velocities = changes / (lastings + 1e-9)
        before, after = velocities[:-1], velocities[1:]
        was, next_ = length(before)[:, None], length(after)[:, None]
        # A harmonic mean is nought before a hold and at a reversal, so that nothing overshoots.
        passing = (next_ * before + was * after) / (was + next_ + 1e-12)
        flow = (self.efforts[:-1, 2] + self.efforts[1:, 2]) / 2
        carried = np.where(flow > 0, 1 - flow, 1 - _FREE_FLOW * flow)
        carried *= np.abs(self.starts[1:] - self.ends[:-1]) < _JOINED
        carried *= self.efforts[:-1, 1] <= 0
        if is_plain:
            carried *= dot(before, after) > 0.999 * (was * next_)[:, 0]
        passing = np.pad(passing * carried[:, None], ((1, 1), (0, 0)))[: len(spans) + 1]
        self._leaving, self._arriving = passing[:-1] * lastings, passing[1:] * lastings

    def keys(self) -> Floats:
        """A row of noughts, and then each movement's start, end and Effort."""
        return np.pad(np.column_stack([self.starts, self.ends, self.efforts]), ((1, 0), (0, 0)))

    def at(self, times: Floats) -> Progress:
        firsts, lasts = (np.searchsorted(times, each - 1e-9) for each in (self.starts, self.ends))
        counts = lasts - firsts
        numbers = np.repeat(np.arange(len(counts)), counts)
        samples = np.arange(len(numbers)) + (lasts - np.cumsum(counts))[numbers]
        starts, ends, arriving = self.starts[numbers], self.ends[numbers], self._arriving[numbers]
        parts = _warped(
            ((times[samples] - starts) / (ends - starts)).clip(0, 1), self.efforts[numbers]
        )
        shares = _shares(parts, self.efforts[numbers], length(arriving) < 1e-3)
        bow = (parts * (1 - parts))[:, None]
        return Progress(
            np.searchsorted(self.ends - 1e-9, times, side="right"),
            samples,
            numbers,
            shares,
            bow * (1 - parts[:, None]) * self._leaving[numbers],
            -bow * parts[:, None] * arriving,
        )


def _warped(parts: Floats, efforts: Floats) -> Floats:
    """A sudden movement is over early. A strong one gathers speed, and a light one floats in."""
    if not efforts.any():
        return parts
    weight, time = efforts[:, 0], efforts[:, 1]
    parts = (parts / (1 - 0.6 * time.clip(0))).clip(0, 1) ** (1 + 0.6 * weight.clip(0))
    warped: Floats = 1 - (1 - parts) ** (1 - 0.5 * weight.clip(max=0))
    return warped


def _shares(parts: Floats, efforts: Floats, stops: Flags) -> Floats:
    """A sustained movement is even, and a bound one careful. A free one swings past its stop."""
    shares = ease(parts)
    if efforts.any():
        time, flow = efforts[:, 1], efforts[:, 2]
        shares -= time.clip(max=0) * (np.interp(parts, _PARTS, _EVEN / _EVEN[-1]) - shares)
        shares += flow.clip(0) * (parts**3 * (10 - 15 * parts + 6 * parts**2) - shares)
        shares -= flow.clip(max=0) * stops * 7.5 * parts**4 * (1 - parts) ** 2
    return shares
