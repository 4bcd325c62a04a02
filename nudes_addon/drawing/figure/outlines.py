"""Line drawings computed from ellipsoids, which are seen along +z. Units are the picture's."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Indices, apply, batches, dot, length, transposed, unit
from ...geometry.ellipsoids import Ellipsoids
from ..marks import Point

_STEP = 3.0  # between an outline's points
_FEWEST, _MOST = 20, 3000
_LONGEST, _HALVINGS = 2 * _STEP, 16
_ROWS, _COLUMNS = 33, 64  # of the grid on which a cut is found


class _Segments(NamedTuple):
    ends: Floats  # (segments, 2, 3)
    keys: Indices  # (segments, 2): the same where two meet
    owners: Indices  # (segments, 2): the ellipsoids that it lies on; twice the same for an outline


def sticks(shape: Ellipsoids, size: Point) -> list[list[Point]]:
    """Each one's longest axis."""
    longest = np.abs(shape.semi_axes).argmax(axis=1)
    reach = shape.shapes()[np.arange(len(longest)), :, longest]
    points = shape.centres[:, None] + np.linspace(-1, 1, 65)[:, None] * reach[:, None]
    keys = np.arange(points.size // 3).reshape(len(points), -1)
    ends, keys = (
        np.stack([a[:, :-1], a[:, 1:]], axis=2).reshape(-1, 2, *a.shape[2:]) for a in (points, keys)
    )
    return [[line[0], line[-1]] for line in _chained(ends, keys, _within(ends, size))]


def outlines(shape: Ellipsoids, size: Point) -> list[list[Point]]:
    shape = _solid(shape)
    ends, keys, _ = _shortened(shape, _outlines(shape), size)
    return list(_chained(ends, keys, _within(ends, size)))


def visible_lines(shape: Ellipsoids, size: Point) -> list[list[Point]]:
    """What can be seen of the outlines, and of the curves where two cut each other."""
    shape = _solid(shape)
    rims, cuts = _outlines(shape), _cuts(shape)
    cuts = cuts._replace(keys=cuts.keys + rims.keys.max(initial=0) + 1)
    ends, keys, owners = _shortened(shape, _joined([rims, cuts]), size)
    margins = _within(ends, size)
    rows = np.flatnonzero(margins.max(axis=1) > 0)
    _, first, places = np.unique(keys[rows].ravel(), return_index=True, return_inverse=True)
    clear = _clearness(
        shape, ends[rows].reshape(-1, 3)[first], owners[rows].repeat(2, axis=0)[first]
    )
    margins[rows] = np.minimum(margins[rows] / _STEP, clear[places].reshape(-1, 2))
    return list(_chained(ends, keys, margins))


def _solid(shape: Ellipsoids) -> Ellipsoids:
    return shape._replace(semi_axes=np.maximum(np.abs(shape.semi_axes), 1e-3))


def _joined(parts: list[_Segments]) -> _Segments:
    return _Segments(*(np.concatenate(each) for each in zip(*parts, strict=True)))


def _outlines(shape: Ellipsoids) -> _Segments:
    shapes = shape.shapes()
    _, radii, planes = np.linalg.svd(shapes[:, :2], full_matrices=False)
    counts = (np.pi * radii.sum(axis=1) / _STEP).clip(_FEWEST, _MOST).astype(int)
    owners, starts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
    steps = np.arange(counts.sum()) - starts[owners]
    angles = 2 * np.pi * steps / counts[owners]
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    points = shape.centres[owners] + apply((shapes @ transposed(planes))[owners], circle)
    keys = starts[owners, None] + (steps[:, None] + (0, 1)) % counts[owners, None]
    return _Segments(points[keys], keys, np.column_stack([owners, owners]))


def _cuts(shape: Ellipsoids) -> _Segments:
    reach, bulk = (
        shape.half_extents(),
        shape.semi_axes.max(axis=1) + 1e-9 * np.arange(len(shape.centres)),
    )
    near = (np.abs(shape.centres[:, None] - shape.centres) < reach[:, None] + reach).all(axis=2)
    pairs = np.argwhere(near & (bulk[:, None] < bulk))  # the grid lies on the smaller
    runs = batches(len(pairs), 100) or [slice(0, 0)]
    return _joined([_cuts_of(shape, pairs[run], run.start) for run in runs])


def _latitudes(through: Floats) -> Floats:
    """The rows of each grid, as angles from its pole. One of them lies at the given height."""
    step = np.pi / (_ROWS - 1)
    # They are shifted, so that no plane of symmetry runs along one.
    even = np.array([0, *(np.arange(1, _ROWS - 1) + 0.13) * step, np.pi])
    rows, wanted = np.tile(even, (len(through), 1)), np.arccos(through.clip(-1, 1))
    rows[np.arange(len(rows)), np.abs(even[1:-1] - wanted[:, None]).argmin(axis=1) + 1] = wanted
    return rows


def _on_sphere(down: Floats, columns: Indices) -> tuple[Floats, Floats, Floats]:
    around = (columns + 0.37) * 2 * np.pi / _COLUMNS
    return np.cos(down), np.sin(down) * np.cos(around), np.sin(down) * np.sin(around)


def _cuts_of(shape: Ellipsoids, pairs: Indices, first: int) -> _Segments:
    own, other = pairs.T
    shapes, unshapes = shape.shapes()[own], shape.unshapes()[other]
    # The grid's pole is where the other is thinnest, and a row runs through its middle: a thin
    # wall cannot slip between two rows.
    axes, scales, poles = np.linalg.svd(unshapes @ shapes)
    shifts = apply(transposed(axes) @ unshapes, shape.centres[own] - shape.centres[other])
    rows = _latitudes(-shifts[:, 0] / scales[:, 0])
    values = np.full((len(pairs), _ROWS, _COLUMNS), -1.0)
    for axis, grid in enumerate(_on_sphere(rows[..., None], np.arange(_COLUMNS))):
        values += (scales[:, axis, None, None] * grid + shifts[:, axis, None, None]) ** 2
    inside = values < 0
    across, down = inside != np.roll(inside, -1, axis=2), inside[:, 1:] != inside[:, :-1]
    sides = np.stack([across[:, :-1], np.roll(down, -1, axis=2), across[:, 1:], down], axis=-1)
    # A cell has an even number of crossed sides, so each two in turn are a segment's ends.
    pair, row, column, side = np.nonzero(sides)
    row, column, is_down = row + (side == 2), (column + (side == 1)) % _COLUMNS, side % 2
    low = np.column_stack(_on_sphere(rows[pair, row], column))
    high = np.column_stack(_on_sphere(rows[pair, row + is_down], column + 1 - is_down))
    points = _crossings(low, high, scales[pair], shifts[pair])
    ends = shape.centres[own[pair]] + apply((shapes @ transposed(poles))[pair], points)
    keys = (((pair + first) * _ROWS + row) * _COLUMNS + column) * 2 + is_down
    return _Segments(ends.reshape(-1, 2, 3), keys.reshape(-1, 2), pairs[pair[::2]])


def _crossings(low: Floats, high: Floats, scales: Floats, shifts: Floats) -> Floats:
    """Between two points of the unit sphere, the one that is on it when scaled and shifted too."""
    at_low, at_high = (length(scales * end + shifts) - 1 for end in (low, high))
    for _ in range(5):
        share = (at_low / (at_low - at_high + 1e-300)).clip(0, 1)
        points = unit(low + share[:, None] * (high - low))
        value = length(scales * points + shifts) - 1
        is_low = (value < 0) == (at_low < 0)
        low[is_low], at_low[is_low] = points[is_low], value[is_low]
        high[~is_low], at_high[~is_low] = points[~is_low], value[~is_low]
    return points


def _shortened(shape: Ellipsoids, segments: _Segments, size: Point) -> _Segments:
    """With the long ones near the picture halved: on scenery, one can span the whole of it."""
    done, next_key = [], segments.keys.max(initial=0) + 1
    for _ in range(_HALVINGS):
        flat = segments.ends[..., :2]
        spans = length(flat[:, 1] - flat[:, 0])
        is_long = (spans > _LONGEST) & (_within(flat, size).max(axis=1) > -spans)
        if not is_long.any():
            break
        done.append(_Segments(*(each[~is_long] for each in segments)))
        ends, keys, owners = (each[is_long].repeat(2, axis=0) for each in segments)
        ends[::2, 1] = ends[1::2, 0] = _middles(shape, ends[::2], owners[::2])
        keys[::2, 1] = keys[1::2, 0] = next_key + np.arange(len(keys) // 2)
        segments, next_key = _Segments(ends, keys, owners), next_key + len(keys) // 2
    return _joined([*done, segments])


def _middles(shape: Ellipsoids, ends: Floats, owners: Indices) -> Floats:
    """The point of each curve between its ends, by Newton's method."""
    unshapes, is_outline = shape.unshapes()[owners], owners[:, 0] == owners[:, 1]
    forms, points = transposed(unshapes) @ unshapes, ends.mean(axis=1)
    for _ in range(3):
        offsets = points[:, None] - shape.centres[owners]
        slopes = apply(forms, offsets)
        errors = (dot(offsets, slopes) - 1) / 2
        # An outline lies on one surface, and where that is seen edge on.
        errors[is_outline, 1] = slopes[is_outline, 0, 2]
        slopes[is_outline, 1] = forms[is_outline, 0, 2]
        points = points - apply(np.linalg.pinv(unit(slopes)), errors / length(slopes).clip(1e-300))
    has_strayed = length(points - ends.mean(axis=1)) > length(ends[:, 1] - ends[:, 0]) / 2
    return np.where(has_strayed[:, None], ends.mean(axis=1), points)


def _clearness(shape: Ellipsoids, points: Floats, owners: Indices) -> Floats:
    """Above 0 where nothing hides the point. It is smooth, so a segment's end can be cut."""
    unshapes, found = shape.unshapes(), np.empty(len(points))
    sight, origins = unit(-unshapes[:, :, 2]), apply(unshapes, shape.centres)
    for run in batches(len(points), len(unshapes)):
        local = (points[run] @ unshapes.reshape(-1, 3).T).reshape(-1, len(unshapes), 3) - origins
        toward = dot(local, sight)
        margins = np.sqrt((dot(local, local) - toward.clip(max=0) ** 2).clip(0)) - 1
        # On its own ellipsoids, a point of a cut is seen if it faces the viewer.
        rows, own = np.arange(len(local))[:, None], owners[run]
        margins[rows, own] = np.where(own[:, :1] == own[:, 1:], np.inf, toward[rows, own])
        found[run] = (margins * shape.semi_axes.min(axis=1).clip(1, 30)).min(axis=1).clip(max=1e3)
    return found


def _within(ends: Floats, size: Point) -> Floats:
    """How far inside the picture."""
    margins: Floats = np.minimum(ends[..., :2], size - ends[..., :2]).min(axis=-1)
    return margins


def _chained(ends: Floats, keys: Indices, margins: Floats) -> Iterator[list[Point]]:
    """What has a margin above 0, in runs that a pen can draw without lifting."""
    rows = margins.max(axis=1) > 0
    ends, keys, margins = ends[rows, :, :2], keys[rows], margins[rows]
    share = np.where(margins < 0, margins / (margins - margins[:, ::-1] - 1e-300), 0)
    ends = ends + share[..., None] * (ends[:, ::-1] - ends)
    keys = np.where(margins < 0, -1 - np.arange(keys.size).reshape(-1, 2), keys)
    points = dict(zip(keys.ravel().tolist(), map(tuple, ends.reshape(-1, 2).tolist()), strict=True))
    links: dict[int, list[int]] = {}
    for first, second in keys.tolist():
        links.setdefault(first, []).append(second)
        links.setdefault(second, []).append(first)
    for key in sorted(links, key=lambda key: len(links[key])):  # loose ends before loops
        run = [key]
        while links[run[-1]]:
            run.append(links[run[-1]].pop())
            links[run[-1]].remove(run[-2])
        if len(run) > 1:
            yield [points[each] for each in run]
