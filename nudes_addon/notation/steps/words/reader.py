"""Reads a line of words, with its repeats and the phrases that it calls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from ....problems import quoted
from ...text.words import Reporter
from ..data.library import AtBarre, Meaning, PhraseName
from ..data.model import Step
from ..spelling import Lexicon, words_in
from ..vocabulary import MARK, SIZE, TURNS, School, Term
from .calls import Call, Group, Item, calls_in, changed
from .draft import Draft, Setting
from .grammar import REPEAT, read_line
from .repeats import MAX_STEPS, TOO_MANY_STEPS, modified, repeats_of, size_of
from .tokens import NUMBER, Token, tokens_in

_REPEAT = re.compile(
    r"\b(?:and\s+)?(?:r[e\u00e9]p[e\u00e9]at(?:ed|s)?|rpt|rep|the same|encore"
    r"|same(?!\s+(?:leg|foot|side|time))|do\s+(?=(?:it|that|this|all|the whole|everything)\b))"
    r"(?!(?<=\w)\w)|^\s*(?:(?:and|then|all|everything)\s+)*again\b"
    r"|^\s*(?=(?:all|the whole)\b[^,]*(?:twice|times|x ?\d))",
    re.IGNORECASE,
)
# These words may follow `repeat`, and add nothing to it or only say how far back it goes.
_WHOLE = re.compile(
    r"\b(?:all|everything|(?:the\s+)?(?:whole|entire)(?:\s+(?:thing|exercise|combination))?"
    r"|from\s+the\s+(?:beginning|start|top))\b",
    re.IGNORECASE,
)
_IDLE = re.compile(
    r"\b(?:more|through|exercise|combination|sequence|phrase|again|thing|both sides)\b",
    re.IGNORECASE,
)
_TURN_AND = re.compile(r"\s*(?:turn|change)(?:\s+a?round)?[\s,]*$", re.IGNORECASE)
_IMPLIED_STEPS = {SIZE: "plié", TURNS: "pirouette"}
_REPEATING_MARKS = {"other side", "reversed", "en croix"}


class Repeat(NamedTuple):
    """A repeat, whose passage the caller must find.

    Attributes:
        hows: The modifiers of each repeat in turn, as in `repeat to the side and to the back`.
        times: How many more times each is danced.
        is_whole: Whether it goes back to the beginning.
    """

    hows: list[Call]
    times: int
    is_whole: bool

    def of(self, passage: list[Item], reporter: Reporter) -> list[Item]:
        repeats: list[Item] = []
        for how in self.hows:
            is_own = how is self.hows[0] or how.marks == self.hows[0].marks
            repeats += repeats_of(passage, how, self.times if is_own else 1, reporter)
        return repeats


@dataclass
class WordReader:
    """Holds what the words of one file mean."""

    lexicon: Lexicon[Meaning]
    school: School
    reporter: Reporter
    counts_per_bar: float = 4
    phrases: dict[str, Group] = field(default_factory=dict)
    called: set[str] = field(default_factory=set)  # The phrases that have been used.
    topic: Token | None = None  # The step that is meant by `single` or `double` alone.

    def take_topic(self, title: str) -> None:
        """In an exercise that is called `Frappés`, `2 doubles` are frappés and not pirouettes."""
        for match in self.lexicon.matches(words_in(title)):
            for _, step in match.meanings[:1]:
                forms = step.forms if isinstance(step, Step) else ()
                if any(Term(TURNS, "double") in form.words for form in forms) and not self.topic:
                    self.topic = self.tokens(match.typed, 1)[0]._replace(is_plural=False)

    def name_phrase(self, name: str, phrase: Group) -> None:
        if name not in self.phrases:
            for spelling in (name, f"phrase {name}"):
                self.lexicon.add(spelling, PhraseName(name))
        self.phrases[name] = phrase

    def tokens(self, text: str, line: int) -> list[Token]:
        return tokens_in(text, line, self.lexicon, self.reporter)

    def opens_with_plural(self, text: str) -> bool:
        """Whether the first step in the text is named in the plural."""
        for match in self.lexicon.matches(words_in(text)):
            spelling, meaning = next(iter(match.meanings), ("", None))
            if meaning and not isinstance(meaning, Term) and match.is_plural_of(spelling):
                return True
            if isinstance(meaning, Step | AtBarre):
                break
        return False

    def names_step(self, text: str) -> bool:
        matches = self.lexicon.matches(words_in(text))
        return any(isinstance(each, Step) for match in matches for _, each in match.meanings)

    def read(self, text: str, line: int, before: Sequence[Call] = ()) -> list[Item]:
        """Reads steps. A `repeat` among them dances those before it on the line again.

        `before` holds the last steps of the lines before.
        """
        starts = [found.start() for found in _REPEAT.finditer(text)]
        items = self._steps(text[: starts[0]] if starts else text, line, before)
        if not (items or starts):
            if not any(notice.line == line for notice in self.reporter.notices.values()):
                self.reporter.fail(line, f"{quoted(text.strip())} names no step")
            items = self._steps("hold", line, ())
        passage = list(items)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
            repeat = self.repeat_in(text[start:end], line)
            if repeat is None or not passage:
                self.reporter.fail(line, "`repeat` needs steps before it, and none after it")
            items += repeat.of(passage, self.reporter)
            self._check_size(items, line)
        return items

    def repeat_in(self, text: str, line: int) -> Repeat | None:
        """Returns what a line asks to have repeated, or None if it is no such line."""
        found = _REPEAT.search(text)
        if found and _TURN_AND.match(text[: found.start()]):
            text = f"{text[found.start() :]} other side"
        elif found and text[: found.start()].strip(" ,"):
            return None
        words = _REPEAT.sub(" ", _IDLE.sub(" ", _WHOLE.sub(" ", text)))
        if not found and not re.search("side|revers|croix|leg|again", text, re.IGNORECASE):
            return None
        tokens = self.tokens(words, line)
        marks = {token.name for token in tokens if token.kind == MARK}
        if not (found or marks & _REPEATING_MARKS or not tokens):
            return None
        draft = self._draft(words, line)
        draft.call.phrase = REPEAT  # So positions that follow are taken as its modifiers.
        draft.has_step = True
        hows = [call for item in read_line(draft, tokens) for call in calls_in(item)] or [
            Call(line)
        ]
        if any(how.steps or how.barre_steps or how.phrase not in ("", REPEAT) for how in hows):
            return None
        # `x4` and `do it 4 times` say how many in all, and `repeat 4 times` how many more.
        is_total = any(a.typed == "x" and b.kind == NUMBER for a, b in pairwise(tokens))
        is_total |= bool(found and found[0].strip().lower() in ("", "do"))
        times = max(hows[0].times - (is_total and "more" not in text.lower()), 1)
        return Repeat(hows, times, bool(_WHOLE.search(text)))

    def _draft(self, text: str, line: int) -> Draft:
        implied = {kind: self.tokens(name, line)[0] for kind, name in _IMPLIED_STEPS.items()}
        implied |= {TURNS: self.topic} if self.topic else {}
        setting = Setting(self.school, self.counts_per_bar, implied, self.reporter)
        return Draft(text, line, setting)

    def _steps(self, text: str, line: int, before: Sequence[Call]) -> list[Item]:
        draft = self._draft(text, line)
        items = [
            self._with_phrases(item) for item in read_line(draft, self.tokens(text, line), before)
        ]
        self._check_size(items, line)
        return items

    def _with_phrases(self, item: Item) -> Item:
        if isinstance(item, Group):
            return replace(item, items=tuple(map(self._with_phrases, item.items)))
        if not item.phrase:
            return item
        self.called.add(item.phrase)
        phrase = self.phrases[item.phrase]
        if size_of(phrase) * item.times > MAX_STEPS:
            self.reporter.stop(item.line, TOO_MANY_STEPS)
        is_left = bool(item.side and item.side.name == "left") or "other side" in item.marks
        if "en croix" in item.marks:
            once = modified(phrase, item, self.reporter)
            rest = repeats_of(
                [once], Call(item.line, marks=frozenset({"en croix"})), 1, self.reporter
            )
            varied: Item = Group(item.line, (once, *rest))
        else:
            varied = modified(phrase, item, self.reporter)

        def copy(time: int) -> Item:
            flips = is_left != ("alternating" in item.marks and time % 2 == 1)
            return changed(
                varied, lambda call: replace(call, is_mirrored=call.is_mirrored != flips)
            )

        return Group(item.line, tuple(map(copy, range(item.times))), item.counts)

    def _check_size(self, items: list[Item], line: int) -> None:
        if sum(map(size_of, items)) > MAX_STEPS:
            self.reporter.stop(line, TOO_MANY_STEPS)
