"""A humanoid skeleton's movement, by role."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Floats, cross, dot, length, times_one, unit
from ...geometry.rotations import X, Y, Z

NEEDED = (*ARMS["l"], *ARMS["r"], *LEGS["l"], *LEGS["r"], "pelvis", "chest", "head")
_LEAP = 0.15  # lengths of the leg from one sample to the next, which no joint truly makes
_POSED_SAMPLES, _POSED_SECONDS = 8, 0.3  # an opening pose is over within both
# Cosines. In a standing body the trunk and the shoulders are square, and the legs hang.
_SQUARE, _HANGING = np.cos(np.radians([20, 40]))
_ALONG_AN_AXIS = np.cos(np.radians(8))


@dataclass(frozen=True, eq=False)
class Take:
    """By role or landmark. It is on NUDES axes, but in any units and any way up."""

    seconds: Floats
    joints: dict[str, Floats]  # by sample
    turns: dict[str, Floats]  # by sample: how far its bone has turned from the zero pose
    resting: dict[str, Floats]  # where its joint is in the zero pose

    @cached_property
    def leg_length(self) -> float:
        links = length(np.diff([self.joints[role] for role in LEGS["l"]], axis=0))
        return float(np.median(links, axis=1).sum())

    @property
    def posed_samples(self) -> int:
        """How many there are before the movement: converters put a T-pose there."""
        opening = [each[:_POSED_SAMPLES] for each in self.joints.values()]
        moves = length(np.diff(opening, axis=1)).max(axis=0)
        is_leap = moves > max(_LEAP * self.leg_length, 5 * moves[-1:].sum())
        is_early = self.seconds[1:_POSED_SAMPLES] < _POSED_SECONDS
        return int(np.flatnonzero(is_leap & is_early).max(initial=-1)) + 1

    def only(self, samples: Any) -> "Take":
        joints = {role: each[samples] for role, each in self.joints.items()}
        turns = {role: each[samples] for role, each in self.turns.items()}
        seconds = self.seconds[samples]
        return replace(self, seconds=seconds - seconds[0], joints=joints, turns=turns)

    def turned(self, turn: Floats) -> "Take":
        """The movement as a whole. The zero pose stays as it is."""
        joints = {role: each @ turn.T for role, each in self.joints.items()}
        turns = {role: turn @ each for role, each in self.turns.items()}
        return replace(self, joints=joints, turns=turns)

    def zero_pose(self) -> "Take":
        """As a take of one sample."""
        joints = {role: each[None] for role, each in self.resting.items()}
        return Take(np.zeros(1), joints, dict.fromkeys(joints, np.eye(3)[None]), self.resting)

    def standing_at_zero(self) -> "Take":
        """The same movement, with its opening pose for a zero pose if only that one stands."""
        opening = {role: each[0] for role, each in self.joints.items()}
        if standing_frame(self.resting) is not None or standing_frame(opening) is None:
            return self
        turns = {role: times_one(each, each[0].T) for role, each in self.turns.items()}
        return replace(self, turns=turns, resting=opening)


def middle(joints: dict[str, Floats], part: str) -> Floats:
    """Halfway between the joints of a left and a right part."""
    return (joints["l" + part] + joints["r" + part]) / 2


def across(joints: dict[str, Floats], part: str) -> Floats:
    """The direction from the joint of a left part to that of the right."""
    return unit(joints["r" + part] - joints["l" + part])


def frame_of(up: Floats, right: Floats) -> Floats:
    """Rotations whose columns are right, up and forward. `right` gives way to be square."""
    up = unit(up)
    up = np.where(length(up)[..., None] > 0.5, up, Y)
    forward = cross(right, up)
    for spare in (X, Z):  # where the two are in line, any frame will do
        forward = np.where(length(forward)[..., None] > 1e-9, forward, cross(spare, up))
    forward = unit(forward)
    return np.stack([cross(up, forward), up, forward], axis=-1)


def nearest_axis(direction: Floats) -> Floats:
    axis = int(np.abs(direction).argmax())
    nearest: Floats = np.eye(3)[axis] * np.copysign(1, direction[axis])
    return nearest


def standing_frame(joints: dict[str, Floats]) -> Floats | None:
    """The right, up and forward of a pose, if it is a standing body, whatever its arms do."""
    up = unit(joints["head"] - middle(joints, "foot"))
    if up @ nearest_axis(up) > _ALONG_AN_AXIS:  # its maker meant it to be upright
        up = nearest_axis(up)
    frame = frame_of(up, across(joints, "thigh"))
    trunk = unit(joints["head"] - middle(joints, "thigh"))
    lines = np.array([trunk, across(joints, "thigh"), across(joints, "uarm")])
    is_square = dot(lines, frame.T[[1, 0, 0]]).min() > _SQUARE
    legs = unit(np.array([joints[hip] - joints[ankle] for hip, _, ankle in LEGS.values()]))
    return frame if is_square and (legs @ up).min() > _HANGING else None
