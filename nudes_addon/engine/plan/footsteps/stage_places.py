"""Plans a dancer's footwork, and stretches and aims its steps to reach the written locations."""

from bisect import bisect_right
from dataclasses import replace

from ....choreography.model import Choreography
from ....choreography.spans import Span
from ....choreography.supports import Step
from ..agenda import Agenda, Trouble
from .footholds import plan_footholds
from .footwork import Footwork, Stance
from .strides import Strides

_MOST_CORRECTIONS = 3  # How many times the steps are nudged and planned again.
_TOLERANCE = 1  # Units of length. Misses under this need no correction.
_WARNING_DISTANCE = 0.2  # Leg lengths. A greater miss gets a warning.
_SAME_TIME = 1e-3  # Seconds.
_METRE = 1000.0  # Units of length.


def footwork_of(
    dance: Choreography, agenda: Agenda, strides: Strides
) -> tuple[Footwork, list[Trouble]]:
    """Returns a dance's footwork, and what could not be danced as it is written.

    The dance is in seconds. One that comes with its footprints, as a walk does, needs no planning.
    """
    if dance.footprints:
        return _given_footwork(dance, agenda, strides), []
    if strides.lead:  # Partners who begin in a hold stand where that needs them.
        later = [location for location in dance.locations if location.span.end > 0]
        dance = replace(dance, place=dance.starting_place, locations=later)
    start = dance.place or 0j
    nudges: dict[Span, complex] = {}
    work, troubles = plan_footholds(dance, agenda, strides, start, nudges)
    misses = _misses(dance, work)
    for _ in range(_MOST_CORRECTIONS):
        if all(abs(miss) < _TOLERANCE for miss in misses):
            break
        start = _correct(dance, misses, start, nudges)
        work, troubles = plan_footholds(dance, agenda, strides, start, nudges)
        misses = _misses(dance, work)
    for location, miss in zip(dance.locations, misses, strict=True):
        if abs(miss) > _WARNING_DISTANCE * strides.length:
            metres = abs(miss) / _METRE
            message = f"the steps before this location leave the dancer {metres:.1f} m from it"
            troubles.append(Trouble(location.span, message))
    return work, troubles


def _given_footwork(dance: Choreography, agenda: Agenda, strides: Strides) -> Footwork:
    work = Footwork(strides)
    for footprint in dance.footprints:
        has_gestures = bool(agenda.leg_gestures(footprint.part.side))
        work.add_footprint(footprint, swings_directly=not has_gestures)
    return work


def _misses(dance: Choreography, work: Footwork) -> list[complex]:
    """Returns, for each location, the vector to it from where the dancer stands at its time."""
    return [place - standing_place(work, span.end) for span, place in dance.locations]


def _correct(
    dance: Choreography, misses: list[complex], start: complex, nudges: dict[Span, complex]
) -> complex:
    """Adds to the `nudges` what should cancel the misses, and returns the new start.

    Each location is left to the steps since the one before it. The first moves the start instead,
    if it is in the starting position or the dancer has no place of its own to start from.
    """
    flight_ends = {flight.span.end for flight in dance.flights}
    travelling = [step for step in dance.steps if _size(step) or step.span.start in flight_ends]
    corrected = 0j  # By all that comes before this location.
    last_time = -1.0
    for number, ((span, _), miss) in enumerate(zip(dance.locations, misses, strict=True)):
        if number == 0 and (dance.place is None or span.end <= 0):
            start += miss
        else:
            first = _count_until(travelling, last_time)
            stop = _count_until(travelling, span.end)
            _share_out(miss - corrected, travelling[first:stop], nudges)
        corrected = miss
        last_time = max(span.end, 0)
    return start


def _share_out(correction: complex, steps: list[Step], nudges: dict[Span, complex]) -> None:
    """Adds a correction to these steps' nudges, in proportion to their sizes."""
    weights = [_size(step) + 1e-6 for step in steps]
    total = sum(weights)
    for step, weight in zip(steps, weights, strict=True):
        nudges[step.span] = nudges.get(step.span, 0j) + weight / total * correction


def _size(step: Step) -> float:
    """Returns how far a step is written to go, in natural steps."""
    return abs(step.placings[0].way)


def _count_until(steps: list[Step], time: float) -> int:
    """Returns how many of the steps have begun by that time."""
    return bisect_right(steps, time + 1e-6, key=lambda step: step.span.start)


def standing_place(work: Footwork, time: float) -> complex:
    """Returns the point between the feet that bear weight then, or that last did."""
    stances = [_stance_at(own, time) for own in work.feet]
    down = [stance for stance in stances if stance.lift > time - _SAME_TIME] or stances
    return sum(work.centre_of_pressure(stance, time) for stance in down) / len(down)


def _stance_at(stances: list[Stance], time: float) -> Stance:
    """Returns a foot's last stance to land by that time, without the changes that come later."""
    landed = bisect_right(stances, time + _SAME_TIME, key=lambda stance: stance.land)
    stance = stances[landed - 1]
    return replace(stance, changes=[change for change in stance.changes if change.start < time])
