"""Works out how far the dancer turns in each moment of a step, in eighths to the right."""

from fractions import Fraction

from ..data import parts
from ..data.model import Moment
from ..stance import LEFT, OTHER, RIGHT, Stance
from ..vocabulary import EIGHTHS, FACING, FRONT, PATH, SENSE, TURNS, WAY
from .choice import Choice
from .entry import Entry
from .habits import Habits
from .legs import slot_values

_WHOLE_TURN = 8
_DIRECTIONS = {"forward": 0, "right": 2, "back": 4, "left": 6}


def turns_in(entry: Entry, choice: Choice, moments: list[Moment]) -> list[int]:
    """Returns each moment's turn: the step's own, and any that is added as by `en tournant`."""
    reading = choice.reading
    sign = 1 if choice.side == RIGHT else -1
    amount = EIGHTHS.get(reading.terms.get(TURNS, ""), 0)
    turns = [sign * _own_turn(moment, amount or _WHOLE_TURN) for moment in moments]

    added = 0
    if amount and "turns" not in reading.form.slots:
        is_plain_single = amount == _WHOLE_TURN and "en tournant" not in reading.marks
        added = 0 if is_plain_single or any(turns) else amount
    elif "en tournant" in reading.marks and not any(turns):
        # Several jumps make one turn between them.
        shares = entry.of if reading.form.has("jump") and entry.of <= _WHOLE_TURN else 1
        added = _share(_WHOLE_TURN, entry.number % shares, shares)
    if reading.terms.get(SENSE) == "en dedans":
        added = -added
    if reading.terms.get(PATH) == "en manège":
        added += 1
    if added:
        carriers = _carriers(moments, turns)
        way = _way_round(entry, sign)
        for number, index in enumerate(carriers):
            turns[index] += way * _share(added, number, len(carriers))
    return turns


def _way_round(entry: Entry, sign: int) -> int:
    """Jumps that change the feet go on round the same way, to the right unless told otherwise."""
    call = entry.call
    if entry.of == 1 and not call.side:
        return sign
    is_left = bool(call.side and call.side.name == LEFT)
    return -1 if is_left != call.is_mirrored else 1


def _share(total: int, number: int, shares: int) -> int:
    return total * (number + 1) // shares - total * number // shares


def _own_turn(moment: Moment, amount: int) -> int:
    for part in moment.parts:
        if found := parts.TURN.fullmatch(part):
            eighths = amount if found[2] == "<turns>" else int(_WHOLE_TURN * Fraction(found[2]))
            return eighths if found[1] == RIGHT else -eighths
    return 0


def _carriers(moments: list[Moment], turns: list[int]) -> list[int]:
    """Returns the moments in which a turn can best be made."""
    turning = [n for n, turn in enumerate(turns) if turn][-1:]
    flying = [n for n, moment in enumerate(moments) if moment.is_in_air or moment.has("jump")]
    stepping = [n for n, moment in enumerate(moments) if not moment.role and n > 0]
    return turning or flying or stepping or [0]


def new_facing(
    entry: Entry, choice: Choice, moments: list[Moment], stance: Stance, habits: Habits
) -> int | None:
    """Returns the way to face that a call's words ask for, if they ask for any."""
    terms = choice.reading.terms
    call = entry.call
    sign = 1 if choice.side == RIGHT else -1
    if call.point is not None:
        return -call.point % _WHOLE_TURN if call.is_mirrored else call.point
    if terms.get(PATH) == "en diagonale" and entry.number == 0:
        return sign * (1 - _travel(choice, moments)) % _WHOLE_TURN
    if FACING not in terms:
        return None
    # In croisé, the dancer faces the corner that is away from the foot in front.
    away = -1 if _front_foot(entry, choice, moments, stance, habits) == RIGHT else 1
    if terms[FACING] == "écarté" and call.terms.get(WAY) == "derrière":
        away = -away
    corner = {"en face": 0, "croisé": away, "effacé": -away, "écarté": away}[terms[FACING]]
    is_back = habits.barre is not None and (stance.facing - habits.facing) % 8 in (3, 4, 5)
    return (habits.facing + 4 * is_back + corner) % _WHOLE_TURN


def _travel(choice: Choice, moments: list[Moment]) -> int:
    """Returns the way that the right leg's form travels, against the dancer's front."""
    for part in (part for moment in moments for part in moment.parts):
        words = part.replace("<travel>", slot_values(choice)["travel"]).split()
        direction = (
            words[2:3] if words[0] in ("step", "slide") else words[1:2] * (words[0] == "jump")
        )
        if direction and direction[0] in _DIRECTIONS:
            return _DIRECTIONS[direction[0]]
    return 0


def _front_foot(
    entry: Entry, choice: Choice, moments: list[Moment], stance: Stance, habits: Habits
) -> str:
    """Returns the side of the foot that is in front when the step shows its line."""
    reading = choice.reading
    if FRONT in reading.terms:
        named = reading.terms[FRONT].split()[0]
        return OTHER[named] if entry.call.is_mirrored else named
    was_front = stance.front or habits.front or choice.side
    if "way" in reading.form.slots:
        is_back = reading.says("derrière") or reading.says("en arrière")
        return OTHER[choice.side] if is_back else choice.side
    if (
        stance.free
        and not reading.form.has("step", "jump", "close", "fifth")
        and not reading.form.pose
    ):
        return stance.weight if stance.way == "back" else stance.free
    if reading.form.pose:
        return choice.side if reading.says("devant") else OTHER[choice.side]
    closes = [parts.FEET.fullmatch(part) for moment in moments for part in moment.parts]
    where = next((found[2] for found in reversed(closes) if found), "front") or "same"
    sides = {"front": choice.side, "back": OTHER[choice.side], "change": OTHER[was_front]}
    return sides.get(where, was_front)


def shorter_way(eighths: int) -> int:
    return (eighths + 3) % _WHOLE_TURN - 3


def turn_line(eighths: int) -> str:
    whole, part = divmod(Fraction(abs(eighths), _WHOLE_TURN), 1)
    amount = " ".join(str(each) for each in (whole, part) if each)
    return f"turn {RIGHT if eighths > 0 else LEFT} {amount}"
