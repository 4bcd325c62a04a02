"""A humanoid's movement, measured as a watcher would see it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...body.kinematics import heads
from ...body.rest import Rest
from ...geometry.arrays import Flags, Floats, dot, length, unit
from ...geometry.rotations import Y, Z, about
from ...motion.motion import Motion
from .arrivals import Movement, movements
from .clock import Clock

UPSIDE_DOWN = -0.5  # the height of the pelvis's own y axis


@dataclass(frozen=True, eq=False)
class Body:
    """Its arrays are by sample, and its pairs are left, then right. Angles are in degrees."""

    motion: Motion  # of this figure alone
    rest: Rest  # with all the roles
    clock: Clock

    def part(self, role: str) -> int:
        return self.rest.roles.parts[role]

    def axes(self, role: str) -> Floats:
        """The columns are its right, its top and its front."""
        return self.motion.orientations[:, self.part(role)]

    def centre(self, role: str) -> Floats:
        return self.motion.centres[:, self.part(role)]

    def row(self, frame: float) -> int:
        frames = self.motion.frames
        return min(int(np.searchsorted(frames, frame - 1e-6)), len(frames) - 1)

    def movements(self, values: Floats, stops: Flags | None = None) -> list[Movement]:
        return movements(self.clock, self.motion.frames, values, stops)

    @cached_property
    def legs(self) -> Floats:
        """By side and sample: the hip, the knee and the ankle."""
        return self._joints(LEGS)

    @cached_property
    def arms(self) -> Floats:
        return self._joints(ARMS)

    def _joints(self, limbs: dict[str, tuple[str, str, str]]) -> Floats:
        motion = self.motion
        joints = heads(self.rest.tree, motion.offsets, motion.centres, motion.orientations)
        return np.array([joints[:, [self.part(role) for role in limbs[side]]] for side in "lr"])

    @cached_property
    def leg_length(self) -> float:
        return max(float(length(np.diff(self.legs[0, 0], axis=0)).sum()), 1e-6)

    @cached_property
    def knees(self) -> Floats:
        """By side, how far it is bent."""
        return bend_of(self.legs)

    @cached_property
    def toes(self) -> Floats:
        """By side, the way from the heel to the toes."""
        feet = [self.part(f"{side}foot") for side in "lr"]
        own = self.rest.orientations[feet].swapaxes(1, 2) @ Z
        return np.array([self.motion.orientations[:, feet[side]] @ own[side] for side in (0, 1)])

    @cached_property
    def heels(self) -> Floats:
        """By side, how far the foot is tipped forward from flat."""
        found: Floats = np.degrees(np.arcsin(-self.toes[..., 1].clip(-1, 1)))
        return found

    @cached_property
    def yaw(self) -> Floats:
        """The way that the pelvis faces, without its tilt. It counts on through whole turns."""
        axes, frames = self.axes("pelvis"), self.motion.frames
        twist = np.arctan2(axes[:, 0, 2] - axes[:, 2, 0], axes[:, 0, 0] + axes[:, 2, 2])
        known = axes[:, 1, 1] > UPSIDE_DOWN
        if not known.any():
            return np.zeros(len(frames))
        return np.degrees(np.interp(frames, frames[known], np.unwrap(twist[known])))

    @cached_property
    def front(self) -> Floats:
        """Upright axes that face as the dancer does."""
        return about(Y, np.radians(self.yaw))

    @cached_property
    def _lowest(self) -> Floats:
        return self.motion.ellipsoids().lowest()

    @cached_property
    def floor(self) -> float:
        """A script may keep its figure at any height."""
        lowest = self._lowest.min(axis=1)
        is_on_stage = (np.abs(lowest) < 0.02 * self.leg_length).mean() > 0.1
        return 0.0 if is_on_stage else float(np.percentile(lowest, 25))

    def clearance(self, parts: list[int] | slice = slice(None)) -> Floats:
        """Of the lowest of these over the floor, in lengths of the leg."""
        found: Floats = (self._lowest[:, parts].min(axis=1) - self.floor) / self.leg_length
        return found

    def branch(self, role: str) -> list[int]:
        return self.rest.tree.branch(self.part(role))

    @cached_property
    def soles(self) -> Floats:
        """By side, the foot's clearance."""
        return np.array([self.clearance(self.branch(f"{side}foot")) for side in "lr"])

    def speed(self, parts: list[int]) -> Floats:
        """Of the slowest of these, in lengths of the leg a second."""
        frames = self.motion.frames
        if len(frames) < 2:
            return np.zeros(1)
        strides = length(np.diff(self.motion.centres[:, parts], axis=0)).min(axis=1)
        speeds = strides / np.diff(frames) * self.clock.rate / self.leg_length
        found: Floats = np.minimum(np.append(speeds[0], speeds), np.append(speeds, speeds[-1]))
        return found

    def seen(self, vector: Floats, row: int) -> Floats:
        """Against the dancer's front, in lengths of the leg."""
        found: Floats = vector @ self.front[row] / self.leg_length
        return found


def bend_of(limbs: Floats) -> Floats:
    upper, lower = np.moveaxis(unit(np.diff(limbs, axis=-2)), -2, 0)
    found: Floats = np.degrees(np.arccos(dot(upper, lower).clip(-1, 1)))
    return found
