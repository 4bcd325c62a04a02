"""Dances Choreographies, window by window. After an edit, only what has changed is danced again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..choreography.contacts import RELATION
from ..choreography.model import Choreography
from ..choreography.parts import FLOOR
from ..geometry.arrays import Floats
from ..motion.easing import ease
from ..motion.poses.dancer import Dancer
from ..motion.poses.posture import Posture
from .changes import Change, change_between
from .plan.agenda import Trouble
from .plan.contacts import weight_of
from .plan.curves.timing import row_at
from .plan.guide import Anchor
from .plan.plan import Plan, plans_of
from .windows import Piece, dance_window, is_written_line, miss_on_floor

# Seconds.
_LONGEST_WINDOW = 60.0  # This bounds the memory that a long score needs.
_MARGIN = 1.5  # beyond which nothing that a dancer does depends on what comes before or after
_SEAM = 0.3  # in which one window fades into another
_FEWEST_SAMPLES = 400  # in a window
_TOLD = np.radians(1.6)  # The guide may be a little off too, and 2 degrees in all must be told.
_TOUCHING = 0.012  # the widest gap that is a touch, in lengths of the leg


@dataclass(frozen=True, eq=False)
class Performance:
    """A party's: dancers who have to do with each other, and with nobody else."""

    numbers: list[int]  # of its dancers, among all
    plans: list[Plan]
    pieces: list[Piece]

    def troubles(self, member: int) -> list[Trouble]:
        plan, piece = self.plans[member], self.pieces[member]
        return [*plan.troubles, *_missed_directions(plan, piece), *_open_contacts(plan, piece)]


def dance(
    dancers: list[Dancer],
    dances: list[Choreography],
    times: Floats,
    earlier: Sequence[Performance],
    stores: Sequence[Floats | None],
) -> list[Performance]:
    """The `dances` are in seconds. What is as it was in the `earlier` ones is taken over.

    A dancer's turns are written into its store, if it has one. That saves a copy of a long dance.
    """
    performances, olds = [], {tuple(each.numbers): each for each in earlier}
    for numbers in _parties(dances):
        own = [_within_party(dances[number], numbers) for number in numbers]
        party, old = [dancers[number] for number in numbers], olds.get(tuple(numbers))
        if old and not all(a is b.dancer for a, b in zip(party, old.plans, strict=True)):
            old = None
        if (
            old
            and own == [plan.dance for plan in old.plans]
            and np.array_equal(times, old.plans[0].times)
        ):
            performances.append(old)
            continue
        plans = plans_of(party, own, times)
        pieces = [_empty(plan, stores[number]) for plan, number in zip(plans, numbers, strict=True)]
        if old and (change := change_between(old.plans, plans)):
            _dance_again(plans, pieces, old, change)
        else:
            _fill(plans, pieces, 0, len(times))
        performances.append(Performance(numbers, plans, pieces))
    return performances


def _parties(dances: list[Choreography]) -> list[list[int]]:
    parties = {number: [number] for number in range(len(dances))}
    for number, each in enumerate(dances):
        for partner in {
            contact.partner for contact in each.contacts if contact.partner is not None
        }:
            joined = sorted({*parties[number], *parties[partner]})
            parties |= dict.fromkeys(joined, joined)
    return [own for number, own in parties.items() if number == own[0]]


def _within_party(dance: Choreography, numbers: list[int]) -> Choreography:
    """With its partners numbered by their places in the party."""
    contacts = [
        e if e.partner is None else e._replace(partner=numbers.index(e.partner))
        for e in dance.contacts
    ]
    return replace(dance, contacts=contacts)


def _empty(plan: Plan, store: Floats | None) -> Piece:
    count, rest = len(plan.times), plan.dancer.rest
    turns = np.empty((count, len(rest.figure.parts), 3, 3)) if store is None else store
    posture = Posture(rest, np.zeros((count, 3)), turns)
    return Piece(posture, np.zeros((count, 4, 3)), np.zeros((count, 5)), np.zeros(count))


