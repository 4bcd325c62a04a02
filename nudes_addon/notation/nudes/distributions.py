"""How an action is spread over its frames."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple


class Step(NamedTuple):
    share: float  # of its whole amount, for a "by" action
    part: float  # of the gap that remains, for a "to" action


WHOLE = Step(1.0, 1.0)


def rounded(frame: float) -> int:
    return math.floor(frame + 0.5)


def _sum_to(count: int) -> int:
    return count * (count + 1) // 2


def _squares_to(count: int) -> int:
    return count * (count + 1) * (2 * count + 1) // 6


def _peaked(rising: Callable[[int], int]) -> Callable[[int, int], int]:
    def weight_so_far(step: int, steps: int) -> int:
        peak = (steps + 1) // 2
        if step <= peak:
            return rising(step)
        return rising(peak) + rising(steps - peak) - rising(steps - step)

    return weight_so_far


# The sum of the weights of steps 1 to i, out of n.
_WEIGHT_SO_FAR: dict[str, Callable[[int, int], int]] = {
    "linear": lambda i, n: i,
    "accelerate": lambda i, n: _sum_to(i),
    "decelerate": lambda i, n: _sum_to(n) - _sum_to(n - i),
    "quadratic": _peaked(_sum_to),
    "cubic": _peaked(_squares_to),
}


@lru_cache(maxsize=4096)
def step_of(distribution: str, step: int, steps: int) -> Step:
    """Steps count from 1."""
    if distribution == "repeat":
        return WHOLE
    so_far = _WEIGHT_SO_FAR[distribution]
    before, total = so_far(step - 1, steps), so_far(steps, steps)
    weight = so_far(step, steps) - before
    return Step(weight / total, weight / (total - before))
