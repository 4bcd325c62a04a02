"""Writes calls out as single steps, and shares the written counts among them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import cycle, pairwise

from ..data.model import (
    A_HOLD,
    FILLS,
    RUNS_ON,
    THEN,
)
from ..vocabulary import OPPOSITES, TRAVEL, WAY, Term
from ..words.calls import LAST, Arms, Call, Group, Item
from ..words.repeats import EN_CROIX, takes_way
from .choice import possible_readings
from .entry import Entry
from .habits import Studio
from .joins import join
from .namesakes import Meanings, meanings_in

_USUAL_TIMES = 4  # For a plural such as `chaînés` that has neither a number nor counts.
_MOST_FILLING = 64
_LEAST_ROUNDED = 0.65  # The share of its time that a step keeps, if it is moved to a count.
_SLACK = 1e-6  # Counts.


@dataclass(eq=False)
class Passage:
    """The entries of a call or a group, which share its counts."""

    item: Item
    parts: list["Passage | Entry"] = field(default_factory=list)
    filled: float | None = None  # The counts that a step is repeated to fill.

    @property
    def counts(self) -> float | None:
        return self.item.counts or self.filled

    def entries(self) -> Iterator[Entry]:
        for part in self.parts:
            yield from [part] if isinstance(part, Entry) else part.entries()


def schedule(whole: Group, studio: Studio) -> Passage:
    passage = _written_out(whole, meanings_in(whole))
    for _ in range(2):
        join(list(passage.entries()))
        _share(passage, None, studio)
        if not _fill(passage, studio):
            break
    return passage


def _fill(passage: Passage, studio: Studio) -> bool:
    """Repeats each step such as `sautés` or `skip` that has no number. Tells whether it did."""
    call = passage.item
    if isinstance(call, Group):
        filled = [_fill(each, studio) for each in passage.parts if isinstance(each, Passage)]
        return any(filled)
    entry, *others = passage.entries()
    if others or call.is_numbered or not (call.is_plural or entry.has_trait(FILLS)):
        return False
    if entry.counts is None:
        times = _USUAL_TIMES if call.is_plural and entry.has_trait(FILLS) else 1
    else:
        whole = usual_counts(replace(entry, dropped=(THEN,) * entry.has_trait(RUNS_ON)), studio)
        times = min(int(entry.counts / whole + _SLACK), _MOST_FILLING)
    if times > 1:
        again = replace(call, times=times)
        passage.parts = _written_out(again, {id(again): entry.call.steps}).parts
        passage.filled = entry.counts
    return times > 1


def _written_out(item: Item, meanings: Meanings) -> Passage:
    if isinstance(item, Group):
        return Passage(item, [_written_out(each, meanings) for each in item.items])
    meant = replace(item, steps=meanings.get(id(item), item.steps))
    calls = [each for way in _directions(meant) for each in _times(way)]
    total = len(calls)
    return Passage(
        item,
        [
            Entry(replace(call, arms=_arms_for(item.arms, number, total)), item, number, total)
            for number, call in enumerate(calls)
        ],
    )


def _directions(call: Call) -> list[Call]:
    if "en croix" not in call.marks:
        return [call]
    if not takes_way(call):
        # The step is then refused for a direction that it lacks.
        return [call.with_term(Term(WAY, EN_CROIX[0]))]
    is_from_back = call.terms.get(WAY) == "derrière"
    ways = [OPPOSITES.get(way, way) if is_from_back else way for way in EN_CROIX]
    terms = {kind: name for kind, name in call.terms.items() if kind != TRAVEL}
    first, *others = (replace(call, terms=terms | {WAY: way}) for way in ways)
    return [first, *(replace(each, marks=each.marks | {"same leg"}, side=None) for each in others)]


def _times(call: Call) -> list[Call]:
    """A side and a starting position hold for the first time. The rest follow from that."""
    feet = {role: position for role, position in call.feet.items() if role != "from"}
    later = replace(call, feet=feet)
    if "alternating" in call.marks:
        later = replace(later, marks=later.marks | {"other side"}, side=None)
    calls = [call, *[later] * (call.times - 1)]
    is_aside = "en croix" in call.marks and call.terms.get(WAY) == "à la seconde"
    if is_aside and call.times % 2 == 0 and not call.closing.get(WAY):
        # An even number of changes would leave the foot where it was, and not ready to go on.
        calls[0] = replace(call, marks=call.marks | {"sans changer"})
    if LAST in call.closing:
        calls[:-1] = [replace(each, closing={}) for each in calls[:-1]]
    if len(call.closings) > 1:
        ways = zip(calls, cycle(call.closings), strict=False)
        calls = [replace(each, closing=each.closing | {WAY: way}) for each, way in ways]
    return calls


def _arms_for(arms: tuple[Arms, ...], number: int, total: int) -> tuple[Arms, ...]:
    """Shares a port de bras among the times that a step is danced."""
    if any(each.side for each in arms):
        return arms
    first = number * len(arms) // total
    last = -(-(number + 1) * len(arms) // total)
    return arms[min(first, last - 1) : last] if len(arms) > total else arms[first : first + 1]


def _share(part: Passage | Entry, counts: float | None, studio: Studio) -> None:
    """Gives a part so many counts, or leaves it to its own."""
    if isinstance(part, Entry):
        part.counts = counts
        form = part.call.usual_form
        if counts is not None and counts < 1 and form and form.moments[-1].parts == ("flat",):
            # Half a count leaves a plié no time to come up again.
            part.dropped = (THEN,)
        return
    counts = part.counts if counts is None else counts
    if counts is None:
        for each in part.parts:
            _share(each, None, studio)
        return
    for each, share in zip(part.parts, _shares(part, counts, studio), strict=True):
        _share(each, share, studio)


def _shares(passage: Passage, counts: float, studio: Studio) -> list[float]:
    """Parts with counts of their own keep them. The others are stretched alike, or a hold is."""
    parts = passage.parts
    usual = [usual_counts(each, studio) for each in parts]
    free = [n for n, each in enumerate(parts) if not _is_fixed(each)]
    left = counts - sum(usual) + sum(usual[n] for n in free)
    if (left < _SLACK) if free else (abs(left) > _SLACK):
        message = f"the counts do not add up: this has {counts:g}, and its steps are given"
        studio.reporter.error(passage.item.line, f"{message} {counts - left:g}")
        return usual
    holds = [n for n in free if _is_hold(parts[n])]
    spare = left - sum(usual[n] for n in free)
    if holds and spare > 0:
        return [each + spare / len(holds) * (n in holds) for n, each in enumerate(usual)]
    scale = left / (sum(usual[n] for n in free) or 1)
    shares = [each * scale if n in free else each for n, each in enumerate(usual)]
    return _on_half_counts(shares) if isinstance(passage.item, Group) else shares


def _on_half_counts(shares: list[float]) -> list[float]:
    """Moves the ends of steps to whole or half counts, if none then loses much of its time."""
    for grid in (1.0, 0.5):
        ends = [0.0]
        total = 0.0
        for share in shares:
            total += share
            ends.append(round(total / grid + _SLACK) * grid)
        rounded = [after - before for before, after in pairwise([*ends[:-1], total])]
        if all(new > _LEAST_ROUNDED * old for new, old in zip(rounded, shares, strict=True)):
            return rounded
    return shares


def usual_counts(part: Passage | Entry, studio: Studio) -> float:
    """Returns the counts that a part takes if it is given none, as far as its words can tell."""
    if isinstance(part, Passage):
        return part.counts or sum(usual_counts(each, studio) for each in part.parts)
    readings = possible_readings(part.call, studio.school, is_at_barre=False)
    return part.usual_counts(readings[0].form, studio) if readings else 1.0


def _is_fixed(part: Passage | Entry) -> bool:
    return isinstance(part, Passage) and part.counts is not None


def _is_hold(part: Passage | Entry) -> bool:
    entries = [part] if isinstance(part, Entry) else list(part.entries())
    return all(entry.has_trait(A_HOLD) and entry.of == 1 for entry in entries)
