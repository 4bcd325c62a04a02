"""The collision rules that let parts press together where a dance means them to.

The figures are rigid, but flesh gives: closed legs press together, and a hand presses into what it
holds. Here `parts` has a list for each dancer, which takes the numbers of that figure's own parts
to their numbers in the scene.
"""

from collections.abc import Iterator
from itertools import product

from ..choreography.contacts import BEARING, TOUCH, Contact
from ..choreography.parts import FLOOR
from ..motion.motion import CollisionRule
from ..motion.poses.dancer import Dancer
from .correction.pressing import FROM_THE_START, pressing
from .plan.bodies import segment_of
from .plan.plan import Plan

# A part presses into what it touches by its own thickness, or by at most this many millimetres.
_MAX_GRIP_DEPTH = 30.0


def touches_of(party: list[Plan], parts: list[list[int]]) -> Iterator[tuple[Contact, int, int]]:
    """Yield each contact in which two parts touch, with the numbers of those two in the scene."""
    for member, plan in enumerate(party):
        for contact in plan.dance.contacts:
            if contact.kind not in (TOUCH, BEARING) or contact.other == FLOOR:
                continue
            other_member = member if contact.partner is None else contact.partner
            if contact.site:
                other = contact.site.segment
            else:
                other = segment_of(party[other_member].dancer, contact.other, contact.surface)
            own = segment_of(plan.dancer, contact.part)
            yield contact, parts[member][own], parts[other_member][other]


def allowances(party: list[Plan], parts: list[list[int]]) -> list[CollisionRule]:
    """Return the rules for a party: for each dancer's legs, and for each touch that has no site."""
    rules = []
    surfaces: dict[int, list[int]] = {}
    thicknesses: dict[int, float] = {}
    for plan, own_parts in zip(party, parts, strict=True):
        rules += pressing(plan.dancer, own_parts)
        surfaces |= _surfaces(plan.dancer, own_parts)
        for part, segment in plan.dancer.segments.items():
            thicknesses[own_parts[part]] = 2 * float(segment.shape.semi_axes[0].min())

    grips = {(part, other) for contact, part, other in touches_of(party, parts) if not contact.site}
    for part, other in sorted(grips):
        depth = min(thicknesses[part], _MAX_GRIP_DEPTH)
        for first, second in product(surfaces[part], surfaces[other]):
            rules.append(CollisionRule(FROM_THE_START, first, second, True, depth))
    return rules


def _surfaces(dancer: Dancer, parts: list[int]) -> dict[int, list[int]]:
    """Return for each segment the parts that make one surface with it, all numbered in the scene.

    Those are the parts that are fixed to it. The whole trunk is one surface.
    """
    spine = dancer.rest.spine()
    trunk = [part for segment in spine for part in dancer.segments[segment].parts]
    surfaces = {}
    for number, segment in dancer.segments.items():
        members = trunk if number in spine else segment.parts
        surfaces[parts[number]] = [parts[part] for part in members]
    return surfaces
