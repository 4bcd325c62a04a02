"""Closes a dancer's fingers on the parts that a score has them hold."""

from typing import Any, cast

import numpy as np
from bpy.types import Object
from mathutils.bvhtree import BVHTree

from ...body.fingers import Hand
from ...engine.hands.finger_contact import Nearest
from ...engine.hands.grips import wrap_pose
from ...engine.hands.timeline import Keys
from ...geometry.arrays import Floats, Indices, length
from ...motion.cues import Cue
from ...skin.surface import sphere
from .. import space
from ..context import view_layer
from ..rig.rig import Rig
from ..scenes import at_frame, frame_rate, go_to

_SAMPLE_INTERVAL = 0.4  # seconds between looks at a hold, whose parts may shift against each other
_SPHERE_RESOLUTION = 12  # of the mesh that stands for a held part

# The fingers are closed again when the surface near the wrist has shifted. Both are in the hand's
# own units, in which it is 170 long.
_NEAR_WRIST = 200.0
_SHIFTED = 8.0


def nearest_on(points: Floats, triangles: Indices) -> Nearest:
    """Return a function that gives the nearest point on a mesh to each of some points."""
    # The stubs do not say that FromPolygons returns a tree.
    tree = cast("Any", BVHTree).FromPolygons(points.tolist(), triangles.tolist())
    find_nearest = tree.find_nearest

    def nearest(queries: Floats) -> Floats:
        return np.array([find_nearest(query)[0][:] for query in queries.tolist()])

    return nearest


def part_surface(rig: Rig, part: int) -> tuple[Floats, Indices]:
    """Return the vertices and triangles of a part's ellipsoid, as posed and in world space."""
    ball = sphere(_SPHERE_RESOLUTION)
    to_world = rig.world_frames()[part]
    local_points = space.points(ball.vertices * rig.rest.figure.semi_axes[part], rig.scale)
    return _transformed(local_points, to_world), ball.triangles()


def _transformed(points: Floats, matrix: Floats) -> Floats:
    result: Floats = points @ matrix[:3, :3].T + matrix[:3, 3]
    return result


def _held_surface(rig: Rig, part: int) -> tuple[Floats, Indices]:
    """Return one mesh of a part and those joined to it, for fingers that lie over its edge.

    A hand is taken alone.
    """
    tree = rig.rest.tree
    roles = rig.rest.roles.parts
    is_hand = part in (roles.get("lhand"), roles.get("rhand"))
    parts = [part] if is_hand else [*tree.lineage(part)[:2], *tree.children()[part]]
    all_points = []
    all_triangles = []
    for index, neighbour in enumerate(parts):
        points, triangles = part_surface(rig, neighbour)
        all_points.append(points)
        all_triangles.append(triangles + index * len(points))
    return np.vstack(all_points), np.vstack(all_triangles)


def hold_keys(rig: Rig, hand: Hand, cues: list[Cue]) -> list[Keys]:
    """Return the hand's key poses for each of these grasps whose held part is in the scene."""
    if not cues:
        return []
    parts = _parts_within_reach(rig)
    view_layer().update()
    with at_frame(cues[0].first):
        return [_hold(rig, hand, cue, *parts[cue.other]) for cue in cues if cue.other in parts]


def _parts_within_reach(rig: Rig) -> dict[str, tuple[Rig, int]]:
    """Return, by name, the parts of the figures in the rig's collections. Its own come first."""
    neighbours: list[Object] = []
    for collection in rig.object.users_collection:
        neighbours += [each for each in collection.objects if each.type == "ARMATURE"]
    parts: dict[str, tuple[Rig, int]] = {}
    for owner in [rig, *filter(None, map(Rig.of, neighbours))]:
        for part, name in enumerate(owner.rest.figure.parts):
            parts.setdefault(name, (owner, part))
    return parts


def _hold(rig: Rig, hand: Hand, cue: Cue, partner: Rig, part: int) -> Keys:
    """Return the key poses that keep a hand closed on a partner's part for the length of a cue."""
    seconds = (cue.last - cue.first) / frame_rate()
    sample_count = int(np.ceil(seconds / _SAMPLE_INTERVAL)) + 1
    keys: Keys = []
    closed_points = np.zeros(3)
    for frame in np.linspace(cue.first, cue.last, sample_count).tolist():
        go_to(frame)
        world_points, triangles = _held_surface(partner, part)
        points = _in_hand_space(rig, hand, world_points)
        is_near = length(points) < _NEAR_WRIST
        shift = length(points - closed_points)[is_near].max(initial=0)
        if not keys or shift > _SHIFTED:
            closed_points = points
            pose = wrap_pose(hand.digits, nearest_on(points, triangles))
        keys.append((frame, pose))
    return keys


def _in_hand_space(rig: Rig, hand: Hand, world_points: Floats) -> Floats:
    """Convert points from world space to the hand's own, as the hand is posed."""
    rest_to_world = np.array(rig.object.matrix_world) @ rig.skinning_matrices()[hand.part]
    at_rest = _transformed(world_points, np.linalg.inv(rest_to_world))
    return hand.from_rest(rig.rest, space.from_points(at_rest, rig.scale))
