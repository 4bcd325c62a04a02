"""Tells apart the lines at the top of an exercise: its title, its music and its start.

Teachers seldom label them. A line is taken for what it can only be, and the steps begin at the
first line that is none of these.
"""

import re
from collections.abc import Iterator

from ...problems import NudesError, quoted, without_accents
from ..steps.vocabulary import BARRE, FACING, FRONT, GRAMMAR, PATH, SCHOOLS
from ..steps.words.calls import Call, calls_in
from ..steps.words.reader import WordReader
from ..steps.words.tokens import STEP
from ..text.hints import NOTATIONS
from .header import HeaderReader
from .lines import TypedLine

START = re.compile(
    r"[\s,;.()]*(?:(?:start(?:ing)?|initial|opening|beginning)(?: pos(?:ition)?| pose)?"
    r"|prepare(?= (?:with|right|left|[rl]\b))"
    r"|begin|stand(?:ing)?|commence|position(?= ?:))\b\s*[:\-\u2013]?",
    re.IGNORECASE,
)
PREPARATION = re.compile(
    r"\s*(?:pr[e\u00e9]p(?:aration|are)?|intro(?:duction)?)\b(?:[^:,]{0,20}:|\s-\s)", re.IGNORECASE
)
_LATER_PREPARATION = re.compile(rf"[.;,](?={PREPARATION.pattern})", re.IGNORECASE)
PHRASE = re.compile(r"\s*phrase\s+([^:=]+?)\s*[:=]", re.IGNORECASE)
_ROMAN_POSITION = re.compile(r"\b(?:I{1,3}|IV|V) pos|\bin (?:I{2,3}|IV|V)\b")
_OF_STANDING = re.compile(r"\bpos(?:ition)?\b|\bfeet\b|\bbarre\b|\bfoot (?:in )?front", re.I)
_HELD_STEPS = ("tendu", "point", "dégagé", "plié", "parallel", "demi-pointe", "pointe", "sous-sus")
_HEADING_WORDS = re.compile(
    r"\b(?:cent(?:re|er)|exercise|combination|encha[i\u00ee]nement|practice|warm|from the corner)"
    r"|^\W*waltz\W+(?:and\s)?\w+s\s*$",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"\s*\d+[.)]\s")
_HEADINGS = ("reverence", "port de bras", "temps lie")
_MOST_TOP_LINES = 8


