"""A staff's signs in the order in which they are danced, with every turn's amount known."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import accumulate

from ....choreography.parts import BODY
from ...text.words import Reporter
from ..model import Score, Sign, Staff, order

_FREE_TURN = 90.0
_SLIP = 0.55  # beats by which a front sign may be out of step with the turns
_SAME = 1.0  # degrees


def front_of(staff: Staff) -> float:
    """At the start."""
    fronts = [
        sign.amount or 0.0 for sign in staff.in_order() if sign.kind == "front" and sign.beat <= 0
    ]
    return _shortest(fronts[-1]) if fronts else 0.0


def unrolled(score: Score, staff: Staff, reporter: Reporter) -> list[Sign]:
    signs = sorted(_with_turns(staff, reporter), key=order)
    beats, danced = [sign.beat for sign in signs], list[Sign]()
    for start, end, shift, is_mirrored in score.passages():
        own = signs[bisect_left(beats, start) : bisect_left(beats, end)]
        own = [sign.mirrored() for sign in own] if is_mirrored else own
        danced += [sign.at(sign.beat + shift) for sign in own] if shift else own
    return danced


def _shortest(degrees: float) -> float:
    return 180 - (180 - degrees) % 360


def _with_turns(staff: Staff, reporter: Reporter) -> list[Sign]:
    """A front sign gives the amount of a free turn, agrees with the turns, or makes its own."""
    signs = staff.in_order()
    turns = sorted(
        (s for s in signs if s.kind in ("turn", "curve") and not s.is_start), key=lambda s: s.end
    )
    fronts = [sign for sign in signs if sign.kind == "front" and sign.beat > 0]
    ends, made = [turn.end for turn in turns], list[Sign]()
    front, done, since = front_of(staff), 0, 0.0
    for sign in fronts:
        wanted, upto = sign.amount or 0.0, max(bisect_right(ends, sign.beat + 1e-6), done)
        if free := [number for number in range(done, upto) if turns[number].amount is None]:
            for number in free:
                turns[number] = _settled(turns[number], _FREE_TURN)
            last, sense = turns[free[-1]], (turns[free[-1]].amount or 0) / _FREE_TURN
            short = wanted - front - sum(each.amount or 0 for each in turns[done:upto])
            turns[free[-1]] = replace(
                last, amount=sense * ((_FREE_TURN + sense * short) % 360 or 360)
            )
        near = range(
            max(bisect_left(ends, sign.beat - _SLIP), done),
            bisect_right(ends, sign.beat + _SLIP) + 1,
        )
        sums = list(
            accumulate((each.amount or 0 for each in turns[done : near.stop]), initial=front)
        )
        agrees = any(abs(_shortest(wanted - sums[n - done])) < _SAME for n in near)
        front, done = sums[upto - done], upto
        if not agrees:
            start = max(sign.beat - 1, min(since, sign.beat - 0.5), 0)
            angle = _shortest(wanted - front)
            made.append(
                Sign("turn", BODY, amount=angle, lines=sign.lines).at(start, sign.beat - start)
            )
            reporter.tell(
                sign.line,
                f"the dancer turns {abs(angle):g} degrees, with no turn sign, to reach this front",
            )
            front += angle
        since = sign.beat
    for number, turn in enumerate(turns):
        if turn.amount is None:
            reporter.tell(
                turn.line, f"this turn has no amount, and is danced as {_FREE_TURN:g} degrees"
            )
            turns[number] = _settled(turn, _FREE_TURN)
    return [sign for sign in signs if sign.kind not in ("turn", "curve", "front")] + turns + made


def _settled(turn: Sign, degrees: float) -> Sign:
    sense = 1 if "right" in turn.words else -1
    return replace(turn, amount=sense * degrees, words=frozenset())
