"""A dancer who turns slowly on one foot, in a partner's hold, is walked round by that partner."""

import math
from dataclasses import replace

import numpy as np

from ...choreography.contacts import RELATION, Contact
from ...choreography.model import Choreography
from ...choreography.parts import FOOT
from ...choreography.spans import Span
from ...choreography.supports import CURVE, NATURAL_STEP, PIVOT, Placing, Step, Turn
from ...motion.easing import ease

_QUICKEST_PROMENADE = math.radians(
    75
)  # A second. In a quicker turn the partner stays, and steadies.
_LEAST_PROMENADE = math.radians(40)
_STEP_TIME = 0.55  # Seconds.
_MOST_TURN = 0.5  # Radians, on average, in a step aside and its closing.
_RADIUS = 0.8  # Leg lengths. It only sets the steps out, and steering then fits them to the hold.


def with_promenades(dances: list[Choreography]) -> list[Choreography]:
    """Returns a party's dances, in seconds, with steps for each partner who has none written."""
    dances = list(dances)
    for holder, dance in enumerate(list(dances)):
        for contact in dance.contacts:
            if contact.partner is None or contact.kind == RELATION or contact.is_spaced:
                continue
            for turning, walking in ((contact.partner, holder), (holder, contact.partner)):
                for turn in dances[turning].turns:
                    if _is_promenade(turn, contact) and _is_idle(dances[walking], turn.span):
                        dances[walking] = _walking_round(dances[walking], turn)
    return dances


def is_slow(turn: Turn) -> bool:
    return abs(turn.angle) <= _QUICKEST_PROMENADE * turn.span.lasting


def _is_promenade(turn: Turn, hold: Contact) -> bool:
    is_held = hold.span.start <= turn.span.start + 1e-6 and turn.span.end <= hold.span.end + 1e-6
    return is_held and turn.kind == PIVOT and is_slow(turn) and abs(turn.angle) > _LEAST_PROMENADE


def _is_idle(dance: Choreography, span: Span) -> bool:
    """Tells whether a dancer has nothing written for the feet in this time."""
    kinds = (dance.steps, dance.turns, dance.flights, dance.floor_moves)
    spans = [event.span for events in kinds for event in events]
    return not any(each.start < span.end and span.start + 1e-6 < each.end for each in spans)


def _walking_round(dance: Choreography, turn: Turn) -> Choreography:
    """Adds steps aside and closing steps, which keep the dancer facing the one who turns."""
    pairs = max(round(turn.span.lasting / _STEP_TIME / 2), math.ceil(abs(turn.angle) / _MOST_TURN))
    phases = np.linspace(0, 1, 2 * pairs + 1)
    times = (turn.span.start + phases * turn.span.lasting).tolist()
    angles = np.diff(turn.angle * ease(phases)).tolist()
    leading, closing = FOOT if turn.angle > 0 else FOOT[::-1]
    steps, turns = [], []
    for number, angle in enumerate(angles):
        span = Span(times[number], times[number + 1], turn.span.line)
        turns.append(Turn(span, angle, CURVE))
        landing = Span(span.start + span.lasting / 2, span.end + span.lasting / 2, span.line)
        if number % 2:
            steps.append(Step(landing, (Placing(closing),), keeps_other=number == len(angles) - 1))
        else:
            way = -1j * (angle + angles[number + 1]) * _RADIUS / NATURAL_STEP
            steps.append(Step(landing, (Placing(leading, way),)))
    steps = sorted(dance.steps + steps, key=lambda step: step.span.start)
    return replace(dance, steps=steps, turns=dance.turns + turns)
