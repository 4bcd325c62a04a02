"""The steps that take one dancer of a group from a formation to the next. Times are in beats."""

import cmath
import math
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ...choreography.floor import FloorMove
from ...choreography.model import Choreography
from ...choreography.parts import FOOT
from ...choreography.spans import Span
from ...choreography.supports import NATURAL_STEP, Flight, Location, Placing, Step, Turn
from ...motion.easing import ease
from .placement import METRE

_Event = TypeVar("_Event", Step, Turn, Flight, FloorMove, Location)

_STEP_SECONDS = (0.33, 1.0)  # There is a step on each beat, unless it would be outside these.
_RUNNING_SECONDS = 0.22  # No step of a run is quicker.
_FEWEST_STEPS = 3  # The last closes the feet.
_TURNING_STEPS = 2  # A turn toward the way, or to the new front, takes so many.
_AIMING_SHARE = 0.3  # A step goes by the way that the dancer faces so far into it.
_CROSSING = 0.35  # The sine of the angle from which a step toward the other foot crosses it.
_BRISKEST = 1600.0  # Millimetres a second, once the dancer is under way.
# These are in leg lengths.
_LONGEST_STRIDE = 0.85
_STAYING_DISTANCE = 0.05
_FACING_DISTANCE = 0.9  # One who has farther to go turns to face the way.


class Standing(NamedTuple):
    """Where a dancer is, and the way that they face."""

    place: complex
    yaw: float


def footwork_in(dance: Choreography, span: Span) -> list[Span]:
    """Returns the spans of all that a dance has for the feet in this time."""
    return [own for own in dance.footwork_spans() if _begins_in(own, span)]


def without_footwork(dance: Choreography, spans: list[Span]) -> Choreography:
    def kept(events: list[_Event]) -> list[_Event]:
        return [each for each in events if not any(_begins_in(each.span, span) for span in spans)]

    return replace(
        dance,
        steps=kept(dance.steps),
        turns=kept(dance.turns),
        flights=kept(dance.flights),
        floor_moves=kept(dance.floor_moves),
        locations=kept(dance.locations),
        tumbles=[e for e in dance.tumbles if not any(_begins_in(e.span, span) for span in spans)],
    )


def _begins_in(event: Span, span: Span) -> bool:
    return span.start - 1e-6 <= event.start < span.end - 1e-6


def haste(dance: Choreography, span: Span, distance: float) -> str:
    """Returns why there is too little time to walk so far, or else nothing."""
    seconds = dance.tempo.seconds(span.end) - dance.tempo.seconds(span.start)
    needed = _FEWEST_STEPS * _STEP_SECONDS[0] + distance / _BRISKEST
    if seconds >= needed:
        return ""
    beats = math.ceil(needed * span.lasting / seconds) if seconds else _FEWEST_STEPS
    return f"this formation is {distance / METRE:.1f} m away, and needs `for {beats}` or more"


def add_walk(dance: Choreography, span: Span, start: Standing, goal: Standing, leg: float) -> float:
    """Adds even steps along a straight line. Returns how far they turn the dancer in all.

    `leg` is the length of the dancer's leg.
    """
    travel = goal.place - start.place
    whole_turn = math.remainder(goal.yaw - start.yaw, math.tau)
    if abs(travel) < _STAYING_DISTANCE * leg and abs(whole_turn) < 1e-3:
        return 0.0
    count = _step_count(dance, span, abs(travel) / leg)
    pace = span.lasting / count
    turns = [Turn(span._replace(end=span.end - pace), whole_turn)]
    if abs(travel) > _FACING_DISTANCE * leg and count > 2 * _TURNING_STEPS:
        setting_off = math.remainder(cmath.phase(travel) - start.yaw, math.tau)
        arriving = math.remainder(goal.yaw - cmath.phase(travel), math.tau)
        lasting = _TURNING_STEPS * pace
        turns = [
            Turn(span._replace(end=span.start + lasting), setting_off),
            Turn(
                span._replace(start=span.end - pace - lasting, end=span.end - pace),
                arriving,
            ),
        ]

    first = _free_side(dance, span.start, turns[0].angle)
    ways = {}
    for number in range(count - 1):
        beat = span.start + number * pace
        yaw = start.yaw + sum(_turned(turn, beat + _AIMING_SHARE * pace) for turn in turns)
        way = cmath.rect(1, cmath.phase(travel) - yaw)
        foot = FOOT[(first + number) % 2]
        # A foot that would have to cross the other only closes to it.
        ways[beat, foot] = 0j if foot.side * way.imag < -_CROSSING else way
    travelling = sum(map(bool, ways.values()))
    size = abs(travel) / max(travelling, 1) / (NATURAL_STEP * leg * dance.style.step_length)
    for (beat, foot), way in ways.items():
        dance.steps.append(Step(Span(beat, beat + pace, span.line), (Placing(foot, size * way),)))
    closing = span._replace(start=span.end - pace)
    dance.steps.append(Step(closing, tuple(Placing(foot) for foot in FOOT)))
    dance.turns += [turn for turn in turns if turn.angle]
    dance.locations.append(Location(span._replace(start=span.end), goal.place))
    return sum(turn.angle for turn in turns)


def _step_count(dance: Choreography, span: Span, distance: float) -> int:
    """`distance` is in leg lengths. A long way is run, with twice as many steps."""
    seconds = dance.tempo.seconds(span.end) - dance.tempo.seconds(span.start)
    each_beat = 1.0
    while seconds / (each_beat * span.lasting) > _STEP_SECONDS[1]:
        each_beat *= 2
    while seconds / (each_beat * span.lasting) < _STEP_SECONDS[0]:
        each_beat /= 2
    count = max(round(each_beat * span.lasting), _FEWEST_STEPS)
    is_far = distance > _LONGEST_STRIDE * (count - _FEWEST_STEPS + 1)
    return 2 * count if is_far and seconds > 2 * count * _RUNNING_SECONDS else count


def _free_side(dance: Choreography, beat: float, turn: float) -> int:
    """Returns the foot that did not step last, or else the one on the side of the turn."""
    earlier = [step for step in dance.steps if step.span.start < beat and not step.is_pivot]
    last = max(earlier, key=lambda step: step.span.start, default=None)
    if last and len(last.placings) == 1 and not last.keeps_other:
        return 1 - last.placings[0].part.number
    return int(turn >= 0)


def _turned(turn: Turn, beat: float) -> float:
    return turn.angle * float(ease(np.array((beat - turn.span.start) / turn.span.lasting)))
