"""Closes a dancer's fingers on the parts that a score has them hold."""

from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...body.fingers import Hand
from ...engine.hands.finger_contact import Nearest
from ...engine.hands.grips import closed_on
from ...engine.hands.timeline import Keys
from ...geometry.arrays import Floats, Indices, length
from ...motion.cues import Cue
from ...skin.surface import sphere
from .. import space
from ..context import view_layer
from ..rig.rig import Rig
from ..scenes import at_frame, frame_rate, go_to

_EVERY = 0.4  # seconds between looks at a hold, whose parts may shift against each other
_SHIFTED, _NEAR = 8.0, 200.0  # in the hand's units


def nearest_on(points: Floats, triangles: Indices) -> Nearest:
    trees: Any = BVHTree
    find = trees.FromPolygons(points.tolist(), triangles.tolist()).find_nearest
    return lambda places: np.array([find(place)[0][:] for place in places.tolist()])


def part_surface(rig: Rig, part: int) -> tuple[Floats, Indices]:
    """Its ellipsoid in the world, as it is now posed."""
    ball, frame = sphere(12), rig.world_frames()[part]
    points = space.points(ball.vertices * rig.rest.figure.semi_axes[part], rig.scale)
    return points @ frame[:3, :3].T + frame[:3, 3], ball.triangles()


def _surroundings(rig: Rig, part: int) -> tuple[Floats, Indices]:
    """With the parts that it joins, for fingers that lie over its edge. A hand is taken alone."""
    tree, is_hand = rig.rest.tree, part in map(rig.rest.roles.parts.get, ("lhand", "rhand"))
    parts = [part] if is_hand else [*tree.lineage(part)[:2], *tree.children()[part]]
    points, triangles = zip(*(part_surface(rig, each) for each in parts), strict=True)
    return np.vstack(points), np.vstack([t + n * len(points[0]) for n, t in enumerate(triangles)])


def hold_keys(rig: Rig, hand: Hand, cues: list[Cue]) -> list[Keys]:
    """For each of these grasps whose other part is in the scene."""
    if not cues:
        return []
    near = (each for collection in rig.object.users_collection for each in collection.objects)
    rigs = [rig, *filter(None, (Rig.of(each) for each in near if each.type == "ARMATURE"))]
    owners = {name: (r, n) for r in rigs[::-1] for n, name in enumerate(r.rest.figure.parts)}
    view_layer().update()
    with at_frame(cues[0].first):
        return [_held(rig, hand, cue, *owners[cue.other]) for cue in cues if cue.other in owners]


def _held(rig: Rig, hand: Hand, cue: Cue, other: Rig, part: int) -> Keys:
    count = int(np.ceil((cue.last - cue.first) / frame_rate() / _EVERY)) + 1
    keys: Keys = []
    last = np.zeros(3)
    for frame in np.linspace(cue.first, cue.last, count).tolist():
        go_to(frame)
        points, triangles = _surroundings(other, part)
        into = np.linalg.inv(np.array(rig.object.matrix_world) @ rig.part_moves()[hand.part])
        at_rest = space.from_points(points @ into[:3, :3].T + into[:3, 3], rig.scale)
        points = hand.from_rest(rig.rest, at_rest)
        if length(points - last)[length(points) < _NEAR].max(initial=0) > _SHIFTED or not keys:
            last, pose = points, closed_on(hand.digits, nearest_on(points, triangles))
        keys.append((frame, pose))
    return keys
