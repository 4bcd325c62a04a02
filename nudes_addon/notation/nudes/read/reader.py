"""Reads the text of a NUDES script."""

import re
from contextlib import suppress

from ....body.figure import Figure
from ....problems import NudesError, check_version, did_you_mean, nearest, quoted, suggestion
from ...text.cue_words import choices, known
from ...text.limits import MAX_CUES, check_count
from ...text.words import Reporter, Word
from ..actions.cues import check_fixed_cues
from ..distributions import rounded
from ..grammar import VERSION
from ..limits import MAX_FRAME_NUMBER, MAX_PARTS
from ..model import UNDEFINED, Kind, Line, Name, Operand, Script, Variable
from .declarations import Declarations, UnreadNameError
from .names import Names, look_up
from .statements import Action, Declaration, statements

# The place at which an action may name something new.
_MAKES = {"detach": 2, "attach": 1}
_NAMED = {Kind.SHAPE: "shape", Kind.EXPRESSION: "emote"}
_NOT_IN_EDITS = (
    "figure",
    "ellipsoid",
    "joint",
    "mass",
    "muscle",
    "build",
    "metaball",
    "speed",
    "view",
)
_VERSION = re.compile(r"(?im)^[ \t]*+nudes[ \t]+([0-9]+)\b")
_CUE_LINE = r"^(?:[ \t]*+[^\s*]++){3}[ \t]+(?:shape|grasp|emote|say|gaze|blink)\b"


def read_script(text: str, source: str, figure: Figure | None = None) -> Script:
    """With a `figure`, the text is edits, which act on that and declare none of their own."""
    reporter = Reporter(source)
    with reporter.gathering():
        _check_before_reading(text, reporter)
        found = list(statements(text, reporter))
        if figure:
            _check_edits(found, reporter)
        _warn_of_replaced(found, reporter)
        script = _Reader(found, reporter, figure).script()
    script.notices = sorted(reporter.notices.values(), key=lambda notice: notice.line or 0)
    return script


def _check_before_reading(text: str, reporter: Reporter) -> None:
    """The version may stand anywhere, and a newer one explains any other mistake."""
    if found := _VERSION.search(text):
        line = text.count("\n", 0, found.start()) + 1
        check_version("nudes", float(found[1]), VERSION, reporter.source, line)
    check_count(text, _CUE_LINE, MAX_CUES, "actions of fingers and faces", reporter)


def _check_edits(found: list[Declaration | Action], reporter: Reporter) -> None:
    for each in found:
        if isinstance(each, Declaration) and each.keyword in _NOT_IN_EDITS:
            reporter.error(each.line, f"`{each.keyword}` belongs in a script, and not in its edits")
            reporter.unread[each.words[0].text.lower()] = 0


def _warn_of_replaced(found: list[Declaration | Action], reporter: Reporter) -> None:
    """Of two declarations of the same thing, only the later holds."""
    latest: dict[str, Declaration] = {}
    for each in found:
        if isinstance(each, Declaration) and each.keyword in ("speed", "view", "limit", "mass"):
            words = [word.text for word in each.words]
            what = (
                f"{each.keyword} {words[0]}" if each.keyword in ("limit", "mass") else each.keyword
            )
            earlier = latest.get(what, each)
            if [word.text for word in earlier.words] != words:
                reporter.warn(each.line, f"this replaces the `{what[:50]}` on line {earlier.line}")
            latest[what] = each


