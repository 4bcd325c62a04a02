"""Reads the parts of an Eshkol-Wachman grid: the name of a row, and the movement in one cell.

A position is a pair of spherical coordinates, each in the score's units of angle. The vertical one
counts up from straight down, and the horizontal one clockwise from forward.
"""

from dataclasses import dataclass, replace

from ...choreography.parts import BODY, Part
from ...problems import quoted
from ..laban.model import DOWN, UP, Sign, Way
from ..laban.read.grammar import signs_of
from ..laban.vocabulary import LEVELS, SIDES, SYNONYMS
from ..laban.write.writer import words_of
from ..text.hints import hint
from ..text.lines import Line

_PAIRED_ROWS = ("arm", "upper-arm", "forearm", "hand", "leg", "thigh", "shin", "foot")
ROWS = (*_PAIRED_ROWS, "head", "chest", "torso", "pelvis", "front", "weight")
SIGNS = Part("signs")  # A row for anything else, in the words of a `.laban` text.
_MOVEMENT_WORDS = ("up", "down", "left", "right", "plane", "cone", "rotate", "fix", "free")
_NOT_POSITIONS = ("circles", "swings", "turn", "jump")  # These kinds of sign cannot start a dance.
_MOST_UNITS = 800  # in one movement
# A number was probably meant as degrees, and not as units, if it is a multiple of the round
# degrees and would turn a limb by more than the likely degrees.
_ROUND_DEGREES = 15
_MOST_LIKELY_DEGREES = 720
_RIGID = frozenset({"rigid"})  # In this notation, a limb carries the lighter ones rigidly.


def row_of(line: Line) -> Part:
    """Reads a row's name, such as `right upper arm`, as the part that the row is for."""
    line = line.whole_again()
    side = SIDES.get(line.optional(SIDES), 0)
    name = "-".join(line.rest().lower().split())
    name = SYNONYMS.get(name, name)
    if name not in (*ROWS, SIGNS.name):
        line.fail(f"unknown row {quoted(name)}{hint(name, (*ROWS, SIGNS.name))}")
    if side and name not in _PAIRED_ROWS:
        line.fail(f"the {name} has no side")
    if not side and name in _PAIRED_ROWS:
        line.fail(f"say which {name}: left or right")
    return Part(name, side)


