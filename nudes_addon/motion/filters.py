"""Smooths values whose samples may be unevenly spaced. Widths are in the samples' own time."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..geometry.arrays import Flags, Floats

_FINENESS = 12  # even samples to a width, at the least
_TIGHTENINGS = 6


def _evenly(times: Floats, values: Floats, width: float) -> tuple[Floats, Floats, int]:
    """Even times, the values there with each end held for half the width, and that half's count."""
    step = min(float(np.diff(times).max()), width / _FINENESS)
    half = max(round(width / step / 2), 1)
    # They are whole steps from nought, so that a stretch of the values is smoothed as the whole is.
    first, last = np.floor(times[0] / step + 1e-6), np.ceil(times[-1] / step - 1e-6)
    even = step * np.arange(first - half, last + half + 1)
    return even[half:-half], np.interp(even, times, values), half


def smoothed(times: Floats, values: Floats, width: float) -> Floats:
    """Numbers or vectors, each as a bell-shaped mean over this width."""
    if values.ndim > 1:
        return np.column_stack([smoothed(times, each, width) for each in values.T])
    if len(times) < 2:
        return values
    even, padded, half = _evenly(times, values, width)
    bell = np.hanning(2 * half + 1)
    return np.interp(times, even, np.convolve(padded, bell / bell.sum(), "valid"))


def upper_envelope(times: Floats, needs: Floats, width: float) -> Floats:
    """A smooth curve that is nowhere under these needs, and is nought far from any."""
    needs, cover = needs.clip(0), np.zeros(len(times))
    if len(times) < 2 or not needs.any():
        return needs
    for _ in range(_TIGHTENINGS):
        cover += 1.5 * smoothed(times, (needs - cover).clip(0), width)
    left = (needs - cover).clip(0)
    even, padded, half = _evenly(times, left, width)
    # A peak may fall between the even samples.
    np.maximum.at(padded, half + np.searchsorted(even, times - 1e-9).clip(max=len(even) - 1), left)
    widened = np.interp(times, even, sliding_window_view(padded, 2 * half + 1).max(axis=1))
    result: Floats = np.maximum(cover + smoothed(times, widened, width), needs)
    return result


def nearness(chosen: Flags, reach: float) -> Floats:
    """By sample: 1 on the chosen ones, easing to 0 that many samples from any."""
    away = time_from(np.arange(len(chosen), dtype=float), chosen)
    result: Floats = 0.5 + 0.5 * np.cos(np.pi * (away / reach).clip(0, 1))
    return result


def time_from(times: Floats, chosen: Flags) -> Floats:
    """By sample, how far it is from the nearest of the chosen ones."""
    marks = np.concatenate([[-np.inf], times[chosen], [np.inf]])
    after = np.searchsorted(marks, times)
    away: Floats = np.minimum(marks[after] - times, times - marks[after - 1])
    return away
