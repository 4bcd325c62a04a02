"""How a body makes up for its limbs: its arms swing and make room, and its trunk lends them range.

`guide` applies these in the order in which they stand here. The pelvis and the chest come before
the body is balanced over its supports, and the arms come after, when the legs are known.
"""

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
from .limbs.links import Links
from .plan import Plan
from .trunk.trunk import TrunkFrames

# A hip goes only so far. Past a free angle, the pelvis goes with the thigh by a share of the rest.
_FREE_EXTENSION = np.radians(35)
_EXTENSION_SHARE = 0.6
_MAX_FOLLOWED_EXTENSION = np.radians(70)
_FREE_ABDUCTION = np.radians(60)
_ABDUCTION_SHARE = 0.3

# The hips turn into a crossing step by up to this angle, smoothed over this many seconds.
_MAX_CROSSING_TURN = np.radians(30)
_CROSSING_SMOOTHING = 0.7
# The turn eases in as the ankles cross over this range, in lengths of the leg, after a dead zone
# of this share of it.
_CROSSING_RANGE = 0.2
_CROSSING_DEAD_ZONE = 0.4

# The chest turns after an arm by up to this angle, smoothed over this many seconds.
_MAX_CHEST_TURN = np.radians(38)
_CHEST_TURN_SMOOTHING = 0.5
_CHEST_TURN_ROUNDING = 0.15  # It eases into that angle over this many seconds.
# The neck goes with this share of that, half way between the shoulders and the unmoved head.
_NECK_SHARE = 0.5
# The chest turns far enough to leave a shoulder this angle short of its limit.
_SHOULDER_MARGIN = np.radians(2)
# An arm's azimuth is counted from this angle inward of ahead, which is where no arm can point.
_AZIMUTH_WRAP = 0.7 * np.pi
# Overhead, an arm has hardly any azimuth. The help fades out over this many radians of elevation
# from straight down, and is gone at that many.
_OVERHEAD_FADE = 0.4
_OVERHEAD_ELEVATION = 2.85

# An arm swings by this share of the opposite leg's swing, levelling off toward so many radians.
_ARM_SWING_SHARE = 0.55
_MAX_ARM_SWING = 0.3
_ARM_SWING_SMOOTHING = 0.3  # seconds

# A hanging arm opens by this share of the opening of the thigh beside it.
_WIDENING_SHARE = 0.42
_WIDENING_SMOOTHING = 0.5  # seconds
# It hangs fully within this many radians of straight down, and not at all from twice as many.
_HANGING_ANGLE = 0.45
# It also comes forward, by `ease(opening / range - offset)`: from 0.24 to 0.39 radians of opening.
_FORWARD_RANGE = 0.15
_FORWARD_OFFSET = 1.6


def pelvis_yield(
    dancer: Dancer,
    frames: TrunkFrames,
    legs: list[Links],
    stays: dict[str, SupportTrack],
    yaws: Floats,
) -> Floats:
    """Return (N, 3): the turn, tilt and bend, in radians, by which the pelvis goes with the legs.

    It tilts and bends for a high gesture, and turns for a crossing step. `legs` are the gestures,
    and `yaws` is the dancer's facing.
    """
    front_to_pelvis = transposed(frames.pelvis) @ frames.front
    angles = np.zeros((len(yaws), 3))
    for leg, links in zip(dancer.legs, legs, strict=True):
        thigh = -(front_to_pelvis @ links.upper)[:, :, 1]
        tilt, bend = _yield_to_thigh(leg, thigh)
        angles[:, 1] += tilt
        angles[:, 2] += bend
    angles[:, 0] = _crossing_turn(dancer, stays, yaws)
    return angles


def _yield_to_thigh(leg: Limb, thigh: Floats) -> tuple[Floats, Floats]:
    """Return the pelvis's tilt and bend, for a thigh that has these directions in its frame."""
    x, y, z = thigh.T
    elevation = np.arccos((-y).clip(-1, 1))
    level_length = np.hypot(x, z) + 1e-9
    backward = (-z / level_length).clip(0)
    outward = (leg.side * x / level_length).clip(0)
    extension = (elevation - _FREE_EXTENSION).clip(0, _MAX_FOLLOWED_EXTENSION)
    abduction = (elevation - _FREE_ABDUCTION).clip(0)
    tilt = -leg.side * _ABDUCTION_SHARE * outward * abduction
    bend = _EXTENSION_SHARE * backward * extension
    return tilt, bend


