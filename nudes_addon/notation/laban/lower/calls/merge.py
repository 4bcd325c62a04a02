"""Puts the events of a staff's calls into its Choreography."""

import math
from collections.abc import Iterator
from dataclasses import replace

from .....choreography.goals import Revolution
from .....choreography.model import Choreography
from .....choreography.spans import Span
from .....problems import NudesError
from ....benesh.read.step_calls import stance_of
from ....text.words import Reporter
from ...model import CALLS, TUMBLES, Sign, Staff
from ..choreography import lower_score
from ..efforts import EffortTimeline
from .joins import Joins, SpanIndex
from .standing import SLACK, Standing, limb_of
from .staves import Called, CallStaves, Venue

_FOOTWORK = ("step", "jump", "turn", "curve", "floor", *TUMBLES)
_LEGS = ("lleg", "rleg")


def add_calls(
    dance: Choreography, signs: list[Sign], venue: Venue, reporter: Reporter
) -> dict[float, int]:
    """Adds the calls among a staff's danced signs to the dance that its other signs have given.

    Returns:
        The line of each moment of the called steps, by its beat.
    """
    groups = list(_call_groups(signs))
    if not groups:
        return {}
    merger = _Merger(dance, signs, venue, reporter)
    for group in groups:
        try:
            merger.add(group)
        except NudesError as error:
            reporter.keep(error, group[0].line)
        if reporter.errors:  # There is no telling how the dancer stands for the calls after it.
            return {}
    merger.joins.finish(merger.footwork_ends)
    return merger.moments


def called_turns(venue: Venue, staff: Staff) -> list[Sign]:
    """Returns the staff's `do` signs that turn the dancer, with the degrees as their amounts.

    Only a later front sign needs them. They are found by dancing the footwork as it is written.
    """
    calls = [sign for sign in staff.signs if sign.kind == "do"]
    fronts = [sign for sign in staff.signs if sign.kind == "front" and sign.beat > 0]
    if not (calls and fronts):
        return []
    footwork = [
        sign
        for sign in staff.signs
        if _is_footwork(sign)
        or sign.kind in ("hold", *CALLS)
        or (sign.kind == "front" and sign.beat <= 0)
    ]
    alone = replace(venue.score, staffs=[replace(staff, signs=footwork)], repeats=[])
    unheard = Reporter(alone.source)
    (dance,), (signs,) = lower_score(alone, alone.time, unheard, [[]])
    written = len(dance.turns)
    add_calls(dance, signs, venue._replace(score=alone), unheard)
    return [
        Sign("do", amount=math.degrees(angle)).at(span.start, span.lasting)
        for span, angle, _ in dance.turns[written:]
    ]


def _is_footwork(sign: Sign) -> bool:
    is_leg_gesture = sign.kind == "points" and sign.part.name in ("leg", "thigh")
    return is_leg_gesture or sign.kind in _FOOTWORK


def _call_groups(signs: list[Sign]) -> Iterator[list[Sign]]:
    """Yields each `do`, and together the positions of one time, or all the calls of the start."""
    groups: dict[object, list[Sign]] = {}
    for number, sign in enumerate(signs):
        if sign.kind in CALLS:
            is_alone = sign.kind == "do" and not sign.is_start
            groups.setdefault(number if is_alone else (sign.beat, sign.length), []).append(sign)
    yield from groups.values()


