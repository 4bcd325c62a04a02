"""Reconciles a staff's turn signs with its front signs. Angles are in degrees to the right.

A turn sign says how far the dancer turns, and a front sign says which way they then face. A free
turn is one that gives only its way round, and no amount.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ....choreography.parts import BODY
from ...text.words import Reporter
from ..model import Sign, Staff

_TURNING = ("turn", "curve")
_FREE_TURN = 90.0  # The amount of a free turn that no front sign settles.
_SAME_FRONT = 1.0  # Fronts that are nearer than this agree.
_FRONT_SLIP = 0.55  # Beats by which a front sign may be out of step with the turns.
# Beats. A turn that only a front sign asks for takes the longest time, unless that would start it
# before the front sign before.
_LONGEST_IMPLIED_TURN = 1
_SHORTEST_IMPLIED_TURN = 0.5


def starting_front(staff: Staff) -> float:
    """Returns the way that the dancer faces at the start, from the audience."""
    fronts = [sign for sign in staff.in_order() if sign.kind == "front" and sign.beat <= 0]
    if not fronts:
        return 0.0
    return _wrapped(fronts[-1].amount or 0.0)


def with_turns_resolved(
    staff: Staff, reporter: Reporter, called: Sequence[Sign] = ()
) -> list[Sign]:
    """Returns the staff's signs with an amount on every turn, and without the front signs.

    A front sign gives a free turn before it its amount. If the turns still do not lead to that
    front, a turn is added that does. `called` are the turns that the staff's `do` signs make by
    themselves, which count toward a front, but are not returned.
    """
    signs = staff.in_order()
    turns = [sign for sign in signs if sign.kind in _TURNING and not sign.is_start]
    front_signs = [sign for sign in signs if sign.kind == "front" and sign.beat > 0]
    others = [sign for sign in signs if sign.kind not in (*_TURNING, "front")]

    tracker = _FrontTracker([*turns, *called], starting_front(staff), reporter)
    for sign in front_signs:
        tracker.reach(sign)
    tracker.settle_remaining_turns()
    return others + [turn for turn in tracker.turns if turn.kind != "do"] + tracker.added


class _FrontTracker:
    """Follows the dancer's front through the turns, from one front sign to the next.

    Attributes:
        turns: The written turns, in the order in which they end.
        added: The turns that only front signs ask for.
        done: How many of the written turns are over by the last front sign.
        front: The way that the dancer faces after those, and after the added ones.
        last_beat: The beat of the last front sign.
    """

    def __init__(self, turns: list[Sign], front: float, reporter: Reporter) -> None:
        self.reporter = reporter
        self.turns = sorted(turns, key=lambda turn: turn.end)
        self.ends = [turn.end for turn in self.turns]
        self.added: list[Sign] = []
        self.done = 0
        self.front = front
        self.last_beat = 0.0

    def reach(self, sign: Sign) -> None:
        """Makes the turns lead to the next front sign."""
        wanted = sign.amount or 0.0
        ended = max(bisect_right(self.ends, sign.beat + 1e-6), self.done)
        self._settle_free_turns(ended, wanted)
        is_reached = self._passes_through(wanted, sign.beat)
        self.front = self._fronts_until(ended)[-1]
        self.done = ended
        if not is_reached:
            self._add_turn(sign, _wrapped(wanted - self.front))
        self.last_beat = sign.beat

    def settle_remaining_turns(self) -> None:
        """Gives the usual amount to each free turn that no front sign has settled."""
        for number, turn in enumerate(self.turns):
            if turn.amount is None:
                message = f"this turn has no amount, and is danced as {_FREE_TURN:g} degrees"
                self.reporter.tell(turn.line, message)
                self.turns[number] = _with_usual_amount(turn)

    def _fronts_until(self, stop: int) -> list[float]:
        """Returns the present front, and the front after each further turn before index `stop`."""
        amounts = (turn.amount or 0 for turn in self.turns[self.done : stop])
        return list(accumulate(amounts, initial=self.front))

    def _settle_free_turns(self, stop: int, wanted: float) -> None:
        """Gives amounts to the free turns before index `stop`, so that they end facing `wanted`.

        The last of them takes up the difference. It keeps its way round, and is up to a whole turn.
        """
        free = [number for number in range(self.done, stop) if self.turns[number].amount is None]
        if not free:
            return
        for number in free:
            self.turns[number] = _with_usual_amount(self.turns[number])
        turned = sum(turn.amount or 0 for turn in self.turns[self.done : stop])
        shortfall = wanted - self.front - turned
        last = self.turns[free[-1]]
        sense = (last.amount or 0) / _FREE_TURN
        size = (_FREE_TURN + sense * shortfall) % 360 or 360
        self.turns[free[-1]] = replace(last, amount=sense * size)

    def _passes_through(self, wanted: float, beat: float) -> bool:
        """Whether the dancer faces `wanted` between any two turns, at about this beat."""
        fewest_done = max(bisect_left(self.ends, beat - _FRONT_SLIP), self.done)
        most_done = bisect_right(self.ends, beat + _FRONT_SLIP)
        fronts = self._fronts_until(most_done)[fewest_done - self.done :]
        return any(abs(_wrapped(wanted - front)) < _SAME_FRONT for front in fronts)

    def _add_turn(self, sign: Sign, angle: float) -> None:
        """Adds a turn that ends on the beat of a front sign, and tells the user of it."""
        after_last_front = min(self.last_beat, sign.beat - _SHORTEST_IMPLIED_TURN)
        start = max(sign.beat - _LONGEST_IMPLIED_TURN, after_last_front, 0)
        turn = Sign("turn", BODY, amount=angle, lines=sign.lines)
        self.added.append(turn.at(start, sign.beat - start))
        self.front += angle
        message = f"the dancer turns {abs(angle):g} degrees, with no turn sign, to reach this front"
        self.reporter.tell(sign.line, message)


def _wrapped(degrees: float) -> float:
    """Returns the same direction in the range (-180, 180], so a half turn is to the right."""
    return 180 - (180 - degrees) % 360


def _with_usual_amount(free_turn: Sign) -> Sign:
    amount = _FREE_TURN if "right" in free_turn.words else -_FREE_TURN
    return replace(free_turn, amount=amount, words=free_turn.words - {"left", "right"})
