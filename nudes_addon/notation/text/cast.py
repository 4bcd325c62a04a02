"""Who dances each stave of a score.

Dancers are known by name. When a score is danced again, each keeps the figure that was made for
them and the ending of their parts' names, wherever their stave has moved to.
"""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from ...motion.motion import Billing
from .lines import folded


class Call(NamedTuple):
    """What a stave says about its dancer."""

    name: str
    figure: str  # a built-in one's name, a script's path, or nothing
    line: int | None  # of `figure`


def same_dancers(before: Sequence[str], now: Sequence[str]) -> dict[int, int]:
    """For each of the names `now` that is no newcomer's, its place among those `before`.

    A new name that stands in the place of one that has gone is the same dancer, renamed.
    """
    unmatched: dict[str, list[int]] = {}
    for place, name in enumerate(before):
        unmatched.setdefault(folded(name), []).append(place)
    matches = {}
    for place, name in enumerate(now):
        if earlier := unmatched.get(folded(name)):
            matches[place] = earlier.pop(0)
    gone = {place for places in unmatched.values() for place in places}
    renamed = gone.intersection(range(len(now))) - matches.keys()
    return matches | {place: place for place in renamed}


def billings_of(names: Sequence[str], before: Sequence[Billing]) -> list[Billing | None]:
    """By stave, how its dancer was billed before, if they were."""
    matches = same_dancers([each.name for each in before], names)
    return [before[matches[place]] if place in matches else None for place in range(len(names))]


def numbers_of(billings: Sequence[Billing | None], before: Sequence[Billing]) -> list[int]:
    """By stave, its dancer's number. A newcomer takes none that was in use just before."""
    taken = {each.number for each in before}
    free = (number for number in count() if number not in taken)
    return [next(free) if billing is None else billing.number for billing in billings]