class _Merger:
    """Adds one staff's calls, which must come in order.

    Attributes:
        own_footwork: When the staff's other signs move the legs.
        busy: The last call that has moved the legs.
        footwork_ends: The beat on which each such call has ended.
        moments: The line of each frame of a `do`, by its beat.
    """

    def __init__(
        self, dance: Choreography, signs: list[Sign], venue: Venue, reporter: Reporter
    ) -> None:
        self.dance = dance
        self.reporter = reporter
        self.efforts = EffortTimeline(signs)
        self.standing = Standing(dance)
        self.staves = CallStaves(venue, dance.tempo, reporter)
        self.joins = Joins(dance)
        footwork = (sign for sign in signs if _is_footwork(sign) and not sign.is_start)
        self.own_footwork = SpanIndex(Span(sign.beat, sign.end, sign.line) for sign in footwork)
        self.busy: Sign | None = None
        self.footwork_ends: list[float] = []
        self.moments: dict[float, int] = {}

    def add(self, group: list[Sign]) -> None:
        sign = group[0]
        # A position is taken on whatever the steps beside it lead to.
        before = self.standing.go_to(
            sign.end if sign.kind == "position" or sign.is_start else sign.beat
        )
        called = self.staves.dance(group, before, self.efforts.span(sign).effort)
        if called is None:
            return
        positions = [before, *(frame.position for frame in called.frames)]
        moves_legs = bool(called.dance.turns) or any(frame.move for frame in called.frames)
        moves_legs |= any(
            each.limbs[leg] != before.limbs[leg] for each in positions for leg in _LEGS
        )
        if moves_legs:
            self._check_footwork(sign, called)
        self.standing.position = positions[-1]
        if sign.is_start:
            self._add_start(called, moves_legs)
        else:
            self._add_movement(sign, called, moves_legs)

    def _check_footwork(self, sign: Sign, called: Called) -> None:
        """Refuses a call that moves the legs, if they are not free for it."""
        standing = self.standing
        is_shape_in_air = sign.kind == "position" and standing.is_in_air
        other = (
            self.own_footwork.overlapping(Span(sign.beat, sign.end)) if sign.kind == "do" else None
        )
        line = other.line if other else 0
        if self.busy and self.busy.end > sign.beat + SLACK:
            line = self.busy.line
        if line:
            message = f"this moves the legs while the sign on line {line} does"
        elif is_shape_in_air:
            return
        elif standing.hindrance:
            message = f"this cannot follow, as {standing.hindrance}; write a `step` before it"
        elif not any(called.frames[-1].position.bearing()):
            stance = stance_of(standing.position).in_words()
            message = (
                f"this leaves no foot on the floor: {stance}; is `mirror` or a `jump` missing?"
            )
        else:
            self.busy = sign
            self.footwork_ends += [] if sign.is_start else [sign.end]
            return
        self.reporter.fail(sign.line, message)

    def _add_start(self, called: Called, moves_legs: bool) -> None:
        """The staff's own signs for the starting position amend it, but for their steps."""
        own = called.dance
        goals = [goal for goal in own.goals if moves_legs or limb_of(goal.part).name != "leg"]
        if moves_legs:
            self.standing.are_legs_moved = False
        turn = math.remainder(own.front - self.standing.front, 2 * math.pi)
        if abs(turn) > math.pi / 8 + 1e-6:  # The words say which way to face.
            self.dance.front = self.standing.front = own.front
        self.dance.barre_holds += own.barre_holds
        self.dance.floor_moves += own.floor_moves
        self.joins.add(
            Span.at_start(), goals, own.contacts, own.steps if moves_legs else [], yields=False
        )

    def _add_movement(self, sign: Sign, called: Called, moves_legs: bool) -> None:
        dance, own = self.dance, called.dance
        goals = [goal for goal in own.goals if not goal.span.is_start]
        steps = [step for step in own.steps if not step.span.is_start]
        if self.standing.is_in_air:
            steps = []
        else:
            dance.flights += own.flights
            dance.elevations += own.elevations
        if moves_legs and self.standing.are_legs_moved:
            goals[:0] = _turning_out(called)
            self.standing.are_legs_moved = False
        dance.turns += own.turns
        dance.floor_moves += own.floor_moves
        self.standing.front += sum(turn.angle for turn in own.turns)
        self._add_barre_holds(sign, own)
        span = Span(sign.beat, sign.end, sign.line)
        self.joins.add(span, goals, own.contacts, steps, yields=sign.kind == "do")
        self.moments |= dict.fromkeys(called.beats, sign.line)

    def _add_barre_holds(self, sign: Sign, own: Choreography) -> None:
        """Each stave says again whether the barre is held, and so takes over from the last."""
        holds = self.dance.barre_holds
        if holds and holds[-1].span.end > sign.beat:
            holds[-1] = holds[-1]._replace(span=holds[-1].span._replace(end=sign.beat))
        for hold in own.barre_holds:
            holds.append(
                hold._replace(span=hold.span._replace(start=max(hold.span.start, sign.beat)))
            )


def _turning_out(called: Called) -> list[Revolution]:
    """Returns goals that turn the legs out, by the call's first frame, as it takes them to be."""
    return [
        goal._replace(span=Span(called.beats[0], called.beats[1], goal.span.line))
        for goal in called.dance.goals
        if isinstance(goal, Revolution) and goal.span.is_start and goal.part.name == "leg"
    ]