class Top:
    """Reads the top of one exercise into its header.

    Attributes:
        starts: The lines of the starting position.
        labelled: The number of that which says that it is one, or 0.
        body: All the lines from the first step on.
    """

    def __init__(self, headers: HeaderReader, words: WordReader) -> None:
        self.headers = headers
        self.header = headers.header
        self.words = words
        self.reporter = words.reporter
        self.starts: list[TypedLine] = []
        self.labelled = 0
        self.body: list[TypedLine] = []

    def read(self, lines: list[TypedLine]) -> None:
        lines = [*_parted_at_preparation(lines[:_MOST_TOP_LINES]), *lines[_MOST_TOP_LINES:]]
        for index, line in enumerate(lines):
            self._refuse_other_notation(line)
            if not self._takes(line, lines[index + 1 : index + _MOST_TOP_LINES], index == 0):
                self.body = lines[index:]
                break
        numbered = next((line for line in lines if _ROMAN_POSITION.search(line.text)), None)
        if numbered and self.header.school is None:
            self.header.school = SCHOOLS["vaganova"]
            message = "Roman numerals are taken as Vaganova's; for another school, write `school`"
            self.reporter.tell(numbered.number, message)

    def _takes(self, line: TypedLine, later: list[TypedLine], is_first: bool) -> bool:
        text = line.text.strip()
        headers = self.headers
        rest, music = headers.without_music(line)
        is_mixed = bool(music and later) and not rest.is_empty and not line.counts
        is_start_later = any(map(self._labelled_start, later[:2]))
        may_be_title = is_first and bool(later) and not headers.is_labelled(text)
        if is_mixed and not is_start_later and (self._labelled_start(rest) or self._is_start(rest)):
            self.reporter.attempt(headers.read, music, line.number)
            self.starts.append(self._labelled_start(rest) or rest)
        elif is_mixed and is_start_later and not is_first and not headers.is_header(text):
            # No step comes before the start, so the rest only says where the dance goes.
            self.reporter.attempt(headers.read, music, line.number)
            self.reporter.tell(
                line.number, f"{quoted(rest.text.strip(' ,;'))} is taken as a remark"
            )
        elif may_be_title and (is_mixed or headers.is_header_and_more(text)):
            self.reporter.attempt(headers.read_title, text, line.number)
            self.reporter.attempt(headers.read, music, line.number)
        elif headers.is_header(text):
            self.reporter.attempt(headers.read, text, line.number)
        elif (start := self._labelled_start(line)) and self._may_label_start(line):
            self.starts.append(start)
        elif not (self.starts or self.header.title) and self._is_title(line, later):
            self.reporter.attempt(headers.read_title, text, line.number)
            self._take_start_in_title(line, later)
        elif later and not self.starts and headers.is_of_music(text):
            self.reporter.attempt(headers.read, text, line.number)
        elif later and self._is_start(line, goes_on=bool(self.starts)):
            self.starts.append(line)
        else:
            return False
        return True

    def _may_label_start(self, line: TypedLine) -> bool:
        """A second line that begins with `stand` is a step, and a second `Start:` a mistake."""
        if self.labelled and ":" in line.text[:20]:
            self.reporter.error(line.number, f"there is a start on line {self.labelled} already")
        elif self.labelled:
            return False
        self.labelled = line.number
        return True

    def _labelled_start(self, line: TypedLine) -> TypedLine | None:
        found = START.match(line.text)
        return line.after(found.end()) if found else None

    def _take_start_in_title(self, line: TypedLine, later: list[TypedLine]) -> None:
        """A title such as `Tendus from 5th, right foot front` may be all that says how to stand."""
        found = re.search(r"\b(?:from|in)\b", line.text, re.IGNORECASE)
        if found and not any(map(self._is_of_top, later[:1])):
            rest = line.after(found.end())
            self.starts += [rest] if "," in rest.text and self._is_start(rest) else []

    def _is_of_top(self, line: TypedLine) -> bool:
        """Whether a line is surely of the music or of the start."""
        rest, music = self.headers.without_music(line)
        is_header = self.headers.is_header(line.text.strip()) or bool(music and rest.is_empty)
        is_labelled = self._labelled_start(rest) or PREPARATION.match(line.text)
        return is_header or bool(is_labelled) or self._is_start(rest)

    def _refuse_other_notation(self, line: TypedLine) -> None:
        name, _, version = line.text.strip().lower().partition(" ")
        if name in NOTATIONS and name != "ballet" and version.isdecimal():
            message = f"this is {NOTATIONS[name]}, but its name ends in .ballet; rename the file"
            self.reporter.stop(line.number, message)

    def _is_title(self, line: TypedLine, later: list[TypedLine]) -> bool:
        """A first line is the title if more of the top follows it, or if it cannot be steps."""
        if not later or PHRASE.match(line.text) or PREPARATION.match(line.text):
            return False
        following = later[0].text.strip()
        if line.counts:  # The number of an exercise in a class looks like a count.
            return bool(_NUMBERED.match(line.text)) and self._is_of_top(later[0])
        are_feet_later = self._is_start(later[0]) and self.words.names_step(later[0].text)
        is_start = self._is_start(line) and not are_feet_later
        if self.headers.is_header(following) or START.match(following):
            return not (is_start and _OF_STANDING.search(line.text) and "," in line.text)
        if self._is_heading(line):
            return True
        if self.header.metre or self.header.tempo or is_start:
            return False
        if len(later) > 1 and self._is_of_top(later[0]):
            return not self._is_steps(line) or "," not in line.text
        if "," in line.text or self._is_steps(line):
            return False
        self.reporter.tell(line.number, f"{quoted(line.text.strip())} is taken as the title")
        return True

    def _is_heading(self, line: TypedLine) -> bool:
        """Whether it is such as `centre tendus` or `pirouettes from 4th`."""
        if _HEADING_WORDS.search(line.text) and not re.search(r"^\W*\d|,", line.text):
            return not self._is_start(line)
        found = re.match(r"([^\d,]+?)\s+from\b", line.text, re.IGNORECASE)
        return found is not None and self.words.opens_with_plural(found[1])

    def _has_feet(self) -> bool:
        return any(self.words.names_step(line.text) for line in self.starts)

    def _is_steps(self, line: TypedLine) -> bool:
        """A plural alone, such as `Pliés`, is a heading, and so is `Révérence` or the like."""
        try:
            tokens = [e for e in self.words.tokens(line.text, line.number) if e.kind != GRAMMAR]
        except NudesError:
            return False
        steps = [token for token in tokens if token.kind == STEP]
        is_heading = any(
            each.is_plural or without_accents(each.typed) in _HEADINGS for each in steps
        )
        is_heading &= line.text.strip()[0].isupper() or any(each.is_plural for each in steps)
        return bool(steps) and not (len(tokens) == 1 and is_heading)

    def _is_start(self, line: TypedLine, goes_on: bool = False) -> bool:
        """Whether a line with no label says how to stand, and has no step in it.

        One that `goes_on` from another must not name the feet again, or it would be a step.
        """
        if line.counts:
            return False
        try:
            items = self.words.read(line.text, line.number)
        except NudesError:
            is_list = "," in line.text.strip(" ,")
            return bool(_OF_STANDING.search(line.text[:40])) and is_list and not goes_on
        calls = [call for item in items for call in calls_in(item)]
        if goes_on and any(call.steps for call in calls) and self._has_feet():
            return False
        return all(map(_is_held, calls)) and any(map(_places_dancer, calls))


def _parted_at_preparation(lines: list[TypedLine]) -> Iterator[TypedLine]:
    """A preparation may follow the start on its line."""
    for line in lines:
        found = _LATER_PREPARATION.search(line.text)
        yield from line.parted(found.end()) if found else [line]


def _is_held(call: Call) -> bool:
    steps = call.steps[:1]
    is_still = all(step.is_feet or step.is_pose or step.name in _HELD_STEPS for step in steps)
    is_once = call.times == 1 and not call.is_plural
    return is_still and is_once and not (call.marks or call.counts)


def _places_dancer(call: Call) -> bool:
    names = [
        step.name for step in call.steps[:1] if step.is_feet or step.name in ("B-plus", "point")
    ]
    is_placed = not call.terms.keys().isdisjoint((BARRE, FRONT, PATH)) or bool(names)
    return is_placed or (not call.steps and bool(call.feet or FACING in call.terms))
