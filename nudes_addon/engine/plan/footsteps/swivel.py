"""Where the balls of two standing feet slide, as they change position and turn under the body.

In a half turn in fifth they hardly move: the heels swivel, and the other foot is then in front.
"""

import cmath
import math
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ....choreography.spans import Span
from .footwork import Footwork, Stance

_MOST_TURN = math.pi / 4  # Radians in one straight slide.
_PASSING_WIDTH = 0.085  # Leg lengths from the middle to each ankle, as the feet change places.

# The start and the end of each slide, and where it takes the ball of the foot.
Path: TypeAlias = list[tuple[tuple[float, float], complex]]


def swivel_paths(
    work: Footwork, stances: list[Stance], offsets: list[complex], span: Span
) -> list[Path]:
    """Returns the left and the right foot's slides, from their stances to these offsets."""
    strides = work.strides
    turn = strides.turn_between(span.start, span.end)
    pieces = max(math.ceil(abs(turn) / _MOST_TURN - 1e-6), 1)
    times = np.linspace(span.start, span.end, pieces + 1).tolist()

    def changed_by(time: float) -> float:
        """The feet change within the first half turn, and then go round as they are."""
        turned = abs(strides.turn_between(span.start, time))
        return min(turned / min(abs(turn), math.pi), 1.0) if pieces > 1 else 1.0

    paths = []
    for stance, offset in zip(stances, offsets, strict=True):
        to_ball = work.ankle_to_ball * cmath.rect(1, strides.turnout(stance.side, span.start))
        middle = stance.last_ball - (stance.offset + to_ball) * strides.facing(span.start)
        sign = 1 if stance.side else -1
        changes_places = stance.offset.real * offset.real < 0
        widening = max(_PASSING_WIDTH * strides.length - sign * offset.imag, 0) * changes_places
        path: Path = []
        for start, end in pairwise(times):
            share = changed_by(end)
            ankle = stance.offset + share * (offset - stance.offset)
            ankle += 1j * sign * widening * math.sin(math.pi * share)
            path.append(((start, end), middle + (ankle + to_ball) * strides.facing(end)))
        paths.append(path)
    return paths
