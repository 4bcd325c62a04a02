"""Brings a rig's skin up to date with its settings, and keeps the user's work on it.

What the user has not touched is made anew, so it is just as on a new figure. What they have
worked on is changed in place.
"""

from typing import Any

import numpy as np

from ...body.build import swelling_of
from ...skin.body.reshape import Shape, moves_between
from .. import space
from ..rig.build_property import follow_own_build, is_keyed
from ..rig.finger_bones import FINGER_NAMES, fingered_hands
from ..rig.rig import Rig
from . import metaballs
from .builder import at_build, fit_bones, remake_mesh, remake_metaballs, remove_objects
from .face_mesh import dress_face, reshape_face
from .materials.face_materials import paint
from .meshes.material_slots import swap_materials
from .meshes.mesh_layers import carrying_bones, face_parts
from .meshes.reshape import add_build_key, reshape, shape_of
from .meshes.splice import splice
from .meshes.user_work import MeshWork, changing_in_place
from .outfits import FEATURES, Outfit
from .surfaces import flesh_for, shown_elements, shown_parts, surface_for


def refit(rig: Rig, before: Outfit) -> None:
    """For the same kind of skin, after any change to the rig but that to another figure."""
    kind = before.kind
    fit_bones(rig, kind)
    is_parted = kind == "SMOOTH" and rig.setting("loose") != before.loose
    if before.body and before.mesh_work() and not is_parted:
        _refit_mesh(rig, before, before.body)
    else:
        remake_mesh(rig, kind)
    if before.metaball_work():
        _refit_metaballs(rig, before)
    else:
        remake_metaballs(rig, kind)
    _refit_face(rig, before)


def replace_skin(rig: Rig, before: Outfit, kind: str) -> None:
    """Makes a skin of any kind anew. The face is the same on all of them."""
    fit_bones(rig, kind)
    remake_mesh(rig, kind)
    remake_metaballs(rig, kind)
    rig.store(skin=kind)
    _refit_face(rig, before)


def part_materials_of(rig: Rig) -> list[Any]:
    materials, looks = rig.materials()
    return [materials[look] for look in looks]


def _new_shape(rig: Rig, before: Outfit) -> Shape | None:
    """The rig's, if its proportions or its build are not those that it had."""
    shape = shape_of(rig)._replace(has_fingers=before.shape.has_fingers)
    is_same = shape.rest is before.shape.rest and shape.build == before.shape.build
    return None if is_same else shape


def _refit_mesh(rig: Rig, before: Outfit, work: MeshWork) -> None:
    skin = work.skin
    with changing_in_place(rig, work) as mesh:
        _rename_groups(rig, before, skin)
        follow_own_build(rig, mesh.shape_keys)
        if shape := _new_shape(rig, before):
            reshape(rig, work, before.shape, shape)
        if is_keyed(rig) and not before.is_build_keyed:
            add_build_key(rig, work)
        swap_materials(skin, before.materials, part_materials_of(rig))
        for feature in FEATURES:
            if bool(rig.setting(feature)) != before.features[feature]:
                _splice_feature(rig, before, skin, feature)


def _rename_groups(rig: Rig, before: Outfit, skin: Any) -> None:
    """A part that has begun to grow is carried by another bone."""
    for number, bone in carrying_bones(rig).items():
        group = skin.vertex_groups.get(before.bone_names.get(number, ""))
        if group and group.name != bone.name:
            group.name = bone.name


def _splice_feature(rig: Rig, before: Outfit, skin: Any, feature: str) -> None:
    groups, names = skin.vertex_groups, [bone.name for bone in carrying_bones(rig).values()]
    for name in (name for name in names if name not in groups):
        groups.new(name=name)
    surface, parts = surface_for(rig, before.kind), face_parts(skin.data)
    assert parts is not None  # `changing_in_place` has stored them
    splice(rig, skin, parts, feature, surface and at_build(rig, surface))
    for name in {*before.bone_names.values(), *FINGER_NAMES}.difference(names):
        if name in groups:
            groups.remove(groups[name])


def _refit_metaballs(rig: Rig, before: Outfit) -> None:
    """Each object stays, unless fingers or a face now stand for its part."""
    basis, hands, bones = next(iter(before.balls)), fingered_hands(rig), rig.deforming_bones()
    old_shape, new_shape = (Shape(rest, 0.0, False) for rest in (before.shape.rest, rig.rest))
    moves = space.affine_maps(moves_between(rig.template(), old_shape, new_shape), rig.scale)
    hung = {ball: place for ball, place in before.balls.items() if place}
    shown, gains = shown_parts(rig, hands), swelling_of(rig.rest).gains
    for ball, (part, frame) in hung.items():
        metaballs.hang(ball, bones[part], moves[part] @ frame)
        follow_own_build(rig, ball)
        if not before.is_build_keyed:
            metaballs.swell(rig, ball, gains[part], before.build)
    if basis not in hung:  # its scale is that of the grid
        basis.scale *= rig.rest.stature() / before.shape.rest.stature()
    old, new = (each[rig.rest.root] for each in (before.materials, part_materials_of(rig)))
    for slot in basis.material_slots:
        slot.material = new if slot.material == old else slot.material
    elements = shown_elements(rig, flesh_for(rig, "METABALL"), hands)
    bare = np.setdiff1d(elements.parts, [part for part, _ in hung.values()])
    metaballs.add_parts(rig, basis, elements, bare.tolist())
    remove_objects([ball for ball, (part, _) in hung.items() if not shown[part]])


def _refit_face(rig: Rig, before: Outfit) -> None:
    work = before.face
    if not (work and rig.setting("face")):
        dress_face(rig)
        return
    with changing_in_place(rig, work):
        _rename_groups(rig, before, work.skin)
        shape = _new_shape(rig, before)
        if shape and work.changed:
            reshape(rig, work, before.shape, shape)
        elif shape:
            reshape_face(rig, work.skin.data)
        paint(rig, work.skin.data)
