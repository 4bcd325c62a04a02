"""Dresses a rig in a skin, in place of the one that it wore."""

import hashlib
import json
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...body.fingers import Hand
from ...body.tree import Tree
from ...geometry.arrays import Flags, Floats
from ...skin import solids
from ...skin.faces.head import with_nape
from ...skin.field import Elements
from ...skin.flesh import Flesh, flesh_of
from ...skin.hands.surfaces import grafted, solid_hand
from ...skin.morph import heavier
from ...skin.smooth import smooth_surface
from ...skin.surface import Surface, joined
from ...skin.weights import limb_parts
from .. import space
from ..bones import add_middles
from ..builds import build_of, drive_by_build, is_keyed
from ..faces.wearing import dress_face, replaced_parts
from ..hands.bones import fingered_hands, fit_finger_bones
from ..rig import MATERIAL_KEY, MIDDLE_KEY, SIZE_KEY, Rig
from . import sculpting
from .meshes import bound_object, carrying_bones, flat_points, new_mesh
from .metaballs import add_metaballs, rough_mesh

_RECIPE_KEY = "nudes_recipe"  # on a mesh that figures may share
_SOLIDS = {"ELLIPSOID": solids.ellipsoids, "SPHERES": solids.spheres, "STICK": solids.sticks}


def remember_skin(rig: Rig) -> None:
    """Takes note of the user's work on the skin, before the skin or the figure changes."""
    sculpting.remember(rig, _shown(rig, fingered_hands(rig)))
    worn = _worn_materials(rig)
    for part, bone in rig.bones().items():
        bone[MATERIAL_KEY] = worn[part]


def part_colours(rig: Rig) -> Floats:
    """From 0 to 255."""
    linear = [each.diffuse_color[:3] if each else (0.8,) * 3 for each in _worn_materials(rig)]
    return space.srgb_colours(np.array(linear))


def _worn_materials(rig: Rig) -> list[Any]:
    """By part. The user may have put others in the skin's slots."""
    materials, looks = rig.materials()
    for skin in rig.skin_objects():
        if skin.type == "MESH" and len(skin.material_slots) >= len(materials):
            materials = [slot.material for slot in skin.material_slots]
    return [materials[look] for look in looks]


def dress(rig: Rig, kind: str) -> None:
    """A mesh skin keeps its object, with whatever the user has put on it."""
    worn = rig.skin_objects()
    growth = np.array(rig.setting("growth"))
    flesh = flesh_of(rig.rest, growth if kind == "METABALL" else np.minimum(growth, 1.0))
    if kind != "METABALL":  # a part that is a speck at rest has to be seen when it has grown
        specks = np.abs(rig.rest.figure.semi_axes).min(axis=1) < flesh.cell
        flesh.parts[specks & (growth > 3)] = False
    fit_finger_bones(rig, with_knuckles=kind == "SMOOTH")
    if kind == "SMOOTH":
        mesh = _smooth_mesh(rig, flesh)
    else:
        hands = fingered_hands(rig)
        mesh = _mesh(rig, _solids(rig, kind, flesh.parts, hands) + _solid_hands(rig, hands))
    kept = next((each for each in worn if each.type == "MESH"), None) if mesh else None
    unused = {each.data for each in worn}
    if worn:
        bpy.data.batch_remove([each for each in worn if each != kept])
    if kept:
        kept.data = mesh
    if mesh:
        _finish(rig, kept or bound_object(rig, mesh))
    if unused:
        bpy.data.batch_remove([data for data in unused if not data.users])
    if kind == "METABALL" and flesh.parts.any():
        add_metaballs(rig, _shown_elements(rig, flesh, fingered_hands(rig)), flesh.cell)
    rig.store(skin=kind)
    dress_face(rig, kind)


def _shown(rig: Rig, hands: list[Hand]) -> Flags:
    """By part: whether neither a face nor one of these hands stands for it."""
    shown = np.ones(len(rig.rest.figure.parts), dtype=bool)
    shown[replaced_parts(rig)] = False
    for hand in hands:
        shown[rig.rest.tree.branch(hand.part)] = False
    return shown


def _shown_elements(rig: Rig, flesh: Flesh, hands: list[Hand]) -> Elements:
    elements = sculpting.elements_for(rig, flesh.parts)
    return elements.only(_shown(rig, hands)[elements.parts])


def _smooth_elements(rig: Rig, flesh: Flesh) -> Elements:
    elements = _shown_elements(rig, flesh, [])
    return with_nape(elements, rig.rest) if replaced_parts(rig) else elements


def _solid_hands(rig: Rig, hands: list[Hand]) -> list[Surface]:
    return [surface for hand in hands for surface in solid_hand(rig.rest, hand)]


