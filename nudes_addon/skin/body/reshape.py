"""Carries any points of a figure from one set of proportions and one build to another.

Each part has an affine map from the figure's template to each shape. A point is taken back to the
template by the blend of its parts' old maps, and on by the blend of their new ones. So a change
that is undone brings it back to where it was, whatever came between.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...body.build import swelling_of
from ...body.fingers import hands_of
from ...body.rest import Rest
from ...geometry.arrays import Floats, Indices, apply, transposed

_LEAST_SIZE = 1e-9  # units, so that a flat part still has a map


class Shape(NamedTuple):
    rest: Rest
    build: float
    has_fingers: bool


class Shares(NamedTuple):
    """A row for each part that carries each point."""

    points: Indices
    parts: Indices
    weights: Floats

    @classmethod
    def of_carriers(
        cls, points: Indices, carriers: Indices, weights: Floats, rest: Rest
    ) -> "Shares":
        """From a surface's numbers for carriers. A joint's middle is half each of its parts."""
        kinds, parts = np.divmod(carriers, len(rest.figure.parts))
        others = np.where(kinds == 1, np.array(rest.tree.parent)[parts], parts)
        return cls(np.tile(points, 2), np.append(parts, others), np.tile(weights, 2))

    def blend(self, maps: Floats) -> Floats:
        """By point, the mean of its parts' maps. Each point must have some weight."""
        entries = maps.reshape(-1, 16).T
        sums = [np.bincount(self.points, self.weights * entry[self.parts]) for entry in entries]
        blended: Floats = np.stack(sums, axis=1) / sums[-1][:, None]
        return blended.reshape(-1, 4, 4)


def moves_between(
    template: Rest, before: Shape, after: Shape, blend: Callable[[Floats], Floats] = np.asarray
) -> Floats:
    """The 4 by 4 matrices from one shape to the other: by part, or by point with a `blend`."""
    old, new = (
        blend(_swelling(each)) @ blend(_fitting(template, each)) for each in (before, after)
    )
    moves: Floats = new @ np.linalg.inv(old)
    return moves


def moved(moves: Floats, points: Floats) -> Floats:
    result: Floats = apply(moves[..., :3, :3], points) + moves[..., :3, 3]
    return result


def _fitting(template: Rest, shape: Shape) -> Floats:
    own, original = (_part_spaces(each, shape.has_fingers) for each in (shape.rest, template))
    maps: Floats = own @ np.linalg.inv(original)
    return maps


def _part_spaces(rest: Rest, has_fingers: bool) -> Floats:
    """A hand with fingers is sized as a whole, and not along its part's axes."""
    centres, axes, sizes = rest.ellipsoids()
    spaces = _affine(axes * np.maximum(np.abs(sizes), _LEAST_SIZE)[:, None], centres)
    for hand in hands_of(rest) if has_fingers else ():
        scales = hand.size * np.array([hand.digits.girth, 1, hand.digits.girth])
        spaces[hand.part, :3, :3] = axes[hand.part] @ hand.axes * scales
        spaces[hand.part, :3, 3] = rest.heads()[hand.part]
    return spaces


def _swelling(shape: Shape) -> Floats:
    (centres, axes, _), (leaders, gains) = shape.rest.ellipsoids(), swelling_of(shape.rest)
    stretches = (axes[leaders] * shape.build * gains[:, None]) @ transposed(axes[leaders])
    return _affine(np.eye(3) + stretches, -apply(stretches, centres[leaders]))


def _affine(linear: Floats, shifts: Floats) -> Floats:
    maps = np.tile(np.eye(4), (len(shifts), 1, 1))
    maps[:, :3, :3], maps[:, :3, 3] = linear, shifts
    return maps
