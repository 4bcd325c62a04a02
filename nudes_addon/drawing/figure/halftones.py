"""Shades as dots of one bit. Pictures are arrays by row, column and channel, from 0 to 1."""

import numpy as np

from ...geometry.arrays import Floats

_BRIGHTNESS = np.array([0.299, 0.587, 0.114], dtype="f")
_FROM_LEFT = np.float32(7 / 16)
_FROM_ABOVE = np.array([np.roll([0, 1, 5, 3], turn) / 16 for turn in range(4)], dtype="f")


def grey(picture: Floats) -> Floats:
    shades: Floats = (picture @ _BRIGHTNESS)[..., None]
    return shades


def scattered(shades: Floats, seed: int) -> Floats:
    """Against a random field, which is the same for the same seed."""
    field = np.random.default_rng(seed).random(shades.shape, dtype=np.float32)
    return (shades > 0.004 + 0.992 * field).astype("f")


def diffused(shades: Floats) -> Floats:
    """By Floyd and Steinberg's method. The white margin is left clean."""
    marked = shades < 0.996
    dots = np.ones(shades.shape, dtype="f")
    if marked.any():
        rows, columns = np.flatnonzero(marked.any(axis=(1, 2))), marked.any(axis=0).nonzero()[0]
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
    errors = np.zeros((4, lines.shape[1] + channels), dtype="f")  # of the last lines, in a ring
    for number in range(width + 2 * height - 2):
        start = channels * max((number - width + 2) // 2, 0)
        end = channels * min(number // 2 + 1, height)
        line, turn = lines[number, start:end], number % 4
        own = slice(start + channels, end + channels)
        wanted = _FROM_ABOVE[turn] @ errors[:, start:end]
        wanted += _FROM_LEFT * errors[turn - 1, own]
        wanted += line
        line[:] = wanted > 0.5
        errors[turn] = 0
        np.subtract(wanted, line, out=errors[turn, own])
    return slanted
