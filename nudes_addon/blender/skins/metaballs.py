"""Live metaballs on a rig's bones, and reading back what the user has sculpted."""

import itertools
import re
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...body.build import swelling_of
from ...geometry.arrays import Floats, length
from ...skin.body.metaball_field import MOST_STIFFNESS, THRESHOLD, Elements
from ...skin.triangles import Triangles
from .. import space
from ..context import view_layer
from ..fingerprints import additions_to, is_keyed
from ..rig.build_property import build_of, drive_by_build
from ..rig.rig import SKIN_KEY, Rig, shortened

_CORES = {"BALL": 0, "ELLIPSOID": 0, "CAPSULE": 1, "PLANE": 2, "CUBE": 3}  # axes with a flat core
_FINER_FOR_RENDER = 0.6
_SETTINGS = ("resolution", "render_resolution", "threshold")


def metaballs_of(rig: Rig) -> list[Any]:
    """Its objects. The first holds the family's settings."""
    own = (each for each in rig.skin_objects() if each.type == "META")
    return sorted(own, key=lambda each: each.name)


def add_metaballs(rig: Rig, elements: Elements, cell: float) -> None:
    """An object on each part's bone, and one that holds the family's settings."""
    family = _new_family(rig.object.name)
    basis = rig.new_skin_object(family, bpy.data.metaballs.new(family))
    _set_grid(basis, elements, cell * rig.scale)
    materials, looks = rig.materials()
    basis.data.materials.append(materials[looks[rig.rest.root]])
    add_parts(rig, basis, elements, sorted(set(elements.parts.tolist())))


def add_parts(rig: Rig, basis: Any, elements: Elements, parts: list[int]) -> None:
    """An object in the family for each of these parts, with that part's elements."""
    (leaders, gains), bones = swelling_of(rig.rest), rig.deforming_bones()
    frames = rig.part_frames()[leaders]
    for number, part in enumerate((each for each in parts if each in bones), start=1):
        data = bpy.data.metaballs.new(rig.rest.figure.parts[part])
        for name in _SETTINGS:  # an edit to any member copies these to the whole family
            setattr(data, name, getattr(basis.data, name))
        _fill(data, elements, elements.parts == part, np.linalg.inv(frames[part]), rig.scale)
        ball = rig.new_skin_object(f"{_family(basis)}.{number:03}", data)
        hang(ball, bones[part], frames[part])
        swell(rig, ball, gains[part], 0.0)


def hang(ball: Any, bone: Any, frame: Floats) -> None:
    """Parents it to the bone. `frame` is its space in the armature at rest."""
    ball.parent_type, ball.parent_bone = "BONE", bone.name
    ball.matrix_parent_inverse = _tip(bone).inverted() @ Matrix(frame.tolist())


def frame_of(rig: Rig, ball: Any) -> tuple[int, Floats] | None:
    """The part that it hangs on, if any, and the frame that `hang` gave it."""
    on_bone = ball.parent == rig.object and ball.parent_type == "BONE"
    for part, bone in rig.deforming_bones().items() if on_bone else ():
        if bone.name == ball.parent_bone:
            return part, np.array(_tip(bone) @ ball.matrix_parent_inverse)
    return None


def swell(rig: Rig, ball: Any, gains: Floats, build_before: float) -> None:
    """Scales it from that build to the rig's, by its part's gains. A keyed build drives it."""
    for axis, gain in enumerate(space.sizes(gains).tolist()):
        average = ball.scale[axis] / (1 + gain * build_before)
        ball.scale[axis] = average * (1 + gain * build_of(rig))
        if gain:
            drive_by_build(rig, ball, "scale", axis, average, average * gain)


def work_on(ball: Any, materials: list[Any]) -> list[str]:
    """The user's work that the elements alone do not hold. The parts wear these `materials`."""
    data = ball.data
    found = {
        "keyed elements": is_keyed(data),
        "hidden elements": any(element.hide for element in data.elements),
        "material": any(slot.material not in (None, *materials) for slot in ball.material_slots),
        "resolution": not np.isclose(data.render_resolution, data.resolution * _FINER_FOR_RENDER),
    }
    own = [f"the {what} of {ball.name!r}" for what, is_there in found.items() if is_there]
    return own + additions_to(ball)


def read_elements(rig: Rig) -> Elements | None:
    """The rig's metaballs as they lie at rest and at an average build, if it wears any."""
    families = {_family(each) for each in rig.skin_objects() if each.type == "META"}
    members: list[Any] = [
        each for each in bpy.data.objects if each.type == "META" and _family(each) in families
    ]
    if not members:
        return None
    threshold = min(members, key=lambda each: each.name).data.threshold
    found = [
        _read(element, *_placement(rig, each), rig.scale, THRESHOLD / max(threshold, 1e-3))
        for each in members
        for element in each.data.elements
        if not element.hide
    ]
    return Elements(*map(np.array, zip(*found, strict=True))) if found else None


