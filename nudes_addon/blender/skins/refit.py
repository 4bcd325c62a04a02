"""Brings a rig's skin up to date with its settings, and keeps the user's work on it.

What the user has not touched is rebuilt, so it is just as on a new figure. What they have worked
on is changed in place. Throughout, `before` is the skin as it was recorded before the rig changed.
"""

import numpy as np
from bpy.types import Material, Object

from ...body.build import swelling_of
from ...skin.body.reshape import Shape, moves_between
from .. import space
from ..rig.build_property import follow_own_build, is_keyed
from ..rig.finger_bones import FINGER_NAMES, fingered_hands
from ..rig.rig import Rig
from ..typed import mesh_data
from . import metaballs
from .builder import fit_bones, remake_mesh, remake_metaballs, remove_objects, with_baked_build
from .face_mesh import dress_face, reshape_face
from .materials.face_materials import assign_face_materials
from .meshes.material_slots import swap_materials
from .meshes.mesh_layers import carrying_bones, face_parts
from .meshes.reshape import add_build_key, reshape, shape_of
from .meshes.splice import splice
from .meshes.user_work import MeshWork, changing_in_place
from .outfits import FEATURES, Outfit
from .surfaces import flesh_for, shown_elements, shown_parts, surface_for


def refit(rig: Rig, before: Outfit) -> None:
    """Update the skin after any change to the rig except one to another figure or kind of skin."""
    kind = before.kind
    fit_bones(rig, kind)
    has_other_pieces = kind == "SMOOTH" and rig.setting("loose") != before.loose_joints
    if before.body and before.mesh_work() and not has_other_pieces:
        _refit_mesh(rig, before, before.body)
    else:
        remake_mesh(rig, kind)
    if before.metaball_work():
        _refit_metaballs(rig, before)
    else:
        remake_metaballs(rig, kind)
    _refit_face(rig, before)


def replace_skin(rig: Rig, before: Outfit, kind: str) -> None:
    """Rebuild the skin as this kind. The face is the same on every kind, so it is kept."""
    fit_bones(rig, kind)
    remake_mesh(rig, kind)
    remake_metaballs(rig, kind)
    rig.store(skin=kind)
    _refit_face(rig, before)


def _stored_materials(rig: Rig) -> list[Material | None]:
    """Return the material that the rig stores for each part."""
    materials, part_slots = rig.materials()
    return [materials[slot] for slot in part_slots]


def _changed_shape(rig: Rig, before: Outfit) -> Shape | None:
    """Return the rig's shape if its proportions or its build have changed, and else None."""
    shape = shape_of(rig)._replace(has_fingers=before.shape.has_fingers)
    is_same = shape.rest is before.shape.rest and shape.build == before.shape.build
    return None if is_same else shape


def _refit_mesh(rig: Rig, before: Outfit, work: MeshWork) -> None:
    skin = work.skin
    with changing_in_place(rig, work) as mesh:
        _rename_vertex_groups(rig, before, skin)
        follow_own_build(rig, mesh.shape_keys)
        if shape := _changed_shape(rig, before):
            reshape(rig, work, before.shape, shape)
        if is_keyed(rig) and not before.is_build_keyed:
            add_build_key(rig, work)
        swap_materials(skin, before.materials, _stored_materials(rig))
        for feature in FEATURES:
            if bool(rig.setting(feature)) != before.features[feature]:
                _splice_feature(rig, before, skin, feature)


def _rename_vertex_groups(rig: Rig, before: Outfit, skin: Object) -> None:
    """Name each group after its bone. A part that has begun to grow is deformed by a new one."""
    for carrier, bone in carrying_bones(rig).items():
        old_name = before.bone_names.get(carrier, "")
        group = skin.vertex_groups.get(old_name)
        if group and group.name != bone.name:
            group.name = bone.name


def _splice_feature(rig: Rig, before: Outfit, skin: Object, feature: str) -> None:
    """Replace the hands or the head of the mesh, and keep its vertex groups in step."""
    groups = skin.vertex_groups
    bone_names = [bone.name for bone in carrying_bones(rig).values()]
    for name in bone_names:
        if name not in groups:
            groups.new(name=name)

    surface = surface_for(rig, before.kind)
    if surface:
        surface = with_baked_build(rig, surface)
    parts = face_parts(mesh_data(skin))
    assert parts is not None  # `changing_in_place` has stored them.
    splice(rig, skin, parts, feature, surface)

    stale_names = {*before.bone_names.values(), *FINGER_NAMES}.difference(bone_names)
    for name in stale_names:
        if name in groups:
            groups.remove(groups[name])


def _refit_metaballs(rig: Rig, before: Outfit) -> None:
    """Keep every metaball object, except where fingers or a face have taken its part's place."""
    basis = next(iter(before.balls))
    attached = {ball: attachment for ball, attachment in before.balls.items() if attachment}
    _reattach_metaballs(rig, before, attached)
    if basis not in attached:  # Its scale sets the size of the grid.
        basis.scale *= rig.rest.stature() / before.shape.rest.stature()

    old_material = before.materials[rig.rest.root]
    new_material = _stored_materials(rig)[rig.rest.root]
    for slot in basis.material_slots:
        slot.material = new_material if slot.material == old_material else slot.material

    hands = fingered_hands(rig)
    elements = shown_elements(rig, flesh_for(rig, "METABALL"), hands)
    covered_parts = [attachment.part for attachment in attached.values()]
    bare_parts = np.setdiff1d(elements.parts, covered_parts)
    metaballs.add_parts(rig, basis, elements, bare_parts.tolist())
    is_shown = shown_parts(rig, hands)
    remove_objects([ball for ball, (part, _) in attached.items() if not is_shown[part]])


def _reattach_metaballs(
    rig: Rig, before: Outfit, attached: dict[Object, metaballs.Attachment]
) -> None:
    """Move and scale the objects to the rig's new proportions and build."""
    old_shape = Shape(before.shape.rest, build=0.0, has_fingers=False)
    new_shape = Shape(rig.rest, build=0.0, has_fingers=False)
    old_to_new = space.affine_maps(moves_between(rig.template(), old_shape, new_shape), rig.scale)
    bones = rig.deforming_bones()
    gains = swelling_of(rig.rest).gains
    for ball, (part, frame) in attached.items():
        metaballs.parent_to_bone(ball, bones[part], old_to_new[part] @ frame)
        follow_own_build(rig, ball)
        if not before.is_build_keyed:
            metaballs.scale_to_build(rig, ball, gains[part], before.build)


def _refit_face(rig: Rig, before: Outfit) -> None:
    work = before.face
    if not (work and rig.setting("face")):
        dress_face(rig)
        return
    with changing_in_place(rig, work) as mesh:
        _rename_vertex_groups(rig, before, work.skin)
        shape = _changed_shape(rig, before)
        if shape and work.changed:
            reshape(rig, work, before.shape, shape)
        elif shape:
            reshape_face(rig, mesh)
        assign_face_materials(rig, mesh)
