"""Lowers the signs for parts of the body into goals, with all that the signs leave unsaid."""

import math
from collections.abc import Iterator

import numpy as np

from ....choreography.contacts import TOUCH, Contact
from ....choreography.goals import (
    STANDARD,
    Contraction,
    Direction,
    Facing,
    Goal,
    Orientation,
    Path,
    Revolution,
    SpaceHold,
    Vector,
    vector_of,
)
from ....choreography.parts import FLOOR, Part
from ....choreography.spans import Span
from ....geometry.arrays import unit
from ....geometry.rotations import Y, Z
from ...stage.placement import METRE
from ..model import PLACE, Sign, Way
from ..vocabulary import AXES
from .efforts import EffortTimeline
from .gesture_index import GESTURES, GestureIndex
from .steps import CONTRACTION_DEGREE, sole_contact_of

_CHEST = Part("chest")
_WEIGHT = Part("weight")
_UPPER_LINKS = {"arm": "upper-arm", "leg": "thigh"}  # Its keys are the whole limbs.
_LIMB_ENDS = {"arm": ("hand", "palm"), "leg": ("foot",)}

_USUAL_TWIST = 45.0  # Degrees, for a twist that has no amount.
_USUAL_STROKE = 0.3  # Metres, for a straight movement that has no amount.
_PAST_THE_END = 100  # Beats by which a space hold outlasts the dance, if nothing ends it.
_PIN_PULL = 0.3  # A pin adds this much of its own unit vector to a direction.
# Place middle folds a limb. These are its direction then, and its degrees of contraction.
_FOLDED = {"arm": (Way(0, -15), 5.0), "leg": (Way(0, -80), 4.4)}
# How far the centre of weight rises at high, middle and low level. -1 is as low as it goes.
_WEIGHT_HEIGHTS = {1: 0.0, 0: -0.55, -1: -1.0}

# For a leg gesture that touches the floor.
_TOUCH_ELEVATIONS = {"toe": -74, "ball": -74, "heel": -72, "sole": -76}  # The leg's, in degrees.
# A pointed foot's direction is the leg's unit vector, with this much added downward and forward.
_POINTED_DOWN = 0.3
_POINTED_FORWARD = 0.1
# A flat foot's direction is 1 forward and this much outward. On its heel, it is also this much up.
_FLAT_OUTWARD = 0.3
_HEEL_UPWARD = 0.55
_FLAT_TOUCH_SINK = (0.0, -0.34, 0.0)  # A flat foot reaches the floor only if the other knee gives.

# For an arm that takes the torso along.
_TORSO_LEAN = 0.42  # The tangent of the chest's lean after the arm.
_TORSO_TWIST = 0.33  # The radians that the chest twists, for each arm that points forward or back.


def gestures_of(
    signs: list[Sign], efforts: EffortTimeline, last_beat: float
) -> tuple[list[Goal], list[Contact]]:
    """Returns one staff's goals, and the touches of the floor that its leg gestures make.

    The signs must be in order. `last_beat` is the end of the whole dance.
    """
    lowering = _GestureLowering(signs, efforts, last_beat)
    goals: list[Goal] = []
    for sign in signs:
        if sign.kind == "fixed":
            goals.append(lowering.space_hold(sign))
        elif sign.kind in GESTURES:
            goals += lowering.goals_of(sign)
    return goals, lowering.floor_touches


