"""Where on the body a named part is, for a contact."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, apply, unit
from ...geometry.ellipsoids import Ellipsoids
from ..dancer import Dancer
from ..segments import Poses
from .instructions import Contact, Part

HAND_PARTS = ("hand", "fingers", "palm")
_PAIRED = {
    **{"arm": "uarm", "upper-arm": "uarm", "forearm": "larm", "shin": "leg"},
    **dict.fromkeys(HAND_PARTS, "hand"),
    **dict.fromkeys(("leg", "thigh"), "thigh"),
    **dict.fromkeys(("foot", "toes"), "foot"),
    "knee": "leg",
}
_SINGLE = {
    **dict.fromkeys(("shoulder", "shoulders"), "shldrs"),
    **dict.fromkeys(("hip", "hips", "pelvis", "weight"), "pelvis"),
    **dict.fromkeys(("chest", "torso", "waist"), "chest"),
    **dict.fromkeys(("head", "face"), "head"),
}
# On the right side: the way out from where each is touched, if no surface is named.
_USUAL = {"shoulder": (0.3, 1, 0.1), "hip": (1, 0.45, 0.1), "waist": (1, 0, 0), "face": (0, 0, 1)}


class Spot(NamedTuple):
    """By pose."""

    point: Floats
    normal: Floats


def segment_of(dancer: Dancer, part: Part, surface: Floats | None = None) -> int:
    if part.name in _PAIRED:
        return dancer.part("lr"[part.index] + _PAIRED[part.name])
    if part.name == "waist":
        return dancer.rest.spine()[1]
    is_blade = part.name == "shoulder" and surface is not None and abs(surface[2]) > 0.5
    return dancer.part("chest" if is_blade else _SINGLE[part.name])


def solid_of(poses: Poses, segment: int) -> Ellipsoids:
    """By pose, the segment's own ellipsoid, without those that are fixed to it."""
    centres, axes, sizes = (each[0] for each in poses.segments[segment].shape)
    turns = poses.turns[segment]
    return Ellipsoids(poses.point(segment, centres), turns @ axes, np.tile(sizes, (len(turns), 1)))


def spot_of(dancer: Dancer, poses: Poses, contact: Contact, near: Floats) -> Spot:
    """On the contact's other part: on its surface, or else on the side that is `near` these."""
    part, surface = contact.other, contact.surface
    segment = segment_of(dancer, part, surface)
    solid = solid_of(poses, segment)
    if surface is not None:
        way = surface + (part.side * 0.55, 0.15, 0) if part.name in ("shoulder", "hip") else surface
    elif part.name in _USUAL and (part.side or part.name == "face"):
        way = np.multiply(_USUAL[part.name], (part.side, 1, 1))
    else:
        way, along = near - solid.centres, poses.turns[segment][:, :, 1]
        way -= (part.name != "head") * (way * along).sum(axis=1, keepdims=True) * along
        normal = unit(unit(way) + 0.1 * (part.name == "knee") * along)
        return Spot(solid.farthest(normal), normal)
    normal = unit(apply(poses.turns[segment], way))
    return Spot(solid.farthest(normal), normal)
