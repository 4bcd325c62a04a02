"""The measures of a dancer's steps.

A foot's place here is that of the floor under its ankle when it is flat. An "offset" is such a
place measured from the middle, against the front.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....choreography.spans import Span
from ....choreography.supports import NATURAL_STEP, Placing, Step
from ....geometry.arrays import Floats
from ....motion.poses.dancer import Dancer
from ...locomotion.body_path import Lead
from ..curves.facing import Front
from ..curves.timing import row_at
from .closed_positions import closed

# How many times as far as a step a jump goes.
LEAP_SCALE = 1.45  # Onto one foot.
JUMP_SCALE = 1.3  # Onto both.

_HALF_STEP_WIDTH = 0.42  # From the middle of a walk to either foot, in widths of the hips.
_SAME_WAY = 0.1  # Natural steps. Two feet whose ways differ by less travel together.

# A foot that is pinned in front of the other, or behind it.
_PIN_DEPTH = 0.065  # Leg lengths before or behind the middle.
# It comes in to the midline by turnout / range - onset, which is from 18 to 64 degrees.
_CROSSING_RANGE = 0.8
_CROSSING_ONSET = 0.4
_STRAIGHT_PIN = 0.1  # A pin with less than this to the side is straight ahead or behind,
_STRAIGHT_PIN_CROSSING = 1.9  # and its foot crosses this many times as far, as in fifth.

# Keeping one foot off the other.
_NARROWEST = 0.115  # Leg lengths between two ankles that are side by side.
_SLIGHT_CROSSING = 0.4  # Of that width. A foot that crosses by less goes back to its own side.
_CLEAR_LENGTH = 1.05  # Foot lengths ahead or behind, from which a foot is clear of the other.
_CROSSING_LENGTH = 1.3  # In clear lengths, how far ahead or behind a foot is put to cross.
_LEAST_BEHIND = 0.3  # In clear lengths. With no pin, a foot that is less far behind goes in front.


class FloorTravel(NamedTuple):
    """A spell on the floor, and its travel against the front that it begins with."""

    span: Span
    travel: complex


@dataclass(frozen=True, eq=False)
class Strides:
    """How one dancer faces, turns out and strides over the whole dance."""

    dancer: Dancer
    front: Front
    turnouts: list[Floats]  # By foot and sample, its yaw to the right of the front.
    length: float  # Of the leg that steps are measured by, which partners share.
    step_length: float = 1.0  # The style's, against a natural step.
    lead: Lead | None = None
    floor_travels: Sequence[FloorTravel] = ()

    def value_at(self, values: Floats, time: float) -> float:
        """Interpolates values that are by sample."""
        return float(np.interp(time, self.front.times, values))

    def yaw(self, time: float) -> float:
        return self.value_at(self.front.yaws, time)

    def facing(self, time: float) -> complex:
        """Returns the unit vector in the room that the dancer faces along."""
        return cmath.rect(1, self.yaw(time))

    def turn_between(self, start: float, end: float) -> float:
        """Returns how far the dancer turns to the right between two times."""
        return self.yaw(end) - self.yaw(start)

    def turnout(self, side: int, time: float) -> float:
        """Returns that foot's yaw to the right of the front."""
        return self.value_at(self.turnouts[side], time)

    def travel(self, way: complex) -> complex:
        """Returns a way that is written in natural steps, in units of length."""
        return way * NATURAL_STEP * self.length * self.step_length

    def walking_offset(self, sign: int) -> complex:
        """Returns the offset of a foot that travels."""
        return 1j * sign * _HALF_STEP_WIDTH * self.dancer.hip_width

    def standing_offset(self, placing: Placing, time: float) -> complex:
        """Returns the offset of a foot that goes nowhere.

        That is first position, unless it has an exact place or a pin. A pinned foot crosses
        farther the more it is turned out.
        """
        if placing.ankle is not None:
            return placing.ankle
        sign = placing.part.side
        pin = placing.pin
        turnout = sign * self.turnout(placing.part.number, time)
        if not pin.real:
            ankles, _ = closed(self.dancer, "first", "", round(turnout, 3))
            return 1j * sign * float(ankles[1, 0])
        crossing = min(max(turnout / _CROSSING_RANGE - _CROSSING_ONSET, 0), 1)
        if abs(pin.imag) < _STRAIGHT_PIN:
            crossing *= _STRAIGHT_PIN_CROSSING
        forward = math.copysign(_PIN_DEPTH, pin.real) * self.dancer.leg_length
        return self.walking_offset(sign) * (1 - crossing) + forward

    def both_offsets(self, step: Step) -> tuple[list[complex], complex]:
        """Returns the offsets of a step onto both feet, and its travel against the front.

        Two feet that go the same way travel. Two that go different ways open about the middle.
        """
        left, right = step.placings
        standing = [self.standing_offset(placing, step.span.end) for placing in step.placings]
        if abs(left.way - right.way) < _SAME_WAY:
            return standing, self.travel(left.way or step.drift)
        offsets = []
        for placing, pinned in zip(step.placings, standing, strict=True):
            start = pinned if placing.pin else self.walking_offset(placing.part.side)
            offsets.append(start + 0.5 * self.travel(placing.way))
        offsets[1] = offsets[0] + self.clear_gap(offsets[1] - offsets[0], right)
        middle = sum(offsets) / 2
        return [offset - middle for offset in offsets], self.travel(step.drift)

    def clear_gap(self, gap: complex, placing: Placing) -> complex:
        """Returns the `gap` changed, if need be, so that neither foot stands on the other.

        It goes from the other ankle to the one that is placed, against the front.
        """
        sign = placing.part.side
        clear_length = _CLEAR_LENGTH * self.dancer.feet[0].length
        narrowest = _NARROWEST * self.dancer.leg_length
        outward = sign * gap.imag
        if abs(gap.real) >= clear_length or outward >= narrowest:
            return gap
        is_written_crossing = sign * placing.way.imag < -0.5 * abs(placing.way)
        is_only_steered = self.lead is not None and not is_written_crossing
        if outward > -_SLIGHT_CROSSING * narrowest or is_only_steered:
            return complex(gap.real, sign * narrowest)
        if placing.pin.real:
            forward = placing.pin.real
        elif abs(gap.real) > _LEAST_BEHIND * clear_length:
            forward = gap.real
        else:
            forward = 1
        return complex(math.copysign(_CROSSING_LENGTH * clear_length, forward), gap.imag)

    def led_middle(self, time: float) -> complex:
        """Returns where the middle must be, for the weight to be where a partner needs it."""
        assert self.lead
        x, _, z = self.lead.places[row_at(self.front.times, time)]
        ankle_to_weight = -float(self.dancer.feet[0].flat_ankle[2]) - self.dancer.mid_foot
        return complex(z, x) - ankle_to_weight * self.facing(time)
