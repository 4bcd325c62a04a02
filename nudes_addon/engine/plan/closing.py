"""Closes a partner's hold exactly, since the solver's smooth correction leaves millimetres."""

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.contact import distances
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from ..correction.demands import Gaps

_ITERATIONS = 2
_TOLERANCE = 1.0  # Millimetres. So much of a gap is left, and so a closed hold is not touched.
_MOST_CLOSING = 25.0  # A wider gap is one that the arms cannot close.


def close_hold(
    hands: list[tuple[Posture, Limb]], other: Posture, gaps: Gaps, weights: Floats
) -> None:
    """Moves the holding hand along the contact's normal, in place. Two hands each go half way.

    Args:
        hands: The posture and the arm of each hand that moves, with the holder's first.
        other: The posture of the dancer who is held.
        weights: How fully the contact is made, in each of the gaps' samples.
    """
    rows = np.arange(len(gaps.samples))
    for _ in range(_ITERATIONS):
        first = hands[0][0].only(gaps.samples).ellipsoids().only(rows, gaps.first)
        second = other.only(gaps.samples).ellipsoids().only(rows, gaps.second)
        found, normals = distances(first, second, np.inf, np.inf)
        misses = found - gaps.sizes
        closing = (misses - misses.clip(-_TOLERANCE, _TOLERANCE)).clip(
            -_MOST_CLOSING, _MOST_CLOSING
        )
        closing *= weights / len(hands)
        is_open = closing != 0
        if not is_open.any():
            return
        shifts = (closing[:, None] * normals)[is_open]
        for (posture, arm), sense in zip(hands, (1, -1), strict=False):
            moved = posture.only(gaps.samples[is_open])
            moved.move_end(arm, moved.joints()[:, arm.parts[2]] + sense * shifts)
            posture.put(gaps.samples[is_open], moved)
