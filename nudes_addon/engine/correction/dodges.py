"""Takes a quick limb past what it would hit between two samples, where the solver cannot see."""

import numpy as np

from ...analysis.collisions.events import Hits
from ...geometry.arrays import dot, length, unit
from ..solver.collision_tasks import PlaneTask
from .chains import Chain
from .demands import GAP
from .problem import Scene

_ROOM = 3.0  # units


def dodges_of(scene: Scene, limb: Chain, collisions: list[Hits]) -> PlaneTask:
    """For each collision, the limb steps aside by its depth in the samples to either side of it.

    The task's samples are the scene's.
    """
    hits = Hits.together(
        [Hits.none(), *(e.only(e.depths.argmax(keepdims=True)) for e in collisions)]
    )
    hits = hits.only(
        ~np.isin(hits.frames, scene.frames) & (hits.second < scene.finder.things.floor)
    )
    is_first, after = np.isin(hits.first, limb.parts), np.searchsorted(scene.frames, hits.frames)
    own, other = np.where(is_first, [hits.first, hits.second], [hits.second, hits.first])
    centres = scene.shapes.centres
    before, later = (centres[rows, own] - centres[rows, other] for rows in (after - 1, after))

    # To go sooner or later along its way would be no help.
    way, out = unit(later - before), hits.directions * np.where(is_first, 1.0, -1.0)[:, None]
    aside = out - dot(out, way)[:, None] * way
    amounts = (hits.depths - scene.finder.gives(*hits[:3]) + _ROOM) / length(aside).clip(0.7)
    samples, parts = np.append(after - 1, after), np.tile(own, 2)
    normals = np.tile(unit(aside), (2, 1))
    levels = dot(scene.shapes.only(samples, parts).farthest(-normals), normals)
    return PlaneTask(samples, GAP, parts, normals, levels, np.tile(amounts, 2))
