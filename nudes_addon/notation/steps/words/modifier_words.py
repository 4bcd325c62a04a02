"""Reads the words for the arms, for a side, and those that modify a step."""

from ....problems import quoted
from ..data.model import ORDINALS
from ..vocabulary import (
    ARM_POSITIONS,
    ARMS,
    ARMS_BY_WORD,
    LEVEL,
    MARK,
    SIDE,
    TRAVEL,
    WAY,
    WAY_OF_TRAVEL,
    Term,
)
from .calls import DIRECTION_ROLES, Arms, Call, Side
from .clauses import ARM_VERBS, DIRECTIONS, Clause
from .draft import Draft
from .repeats import takes_way
from .tokens import Token


def take_arms(draft: Draft, token: Token) -> bool:
    """Reads a word that follows `arms`. Returns False if it is about something else."""
    name = token.steps[0].name if token.steps and token.steps[0].is_pose else token.name
    by_word = ARMS_BY_WORD.get(name) or ARMS_BY_WORD.get(token.typed)
    if token.ordinal:
        position = draft.school.arms[ORDINALS.index(token.ordinal)]
    elif token.kind == ARMS:
        position = ARM_POSITIONS[token.name]
    elif by_word:
        position = by_word
    else:
        is_joining = token.says("the", "to", "in", "through", "from", "arms", "finish")
        if not (is_joining or token.name == "allongé" or token.kind == SIDE):
            draft.mode = ""
        return False
    # `Arms open to second` and `arms down to bras bas` each name one position.
    following = [each for each in reversed(draft.tokens) if not each.says("the", "to", "in")]
    is_verb = token.typed in ARM_VERBS
    if not (is_verb and following and (following[0].ordinal or following[0].kind in (ARMS, WAY))):
        arms = Arms(position, draft.arm_side)
        draft.call.arms += () if draft.call.arms[-1:] == (arms,) else (arms,)
    return True


def take_side(draft: Draft, token: Token) -> None:
    if draft.next_says("arms"):
        draft.arm_side = token.name
        return
    role = draft.preposition if draft.preposition in ("to", "on") else ""
    if draft.next_says("leg") and role != "on":
        role = "leg"
    if not role and len(token.typed) == 1:
        role = "initial"
    if draft.ending and role == "on":
        # The foot that a step lands on follows from the step.
        draft.reporter.tell(draft.line, "the foot that it lands on is left to the step")
        draft.ending = ""
        return
    if draft.call.side and draft.call.side.name != token.name and draft.call.is_named:
        if draft.call.times > 1 and not draft.has_step:
            draft.call.marks |= {"alternating"}
            return
        if draft.call.side.role != role and draft.has_step:
            # In `pirouette to the right on the left leg`, the leg says all.
            draft.call.side = draft.call.side if role in DIRECTION_ROLES else Side(token.name, role)
            return
        draft.again(Clause("", [token]))
    draft.call.side = Side(token.name, role)


def is_leg_and_way(draft: Draft, token: Token) -> bool:
    """Whether words such as `right front` are a leg and its way, and not the feet's places."""
    step = draft.call.pose or draft.call
    is_of_feet = draft.mode == "closing" or draft.ending or (draft.last and draft.last.ordinal)
    is_feet = any(each.is_feet for each in step.steps[:1])
    return draft.has_step and takes_way(step) and not (is_of_feet or is_feet)


def take_term(draft: Draft, token: Token) -> None:
    term = Term(token.kind, token.name)
    call = draft.call
    way = WAY_OF_TRAVEL.get(term.name, term.name)
    is_closing = draft.mode == "closing" or (term.kind == LEVEL and WAY in call.closing)
    if is_closing and term.kind in (WAY, TRAVEL, LEVEL):
        call.closing[LEVEL if term.kind == LEVEL else WAY] = way
        call.closings += (way,) * (term.kind != LEVEL)
        return
    if way in ("devant", "derrière") and _places_working_foot(draft):
        if "to" in call.feet:
            call.closing[WAY] = way
        else:
            call.starting_way = way
        return
    if call.pose and _is_word_of(call.pose, term) and term.kind not in call.pose.terms:
        call.pose = call.pose.with_term(term)
        return
    earlier = call.terms.get(term.kind)
    if earlier and earlier != term.name and term.kind in DIRECTIONS:
        draft.again(Clause("", [token]))
    elif earlier and earlier != term.name and term.kind != MARK:
        message = f"one step cannot be both {quoted(earlier)} and {quoted(term.name)}"
        draft.reporter.fail(draft.line, f"{message}; is a comma or a step missing?")
    draft.call = draft.call.with_term(term)


def _places_working_foot(draft: Draft) -> bool:
    """Whether a way is that of a position of the feet, as in `finish fifth behind`."""
    call = draft.call
    follows_feet = draft.last is not None and draft.last.ordinal in call.feet.values()
    has_own_way = takes_way(call) and (call.usual_form and call.usual_form.is_gesture)
    is_travel = takes_way(call) and "to" not in call.feet
    return follows_feet and not (has_own_way or is_travel)


def _is_word_of(pose: Call, term: Term) -> bool:
    forms = pose.steps[0].forms
    is_height = term.kind == "height" and any("height" in form.slots for form in forms)
    return is_height or any(term in form.words for form in forms)
