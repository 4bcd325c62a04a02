"""Finds when a hand rests on its own body or meets the other hand, and when two dancers hold."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from ...choreography.contacts import TOUCH, Contact, Site
from ...choreography.goals import vector_of
from ...choreography.parts import BODY, Part
from ...choreography.spans import Span
from ...geometry.arrays import Flags, Floats, apply, length, runs_of, unit
from .observation import Observed
from .stances import speeds_of

# Leg lengths, from the middle of a hand. They allow for a figure that is not the dancer's shape.
_ON_THE_BODY = 0.055
_HAND_IN_HAND = 0.11
_ON_A_PARTNER = 0.12
_STILL = 0.2  # A hand that slides less than this in a second is at rest on what it touches.
_SHORTEST_TOUCH = 0.5  # Seconds.
_LEAST_BEND = np.radians(45)  # A straighter arm only hangs by the body.
_HANDS = (Part("hand", -1), Part("hand", 1))


def contacts_of(company: list[Observed], own: int) -> list[Contact]:
    """Returns one dancer's, in seconds. A hold between two hands is given to the first dancer."""
    seen = company[own]
    found: list[Contact] = []
    is_taken = [np.zeros(len(seen), dtype=bool) for _ in _HANDS]

    def lasting(hand: Part, is_near: Flags) -> Iterator[tuple[Span, int]]:
        """Yields each touch's time and its middle row, and keeps the hand from any other then."""
        for first, stop in runs_of(is_near & ~is_taken[hand.number]):
            if seen.seconds[stop - 1] - seen.seconds[first] >= _SHORTEST_TOUCH:
                is_taken[hand.number][first:stop] = True
                yield (
                    Span(float(seen.seconds[first]), float(seen.seconds[stop - 1])),
                    (first + stop) // 2,
                )

    leg = seen.dancer.leg_length
    for number, hand, other in product(range(len(company)), _HANDS, _HANDS):
        is_near = (
            length(_middle(seen, hand) - _middle(company[number], other)) < _HAND_IN_HAND * leg
        )
        for span, _ in lasting(hand, is_near) if (number, other) != (own, hand) else ():
            if number > own:
                found.append(Contact(hand, span, TOUCH, other, number, None, True, is_hold=True))
            elif number == own and hand.side > 0:
                found.append(Contact(hand, span, TOUCH, other))
    for number, hand in product(range(len(company)), _HANDS):
        for other, places in _holds_on(company[number]) if number != own else ():
            is_near = (
                length(_middle(seen, hand) - places)
                < (_ON_A_PARTNER + 0.1 * (not other.side)) * leg
            )
            held = lasting(hand, is_near)
            found += [
                Contact(hand, span, TOUCH, other, number, None, True, True) for span, _ in held
            ]
    return [*found, *_own_body_touches(seen, lasting)]


def _own_body_touches(
    seen: Observed, lasting: Callable[[Part, Flags], Iterator[tuple[Span, int]]]
) -> Iterator[Contact]:
    leg = seen.dancer.leg_length
    for hand, segment in product(_HANDS, seen.dancer.trunk):
        gaps, points, normals = _from_surface(seen, hand, segment)
        is_near = (np.abs(gaps) < _ON_THE_BODY * leg) & (
            speeds_of(seen.seconds, points) < _STILL * leg
        )
        for span, row in lasting(
            hand, is_near & (seen.bends(seen.dancer.arms[hand.number]) > _LEAST_BEND)
        ):
            site = Site(segment, vector_of(points[row]), vector_of(normals[row]))
            yield Contact(hand, span, TOUCH, BODY, site=site)


def _middle(seen: Observed, hand: Part) -> Floats:
    part = seen.dancer.arms[hand.number].parts[2]
    return seen.poses.point(part, seen.dancer.segments[part].shape.centres[0])


def _holds_on(partner: Observed) -> Iterator[tuple[Part, Floats]]:
    """Yields the parts besides the hands that a partner is held by, with their places."""
    yield Part("shoulder", -1), partner.joints("luarm")
    yield Part("shoulder", 1), partner.joints("ruarm")
    yield Part("waist"), partner.poses.joints[partner.dancer.trunk[1]]


def _from_surface(seen: Observed, hand: Part, segment: int) -> tuple[Floats, Floats, Floats]:
    """Returns a hand's distances from a segment, and its places and directions on that one's axes.

    The distance is along the ray from the centre of the segment's main ellipsoid.
    """
    shape = seen.dancer.segments[segment].shape
    to_hand = _middle(seen, hand) - seen.poses.joints[segment]
    points = apply(seen.poses.turns[segment].swapaxes(1, 2), to_hand)
    rays = points - shape.centres[0]
    radii = length(rays @ shape.orientations[0] / shape.semi_axes[0]) + 1e-9
    return length(rays) * (1 - 1 / radii), points, unit(rays)
