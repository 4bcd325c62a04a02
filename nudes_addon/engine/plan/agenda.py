"""A dancer's goals, sorted for the joints that carry them out, and warnings of those not met."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...choreography.goals import Direction, Goal, Path, Revolution
from ...choreography.spans import Span

# A goal that is missed by more than this angle gets a warning.
_NOTICEABLE_MISS = math.radians(2)


class Trouble(NamedTuple):
    """A warning that something is not danced as it is written. Its span has the source line."""

    span: Span
    message: str


def shortfall(goal: Goal, verb: str, angle: float) -> list[Trouble]:
    """Return a warning if the part falls short of its goal by a noticeable angle, or else none.

    The `verb` says what the part cannot do, as in "the left arm cannot bend so far".
    """
    if angle > _NOTICEABLE_MISS:
        message = f"the {goal.part} cannot {verb} so far, by {math.degrees(angle):.0f} degrees"
        return [Trouble(goal.span, message)]
    return []


class Agenda:
    """One dancer's goals, in the order in which they end, as curves need them.

    Attributes:
        goals: All of the goals. A Path is replaced by one Direction for each of its points.
        key_times: The rising times at which goals begin and end. The starting position's is 0.
    """

    def __init__(self, goals: Iterable[Goal]) -> None:
        self.goals: list[Goal] = []
        for goal in goals:
            self.goals.extend(goal.directions() if isinstance(goal, Path) else [goal])
        self.goals.sort(key=lambda goal: goal.span.end)

        self._by_side: dict[int, list[Goal]] = defaultdict(list)
        times = [0.0]
        for goal in self.goals:
            self._by_side[goal.part.side].append(goal)
            times += [goal.span.start, goal.span.end]
        self.key_times = np.unique(np.clip(times, 0, None))

    def of(self, side: int, *names: str) -> list[Goal]:
        """Return the goals of the parts that have these names. A part with no twin has side 0."""
        return [goal for goal in self._by_side[side] if goal.part.name in names]

    def ending_in(self, start: float, end: float) -> list[Goal]:
        """Return the goals whose `arrival_time` is from `start` to `end`, inclusive."""
        first = bisect_left(self.goals, start, key=arrival_time)
        stop = bisect_right(self.goals, end, key=arrival_time)
        return self.goals[first:stop]

    def leg_gestures(self, side: int) -> list[Goal]:
        """Return the gestures that take the leg on this side off the floor."""
        goals = self.of(side, "leg", "thigh", "shin")
        return [
            goal
            for goal in goals
            if isinstance(goal, Direction | Revolution) and not is_twisting(goal)
        ]


def arrival_time(goal: Goal) -> float:
    """Return the time at which a goal is seen to be met. For the starting position it is 0."""
    return max(goal.span.end, 0)


def is_twisting(goal: Goal) -> bool:
    """Tell whether a goal turns its part about the part's own length."""
    return isinstance(goal, Revolution) and goal.is_about_itself


def is_aiming(goal: Goal) -> bool:
    """Tell whether a goal points its part somewhere, as opposed to shifting the part's end."""
    return isinstance(goal, Direction) and not goal.is_movement