def _solids(rig: Rig, kind: str, flesh: Flags, hands: list[Hand]) -> list[Surface]:
    shown = _shown(rig, hands)
    flesh = flesh & shown
    if kind == "ELLIPSOID":
        flesh = shown
    elif kind == "STICK":  # it leaves out what is set in the flesh, unless that comes away
        flesh = flesh & ~(rig.rest.details() & np.isin(rig.rest.tree.joint, rig.setting("loose")))
    surfaces = _SOLIDS[kind](rig.rest, flesh) if kind in _SOLIDS and flesh.any() else []
    return surfaces + solids.ellipsoids(rig.rest, shown & ~flesh)


def _mesh(rig: Rig, surfaces: list[Surface]) -> Any:
    """At the rig's build. It has a shape key only if that is keyed, for one slows every frame."""
    if not surfaces:
        return None
    surface = joined(surfaces)
    if not is_keyed(rig):
        swell = build_of(rig) and build_of(rig) * heavier(surface, rig.rest)
        return new_mesh(rig, replace(surface, vertices=surface.vertices + swell))
    mesh = new_mesh(rig, surface)
    holder = bpy.data.objects.new("shapes", mesh)
    holder.shape_key_add(name="Basis")
    key: Any = holder.shape_key_add(name="Build")
    key.data.foreach_set("co", flat_points(rig, surface.vertices + heavier(surface, rig.rest)))
    key.slider_min, key.value = -1.0, build_of(rig)
    drive_by_build(rig, key, "value", -1, 0.0, 1.0)
    bpy.data.objects.remove(holder)
    return mesh


def _smooth_mesh(rig: Rig, flesh: Flesh) -> Any:
    rest, loose = rig.rest, rig.setting("loose")
    rigid = flesh.parts.copy()
    rigid[list(rig.bones(SIZE_KEY))] = False
    limbs = [p for p in limb_parts(rest) if rigid[p] and rigid[rest.tree.parent[p]]]
    add_middles(rig, [part for part in limbs if rest.tree.joint[part] not in (-1, *loose)])
    recipe = _recipe(rig)
    bones = {bone.name for bone in carrying_bones(rig).values()}
    other: Any
    for other in () if is_keyed(rig) else bpy.data.objects:
        alike = other.type == "MESH" and other.data.get(_RECIPE_KEY) == recipe
        if alike and not other.data.shape_keys and set(other.vertex_groups.keys()) == bones:
            return other.data
    hands = fingered_hands(rig)
    surfaces = _solids(rig, "SMOOTH", flesh.parts, hands)
    pieces = (
        _smooth_pieces(rig, _smooth_elements(rig, flesh), flesh.cell) if flesh.parts.any() else []
    )
    for hand in hands:
        whole = pieces and grafted(joined(pieces), rest, hand, hand.part in rig.bones(MIDDLE_KEY))
        if whole:
            pieces = [whole]
        else:
            surfaces += solid_hand(rest, hand)
    surfaces += pieces
    mesh = _mesh(rig, surfaces)
    if mesh:
        mesh[_RECIPE_KEY] = recipe
    return mesh


def _smooth_pieces(rig: Rig, elements: Elements, cell: float) -> list[Surface]:
    """One surface for each set of parts that always stay together."""
    rest, loose = rig.rest, rig.setting("loose")
    links = {n: joint.parts for n, joint in enumerate(rest.figure.joints) if n not in loose}
    looks, eased = rig.materials()[1], list(rig.bones(MIDDLE_KEY))
    surfaces = []
    for piece in Tree.of(len(looks), links).groups():
        own = elements.only(np.isin(elements.parts, piece))
        if len(own.parts) and len((rough := rough_mesh(own, cell)).faces):
            surfaces.append(smooth_surface(rough, own, cell, rest, looks, eased))
    return surfaces


def _recipe(rig: Rig) -> str:
    """All that a smooth mesh depends on."""
    figure = rig.rest.figure
    arrays = (figure.semi_axes, figure.offsets, rig.rest.orientations, rig.materials()[1])
    facts = [(array.round(5) + 0.0).tolist() for array in arrays]
    facts += [rig.scale, build_of(rig), figure.muscles, [joint.parts for joint in figure.joints]]
    facts += [rig.setting(name, None) for name in ("loose", "growth", "sculpt", "hands", "face")]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _finish(rig: Rig, skin: Any) -> None:
    """A figure that shares a mesh still has its own materials."""
    for slot, material in zip(skin.material_slots, rig.materials()[0], strict=False):
        slot.link = "DATA"
        if slot.material != material:
            slot.link = "OBJECT"
            slot.material = material
