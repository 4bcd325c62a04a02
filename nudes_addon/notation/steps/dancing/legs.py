"""Writes the Benesh lines for the legs in each moment of one step."""

from ..data import parts
from ..data.model import OPEN_ENDED, SLOT, Moment
from ..stance import CLOSED_FEET, CROSSED_FEET, LEFT, LEVELS, OTHER, RIGHT, Stance, Stave
from ..vocabulary import (
    FACING,
    FRONT,
    HEIGHT,
    LEVEL,
    SIZE,
    TRAVEL,
    TRAVEL_OF_WAY,
    WAY,
    WAY_OF_TRAVEL,
)
from ..words.calls import FEET, Call
from .choice import Choice
from .habits import Habits

_WAYS = {"devant": "front", "à la seconde": "side", "derrière": "back"}
_OPPOSITE_WAYS = {"front": "back", "side": "side", "back": "front"}
_TRAVELS = {"en avant": "forward", "de côté": "right", "en arrière": "back", "sur place": "place"}
_HEIGHTS = {"à terre": "floor", "low": "low", "45°": "45", "90°": "90", "high": "high"}
_LEVELS = {"en fondu": "plié", "on relevé": "rise", "on pointe": "pointe", "flat": "flat"}
_STANCES = {"rise": "demi", "pointe": "pointe"}
_TRAVEL_SCALES = {"petit": 0.6, "grand": 1.4}
_LONGEST = {"step": 1.6, "slide": 1.6, "jump": 4.0}  # In natural steps.
_IN_AIR = 0.3  # The height of closed feet in the air, in stave spaces.


def position_line(name: str, side: str) -> str:
    """Returns the line for a named position, in which that side is to do what the right does."""
    return f"position {name}{' mirror' if side == LEFT else ''}"


def sided(words: str, side: str) -> str:
    """Returns words such as `forward-right` for the side that is dancing."""
    if side == RIGHT:
        return words
    return "-".join(OTHER.get(word, word) for word in words.split("-"))


def slot_values(choice: Choice) -> dict[str, str]:
    terms = choice.reading.terms
    way = terms.get(WAY) or WAY_OF_TRAVEL.get(terms.get(TRAVEL, ""), "devant")
    travel = terms.get(TRAVEL) or TRAVEL_OF_WAY[way]
    return {
        "way": _WAYS[way],
        "opposite": _OPPOSITE_WAYS[_WAYS[way]],
        "travel": _TRAVELS[travel],
        "height": _HEIGHTS.get(terms.get(HEIGHT, ""), "45"),
    }


