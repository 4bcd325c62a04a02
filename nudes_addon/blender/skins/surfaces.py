"""Works out the surface or the metaball elements of each kind of skin, from a rig's settings.

A part is "flesh" if it is thick enough for a metaball grid to show. The others, such as plates and
wires, are plain ellipsoids in every kind of skin.
"""

import hashlib
import json

import numpy as np

from ...body.fingers import Hand
from ...body.girdle import inner_parts
from ...body.tree import Tree
from ...geometry.arrays import Flags
from ...skin.body import solids
from ...skin.body.flesh import Flesh, flesh_of
from ...skin.body.joints import Helpers
from ...skin.body.metaball_field import Elements
from ...skin.body.smooth import smooth_surface
from ...skin.face.head import parts_of_head, with_nape
from ...skin.hands.surfaces import grafted, solid_hand
from ...skin.surface import Surface, joined
from ..rig.finger_bones import fingered_hands
from ..rig.rig import CORRECTIVE_KEY, MIDDLE_KEY, Rig
from . import sculpt
from .metaballs import polygonize

_SOLID_BUILDERS = {
    "ELLIPSOID": solids.ellipsoids,
    "SPHERES": solids.spheres,
    "STICK": solids.sticks,
}
_MOST_CELLS = 100  # Grid cells from the centre of a metaball to its edge. It bounds the work.
_GREAT_GROWTH = 3  # Times its size at rest. A speck that grows more than this is not flesh.
_CACHE_KEY_DECIMALS = 5  # Figures that agree to this many places share a smooth surface.
_CACHE_SIZE = 8  # Smooth surfaces are slow to make, and a crowd needs the same few many times.

_smooth_cache: dict[str, list[Surface]] = {}  # The least recently used comes first.


def parts_replaced_by_face(rig: Rig) -> list[int]:
    """Return the parts that the skin leaves out because the rig has a face mesh."""
    return parts_of_head(rig.rest) if rig.setting("face") else []


def flesh_for(rig: Rig, kind: str) -> Flesh:
    """Return which parts are flesh in this kind of skin, and the grid cell that suits them."""
    growth = np.array(rig.setting("growth"))
    if kind == "METABALL":
        flesh = flesh_of(rig.rest, growth)
    else:
        flesh = flesh_of(rig.rest, np.minimum(growth, 1.0))
        # A mesh is made at rest, where it would miss a speck that has to be seen once it has grown.
        is_speck = np.abs(rig.rest.figure.semi_axes).min(axis=1) < flesh.cell
        flesh.parts[is_speck & (growth > _GREAT_GROWTH)] = False
    if rig.rest.figure.metaballs:  # A script may give them any size.
        widest = sculpt.elements_for(rig, flesh.parts).extents().max()
        flesh = flesh._replace(cell=max(flesh.cell, widest / _MOST_CELLS))
    return flesh


def surface_for(rig: Rig, kind: str) -> Surface | None:
    """Return the surface of the skin's mesh at an average build, or None if it needs no mesh.

    A metaball skin has a mesh only for its fingers and for the parts that are not flesh.
    """
    flesh = flesh_for(rig, kind)
    hands = fingered_hands(rig)
    if kind == "SMOOTH":
        surfaces = _cached_smooth_surfaces(rig, flesh, hands)
    else:
        surfaces = _solid_surfaces(rig, kind, flesh.parts, hands)
        for hand in hands:
            surfaces += solid_hand(rig.rest, hand)
    return joined(surfaces) if surfaces else None


def shown_parts(rig: Rig, hands: list[Hand]) -> Flags:
    """Return, by part, whether it is shown: neither a face nor one of these hands replaces it."""
    is_shown = np.ones(len(rig.rest.figure.parts), dtype=bool)
    is_shown[parts_replaced_by_face(rig)] = False
    for hand in hands:
        is_shown[rig.rest.tree.branch(hand.part)] = False
    return is_shown


def shown_elements(rig: Rig, flesh: Flesh, hands: list[Hand]) -> Elements:
    """Return the metaball elements of the parts that `shown_parts` gives."""
    elements = sculpt.elements_for(rig, flesh.parts)
    return elements.only(shown_parts(rig, hands)[elements.parts])


