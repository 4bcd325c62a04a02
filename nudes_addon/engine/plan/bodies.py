"""A posed dancer, and where on it a named part is."""

from typing import Any, NamedTuple

import numpy as np

from ...choreography.contacts import Contact
from ...choreography.goals import Vector
from ...choreography.parts import HAND_PARTS, Part
from ...geometry.arrays import Floats, apply, dot, unit
from ...geometry.ellipsoids import Ellipsoids
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Limb

_PAIRED = {
    **{"arm": "uarm", "upper-arm": "uarm", "forearm": "larm", "shin": "leg", "knee": "leg"},
    **dict.fromkeys(HAND_PARTS, "hand"),
    **dict.fromkeys(("leg", "thigh"), "thigh"),
    **dict.fromkeys(("foot", "toes"), "foot"),
}
_SINGLE = {
    **dict.fromkeys(("shoulder", "shoulders"), "shldrs"),
    **dict.fromkeys(("hip", "hips", "pelvis", "weight"), "pelvis"),
    **dict.fromkeys(("chest", "torso"), "chest"),
    **dict.fromkeys(("head", "face"), "head"),
}
# On the right side: the way out from where each is touched, if no surface is named.
_USUAL = {"shoulder": (0.3, 1, 0.1), "hip": (1, 0.45, 0.1), "waist": (1, 0, 0), "face": (0, 0, 1)}
_UNDER_THE_ARM = 0.22


class Spot(NamedTuple):
    """By pose."""

    point: Floats
    normal: Floats


def segment_of(dancer: Dancer, part: Part, surface: Vector | None = None) -> int:
    if part.name in _PAIRED:
        return dancer.part("lr"[part.number] + _PAIRED[part.name])
    if part.name == "waist":
        return dancer.rest.spine()[1]
    is_blade = part.name == "shoulder" and surface is not None and abs(surface[2]) > 0.5
    return dancer.part("chest" if is_blade else _SINGLE[part.name])


class Body(NamedTuple):
    dancer: Dancer
    poses: Poses

    def only(self, rows: Any) -> "Body":
        return Body(self.dancer, self.poses.only(rows))

    @property
    def shoulders(self) -> Floats:
        return self.poses.turns[self.dancer.part("shldrs")]

    def limb(self, part: Part) -> Limb | None:
        kind = "leg" if part.name == "knee" else part.limb.name
        pair = {"arm": self.dancer.arms, "leg": self.dancer.legs}.get(kind)
        return pair[part.number] if pair else None

    def solids(self, rows: Any, segments: list[int]) -> Ellipsoids:
        """By pose, those segments' own ellipsoids, without the ones that are fixed to them."""
        shapes = [self.poses.segments[each].shape.only(0) for each in segments]
        centres, axes, sizes = (np.array(each) for each in zip(*shapes, strict=True))
        turns, joints = (
            np.stack([own[each][rows] for each in segments], axis=1)
            for own in (self.poses.turns, self.poses.joints)
        )
        placed = joints + apply(turns, centres)
        return Ellipsoids(placed, turns @ axes, np.broadcast_to(sizes, placed.shape))

    def solid(self, part: Part, surface: Vector | None = None) -> Ellipsoids:
        every = slice(None)
        return self.solids(every, [segment_of(self.dancer, part, surface)]).only(every, 0)

    def spot(self, contact: Contact, near: Floats) -> Spot:
        """On the contact's other part: on its surface, or else on the side that is `near` these."""
        part, surface, site = contact.other, contact.surface, contact.site
        if site:
            point = self.poses.point(site.segment, np.array(site.point))
            return Spot(point, self.poses.turns[site.segment] @ site.normal)
        turns = self.poses.turns[segment_of(self.dancer, part, surface)]
        solid, is_flank = self.solid(part, surface), part.name in ("shoulder", "hip", "waist")
        if surface is not None:
            normal = unit(apply(turns, np.add(surface, (0.7 * part.side * is_flank, 0, 0))))
            normal = unit(normal - _UNDER_THE_ARM * (part.name == "shoulder") * turns[:, :, 1])
        elif part.name in _USUAL and (part.side or part.name == "face"):
            normal = unit(apply(turns, np.multiply(_USUAL[part.name], (part.side, 1, 1))))
        else:
            way, along = near - solid.centres, turns[:, :, 1]
            way -= (part.name != "head") * dot(way, along)[:, None] * along
            normal = unit(unit(way) + 0.25 * (part.name == "knee") * along)
        return Spot(solid.farthest(normal), normal)
