"""What a body does unasked: its arms swing and make room, and its chest turns to help them."""

from collections.abc import Iterable

import numpy as np

from ...body.limits import bounds_of
from ...geometry.arrays import Floats, apply, cross, dot, transposed, unit
from ...geometry.rotations import Y, about
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.balance import heading
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Limb
from ..locomotion.supports import FEET, SupportTrack
from .plan import Plan

_ARM_SWING = 0.55  # against the opposite leg's
_MAKING_ROOM = 0.42  # by which a hanging arm opens, against the thigh beside it
_WIDE_CROSSING = 0.2  # of the ankles, in lengths of the leg
# Radians.
_WIDEST_SWING = 0.3
_MOST_HELP = np.radians(38)  # by which the chest turns
_MOST_CROSSING = np.radians(30)  # by which the hips turn
_SPARE = np.radians(2)  # that are left to a shoulder's limit


def swing_arms(plan: Plan, rows: slice, poses: Poses, fronts: Floats) -> None:
    """Each goes forward with the opposite leg."""
    if not any(each[rows].any() for each in plan.swinging):
        return
    unturn = transposed(fronts)
    left, right = ((unturn @ poses.turns[leg.parts[0]])[:, 2, 1] for leg in plan.dancer.legs)
    swing = _WIDEST_SWING * np.tanh(_ARM_SWING * (left - right) / (2 * _WIDEST_SWING))
    swing, axis = smoothed(plan.times[rows], swing, 0.3), unit(cross(Y, fronts[:, :, 2]))
    for arm, swinging in zip(plan.dancer.arms, plan.swinging, strict=True):
        _turn(poses, arm.parts, about(axis, arm.side * swing * swinging[rows]))


def widen_arms(plan: Plan, rows: slice, poses: Poses, fronts: Floats) -> None:
    """One that hangs makes room for a thigh that opens, as in a plié."""
    times, dancer = plan.times[rows], plan.dancer
    for curves, leg, is_free in zip(plan.arms, dancer.legs, plan.free_arms, strict=True):
        arm = curves.limb
        thigh, upper = (-poses.turns[limb.parts[0]][:, :, 1] for limb in (leg, arm))
        opening, wide = (arm.side * dot(each, fronts[:, :, 0]) for each in (thigh, upper))
        room = _MAKING_ROOM * upper_envelope(times, opening, 0.5)
        room -= (wide - 2 * dancer.hanging_spread(arm)).clip(0, room)
        hangs = ease(2 - np.arccos((-upper[:, 1]).clip(-1, 1)) / 0.45)
        room *= hangs * is_free[rows] * curves.ease_at(times)
        if room.any():
            _turn(poses, arm.parts, about(fronts[:, :, 2], arm.side * room))
            # It passes in front of a leg that is raised to the side.
            _turn(poses, arm.parts, about(fronts[:, :, 0], -room * ease(room / 0.15 - 1.6)))


def crossing_turn(dancer: Dancer, stays: dict[str, SupportTrack], facing: Floats) -> Floats:
    """The radians to the right by which the hips turn, as one leg steps across the other."""
    left, right = (stays[part] for part in FEET)
    to_ankle = dancer.feet[0].flat_ankle[2]
    apart = right.places - left.places + to_ankle * (heading(right.yaws) - heading(left.yaws))
    ahead, aside = (dot(apart, heading(facing + each)) for each in (0, np.pi / 2))
    crossing = ease(-aside / (_WIDE_CROSSING * dancer.leg_length) - 0.4) * (left.down & right.down)
    # The hip of the leg that is in front comes forward.
    needs = -_MOST_CROSSING * crossing * np.sign(ahead)
    return upper_envelope(left.times, needs, 0.7) - upper_envelope(left.times, -needs, 0.7)


def turn_chest(plan: Plan, times: Floats, poses: Poses) -> None:
    """After an arm that points farther behind, or farther across, than its shoulder lets it.

    The arms and the face go on pointing as they did.
    """
    dancer = plan.dancer
    chest = poses.turns[dancer.part("shldrs")]
    needs = np.sum(
        [
            _out_of_range(dancer, each.limb, chest, poses) * each.looseness.at(times)
            for each in plan.arms
        ],
        axis=0,
    ).clip(-_MOST_HELP, _MOST_HELP)
    if not needs.any():
        return
    help_ = upper_envelope(times, needs, 0.5) - upper_envelope(times, -needs, 0.5)
    spine, up = dancer.rest.spine()[1:], chest[:, :, 1]
    shares = dict(zip(spine, np.linspace(0, 1, len(spine) + 1)[1:], strict=True))
    shares[dancer.part("neck")] = 0.5
    for part in [*dancer.trunk[1:], *(part for arm in dancer.arms for part in arm.parts)]:
        poses.place(part, about(up, shares.get(part, 0.0) * help_) @ poses.turns[part])


def _out_of_range(dancer: Dancer, arm: Limb, chest: Floats, poses: Poses) -> Floats:
    """The radians to the right by which the chest must turn, to bring that arm in range."""
    if not (limits := dancer.rest.limits.get(arm.parts[0])):
        return np.zeros(len(chest))
    least, most = np.radians(bounds_of(limits))
    behind, across = most[0] - _SPARE, (-least[2] if arm.side > 0 else most[2]) - _SPARE
    x, y, z = apply(transposed(chest), -poses.turns[arm.parts[0]][:, :, 1]).T
    raised = np.arccos((-y).clip(-1, 1)) + 1e-9
    # It is measured outward from ahead. The count begins where no arm can point.
    azimuth = (np.arctan2(arm.side * x, z) + 0.7 * np.pi) % (2 * np.pi) - 0.7 * np.pi
    inmost = np.where(raised > across, -np.arcsin((across / raised).clip(max=1)), -np.inf)
    hindmost = np.where(raised > behind, np.arcsin((behind / raised).clip(max=1)), np.inf)
    excess = azimuth - azimuth.clip(inmost, np.pi / 2 + hindmost)
    # Overhead, an arm has hardly any azimuth.
    result: Floats = arm.side * excess * ease((2.85 - raised) / 0.4)
    return result


def _turn(poses: Poses, parts: Iterable[int], turns: Floats) -> None:
    for part in parts:
        poses.place(part, turns @ poses.turns[part])
