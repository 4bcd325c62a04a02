"""What a stave's signs ask of each limb, as arrays with a row for each frame.

Angles are in radians, and lengths in millimetres.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....geometry.arrays import Flags, Floats, Indices
from ....motion.poses.two_bone_ik import Angles

NO_TOUCH = -1  # It stands for the segment, in a frame that has no contact sign.


class Touches(NamedTuple):
    """Where a hand or a foot touches the body. Each row holds the fields of one Site.

    Attributes:
        segments: The segment that is touched, or NO_TOUCH, (frames,).
        points: The place in that segment's local frame, (frames, 3).
        normals: The unit vector from there toward the hand or the foot, (frames, 3).
    """

    segments: Indices
    points: Floats
    normals: Floats

    @classmethod
    def none(cls, count: int) -> "Touches":
        """Returns `count` frames in which nothing is touched."""
        return cls(np.full(count, NO_TOUCH), np.zeros((count, 3)), np.zeros((count, 3)))


class ArmKeys(NamedTuple):
    """One arm's pose in each frame, as `Dancer.place_arm` takes it.

    Attributes:
        angles: The arm's direction, swivel and bend, on the axes of the shoulders.
        twist: The hand's turn about the forearm.
        curl: The wrist's flexion toward the palm.
        touches: Where the hand touches the body.
    """

    angles: Angles
    twist: Floats
    curl: Floats
    touches: Touches


class LegKeys(NamedTuple):
    """One leg's pose in each frame. It is measured against the facing, and not against the pelvis.

    Attributes:
        angles: The leg's direction, swivel and bend. For a leg that bears weight, the swivel is
            the angle by which its knee points outward.
        bears_weight: Whether the leg is a support.
        ankles: The floor under a support's ankle, as forward + right * 1j from the middle of the
            stance. It is 0 unless both feet bear weight.
        yaw: The angle by which the foot points to the right.
        rise: From 0, flat, through 1, demi-pointe, to 2, pointe.
        on_floor: Whether the foot is written on the floor, with or without weight on it.
        height: The height of the foot's sign above the floor.
        flexed: Whether the foot is flexed.
        touches: Where the foot touches the other leg.
    """

    angles: Angles
    bears_weight: Flags
    ankles: NDArray[np.complex128]
    yaw: Floats
    rise: Floats
    on_floor: Flags
    height: Floats
    flexed: Flags
    touches: Touches
