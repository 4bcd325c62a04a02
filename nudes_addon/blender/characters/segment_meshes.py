"""Cuts a character's surface into rigid meshes, one for each bone that has a humanoid role.

They are the collision proxies by which `touches` finds and keeps a hand's contacts.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np
from bpy.types import Object
from mathutils.bvhtree import BVHTree

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Floats, Indices, dot, length, unit
from ...geometry.rotations import Y, shortest_turn
from ...motion.poses.retarget import leg_length
from ...skin.surface import sphere
from .. import space
from ..rig.rig import Rig
from ..typed import armature_data, mesh_data

_SPHERE_RINGS = 12  # Rings of latitude on each ellipsoid.
_PROBE_COUNT = 80  # Points on a hand that are tested for contact. Fewer can miss a touch by 7 mm.

# A bare skeleton gets a mannequin of ellipsoids. These sizes are in lengths of the leg.
_LIMB_RADII = {"thigh": 0.09, "leg": 0.06, "uarm": 0.048, "larm": 0.038, "hand": 0.025}
_TRUNK_HALF_WIDTH = 0.18
_TRUNK_HALF_DEPTH = 0.125
_HEAD_RADIUS = 0.115
_HEAD_CENTRE_HEIGHT = 0.08  # Above the head's joint.
_HAND_LENGTH = 0.2
# These are shares of the way from the hips to the shoulders.
_TRUNK_HALF_HEIGHT = 0.45
_PELVIS_CENTRE_HEIGHT = 0.15
_CHEST_CENTRE_HEIGHT = 0.65
_LIMB_HALF_LENGTH = 0.6  # As a share of its bone. It is over half, so that neighbours overlap.


@dataclass(frozen=True, eq=False)
class SegmentMesh:
    """The surface that one bone carries: at rest, on the world's axes, measured from its joint."""

    points: Floats  # (points, 3)
    triangles: Indices  # (triangles, 3)
    shares: Floats  # (points,): how much of each point's weight this bone has.

    @cached_property
    def bvh(self) -> BVHTree:
        return cast("BVHTree", BVHTree.FromPolygons(self.points.tolist(), self.triangles.tolist()))

    @cached_property
    def bounds(self) -> Floats:
        """The lower and upper corners of its bounding box, shape (2, 3)."""
        return np.array([self.points.min(axis=0), self.points.max(axis=0)])

    @cached_property
    def probes(self) -> Floats:
        """A few of its points that are well spread, chosen by farthest-point sampling."""
        points = self.points - self.bounds.mean(axis=0)
        squared_norms = dot(points, points)
        squared_gaps = squared_norms  # From the centre, or from any chosen point that is nearer.
        chosen = []
        for _ in range(min(_PROBE_COUNT, len(points))):
            farthest = squared_gaps.argmax()
            chosen.append(farthest)
            to_farthest = squared_norms + squared_norms[farthest] - points @ (2 * points[farthest])
            squared_gaps = np.minimum(squared_gaps, to_farthest)
        return self.points[chosen]


class _Patch(NamedTuple):
    """Some of a role's surface, at rest in the world."""

    role: str
    points: Floats
    triangles: Indices
    shares: Floats | float = 1.0


class _Ellipsoid(NamedTuple):
    role: str
    centre: Floats
    semi_axes: Floats  # (3, 3), with an axis in each row.


def segment_meshes(
    armature: Object, bone_map: dict[str, str], rest_joints: dict[str, Floats]
) -> dict[str, SegmentMesh]:
    """Return the mesh of each role. `bone_map` and `rest_joints` give its bone's name and head.

    They come from the meshes that the armature deforms, or from the ellipsoids of a figure whose
    skin is not smooth. A bare skeleton gets a mannequin.
    """
    bone_roles = _bone_roles(armature, bone_map)
    rig = Rig.of(armature)
    if rig and not rig.is_character and rig.setting("skin") != "SMOOTH":
        patches = _ellipsoid_patches(rig, bone_roles)
    else:
        patches = _skin_patches(armature, bone_roles)
    patches_by_role: dict[str, list[_Patch]] = {}
    for patch in patches or _mannequin_patches(rest_joints):
        patches_by_role.setdefault(patch.role, []).append(patch)
    return {role: _merged(own, rest_joints[role]) for role, own in patches_by_role.items()}


def _merged(patches: list[_Patch], joint: Floats) -> SegmentMesh:
    points = [patch.points - joint for patch in patches]
    offsets = np.cumsum([0, *map(len, points)])
    triangles = [patch.triangles + offset for patch, offset in zip(patches, offsets, strict=False)]
    shares = [np.broadcast_to(patch.shares, len(patch.points)) for patch in patches]
    return SegmentMesh(np.vstack(points), np.vstack(triangles), np.concatenate(shares))


def _bone_roles(armature: Object, bone_map: dict[str, str]) -> dict[str, str]:
    """Return, by bone name, its own role or else that of its nearest mapped ancestor."""
    mapped = {name: role for role, name in bone_map.items()}
    # Rigify deforms its meshes with DEF- copies of the ORG- bones.
    mapped |= {name.replace("ORG-", "DEF-"): role for name, role in mapped.items()}
    roles: dict[str, str] = {}
    for bone in armature_data(armature).bones:  # Parents come before their children.
        inherited = roles.get(bone.parent.name) if bone.parent else None
        if role := mapped.get(bone.name) or inherited:
            roles[bone.name] = role
    return roles


