"""Where a step puts a foot. Places are those of its ball, as complex numbers."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats
from ..dancer import Dancer
from ..stepping.progression import Lead
from .instructions import Placing, Step, When
from .limbs import Links
from .timing import row_at

# In lengths of the leg.
_FORWARD, _ASIDE = 0.56, 0.38
LEAPING, SPRINGING, RISEN = 1.45, 1.3, 0.88  # against a step: onto one foot, onto two, and high
_NARROWEST = 0.115


def travel_of(way: complex, leg: float, when: When) -> complex:
    """Of a step by a leg of that length. A quick step is a short one."""
    if not way:
        return 0j
    pace = 1.0 if when.start < 0 else min(max(math.sqrt(when.lasting / 0.5), 0.6), 1.0)
    return way * leg * pace / abs(complex(way.real / _FORWARD, way.imag / _ASIDE))


@dataclass(frozen=True, eq=False)
class Strides:
    dancer: Dancer
    times: Floats
    front: Floats
    legs: list[Links]  # as their gestures have them
    length: float  # of the leg that steps are measured by, which partners share
    lead: Lead | None = None

    def facing(self, time: float) -> complex:
        return cmath.rect(1, self.yaw(time))

    def yaw(self, time: float) -> float:
        return float(np.interp(time, self.times, self.front))

    def home(self, placing: Placing, time: float) -> complex:
        """Of a foot that is in place. The more it is turned out, the more a pin crosses it."""
        side, pin = placing.part.side, placing.pin
        home = 0.42j * side * self.dancer.hip_width
        if not pin.real:
            return home
        out = side * float(np.interp(time, self.times, self.legs[placing.part.number].twist))
        crossing = min(max(out / 0.8 - 0.4, 0), 1) * (1.0 + 0.9 * (abs(pin.imag) < 0.1))
        return home * (1 - crossing) + math.copysign(0.065, pin.real) * self.dancer.leg_length

    def travel(self, way: complex, size: float, when: When) -> complex:
        return travel_of(way, self.length * size, when)

    def led(self, time: float) -> complex:
        """Where the ball of a foot is under that weight."""
        assert self.lead
        x, _, z = self.lead.places[row_at(self.times, time)]
        return complex(z, x) + 0.25 * self.dancer.feet[0].length * self.facing(time)

    def offsets(self, step: Step) -> tuple[list[complex], complex]:
        """Of two feet from their middle, and the way that both of them go."""
        first, second = step.placings
        if first.way and abs(first.way - second.way) < 0.1:
            travel = self.travel(first.way, first.size, step.when)
            return [self.home(each, step.when.end) for each in step.placings], travel
        offsets = [
            self.home(each, step.when.end) + 0.5 * self.travel(each.way, each.size, When(-1, 0))
            for each in step.placings
        ]
        offsets[1] = offsets[0] + self.apart(offsets[1] - offsets[0], second)
        middle = sum(offsets) / 2
        return [each - middle for each in offsets], self.travel(step.drift, 1.0, step.when)

    def apart(self, gap: complex, placing: Placing) -> complex:
        """From the other foot to this one, so that neither stands on the other."""
        side, long = placing.part.side, 1.05 * self.dancer.feet[0].length
        least = _NARROWEST * self.dancer.leg_length
        if abs(gap.real) >= long or side * gap.imag >= least or (placing.pin and not placing.way):
            return gap
        is_crossing = side * placing.way.imag < -0.5  # as written, and not only as steered
        if side * gap.imag > -0.4 * least or (self.lead and not is_crossing):
            return complex(gap.real, side * least)
        ahead = placing.pin.real or (gap.real if abs(gap.real) > 0.3 * long else 1)
        return complex(np.sign(ahead) * 1.3 * long, gap.imag)
