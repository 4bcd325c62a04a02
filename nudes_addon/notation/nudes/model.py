"""A Script: what a file says, with every name looked up."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from ...body.figure import Figure
from ...problems import Notice
from ..text.folder import Folder

WORLD = -1  # as a part: the fixed reference
EVERY = -1  # as a figure: the whole scene
UNDEFINED = -1  # as a subroutine: one that the script lacks


class Kind(StrEnum):
    """What a place in a statement takes."""

    NUMBER = "number"
    AXIS = "axis"
    PART = "ellipsoid"
    JOINT = "joint"
    FIGURE = "figure"
    ROUTINE = "subroutine"
    VARIABLE = "variable"
    ANY = "value"
    TEXT = "file name"
    SHAPE = "hand shape"
    EXPRESSION = "expression"
    SENTENCE = "sentence"
    GAZE = "direction or ellipsoid"


class Name(NamedTuple):
    """A name held by a variable, with its number as each kind of thing that it can mean."""

    text: str
    meanings: dict[Kind, int]


class Variable(NamedTuple):
    """An operand that is read when the line runs."""

    slot: int
    kind: Kind


Value: TypeAlias = float | Name
Operand: TypeAlias = float | int | str | Name | Variable


class Line(NamedTuple):
    number: int
    distribution: str
    start: int | Variable
    end: int | Variable
    action: str
    operands: tuple[Operand, ...]


@dataclass(eq=False)
class Script:
    source: str
    figure: Figure  # as declared
    joint_names: list[str]  # the figure's, then those that only ATTACH makes
    joint_limits: dict[int, tuple[float, ...]]
    figures: list[tuple[str, int | None]]  # name and first part; None until DETACH makes it
    variables: list[str]
    main: list[Line] = field(default_factory=list)
    routines: list[list[Line]] = field(default_factory=list)
    routine_names: list[str] = field(default_factory=list)
    speed: int = 1
    view: tuple[int, int] | None = None
    view_line: int | None = None
    notices: list[Notice] = field(default_factory=list)
    folder: Folder | None = None  # of its pictures, if that is not just the one that it is in
