"""Any humanoid skeleton's movement, as a figure makes it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Floats, cross, dot, length, transposed, unit
from ...geometry.rotations import X, Y, about, blended, shortest_turn
from ..balance import LEVEL
from ..dancer import Dancer
from ..limbs import Limb
from ..posture import Posture
from ..segments import Poses
from ..smoothing import blurred

NEEDED = (*ARMS["l"], *ARMS["r"], *LEGS["l"], *LEGS["r"], "pelvis", "chest", "head")
_LEAP = 0.15  # lengths of the leg from one sample to the next, which no joint truly makes
_POSED = 8  # samples
_LONGEST_FLIGHT = 1.2  # seconds


@dataclass(frozen=True, eq=False)
class Take:
    """By role. It is on NUDES axes, but in any units."""

    seconds: Floats
    joints: dict[str, Floats]  # by sample
    turns: dict[str, Floats]  # by sample: how far its bone has turned from rest, in the scene
    resting: dict[str, Floats]  # where its joint is at rest

    @property
    def leg_length(self) -> float:
        return float(length(np.diff([self.resting[role] for role in LEGS["l"]], axis=0)).sum())

    @property
    def posed_samples(self) -> int:
        """How many there are before the movement: converters put a T-pose there."""
        moves = length(np.diff([each[:_POSED] for each in self.joints.values()], axis=1)).max(
            axis=0
        )
        leaps = np.flatnonzero(moves > max(_LEAP * self.leg_length, 5 * moves[-1:].sum()))
        return int(leaps.max(initial=-1)) + 1

    def after(self, count: int) -> "Take":
        joints, turns = ({r: a[count:] for r, a in e.items()} for e in (self.joints, self.turns))
        seconds = self.seconds[count:] - self.seconds[count]
        return replace(self, seconds=seconds, joints=joints, turns=turns)

    def upright(self) -> "Take":
        """Files differ in which axis is up. It is the one that the head is most often along."""
        rise = (self.joints["head"] - self.joints["lfoot"]).mean(axis=0)
        axis = int(np.abs(rise).argmax())
        turn = shortest_turn(np.eye(3)[axis] * np.sign(rise[axis]), Y)
        joints = {role: each @ turn.T for role, each in self.joints.items()}
        return replace(self, joints=joints, turns={r: turn @ e for r, e in self.turns.items()})


def posture_of(take: Take, dancer: Dancer) -> Posture:
    """Its limbs point as the take's do, and it travels as far for the length of its legs."""
    rest, poses = take.resting, Poses(dancer.segments)
    right = unit(rest["rthigh"] - rest["lthigh"])
    up = rest["head"] - (rest["lfoot"] + rest["rfoot"]) / 2
    up = unit(up - (up @ right) * right)
    body = np.column_stack([right, up, cross(right, up)])
    turns = {role: each @ body for role, each in take.turns.items()}
    spine, top = dancer.rest.spine(), turns.get("shldrs", turns["chest"])
    chest = spine.index(dancer.part("chest"))
    for number, part in enumerate(spine):
        own = blended(turns["pelvis"], turns["chest"], min(number / chest, 1))
        poses.place(part, top if number > chest else own)
    poses.place(dancer.part("neck"), blended(top, turns["head"], 0.5))
    poses.place(dancer.part("head"), turns["head"])
    for side, arm, leg, foot in zip("lr", dancer.arms, dancer.legs, dancer.feet, strict=True):
        upper, bend, at_rest = _links(take, ARMS[side], arm, body)
        hand = transposed(upper @ about(X, -bend)) @ take.turns[f"{side}hand"] @ at_rest
        dancer.place_links(poses, arm, upper, bend, hand)
        upper, bend, _ = _links(take, LEGS[side], leg, body)
        for part, frame, own in zip(
            leg.parts, (upper, upper @ about(X, bend)), leg.alignments, strict=False
        ):
            poses.place(part, frame @ own)
        sole = turns[f"{side}foot"] @ about(X, -np.pi / 2)
        foot.place(poses, sole, sole)
    hips = (take.joints["lthigh"] + take.joints["rthigh"]) / 2 * dancer.leg_length / take.leg_length
    origins = hips - sum(poses.joints[leg.parts[0]] for leg in dancer.legs) / 2
    origins -= origins[0] * LEVEL
    lowest = origins[:, 1] + poses.lowest(poses.turns)
    origins[:, 1] -= np.minimum(_floor(take.seconds, lowest), lowest)
    return Posture.of_poses(dancer.rest, poses, origins)


def _links(
    take: Take, roles: tuple[str, ...], limb: Limb, body: Floats
) -> tuple[Floats, Floats, Floats]:
    """The upper link's frame and the bend, by sample; and the lower link's frame at rest."""
    upper, lower = unit(np.diff([take.joints[role] for role in roles], axis=0))
    resting = unit(np.diff([take.resting[role] for role in roles], axis=0))
    at_rest = body @ shortest_turn(-Y, resting @ body)
    # A limb that is all but straight has no plane of its own, and takes its bone's.
    across, own = limb.hinge.front * cross(upper, lower), take.turns[roles[0]] @ at_rest[0, :, 0]
    weight = (1 - length(across) / 0.25).clip(0)[:, None]
    is_backward = (dot(across, own) < 0) & (length(across) < 0.25)
    hinge = across * np.where(is_backward, -1, 1)[:, None] + 0.25 * weight * own
    hinge = unit(hinge - dot(hinge, upper)[:, None] * upper)
    bend = np.arctan2(dot(across, hinge), dot(upper, lower))
    return np.stack([hinge, -upper, cross(hinge, -upper)], axis=-1), bend, at_rest[1]


def _floor(seconds: Floats, lowest: Floats) -> Floats:
    """Under the lowest point. A recording's floor is seldom level, and is never at nought."""
    half = int(np.searchsorted(seconds, seconds[0] + _LONGEST_FLIGHT / 2))
    windows = sliding_window_view(
        np.pad(lowest, half, mode="reflect" if half < len(lowest) else "edge"), 2 * half + 1
    )
    return blurred(seconds, np.percentile(windows, 18, axis=1), _LONGEST_FLIGHT)
