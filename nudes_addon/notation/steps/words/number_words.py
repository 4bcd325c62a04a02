"""Reads a number. It may say how many, how long, or which wall or corner."""

from ..data.model import A_HOLD
from ..vocabulary import (
    CROSSING,
)
from .calls import Call
from .draft import Draft
from .repeats import MAX_STEPS, TOO_MANY_STEPS, size_of
from .tokens import Token


def take_number(draft: Draft, token: Token) -> None:
    call = draft.call
    if draft.preposition == "corner" and not draft.next_says("counts", "x"):
        _take_point(draft, token)
    elif draft.next_says("counts", "bars"):
        _take_duration(draft, token)
    elif draft.preposition == "on":
        draft.reporter.tell(draft.line, f"`on {token.typed}` is taken as a remark")
    elif draft.preposition == "for" and not _is_times(draft):
        call.counts = token.number
    elif call.has_trait(A_HOLD) and not _is_times(draft):
        # In `3 frappés, hold 4`, the number is the count that is held.
        before = draft.items[-1] if draft.items else None
        times = before.times if isinstance(before, Call) else 1
        is_next = times > 1 and token.number - times in (1, 5)
        call.counts = 1 if is_next else token.number
    elif call.is_named and len(draft.items) > draft.clause_start:
        draft.end_call()
        draft.repeat_from(draft.clause_start, token)
    else:
        call.times *= draft.whole(token)
        call.is_numbered = True
        if call.times > MAX_STEPS:
            draft.reporter.stop(draft.line, TOO_MANY_STEPS)


def _take_point(draft: Draft, token: Token) -> None:
    if token.number not in draft.school.points:
        message = f"the walls and corners go from 1 to 8, not {token.typed}"
        draft.reporter.fail(draft.line, message)
    draft.call.point = draft.school.points.index(int(token.number))
    if draft.last and draft.last.typed == "corner" and draft.call.point % 2 == 0:
        message = f"{token.typed} is a wall in the {draft.school.name} school, and no corner"
        draft.reporter.warn(draft.line, f"{message}; for another, write `school` at the top")


def _take_duration(draft: Draft, token: Token) -> None:
    call = draft.call
    is_bars = draft.next_says("bars")
    while not (unit := draft.tokens.pop()).says("counts", "bars"):
        pass
    draft.tokens.append(unit._replace(name="the"))
    if draft.last and draft.last.typed == "over":
        call.terms.pop(CROSSING, None)
    call.counts = token.number * (draft.counts_per_bar if is_bars else 1)
    following = draft.following()
    if following and following.name == "each way":
        call.counts *= size_of(call)


def _is_times(draft: Draft) -> bool:
    return draft.preposition == "x" or draft.next_says("x")