def _ankles(dancer: Dancer, track: SupportTrack) -> Floats:
    """Return (N, 3): the floor under a standing foot's ankle, which goes forward as it rises."""
    foot = dancer.feet[0]
    tip_to_ankle = foot.ankle(*foot.standing(0 * track.rises, track.rises))[:, 2:]
    ankles: Floats = track.places + tip_to_ankle * heading(track.yaws)
    return ankles


def _crossing_turn(dancer: Dancer, stays: dict[str, SupportTrack], yaws: Floats) -> Floats:
    """Return (N,): the angle by which the hips turn right, as one leg steps across the other."""
    left, right = (stays[foot] for foot in FEET)
    left_to_right = _ankles(dancer, right) - _ankles(dancer, left)
    right_ahead = dot(left_to_right, heading(yaws))
    crossed_by = -dot(left_to_right, heading(yaws + np.pi / 2))

    crossing = ease(crossed_by / (_CROSSING_RANGE * dancer.leg_length) - _CROSSING_DEAD_ZONE)
    crossing = np.where(left.down & right.down, crossing, 0.0)
    # The hip of the leg that is in front comes forward.
    turn = -_MAX_CROSSING_TURN * crossing * np.sign(right_ahead)
    return _signed_envelope(left.times, turn, _CROSSING_SMOOTHING)


def turn_chest(plan: Plan, times: Floats, poses: Poses) -> None:
    """Twist the spine after an arm that points farther behind or across than its shoulder allows.

    The poses are changed in place. The arms and the face go on pointing as they did.
    """
    dancer = plan.dancer
    chest = poses.turns[dancer.part("shldrs")]
    left_need, right_need = (
        _chest_turn_for(dancer, curves.limb, chest, poses) * curves.looseness(times)
        for curves in plan.arms
    )
    need = (left_need + right_need).clip(-_MAX_CHEST_TURN, _MAX_CHEST_TURN)
    if not need.any():
        return
    # An envelope overshoots a need that comes suddenly, which would twist the spine too far.
    turn = _signed_envelope(times, need, _CHEST_TURN_SMOOTHING)
    turn = smoothed(times, turn.clip(-_MAX_CHEST_TURN, _MAX_CHEST_TURN), _CHEST_TURN_ROUNDING)

    # The twist grows evenly from the pelvis to the shoulders.
    spine = dancer.rest.spine()
    shares = dict(zip(spine, np.linspace(0, 1, len(spine)), strict=True))
    shares[dancer.part("neck")] = _NECK_SHARE
    # The head and the arms take no share, but are placed again because their joints have moved.
    left_arm, right_arm = dancer.arms
    for part in [*dancer.trunk[1:], *left_arm.parts, *right_arm.parts]:
        twist = about(chest[:, :, 1], shares.get(part, 0.0) * turn)
        poses.place(part, twist @ poses.turns[part])


def _chest_turn_for(dancer: Dancer, arm: Limb, chest: Floats, poses: Poses) -> Floats:
    """Return (N,): the angle by which the chest must turn right to bring an arm within range."""
    limits = dancer.rest.limits.get(arm.parts[0])
    if not limits:
        return np.zeros(len(chest))
    least, greatest = np.radians(bounds_of(limits))
    max_extension = greatest[0] - _SHOULDER_MARGIN
    max_adduction = (-least[2] if arm.side > 0 else greatest[2]) - _SHOULDER_MARGIN

    # The elevation is from straight down, and the azimuth goes outward from straight ahead.
    x, y, z = apply(transposed(chest), -poses.turns[arm.parts[0]][:, :, 1]).T
    elevation = np.arccos((-y).clip(-1, 1)) + 1e-9
    azimuth = (np.arctan2(arm.side * x, z) + _AZIMUTH_WRAP) % (2 * np.pi) - _AZIMUTH_WRAP

    inmost = -_azimuth_allowed(max_adduction, elevation)
    hindmost = np.pi / 2 + _azimuth_allowed(max_extension, elevation)
    excess = azimuth - azimuth.clip(inmost, hindmost)
    below_head = ease((_OVERHEAD_ELEVATION - elevation) / _OVERHEAD_FADE)
    turn: Floats = arm.side * excess * below_head
    return turn


