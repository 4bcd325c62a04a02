"""Metaball elements, and their field as Blender reckons it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...body.rest import Rest
from ...geometry.arrays import Flags, Floats, Indices, apply, dot, length, unit
from ...geometry.ellipsoids import Ellipsoids
from ..surface import sphere
from .flesh import shapes_of

THRESHOLD = 0.6
MOST_STIFFNESS = 10.0  # Blender's limit
_STIFFNESS = 3.0  # softer webs a limb to its neighbour, and stiffer shows each part
_VISIBLE = (1 - (THRESHOLD / _STIFFNESS) ** (1 / 3)) ** 0.5  # of a lone element's reach


class Elements(NamedTuple):
    """At a distance d from its box, in units of its reach, each adds stiffness * (1 - d²)³."""

    parts: Indices
    centres: Floats
    reaches: Floats  # (elements, 3, 3): takes the unit ball to all that the element affects
    boxes: Floats  # half the sides of a capsule's, plane's or cube's core, in that unit
    stiffness: Floats  # negative for one that carves

    def only(self, chosen: Flags) -> "Elements":
        return Elements(*(array[chosen] for array in self))  # type: ignore[arg-type]

    def extents(self) -> Floats:
        """By element, how far it reaches from its centre along each axis."""
        extents: Floats = length(self.reaches) + apply(np.abs(self.reaches), self.boxes)
        return extents

    def _near(
        self, points: Floats, margin: float = 0.0
    ) -> Iterator[tuple[int, Indices, Floats, Floats]]:
        """Each element, the points about it, those in its own space, and the matrix into that."""
        x, y, z = np.ascontiguousarray(points.T)
        extents = self.extents() + margin
        lows, highs = self.centres - extents, self.centres + extents
        for element, into in enumerate(np.linalg.pinv(self.reaches)):
            low, high, box = lows[element], highs[element], self.boxes[element]
            near = np.flatnonzero((y > low[1]) & (y < high[1]) & (x > low[0]) & (x < high[0]))
            near = near[(z[near] > low[2]) & (z[near] < high[2])]
            local = (points.take(near, axis=0) - self.centres[element]) @ into.T
            if box.any():
                local -= local.clip(-box, box)
            yield element, near, local, into

    def acting(self, points: Floats) -> Iterator[tuple[int, Indices, Floats, Floats]]:
        """Each element, the points that it reaches, and its value and gradient at those."""
        for element, near, local, into in self._near(points):
            depth = np.maximum(1 - dot(local, local), 0)
            scaled = self.stiffness[element] * depth * depth
            yield element, near, scaled * depth, (-6 * scaled)[:, None] * (local @ into)

    def field(self, points: Floats) -> tuple[Floats, Floats]:
        """Its value and gradient."""
        values, gradients = np.zeros(len(points)), np.zeros(points.shape)
        for _, near, value, gradient in self.acting(points):
            values[near] += value
            gradients[near] += gradient
        return values, gradients

    def shares(self, points: Floats, labels: Indices) -> Floats:
        """By point and label, the field of the elements that have that label."""
        shares = np.zeros((len(points), labels.max() + 1))
        for element, near, value, _ in self.acting(points):
            shares[near, labels[element]] += np.maximum(value, 0)
        return shares

    def clearances(self, points: Floats, margin: float) -> Floats:
        """By point and part, about how far outside its shapes it lies; huge if past `margin`."""
        clearances = np.full((len(points), self.parts.max() + 1), 1e3 * margin)
        for element, near, local, into in self._near(points, margin):
            if self.stiffness[element] > 0:
                outside = (length(local) - _VISIBLE) / (length(unit(local) @ into) + 1e-300)
                part = self.parts[element]
                clearances[near, part] = np.minimum(clearances[near, part], outside)
        return clearances


def lone_elements(parts: Indices, shapes: Ellipsoids) -> Elements:
    """Each of which would have just that shape, if no other were near."""
    reaches, count = shapes.shapes() / _VISIBLE, len(parts)
    return Elements(
        parts, shapes.centres, reaches, np.zeros((count, 3)), np.full(count, _STIFFNESS)
    )


def elements_of(rest: Rest, chosen: Flags) -> Elements:
    """An element for each part and muscle.

    Fields add up, so overlapping elements would bloat the figure and sink it into the floor. Their
    stiffnesses are fitted, by least squares, to keep the surface on the shapes.
    """
    parts, shapes = shapes_of(rest, chosen)
    count, plain = len(parts), lone_elements(parts, shapes)
    if not 1 < count <= 1000:
        return plain
    points = _exposed_points(shapes)
    values = plain.shares(points, np.arange(count))
    values /= THRESHOLD
    # Dividing by the value's size weighs swelling in a crease less than shrinking on a ridge.
    importance = 1 / np.maximum(values.sum(axis=1, keepdims=True), 1) ** 2
    normal = (values * importance).T @ values
    pull = 0.02 * np.diag(normal) + 0.02  # toward the plain stiffness, for those that are buried
    factors = np.linalg.solve(normal + np.diag(pull), (values * importance).sum(axis=0) + pull)
    return plain._replace(stiffness=_STIFFNESS * factors.clip(0.15, 2.0))


def _exposed_points(shapes: Ellipsoids) -> Floats:
    ball = sphere(8).vertices
    points = (shapes.centres[:, None] + ball @ shapes.shapes().swapaxes(1, 2)).reshape(-1, 3)
    for centre, axes, sizes in zip(*shapes, strict=True):
        points = points[length((points - centre) @ (axes / sizes)) > 0.999]
    exposed: Floats = points
    return exposed
