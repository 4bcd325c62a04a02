"""Reads a `.step` file."""

import re
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from ....problems import listed, quoted, without_accents
from ...text.hints import hint
from ...text.lines import Line, lines_after_version
from ...text.words import Reporter
from ..spelling import Lexicon, words_in
from ..stance import FLAGS
from ..vocabulary import GRAMMAR, SCHOOLS, Term, modifiers
from . import parts
from .model import BETWEEN, FINISH, PREPARE, SLOT, SLOTS, THEN, TRAITS, VERSION, Form, Moment, Step

_STEP_KEYWORDS = ("name", "also", "barre", "kind", "about", "example", "is")
_FORM_KEYWORDS = ("from", "else", "foot", "goes", "usual", "arms", "seconds", "pose", "school")
_ROLES = (PREPARE, THEN, FINISH, BETWEEN)
_FEET = ("front", "back", "standing", "usually front", "usually back", "usually same")
_COUNT = re.compile(r"(\d{1,2}(?:\.\d{1,4})?|\d{1,3}/[1-9]\d?):?")
_MOST_MOMENTS = 100
_MOST_NAME_WORDS = 8


@cache
def modifier_lexicon() -> Lexicon[Term]:
    return Lexicon(modifiers())


def read_step(text: str, source: str, positions: Collection[str]) -> Step:
    """`positions` are the names of those that its moments may call."""
    reporter = Reporter(source)
    reader = _StepReader(positions)
    with reporter.gathering():
        for line in lines_after_version(text, "step", VERSION, reporter):
            reporter.attempt(reader.read, line)
        if "name" not in reader.fields:
            reporter.error(1, "a step needs a `name` line")
        forms = reader.forms or [(1, reader.shared)]
        for number, form in forms:
            if not form.moments and not reporter.errors:
                reporter.error(number, "this has no line that begins with a count, as `1 plié`")
    return Step(forms=tuple(form for _, form in forms), **reader.fields)


class _StepReader:
    """What stands before the first `form` line holds for every form."""

    def __init__(self, positions: Collection[str]) -> None:
        self.positions = positions
        self.fields: dict[str, Any] = {}
        self.shared = Form()
        self.forms: list[tuple[int, Form]] = []  # Each has its line.

    def read(self, line: Line) -> None:
        if line.keyword in _STEP_KEYWORDS:
            self._describe(line)
        elif line.keyword == "form":
            if self.shared.moments:
                line.fail("the first `form` comes before any line that begins with a count")
            self.forms.append((line.number, replace(self.shared, words=_terms(line))))
        elif line.keyword in _FORM_KEYWORDS:
            self._change_form(**self._setting(line))
        elif line.keyword in _ROLES or line.keyword[0].isdigit():
            self._change_form(moments=(*self._form.moments, self._moment(line)))
        else:
            known = (*_STEP_KEYWORDS, "form", *_FORM_KEYWORDS, *_ROLES)
            line.fail(f"unknown word {quoted(line.keyword)}{hint(line.keyword, known)}")

    @property
    def _form(self) -> Form:
        return self.forms[-1][1] if self.forms else self.shared

    def _change_form(self, **changes: Any) -> None:
        changed = replace(self._form, **changes)
        if self.forms:
            self.forms[-1] = (self.forms[-1][0], changed)
        else:
            self.shared = changed

    def _describe(self, line: Line) -> None:
        if line.keyword == "is":
            self.fields["traits"] = frozenset(_one_of(line, e, TRAITS) for e in _items(line.text))
        elif line.keyword == "name":
            self.fields["name"] = _name(line, line.text)
        elif line.keyword in ("also", "barre"):
            field = "also" if line.keyword == "also" else "barre_names"
            names = (_name(line, each) for each in _items(line.text))
            self.fields[field] = (*self.fields.get(field, ()), *names)
        else:
            earlier = self.fields.get(line.keyword, "")
            self.fields[line.keyword] = f"{earlier} {line.text}".strip()

    def _setting(self, line: Line) -> dict[str, Any]:
        text = line.text.lower()
        match line.keyword:
            case "from":
                starts = (each.split() for each in _items(text) if each != "any")
                flags = (frozenset(_one_of(line, e, FLAGS) for e in each) for each in starts)
                return {"starts": tuple(flags)}
            case "else":
                return {"link": "" if text == "nothing" else text}
            case "foot":
                return {"foot": "" if text == "any" else _one_of(line, text, _FEET)}
            case "goes":
                return {"goes": _one_of(line, text, ("right", "left"))}
            case "usual":
                return {"usual": _terms(line)}
            case "seconds":
                return {"seconds": line.value("the least seconds", 0.05, 60)}
            case "school":
                return {"schools": tuple(_one_of(line, e, SCHOOLS) for e in _items(text))}
            case "arms":
                name = parts.tidied(text)
                is_whole = name == "none" or parts.is_arms(name)
                name = name if is_whole else f"arms {name}"
                return {"arms": "" if name == "none" else self._part(line, name)}
        return {"pose": self._part(line, parts.tidied(text))}

    def _moment(self, line: Line) -> Moment:
        role = line.keyword if line.keyword in _ROLES else ""
        first, _, rest = (line.text if role else " ".join(line.typed.split())).partition(" ")
        found = _COUNT.fullmatch(first)
        if not found:
            line.fail(f"{quoted(first)} is no count; write it as `2`, `1/2` or `1.5`")
        count = float(Fraction(found[1]))
        earlier = self._form.moments
        if count <= (earlier[-1].at if earlier else 0):
            line.fail("the counts of a form must rise, from above 0")
        if len(earlier) >= _MOST_MOMENTS:
            line.stop(f"over the limit of {_MOST_MOMENTS} lines in a form")
        own = tuple(self._part(line, parts.tidied(each)) for each in _items(rest))
        return Moment(count, role, own)

    def _part(self, line: Line, part: str) -> str:
        slots = SLOT.findall(part)
        for slot in slots:
            _one_of(line, slot, SLOTS)
        if parts.is_position(part) and not slots:
            name, _ = parts.position_in(part)
            if name not in self.positions:
                line.fail(f"unknown position {quoted(name)}{hint(name, self.positions)}")
        return part


def _items(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]


def _name(line: Line, text: str) -> str:
    if not 0 < len(words_in(text)) <= _MOST_NAME_WORDS:
        line.fail(f"a step's name has from 1 to {_MOST_NAME_WORDS} words")
    return text


def _one_of(line: Line, word: str, choices: Collection[str]) -> str:
    by_plain = {without_accents(choice): choice for choice in choices}
    if without_accents(word) not in by_plain:
        advice = hint(word, choices) or f"; choose {listed(choices, most=len(choices))}"
        line.fail(f"`{line.keyword}` has no use for {quoted(word)}{advice}")
    return by_plain[without_accents(word)]


def _terms(line: Line) -> tuple[Term, ...]:
    """Returns the modifiers that stand after a line's keyword."""
    lexicon = modifier_lexicon()
    terms = []
    for match in lexicon.matches(words_in(line.text)):
        if not match.meanings:
            line.fail(
                f"{quoted(match.typed)} is no modifier{hint(match.typed, lexicon.spellings())}"
            )
        terms.append(match.meanings[0][1])
    return tuple(term for term in terms if term.kind != GRAMMAR)
