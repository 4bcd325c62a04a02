"""What a score takes for granted."""

import math
from typing import NamedTuple


class Style(NamedTuple):
    """In degrees."""

    turnout: float = 5.0  # of each leg
    rounding: tuple[float, float] = (10.0, 10.0)  # of an elbow: arm open, and before the body
    curl: tuple[float, float] = (0.0, 0.0)  # of the wrist, likewise
    elbow_drop: float = 60.0  # the arm's swivel; at 60, a hanging arm's elbow points back
    palm: float = 0.0  # its turn toward the inside of the arm's curve
    soft_knee: float = 5.0  # of a leg that is lifted
    slack_foot: float = 24.0  # by which a lifted foot falls short of pointing
    is_plain: bool = False  # Nothing is added: no swing of the arms, and no rounded corners.

    def rounded(self, outward: float) -> tuple[float, float]:
        """Radians of the elbow and the wrist, for an arm whose direction is so far outward."""
        inboard = min(max(1 - outward / 0.6, 0), 1)
        elbow, wrist = (wide + inboard * (near - wide) for wide, near in (self.rounding, self.curl))
        return math.radians(elbow), math.radians(wrist)


STYLES = {
    "neutral": Style(),
    "plain": Style(rounding=(0.0, 0.0), is_plain=True),
    "ballet": Style(
        turnout=62,
        rounding=(17, 36),
        curl=(10, 22),
        elbow_drop=0,
        palm=68,
        soft_knee=0,
        slack_foot=0,
    ),
}
