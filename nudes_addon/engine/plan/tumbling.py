"""Turns of the body as one piece: somersaults, cartwheels, and spins on the floor."""

import numpy as np

from ...choreography.goals import Revolution
from ...choreography.spans import Span
from ...geometry.arrays import Floats, apply, cross, unit
from ...geometry.rotations import X, Y, about
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.balance import LEVEL
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Angles
from .curves.timing import rows_in, window

_GATHERING = 0.3  # the share of its time in which the body takes its shape, and leaves it
_JOINED = 0.05  # seconds


def tumble(
    dancer: Dancer, posture: Posture, times: Floats, front: Floats, tumbles: list[Revolution]
) -> None:
    """In place. All that follows is moved on by as far as it has rolled."""
    travel = np.zeros((len(times), 3))
    for given in tumbles:
        rows = rows_in(times, *given.span[:2])
        if rows.stop - rows.start > 2:
            travel[rows] = _go_over(dancer, posture, rows, times[rows], front[rows], given)
    posture.origins += np.cumsum(travel, axis=0)


def spin(posture: Posture, angles: Floats) -> None:
    """In place. One who sits or kneels turns all of a piece, and all that follows is turned too."""
    if angles.any():
        turned, start = about(Y, angles), posture.origins[:1]
        steps = apply(turned, np.diff(posture.origins, axis=0, prepend=start))
        posture.origins = start + np.cumsum(steps, axis=0)
        posture.turns = turned[:, None] @ posture.turns


def _go_over(
    dancer: Dancer, posture: Posture, rows: slice, times: Floats, front: Floats, given: Revolution
) -> Floats:
    """Gives the way that it rolls in each sample."""
    assert given.axis is not None
    span, own = given.span, posture.only(rows)
    part, gathering = (times - span.start) / span.lasting, min(_GATHERING * span.lasting, 0.5)
    inner = Span(span.start + gathering, span.end - gathering)
    shaped = window(times, inner, gathering + 1e-6, gathering + 1e-6)[1]
    aloft, centres = own.ellipsoids().lowest().min(axis=1), own.centre_of_mass()
    is_flying = aloft.max() > 0.03 * dancer.leg_length
    own = own.toward(_shape(dancer, own.origins, front, abs(given.axis[0]) > 0.5), shaped)
    axis, angle = (
        apply(about(Y, front), -np.array(given.axis)),
        given.angle * ease((part - 0.08) / 0.84),
    )
    turns = about(axis, angle)
    own = Posture(own.rest, own.origins - own.centre_of_mass(), own.turns)
    own = Posture(own.rest, apply(turns, own.origins) + centres, turns[:, None] @ own.turns)
    depth = -own.ellipsoids().lowest().min(axis=1)
    edge = ease(np.minimum(part, 1 - part) / 0.1)
    if is_flying:
        own.origins[:, 1] += np.maximum(edge * upper_envelope(times, depth, 0.5), depth)
        posture.put(rows, own)
        return np.zeros((len(times), 3))
    own.origins[:, 1] += np.maximum(depth + edge * (smoothed(times, depth, 0.1) - depth), depth)
    posture.put(rows, own)
    # With no slip, it goes on by its height for each radian.
    heights = own.centre_of_mass()[:, 1] * (1 - 0.45 * (abs(given.axis[0]) < 0.5))
    steps: Floats = (np.gradient(angle) * heights)[:, None] * unit(cross(axis, Y) * LEVEL)
    return steps


def _shape(dancer: Dancer, origins: Floats, front: Floats, is_tuck: bool) -> Posture:
    """A tuck, or else a star."""
    poses, facing, ones = Poses(dancer.segments), about(Y, front), np.ones(len(front))
    for number, part in enumerate(dancer.trunk):
        poses.place(part, facing @ about(X, is_tuck * 1.9 * number / (len(dancer.trunk) - 1)))

    def angles(direction: Floats, swivel: float, bend: float) -> Angles:
        return Angles(np.outer(ones, unit(direction)), swivel * ones, bend * ones)

    for arm, leg, foot in zip(dancer.arms, dancer.legs, dancer.feet, strict=True):
        held = (
            angles(arm.sided(0.35, 0, 1), 0.9, 1.2)
            if is_tuck
            else angles(arm.sided(0.3, 1, 0.1), 1, 0.1)
        )
        dancer.place_arm(poses, arm, held, 0 * ones, 0 * ones)
        held = (
            angles(leg.sided(0.1, -0.6, 0.8), 0, 2.3)
            if is_tuck
            else angles(leg.sided(0.7, -1, 0), 0.3, 0.05)
        )
        pointed = dancer.place_leg(poses, leg, facing, held) @ about(X, -0.6)
        foot.place(poses, pointed, pointed)
    return Posture.of_poses(dancer.rest, poses, origins)
