"""Where each support is on a figure."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats, apply
from ....geometry.ellipsoids import Ellipsoids
from ....motion.poses.dancer import Dancer
from ...locomotion.supports import FEET
from .posing import flat_hand
from .shapes import CHEST, ELBOWS, HANDS, HEAD, HIPS, KNEES


class Footing(NamedTuple):
    """The anatomy of one support.

    Attributes:
        parts: The parts of which the lowest meets the floor.
        segment: The one that is said to touch the floor.
        part: The part whose `point` keeps its place. For the trunk, it is the one that rolls.
        offset: That point from the part's centre, on its own axes.
    """

    parts: list[int]
    segment: int
    part: int
    offset: Floats

    def point(self, shapes: Ellipsoids) -> Floats:
        """Returns the point's places (S, 3) among these shapes (S, P)."""
        return shapes.centres[:, self.part] + apply(shapes.orientations[:, self.part], self.offset)


@lru_cache(maxsize=8)
def footings_of(dancer: Dancer) -> dict[str, Footing]:
    def parts_of(*segments: int) -> list[int]:
        return [part for segment in segments for part in dancer.segments[segment].parts]

    def footing(segments: list[int], segment: int, from_joint: Floats) -> Footing:
        offset = from_joint - dancer.segments[segment].shape.centres[0]
        return Footing(parts_of(*segments), segments[0], segment, offset)

    joint = np.zeros(3)
    pelvis, chest, shoulders, head = map(dancer.part, ("pelvis", "chest", "shldrs", "head"))
    footings = {
        HIPS: Footing(
            parts_of(pelvis, *(leg.parts[0] for leg in dancer.legs)), pelvis, pelvis, joint
        ),
        CHEST: Footing(parts_of(chest, shoulders), chest, chest, joint),
        HEAD: Footing(parts_of(head), head, head, joint),
    }
    for side, (arm, leg, foot) in enumerate(
        zip(dancer.arms, dancer.legs, dancer.feet, strict=True)
    ):
        upper_arm, forearm, hand = arm.parts
        thigh, shin, _ = leg.parts
        toes = foot.parts[-1]
        standing = dancer.standing
        tip = (foot.tip(standing) - standing.joints[toes])[0] @ standing.turns[toes][0]
        flat = flat_hand(dancer, arm, np.zeros(1))
        palm = dancer.segments[hand].placed(joint[None], flat).bottoms()[0, 0] @ flat[0]
        footings[FEET[side]] = footing(foot.parts, toes, tip)
        footings[KNEES[side]] = footing([shin, thigh], shin, joint)
        footings[HANDS[side]] = footing([hand], hand, palm)
        footings[ELBOWS[side]] = footing([forearm, upper_arm], forearm, joint)
    return footings
