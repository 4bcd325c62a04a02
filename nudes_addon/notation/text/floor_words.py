"""The words after `floor`, which are the same in every notation."""

from ...choreography import floor
from ...choreography.floor import FLOOR_POSITIONS, SIDED_POSITIONS, FloorMove
from ...choreography.spans import Span
from .lines import Line
from .words import Reporter

_SENSES = {"left": -1, "right": 1}
_WAYS = {"forward": 1 + 0j, "back": -1 + 0j, "left": -1j, "right": 1j}
_FALLS = {"forward": "front", "back": "back", "left": "side", "right": "side"}
_TURNING = {
    floor.ROLL: _SENSES,
    floor.SOMERSAULT: {"forward": 1, "back": -1},
    floor.CARTWHEEL: _SENSES,
}
_MOVES = (floor.FALL, floor.CRAWL, floor.SLIDE, *_TURNING, floor.POSE)
_ANGLES = ("turn", "tilt", "bend")
_CLEARANCE = "up"

_MOST_TURNS = 100
_MOST_STEPS = 1000
_USUAL_STEPS = 4
_USUAL_SLIDE = 0.5  # Metres.
_LONGEST_SLIDE = 10
_HIGHEST_POSE = 3
_METRE = 1000.0


def read_floor(line: Line) -> FloorMove:
    """Reads a line that is past its `floor`. The move's span has only the line's number."""
    word = line.choice((*FLOOR_POSITIONS, *_MOVES))
    move = FloorMove(Span(0, 0, line.number), word)
    if word in FLOOR_POSITIONS:
        side = _SENSES[line.choice(_SENSES)] if word in SIDED_POSITIONS else 1
        return move._replace(kind=floor.GO, position=word, side=side)
    if word == floor.POSE:
        return _pose(line, move)
    if word in _TURNING:
        sense = _TURNING[word][line.choice(_TURNING[word])]
        return move._replace(amount=sense * _turns(line, word))
    direction = line.choice(_WAYS)
    if word == floor.FALL:
        return move._replace(position=_FALLS[direction], side=_SENSES.get(direction, 1))
    if word == floor.CRAWL:
        amount = line.whole("its steps", 1, _MOST_STEPS) if _has_number(line) else _USUAL_STEPS
        return move._replace(way=_WAYS[direction], amount=amount)
    metres = line.value("metres", 0.01, _LONGEST_SLIDE) if _has_number(line) else _USUAL_SLIDE
    return move._replace(way=_WAYS[direction], amount=_METRE * metres)


def _pose(line: Line, move: FloorMove) -> FloorMove:
    limits = dict.fromkeys(_ANGLES, ("degrees", -360, 360))
    limits |= dict.fromkeys(_WAYS, ("metres", 0, _LONGEST_SLIDE))
    limits[_CLEARANCE] = ("metres", 0, _HIGHEST_POSE)
    values = dict.fromkeys(limits, 0.0)
    while line.peek() not in ("", "for"):
        word = line.choice(limits)
        values[word] = line.value(*limits.pop(word))
    turn, tilt, bend = (values[word] for word in _ANGLES)
    way = _METRE * sum(values[word] * each for word, each in _WAYS.items())
    return move._replace(bearing=(turn, tilt, bend), way=way, amount=_METRE * values[_CLEARANCE])


def _pose_words(move: FloorMove) -> str:
    values = dict(zip(_ANGLES, move.bearing, strict=True))
    values |= {word: max((move.way / way).real, 0) / _METRE for word, way in _WAYS.items()}
    values[_CLEARANCE] = move.amount / _METRE
    return " ".join([floor.POSE, *(f"{word} {value:g}" for word, value in values.items() if value)])


def _has_number(line: Line) -> bool:
    return line.peek()[:1].isnumeric() or line.peek().startswith(".")


def _turns(line: Line, kind: str) -> float:
    if not _has_number(line):
        return 1.0
    if kind != floor.ROLL:
        return line.whole("how many", 1, _MOST_TURNS)
    turns = line.fraction("a number of whole turns", 0.25, _MOST_TURNS)
    if _has_number(line):  # as in 1 1/2
        turns += line.fraction("a part of a turn", 0.25, 0.75)
    if not (4 * turns).is_integer():
        line.fail("a roll goes by quarters of a turn, such as 1/4, 1/2 or 2")
    return turns


def floor_words(move: FloorMove) -> str:
    """Returns the words that `read_floor` reads as this move."""
    side = "right" if move.side > 0 else "left"
    if move.kind == floor.GO:
        return f"{move.position} {side}" if move.position in SIDED_POSITIONS else move.position
    if move.kind == floor.POSE:
        return _pose_words(move)
    if move.kind == floor.FALL:
        return f"fall {({'front': 'forward', 'back': 'back'}).get(move.position, side)}"
    if move.kind in _TURNING:
        way = next(word for word, sense in _TURNING[move.kind].items() if sense * move.amount > 0)
        return f"{move.kind} {way} {abs(move.amount):g}".removesuffix(" 1")
    way = min(_WAYS, key=lambda word: abs(_WAYS[word] - move.way))
    return f"{move.kind} {way} {move.amount / (_METRE if move.kind == floor.SLIDE else 1):g}"


def move_of(words: str) -> FloorMove:
    """Returns the move whose `floor_words` these are."""
    return read_floor(Line(0, f"floor {words}", Reporter("")))


def other_side(words: str) -> str:
    """Returns a move's `floor_words` as they are on the other side."""
    return floor_words(move_of(words).mirrored())