class Legs:
    """The legs in one step.

    Attributes:
        start: The stance that the step began from.
        pose: The named position that is written with the step, or else its usual one.
        feet: The position of the feet that is written with it, if it has a slot for one.
    """

    def __init__(self, stave: Stave, habits: Habits, call: Call, choice: Choice, pose: str) -> None:
        self.stave = stave
        self.habits = habits
        self.call = call
        self.reading = choice.reading
        self.side = choice.side
        self.pose = pose
        self.start = stave.stance
        self.slots = slot_values(choice) | {"same": self.start.way or "front"}
        has_way = call.is_reversed or not call.terms.keys().isdisjoint((WAY, TRAVEL, FACING))
        is_out = self.start.feet in ("tendu", "low") and self.reading.form.is_gesture
        if is_out and not (has_way or call.feet or call.has_trait(OPEN_ENDED)):
            # A leg that is out already goes on pointing its own way.
            self.slots["way"] = self.slots["same"]
        written = self.reading.feet
        self.feet = written.get("in") or written.get("") or written.get("to") or ""

    def filled(self, part: str) -> str:
        return SLOT.sub(lambda found: self.slots.get(found[1], found[0]), part)

    def write_floor_move(self, moment: Moment) -> None:
        for part in filter(parts.FLOOR.fullmatch, moment.parts):
            self.stave.write(" ".join(sided(word, self.side) for word in part.split()))

    def write_travel(self, moment: Moment) -> None:
        """Writes a moment's step, slide or jump."""
        scale = _TRAVEL_SCALES.get(self.reading.terms.get(SIZE, ""), 1.0)
        for part in map(self.filled, moment.parts):
            if found := parts.STEP.fullmatch(part):
                verb, foot, direction, length = found.groups()
                words = [verb, sided(foot, self.side)]
                stance = [_STANCES.get(self._level(moment, is_last=False), "flat")]
            elif found := parts.JUMP.fullmatch(part):
                verb, (direction, length) = "jump", found.groups()
                words, stance = [verb], []
            else:
                continue
            if direction and direction != "place":
                size = min(max(float(length or 1) * scale, 0.05), _LONGEST[verb])
                words += [sided(direction, self.side), f"{size:.3g}"]
            elif verb != "jump":
                words.append("place")
            self.stave.write(" ".join(words + stance))

    def write_positions(self, moment: Moment, before: Stance, is_last: bool) -> None:
        """Writes a moment's feet, its free leg and its level. `before` is the frame before's."""
        has_legs = is_last and LEVEL in self.reading.terms
        for part in map(self.filled, moment.parts):
            lines = self._lines(part, moment, before, is_last)
            has_legs |= (
                bool(lines) or part in (*LEVELS, "stay") or part.startswith(("step", "slide"))
            )
            for line in lines:
                self.stave.write(line)
        if has_legs and not moment.is_in_air:
            self._write_level(self._level(moment, is_last), self._stepping_foot(moment))
        stance = self.stave.stance
        if stance.front and not moment.is_in_air:
            self.habits.front = stance.front
        if stance.feet in CLOSED_FEET and is_last:
            self.habits.home = stance.feet

    def _lines(self, part: str, moment: Moment, before: Stance, is_last: bool) -> list[str]:
        if found := parts.FEET.fullmatch(part):
            return [self._feet(found[1], found[2], moment, before, is_last)]
        if found := parts.LEG.fullmatch(part):
            side = OTHER[self.side] if found[1] else self.side
            return [position_line(parts.leg_position(found[2], found[3]), side)]
        if found := parts.ONTO.fullmatch(part):
            return [f"{sided(found[1], self.side)[0]}foot level 0 flat"]
        if part == "parallel":
            return ["turnout 0"]
        if part == "turned out":
            return [f"turnout {self.stave.turnout:g}"] if before.is_parallel else []
        if not parts.is_position(part) or parts.is_arms(part):
            return []
        name, is_other = parts.position_in(part.replace("<pose>", self.pose))
        return [position_line(name, OTHER[self.side] if is_other else self.side)]

    def _feet(
        self, kind: str, where: str | None, moment: Moment, before: Stance, is_last: bool
    ) -> str:
        position = self._position(kind, is_last)
        front = self._front(kind, where, before, is_last)
        if not moment.is_in_air:
            return position_line(position, front if position not in ("first", "second") else RIGHT)
        if position in CLOSED_FEET:
            return f"feet {position}{f' {front}' * (position != 'first')} {_IN_AIR}"
        return position_line(f"{position}-in-air", front)

    def _position(self, kind: str, is_last: bool) -> str:
        written = self.reading.feet
        home = self.habits.home
        if is_last and FEET in self.call.closing:
            return self.call.closing[FEET]
        if kind == "<feet>":
            return self.feet or (home if self.start.free else self.start.feet)
        if kind == "<open>":
            return self.feet if self.feet in ("second", "fourth") else "second"
        if is_last and not self.reading.form.places_feet and "to" in written:
            return written["to"]
        if kind == "close":
            return home
        # A dancer who works from third closes there, wherever a step has fifth.
        is_named = self.reading.step.is_feet
        return home if kind == "fifth" and home in CROSSED_FEET and not is_named else kind

    def _front(self, kind: str, where: str | None, before: Stance, is_last: bool) -> str:
        """Returns the side of the foot that is to be in front."""
        if is_last:
            if FRONT in self.reading.terms:
                named = self.reading.terms[FRONT].split()[0]
                return OTHER[named] if self.call.is_mirrored else named
            where = self._written_close() or where
        if where is None:
            is_closing = kind == "close" and before.free == self.side
            where = before.way.replace("side", "change") if is_closing else "same"
        was_front = self.start.front or self.habits.front
        return {
            "front": self.side,
            "back": OTHER[self.side],
            "same": was_front or self.side,
            "change": OTHER[was_front] or self.side,
        }[where]

    def _written_close(self) -> str:
        if way := self.call.closing.get(WAY):
            return {"devant": "front", "derrière": "back"}.get(way, "")
        if "changé" in self.reading.marks:
            return "change"
        return "same" if "sans changer" in self.reading.marks else ""

    def _level(self, moment: Moment, is_last: bool) -> str:
        written = _LEVELS.get(self.reading.terms.get(LEVEL, ""), "")
        own = next((part for part in moment.parts if part in LEVELS), "")
        if is_last and LEVEL in self.call.closing:
            return _LEVELS[self.call.closing[LEVEL]]
        if own == "rise" and "pointe" in (written, self.start.level):
            return "pointe"
        if is_last and written and not self._has_open_level():
            return written
        if own or written:
            # A working leg that is out in fondu closes on straight knees.
            return own or ("flat" if written == "plié" and moment.role else written)
        keeps_rise = "stay" in moment.parts and self.start.level in _STANCES
        return self.start.level if keeps_rise else "flat"

    def _has_open_level(self) -> bool:
        """Whether a written level has anything to change before the step's end."""
        moments = self.reading.form.moments
        is_open = (not (set(LEVELS) & set(each.parts) or each.is_in_air) for each in moments)
        return any(is_open) or any("rise" in each.parts for each in moments)

    def _stepping_foot(self, moment: Moment) -> str:
        steps = (parts.STEP.fullmatch(part) for part in moment.parts)
        return next(
            (sided(found[2], self.side) for found in steps if found and found[1] == "step"), ""
        )

    def _write_level(self, level: str, stepping_foot: str) -> None:
        """A step in plié bends only the leg that takes it."""
        stance = self.stave.stance
        is_mixed = not stance.free and level != "flat" and "plié" in level
        if level == stance.level and not is_mixed:
            return
        if level in ("flat", "rise", "pointe"):
            name = {"flat": "stand", "rise": "releve", "pointe": "releve-pointe"}[level]
            self.stave.write(position_line(name, RIGHT))
        elif stance.free or stepping_foot:
            self.stave.write(position_line("fondu", stance.free or OTHER[stepping_foot]))
        else:
            self.stave.write(position_line("demi-plie" if level == "plié" else "grand-plie", RIGHT))
