"""Reads all that a skin's mesh holds as arrays: its points, weights, shape keys and attributes."""

from typing import Any, NamedTuple

import numpy as np

from ....geometry.arrays import Floats, Indices
from ...rig.finger_bones import FINGER_NAMES, finger_carriers
from ...rig.rig import MIDDLE_KEY, Rig

VERTICES, WEIGHTS = "the vertices", "the weights"  # labels, as a message gives them
PART_ATTRIBUTE = ".nudes_part"  # by face: its part plus one, so that a face of the user's has 0
NO_PART = -1
_FIELDS = {  # by an attribute's type: the field that holds its value, how many numbers, of what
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
_BUILT_IN = {
    "material_index": "the materials of the faces",
    "sharp_face": "the flat faces",
    "sharp_edge": "the sharp edges",
    "uv_seam": "the seams",
    ".uv_seam": "the seams",
    ".sculpt_mask": "the sculpting mask",
    ".sculpt_face_set": "the face sets",
}


class Layer(NamedTuple):
    """One kind of data. That of an edge, a face or a corner is given for each of its vertices."""

    vertices: Indices
    values: Floats  # a row for each of those


def carrying_bones(rig: Rig) -> dict[int, Any]:
    """By a surface's number for the carrier."""
    count = len(rig.rest.figure.parts)
    middles = {count + part: bone for part, bone in rig.bones(MIDDLE_KEY).items()}
    return rig.deforming_bones() | middles | finger_carriers(rig)


def read(items: Any, field: str, width: int = 1, kind: str = "i") -> Any:
    """One field of all of a collection's items, with a row for each if it is several numbers."""
    values = np.empty(width * len(items), dtype=kind)
    items.foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def corners_of(mesh: Any) -> tuple[Indices, Indices]:
    """The vertices of each face in turn, and how many each face has."""
    corners = mesh.attributes.get(".corner_vert")
    starts = read(mesh.polygons, "loop_start")
    vertices = read(corners.data, "value") if corners else starts
    return vertices, np.diff(starts, append=len(vertices))


def face_values(mesh: Any, name: str) -> Indices | None:
    attribute = mesh.attributes.get(name)
    return read(attribute.data, "value") if attribute else None


def set_values(mesh: Any, name: str, domain: str, values: Indices) -> None:
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, "INT", domain)
    attribute.data.foreach_set("value", values.astype("i"))


def face_parts(mesh: Any) -> Indices | None:
    """By face, the part that it shows. A mesh of an earlier release does not say."""
    numbers = face_values(mesh, PART_ATTRIBUTE)
    return None if numbers is None else numbers - 1


def set_face_parts(mesh: Any, parts: Indices) -> None:
    set_values(mesh, PART_ATTRIBUTE, "FACE", parts + 1)


def layers_of(rig: Rig, skin: Any, weights: Layer | None = None) -> dict[str, Layer]:
    """By label. If its `weights` are known, it has no vertex groups besides the bones'."""
    groups = _groups(rig, skin) if weights is None else {WEIGHTS: weights}
    return _shapes(skin.data) | groups | _attributes(skin.data)


def _shapes(mesh: Any) -> dict[str, Layer]:
    """The vertices, as the mesh and its basis have them, and how far each shape key moves them."""
    points = read(mesh.vertices, "co", 3, "f")
    keys = mesh.shape_keys.key_blocks[:] if mesh.shape_keys else []
    basis = read(keys[0].points, "co", 3, "f") if keys else points
    every = np.arange(len(points))
    layers = {VERTICES: Layer(every, np.hstack([basis, points]))}
    for key in keys[1:]:
        moves = read(key.points, "co", 3, "f") - basis
        layers[f"the shape key {key.name!r}"] = Layer(every, moves)
    return layers


def _groups(rig: Rig, skin: Any) -> dict[str, Layer]:
    """The bones' weights are one layer of carriers and weights, so that bones may be renamed."""
    rows = [(v.index, g.group, g.weight) for v in skin.data.vertices for g in v.groups]
    table = np.array(rows).reshape(-1, 3)
    vertices, groups, weights = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]
    numbers = {bone.name: number for number, bone in carrying_bones(rig).items()}
    carriers = np.full(len(rows), -1)
    layers = {}
    for group in skin.vertex_groups:
        members = groups == group.index
        if group.name in numbers:
            carriers[members] = numbers[group.name]
        elif members.any() or group.name not in FINGER_NAMES:
            layer = Layer(vertices[members], weights[members, None])
            layers[f"the vertex group {group.name!r}"] = layer
    carried = (carriers >= 0) & (weights > 0)
    values = np.column_stack([carriers, weights])
    return {WEIGHTS: Layer(vertices[carried], values[carried])} | layers


def _attributes(mesh: Any) -> dict[str, Layer]:
    layers, (corners, sizes) = {}, corners_of(mesh)
    for attribute in mesh.attributes:
        name, is_built_in = attribute.name, attribute.name in _BUILT_IN
        if name == "position" or (name.startswith(".") and not is_built_in):
            continue
        values = _values(attribute)
        if is_built_in and not values.any():
            continue
        if attribute.domain == "EDGE":
            layer = Layer(read(mesh.edges, "vertices", 2).ravel(), values.repeat(2, axis=0))
        elif attribute.domain == "FACE":
            layer = Layer(corners, values.repeat(sizes, axis=0))
        else:
            layer = Layer(
                np.arange(len(values)) if attribute.domain == "POINT" else corners, values
            )
        kind = "UV map" if name in mesh.uv_layers else "attribute"
        layers[_BUILT_IN.get(name, f"the {kind} {name!r}")] = layer
    return layers


def _values(attribute: Any) -> Floats:
    """Those of a type that is not numbers are taken to be all different."""
    if attribute.data_type not in _FIELDS:
        return np.arange(len(attribute.data), dtype="f")[:, None]
    field, width, kind = _FIELDS[attribute.data_type]
    values: Floats = read(attribute.data, field, width, kind).reshape(-1, width).astype("f")
    return values
