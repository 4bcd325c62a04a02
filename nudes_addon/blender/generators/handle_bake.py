"""Gives a figure handles, and turns what they do into keys."""

from typing import Any

import bpy
import numpy as np

from ...motion.easing import ease
from ...motion.poses.blend import Clip
from ...problems import NudesError
from ..animation.combine_keys import sampled_frames
from ..animation.generated_layers import Generated, lay_change
from ..animation.nla_stack import check_free
from ..animation.playback import played
from ..handles import handle_spans, ik_handles
from ..rig.rig import Rig
from .setup import dancer_of


def add_handles(rig: Rig, roles: list[str]) -> dict[str, Any]:
    """A handle that is there already comes to its limb, unless the user has moved or keyed it."""
    check_free(rig.object)
    dancer, present = dancer_of(rig, "have handles"), ik_handles.handles_of(rig.object)
    found = {}
    for role in dict.fromkeys(roles):
        if role in present and handle_spans.span_of(present[role]) is None:
            handle_spans.seat(present[role], ik_handles.limb_end(rig, dancer, role))
        found[role] = present.get(role) or ik_handles.add_handle(rig, dancer, role)
    return found


def bake_handles(rig: Rig, span: tuple[float, float] | None) -> Generated:
    """In the `span` of frames, with a fade at each end, or else wherever a handle acts."""
    check_free(rig.object)
    if not (present := ik_handles.handles_of(rig.object)):
        raise NudesError(f"{rig.object.name!r} has no handles")
    scene: Any = bpy.context.scene
    spans = list(filter(None, map(handle_spans.span_of, present.values())))
    first, last = (np.min(spans), np.max(spans)) if spans else [scene.frame_current] * 2
    begins, ends = span or (first, last)
    fade = handle_spans.FADE
    frames = sampled_frames(
        begins - fade if begins > first else begins, ends + fade if ends < last else ends
    )
    dragged = played(rig, frames).posture
    ik_handles.remove_handles(rig.object)
    danced = played(rig, frames).posture
    share = ease(1 + np.minimum(frames - begins, ends - frames) / fade)
    return lay_change(rig, "handles", danced, Clip(frames, danced.toward(dragged, share)))
