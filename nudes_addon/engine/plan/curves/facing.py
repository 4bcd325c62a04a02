"""Which way a dancer faces, in radians to the right. It is not wrapped."""

import numpy as np

from ....choreography.model import Choreography
from ....choreography.supports import CURVE, PIVOT
from ....geometry.arrays import Floats
from ....motion.easing import ease
from ....motion.filters import smoothed
from .joint_curves import Amount
from .timing import rows_in

_BENDING = 0.5  # seconds in which a path goes from straight to curved
_SPREADING = 1.1  # seconds over which partners spread a turn, since they must go round each other
_SPOTTING = 55.0  # degrees by which the head lags a turn, and then leads it
_LEAST_SPOTTED, _QUICK = 4.5, 2 * np.pi  # radians, and radians a second


def pivots_of(dance: Choreography, kind: str = PIVOT) -> Amount:
    pivots = Amount(0.0, is_plain=True)
    for turn in sorted(dance.turns, key=lambda each: each.span.end):
        if turn.kind == kind:
            pivots.to(pivots.now + turn.angle, turn.span)
    return pivots


class Front:
    def __init__(self, dance: Choreography, times: Floats, holding: Floats) -> None:
        """`holding` is, by sample, how fully the dancer is joined to a partner."""
        self.times, self.start = times, dance.front
        self.pivoting = pivots_of(dance).at(times)  # on the feet
        if holding.any():
            self.pivoting += holding * (smoothed(times, self.pivoting, _SPREADING) - self.pivoting)
        steps, self._spots = np.zeros(len(times) + 1), np.full(len(times), np.nan)
        for span, angle, kind in dance.turns:
            rows = rows_in(times, span.start, span.end)
            if kind == CURVE:
                shares = np.diff((times[rows] - span.start) / span.lasting, prepend=0, append=1)
                steps[rows.start : rows.stop + 1] += angle * shares
            elif kind == PIVOT and abs(angle) > _LEAST_SPOTTED:
                self._spots[rows] = np.interp(span.end, times, self.pivoting)
        self.curving = np.cumsum(steps[:-1])  # by the steps of a path, which curves evenly
        if steps.any():
            self.curving = smoothed(times, self.curving, _BENDING)
        self.yaws = dance.front + self.pivoting + self.curving

    def at(self, times: Floats) -> Floats:
        return np.interp(times, self.times, self.yaws)

    def spotting(self, times: Floats) -> Floats:
        """Degrees. In a quick turn the head lingers, and then comes round ahead of the body."""
        if np.isnan(self._spots).all():
            return 0 * times
        speeds = np.abs(np.gradient(self.pivoting, self.times))
        spotting = -_SPOTTING * np.sin(self.pivoting - self._spots) * ease(speeds / _QUICK)
        return np.interp(times, self.times, np.nan_to_num(spotting))
