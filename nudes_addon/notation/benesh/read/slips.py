"""Warnings about Benesh lines that can be danced, but are probably not what was meant."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...text.words import Reporter
from ..model import LIMBS, PLIES, Closed, Position
from .signs import Mark, Signs

_LIMB_OF = {part: limb for limb, parts in LIMBS.items() for part in parts}
# A limb or another keyword, and which of its properties: a sign can replace each one alone.
_Slot = tuple[str, str]


class _Change(NamedTuple):
    signs: Signs
    before: Position
    after: Position


class LostLines:
    """Finds a line of which the later lines in its frame leave nothing.

    A later line may amend a position. One that wipes it out was meant for the next frame.
    """

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._changes: list[_Change] = []

    def forgive(self) -> None:
        """Forgets the frame's lines so far, which a step wrote and no person typed."""
        self._changes = []

    def add(self, signs: Signs, before: Position, after: Position) -> None:
        self._changes.append(_Change(signs, before, after))

    def end_frame(self) -> None:
        changes, self._changes = self._changes, []
        if len(changes) < 2:
            return
        last = changes[-1].after
        next_writer: dict[_Slot, int] = {}  # the line that next writes each slot
        next_named: dict[_Slot, int] = {}  # likewise, of the `position` lines alone
        for signs, before, after in reversed(changes):
            written = _slots_by_line(signs)
            # Single signs only amend a named position, however many they are.
            later = next_named if signs.is_named else next_writer
            for line, slots in written.items():
                # A line that places the feet is not lost under a plié, which leaves them there.
                places = {slot for slot in slots if slot[1] == "place"}
                changed = _differing(slots, before, after)
                if later.keys() >= {*changed, *places} and (
                    lost := _differing(changed, after, last)
                ):
                    self._warn(line, later[lost[0]])
            writers = {slot: line for line, slots in written.items() for slot in slots}
            next_writer |= writers
            if signs.is_named:
                next_named |= writers

    def _warn(self, lost: int, replacing: int) -> None:
        message = (
            f"this replaces line {lost} in the same frame, so that line is never danced; "
            "is a `frame` line missing between them?"
        )
        self._reporter.warn(replacing, message, once_for=("replaces", replacing))


def _slots_by_line(signs: Signs) -> dict[int, list[_Slot]]:
    slots: dict[int, list[_Slot]] = defaultdict(list)
    for keyword, value in signs.values.items():
        slots[signs.lines[keyword]] += _slots(keyword, value)
    return slots


def _slots(keyword: str, value: Any) -> Iterator[_Slot]:
    """Those that a sign writes."""
    limb = _LIMB_OF.get(keyword, keyword)
    if keyword in ("lknee", "rknee"):
        yield limb, "knee"
    elif keyword in PLIES:
        yield from ((leg, "knee") for leg in PLIES[keyword])
    elif keyword in ("lfoot", "rfoot", "feet"):
        for leg in ("lleg", "rleg") if keyword == "feet" else (limb,):
            is_placed = isinstance(value, Mark | Closed)
            if is_placed:
                yield leg, "place"
            if is_placed or value.y is not None:
                yield leg, "height"
            yield leg, "knee"
    else:
        yield limb, "whole"


def _differing(slots: list[_Slot], first: Position, second: Position) -> list[_Slot]:
    return [slot for slot in slots if _held(first, *slot) != _held(second, *slot)]


def _held(position: Position, name: str, what: str) -> object:
    """What a position has in a slot."""
    if name not in LIMBS:
        return position.trunk[name] if name in position.trunk else getattr(position, name)
    limb = position.limbs[name]
    if what == "knee":
        return limb.joint
    if what == "height":
        return limb.end and limb.end.y
    if what == "place":
        closed = limb.closed and limb.closed._replace(y=0)
        return limb.end and limb.end._replace(y=0), closed, limb.contact, limb.flexed
    return limb
