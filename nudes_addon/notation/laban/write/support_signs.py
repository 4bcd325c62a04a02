"""Writes one dancer's steps, jumps, levels and turns as the signs of the support columns.

A step is written in the plain words of Labanotation wherever those come near enough. Its exact
measures are added only where they do not.
"""

import cmath
import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from ....choreography.parts import BODY, FOOT, Part
from ....choreography.supports import CURVE, Level
from ....engine.plan.footsteps.closed_positions import closed
from ....engine.plan.footsteps.footfalls import (
    SHORTEST_DOUBLE_SUPPORT,
    is_pulled_up,
    level_on_the_way,
    swing_time,
)
from ....engine.plan.footsteps.jumps import LONGEST_FLIGHT
from ....engine.plan.footsteps.stepping import AIMING_SHARE, LEAVING_SHARE
from ....engine.plan.footsteps.strides import JUMP_SCALE, LEAP_SCALE
from ...piece.footwork import JUMP, SLIDE, Change, Landing
from ...piece.model import EXACT, TICKS
from ...piece.outline import LEGS
from ...piece.rounding import DEGREES, STEPS, roundest
from ...piece.study import Study
from ...stage.placement import METRE
from ..lower.steps import PLIE, RISEN, stride_of
from ..model import DOWN, START, Sign, Way, on_tick
from ..vocabulary import SIZES
from .gesture_signs import contraction_of
from .ways import timed

_LONGEST_STEP = 2 * TICKS
_HANGING_TIME = 0.5  # Seconds in which a foot that is let go comes to hang.
_SAME_TIME = 0.03  # Seconds, in a piece that is exact. Others have more.
_SAME_LEVEL = math.radians(6)
_LOW = math.radians(20)  # A support that is bent farther than this is at low level.
# Leg lengths.
_SAME_POSITION = 0.02
_CLOSED = 0.2  # Feet that are nearer than this, and not side by side, are in a position.


