"""What one cell of the grid says. Its numbers are in the score's units."""

from dataclasses import dataclass

from ...choreography.parts import Part
from ...problems import quoted
from ..laban.model import DOWN, UP, Sign, Way
from ..laban.vocabulary import LEVELS, SIDES, SYNONYMS
from ..text.hints import hint
from ..text.lines import Line

_PAIRED = ("arm", "upper-arm", "forearm", "hand", "leg", "thigh", "shin", "foot")
ROWS = (*_PAIRED, "head", "chest", "torso", "pelvis", "front", "weight")
_MOST = 800
_MOST_LIKELY_DEGREES = 720  # in one movement
_ROUND_DEGREES = 15  # of which people's angles are multiples
_MOVEMENTS = ("up", "down", "left", "right", "plane", "cone", "rotate", "fix", "free")
_RIGID = frozenset({"rigid"})


def row_of(line: Line) -> Part:
    line = line.whole_again()
    side, name = SIDES.get(line.optional(SIDES), 0), "-".join(line.rest().lower().split())
    if (name := SYNONYMS.get(name, name)) not in ROWS:
        line.fail(f"unknown row {quoted(name)}{hint(name, ROWS)}")
    if bool(side) != (name in _PAIRED):
        line.fail(f"the {name} has no side" if side else f"say which {name}: left or right")
    return Part(name, side)


@dataclass
class Cells:
    unit: float = 45.0
    is_absolute: bool = True  # zero is fixed in the room, and does not follow the front

    def signs(self, line: Line, row: Part, is_start: bool) -> list[Sign]:
        line.split("/")
        signs = {"front": self._front, "weight": self._weight}.get(row.name, self._limb)(line, row)
        line.end()
        if is_start and signs[0].kind in ("circles", "swings", "turn", "jump"):
            line.fail("the first column is the starting position, and cannot hold a movement")
        return signs

    def _degrees(self, line: Line, what: str = "a number of units", most: float = _MOST) -> float:
        word = line.peek()
        number = int(word) if word.isdecimal() and len(word) < 4 else 0
        if number % _ROUND_DEGREES == 0 and number * self.unit > max(_MOST_LIKELY_DEGREES, number):
            message = (
                f"numbers are in units of {self.unit:g} degrees; "
                f"if {number} degrees are meant, write {number / self.unit:.3g}"
            )
            (line.fail if number > most else line.warn)(message)
        return self.unit * line.fraction(what, 0, most)

    def _position(self, line: Line) -> Way:
        """The vertical number, over the horizontal one."""
        vertical = self._degrees(line, "a vertical number", 180 / self.unit)
        is_pole = vertical in (0, 180) and not line.peek()[:1].isdecimal()
        horizontal = 0 if is_pole else self._degrees(line, "a horizontal number", 360 / self.unit)
        return Way.at(horizontal, vertical - 90)

    def _limb(self, line: Line, row: Part) -> list[Sign]:
        axes = frozenset({"room-axes"} if self.is_absolute else ())
        word = line.optional(_MOVEMENTS)
        if not word and line.peek()[:1].isalpha():
            line.fail(f"unknown movement {quoted(line.peek())}{hint(line.peek(), _MOVEMENTS)}")
        if not word:
            return [Sign("points", row, ways=(self._position(line),), words=axes | _RIGID)]
        if word in ("fix", "free"):
            return [Sign("fixed" if word == "fix" else "held", row, length=0)]
        sense = SIDES[line.choice(SIDES)] if word in ("cone", "rotate") else SIDES.get(word, 1)
        amount = sense * self._degrees(line)
        if word == "rotate":
            return [Sign("rotates", row, amount=amount)]
        if word in SIDES:  # clockwise from above
            kind, way = "circles", DOWN
        elif word == "cone":
            line.choice(("about",))
            kind, way = "circles", self._position(line)
        elif word == "plane":
            line.choice(("toward",), ("towards",))
            kind, way = "swings", self._position(line)
        elif line.optional(("in",)):  # a vertical plane that is named is turned about its normal
            horizontal = self._degrees(line, "a horizontal number", 360 / self.unit)
            kind, way = "circles", Way.at(horizontal + (90 if word == "up" else -90), 0)
        else:
            kind, way = "swings", UP if word == "up" else DOWN
        return [Sign(kind, row, ways=(way,), amount=amount, words=axes)]

    def _front(self, line: Line, row: Part) -> list[Sign]:
        if sense := SIDES.get(line.optional(SIDES)):
            return [Sign("turn", Part("foot"), amount=sense * self._degrees(line))]
        return [
            Sign("front", length=0, amount=self._degrees(line, "a front", 360 / self.unit) % 360)
        ]

    def _weight(self, line: Line, row: Part) -> list[Sign]:
        """A step's direction is always against the dancer's front."""
        if (word := line.choice((*SIDES, "both", "jump"))) == "jump":
            return [Sign("jump")]
        azimuth = (
            self._degrees(line, "a direction", 360 / self.unit) % 360
            if line.peek()[:1].isdecimal()
            else None
        )
        way = Way.of(azimuth, LEVELS.get(line.optional(LEVELS), 0))
        sides = [SIDES[word]] if word in SIDES else [-1, 1]
        return [Sign("step", Part("foot", side), ways=(way,)) for side in sides]
