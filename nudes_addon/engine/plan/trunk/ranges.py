"""The trunk's ranges of motion, and how a joint that is at its limit gets help from the next."""

import numpy as np

from ....body.limits import joint_angles, turns_of
from ....choreography.model import Choreography
from ....choreography.spans import Span
from ....geometry.arrays import Floats
from ..agenda import Agenda
from ..curves.value_curve import ValueCurve

# Each range has the least joint angles and then the greatest, in degrees about x, y and z.
_PELVIS_RANGE = np.array([[-38.0, -90, -55], [115, 90, 55]])
SPINE_RANGE = np.array([[-48, -55, -38], [58, 55, 38]])
NECK_RANGE = np.array([[-60, -80, -42], [55, 80, 42]])

# The spine takes this share of its range alone, before the hips begin to help.
_EASY_SHARE = 0.75
# When the head bends or tilts past the neck's range, the spine makes up this share of the excess,
_SPINE_HELP = 0.7
# which is counted up to this many degrees.
_MAX_NECK_EXCESS = 30

# Over a standing leg, the pelvis has only this share of its range for raising that hip.
_STANDING_TILT_SHARE = 0.35
# It levels out for a step, from so many seconds before the footfall until so many after it.
_LEVELLING_BEFORE = 0.6
_LEVELLING_AFTER = 0.1


def hip_freedom(dance: Choreography, agenda: Agenda, side: int) -> ValueCurve:
    """Return how free one hip is to rise: 0 while its leg stands, and 1 while that gestures.

    It is always 1 if the pelvis has no goals.
    """
    placings = [(step.span, placing.part) for step in dance.steps for placing in step.placings]
    if not agenda.of(0, "pelvis", "torso"):
        return ValueCurve(1.0)

    changes = [(goal.span, 1.0) for goal in agenda.leg_gestures(side)]
    for span, part in placings:
        if part.side == side and not span.is_start:
            levelling = Span(span.start - _LEVELLING_BEFORE, span.start + _LEVELLING_AFTER)
            changes.append((levelling, 0.0))
    freedom = ValueCurve(0.0, is_plain=True)
    for span, value in sorted(changes, key=lambda change: change[0].end):
        freedom.move_to(value, span)
    return freedom


def pelvis_range(hip_freedoms: list[Floats]) -> Floats:
    """Return (2, N, 3): the least and the greatest joint angles of the pelvis in each sample."""
    limits = np.repeat(_PELVIS_RANGE[:, None], len(hip_freedoms[0]), axis=1)
    # The least tilt raises the left hip, and the greatest raises the right one.
    for bound, freedom in zip(limits, hip_freedoms, strict=True):
        bound[:, 2] *= _STANDING_TILT_SHARE + (1 - _STANDING_TILT_SHARE) * freedom.clip(0, 1)
    return limits


def clamped(rotations: Floats, limits: Floats) -> Floats:
    """Return the (N, 3, 3) rotations with their joint angles clipped to a range."""
    angles = joint_angles(rotations)
    allowed = angles.clip(*limits)
    return rotations if (angles == allowed).all() else turns_of(allowed)


def spine_excess(angles: Floats) -> Floats:
    """Return the part of these joint angles of the spine that it leaves to the hips.

    The spine's limits are soft. It takes all of an easy angle, and then less and less, along a
    tanh that never passes its range.
    """
    least, greatest = SPINE_RANGE
    easy = angles.clip(*_EASY_SHARE * SPINE_RANGE)
    headroom = (1 - _EASY_SHARE) * np.where(angles < 0, least, greatest)
    taken = easy + headroom * np.tanh((angles - easy) / headroom)
    excess: Floats = angles - taken
    return excess


def head_angles(written: Floats) -> tuple[Floats, Floats]:
    """Return the joint angles that the head reaches, and the part of them that the spine makes.

    Both are relative to the chest as it is written. The spine does not help the head to twist.
    """
    in_neck = written.clip(*NECK_RANGE)
    excess = (written - in_neck).clip(-_MAX_NECK_EXCESS, _MAX_NECK_EXCESS)
    in_spine = _SPINE_HELP * excess * (1, 0, 1)
    return in_neck + in_spine, in_spine
