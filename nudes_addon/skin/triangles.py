"""The connections of a closed triangle mesh."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Flags, Floats, Indices

# How a triangle 0 1 2 divides, by how many of its edges have a new vertex: 3, then 4, then 5.
_DIVISIONS = (
    [(0, 1, 2)],
    [(0, 3, 2), (3, 1, 2)],
    [(3, 1, 4), (0, 3, 4), (0, 4, 2)],
    [(0, 3, 5), (3, 1, 4), (4, 2, 5), (3, 4, 5)],
)


@dataclass(frozen=True, eq=False)
class Triangles:
    vertices: Floats
    faces: Indices  # (faces, 3)

    @cached_property
    def _edges(self) -> tuple[Indices, Indices]:
        count, ahead = len(self.vertices), np.roll(self.faces, -1, axis=1)
        keys = np.minimum(self.faces, ahead) * count + np.maximum(self.faces, ahead)
        unique, of_faces = np.unique(keys.ravel(), return_inverse=True)
        return np.column_stack(np.divmod(unique, count)), of_faces.reshape(-1, 3)

    @property
    def edges(self) -> Indices:
        return self._edges[0]

    @cached_property
    def _neighbours(self) -> list[tuple[Indices, Indices]]:
        """For each count of neighbours: the vertices with that many, and their neighbours."""
        own, other = np.concatenate([self.edges, self.edges[:, ::-1]]).T
        other, counts = other[np.argsort(own, kind="stable")], np.bincount(own)
        starts = np.cumsum(counts) - counts
        groups = {count: np.flatnonzero(counts == count) for count in np.unique(counts[counts > 0])}
        return [
            (group, other[starts[group] + np.arange(n)[:, None]]) for n, group in groups.items()
        ]

    def averaged(self, values: NDArray[Any]) -> NDArray[Any]:
        """By vertex, the mean of its neighbours' values."""
        means = values.copy()
        for group, neighbours in self._neighbours:
            means[group] = values.take(neighbours, axis=0).mean(axis=0)
        return means

    def spread(self, values: NDArray[Any], rates: Floats, rounds: int) -> NDArray[Any]:
        """Each round moves each vertex's values toward its neighbours', by its rate from 0 to 1."""
        values = values.copy()
        moving = [
            (group[active], neighbours[:, active], rates[group[active], None].astype(values.dtype))
            for group, neighbours in self._neighbours
            if (active := rates[group] > 0).any()
        ]
        for _ in range(rounds):
            means = [values.take(neighbours, axis=0).mean(axis=0) for _, neighbours, _ in moving]
            for (group, _, rate), mean in zip(moving, means, strict=True):
                values[group] += rate * (mean - values[group])
        return values

    def without_crumbs(self, least: int) -> "Triangles":
        """Without the separate pieces that have fewer vertices than this, unless all do."""
        pieces, ends = np.arange(len(self.vertices)), self.edges.T
        while (pieces[ends[0]] != pieces[ends[1]]).any():
            np.minimum.at(pieces, pieces[ends].ravel(), pieces[ends[::-1]].ravel())
            pieces = pieces[pieces[pieces]]
        sizes = np.bincount(pieces)[pieces]
        kept = sizes >= min(least, sizes.max())
        faces = self.faces[kept[self.faces[:, 0]]]
        return Triangles(self.vertices[kept], (np.cumsum(kept) - 1)[faces])

    def split(self, chosen: Flags, points: Floats) -> "Triangles":
        """With these points put into the chosen edges, and numbered after the old vertices."""
        numbers = np.where(chosen, len(self.vertices) + np.cumsum(chosen) - 1, -1)
        middles = numbers[self._edges[1]]
        cut = middles >= 0
        # Each face is turned to begin at the first of its run of cut edges.
        turned = ((cut & ~np.roll(cut, 1, axis=1)).argmax(axis=1)[:, None] + np.arange(3)) % 3
        six = np.hstack([np.take_along_axis(each, turned, 1) for each in (self.faces, middles)])
        counts = cut.sum(axis=1)
        faces = [
            six[counts == n][:, division].reshape(-1, 3) for n, division in enumerate(_DIVISIONS)
        ]
        return Triangles(np.vstack([self.vertices, points]), np.vstack(faces))