class _Reader:
    def __init__(
        self, found: list[Declaration | Action], reporter: Reporter, figure: Figure | None
    ) -> None:
        self.reporter = reporter
        declarations = [each for each in found if isinstance(each, Declaration)]
        errors_before = len(reporter.errors)
        self.declared = Declarations(declarations, reporter, figure)
        is_any_unread = not reporter.unread.keys().isdisjoint(("figure", "ellipsoid", "joint"))
        self.is_figure_whole = len(reporter.errors) == errors_before and not is_any_unread
        self.routines = Names(Kind.ROUTINE)
        # In the order that SET tries them.
        self.tables = {
            Kind.AXIS: Names(Kind.AXIS, "xyz"),
            Kind.VARIABLE: self.declared.variables,
            Kind.PART: self.declared.parts,
            Kind.JOINT: self.declared.joints,
            Kind.FIGURE: self.declared.figures,
            Kind.ROUTINE: self.routines,
        }
        self.known: dict[tuple[str, Kind], Operand] = {}
        self.main, *self.bodies = self._split_routines(found)
        for action in found:
            if isinstance(action, Action) and action.action in _MAKES:
                self._declare_made(*action.operands[_MAKES[action.action]])

    def script(self) -> Script:
        declared = self.declared
        firsts = declared.first_parts
        figures = [
            (n, firsts[i] if i < len(firsts) else None)
            for i, n in enumerate(declared.figures.names)
        ]
        script = Script(
            self.reporter.source,
            declared.figure,
            declared.joints.names,
            {n: joint.limits for n, joint in enumerate(declared.figure.joints) if joint.limits}
            | dict(declared.each("limit", self._limit)),
            figures,
            declared.variables.names,
            [self._line(action) for action in self.main],
            [[self._line(action) for action in body] for body in self.bodies],
            self.routines.names,
        )
        for declaration in declared.by_keyword["nudes"]:
            self.reporter.attempt(self._check_version, declaration)
        for speed in declared.each("speed", self._speed):
            script.speed = speed
        for first, last in declared.each("view", self._whole_numbers):
            script.view, script.view_line = (first, last), declared.by_keyword["view"][-1].line
        if self.is_figure_whole:
            check_fixed_cues(script, self.reporter)
        return script

    def _limit(self, declaration: Declaration) -> tuple[int, tuple[float, ...]]:
        name, *numbers = declaration.words
        joint = self.declared.find(name, self.declared.joints)
        return joint, tuple(self.declared.numbers(declaration, numbers))

    def _check_version(self, declaration: Declaration) -> None:
        (version,) = self.declared.numbers(declaration, declaration.words)
        check_version("nudes", version, VERSION, self.reporter.source, declaration.line)

    def _speed(self, declaration: Declaration) -> int:
        (speed,) = self._whole_numbers(declaration)
        if speed == 0:
            self.reporter.fail(declaration.line, "the speed must be a whole number, and not 0")
        return speed

    def _whole_numbers(self, declaration: Declaration) -> list[int]:
        numbers = self.declared.numbers(declaration, declaration.words)
        return [self._frame_number(number, declaration.line) for number in numbers]

    def _frame_number(self, number: float, line: int) -> int:
        if abs(number) > MAX_FRAME_NUMBER:
            self.reporter.fail(
                line, f"{number:,.0f} is over the limit of {MAX_FRAME_NUMBER:,} for a frame number"
            )
        return rounded(number)

    def _split_routines(self, found: list[Declaration | Action]) -> list[list[Action]]:
        bodies: list[list[Action]] = [[]]
        body, opened = bodies[0], None
        for statement in found:
            if isinstance(statement, Action):
                body.append(statement)
            elif statement.keyword == "subroutine":
                name = statement.words[0].text
                if opened:
                    self.reporter.warn(opened.line, f"{quoted(opened.text)} has no END line")
                if name in self.routines.numbers:
                    self.reporter.warn(
                        statement.line, f"{quoted(name)} already names an earlier subroutine"
                    )
                self.routines.append(name)
                body, opened = [], statement.words[0]
                bodies.append(body)
            elif statement.keyword == "endsub":
                if opened is None:
                    self.reporter.warn(statement.line, "this END has no subroutine to close")
                body, opened = bodies[0], None
        if opened:
            self.reporter.warn(opened.line, f"{quoted(opened.text)} has no END line")
        return bodies

    def _declare_made(self, word: Word, kind: Kind) -> None:
        tables = (self.declared.variables, self.tables[kind])
        is_new = not any(table.in_any_case(word.text) for table in tables)
        if is_new and self.tables[kind].add(word.text) >= MAX_PARTS:
            self.reporter.stop(word.line, f"over the limit of {MAX_PARTS:,} {kind.value}s")

    def _line(self, action: Action) -> Line:
        try:
            return self._read_line(action)
        except (NudesError, UnreadNameError):
            self._report_each_word(action)
            return Line(action.line, action.distribution, 0, 0, action.action, ())

    def _report_each_word(self, action: Action) -> None:
        if self.reporter.has_failed(action.line):  # its keywords are only guesses
            return
        with suppress(UnreadNameError):
            for word in action.frames:
                self.reporter.attempt(self._frame, word)
        errors_before = len(self.reporter.errors)
        for word, kind in action.operands:
            is_declared = any(table.exactly(word.text) for table in self.tables.values())
            if is_declared and len(self.reporter.errors) > errors_before:
                continue  # it may only be out of place, as when two names are swapped
            with suppress(UnreadNameError):
                self.reporter.attempt(self._operand, word, kind)

    def _read_line(self, action: Action) -> Line:
        start, end = (self._frame(word) for word in action.frames)
        if isinstance(start, int) and isinstance(end, int) and end < start:
            self.reporter.warn(action.line, f"frames {start} to {end} run backwards, so never come")
        operands = tuple(self._operand(word, kind) for word, kind in action.operands)
        return Line(action.line, action.distribution, start, end, action.action, operands)

    def _frame(self, word: Word) -> int | Variable:
        operand = self._operand(word, Kind.NUMBER)
        if isinstance(operand, Variable):
            return operand
        assert isinstance(operand, float)
        return self._frame_number(operand, word.line)

    def _operand(self, word: Word, kind: Kind) -> Operand:
        if (word.text, kind) not in self.known:
            self.known[word.text, kind] = self._as_word(word, kind) or self._meaning(
                word, Kind.PART if kind is Kind.GAZE else kind
            )
        return self.known[word.text, kind]

    def _as_word(self, word: Word, kind: Kind) -> str:
        """If it stands for itself, and names nothing in the script."""
        if kind in (Kind.TEXT, Kind.SENTENCE):
            return word.text
        if kind in _NAMED:
            return known(_NAMED[kind], word, self.reporter)
        if kind is not Kind.GAZE:
            return ""
        if word.text.lower() in choices("gaze"):
            return word.text.lower()
        if not look_up(word, [self.declared.variables, self.declared.parts], self.reporter):
            if word.text.lower() in self.reporter.unread:
                raise UnreadNameError
            hint = suggestion(word.text, (*choices("gaze"), *self.declared.parts.names))
            self.reporter.fail(word.line, f"unknown {kind.value} {quoted(word.text)}{hint}")
        return ""

    def _meaning(self, word: Word, kind: Kind) -> Operand:
        if kind in (Kind.NUMBER, Kind.ANY) and (number := self.reporter.number(word)) is not None:
            return number
        variables = self.declared.variables
        if kind is Kind.ANY:
            tables = list(self.tables.values())
        else:
            own = self.tables.get(kind, variables)
            tables = [variables] if own is variables else [variables, own]
        found = look_up(word, tables, self.reporter)
        if found is None:
            return self._undeclared(word, kind, tables)
        table, name = found
        if table is variables:
            slot = variables.number(name)
            return slot if kind is Kind.VARIABLE else Variable(slot, kind)
        if kind is Kind.ANY:
            others = (t for t in tables if t is not variables and t.exactly(name))
            return Name(name, {other.kind: other.number(name) for other in others})
        return table.number(name)

    def _undeclared(self, word: Word, kind: Kind, tables: list[Names]) -> Operand:
        if word.text.lower() in self.reporter.unread:
            raise UnreadNameError
        valid = [name for table in tables for name in (*table.names, *table.built_in)]
        name = quoted(word.text)
        if kind is Kind.ROUTINE:
            hint = self._hint(word, self.routines.names)
            self.reporter.warn(word.line, f"calling {name} does nothing: it is not defined{hint}")
            return UNDEFINED
        if kind is Kind.ANY:
            hint = self._hint(word, valid)
            self.reporter.warn(
                word.line, f"{name} is not declared, and as a figure means the first one{hint}"
            )
            return Name(word.text, {Kind.FIGURE: 0, Kind.ROUTINE: UNDEFINED})
        for other in self.tables.values():
            if other.exactly(word.text):
                self.reporter.fail(
                    word.line, f"the {other.kind.value} {name} stands in the {kind.value}'s place"
                )
        what = "number or variable" if kind is Kind.NUMBER else kind.value
        hint = did_you_mean(nearest(word.text, valid))
        if not hint and kind is not Kind.NUMBER:
            hint = suggestion(word.text, (*tables[-1].names, *tables[-1].built_in))
        message = f"unknown {what} {name}{hint}"
        raise NudesError(message, self.reporter.source, word.line)

    def _hint(self, word: Word, valid: list[str]) -> str:
        # Searching all the names is slow, and a file with this many warnings is beyond hints.
        return did_you_mean(nearest(word.text, valid)) if len(self.reporter.notices) < 50 else ""
