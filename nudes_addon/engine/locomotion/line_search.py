"""Finds the roots of many functions of one variable at once."""

from collections.abc import Callable

import numpy as np

from ...geometry.arrays import Floats

_BISECTIONS = 7  # They leave a bracket of 1/128, in which the function is taken to be linear.


def bisect_roots(increasing: Callable[[Floats], Floats], count: int) -> Floats:
    """Returns where, from 0 to 1, each of `count` increasing functions crosses zero.

    `increasing` evaluates them all, from (count,) arguments to (count,) values. A function that
    does not cross zero gets the end of the interval at which it is nearer to doing so.
    """
    low = np.zeros(count)
    high = np.ones(count)
    if not count:
        return low
    at_low = increasing(low)
    at_high = increasing(high)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        at_middle = increasing(middle)
        is_past = at_middle >= 0
        high = np.where(is_past, middle, high)
        at_high = np.where(is_past, at_middle, at_high)
        low = np.where(is_past, low, middle)
        at_low = np.where(is_past, at_low, at_middle)
    share = (-at_low / np.maximum(at_high - at_low, 1e-12)).clip(0, 1)
    roots: Floats = low + share * (high - low)
    return roots
