"""The actions for fingers and faces. They move no ellipsoid, and only leave a cue."""

from typing import Any

from ...motion.cues import HAND_KINDS, Cue
from ...problems import listed, quoted
from ..limits import MAX_CUES, TOO_MANY_CUES, cue_weight
from .scene import Scene
from .script import WORLD
from .stage import RefusedError

_UNSAID: tuple[Any, ...] = ("", 1.0)  # the word and the amount of an action that has none


def add_cue(s: Scene, kind: str, step: int, steps: int, *operands: Any) -> None:
    """Once, for all of its line's frames, of which this is number `step`."""
    key = (s.line, *operands)
    if key in s.cued_until and s.frame <= s.cued_until[key]:
        return
    first = s.frame - step
    last = s.cued_until[key] = first + steps
    part, word, amount = (*operands, *_UNSAID[len(operands) - 1 :])
    names, other = s.script.figure.parts, ""
    _check_role(s, kind, part)
    if isinstance(word, int):
        if word in (WORLD, part):
            raise RefusedError(f"`{kind}` needs another ellipsoid than `world` or the part itself")
        other, word = names[word], ""
    if not 0 <= amount <= 1:
        raise RefusedError(f"`{kind}` needs an amount from 0 to 1, not {amount:g}")
    s.cue_weight += cue_weight(word * (kind == "say"))
    if s.cue_weight > MAX_CUES:
        raise RefusedError(TOO_MANY_CUES)
    if kind == "blink":
        first = last = first + 1
    elif kind == "say" and steps <= max(s.script.speed, 1):
        last = first
    s.cues.append(Cue(kind, names[part], first, last, word, amount, other, s.line))


def _check_role(s: Scene, kind: str, part: int) -> None:
    wanted, names = "hand" if kind in HAND_KINDS else "head", s.script.figure.parts
    if not s.roles.get(part, "").endswith(wanted):
        valid = listed(names[each] for each, role in s.roles.items() if role.endswith(wanted))
        given = quoted("world" if part == WORLD else names[part])
        raise RefusedError(
            f"`{kind}` needs a human figure's {wanted}, and not {given}; "
            + (f"did you mean {valid}?" if valid else "there is no such figure here")
        )
