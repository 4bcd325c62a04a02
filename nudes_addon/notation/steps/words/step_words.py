"""Reads a word that names a step. It may begin a call, or give one its pose or its feet."""

from ..data.model import A_CLOSE, ARMS_ALONE, FINISH, ORDINALS, OWN_ARMS
from ..data.parts import FEET_NAMES
from ..vocabulary import (
    ARMS,
    LEVEL,
    SIZE,
    WAY,
)
from .calls import FEET, LAST, Arms, Call, Side
from .clauses import ARM_VERBS, Clause, is_close_of, may_be_arms
from .draft import Draft
from .tokens import Token

_IDLE_AFTER_STEP = ("steps", "up", "down", "stretched")  # As in `run 3 steps` and `rise up`.
_LEVEL_OF_STEP = {"plié": "en fondu", "relevé": "on relevé", "sous-sus": "on relevé"}


def take_step(draft: Draft, token: Token) -> None:
    call = draft.call
    step = (*token.steps, *token.barre_steps, None)[0]
    is_before_arms = draft.next_says("arms") and not draft.preposition
    if token.ordinal and is_before_arms and not _has_later_ordinal(draft):
        call.arms += (Arms(draft.school.arms[ORDINALS.index(token.ordinal)]),)
    elif token.typed in ARM_VERBS and _next_is_arms(draft):
        draft.mode = "arms"
    elif token.typed == "lower" and _next_is_feet(draft):
        draft.ending = "finish"
    elif is_close_of(call, token):
        draft.mode = "closing"
        call.closing.setdefault(WAY, "")
    elif draft.mode == "closing" and step and step.name in _LEVEL_OF_STEP and draft.preposition:
        call.closing[LEVEL] = _LEVEL_OF_STEP[step.name]
    elif token.ordinal and _takes_feet(draft):
        _take_feet(draft, token)
    elif step and step.is_pose and _takes_pose(draft):
        call.pose = Call(draft.line, token.typed, steps=token.steps)
    elif not (token.typed in _IDLE_AFTER_STEP and draft.has_step):
        _name_call(draft, token)


def _name_call(draft: Draft, token: Token) -> None:
    if draft.call.is_named:
        draft.end_call()
    call = draft.call
    call.steps, call.barre_steps = token.steps, token.barre_steps
    call.phrase = token.name
    call.is_plural = token.is_plural
    call.is_ending = bool(draft.ending) or draft.preposition == "to"
    if draft.ending == "land" and token.ordinal:
        call.terms.setdefault(LEVEL, "en fondu")
    _absorb_step(draft)
    draft.has_step = True
    draft.mode = "arms" if call.has_trait(ARMS_ALONE) else ""
    if call.has_trait(A_CLOSE):
        draft.mode = "closing"


def _absorb_step(draft: Draft) -> None:
    """In `step, tour jeté`, the step is the one that the jump begins with anyway."""
    before = draft.items[-1] if draft.items else None
    forms = [form for step in draft.call.steps[:1] for form in step.forms]
    if not (isinstance(before, Call) and before.steps and before.steps[0].name == "step"):
        return
    is_jump = bool(forms) and all(e.moments[0].has("step") and e.has("jump") for e in forms)
    if is_jump and draft.call.has_trait(OWN_ARMS) and not (before.pose or before.counts):
        draft.items.pop()
        draft.call.side = before.side and Side(before.side.name, "leg")
        draft.call.columns, draft.call.text = before.columns, before.text


def _next_is_arms(draft: Draft) -> bool:
    return any(each.kind == ARMS for each in _next_aim(draft))


def _next_is_feet(draft: Draft) -> bool:
    return any(each.ordinal for each in _next_aim(draft))


def _next_aim(draft: Draft) -> list[Token]:
    """Returns the token that a verb leads to, if there is one."""
    words = [each for each in reversed(draft.tokens) if not each.says("the", "to", "through")]
    return words[:1]


def _has_later_ordinal(draft: Draft) -> bool:
    words = [each for each in reversed(draft.tokens) if not each.says("the", "in", "to")]
    return len(words) > 1 and (may_be_arms(words[1]) or words[1].kind == SIZE)


def _takes_feet(draft: Draft) -> bool:
    """Whether a position of the feet modifies the call, and does not follow it."""
    if not draft.call.is_named:
        return draft.preposition in ("in", "from")
    if draft.mode == "closing":
        return True
    forms = [form for step in draft.call.steps for form in step.forms]
    can_end_there = any(
        e.places_feet or e.slots & {"way", "travel"} or e.moments[-1].has(*FEET_NAMES)
        for e in forms
    )
    return draft.preposition != "to" or can_end_there or not forms


def _takes_pose(draft: Draft) -> bool:
    """Whether a pose modifies the call. One that a turn is to finish in follows it."""
    turns = any(step.forms[0].moments[-1].role == FINISH for step in draft.call.all_steps[:1])
    is_ending = turns and draft.preposition == "to"
    is_pose = any(step.is_pose or A_CLOSE in step.traits for step in draft.call.steps[:1])
    return draft.call.is_named and draft.call.pose is None and not (is_ending or is_pose)


def _take_feet(draft: Draft, token: Token) -> None:
    if draft.mode == "closing" or LAST in draft.call.closing:
        draft.mode = "closing"
        draft.call.closing[FEET] = token.ordinal
    elif draft.preposition != "through":
        role = draft.preposition if draft.preposition in ("from", "in", "to") else ""
        role = role or ("in" if "in" in draft.call.feet else "")
        if draft.call.feet.get(role):
            draft.again(Clause("", [token]))
        draft.call.feet[role] = token.ordinal
