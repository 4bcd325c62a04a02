"""Finds the user's work on a skin's mesh, by its fingerprint.

The fingerprint has a digest of each layer, which says what was changed. Each vertex has a stamp
too, a digest of its own share of those layers, which says where. Both are saved in .blend files,
so a change to the hashing would make every saved mesh look edited.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Mesh, Modifier, Object

from ....geometry.arrays import Flags, Floats, Indices
from ... import fingerprints
from ...context import transaction
from ...fingerprints import Fingerprint
from ...rig.rig import Rig
from ...typed import mesh_data, required
from .mesh_layers import (
    NO_PART,
    VERTICES,
    WEIGHTS,
    Layer,
    corners_of,
    face_parts,
    layers_of,
    read_int_attribute,
    set_face_parts,
    write_int_attribute,
)

STAMP_ATTRIBUTE = ".nudes_stamp"
FACES = "the faces"  # The label of the mesh's topology.
_EDITED = -1  # This is a stamp that no vertex can match.
_STAMP_MODULUS = 2**31  # It makes a stamp fit an integer attribute, and never be negative.
_ROUNDING = 1e-5  # Another machine's arithmetic may move a point, a UV or a weight this far.
_HASH_MULTIPLIER = np.uint32(0x9E3779B1)  # Any large odd number whose bits look random would do.
_HASH_SHIFT = np.uint32(15)  # In bits. It folds the well-mixed high bits into the low ones.
# These hold data for each vertex, and so need the mesh's vertices and faces to stay as they are.
_BOUND_MODIFIERS = {"MULTIRES", "HOOK", "MESH_CACHE", "PARTICLE_SYSTEM"}


@dataclass
class MeshWork:
    """A mesh object as it is, compared with how it was made."""

    skin: Object
    layers: dict[str, Layer]  # As they are, by label.
    made: Fingerprint  # As it was made. A layer that the user added is not in it.
    stamps: Indices  # By vertex, as it was made.
    parts: Indices  # By face.
    changed: list[str]  # The labels of all that was edited, added or removed.

    def named(self) -> list[str]:
        """Name all the user's work, for a message."""
        # Adding or removing faces changes every layer, which goes without saying.
        implied = self.made.keys() - {VERTICES, FACES} if FACES in self.changed else ()
        return [f"{label} of {self.skin.name!r}" for label in self.changed if label not in implied]

    def edited_vertices(self) -> Flags:
        """Return, by vertex, whether the user has changed it in any layer that we made."""
        is_edited: Flags = self.stamps != _stamps_of(self.layers, self.made)
        return is_edited

    def named_within(self, zone: Flags) -> list[str]:
        """Name the work that would be lost if the vertices in the zone were replaced."""
        lost = _bound_modifier_labels(self.skin)
        if (self.edited_vertices() & zone).any():
            edited_layers = [label for label in self.changed if label in self.made]
            lost.append(edited_layers[0] if edited_layers else VERTICES)
        for label, layer in self.layers.items():
            if label not in self.made and not self._can_be_transferred(layer, zone):
                lost.append(label)
        return [f"{label} of {self.skin.name!r}" for label in lost]

    def _can_be_transferred(self, layer: Layer, zone: Flags) -> bool:
        """Return whether, in the zone, the user's layer is empty, uniform or a copy of ours."""
        is_inside = zone[layer.vertices]
        values = layer.values[is_inside]
        if not len(values):
            return True
        covers_zone = len(np.unique(layer.vertices[is_inside])) == zone.sum()
        if covers_zone and np.allclose(values, values[0], atol=_ROUNDING):
            return True
        our_layers = (ours for label, ours in self.layers.items() if label in self.made)
        return any(np.array_equal(ours.values[zone[ours.vertices]], values) for ours in our_layers)


def note_as_made(rig: Rig, skin: Object, weights: Layer) -> None:
    """Store the fingerprint and the stamps of a mesh that has just been made with these weights."""
    mesh = mesh_data(skin)
    hashes = _vertex_hashes(layers_of(rig, skin, weights))
    fingerprints.note(mesh, _fingerprint(skin, hashes))
    write_int_attribute(mesh, STAMP_ATTRIBUTE, "POINT", _summed_hashes(hashes))


