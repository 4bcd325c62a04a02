"""A dance to the other side."""

from collections.abc import Callable
from dataclasses import replace

from .contacts import Contact, Site
from .goals import Direction, Facing, Goal, Orientation, Path, Revolution, Vector
from .model import Choreography
from .supports import Placing, Step


def mirrored(dance: Choreography, twin_of: Callable[[int], int]) -> Choreography:
    """Returns the dance as it is seen in a mirror that lies along the room's centre line.

    `twin_of` takes the index of one of the figure's parts to that of its twin.
    """
    return replace(
        dance,
        place=dance.place and dance.place.conjugate(),
        front=-dance.front,
        goals=[_goal(goal) for goal in dance.goals],
        contacts=[_contact(contact, twin_of) for contact in dance.contacts],
        steps=[_step(step) for step in dance.steps],
        turns=[turn._replace(angle=-turn.angle) for turn in dance.turns],
        tumbles=[_tumble(tumble) for tumble in dance.tumbles],
        floor_moves=[move.mirrored() for move in dance.floor_moves],
        locations=[each._replace(place=each.place.conjugate()) for each in dance.locations],
        barre_holds=[hold._replace(way=-hold.way) for hold in dance.barre_holds],
    )


def _flipped(vector: Vector) -> Vector:
    return (-vector[0], *vector[1:])


def _optional(vector: Vector | None) -> Vector | None:
    return vector and _flipped(vector)


def _goal(goal: Goal) -> Goal:
    part = goal.part.mirrored()
    if isinstance(goal, Direction):
        vector, front, via = map(_optional, (goal.vector, goal.front, goal.via))
        return goal._replace(part=part, vector=vector, front=front, via=via)
    if isinstance(goal, Orientation):
        return goal._replace(part=part, turn=-goal.turn, tilt=-goal.tilt)
    if isinstance(goal, Revolution):
        angle = goal.angle if goal.toward else -goal.angle
        axis, toward = map(_optional, (goal.axis, goal.toward))
        return goal._replace(part=part, angle=angle, axis=axis, toward=toward)
    if isinstance(goal, Facing):
        return goal._replace(part=part, vector=_flipped(goal.vector))
    if isinstance(goal, Path):
        return goal._replace(part=part, points=tuple(map(_flipped, goal.points)))
    return goal._replace(part=part)


def _tumble(tumble: Revolution) -> Revolution:
    """It keeps its axis, so a somersault stays as it is, and a cartwheel goes the other way."""
    is_sideways = tumble.axis is not None and abs(tumble.axis[2]) > abs(tumble.axis[0])
    return tumble._replace(angle=-tumble.angle) if is_sideways else tumble


def mirrored_contact(contact: Contact) -> Contact:
    """Returns it on the other side, but for any site."""
    part, other = contact.part.mirrored(), contact.other.mirrored()
    return contact._replace(part=part, other=other, surface=_optional(contact.surface))


def _contact(contact: Contact, twin_of: Callable[[int], int]) -> Contact:
    site = contact.site
    site = site and Site(twin_of(site.segment), _flipped(site.point), _flipped(site.normal))
    return mirrored_contact(contact)._replace(site=site)


def _step(step: Step) -> Step:
    placings = tuple(_placing(placing) for placing in reversed(step.placings))
    return step._replace(placings=placings, drift=step.drift.conjugate())


def _placing(placing: Placing) -> Placing:
    level, ankle, twin = placing.level, placing.ankle, placing.twin
    return placing._replace(
        part=placing.part.mirrored(),
        way=placing.way.conjugate(),
        level=level and level._replace(knee=-level.knee),
        pin=placing.pin.conjugate(),
        ankle=ankle and ankle.conjugate(),
        twin=twin and twin.conjugate(),
    )
