"""Reads the signs for going somewhere: steps, jumps, slides, travel, location and turns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise

from ...text.lines import Line, warn_if_off_stage
from ...text.words import Reporter
from ..model import (
    CURVED,
    DIRECTIONS,
    FACINGS,
    MOVE,
    SENSES,
    SIDES,
    STANCES,
    SWIVEL,
    UNWRITTEN,
    Frame,
    LimbSigns,
    Move,
    Place,
    Position,
    Travel,
    shorter_way,
    twin,
)
from .carry_over import ON_WEIGHT, Carrier
from .counts import MAX_FRAMES
from .signs import MissingFrameError

# In the order in which they act, before a frame's other signs.
KEYWORDS = ("travel", "turn", "step", "slide", "jump", "close", "location")
OPENERS = ("frame", "hold", "bar", "repeat", "do")
LONGEST = {"step": 1.6, "slide": 1.6, "jump": 4.0}  # in natural steps
_FARTHEST = 500.0  # metres
_MOST_TURNS = 32
_MOST_LIKELY_TURNS = 12  # in one frame; more are likelier to be degrees
_ON_FACING = ("facing", "turn", "travel", "position")  # the lines that decide it
_WORDS = {
    **DIRECTIONS,
    **{name.replace("forward", "front"): way for name, way in DIRECTIONS.items()},
    **{name.replace("back", "backward"): way for name, way in DIRECTIONS.items()},
}


def travel_first(lines: Iterable[Line]) -> Iterator[Line]:
    """So that these signs may stand anywhere in their frame."""
    runs = groupby(lines, key=lambda line: line.keyword in OPENERS)
    for number, (_, run) in enumerate(runs):
        yield from sorted(run, key=_rank) if number else run  # the first is in no frame


def _rank(line: Line) -> int:
    return KEYWORDS.index(line.keyword) if line.keyword in KEYWORDS else len(KEYWORDS)


def _eighths(line: Line) -> int:
    """Of an amount in whole turns, such as 2, 1.5 or 1/4."""
    _check_not_degrees(line)
    amount = 8 * line.fraction("an amount of turn", 0.125, _MOST_TURNS)
    if line.peek()[:1].isdigit():  # as in 1 1/2
        amount += 8 * line.fraction("a part of a turn", 0.125, 0.875)
    if abs(amount - round(amount)) > 0.01:
        line.fail(f"`{line.keyword}` goes by eighths of a turn, such as 1/8, 1/2 or 2")
    return round(amount)


def _check_not_degrees(line: Line) -> None:
    word = line.peek().removesuffix("\u00b0")
    if not (word.isdecimal() and len(word) <= 5):
        return
    is_marked, number = word != line.peek(), int(word)
    if is_marked or number > _MOST_LIKELY_TURNS:
        turns = Fraction(max(round(number / 45), 1), 8)
        message = f"`{line.keyword}` counts whole turns; for about {number} degrees, write {turns}"
        (line.fail if number > _MOST_TURNS else line.warn)(message)


def _sense(line: Line) -> int:
    return SENSES[line.choice(SENSES)] * (-1 if line.is_mirrored else 1)


def _direction(line: Line, word: str) -> int:
    return _WORDS[word] * (-1 if line.is_mirrored else 1) % 8


def _turned(facing: int, eighths: int) -> int:
    return FACINGS[(FACINGS.index(facing) + eighths) % 8]


class Traveller:
    def __init__(self, frames: list[Frame], carrier: Carrier, reporter: Reporter) -> None:
        self.frames, self.carrier, self.reporter = frames, carrier, reporter
        self.travel: Travel | None = None  # the one in force
        self.travel_from = 0  # the number of its frame
        self.curves: dict[int, int] = {}  # the eighths that each has turned, by the frame after it
        self.turns: dict[int, tuple[int, int, int]] = {}  # by frame: line, sense and eighths
        self.closings: dict[int, int] = {}  # by frame, the line
        self.swivels: dict[int, int] = {}  # by frame, the whole eighths of a turn with a manner
        self.skew = UNWRITTEN.facing, 0.0  # the facing that the last one left, and its skew

    def read(self, line: Line) -> None:
        frame = self.frames[-1]
        kind = line.keyword if line.keyword in ("travel", "turn", "close", "location") else MOVE
        if kind in ("turn", MOVE) and (beats := line.lasting(MAX_FRAMES)):
            frame.lasting["facing" if kind == "turn" else kind] = beats
        is_skewing = kind == "turn" and line.text.lower().endswith(SWIVEL)
        if len(self.frames) == 1 and kind not in ("location", "travel") and not is_skewing:
            line.fail(f"the first frame is the starting position, and can have no `{line.keyword}`")
        has_turn = len(self.frames) - 1 in self.turns or frame.manner
        if {"turn": has_turn, "close": frame.closing}.get(kind, getattr(frame, kind, None)):
            what = "step, slide or jump" if kind == MOVE else f"`{kind}`"
            raise MissingFrameError(line, what)
        getattr(self, f"_{kind}")(line, frame)

    def _close(self, line: Line, frame: Frame) -> None:
        if frame.move:
            line.fail(f"this frame has a `{frame.move.kind}`, which says how the feet go already")
        side = line.choice([*SIDES, "both"])
        closing = SIDES.get(side, "lr")
        frame.closing = twin(closing) if line.is_mirrored and side != "both" else closing
        self.closings[len(self.frames) - 1] = line.number
        line.end()

    def _location(self, line: Line, frame: Frame) -> None:
        x, z = (line.value(f"metres {way}", -_FARTHEST, _FARTHEST) for way in ("across", "forward"))
        frame.location = (-x if line.is_mirrored else x, z, line.number)
        line.end()
        if len(self.frames) == 1:
            warn_if_off_stage(line, x, z)

    def _travel(self, line: Line, frame: Frame) -> None:
        self._end_travel(len(self.frames) - 1)
        word = line.choice([*DIRECTIONS, "none"], also=_WORDS)
        curve = _sense(line) * _eighths(line) if word != "none" and line.optional(["curve"]) else 0
        line.end(*["curve"] * (word != "none" and not curve))
        frame.travel = Travel(
            None if word == "none" else _direction(line, word), curve, line.number
        )
        self.travel, self.travel_from = frame.travel, len(self.frames) - 1

    def _end_travel(self, end: int) -> None:
        """Shares a curve's turn among its steps."""
        travel, frames = self.travel, self.frames[self.travel_from : end]
        if travel is None or travel.direction is None:
            return
        total, gone = sum(frame.move.length for frame in frames if frame.move), 0.0
        if not total:
            self.reporter.warn(travel.line, "`travel` has no step, slide or jump to travel by")
        elif travel.curve:
            for frame in frames:
                gone += frame.move.length if frame.move else 0
                frame.veer = travel.curve * gone / total
            self.curves[end] = travel.curve
            self._face(travel.curve)

    def _face(self, eighths: int) -> None:
        was = self.carrier.position
        self.carrier.position = replace(was, facing=_turned(was.facing, eighths))

    def _turn(self, line: Line, frame: Frame) -> None:
        sense = _sense(line)
        if {SWIVEL, CURVED} & {*line.text.lower().split()}:
            self._swivel(line, frame, sense)
            return
        eighths = _eighths(line) if line.peek() else 0
        line.end(SWIVEL, CURVED)
        self.skew = UNWRITTEN.facing, 0.0
        self.turns[len(self.frames) - 1] = line.number, sense, eighths
        self._face(sense * eighths)

    def _swivel(self, line: Line, frame: Frame, sense: int) -> None:
        """The facing becomes the nearest point, and what is left over is its skew."""
        _check_not_degrees(line)
        turns = line.fraction("an amount of turn", 0.001, _MOST_TURNS)
        if line.peek()[:1].isdigit():  # as in 1 1/2
            turns += line.fraction("a part of a turn", 0, 1)
        frame.manner = line.choice((SWIVEL, CURVED))
        line.end()
        frame.swivel = 8 * sense * turns
        facing, skew = self.skew
        exact = frame.swivel + (skew if facing == self.carrier.position.facing else 0)
        self.swivels[len(self.frames) - 1] = round(exact)
        self._face(round(exact))
        frame.skew = exact - round(exact)
        self.skew = self.carrier.position.facing, frame.skew

    def _move(self, line: Line, frame: Frame) -> None:
        kind, side = line.keyword, ""
        if kind != "jump":
            side = SIDES[line.choice(SIDES)]
            side = "lr"[side == "l"] if line.is_mirrored else side
        direction = None if kind == "jump" else 0
        if word := line.optional([*_WORDS, "place"]):
            direction = None if word == "place" else _direction(line, word)
        elif self.travel and self.travel.direction is not None:
            direction = self.travel.direction
        is_measured = line.peek() and not line.peek()[0].isalpha()
        length = line.fraction("a length in steps", 0.01, LONGEST[kind]) if is_measured else 1.0
        aside = 0j
        if is_measured and (second := line.optional(_WORDS)):
            aside = 1j ** (_direction(line, second) / 2)
            aside *= line.fraction("a length in steps", 0.01, LONGEST[kind])
        stance = line.optional(STANCES) if side else ""
        line.end(*DIRECTIONS, "place", *(STANCES if side else ()))
        frame.move = Move(
            kind, side, direction, length * (direction is not None), line.number, aside
        )
        if side:
            self._stride(line, frame.move, stance)

    def _stride(self, line: Line, move: Move, stance: str) -> None:
        """Writes the feet as the step leaves them. The frame's own signs may amend that."""
        was, other = self.carrier.position, "lr"[move.side == "l"]
        standing = was.limbs[f"{other}leg"]
        if not was.bearing()[other == "r"]:
            name = "left" if other == "l" else "right"
            message = f"the {name} foot bears no weight to {move.kind} from; is this a `jump`?"
            line.error(message, relies_on=ON_WEIGHT)
        y = STANCES[stance] if stance else list(STANCES.values())[standing.rise or 0]
        legs = {f"{s}leg": LimbSigns(stride_place(move, s, y), line=line.number) for s in "lr"}
        if MOVE in self.frames[-1].lasting:  # Such a step does no more, so it keeps any plié too.
            legs = {limb: leg.in_plie(standing.plie, limb[0]) for limb, leg in legs.items()}
        self.carrier.position = replace(was, limbs=was.limbs | legs)

    def finish(self) -> None:
        self._end_travel(len(self.frames))
        for number, (before, frame) in enumerate(pairwise(self.frames), start=1):
            self._count_turn(number, before, frame)
            self._count_swivel(number, before, frame)
            if frame.closing and not (
                all(frame.position.bearing()) and any(before.position.bearing())
            ):
                message = "`close` goes from a foot on the floor to a position on both feet"
                self.reporter.error(self.closings[number], message, relies_on=ON_WEIGHT)
            if frame.move:
                self._check_move(frame.move, frame.position)
        aloft = next((n for n, f in enumerate(self.frames) if any(f.position.bearing())), 0)
        if aloft and (move := self.frames[aloft].move):
            self._weight_error(move, "a jump needs an earlier frame with a foot on the floor")

    def _count_turn(self, number: int, before: Frame, frame: Frame) -> None:
        curved = self.curves.get(number, 0)
        if not (curved or frame.veer or number in self.turns):
            return
        apart = FACINGS.index(frame.position.facing) - FACINGS.index(before.position.facing)
        line, sense, eighths = self.turns.get(number, (frame.line, 0, 0))
        if eighths and (apart - curved - sense * eighths) % 8:
            point = _turned(before.position.facing, curved + sense * eighths)
            message = f"this turn ends facing {point}, and not {frame.position.facing}"
            self.reporter.error(line, message, relies_on=_ON_FACING)
        if frame.veer and not sense and (apart - curved) % 8:
            message = "a curve sets the facing; end it first, or write a `turn`"
            self.reporter.error(line, message, relies_on=_ON_FACING)
        frame.turn = sense * (eighths or (sense * (apart - curved) - 1) % 8 + 1)
        whole = curved + (frame.turn or shorter_way(apart - curved))
        frame.laps = (whole - shorter_way(apart)) // 8

    def _count_swivel(self, number: int, before: Frame, frame: Frame) -> None:
        """A skew lasts until the dancer is given a facing in some other way."""
        apart = FACINGS.index(frame.position.facing) - FACINGS.index(before.position.facing)
        if not frame.manner:
            frame.skew = 0.0 if apart or number in self.turns else before.skew
        elif (apart - self.swivels[number]) % 8 or frame.veer:
            message = (
                f"a turn with `{frame.manner}` sets the facing, which nothing else may then do"
            )
            self.reporter.error(frame.line, message, relies_on=_ON_FACING)
        else:
            frame.laps = (self.swivels[number] - shorter_way(apart)) // 8

    def _check_move(self, move: Move, position: Position) -> None:
        if move.side and not position.bearing()[move.side == "r"]:
            self._weight_error(move, f"the foot that {move.kind}s must end bearing weight")
        if not any(position.bearing()):
            self._weight_error(move, "`jump` belongs in the frame where it lands")

    def _weight_error(self, move: Move, message: str) -> None:
        self.reporter.error(move.line, message, relies_on=ON_WEIGHT)


def stride_place(move: Move, side: str, y: float) -> Place:
    """The sign for that foot, when a step has left both on the floor."""
    own = 1 if side == move.side else -1
    forward, right = move.way
    x = (0.2 if side == "r" else -0.2) + 0.3 * own * right
    return Place(own * round(forward * 1.2), round(x, 2), y)
