"""Shifts of the trunk's parts out of their places, and Laban's Shape of the trunk as a whole.

A shift is a vector whose components go from -1 to 1, where 1 is as far as the part goes. Most
shifts are danced as small rotations, which `spine` adds. Those that are not are worked out here.
"""

from typing import NamedTuple

import numpy as np

from ....choreography.goals import Direction, Goal
from ....choreography.model import Choreography
from ....geometry.arrays import Floats
from ..agenda import Agenda
from ..curves.timing import span_weights
from ..curves.value_curve import ValueCurve

# A written movement of this many millimetres is a full shift.
_FULL_SHIFT = 300.0

# A Shape grows in this share of its span, but in no more than so many seconds.
_SHAPE_GROWTH_SHARE = 0.6
_MAX_SHAPE_GROWTH = 1.2
# It fades in this many seconds after its span.
_SHAPE_FADE = 0.6

# A full shift moves a shoulder joint this far, in lengths of the leg.
_SHRUG_DISTANCE = 0.045
# A full Shape shifts the shoulders by these shares of that.
_WIDENING_SHOULDERS_OUT = 0.25
_WIDENING_SHOULDERS_BACK = 0.45
_RISING_SHOULDERS_UP = 0.25

# A full downward shift of the centre of weight bends the standing knees by this angle.
_SINKING_KNEE_FLEXION = np.radians(125)
# A downward shift of the pelvis counts for this share of one of the centre of weight.
_PELVIS_SINKING_SHARE = 0.35


class Shape(NamedTuple):
    """The trunk's Shape in N samples. Each array is (N,), and goes from -1 to 1."""

    widening: Floats
    rising: Floats
    advancing: Floats


class Shift:
    """How far one part is out of its place over time."""

    def __init__(self, goals: list[Goal], is_plain: bool, can_tilt: bool) -> None:
        """A Direction that is a movement adds to the shift.

        Any other Direction shifts the part that way, unless the part `can_tilt`. Such a part
        tilts that way instead, and its shift is cancelled.
        """
        self.curve = ValueCurve(np.zeros(3), is_plain)
        for goal in goals:
            if not isinstance(goal, Direction):
                continue
            vector = np.array(goal.vector or (0.0, 0.0, 0.0))
            if goal.is_movement:
                self.curve.move_to(self.curve.last + vector / _FULL_SHIFT, goal.span)
            else:
                self.curve.move_to(np.zeros(3) if can_tilt else vector, goal.span)

    def at(self, times: Floats) -> Floats:
        """Return the (N, 3) shifts."""
        return self.curve.at(times).clip(-1, 1)


class TrunkShifts:
    """The Shift of each part of the trunk, and the Shape. Pairs are keyed by their side."""

    def __init__(self, dance: Choreography, agenda: Agenda, leg_length: float) -> None:
        def shift(side: int, *names: str, can_tilt: bool) -> Shift:
            return Shift(agenda.of(side, *names), dance.style.is_plain, can_tilt)

        self.shoulders = {side: shift(side, "shoulder", can_tilt=False) for side in (-1, 1)}
        self.hips = {side: shift(side, "hip", can_tilt=False) for side in (-1, 1)}
        self.weight = shift(0, "weight", can_tilt=False)
        self.pelvis = shift(0, "pelvis", can_tilt=True)
        self.chest = shift(0, "chest", "torso", "shoulders", can_tilt=True)
        self.head = shift(0, "head", can_tilt=True)
        self._shapings = dance.shapings
        self._leg_length = leg_length

    @property
    def curves(self) -> list[ValueCurve]:
        paired = [*self.shoulders.values(), *self.hips.values()]
        single = [self.weight, self.pelvis, self.chest, self.head]
        return [shift.curve for shift in paired + single]

    @property
    def has_shrugs(self) -> bool:
        """Whether `shrug` can be anything but zero in this dance."""
        is_shifted = any(shift.curve.spans for shift in self.shoulders.values())
        widens_or_rises = any(any(shaping.amounts[:2]) for shaping in self._shapings)
        return is_shifted or widens_or_rises

    def shape(self, times: Floats) -> Shape:
        """Return the sum of the Shapes that are in force at these times."""
        total = np.zeros((len(times), 3))
        for span, amounts in self._shapings:
            growth = min(_SHAPE_GROWTH_SHARE * span.lasting, _MAX_SHAPE_GROWTH)
            full = span._replace(start=span.start + growth)
            rows, weights = span_weights(times, full, growth, _SHAPE_FADE)
            total[rows] += weights[:, None] * amounts
        return Shape(*total.clip(-1, 1).T)

    def shrug(self, side: int, times: Floats) -> Floats:
        """Return (N, 3): the millimetres by which one shoulder joint moves on the trunk."""
        shape = self.shape(times)
        rightward = _WIDENING_SHOULDERS_OUT * side * shape.widening
        upward = _RISING_SHOULDERS_UP * shape.rising
        forward = -_WIDENING_SHOULDERS_BACK * shape.widening
        shift = self.shoulders[side].at(times) + np.column_stack([rightward, upward, forward])
        slide: Floats = _SHRUG_DISTANCE * self._leg_length * shift
        return slide

    def sinking(self, times: Floats) -> Floats:
        """Return (N,): the flexion of the standing knees that lowers the centre of weight."""
        shift = self.weight.at(times) + _PELVIS_SINKING_SHARE * self.pelvis.at(times)
        lowering = -shift[:, 1]
        flexion: Floats = _SINKING_KNEE_FLEXION * lowering.clip(0, 1)
        return flexion
