"""Rests a dancer's hands on the barre by two-bone IK.

The hand lies palm down across the rail, a little ahead of the body, under a soft and lowered elbow.
It stays in its place while the body sways, and slides when the trunk or the feet go farther.
"""

from typing import NamedTuple

import numpy as np

from ...choreography.parts import Part
from ...geometry.arrays import Flags, Floats, apply, dot, length, transposed, unit
from ...geometry.rotations import Y
from ...motion.barre import RAIL_RADIUS, Rail
from ...motion.easing import ease
from ...motion.poses.two_bone_ik import Limb
from .barre import BarrePlan, holds_of
from .bodies import Body
from .contacts import blend_in
from .hands import palm_toward

# These are in lengths of the arm, from the shoulder to the wrist.
_AHEAD = 0.56  # The hand lies so far before a dancer who is side on to the barre.
_SWAY = 0.14  # The shoulder goes about this far along the rail before the hand slides after it.
_SOFT_REACH = 0.94  # The hand slides back toward the shoulder, to leave the wrist within this.
_FULL_REACH = 0.995
_LEAST_SLIDE_ROOM = 0.1  # At full reach, it still comes no nearer along the rail than this.
# A shoulder that is down at the rail has no room for a hand beside it. So the hand goes on ahead
# of it in a penché, and is left behind it, by the waist, in a cambré forward.
_PENCHE_AHEAD = 1.0
_CAMBRE_AHEAD = -0.55
_SLIDING_SHARE = 0.4  # Of the shoulder's travel beyond the sway.

# What lies on the rail is this far from the wrist, in lengths from there to the middle of the hand.
# It is the end of the palm as a rule, and the fingers at full reach.
_ON_PALM = 1.0
_ON_FINGERS = 1.75

# A right elbow points this way in the frame of the shoulders, and this much more toward the floor.
_POLE = (0.4, -0.8, -0.3)
_POLE_DROP = 0.5
# No shoulder could turn out so far in a cambré forward, so there it points behind the back.
_STOOPING_POLE = (0.2, -0.6, -0.8)
_LIFTED_ANKLE = (0.3, 0.6)  # A leg counts as lifted between these heights, in its lengths.
_STOOP = np.radians([15, 70])  # A stoop sets in between these pitches of the shoulders.
# An elbow that sinks below the rail must stay on the dancer's side of it. So it points this much
# away from the rail, fully when the shoulder is as low as the hand, and not at all from that many
# lengths of the arm above it.
_POLE_RETREAT = 0.9
_LOW_SHOULDER = 0.5
_FINGERS_ACROSS = 1.0  # The more steeply the forearm rises, the more the fingers cross the rail.
_FLEXION_SHARE = 0.8  # Of the wrist's bend that would lay the hand quite level.
_MAX_TWIST = np.radians(125)
_IK_ITERATIONS = 4


class _Stoop(NamedTuple):
    """How fully the trunk is bent forward, by sample: over both legs, and against a lifted one."""

    cambre: Floats
    penche: Floats


def rest_hands(barre: BarrePlan, body: Body, times: Floats, fronts: Floats) -> list[Floats]:
    """Take each arm to the barre where it should be there, changing the body in place.

    `fronts` is (N, 3, 3): the upright frame that has the dancer's facing.

    Returns:
        For each arm, (N,) how fully it is at the barre. It is 1 while the hand is on the rail.
    """
    engagements = []
    for arm, is_wanted in zip(body.dancer.arms, barre.is_wanted, strict=True):
        engaged = np.zeros(len(times))
        engagements.append(engaged)
        if not is_wanted.any():
            continue
        resting = body.only(slice(None))
        is_on = is_wanted & _lay_hand(barre, resting, arm, fronts)
        for on, rows, weights in holds_of(times, is_on):
            # On its way to the rail and from it, the arm is blended with its nearest pose there.
            # The rail itself may be out of all reach by then, as in a turn.
            nearest = np.arange(rows.start, rows.stop).clip(on.start, on.stop - 1)
            posed = Body(body.dancer, resting.poses.only(nearest))
            blend_in(body, posed, Part("hand", arm.side), rows, weights)
            engaged[rows] = np.maximum(engaged[rows], weights)
    return engagements


