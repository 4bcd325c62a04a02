"""Joins two of a figure's actions end to end, or layers one over some parts of the other."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Action

from ...body.humanoid import ARMS, LEGS
from ...motion.poses.blend import Clip, joined, layered
from ...motion.poses.dancer import Dancer
from ...problems import UsageError
from ..animation.combine_keys import sampled_frames
from ..animation.generated_layers import Generated, lay_cover
from ..animation.playback import clip_of
from ..rig.rig import Rig
from ..scenes import frame_rate
from .setup import check_ready, part_named

# These names stand for the top parts of both limbs.
_LIMB_GROUPS = {
    "arms": [arm[0] for arm in ARMS.values()],
    "legs": [leg[0] for leg in LEGS.values()],
}
_FRAME_DECIMALS = 4  # Rounding to these undoes the error of going from frames to seconds and back.


def blend(
    rig: Rig,
    actions: tuple[Action, Action],
    transition: float,
    part_names: Sequence[str] | None,
    weight: float,
) -> Generated:
    """Crossfade from the first action to the second over `transition` frames, as a new layer.

    With `part_names`, the second is instead layered by `weight` over those parts of the first, and
    over all that hangs on them.
    """
    check_ready(rig)
    for action in actions:
        if not isinstance(action, Action):
            raise UsageError(f"{action!r} is not an action")
    fps = frame_rate()
    first = _clip_in_seconds(rig, actions[0])
    second = _clip_in_seconds(rig, actions[1])
    if part_names is None:
        dancer = None if rig.rest.roles.missing else Dancer.of(rig.rest)
        frames_per_sample = float(np.diff(sampled_frames(0, 1))[0])
        clip = joined(dancer, first, second, transition / fps, frames_per_sample / fps)
    else:
        clip = layered(first, second, _parts_under(rig, part_names), transition / fps, weight)
    frames = (clip.times * fps).round(_FRAME_DECIMALS)
    return lay_cover(rig, "blend", clip._replace(times=frames))


def _clip_in_seconds(rig: Rig, action: Action) -> Clip:
    clip = clip_of(rig, action)
    return clip._replace(times=clip.times / frame_rate())


def _parts_under(rig: Rig, names: Sequence[str]) -> list[int]:
    """Return the named parts with all their descendants."""
    parts = []
    for name in names:
        for top in _LIMB_GROUPS.get(name, [name]):
            parts += rig.rest.tree.branch(part_named(rig, top))
    if not parts:
        raise UsageError("name the parts to layer the action over")
    return parts