def find_mesh_work(rig: Rig, skin: Object, rebuild: Callable[[], Mesh | None]) -> MeshWork:
    """Compare a mesh object with how it was made, and change nothing.

    `rebuild` makes the mesh again. It is called only for one that has no fingerprint.
    """
    mesh = mesh_data(skin)
    vertex_count = len(mesh.vertices)
    layers = layers_of(rig, skin)
    made = fingerprints.noted(mesh)
    parts = face_parts(mesh)
    stamps = read_int_attribute(mesh, STAMP_ATTRIBUTE)
    if stamps is None:
        stamps = np.empty(0, dtype=int)
    if not made and vertex_count:
        made, stamps, parts = _reconstruct_records(rig, skin, layers, rebuild)
    if parts is None:
        parts = _parts_by_weight(rig, mesh, layers[WEIGHTS])
    stamps = np.append(stamps, np.full(vertex_count, _EDITED))[:vertex_count]

    present = _fingerprint(skin, _vertex_hashes(layers))
    if not made and not vertex_count:  # We leave such an empty mesh while metaballs are worn.
        made = present
    return MeshWork(skin, layers, made, stamps, parts, fingerprints.changed(made, present))


@contextmanager
def changing_in_place(rig: Rig, work: MeshWork) -> Iterator[Mesh]:
    """Yield the mesh for a change of ours, after which the user's work is still known as theirs."""
    skin = work.skin
    mesh = mesh_data(skin)
    if mesh.users > 1 + mesh.use_fake_user:  # Other figures that share it stay as they are.
        mesh = mesh.copy()
        skin.data = mesh
    set_face_parts(mesh, work.parts)
    # The marks are kept in the attribute, so that they follow their vertices through the change.
    marks = np.where(work.edited_vertices(), _EDITED, 0)
    write_int_attribute(mesh, STAMP_ATTRIBUTE, "POINT", marks)

    yield mesh

    layers = layers_of(rig, skin)
    present = _fingerprint(skin, _vertex_hashes(layers))
    # A layer that the user edited keeps its old digest, and one that they added still has none.
    made = {label: digest for label, digest in present.items() if label not in work.changed}
    made |= {label: work.made[label] for label in work.changed if label in work.made}
    fingerprints.note(mesh, made)
    is_edited = required(read_int_attribute(mesh, STAMP_ATTRIBUTE)) == _EDITED
    stamps = np.where(is_edited, _EDITED, _stamps_of(layers, made))
    write_int_attribute(mesh, STAMP_ATTRIBUTE, "POINT", stamps)
    mesh.update()


def _reconstruct_records(
    rig: Rig, skin: Object, layers: dict[str, Layer], rebuild: Callable[[], Mesh | None]
) -> tuple[Fingerprint, Indices, Indices | None]:
    """Return the fingerprint, stamps and faces' parts that an earlier release did not store.

    They come from a rebuilt mesh. The parts are None unless the skin still has its faces.
    """
    with transaction(keep=False):
        fresh_mesh = rebuild() or bpy.data.meshes.new("fresh")
        fresh = bpy.data.objects.new("fresh", fresh_mesh)
        fresh_layers = {
            label: _snapped_to(layer, layers.get(label))
            for label, layer in layers_of(rig, fresh).items()
        }
        made = _fingerprint(fresh, _vertex_hashes(fresh_layers))
        fresh_corners, _ = corners_of(fresh_mesh)
        parts = face_parts(fresh_mesh)
    stamps = _stamps_of(fresh_layers, made)

    mesh = mesh_data(skin)
    corners, _ = corners_of(mesh)
    # Faces that the user has added come after ours.
    if parts is None or not np.array_equal(fresh_corners, corners[: len(fresh_corners)]):
        return made, stamps, None
    face_count = len(mesh.polygons)
    return made, stamps, np.append(parts, [NO_PART] * face_count)[:face_count]


