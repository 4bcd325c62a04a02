"""Dances Choreographies window by window. After an edit, only what has changed is danced again.

Each window is danced with a margin to either side, which is thrown away. What is kept overlaps the
window before it by a short *seam*, in which the two are crossfaded.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ..choreography.contacts import RELATION
from ..choreography.model import Choreography
from ..choreography.parts import FLOOR
from ..choreography.spans import Span
from ..geometry.arrays import Floats
from ..motion.easing import ease
from ..motion.poses.dancer import Dancer
from .changes import Change, RigidMove, change_between
from .likeness import Pattern, can_be_copied
from .plan.agenda import Trouble, arrival_time
from .plan.contacts import contact_weights
from .plan.curves.timing import arrival_row, row_at
from .plan.party import plans_of
from .plan.plan import Plan
from .windows import Piece, dance_window, is_written_direction

# A window has at most this many seconds, summed over its dancers, which bounds the memory needed.
_LONGEST_WINDOW = 60.0
# A dance is not cut into windows of fewer samples than this.
_FEWEST_SAMPLES = 400
# Nothing that a dancer does depends on what comes more than this many seconds before or after.
_MARGIN = 1.8
# Two windows overlap for this many seconds, and the crossfade is over a little before that ends.
_SEAM = 0.3
_CROSSFADE = 0.9 * _SEAM

# A miss of 2 degrees in all must get a warning. The guide may be a little off too, so the solver's
# own share gets one from this angle.
_REPORTED_MISS = np.radians(1.6)
# A contact gets a warning if it is left open by more than this, in lengths of the leg.
_REPORTED_GAP = 0.012
_REPORTED_HOLD_GAP = 0.006  # This is for a contact with a partner.
# It is judged only where its blend weight is above this.
_FULL_WEIGHT = 1 - 1e-4


@dataclass(frozen=True, eq=False)
class Performance:
    """The dance of one party. Each list has an entry for each of its members."""

    numbers: list[int]  # These are the members' indices among all of the dancers.
    dances: list[Choreography]  # These are as they were given, and a plan may add to its own.
    plans: list[Plan]
    pieces: list[Piece]  # Each has the whole of one member's movement.
    # A dancer whose part is like an earlier one's shares its plans and its pieces. This then takes
    # those to the dancer's own place, and the lines of the earlier part to its own.
    move: RigidMove | None = None
    lines: dict[int, int] = field(default_factory=dict)

    def troubles(self, member: int) -> list[Trouble]:
        """Return the warnings for the dancer who has this index in the party."""
        plan = self.plans[member]
        piece = self.pieces[member]
        troubles = [*plan.troubles, *_missed_directions(plan, piece), *_open_contacts(plan, piece)]
        return [Trouble(span._replace(line=self.own_line(span)), text) for span, text in troubles]

    def own_line(self, span: Span) -> int:
        """Return the line, in this party's own part, of one of the plans' spans."""
        return self.lines.get(span.line, span.line)


def dance(
    dancers: list[Dancer],
    dances: list[Choreography],
    times: Floats,
    earlier: Sequence[Performance],
    stores: Sequence[Floats | None],
) -> list[Performance]:
    """Dance one Choreography for each dancer, and return a Performance for each party.

    Args:
        dancers: The figures that dance.
        dances: Their Choreographies, in seconds.
        times: (N,) the rising times of the samples.
        earlier: What this gave before an edit, if anything. What has not changed is taken over.
        stores: For each dancer, None or an (N, parts, 3, 3) array into which its orientations are
            to be written. That saves a copy of a long dance.
    """
    earlier_by_party = {
        tuple(performance.numbers): performance for performance in earlier if not performance.move
    }
    performances = []
    soloists: list[tuple[Pattern, Performance]] = []
    for numbers in _parties(dances):
        pattern = None
        if len(numbers) == 1 < len(dances) and can_be_copied(dances[numbers[0]]):
            pattern = Pattern.of(dances[numbers[0]])
            if copy := _copy(pattern, dancers[numbers[0]], soloists):
                performances.append(replace(copy, numbers=numbers))
                continue
        performance = _dance_party(
            numbers,
            dancers=[dancers[number] for number in numbers],
            dances=[_renumbered(dances[number], numbers) for number in numbers],
            times=times,
            old=earlier_by_party.get(tuple(numbers)),
            stores=[stores[number] for number in numbers],
        )
        performances.append(performance)
        soloists += [(pattern, performance)] if pattern else []
    return performances


def _copy(
    pattern: Pattern, dancer: Dancer, soloists: list[tuple[Pattern, Performance]]
) -> Performance | None:
    """Return an earlier dancer's performance, moved to this one's place, if the two are alike."""
    for other, performance in soloists:
        if performance.plans[0].dancer is dancer and other.dance == pattern.dance:
            lines = dict(zip(other.lines, pattern.lines, strict=True))
            return replace(performance, move=other.move_to(pattern), lines=lines)
    return None


def _parties(dances: list[Choreography]) -> list[list[int]]:
    """Return the groups of dancers who are linked by contacts, each as rising indices."""
    party_of = {number: [number] for number in range(len(dances))}
    for number, choreography in enumerate(dances):
        partners = {contact.partner for contact in choreography.contacts}
        for partner in partners:
            if partner is not None:
                joined = sorted({*party_of[number], *party_of[partner]})
                party_of |= dict.fromkeys(joined, joined)
    return [party for number, party in party_of.items() if number == party[0]]


def _renumbered(choreography: Choreography, numbers: list[int]) -> Choreography:
    """Return the Choreography with its partners named by their indices in the party."""
    contacts = []
    for contact in choreography.contacts:
        if contact.partner is not None:
            contact = contact._replace(partner=numbers.index(contact.partner))
        contacts.append(contact)
    return replace(choreography, contacts=contacts)


def _dance_party(
    numbers: list[int],
    dancers: list[Dancer],
    dances: list[Choreography],
    times: Floats,
    old: Performance | None,
    stores: list[Floats | None],
) -> Performance:
    """Dance one party, taking over as much as possible from its `old` performance."""
    if old and not _has_dancers(old, dancers):
        old = None
    if old and _has_dances(old, dances, times):
        return old

    plans = plans_of(dancers, dances, times)
    pieces = [Piece.empty(plan, store) for plan, store in zip(plans, stores, strict=True)]
    change = change_between(old.plans, plans) if old else None
    if old and change:
        _dance_change(plans, pieces, old, change)
    else:
        _dance_rows(plans, pieces, 0, len(times))
    return Performance(numbers, dances, plans, pieces)


def _has_dancers(performance: Performance, dancers: list[Dancer]) -> bool:
    pairs = zip(performance.plans, dancers, strict=True)
    return all(plan.dancer is dancer for plan, dancer in pairs)


def _has_dances(performance: Performance, dances: list[Choreography], times: Floats) -> bool:
    return dances == performance.dances and np.array_equal(times, performance.plans[0].times)


def _dance_rows(plans: list[Plan], pieces: list[Piece], first: int, stop: int) -> None:
    """Dance the samples from `first` up to `stop` into the pieces, in as many windows as needed.

    Unless `first` is 0, the pieces must be filled already to the end of a seam that starts there.
    """
    times = plans[0].times
    boundaries = np.flatnonzero(np.all([plan.is_window_boundary for plan in plans], axis=0))
    boundary_times = times[boundaries]
    for start, end in pairwise(_window_times(times, first, stop, len(plans))):
        kept = slice(row_at(times, start), min(row_at(times, end + _SEAM) + 1, stop))
        # The margins are widened to the nearest samples at which the dance can be cut.
        before = int(np.searchsorted(boundary_times, start - _MARGIN, side="right")) - 1
        after = int(np.searchsorted(boundary_times, end + _MARGIN))
        first_danced = int(boundaries[max(before, 0)])
        last_danced = int(boundaries[min(after, len(boundaries) - 1)])
        _dance_into(plans, pieces, slice(first_danced, last_danced + 1), kept)


def _window_times(times: Floats, first: int, stop: int, dancer_count: int) -> Floats:
    """Return the times that cut these samples into equal windows, including both ends."""
    duration = times[stop - 1] - times[first]
    needed = int(np.ceil(duration * dancer_count / _LONGEST_WINDOW))
    count = max(min(needed, (stop - first) // _FEWEST_SAMPLES), 1)
    cuts: Floats = np.linspace(times[first], times[stop - 1], count + 1)
    return cuts


def _dance_into(plans: list[Plan], pieces: list[Piece], danced: slice, kept: slice) -> None:
    """Dance one window, and splice the rows of it that are to be kept into the pieces."""
    kept_times = plans[0].times[kept]
    weights = _crossfade_weights(kept_times) if kept.start else np.ones(len(kept_times))
    window_rows = slice(kept.start - danced.start, kept.stop - danced.start)
    for piece, window in zip(pieces, dance_window(plans, danced), strict=True):
        _splice(piece, kept, window, window_rows, weights)


def _crossfade_weights(times: Floats) -> Floats:
    """Return weights that ease from 0 at the first of these times to 1 within a seam."""
    return ease((times - times[0]) / _CROSSFADE)


def _splice(piece: Piece, rows: slice, source: Piece, source_rows: slice, weights: Floats) -> None:
    """Copy the source's samples into these rows, crossfading the posture by weights that rise."""
    seam_length = int((weights < 1).sum())
    seam = slice(rows.start, rows.start + seam_length)
    outgoing = piece.posture.only(seam)
    for array, source_array in zip(piece.arrays, source.arrays, strict=True):
        array[rows] = source_array[source_rows]
    if seam_length:
        incoming = piece.posture.only(seam)
        piece.posture.put(seam, outgoing.toward(incoming, weights[:seam_length]))


