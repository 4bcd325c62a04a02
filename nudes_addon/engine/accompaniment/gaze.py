"""Where the head looks when the score does not say."""

import numpy as np

from ...geometry.arrays import Floats, apply, length, transposed, unit
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from .leeway import delayed, posture_of
from .trunk import softly_within

_LEAD = 0.2  # Seconds by which the eyes go before the hand.
_ATTENTION_TIME = 1.2  # Seconds for which a gesture draws the eyes, half of them beforehand.
_NOTICED_SPEED = 0.5  # Arm lengths a second. A hand this quick has half of the attention.
_HANGING_HEIGHT = 0.25  # Arm lengths above its lowest. A hand below this is not looked at.
# Degrees for a hand that is a whole arm's length aside, or above the shoulder.
_TURN, _LIFT = 30.0, 10.0
_MOST = np.array([12.0, 26.0, 10.0])

_FAVOUR = 0.8  # How much more attention the leading side's hand has, and the other less.
_LEADING_FOOT = 0.06  # Leg lengths by which a foot is in front, in a closed position.

_CORNER = np.pi / 4
EPAULEMENT_LINE = np.array([0.0, 1.0, -0.25])  # For each degree that it turns, the head inclines.


def gaze_after_hands(dancer: Dancer, times: Floats, poses: Poses, lead: Floats) -> Floats:
    """Degrees for the neck, (N, 3). The head turns toward a hand that is about to move.

    Of two that move alike, it follows that on the side of the `lead`, from -1 (left) to 1.
    """
    into_chest = transposed(poses.turns[dancer.part("shldrs")])
    looks = np.zeros((len(times), 3))
    attention = np.full(len(times), _NOTICED_SPEED)
    for arm in dancer.arms:
        shoulder, _, wrist = (poses.joints[part] for part in arm.parts)
        hand = delayed(times, unit(apply(into_chest, wrist - shoulder)), -_LEAD)
        is_raised = ease((hand[:, 1] + 1) / _HANGING_HEIGHT)
        speed = length(np.gradient(hand, times, axis=0))
        interest = smoothed(times, speed * is_raised, _ATTENTION_TIME)
        interest *= 1 + _FAVOUR * arm.side * lead
        looks[:, 0] -= interest * _LIFT * hand[:, 1]
        looks[:, 1] += interest * _TURN * hand[:, 0]
        attention += interest
    return softly_within(smoothed(times, looks / attention[:, None], 2 * _LEAD), _MOST)


def leading_side(dancer: Dancer, times: Floats, sketch: Poses, fronts: Floats) -> Floats:
    """(N,), from -1 to 1: the side of the leg that is lifted, or else of the foot in front."""
    left, right = (sketch.joints[leg.parts[2]] for leg in dancer.legs)
    _, higher, ahead = apply(transposed(fronts), right - left).T / dancer.leg_length
    return posture_of(times, np.tanh((2 * higher + ahead) / _LEADING_FOOT))


def toward_audience(yaws: Floats) -> Floats:
    """(N,): 1 or -1 if the audience is half to the right or the left of a dancer, and else 0.

    In croisé, effacé and écarté the body faces a front corner. In all of them the head turns toward
    the audience, and inclines a little over the shoulder that is nearer to it.
    """
    wrapped = np.angle(np.exp(1j * yaws))
    cornerwise = 1 - ease(np.abs(np.abs(wrapped) - _CORNER) / _CORNER)
    side: Floats = -np.sign(wrapped) * cornerwise
    return side
