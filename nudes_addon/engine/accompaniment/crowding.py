"""Where the written arms leave the trunk no room to move.

An arm arrives where it is written, however the trunk turns under it. So the trunk may turn after an
arm that lies across it or is raised behind, but it must not turn against that arm.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, apply, transposed, unit
from ...motion.easing import ease
from ...motion.filters import upper_envelope
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses

# These are components of an arm's unit direction.
_ACROSS = 0.45  # With so much inward, it begins to cross the body,
_CLEAR = 0.6  # unless it has so much forward.
_BEHIND = 0.2  # With so much backward, and none downward, it is raised behind.

_EASING_TIME = 0.6  # Seconds over which the trunk makes way for such an arm.
_ROUNDING = 2.0  # Degrees over which a turn that is free goes over into one that is not.


class Crowding(NamedTuple):
    """By sample, how much of each turn is ruled out, from 0 to 1.

    Attributes:
        positive: (N, 3), for the trunk's forward bend, twist and side bend in their positive sense.
        negative: The same for the other sense.
        hugging: (N, 1): 1 while an arm is so close to the body that it cannot trail either.
    """

    positive: Floats
    negative: Floats
    hugging: Floats

    @classmethod
    def of(cls, dancer: Dancer, times: Floats, written: Poses) -> "Crowding":
        left, right = (_ArmPlace.of(dancer, side, written) for side in (0, 1))
        folded = np.minimum(left.crossing, right.crossing)
        behind = np.maximum(left.behind, right.behind)
        lying = np.maximum(left.lying, right.lying)
        # An arm that lies across the back has no slack at all.
        wrapped = np.maximum(left.wrapped, right.wrapped)
        needs = [
            behind,
            np.max([right.lying, left.behind, folded], axis=0),
            folded,
            np.max([left.lying, right.behind, folded], axis=0),
            np.maximum(folded, behind),
            np.max([lying, folded, behind], axis=0),
        ]
        bowing, to_right, arching, to_left, aside, hugging = (
            upper_envelope(times, np.maximum(need, wrapped), _EASING_TIME).clip(max=1)
            for need in needs
        )
        positive = np.column_stack([bowing, to_right, aside])
        negative = np.column_stack([arching, to_left, aside])
        return cls(positive, negative, hugging[:, None])

    def allowed(self, angles: Floats) -> Floats:
        """Returns what there is room for of these degrees of the trunk, (N, 3)."""
        is_positive = ease(angles / (2 * _ROUNDING) + 0.5)
        ruled_out = self.negative + is_positive * (self.positive - self.negative)
        allowed: Floats = angles * (1 - ruled_out)
        return allowed


class _ArmPlace(NamedTuple):
    """How far one arm is in each awkward place, (N,) from 0 to 1."""

    lying: Floats  # It lies across the trunk.
    crossing: Floats  # It points to the other side, at any distance from the trunk.
    wrapped: Floats  # It does so behind the back.
    behind: Floats  # It is raised behind, at the end of its shoulder's range.

    @classmethod
    def of(cls, dancer: Dancer, side: int, written: Poses) -> "_ArmPlace":
        arm = dancer.arms[side]
        shoulder, _, wrist = (written.joints[part] for part in arm.parts)
        into_chest = transposed(written.turns[dancer.part("shldrs")])
        x, y, z = unit(apply(into_chest, wrist - shoulder)).T
        inward = -arm.side * x / _ACROSS
        return cls(
            lying=ease(inward - 1) * ease(2 - 2 * np.abs(z) / _CLEAR),
            crossing=ease(2 * inward - 1),
            wrapped=ease(2 * inward) * ease(-z / _BEHIND + 0.5),
            behind=ease(-z / _BEHIND - 1) * ease(y / _BEHIND + 1.5),
        )
