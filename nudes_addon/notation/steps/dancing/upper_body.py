"""Decides where the arms and the head go in one step: as written, as held, or as usual."""

from ..data import parts
from ..data.model import ARMS_ALONE, OWN_ARMS, Moment
from ..stance import LEFT, OTHER, RIGHT, Stance
from ..vocabulary import HEAD
from ..words.calls import Arms, Call
from .choice import Choice
from .habits import Habits
from .legs import position_line

_HEADS = {
    **{"head right": "turn 40", "head left": "turn -40", "head front": ""},
    **{"head up": "bend -18", "head down": "bend 18", "head inclined": "tilt 12"},
}
_UNEVEN_ARMS = ("arms-leaping", "arms-third", "arms-third-low", "arms-fourth")
_ONE_ARM = {
    **{"bras-bas": "arm-low", "arms-by-thighs": "arm-low", "arms-demi-bras": "arm-demi-seconde"},
    **{"arms-third": "arm-first", "arms-fourth": "arm-fifth", "arms-third-low": "arm-low"},
    "hands-on-waist": "hand-on-waist",
}
_LENGTHENED = ("arms-demi-seconde", "arms-second", "arms-fifth")
_FIRST, _LOW, _SECOND = "position arms-first", "position bras-bas", "position arms-second"
_ON_WAIST = "position hands-on-waist"
_VIA_FIRST = ("lhand via front -0.27 2.3", "rhand via front 0.27 2.3")
_LEAST_TIME_VIA_FIRST = 0.55  # Seconds, in which arms that open from bras bas can go through first.

ArmLines = tuple[str, ...]


def arm_plan(
    call: Call, choice: Choice, moments: list[Moment], stance: Stance, habits: Habits
) -> list[list[ArmLines]]:
    """Returns, for each moment, the positions that the arms take on the way to it and at it."""
    reading = choice.reading
    is_own = OWN_ARMS in reading.step.traits
    plan = [_usual_arms(moment, choice.side) for moment in moments]
    main = _main_moment(moments, plan)
    written = _written_arms(call, choice, stance, habits)
    if written and is_own and len(written) == 1 and ARMS_ALONE not in reading.step.traits:
        plan[main:] = [
            each if moment.role else [] for each, moment in zip(plan, moments, strict=True)
        ][main:]
        plan[main] = written
    elif written:
        plan = _spread(written, len(moments), main)
    elif habits.held_arms and (not is_own or habits.held_arms == (_ON_WAIST,)):
        plan = _spread([habits.held_arms], len(moments), main)
    elif reading.form.arms and not any(plan):
        first = next((n for n, moment in enumerate(moments) if moment.at >= 1), -1)
        plan[first] = _usual_arms(Moment(1, "", (reading.form.arms,)), choice.side)

    if written and (ARMS_ALONE in reading.step.traits or written[-1] == (_ON_WAIST,)):
        habits.held_arms = () if written[-1] == (_LOW,) else written[-1]
    elif written or (is_own and habits.held_arms != (_ON_WAIST,)):
        habits.held_arms = ()
    return plan


def arm_lines(positions: list[ArmLines], seconds: float, habits: Habits) -> list[str]:
    """Returns the lines for a moment's arms. They have so many seconds to get there."""
    if not positions or (positions == [habits.arms]):
        return []
    last = positions[-1]
    opens = habits.arms == (_LOW,) and last == (_SECOND,) and seconds >= _LEAST_TIME_VIA_FIRST
    habits.arms = last
    return [*_VIA_FIRST * (opens or (_FIRST,) in positions[:-1]), *last]


def trunk_lines(call: Call, choice: Choice, moment: Moment, is_last: bool) -> list[str]:
    lines = []
    for part in moment.parts:
        if found := parts.TRUNK.fullmatch(part):
            lines.append(_trunk_line(found[1], found[2], choice.side == LEFT))
    if is_last and HEAD in choice.reading.terms:
        name = choice.reading.terms[HEAD]
        is_mirrored = choice.side == LEFT if name == "head inclined" else call.is_mirrored
        lines.append(_trunk_line("head", _HEADS[name], is_mirrored))
    return lines


def _trunk_line(part: str, angles: str, is_mirrored: bool) -> str:
    words = angles.split()
    for index in range(1, len(words), 2):
        if is_mirrored and words[index - 1] != "bend":
            words[index] = str(-int(words[index]))
    return " ".join([part, *words])


def _usual_arms(moment: Moment, side: str) -> list[ArmLines]:
    names = [parts.position_in(part) for part in moment.parts if parts.is_arms(part)]
    lines = tuple(_arms_line(name, OTHER[side] if is_other else side) for name, is_other in names)
    return [lines] if lines else []


def _arms_line(name: str, side: str) -> str:
    is_even = name.startswith(("arms", "bras", "hands")) and name not in _UNEVEN_ARMS
    return position_line(name, RIGHT if is_even and "arabesque" not in name else side)


def _written_arms(call: Call, choice: Choice, stance: Stance, habits: Habits) -> list[ArmLines]:
    reading = choice.reading
    written = list(call.arms)
    if "allongé" in reading.marks and not (call.pose or reading.step.is_pose):
        last = written.pop() if written else Arms("arms-second")
        name = last.position if last.position in _LENGTHENED else "arms-second"
        written.append(Arms(f"{name}-allonge"))
    # The arm in front is opposite to the working leg, except at the barre and before a turn.
    leg = (stance.front if ARMS_ALONE in reading.step.traits else "") or choice.side
    is_same_side = reading.form.has("turn") or habits.outside_leg(stance)
    leading = habits.outside_leg(stance) or (leg if is_same_side else OTHER[leg])

    positions: list[ArmLines] = []
    for index, arms in enumerate(written):
        if "arabesque" in arms.position:
            # These are written for the right leg behind, and a barre leaves the outside arm free.
            behind = OTHER[choice.side] if reading.form.lands_on_right else choice.side
            side = OTHER[habits.outside_leg(stance)] or behind
            positions.append((_arms_line(arms.position, side),))
            continue
        if not arms.side:
            positions.append((_arms_line(arms.position, leading),))
            continue
        name = _ONE_ARM.get(arms.position, arms.position.replace("arms-", "arm-"))
        line = position_line(name, OTHER[arms.side] if call.is_mirrored else arms.side)
        is_other_arm = index > 0 and written[index - 1].side == OTHER[arms.side]
        positions[len(positions) - is_other_arm :] = [
            (*(positions[-1] if is_other_arm else ()), line)
        ]
    return positions


def _main_moment(moments: list[Moment], plan: list[list[ArmLines]]) -> int:
    """Returns the moment of the step's jump, or of its turn, or else of its last shape."""
    plain = [n for n, moment in enumerate(moments) if not moment.role] or [len(moments) - 1]
    for is_main in (lambda n: moments[n].is_in_air, lambda n: moments[n].has("turn") and plan[n]):
        if found := [n for n in plain if is_main(n)]:
            return found[0]
    return plain[-1]


def _spread(positions: list[ArmLines], count: int, main: int) -> list[list[ArmLines]]:
    """Gives one position to the main moment, or shares several among all the moments."""
    plan: list[list[ArmLines]] = [[] for _ in range(count)]
    for number, position in enumerate(positions, start=1):
        last = -(-number * count // len(positions)) - 1
        plan[main if len(positions) == 1 else last].append(position)
    return plan
