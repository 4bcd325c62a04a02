"""The path of the middle, which each step moves on and then places its feet about."""

import math
from collections.abc import Mapping

from ....choreography.spans import Span
from ....choreography.supports import Step
from .footfalls import Footfalls

# In leg lengths.
_MOST_STEERING = 0.8  # By this at most, one step gives way to a partner.
_LONGEST_STEP = 1.0  # A step is stretched no farther to reach a location,
_LONGEST_JUMP = 2.5  # and a jump no farther than this.


class MiddlePath:
    """Keeps the middle's present `place` in the room, and records it in the footwork."""

    def __init__(self, feet: Footfalls, start: complex, nudges: Mapping[Span, complex]) -> None:
        """`nudges` are vectors in the room, by a step's span, that are added to its travel."""
        self.feet = feet
        self.strides = feet.strides
        self.nudges = nudges
        self.place = self.strides.led_middle(0.0) if self.strides.lead else start

    def from_foot(self, side: int, time: float) -> complex:
        """Returns where the middle is, going by that foot's ankle and its offset."""
        offset = self.feet.stance(side).offset * self.strides.facing(time)
        return self.feet.ankle(side, time) - offset

    def from_standing_feet(self, time: float) -> complex:
        """Returns where the middle is, going by the feet that stand. With none, it stays."""
        places = [self.from_foot(side, time) for side in (0, 1) if self.feet.stands(side)]
        return sum(places) / len(places) if places else self.place

    def nudged(self, step: Step, travel: complex) -> complex:
        """Returns a step's travel in the room, with its nudge if it has one."""
        if step.span not in self.nudges:
            return travel
        longest = _LONGEST_JUMP if self.feet.is_airborne else _LONGEST_STEP
        return _clamped(travel + self.nudges[step.span], longest * self.strides.length)

    def move_to(self, place: complex, time: float) -> None:
        self.place = place
        self.feet.work.waypoints.append((time, place))

    def steer_to(self, place: complex, time: float) -> None:
        """Moves the middle there, but gives way toward where a partner needs it."""
        if self.strides.lead:
            wanted = self.strides.led_middle(time) - place
            # One who is in the air may have been carried any distance.
            most = math.inf if self.feet.is_airborne else _MOST_STEERING * self.strides.length
            place += _clamped(wanted, most)
        self.move_to(place, time)

    def wait_until(self, time: float) -> None:
        """Records that the middle has not left its last waypoint by this time."""
        waypoints = self.feet.work.waypoints
        last_time, last_place = waypoints[-1]
        if last_time < time:
            waypoints.append((time, last_place))


def _clamped(vector: complex, longest: float) -> complex:
    return vector * min(longest / (abs(vector) + 1e-9), 1)
