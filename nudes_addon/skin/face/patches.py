"""Pieces of a face's mesh, made of rings and rows of quads."""

from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.arrays import Floats, Indices


class Look(IntEnum):
    """A quad's material."""

    SKIN, HAIR, LIPS, WHITE, IRIS, DARK, MOUTH, TONGUE = range(8)


class Tissue(IntEnum):
    """What moves a vertex."""

    FIXED, SKIN, BROW, IRIS, JAW, TONGUE = range(6)


@dataclass(frozen=True, eq=False)
class Patch:
    places: Floats
    quads: Indices
    looks: Indices
    tissues: Indices
    anchors: Floats  # by vertex, the s and y of the skin that it moves with
    lids: Floats  # by vertex, how fully it follows its eyelid's edge; below 0 for the lower lid

    def mirrored(self) -> "Patch":
        places, anchors = self.places * (-1, 1, 1), self.anchors * (-1, 1)
        return replace(self, places=places, anchors=anchors, quads=self.quads[:, ::-1])


def grid(rows: Floats, looks: ArrayLike, tissue: Tissue, closed: bool = True) -> Patch:
    """`rows` is by row, column and axis, and `looks` broadcasts to the quads between them.

    Seen from outside, the next row is to the left of the way that the columns run.
    """
    numbers = np.arange(rows[..., 0].size).reshape(rows.shape[:2])
    if closed:
        numbers = np.hstack([numbers, numbers[:, :1]])
    quads = np.stack([numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, 1:], numbers[1:, :-1]], -1)
    places, by_quad = rows.reshape(-1, 3), np.broadcast_to(looks, quads.shape[:2]).ravel()
    tissues = np.full(len(places), tissue)
    return Patch(places, quads.reshape(-1, 4), by_quad, tissues, places[:, :2], 0.0 * tissues)


def ring(s: ArrayLike, y: ArrayLike, depth: ArrayLike) -> Floats:
    places: Floats = np.stack(np.broadcast_arrays(s, y, depth), axis=-1).astype(float)
    return places


def circle(count: int) -> tuple[Floats, Floats]:
    angles = np.arange(count) * (2 * np.pi / count)
    return np.cos(angles), np.sin(angles).round(12)


def together(patches: list[Patch]) -> Patch:
    starts = np.cumsum([0, *(len(patch.places) for patch in patches)])
    moved = [replace(p, quads=p.quads + at) for p, at in zip(patches, starts, strict=False)]
    return Patch(*(np.concatenate([getattr(p, f.name) for p in moved]) for f in fields(Patch)))


def welded(patch: Patch) -> Patch:
    """With one vertex for those that lie together, and none that no quad uses."""
    corners = patch.quads.ravel()
    _, firsts, quads = np.unique(
        patch.places[corners].round(6) + 0.0, axis=0, return_index=True, return_inverse=True
    )
    kept = corners[firsts]
    by_vertex = (each[kept] for each in (patch.tissues, patch.anchors, patch.lids))
    return Patch(patch.places[kept], quads.reshape(-1, 4), patch.looks, *by_vertex)
