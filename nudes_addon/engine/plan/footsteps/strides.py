"""Where a step puts a foot. A foot's place is that of the floor under its ankle when it is flat."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from ....choreography.supports import NATURAL_STEP, Placing, Step
from ....geometry.arrays import Floats
from ....motion.poses.dancer import Dancer
from ...locomotion.body_path import Lead
from ..curves.facing import Front
from ..curves.timing import row_at
from .stances import closed

LEAPING, SPRINGING = 1.45, 1.3  # a jump onto one foot, and onto two, against a step
_TRACK = 0.42  # from the middle of a walk to either foot, in widths of the hips
_NARROWEST = 0.115  # between two feet that are side by side, in lengths of the leg


@dataclass(frozen=True, eq=False)
class Strides:
    dancer: Dancer
    front: Front
    turnouts: list[Floats]  # by foot and sample, to the right
    length: float  # of the leg that steps are measured by, which partners share
    lead: Lead | None = None

    def at(self, values: Floats, time: float) -> float:
        return float(np.interp(time, self.front.times, values))

    def yaw(self, time: float) -> float:
        return self.at(self.front.yaws, time)

    def facing(self, time: float) -> complex:
        return cmath.rect(1, self.yaw(time))

    def home(self, placing: Placing, time: float) -> complex:
        """From the middle, of a foot that goes nowhere. With turnout, a pin crosses it."""
        if placing.ankle is not None:
            return placing.ankle
        side, pin = placing.part.side, placing.pin
        out = side * self.at(self.turnouts[placing.part.number], time)
        home = 1j * side * float(closed(self.dancer, "first", "", round(out, 3))[0][1, 0])
        if not pin.real:
            return home
        crossing = min(max(out / 0.8 - 0.4, 0), 1) * (1.0 + 0.9 * (abs(pin.imag) < 0.1))
        return (
            self.track(side) * (1 - crossing)
            + math.copysign(0.065, pin.real) * self.dancer.leg_length
        )

    def track(self, side: int) -> complex:
        """From the middle, of a foot that travels."""
        return 1j * side * _TRACK * self.dancer.hip_width

    def travel(self, way: complex) -> complex:
        return way * NATURAL_STEP * self.length

    def led(self, time: float) -> complex:
        """The middle, for the weight to be where a partner needs it."""
        assert self.lead
        x, _, z = self.lead.places[row_at(self.front.times, time)]
        ahead = -float(self.dancer.feet[0].flat_ankle[2]) - self.dancer.mid_foot
        return complex(z, x) - ahead * self.facing(time)

    def offsets(self, step: Step) -> tuple[list[complex], complex]:
        """Of two feet from their middle, and the way that both of them go."""
        first, second = step.placings
        homes = [self.home(each, step.span.end) for each in step.placings]
        if abs(first.way - second.way) < 0.1:
            return homes, self.travel(first.way or step.drift)
        offsets = [
            (home if each.pin else self.track(each.part.side)) + 0.5 * self.travel(each.way)
            for each, home in zip(step.placings, homes, strict=True)
        ]
        offsets[1] = offsets[0] + self.apart(offsets[1] - offsets[0], second)
        middle = sum(offsets) / 2
        return [each - middle for each in offsets], self.travel(step.drift)

    def apart(self, gap: complex, placing: Placing) -> complex:
        """From the other foot to this one, so that neither stands on the other."""
        side, long = placing.part.side, 1.05 * self.dancer.feet[0].length
        least = _NARROWEST * self.dancer.leg_length
        if abs(gap.real) >= long or side * gap.imag >= least:
            return gap
        is_crossing = side * placing.way.imag < -0.5 * abs(
            placing.way
        )  # as written, and not only as steered
        if side * gap.imag > -0.4 * least or (self.lead and not is_crossing):
            return complex(gap.real, side * least)
        ahead = placing.pin.real or (gap.real if abs(gap.real) > 0.3 * long else 1)
        return complex(math.copysign(1.3 * long, ahead), gap.imag)
