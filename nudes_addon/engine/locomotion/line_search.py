"""Many searches along a line at once."""

from collections.abc import Callable

import numpy as np

from ...geometry.arrays import Floats

_HALVINGS = 7


def boundary(rising: Callable[[Floats], Floats], count: int) -> Floats:
    """Where each of `count` functions passes nought, or the nearer end of 0 to 1 if it does not."""
    low, high = np.zeros(count), np.ones(count)
    if not count:
        return low
    at_low, at_high = rising(low), rising(high)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        value = rising(middle)
        above = value >= 0
        high, at_high = np.where(above, middle, high), np.where(above, value, at_high)
        low, at_low = np.where(above, low, middle), np.where(above, at_low, value)
    share = (-at_low / np.maximum(at_high - at_low, 1e-12)).clip(0, 1)
    found: Floats = low + share * (high - low)
    return found