def _lay_hand(barre: BarrePlan, body: Body, arm: Limb, fronts: Floats) -> Flags:
    """Pose the arm with its hand on the rail in every sample. Return (N,): whether it reaches."""
    rail = barre.rail
    upper_arm, _, hand = arm.parts
    shape = body.dancer.segments[hand].shape
    palm = shape.centres[0]
    top = rail.height + RAIL_RADIUS + shape.semi_axes[0].min()
    shoulder = body.poses.joints[upper_arm]
    to_rail = np.outer(rail.offset - shoulder @ rail.across, rail.across)
    to_rail[:, 1] = top - shoulder[:, 1]

    arm_length = arm.lengths.sum()
    soft_reach = _SOFT_REACH * arm_length + _ON_PALM * length(palm)
    full_reach = _FULL_REACH * arm_length + _ON_FINGERS * length(palm)
    distance = length(to_rail)
    room = np.sqrt((soft_reach**2 - distance**2).clip((_LEAST_SLIDE_ROOM * arm_length) ** 2))
    stoop = _stoop_of(body, fronts)
    ahead = _hand_ahead(barre, body, arm, fronts, stoop)
    to_target = to_rail + np.outer(_softly_within(ahead, room), rail.along)

    stretch = ((length(to_target) - soft_reach) / (full_reach - soft_reach)).clip(0, 1)
    resting_points = np.outer(_ON_PALM + (_ON_FINGERS - _ON_PALM) * stretch, palm)
    lowness = ease(1 + to_rail[:, 1] / (_LOW_SHOULDER * arm_length))
    poles = _poles(rail, body, arm, stoop, lowness)
    fingers = _FINGERS_ACROSS * np.outer(lowness, rail.across)
    _reach(body, arm, to_target, resting_points, poles, fingers)
    is_reached: Flags = length(to_target) < full_reach
    return is_reached


def _hand_ahead(barre: BarrePlan, body: Body, arm: Limb, fronts: Floats, stoop: _Stoop) -> Floats:
    """Return (N,): how far along the rail the hand would like to be from its shoulder."""
    arm_length = arm.lengths.sum()
    facing_along = fronts[:, :, 2] @ barre.rail.along
    from_stance = body.poses.joints[arm.parts[0]] @ barre.rail.along - barre.stance
    sway = _softly_within(from_stance, np.array(_SWAY * arm_length))
    slide = _SLIDING_SHARE * (from_stance - sway)
    side_on = _AHEAD * arm_length * facing_along + slide - from_stance
    for weight, place in ((stoop.penche, _PENCHE_AHEAD), (stoop.cambre**2, _CAMBRE_AHEAD)):
        side_on += weight * (place * arm_length * facing_along - side_on)
    # A dancer who faces the barre has each hand straight before its shoulder.
    ahead: Floats = np.abs(facing_along) * side_on
    return ahead


def _stoop_of(body: Body, fronts: Floats) -> _Stoop:
    up = body.shoulders[:, :, 1]
    pitch = np.arctan2(dot(up, fronts[:, :, 2]), up[:, 1])
    stoop = _ramp(pitch, *_STOOP)
    ankles = [body.poses.joints[leg.parts[2]][:, 1] for leg in body.dancer.legs]
    is_leg_lifted = _ramp(np.max(ankles, axis=0) / body.dancer.leg_length, *_LIFTED_ANKLE)
    return _Stoop(stoop * (1 - is_leg_lifted), stoop * is_leg_lifted)


def _ramp(values: Floats, low: float, high: float) -> Floats:
    return ease((values - low) / (high - low))


def _softly_within(values: Floats, limits: Floats) -> Floats:
    """Return values that are all but unchanged while small, and level off at the limits."""
    limited: Floats = values / (1 + (values / limits) ** 6) ** (1 / 6)
    return limited


def _poles(rail: Rail, body: Body, arm: Limb, stoop: _Stoop, lowness: Floats) -> Floats:
    """Return (N, 3): the way that the elbow points, in the frame of the shoulders."""
    to_shoulders = transposed(body.shoulders)
    in_room = -_POLE_DROP * Y - _POLE_RETREAT * np.outer(lowness, rail.across)
    upright = arm.sided(*_POLE) + apply(to_shoulders, in_room)
    poles: Floats = upright + stoop.cambre[:, None] * (arm.sided(*_STOOPING_POLE) - upright)
    return poles


def _reach(
    body: Body, arm: Limb, to_target: Floats, points: Floats, pole: Floats, fingers: Floats
) -> None:
    """Pose the arm, palm down, so that (N, 3) points of the hand are so far from the shoulder.

    `fingers` is the way in the room that they go, if the forearm is upright.
    """
    hand = arm.parts[2]
    poses = body.poses
    to_shoulders = transposed(body.shoulders)
    down = -to_shoulders[:, :, 1]
    fingers = apply(to_shoulders, fingers)
    to_wrist = to_target - length(points)[:, None] * unit(to_target)
    for _ in range(_IK_ITERATIONS):
        chord = apply(to_shoulders, to_wrist)
        angles = arm.reaching(chord, arm.swivel_toward(unit(chord), pole))
        twist, flexion = palm_toward(arm, angles, down, fingers)
        twist = twist.clip(-_MAX_TWIST, _MAX_TWIST)
        body.dancer.place_arm(poses, arm, angles, twist, _FLEXION_SHARE * flexion)
        to_wrist = to_target - apply(poses.turns[hand], points)