class SupportSigns:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.outline = study.outline
        self.footwork = study.footwork
        self.leg_length = study.role.dancer.leg_length
        self.same_time = _SAME_TIME * math.sqrt(study.precision / EXACT)
        self._changes = [[e for e in self.footwork.changes if e.foot == foot] for foot in (0, 1)]
        self._said: set[object] = set()  # The changes and the releases that a step says already.

    def signs(self) -> Iterator[Sign]:
        signs = sorted(self._supports(), key=lambda sign: sign.beat)
        yield from (sign for sign in signs if sign.kind != "step")
        for foot in FOOT:
            yield from _one_at_a_time([e for e in signs if e.kind == "step" and e.part == foot])
        yield from self._turns()

    def _supports(self) -> Iterator[Sign]:
        self.study.course.begin()
        landings = self.footwork.landings
        for before, landing, following in zip(
            [None, *landings], landings, [*landings[1:], None], strict=False
        ):
            yield from self._landing(before, landing, following)
        for change in self.footwork.changes:
            if change not in self._said:
                sign = self._at_level(change.foot, change.level)
                yield timed(replace(sign, words=sign.words | {"stay"}), change.start, change.tick)
        for foot, tick in self.footwork.releases:
            if (foot, tick) not in self._said:
                yield self._hanging(foot, tick)

    def _seconds(self, tick: int) -> float:
        """A foot may set off before the dance begins."""
        seconds = self.outline.seconds
        return float(seconds[min(tick, len(seconds) - 1)] if tick >= 0 else -seconds[-tick])

    def _hanging(self, foot: int, tick: int) -> Sign:
        end = min(self.outline.tick_at(self._seconds(tick) + _HANGING_TIME), self.study.last)
        movements = self.study.movements[LEGS[foot]]
        gesture = bisect_right(movements, (tick, 0))
        end = min(
            end, self.footwork.free_until(foot, tick), *(e.start for e in movements[gesture:][:1])
        )
        return timed(Sign("points", LEGS[foot], ways=(DOWN,)), tick, max(end, tick + 1))

    def _at_level(self, foot: int, level: Level) -> Sign:
        """Returns a step in place."""
        precision = 1.5 * self.study.precision
        is_high = level.rise > 0.8
        words = {"toe"} if level.rise > 1.5 else {"ball"} if 0.3 < level.rise <= 0.8 else set()
        height = 1 if is_high else -(level.bend > _LOW)
        usual = PLIE if height < 0 else 0.0
        amount = None
        if abs(level.bend - usual) > math.radians(precision):
            amount = contraction_of(level.bend, precision / 1.5)
        return Sign(
            "step", FOOT[foot], ways=(Way.of(None, height),), amount=amount, words=frozenset(words)
        )

    def _landing(
        self, before: Landing | None, landing: Landing, following: Landing | None
    ) -> Iterator[Sign]:
        feet = list(landing.levels)
        apart = self._apart(landing)
        if before is None:
            for foot, level in landing.levels.items():
                yield self._placed(
                    self._at_level(foot, level), apart if len(feet) == 2 else None
                ).at(START)
            return
        if landing.kind == SLIDE and len(feet) == 2:
            self.study.course.take(landing)
            for foot, level in landing.levels.items():
                sign = self._placed(self._at_level(foot, level), apart)
                start = max(landing.start, before.tick + 1) if before.tick else landing.start
                self._said |= {e for e in self._changes[foot] if start < e.tick <= landing.tick}
                yield timed(
                    replace(sign, words=sign.words | {"sliding"}),
                    min(start, landing.tick - 1),
                    landing.tick,
                )
            return

        end, levels = self._settling(landing, following)
        signs = [self._at_level(foot, level) for foot, level in levels.items()]
        if landing.kind == JUMP:
            is_long = self._seconds(landing.tick) - self._seconds(landing.start) > LONGEST_FLIGHT
            yield timed(
                Sign("jump", words=frozenset(["soaring"] * is_long)), landing.start, landing.tick
            )
            apart = apart if len(feet) == 2 else None
            scale = 1.0 if apart else JUMP_SCALE if len(feet) == 2 else LEAP_SCALE
            signs = self._aimed([self._placed(e, apart) for e in signs], landing, end, scale)
        elif landing.kind != SLIDE and self._is_closing(landing):
            self.study.course.take(landing)
            turned = cmath.rect(1, self.outline.fronts[landing.tick]) / self._aim_of(landing, end)
            apart = self._apart(landing._replace(gap=landing.gap * turned))
            signs = [self._swung(self._placed(signs[0], apart), before, landing, end)]
        else:
            (sign,) = self._aimed(signs, landing, end, 1.0)
            if landing.kind == SLIDE:
                sign = replace(sign, words=sign.words | {"sliding"})
            signs = [self._swung(sign, before, landing, end)]
        yield from (sign.at(landing.tick / TICKS, (end - landing.tick) / TICKS) for sign in signs)
        if landing.kind != JUMP and self._is_other_held(landing, end):
            yield Sign("hold", FOOT[1 - feet[0]]).at(landing.tick / TICKS, 0)

    def _settling(
        self, landing: Landing, following: Landing | None
    ) -> tuple[int, dict[int, Level]]:
        """Returns the tick on which a step's sign ends, and the levels reached by then."""
        tick = landing.tick
        limit = min(self.study.last, tick + _LONGEST_STEP)
        if following:
            is_next_early = following.kind == JUMP or len(following.levels) == 2
            limit = min(limit, following.start if is_next_early else following.tick)
        coming = {foot: self._next_change(foot, tick) for foot in landing.levels}
        other = self.outline.levels[1 - min(landing.levels)][tick]
        old = Level() if landing.kind == JUMP else other or Level()

        tolerance = _SAME_LEVEL + math.radians(self.study.precision)

        def suits(foot: int, level: Level) -> bool:
            landed = landing.levels[foot]
            if is_pulled_up(level) and landed == level and landing.kind != JUMP:
                return True
            passing = level_on_the_way(old, level)
            return abs(passing.bend - landed.bend) + abs(passing.rise - landed.rise) / 3 < tolerance

        merged = [
            e for foot, e in coming.items() if e and e.start <= tick + 1 and suits(foot, e.level)
        ]
        if (
            len(merged) == len(coming)
            and len({e.tick for e in merged}) == 1
            and merged[0].tick <= limit
        ):
            self._said.update(merged)
            return merged[0].tick, {e.foot: e.level for e in merged}
        if not all(suits(foot, level) for foot, level in landing.levels.items()):
            limit = tick
        for foot, change in coming.items():
            limit = min(limit, change.start if change else limit)
            limit = min(limit, self.footwork.next_lift(foot, tick))
        return max(limit, tick + (landing.kind == JUMP)), landing.levels

    def _next_change(self, foot: int, tick: int) -> Change | None:
        changes = self._changes[foot]
        coming = bisect_right(changes, tick, key=lambda change: change.tick)
        return changes[coming] if coming < len(changes) else None

    def _is_closing(self, landing: Landing) -> bool:
        is_crowded = landing.crowding > _SAME_POSITION * self.leg_length
        return landing.is_quiet or is_crowded or self._apart(landing) is None

    def _apart(self, landing: Landing) -> complex | None:
        """Returns the metres from the left foot to the right, or None for first position."""
        turnout = round(float(self.study.turnout_at(landing.tick)), 3)
        ankles, _ = closed(self.study.role.dancer, "first", "", turnout)
        tolerance = max(_SAME_POSITION, math.radians(self.study.precision) / 3) * self.leg_length
        if abs(landing.gap - 2j * ankles[1, 0]) < tolerance:
            return None
        gap, tolerance = landing.gap / METRE, tolerance / METRE / 3
        return complex(
            *(roundest(each, tolerance, (0.1, 0.05, 0.01)) for each in (gap.real, gap.imag))
        )

    def _placed(self, sign: Sign, apart: complex | None) -> Sign:
        """A foot that closes in front of the other, or behind it, has a pin as well."""
        is_crossed = (
            apart
            and abs(apart.imag) < abs(apart.real)
            and METRE * abs(apart) < _CLOSED * self.leg_length
        )
        pin = 180.0 * (sign.part.side * apart.real < 0) if apart and is_crossed else None
        return replace(sign, apart=apart, pin=pin)

    def _aim_of(self, landing: Landing, end: int) -> complex:
        """Returns the front that a step goes by. In a turn, it is taken just after landing."""
        share = AIMING_SHARE * (len(landing.levels) == 1)
        before, part = divmod(landing.tick + share * (end - landing.tick), 1)
        fronts = self.outline.fronts[int(before) : int(before) + 2]
        return cmath.rect(1, fronts[0] + part * (fronts[-1] - fronts[0]))

    def _aimed(self, signs: list[Sign], landing: Landing, end: int, scale: float) -> list[Sign]:
        """Gives steps their direction and size. The engine takes them `scale` times as far."""
        study = self.study
        step = scale * study.step * self._aim_of(landing, end)
        aim = study.course.aim(landing) / step
        slack = study.slack / scale
        if abs(aim) <= slack and landing.kind == JUMP:
            study.course.take(landing, 0j)
            return signs
        degrees = roundest(
            math.degrees(cmath.phase(aim)), math.degrees(slack / (abs(aim) + 1e-9)), DEGREES
        )
        heading = Way(degrees % 360).over_floor
        natural = abs(stride_of(heading, self._seconds(end) - self._seconds(landing.tick)))
        natural *= RISEN if len(signs) == 1 and signs[0].ways[0].level == 1 else 1
        word = min(("", *SIZES), key=lambda each: abs(natural * SIZES.get(each, 1) - abs(aim)))
        length, size = natural * SIZES.get(word, 1), None
        if abs(length - abs(aim)) > slack:
            word, length = "", min(max(roundest(abs(aim), slack, STEPS), STEPS[-1]), 6)
            size = length
        study.course.take(landing, step * heading * length)
        return [
            replace(
                sign,
                ways=(Way.of(degrees % 360, sign.ways[0].level),),
                words=sign.words | ({word} - {""}),
                size=size,
            )
            for sign in signs
        ]

    def _swung(self, sign: Sign, before: Landing, landing: Landing, end: int) -> Sign:
        """Gives a step the time for its swing, unless it would take about that long by itself."""
        (foot,) = landing.levels
        due = self._seconds(landing.tick)
        given = due - self._seconds(landing.start)
        if self.footwork.is_free(foot, landing.tick - 1):
            is_usual = abs(given - 0.35) < 0.15 + self.same_time
        else:
            earliest = self._seconds(before.tick) + SHORTEST_DOUBLE_SUPPORT if before.tick else -1
            wanted, usual = (
                max(due - swing_time(e), earliest) for e in (given, self._seconds(end) - due)
            )
            is_usual = abs(wanted - usual) < self.same_time and sign.ways[0].azimuth is not None
        is_usual &= end > landing.tick and landing.kind != SLIDE
        if is_usual and not is_pulled_up(landing.levels[foot]):
            return sign
        return replace(sign, swing=on_tick((landing.tick - landing.start) / TICKS))

    def _is_other_held(self, landing: Landing, end: int) -> bool:
        """Tells whether the other foot stays down for longer than a step would let it."""
        other = 1 - min(landing.levels)
        lift = self.footwork.next_lift(other, landing.tick - 1)
        due = self._seconds(landing.tick)
        usual = due + max(LEAVING_SHARE * (self._seconds(end) - due), SHORTEST_DOUBLE_SUPPORT)
        tolerance = self.same_time + (self._seconds(landing.tick + 1) - due) / 2
        if abs(self._seconds(lift) - usual) < tolerance:
            self._said.add((other, lift))
        return self._seconds(lift) > usual + tolerance

    def _turns(self) -> Iterator[Sign]:
        if front := round(math.degrees(self.study.role.dance.front) % 360, 1) % 360:
            yield Sign("front", amount=front).at(START)
        for start, tick, degrees, kind in self.study.swivels:
            sign = Sign("curve", amount=degrees)
            if kind != CURVE:
                # On two feet, a plain turn might take a step of its own.
                is_on_one = any(self.footwork.is_free(foot, start - 2) for foot in (0, 1))
                sign = Sign("turn", Part("foot"), amount=degrees)
                if not is_on_one:
                    sign = replace(sign, part=BODY, words=frozenset({"swivel"}))
            yield timed(sign, start, tick)


def _one_at_a_time(steps: list[Sign]) -> list[Sign]:
    """Shortens or delays the signs in one support column, so that none overlaps the next."""
    column: list[Sign] = []
    for sign in steps:
        before = column[-1] if column else None
        if before is None or before.end <= sign.beat or before.is_start:
            column.append(sign)
            continue
        beat = max(sign.beat, on_tick(before.beat + 1 / TICKS))
        if beat < sign.end:
            column[-1:] = before.at(before.beat, beat - before.beat), sign.at(beat, sign.end - beat)
        elif "stay" in before.words:
            column[-1] = sign
    return column
