"""The lines that hold signs, and their mirror images."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ....problems import Notice, NudesError, quoted
from ...text.hints import BENESH, keyword_hint
from ...text.lines import Line, lines_after_version
from ...text.words import Reporter
from ..model import (
    DEPTHS,
    FACINGS,
    FREE,
    LIFTED,
    LIMBS,
    PALMS,
    PLIES,
    SIDES,
    STANCES,
    TRUNK,
    VERSION,
    Closed,
    LimbSigns,
    Place,
    twin,
)

_FARTHEST = 1000.0  # stave spaces
_LOWEST_IN_AIR = 0.15  # stave spaces
_MOVES = ("turn", "tilt", "bend")
_PARTS = [part for parts in LIMBS.values() for part in parts]
KEYWORDS = (*_PARTS, "feet", *PLIES, *TRUNK, "facing", "turnout")
# Degrees against the part below, some way past what the supplest dancer can do.
UTMOST = {
    "head": {"turn": 110, "tilt": 80, "bend": 100},
    "torso": {"turn": 110, "tilt": 90, "bend": 140},
}
_CARRIED_BY = {"head": "`torso`", "torso": "`pelvis`"}


class MissingFrameError(NudesError):
    """A frame has two of what it can have only one of."""

    def __init__(self, line: Line, what: str) -> None:
        message = f"this frame has another {what}; is a `frame` line missing?"
        super().__init__(message, line.reporter.source, line.number)


class Mark(NamedTuple):
    """A sign for a hand, an elbow, a foot or a knee."""

    place: Place
    contact: bool = False
    palm: str = ""
    flexed: bool = False
    wrist: float | None = None
    lift: str = ""
    by: float | None = None


@dataclass(frozen=True)
class Stay:
    """A foot keeps its place, at this height on the stave if one is given."""

    y: float | None


class Plie(NamedTuple):
    """A standing knee is bent by these degrees, and its foot is at this height if one is given."""

    degrees: float
    y: float | None


@dataclass
class Signs:
    """Those that are written together, and their lines, by keyword."""

    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    is_named: bool = False  # they are those of a named position
    notices: list[Notice] = field(default_factory=list)  # about a named position's file

    def read(self, line: Line) -> None:
        keyword, value = line.keyword, _value(line)
        if line.is_mirrored:
            keyword, value = _mirrored((keyword, value))
        if self.values.setdefault(keyword, value) != value:
            raise MissingFrameError(line, f"`{keyword}`, on line {self.lines[keyword]}")
        self.lines.setdefault(keyword, line.number)

    def called(self, line: int, mirror: bool) -> "Signs":
        """As if they stood on this line."""
        values = dict(map(_mirrored, self.values.items())) if mirror else self.values
        return Signs(values, dict.fromkeys(values, line), is_named=True)


def read_position(text: str, source: str) -> Signs:
    """Reads the file of a named position, which is a score of one frame."""
    reporter, signs, frames = Reporter(source), Signs(), 0
    with reporter.gathering():
        for line in lines_after_version(text, BENESH, VERSION, reporter):
            frames += line.keyword == "frame"
            if frames > 1:
                line.stop("a named position has only one frame")
            elif line.keyword in KEYWORDS:
                reporter.attempt(signs.read, line)
            elif line.keyword not in ("frame", "title", "comment"):
                line.error(
                    "a named position holds a title, one frame and its signs, and no "
                    + quoted(line.keyword)
                    + keyword_hint(line.keyword, KEYWORDS, BENESH)
                )
    signs.notices = list(reporter.notices.values())
    return signs


def _value(line: Line) -> Any:
    value: Any
    if line.keyword in TRUNK:
        return _trunk(line)
    if line.keyword == "facing":
        value = line.whole("a Cecchetti point", 1, 8)
    elif line.keyword in PLIES:
        value = Plie(line.value("degrees", 0, 150), STANCES.get(line.optional(STANCES)))
    elif line.keyword == "turnout":
        value = line.value("degrees", -30, 90)
    elif line.keyword in ("feet", "lfoot", "rfoot") and line.optional(["stay"]):
        value = Stay(STANCES.get(line.optional(STANCES)))
        line.end(*STANCES)
    elif line.keyword in ("lfoot", "rfoot") and line.optional([FREE]):
        value = Mark(hanging_place(line.keyword[0]), lift=FREE)
    elif line.keyword == "feet":
        value = _closed(line)
    else:
        return _mark(line)
    line.end()
    return value


def hanging_place(side: str) -> Place:
    """Where a free foot's sign is printed."""
    return Place(0, 0.2 if side == "r" else -0.2, 0.2)


