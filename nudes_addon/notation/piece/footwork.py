"""An outline's footwork as a notator counts it: landings, changes of level, lifts and turns.

Throughout, a `foot` is 0 for the left and 1 for the right, and times are ticks.
"""

import cmath
import math
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeAlias

from ...choreography.floor import ROLL
from ...choreography.parts import FOOT
from ...choreography.supports import Level, Placing
from ...engine.plan.footsteps.footfalls import SHORTEST_DOUBLE_SUPPORT, pace_for, swing_time
from ...engine.plan.footsteps.footwork import Stance, StanceChange
from ...engine.plan.footsteps.free_legs import FreePhase, free_phases
from .model import tick_of
from .outline import Outline

STAND, STEP, SLIDE, JUMP = "stand", "step", "slide", "jump"

# Seconds.
_SAME_MOMENT = 0.02
_LONGEST_SWING = 0.8  # A foot that is up for longer was lifted for more than its step.
_LATE_SWING = 0.5  # In this it comes down at last.
_PROMPT = 0.3  # A gesture that begins so soon after a lift is what the foot lifts for.


# By their start and their end in seconds, the slides of one foot or both, each with its level.
_Slides: TypeAlias = dict[tuple[float, float], dict[int, "Change"]]


class Landing(NamedTuple):
    """One foot or both come to a new place.

    Attributes:
        kind: STEP, SLIDE or JUMP, or STAND for the starting position.
        start: When the foot sets off, or a jump leaves the floor.
        tick: When it is there.
        levels: The level of each foot that arrives, by foot.
        place: The middle of those feet's ankles, in millimetres in the room.
        origins: The feet that it is measured from.
        travel: How far it takes the weight in the room, as a step's length counts that.
        gap: From the left ankle to the right one then, against the front, if both are down.
        is_quiet: Whether it is only a change of position, which takes the weight nowhere.
        crowding: The millimetres by which a plain step would be moved, to clear the other foot.
    """

    kind: str
    start: int
    tick: int
    levels: dict[int, Level]
    place: complex
    origins: tuple[int, ...] = ()
    travel: complex = 0j
    gap: complex = 0j
    is_quiet: bool = False
    crowding: float = 0.0


class Change(NamedTuple):
    """A foot that stays down rises, or its knee bends or stretches."""

    foot: int
    start: int
    tick: int
    level: Level


class Release(NamedTuple):
    """A foot comes off the floor, though it has no gesture to make, nor a step just yet."""

    foot: int
    tick: int


class Swivel(NamedTuple):
    """A change of front, in degrees to the right. Its `kind` is that of a Turn."""

    start: int
    tick: int
    degrees: float
    kind: str


