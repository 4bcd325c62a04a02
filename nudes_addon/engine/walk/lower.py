"""Lowers a walk's footsteps into a Choreography, with what the trunk and the arms do at each."""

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

# A gait says for itself what the trunk, the head and the arms do at each step.
_STYLE = Style(turnout=0, rounding=(12, 12), curl=(7, 7), elbow_drop=54, palm=9).unaccompanied()

# The least samples a second with which keys keep the feet planted.
_WALK_SAMPLE_RATE = 48
_RUN_SAMPLE_RATE = 96

# When each movement is at its extreme, in steps after a landing.
_WALK_SWING_LAG = 0.04  # The swing of the arms and the turn of the hips, in a walk,
_RUN_SWING_LAG = -0.2  # and in a run.
_ELBOW_LAG = 0.08  # The elbow's bend. This one is counted from the arm's swing.
_TILT_LAG = 0.3  # The tilt of the hips.
_FACING_LAG = -0.15  # The body then faces as the foot that lands does.

_LOOK_AHEAD = 0.6  # The share of the next step's turn that the face has made already.
_FACE_LEAN = 0.25  # The share of the trunk's lean by which the face looks down.
_KNEE_RAISING_SHARE = 0.42  # The share of its swing by which a marching knee is up.
_SHIN_HANG_BACK = 0.15  # Radians by which the shin then hangs behind plumb.


class _Sway(NamedTuple):
    """How a part of the trunk moves with the right foot ahead, in multiples of a gait's angles."""

    part: str
    turn: float
    tilt: float
    lean: float


# The hips turn with the legs, and the chest twists the other way.
_SWAYS = (_Sway("pelvis", turn=-1, tilt=-1, lean=0.6), _Sway("chest", turn=1.8, tilt=0.25, lean=1))


class Walk(NamedTuple):
    """A walk that is danced. Its times are in seconds, and include some between the frames."""

    times: Floats
    posture: Posture
    footprints: list[Footprint]


def walk(
    dancer: Dancer, gait: Gait, steps: Footsteps, fps: float, ground: Ground | None = None
) -> Walk:
    """Dances the footsteps."""
    times = _sample_times(gait, steps, fps)
    # The engine's level floor goes through the origin, so the walk is danced there and moved back.
    floor = np.zeros(3) if ground else steps.footprints[0].place[1] * Y
    lowered = [
        footprint._replace(place=vector_of(footprint.place - floor))
        for footprint in steps.footprints
    ]
    choreography = choreography_of(gait, steps._replace(footprints=lowered), ground)
    posture = dance([dancer], [choreography], times, (), [None])[0].pieces[0].posture
    posture.origins += floor
    return Walk(times, posture, steps.footprints)


def _sample_times(gait: Gait, steps: Footsteps, fps: float) -> Floats:
    """Returns times that divide each frame evenly, with one more at each landing and each lift."""
    least_rate = _RUN_SAMPLE_RATE if gait.is_run else _WALK_SAMPLE_RATE
    per_frame = int(np.ceil(least_rate / fps))
    frame_count = np.ceil(steps.duration * fps)
    times = np.arange(frame_count * per_frame + 1) / (fps * per_frame)
    footfalls = [(footprint.span.start, footprint.span.end) for footprint in steps.footprints]
    return with_samples_at(times, np.array(footfalls))


def choreography_of(gait: Gait, steps: Footsteps, ground: Ground | None) -> Choreography:
    """Returns the walk as a Choreography whose beats are seconds."""
    spans = _step_spans(steps, _FACING_LAG)[1:]
    angles = np.diff(steps.facings).tolist()
    turns = [Turn(span, angle, CURVE) for span, angle in zip(spans, angles, strict=True)]
    return Choreography(
        SECONDS,
        _STYLE,
        front=float(steps.facings[0]),
        ground=ground,
        goals=[*_trunk_goals(gait, steps), *_arm_goals(gait, steps), *_knee_goals(gait, steps)],
        footprints=steps.footprints,
        turns=[turn for turn in turns if abs(turn.angle) > 1e-9],
    )


