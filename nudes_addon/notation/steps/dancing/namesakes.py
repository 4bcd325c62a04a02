"""Tells which step a word means, where it may mean several, by the steps beside it."""

from typing import TypeAlias

from ..data.model import A_CLOSE, A_HOLD, OPEN_ENDED, Step
from ..vocabulary import CROSSING, PACE, TRAVEL
from ..words.calls import Call, Group, calls_in

Meanings: TypeAlias = dict[int, tuple[Step, ...]]  # By the `id` of a call.

_MOVING = ("jump", "step", "turn")


def meanings_in(whole: Group) -> Meanings:
    calls = [call for call in calls_in(whole) if call.all_steps]
    meanings: Meanings = {}
    before = None
    for call, after in zip(calls, [*calls[1:], None], strict=False):
        if len(call.all_steps) > 1:
            meanings[id(call)] = _meant(call, before, after)
        if not call.has_trait(A_HOLD, A_CLOSE):
            before = (meanings.get(id(call)) or call.all_steps)[0]
    return meanings


def _meant(call: Call, before: Step | None, after: Call | None) -> tuple[Step, ...]:
    if call.barre_steps:
        # After a dégagé, a piqué is a tap of the toe, whether there is a barre or not.
        follows_gesture = before is not None and before.forms[0].is_gesture
        is_battement = follows_gesture and before is not None and not before.is_pose
        is_plain = not (call.pose or call.terms.keys() & {TRAVEL, CROSSING} or call.side)
        return call.barre_steps if is_battement and is_plain else call.steps
    usual, other = call.steps[:2]
    if A_HOLD in usual.traits and (call.side or call.times > 1):
        # A hold has no side, so such a word tells balancé from a balance.
        return (other,)
    is_once = call.times == 1 and not call.is_plural
    if OPEN_ENDED in other.traits - usual.traits:
        # A fondu that has no direction, after another step on one leg, only bends the knee.
        is_plain = not (call.terms.keys() - {PACE} or call.marks)
        is_meant = is_once and is_plain and before is not None and before is not usual
        return (other, usual) if is_meant else (usual,)
    if usual.forms[0].has("jump") and other.forms[0].has("slide"):
        # A chassé springs if the dancer goes on travelling, and otherwise only slides.
        form = after.usual_form if after else None
        stays = form is not None and not form.has(*_MOVING)
        return (other,) if is_once and (stays or "to" in call.feet) else (usual,)
    return call.steps
