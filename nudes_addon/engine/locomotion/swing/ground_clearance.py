"""Keeps a swinging foot off the ground. Each pose here is of the N swinging samples."""

import numpy as np

from ....geometry.arrays import Flags, Floats, Indices, apply, dot, length, transposed, unit
from ....geometry.rotations import X, Y, about
from ....motion.easing import ease
from ....motion.filters import upper_envelope
from ....motion.poses.balance import LEVEL
from ..swing_leg import BodyPose, LegPose, SwingLeg, SwingPhases, dorsiflexion
from .leg_adjustments import SWINGING_SLANT, foot_keeping_slope, with_ankle_shifted

# A foot's height over the ground, in leg lengths, and the seconds in which it gets there.
LEAST_CLEARANCE = 0.0026  # It has this in any swing, and at once, so that it never skims.
_LEAST_CLEARANCE_TIME = 0.015
_STEP_CLEARANCE = 0.016
_STEP_CLEARANCE_TIME = 0.2  # In a quick step it gets there by mid-swing.

# A step's flexion.
_MOST_EXTRA_FLEXION = np.radians(80)  # The most that the knee adds for the sake of the ground.
_FLEXION_ITERATIONS = 2
_ASKED_FLEXION_GAIN = 1.8  # With this, the early bump of a support's `lift` peaks at about 1.
_TOE_LIFT = np.radians(16)  # The most that the toes are drawn up,
_MOST_DORSIFLEXION = np.radians(25)  # and the ankle's angle at which that stops.

_BRUSH_STRAIGHTENING = np.radians(15)  # A gesture is a brush if it straightens by twice this.

# The last lift, in seconds.
_LIFT_SMOOTHING = 0.16
_SMOOTHING_FADE = 0.08  # The smoothing fades so near a swing's ends, where the pose is known.


def with_step_flexion(swing: SwingLeg, body: BodyPose, pose: LegPose, is_rough: bool) -> LegPose:
    """Returns the pose with one smooth bend of the knee in each step, and the toes drawn up.

    The bend is what the next support asks for, and as much more as the ground calls for. A rough
    pose takes no heed of the ground.
    """
    phases = swing.phases
    if not phases.is_step.any():
        return pose
    phase = phases.phase
    bump = np.where(phases.is_step, 16 * (phase * (1 - phase)) ** 2, 0.0)  # It is 1 at mid-swing.
    bump *= np.where(swing.is_jump, 0.0, 1 - swing.stretch)
    toe_lift = (_MOST_DORSIFLEXION - dorsiflexion(pose.foot)).clip(0, _TOE_LIFT)
    pose = pose._replace(foot=pose.foot @ about(X, -toe_lift * bump * phase))

    next_stance = swing.track.stance[phases.end_rows]
    asked = np.array([support.lift for support in swing.track.firsts])
    bends = pose.angles.bend + _ASKED_FLEXION_GAIN * (1 - phase) * bump * asked[next_stance]
    amplitudes = np.zeros(len(asked))  # Of the bump of the step to each stance.
    for _ in range(0 if is_rough else _FLEXION_ITERATIONS):
        trial = _with_bends(swing, pose, bends + amplitudes[next_stance] * bump)
        missing = _missing_flexion(swing, body, trial)
        # The bump is too low near a step's ends to be of use there.
        needs = np.zeros(len(amplitudes))
        np.maximum.at(needs, next_stance, missing * ease(bump / 0.5) / np.maximum(bump, 0.5))
        amplitudes = np.maximum(amplitudes, np.minimum(amplitudes + needs, _MOST_EXTRA_FLEXION))
    return _with_bends(swing, pose, bends + amplitudes[next_stance] * bump)


def _with_bends(swing: SwingLeg, pose: LegPose, bends: Floats) -> LegPose:
    """Returns the pose with this knee flexion, as far as the knee can bend."""
    bends = np.minimum(bends, np.radians(swing.leg.hinge.most_bend))
    return pose._replace(angles=pose.angles._replace(bend=bends))


def _missing_flexion(swing: SwingLeg, body: BodyPose, pose: LegPose) -> Floats:
    """Returns how much more the knee must bend, to shorten the leg by its foot's shortfall."""
    leg = swing.leg
    spans = leg.span(pose.angles.bend) - _shortfalls(swing, body, pose).clip(0)
    return leg.reaching(spans[:, None] * Y, pose.angles.swivel).bend - pose.angles.bend


def raise_clear(swing: SwingLeg, body: BodyPose, pose: LegPose) -> LegPose:
    """Returns the pose with its foot raised by whatever clearance it still lacks.

    In a gesture, a leg that slants swings farther out. Any other leg bends its knee.
    """
    phases = swing.phases
    direction = pose.angles.direction
    level_direction = direction * LEVEL
    slant = length(level_direction)
    is_passing = phases.is_step | _passes_under_body(phases, level_direction)
    bending = np.where(phases.is_step, 1.0, 1 - ease(slant / SWINGING_SLANT - 1))
    lifts = _smoothed_lifts(swing, _shortfalls(swing, body, pose).clip(0), bending)

    # To keep its length as it is lifted, the leg must take its ankle this much farther out.
    span = swing.leg.span(pose.angles.bend)
    height = direction[:, 1] * span + lifts
    widening = np.sqrt(np.maximum(span**2 - height**2, 0)) - slant * span
    # One that passes under the body does so only while it is well out, or its knee would snap.
    is_out = np.where(is_passing, 1 - bending, ease(slant / SWINGING_SLANT))
    widening *= np.where(body.is_upright(phases.rows), is_out, 0.0)

    up = apply(transposed(body.frames[phases.rows]), Y)
    outward = widening[:, None] * unit(level_direction)
    outward = _brushed(swing, pose, height, outward)
    shifts = lifts[:, None] * up + outward
    angles = with_ankle_shifted(swing.leg, pose.angles, shifts)
    foot = foot_keeping_slope(swing.leg, pose.angles, angles, pose.foot)
    return LegPose(angles, foot, pose.toes)


