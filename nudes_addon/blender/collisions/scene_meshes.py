"""Figures against the scene's meshes, by Blender's BVH trees."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...analysis.collisions.detection import Finder
from ...analysis.collisions.events import Hits
from ...geometry.arrays import Floats, Indices, dot, length, unit
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.triangles import gaps_to
from .. import space
from ..generators.surroundings import triangles_of
from ..scenes import at_frame, go_to


@dataclass(frozen=True, eq=False)
class Surface:
    """On the stage. Its triangles' normals point outward."""

    points: Floats
    triangles: Indices

    @classmethod
    def of(cls, owner: Any, scale: float) -> "Surface":
        points, triangles = triangles_of(owner)
        # The change of axes is a mirror, which turns the faces inside out.
        return cls(
            space.from_points(points, scale),
            triangles[:, :: 1 if owner.matrix_world.is_negative else -1],
        )

    @cached_property
    def tree(self) -> Any:
        return BVHTree.FromPolygons(
            self.points.tolist(), self.triangles.tolist(), all_triangles=True
        )

    @cached_property
    def is_closed(self) -> bool:
        edges = np.sort(np.stack([self.triangles, np.roll(self.triangles, 1, axis=1)], axis=-1))
        return bool(
            (np.unique(edges @ (len(self.points), 1), return_counts=True)[1] % 2 == 0).all()
        )

    def holds(self, point: list[float]) -> bool:
        """By the side of the first face that a ray meets; the nearest may be met at its edge."""
        if not self.is_closed:
            return False
        normal = self.tree.ray_cast(point, _ANY_WAY)[1]
        return bool(normal and normal.dot(_ANY_WAY) > 0)


_ANY_WAY = (0.3145, 0.8113, 0.4928)


def can_change(owner: Any) -> bool:
    """Whether an object might be elsewhere, or another shape, in another frame."""
    own = owner.animation_data or owner.constraints or owner.modifiers or owner.rigid_body
    return bool(
        own
        or getattr(owner.data, "shape_keys", None)
        or (owner.parent and can_change(owner.parent))
    )


def object_hits(finder: Finder, objects: list[Any], scale: float) -> Hits:
    """`objects` are the finder's, in order."""
    frames, shapes = finder.motion.frames, finder.solids(finder.motion.ellipsoids())
    numbered = list(enumerate(objects, start=finder.things.floor + 1))
    found, every = list[Hits](), np.arange(len(frames))
    for number, owner in (each for each in numbered if not can_change(each[1])):
        found += _hits(
            finder,
            shapes,
            every,
            number,
            Surface.of(owner, scale),
            shapes.centres[every - (every > 0)],
        )
    moving, last = [each for each in numbered if can_change(each[1])], dict[int, Floats]()
    with at_frame(float(frames[0]) if moving else None):
        for row in every.tolist() if moving else ():
            go_to(frames[row])
            for number, owner in moving:
                # Where each solid was a frame ago, as the object has seen it.
                matrix = np.array(owner.matrix_world)
                carried = matrix @ np.linalg.pinv(last.get(number, matrix))
                before = (
                    space.points(shapes.centres[max(row - 1, 0)], scale) @ carried[:3, :3].T
                    + carried[:3, 3]
                )
                last[number], surface = matrix, Surface.of(owner, scale)
                found += _hits(
                    finder,
                    shapes,
                    every[[row]],
                    number,
                    surface,
                    space.from_points(before, scale)[None],
                )
    return finder.counted(Hits.together(found))


def _hits(
    finder: Finder, shapes: Ellipsoids, rows: Indices, number: int, surface: Surface, before: Floats
) -> Iterator[Hits]:
    """In these samples. `before` are the centres one sample earlier."""
    own, margin = shapes.only(rows), max(-finder.least, 0)
    reach = own.half_extents() + margin
    low, high = np.minimum(own.centres, before) - reach, np.maximum(own.centres, before) + reach
    at, solids = np.nonzero(
        ((low < surface.points.max(axis=0)) & (high > surface.points.min(axis=0))).all(axis=2)
    )
    near, frames = own.only(at, solids), finder.motion.frames[rows[at]]
    gaps, ways = _gaps(near, surface, margin)
    points = near.farthest(-ways)
    starts, steps = before[at, solids], near.centres - before[at, solids]
    for each in np.flatnonzero(
        (gaps > -finder.search.depth) & (length(steps) > near.semi_axes.min(axis=1))
    ).tolist():
        place, normal, _, gone = surface.tree.ray_cast(
            starts[each], steps[each], length(steps[each])
        )
        if place is not None and not surface.holds(starts[each].tolist()):
            ways[each], points[each] = np.multiply(normal, -np.sign(steps[each] @ normal)), place
            gaps[each] = -np.maximum(
                length(ways[each] @ near.shapes()[each]), 2 * finder.search.depth + 1e-3
            )
            frames[each] -= (1 - gone / length(steps[each])) * (
                frames[each] - finder.motion.frames[max(rows[at[each]] - 1, 0)]
            )
    yield Hits(frames, finder.owners[solids], 0 * solids + number, -gaps, points, ways)


def _gaps(shapes: Ellipsoids, surface: Surface, margin: float) -> tuple[Floats, Floats]:
    gaps, ways = np.full(len(shapes.centres), np.inf), np.zeros(shapes.centres.shape)
    radii, pairs, inside = (shapes.semi_axes.max(axis=1) + margin).tolist(), [], []
    for number, (centre, radius) in enumerate(zip(shapes.centres.tolist(), radii, strict=True)):
        if surface.holds(centre):
            inside.append((number, *surface.tree.find_nearest(centre)[0]))
        else:
            pairs += [(number, hit[2]) for hit in surface.tree.find_nearest_range(centre, radius)]
    if pairs:
        whose, faces = np.array(pairs).T
        found, outward = gaps_to(
            shapes.only(whose),
            surface.points[surface.triangles[faces]],
        )
        deepest_last = np.argsort(-found)
        gaps[whose[deepest_last]], ways[whose[deepest_last]] = (
            found[deepest_last],
            outward[deepest_last],
        )
    if inside:
        whose, exits = np.array(inside)[:, 0].astype(np.intp), np.array(inside)[:, 1:]
        within = shapes.only(whose)
        ways[whose] = unit(exits - within.centres + 1e-9)
        gaps[whose] = dot(within.farthest(-ways[whose]) - exits, ways[whose])
    return gaps, ways