def _ellipsoid_patches(rig: Rig, bone_roles: dict[str, str]) -> list[_Patch]:
    frames = np.array(rig.object.matrix_world) @ rig.part_frames()
    semi_axes = space.sizes(rig.rest.figure.semi_axes, rig.scale)
    ball = sphere(_SPHERE_RINGS)
    triangles = ball.triangles()
    patches = []
    for part, bone in rig.bones().items():
        if bone.name in bone_roles:
            frame = frames[part]
            points = ball.vertices * semi_axes[part] @ frame[:3, :3].T + frame[:3, 3]
            patches.append(_Patch(bone_roles[bone.name], points, triangles))
    return patches


def _skin_patches(armature: Object, bone_roles: dict[str, str]) -> list[_Patch]:
    patches = []
    for scene in armature.users_scene:
        for obj in scene.objects:
            if obj.type == "MESH" and obj.find_armature() == armature:
                patches += _split_by_role(obj, bone_roles)
    return patches


def _split_by_role(skin: Object, bone_roles: dict[str, str]) -> list[_Patch]:
    """Give each triangle to the role with the most weight on its corners, if any has some."""
    mesh = mesh_data(skin)
    points = np.empty((len(mesh.vertices), 3), dtype="f")
    triangles = np.empty((len(mesh.loop_triangles), 3), dtype="i")
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())

    roles = sorted(set(bone_roles.values()))
    weights = _role_weights(skin, bone_roles, roles)
    triangle_weights = weights[triangles].sum(axis=1)
    owners = np.where(triangle_weights.any(axis=1), triangle_weights.argmax(axis=1), -1)
    to_world = np.array(skin.matrix_world)
    patches = []
    for owner in np.unique(owners[owners >= 0]):
        used, corners = np.unique(triangles[owners == owner], return_inverse=True)
        world_points = points[used] @ to_world[:3, :3].T + to_world[:3, 3]
        shares = weights[used, owner] / weights[used].sum(axis=1).clip(min=1e-9)
        patches.append(_Patch(roles[owner], world_points, corners.reshape(-1, 3), shares))
    return patches


def _role_weights(skin: Object, bone_roles: dict[str, str], roles: list[str]) -> Floats:
    """Return the summed weight of each role's bones on each vertex, shape (vertices, roles)."""
    vertices = mesh_data(skin).vertices
    group_columns = {
        group.index: roles.index(bone_roles[group.name])
        for group in skin.vertex_groups
        if group.name in bone_roles
    }
    weights = np.zeros((len(vertices), len(roles) + 1))  # The last column takes all other groups.
    for row, vertex in zip(weights, vertices, strict=True):
        for membership in vertex.groups:
            row[group_columns.get(membership.group, -1)] += membership.weight
    return weights[:, :-1]


def _mannequin_patches(rest_joints: dict[str, Floats]) -> list[_Patch]:
    ball = sphere(_SPHERE_RINGS)
    triangles = ball.triangles()
    return [
        _Patch(role, centre + ball.vertices @ semi_axes, triangles)
        for role, centre, semi_axes in _trunk_and_head(rest_joints) + _limbs(rest_joints)
        if role in rest_joints
    ]


def _trunk_and_head(joints: dict[str, Floats]) -> list[_Ellipsoid]:
    leg = leg_length(joints)
    hips = (joints["lthigh"] + joints["rthigh"]) / 2
    shoulders = (joints["luarm"] + joints["ruarm"]) / 2
    spine = shoulders - hips
    left = unit(joints["lthigh"] - joints["rthigh"])
    trunk_axes = np.array(
        [
            _TRUNK_HALF_WIDTH * leg * left,
            _TRUNK_HALF_HEIGHT * spine,
            _TRUNK_HALF_DEPTH * leg * np.cross(left, unit(spine)),
        ]
    )
    ellipsoids = [
        _Ellipsoid("pelvis", hips + _PELVIS_CENTRE_HEIGHT * spine, trunk_axes),
        _Ellipsoid("chest", hips + _CHEST_CENTRE_HEIGHT * spine, trunk_axes),
    ]
    if "head" in joints:
        centre = joints["head"] + _HEAD_CENTRE_HEIGHT * leg * unit(spine)
        ellipsoids.append(_Ellipsoid("head", centre, _HEAD_RADIUS * leg * np.eye(3)))
    return ellipsoids


def _limbs(joints: dict[str, Floats]) -> list[_Ellipsoid]:
    """Return an ellipsoid along each bone of the arms and legs, except for the feet."""
    leg = leg_length(joints)
    ellipsoids = []
    for limb in (*ARMS.values(), *LEGS.values()):
        root, middle, end = (joints[role] for role in limb)
        tip = end + _HAND_LENGTH * leg * unit(end - middle)
        for role, head, tail in zip(limb, (root, middle, end), (middle, end, tip), strict=True):
            radius = _LIMB_RADII.get(role[1:])  # A role's first letter is its side.
            if radius:
                half_length = _LIMB_HALF_LENGTH * length(tail - head)
                sizes = np.diag([radius * leg, half_length, radius * leg])
                semi_axes = sizes @ shortest_turn(Y, unit(tail - head)).T
                ellipsoids.append(_Ellipsoid(role, (head + tail) / 2, semi_axes))
    return ellipsoids
