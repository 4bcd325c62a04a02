"""Cuts a script's words into statements, before any name is looked up."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ....problems import NudesError, nearest, quoted
from ...text.hints import NOTATIONS, SCRIPT, hint, keyword_hint, likeliest_keyword
from ...text.words import Reporter, Word, is_number
from ..grammar import DECLARATIONS, DISTRIBUTIONS, FORMS, KEYWORD_BY_PREFIX, Form, kind_of
from ..limits import MAX_PARTS
from ..model import Kind
from .words import Words

_OPENERS = (*DECLARATIONS, *DISTRIBUTIONS, "call")
_COUNTED = ("figure", "variables", "decsub")
# No script calls anything by these, while many have names that are short for a keyword.
_NEVER_NAMES = (*DISTRIBUTIONS, "call", "ellipsoid", "subroutine")
_DECLARED_KINDS = (Kind.PART, Kind.JOINT, Kind.FIGURE, Kind.AXIS)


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
            self.line, keyword = opening[0].line, ""
            try:
                keyword = self._opener(opening[0])
                if keyword == "stop":
                    return
                yield self._statement(keyword)
            except NudesError as error:
                self.reporter.keep(error)
                self._skip_statement(has_names=keyword in _COUNTED)

    def _statement(self, keyword: str) -> Declaration | Action:
        self.ellipsoids += keyword == "ellipsoid"
        if self.ellipsoids > MAX_PARTS:
            self.reporter.stop(self.line, f"over the limit of {MAX_PARTS:,} ellipsoids")
        found = self._declaration(keyword) if keyword in DECLARATIONS else self._action(keyword)
        if rest := self.words.rest_of_line():
            ignored = quoted(" ".join(word.text for word in rest))
            self.reporter.warn(
                rest[0].line, f"{ignored} is ignored: the statement is complete without it"
            )
        return found

    def _skip_statement(self, has_names: bool) -> None:
        """Passes over a faulty one's line, and any that go on with its numbers or its names."""
        skipped = self.words.go_on_after(self.line)
        while coming := self.words.peek(1):
            is_name = has_names and not self._is_surely_opener(coming[0])
            if not (is_name or is_number(coming[0])):
                break
            skipped += self.words.go_on_after(coming[0].line)
        # Any of its words may be a name that it would have declared.
        self.reporter.unread |= dict.fromkeys(map(str.lower, skipped), 0)

    def _opener(self, word: Word) -> str:
        lowered = word.text.lower()
        if lowered == "timing":  # `read_edits` has taken out any that is sound
            self.reporter.fail(
                word.line,
                "`timing` belongs in a file of edits, with a frame rate and a first frame, "
                "as in `timing 23.976 1`",
            )
        keyword = KEYWORD_BY_PREFIX.get(lowered) or self._respelt_opener(word)
        if keyword not in _OPENERS:
            self.reporter.fail(
                word.line,
                f"{keyword} needs a distribution and two frames before it, "
                f"as in `linear 0 10 {FORMS[keyword][0].usage}`",
            )
        return keyword

    def _respelt_opener(self, word: Word) -> str:
        """Reports an unknown keyword, and returns the likeliest one to read on with."""
        lowered, message = word.text.lower(), f"unknown keyword {quoted(word.text)}"
        if lowered.startswith(("#", "//")):
            self.reporter.fail(word.line, f"{message}; in a script, a remark begins with `*`")
        message += keyword_hint(lowered, _OPENERS, SCRIPT)
        if lowered in NOTATIONS:
            self.reporter.stop(word.line, message)
        keyword = likeliest_keyword(lowered, _OPENERS)
        if keyword in ("", "stop"):
            self.reporter.fail(word.line, message)
        self.reporter.error(word.line, message)
        return keyword

    def _take(self, count: int, usage: str) -> list[Word]:
        taken = self.words.take(count)
        if len(taken) < count:
            self.reporter.stop(self.line, f"the file ends in the middle of `{usage}`")
        return taken

    def _places(self, keyword: str, places: Sequence[str]) -> list[Word]:
        usage = " ".join((keyword, *places))
        taken = self._take(len(places), usage)
        # A keyword that opens a later line is the next statement, not a missing word.
        for index, word in enumerate(taken):
            opens_line = word.line > (taken[index - 1].line if index else self.line)
            if opens_line and self._cannot_fill(word, kind_of(places[index])):
                self.reporter.fail(self.line, f"`{usage}` lacks `{' '.join(places[index:])}`")
        return taken

    def _cannot_fill(self, word: Word, kind: Kind) -> bool:
        if not self._opens_statement(word):
            return False
        return kind is Kind.NUMBER or (
            kind in _DECLARED_KINDS and word.text.lower() in _NEVER_NAMES
        )

    def _is_surely_opener(self, word: Word) -> bool:
        return len(word.text) >= 3 and self._opens_statement(word)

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
            if keyword == "figure" and count > MAX_PARTS:
                self.reporter.stop(self.line, f"over the limit of {MAX_PARTS:,} ellipsoids")
            words += self._take(int(count), f"{keyword} with {int(count)} names")
        if keyword == "figure":
            self._check_list(words[1:])
        if keyword == "variables":
            words = self._up_to_next_list(words)
            self.variables.update(word.text.lower() for word in words)
        return Declaration(self.line, keyword, words)

    def _up_to_next_list(self, names: list[Word]) -> list[Word]:
        """Gives back a second `variables` statement, if too high a count has run into one."""
        for count, (before, word) in enumerate(pairwise(names), start=1):
            if word.line > before.line and word.text.lower() == "variables":
                self.reporter.warn(self.line, f"this lists {count} names, and not {len(names)}")
                self.words.go_on_after(before.line)
                return names[:count]
        return names

    def _check_list(self, parts: list[Word]) -> None:
        """A count that is too high takes the next statement's words for names."""
        for count, (before, word) in enumerate(pairwise(parts), start=1):
            if word.line > before.line and word.text.lower() in _NEVER_NAMES:
                message = (
                    f"this lists {count} parts, and not {len(parts)}; lower the figure's count"
                )
                self.reporter.fail(self.line, message)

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
        if keyword in FORMS:
            return keyword
        message = f"unknown action {quoted(word.text)} after `{distribution} a b`"
        message += hint(word.text, FORMS)
        # Only a near spelling is sure to take the same words after it.
        if not (near := nearest(word.text, FORMS)):
            self.reporter.fail(self.line, message)
        self.reporter.error(self.line, message)
        return near[0]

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
