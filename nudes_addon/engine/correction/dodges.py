"""Prevents tunnelling: a quick limb's collision between two samples, where the solver is blind."""

import numpy as np

from ...analysis.collisions.events import Hits
from ...geometry.arrays import dot, length, unit
from ..solver.collision_tasks import PlaneTask
from .chains import Chain
from .demands import GAP
from .scene import Scene

_CLEARANCE = 3.0  # The limb steps aside by this many units more than the collision's depth.
# A step aside is lengthened by the sine of the angle between the limb's path and the contact
# normal. The sine is taken to be at least this, or a head-on hit would throw the limb far.
_MIN_SINE = 0.7


def dodge_task(scene: Scene, limb: Chain, collisions: list[Hits]) -> PlaneTask:
    """Returns a task that moves a limb aside, in the samples before and after each collision.

    Only collisions between two parts count, and only if their deepest moment is not a sample. The
    task's samples are the scene's.
    """
    hits = Hits.together([each.only(each.depths.argmax(keepdims=True)) for each in collisions])
    is_between_samples = ~np.isin(hits.frames, scene.frames)
    hits = hits.only(is_between_samples & (hits.second < scene.finder.things.floor))
    is_first = np.isin(hits.first, limb.parts)
    own = np.where(is_first, hits.first, hits.second)
    other = np.where(is_first, hits.second, hits.first)
    outward = hits.directions * np.where(is_first, 1.0, -1.0)[:, None]

    after = np.searchsorted(scene.frames, hits.frames)
    before = after - 1
    centres = scene.shapes.centres
    offsets_before = centres[before, own] - centres[before, other]
    offsets_after = centres[after, own] - centres[after, other]
    travel = unit(offsets_after - offsets_before)
    # To move along its own path would only make the limb collide sooner or later.
    sideways = outward - dot(outward, travel)[:, None] * travel
    depths = hits.depths - scene.finder.gives(hits.frames, hits.first, hits.second)
    shifts = (depths + _CLEARANCE) / length(sideways).clip(_MIN_SINE)

    # Each plane touches the part where it is, so the gap that is asked for is the shift.
    samples = np.append(before, after)
    parts = np.tile(own, 2)
    normals = np.tile(unit(sideways), (2, 1))
    offsets = dot(scene.shapes.only(samples, parts).farthest(-normals), normals)
    return PlaneTask(samples, GAP, parts, normals, offsets, np.tile(shifts, 2))
