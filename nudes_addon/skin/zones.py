"""The zone of a skin that changes when a figure gains or loses its fingers or its face."""

import numpy as np

from ..body.fingers import hands_of
from ..body.rest import Rest
from ..geometry.arrays import Flags, Floats, Indices, apply, length
from .face.head import parts_of_head
from .hands.surfaces import CUT

_HEAD_REACH = 1.2  # in the head's semi-axes: how far it draws a smooth skin toward itself


def zone_of(
    feature: str, rest: Rest, is_smooth: bool, points: Floats, corners: Indices, parts: Indices
) -> Flags:
    """By vertex, for "hands" or "face". `parts` is by corner, and below zero where it has none."""

    def of_parts(chosen: list[int]) -> Flags:
        return np.bincount(corners[np.isin(parts, chosen)], minlength=len(points)) > 0

    if feature == "hands":
        hands = hands_of(rest)
        zone = of_parts([part for hand in hands for part in rest.tree.branch(hand.part)])
        for hand in hands if is_smooth else ():
            forearm = of_parts([rest.tree.parent[hand.part]])
            zone |= forearm & (hand.from_rest(rest, points)[:, 1] > CUT)
        return zone
    if not is_smooth:
        return of_parts(parts_of_head(rest))
    head, shape = rest.roles.parts["head"], rest.ellipsoids()
    near = length(apply(shape.unshapes()[head], points - shape.centres[head])) < _HEAD_REACH
    return of_parts(rest.tree.branch(head)) | (near & of_parts(rest.tree.order))
