"""The geometry of a foot on the floor: how it rises, rolls and pivots.

- A foot's place is that of the tip of its toes, which stays put as the heel comes up.
- Its rise runs from 0 (flat) through 1 (demi-pointe) to 2 (pointe).
- Its pitch is in radians: 0 is flat, pi / 2 is pointe, and a negative pitch lifts the toes.
- Its yaw is in radians to the right of +z.
- Lengths are in millimetres.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.arrays import Floats, times_one
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import X, Y, about, blended
from .segments import Poses, Segment

FLAT, DEMI, POINTE = 0, 1, 2
_RISES = (FLAT, DEMI, POINTE)

TOES_UP = np.radians(3)  # How far the toes lift for a turn on the heel.
HEEL_UP = np.radians(10)  # How far the heel lifts for a turn on the ball.
# The pitch on demi-pointe. A foot with no toes of its own cannot bend, and tips less far.
_DEMI_PITCH = np.radians(62)
_DEMI_PITCH_WITHOUT_TOES = np.radians(45)

# How far the ball is behind the tip, in lengths of the foot.
_BALL = 0.2
_BALL_WITHOUT_TOES = 0.03
# Pointing is taken to need at least this much more room than a flat foot does, in lengths of the
# foot. That keeps a division well away from zero.
_LEAST_POINTING_ROOM = 0.03
# A foot points by a linear and a cubic share of the room that it has. These are their weights.
_LINEAR_POINTING = 0.25
_CUBIC_POINTING = 0.75

# The sizes of the look-up tables.
_ROLL_PITCHES = 181  # One for each degree. The count is odd, so that the middle one is flat.
_PIVOT_RISES = 41


@dataclass(frozen=True, eq=False)
class Foot:
    """One foot of a figure, with its toes.

    Its methods take and give orientations `foot` and `toes`, each (poses, 3, 3), in a form that is
    the same for every figure: the identity is a foot on pointe that faces +z.

    Attributes:
        segments: All of the figure's segments.
        part: The index of the foot's own part.
        toes: The indices of the parts that are hinged to its front. There may be none.
        declared: The matrix for which `foot @ declared` is the orientation of the part itself. It
            allows for the way that the figure's script declared the foot.
    """

    segments: dict[int, Segment]
    part: int
    toes: list[int]
    declared: Floats

    @property
    def parts(self) -> list[int]:
        return [self.part, *self.toes]

    def standing(self, yaw: Floats, rise: Floats) -> tuple[Floats, Floats]:
        """Returns the orientations of the foot and of its toes, when it stands at this rise."""
        return self.pitched(yaw, *self.pitches(rise))

    def pitches(self, rise: Floats) -> tuple[Floats, Floats]:
        """Returns the pitches of the foot and of its toes. The toes stay flat up to demi-pointe."""
        demi_pitch = _DEMI_PITCH if self.toes else _DEMI_PITCH_WITHOUT_TOES
        foot = np.interp(rise, _RISES, [0, demi_pitch, np.pi / 2])
        toes = np.interp(rise, _RISES, [0, 0, np.pi / 2])
        return foot, toes

    def pitched(self, yaw: Floats, foot: Floats, toes: Floats) -> tuple[Floats, Floats]:
        """Returns the orientations of the foot and of its toes, given the pitch of each."""
        turn = about(Y, yaw)
        return turn @ about(X, foot - np.pi / 2), turn @ about(X, toes - np.pi / 2)

    def rolled(self, pitch: Floats) -> Floats:
        """Returns how far the tip moves forward as the foot rocks from flat, without slipping."""
        return np.interp(pitch, *self._roll_table)

    @cached_property
    def _roll_table(self) -> tuple[Floats, Floats]:
        """Pitches, and the tip's travel at each.

        A body that rolls turns about its point of contact, so d(travel) = height * d(pitch), where
        the height is the tip's above the floor. This is integrated by the trapezium rule.
        """
        pitches = np.linspace(-np.pi / 2, np.pi / 2, _ROLL_PITCHES)
        poses = self.alone(*self.pitched(0 * pitches, pitches, pitches))
        heights = self.tip(poses)[:, 1] - poses.lowest(self.parts)
        steps = np.diff(pitches) * (heights[1:] + heights[:-1]) / 2
        travel = np.append(0, np.cumsum(steps))
        return pitches, travel - travel[_ROLL_PITCHES // 2]

    def room_to_point(self, foot: Floats, toes: Floats, room: Floats) -> Floats:
        """Returns the share of the way from flat to these orientations that clears the floor.

        `room` is the height of the ankle above the floor. The answer is only approximate. Near
        pointe the foot's depth hardly depends on its pitch, so an exact fit would make it flick.
        """
        depth = -self.alone(foot, toes).lowest(self.parts)
        extra_depth = np.maximum(depth - self.flat_ankle[1], _LEAST_POINTING_ROOM * self.length)
        fit = (1 - (depth - room) / extra_depth).clip(0, 1)
        share: Floats = _LINEAR_POINTING * fit + _CUBIC_POINTING * fit**3
        return share

    def flattened(self, foot: Floats, toes: Floats, share: Floats) -> tuple[Floats, Floats]:
        """Returns the orientations that are `share` of the way from flat. The toes point last."""
        yaw = np.arctan2(-foot[:, 2, 0], foot[:, 0, 0])
        flat, _ = self.standing(yaw, 0 * share)
        return blended(flat, foot, share), blended(flat, toes, share**2)

    def place(self, poses: Poses, foot: Floats, toes: Floats) -> None:
        """Adds the foot and its toes to `poses`, in which the shin is already placed."""
        poses.place(self.part, times_one(foot, self.declared))
        self._place_toes(poses, toes)

    def alone(self, foot: Floats, toes: Floats) -> Poses:
        """Returns poses of only the foot and its toes, with the ankle at the origin."""
        turns = {self.part: times_one(foot, self.declared)}
        joints = {self.part: np.zeros((len(foot), 3))}
        poses = Poses(self.segments, turns, joints)
        self._place_toes(poses, toes)
        return poses

    def _place_toes(self, poses: Poses, toes: Floats) -> None:
        for toe in self.toes:
            poses.place(toe, times_one(toes, self.declared))

    def _on_pointe(self) -> Poses:
        upright = np.eye(3)[None]
        return self.alone(upright, upright)

    def tip(self, poses: Poses) -> Floats:
        """Returns the places of the tip of the toes, (poses, 3)."""
        return poses.point(*self._local_tip)

    def ankle(self, foot: Floats, toes: Floats) -> Floats:
        """Returns the ankle of a foot that rests on the floor, from the floor under its tip."""
        poses = self.alone(foot, toes)
        ankle = -self.tip(poses)
        ankle[:, 1] = np.maximum(-poses.lowest(self.parts), self._shin_overhang)
        return ankle

    def shape(self, yaw: float) -> Ellipsoids:
        """Returns the ellipsoids of the flat foot, with the ankle at the origin."""
        poses = self.alone(*self.standing(np.array([yaw]), np.zeros(1)))
        return poses.ellipsoids(self.parts).only(0)

    @cached_property
    def pointed(self) -> Floats:
        """The vector from the ankle to the tip of a pointed foot, on the axes of its shin."""
        tip: Floats = self.tip(self._on_pointe())[0]
        return tip

    @cached_property
    def length(self) -> float:
        """The length of the flat foot from heel to tip."""
        low, high = self.shape(0).bounds()
        return float(high[2] - low[2])

    @cached_property
    def flat_ankle(self) -> Floats:
        """The ankle of a flat foot that points along +z, from the floor under its tip."""
        flat = self.standing(np.zeros(1), np.zeros(1))
        ankle: Floats = self.ankle(*flat)[0]
        return ankle

    def bearing(self, rise: Floats) -> Floats:
        """Returns how far the centre of pressure is behind the tip.

        It is at mid-foot when the foot is flat, at the ball on demi-pointe, and at the tip on
        pointe.
        """
        ball = (_BALL if self.toes else _BALL_WITHOUT_TOES) * self.length
        return np.interp(rise, _RISES, [self._mid_foot, ball, 0])

    @cached_property
    def ball(self) -> float:
        """How far the ball of the foot is behind its tip."""
        return float(self.bearing(np.array(DEMI)))

    def pivot(self, rise: Floats) -> Floats:
        """Returns how far behind its tip the foot swivels.

        That is where it touches the floor, once its heel is at least HEEL_UP.
        """
        return np.interp(rise, *self._pivot_table)

    @cached_property
    def _pivot_table(self) -> tuple[Floats, Floats]:
        """Rises, and the pivot's distance behind the tip at each."""
        rises = np.linspace(FLAT, POINTE, _PIVOT_RISES)
        foot, toes = self.pitches(rises)
        poses = self.alone(*self.pitched(0 * rises, foot.clip(HEEL_UP), toes))
        pivots = self._contact_behind_tip(poses)
        if not self.toes:
            pivots = np.where(rises > DEMI, pivots, self.ball)
        return rises, pivots

    @cached_property
    def heel(self) -> float:
        """How far behind its tip the foot swivels when its toes are just off the floor."""
        pitch = np.full(1, -TOES_UP)
        poses = self.alone(*self.pitched(np.zeros(1), pitch, pitch))
        return float(self._contact_behind_tip(poses)[0])

    def _contact_behind_tip(self, poses: Poses) -> Floats:
        """Returns how far the lowest point is behind the tip, for poses that point along +z."""
        bottoms = poses.ellipsoids(self.parts).bottoms()
        lowest_ellipsoids = bottoms[..., 1].argmin(axis=1)
        contacts = bottoms[np.arange(len(bottoms)), lowest_ellipsoids]
        behind: Floats = (self.tip(poses) - contacts)[:, 2]
        return behind

    @cached_property
    def _mid_foot(self) -> float:
        """How far the centre of the foot's main ellipsoid is behind the tip."""
        return float(-self.flat_ankle[2] - self.shape(0).centres[0, 2])

    @cached_property
    def _shin_overhang(self) -> float:
        """How far an upright shin reaches below the ankle. On some figures it carries the heel."""
        foot = self.segments[self.part]
        shin = self.segments[foot.parent]
        return float(foot.joint[1] - shin.lowest(np.eye(3)[None])[0])

    @cached_property
    def _local_tip(self) -> tuple[int, Floats]:
        """The segment that reaches lowest on pointe, and the tip in that segment's local frame."""
        poses = self._on_pointe()
        part = min(self.parts, key=lambda part: poses.lowest([part])[0])
        shape = poses.ellipsoids([part])
        bottoms = shape.lowest()[0]
        x = self.shape(0).centres[0, 0]
        z = shape.centres[0, bottoms.argmin(), 2]
        from_joint = (x, bottoms.min(), z) - poses.joints[part][0]
        return part, from_joint @ self.declared