class _GestureLowering:
    """Lowers one staff's gestures. It must be given them in order.

    Attributes:
        floor_touches: The contacts that the gestures so far have made with the floor.
        is_torso_along: Whether the chest is leaning after an arm, and so must come back.
    """

    def __init__(self, signs: list[Sign], efforts: EffortTimeline, last_beat: float) -> None:
        self.index = GestureIndex(signs)
        self.efforts = efforts
        self.last_beat = last_beat
        self.floor_touches: list[Contact] = []
        self.is_torso_along = False

    def goals_of(self, sign: Sign) -> Iterator[Goal]:
        """Yields the goals for a sign whose kind is one of GESTURES."""
        span = self.efforts.span(sign)
        axes = next((AXES[word] for word in sign.words if word in AXES), STANDARD)
        if sign.kind == "points":
            yield from self._pointing(sign, span, axes)
        elif sign.kind == "normal":
            yield from _back_to_normal(sign.part, span)
        elif sign.kind == "bent":
            yield _contraction(sign.part, span, sign.amount)
        elif sign.kind == "curls":
            yield Orientation(sign.part, span, tilt=sign.part.side * math.radians(sign.amount or 0))
        elif sign.kind == "faces":
            yield Facing(sign.part, span, vector_of(sign.ways[0].vector), axes)
        elif sign.kind == "traces":
            yield Path(sign.part, span, tuple(vector_of(way.vector) for way in sign.ways), axes)
        elif sign.kind in ("moves", "draws"):
            yield _strokes(sign, span, axes)
        else:
            yield _revolution(sign, span, axes)

    def space_hold(self, sign: Sign) -> SpaceHold:
        """Holds a part from the end of any movement that it is making, until its next one."""
        part = sign.part
        if part.name == "palm":
            part = Part("hand", part.side)
        start = max(self.index.arrival(part, sign.beat), 0.0)
        end = self.index.next_aim(part, sign.beat)
        if end is None:
            end = self.last_beat + _PAST_THE_END
        return SpaceHold(part, Span(start, max(end, start), sign.line))

    def _pointing(self, sign: Sign, span: Span, axes: str) -> Iterator[Goal]:
        """Yields the goals for a direction sign."""
        way, contraction = _way_and_contraction(sign)
        if sign.part == _WEIGHT:
            shift = Way(way.azimuth).vector + _WEIGHT_HEIGHTS[way.level] * Y
            yield Direction(_WEIGHT, span, vector_of(shift))
            return
        yield from self._aim_and_bend(sign, span, axes, way, contraction)
        contact = sole_contact_of(sign)
        if contact:
            yield from self._touching_floor(sign, span, contact, way)
        elif sign.part.name in _LIMB_ENDS and not ("rigid" in sign.words or sign.facing):
            # A whole limb's direction cancels the earlier signs of its hand or its foot.
            for end in _ends_of(sign.part):
                if not self.index.is_occupied(end, sign):
                    yield Direction(end, span, None)
        if sign.part.name == "arm":
            yield from self._taking_torso_along(sign, span)

    def _aim_and_bend(
        self, sign: Sign, span: Span, axes: str, way: Way, contraction: float | None
    ) -> Iterator[Goal]:
        """Points the part. A whole limb also straightens, unless a sign says how it bends."""
        part = sign.part
        lower_link = Part("forearm" if part.name == "arm" else "shin", part.side)
        is_whole = part.name in _UPPER_LINKS
        if is_whole and contraction is None and self.index.is_occupied(lower_link, sign):
            # The forearm or the shin has a sign of its own, so this one is for the upper link.
            part = Part(_UPPER_LINKS[part.name], part.side)
            is_whole = False
        is_arm_split = sign.part.name == "arm" and not is_whole
        is_rigid = "rigid" in sign.words or is_arm_split

        vector = way.vector + _PIN_PULL * Way(sign.pin).vector
        direction = vector_of(unit(vector)) if vector.any() else None
        is_implied = sign.ways[0] == PLACE or bool(sole_contact_of(sign))
        front = _front_of(sign, direction)
        yield Direction(part, span, direction, axes, False, is_rigid, front, is_implied=is_implied)
        if contraction is not None or (is_whole and not self.index.is_contracting(part, sign)):
            yield _contraction(part, span, contraction)

    def _touching_floor(self, sign: Sign, span: Span, contact: str, way: Way) -> Iterator[Goal]:
        """Turns the foot to meet the floor, and keeps it there until its leg next moves."""
        foot = Part("foot", sign.part.side)
        next_movement = self.index.next_leg_movement(foot.side, sign.beat)
        release = math.inf if next_movement is None else max(next_movement, span.end)
        self.floor_touches.append(Contact(foot, Span(span.end, release, sign.line), TOUCH, FLOOR))
        if sign.facing:  # A limb that is placed exactly leaves its foot as it is.
            return
        if contact in ("toe", "ball"):
            pointed = way.vector - _POINTED_DOWN * Y + _POINTED_FORWARD * Z
            yield Direction(foot, span, vector_of(unit(pointed)))
            return
        upward = _HEEL_UPWARD if contact == "heel" else 0.0
        flat = np.array([_FLAT_OUTWARD * foot.side, upward, 1])
        yield Direction(foot, span, vector_of(unit(flat)))
        yield Direction(_WEIGHT, span, _FLAT_TOUCH_SINK)
        if next_movement is not None:
            yield Direction(_WEIGHT, Span(release, release + 1), None)

    def _taking_torso_along(self, sign: Sign, span: Span) -> Iterator[Goal]:
        """Leans the chest after the arms, or twists it between two that go opposite ways.

        The next arm direction that does not take the torso along brings the chest back.
        """
        arms = self.index.with_torso(sign.beat)
        if arms and arms[0] is not sign:  # The first arm on a beat speaks for them all.
            return
        if not arms and not self.is_torso_along:
            return
        self.is_torso_along = bool(arms)
        pull = np.zeros(3)
        right_side_lead = 0.0
        for arm in arms:
            level_direction = Way(arm.ways[0].azimuth).vector
            pull += level_direction
            right_side_lead += arm.part.side * level_direction[2]
        lean = _TORSO_LEAN * pull / max(len(arms), 1)
        twist = float(-_TORSO_TWIST * right_side_lead)
        yield Direction(_CHEST, span, vector_of(unit(lean + Y)))
        yield Revolution(_CHEST, span, twist, is_twist=True, is_from_neutral=True)