def _snapped_to(layer: Layer, found: Layer | None) -> Layer:
    """Return the layer with the very values that were found, where they differ only by rounding."""
    row_count = len(layer.vertices)
    if found is None or not np.array_equal(layer.vertices, found.vertices[:row_count]):
        return layer
    found_values = found.values[:row_count]
    is_close = np.isclose(found_values, layer.values, atol=_ROUNDING)
    return layer._replace(values=np.where(is_close, found_values, layer.values))


def _parts_by_weight(rig: Rig, mesh: Mesh, weights: Layer) -> Indices:
    """Return, by face, the part that has the greatest weight on its first vertex."""
    carriers, amounts = weights.values.T
    heaviest_last = np.argsort(amounts)  # Of the writes to one vertex, the last stays.
    vertex_parts = np.full(len(mesh.vertices), NO_PART)
    part_count = len(rig.rest.figure.parts)
    vertex_parts[weights.vertices[heaviest_last]] = carriers[heaviest_last] % part_count
    corners, face_sizes = corners_of(mesh)
    first_vertices = corners[np.cumsum(face_sizes) - face_sizes]
    parts: Indices = vertex_parts[first_vertices]
    return parts


def _is_bound(modifier: Modifier) -> bool:
    """Return whether a modifier depends on the mesh's vertices and faces staying as they are."""
    if modifier.type in _BOUND_MODIFIERS:
        return True
    return getattr(modifier, "is_bound", False) or getattr(modifier, "is_bind", False)


def _bound_modifier_labels(skin: Object) -> list[str]:
    bound = filter(_is_bound, skin.modifiers)
    return [f"the modifier {modifier.name!r}" for modifier in bound]


def _fingerprint(skin: Object, hashes: dict[str, Floats]) -> Fingerprint:
    """Return a digest of each layer and of the topology, and a 1 for each thing we never add."""
    mesh = mesh_data(skin)
    corners, _ = corners_of(mesh)
    digests = {label: fingerprints.digest(by_vertex) for label, by_vertex in hashes.items()}
    digests[FACES] = fingerprints.digest(corners, len(mesh.edges))
    has_vertex_children = any(child.parent_type.startswith("VERTEX") for child in skin.children)
    additions = {
        "the custom normals": mesh.has_custom_normals,
        "the custom properties": fingerprints.own_properties(mesh),
        "the keys": fingerprints.is_keyed(mesh),
        "the pinned vertices": has_vertex_children,
    }
    labels = [label for label, is_there in additions.items() if is_there]
    labels += _bound_modifier_labels(skin)
    return digests | dict.fromkeys(labels, 1)


def _vertex_hashes(layers: dict[str, Layer]) -> dict[str, Floats]:
    """Return, by label, a whole number for each vertex that stands for its rows in that layer.

    It is the sum of the rows' hashes, so their order does not matter.
    """
    vertex_count = len(layers[VERTICES].vertices)
    hashes = {}
    for label, layer in layers.items():
        row_hashes = np.ones(len(layer.vertices), dtype=np.uint32)
        for column in layer.values.T:
            bits = (column.astype("f") + np.float32(0)).view(np.uint32)  # The sum makes -0 into 0.
            row_hashes = (row_hashes ^ bits) * _HASH_MULTIPLIER
            row_hashes ^= row_hashes >> _HASH_SHIFT
        hashes[label] = np.bincount(layer.vertices, row_hashes, vertex_count).astype(float)
    return hashes


def _stamps_of(layers: dict[str, Layer], made: Fingerprint) -> Indices:
    """Return each vertex's stamp, over the layers that we made."""
    ours = {label: layer for label, layer in layers.items() if label in made or label == VERTICES}
    return _summed_hashes(_vertex_hashes(ours))


def _summed_hashes(hashes: dict[str, Floats]) -> Indices:
    total = np.sum(list(hashes.values()), axis=0)
    stamps: Indices = (total % _STAMP_MODULUS).astype(int)
    return stamps
