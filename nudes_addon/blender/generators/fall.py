"""Lets a figure in the scene go limp."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...geometry.rotations import Y
from ...motion.easing import ease
from ...motion.poses.balance import LEVEL
from ...motion.poses.blend import Clip
from ...motion.poses.posture import Posture
from ...motion.poses.ragdoll import Ragdoll
from ..animation.combine_keys import sampled_frames, still_until
from ..animation.generated_layers import Generated, lay_change, lay_cover
from ..animation.nla_stack import own_layers
from ..animation.playback import keyed_range, played, played_without
from ..rig.rig import Rig
from ..scenes import frame_rate
from . import bullet
from .setup import first_frame, floor_level, ground_under, part_named
from .surroundings import triangles_of

_LONGEST_FALL = 6  # seconds
_RECOVERY = 0.8  # seconds in which what was limp goes back to the animation


def fall(
    rig: Rig,
    frame: float | None,
    name: str | None,
    tone: float,
    push: Sequence[float],
    surface: Any,
    lasting: float | None,
) -> Generated:
    first, top = first_frame(rig, frame), part_named(rig, name) if name else rig.rest.root
    is_slack, branch = top == rig.rest.root and not tone, rig.rest.tree.branch(top)
    animated = (keyed_range(rig.object) or (first, first))[1] - first
    usual = _LONGEST_FALL * frame_rate() if is_slack else max(animated, 0) + 2 * frame_rate()
    frames = sampled_frames(first, first + (lasting or usual))
    step = frames[1] - frames[0]
    if is_slack:
        now = played_without(rig, np.array([first - step, first]), own_layers(rig.object))
    else:
        now = played(rig, np.append(first - step, frames))
    poses = now.posture.only(np.arange(1, len(frames) + 1).clip(max=len(now.posture) - 1))
    level = min(floor_level(now), poses.ellipsoids().lowest()[0].min())
    doll = Ragdoll.of(poses.only([0]), top)
    shove = now.from_world[1, :3, :3] @ np.array(push, dtype=float) * step / frame_rate()
    meshes = []
    if surface is not None:
        points, triangles = triangles_of(surface)
        points = now.points(points, 1)
        level = min(level, points[:, 1].min())
        meshes.append((points, triangles))
    solids = [bullet.floor(poses.origins[0] * LEVEL + level * Y), *meshes]
    limp = [part for part in doll.bodies if part in branch]
    before = doll.pushed(now.posture.only([0]), limp, shove)
    moved = bullet.simulate(doll, poses, before, limp, tone, frame_rate() / step, solids)
    frames = frames[: len(moved[top][0])]
    posture = doll.posture(
        poses.only(slice(len(frames))),
        moved,
        ground_under(surface, now, level) or (lambda p: level + 0 * p[:, 1]),
    )
    if is_slack:
        return lay_cover(rig, "fall", Clip(frames, posture))
    danced, fallen = _recovered(rig, poses.only(slice(len(frames))), Clip(frames, posture), branch)
    return lay_change(rig, "fall", danced, fallen)


def _recovered(rig: Rig, before: Posture, fallen: Clip, limp: list[int]) -> tuple[Posture, Clip]:
    """Both, carried on until the limp parts have gone back, if the figure has more to do."""
    last = float(fallen.times[-1])
    sets_off = still_until(rig, last)
    if sets_off is None:
        return before, fallen
    lasting = _RECOVERY * frame_rate()
    frames = sampled_frames(sets_off, sets_off + lasting)
    frames = frames[frames > last]
    danced = played(rig, frames).posture
    share = np.ones(danced.turns.shape[:2])
    share[:, limp] = ease((frames - sets_off) / lasting)[:, None]
    rising = fallen.posture.only([-1] * len(frames)).toward(danced, share)
    after = Clip(np.append(fallen.times, frames), Posture.in_turn([fallen.posture, rising]))
    return Posture.in_turn([before, danced]), after
