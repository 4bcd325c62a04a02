"""A character's surface, as rigid pieces that its mapped bones carry."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Floats, Indices, dot, length, unit
from ...geometry.rotations import Y, shortest_turn
from ...motion.poses.retarget import leg_length
from ...skin.surface import sphere
from ..rig.rig import Rig

_RINGS = 12
_PADS = 80  # fewer can miss a touch by 7 mm
# For a bare skeleton, in lengths of the leg.
_RADII = {"thigh": 0.09, "leg": 0.06, "uarm": 0.048, "larm": 0.038, "hand": 0.025}


@dataclass(frozen=True, eq=False)
class Piece:
    """At rest, on the world's axes, measured from its joint."""

    points: Floats
    triangles: Indices

    @cached_property
    def tree(self) -> Any:
        return BVHTree.FromPolygons(self.points.tolist(), self.triangles.tolist())

    @cached_property
    def box(self) -> Floats:
        return np.array([self.points.min(axis=0), self.points.max(axis=0)])

    @cached_property
    def pads(self) -> Floats:
        """Some of its points, as far from each other as may be."""
        points = self.points - self.box.mean(axis=0)
        chosen, squares = [], dot(points, points)
        gaps = squares
        for _ in range(min(_PADS, len(gaps))):
            chosen.append(far := gaps.argmax())
            gaps = np.minimum(gaps, squares + squares[far] - points @ (2 * points[far]))
        return self.points[chosen]


def flesh_of(armature: Any, bones: dict[str, str], rest: dict[str, Floats]) -> dict[str, Piece]:
    """By role: its skin, or a figure's ellipsoids, or else a plain body round the skeleton."""
    carriers, rig = _carriers(armature, bones), Rig.of(armature)
    is_solid = rig is not None and rig.setting("skin") != "SMOOTH"
    found = _ellipsoids(rig, carriers) if rig and is_solid else _skins(armature, carriers)
    patches: dict[str, list[tuple[Floats, Indices]]] = {}
    for role, points, triangles in found or _plain_body(rest):
        patches.setdefault(role, []).append((points - rest[role], triangles))
    pieces = {}
    for role, own in patches.items():
        firsts = np.cumsum([0, *(len(points) for points, _ in own)])
        faces = [triangles + first for (_, triangles), first in zip(own, firsts, strict=False)]
        pieces[role] = Piece(np.vstack([points for points, _ in own]), np.vstack(faces))
    return pieces


_Patches = list[tuple[str, Floats, Indices]]


def _carriers(armature: Any, bones: dict[str, str]) -> dict[str, str]:
    """By bone, the role of the nearest mapped one above it."""
    roles = {name: role for role, name in bones.items()}
    roles |= {name.replace("ORG-", "DEF-"): role for name, role in roles.items()}  # Rigify
    found: dict[str, str] = {}
    for bone in armature.data.bones:  # parents come first
        if role := roles.get(bone.name) or (bone.parent and found.get(bone.parent.name)):
            found[bone.name] = role
    return found


def _ball() -> tuple[Floats, Indices]:
    ball = sphere(_RINGS)
    return ball.vertices, ball.triangles()


def _ellipsoids(rig: Rig, carriers: dict[str, str]) -> _Patches:
    frames, (points, triangles) = np.array(rig.object.matrix_world) @ rig.part_frames(), _ball()
    sizes = np.abs(rig.rest.figure.semi_axes[:, [0, 2, 1]]) * rig.scale
    return [
        (carriers[b.name], points * sizes[p] @ frames[p, :3, :3].T + frames[p, :3, 3], triangles)
        for p, b in rig.bones().items()
        if b.name in carriers
    ]


def _skins(armature: Any, carriers: dict[str, str]) -> _Patches:
    found, roles = [], sorted(set(carriers.values()))
    for skin in (o for s in armature.users_scene for o in s.objects if o.type == "MESH"):
        if skin.find_armature() != armature:
            continue
        mesh, world = skin.data, np.array(skin.matrix_world)
        numbers = {
            g.index: roles.index(carriers[g.name]) for g in skin.vertex_groups if g.name in carriers
        }
        weights = np.zeros((len(mesh.vertices), len(roles) + 1))
        for row, vertex in zip(weights, mesh.vertices, strict=True):
            for each in vertex.groups:
                row[numbers.get(each.group, -1)] += each.weight
        points = np.empty((len(mesh.vertices), 3), dtype="f")
        triangles = np.empty((len(mesh.loop_triangles), 3), dtype="i")
        mesh.vertices.foreach_get("co", points.ravel())
        mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
        shares = weights[triangles, :-1].sum(axis=1)
        owners = np.where(shares.any(axis=1), shares.argmax(axis=1), -1)
        for owner in np.unique(owners[owners >= 0]):
            used, faces = np.unique(triangles[owners == owner], return_inverse=True)
            placed = points[used] @ world[:3, :3].T + world[:3, 3]
            found.append((roles[owner], placed, faces.reshape(-1, 3)))
    return found


def _plain_body(rest: dict[str, Floats]) -> _Patches:
    leg = leg_length(rest)
    hips, shoulders = ((rest["l" + role] + rest["r" + role]) / 2 for role in ("thigh", "uarm"))
    rise, across = shoulders - hips, unit(rest["lthigh"] - rest["rthigh"])
    trunk = np.array([0.18 * leg * across, 0.45 * rise, 0.125 * leg * np.cross(across, unit(rise))])
    shapes = [("pelvis", hips + 0.15 * rise, trunk), ("chest", hips + 0.65 * rise, trunk)]
    if "head" in rest:
        shapes.append(("head", rest["head"] + 0.08 * leg * unit(rise), 0.115 * leg * np.eye(3)))
    for limb in (*ARMS.values(), *LEGS.values()):
        ends = [rest[role] for role in limb]
        ends.append(ends[2] + 0.2 * leg * unit(ends[2] - ends[1]))
        for role, start, end in zip(limb, ends, ends[1:], strict=False):
            if radius := _RADII.get(role[1:]):
                sizes = np.diag([radius * leg, 0.6 * length(end - start), radius * leg])
                axes = sizes @ shortest_turn(Y, unit(end - start)).T
                shapes.append((role, (start + end) / 2, axes))
    points, triangles = _ball()
    return [
        (role, middle + points @ axes, triangles) for role, middle, axes in shapes if role in rest
    ]
