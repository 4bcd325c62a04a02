"""Tells apart the lines at the top of an exercise: its title, its music and its start.

Teachers seldom label them. A line is taken for what it can only be, and the steps begin at the
first line that is none of these.
"""

import re

from ...problems import NudesError, quoted
from ..steps.vocabulary import BARRE, FACING, FRONT, GRAMMAR, PATH, SCHOOLS
from ..steps.words.calls import Call, calls_in
from ..steps.words.reader import WordReader
from ..steps.words.tokens import STEP
from ..text.hints import NOTATIONS
from .header import HeaderReader
from .passages import TypedLine

START = re.compile(
    r"\s*(?:(?:start(?:ing)?|initial|opening|beginning)(?: pos(?:ition)?| pose)?"
    r"|begin|stand(?:ing)?|commence|position(?= ?:))\b\s*[:\-\u2013]?",
    re.IGNORECASE,
)
PREPARATION = re.compile(
    r"\s*(?:pr[e\u00e9]p(?:aration|are)?|intro(?:duction)?)\b[^:,]{0,20}:", re.IGNORECASE
)
PHRASE = re.compile(r"\s*phrase\s+([^:=]+?)\s*[:=]", re.IGNORECASE)
_ROMAN_POSITION = re.compile(r"\b(?:I{1,3}|IV|V) pos|\bin (?:I{2,3}|IV|V)\b")
_OF_STANDING = re.compile(r"\bpos(?:ition)?\b|\bfeet\b|\bbarre\b|\bfoot (?:in )?front", re.I)
_HELD_STEPS = ("tendu", "dégagé", "plié", "parallel", "demi-pointe", "pointe", "sous-sus")
_MOST_TOP_LINES = 8


class Top:
    """Reads the top of one exercise into its header.

    Attributes:
        start: The words of the starting position, if there are any.
        body: All the lines from the first step on.
    """

    def __init__(self, headers: HeaderReader, words: WordReader) -> None:
        self.headers = headers
        self.header = headers.header
        self.words = words
        self.reporter = words.reporter
        self.start: TypedLine | None = None
        self.body: list[TypedLine] = []

    def read(self, lines: list[TypedLine]) -> None:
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
        found = START.match(line.text)
        if self.headers.is_header(text) and not (is_first and self._is_named_title(text, later)):
            self.reporter.attempt(self.headers.read, text, line.number)
        elif found and (self.start is None or ":" in found[0]):
            if self.start:
                message = f"there is a start on line {self.start.number} already"
                self.reporter.error(line.number, message)
            self.start = line.after(found.end())
        elif not (self.start or self.header.title) and self._is_title(line, later):
            self.reporter.attempt(self.headers.read_title, text, line.number)
        elif later and not self.start and self.headers.is_of_music(text):
            self.reporter.attempt(self.headers.read, text, line.number)
        elif later and not self.start and self._is_start(line):
            self.start = line
        else:
            return False
        return True

    def _is_named_title(self, text: str, later: list[TypedLine]) -> bool:
        """Whether a first line only has the school or the metre in it, as `RAD Grade 3` has."""
        is_long = len(re.findall(r"[^\W\d]{3,}", text)) > 2 and ":" not in text[:8]
        return is_long and bool(later) and self.headers.is_of_music(later[0].text.strip())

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
        if self.headers.tempo_in(following, later[0].number) and line.counts:
            return False
        is_start = self._is_start(line) and not self._is_start(later[0])
        if self.headers.is_header(following) or START.match(following):
            return not (is_start and _OF_STANDING.search(line.text) and "," in line.text)
        if self.header.metre or self.header.tempo or line.counts or is_start:
            return False
        if len(later) > 1 and (self.headers.is_of_music(following) or self._is_start(later[0])):
            return not self._is_steps(line) or "," not in line.text
        if "," in line.text or self._is_steps(line):
            return False
        self.reporter.tell(line.number, f"{quoted(line.text.strip())} is taken as the title")
        return True

    def _is_steps(self, line: TypedLine) -> bool:
        """A plural alone, such as `Pliés`, is a heading."""
        try:
            tokens = [e for e in self.words.tokens(line.text, line.number) if e.kind != GRAMMAR]
        except NudesError:
            return False
        steps = [token for token in tokens if token.kind == STEP]
        return bool(steps) and not (len(tokens) == 1 and tokens[0].is_plural)

    def _is_start(self, line: TypedLine) -> bool:
        """Whether a line with no label says how to stand, and has no step in it."""
        if line.counts:
            return False
        try:
            items = self.words.read(line.text, line.number)
        except NudesError:
            return bool(_OF_STANDING.search(line.text[:40])) and "," in line.text
        calls = [call for item in items for call in calls_in(item)]
        return all(map(_is_held, calls)) and any(map(_places_dancer, calls))


def _is_held(call: Call) -> bool:
    steps = call.steps[:1]
    is_still = all(step.is_feet or step.is_pose or step.name in _HELD_STEPS for step in steps)
    return is_still and call.times == 1 and not (call.marks or call.counts)


def _places_dancer(call: Call) -> bool:
    names = [step.name for step in call.steps[:1] if step.is_feet or step.name == "B-plus"]
    is_placed = not call.terms.keys().isdisjoint((BARRE, FRONT, PATH)) or bool(names)
    return is_placed or (not call.steps and bool(call.feet or FACING in call.terms))
