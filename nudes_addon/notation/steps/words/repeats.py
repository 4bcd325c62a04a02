"""Dances a passage again as some words ask: more times, on the other side, reversed or en croix."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ....problems import quoted
from ...text.words import Reporter
from ..data.model import A_POSE, Step
from ..vocabulary import (
    FACING,
    HEAD,
    HEIGHT,
    LEVEL,
    MARK,
    PACE,
    PATH,
    TRAVEL,
    TRAVEL_OF_WAY,
    TURNS,
    WAY,
    WAY_OF_TRAVEL,
    Term,
)
from .calls import Call, Group, Item, calls_in, changed

MAX_STEPS = 20_000
TOO_MANY_STEPS = f"written out, this is over the limit of {MAX_STEPS:,} steps"
EN_CROIX = ("devant", "à la seconde", "derrière", "à la seconde")
_OWN_MARKS = ("other side", "reversed", "en croix")  # These say how to repeat.
_WHICH_LEG = ("inside leg", "outside leg", "front foot", "back foot")
_SLOT_OF = {WAY: "way", TRAVEL: "travel", HEIGHT: "height", TURNS: "turns"}
_FOR_ANY_STEP = (FACING, HEAD, PACE, PATH)


def size_of(item: Item) -> int:
    """Returns how many steps it has when it is written out."""
    return sum(call.times * (4 if "en croix" in call.marks else 1) for call in calls_in(item))


def repeats_of(passage: Sequence[Item], how: Call, times: int, reporter: Reporter) -> list[Item]:
    """Returns the passage so many `times`, changed by the modifiers of `how`.

    En croix, each time is the three directions that follow the passage's own.
    """
    whole = Group(how.line, tuple(passage))
    is_en_croix = "en croix" in how.marks
    if size_of(whole) * times * (3 if is_en_croix else 1) > MAX_STEPS:
        reporter.stop(how.line, TOO_MANY_STEPS)
    varied = modified(whole, how, reporter)
    if is_en_croix:
        return _other_directions(varied, how, reporter) * times
    if not (how.side or {"other side", "alternating"} & how.marks):
        return [changed(varied, Call.copy) for _ in range(times)]
    repeats: list[Item] = []
    for time in range(times):
        # Each goes back to the other side of the one before, if the sides are to alternate.
        source = repeats[-1] if repeats else varied
        turns_over = time == 0 or "alternating" in how.marks
        copy = changed(source, _mirrored if turns_over else Call.copy)
        first = repeats[-1] if repeats else passage[0]
        repeats.append(Group(how.line, (copy,), is_other_side=turns_over, source=first))
    return repeats


def modified(item: Item, how: Call, reporter: Reporter) -> Item:
    """Gives each modifier of `how` to those of the calls that can take it."""
    if "reversed" in how.marks:
        item = changed(item, lambda call: replace(call, is_reversed=not call.is_reversed))
    for term in sorted(how.written):
        if term.name not in (*_OWN_MARKS, "alternating", "same leg"):
            item = _with_term(item, term, how.line, reporter)
    changes: list[Callable[[Call], Call]] = []
    if WAY in how.terms and not how.side:
        changes.append(lambda call: _same_leg(call) if takes_way(call) else call)
    if how.arms:
        changes.append(lambda call: replace(call, arms=how.arms))
    if how.point is not None:
        changes.append(lambda call: replace(call, point=how.point))
    if how.pose:
        changes.append(lambda call: replace(call, pose=how.pose) if call.pose else call)
    for change in changes:
        item = changed(item, change)
    return _in_feet(item, how) if how.feet else item


def _mirrored(call: Call) -> Call:
    return replace(call, is_mirrored=not call.is_mirrored)


def _other_directions(item: Item, how: Call, reporter: Reporter) -> list[Item]:
    first_way = next((call.terms[WAY] for call in calls_in(item) if WAY in call.terms), "")
    ways = (*EN_CROIX[2:], *EN_CROIX[:2]) if first_way == "derrière" else EN_CROIX
    same_leg = changed(item, lambda call: _same_leg(call) if takes_way(call) else call)
    return [_with_term(same_leg, Term(WAY, way), how.line, reporter) for way in ways[1:]]


def _same_leg(call: Call) -> Call:
    return replace(call.with_term(Term(MARK, "same leg")), side=None)


def can_take(call: Call, term: Term) -> bool:
    return any(_takes(step, term) for step in call.all_steps)


def takes_way(call: Call) -> bool:
    return can_take(call, Term(WAY, "devant"))


def _with_term(item: Item, term: Term, line: int, reporter: Reporter) -> Item:
    if not any(_is_for(call, term) for call in calls_in(item)):
        reporter.fail(
            line, f"none of the steps that this repeats can be danced {quoted(term.name)}"
        )
    return changed(item, partial(_given, term=term))


def _is_for(call: Call, term: Term) -> bool:
    if term.name in _WHICH_LEG:
        return takes_way(call)
    if term.kind == WAY and call.has_trait(A_POSE):
        return any(term in form.words for form in call.steps[0].forms)
    return term.kind in _FOR_ANY_STEP or can_take(call, term)


def _given(call: Call, term: Term) -> Call:
    if not _is_for(call, term):
        return call
    call = replace(call, variation=term.name)
    if term.kind not in (WAY, TRAVEL):
        return call.with_term(term)
    own = call.terms.get(WAY) or WAY_OF_TRAVEL.get(call.terms.get(TRAVEL, ""))
    way = WAY_OF_TRAVEL.get(term.name, term.name)
    # In a passage that is turned from front to back, what went behind comes in front.
    if own == way == "derrière":
        term = Term(WAY, "devant")
    others = {kind: name for kind, name in call.terms.items() if kind not in (WAY, TRAVEL)}
    if TRAVEL in call.terms and term.kind == WAY:
        term = Term(TRAVEL, TRAVEL_OF_WAY[term.name])
    return replace(call, terms=others).with_term(term)


def _takes(step: Step, term: Term) -> bool:
    kinds = (WAY, TRAVEL) if term.kind in (WAY, TRAVEL) else (term.kind,)
    for form in step.forms:
        if term in form.words or any(_SLOT_OF.get(kind) in form.slots for kind in kinds):
            return True
        if term.kind in (WAY, TRAVEL) and any(word.kind in kinds for word in form.words):
            return True
    plain = step.forms[0]
    if term.name == "en tournant" or term.kind == TURNS:
        return plain.has("jump")
    return term.kind == LEVEL and (
        plain.is_gesture or not plain.has("jump", "plié", "grand", "rise")
    )


def _in_feet(item: Item, how: Call) -> Item:
    """Moves a passage to another position of the feet, as in `repeat in second`."""
    position = next(iter(how.feet.values()))
    first = next(calls_in(item))

    def moved(call: Call) -> Call:
        is_placed = call is first or "in" in call.feet or "" in call.feet
        if not is_placed:
            return call
        if call.steps and call.steps[0].is_feet:
            return replace(call, steps=how.steps or call.steps)
        return replace(call, feet={"in": position}, terms=call.terms | how.terms)

    return changed(item, moved)
