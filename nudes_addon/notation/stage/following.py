"""Follows one dancer of a group over the floor, bending the steps round a circle if need be."""

import cmath
from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...choreography.model import Choreography
from ...choreography.spans import Span
from ...choreography.supports import CURVE, Location, Turn
from ...engine.plan.party import track_of
from ...motion.poses.dancer import Dancer
from .walking import Standing, add_walk, without_footwork

# A step's share of a curve runs from so far into it until so far, so that it is aimed half way.
_CURVE_SHARES = (-0.2, 0.8)
_SHORTEST_STEP = 0.25  # Beats.
_STEPS_BETWEEN_LOCATIONS = 4  # On a circle, what the steps have strayed is made up this often.
_LEAST_RADIUS = 300.0  # Millimetres. Nearer to the centre than this, the steps are not bent.


class _Mark(NamedTuple):
    """A beat on which the dancer's place is known, with any step that leads to it."""

    beat: float
    step: Span | None = None
    location: Span | None = None


class Follower:
    """Keeps track of a dancer from the start, in order of time.

    Attributes:
        dance: The dance, with the turns, the steps and the locations that have been added so far.
        standing: Where the dancer is by then.
    """

    def __init__(
        self, dance: Choreography, dancer: Dancer, changes: list[Span], is_followed: bool
    ) -> None:
        """`changes` are the walks to new formations. Without `is_followed`, nothing is tracked."""
        self._leg_length = dancer.leg_length
        self.dance = dance = without_footwork(dance, changes)
        self._marks: list[_Mark] = []
        self._reached = 0
        self._turned = 0.0  # By all that has been added.
        self.standing = Standing(0j, 0.0)
        if is_followed:
            self._marks = _marks_of(dance, changes)
            seconds = np.array([dance.tempo.seconds(mark.beat) for mark in self._marks])
            self._places, self._yaws = track_of(dancer, dance.in_seconds(), seconds)
            self._curves = [turn.span for turn in dance.turns if turn.kind == CURVE]
            self.standing = Standing(self._places[0], self._yaws[0])
            dance.locations = [each for each in dance.locations if each.span.end <= 0]
        self.dance.contacts = list(dance.contacts)

    def go_on(self, until: float, centre: complex | None) -> None:
        """Follows the written steps until a beat. With a `centre`, they go round that."""
        stop = bisect_left(self._marks, until + 1e-6, key=lambda mark: mark.beat)
        for count, number in enumerate(range(self._reached + 1, stop), start=1):
            mark = self._marks[number]
            travel = (self._places[number] - self._places[number - 1]) * cmath.rect(1, self._turned)
            place = self.standing.place + travel
            location = mark.location
            if centre is not None and mark.step and not self._is_curved(mark.step):
                place = self._round(centre, travel, mark.step)
                if count % _STEPS_BETWEEN_LOCATIONS == 0:
                    location = Span(mark.beat, mark.beat, mark.step.line)
            if location:
                self.dance.locations.append(Location(location, place))
            self.standing = Standing(place, self._yaws[number] + self._turned)
            self._reached = number

    def _is_curved(self, step: Span) -> bool:
        return any(curve.start < step.end and step.start < curve.end for curve in self._curves)

    def _round(self, centre: complex, travel: complex, step: Span) -> complex:
        """Adds the turn that keeps a step on its circle, and returns where that then leads."""
        outward = self.standing.place - centre
        way = travel * abs(outward) / outward if outward else 0j
        radius = abs(outward) + way.real
        if min(radius, abs(outward)) < _LEAST_RADIUS:
            return self.standing.place + travel
        angle = way.imag / (abs(outward) + way.real / 2)
        self.dance.turns.append(Turn(step, angle, CURVE))
        self._turned += angle
        return centre + cmath.rect(radius, cmath.phase(outward) + angle)

    def walk(self, span: Span, goal: Standing) -> None:
        """Walks to a place in the next formation."""
        if span.start > 0:
            setting_off = Span(span.start, span.start, span.line)
            self.dance.locations.append(Location(setting_off, self.standing.place))
        self._turned += add_walk(self.dance, span, self.standing, goal, self._leg_length)
        self._reached = bisect_left(self._marks, span.end - 1e-6, key=lambda mark: mark.beat)
        self.standing = goal

    def finished(self) -> Choreography:
        return replace(self.dance, steps=sorted(self.dance.steps, key=lambda e: e.span.start))


def _marks_of(dance: Choreography, changes: list[Span]) -> list[_Mark]:
    marks = [_Mark(0.0)]
    marks += [_Mark(beat) for span in changes for beat in (span.start, span.end)]
    marks += [_Mark(span.end, location=span) for span, _ in dance.locations if span.end > 0]
    for step in dance.steps:
        if not (step.span.is_start or step.is_pivot):
            lasting = max(step.span.lasting, _SHORTEST_STEP)
            start, end = (step.span.start + share * lasting for share in _CURVE_SHARES)
            marks.append(_Mark(end, Span(max(start, 0), end, step.span.line)))
    return sorted(marks, key=lambda mark: mark.beat)
