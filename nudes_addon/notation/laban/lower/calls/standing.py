"""Follows the events of a Laban staff, and tells in Benesh signs how they leave the dancer.

Those signs are never danced. They only have to tell a step which foot is free or in front, and to
differ from whatever a call writes, so that the call's own movement is made.
"""

import math
from collections import deque
from dataclasses import replace

from .....choreography.goals import Direction, Goal, Vector
from .....choreography.model import Choreography
from .....choreography.parts import FLOOR, Part
from .....choreography.supports import Flight, Level, Placing, Step, Turn
from ....benesh.model import FACINGS, STANCES, UNWRITTEN, Closed, LimbSigns, Place, Position

SLACK = 1e-3  # Beats. Events that overlap by less only follow each other.
TRUNK, HEAD = Part("torso"), Part("head")

_APART = 0.1  # Natural steps. Feet that go farther from each other are in an open position.
# These are in stave spaces, and for the right side.
_PLIE_KNEE = (0.65, 0.85)
_SECOND_X = 0.41
_OPEN_ARM = (1.9, 2.7)
_LIFTED_Y = 0.37  # Of a foot that is just off the floor.
_LEG_LENGTH = 1.8
_STIRRED = (0.0, 0.0, 0.01)  # Degrees of a part of the trunk that is no longer upright for sure.
_HANGING = -0.6  # An arm hangs if its direction goes farther down than this.

_Event = Step | Flight | Turn | Goal


def limb_of(part: Part) -> Part:
    """Returns the arm or the leg that a part belongs to, or else the HEAD or the TRUNK."""
    if part.side:
        return part.limb
    return HEAD if part.name in ("head", "face") else TRUNK


