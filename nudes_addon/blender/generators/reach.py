"""Has a figure reach for things in the scene, by itself or by handles."""

from typing import Any

import bpy
import numpy as np

from ...motion.blending import Clip
from ...motion.reaching import reached
from ...problems import Notice, NudesError, UsageError
from ..rig import Rig
from ..scenes import frame_rate
from . import handles
from .playing import Generated, check_free, keyed_range, lay_over, played
from .preparing import dancer_of, first_frame, sampled_frames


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
    last = first + lasting + hold + lasting * release
    frames = sampled_frames(first, last)
    now = played(rig, frames, watched)
    goals = now.points(now.watched if watched else np.array(target, dtype=float), slice(None))
    share = (np.minimum(frames - first, last - frames if release else np.inf) / lasting).clip(0, 1)
    posture, misses = reached(dancer, frames / frame_rate(), now.posture, part, goals, share)
    made = lay_over(rig, "reach", Clip(frames, posture), holds=not release)
    misses = misses * (share >= share.max())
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


def add_handles(rig: Rig, roles: list[str]) -> dict[str, Any]:
    check_free(rig)
    dancer, present = dancer_of(rig, "have handles"), handles.handles_of(rig.object)
    return {
        role: present.get(role) or handles.add_handle(rig, dancer, role)
        for role in dict.fromkeys(roles)
    }


def bake_handles(rig: Rig, span: tuple[float, float] | None) -> Generated:
    check_free(rig)
    if not (present := handles.handles_of(rig.object)):
        raise NudesError(f"{rig.object.name!r} has no handles")
    scene: Any = bpy.context.scene
    frames = sampled_frames(
        *(span or keyed_range(rig.object, *present.values()) or [scene.frame_current] * 2)
    )
    posture = played(rig, frames).posture
    handles.remove_handles(rig.object)
    is_cut_short = span is not None and span[1] < (keyed_range(rig.object) or span)[1]
    return lay_over(rig, "handles", Clip(frames, posture), holds=not is_cut_short)
