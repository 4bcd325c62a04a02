"""Tells, bar by bar and in plain English, where a second dance differs from a first."""

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...geometry.arrays import degrees_between
from ...motion.motion import Motion
from ..capture.observation import Observed
from ..describe.words import counted
from .alignment import RATE, aligned
from .bars import Bar, bars_in
from .differences import FRONT, HEIGHT, Figure

_MOST_REMARKS = 4  # On the shapes of one bar. Only the worst are told.
_LEAST_LAG = 0.12  # Seconds.
_LEAST_MOVEMENT = 0.08  # Radians a second, in a beat whose timing can be told.
_LEAST_DELAY = 0.15
_LEAST_LEFT_OVER = 1.0
_LEAST_STRAYING = 0.35  # Leg lengths in a bar.


def compare(first: Motion, second: Motion, tempo: float | None = None) -> str:
    """The bars are the first's. If that is a recording, `tempo` gives its beats."""
    companies = Observed.all_in(first), Observed.all_in(second)
    names = [Path(each.source).name for each in (first, second)]
    if names[0] == names[1]:
        names = [first.source, second.source]
    lines = [f"{names[1]} against {names[0]}"]
    counts = [len(company) for company in companies]
    if counts[0] != counts[1]:
        lines.append(f"It has {counted(counts[1], 'dancer')}, and not {counts[0]}.")
    bars = bars_in(first, companies[0], tempo)
    for own, other in zip(*companies, strict=False):
        lines += ["", *[own.dancer.rest.figure.title] * (min(counts) > 1)]
        lines += _Comparison(own, other, bars).lines()
    return "\n".join(lines) + "\n"