class Footwork:
    """Each list is in the order of its ticks.

    Attributes:
        landings: The first is the starting position.
        free: For each foot, the first and the last tick of each time in which it can gesture.
        lifts: For each foot, the ticks on which it leaves the floor.
    """

    def __init__(self, outline: Outline, edges: Collection[int] = (), inward: int = 0) -> None:
        """A landing on one of the `edges` is moved by `inward` ticks, to be inside its passage."""
        self._outline = outline
        self._edges = edges
        self._inward = inward
        self._stances = [[e for e in own if not e.is_before_start] for own in outline.stances]
        self._phases = [
            {phase.land: phase for phase in free_phases(own, outline.gestures(foot))}
            for foot, own in enumerate(outline.stances)
        ]
        self._ticks: dict[Stance, int] = {}
        self.landings = [self._starting_position()]
        self._add_landings()
        self.changes: list[Change] = []
        self.releases: list[Release] = []
        self.free: list[list[tuple[int, int]]] = [[], []]
        self.lifts: list[list[int]] = [[], []]
        slides: _Slides = {}
        for foot, stances in enumerate(outline.stances):
            for stance, following in zip(stances, [*stances[1:], None], strict=True):
                self._add_stay(foot, stance, following, slides)
        self._add_slides(slides)
        self.landings.sort(key=lambda landing: landing.tick)
        self.changes.sort(key=lambda change: change.tick)
        self.releases.sort(key=lambda release: release.tick)

    def is_free(self, foot: int, tick: int) -> bool:
        """Tells whether a gesture of that leg can arrive on this tick."""
        begun = bisect_right(self.free[foot], (tick, math.inf))
        return begun > 0 and tick <= self.free[foot][begun - 1][1]

    def free_until(self, foot: int, tick: int) -> int:
        """Returns the last tick of the time in which that leg is free, which this one is in."""
        return self.free[foot][bisect_right(self.free[foot], (tick, math.inf)) - 1][1]

    def has_landed(self, foot: int, first: int, last: int) -> bool:
        """Tells whether that foot has been down between two of its gestures."""
        begun = [bisect_right(self.free[foot], (tick, math.inf)) for tick in (first, last)]
        return begun[0] != begun[1]

    def next_lift(self, foot: int, tick: int) -> int:
        """Returns the next tick on which that foot leaves the floor, or one past them all."""
        lifts = self.lifts[foot]
        coming = bisect_right(lifts, tick)
        return lifts[coming] if coming < len(lifts) else len(self._outline.seconds)

    def _last_stance(self, foot: int, time: float) -> Stance | None:
        stances = self._stances[foot]
        landed = bisect_right(stances, time, key=lambda stance: stance.land)
        return stances[landed - 1] if landed else None

    def _gap(self, stances: list[Stance], time: float, tick: int) -> complex:
        left, right = (self._outline.ankle(e, time) for e in sorted(stances, key=lambda e: e.side))
        return (right - left) / cmath.rect(1, self._outline.fronts[tick])

    def _starting_position(self) -> Landing:
        """A dance that opens in the air is written to spring from both feet at once."""
        outline = self._outline
        stances = [own[0] for own in self._stances if own and own[0].land < -1]
        self._ticks |= dict.fromkeys(stances, 0)
        if not stances:
            return Landing(STAND, 0, 0, {0: Level(), 1: Level()}, outline.dance.starting_place)
        place = sum(outline.ankle(stance, 0) for stance in stances) / len(stances)
        gap = self._gap(stances, 0, 0) if len(stances) == 2 else 0j
        return Landing(STAND, 0, 0, {e.side: e.level for e in stances}, place, gap=gap)

    def _add_landings(self) -> None:
        outline = self._outline
        coming = [e for own in self._stances for e in own if e not in self._ticks]
        coming.sort(key=lambda stance: stance.land)
        for stance, following in zip(coming, [*coming[1:], None], strict=False):
            if stance in self._ticks or outline.covers(stance.land):
                continue
            tick = outline.tick_at(stance.land)
            tick += self._inward * (tick in self._edges)
            tick = min(max(tick, self.landings[-1].tick + 1), len(outline.seconds) - 1)
            other = self._last_stance(1 - stance.side, stance.land - 1e-6)
            if other and other.lift > stance.land - _SAME_MOMENT:
                stances = [stance]
                self.landings.append(self._step(stance, other, tick))
            else:
                is_with = following and following.land < stance.land + _SAME_MOMENT
                stances = [stance, following] if following and is_with else [stance]
                self.landings.append(self._jump(stances, tick))
            self._ticks |= dict.fromkeys(stances, tick)

    def _step(self, stance: Stance, other: Stance, tick: int) -> Landing:
        outline, time = self._outline, stance.land
        place = outline.ankle(stance, time)
        width = 2 * outline.work.strides.walking_offset(2 * stance.side - 1)
        travel = place - outline.ankle(other, time) - width * cmath.rect(1, outline.fronts[tick])
        start = min(self._setting_off(stance, other), tick - 1)
        gap = self._gap([stance, other], time, tick)
        levels = {stance.side: stance.level}
        own_gap = gap if stance.side else -gap
        cleared = outline.work.strides.clear_gap(own_gap, Placing(FOOT[stance.side], own_gap))
        landing = Landing(STEP, start, tick, levels, place, (other.side,), travel, gap)
        return landing._replace(is_quiet=stance.lands_quietly, crowding=abs(cleared - own_gap))

    def _setting_off(self, stance: Stance, other: Stance) -> int:
        """Returns the start of the time that a step must be given, to swing as this one does."""
        before = self._last_stance(stance.side, stance.land - 1e-6)
        lift = before.lift if before else -math.inf
        phase = self._phases[stance.side].get(stance.land)
        # A gesture that is not over before the landing is not written, and so lifts no foot.
        if phase and (phase.last_goal_end is None or self._has_gesture(stance, lift)):
            return self._outline.tick_at(phase.gesture_end)
        if stance.swing_start is not None and not self._outline.work.given_supports:
            return self._signed_tick(stance.swing_start)
        if stance.land - lift > _LONGEST_SWING:
            return self._signed_tick(stance.land - _LATE_SWING)
        if stance.lands_quietly:
            return self._signed_tick(lift)
        # Most steps simply take the time since the one before.
        usual = max(
            stance.land - swing_time(stance.land - other.land), other.land + SHORTEST_DOUBLE_SUPPORT
        )
        if other.land >= 0 and abs(usual - lift) < 2 * _SAME_MOMENT:
            return self._ticks.get(other, 0)
        return self._signed_tick(stance.land - pace_for(stance.land - lift))

    def _has_gesture(self, stance: Stance, lift: float) -> bool:
        """Tells whether one is over between the foot's last lift and this landing."""
        gestures = self._outline.gestures(stance.side)
        first = bisect_left(gestures, lift, key=lambda goal: goal.span.end)
        landing = self._outline.tick_at(stance.land)
        return any(self._outline.tick_at(e.span.end) < landing for e in gestures[first : first + 1])

    def _signed_tick(self, time: float) -> int:
        """A foot may set off before the dance begins."""
        return self._outline.tick_at(time) if time >= 0 else -self._outline.tick_at(-time)

    def _jump(self, stances: list[Stance], tick: int) -> Landing:
        outline, time = self._outline, stances[0].land
        left = [each for foot in (0, 1) if (each := self._last_stance(foot, time - 1e-6))]
        take_off = max((each.lift for each in left), default=0.0)
        springing = [each for each in left if each.lift > take_off - _SAME_MOMENT]
        place = sum(outline.ankle(each, time) for each in stances) / len(stances)
        origins = [outline.ankle(each, take_off) for each in springing] or [self.landings[0].place]
        start = min(
            max(outline.tick_at(outline.written_take_off(take_off)), self.landings[-1].tick),
            tick - 1,
        )
        return Landing(
            JUMP,
            start,
            tick,
            {each.side: each.level for each in stances},
            place,
            tuple(each.side for each in springing) or (0, 1),
            place - sum(origins) / len(origins),
            self._gap(stances, time, tick) if len(stances) == 2 else 0j,
        )

    def _add_stay(
        self,
        foot: int,
        stance: Stance,
        following: Stance | None,
        slides: _Slides,
    ) -> None:
        """Adds what a foot does from one landing to the next. Its slides go into `slides`."""
        outline = self._outline
        landed = self._ticks.get(stance, outline.tick_at(stance.land))
        next_landing = len(outline.seconds)
        if following:
            next_landing = self._ticks.get(following, outline.tick_at(following.land))
        last = next_landing - 1
        if stance.lift < math.inf:
            lift = 0 if stance.is_before_start else max(outline.tick_at(stance.lift), landed + 1)
            self.lifts[foot].append(lift)
            is_released = self._is_released(stance, following) and lift < next_landing
            if is_released:
                self.releases.append(Release(foot, lift))
            if is_released or self._has_gestures(foot, following):
                self.free[foot].append((lift, last))
                last = lift - 1
        for change in _merged(stance.changes):
            start = max(outline.tick_at(change.start), landed)
            tick = min(max(outline.tick_at(change.end), start + 1), last)
            if outline.covers(change.start) or change.start >= stance.lift or tick <= start:
                continue
            counted = Change(foot, start, tick, change.level)
            if change.ball is None:
                self.changes.append(counted)
            else:
                slides.setdefault((change.start, change.end), {})[foot] = counted

    def _phase(self, foot: int, following: Stance | None) -> FreePhase | None:
        return self._phases[foot].get(following.land if following else math.inf)

    def _has_gestures(self, foot: int, following: Stance | None) -> bool:
        phase = self._phase(foot, following)
        return phase is not None and phase.last_goal_end is not None

    def _is_released(self, stance: Stance, following: Stance | None) -> bool:
        other = self._last_stance(1 - stance.side, stance.lift)
        if stance.is_before_start or not other or other.lift < stance.lift + _SAME_MOMENT:
            return False
        if self._outline.covers(stance.lift):
            return False
        gestures = self._outline.gestures(stance.side)
        coming = bisect_left(gestures, stance.lift + _SAME_MOMENT, key=lambda goal: goal.span.end)
        land = following.land if following else math.inf
        if any(
            e.span.start < min(stance.lift + _PROMPT, land) for e in gestures[coming : coming + 1]
        ):
            return False
        if following is None or other.lift < land - _SAME_MOMENT:
            return True
        is_slow_closing = following.lands_quietly and not self._phase(stance.side, following)
        return land - stance.lift > _LONGEST_SWING and not is_slow_closing

    def _add_slides(self, slides: _Slides) -> None:
        outline = self._outline
        taken = {landing.tick for landing in self.landings}
        for (_, time), sliding in slides.items():
            levels = {foot: change.level for foot, change in sliding.items()}
            _, start, tick, _ = min(sliding.values(), key=lambda change: change.tick)
            stances = [self._last_stance(foot, time - _SAME_MOMENT) for foot in (0, 1)]
            down = [each for each in stances if each and each.lift > time - _SAME_MOMENT]
            if tick in taken or len(down) < 2:
                self.changes += [Change(foot, start, tick, level) for foot, level in levels.items()]
                continue
            taken.add(tick)
            ankles = [outline.ankle(stance, time) for stance in down]
            place = sum(ankles[foot] for foot in levels) / len(levels)
            foot = min(levels)
            width = 2 * outline.work.strides.walking_offset(2 * foot - 1)
            travel = place - ankles[1 - foot] - width * cmath.rect(1, outline.fronts[tick])
            gap = self._gap(down, time, tick)
            self.landings.append(
                Landing(SLIDE, start, tick, levels, place, (1 - foot,), travel, gap)
            )


