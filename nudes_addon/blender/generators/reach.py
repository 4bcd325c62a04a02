"""Has a figure reach for things in the scene, with one limb or with its gaze."""

from typing import Any

import bpy
import numpy as np

from ...choreography.goals import Reach, vector_of
from ...choreography.model import Choreography
from ...choreography.spans import Span
from ...choreography.tempo import SECONDS
from ...engine.reach.reach import REACHERS, dance_over
from ...motion.poses.blend import Clip
from ...problems import Notice, UsageError
from ..animation.combine_keys import sampled_frames, still_until
from ..animation.generated_layers import Generated, lay_change
from ..animation.playback import keyed_range, played
from ..rig.rig import Rig
from ..scenes import frame_rate
from .setup import dancer_of, first_frame


def reach(
    rig: Rig,
    part: str,
    target: Any,
    frame: float | None,
    lasting: float,
    hold: float | None,
    release: bool,
) -> Generated:
    first, dancer = first_frame(rig, frame), dancer_of(rig, "reach")
    watched = target if isinstance(target, bpy.types.Object) else None
    if watched is None and not (np.shape(target) == (3,) and np.isfinite(target).all()):
        raise UsageError("the target must be an object, or a point's x, y and z")
    if hold is None:
        keyed = watched and keyed_range(*filter(None, (watched, watched.parent)))
        hold = max(keyed[1] - first - lasting, 0) if keyed else 0
    followed = first + lasting + hold
    # A figure that has more to do goes back to it, as soon as it would have moved.
    leaves = followed if release else still_until(rig, followed)
    frames = sampled_frames(first, followed if leaves is None else leaves + lasting)
    now = played(rig, frames, watched)
    goals = now.points(now.watched if watched else np.array(target, dtype=float), slice(None))
    if not release:
        goals[frames > followed] = goals[frames <= followed][-1]
    marks = [
        first,
        first + lasting,
        *(np.inf if leaves is None else leaves + e for e in (0, lasting)),
    ]
    sets_off, arrives, goes, is_back = np.divide(marks, frame_rate()).tolist()
    goal = Reach(
        REACHERS[part], Span(arrives, goes), Span(sets_off, is_back), tuple(map(vector_of, goals))
    )
    dance = Choreography(SECONDS, reaches=[goal])
    posture, (misses,) = dance_over(dancer, frames / frame_rate(), now.posture, dance)
    made = lay_change(rig, "reach", now.posture, Clip(frames, posture))
    size = (
        f"{np.degrees(misses.max()):.0f} degrees"
        if part == "gaze"
        else f"{misses.max() / now.metre:.2f} m"
    )
    if misses.max() > (0.03 if part == "gaze" else 0.012 * dancer.leg_length):
        worst = float(frames[misses.argmax()])
        message = f"the {part} falls short of its target by {size} in frame {worst:.0f}"
        made.notices.append(Notice(message, frame=worst))
    return made