def _trunk(line: Line) -> tuple[float, ...]:
    angles: dict[str, float] = {}
    while move := line.optional(_MOVES):
        if move in angles:
            line.fail(f"`{line.keyword}` has `{move}` twice")
        angles[move] = line.value("degrees", -180, 180)
        if abs(angles[move]) > UTMOST.get(line.keyword, {}).get(move, 180):
            message = (
                f"no {line.keyword} can {move} {abs(angles[move]):g} degrees against the part "
                f"below; give some of that to the {_CARRIED_BY[line.keyword]}"
                + (", or change the `facing`" if move == "turn" else "")
            )
            line.reporter.warn(line.number, message, once_for=("angle", line.number))
    line.end(*_MOVES)
    return tuple(angles.get(move, 0.0) for move in _MOVES)


def _closed(line: Line) -> Closed:
    kind = line.choice(("first", "third", "fifth", "coudepied", "stay"))
    side = "" if kind == "first" else SIDES[line.choice(SIDES)]
    depth = DEPTHS[line.choice(("front", "behind"))] if kind == "coudepied" else 0
    if kind != "coudepied" and line.peek()[:1].isdigit():
        return Closed(kind, side, depth, line.value("a height in the air", _LOWEST_IN_AIR, 2))
    return Closed(kind, side, depth, STANCES[line.choice(STANCES)])


def _mark(line: Line) -> Mark:
    part = line.keyword[1:]
    contact = part in ("hand", "foot") and bool(line.optional(["contact"]))
    is_plain_contact = contact and not line.peek().isalpha()
    depth = 0 if is_plain_contact else DEPTHS[line.choice(DEPTHS)]
    x = line.value("a number for x", -_FARTHEST, _FARTHEST)
    stance = line.optional(STANCES) if part == "foot" else ""
    wanted = "a number for y" + (", or 'flat', 'demi' or 'pointe'" if part == "foot" else "")
    place = Place(
        depth, x, STANCES[stance] if stance else line.value(wanted, -_FARTHEST, _FARTHEST)
    )
    by = line.value("metres", 0, 1) if stance and depth and line.optional(["by"]) else None
    lift = line.optional([LIFTED]) if part == "foot" else ""
    extra = "flexed" if part in ("foot", "knee") else "palm"
    found = line.optional([extra])
    palm = line.choice(PALMS) if found == "palm" else ""
    wrist = line.value("degrees", -90, 90) if part == "hand" and line.optional(["wrist"]) else None
    line.end(*([] if found else [extra]))
    if contact and palm:
        line.fail("a hand in contact has its palm to the body, so it takes no `palm`")
    return Mark(place, contact, palm, found == "flexed", wrist, lift, by)


def read_via(line: Line) -> tuple[str, LimbSigns]:
    """The limb, and the place that it goes by. The line is past its `via`."""
    depth = DEPTHS[line.choice(DEPTHS)]
    x, y = (line.value(f"a number for {axis}", -_FARTHEST, _FARTHEST) for axis in "xy")
    line.end()
    sign = line.keyword, Mark(Place(depth, x, y))
    part, mark = _mirrored(sign) if line.is_mirrored else sign
    limb = next(limb for limb, (end, _) in LIMBS.items() if end == part)
    return limb, LimbSigns(mark.place, line=line.number)


def _mirrored(sign: tuple[str, Any]) -> tuple[str, Any]:
    keyword, value = sign
    if isinstance(value, Mark):
        value = value._replace(place=value.place._replace(x=-value.place.x))
    elif isinstance(value, Closed):
        value = value._replace(side=twin(value.side))
    elif keyword in TRUNK:
        value = (-value[0], -value[1], value[2])
    elif keyword == "facing":
        value = FACINGS[-FACINGS.index(value)]
    return twin(keyword), value
