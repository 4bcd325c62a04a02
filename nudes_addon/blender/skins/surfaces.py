"""The surface or the metaball elements that a rig's settings give each kind of skin."""

import hashlib
import json

import numpy as np

from ...body.fingers import Hand
from ...body.tree import Tree
from ...geometry.arrays import Flags
from ...skin.body import solids
from ...skin.body.flesh import Flesh, flesh_of
from ...skin.body.metaball_field import Elements
from ...skin.body.smooth import smooth_surface
from ...skin.face.head import parts_of_head, with_nape
from ...skin.hands.surfaces import grafted, solid_hand
from ...skin.surface import Surface, joined
from ..rig.finger_bones import fingered_hands
from ..rig.rig import MIDDLE_KEY, Rig
from . import sculpt
from .metaballs import rough_mesh

_SOLIDS = {"ELLIPSOID": solids.ellipsoids, "SPHERES": solids.spheres, "STICK": solids.sticks}
_MOST_CELLS = 100  # of a grid, from the centre of a metaball to its edge
_MOST_KEPT = 8  # smooth surfaces, which are slow to make and which a crowd needs again and again
_smooth_surfaces: dict[str, list[Surface]] = {}  # by recipe


def replaced_parts(rig: Rig) -> list[int]:
    """Those that the skin leaves out, since the face stands for them."""
    return parts_of_head(rig.rest) if rig.setting("face") else []


def flesh_for(rig: Rig, kind: str) -> Flesh:
    growth = np.array(rig.setting("growth"))
    flesh = flesh_of(rig.rest, growth if kind == "METABALL" else np.minimum(growth, 1.0))
    if kind != "METABALL":  # a part that is a speck at rest has to be seen when it has grown
        specks = np.abs(rig.rest.figure.semi_axes).min(axis=1) < flesh.cell
        flesh.parts[specks & (growth > 3)] = False
    if rig.rest.figure.metaballs:  # a script may give them any size
        widest = sculpt.elements_for(rig, flesh.parts).extents().max()
        flesh = flesh._replace(cell=max(flesh.cell, widest / _MOST_CELLS))
    return flesh


def surface_for(rig: Rig, kind: str) -> Surface | None:
    """At an average build. A metaball skin has one only for its thin parts and its fingers."""
    flesh, hands = flesh_for(rig, kind), fingered_hands(rig)
    if kind == "SMOOTH":
        recipe = _recipe(rig)
        surfaces = _smooth_surfaces.pop(recipe, None) or _smooth(rig, flesh, hands)
        _smooth_surfaces[recipe] = surfaces
        if len(_smooth_surfaces) > _MOST_KEPT:
            del _smooth_surfaces[next(iter(_smooth_surfaces))]
    else:
        surfaces = _solids(rig, kind, flesh.parts, hands) + _solid_hands(rig, hands)
    return joined(surfaces) if surfaces else None


def shown_parts(rig: Rig, hands: list[Hand]) -> Flags:
    """By part: whether neither a face nor one of these hands stands for it."""
    shown = np.ones(len(rig.rest.figure.parts), dtype=bool)
    shown[replaced_parts(rig)] = False
    for hand in hands:
        shown[rig.rest.tree.branch(hand.part)] = False
    return shown


def shown_elements(rig: Rig, flesh: Flesh, hands: list[Hand]) -> Elements:
    elements = sculpt.elements_for(rig, flesh.parts)
    return elements.only(shown_parts(rig, hands)[elements.parts])


def _smooth_elements(rig: Rig, flesh: Flesh) -> Elements:
    elements = shown_elements(rig, flesh, [])
    return with_nape(elements, rig.rest) if replaced_parts(rig) else elements


def _solid_hands(rig: Rig, hands: list[Hand]) -> list[Surface]:
    return [surface for hand in hands for surface in solid_hand(rig.rest, hand)]


def _solids(rig: Rig, kind: str, flesh: Flags, hands: list[Hand]) -> list[Surface]:
    shown = shown_parts(rig, hands)
    flesh = flesh & shown
    if kind == "ELLIPSOID":
        flesh = shown
    elif kind == "STICK":  # it leaves out what is set in the flesh, unless that comes away
        flesh = flesh & ~(rig.rest.details() & np.isin(rig.rest.tree.joint, rig.setting("loose")))
    surfaces = _SOLIDS[kind](rig.rest, flesh) if kind in _SOLIDS and flesh.any() else []
    return surfaces + solids.ellipsoids(rig.rest, shown & ~flesh)


def _smooth(rig: Rig, flesh: Flesh, hands: list[Hand]) -> list[Surface]:
    rest, surfaces = rig.rest, _solids(rig, "SMOOTH", flesh.parts, hands)
    pieces = (
        _smooth_pieces(rig, _smooth_elements(rig, flesh), flesh.cell) if flesh.parts.any() else []
    )
    for hand in hands:
        whole = pieces and grafted(joined(pieces), rest, hand, hand.part in rig.bones(MIDDLE_KEY))
        if whole:
            pieces = [whole]
        else:
            surfaces += solid_hand(rest, hand)
    return surfaces + pieces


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
    """All that a smooth surface depends on."""
    rest, figure = rig.rest, rig.rest.figure
    arrays = (figure.semi_axes, figure.offsets, rest.orientations, rig.materials()[1])
    facts = [(array.round(5) + 0.0).tolist() for array in arrays]
    facts += [figure.parts, figure.muscles, figure.metaballs]
    facts += [[joint.parts for joint in figure.joints]]
    facts += [rest.root, rest.roles.parts, sorted(rig.bones(MIDDLE_KEY))]
    facts += [rig.setting(name) or None for name in ("loose", "growth", "sculpt", "hands", "face")]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
