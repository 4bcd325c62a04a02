"""Sets a dancer's barre up, and settles when each hand is to be on it. `barre_arms` poses them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...choreography.model import Choreography
from ...choreography.spans import Span
from ...geometry.arrays import Flags, Floats, runs_of
from ...motion.barre import Rail
from ...motion.filters import smoothed
from ...motion.poses.dancer import Dancer
from .curves.timing import rows_in, span_weights
from .footsteps.footwork import Footwork

# These are in lengths of the arm, from the shoulder to the wrist.
_RAIL_DROP = 0.63  # The rail's axis is so far below the shoulders: its top is 1.05 m for the woman.
_SIDE_DISTANCE = 0.55  # It is so far beyond the shoulder of a dancer who is side on to it,
_FRONT_DISTANCE = 0.75  # and so far before one who faces it.
_FARTHEST = 1.6  # No hand is sent to it while the middle of the stance is farther away,
_NEAREST = 0.2  # or nearer.
_POST_DISTANCE = 2.4  # The posts are so far along it from the dancer, clear of a lifted leg.
# Its line and its ends are rounded to these millimetres, so that it stays put through small edits.
_LINE_GRID = 25.0
_END_GRID = 250.0

# A hand holds while the barre is from this angle across the dancer's front,
_MOST_ACROSS = np.radians(25)
# to this angle round its own side. That takes in a dancer who faces diagonally away from it.
_MOST_BEHIND = np.radians(140)
_LEAST_FREE_TURN = np.pi - 1e-6  # The hands let go for a turn of this many radians.

# These are in seconds.
_TURN_LEAD = 0.12  # They do so this long before it begins.
_SHORTEST_HOLD = 0.3  # It is not worth taking the barre for less.
_APPROACH_TIME = 0.6
_PARTING_TIME = 0.55
_STANCE_SMOOTHING = 0.8  # A hand slides after a step in this time.


class BarrePlan(NamedTuple):
    """One dancer's use of the barre, through N samples.

    Attributes:
        rail: Where it is.
        is_wanted: For each hand, (N,) whether it is to be on the rail, if it can reach.
        stance: (N,) the place of the middle of the stance, measured along the rail.
    """

    rail: Rail
    is_wanted: list[Flags]
    stance: Floats

    def only(self, rows: slice) -> "BarrePlan":
        return BarrePlan(self.rail, [flags[rows] for flags in self.is_wanted], self.stance[rows])

    def tracks(self) -> list[Floats]:
        """Every array that it holds, each (N,), so that two can be compared."""
        return [*(flags.astype(float) for flags in self.is_wanted), self.stance]


class Hold(NamedTuple):
    """One spell of a hand on the barre."""

    on: slice  # These are the samples in which it is there.
    rows: slice  # These take in its approach and its parting too,
    weights: Floats  # and each of them has a blend weight.


def plan_barre(
    dancer: Dancer, dance: Choreography, times: Floats, yaws: Floats, footwork: Footwork
) -> BarrePlan | None:
    """Return the plan for a dance that has a barre. `yaws` is the dancer's facing, (N,)."""
    if not dance.barre_holds:
        return None
    first = dance.barre_holds[0]
    arm_length = float(dancer.arms[0].lengths.sum())
    # In these complex places, the real part is toward the barre and the imaginary part along it.
    middles = footwork.middle(times) * np.exp(-1j * first.way)
    bearings = np.angle(np.exp(1j * (first.way - yaws)))
    row = min(int(times.searchsorted(max(first.span.start, 0))), len(times) - 1)

    shoulder_x, shoulder_y, _ = dancer.standing.joints[dancer.arms[1].parts[0]][0]
    is_faced = abs(bearings[row]) < np.pi / 4
    beside = shoulder_x + _SIDE_DISTANCE * arm_length
    distance = _FRONT_DISTANCE * arm_length if is_faced else beside
    offset = _LINE_GRID * round((middles[row].real + distance) / _LINE_GRID)

    gaps = (offset - middles.real) / arm_length
    may_hold = _is_asked(dance, times) & (gaps > _NEAREST) & (gaps < _FARTHEST)
    is_wanted = [
        may_hold & (side * bearings > -_MOST_ACROSS) & (side * bearings < _MOST_BEHIND)
        for side in (-1, 1)
    ]
    visited = np.append(middles.imag[may_hold], middles.imag[row])
    ends = _ends_about(visited, _POST_DISTANCE * arm_length)
    rail = Rail(first.way, offset, float(shoulder_y - _RAIL_DROP * arm_length), ends)
    return BarrePlan(rail, is_wanted, smoothed(times, middles.imag, _STANCE_SMOOTHING))


def _is_asked(dance: Choreography, times: Floats) -> Flags:
    """Return (N,): whether the score has the dancer at the barre, and in no large turn."""
    is_asked = np.zeros(len(times), dtype=bool)
    if dance.is_literal:
        return is_asked
    for span, _ in dance.barre_holds:
        is_asked[rows_in(times, span.start, span.end)] = True
    for span, angle, _ in dance.turns:
        if abs(angle) > _LEAST_FREE_TURN:
            is_asked[rows_in(times, span.start - _TURN_LEAD, span.end)] = False
    return is_asked


def _ends_about(places: Floats, margin: float) -> tuple[float, float]:
    """Return the places of two posts that are at least about this margin beyond all of these."""
    low = _END_GRID * round((places.min() - margin) / _END_GRID)
    high = _END_GRID * round((places.max() + margin) / _END_GRID)
    return low, high


def holds_of(times: Floats, is_on: Flags) -> Iterator[Hold]:
    """Yield each run of these flags that is long enough, or is cut short by an end of the times."""
    for first, stop in runs_of(is_on).tolist():
        span = Span(times[first], times[stop - 1])
        if span.lasting >= _SHORTEST_HOLD or first == 0 or stop == len(times):
            rows, weights = span_weights(times, span, _APPROACH_TIME, _PARTING_TIME)
            yield Hold(slice(first, stop), rows, weights)


def engagement(times: Floats, is_on: Flags) -> Floats:
    """Return (N,): how fully an arm is taken up by the barre, from 0 to 1."""
    engaged = np.zeros(len(times))
    for _, rows, weights in holds_of(times, is_on):
        engaged[rows] = np.maximum(engaged[rows], weights)
    return engaged
