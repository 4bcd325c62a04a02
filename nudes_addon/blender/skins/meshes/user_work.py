"""Finds the user's work on a skin's mesh, by its fingerprint.

The fingerprint has a digest of each layer, which says what was changed. Each vertex has a stamp
too, a digest of its own share of those layers, which says where.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Flags, Floats, Indices
from ... import fingerprints
from ...context import transaction
from ...fingerprints import Fingerprint
from ...rig.rig import Rig
from .mesh_layers import (
    NO_PART,
    VERTICES,
    WEIGHTS,
    Layer,
    corners_of,
    face_parts,
    layers_of,
    read,
    set_face_parts,
    set_values,
)

STAMP_ATTRIBUTE = ".nudes_stamp"
FACES = "the faces"
_EDITED = -1  # a stamp that no vertex can match
_SAME = 1e-5  # how far another machine's sums may put a point, a UV or a weight
_MIXER = np.uint32(0x9E3779B1)  # any large odd number whose bits look random
# These hold data for each vertex, and so need the mesh's vertices and faces to stay as they are.
_BOUND_MODIFIERS = {"MULTIRES", "HOOK", "MESH_CACHE", "PARTICLE_SYSTEM"}


@dataclass
class MeshWork:
    """A mesh object as it is, against how it was made."""

    skin: Any
    layers: dict[str, Layer]
    made: Fingerprint
    stamps: Indices  # by vertex, as it was made
    parts: Indices  # by face
    changed: list[str]  # labels

    def named(self) -> list[str]:
        """All of the work. Added or removed faces change every layer, which goes without saying."""
        implied = self.made.keys() - {VERTICES, FACES} if FACES in self.changed else ()
        return [f"{label} of {self.skin.name!r}" for label in self.changed if label not in implied]

    def edited_vertices(self) -> Flags:
        edited: Flags = self.stamps != _stamps(self.layers, self.made)
        return edited

    def within(self, zone: Flags) -> list[str]:
        """The work that would go if these vertices were replaced by others."""
        lost = [f"the modifier {name!r}" for name in _bound_modifiers(self.skin)]
        if (self.edited_vertices() & zone).any():
            lost += [each for each in self.changed if each in self.made][:1] or [VERTICES]
        for label, layer in self.layers.items():
            if label not in self.made and not self._can_be_carried(layer, zone):
                lost.append(label)
        return [f"{label} of {self.skin.name!r}" for label in lost]

    def _can_be_carried(self, layer: Layer, zone: Flags) -> bool:
        """Whether, in the zone, a layer of the user's is the same all over, or a copy of ours."""
        inside = zone[layer.vertices]
        values = layer.values[inside]
        if not len(values):
            return True
        covers = len(np.unique(layer.vertices[inside])) == zone.sum()
        ours = (own for label, own in self.layers.items() if label in self.made)
        return bool(covers and np.allclose(values, values[0], atol=_SAME)) or any(
            np.array_equal(own.values[zone[own.vertices]], values) for own in ours
        )


def note_as_made(rig: Rig, skin: Any, weights: Layer) -> None:
    """For a mesh that has just been made, with these weights."""
    layers = layers_of(rig, skin, weights)
    hashes = _hashes(layers)
    fingerprints.note(skin.data, _fingerprint(skin, hashes))
    set_values(skin.data, STAMP_ATTRIBUTE, "POINT", _summed(list(hashes.values())))


def work_on(rig: Rig, skin: Any, make: Callable[[], Any]) -> MeshWork:
    """It changes nothing. `make` gives the mesh anew, for one that has no fingerprint."""
    mesh, layers = skin.data, layers_of(rig, skin)
    made, parts = fingerprints.noted(mesh), face_parts(mesh)
    stamps = mesh.attributes.get(STAMP_ATTRIBUTE)
    stamps = read(stamps.data, "value") if stamps else np.empty(0, dtype=int)
    if not made and len(mesh.vertices):
        made, stamps, parts = _as_it_would_be_made(rig, skin, layers, make)
    if parts is None:
        parts = _parts_by_weight(rig, mesh, layers[WEIGHTS])
    now = _fingerprint(skin, _hashes(layers))
    stamps = np.append(stamps, np.full(len(mesh.vertices), _EDITED))[: len(mesh.vertices)]
    is_blank = not (made or len(mesh.vertices))  # as we leave it while metaballs are worn
    made = now if is_blank else made
    return MeshWork(skin, layers, made, stamps, parts, fingerprints.changed(made, now))


