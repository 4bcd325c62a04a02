"""Has a figure reach for a point or an object in the scene, with one limb or with its gaze."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ...choreography.goals import Reach, vector_of
from ...choreography.model import Choreography
from ...choreography.spans import Span
from ...choreography.tempo import SECONDS
from ...engine.reach.reach import REACHERS, add_reaches
from ...geometry.arrays import Floats
from ...motion.poses.blend import Clip
from ...problems import Notice, UsageError
from ..animation.combine_keys import sampled_frames, still_until
from ..animation.generated_layers import Generated, lay_change
from ..animation.playback import keyed_range, played
from ..rig.rig import Rig
from ..scenes import frame_rate
from .setup import dancer_of, first_frame

# A greater miss than these is reported.
_GAZE_TOLERANCE = 0.03  # In radians.
_LIMB_TOLERANCE = 0.012  # In lengths of the leg.


def reach(
    rig: Rig,
    part: str,
    target: Object | Sequence[float],
    frame: float | None,
    duration: float,
    hold: float | None,
    release: bool,
) -> Generated:
    """Key a reach that starts at `frame` and arrives `duration` frames later, as a new layer.

    It tracks the target for `hold` more frames, or by default for as long as that has keys. Then
    it stays until the figure next moves, or with `release` goes back at once.
    """
    first = first_frame(rig, frame)
    dancer = dancer_of(rig, "reach")
    target_object = None
    if isinstance(target, Object):
        target_object = target
    elif np.shape(target) != (3,) or not np.isfinite(target).all():
        raise UsageError("the target must be an object, or a point's x, y and z")
    if hold is None:
        hold = _frames_left_to_track(target_object, first, duration)
    tracking_end = first + duration + hold
    # A figure that has more to do goes back to it, as soon as it would have moved.
    leaves = tracking_end if release else still_until(rig, tracking_end)
    frames = sampled_frames(first, tracking_end if leaves is None else leaves + duration)

    playback = played(rig, frames, target_object)
    world_points = playback.watched if target_object else np.array(target, dtype=float)
    goals = playback.points(world_points, slice(None))
    if not release:
        goals[frames > tracking_end] = goals[frames <= tracking_end][-1]
    choreography = _reach_choreography(part, goals, first, duration, leaves)
    posture, (misses,) = add_reaches(dancer, frames / frame_rate(), playback.posture, choreography)
    generated = lay_change(rig, "reach", playback.posture, Clip(frames, posture))
    generated.notices += _miss_notices(part, frames, misses, dancer.leg_length, playback.metre)
    return generated


def _frames_left_to_track(target: Object | None, first: float, duration: float) -> float:
    """Return for how long after the reach arrives the target, or its parent, still has keys."""
    if target is None:
        return 0
    keyed = keyed_range(*filter(None, (target, target.parent)))
    return max(keyed[1] - first - duration, 0) if keyed else 0


def _reach_choreography(
    part: str, goals: Floats, first: float, duration: float, leaves: float | None
) -> Choreography:
    """Return the reach, timed in seconds. The arguments are in frames; it may never leave."""
    fps = frame_rate()
    departure = np.inf if leaves is None else float(leaves)
    on_target = Span((first + duration) / fps, departure / fps)
    whole = Span(first / fps, (departure + duration) / fps)
    goal = Reach(REACHERS[part], on_target, whole, tuple(map(vector_of, goals)))
    return Choreography(SECONDS, reaches=[goal])


def _miss_notices(
    part: str, frames: Floats, misses: Floats, leg_length: float, metre: float
) -> list[Notice]:
    """Tell of the worst miss if it is great. Misses are in radians for the gaze, else in units."""
    worst = misses.max()
    if part == "gaze":
        is_great = worst > _GAZE_TOLERANCE
        shortfall = f"{np.degrees(worst):.0f} degrees"
    else:
        is_great = worst > _LIMB_TOLERANCE * leg_length
        shortfall = f"{worst / metre:.2f} m"
    if not is_great:
        return []
    worst_frame = float(frames[misses.argmax()])
    message = f"the {part} falls short of its target by {shortfall} in frame {worst_frame:.0f}"
    return [Notice(message, frame=worst_frame)]
