"""Lays a hand on a body, or joins two."""

import numpy as np

from ...geometry.arrays import Floats, apply, dot, length, transposed, unit
from ...geometry.rotations import Y, Z
from ...motion.easing import ease
from ...motion.poses.two_bone_ik import Angles, Limb
from .bodies import Body, Spot

_STRETCH = 0.97  # of an arm, at which two hands meet
_MOST_TWIST, _MOST_CURL = np.radians([135, 75])
_LEAST_TWIST = np.radians(-150)  # A whole turn is counted from here.
# The way that a right elbow points as a rule, and what raises it to rest on a partner's arm.
_DROPPED, _RAISING = (0.55, -0.8, -0.3), (0.25, 0.9, 0)
_RESTING_FINGERS = np.array([0, -0.5, 0.9])  # as on the hips


def palm_toward(
    arm: Limb, angles: Angles, palm: Floats, fingers: Floats = 0.05 * Y
) -> tuple[Floats, Floats]:
    """The twist and the curl that face the palm this way, against the shoulders.

    The more the palm faces along the forearm, the more the fingers go the way of `fingers`.
    """
    unturn = transposed(arm.frames(angles)[1])
    along = -apply(unturn, palm)[:, 1]
    x, _, z = apply(unturn, palm - fingers * along[:, None]).T
    twist = (np.arctan2(z, -arm.side * x) - _LEAST_TWIST) % (2 * np.pi) + _LEAST_TWIST
    return twist, (-np.arcsin(along.clip(-1, 1))).clip(-_MOST_CURL, _MOST_CURL)


class Hand:
    def __init__(self, body: Body, arm: Limb, wrapping: float = 0.0, is_over: bool = False) -> None:
        """`wrapping` is how far it closes round what it holds. Its arm may lie over another."""
        self.body, self.arm, self.wrapping, self.is_over = body, arm, wrapping, is_over
        self.shape = body.dancer.segments[arm.parts[2]].shape
        self.unturn = transposed(body.shoulders)
        self.base = body.poses.joints[arm.parts[0]]

    @property
    def centre(self) -> Floats:
        return self.body.poses.point(self.arm.parts[2], self.shape.centres[0])

    @property
    def reach(self) -> float:
        return float(_STRETCH * self.arm.lengths.sum() + 0.7 * length(self.shape.centres[0]))

    def lay(self, spot: Spot, gap: Floats, keeps_elbow: bool = False) -> None:
        """With its palm about this far off the spot. The solver makes that exact."""
        arm, poses = self.arm, self.body.poses
        goal = spot.point + (self.shape.semi_axes[0].min() + gap)[:, None] * spot.normal
        palm, pole = apply(self.unturn, -spot.normal), None
        if keeps_elbow:
            hinge = poses.turns[arm.parts[0]] @ arm.alignments[0, 0]
            line = poses.joints[arm.parts[2]] - self.base
            pole = apply(self.unturn, np.cross(hinge, line))
        vector = goal - self.base - length(self.shape.centres[0]) * unit(goal - self.base)
        for _ in range(3):
            self._place(apply(self.unturn, vector), palm, pole)
            vector = poses.joints[arm.parts[2]] - self.base + 0.9 * (goal - self.centre)

    def _place(self, vector: Floats, palm: Floats, pole: Floats | None) -> None:
        arm, fingers = self.arm, 0.3 * Y if pole is None else _RESTING_FINGERS
        if pole is None:
            # The elbow goes before the chest if the arm crosses it, and back if the arm hangs.
            x, y, z = unit(vector).T[..., None]
            pole = arm.sided(*_DROPPED) + self.is_over * ease(z / 0.6) * arm.sided(*_RAISING)
            pole += (2 * (-arm.side * x).clip(0) - 3 * ease(-4 * y - 2.8)) * Z
        angles = arm.reaching(vector, arm.swivel_toward(unit(vector), pole))
        twist, curl = palm_toward(arm, angles, palm, fingers)
        twist = np.unwrap(twist)
        twist = (twist - 2 * np.pi * np.round(np.median(twist) / (2 * np.pi))).clip(
            -_MOST_TWIST, _MOST_TWIST
        )
        curl = (0.9 * curl + self.wrapping).clip(-_MOST_CURL, _MOST_CURL)
        self.body.dancer.place_arm(self.body.poses, arm, angles, twist, curl)


def meeting_of(first: Hand, second: Hand) -> Spot:
    """Midway between them, and in reach of both. Its normal is that of the first's palm."""
    point, is_alone = (first.centre + second.centre) / 2, first.body is second.body
    if is_alone:  # hands that hang or are held wide meet before the body
        room, (_, up, ahead) = 0.5 * first.arm.lengths.sum(), first.unturn.swapaxes(0, 1)
        out = point - (first.base + second.base) / 2
        short = room * (1 - (dot(out, up) / room).clip(0, 1)) - dot(out, ahead)
        is_behind = np.median(dot(out, ahead)) < -0.3 * room
        point = point + (short.clip(0) * (not is_behind))[:, None] * ahead
    point[:, 1] = point[:, 1].clip(1.6 * length(first.shape.centres[0]))
    for hand in (first, second) * 4:
        point = (
            hand.base
            + (point - hand.base) * np.minimum(hand.reach / length(point - hand.base), 1)[:, None]
        )
    # The palms face as nearly across both forearms as they can. A raised forearm slopes up.
    outs = [(point - hand.base) / hand.reach for hand in (first, second)]
    lines = [unit(unit(out) + 0.5 * (out[:, 1:2] + 0.8).clip(0, 1) * Y) for out in outs]
    stiffness = sum(each[:, :, None] * each[:, None] for each in lines) + 0.25 * np.eye(3)
    wanted = unit(second.base - first.base) + 0.25 * Y * (not is_alone)
    return Spot(point, unit(np.linalg.solve(stiffness, wanted[..., None])[..., 0]))
