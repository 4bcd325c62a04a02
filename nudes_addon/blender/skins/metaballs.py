"""Puts live metaballs on a rig's bones, and reads back what the user has sculpted.

Blender blends all metaball objects whose names differ only in a numeric suffix into one surface.
They are called a family, and the one with no suffix is its basis, which holds the resolution,
threshold and material. A figure's family has a basis and one object on the bone of each part.
"""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Bone, Material, Mesh, Object
from mathutils import Matrix

from ...body.build import swelling_of
from ...geometry.arrays import Floats, length
from ...skin.body.metaball_field import THRESHOLD, Elements
from ...skin.triangles import Triangles
from .. import space
from ..context import view_layer
from ..fingerprints import additions_to, is_keyed
from ..rig.build_property import build_of, drive_by_build
from ..rig.rig import SKIN_KEY, Rig, shortened
from ..typed import has_property, required
from .metaball_elements import (
    RENDER_CELL_RATIO,
    add_elements,
    metaball_data,
    read_element,
    set_grid,
)

_FAMILY_SETTINGS = ("resolution", "render_resolution", "threshold")
_LEAST_THRESHOLD = 1e-3  # The user may set it to 0, and stiffnesses are divided by it.


class Attachment(NamedTuple):
    """Where a metaball object is parented."""

    part: int
    frame: Floats  # The 4 by 4 matrix from the object's parent space to the armature at rest.


def metaballs_of(rig: Rig) -> list[Object]:
    """Return the rig's metaball objects in order of name, which puts the basis first."""
    balls = [obj for obj in rig.skin_objects() if obj.type == "META"]
    return sorted(balls, key=lambda ball: ball.name)


def add_metaballs(rig: Rig, elements: Elements, cell: float) -> None:
    """Give the rig a new family. `cell` is the side of its grid cells, in NUDES units."""
    family = _unused_family_name(rig.object.name)
    basis = rig.new_skin_object(family, bpy.data.metaballs.new(family))
    set_grid(basis, elements, cell * rig.scale)
    materials, part_slots = rig.materials()
    metaball_data(basis).materials.append(materials[part_slots[rig.rest.root]])
    add_parts(rig, basis, elements, sorted(set(elements.parts.tolist())))


def add_parts(rig: Rig, basis: Object, elements: Elements, parts: list[int]) -> None:
    """Add an object to the family for each of these parts, with that part's elements."""
    swelling = swelling_of(rig.rest)
    bones = rig.deforming_bones()
    frames = rig.part_frames()[swelling.leaders]
    parts_with_bones = [part for part in parts if part in bones]
    for number, part in enumerate(parts_with_bones, start=1):
        metaball = bpy.data.metaballs.new(rig.rest.figure.parts[part])
        # An edit to any member copies these settings to the whole family, so all must agree.
        for name in _FAMILY_SETTINGS:
            setattr(metaball, name, getattr(basis.data, name))
        to_object = np.linalg.inv(frames[part])
        add_elements(metaball, elements, elements.parts == part, to_object, rig.scale)
        ball = rig.new_skin_object(f"{_family_of(basis)}.{number:03}", metaball)
        parent_to_bone(ball, bones[part], frames[part])
        scale_to_build(rig, ball, swelling.gains[part], 0.0)


def parent_to_bone(ball: Object, bone: Bone, frame: Floats) -> None:
    """Parent the object so that, at rest, its parent space is `frame` in the armature."""
    ball.parent_type = "BONE"
    ball.parent_bone = bone.name
    ball.matrix_parent_inverse = _tail_matrix(bone).inverted() @ Matrix(frame.tolist())


def attachment_of(rig: Rig, ball: Object) -> Attachment | None:
    """Return what `parent_to_bone` set, or None if the object is on no bone of a part."""
    if ball.parent != rig.object or ball.parent_type != "BONE":
        return None
    for part, bone in rig.deforming_bones().items():
        if bone.name == ball.parent_bone:
            return Attachment(part, np.array(_tail_matrix(bone) @ ball.matrix_parent_inverse))
    return None


def scale_to_build(rig: Rig, ball: Object, gains: Floats, old_build: float) -> None:
    """Rescale an object from `old_build` to the rig's build, with a driver if that is keyed.

    Along each axis, scale = average scale * (1 + gain * build).
    """
    for axis, gain in enumerate(space.sizes(gains).tolist()):
        average = ball.scale[axis] / (1 + gain * old_build)
        ball.scale[axis] = average * (1 + gain * build_of(rig))
        if gain:
            drive_by_build(rig, ball, "scale", axis, average, average * gain)


def users_work_on(ball: Object, part_materials: Sequence[Material | None]) -> list[str]:
    """Name the user's work on an object that its elements' shapes alone would not keep."""
    metaball = metaball_data(ball)
    our_materials = (None, *part_materials)
    our_render_resolution = metaball.resolution * RENDER_CELL_RATIO
    edits = {
        "keyed elements": is_keyed(metaball),
        "hidden elements": any(element.hide for element in metaball.elements),
        "material": any(slot.material not in our_materials for slot in ball.material_slots),
        "resolution": not np.isclose(metaball.render_resolution, our_render_resolution),
    }
    named = [f"the {what} of {ball.name!r}" for what, is_edited in edits.items() if is_edited]
    return named + additions_to(ball)


