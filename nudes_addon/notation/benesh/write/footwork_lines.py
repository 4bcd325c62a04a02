"""Writes one dancer's steps, jumps, levels and leg gestures as the lines of frames.

A `foot` is 0 for the left and 1 for the right.
"""

import cmath
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....choreography.supports import SIDEWAYS, Level
from ....engine.plan.footsteps.closed_positions import closed, drawn_together
from ...piece.footwork import JUMP, SLIDE, STAND, Change, Landing
from ...piece.movements import Movement
from ...piece.rounding import DEGREES, STEPS, beats_in_words, roundest
from ...piece.study import Study
from ...stage.placement import METRE
from ..lower.legs import LEGS
from ..model import DEPTHS, DIRECTIONS, FREE, STANCES, LimbSigns
from ..read.travel import LONGEST
from ..stave import LimbStave
from .writer import limb_lines

_SIDES = ("left", "right")
_DEPTHS = {depth: word for word, depth in DEPTHS.items()}
_CLOSED = (("first", ""), ("fifth", "l"), ("fifth", "r"), ("third", "l"), ("third", "r"))
_DEEPEST_PLIE = 150  # Degrees.
_SAME_POSITION = 0.025  # Leg lengths between the gap of the feet and a position's, at the least.


class Timed(NamedTuple):
    """A line of a frame, with the tick on which its movement begins, if that matters."""

    words: str
    start: int | None = None

    def on(self, tick: int, last_frame: int) -> str:
        """Returns the line. It needs no length if it begins at the frame before its own."""
        if self.start is None or self.start == last_frame or not tick:
            return self.words
        return f"{self.words} for {beats_in_words(tick - self.start)}"


def timed_always(words: str, start: int, tick: int) -> Timed:
    return Timed(f"{words} for {beats_in_words(tick - start)}")


@dataclass
class _Foot:
    """One foot's level as it is to be, and as the text has it so far."""

    is_down: bool = True
    level: Level = field(default_factory=Level)
    stance: str = "flat"
    plie: float = 0.0  # In degrees.


class _Position(NamedTuple):
    """A way to write both feet, and how many millimetres it is from the gap that is wanted."""

    miss: float
    closed: str  # The words after `feet`, or "" if each foot has its own sign.
    depths: tuple[int, int]
    half_width: float  # In stave spaces.
    by: float = 0.0  # The metres of each foot from the middle, if the usual depth will not do.


