"""A foot on the floor. Its `rise` runs from 0 (flat) through 1 (demi-pointe) to 2 (pointe).

Its place is that of the tip of its toes, which stays put as it rises.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.arrays import Floats, times_one
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import X, Y, about, blended
from .segments import Poses, Segment

FLAT, DEMI, POINTE = 0, 1, 2
TOES_UP, HEEL_UP = np.radians([3, 10])  # for a turn on the heel, and for one on the ball
_DEMI_PITCH = np.radians(62)
_DEMI_PITCH_WITHOUT_TOES = np.radians(45)


@dataclass(frozen=True, eq=False)
class Foot:
    """Its orientations are those of a foot that was declared on pointe."""

    segments: dict[int, Segment]
    part: int
    toes: list[int]
    declared: Floats  # what follows such an orientation to give the part's own

    @property
    def parts(self) -> list[int]:
        return [self.part, *self.toes]

    def standing(self, yaw: Floats, rise: Floats) -> tuple[Floats, Floats]:
        """The orientations of the foot and of its toes."""
        return self.pitched(yaw, *self.pitches(rise))

    def pitches(self, rise: Floats) -> tuple[Floats, Floats]:
        """How far the foot and its toes are tipped forward from flat."""
        demi = _DEMI_PITCH if self.toes else _DEMI_PITCH_WITHOUT_TOES
        foot, toes = (np.interp(rise, range(3), [0, each, np.pi / 2]) for each in (demi, 0))
        return foot, toes

    def pitched(self, yaw: Floats, foot: Floats, toes: Floats) -> tuple[Floats, Floats]:
        turn = about(Y, yaw)
        return turn @ about(X, foot - np.pi / 2), turn @ about(X, toes - np.pi / 2)

    def rolled(self, pitch: Floats) -> Floats:
        """How far its tip moves on, when it rocks with no slip on its heel or on its toes."""
        return np.interp(pitch, *self._rolling)

    @cached_property
    def _rolling(self) -> tuple[Floats, Floats]:
        pitches = np.linspace(-np.pi / 2, np.pi / 2, 181)
        poses = self.alone(*self.pitched(0 * pitches, pitches, pitches))
        heights = self.tip(poses)[:, 1] - poses.lowest(self.parts)
        rolled = np.append(0, np.cumsum(np.diff(pitches) * (heights[1:] + heights[:-1]) / 2))
        return pitches, rolled - rolled[90]

    def room_to_point(self, foot: Floats, toes: Floats, room: Floats) -> Floats:
        """The share of the way from flat to these orientations that about fits under an ankle.

        Near pointe the ankle's height hardly depends on the foot's angle, so an exact fit would
        make the foot flick.
        """
        needed = -self.alone(foot, toes).lowest(self.parts)
        scope = np.maximum(needed - self.flat_ankle[1], 0.03 * self.length)
        fit = (1 - (needed - room) / scope).clip(0, 1)
        share: Floats = 0.25 * fit + 0.75 * fit**3
        return share

    def flattened(self, foot: Floats, toes: Floats, share: Floats) -> tuple[Floats, Floats]:
        """Only that share of the way from flat. The toes point last."""
        flat = self.standing(np.arctan2(-foot[:, 2, 0], foot[:, 0, 0]), 0 * share)[0]
        return blended(flat, foot, share), blended(flat, toes, share**2)

    def place(self, poses: Poses, foot: Floats, toes: Floats) -> None:
        poses.place(self.part, times_one(foot, self.declared))
        for toe in self.toes:
            poses.place(toe, times_one(toes, self.declared))

    def alone(self, foot: Floats, toes: Floats) -> Poses:
        """With the ankle at the origin."""
        turns = {self.part: times_one(foot, self.declared)}
        poses = Poses(self.segments, turns, {self.part: np.zeros((len(foot), 3))})
        for toe in self.toes:
            poses.place(toe, times_one(toes, self.declared))
        return poses

    def tip(self, poses: Poses) -> Floats:
        return poses.point(*self._tip)

    def ankle(self, foot: Floats, toes: Floats) -> Floats:
        """From the floor under the tip."""
        poses = self.alone(foot, toes)
        ankle = -self.tip(poses)
        ankle[:, 1] = np.maximum(-poses.lowest(self.parts), self._shin_end)
        return ankle

    def shape(self, yaw: float) -> Ellipsoids:
        """Flat, with the ankle at the origin."""
        shape = self.alone(*self.standing(np.array([yaw]), np.zeros(1))).ellipsoids(self.parts)
        return Ellipsoids(*(array[0] for array in shape))

    @cached_property
    def pointed(self) -> Floats:
        """From the ankle to the tip, on the axes of a shin that it is in line with."""
        tip: Floats = self.tip(self.alone(*np.tile(np.eye(3), (2, 1, 1, 1))))[0]
        return tip

    @cached_property
    def length(self) -> float:
        return float(np.ptp(self.shape(0).bounds(), axis=0)[2])

    @cached_property
    def flat_ankle(self) -> Floats:
        """Of a foot that points along z."""
        ankle: Floats = self.ankle(*self.standing(np.zeros(1), np.zeros(1)))[0]
        return ankle

    def bearing(self, rise: Floats) -> Floats:
        """How far behind the tip the weight falls: mid-foot, on the ball, or on the tip."""
        ball = 0.2 * self.length if self.toes else 0.03 * self.length
        return np.interp(rise, range(3), [self._middle, ball, 0])

    @cached_property
    def ball(self) -> float:
        """How far behind its tip it turns, unless it is on pointe."""
        return float(self.bearing(np.array(DEMI)))

    def pivot(self, rise: Floats) -> Floats:
        """How far behind its tip it turns: on what touches, when its heel is just off the floor."""
        return np.interp(rise, *self._pivots)

    @cached_property
    def _pivots(self) -> tuple[Floats, Floats]:
        rises = np.linspace(FLAT, POINTE, 41)
        foot, toes = self.pitches(rises)
        poses = self.alone(*self.pitched(0 * rises, foot.clip(HEEL_UP), toes))
        bottoms = poses.ellipsoids(self.parts).bottoms()
        lowest = bottoms[np.arange(len(rises)), bottoms[..., 1].argmin(axis=1)]
        pivots = (self.tip(poses) - lowest)[:, 2]
        return rises, pivots if self.toes else np.where(rises > DEMI, pivots, self.ball)

    @cached_property
    def heel(self) -> float:
        """How far behind its tip it turns with its toes just off the floor."""
        poses = self.alone(*self.pitched(np.zeros(1), *np.full((2, 1), -TOES_UP)))
        bottoms = poses.ellipsoids(self.parts).bottoms()[0]
        return float(self.tip(poses)[0, 2] - bottoms[bottoms[:, 1].argmin(), 2])

    @cached_property
    def _middle(self) -> float:
        return float(-self.flat_ankle[2] - self.shape(0).centres[0, 2])

    @cached_property
    def _shin_end(self) -> float:
        """How far below the ankle; on some figures the shin carries the heel."""
        own = self.segments[self.part]
        return float(own.joint[1] - self.segments[own.parent].lowest(np.eye(3)[None])[0])

    @cached_property
    def _tip(self) -> tuple[int, Floats]:
        """The segment that reaches farthest, and the place in it."""
        pointed = self.alone(*np.tile(np.eye(3), (2, 1, 1, 1)))
        part = min(self.parts, key=lambda part: pointed.lowest([part])[0])
        shape = pointed.ellipsoids([part])
        lowest = shape.lowest()[0]
        x, z = self.shape(0).centres[0, 0], shape.centres[0, lowest.argmin(), 2]
        return part, ((x, lowest.min(), z) - pointed.joints[part][0]) @ self.declared