def _fill(plans: list[Plan], pieces: list[Piece], first: int, stop: int) -> None:
    """Dances these samples. Those before them are danced already, and so is a seam of their own."""
    times = plans[0].times
    cuts = np.flatnonzero(np.all([plan.may_cut for plan in plans], axis=0))
    count = int(np.ceil((times[stop - 1] - times[first]) * len(plans) / _LONGEST_WINDOW))
    marks = np.linspace(
        times[first], times[stop - 1], max(min(count, (stop - first) // _FEWEST_SAMPLES), 1) + 1
    )
    for start, end in pairwise(marks):
        kept = slice(row_at(times, start), min(row_at(times, end + _SEAM) + 1, stop))
        low = cuts[max(np.searchsorted(times[cuts], start - _MARGIN, side="right") - 1, 0)]
        high = cuts[min(np.searchsorted(times[cuts], end + _MARGIN), len(cuts) - 1)]
        anchors = [
            Anchor(kept.start, e.posture.origins[kept.start]) if kept.start else None
            for e in pieces
        ]
        made = dance_window(plans, slice(int(low), int(high) + 1), anchors)
        shares = ease((times[kept] - times[kept.start]) / (0.9 * _SEAM) + (kept.start == 0))
        for piece, new in zip(pieces, made, strict=True):
            _fade(piece, kept, new, slice(kept.start - low, kept.stop - low), shares)


def _fade(piece: Piece, rows: slice, other: Piece, theirs: slice, shares: Floats) -> None:
    """Puts the other's samples in these rows, each by its share. The shares rise to 1."""
    count = int((shares < 1).sum())
    seam = slice(rows.start, rows.start + count)
    before = piece.posture.only(seam)
    for own, new in zip(piece.arrays, other.arrays, strict=True):
        own[rows] = new[theirs]
    if count:
        piece.posture.put(seam, before.toward(piece.posture.only(seam), shares[:count]))


def _dance_again(plans: list[Plan], pieces: list[Piece], old: Performance, change: Change) -> None:
    """What comes before the change stays, and what comes after it moves as one piece."""
    times, old_times = plans[0].times, old.plans[0].times
    # A way round is all of a piece, so one that reaches the change is made again whole.
    unmended = old_times[old.pieces[0].mended == 0]
    start = unmended[unmended < change.start - _MARGIN].max(initial=-np.inf) - _SEAM
    later = unmended + (times[-1] - old_times[-1])
    end = later[later > change.end + _MARGIN].min(initial=np.inf)
    first, resumed, stop = row_at(times, start), row_at(times, end), row_at(times, end + _SEAM) + 1
    kept = row_at(times, times[first] + _SEAM) + 1 if first else 0
    for piece, was in zip(pieces, old.pieces, strict=True):
        for own, new in zip(piece.arrays, was.arrays, strict=True):
            own[:kept] = new[:kept]
    _fill(plans, pieces, first, stop)
    if stop == len(times):
        return
    theirs = slice(resumed + len(old_times) - len(times), None)
    shares = ease((times[resumed:] - times[resumed]) / (0.9 * _SEAM))
    for piece, was, (turn, shift) in zip(pieces, old.pieces, change.moves, strict=True):
        rest = was.posture if turn is None else was.posture.moved(turn, np.zeros(3))
        if shift is None:
            shift = (piece.posture.origins[resumed] - rest.origins[theirs][0]) * (1, 0, 1)
        moved = replace(was, posture=replace(rest, origins=rest.origins + shift))
        _fade(piece, slice(resumed, len(times)), moved, theirs, shares)


def _missed_directions(plan: Plan, piece: Piece) -> Iterator[Trouble]:
    is_floored = len(plan.stays) > 2 or plan.dance.tumbles
    for goal in plan.agenda.goals if is_floored or piece.misses.max() > _TOLD else ():
        if is_written_line(goal):
            row = row_at(plan.times, max(goal.span.end, 0) - 0.002)
            miss = piece.miss(goal.part, row)
            if is_floored and goal.part.limb.name == "arm":
                miss = max(miss, miss_on_floor(plan, piece, goal.part, row))
            # A contact outranks a direction, and takes the limb wherever it must.
            if miss > _TOLD and not piece.gaps_of(goal.part)[row]:
                message = f"the {goal.part} cannot go so far, by {np.degrees(miss):.0f} degrees"
                yield Trouble(goal.span, message)


def _open_contacts(plan: Plan, piece: Piece) -> Iterator[Trouble]:
    for contact in plan.dance.contacts:
        if contact.other != FLOOR and contact.kind != RELATION:
            rows, weight = weight_of(contact, plan.times)
            gap = piece.gaps_of(contact.part)[rows][weight > 1 - 1e-4].max(initial=0)
            if gap > _TOUCHING * plan.dancer.leg_length:
                message = (
                    f"the {contact.part} cannot reach its contact, and is up to {gap:.0f} mm off"
                )
                yield Trouble(contact.span._replace(end=contact.span.start), message)
