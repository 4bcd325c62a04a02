"""Cuts a script's words into statements, before any name is looked up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...problems import quoted, suggestion
from ..words import Reporter, Word, is_number
from .grammar import DECLARATIONS, DISTRIBUTIONS, FORMS, KEYWORD_BY_PREFIX, Form, kind_of
from .limits import MAX_PARTS
from .script import Kind
from .words import Words

_OPENERS = (*DECLARATIONS, *DISTRIBUTIONS, "call")
_COUNTED = ("figure", "variables", "decsub")


class Declaration(NamedTuple):
    line: int
    keyword: str
    words: list[Word]


class Action(NamedTuple):
    line: int
    distribution: str
    frames: list[Word]
    action: str
    operands: list[tuple[Word, Kind]]


def statements(text: str, reporter: Reporter) -> Iterator[Declaration | Action]:
    return _Cutter(Words(text, reporter), reporter).cut()


class _Cutter:
    def __init__(self, words: Words, reporter: Reporter) -> None:
        self.words = words
        self.reporter = reporter
        self.line = self.ellipsoids = 0
        self.variables: set[str] = set()

    def cut(self) -> Iterator[Declaration | Action]:
        while opening := self.words.take(1):
            self.line = opening[0].line
            keyword = self._opener(opening[0])
            if keyword == "stop":
                return
            self.ellipsoids += keyword == "ellipsoid"
            if self.ellipsoids > MAX_PARTS:
                self.reporter.fail(self.line, f"over the limit of {MAX_PARTS:,} ellipsoids")
            yield self._declaration(keyword) if keyword in DECLARATIONS else self._action(keyword)
            if rest := self.words.rest_of_line():
                ignored = quoted(" ".join(word.text for word in rest))
                self.reporter.warn(
                    rest[0].line, f"{ignored} is ignored: the statement is complete without it"
                )

    def _opener(self, word: Word) -> str:
        keyword = KEYWORD_BY_PREFIX.get(word.text.lower())
        if word.text.lower() == "timing":  # `for_timing` has taken out any that is sound
            self.reporter.fail(
                word.line,
                "`timing` belongs in a file of edits, with a frame rate and a first frame, "
                "as in `timing 23.976 1`",
            )
        if keyword is None:
            self.reporter.fail(
                word.line, f"unknown keyword {quoted(word.text)}{suggestion(word.text, _OPENERS)}"
            )
        if keyword not in _OPENERS:
            self.reporter.fail(
                word.line,
                f"{keyword} needs a distribution and two frames before it, "
                f"as in `linear 0 10 {FORMS[keyword][0].usage}`",
            )
        return keyword

    def _take(self, count: int, usage: str) -> list[Word]:
        taken = self.words.take(count)
        if len(taken) < count:
            self.reporter.fail(self.line, f"the file ends in the middle of `{usage}`")
        return taken

    def _places(self, keyword: str, places: Sequence[str]) -> list[Word]:
        usage = " ".join((keyword, *places))
        taken = self._take(len(places), usage)
        # A keyword that opens a later line is the next statement, not a missing word.
        for index, word in enumerate(taken):
            opens_line = word.line > (taken[index - 1].line if index else self.line)
            if opens_line and self._opens_statement(word) and kind_of(places[index]) is Kind.NUMBER:
                self.reporter.fail(self.line, f"`{usage}` lacks `{' '.join(places[index:])}`")
        return taken

    def _opens_statement(self, word: Word) -> bool:
        lowered = word.text.lower()
        return KEYWORD_BY_PREFIX.get(lowered) in _OPENERS and lowered not in self.variables

    def _declaration(self, keyword: str) -> Declaration:
        if keyword == "endsub":
            named = [word for word in self.words.peek(1) if word.line == self.line]
            return Declaration(self.line, keyword, self.words.take(len(named)))
        words = self._places(keyword, DECLARATIONS[keyword].split())
        if keyword in _COUNTED:
            written = words.pop()
            count = self.reporter.number(written)
            if count is None or count < 0 or not count.is_integer():
                self.reporter.fail(
                    self.line, f"{keyword} needs a count of its names, not {quoted(written.text)}"
                )
            words += self._take(int(count), f"{keyword} with {int(count)} names")
        if keyword == "variables":
            self.variables.update(word.text.lower() for word in words)
        return Declaration(self.line, keyword, words)

    def _action(self, opener: str) -> Action:
        frames = self._take(2, f"{opener} a b")
        keyword = opener if opener == "call" else self._action_keyword(opener)
        form = self._form(FORMS[keyword])
        written = dict(zip(form.places, self._places(keyword, form.places), strict=True))
        if "sentence" in written:
            written["sentence"] = self.words.take_sentence(written["sentence"])
        operands = [(written.get(p, Word(p, self.line)), kind_of(p)) for p in form.operands]
        distribution = "linear" if opener == "call" else opener
        return Action(self.line, distribution, frames, form.action, operands)

    def _action_keyword(self, distribution: str) -> str:
        (word,) = self._take(1, f"{distribution} a b ACTION")
        keyword = KEYWORD_BY_PREFIX.get(word.text.lower())
        if keyword not in FORMS:
            self.reporter.fail(
                self.line,
                f"unknown action {quoted(word.text)} after `{distribution} a b`"
                + suggestion(word.text, FORMS),
            )
        return keyword

    def _form(self, forms: list[Form]) -> Form:
        """The longest form that the coming words can fill."""
        for form in forms[:-1]:
            coming = self.words.peek(len(form.places))
            if len(coming) == len(form.places) and all(map(self._fits, coming, form.places)):
                return form
        return forms[-1]

    def _fits(self, word: Word, place: str) -> bool:
        kind = kind_of(place)
        if word.line > self.words.line and self._opens_statement(word):
            return False
        if kind is Kind.JOINT and word.text.lower() in ("x", "y", "z"):
            return False
        return kind is Kind.NUMBER or not is_number(word)
