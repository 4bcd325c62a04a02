"""The actions for fingers and faces. They move no ellipsoid, and only leave a cue."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from ....motion.cues import FACE_KINDS, HAND_KINDS, Cue
from ....problems import listed, quoted
from ...text.limits import MAX_CUES, TOO_MANY_CUES, cue_weight
from ...text.words import Reporter
from ..model import WORLD, Script, Variable
from ..scene import Scene, human_roles
from ..stage import RefusedError

_UNSAID: tuple[Any, ...] = ("", 1.0)  # the word and the amount of an action that has none


def add_cue(s: Scene, kind: str, step: int, steps: int, *operands: Any) -> None:
    """Once, for all of its line's frames, of which this is number `step`."""
    key = (s.line, *operands)
    if key in s.cued_until and s.frame <= s.cued_until[key]:
        return
    first = s.frame - step
    last = s.cued_until[key] = first + steps
    names = s.script.figure.parts
    part, word, amount, other = _checked(kind, operands, names, s.roles)
    s.cue_weight += cue_weight(word * (kind == "say"))
    if s.cue_weight > MAX_CUES:
        raise RefusedError(TOO_MANY_CUES)
    if kind == "blink":
        first = last = first + 1
    elif kind == "say" and steps <= max(s.script.speed, 1):
        last = first
    s.cues.append(Cue(kind, names[part], first, last, word, amount, other, s.line))


def check_fixed_cues(script: Script, reporter: Reporter) -> None:
    """Reports the main program's cues that are sure to be refused, without performing it."""
    roles = cache(lambda: human_roles(script.figure))
    for line in script.main:
        if line.action not in (*HAND_KINDS, *FACE_KINDS) or not line.operands:
            continue
        comes = isinstance(line.start, int) and isinstance(line.end, int) and line.start <= line.end
        if comes and not any(isinstance(each, Variable) for each in line.operands):
            try:
                _checked(line.action, line.operands, script.figure.parts, roles())
            except RefusedError as error:
                reporter.error(line.number, str(error))


def _checked(
    kind: str, operands: tuple[Any, ...], names: Sequence[str], roles: dict[int, str]
) -> tuple[int, str, float, str]:
    """Returns a cue's part, its word, its amount and the name of any other part."""
    part, word, amount = (*operands, *_UNSAID[len(operands) - 1 :])
    wanted, other = "hand" if kind in HAND_KINDS else "head", ""
    if not roles.get(part, "").endswith(wanted):
        valid = listed(names[each] for each, role in roles.items() if role.endswith(wanted))
        given = quoted("world" if part == WORLD else names[part])
        raise RefusedError(
            f"`{kind}` needs a human figure's {wanted}, and not {given}; "
            + (f"did you mean {valid}?" if valid else "there is no such figure here")
        )
    if isinstance(word, int):
        if word in (WORLD, part):
            raise RefusedError(f"`{kind}` needs another ellipsoid than `world` or the part itself")
        other, word = names[word], ""
    if not 0 <= amount <= 1:
        raise RefusedError(f"`{kind}` needs an amount from 0 to 1, not {amount:g}")
    return part, word, amount, other
