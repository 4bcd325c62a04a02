"""Adds a choreography's reaches to a movement, each faded in and out over its own time."""

from collections.abc import Sequence

import numpy as np

from ...choreography.goals import Reach
from ...choreography.model import Choreography
from ...choreography.parts import Part
from ...geometry.arrays import Floats, length
from ...motion.easing import ease
from ...motion.poses.blend import crossfaded
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from .body_ik import BodyIk
from .effectors import Effector, FootTip, Palm, Pull
from .gaze import look_at
from .lean import lean_into_reach

# The parts that can reach, by the names that a user gives them.
REACHERS = {
    "lhand": Part("hand", -1),
    "rhand": Part("hand", 1),
    "lfoot": Part("foot", -1),
    "rfoot": Part("foot", 1),
    "gaze": Part("face"),
}

_FINAL_PULL = Pull(0.02, 60.0)  # The limb alone makes this one, after the body has leaned.
# The weight is off a foot before it lifts. So the foot waits for this fraction of the reach, and
# the rest of the body goes this many times faster.
_FOOT_DELAY = 0.3
_WEIGHT_SHIFT_PACE = 1.5
_LIMIT_TOLERANCE = 0.1  # A joint within this many degrees of its limits counts as inside them.


def add_reaches(
    dancer: Dancer, times: Floats, base: Posture, dance: Choreography
) -> tuple[Posture, list[Floats]]:
    """Adds the reaches of a choreography, which is timed in seconds, to a base movement.

    Returns:
        The new movement, and for each reach how far it falls short in each sample, (S,). That is 0
        unless it has arrived. It is in radians for the face, and otherwise in units.
    """
    posture = base
    misses = []
    for reach in dance.reaches:
        progress = _progress(reach, times)
        ik = BodyIk(dancer, times, posture)
        posture, full_misses = _add_reach(ik, reach.part, np.array(reach.places), progress)
        has_arrived = progress >= progress.max()
        misses.append(full_misses * has_arrived)
    return posture, misses


def _progress(reach: Reach, times: Floats) -> Floats:
    """Returns a linear ramp (S,) from 0 as the reach sets off, to 1 in its span, and back to 0."""
    span = reach.span
    within = reach.within
    outward = (times - within.start) / (span.start - within.start)
    comes_back = within.end < np.inf
    homeward = (within.end - times) / (within.end - span.end) if comes_back else 1.0
    progress: Floats = np.minimum(outward, homeward).round(9).clip(0, 1)
    return progress


def _add_reach(ik: BodyIk, part: Part, goals: Floats, progress: Floats) -> tuple[Posture, Floats]:
    """Returns the base with that much of a reach, and how far the full reach falls short, (S,)."""
    dancer = ik.dancer
    side = part.number
    if part.name == "face":
        full, misses = look_at(ik, goals)
        posture = crossfaded(dancer, ik.times, (ik.base, full), ease(progress))
    elif part.name == "foot":
        full, misses = _full_reach(ik, FootTip(dancer, dancer.legs[side], goals))
        posture = _fade_in_foot(ik, full, side, progress)
    else:
        full, misses = _full_reach(ik, Palm(dancer, dancer.arms[side], goals))
        posture = _fade_in_hand(ik, full, side, progress)
    # A reach that has faded must leave nothing, not even rounding.
    has_faded = progress <= 0
    posture.put(has_faded, ik.base.only(has_faded))
    return posture, misses


def _full_reach(ik: BodyIk, effector: Effector) -> tuple[Posture, Floats]:
    """Returns the posture that reaches in every sample, and the units (S,) that it falls short."""
    posture = lean_into_reach(ik, [effector])
    tasks = [effector.task(posture, _FINAL_PULL), ik.self_collision_task(effector.limb)]
    posture = ik.solve_joints(posture, effector.limb.parts, tasks)
    return posture, length(effector.goals - effector.points(posture))


def _fade_in_hand(ik: BodyIk, full: Posture, side: int, progress: Floats) -> Posture:
    dancer = ik.dancer
    posture = crossfaded(dancer, ik.times, (ik.base, full), ease(progress))
    elbow = dancer.arms[side].parts[1]
    _restore_hinges(ik.base, posture, [elbow])
    _relieve_ankles(ik, posture, dancer.legs, progress)
    return posture


def _fade_in_foot(ik: BodyIk, full: Posture, side: int, progress: Floats) -> Posture:
    dancer = ik.dancer
    steps = [np.zeros_like(progress), np.zeros_like(progress)]
    steps[side] = ((progress - _FOOT_DELAY) / (1 - _FOOT_DELAY)).clip(0, 1)
    weight_shift = np.minimum(_WEIGHT_SHIFT_PACE * progress, 1)
    posture = crossfaded(dancer, ik.times, (ik.base, full), ease(weight_shift), steps)
    _restore_hinges(ik.base, posture, dancer.feet[side].toes)
    _relieve_ankles(ik, posture, [dancer.legs[1 - side]], weight_shift)
    return posture


def _restore_hinges(base: Posture, posture: Posture, hinges: Sequence[int]) -> None:
    """Brings these joints back inside their limits, in the samples where the base keeps them.

    A blend of two flexions with different twists leaves a hinge's plane.
    """
    is_kept = base.strain(hinges) < _LIMIT_TOLERANCE
    limited = posture.only(slice(None))
    limited.limit(hinges)
    posture.put(is_kept, limited.only(is_kept))


def _relieve_ankles(ik: BodyIk, posture: Posture, legs: Sequence[Limb], blend: Floats) -> None:
    """Keeps the supporting legs inside their limits, in the samples that are being cross-faded."""
    fading = np.flatnonzero((blend > 0) & (blend < 1))
    if len(fading) > 1:
        fading_ik = BodyIk(ik.dancer, ik.times[fading], ik.base.only(fading))
        posture.put(fading, fading_ik.relieve_ankles(posture.only(fading), legs, blend[fading]))
