"""The roundest figure that is near enough."""

from collections.abc import Sequence
from fractions import Fraction

from .model import TICKS

DEGREES = (45, 15, 5, 1)  # The units that an angle is rounded to, from the roundest.
STEPS = (0.5, 0.1, 0.05, 0.01)  # And a length in natural steps.


def roundest(value: float, tolerance: float, units: Sequence[float]) -> float:
    """Returns a multiple of the first of the units that comes near enough, or else of the last."""
    multiples = [round(unit * round(value / unit), 6) + 0.0 for unit in units]
    return next((each for each in multiples if abs(each - value) <= tolerance), multiples[-1])


def beats_in_words(ticks: int) -> str:
    """Returns a decimal if one is exact, as `1.25`, and otherwise a fraction, as `1+1/3`."""
    whole, part = divmod(ticks, TICKS)
    if part % 3 == 0:
        return f"{whole + part / TICKS:.2f}".rstrip("0").rstrip(".")
    return f"{whole}+" * bool(whole) + str(Fraction(part, TICKS))
