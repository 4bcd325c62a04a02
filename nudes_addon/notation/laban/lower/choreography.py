"""Lowers a score into a Choreography for each staff."""

import math
from bisect import bisect_left

from ....choreography.barre import BarreHold
from ....choreography.goals import Revolution, Shaping, vector_of
from ....choreography.model import Choreography
from ....choreography.parts import BODY
from ....choreography.spans import LONG_AGO, Span
from ....choreography.supports import CURVE, Flight, Turn
from ....choreography.tempo import TempoMap
from ...stage.placement import METRE
from ...text.floor_words import move_of
from ...text.group_words import formation_of
from ...text.words import Reporter
from ..model import Score, Sign
from ..vocabulary import BARRE_SIDES, SHAPES
from .contacts import add_contacts, with_implied_movements
from .efforts import EffortTimeline, qualities
from .gestures import gestures_of
from .repeats import unrolled
from .steps import steps_of
from .turns import starting_front

_ROW_SPACING = 1.7  # Metres. Dancers who have no place stand in a row, this far apart.
# A tumble forward or to the right is clockwise for someone who looks along its axis.
_TUMBLE_AXES = {"somersault": (-1.0, 0.0, 0.0), "cartwheel": (0.0, 0.0, 1.0)}


def lower_score(
    score: Score, tempo: TempoMap, reporter: Reporter, called_turns: list[list[Sign]]
) -> tuple[list[Choreography], list[list[Sign]]]:
    """Returns each staff's Choreography, and each staff's signs as they are danced.

    `tempo` is the map of the danced beats, with the repeats written out. Calls are left to
    `calls`, which also gives the `called_turns` of each staff.
    """
    danced = [
        with_implied_movements(unrolled(score, staff, reporter, turns))
        for staff, turns in zip(score.staffs, called_turns, strict=True)
    ]
    last_beat = last_beat_of(danced)
    dances = []
    for number, signs in enumerate(danced):
        dance = _empty_dance(score, number, tempo)
        efforts = EffortTimeline(signs)
        dance.steps = steps_of(signs, efforts, tempo)
        _warn_of_empty_paths(signs, reporter)
        dance.goals, dance.contacts = gestures_of(signs, efforts, last_beat)
        dance.shapings = [_shaping(sign, efforts) for sign in signs if sign.kind == "shape"]
        _add_jumps_and_turns(dance, signs, efforts)
        _add_barre_holds(dance, signs)
        dances.append(dance)
    add_contacts(dances, danced)
    return dances, danced


def last_beat_of(staffs: list[list[Sign]]) -> float:
    """Returns the beat on which the last sign of any staff ends."""
    return max((sign.end for signs in staffs for sign in signs), default=0.0)


def _empty_dance(score: Score, number: int, tempo: TempoMap) -> Choreography:
    """Returns a Choreography that has only the style, the place and the front of one staff."""
    staff = score.staffs[number]
    place = staff.place
    if place is None:
        middle = (len(score.staffs) - 1) / 2
        place = 1j * _ROW_SPACING * (number - middle)
    front = math.radians(starting_front(staff))
    return Choreography(tempo, score.dance_style, METRE * place, front, staff.is_under_way)


def _warn_of_empty_paths(signs: list[Sign], reporter: Reporter) -> None:
    step_beats = [sign.beat for sign in signs if sign.kind == "step"]
    for sign in signs:
        if sign.kind == "path":
            steps_during = bisect_left(step_beats, sign.end) - bisect_left(step_beats, sign.beat)
            if not steps_during:
                reporter.warn(sign.line, "a path needs steps to travel by, and this one has none")


def _shaping(sign: Sign, efforts: EffortTimeline) -> Shaping:
    span = efforts.span(sign)
    if sign.is_start:  # A Shape in the starting position lasts for the whole dance.
        span = span._replace(end=math.inf)
    return Shaping(span, vector_of(qualities(sign, SHAPES, 3)))


def _add_jumps_and_turns(dance: Choreography, signs: list[Sign], efforts: EffortTimeline) -> None:
    """Adds the movements of the whole body: flights, turns, tumbles, floor moves and formations."""
    for sign in signs:
        if sign.kind == "floor":
            dance.floor_moves.append(move_of(sign.text)._replace(span=efforts.span(sign)))
        elif sign.kind == "formation":
            dance.formations.append(formation_of(sign.text)._replace(span=efforts.span(sign)))
        if sign.is_start:
            continue
        angle = math.radians(sign.amount or 0)
        if sign.kind == "jump":
            dance.flights.append(Flight(efforts.span(sign), is_unlimited="soaring" in sign.words))
        elif sign.kind == "curve":
            dance.turns.append(Turn(efforts.span(sign), angle, CURVE))
        elif sign.kind == "turn":
            dance.turns.append(Turn(efforts.span(sign), angle))
        elif sign.kind in _TUMBLE_AXES:
            axis = _TUMBLE_AXES[sign.kind]
            dance.tumbles.append(Revolution(BODY, efforts.span(sign), angle, axis))


def _add_barre_holds(dance: Choreography, signs: list[Sign]) -> None:
    """Each sign for the barre ends the hold before it. The first tells where the barre is."""
    holds = dance.barre_holds
    for sign in (sign for sign in signs if sign.kind == "barre"):
        beat = LONG_AGO if sign.is_start else sign.beat
        if holds and holds[-1].span.end > beat:
            holds[-1] = holds[-1]._replace(span=holds[-1].span._replace(end=beat))
        for side in sign.words & BARRE_SIDES.keys():
            way = holds[0].way if holds else dance.front_at(beat) + math.radians(BARRE_SIDES[side])
            holds.append(BarreHold(Span(beat, math.inf, sign.line), way))
