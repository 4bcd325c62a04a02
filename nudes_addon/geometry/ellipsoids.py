"""Arrays of ellipsoids."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import Floats, apply, length, transposed, unit


class Ellipsoids(NamedTuple):
    """One ellipsoid, or any array of them. An orientation's columns are the ellipsoid's axes."""

    centres: Floats  # (..., 3)
    orientations: Floats  # (..., 3, 3)
    semi_axes: Floats  # (..., 3)

    def only(self, *index: Any) -> "Ellipsoids":
        return Ellipsoids(*(array[index] for array in self))

    def flat(self) -> "Ellipsoids":
        """In one row, from any array of them."""
        return Ellipsoids(*(e.reshape(-1, *e.shape[self.centres.ndim - 1 :]) for e in self))

    def shapes(self) -> Floats:
        """The matrices that take the unit sphere to each ellipsoid, about its centre."""
        return self.orientations * self.semi_axes[..., None, :]

    def unshapes(self) -> Floats:
        """The matrices that take each one, about its centre, to the unit sphere."""
        sizes: Floats = np.abs(self.semi_axes).clip(1e-9)
        return transposed(self.orientations) / sizes[..., None]

    def half_extents(self) -> Floats:
        """How far each one reaches from its centre along the scene's axes."""
        return length(self.shapes())

    def lowest(self) -> Floats:
        """The y of each one's lowest point."""
        return self.centres[..., 1] - length(self.orientations[..., 1, :] * self.semi_axes)

    def farthest(self, directions: Floats) -> Floats:
        """Each one's point that lies farthest that way."""
        shapes = self.shapes()
        return self.centres + apply(shapes, unit(apply(transposed(shapes), directions)))

    def bottoms(self) -> Floats:
        """Each one's lowest point."""
        return self.farthest(np.array([0.0, -1.0, 0.0]))

    def bounds(self) -> tuple[Floats, Floats]:
        """The least and greatest corners of the box round them all."""
        reach = self.half_extents()
        low, high = (self.centres - reach).reshape(-1, 3), (self.centres + reach).reshape(-1, 3)
        return low.min(axis=0), high.max(axis=0)


def volumes(semi_axes: Floats) -> Floats:
    result: Floats = 4 / 3 * np.pi * np.abs(np.prod(semi_axes, axis=-1))
    return result
