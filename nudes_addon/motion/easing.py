"""Easing, and the spans in which keyed values change."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Flags, Floats


def ease(part: Floats) -> Floats:
    part = part.clip(0, 1)
    result: Floats = part * part * (3 - 2 * part)
    return result


def changes(*arrays: NDArray[Any]) -> Flags:
    """By span, whether any of these arrays by key differs at its two ends."""
    differences = (np.abs(np.diff(each.astype(float), axis=0)) > 1e-6 for each in arrays)
    changed: Flags = np.any([d.any(axis=tuple(range(1, d.ndim))) for d in differences], axis=0)
    return changed
