"""Chooses the form of a step, and the foot that dances it, from where the last step ended."""

from typing import NamedTuple

from ....problems import quoted
from ..data.model import Form
from ..stance import OTHER, RIGHT, Stance
from ..vocabulary import FACING, FRONT, TRAVEL, WAY, WAY_OF_TRAVEL, School
from ..words.calls import DIRECTION_ROLES, Call
from .forms import Reading, readings_of, refusal
from .habits import Habits

_FOOT_FOR_WAY = {"devant": "front", "derrière": "back"}
_STARTS_IN_WORDS = {
    **{"closed": "closed feet", "crossed": "fifth", "two-feet": "two feet", "one-foot": "one foot"},
    **{"tendu": "a tendu", "low": "a low leg", "raised": "a raised leg", "risen": "a rise"},
}


class Choice(NamedTuple):
    """A reading, and the side that is danced as its form's right."""

    reading: Reading
    side: str


class Misfit(NamedTuple):
    """Why a call cannot be danced from here, and the words of the links that might mend that."""

    message: str
    links: tuple[str, ...] = ()


def possible_readings(call: Call, school: School, is_at_barre: bool) -> list[Reading]:
    steps = (*call.barre_steps, *call.steps) if is_at_barre else call.all_steps
    return [each for step in steps for each in readings_of(call, step, school)]


def choose(call: Call, stance: Stance, habits: Habits, school: School) -> Choice | Misfit:
    readings = possible_readings(call, school, habits.barre is not None)
    if not readings:
        return Misfit(refusal(call, call.all_steps[0]))
    flags = habits.flags(stance)
    for reading in readings:
        starts = reading.form.starts
        if not starts or any(start <= flags for start in starts):
            side = _side_for(call, reading, stance, habits)
            if side:
                return Choice(reading, side)
    links = dict.fromkeys(reading.form.link for reading in readings if reading.form.link)
    return Misfit(_why_not(call, readings[0], stance, flags), tuple(links))


def written_side(call: Call, form: Form) -> str:
    """Returns the working side that a call's words give, or ""."""
    if not call.side:
        return ""
    side = OTHER[call.side.name] if call.is_mirrored else call.side.name
    is_standing = call.side.role == "on" and not form.lands_on_right and form.foot != "standing"
    is_direction = call.side.role in DIRECTION_ROLES and form.goes != RIGHT
    return OTHER[side] if is_standing or is_direction else side


def _side_for(call: Call, reading: Reading, stance: Stance, habits: Habits) -> str:
    """Returns the working side, or "" if the one that is written cannot work."""
    needed = _needed_side(reading.form, stance)
    wanted = written_side(call, reading.form) or _marked_side(reading, stance, habits)
    if reading.step.is_feet and FRONT in reading.terms:
        wanted = ""
    if needed and wanted and needed != wanted:
        return ""
    return needed or wanted or _usual_side(call, reading, stance, habits)


def _needed_side(form: Form, stance: Stance) -> str:
    if stance.free:
        return stance.weight if form.foot == "standing" else stance.free
    return _foot(form.foot, stance)


def _foot(which: str, stance: Stance) -> str:
    return {"front": stance.front, "back": OTHER[stance.front]}.get(which, "")


def _marked_side(reading: Reading, stance: Stance, habits: Habits) -> str:
    outside = habits.outside_leg(stance)
    for which in ("front", "back"):
        if f"{which} foot" in reading.marks:
            return _foot(which, stance)
    if "inside leg" in reading.marks:
        return OTHER[outside or habits.working]
    if "other side" in reading.marks:
        return OTHER[habits.working]
    # After a step that ends on one foot, the same leg is whichever is free.
    return habits.working if "same leg" in reading.marks and not stance.free else ""


def _usual_side(call: Call, reading: Reading, stance: Stance, habits: Habits) -> str:
    if outside := habits.outside_leg(stance):
        return outside
    stays = not reading.form.has("step", "slide", "jump", "turn", "onto", "leg")
    is_plain = call.times == 1 and call.terms.keys().isdisjoint((WAY, FACING))
    is_plain &= "crossed" in stance.flags and not reading.step.is_feet
    if habits.is_gesturing and stays and is_plain:
        # The leg that has been working goes on, as it would at the barre.
        return habits.working
    if reading.form.foot.startswith("usually"):
        return _foot(reading.form.foot.split()[1], stance) or habits.working
    way = reading.terms.get(WAY) or WAY_OF_TRAVEL.get(reading.terms.get(TRAVEL, ""), "")
    if reading.terms.get(FACING) == "écarté" or way not in _FOOT_FOR_WAY:
        return habits.working if habits.is_gesturing else stance.front or habits.working
    return _foot(_FOOT_FOR_WAY[way], stance) or habits.working


def _why_not(call: Call, reading: Reading, stance: Stance, flags: set[str]) -> str:
    form = reading.form
    name = quoted(call.text)
    if form.starts and not any(start <= flags for start in form.starts):
        needs = " ".join(_STARTS_IN_WORDS.get(flag, flag) for flag in sorted(form.starts[0]))
        advice = "; write `close` or another step before it" if stance.free else ""
        return f"{name} cannot follow, as it begins from {needs}: {stance.in_words()}{advice}"
    if stance.free or not form.foot:
        return f"{name} cannot follow on that side: {stance.in_words()}"
    return f"{name} cannot follow, as the {form.foot} foot begins it: {stance.in_words()}"
