"""When each limb follows its own signs on the floor, and when it follows the key poses.

A gesture takes its limb from the key pose, and lifts it if it was down. A change of position takes
the legs and the head back, and an arm if it needs that. An arm that has only helped on the way
goes back to its gesture. The head counts as a limb here.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from ....choreography.goals import Contraction, Direction, Goal
from ....choreography.parts import Part
from ....choreography.spans import Span
from ..agenda import Agenda, Trouble, is_twisting
from ..curves.value_curve import ValueCurve
from .itinerary import Key, Spell, is_normal
from .routes import STANDING
from .shapes import LIMB_OF

ARMS = (Part("arm", -1), Part("arm", 1))
LEGS = (Part("leg", -1), Part("leg", 1))
HEAD = Part("head")
_MOVING_PARTS = {
    "arm": ("arm", "upper-arm", "forearm"),
    "leg": ("leg", "thigh", "shin"),
    "head": ("head", "face"),
}
_SAME_TIME = 1e-6
_ARRIVED = 0.995


class Claims:
    """One limb's gestures, against what the spells need of it.

    Attributes:
        own: In a spell, 1 while it follows its own signs, and 0 while it follows the key poses.
        cancels: Goals that undo a gesture as the limb takes weight, or as the position changes.
        refused: The gestures that cannot be made, since the limb bears weight.
    """

    def __init__(
        self, limb: Part, agenda: Agenda, spells: list[Spell], twin: "Claims | None" = None
    ) -> None:
        """`twin` has the claims of the other arm or leg, if those are settled already."""
        self.limb = limb
        self._twin = twin
        goals = _in_order(agenda, limb)
        self._goals = goals
        self._starts = [goal.span.start for goal in goals]
        self._changes: list[tuple[Span, float]] = []
        self.cancels: list[Goal] = []
        self.refused: list[Goal] = []
        for spell in spells:
            self._follow(spell)
        self.own = ValueCurve(float(limb not in LEGS), is_plain=True)
        for span, value in sorted(self._changes, key=lambda change: change[0].end):
            self.own.move_to(value, span)

    def troubles(self, is_on_floor: Callable[[float], bool]) -> Iterator[Trouble]:
        """Yields a warning for each gesture that does not arrive, as the limb has other work."""
        for goal in self._goals:
            is_written = isinstance(goal, Direction) and not (goal.is_implied or is_normal(goal))
            end = goal.span.end
            is_taken = is_written and is_on_floor(end) and self._own_at(end) < _ARRIVED
            if is_taken and goal not in self.refused:
                yield Trouble(goal.span, f"the {self.limb} is needed for the floor work here")
        for goal in self.refused:
            yield Trouble(
                goal.span, f"the {self.limb} bears the weight, and cannot leave the floor"
            )

    def _follow(self, spell: Spell) -> None:
        first = spell.keys[0]
        self._is_gesturing = self._has_gesture_before(first.time)
        if not spell.begins_standing:
            starting = self._goals[: bisect_left(self._starts, 0)]
            self._is_gesturing = bool(starting) and not is_normal(starting[-1])
            self._is_gesturing &= not self._bears(first)
            self._is_gesturing |= first.way.node.is_signed
            self._changes.append((Span.at_start(), float(self._is_gesturing)))
        for before, key in pairwise(spell.keys):
            if key.way.node.is_signed:
                self._is_gesturing = True
                self._changes += [(Span(before.time, key.time), 1.0)] * (
                    not before.way.node.is_signed
                )
            elif key.is_held:
                self._in_hold(max(before.time, 0), key)
            else:
                self._on_the_way(Span(before.time, key.time), key)

    def _has_gesture_before(self, time: float) -> bool:
        earlier = bisect_left(self._starts, time - _SAME_TIME)
        return self.limb in ARMS and earlier > 0 and not is_normal(self._goals[earlier - 1])

    def _has_any_before(self, time: float) -> bool:
        return bool(self._starts) and self._starts[0] < time

    def _begun_in(self, start: float, end: float) -> list[Goal]:
        first = bisect_left(self._starts, start - _SAME_TIME)
        return self._goals[first : bisect_left(self._starts, end - _SAME_TIME)]

    def _in_hold(self, start: float, key: Key) -> None:
        for goal in self._begun_in(start, key.time):
            if is_normal(goal):
                self._is_gesturing = False
            elif self._is_last_support(key, goal):
                self.refused.append(goal)
                continue
            else:
                self._is_gesturing = True
            self._changes.append((goal.span, float(self._is_gesturing)))

    def _on_the_way(self, span: Span, key: Key) -> None:
        """A gesture that is written for the same time as a move is there by the end of both."""
        during = self._begun_in(key.move.start, key.time)
        if during:
            self._is_gesturing = not is_normal(during[-1])
        elif self.limb not in ARMS and not key.way.turn:
            self._cancel(span)
        if self._bears(key) and not key.is_passing and key.way.node != STANDING:
            self.refused += [goal for goal in during if not is_normal(goal)]
            self._cancel(span)

        is_down = any(LIMB_OF.get(support) == self.limb for support in key.pose.planted)
        is_shaped = key.pose.shapes_arms if self.limb in ARMS else key.way.node.side != 0
        is_needed = self._bears(key) or (key.is_passing and (is_down or is_shaped))
        if key.way.node == STANDING:
            # The stand-in's arms and head are as their signs have them, and its legs stand.
            self._changes.append((span, float(self.limb not in LEGS)))
        else:
            self._changes.append((span, float(self._is_gesturing and not is_needed)))

    def _cancel(self, span: Span) -> None:
        if self._is_gesturing or (self.limb in ARMS and self._has_any_before(span.start)):
            self.cancels += [Direction(self.limb, span, None), Contraction(self.limb, span, None)]
        self._is_gesturing = False

    def _bears(self, key: Key) -> bool:
        return any(LIMB_OF.get(support) == self.limb for support in key.pose.bears)

    def _is_last_support(self, key: Key, goal: Goal) -> bool:
        """Of two arms or legs that bear weight, one must stay. The left one goes first."""
        if not self._bears(key):
            return False
        if not any(LIMB_OF.get(support) == self.limb.mirrored() for support in key.pose.bears):
            return True
        return self._twin is not None and self._twin._own_at(goal.span.end) > 0

    def _own_at(self, time: float) -> float:
        return float(self.own.at(np.array([time]))[0])


def _in_order(agenda: Agenda, limb: Part) -> list[Goal]:
    """Returns the goals that move a limb as a whole, in the order in which they begin."""
    goals = agenda.of(limb.side, *_MOVING_PARTS[limb.name])
    is_limb = limb != HEAD
    moving = [
        goal
        for goal in goals
        if not (is_limb and is_twisting(goal))
        if not (isinstance(goal, Contraction) and goal.bend is None)
    ]
    return sorted(moving, key=lambda goal: (goal.span.start, isinstance(goal, Direction)))