def _step_spans(steps: Footsteps, lag: float) -> list[Span]:
    """Returns the starting position's span, and one that ends `lag` steps after each landing."""
    ends = steps.times[1:] + lag * steps.period
    spans = [Span(start, end) for start, end in pairwise([0.0, *ends.tolist()])]
    return [Span.at_start(), *spans]


def _swing_lag(gait: Gait) -> float:
    return _RUN_SWING_LAG if gait.is_run else _WALK_SWING_LAG


def _posture_weights(gait: Gait, steps: Footsteps) -> Floats:
    """Returns how fully the gait's lean and arms are held, at the start and at each landing.

    A walking gait is held from start to end, but a runner stands as anyone does.
    """
    if gait.is_run:
        return np.abs(steps.signed_steps).clip(0, 1)
    return np.ones(len(steps.signed_steps))


def _trunk_goals(gait: Gait, steps: Footsteps) -> Iterator[Goal]:
    """The hips turn with the legs, the chest against them, and the face looks a step ahead."""
    turn = np.radians(gait.pelvis_turn)
    tilt = np.radians(gait.pelvis_tilt)
    leans = np.radians(gait.trunk_lean) * _posture_weights(gait, steps)
    next_turns = np.diff(steps.facings, append=steps.facings[-1])
    turn_spans = _step_spans(steps, _swing_lag(gait))
    tilt_spans = _step_spans(steps, _TILT_LAG)
    for row, step in enumerate(steps.signed_steps):
        for sway in _SWAYS:
            part = Part(sway.part)
            twist = sway.turn * turn * step
            yield Revolution(part, turn_spans[row], twist, is_twist=True, is_from_neutral=True)
            up = trunk_turn(np.array([0, sway.tilt * tilt * step, sway.lean * leans[row]])) @ Y
            yield Direction(part, tilt_spans[row], vector_of(up), is_implied=True)
        gaze = about(Y, _LOOK_AHEAD * next_turns[row]) @ about(X, _FACE_LEAN * leans[row]) @ Z
        yield Facing(Part("face"), turn_spans[row], vector_of(gaze))


def _arm_goals(gait: Gait, steps: Footsteps) -> Iterator[Goal]:
    """Each arm goes forward with the opposite leg, and its elbow bends as it does."""
    swing_spans = _step_spans(steps, _swing_lag(gait))
    elbow_spans = _step_spans(steps, _swing_lag(gait) + _ELBOW_LAG)
    weights = _posture_weights(gait, steps)
    resting_bend = np.radians(_STYLE.rounding[0])
    mean_bends = resting_bend + (np.radians(gait.elbow_flexion) - resting_bend) * weights
    mean_forwards = np.radians(gait.arm_forward) * weights
    spreads = np.radians(gait.arm_spread) * weights
    for row, step in enumerate(steps.signed_steps):
        for sign in (-1, 1):
            forward = mean_forwards[row] - sign * np.radians(gait.arm_swing) * step
            pointing = vector_of(about(Z, sign * spreads[row]) @ about(X, -forward) @ -Y)
            upper_arm = Part("upper-arm", sign)
            yield Direction(upper_arm, swing_spans[row], pointing, BODY_AXES, is_implied=True)
            bend = mean_bends[row] - sign * np.radians(gait.elbow_swing) * step
            yield Contraction(Part("forearm", sign), elbow_spans[row], bend)


def _knee_goals(gait: Gait, steps: Footsteps) -> Iterator[Goal]:
    """A marcher raises the thigh early in each swing, and lets the shin hang."""
    if not gait.knee_raise:
        return
    raised = np.radians(gait.knee_raise)
    thigh = vector_of(about(X, -raised) @ -Y)
    for sign in (-1, 1):
        stances = [footprint.span for footprint in steps.footprints if footprint.part.side == sign]
        for stance, next_stance in pairwise(stances):
            swing_time = next_stance.start - stance.end
            if swing_time > 0:
                span = Span(stance.end, stance.end + _KNEE_RAISING_SHARE * swing_time)
                yield Direction(Part("thigh", sign), span, thigh, is_implied=True)
                yield Contraction(Part("shin", sign), span, raised + _SHIN_HANG_BACK)
