"""A dancer's goals, sorted for the joints that carry them out. Times are in seconds."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...choreography.goals import Direction, Goal, Path, Revolution
from ...choreography.parts import LEG_PARTS
from ...choreography.spans import Span


class Trouble(NamedTuple):
    """Something that is not danced as it is written."""

    span: Span
    message: str


class Agenda:
    def __init__(self, goals: Iterable[Goal]) -> None:
        self.goals: list[Goal] = [
            e for goal in goals for e in (goal.directions() if isinstance(goal, Path) else [goal])
        ]
        self.goals.sort(key=lambda goal: goal.span.end)
        self._by_side: dict[int, list[Goal]] = defaultdict(list)
        for goal in self.goals:
            self._by_side[goal.part.side].append(goal)
        # The moments at which goals begin and end. The starting position is seen at beat 0.
        self.marks = np.unique(
            np.clip([0.0, *(t for e in self.goals for t in e.span[:2])], 0, None)
        )

    def of(self, side: int, *names: str) -> list[Goal]:
        """Those parts' goals, in the order in which they end."""
        return [goal for goal in self._by_side[side] if goal.part.name in names]

    def ending_in(self, start: float, end: float) -> list[Goal]:
        """The starting position's are taken to end at 0."""

        def time(goal: Goal) -> float:
            return max(goal.span.end, 0)

        return self.goals[
            bisect_left(self.goals, start, key=time) : bisect_right(self.goals, end, key=time)
        ]

    def freeing(self, side: int) -> list[Goal]:
        """Those that take a leg off the floor."""
        return [
            goal
            for goal in self.of(side, *LEG_PARTS[:3])
            if isinstance(goal, Direction)
            or (isinstance(goal, Revolution) and not goal.is_about_itself)
        ]


def is_twisting(goal: Goal) -> bool:
    """Whether it turns a part about its own length."""
    return isinstance(goal, Revolution) and goal.is_about_itself


def is_aiming(goal: Goal) -> bool:
    """Whether it points a part somewhere, and does not shift its end."""
    return isinstance(goal, Direction) and not goal.is_movement