def _azimuth_allowed(limit: float, elevation: Floats) -> Floats:
    """Return how far round an arm can go toward a side on which its swing has this limit.

    The swing's component that way is `elevation * sin(azimuth)`. An arm whose elevation is within
    the limit can go all the way round, and gets infinity.
    """
    azimuth = np.arcsin((limit / elevation).clip(max=1))
    return np.where(elevation > limit, azimuth, np.inf)


def swing_arms(plan: Plan, rows: slice, poses: Poses, fronts: Floats) -> None:
    """Swing each arm that has had no goal forward with the opposite leg, in place.

    `fronts` is (N, 3, 3): the upright frame that has the dancer's facing.
    """
    weights = [weight[rows] for weight in plan.weights.arm_swing]
    if not any(weight.any() for weight in weights):
        return
    # A thigh's y axis runs up it, so the z of that axis is how far back the knee is.
    to_front = transposed(fronts)
    left_back, right_back = (
        (to_front @ poses.turns[leg.parts[0]])[:, 2, 1] for leg in plan.dancer.legs
    )
    stride = left_back - right_back
    swing = _MAX_ARM_SWING * np.tanh(_ARM_SWING_SHARE * stride / (2 * _MAX_ARM_SWING))
    swing = smoothed(plan.times[rows], swing, _ARM_SWING_SMOOTHING)

    rightward = unit(cross(Y, fronts[:, :, 2]))
    for arm, weight in zip(plan.dancer.arms, weights, strict=True):
        _rotate_arm(poses, arm, about(rightward, arm.side * swing * weight))


def widen_arms(plan: Plan, rows: slice, poses: Poses, fronts: Floats) -> None:
    """Open each hanging arm to make room for a thigh that opens, as in a plié, in place."""
    times = plan.times[rows]
    dancer = plan.dancer
    rightward = fronts[:, :, 0]
    forward = fronts[:, :, 2]
    for curves, leg, freedom in zip(plan.arms, dancer.legs, plan.weights.arm_freedom, strict=True):
        arm = curves.limb
        thigh = -poses.turns[leg.parts[0]][:, :, 1]
        upper_arm = -poses.turns[arm.parts[0]][:, :, 1]
        thigh_out = arm.side * dot(thigh, rightward)
        arm_out = arm.side * dot(upper_arm, rightward)

        opening = _WIDENING_SHARE * upper_envelope(times, thigh_out, _WIDENING_SMOOTHING)
        # An arm that is well out already has that much less to go.
        opening -= (arm_out - 2 * dancer.hanging_spread(arm)).clip(0, opening)
        elevation = np.arccos((-upper_arm[:, 1]).clip(-1, 1))
        hanging = ease(2 - elevation / _HANGING_ANGLE)
        opening *= hanging * freedom[rows] * curves.freedom_to_spread(times)
        if opening.any():
            _rotate_arm(poses, arm, about(forward, arm.side * opening))
            # The arm passes in front of a leg that is raised to the side.
            flexion = opening * ease(opening / _FORWARD_RANGE - _FORWARD_OFFSET)
            _rotate_arm(poses, arm, about(rightward, -flexion))


def _signed_envelope(times: Floats, values: Floats, width: float) -> Floats:
    """Return a smooth curve that covers both the positive and the negative peaks of the values."""
    return upper_envelope(times, values, width) - upper_envelope(times, -values, width)


def _rotate_arm(poses: Poses, arm: Limb, rotations: Floats) -> None:
    """Turn a whole arm about its shoulder, by (N, 3, 3) rotations in the room."""
    for part in arm.parts:
        poses.place(part, rotations @ poses.turns[part])
