"""A Draft: the calls of a line so far, and the place in its words that has been reached."""

from dataclasses import replace
from typing import NamedTuple

from ...text.words import Reporter
from ..vocabulary import (
    PACE,
    SIDE,
    TRAVEL,
    TURNS,
    WAY,
    School,
)
from .calls import Call, Group, Item, calls_in
from .clauses import DIRECTIONS, Clause
from .repeats import repeats_of
from .tokens import NUMBER, Token

_LOOK_BACK = 4  # Items, for a step that a clause goes on with.


class Setting(NamedTuple):
    """What all the lines of a text are read with.

    Attributes:
        implied: By the kind of a modifier, the step that is meant where that stands alone.
    """

    school: School
    counts_per_bar: float
    implied: dict[str, Token]
    reporter: Reporter


class Draft:
    """One line, as far as it has been read.

    Attributes:
        items: What has been read, the last of which takes any modifiers that follow.
        mode: `arms` or `closing` while the words are about that, and else "".
        preposition: The last one, until a word has used it.
    """

    def __init__(self, text: str, line: int, setting: Setting) -> None:
        self.text = text
        self.line = line
        self.school, self.counts_per_bar, self.implied, self.reporter = setting
        self.items: list[Item] = []
        self.call = Call(line)
        self.tokens: list[Token] = []  # Those of the clause that are left, the next one last.
        self.mode = ""
        self.preposition = ""
        self.arm_side = ""
        self.clause_start = 0  # The number of the first item of the clause.
        self.has_step = False  # Whether the clause has had one.
        self.ending = ""  # `finish` or `land`, if the clause has had that word.
        self.last: Token | None = None  # The clause's last token that meant something.
        self.timed = 0  # The number of the first item after the last that was given its counts.

    def extend_to(self, token: Token) -> None:
        start = self.call.columns[0] if self.call.text else token.start
        self.call.columns = (start, token.end)
        self.call.text = " ".join(self.text[start : token.end].split())

    def end_call(self) -> None:
        if replace(self.call, text="", columns=(0, 0)) != Call(self.line):
            self.items.append(self.call)
        self.call = Call(self.line)

    def again(self, clause: Clause) -> None:
        again = _varied(self.call, clause)
        self.end_call()
        self.call = again

    def resume(self, earlier: Call, clause: Clause) -> None:
        """Goes on with a step that has ended, without its closing and its arms."""
        plain = replace(earlier.copy(), line=self.line, closing={}, closings=(), arms=())
        self.end_call()
        self.call = _varied(plain, clause)

    def last_calls(self) -> list[Call]:
        calls = [call for item in self.items[-_LOOK_BACK:] for call in calls_in(item)]
        return [*calls, self.call]

    def following(self) -> Token | None:
        return next((each for each in reversed(self.tokens) if not each.says("the")), None)

    def next_says(self, *names: str) -> bool:
        following = self.following()
        return following is not None and following.says(*names)

    def repeat_from(self, first: int, token: Token) -> None:
        passage = self.items[first:]
        how = Call(self.line, marks=frozenset([token.name] if token.name else []))
        times = self.whole(token) - 1 if token.kind == NUMBER else 1
        again = repeats_of(passage, how, times, self.reporter)
        self.items[first:] = [Group(self.line, (*passage, *again))]
        self.timed = min(self.timed, first)

    def whole(self, token: Token) -> int:
        if token.number < 1 or token.number % 1:
            self.reporter.fail(self.line, f"a step cannot be danced {token.typed} times")
        return int(token.number)


def _varied(call: Call, clause: Clause) -> Call:
    """Returns another call of the same step, without what the clause is about to say."""
    again = replace(call.copy(), text="", counts=None)
    for kind in (*DIRECTIONS, PACE, TURNS):
        if clause.has(*((WAY, TRAVEL) if kind in (WAY, TRAVEL) else (kind,))):
            again.terms.pop(kind, None)
    if clause.has(SIDE, WAY):
        again.side = None
        again.marks -= {"same leg", "en croix"}
        again.marks |= set() if clause.has(SIDE) else {"same leg"}
        again.feet = {role: feet for role, feet in again.feet.items() if role == "in"}
    if clause.has(NUMBER):
        again.times = 1
        again.marks -= {"en croix"}
    if clause.has_feet:
        again.feet = {"in": ""} if "in" in again.feet else {}
    return again