def _merged(changes: list[StanceChange]) -> list[StanceChange]:
    """A slide that goes round with a turn is planned in many pieces, and is one to a notator."""
    merged: list[StanceChange] = []
    for change in changes:
        before = merged[-1] if merged else None
        goes_on = before and before.ball is not None and change.ball is not None
        if before and goes_on and change.level == before.level and change.start < before.end + 1e-6:
            merged[-1] = change._replace(start=before.start)
        else:
            merged.append(change)
    return merged


def swivels_of(outline: Outline) -> Iterator[Swivel]:
    """Yields the turns. Those that end together are one, and a roll on the floor is none."""
    rolls = {outline.tick_at(e.span.end) for e in outline.floor_moves if e.kind == ROLL}
    by_end: dict[int, Swivel] = {}
    for span, angle, kind in outline.dance.turns:
        tick = max(tick_of(span.end), 1)
        is_roll = tick in rolls and outline.is_on_floor[min(tick, len(outline.seconds) - 1)]
        if not is_roll:
            before = by_end.get(tick, Swivel(tick - 1, tick, 0.0, kind))
            start = min(tick_of(span.start), before.start)
            by_end[tick] = Swivel(start, tick, before.degrees + math.degrees(angle), before.kind)
    # Each is rounded so that their sum is, too.
    exact = written = 0.0
    for _, swivel in sorted(by_end.items()):
        exact += swivel.degrees
        degrees = round(2 * (exact - written)) / 2
        if abs(degrees) > 4:
            written += degrees
            yield swivel._replace(degrees=degrees)
