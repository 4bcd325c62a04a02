"""What a line of words asks for: calls of steps, and groups of them that share some counts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from ..data.model import Form, Step
from ..vocabulary import MARK, Term

LAST = "last"  # In a call's `closing`, that this is for its last time alone.
FEET = "feet"  # In a call's `closing`, the position that it closes in.
DIRECTION_ROLES = ("to", "initial", "")  # A Side with one of these is the way that a step goes.


class Arms(NamedTuple):
    """A named position of the arms. It is for one arm alone if it has a `side`."""

    position: str
    side: str = ""


class Side(NamedTuple):
    """`right` or `left`, and the word that it came with: `to`, `on`, `leg` or none.

    Its role is `initial` if it is only `R` or `L`, which never turns a step sideways.
    """

    name: str
    role: str


@dataclass
class Call:
    """One step as it is written, with all that modifies it.

    Attributes:
        columns: Where its words begin and end in the line.
        steps: The steps that its name may mean, the likeliest first. With none, it only modifies.
        barre_steps: Those that come before them at the barre.
        phrase: The name of the phrase that it calls, in place of a step.
        terms: The name of its modifier of each kind.
        times: How many times it is danced.
        counts: How many counts that takes in all, if they are written beside it.
        arms: The positions that the arms take, in order.
        pose: The position of the free leg, as in `piqué arabesque`.
        feet: Positions of the feet, by the word before each: `from`, `in`, `to`, or "" for none.
        closing: The WAY that its last close goes, its FEET and the LEVEL that it ends at.
        point: The wall or corner to face, in eighths of a turn to the right of the audience.
        is_mirrored: Whether it is part of a repeat on the other side.
        is_numbered: Whether the words say how many.
        closings: The way that it closes each time, if that differs, as in `closing front, back`.
        variation: The modifier that a repeat has given it.
        starting_way: Where the working foot is in the position that it is danced in or from.
        is_ending: Whether it only says how the step before it ends, as in `finish tendu back`.
    """

    line: int
    text: str = ""
    columns: tuple[int, int] = (0, 0)
    steps: tuple[Step, ...] = ()
    barre_steps: tuple[Step, ...] = ()
    phrase: str = ""
    terms: dict[str, str] = field(default_factory=dict)
    marks: frozenset[str] = frozenset()
    side: Side | None = None
    times: int = 1
    counts: float | None = None
    arms: tuple[Arms, ...] = ()
    pose: "Call | None" = None
    feet: dict[str, str] = field(default_factory=dict)
    closing: dict[str, str] = field(default_factory=dict)
    point: int | None = None
    is_mirrored: bool = False
    is_reversed: bool = False
    variation: str = ""
    is_numbered: bool = False
    is_plural: bool = False
    closings: tuple[str, ...] = ()
    starting_way: str = ""
    is_ending: bool = False

    @property
    def label(self) -> str:
        """Its words, and how a repeat has changed what they say."""
        changes = [self.variation, "reversed" * self.is_reversed]
        changes.append("other side" * (self.is_mirrored and self.side is not None))
        said = ", ".join(filter(None, changes))
        return f"{self.text} ({said})" if said and self.text else self.text

    @property
    def is_named(self) -> bool:
        return bool(self.steps or self.barre_steps or self.phrase)

    @property
    def all_steps(self) -> tuple[Step, ...]:
        return (*self.steps, *self.barre_steps)

    @property
    def usual_form(self) -> Form | None:
        """The first form of the step that it most likely means."""
        return self.all_steps[0].forms[0] if self.all_steps else None

    def has_trait(self, *traits: str) -> bool:
        return any(not step.traits.isdisjoint(traits) for step in self.all_steps[:1])

    @property
    def written(self) -> set[Term]:
        return {*map(Term._make, self.terms.items()), *(Term(MARK, mark) for mark in self.marks)}

    def copy(self) -> "Call":
        return replace(self, terms={**self.terms}, feet={**self.feet}, closing={**self.closing})

    def with_term(self, term: Term) -> "Call":
        if term.kind == MARK:
            return replace(self, marks=self.marks | {term.name})
        return replace(self, terms=self.terms | {term.kind: term.name})


@dataclass(frozen=True, eq=False)
class Group:
    """Calls that follow each other.

    Attributes:
        counts: How many they take in all, if that is written.
        tempo: Beats a minute from here on, if it is known.
        is_other_side: Whether it repeats the items that stand before it, mirrored.
        source: For such a repeat, the first of those items.
    """

    line: int
    items: tuple["Item", ...]
    counts: float | None = None
    tempo: float | None = None
    is_other_side: bool = False
    source: "Item | None" = None


Item: TypeAlias = Call | Group


def calls_in(item: Item) -> Iterator[Call]:
    if isinstance(item, Call):
        yield item
    else:
        for each in item.items:
            yield from calls_in(each)


def changed(item: Item, change: Callable[[Call], Call]) -> Item:
    """Returns a copy with each call changed. A repeat inside it goes by the copy of its source."""
    copies: dict[int, Item] = {}

    def copy_of(each: Item) -> Item:
        if isinstance(each, Call):
            copies[id(each)] = change(each).copy()
        else:
            items = tuple(map(copy_of, each.items))
            copies[id(each)] = replace(each, items=items, source=copies.get(id(each.source)))
        return copies[id(each)]

    return copy_of(item)
