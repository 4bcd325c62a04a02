"""Which way a dancer faces, as a yaw in radians to the right. It counts whole turns too."""

import numpy as np

from ....choreography.model import Choreography
from ....choreography.supports import CURVE, PIVOT
from ....geometry.arrays import Floats
from ....motion.easing import ease
from ....motion.filters import smoothed
from .timing import rows_in
from .value_curve import ValueCurve

# A path goes from straight to curved in this many seconds.
_CURVE_SMOOTHING = 0.5
# Partners spread a pivot over this many seconds, since they must go round each other.
_PARTNER_SMOOTHING = 1.1

# In spotting, the head lags behind a turn and then leads it, by up to this many degrees.
_SPOTTING_DEGREES = 68.0
# With this second wave, the eyes stay on their spot at first, and then whip round to it.
_WHIP_DEGREES = 5.0
# A dancer spots a pivot of more than this many radians, which is nearly three quarters of a turn.
_MIN_SPOTTED_TURN = 4.5
# Spotting grows with the speed of the turn, and is full at this many radians a second.
_FULL_SPOTTING_SPEED = 2 * np.pi
_QUICKEST_SPOTTING = 4 * np.pi


def turn_curve(dance: Choreography, kind: str) -> ValueCurve:
    """Return the sum of the dance's turns of one kind, such as `PIVOT`, as a curve of yaw."""
    curve = ValueCurve(0.0, is_plain=True)
    for turn in sorted(dance.turns, key=lambda turn: turn.span.end):
        if turn.kind == kind:
            curve.move_to(curve.last + turn.angle, turn.span)
    return curve


class Front:
    """The dancer's facing in each sample.

    Attributes:
        times: (N,) the times of the samples.
        start: The yaw with which the dance begins.
        pivoting: (N,) the yaw that turns on the feet have added.
        curving: (N,) the yaw that steps along curved paths have added.
        yaws: (N,) the sum of those three.
    """

    def __init__(self, dance: Choreography, times: Floats, partner_hold: Floats) -> None:
        """`partner_hold` is (N,): how fully the dancer is joined to a partner, from 0 to 1."""
        self.times = times
        self.start = dance.front
        self.pivoting = turn_curve(dance, PIVOT).at(times)
        if partner_hold.any():
            spread_out = smoothed(times, self.pivoting, _PARTNER_SMOOTHING)
            self.pivoting += partner_hold * (spread_out - self.pivoting)
        self.curving = _path_yaws(dance, times)
        self.yaws = dance.front + self.pivoting + self.curving
        self._spots = _spot_yaws(dance, times, self.pivoting)

    def at(self, times: Floats) -> Floats:
        """Return the yaw at any times."""
        return np.interp(times, self.times, self.yaws)

    def spotting(self, times: Floats) -> Floats:
        """Return the degrees by which the head is turned to the right, to spot a quick pivot."""
        if np.isnan(self._spots).all():
            return np.zeros_like(times)
        speeds = np.abs(np.gradient(self.pivoting, self.times))
        strength = ease(speeds / _FULL_SPOTTING_SPEED)
        # A neck can whip only so hard, so the head lags less in a very quick turn.
        strength *= _QUICKEST_SPOTTING / np.maximum(speeds, _QUICKEST_SPOTTING)
        turned = self.pivoting - self._spots
        degrees = (
            _WHIP_DEGREES * np.sin(2 * turned) - _SPOTTING_DEGREES * np.sin(turned)
        ) * strength
        return np.interp(times, self.times, np.nan_to_num(degrees))


def _path_yaws(dance: Choreography, times: Floats) -> Floats:
    """Return (N,): the yaw that curved paths have added. Each turns evenly over its span."""
    increments = np.zeros(len(times) + 1)
    for span, angle, kind in dance.turns:
        if kind == CURVE:
            rows = rows_in(times, span.start, span.end)
            phases = (times[rows] - span.start) / span.lasting
            increments[rows.start : rows.stop + 1] += angle * np.diff(phases, prepend=0, append=1)
    yaws = np.cumsum(increments[:-1])
    return smoothed(times, yaws, _CURVE_SMOOTHING) if increments.any() else yaws


def _spot_yaws(dance: Choreography, times: Floats, pivoting: Floats) -> Floats:
    """Return (N,): during a spotted pivot, the value of `pivoting` at its end. It is else NaN."""
    spots = np.full(len(times), np.nan)
    for span, angle, kind in dance.turns:
        if kind == PIVOT and abs(angle) > _MIN_SPOTTED_TURN:
            spots[rows_in(times, span.start, span.end)] = np.interp(span.end, times, pivoting)
    return spots
