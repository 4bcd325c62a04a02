"""The collision rules that let a dancer's closed legs press together, as flesh does."""

from itertools import product

import numpy as np

from ...motion.motion import CollisionRule
from ...motion.poses.dancer import Dancer
from ..locomotion.foot_clearance import ALLOWED_OVERLAP

# Closed thighs, and closed calves, give by these shares of their radius.
_THIGH_GIVE = 0.7
_CALF_GIVE = 0.2
# A rule that starts on this frame is in force for the whole dance.
FROM_THE_START = -1e6


def pressing(dancer: Dancer, parts: list[int]) -> list[CollisionRule]:
    """Return the rules that let one dancer's thighs, calves and heels press together."""
    radii = np.abs(dancer.rest.figure.semi_axes).min(axis=1)
    left_leg, right_leg = dancer.legs
    rules = []
    for link, give in enumerate((_THIGH_GIVE, _CALF_GIVE)):
        left = left_leg.parts[link]
        right = right_leg.parts[link]
        depth = float(give * radii[left])
        rules.append(CollisionRule(FROM_THE_START, parts[left], parts[right], True, depth))
    # The planner leaves closed feet where they are if they overlap by no more than this.
    left_heel, right_heel = (dancer.segments[foot.part].parts[1:] for foot in dancer.feet)
    depth = ALLOWED_OVERLAP * dancer.feet[0].length
    for left, right in product(left_heel, right_heel):
        rules.append(CollisionRule(FROM_THE_START, parts[left], parts[right], True, depth))
    return rules
