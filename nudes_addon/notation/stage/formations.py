"""Where each dancer of a formation stands, and who goes to which place in the next.

A place on the floor is the complex number forward + right * 1j, in millimetres.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from ...choreography.groups import CIRCLE, CIRCLE_FACINGS, COLUMN, LINE, PAIRS, Formation

_JOINED_APART = 1050.0  # The arms then slope down, a little bent.
_FREE_APART = 1900.0  # Two neighbours can then open their arms.
_LEAST_GAIN = 1.0  # Square millimetres. Two dancers do not change places for less.


class Slot(NamedTuple):
    """One dancer's place in a formation.

    Attributes:
        place: From the formation's centre.
        yaw: The way to face, in radians to the right of the audience.
        right: The index of the slot whose dancer is beside this one's right hand, if any is.
    """

    place: complex
    yaw: float
    right: int | None


def slots_of(formation: Formation, count: int, front: float) -> list[Slot]:
    """Returns the slots of a formation that faces this way as a whole."""
    apart = formation.apart or (_JOINED_APART if formation.is_joined else _FREE_APART)
    if formation.shape == CIRCLE:
        return _circle(count, apart, front, CIRCLE_FACINGS[formation.facing])
    abreast = {LINE: count, COLUMN: 1, PAIRS: 2}.get(formation.shape, math.ceil(math.sqrt(count)))
    between_rows = formation.apart if abreast == 1 and formation.apart else max(apart, _FREE_APART)
    places = np.array(
        [complex(-between_rows * (n // abreast), apart * (n % abreast)) for n in range(count)]
    )
    places = (places - places.mean()) * cmath.rect(1, front)
    return [
        Slot(
            complex(place),
            front,
            number + 1 if (number + 1) % abreast and number + 1 < count else None,
        )
        for number, place in enumerate(places)
    ]


def _circle(count: int, apart: float, front: float, quarters: int) -> list[Slot]:
    """The first dancer is at the back, and each has the next on their right if they face in."""
    radius = apart / (2 * math.sin(math.pi / count))
    to_the_right = -1 if quarters == CIRCLE_FACINGS["out"] else 1
    slots = []
    for number in range(count):
        inward = front - math.tau * number / count
        yaw = inward + quarters * math.pi / 2
        slots.append(Slot(cmath.rect(-radius, inward), yaw, (number + to_the_right) % count))
    return slots


def assignment(starts: list[complex], goals: list[complex]) -> list[int]:
    """Returns each dancer's goal, such that no two meet if all go straight there in the same time.

    No two could shorten the sum of their squared ways by changing goals. Turpin, Michael and Kumar
    (2014) show that two such dancers stay at least 0.7 times as far apart as at either end.
    """
    costs = np.abs(np.subtract.outer(starts, goals)) ** 2
    order = np.arange(len(starts))
    while True:
        taken = costs[:, order]
        own = taken.diagonal()
        gains = (own[:, None] + own - taken - taken.T).round()
        first, second = np.unravel_index(gains.argmax(), gains.shape)
        if gains[first, second] < _LEAST_GAIN:
            return [int(goal) for goal in order]
        order[[first, second]] = order[[second, first]]
