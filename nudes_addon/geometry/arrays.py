"""The array types, and the few vector operations that NumPy has no short name for."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]

_BATCH = 12_000
_FEWEST_ROWS = 120  # or work that is done part by part would be repeated too often


def dot(first: Floats, second: Floats) -> Floats:
    result: Floats = np.einsum("...i,...i->...", first, second)
    return result


def cross(first: Floats, second: Floats) -> Floats:
    """NumPy's own spends most of its time on the shapes, for all but long arrays."""
    ax, ay, az, bx, by, bz = (each[..., axis] for each in (first, second) for axis in range(3))
    result = np.empty(np.broadcast_shapes(first.shape, second.shape))
    result[..., 0] = ay * bz - az * by
    result[..., 1] = az * bx - ax * bz
    result[..., 2] = ax * by - ay * bx
    return result


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Unit vectors along the last axis. A zero vector stays zero."""
    result: Floats = vectors / np.maximum(length(vectors), 1e-300)[..., None]
    return result


def degrees_between(first: Floats, second: Floats) -> Floats:
    """The angles between two arrays of unit vectors."""
    degrees: Floats = np.degrees(np.arccos(dot(first, second).clip(-1, 1)))
    return degrees


def apply(matrices: Floats, vectors: Floats) -> Floats:
    result: Floats = np.einsum("...ij,...j->...i", matrices, vectors)
    return result


def times_one(matrices: Floats, factor: Floats) -> Floats:
    """`matrices @ factor`, for one matrix or vector: one product, where a stack is slow."""
    return (matrices.reshape(-1, len(factor)) @ factor).reshape(
        *matrices.shape[:-1], *factor.shape[1:]
    )


def transposed(matrices: Floats) -> Floats:
    return np.swapaxes(matrices, -1, -2)


def flags_at(rows: Indices, count: int) -> Flags:
    """So many flags, of which these are set."""
    return np.bincount(rows, minlength=count) > 0


def runs_of(flags: Flags) -> Indices:
    """A row for each run of them that is set: its first, and the one after its last."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def nearest_rows(samples: Floats, times: Floats) -> Indices:
    """Of rising samples, the one that is nearest to each of these times."""
    return np.interp(times, samples, np.arange(len(samples))).round().astype(np.intp)


def batches(count: int, width: int) -> list[slice]:
    """Runs of rows that fit the processor's cache, when each has this many vectors or matrices."""
    step = max(_BATCH // max(width, 1), _FEWEST_ROWS)
    return [slice(start, start + step) for start in range(0, count, step)]