def _solid_surfaces(rig: Rig, kind: str, is_flesh: Flags, hands: list[Hand]) -> list[Surface]:
    """Return the rigid solids: this kind's for the flesh, if it has any, and else ellipsoids."""
    is_shown = shown_parts(rig, hands)
    inner = list(inner_parts(rig.rest))
    is_styled = is_flesh & is_shown
    # Flesh hides the collar bones, but solids need them to join the arms to the trunk.
    is_shown[inner] = is_styled[inner] = kind in _SOLID_BUILDERS
    if kind == "ELLIPSOID":
        is_styled = is_shown
    elif kind == "STICK":
        # A stick figure leaves out the details that are set in the flesh, unless they come away.
        comes_away = np.isin(rig.rest.tree.joint, rig.setting("loose"))
        is_styled = is_styled & ~(rig.rest.details() & comes_away)
    styled = []
    if kind in _SOLID_BUILDERS and is_styled.any():
        styled = _SOLID_BUILDERS[kind](rig.rest, is_styled)
    return styled + solids.ellipsoids(rig.rest, is_shown & ~is_styled)


def _cached_smooth_surfaces(rig: Rig, flesh: Flesh, hands: list[Hand]) -> list[Surface]:
    key = _cache_key(rig)
    surfaces = _smooth_cache.pop(key, None) or _smooth_surfaces(rig, flesh, hands)
    _smooth_cache[key] = surfaces
    if len(_smooth_cache) > _CACHE_SIZE:
        oldest_key = next(iter(_smooth_cache))
        del _smooth_cache[oldest_key]
    return surfaces


def _smooth_surfaces(rig: Rig, flesh: Flesh, hands: list[Hand]) -> list[Surface]:
    """Return a smooth skin's surfaces. A hand that cannot be grafted on to it is a solid."""
    solid_surfaces = _solid_surfaces(rig, "SMOOTH", flesh.parts, hands)
    pieces = _smooth_pieces(rig, flesh) if flesh.parts.any() else []
    for hand in hands:
        with_hand = None
        if pieces:
            has_middle_bone = hand.part in rig.bones(MIDDLE_KEY)
            with_hand = grafted(joined(pieces), rig.rest, hand, has_middle_bone)
        if with_hand:
            pieces = [with_hand]
        else:
            solid_surfaces += solid_hand(rig.rest, hand)
    return solid_surfaces + pieces


def _smooth_pieces(rig: Rig, flesh: Flesh) -> list[Surface]:
    """Return one smooth surface for each set of parts that always stay joined."""
    rest = rig.rest
    elements = shown_elements(rig, flesh, [])
    if parts_replaced_by_face(rig):
        elements = with_nape(elements, rest)
    loose_joints = rig.setting("loose")
    firm_joints = {
        number: joint.parts
        for number, joint in enumerate(rest.figure.joints)
        if number not in loose_joints
    }
    _, part_slots = rig.materials()
    helpers = Helpers(list(rig.bones(MIDDLE_KEY)), list(rig.bones(CORRECTIVE_KEY)))
    surfaces = []
    for piece in Tree.of(len(part_slots), firm_joints).groups():
        own = elements.only(np.isin(elements.parts, piece))
        if not len(own.parts):
            continue
        rough = polygonize(own, flesh.cell)
        if len(rough.faces):
            surface = smooth_surface(rough, own, flesh.cell, rest, part_slots, helpers)
            surfaces.append(surface)
    return surfaces


def _cache_key(rig: Rig) -> str:
    """Return a digest of everything that a smooth surface depends on."""
    rest = rig.rest
    figure = rest.figure
    _, part_slots = rig.materials()
    arrays = (figure.semi_axes, figure.offsets, rest.orientations, part_slots)
    # Adding zero turns -0.0 into 0.0, which would otherwise print differently.
    inputs = [(array.round(_CACHE_KEY_DECIMALS) + 0.0).tolist() for array in arrays]
    inputs += [figure.parts, figure.muscles, figure.metaballs]
    inputs += [[joint.parts for joint in figure.joints]]
    inputs += [rest.root, rest.roles.parts, sorted(rig.bones(MIDDLE_KEY))]
    inputs += [sorted(rig.bones(CORRECTIVE_KEY))]
    for name in ("loose", "growth", "sculpt", "hands", "face"):
        inputs.append(rig.setting(name) or None)
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