def _brushed(swing: SwingLeg, pose: LegPose, heights: Floats, shifts: Floats) -> Floats:
    """Returns the ankle's level `shifts` (N, 3), changed where a leg brushes out from a plié.

    Such a foot slides toward its goal from the first, so that the knee only ever straightens. A
    close into a plié is the same in reverse. `heights` are the lifted ankle's, from the hip.
    """
    phases = swing.phases
    firsts, counts = _swings(phases)
    firsts, lasts = np.repeat(firsts, counts), np.repeat(firsts + counts - 1, counts)
    opened = np.where(phases.leaves_ground, lasts, firsts)
    closed = np.where(phases.leaves_ground, firsts, lasts)
    level = pose.angles.direction * LEVEL
    straightening = pose.angles.bend[closed] - pose.angles.bend[opened]
    is_brush = ease(straightening / _BRUSH_STRAIGHTENING - 1)
    is_brush *= ease(length(level[opened]) / SWINGING_SLANT - 1)
    is_brush *= phases.leaves_ground != phases.lands

    span = swing.leg.span(pose.angles.bend)
    aims = unit(level[opened])
    along = np.abs(dot(level, aims)) * span
    spare = np.maximum(span**2 * (1 - dot(level, level)) - heights**2, 0)
    slides = (np.sqrt(along**2 + spare) - along)[:, None] * aims
    brushed: Floats = shifts + is_brush[:, None] * (slides - shifts)
    return brushed


def _swings(phases: SwingPhases) -> tuple[Indices, Indices]:
    """Returns where each swing begins among the N samples, and how many it has."""
    firsts = np.flatnonzero(np.diff(phases.swing_number, prepend=-1))
    return firsts, np.diff(firsts, append=len(phases.rows))


def _smoothed_lifts(swing: SwingLeg, needs: Floats, smoothing: Floats) -> Floats:
    """Returns lifts (N,) that cover the needs (N,): exactly at 0 `smoothing`, and smoothly at 1."""
    phases = swing.phases
    times = swing.track.times
    all_needs = np.zeros(len(times))
    all_needs[phases.rows] = needs
    envelope = upper_envelope(times, all_needs, _LIFT_SMOOTHING)[phases.rows]
    share = ease(phases.time_from_ends / _SMOOTHING_FADE) * smoothing
    lifts: Floats = needs + share * (envelope - needs)
    return lifts


def _passes_under_body(phases: SwingPhases, level_directions: Floats) -> Flags:
    """Tells (N,) whether a sample's swing goes through plumb, from one side to the opposite one."""
    firsts, counts = _swings(phases)
    lasts = firsts + counts - 1
    alignment = dot(level_directions[firsts], level_directions[lasts])
    changes_side = alignment < -(SWINGING_SLANT**2) / 2
    nears_plumb = np.minimum.reduceat(length(level_directions), firsts) < SWINGING_SLANT
    return np.repeat(changes_side & nears_plumb, counts)


def _shortfalls(swing: SwingLeg, body: BodyPose, pose: LegPose) -> Floats:
    """Returns how much higher (N,) the foot must be. It is negative where there is room."""
    rows = swing.phases.rows
    foot = swing.foot
    trial = swing.trial(body, rows, pose)
    # The trial is measured from the pelvis.
    targets: Floats = _clearances(swing) * swing.dancer.leg_length - body.origins[rows, 1]
    if swing.ground is None:
        return targets + _floor_heights(swing) - trial.lowest(foot.parts)
    points = np.hstack([trial.ellipsoids(foot.parts).bottoms(), foot.tip(trial)[:, None]])
    in_room = points + body.origins[rows, None]
    ground_heights = swing.ground(in_room.reshape(-1, 3)).reshape(len(rows), -1)
    shortfalls: Floats = targets + (ground_heights - points[..., 1]).max(axis=1)
    return shortfalls


def _clearances(swing: SwingLeg) -> Floats:
    """Returns the height (N,) that the foot should have over the ground, in leg lengths."""
    phases = swing.phases
    time_from_ends = phases.time_from_ends
    parabola = 4 * phases.phase * (1 - phases.phase)
    arch = np.maximum(parabola, (time_from_ends / _STEP_CLEARANCE_TIME).clip(0, 1))
    in_steps = np.where(phases.is_step & ~swing.is_jump, _STEP_CLEARANCE * arch, 0.0)
    clearances: Floats = np.maximum(in_steps, least_clearances(phases))
    return clearances


def least_clearances(phases: SwingPhases) -> Floats:
    """Returns the height (N,) that even a gliding foot has over the ground, in leg lengths."""
    share: Floats = (phases.time_from_ends / _LEAST_CLEARANCE_TIME).clip(0, 1)
    return LEAST_CLEARANCE * share


def _floor_heights(swing: SwingLeg) -> Floats:
    """Returns the floor's height (N,) under the foot, where only the supports tell of it.

    It rises in the first half of a step up, and drops in the second half of a step down.
    """
    phases = swing.phases
    start = swing.track.places[phases.start_rows, 1]
    end = swing.track.places[phases.end_rows, 1]
    delay = np.where(end < start, 1.0, 0.0)
    heights: Floats = start + (end - start) * ease(2 * phases.phase - delay)
    return heights
