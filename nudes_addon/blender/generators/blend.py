"""Joins and layers a figure's actions."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...motion.poses.blend import joined, layered
from ...motion.poses.dancer import Dancer
from ...problems import UsageError
from ..animation.combine_keys import sampled_frames
from ..animation.generated_layers import Generated, lay_cover
from ..animation.playback import clip_of
from ..rig.rig import Rig
from ..scenes import frame_rate
from .setup import check_ready, part_named


def blend(
    rig: Rig,
    actions: tuple[Any, Any],
    transition: float,
    names: Sequence[str] | None,
    weight: float,
) -> Generated:
    check_ready(rig)
    for action in actions:
        if not isinstance(action, bpy.types.Action):
            raise UsageError(f"{action!r} is not an action")
    rate = frame_rate()
    first, second = (
        clip._replace(times=clip.times / rate) for clip in (clip_of(rig, each) for each in actions)
    )
    if names is None:
        dancer = None if rig.rest.roles.missing else Dancer.of(rig.rest)
        clip = joined(
            dancer, first, second, transition / rate, float(np.diff(sampled_frames(0, 1))[0]) / rate
        )
    else:
        groups = {
            "arms": [arm[0] for arm in ARMS.values()],
            "legs": [leg[0] for leg in LEGS.values()],
        }
        tops = [part_named(rig, each) for name in names for each in groups.get(name, [name])]
        if not tops:
            raise UsageError("name the parts to layer the action over")
        parts = [part for top in tops for part in rig.rest.tree.branch(top)]
        clip = layered(first, second, parts, transition / rate, weight)
    return lay_cover(rig, "blend", clip._replace(times=(clip.times * rate).round(4)))
