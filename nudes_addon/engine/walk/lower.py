"""Lowers a walk's footsteps, with what the trunk and the arms do at each of them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...choreography.goals import (
    BODY_AXES,
    Contraction,
    Direction,
    Facing,
    Goal,
    Revolution,
    vector_of,
)
from ...choreography.model import Choreography
from ...choreography.parts import Part
from ...choreography.spans import Span
from ...choreography.styles import Style
from ...choreography.supports import CURVE, Footprint, Turn
from ...choreography.tempo import SECONDS
from ...geometry.arrays import Floats
from ...geometry.rotations import X, Y, Z, about, trunk_turn
from ...motion.poses.balance import Ground
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ..dance import dance
from ..locomotion.supports import with_samples_at
from .gaits import Footsteps, Gait

_STYLE = Style(turnout=0, rounding=(12, 12), curl=(7, 7), elbow_drop=54, palm=9)
_SAMPLES = (48, 96)  # a second: in a walk, and in a run
# In steps, after a landing.
_SWING_LAGS = (0.04, -0.2)  # at which the arms and the hips have swung farthest; likewise
_ELBOW_LAG, _TILT_LAG = 0.08, 0.3  # after that, and after the landing itself
_FRONT_LAG = -0.15  # at which the body faces as the foot does
_KNEE_UP = 0.42  # the share of its swing by which a marching knee is up
_SHIN = 0.15  # radians by which the shin then hangs back


class Walk(NamedTuple):
    times: Floats
    posture: Posture
    footprints: list[Footprint]


def walk(
    dancer: Dancer, gait: Gait, steps: Footsteps, fps: float, ground: Ground | None = None
) -> Walk:
    """It has samples between the frames, enough for keys to keep the feet planted."""
    split = int(np.ceil(_SAMPLES[gait.is_run] / fps))
    times = np.arange(np.ceil(steps.duration * fps) * split + 1) / (fps * split)
    times = with_samples_at(times, np.array([each.span[:2] for each in steps.footprints]))
    # The engine's level floor goes through the origin.
    level = 0 * Y if ground else steps.footprints[0].place[1] * Y
    prints = [each._replace(place=vector_of(each.place - level)) for each in steps.footprints]
    dances = [choreography_of(gait, steps._replace(footprints=prints), ground)]
    posture = dance([dancer], dances, times, (), [None])[0].pieces[0].posture
    posture.origins += level
    return Walk(times, posture, steps.footprints)


def choreography_of(gait: Gait, steps: Footsteps, ground: Ground | None) -> Choreography:
    """In seconds."""
    bends = zip(_spans(steps, _FRONT_LAG)[1:], np.diff(steps.facings).tolist(), strict=True)
    return Choreography(
        SECONDS,
        _STYLE,
        front=float(steps.facings[0]),
        ground=ground,
        goals=[*_trunk(gait, steps), *_arms(gait, steps), *_knees(gait, steps)],
        footprints=steps.footprints,
        turns=[Turn(span, angle, CURVE) for span, angle in bends if abs(angle) > 1e-9],
    )


def _spans(steps: Footsteps, lag: float) -> list[Span]:
    """The starting position's, and then one that ends this many steps after each landing."""
    ends = [0.0, *(steps.times[1:] + lag * steps.period).tolist()]
    return [Span.at_start(), *(Span(*each) for each in pairwise(ends))]


def _held(gait: Gait, steps: Footsteps) -> Floats:
    """By landing. A slow gait is held from start to end; a runner stands as anyone does."""
    return np.abs(steps.strides).clip(0, 1) if gait.is_run else np.ones(len(steps.strides))


def _trunk(gait: Gait, steps: Footsteps) -> Iterator[Goal]:
    """The hips turn with the legs, the chest against them, and the face looks a step ahead."""
    (turn, tilt), leans = np.radians(gait.sway), np.radians(gait.lean) * _held(gait, steps)
    ahead = np.diff(steps.facings, append=steps.facings[-1])
    spans = _spans(steps, _SWING_LAGS[gait.is_run]), _spans(steps, _TILT_LAG)
    for turning, tilting, stride, lean, bend in zip(
        *spans, steps.strides, leans, ahead, strict=True
    ):
        for name, turned, tilted, leaning in (("pelvis", -1, -1, 0.6), ("chest", 1.8, 0.25, 1)):
            angle, up = (
                turned * turn * stride,
                np.array([0, tilted * tilt * stride, leaning * lean]),
            )
            yield Revolution(Part(name), turning, angle, is_twist=True, is_from_neutral=True)
            yield Direction(Part(name), tilting, vector_of(trunk_turn(up) @ Y), is_implied=True)
        look = about(Y, 0.6 * bend) @ about(X, 0.25 * lean) @ Z
        yield Facing(Part("face"), turning, vector_of(look))


def _arms(gait: Gait, steps: Footsteps) -> Iterator[Goal]:
    """Each goes forward with the opposite leg, and its elbow bends as it does."""
    (middle, sweep), (bent, flexing) = np.radians([gait.arm, gait.elbow])
    lag, soft = _SWING_LAGS[gait.is_run], np.radians(_STYLE.rounding[0])
    spans = _spans(steps, lag), _spans(steps, lag + _ELBOW_LAG)
    for swinging, bending, stride, held in zip(
        *spans, steps.strides, _held(gait, steps), strict=True
    ):
        for side in (-1, 1):
            forward, spread = middle * held - side * sweep * stride, np.radians(gait.spread) * held
            line = vector_of(about(Z, side * spread) @ about(X, -forward) @ -Y)
            yield Direction(Part("upper-arm", side), swinging, line, BODY_AXES, is_implied=True)
            bend = soft + (bent - soft) * held - side * flexing * stride
            yield Contraction(Part("forearm", side), bending, bend)


def _knees(gait: Gait, steps: Footsteps) -> Iterator[Goal]:
    raised = np.radians(gait.knee_up)
    for side in (-1, 1) if raised else ():
        own = (each.span for each in steps.footprints if each.part.side == side)
        for lift, land in ((left.end, met.start) for left, met in pairwise(own)):
            if land > lift:
                span, thigh = Span(lift, lift + _KNEE_UP * (land - lift)), about(X, -raised) @ -Y
                yield Direction(Part("thigh", side), span, vector_of(thigh), is_implied=True)
                yield Contraction(Part("shin", side), span, raised + _SHIN)