def _dance_change(plans: list[Plan], pieces: list[Piece], old: Performance, change: Change) -> None:
    """Fill the pieces after an edit, dancing only the samples about the change.

    What comes before those is copied from the old performance. What comes after them is copied too,
    and is moved as one piece to where the edit has put it.
    """
    times = plans[0].times
    start, end = _times_to_redo(times, old, change)
    first = row_at(times, start)
    stop = row_at(times, end + _SEAM) + 1

    copied = row_at(times, times[first] + _SEAM) + 1 if first else 0
    for piece, old_piece in zip(pieces, old.pieces, strict=True):
        for array, old_array in zip(piece.arrays, old_piece.arrays, strict=True):
            array[:copied] = old_array[:copied]
    _dance_rows(plans, pieces, first, stop)
    if stop == len(times):
        return

    # The two dances are lined up by their ends, since the edit may have added or removed samples.
    resumed = row_at(times, end)
    old_resumed = resumed + len(old.plans[0].times) - len(times)
    weights = _crossfade_weights(times[resumed:])
    for piece, old_piece, move in zip(pieces, old.pieces, change.moves, strict=True):
        moved = _moved(old_piece, move)
        _splice(piece, slice(resumed, len(times)), moved, slice(old_resumed, None), weights)


def _times_to_redo(times: Floats, old: Performance, change: Change) -> tuple[float, float]:
    """Return the times at which the seams before and after a change begin. They may be infinite.

    A limb's detour is chosen as a whole, so any detour that comes near the change is redone too.
    So is a spell on the floor.
    """
    old_times = old.plans[0].times
    is_settled = old.pieces[0].near_detour == 0
    for plan in old.plans:
        for _, rows in plan.floor.during(old_times):
            is_settled[rows] = False
    settled = old_times[is_settled]
    start = settled[settled < change.start - _MARGIN].max(initial=-np.inf) - _SEAM
    settled_from_end = settled + (times[-1] - old_times[-1])
    end = settled_from_end[settled_from_end > change.end + _MARGIN].min(initial=np.inf)
    return start, end


