"""When the dancer leaves the floor for a jump, and when they meet it again."""

import math

import numpy as np

from ....choreography.spans import Span
from ....choreography.tempo import TempoMap
from .keys import LegKeys
from .phrasing import Phrasing

# With no `jump` written, the dancer floats for this share of the time before a position with both
# feet off the floor, and after it. Before the first frame and after the last, it is in beats.
FLOATING = 0.45

# A jump's push-off and its landing each take so many seconds, but at most that share of its time.
_PUSH_SECONDS, _PUSH_SHARE = 0.14, 0.28
_LANDING_SECONDS, _LANDING_SHARE = 0.11, 0.22
_LONGEST_FLIGHT = 0.5  # Seconds. In a longer jump, the dancer takes off later.

# A jump with a shape in the air is as big as its legs are raised. Each pair is small, then big.
_LEG_ELEVATIONS = (math.radians(35), math.radians(75))  # Of the lower leg, from plumb.
_SHAPED_FLIGHTS = (0.42, 0.56)  # Seconds.
_AIRBORNE_SHARES = (0.65, 0.86)  # The most of the time to the shape, and of the time from it.
_QUICKEST_SHAPING = 0.12  # Seconds from the floor to the first of several shapes.
_MOST_LOPSIDED = 1.4  # The rise against the fall, or the reverse, so that the shape is at the top.

_LEAP_STANCE = 0.26  # Seconds for which the foot that a leap springs from is down, at the least.
_EARLIEST_LEAP_STEP = 0.5  # The share of its time at which the step onto that foot may land.


class JumpTimes:
    """The flights of one stave. A `key` is the number of a frame."""

    def __init__(self, phrasing: Phrasing, tempo: TempoMap, legs: list[LegKeys]) -> None:
        self.phrasing = phrasing
        self.tempo = tempo
        self.seconds = [tempo.seconds(beat) for beat in phrasing.beats]
        self.is_aloft: list[bool] = (~(legs[0].bears_weight | legs[1].bears_weight)).tolist()
        downward = np.max([-leg.angles.direction[:, 1] for leg in legs], axis=0)
        self.elevations = np.arccos(downward.clip(-1, 1))

    def between_frames(self, key: int) -> Span:
        """Returns the time in the air of a jump that takes off and lands between two frames."""
        seconds = self._seconds_to(key)
        touch_down = 1 - min(_LANDING_SECONDS / seconds, _LANDING_SHARE)
        pushed_off = min(_PUSH_SECONDS / seconds, _PUSH_SHARE)
        take_off = max(pushed_off, touch_down - _LONGEST_FLIGHT / seconds)
        return self.phrasing.interval(key, take_off, touch_down)

    def rise_to(self, key: int) -> Span:
        """Returns the time from the take-off to this frame, which is the first in the air."""
        rising, _ = self._shares(key)
        return self.phrasing.interval(key, 1 - rising)

    def fall_to(self, key: int) -> Span:
        """Returns the time from the last frame in the air to the touch-down before this one."""
        _, falling = self._shares(key - 1)
        return self.phrasing.interval(key, 0, falling)

    def step_before_leap(self, key: int) -> float:
        """Returns the share of its time at which this frame's step lands, if a leap follows."""
        in_air = self.rise_to(key + 1) if self.is_aloft[key + 1] else self.between_frames(key + 1)
        early_by = _LEAP_STANCE - (self.tempo.seconds(in_air.start) - self.seconds[key])
        return min(max(1 - early_by / self._seconds_to(key), _EARLIEST_LEAP_STEP), 1.0)

    def _seconds_to(self, key: int) -> float:
        return self.seconds[key] - self.seconds[key - 1]

    def _shares(self, key: int) -> tuple[float, float]:
        """Returns how much is flown of the time to a run of frames in the air, and from it.

        The frame with this key is one of that run.
        """
        first = last = key
        while first > 0 and self.is_aloft[first - 1]:
            first -= 1
        while last + 1 < len(self.is_aloft) and self.is_aloft[last + 1]:
            last += 1
        landing = last + 1
        if first == 0 or landing == len(self.is_aloft) or not self.phrasing.frames[landing].move:
            return FLOATING, FLOATING

        elevation = self.elevations[first:landing].max()
        flight = float(np.interp(elevation, _LEG_ELEVATIONS, _SHAPED_FLIGHTS))
        most_share = float(np.interp(elevation, _LEG_ELEVATIONS, _AIRBORNE_SHARES))
        shaped = self.seconds[last] - self.seconds[first]
        wanted = max((flight - shaped) / 2, _QUICKEST_SHAPING)
        rising = min(wanted, most_share * self._seconds_to(first))
        falling = min(wanted, most_share * self._seconds_to(landing))
        return (
            min(rising, _MOST_LOPSIDED * falling) / self._seconds_to(first),
            min(falling, _MOST_LOPSIDED * rising) / self._seconds_to(landing),
        )
