"""Somersaults and cartwheels in the air, which turn the body as one piece."""

from typing import NamedTuple

import numpy as np

from ...choreography.goals import Revolution
from ...choreography.spans import Span
from ...geometry.arrays import Floats, apply, unit
from ...geometry.rotations import X, Y, about
from ...motion.easing import ease
from ...motion.filters import upper_envelope
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Angles, Limb
from .curves.timing import rows_in, span_weights

# The body takes up its shape, and leaves it, in this share of a tumble or in so many seconds.
_SHAPING_SHARE = 0.3
_MAX_SHAPING_TIME = 0.5
# It starts to rotate after this share of the tumble, and rotates for that share of it.
_ROTATION_DELAY = 0.08
_ROTATION_SHARE = 0.84
# A tumble is a somersault if the x of its axis is larger than this, and otherwise a cartwheel.
_SOMERSAULT_AXIS_X = 0.5

# The lift that keeps the body out of the floor is smoothed over this many seconds,
_LIFT_SMOOTHING = 0.5
# except within this share of either end of the tumble, where it must be exact.
_EXACT_END_SHARE = 0.1
# The feet fall short of pointing by this many radians.
_FOOT_SLACK = 0.6


class _LimbShape(NamedTuple):
    """The pose of a right limb, in the terms of `two_bone_ik.Angles`."""

    direction: tuple[float, float, float]
    swivel: float
    bend: float

    def angles(self, limb: Limb, count: int) -> Angles:
        """Return the pose for this limb, held for `count` samples."""
        ones = np.ones(count)
        direction = unit(limb.sided(*self.direction))
        return Angles(np.outer(ones, direction), self.swivel * ones, self.bend * ones)


class _BodyShape(NamedTuple):
    """The pose that a body holds as it goes over."""

    curl: float  # The head is bowed forward from the pelvis by this many radians.
    arm: _LimbShape
    leg: _LimbShape


_TUCK = _BodyShape(
    curl=1.9,
    arm=_LimbShape((0.35, 0, 1), swivel=0.9, bend=1.2),
    leg=_LimbShape((0.1, -0.6, 0.8), swivel=0, bend=2.3),
)
_STAR = _BodyShape(
    curl=0.0,
    arm=_LimbShape((0.3, 1, 0.1), swivel=1, bend=0.1),
    leg=_LimbShape((0.7, -1, 0), swivel=0.3, bend=0.05),
)


def tumble(
    dancer: Dancer, posture: Posture, times: Floats, yaws: Floats, tumbles: list[Revolution]
) -> None:
    """Dance the tumbles over the posture, in place. `yaws` is (N,): the dancer's facing."""
    for goal in tumbles:
        rows = rows_in(times, goal.span.start, goal.span.end)
        if rows.stop - rows.start > 2:
            posture.put(rows, _tumbled(dancer, posture.only(rows), times[rows], yaws[rows], goal))


def _tumbled(
    dancer: Dancer, upright: Posture, times: Floats, yaws: Floats, goal: Revolution
) -> Posture:
    """Return the posture during one tumble."""
    assert goal.axis is not None
    phases = (times - goal.span.start) / goal.span.lasting
    sideways = abs(goal.axis[0])
    shape = _TUCK if sideways > _SOMERSAULT_AXIS_X else _STAR
    held = _shape_posture(dancer, shape, upright.origins, yaws)
    shaped = upright.toward(held, _shape_weights(times, goal.span))

    axes = apply(about(Y, yaws), -np.array(goal.axis))
    angles = goal.angle * ease((phases - _ROTATION_DELAY) / _ROTATION_SHARE)
    posture = _rotated_about_centre_of_mass(shaped, about(axes, angles), upright.centre_of_mass())
    _keep_above_floor(posture, times, phases)
    return posture


def _shape_weights(times: Floats, span: Span) -> Floats:
    """Return how fully the body has its tuck or its star, at times that are all within the span."""
    shaping_time = min(_SHAPING_SHARE * span.lasting, _MAX_SHAPING_TIME)
    held = Span(span.start + shaping_time, span.end - shaping_time)
    fade = shaping_time + 1e-6
    _, weights = span_weights(times, held, fade, fade)
    return weights


def _shape_posture(dancer: Dancer, shape: _BodyShape, origins: Floats, yaws: Floats) -> Posture:
    """Return the dancer holding this shape, with the pelvis upright at these places."""
    count = len(yaws)
    fronts = about(Y, yaws)
    poses = Poses(dancer.segments)
    for level, part in enumerate(dancer.trunk):
        bow = shape.curl * level / (len(dancer.trunk) - 1)
        poses.place(part, fronts @ about(X, bow))

    straight = np.zeros(count)
    for arm, leg, foot in zip(dancer.arms, dancer.legs, dancer.feet, strict=True):
        dancer.place_arm(poses, arm, shape.arm.angles(arm, count), straight, straight)
        shin = dancer.place_leg(poses, leg, fronts, shape.leg.angles(leg, count))
        sole = shin @ about(X, -_FOOT_SLACK)
        foot.place(poses, sole, sole)
    return Posture.of_poses(dancer.rest, poses, origins)


def _rotated_about_centre_of_mass(posture: Posture, rotations: Floats, centres: Floats) -> Posture:
    """Return the posture turned as one piece, with its centre of mass moved to these places."""
    centre_to_pelvis = posture.origins - posture.centre_of_mass()
    origins = apply(rotations, centre_to_pelvis) + centres
    return Posture(posture.rest, origins, rotations[:, None] @ posture.turns)


def _keep_above_floor(posture: Posture, times: Floats, phases: Floats) -> None:
    """Raise the body smoothly clear of the floor, in place."""
    depth = -posture.ellipsoids().lowest().min(axis=1)
    smoothness = ease(np.minimum(phases, 1 - phases) / _EXACT_END_SHARE)
    lift = smoothness * upper_envelope(times, depth, _LIFT_SMOOTHING)
    posture.origins[:, 1] += np.maximum(lift, depth)
