"""Gives a figure IK handles, and bakes what they do into keyframes."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Object

from ...motion.easing import ease
from ...motion.poses.blend import Clip
from ...problems import NudesError
from ..animation.combine_keys import sampled_frames
from ..animation.generated_layers import Generated, lay_change
from ..animation.nla_stack import check_can_add_layer
from ..animation.playback import played
from ..handles import handle_spans, ik_handles
from ..rig.rig import Rig
from ..typed import current_scene
from .setup import dancer_of


def add_handles(rig: Rig, roles: list[str]) -> dict[str, Object]:
    """Return a handle for each role, adding those that are missing.

    A handle that is there already is put back on its limb, unless the user has moved or keyed it.
    """
    check_can_add_layer(rig.object)
    dancer = dancer_of(rig, "have handles")
    existing = ik_handles.handles_of(rig.object)
    handles = {}
    for role in dict.fromkeys(roles):
        handle = existing.get(role)
        if handle is None:
            handle = ik_handles.add_handle(rig, dancer, role)
        elif handle_spans.span_of(handle) is None:
            handle_spans.seat(handle, ik_handles.limb_end(rig, dancer, role))
        handles[role] = handle
    return handles


def bake_handles(rig: Rig, span: tuple[float, float] | None) -> Generated:
    """Key what the handles do as a new layer, and remove them.

    By default it covers all the frames in which a handle acts. Where a `span` of frames cuts that
    short, the layer fades in or out beyond it.
    """
    check_can_add_layer(rig.object)
    handles = ik_handles.handles_of(rig.object)
    if not handles:
        raise NudesError(f"{rig.object.name!r} has no handles")
    first_active, last_active = _active_span(handles.values())
    start, end = span or (first_active, last_active)
    fade = handle_spans.FADE
    first = start - fade if start > first_active else start
    last = end + fade if end < last_active else end
    frames = sampled_frames(first, last)

    with_handles = played(rig, frames).posture
    ik_handles.remove_handles(rig.object)
    without_handles = played(rig, frames).posture
    frames_inside = np.minimum(frames - start, end - frames)  # It is negative in the fades.
    weights = ease(1 + frames_inside / fade)
    baked = Clip(frames, without_handles.toward(with_handles, weights))
    return lay_change(rig, "handles", without_handles, baked)


def _active_span(handles: Iterable[Object]) -> tuple[float, float]:
    """Return the first and last frames in which any handle acts, or else the current frame."""
    spans = [span for span in map(handle_spans.span_of, handles) if span]
    if not spans:
        frame = current_scene().frame_current
        return frame, frame
    return float(np.min(spans)), float(np.max(spans))
