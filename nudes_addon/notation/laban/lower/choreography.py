"""Lowers a score into a Choreography for each staff."""

import math
from bisect import bisect_left

from ....choreography.goals import Revolution, Shaping, vector_of
from ....choreography.model import Choreography
from ....choreography.parts import BODY, FLOOR, LEG_PARTS, Part
from ....choreography.styles import STYLES
from ....choreography.supports import CURVE, PIVOT, SPIN, Flight, Turn
from ....choreography.tempo import TempoMap
from ...stage.placement import METRE
from ...text.words import Reporter
from ..model import CONTACTS, DOWN, PLACE, TUMBLES, Score, Sign, Way, order
from ..vocabulary import SHAPES
from .clock import Clock, qualities
from .contacts import Contacts
from .gestures import gestures_of
from .repeats import front_of, unrolled
from .steps import steps_of

_APART = 1.7  # metres between dancers who have no place


def lowered(
    score: Score, tempo: TempoMap, reporter: Reporter
) -> tuple[list[Choreography], list[list[Sign]]]:
    """And each dancer's signs, as they are danced."""
    danced = [_off_the_floor(unrolled(score, staff, reporter)) for staff in score.staffs]
    end = max((sign.end for signs in danced for sign in signs), default=0.0)
    dances = []
    for number, (staff, signs) in enumerate(zip(score.staffs, danced, strict=True)):
        home, clock = 1j * _APART * (number - (len(danced) - 1) / 2), Clock(signs)
        place = METRE * (home if staff.place is None else staff.place)
        dance = Choreography(
            tempo, STYLES[score.style], place, math.radians(front_of(staff)), staff.is_under_way
        )
        dance.steps = list(steps_of(signs, clock, tempo))
        _check_paths(signs, reporter)
        dance.goals, dance.contacts = gestures_of(signs, clock, end)
        _whole_body(dance, signs, clock)
        dances.append(dance)
    Contacts(danced, end).add_to(dances)
    return dances, danced


def _off_the_floor(signs: list[Sign]) -> list[Sign]:
    """A touch of the floor is a leg's gesture, or a support. To touch a body, a leg is lifted."""
    ways, result = dict[int, Way](), []
    for sign in signs:
        if sign.kind == "points" and sign.part.name == "leg":
            ways[sign.part.side] = sign.ways[0]
        elif sign.kind == "step":
            ways.pop(sign.part.side, None)
        if (
            sign.kind in CONTACTS
            and sign.other != FLOOR
            and sign.part.name in (*LEG_PARTS, "knee")
            and sign.part.side not in ways
        ):
            way = ways[sign.part.side] = PLACE if sign.other and sign.other.name != "foot" else DOWN
            lifting = Sign("points", Part("leg", sign.part.side), ways=(way,), lines=sign.lines)
            result.append(lifting.at(sign.beat if sign.is_start else max(sign.beat - 1, 0)))
        if sign.other == FLOOR:
            leg = Part("leg", sign.part.side)
            start = sign.beat if sign.is_start else max(sign.beat - 1, 0)
            if sign.part.limb == leg:
                way = ways.get(leg.side, DOWN)
                sign = Sign("points", leg, ways=(way,), words=frozenset({"toe"}), lines=sign.lines)
            else:
                sign = Sign("step", sign.part, ways=(Way.of(None, 1),), lines=sign.lines)
            sign = sign.at(start, 1)
        result.append(sign)
    return sorted(result, key=order)


def _check_paths(signs: list[Sign], reporter: Reporter) -> None:
    steps = [sign.beat for sign in signs if sign.kind == "step"]
    for path in (sign for sign in signs if sign.kind == "path"):
        if bisect_left(steps, path.beat) == bisect_left(steps, path.end):
            reporter.warn(path.line, "a path needs steps to travel by, and this one has none")


def _whole_body(dance: Choreography, signs: list[Sign], clock: Clock) -> None:
    is_standing = True
    for sign in signs:
        if sign.kind in ("step", "jump"):
            is_standing = sign.part.name in ("foot", BODY.name)
        angle = math.radians(sign.amount or 0)
        if sign.kind == "shape":
            span = clock.span(sign)._replace(end=math.inf) if sign.is_start else clock.span(sign)
            dance.shapings.append(Shaping(span, vector_of(qualities(sign, SHAPES, 3))))
        elif sign.is_start:
            continue
        elif sign.kind == "jump":
            dance.flights.append(Flight(clock.span(sign)))
        elif sign.kind in ("turn", "curve"):
            kind = CURVE if sign.kind == "curve" else PIVOT if is_standing else SPIN
            dance.turns.append(Turn(clock.span(sign), angle, kind))
        elif sign.kind in TUMBLES:
            axis = (-1.0, 0.0, 0.0) if sign.kind == "somersault" else (0.0, 0.0, 1.0)
            dance.tumbles.append(Revolution(BODY, clock.span(sign), angle, axis))
