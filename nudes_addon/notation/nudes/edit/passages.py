"""Cuts a text of commands into passages by what they act on, so that each can go to its layer."""

from enum import Enum, auto
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ....body.figure import Figure
from ...text.words import Reporter
from ..grammar import FORMS, kind_of
from ..model import EVERY, Kind, Line, Script, Variable
from ..read.reader import read_script
from ..read.statements import statements


class Subject(Enum):
    """What a passage acts on."""

    BODY = auto()
    FINGERS = auto()
    LOOKS = auto()  # colours, faces, the camera and all else that no bone shows
    PROGRAM = auto()  # variables, subroutines and attachments, which later lines may rely on


_ACTIONS = {
    Subject.FINGERS: "shape",
    Subject.LOOKS: """colour opacty texture lghtng observe place allow forbid write print
        grasp emote say gaze blink""",
    Subject.PROGRAM: """set add subtract multiply divide negate invert centre axes linkx angles
        attach detach""",
}
_SUBJECTS = {action: subject for subject, names in _ACTIONS.items() for action in names.split()}


class Passage(NamedTuple):
    """Whole lines of a text, from one that begins a statement to the next such."""

    text: str
    subjects: set[Subject]  # A call of a subroutine may have several.
    part: int | None  # of the figure that it acts on, or EVERY; None if it does not say
    frames: tuple[float, float]


def passages(text: str, source: str, figure: Figure, defined: str = "") -> list[Passage]:
    """The text may use the variables and subroutines that are `defined` in another."""
    rows, whole = text.split("\n"), f"{text}\n{defined}"
    script = read_script(whole, source, figure)
    main = {line.number: line for line in script.main}
    starts = sorted({1, *(each.line for each in statements(whole, Reporter(source)))})
    starts = [start for start in starts if start <= len(rows)]
    found = []
    for start, end in pairwise([*starts, len(rows) + 1]):
        own = "\n".join(rows[start - 1 : end - 1]).rstrip("\n") + "\n"
        if line := main.get(start):
            first = line.start if isinstance(line.start, int) else -inf
            last = line.end if isinstance(line.end, int) else inf
            found.append(
                Passage(own, _subjects(line, script), _part_of(line, script), (first, last))
            )
        else:
            found.append(Passage(own, {Subject.PROGRAM}, None, (-inf, inf)))
    return found


def definitions(text: str, source: str, figure: Figure) -> str:
    """The text without the lines that do anything to be seen."""
    found = passages(text, source, figure)
    return "".join(each.text for each in found if each.subjects <= {Subject.PROGRAM})


def _subjects(line: Line, script: Script) -> set[Subject]:
    """Of the line, or of all the subroutines that it may call."""
    subjects, called, pending = set(), set(), [line]
    while pending:
        line = pending.pop()
        if line.action != "call":
            subjects.add(_SUBJECTS.get(line.action, Subject.BODY))
            continue
        (routine,) = line.operands
        for number, lines in enumerate(script.routines):
            if number not in called and (number == routine or isinstance(routine, Variable)):
                called.add(number)
                pending += lines
    return subjects


def _part_of(line: Line, script: Script) -> int | None:
    """An action names first the part, the joint or the figure that it moves."""
    if not line.operands or isinstance(named := line.operands[0], Variable):
        return None
    kind = kind_of(FORMS[line.action][0].operands[0])
    if kind == Kind.FIGURE and isinstance(named, int):
        return EVERY if named == EVERY else script.figures[named][1]
    return named if kind == Kind.PART and isinstance(named, int) else None