class Standing:
    """One dancer, as of the last beat that was gone to.

    Attributes:
        position: The dancer's signs. A call puts its own here when it has been danced.
        front: The way that they face, in radians to the right of the audience.
        hindrance: Why no step could begin, or "" if the dancer is on the feet.
        is_in_air: Whether that is a jump.
        are_legs_moved: Whether the staff has moved the legs since the last call did.
    """

    def __init__(self, dance: Choreography) -> None:
        events: list[_Event] = [*dance.steps, *dance.flights, *dance.turns, *dance.goals]
        self._events = deque(sorted(events, key=lambda event: event.span.start))
        self._touches = {(c.part.side, c.span.start) for c in dance.contacts if c.other == FLOOR}
        self.position = UNWRITTEN
        self.front = dance.front
        self.hindrance = ""
        self.is_in_air = False
        self.are_legs_moved = True

    def go_to(self, beat: float) -> Position:
        """Takes in the events that begin before this beat, and returns the position."""
        while self._events and self._events[0].span.start < beat - SLACK:
            event = self._events.popleft()
            if isinstance(event, Step):
                self._step(event)
            elif isinstance(event, Flight):
                self.hindrance, self.is_in_air = "the dancer is in the air", True
            elif isinstance(event, Turn):
                self.front += event.angle
            else:
                self._gesture(event)
        eighths = round(self.front / (math.pi / 4))
        self.position = replace(self.position, facing=FACINGS[eighths % 8])
        return self.position

    def _put(self, **limbs: LimbSigns) -> None:
        self.position = replace(self.position, limbs=self.position.limbs | limbs)

    def _step(self, step: Step) -> None:
        first = step.placings[0]
        if step.is_pivot and (len(step.placings) > 1 or self.hindrance):
            return
        self.is_in_air = False
        self.are_legs_moved = True
        self.hindrance = "" if first.part.name == "foot" else "the dancer is not on the feet"
        if self.hindrance:
            return
        bears = self.position.bearing()[first.part.number]
        stays = bears and not (first.way or first.pin or step.drift)
        if len(step.placings) > 1:
            self._put(**_both_feet(*step.placings))
        elif not step.keeps_other:
            self._onto_one(first, stays)
        elif not stays:
            pair = [first, Placing(first.part.mirrored(), level=first.level)]
            self._put(**_both_feet(*sorted(pair, key=lambda placing: placing.part.side)))
        for placing in step.placings:
            if placing.level:
                name, _ = _names(placing.part.side)
                leg = self.position.limbs[name]
                self._put(**{name: _at_level(leg, placing.part.side, placing.level)})

    def _onto_one(self, placing: Placing, stays: bool) -> None:
        """The other foot is left behind by the step, unless it is free already."""
        side = placing.part.side
        own, other = _names(side)
        if stays and not all(self.position.bearing()):
            return
        behind = -round(placing.way.real / (abs(placing.way) or 1))
        trailing = Place(behind, -0.3 * side, _LIFTED_Y)
        self._put(**{own: LimbSigns(Place(0, 0.0, STANCES["flat"])), other: LimbSigns(trailing)})

    def _gesture(self, goal: Goal) -> None:
        limb = limb_of(goal.part)
        vector = goal.vector if isinstance(goal, Direction) and not goal.is_movement else None
        if limb.name == "arm":
            self._move_arm(limb.side, vector if goal.part.name in ("arm", "upper-arm") else None)
        elif limb.name == "leg":
            self.are_legs_moved = True
            if vector and goal.part.name in ("leg", "thigh"):
                self._lift_leg(limb.side, vector, (limb.side, goal.span.end) in self._touches)
        elif not limb.side:
            stirred = dict.fromkeys(["head"] if limb == HEAD else ["pelvis", "torso"], _STIRRED)
            self.position = replace(self.position, trunk=self.position.trunk | stirred)

    def _move_arm(self, side: int, vector: Vector | None) -> None:
        """An arm's sign that is on no line counts as unwritten, so a call's is always new."""
        name = "rarm" if side > 0 else "larm"
        if vector and vector[1] < _HANGING:
            self._put(**{name: UNWRITTEN.limbs[name]})
        elif vector or self.position.limbs[name].line:
            self._put(**{name: LimbSigns(Place(0, side * _OPEN_ARM[0], _OPEN_ARM[1]))})

    def _lift_leg(self, side: int, vector: Vector, is_on_floor: bool) -> None:
        own, other = _names(side)
        standing = self.position.limbs[other]
        if standing.rise is None:  # Both legs gesture, as in a jump, and a step will follow.
            return
        x, y, z = vector
        depth = 0 if abs(z) <= abs(x) else round(math.copysign(1, z))
        height = STANCES["pointe"] if is_on_floor else max(_LEG_LENGTH * (1 + y), _LIFTED_Y)
        free = LimbSigns(Place(depth, _LEG_LENGTH * x, height))
        self._put(**{own: free, other: replace(standing, closed=None)})


def _names(side: int) -> tuple[str, str]:
    """Returns the name of this side's leg in a Position, and then the other's."""
    return ("rleg", "lleg") if side > 0 else ("lleg", "rleg")


def _both_feet(left: Placing, right: Placing) -> dict[str, LimbSigns]:
    """Returns the position that two placings come nearest to, on flat feet."""
    flat = STANCES["flat"]
    apart = right.way - left.way
    if abs(apart) > _APART:
        is_fourth = abs(apart.real) > abs(apart.imag)
        depth, x = (round(math.copysign(1, apart.real)), 0.0) if is_fourth else (0, _SECOND_X)
        return {
            "lleg": LimbSigns(Place(-depth, -x, flat)),
            "rleg": LimbSigns(Place(depth, x, flat)),
        }
    right_ahead = right.pin.real or -left.pin.real
    closed = Closed("first", "", 0, flat)
    if right_ahead:
        closed = Closed("fifth", "r" if right_ahead > 0 else "l", 0, flat)
    return {f"{side}leg": closed.half(side, 0) for side in "lr"}


def _at_level(leg: LimbSigns, side: int, level: Level) -> LimbSigns:
    y = list(STANCES.values())[round(level.rise)]
    knee = Place(0, side * _PLIE_KNEE[0], _PLIE_KNEE[1]) if level.bend else None
    end = leg.end and leg.end._replace(y=y)
    return LimbSigns(end, knee, closed=leg.closed and leg.closed._replace(y=y))
