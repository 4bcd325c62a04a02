"""Tests the figures' skins as the meshes that they are, where their ellipsoids come near."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ...analysis.collisions.detection import Finder
from ...analysis.collisions.events import Hits
from ...geometry.arrays import Floats, Indices
from ...geometry.rotations import Y
from ..rig.rig import Rig
from ..scenes import at_frame, go_to
from ..skins.vertex_parts import skins_by_part
from .scene_meshes import Surface, object_hits
from .stage import Stage

_FLESH = 0.025  # the most that a skin stands off its ellipsoids, as a share of the figure's height


def skin_hits(stage: Stage, finder: Finder, objects: list[Any]) -> Hits:
    reach = _FLESH * max(rest.stature() for rest in finder.things.rests)
    wider = Finder(finder.things, replace(finder.search, depth=reach, touches=True, sensors=()))
    near = Hits.together([wider.hits(), object_hits(wider, objects, stage.scale)])
    skins, found = {rig: skins_by_part(rig) for rig in stage.rigs}, []
    frames = np.unique(near.frames)
    with at_frame(float(frames[0]) if len(frames) else None):
        for frame in frames.tolist():
            go_to(frame)
            surface = _surfaces(stage, skins, objects)
            own = near.only(near.frames == frame)
            for first, second in zip(own.first.tolist(), own.second.tolist(), strict=True):
                meeting = (
                    _on_floor(surface(first))
                    if second == finder.things.floor
                    else _meeting(surface(first), surface(second))
                )
                found.append(Hits(*(np.array([each]) for each in (frame, first, second, *meeting))))
    return finder.counted(Hits.together(found))


def _surfaces(
    stage: Stage, skins: dict[Rig, list[tuple[Any, Indices]]], objects: list[Any]
) -> Callable[[int], Surface]:
    """Gives a thing's surface in the present frame, and makes each only once."""
    whole = cache(lambda owner: Surface.of(owner, stage.scale))

    @cache
    def surface(thing: int) -> Surface:
        if thing >= len(stage.owners):
            return whole(objects[thing - len(stage.owners) - 1])
        rig, part = stage.owners[thing]
        mesh, parts = skins[rig][part]
        skin = whole(mesh)
        used, corners = np.unique(
            skin.triangles[parts[skin.triangles[:, 0]] == part], return_inverse=True
        )
        return Surface(skin.points[used], corners.reshape(-1, 3))

    return surface


def _on_floor(surface: Surface) -> tuple[float, Floats, Floats]:
    if not len(surface.points):
        return -np.inf, Y, Y
    lowest = surface.points[surface.points[:, 1].argmin()]
    return -float(lowest[1]), lowest, Y


def _meeting(first: Surface, second: Surface) -> tuple[float, Floats, Floats]:
    """The depth of the vertex that is farthest in, its place, and the first one's way out."""
    best = -np.inf, Y, Y
    if not (len(first.points) and len(second.points)):
        return best
    if not (first.tree.overlap(second.tree) or second.holds(first.points[0].tolist())):
        return best
    best = 0.0, first.points[0], Y
    for own, other, sense in ((first, second, 1), (second, first, -1)):
        is_near = (
            (own.points >= other.points.min(axis=0) - 30)
            & (own.points <= other.points.max(axis=0) + 30)
        ).all(axis=1)
        for point in own.points[is_near]:
            place, normal, _, distance = other.tree.find_nearest(point)
            # Past the open edge of a part's skin, the nearest point is not straight out.
            if distance > best[0] and np.dot(np.subtract(place, point), normal) > 0.9 * distance:
                best = distance, point, sense * np.array(normal)
    return best