class _Comparison:
    """Its rows are the first dancer's moments."""

    def __init__(self, first: Observed, second: Observed, bars: list[Bar]) -> None:
        self.bars = bars
        self.first, self.second = figures = [
            Figure(each.at(np.arange(0, each.seconds[-1] + 1e-9, 1 / RATE)))
            for each in (first, second)
        ]
        self.alignment = aligned(*(figure.pose for figure in figures))
        self.answers = answers = self.alignment.answers
        self.measures = list(self.first.measures(0))
        others = self.second.measures(int(answers[0]))
        self.differences = [
            b.values[answers] - a.values for a, b in zip(self.measures, others, strict=True)
        ]
        self.fronts_told = 0.0  # The difference of front that an earlier bar has told of.
        # The first and the last row that the second dancer has anything for.
        expected = self.alignment.delay * RATE + self.alignment.stretch * np.arange(len(answers))
        is_unbegun = (answers == 0) & (expected < -RATE * _LEAST_LEFT_OVER / 2)
        is_over = (answers == len(self.second.seen) - 1) & (
            expected > answers + RATE * _LEAST_LEFT_OVER / 2
        )
        self.is_shared = ~(is_unbegun | is_over)

    def lines(self) -> Iterator[str]:
        yield from self._whole()
        told = [(bar, list(self._remarks(bar))) for bar in self.bars]
        for bar, remarks in told:
            if remarks:
                yield f"{bar.name.capitalize()}, from {bar.beats[0]:.1f} s"
                yield from (f"  {remark}" for remark in remarks)
        alike = sum(not remarks for _, remarks in told)
        if alike == len(told):
            yield "No bar differs enough to tell of."
        elif alike:
            yield f"In the other {counted(alike, 'bar').removeprefix('1 ')}, the two are alike."

    def _whole(self) -> Iterator[str]:
        delay, stretch = self.alignment.delay, self.alignment.stretch
        degrees = degrees_between(self.first.links, self.second.links[self.answers])[self.is_shared]
        apart = counted(round(degrees.mean()) if len(degrees) else 0, "degree")
        yield f"Moment for moment, the limbs are {apart} apart on average."
        if abs(delay) > _LEAST_DELAY:
            yield f"It begins {abs(delay):.1f} s {'later' if delay > 0 else 'sooner'}."
        if stretch != 1:
            way = "slower" if stretch > 1 else "quicker"
            yield f"Its tempo is {abs(1 / stretch - 1):.0%} {way}."
        left_over = self.second.seen.seconds[-1] - self.answers[-1] / RATE
        if left_over > _LEAST_LEFT_OVER:
            yield f"It goes on for {left_over:.1f} s after the end."

    def _rows(self, start: float, end: float) -> slice:
        first = min(round(start * RATE), len(self.answers) - 1)
        return slice(first, max(round(end * RATE), first + 1))

    def _remarks(self, bar: Bar) -> Iterator[str]:
        rows = self._rows(bar.beats[0], bar.beats[-1])
        if not self.is_shared[rows].any():
            yield "It does not have this bar."
            return
        beats = [self._rows(*span) for span in pairwise(bar.beats)]
        numbered = [(n, own) for n, own in enumerate(beats, start=1) if self.is_shared[own].all()]
        if numbered:
            yield from self._timing(bar, numbered)
            yield from self._shapes(numbered)
            yield from self._travel(rows)

    def _timing(self, bar: Bar, beats: list[tuple[int, slice]]) -> Iterator[str]:
        lags, certainty = self.alignment.lags, self.alignment.certainty
        moving = [(n, rows) for n, rows in beats if certainty[rows].mean() > _LEAST_MOVEMENT]
        moving = [(n, rows) for n, rows in moving if self.alignment.is_matter_of_time(rows)]
        found = [(float(np.average(lags[rows], weights=certainty[rows])), n) for n, rows in moving]
        lag, number = max(found, key=lambda each: abs(each[0]), default=(0.0, 0))
        if abs(lag) > _LEAST_LAG:
            share = (
                abs(lag)
                / self.alignment.stretch
                / (bar.beats[number] - bar.beats[number - 1] + 1e-9)
            )
            when = "late" if lag > 0 else "early"
            yield f"On beat {number}, it is {abs(lag):.1f} s {when}, which is {_in_beats(share)}."

    def _shapes(self, beats: list[tuple[int, slice]]) -> Iterator[str]:
        worst: dict[str, tuple[float, int, str]] = {}
        fronts_told = self.fronts_told
        for measure, differences in zip(self.measures, self.differences, strict=True):
            told = fronts_told * (measure.topic == FRONT)
            means = [(float(differences[rows].mean()) - told, number) for number, rows in beats]
            difference, number = max(means, key=lambda each: abs(each[0]))
            gravity = abs(difference) / measure.least
            if gravity > max(1, worst.get(measure.topic, (0,))[0]):
                words = (measure.more if difference > 0 else measure.less).format(
                    self._amount(measure.topic, difference)
                )
                worst[measure.topic] = gravity, number, words
                if measure.topic == FRONT:  # A turn that is missed is told of once.
                    self.fronts_told = float(differences[beats[-1][1]][-1])
        for _, number, words in sorted(sorted(worst.values())[-_MOST_REMARKS:], key=lambda e: e[1]):
            yield f"On beat {number}, {words}."

    def _amount(self, topic: str, difference: float) -> str:
        if topic != HEIGHT:
            return f"{5 * round(abs(difference) / 5)} degrees"
        dancer = self.first.seen.dancer
        return f"{abs(difference) * dancer.standing.joints[dancer.trunk[0]][0, 1] / 10:.0f} cm"

    def _travel(self, rows: slice) -> Iterator[str]:
        ends = np.arange(len(self.answers))[rows][[0, -1]]
        ways = []
        for figure, own in ((self.first, ends), (self.second, self.answers[ends])):
            start, end = figure.seen.places[own] / figure.seen.dancer.leg_length
            ways.append(complex(end - start) / cmath.rect(1, figure.headings[own[0]]))
        miss = ways[1] - ways[0]
        if abs(miss) > _LEAST_STRAYING:
            words = ("forward", "to the right", "back", "to the left")
            way = words[round(cmath.phase(miss) / (math.pi / 2)) % 4]
            metres = abs(miss) * self.first.seen.dancer.leg_length / 1000
            yield f"In this bar the dancer goes {metres:.1f} m farther {way}."


def _in_beats(beats: float) -> str:
    quarters = max(round(4 * beats), 1)
    if quarters < 4:
        return f"about {('a quarter of', 'half', 'three quarters of')[quarters - 1]} a beat"
    return "about a beat" if quarters < 6 else f"about {round(beats)} beats"