def rough_mesh(elements: Elements, cell: float) -> Triangles:
    """The surface as Blender's grid finds it."""
    data = bpy.data.metaballs.new("rough")
    holder = bpy.data.objects.new(_new_family("rough"), data)
    _set_grid(holder, elements, 1.0)
    _fill(data, elements, np.ones(len(elements.parts), dtype=bool), np.eye(4), 1 / cell)
    view_layer().layer_collection.collection.objects.link(holder)
    try:
        mesh: Any = holder.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
        vertices = np.empty(3 * len(mesh.vertices) if mesh else 0, dtype="f")
        faces = np.empty(3 * len(mesh.loop_triangles) if mesh else 0, dtype="i")
        if mesh:
            mesh.vertices.foreach_get("co", vertices)
            mesh.loop_triangles.foreach_get("vertices", faces)
    finally:
        bpy.data.objects.remove(holder)
        bpy.data.metaballs.remove(data)
    points = space.from_points(vertices.reshape(-1, 3).astype(float), 1 / cell)
    return Triangles(points, faces.reshape(-1, 3).astype(np.intp))


def separate_families(objects: Iterable[Any]) -> None:
    """Renames a duplicated figure's metaballs: Blender melts together all that share a name."""
    families: dict[str, dict[Any, list[Any]]] = {}
    ours = (each for each in objects if each.type == "META" and each.parent and SKIN_KEY in each)
    for each in sorted(ours, key=lambda each: each.name):
        families.setdefault(_family(each), {}).setdefault(each.parent, []).append(each)
    for by_rig in families.values():
        for rig, members in list(by_rig.items())[1:]:
            family = _new_family(rig.name)
            for number, each in enumerate(sorted(members, key=lambda m: m.parent_type == "BONE")):
                each.name = f"{family}.{number:03}" if number else family
                _relink(each)


def _relink(each: Any) -> None:
    """Has Blender look again at what depends on what, as renaming alone does not."""
    inverse = each.matrix_parent_inverse.copy()
    each.parent_bone, each.matrix_parent_inverse = each.parent_bone, inverse


def _family(each: Any) -> str:
    return re.sub(r"\.\d+$", "", each.name)


def _new_family(title: str) -> str:
    taken, stem = {_family(each) for each in bpy.data.objects}, shortened(title).replace(".", "_")
    return next(name for n in itertools.count(1) if (name := f"{stem} skin_{n}") not in taken)


def _tip(bone: Any) -> Any:
    """What an object on a bone hangs from."""
    return bone.matrix_local @ Matrix.Translation((0, bone.length, 0))


def _softening(elements: Elements) -> float:
    """Scaling the stiffnesses and the threshold alike leaves the surface where it is."""
    return min(MOST_STIFFNESS / float(np.abs(elements.stiffness).max()), 1.0)


def _set_grid(basis: Any, elements: Elements, cell: float) -> None:
    # The grid is in the object's own space, which gets round Blender's least resolution.
    resolution = max(cell, 0.01)
    basis.scale = (cell / resolution,) * 3
    basis.data.resolution, basis.data.render_resolution = resolution, resolution * _FINER_FOR_RENDER
    basis.data.threshold = THRESHOLD * _softening(elements)


def _fill(data: Any, elements: Elements, chosen: Any, into: Floats, scale: float) -> None:
    for _, centre, reach, box, stiffness in zip(*elements.only(chosen), strict=True):
        columns = into[:3, :3] @ space.points(reach.T, scale).T
        if box.any():
            sizes = length(columns.T)
            axes, kind = columns / sizes, list(_CORES)[2 + np.flatnonzero(box).max()]
        else:
            axes, sizes, kind = *_principal_axes(columns), "ELLIPSOID"
        axes[:, 2] *= np.sign(np.linalg.det(axes))
        element = data.elements.new(type=kind)
        element.co = into[:3, :3] @ space.points(centre, scale) + into[:3, 3]
        element.rotation = Matrix(axes.tolist()).to_quaternion()
        element.radius = sizes.mean() if box.any() else sizes.max()
        element.size_x, element.size_y, element.size_z = (
            box * sizes if box.any() else sizes / sizes.max()
        )
        element.stiffness = abs(stiffness) * _softening(elements)
        element.use_negative = bool(stiffness < 0)


def _principal_axes(columns: Floats) -> tuple[Floats, Floats]:
    axes, sizes, _ = np.linalg.svd(columns)
    return axes, sizes


def _placement(rig: Rig, ball: Any) -> tuple[int, Floats]:
    """Its part, and its matrix in the armature at rest."""
    if hung := frame_of(rig, ball):
        part, matrix = hung[0], hung[1] @ np.array(ball.matrix_basis)
        matrix[:3, :3] /= 1 + space.sizes(swelling_of(rig.rest).gains[part]) * build_of(rig)
        return part, matrix
    # One that the user added goes with the part that it is now nearest to.
    matrix = np.array(rig.object.matrix_world.inverted_safe() @ ball.matrix_world)
    moves = rig.part_moves()
    part = int(length((moves @ rig.part_frames())[:, :3, 3] - matrix[:3, 3]).argmin())
    return part, np.linalg.pinv(moves[part]) @ matrix


def _read(
    element: Any, part: int, matrix: Floats, scale: float, hardening: float
) -> tuple[Any, ...]:
    sizes, radius = (
        np.array([element.size_x, element.size_y, element.size_z]),
        max(element.radius, 1e-9),
    )
    columns = matrix[:3, :3] @ np.array(element.rotation.normalized().to_matrix()) * radius
    return (
        part,
        space.from_points(matrix[:3, :3] @ np.array(element.co) + matrix[:3, 3], scale),
        space.from_points((columns * (sizes if element.type == "ELLIPSOID" else 1)).T, scale).T,
        sizes / radius * (np.arange(3) < _CORES[element.type]),
        element.stiffness * hardening * (-1 if element.use_negative else 1),
    )
