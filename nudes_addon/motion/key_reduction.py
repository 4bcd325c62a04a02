"""Chooses the samples that must be keys, when the rest are interpolated in straight lines."""

import numpy as np

from ..geometry.arrays import Flags, Floats, Indices, dot, length, unit


def thin(
    times: Floats, tracks: Floats, tolerance: Floats | float, on_sphere: bool = False
) -> tuple[Flags, Floats]:
    """The samples to keep of each track, and the error that is left at each.

    `tracks` is (tracks, samples, components), and `tolerance` broadcasts to (tracks, samples).
    No key remains whose neighbours would give it, and all between them, within the tolerance.
    Tracks `on_sphere` are quaternions, which are made unit after they are interpolated.
    """
    count, size, width = tracks.shape
    values, when = tracks.reshape(-1, width), np.tile(times, count)
    allowed = np.broadcast_to(tolerance, (count, size)).ravel()
    moves = np.abs(np.diff(tracks, axis=1)).max(axis=2, initial=0) > 1e-12
    keep = np.ones((count, size), dtype=bool)
    keep[:, 1:-1] = moves[:, 1:] | moves[:, :-1]
    keys = np.flatnonzero(keep)
    inner = (keys % size > 0) & (keys % size < size - 1)
    untried, errors = inner.copy(), np.zeros(count * size)
    while untried.any():
        tried = _alternate(untried)
        left, right = keys[tried - 1], keys[tried + 1]
        spans = right - left - 1
        starts = np.cumsum(spans) - spans
        samples = np.arange(spans.sum()) + np.repeat(left + 1 - starts, spans)
        slopes = (values[right] - values[left]) / (when[right] - when[left])[:, None]
        elapsed = when[samples] - np.repeat(when[left], spans)
        lines = np.repeat(values[left], spans, axis=0)
        lines += np.repeat(slopes, spans, axis=0) * elapsed[:, None]
        error = length((unit(lines) if on_sphere else lines) - values[samples])
        spare = np.logical_and.reduceat(error <= allowed[samples], starts)
        if on_sphere:
            spare &= dot(values[left], values[right]) > 0.5
        dropped = np.repeat(spare, spans)
        errors[samples[dropped]] = error[dropped]
        untried[tried] = False
        untried[tried[spare] - 1] = untried[tried[spare] + 1] = True
        stay = np.ones(len(keys), dtype=bool)
        stay[tried[spare]] = False
        keys, inner, untried = keys[stay], inner[stay], (untried & inner)[stay]
    keep = np.zeros(count * size, dtype=bool)
    keep[keys] = True
    return keep.reshape(count, size), errors.reshape(count, size)


def _alternate(flags: Flags) -> Indices:
    """Every other one of each run of flags, so that no two are neighbours."""
    places = np.flatnonzero(flags)
    run_starts = np.where(np.diff(places, prepend=-2) > 1, places, 0)
    result: Indices = places[(places - np.maximum.accumulate(run_starts)) % 2 == 0]
    return result
