"""Fits the end of a step to the next: it may leave a leg open, or land ready to spring."""

from dataclasses import replace
from itertools import pairwise

from ..data.model import (
    A_CLOSE,
    A_HOLD,
    A_POSE,
    ARMS_ALONE,
    FINISH,
    OPEN_ENDED,
    OWN_ARMS,
    RUNS_ON,
    THEN,
)
from ..stance import LEVELS
from ..vocabulary import FRONT, HEIGHT, LEVEL, SIZE, TRAVEL, WAY, Term
from ..words.calls import Arms, Call
from .entry import Entry

_HALF_WAY = Term(HEIGHT, "45°")


def join(entries: list[Entry]) -> None:
    """Fits the end of each step to what follows it."""
    for entry, following in pairwise(entries):
        _grow_into_hold(entry, following)
    for entry in entries[-1:]:
        form = entry.call.usual_form
        entry.dropped = (THEN,) if entry.call.is_ending and form and form.is_gesture else ()
    # The legs stay as they are during a port de bras, and so go by the step after it.
    for entry, following in pairwise(each for each in entries if not _is_of_arms(each.call)):
        is_last_time = entry.number == entry.of - 1
        if not entry.call.closing or (entry.has_trait(RUNS_ON) and not is_last_time):
            entry.dropped = _left_out(entry, following)
        if FINISH not in entry.dropped and _closes_into_spring(entry.call, following.call):
            entry.call = replace(entry.call, closing={LEVEL: "en fondu"} | entry.call.closing)
            _gather(entry, following)


def _is_of_arms(call: Call) -> bool:
    if not call.is_named:
        return bool(call.arms) and not (call.feet or call.terms)
    return call.has_trait(ARMS_ALONE) and not call.terms.keys() & {WAY, TRAVEL}


def _gather(entry: Entry, leap: Entry) -> None:
    """Before a big jump, the last step is a long one and the arms come in to help with the lift."""
    call = entry.call
    if leap.has_trait(OWN_ARMS) and call.steps[0].forms[0].moments[-1].has("step"):
        arms = call.arms or (Arms("arms-first"),)
        entry.call = replace(call, terms={SIZE: "grand"} | call.terms, arms=arms)


def _grow_into_hold(entry: Entry, hold: Entry) -> None:
    """A step into a high pose arrives with the leg half way up, which then grows in the hold."""
    pose = entry.call.pose
    form = entry.call.usual_form
    if not (pose and form and form.moments[-1].has("step")) or pose.terms.get(HEIGHT):
        return
    has_lower_form = any(_HALF_WAY in form.words for form in pose.steps[0].forms)
    is_held = hold.has_trait(A_HOLD) and not hold.call.pose
    if has_lower_form and is_held and LEVEL not in entry.call.terms:
        arms = entry.call.arms or (Arms("arms-first"),)
        hold.call = replace(hold.call, pose=pose, arms=hold.call.arms or entry.call.arms)
        entry.call = replace(entry.call, pose=pose.with_term(_HALF_WAY), arms=arms)


def _left_out(entry: Entry, following: Entry) -> tuple[str, ...]:
    """Returns the roles of the moments that the following step makes needless."""
    if following.call.all_steps == entry.call.all_steps:
        return (THEN,) if entry.has_trait(RUNS_ON) else ()
    own, next_form = entry.call.usual_form, following.call.usual_form
    if _says_ending(following.call):
        return THEN, FINISH
    # A jump's own landing is not given up merely because the next step begins elsewhere.
    finish = () if own and own.has("jump") else (FINISH,)
    if _begins_elsewhere(following.call):
        return THEN, *finish
    may_stay_open = entry.of == 1 or entry.has_trait(RUNS_ON)
    if own is None or next_form is None:
        is_held = not (following.call.feet or FRONT in following.call.terms)
        return (THEN,) if is_held and may_stay_open else ()
    if following.has_trait(OPEN_ENDED) and may_stay_open:
        return THEN, *finish
    opening = next_form.moments[0]
    goes_on = (
        following.has_trait(A_HOLD)
        or (entry.has_trait(A_POSE) and next_form.is_gesture)
        or (own.is_gesture and opening.has("flat"))
    )
    # A step such as a plié need not come up, if the next one takes a level of its own.
    takes_level = opening.is_in_air or opening.has("jump", *LEVELS)
    leaves_level = takes_level and own.moments[-1].parts == ("flat",)
    return (THEN,) if leaves_level or (goes_on and may_stay_open) else ()


def _says_ending(call: Call) -> bool:
    """Whether a call says how the step before it ends, as `close` and `jump to fifth` do."""
    form = call.usual_form
    if form and form.has("jump"):
        return form.places_feet and "to" in call.feet
    return call.is_ending or call.has_trait(A_CLOSE)


def _begins_elsewhere(call: Call) -> bool:
    """Whether a call is a position of the feet, or is danced in an open one."""
    form = call.usual_form
    starts = {call.feet.get(role) for role in ("in", "from", "")}
    is_open = not (form and form.is_gesture) and not starts.isdisjoint(("second", "fourth"))
    return is_open or any(step.is_feet for step in call.steps[:1])


def _closes_into_spring(call: Call, following: Call) -> bool:
    """Whether a step or a close ends in plié, for a jump that comes next."""
    if not (call.steps and following.steps) or A_HOLD in call.steps[0].traits:
        return False
    closes = call.steps[0].forms[0].moments[-1].has("close", "step")
    closes &= not (call.pose and call.steps[0].forms[0].has("rise"))
    return closes and following.steps[0].forms[0].springs_at_once
