"""Stretches and aims a dancer's steps, to reach the places that are written."""

from bisect import bisect_right
from dataclasses import replace

from ....choreography.model import Choreography
from ....choreography.spans import Span
from ....choreography.supports import Step
from ..agenda import Agenda, Trouble
from .footholds import Footholds
from .footwork import Footwork
from .strides import Strides

_ROUNDS = 3
_NEAR_ENOUGH = 0.2  # in lengths of the leg
_METRE = 1000.0


def footwork_of(
    dance: Choreography, agenda: Agenda, strides: Strides
) -> tuple[Footwork, list[Trouble]]:
    if dance.footprints:
        work = Footwork(strides)
        for footprint in dance.footprints:
            work.take(footprint, is_swung=not agenda.freeing(footprint.part.side))
        return work, []
    start, nudges = dance.place or 0j, dict[Span, complex]()
    is_free = dance.place is None  # to start wherever the first location calls for
    landings = {flight.span.end for flight in dance.flights}
    moves = [step for step in dance.steps if _length(step) or step.span.start in landings]
    for left in reversed(range(1 + _ROUNDS * bool(dance.locations))):
        footholds = Footholds(dance, agenda, strides, start, nudges)
        work = footholds.run()
        misses = [place - _standing_place(work, span.end) for span, place in dance.locations]
        if not left or max(map(abs, misses)) < 1:
            break
        last_miss, last_time = 0j, -1.0
        for (span, _), miss in zip(dance.locations, misses, strict=True):
            own = moves[_after(moves, last_time) : _after(moves, span.end)]
            if last_time < 0 and (is_free or span.end <= 0):
                start, own = start + miss, []
            total = sum(_length(step) + 1e-6 for step in own)
            for step in own:
                share = (_length(step) + 1e-6) / total
                nudges[step.span] = nudges.get(step.span, 0j) + share * (miss - last_miss)
            last_miss, last_time = miss, max(span.end, 0)
    troubles = [
        Trouble(
            span,
            f"the steps before this location leave the dancer {abs(miss) / _METRE:.1f} m from it",
        )
        for (span, _), miss in zip(dance.locations, misses, strict=True)
        if abs(miss) > _NEAR_ENOUGH * strides.length
    ]
    return work, footholds.troubles + troubles


def _length(step: Step) -> float:
    return abs(step.placings[0].way)


def _after(steps: list[Step], time: float) -> int:
    return bisect_right(steps, time + 1e-6, key=lambda step: step.span.start)


def _standing_place(work: Footwork, time: float) -> complex:
    """Between the feet that bear weight then."""
    lasts = [own[bisect_right(own, time + 1e-3, key=lambda e: e.land) - 1] for own in work.feet]
    lasts = [replace(e, changes=[c for c in e.changes if c.start < time]) for e in lasts]
    down = [stance for stance in lasts if stance.lift > time - 1e-3] or lasts
    return sum(work.bearing(stance, time) for stance in down) / len(down)