class FootworkLines:
    """Goes through one Study's footwork in order."""

    def __init__(self, study: Study, gestures: list[Mapping[Movement, LimbSigns]]) -> None:
        """`gestures` are the signs of each leg."""
        self.study = study
        self.dancer = study.role.dancer
        self.stave = LimbStave.of(self.dancer, self.dancer.legs[1])
        self.feet = [_Foot(), _Foot()]
        # Millimetres by which the gap between the feet may be rounded.
        self.tolerance = (
            max(_SAME_POSITION, math.radians(study.precision) / 3) * self.dancer.leg_length
        )
        footwork = study.footwork
        self.landings = {each.tick: each for each in footwork.landings}
        self.take_offs = [each.start for each in footwork.landings if each.kind == JUMP]
        self.changes: dict[int, dict[int, Change]] = defaultdict(dict)
        for change in footwork.changes:
            self.changes[change.tick][change.foot] = change
        self.releases = {release.tick: release.foot for release in footwork.releases}
        self.gestures = [{e.tick: (e, signs) for e, signs in own.items()} for own in gestures]
        outline = study.outline
        spells = ((outline.tick_at(e.start), outline.tick_at(e.end)) for e in outline.spells)
        # A dancer gets up onto both feet, whatever the legs have done on the floor.
        self.risings = {end - 1 for start, end in spells if start < end - 1 and end <= study.last}

    def lines(self) -> Iterator[tuple[int, list[Timed]]]:
        """Yields each tick that has lines for the legs, with those lines."""
        self.study.course.begin()
        ticks = {*self.landings, *self.changes, *self.releases, *self.risings}
        for tick in sorted(ticks.union(*self.gestures)):
            if lines := self._frame(tick):
                yield tick, lines

    def _frame(self, tick: int) -> list[Timed]:
        changes = self.changes.get(tick, {})
        for foot, change in changes.items():
            self.feet[foot].level = change.level
        lifting = list(self._lifts(tick))
        lines: list[Timed] = []
        starts = {foot: change.start for foot, change in changes.items()}
        landing = self.landings.get(tick)
        if landing:
            for foot, level in landing.levels.items():
                self.feet[foot].level = level
            lines = self._landing(landing, bool(lifting), starts)
        elif tick in self.risings and not all(foot.is_down for foot in self.feet):
            self.feet = [_Foot(), _Foot()]
            return [Timed("feet first flat")]
        for foot, signs in lifting:
            was_down, self.feet[foot] = self.feet[foot].is_down, _Foot(is_down=False)
            freed = [Timed(f"{'lr'[foot]}foot {FREE}")]
            lines += self._gesture(foot, tick, was_down) if signs else freed
        return lines + self._levels(starts, landing)

    def _lifts(self, tick: int) -> Iterator[tuple[int, LimbSigns | None]]:
        """Yields each foot that has a sign off the floor here. One that is only free has None."""
        landing = self.landings.get(tick)
        for foot in (0, 1):
            if landing and foot in landing.levels:
                continue
            is_left_in_air = landing is not None and landing.kind in (JUMP, STAND)
            if tick in self.gestures[foot]:
                yield foot, self.gestures[foot][tick][1]
            elif self.feet[foot].is_down and (is_left_in_air or self.releases.get(tick) == foot):
                yield foot, None

    def _gesture(self, foot: int, tick: int, was_down: bool) -> list[Timed]:
        movement, signs = self.gestures[foot][tick]
        *knee, end = limb_lines(LEGS[foot], signs)
        # The leg that a dancer springs from cannot set off before the jump does.
        take_offs = self.take_offs[: bisect_left(self.take_offs, tick)][-1:]
        is_last_down = self.study.footwork.is_free(1 - foot, tick)
        start = max([movement.start, *take_offs * is_last_down]) if was_down else movement.start
        return [*map(Timed, knee), Timed(end, start)]

    # Landings.

    def _landing(self, landing: Landing, has_lift: bool, starts: dict[int, int]) -> list[Timed]:
        """`starts` tell when each leg's change of level begins. A closing foot's is added."""
        study = self.study
        feet = list(landing.levels)
        is_sprung = landing.kind == JUMP or not self.feet[1 - feet[0]].is_down
        if landing.kind == STAND or is_sprung:
            lines = [] if landing.kind == STAND else [self._move("jump", landing)]
            return lines + (self._both(landing, {}) if len(feet) == 2 else self._alone(feet[0]))

        position = self._nearest_position(landing)
        is_closing = landing.is_quiet or bool(position.closed) or landing.crowding > self.tolerance
        if len(feet) == 2 or (is_closing and landing.kind != SLIDE and not has_lift):
            study.course.take(landing)
            closing = Timed(f"close {'both' if len(feet) == 2 else _SIDES[feet[0]]}")
            starts |= dict.fromkeys(feet, landing.start)
            return [closing, *self._both(landing, starts)]
        return [self._move("slide" if landing.kind == SLIDE else "step", landing)]

    def _move(self, kind: str, landing: Landing) -> Timed:
        """Returns the line of a step, a slide or a jump, and notes where that leaves the feet."""
        study = self.study
        scale = study.step * cmath.rect(1, study.outline.fronts[landing.tick])
        sideways = 1.0 if kind == "jump" else SIDEWAYS
        aim = study.course.aim(landing) / scale
        words, way, direction = _way_in_words(
            aim.real + 1j * aim.imag / sideways, kind, study.slack
        )
        study.course.take(landing, scale * complex(way.real, way.imag * sideways))
        if kind == "jump":
            words = "" if direction is None else words
            return timed_always(f"jump {words}".strip(), landing.start, landing.tick)

        # Such a step leaves both legs at the level of the one that it is taken from.
        (foot,) = landing.levels
        own, standing = self.feet[foot], self.feet[1 - foot]
        own.is_down, own.stance, own.plie = True, standing.stance, standing.plie
        return timed_always(f"{kind} {_SIDES[foot]} {words}", landing.start, landing.tick)

    def _alone(self, foot: int) -> list[Timed]:
        self.feet[1 - foot].is_down = False
        own = self.feet[foot] = _Foot(level=self.feet[foot].level)
        own.stance = self._stance(foot)
        return [Timed(f"{'lr'[foot]}foot level {0.4 * foot - 0.2:g} {own.stance}")]

    def _both(self, landing: Landing, starts: Mapping[int, int]) -> list[Timed]:
        """Returns the lines of a position on both feet. `starts` tell when each leg sets off."""
        position = self._nearest_position(landing)
        self.feet = [_Foot(level=own.level) for own in self.feet]
        if position.closed:
            stance = self._stance(min(landing.levels))
            for own in self.feet:
                own.stance = stance
            return [Timed(f"feet {position.closed} {stance}", starts.get(min(landing.levels)))]
        by = f" by {position.by:g}" * bool(position.by)
        lines = []
        for foot, (own, depth) in enumerate(zip(self.feet, position.depths, strict=True)):
            own.stance = self._stance(foot)
            place = f"{_DEPTHS[depth]} {(2 * foot - 1) * position.half_width + 0.0:g} {own.stance}"
            lines.append(Timed(f"{'lr'[foot]}foot {place}{by}", starts.get(foot)))
        return lines

    def _nearest_position(self, landing: Landing) -> _Position:
        gap, dancer = landing.gap, self.dancer
        turnout = round(float(self.study.turnout_at(landing.tick)), 3)
        rise = min(round(own.level.rise) for own in self.feet)
        positions = []
        for kind, front in _CLOSED:
            ankles, yaws = closed(dancer, kind, front, turnout)
            if yaws[1] > turnout + math.radians(self.study.precision):
                continue  # It would turn the legs out farther than they are.
            if kind == "fifth" and not any(self._plie(foot) for foot in (0, 1)):
                ankles = drawn_together(dancer, ankles, yaws, rise)
            miss = abs(gap - (ankles[1] - ankles[0]) @ (1j, 0, 1))
            words = f"{kind} {_SIDES['lr'.index(front)] if front else ''}".strip()
            positions.append(_Position(miss, words, (0, 0), 0.1))

        half_foot = dancer.feet[0].length / 2
        lead = int(np.clip(round(gap.real / half_foot), -2, 2))
        exact = float(self.stave.places(np.array([[gap.imag / 2, 0, 0]]))[0, 0])
        half_width = roundest(exact, self.study.slack, (0.1, 0.05, 0.01))
        depths = (-int(lead / 2), lead - int(lead / 2))
        position = _Position(abs(gap.real - lead * half_foot), "", depths, half_width)
        if position.miss > self.tolerance:
            ahead = 1 if gap.real > 0 else -1
            by = roundest(abs(gap.real) / 2 / METRE, self.tolerance / METRE / 4, (0.1, 0.05, 0.01))
            position = _Position(0.0, "", (-ahead, ahead), half_width, min(by, 1))
        # A closed position is preferred, as it is how a dancer would name the feet.
        return (
            min(positions, default=position)
            if any(e.miss < self.tolerance for e in positions)
            else position
        )

    # Levels.

    def _stance(self, foot: int) -> str:
        """Beside a lower foot, one on pointe would be read as bearing no weight."""
        highest = min(2 if own.level.rise > 1.5 else 1 for own in self.feet if own.is_down)
        return list(STANCES)[min(int(self.feet[foot].level.rise + 0.5), highest)]

    def _plie(self, foot: int) -> float:
        degrees = math.degrees(self.feet[foot].level.bend)
        return min(roundest(degrees, self.study.precision, DEGREES[1:]), _DEEPEST_PLIE)

    def _levels(self, starts: Mapping[int, int], landing: Landing | None) -> list[Timed]:
        """Returns the lines for each standing leg whose level is not as the text has it."""
        down = [foot for foot in (0, 1) if self.feet[foot].is_down]
        wanted = {foot: (self._plie(foot), self._stance(foot)) for foot in down}
        changed = [e for e in down if wanted[e] != (self.feet[e].plie, self.feet[e].stance)]
        # A foot that steps is at its level as it lands, so it needs no time of its own.
        times = {starts.get(foot) for foot in down if foot in starts or not landing}
        is_shared = len({*wanted.values()}) == 1 and len(times) < 2
        lines = []
        for feet in [down] if is_shared and changed else [[foot] for foot in changed]:
            plie, stance = wanted[feet[0]]
            is_new_stance = any(self.feet[foot].stance != stance for foot in feet)
            keyword = "plie" if is_shared else f"{'lr'[feet[0]]}plie"
            words = f"{keyword} {plie:g}" + f" {stance}" * is_new_stance
            if is_shared and is_new_stance and not plie and not landing:
                words = f"feet stay {stance}"
            lines.append(Timed(words, next((starts[e] for e in feet if e in starts), None)))
            for foot in feet:
                self.feet[foot].plie, self.feet[foot].stance = plie, stance
        return lines


def _way_in_words(way: complex, kind: str, slack: float) -> tuple[str, complex, int | None]:
    """Returns the words for a way in natural steps, the way that they mean, and its direction.

    One direction is used if it comes near enough. Otherwise a second says how far aside it goes.
    """
    names = list(DIRECTIONS)
    longest = LONGEST[kind]
    if kind == "jump" and abs(way) <= slack:
        return "place", 0j, None
    direction = round(cmath.phase(way) / (math.pi / 4)) % 8
    if abs((way / 1j ** (direction / 2)).imag) > slack:
        direction = 2 * (round(cmath.phase(way) / (math.pi / 2)) % 4)
    heading = 1j ** (direction / 2)
    along, across = (way / heading).real, (way / heading).imag
    length = min(max(roundest(along, slack, STEPS), STEPS[-1]), longest)
    aside = min(roundest(abs(across), slack, STEPS), longest) * (abs(across) > slack)
    words = names[direction] + f" {length:g}" * bool(length != 1 or aside)
    if aside:
        words += f" {names[(direction + (2 if across > 0 else -2)) % 8]} {aside:g}"
    return words, heading * complex(length, math.copysign(aside, across)), direction