def _moved(piece: Piece, move: RigidMove) -> Piece:
    """Return an old piece, moved as an edit has moved it."""
    return replace(piece, posture=move.of(piece.posture))


def _missed_directions(plan: Plan, piece: Piece) -> Iterator[Trouble]:
    """Yield a warning for each written direction of a limb that the dance does not meet."""
    if piece.misses.max() <= _REPORTED_MISS:
        return
    for goal in filter(is_written_direction, plan.all_goals.goals):
        row = arrival_row(plan.times, arrival_time(goal))
        miss = piece.miss(goal.part, row)
        # A contact outranks a direction, and takes the limb wherever it must.
        if miss > _REPORTED_MISS and not piece.gaps_of(goal.part)[row]:
            message = f"the {goal.part} cannot go so far, by {np.degrees(miss):.0f} degrees"
            yield Trouble(goal.span, message)


def _open_contacts(plan: Plan, piece: Piece) -> Iterator[Trouble]:
    """Yield a warning for each contact that the solver could not close."""
    for contact in plan.dance.contacts:
        if contact.other == FLOOR or contact.kind == RELATION:
            continue
        rows, weights = contact_weights(contact, plan.times)
        gaps = piece.gaps_of(contact.part)[rows]
        widest = gaps[weights > _FULL_WEIGHT].max(initial=0)
        reported = _REPORTED_GAP if contact.partner is None else _REPORTED_HOLD_GAP
        if widest > reported * plan.dancer.leg_length:
            message = (
                f"the {contact.part} cannot reach its contact, and is up to {widest:.0f} mm off"
            )
            yield Trouble(contact.span._replace(end=contact.span.start), message)
