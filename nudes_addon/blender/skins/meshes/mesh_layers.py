"""Reads all that a skin's mesh holds as arrays: its points, weights, shape keys and attributes.

Each is a `Layer`, known by a label such as "the UV map 'UVMap'". Messages show the labels, and
saved fingerprints are keyed by them.
"""

from typing import Any, Literal, NamedTuple, TypeAlias, cast

import bpy
import numpy as np
from bpy.types import Attribute, Bone, Mesh, Object
from numpy.typing import NDArray

from ....geometry.arrays import Floats, Indices
from ...rig.finger_bones import FINGER_NAMES, finger_carriers
from ...rig.rig import CORRECTIVE_KEY, MIDDLE_KEY, Rig
from ...typed import mesh_data

# Any of a mesh's collections: vertices, edges, a shape key's points or an attribute's values.
Items: TypeAlias = "bpy.types.bpy_prop_collection[Any]"

VERTICES = "the vertices"
WEIGHTS = "the weights"
PART_ATTRIBUTE = ".nudes_part"  # By face, its part plus one, so that a face of the user's has 0.
NO_PART = -1
_NO_CARRIER = -1

# By an attribute's type: the field that holds its value, how many numbers that is, and their dtype.
_FIELDS = {
    "FLOAT": ("value", 1, "f"),
    "INT": ("value", 1, "i"),
    "INT8": ("value", 1, "i"),
    "BOOLEAN": ("value", 1, "?"),
    "FLOAT2": ("vector", 2, "f"),
    "INT32_2D": ("value", 2, "i"),
    "INT16_2D": ("value", 2, "i"),
    "FLOAT_VECTOR": ("vector", 3, "f"),
    "FLOAT_COLOR": ("color", 4, "f"),
    "BYTE_COLOR": ("color", 4, "f"),
    "QUATERNION": ("value", 4, "f"),
}
# Blender adds and drops these by itself while they are all zero. Its other attributes whose names
# begin with a dot hold the topology, or what is selected and hidden.
_BUILT_IN_LABELS = {
    "material_index": "the materials of the faces",
    "sharp_face": "the flat faces",
    "sharp_edge": "the sharp edges",
    "uv_seam": "the seams",
    ".uv_seam": "the seams",
    ".sculpt_mask": "the sculpting mask",
    ".sculpt_face_set": "the face sets",
}


class Layer(NamedTuple):
    """One kind of mesh data, as rows that each belong to a vertex.

    The value of an edge, a face or a corner is repeated for each of its vertices.
    """

    vertices: Indices  # (rows,)
    values: Floats  # (rows, components)


def carrying_bones(rig: Rig) -> dict[int, Bone]:
    """Return the deforming bones by carrier, which is how a `Surface` numbers them.

    A carrier modulo the number of parts is the part that the bone belongs to.
    """
    part_count = len(rig.rest.figure.parts)
    middles = {part_count + part: bone for part, bone in rig.bones(MIDDLE_KEY).items()}
    correctives = {2 * part_count + part: bone for part, bone in rig.bones(CORRECTIVE_KEY).items()}
    return rig.deforming_bones() | middles | correctives | finger_carriers(rig)


def attribute_data(attribute: Attribute) -> Items:
    """Return an attribute's values, which the stubs declare only on each kind of attribute."""
    return cast("bpy.types.IntAttribute", attribute).data


def read_field(items: Items, field: str, width: int = 1, dtype: str = "i") -> NDArray[Any]:
    """Return one field of every item, shape (items,), or (items, width) if `width` is over 1."""
    values = np.empty(width * len(items), dtype=dtype)
    items.foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def read_coordinates(points: Items) -> Floats:
    """Return the positions of vertices or of a shape key's points, (n, 3), in single precision."""
    return read_field(points, "co", 3, "f")


def corners_of(mesh: Mesh) -> tuple[Indices, Indices]:
    """Return the vertex of each face corner, and the number of corners of each face."""
    attribute = mesh.attributes.get(".corner_vert")
    loop_starts = read_field(mesh.polygons, "loop_start")
    # A mesh with no faces may lack the attribute, and then both arrays are empty.
    corners = read_field(attribute_data(attribute), "value") if attribute else loop_starts
    return corners, np.diff(loop_starts, append=len(corners))


def read_int_attribute(mesh: Mesh, name: str) -> Indices | None:
    attribute = mesh.attributes.get(name)
    return read_field(attribute_data(attribute), "value") if attribute else None


def write_int_attribute(
    mesh: Mesh, name: str, domain: Literal["POINT", "FACE"], values: Indices
) -> None:
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, "INT", domain)
    attribute_data(attribute).foreach_set("value", values.astype("i"))


