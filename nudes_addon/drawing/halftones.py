"""Shades as dots of one bit. Pictures are arrays by row, column and channel, from 0 to 1."""

import numpy as np

from ..geometry.arrays import Floats

_BRIGHTNESS = np.array([0.299, 0.587, 0.114], dtype="f")


def grey(picture: Floats) -> Floats:
    shades: Floats = (picture @ _BRIGHTNESS)[..., None]
    return shades


def scattered(shades: Floats, seed: int) -> Floats:
    """Against a random field, which is the same for the same seed."""
    field = np.random.default_rng(seed).random(shades.shape, dtype=np.float32)
    return (shades > 0.004 + 0.992 * field).astype("f")


def diffused(shades: Floats) -> Floats:
    """By Floyd and Steinberg's method. The white margin is left clean."""
    marked = shades.min(axis=2) < 0.996
    dots = np.ones(shades.shape, dtype="f")
    if marked.any():
        rows, columns = (np.flatnonzero(marked.any(axis=axis)) for axis in (1, 0))
        box = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
        dots[box] = _diffused(shades[box])
    return dots


def _diffused(shades: Floats) -> Floats:
    """A pixel waits only on those before it in x + 2y, so each such slanting line is one step."""
    height, width, channels = shades.shape
    lines = np.zeros((width + 2 * height + 2, (height + 1) * channels), dtype="f")
    step, size = lines.strides
    strides = 2 * step + channels * size, step, size
    slanted = np.lib.stride_tricks.as_strided(lines, shades.shape, strides)
    slanted[:] = shades
    for number in range(width + 2 * height - 2):
        start = channels * max((number - width + 2) // 2, 0)
        end = channels * min(number // 2 + 1, height)
        line = lines[number, start:end]
        dots = line > 0.5
        error = (line - dots) / 16
        line[:] = dots
        lines[number + 1, start:end] += 7 * error
        lines[number + 1 : number + 4, start + channels : end + channels] += _BELOW * error
    return slanted


_BELOW = np.array([[3], [5], [1]], dtype="f")
