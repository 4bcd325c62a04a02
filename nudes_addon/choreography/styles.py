"""Styles: how a dancer holds the body where the score does not say."""

import math
from typing import NamedTuple

# An arm is fully open once the outward component of its unit direction is this large. At 0 or
# less, it is fully before the body.
OPEN_ARM = 0.6


class Style(NamedTuple):
    """What a score takes for granted. Its angles are in degrees, unlike the rest of the package.

    The defaults are the neutral style's. `presets/styles/` has each built-in one as a file.

    Attributes:
        turnout: The outward rotation of each leg.
        rounding: The flexion of an elbow that has none written: with the arm open to the side,
            and with the arm before the body.
        curl: The flexion of the wrist, in the same two positions.
        rounds_signed_arms: Whether a Benesh arm that has a hand sign and no elbow sign has the
            rounding too. If not, it is quite straight.
        elbow_drop: The arm's swivel about the line from shoulder to wrist. A larger one brings a
            raised elbow down. At 60, a hanging arm's elbow points straight back.
        palm: The twist of the forearm, which turns the palm toward the inside of the arm's curve.
        soft_knee: The flexion of a lifted leg's knee, if it has none written.
        slack_foot: The angle by which a lifted foot falls short of being fully pointed.
        step_length: The length of a step that has none written, against a natural one.
        accompaniment: How far the unwritten pelvis, spine and neck answer the limbs. At 1 they do
            so as much as people's do in social and modern dance.
        square_turns: The share of that which is given up in a quick turn.
        gaze: How far an unwritten head looks after a moving hand, where 1 is usual.
        epaulement: The turn of an unwritten head toward the audience, when the dancer faces a
            front corner.
        overlap: How far the forearm and the hand trail a gesture and follow through, likewise.
        breath: The depth of the breath, likewise.
        shoulders: How far the collar bones rise and reach with the arms, likewise.
        inertia: How far the hips round off a sudden change even between positions at rest, which
            are then less exact. They always do while the dancer travels.
        is_plain: Whether nothing is added to what is written: no accompaniment of any kind, no
            swing of the arms, and no rounding of the corners between movements.
    """

    turnout: float = 5.0
    rounding: tuple[float, float] = (10.0, 10.0)
    curl: tuple[float, float] = (0.0, 0.0)
    rounds_signed_arms: bool = False
    elbow_drop: float = 60.0
    palm: float = 0.0
    soft_knee: float = 5.0
    slack_foot: float = 24.0
    step_length: float = 1.0
    accompaniment: float = 1.0
    square_turns: float = 0.3
    gaze: float = 1.0
    epaulement: float = 0.0
    overlap: float = 1.0
    breath: float = 1.0
    shoulders: float = 1.0
    inertia: float = 1.0
    is_plain: bool = False

    @property
    def is_accompanied(self) -> bool:
        """Whether the unwritten body takes any part."""
        return self != self.unaccompanied() and not self.is_plain

    @property
    def shoulder_rhythm(self) -> float:
        """How far the collar bones do go with the arms."""
        return self.shoulders if self.is_accompanied else 0.0

    def for_signed_arms(self) -> "Style":
        """Returns the style as it applies to an arm that has a Benesh sign."""
        return self if self.rounds_signed_arms else self._replace(rounding=(0.0, 0.0))

    def unaccompanied(self) -> "Style":
        """Returns the same way of holding the body, with nothing unwritten taking part."""
        return self._replace(
            accompaniment=0, gaze=0, epaulement=0, overlap=0, breath=0, shoulders=0
        )

    def rounded(self, outward: float) -> tuple[float, float]:
        """Returns the flexion of the elbow and of the wrist, in radians.

        `outward` is the component of the arm's unit direction toward its own side.
        """
        inboard = min(max(1 - outward / OPEN_ARM, 0), 1)
        elbow = _interpolate(*self.rounding, inboard)
        wrist = _interpolate(*self.curl, inboard)
        return math.radians(elbow), math.radians(wrist)


def _interpolate(start: float, end: float, share: float) -> float:
    return start + share * (end - start)
