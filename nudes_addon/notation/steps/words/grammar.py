"""Reads the words of one line as calls of steps.

Commas part clauses. A clause with a step in it begins a new call, and one without goes with the
step before it. Inside a clause, a modifier goes with the step before it too, except that numbers
and words such as `grand` and `double` go with one that follows at once.
"""

from collections.abc import Sequence

from ....problems import quoted
from ..data.model import A_HOLD
from ..stance import LEFT, RIGHT
from ..vocabulary import (
    ARM_POSITIONS,
    ARMS,
    FACING,
    FRONT,
    GRAMMAR,
    PACE,
    PATH,
    POINT,
    SIDE,
    SIZE,
    TURNS,
    WAY,
)
from .calls import LAST, Arms, Call, Group, Item, Side, calls_in
from .clauses import Clause, clauses_in
from .draft import Draft
from .modifier_words import is_leg_and_way, take_arms, take_side, take_term
from .number_words import take_number
from .repeats import size_of
from .step_words import take_step
from .tokens import NUMBER, PHRASE, STEP, Token

_PREFIXES = (NUMBER, SIZE, TURNS, PACE)
REPEAT = "repeat"  # It stands for the phrase of a call that only holds the modifiers of a repeat.
_PREPOSITIONS = ("to", "from", "in", "on", "through", "corner", "x", "for")


def read_line(draft: Draft, tokens: list[Token], before: Sequence[Call] = ()) -> list[Item]:
    """`before` holds the last steps of the lines before, which this one may go on with."""
    clauses = clauses_in(tokens)
    if clauses:
        clauses[0] = clauses[0].with_implied_step(draft.call, draft.implied)
    if before and clauses and clauses[0].goes_on_from(before[-1]):
        draft.resume(clauses[0].step_to_resume(before) or before[-1], clauses[0])
    bracket = 0  # The number of the first item in the last brackets.
    for clause in clauses:
        if clause.opener == "(":
            bracket = len(draft.items) + draft.call.is_named
        is_read = _times_all(draft, clause)
        if not (is_read or _repeats_all(draft, clause, bracket if clause.opener == ")" else 0)):
            _clause(draft, clause, before)
    draft.end_call()
    return draft.items


def _times_all(draft: Draft, clause: Clause) -> bool:
    """Reads a clause such as `(4 counts)`, which is for all the steps since the last one."""
    duration = clause.duration(draft.counts_per_bar)
    if duration is None or not (draft.items[draft.timed :] or draft.call.text):
        return False
    counts, is_each = duration
    if draft.call.has_trait(A_HOLD) and clause.opener != "(" and not draft.call.counts:
        draft.call.counts = counts
        return True
    draft.end_call()
    passage = draft.items[draft.timed :]
    if is_each:
        for call in calls_in(Group(draft.line, tuple(passage))):
            call.counts = counts * size_of(call) if call.is_named else None
    elif len(passage) == 1 and isinstance(passage[0], Call):
        passage[0].counts = counts
    else:
        draft.items[draft.timed :] = [Group(draft.line, tuple(passage), counts)]
    draft.timed = len(draft.items)
    return True


def _repeats_all(draft: Draft, clause: Clause, first: int) -> bool:
    """Reads a clause such as `twice` or `reverse`, if it is about all that is before it."""
    words = clause.repetitions
    count = len(draft.items) + draft.call.is_named - first
    is_for_one = all(token.kind == NUMBER or token.name == "en croix" for token in words)
    if not words or count < (2 if is_for_one else 1) or draft.call.phrase == REPEAT:
        return False
    draft.end_call()
    for token in words:
        draft.repeat_from(first, token)
    return True


def _clause(draft: Draft, clause: Clause, before: Sequence[Call]) -> None:
    clause = clause.with_implied_step(draft.call, draft.implied)
    draft.tokens = clause.tokens[::-1]
    draft.preposition = draft.arm_side = draft.ending = ""
    draft.has_step = False
    draft.last = None
    is_only_arms = draft.mode == "arms" and clause.could_go_on_with_arms(draft.call)
    is_only_ways = draft.mode == "closing" and all(each.kind == WAY for each in clause.tokens)
    if not (is_only_arms or (is_only_ways and draft.call.times > 1)):
        draft.mode = ""
        if clause.has_own_step(draft.call):
            if not _only_sets_out(draft.call):
                draft.end_call()
        elif resumed := clause.step_to_resume([*before, *draft.last_calls()]):
            draft.resume(resumed, clause)
        elif draft.call.is_named and draft.call.text and clause.varies(draft.call):
            draft.again(clause)
    if clause.opener not in ("and", "&") or draft.call.is_named:
        draft.clause_start = len(draft.items)
    while draft.tokens:
        token = draft.tokens.pop()
        _take(draft, token)
        draft.extend_to(token)
        draft.last = draft.last if token.says("the", "in") else token


def _take(draft: Draft, token: Token) -> None:
    if draft.mode == "arms" and take_arms(draft, token):
        return
    if token.kind in _PREFIXES and draft.has_step and _leads_to_step(draft, token):
        draft.end_call()
    if token.kind == GRAMMAR:
        _take_grammar(draft, token)
        return
    if token.kind in (STEP, PHRASE):
        take_step(draft, token)
    elif token.kind == FRONT and is_leg_and_way(draft, token):
        named = RIGHT if token.typed.startswith("r") else LEFT
        draft.call.side = Side(named, "leg")
        way = "devant" if token.name.startswith(named) else "derrière"
        take_term(draft, token._replace(kind=WAY, name=way))
    elif token.kind == POINT:
        draft.call.point = int(token.name)
    elif token.kind == NUMBER:
        take_number(draft, token)
    elif token.kind == SIDE:
        take_side(draft, token)
    elif token.kind == ARMS:
        draft.call.arms += (Arms(ARM_POSITIONS[token.name]),)
        draft.mode = "arms"
    else:
        take_term(draft, token)
    draft.preposition = ""


def _leads_to_step(draft: Draft, token: Token) -> bool:
    if draft.preposition in ("corner", "x", "for"):
        return False
    ahead = (each for each in reversed(draft.tokens) if each.kind not in _PREFIXES)
    following = next((each for each in ahead if not each.says("the")), None)
    if following is None or following.kind != STEP or following.ordinal:
        return False
    # In `run 3 steps` and `pirouette 2 turns`, the number belongs to the step before.
    return not (token.kind == NUMBER and following.typed == "steps")


def _take_grammar(draft: Draft, token: Token) -> None:
    if token.name in ("arms", "closing"):
        draft.mode = token.name
        draft.call.closing |= {} if token.name == "arms" else {WAY: ""}
    elif token.name == "last":
        draft.call.closing[LAST] = LAST
    elif token.name in ("finish", "land"):
        draft.ending = token.name
        draft.preposition = "to"
    elif token.name in _PREPOSITIONS:
        draft.preposition = "to" if draft.ending and token.name == "in" else token.name
    elif token.name in ("counts", "bars"):
        draft.reporter.fail(draft.line, f"{quoted(token.typed)} needs a number before it")


def _only_sets_out(call: Call) -> bool:
    """Whether it is such as `en face`, and so goes with the step after it."""
    has_more = call.is_named or call.arms or call.side or call.marks or call.counts or call.feet
    return not (has_more or call.terms.keys() - {FACING, PATH} or call.times > 1)
