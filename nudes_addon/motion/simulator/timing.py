"""How far along its path each movement is, moment by moment. Effort changes only this."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...geometry.arrays import Floats, Indices, dot, length
from ..flow import ease
from .instructions import Effort, When

_JOINED = 0.02  # seconds between two movements that flow together
_PARTS = np.linspace(0, 1, 101)
_EVEN = np.append(0, np.cumsum(ease(np.minimum(_PARTS, 1 - _PARTS) / 0.16))[1:])


def row_at(times: Floats, time: float) -> int:
    return min(int(np.searchsorted(times, time - 1e-6)), len(times) - 1)


def rows_in(times: Floats, start: float, end: float) -> slice:
    """From the start, and up to but without the end."""
    return slice(*np.searchsorted(times, (start - 1e-9, end - 1e-9)).tolist())


def thinned(times: Floats, rate: float) -> Indices:
    """The rows of about this many samples a second."""
    marks = np.arange(times[0], times[-1] + 1e-9, 1 / rate)
    rows: Indices = np.unique(np.searchsorted(times, marks - 1e-9))
    return rows


def window(times: Floats, when: When, before: float, after: float) -> tuple[slice, Floats]:
    """A weight that is 1 throughout, and comes and goes in these times."""
    rows = rows_in(times, when.start - before, when.end + after)
    own = times[rows]
    return rows, ease(1 + np.minimum((own - when.start) / before, (when.end - own) / after))


def progress(part: Floats, effort: Effort, leaving: float = 0.0, arriving: float = 0.0) -> Floats:
    """From 0 to 1. The speeds at its ends are against its mean speed."""
    weight, time, flow, _ = effort
    if time > 0:
        part = (part / (1 - 0.6 * time)).clip(0, 1)
    if weight > 0:  # it gathers speed, as a punch does; a light one floats to its place
        part = part ** (1 + 0.6 * weight)
    elif weight < 0:
        part = 1.0 - np.power(1.0 - part, 1 - 0.5 * weight)
    share = ease(part)
    if time < 0:
        share -= time * (np.interp(part, _PARTS, _EVEN / _EVEN[-1]) - share)
    if flow > 0:
        share += flow * (part**3 * (10 - 15 * part + 6 * part**2) - share)
    elif flow < 0 and not arriving:  # it swings past, and settles
        share -= flow * 7.5 * part**4 * (1 - part) ** 2
    result: Floats = share + part * (1 - part) * (leaving * (1 - part) - arriving * part)
    return result


def shares(times: Floats, whens: Sequence[When], changes: Floats) -> Iterator[tuple[slice, Floats]]:
    """Of each of one joint's movements: its samples, and its progress in them.

    One flows into the next as far as their `changes`, which are vectors, go the same way.
    """
    starts, ends = np.array([each[:2] for each in whens]).T
    efforts, sizes = np.array([each.effort for each in whens]), length(changes) + 1e-9
    speeds = sizes / (ends - starts + 1e-9)
    alike = dot(changes[:-1], changes[1:]) / (sizes[:-1] * sizes[1:])
    flow = (efforts[:-1, 2] + efforts[1:, 2]) / 2
    through = alike.clip(0) ** 2
    through += (-flow).clip(0) * ((alike + 0.6).clip(0) / 1.6 - through) - flow.clip(0) * through
    through *= (np.abs(starts[1:] - ends[:-1]) < _JOINED) * (efforts[:-1, 1] <= 0)
    passing = np.pad(through * 2 / (1 / speeds[:-1] + 1 / speeds[1:]), 1)
    for when, leaving, arriving in zip(
        whens, passing[:-1] / speeds, passing[1:] / speeds, strict=True
    ):
        rows = rows_in(times, when.start, when.end)
        part = ((times[rows] - when.start) / (when.lasting + 1e-12)).clip(0, 1)
        yield rows, progress(part, when.effort, leaving, arriving if arriving > 1e-3 else 0.0)


def finished(times: Floats, whens: Sequence[When]) -> Indices:
    """By sample, how many of them are over. They are in the order in which they end."""
    return np.searchsorted([each.end - 1e-9 for each in whens], times, side="right")
