"""The contacts that a dance makes, and the parts that may press together in it."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ..choreography.contacts import BEARING, TOUCH, Contact
from ..choreography.parts import FLOOR
from ..motion.motion import CollisionRule
from ..motion.poses.dancer import Dancer
from .plan.bodies import segment_of
from .plan.plan import Plan

_PRESSING = (0.7, 0.2)  # the shares of their radius by which closed thighs and calves give
_DEEPEST_GRIP = 30.0  # units
_EVER = -1e6  # a frame


def touches_of(party: list[Plan], parts: list[list[int]]) -> Iterator[tuple[Contact, int, int]]:
    """Each contact in which two parts meet, and those two. `parts` number each dancer's own."""
    for number, plan in enumerate(party):
        for each in plan.dance.contacts:
            if each.kind in (TOUCH, BEARING) and each.other != FLOOR:
                whose = number if each.partner is None else each.partner
                theirs = party[whose].dancer
                other = (
                    each.site.segment if each.site else segment_of(theirs, each.other, each.surface)
                )
                yield each, parts[number][segment_of(plan.dancer, each.part)], parts[whose][other]


def allowances(party: list[Plan], parts: list[list[int]]) -> list[CollisionRule]:
    """Closed positions press the legs together. A rigid hand presses into what it holds."""
    rules = [
        rule for plan, own in zip(party, parts, strict=True) for rule in pressing(plan.dancer, own)
    ]
    surfaces: dict[int, list[int]] = {}
    thicknesses: dict[int, float] = {}
    for plan, own in zip(party, parts, strict=True):
        segments, spine = plan.dancer.segments, plan.dancer.rest.spine()
        surfaces |= {own[lead]: [own[part] for part in e.parts] for lead, e in segments.items()}
        thicknesses |= {
            own[lead]: 2 * float(e.shape.semi_axes[0].min()) for lead, e in segments.items()
        }
        # A back is one surface.
        trunk = [own[part] for lead in spine for part in segments[lead].parts]
        surfaces |= {own[lead]: trunk for lead in spine}
    grips = {(part, other) for each, part, other in touches_of(party, parts) if not each.site}
    for part, other in sorted(grips):
        depth = min(thicknesses[part], _DEEPEST_GRIP)
        rules += [
            CollisionRule(_EVER, *pair, True, depth)
            for pair in product(surfaces[part], surfaces[other])
        ]
    return rules


def pressing(dancer: Dancer, parts: list[int]) -> list[CollisionRule]:
    sizes = np.abs(dancer.rest.figure.semi_axes).min(axis=1)
    pairs = zip(dancer.legs[0].parts, dancer.legs[1].parts, _PRESSING, strict=False)
    return [
        CollisionRule(_EVER, parts[a], parts[b], True, float(share * sizes[a]))
        for a, b, share in pairs
    ]
