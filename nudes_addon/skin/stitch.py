"""Joins two open surfaces along their rims."""

import numpy as np

from ..geometry.arrays import Flags, Floats, Indices, length

Ring = list[int]


def rims(corners: Indices, face_sizes: Indices, dropped: Flags) -> list[Ring]:
    """The rings of vertices between the faces that are dropped and the others.

    Each runs in the direction in which the dropped faces pass it, and meets no vertex twice.
    """
    ends = np.cumsum(face_sizes)
    following = np.roll(corners, -1)
    following[ends - 1] = corners[ends - face_sizes]
    edges, is_dropped = np.column_stack([corners, following]), dropped.repeat(face_sizes)
    on_rim = np.isin(edges, np.intersect1d(corners[is_dropped], corners[~is_dropped])).all(axis=1)
    staying = set(map(tuple, edges[on_rim & ~is_dropped].tolist()))
    onward: dict[int, list[int]] = {}
    for start, end in edges[on_rim & is_dropped].tolist():
        if (end, start) in staying:
            onward.setdefault(start, []).append(end)
    rings = []
    for start in onward:
        path = [start]
        while onward.get(path[-1]):
            vertex = onward[path[-1]].pop()
            if vertex in path:
                rings.append(path[path.index(vertex) :])
                del path[path.index(vertex) :]
            path.append(vertex)
    return rings


def seams(first: list[Ring], second: list[Ring], points: Floats) -> list[list[int]]:
    """Faces that join each of the first rims to the nearest of the second, and cap any others."""
    faces, free = [], list(second)
    for ring in sorted(first, key=len, reverse=True):
        gaps = [_gap(points[ring], points[other]) for other in free]
        radius = length(points[ring] - points[ring].mean(axis=0)).mean()
        if gaps and min(gaps) < radius:
            faces += _band(ring, free.pop(int(np.argmin(gaps)))[::-1], points)
        else:
            faces.append(ring)
    return faces + free


def _gap(first: Floats, second: Floats) -> float:
    """How far two rings are from each other, on average."""
    distances = length(first[:, None] - second)
    return float(max(distances.min(axis=0).mean(), distances.min(axis=1).mean()))


def _band(first: Ring, second: Ring, points: Floats) -> list[list[int]]:
    """The triangles between two rings that run the same way, with the shortest rungs in all."""
    distances = length(points[first][:, None] - points[second])
    row, column = np.unravel_index(distances.argmin(), distances.shape)
    first, second = first[row:] + first[: row + 1], second[column:] + second[: column + 1]
    rungs = length(points[first][:, None] - points[second])
    # The least length of all the rungs up to each one, with a border that no path can cross.
    totals = np.full(np.add(rungs.shape, 1), np.inf)
    totals[0, 1] = 0
    for i, j in np.ndindex(rungs.shape):
        totals[i + 1, j + 1] = rungs[i, j] + min(totals[i, j + 1], totals[i + 1, j])
    faces, i, j = [], len(first) - 1, len(second) - 1
    while i or j:
        if totals[i, j + 1] < totals[i + 1, j]:
            faces.append([first[i - 1], first[i], second[j]])
            i -= 1
        else:
            faces.append([second[j], second[j - 1], first[i]])
            j -= 1
    return faces
