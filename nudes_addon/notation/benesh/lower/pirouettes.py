"""Shares the time of a quick turn on one leg between the turn and the legs' change of position.

A dancer does not screw up into a pirouette. The position is taken at once and is held, and the
dancer comes down from it only as the turn ends.
"""

import math
from typing import NamedTuple

from ....choreography.spans import Span
from ....choreography.tempo import TempoMap

LEAST_PIROUETTE = math.radians(260)  # Three quarters of a turn is a pirouette.
_LEAST_SPEED = math.pi  # Radians a second. A slower turn is a promenade.

_CHANGE_SECONDS = 0.27  # The legs take so long to go up into the position, or to come down,
_MOST_CHANGE_SHARE = 0.4  # but no more than this share of the time.
_MOST_STEPPED_SHARE = 0.65  # Or than this, after a step onto the leg that turns.
_ARMS_AGAINST_LEGS = 1.5  # The arms take so many times as long as the legs.
_TURN_WHILE_RISING = math.radians(110)  # The most that is turned meanwhile, on the way up,
_TURN_WHILE_CLOSING = math.radians(75)  # and on the way down.


class Pirouette(NamedTuple):
    """The times of the turn, and of the limbs' movements."""

    turn: Span
    legs: Span
    arms: Span


def pirouette_in(
    span: Span, tempo: TempoMap, angle: float, rises: bool, is_stepped: bool
) -> Pirouette | None:
    """Returns how to turn by `angle` radians in the span, or None if that is no pirouette.

    If it `rises`, the legs go into their position as the turn begins. Otherwise they leave it as
    the turn ends. One that `is_stepped` into begins as the other foot leaves the floor.
    """
    seconds = tempo.seconds(span.end) - tempo.seconds(span.start)
    if abs(angle) < max(LEAST_PIROUETTE, _LEAST_SPEED * seconds):
        return None
    changing = min(
        _CHANGE_SECONDS / seconds, _MOST_STEPPED_SHARE if is_stepped else _MOST_CHANGE_SHARE
    )
    overlap = _inverse_ease((_TURN_WHILE_RISING if rises else _TURN_WHILE_CLOSING) / abs(angle))
    # The turn leaves this share of the span to the legs alone, so that they overlap by no more.
    unturned = 0.0 if is_stepped else max((changing - overlap) / (1 - overlap), 0.0)
    shares = (changing, _ARMS_AGAINST_LEGS * changing)
    if rises:
        turn = span._replace(start=span.start + unturned * span.lasting)
        legs, arms = (span._replace(end=span.start + share * span.lasting) for share in shares)
        return Pirouette(turn, legs, arms)
    turn = span._replace(end=span.end - unturned * span.lasting)
    legs, arms = (span._replace(start=span.end - share * span.lasting) for share in shares)
    return Pirouette(turn, legs, arms)


def _inverse_ease(share: float) -> float:
    """Returns the share of its time in which an eased movement makes that share of its way."""
    return 0.5 - math.sin(math.asin(1 - 2 * share) / 3)
