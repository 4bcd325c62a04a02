"""Filters for signals whose samples may be unevenly spaced.

`times` is always a rising array of shape (samples,), and a `width` is in the same unit.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..geometry.arrays import Flags, Floats, length
from .easing import ease

_GRID_STEPS_PER_WIDTH = 12  # The even grid has at least this many steps across a filter's window.
_ENVELOPE_PASSES = 6  # How often an envelope is raised by its smoothed shortfall.
_OVER_RELAXATION = 1.5  # Smoothing lowers a peak, so each pass adds this multiple of the result.
_JOLT_TIME = 0.05  # Seconds before and after a sample, between which its acceleration is taken.


def smoothed(times: Floats, values: Floats, width: float) -> Floats:
    """Low-pass filters the values with a Hann window whose whole length is `width`.

    `values` has shape (samples,) or (samples, channels), and the result has the same. The first
    and the last value are taken to hold beyond the ends.
    """
    if values.ndim > 1:
        return np.column_stack([smoothed(times, channel, width) for channel in values.T])
    if len(times) < 2:
        return values
    grid, padded, radius = _resample_evenly(times, values, width)
    window = np.hanning(2 * radius + 1)
    filtered = np.convolve(padded, window / window.sum(), "valid")
    return np.interp(times, grid, filtered)


def upper_envelope(times: Floats, needs: Floats, width: float) -> Floats:
    """Returns a smooth curve that is nowhere under `needs`, and is zero far from any need.

    It turns a correction that is needed at some samples into one that eases in and out. `needs`
    has shape (samples,), and a negative need counts as zero.
    """
    needs = needs.clip(0)
    if len(times) < 2 or not needs.any():
        return needs
    envelope = np.zeros(len(times))
    for _ in range(_ENVELOPE_PASSES):
        shortfall = (needs - envelope).clip(0)
        envelope += _OVER_RELAXATION * smoothed(times, shortfall, width)
    # What is still missing is dilated first, so that smoothing cannot take its peaks down again.
    shortfall = (needs - envelope).clip(0)
    envelope += smoothed(times, _dilated(times, shortfall, width), width)
    covering: Floats = np.maximum(envelope, needs)
    return covering


def without_jolts(seconds: Floats, places: Floats, firmest: float, width: float) -> Floats:
    """Returns the places (samples, channels), smoothed only about each jolt.

    A jolt begins at the `firmest` acceleration, and is wholly smoothed at twice that.
    """
    before, after = (
        np.column_stack([np.interp(seconds + shift, seconds, each) for each in places.T])
        for shift in (-_JOLT_TIME, _JOLT_TIME)
    )
    accelerations: Floats = length(before + after - 2 * places) / _JOLT_TIME**2
    is_inside = (seconds - _JOLT_TIME >= seconds[0]) & (seconds + _JOLT_TIME <= seconds[-1])
    needs = ease(accelerations / firmest - 1.0) * is_inside
    if not needs.any():
        return places
    weights = upper_envelope(seconds, needs, 2 * width).clip(0, 1)
    steady: Floats = places + weights[:, None] * (smoothed(seconds, places, width) - places)
    return steady


def nearness(chosen: Flags, reach: float) -> Floats:
    """Returns a weight for each sample: 1 if it is chosen, easing to 0 `reach` samples away."""
    distances = time_from(np.arange(len(chosen), dtype=float), chosen)
    weights: Floats = 0.5 + 0.5 * np.cos(np.pi * (distances / reach).clip(0, 1))
    return weights


def time_from(times: Floats, chosen: Flags) -> Floats:
    """Returns each sample's time from the nearest chosen one, or infinity if none is chosen."""
    chosen_times = np.concatenate([[-np.inf], times[chosen], [np.inf]])
    following = np.searchsorted(chosen_times, times)
    until_next = chosen_times[following] - times
    since_last = times - chosen_times[following - 1]
    distances: Floats = np.minimum(until_next, since_last)
    return distances


def _dilated(times: Floats, values: Floats, width: float) -> Floats:
    """Returns the running maximum of the values, over a window of this width."""
    grid, padded, radius = _resample_evenly(times, values, width)
    # A peak may fall between two points of the grid, so each sample also raises the next point.
    next_points = np.searchsorted(grid, times - 1e-9).clip(max=len(grid) - 1)
    np.maximum.at(padded, radius + next_points, values)
    maxima = sliding_window_view(padded, 2 * radius + 1).max(axis=1)
    return np.interp(times, grid, maxima)


def _resample_evenly(times: Floats, values: Floats, width: float) -> tuple[Floats, Floats, int]:
    """Resamples a signal on an even grid that is fine enough for a window of this width.

    Returns:
        The grid's times; the values there, padded at each end with `radius` copies of the end
        value; and `radius`, which is half of the width in steps of the grid.
    """
    longest_gap = float(np.diff(times).max())
    step = min(longest_gap, width / _GRID_STEPS_PER_WIDTH)
    radius = max(round(width / step / 2), 1)
    # The grid lies on whole steps from time 0, so that an excerpt is filtered as the whole is.
    first = np.floor(times[0] / step + 1e-6)
    last = np.ceil(times[-1] / step - 1e-6)
    padded_grid = step * np.arange(first - radius, last + radius + 1)
    return padded_grid[radius:-radius], np.interp(padded_grid, times, values), radius