def read_elements(rig: Rig) -> Elements | None:
    """Return the rig's visible metaball elements, at rest and at an average build, if it has any.

    Objects that the user has added to the family count too.
    """
    families = {_family_of(obj) for obj in rig.skin_objects() if obj.type == "META"}
    members = [
        obj for obj in bpy.data.objects if obj.type == "META" and _family_of(obj) in families
    ]
    if not members:
        return None
    basis = min(members, key=lambda ball: ball.name)
    stiffness_scale = THRESHOLD / max(metaball_data(basis).threshold, _LEAST_THRESHOLD)
    rows = []
    for ball in members:
        for element in metaball_data(ball).elements:
            if not element.hide:
                part, to_armature = _rest_placement(rig, ball)
                rows.append(read_element(element, part, to_armature, rig.scale, stiffness_scale))
    if not rows:
        return None
    columns = zip(*rows, strict=True)
    return Elements(*map(np.array, columns))


def polygonize(elements: Elements, cell: float) -> Triangles:
    """Return the elements' surface as Blender meshes it, on a grid with cells of this side.

    Both the cell and the result are in NUDES units.
    """
    metaball = bpy.data.metaballs.new("rough")
    holder = bpy.data.objects.new(_unused_family_name("rough"), metaball)
    scale = 1 / cell  # The elements are scaled so that a cell is one of Blender's units.
    set_grid(holder, elements, 1.0)
    every_element = np.ones(len(elements.parts), dtype=bool)
    add_elements(metaball, elements, every_element, np.eye(4), scale)
    view_layer().layer_collection.collection.objects.link(holder)
    try:
        evaluated = holder.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return _triangles_of(evaluated.to_mesh(), scale)
    finally:
        bpy.data.objects.remove(holder)
        bpy.data.metaballs.remove(metaball)


def separate_families(objects: Iterable[Object]) -> None:
    """Rename the metaballs of a duplicated figure, which would blend with the original's."""
    members_by_family: dict[str, dict[Object, list[Object]]] = {}
    for ball in sorted(filter(_is_skin_metaball, objects), key=lambda ball: ball.name):
        members_by_armature = members_by_family.setdefault(_family_of(ball), {})
        members_by_armature.setdefault(required(ball.parent), []).append(ball)
    for members_by_armature in members_by_family.values():
        duplicates = list(members_by_armature.items())[1:]
        for armature, members in duplicates:
            _rename_family(members, _unused_family_name(armature.name))


def _is_skin_metaball(obj: Object) -> bool:
    return obj.type == "META" and obj.parent is not None and has_property(obj, SKIN_KEY)


def _rename_family(members: list[Object], family: str) -> None:
    basis_first = sorted(members, key=lambda ball: ball.parent_type == "BONE")
    for number, ball in enumerate(basis_first):
        ball.name = f"{family}.{number:03}" if number else family
        _rebuild_dependencies(ball)


def _rebuild_dependencies(ball: Object) -> None:
    """Set the parent bone again. That updates the dependency graph, which renaming does not."""
    parent_inverse = ball.matrix_parent_inverse.copy()
    ball.parent_bone = ball.parent_bone
    ball.matrix_parent_inverse = parent_inverse


def _family_of(obj: Object) -> str:
    return re.sub(r"\.\d+$", "", obj.name)


def _unused_family_name(title: str) -> str:
    taken = {_family_of(obj) for obj in bpy.data.objects}
    stem = shortened(title).replace(".", "_")
    names = (f"{stem} skin_{number}" for number in itertools.count(1))
    return next(name for name in names if name not in taken)


def _tail_matrix(bone: Bone) -> Matrix:
    """Return the bone's rest matrix moved to its tail, which is where Blender puts its children."""
    return bone.matrix_local @ Matrix.Translation((0, bone.length, 0))


def _triangles_of(mesh: Mesh | None, scale: float) -> Triangles:
    """Convert a mesh to NUDES space. A metaball with no surface may give no mesh at all."""
    coordinates = np.empty(3 * len(mesh.vertices) if mesh else 0, dtype="f")
    corners = np.empty(3 * len(mesh.loop_triangles) if mesh else 0, dtype="i")
    if mesh:
        mesh.vertices.foreach_get("co", coordinates)
        mesh.loop_triangles.foreach_get("vertices", corners)
    points = space.from_points(coordinates.reshape(-1, 3).astype(float), scale)
    return Triangles(points, corners.reshape(-1, 3).astype(np.intp))


def _rest_placement(rig: Rig, ball: Object) -> tuple[int, Floats]:
    """Return an object's part, and its matrix in the armature at rest and at an average build."""
    if attachment := attachment_of(rig, ball):
        gains = space.sizes(swelling_of(rig.rest).gains[attachment.part])
        matrix = attachment.frame @ np.array(ball.matrix_basis)
        matrix[:3, :3] /= 1 + gains * build_of(rig)
        return attachment.part, matrix
    # An object that the user added goes with the part that is nearest to it in the present pose.
    posed = np.array(rig.object.matrix_world.inverted_safe() @ ball.matrix_world)
    rest_to_pose = rig.skinning_matrices()
    part_centres = (rest_to_pose @ rig.part_frames())[:, :3, 3]
    part = int(length(part_centres - posed[:3, 3]).argmin())
    return part, np.linalg.pinv(rest_to_pose[part]) @ posed
