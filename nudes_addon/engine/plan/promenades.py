"""A dancer who turns slowly on one foot, in a partner's hold, is walked round by that partner."""

import cmath
import math
from dataclasses import replace

import numpy as np

from ...choreography.contacts import RELATION, Contact
from ...choreography.model import Choreography
from ...choreography.parts import FOOT, Part
from ...choreography.spans import Span
from ...choreography.supports import CURVE, NATURAL_STEP, PIVOT, Placing, Step, Turn
from ...motion.easing import ease

# In a second. In a quicker turn the partner stays, and steadies.
_QUICKEST_PROMENADE = math.radians(75)
_LEAST_PROMENADE = math.radians(40)
_STEP_TIME = 0.55  # Seconds.
_MOST_TURN = 0.5  # Radians, on average, in a step aside and its closing.
_SLANT = math.radians(70)  # One who leads by the inner hand turns so far toward the way, and walks.
_SLANTING_STEPS = 2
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
                        hands = _hands_between(dances, walking, turning, turn)
                        is_inner = hands == {Part("hand", 1 if turn.angle > 0 else -1)}
                        go_round = _walking_round if is_inner else _sidling_round
                        dances[walking] = go_round(dances[walking], turn)
    return dances


def is_slow(turn: Turn) -> bool:
    return abs(turn.angle) <= _QUICKEST_PROMENADE * turn.span.lasting


def _is_promenade(turn: Turn, hold: Contact) -> bool:
    is_held = hold.span.start <= turn.span.start + 1e-6 and turn.span.end <= hold.span.end + 1e-6
    return is_held and turn.kind == PIVOT and is_slow(turn) and abs(turn.angle) > _LEAST_PROMENADE


def _is_idle(dance: Choreography, span: Span) -> bool:
    """Tells whether a dancer has nothing written for the feet in this time."""
    spans = dance.footwork_spans()
    return not any(each.start < span.end and span.start + 1e-6 < each.end for each in spans)


def _hands_between(dances: list[Choreography], own: int, other: int, turn: Turn) -> set[Part]:
    """Returns the parts with which one dancer is joined to another during a turn."""
    giving = [e.part for e in dances[own].contacts if e.partner == other and _is_promenade(turn, e)]
    taken = [e.other for e in dances[other].contacts if e.partner == own and _is_promenade(turn, e)]
    return {*giving, *taken}


def _walking_round(dance: Choreography, turn: Turn) -> Choreography:
    """Adds steps forward round the one who turns, and then the closing of the feet."""
    count = max(round(turn.span.lasting / _STEP_TIME), 2 * _SLANTING_STEPS)
    phases = np.linspace(0, 1, count + 1)
    times = (turn.span.start + phases * turn.span.lasting).tolist()
    sense = math.copysign(1, turn.angle)
    angles = np.diff(turn.angle * ease(phases)).tolist()
    from_ends = np.minimum(np.arange(count + 1), np.arange(count + 1)[::-1])
    slants = (-sense * _SLANT * ease(from_ends / _SLANTING_STEPS)).tolist()
    steps, turns = [], []
    for number, angle in enumerate(angles):
        span = Span(times[number], times[number + 1], turn.span.line)
        turns.append(Turn(span, angle + slants[number + 1] - slants[number], CURVE))
        landing = Span(span.start + span.lasting / 2, span.end + span.lasting / 2, span.line)
        foot = FOOT[(number + (sense < 0)) % 2]
        way = cmath.rect(_RADIUS / NATURAL_STEP, -slants[number + 1]) * -1j * angle
        closes = number == count - 1
        steps.append(Step(landing, (Placing(foot, way * (not closes)),), keeps_other=closes))
    return _with_footwork(dance, steps, turns)


def _sidling_round(dance: Choreography, turn: Turn) -> Choreography:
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
    return _with_footwork(dance, steps, turns)


def _with_footwork(dance: Choreography, steps: list[Step], turns: list[Turn]) -> Choreography:
    steps = sorted(dance.steps + steps, key=lambda step: step.span.start)
    return replace(dance, steps=steps, turns=dance.turns + turns)
