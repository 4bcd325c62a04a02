"""What a score takes for granted."""

from typing import NamedTuple


class Style(NamedTuple):
    """Degrees."""

    turnout: float  # of each leg
    rounding: tuple[float, float]  # of an unwritten elbow: with the arm open, and before the body
    elbow_drop: float
    twist: float  # of the palm, toward the inside of the arm's curve
    curl: tuple[float, float]  # of the wrist, likewise


STYLES = {
    "ballet": Style(62, (17, 36), 0, 68, (10, 22)),
    "neutral": Style(5, (0, 0), 50, 0, (0, 0)),
}