def face_parts(mesh: Mesh) -> Indices | None:
    """Return the part that each face shows, or None for the mesh of an earlier release."""
    numbers = read_int_attribute(mesh, PART_ATTRIBUTE)
    return None if numbers is None else numbers - 1


def set_face_parts(mesh: Mesh, parts: Indices) -> None:
    write_int_attribute(mesh, PART_ATTRIBUTE, "FACE", parts + 1)


def layers_of(rig: Rig, skin: Object, weights: Layer | None = None) -> dict[str, Layer]:
    """Return all the layers of a mesh object, by label.

    Vertex groups are slow to read. Pass the `weights` if they are known and it has no other groups.
    """
    mesh = mesh_data(skin)
    groups = _vertex_group_layers(rig, skin) if weights is None else {WEIGHTS: weights}
    return _shape_layers(mesh) | groups | _attribute_layers(mesh)


def _shape_layers(mesh: Mesh) -> dict[str, Layer]:
    """Return the positions, and each shape key's displacement from the basis.

    The positions have six columns: those in the basis shape key, then those in the mesh itself.
    """
    points = read_coordinates(mesh.vertices)
    shape_keys = mesh.shape_keys.key_blocks[:] if mesh.shape_keys else []
    basis = read_coordinates(shape_keys[0].points) if shape_keys else points
    every_vertex = np.arange(len(points))
    layers = {VERTICES: Layer(every_vertex, np.hstack([basis, points]))}
    for shape_key in shape_keys[1:]:
        displacement = read_coordinates(shape_key.points) - basis
        layers[f"the shape key {shape_key.name!r}"] = Layer(every_vertex, displacement)
    return layers


def _vertex_group_layers(rig: Rig, skin: Object) -> dict[str, Layer]:
    """Return a layer for each of the user's vertex groups, and one for all the bones' groups.

    That one has rows of (carrier, weight), so that renaming a bone does not count as an edit.
    """
    memberships = [
        (vertex.index, membership.group, membership.weight)
        for vertex in mesh_data(skin).vertices
        for membership in vertex.groups
    ]
    table = np.array(memberships).reshape(-1, 3)
    vertices = table[:, 0].astype(int)
    group_indices = table[:, 1].astype(int)
    weights = table[:, 2]

    bone_carriers = {bone.name: carrier for carrier, bone in carrying_bones(rig).items()}
    carriers = np.full(len(memberships), _NO_CARRIER)
    users_layers = {}
    for group in skin.vertex_groups:
        in_group = group_indices == group.index
        if group.name in bone_carriers:
            carriers[in_group] = bone_carriers[group.name]
        elif in_group.any() or group.name not in FINGER_NAMES:
            layer = Layer(vertices[in_group], weights[in_group, None])
            users_layers[f"the vertex group {group.name!r}"] = layer

    deforms = (carriers != _NO_CARRIER) & (weights > 0)
    values = np.column_stack([carriers, weights])
    return {WEIGHTS: Layer(vertices[deforms], values[deforms])} | users_layers


def _attribute_layers(mesh: Mesh) -> dict[str, Layer]:
    """Return the UV maps and the other attributes that can hold the user's work."""
    corners, face_sizes = corners_of(mesh)
    layers = {}
    for attribute in mesh.attributes:
        name = attribute.name
        is_built_in = name in _BUILT_IN_LABELS
        if name == "position" or (name.startswith(".") and not is_built_in):
            continue
        values = _attribute_values(attribute)
        if is_built_in and not values.any():
            continue
        if attribute.domain == "POINT":
            layer = Layer(np.arange(len(values)), values)
        elif attribute.domain == "EDGE":
            edge_ends = read_field(mesh.edges, "vertices", 2).ravel()
            layer = Layer(edge_ends, values.repeat(2, axis=0))
        elif attribute.domain == "FACE":
            layer = Layer(corners, values.repeat(face_sizes, axis=0))
        else:
            layer = Layer(corners, values)
        kind = "UV map" if name in mesh.uv_layers else "attribute"
        label = _BUILT_IN_LABELS.get(name, f"the {kind} {name!r}")
        layers[label] = layer
    return layers


def _attribute_values(attribute: Attribute) -> Floats:
    """Return shape (items, components). Values that are not numbers are taken to be all unlike."""
    data = attribute_data(attribute)
    if attribute.data_type not in _FIELDS:
        return np.arange(len(data), dtype="f")[:, None]
    field, width, dtype = _FIELDS[attribute.data_type]
    values: Floats = read_field(data, field, width, dtype).reshape(-1, width).astype("f")
    return values