def _front_of(sign: Sign, direction: Vector | None) -> Vector | None:
    """Returns the way that a limb's front faces: square to the limb, and nearest to the sign's."""
    if not (sign.facing and direction):
        return None
    square = sign.facing.vector - np.dot(sign.facing.vector, direction) * np.array(direction)
    return vector_of(unit(square)) if np.abs(square).max() > 1e-6 else None


def _way_and_contraction(sign: Sign) -> tuple[Way, float | None]:
    """Returns where a direction sign really points its part, and any degrees of contraction."""
    (way,) = sign.ways
    contraction = sign.amount
    if way == PLACE and sign.part.name in _FOLDED:
        way, usual_contraction = _FOLDED[sign.part.name]
        contraction = contraction or usual_contraction
    contact = sole_contact_of(sign)
    if contact and way.azimuth is not None and not sign.facing:
        way = Way(way.azimuth, _TOUCH_ELEVATIONS[contact])
    return way, contraction


def _contraction(part: Part, span: Span, degrees: float | None) -> Contraction:
    """Returns the goal for so many of Laban's degrees of contraction.

    A negative number is a stretch, which straightens the part. None or 0 is the style's own bend.
    """
    if part.name in _UPPER_LINKS.values():
        part = part.limb
    bend = max(degrees * CONTRACTION_DEGREE, 0.0) if degrees else None
    return Contraction(part, span, bend)


def _strokes(sign: Sign, span: Span, axes: str) -> Goal:
    """Returns the goal for one straight movement of a part's end, or for a drawing of several."""
    metres = _USUAL_STROKE if sign.amount is None else sign.amount
    strokes = tuple(vector_of(METRE * metres * way.vector) for way in sign.ways)
    if sign.kind == "moves":
        return Direction(sign.part, span, strokes[0], axes, is_movement=True)
    return Path(sign.part, span, strokes, axes, is_movement=True)


def _revolution(sign: Sign, span: Span, axes: str) -> Revolution:
    """Returns the goal for a sign that circles, swings, twists, rotates or is parallel."""
    degrees = sign.amount
    if degrees is None:
        rightward = _USUAL_TWIST if "right" in sign.words else 0.0
        leftward = _USUAL_TWIST if "left" in sign.words else 0.0
        degrees = rightward - leftward
    angle = math.radians(degrees)
    if not sign.ways:
        is_twist = sign.kind != "rotates"
        is_from_neutral = sign.kind == "parallel" or "from-neutral" in sign.words
        return Revolution(
            sign.part, span, angle, axes=axes, is_twist=is_twist, is_from_neutral=is_from_neutral
        )
    vector = vector_of(sign.ways[0].vector)
    if sign.kind == "circles":
        return Revolution(sign.part, span, angle, axis=vector, axes=axes)
    return Revolution(sign.part, span, angle, toward=vector, axes=axes)


def _back_to_normal(part: Part, span: Span) -> Iterator[Goal]:
    """Yields the goals that cancel a part's direction and twist, and a whole limb's bend too."""
    yield Direction(part, span, None)
    yield Revolution(part, span, 0.0, is_twist=True, is_from_neutral=True)
    if part.name == "torso":  # It may have been rotated as a whole, besides being twisted.
        yield Revolution(part, span, 0.0, is_from_neutral=True)
    if part.name in _LIMB_ENDS:
        yield Contraction(part, span, None)
        for end in _ends_of(part):
            yield Direction(end, span, None)


def _ends_of(limb: Part) -> list[Part]:
    return [Part(name, limb.side) for name in _LIMB_ENDS[limb.name]]
