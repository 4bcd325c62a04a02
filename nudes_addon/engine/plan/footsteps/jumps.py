"""When a jump takes off, and how it lands if no step says so."""

from ....choreography.parts import FOOT
from ....choreography.spans import Span
from ....choreography.supports import Flight, Placing, Step
from .footfalls import Footfalls
from .middle_path import MiddlePath

# Seconds.
LONGEST_FLIGHT = 0.48  # In a longer jump sign, the dancer takes off later.
_CROUCHING_TIME = 0.2  # From the last landing to a take-off, unless the flight is short.
_EARLY_CROUCH = 0.03  # The first crouch may begin so long before a foot could first lift.
_LANDING_GRACE = 0.05  # A step that is no later than this after a flight's end is its landing.
_UNWRITTEN_LANDING_TIME = 0.4


class Jumps:
    """Starts each flight. The next step onto the feet ends it."""

    def __init__(self, feet: Footfalls, middle: MiddlePath) -> None:
        self.feet = feet
        self.middle = middle
        self.flight_end = 0.0  # As it is written.
        self.landing_sides = [0, 1]  # The feet that land, if no step names any.

    def take_off(self, flight: Flight) -> None:
        """Lifts both feet. If the dancer is in the air already, it only prolongs that flight."""
        feet = self.feet
        span = flight.span
        self.flight_end = span.end
        if feet.is_airborne:
            return
        time = self._take_off_time(flight)
        feet.take_off = time
        self.middle.move_to(self.middle.from_standing_feet(span.start), time)
        self.landing_sides = [side for side in (0, 1) if feet.stands(side)] or [0, 1]
        for side in (0, 1):
            feet.lift(side, time)

    def _take_off_time(self, flight: Flight) -> float:
        span = flight.span
        wanted = span.start
        if not flight.is_unlimited:
            wanted = max(wanted, span.end - LONGEST_FLIGHT)
        crouch_start = max(self.feet.last_landing, self.feet.earliest_lift - _EARLY_CROUCH)
        crouching_time = min(_CROUCHING_TIME, 0.5 * span.lasting)
        return max(wanted, crouch_start + crouching_time)

    def is_overdue(self, time: float) -> bool:
        """Tells whether the dancer is still in the air from a flight that has ended by then."""
        return self.feet.is_airborne and time > self.flight_end + _LANDING_GRACE

    def unwritten_landing(self) -> Step:
        """Returns a step that ends the flight in place, on the feet that it sprang from."""
        placings = tuple(Placing(FOOT[side]) for side in self.landing_sides)
        return Step(Span(self.flight_end, self.flight_end + _UNWRITTEN_LANDING_TIME), placings)