@dataclass
class CellReader:
    """Reads cells as Laban signs, by the score's `unit` and `reading` lines.

    Attributes:
        unit: The degrees in one unit.
        is_absolute: Whether horizontal zero is fixed in the room, and does not follow the front.
        is_rigid: Whether a limb is carried to a position as it is, and not rolled to lie naturally.
    """

    unit: float = 45.0
    is_absolute: bool = True
    is_rigid: bool = True

    def signs(self, line: Line, row: Part, is_start: bool) -> list[Sign]:
        """Reads the words of one movement. The signs that it returns have no beat yet."""
        line.split("/")
        if row.name == "front":
            signs = [self._front(line)]
        elif row.name == "weight":
            signs = self._weight(line)
        else:
            signs = [self._limb(line, row)]
        if line.peek():
            signs = [_qualified(sign, line) for sign in signs]
        if is_start and signs[0].kind in _NOT_POSITIONS:
            line.fail("the first column is the starting position, and cannot hold a movement")
        return signs

    def _limb(self, line: Line, row: Part) -> Sign:
        """Reads a position, a hold, or a rotatory, plane or conical movement."""
        axes = frozenset({"room-axes"} if self.is_absolute else ())
        rigid = _RIGID if self.is_rigid else frozenset()
        word = line.optional(_MOVEMENT_WORDS)
        if not word:
            unknown = line.peek()
            if unknown[:1].isalpha():
                line.fail(f"unknown movement {quoted(unknown)}{hint(unknown, _MOVEMENT_WORDS)}")
            return Sign("points", row, ways=(self._position(line),), words=axes | rigid)
        if word == "fix":
            return Sign("fixed", row, length=0)
        if word == "free":
            return Sign("held", row, length=0)

        way_round = line.choice(SIDES) if word in ("cone", "rotate") else word
        amount = SIDES.get(way_round, 1) * self._degrees(line)
        if word == "rotate":
            return Sign("rotates", row, amount=amount)
        kind, way = self._plane_or_cone(line, word)
        return Sign(kind, row, ways=(way,), amount=amount, words=axes)

    def _plane_or_cone(self, line: Line, word: str) -> tuple[str, Way]:
        """Reads what follows a movement's amount.

        Returns:
            "circles" and the axis to go clockwise about, or "swings" and the way to set off toward.
        """
        if word in SIDES:  # A horizontal movement to the right is clockwise, as seen looking down.
            return "circles", DOWN
        if word == "cone":
            line.choice(("about",))
            return "circles", self._position(line)
        if word == "plane":
            line.choice(("toward",), ("towards",))
            return "swings", self._position(line)
        if line.optional(("in",)):  # In a named vertical plane, the limb circles about its normal.
            plane = self._azimuth(line, "a horizontal number")
            to_normal = 90 if word == "up" else -90
            return "circles", Way.at(plane + to_normal, 0)
        return "swings", UP if word == "up" else DOWN

    def _front(self, line: Line) -> Sign:
        """Reads a turn such as `right 2`, or else the front to face."""
        way_round = line.optional(SIDES)
        if way_round:
            return Sign("turn", Part("foot"), amount=SIDES[way_round] * self._degrees(line))
        return Sign("front", length=0, amount=self._azimuth(line, "a front") % 360)

    def _weight(self, line: Line) -> list[Sign]:
        """Reads a jump or a step. A step's direction is always against the dancer's front."""
        word = line.choice((*SIDES, "both", "jump", "hold"))
        if word == "hold":
            return [Sign("hold", Part("foot", SIDES[line.choice(SIDES)]), length=0)]
        if word == "jump":
            return [Sign("jump")]
        azimuth = None
        stays = frozenset(filter(None, [line.optional(("stay",))]))
        if not stays and _is_at_number(line):
            azimuth = self._azimuth(line, "a direction") % 360
        level = LEVELS.get(line.optional(LEVELS), 0)
        way = Way.of(azimuth, level)
        sides = [-1, 1] if word == "both" else [SIDES[word]]
        return [Sign("step", Part("foot", side), ways=(way,), words=stays) for side in sides]

    def _position(self, line: Line) -> Way:
        """Reads a vertical number and a horizontal one. Straight up or down needs only one."""
        vertical = self._degrees(line, "a vertical number", 180 / self.unit)
        if vertical in (0, 180) and not _is_at_number(line):
            return Way.at(0, vertical - 90)
        return Way.at(self._azimuth(line, "a horizontal number"), vertical - 90)

    def _azimuth(self, line: Line, what: str) -> float:
        """Reads a number of units, up to a whole turn, and returns it in degrees."""
        return self._degrees(line, what, 360 / self.unit)

    def _degrees(
        self, line: Line, what: str = "a number of units", most: float = _MOST_UNITS
    ) -> float:
        """Reads up to `most` units, and returns them in degrees. `what` names them in an error."""
        self._check_for_degrees(line, most)
        return self.unit * line.fraction(what, 0, most)

    def _check_for_degrees(self, line: Line, most: float) -> None:
        """Warns if the next number looks like degrees, or fails if it is also over `most` units."""
        word = line.peek()
        if not word.isdecimal() or len(word) > 3:
            return
        number = int(word)
        is_round = number % _ROUND_DEGREES == 0
        is_unlikely = number * self.unit > max(_MOST_LIKELY_DEGREES, number)
        if not (is_round and is_unlikely):
            return
        message = (
            f"numbers are in units of {self.unit:g} degrees; "
            f"if {number} degrees are meant, write {number / self.unit:.3g}"
        )
        if number > most:
            line.fail(message)
        line.warn(message)


def _qualified(sign: Sign, line: Line) -> Sign:
    """Returns a cell's sign with the rest of its words, which are as in a `.laban` text."""
    words = words_of(replace(sign, part=BODY) if sign.kind == "turn" else sign)
    whole = Line(line.number, f"{words} {line.remaining()}", line.reporter).whole_again()
    (qualified,) = signs_of(whole, 0.0, lambda *_: line.fail("a cell has no use for a partner"))
    return qualified


def _is_at_number(line: Line) -> bool:
    return line.peek()[:1].isdecimal()