@contextmanager
def changing_in_place(rig: Rig, work: MeshWork) -> Iterator[Any]:
    """For our own change to a mesh, after which the user's work is still known as theirs."""
    skin = work.skin
    if skin.data.users > 1 + skin.data.use_fake_user:  # other figures stay as they are
        skin.data = skin.data.copy()
    mesh = skin.data
    set_face_parts(mesh, work.parts)
    set_values(mesh, STAMP_ATTRIBUTE, "POINT", np.where(work.edited_vertices(), _EDITED, 0))
    yield mesh
    layers = layers_of(rig, skin)
    now = _fingerprint(skin, _hashes(layers))
    made = {label: digest for label, digest in now.items() if label not in work.changed}
    made |= {label: work.made[label] for label in work.changed if label in work.made}
    fingerprints.note(mesh, made)
    edited = read(mesh.attributes[STAMP_ATTRIBUTE].data, "value") == _EDITED
    set_values(mesh, STAMP_ATTRIBUTE, "POINT", np.where(edited, _EDITED, _stamps(layers, made)))
    mesh.update()


def _as_it_would_be_made(
    rig: Rig, skin: Any, layers: dict[str, Layer], make: Callable[[], Any]
) -> tuple[Fingerprint, Indices, Indices | None]:
    """The fingerprint, the stamps and the faces' parts that an earlier release did not store."""
    with transaction(keep=False):
        fresh: Any = bpy.data.objects.new("fresh", make() or bpy.data.meshes.new("fresh"))
        wanted = {
            label: _rounded_as(layer, layers.get(label))
            for label, layer in layers_of(rig, fresh).items()
        }
        made = _fingerprint(fresh, _hashes(wanted))
        count, own = len(skin.data.polygons), corners_of(fresh.data)[0]
        parts = face_parts(fresh.data)
    # Faces that the user has added come after ours.
    if parts is not None and np.array_equal(own, corners_of(skin.data)[0][: len(own)]):
        return made, _stamps(wanted, made), np.append(parts, [NO_PART] * count)[:count]
    return made, _stamps(wanted, made), None


def _rounded_as(layer: Layer, found: Layer | None) -> Layer:
    """With the very values that were found, wherever those differ only by rounding."""
    count = len(layer.vertices)
    if found is None or not np.array_equal(layer.vertices, found.vertices[:count]):
        return layer
    values = found.values[:count]
    return layer._replace(
        values=np.where(np.isclose(values, layer.values, atol=_SAME), values, layer.values)
    )


def _parts_by_weight(rig: Rig, mesh: Any, weights: Layer) -> Indices:
    """By face, the part that most carries its first vertex."""
    carriers, shares = weights.values.T
    order, by_vertex = np.argsort(shares), np.full(len(mesh.vertices), NO_PART)
    by_vertex[weights.vertices[order]] = carriers[order] % len(rig.rest.figure.parts)
    corners, sizes = corners_of(mesh)
    parts: Indices = by_vertex[corners[np.cumsum(sizes) - sizes]]
    return parts


def _bound_modifiers(skin: Any) -> list[str]:
    return [
        each.name
        for each in skin.modifiers
        if each.type in _BOUND_MODIFIERS
        or getattr(each, "is_bound", False)
        or getattr(each, "is_bind", False)
    ]


def _fingerprint(skin: Any, hashes: dict[str, Floats]) -> Fingerprint:
    mesh = skin.data
    found = {label: fingerprints.digest(each) for label, each in hashes.items()}
    found[FACES] = fingerprints.digest(corners_of(mesh)[0], len(mesh.edges))
    extras = {
        "the custom normals": mesh.has_custom_normals,
        "the custom properties": fingerprints.own_properties(mesh),
        "the keys": fingerprints.is_keyed(mesh),
        "the pinned vertices": any(
            child.parent_type.startswith("VERTEX") for child in skin.children
        ),
    }
    labels = [label for label, is_there in extras.items() if is_there]
    labels += [f"the modifier {name!r}" for name in _bound_modifiers(skin)]
    return found | dict.fromkeys(labels, 1)


def _hashes(layers: dict[str, Layer]) -> dict[str, Floats]:
    """By label and vertex, a whole number that stands for its values, in whatever order."""
    count, hashes = len(layers[VERTICES].vertices), {}
    for label, layer in layers.items():
        mixed = np.ones(len(layer.vertices), dtype=np.uint32)
        for column in layer.values.T:
            bits = (column.astype("f") + np.float32(0)).view(np.uint32)  # -0 becomes 0
            mixed = (mixed ^ bits) * _MIXER
            mixed ^= mixed >> np.uint32(15)
        hashes[label] = np.bincount(layer.vertices, mixed, count).astype(float)
    return hashes


def _stamps(layers: dict[str, Layer], made: Fingerprint) -> Indices:
    ours = {label: layer for label, layer in layers.items() if label in made or label == VERTICES}
    return _summed(list(_hashes(ours).values()))


def _summed(hashes: list[Floats]) -> Indices:
    stamps: Indices = (np.sum(hashes, axis=0) % 2**31).astype(int)
    return stamps
