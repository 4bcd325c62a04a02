"""Walks a figure through the scene."""

from typing import Any

import numpy as np

from ...engine.reach.arms import keep_arm
from ...engine.walk import lower
from ...engine.walk.gaits import GAITS, footsteps, speeds_of
from ...engine.walk.paths import Path
from ...engine.walk.start import from_pose, stance_of
from ...geometry.arrays import length
from ...geometry.rotations import Y
from ...motion.motion import Touch
from ...motion.poses.balance import LEVEL, heading
from ...motion.poses.blend import Clip, facings
from ...problems import NudesError, UsageError
from ..animation.generated_layers import Generated, lay_cover
from ..animation.nla_stack import own_layers
from ..animation.playback import keyed_range, played_without
from ..hands.held_objects import carried_by
from ..rig.rig import Rig
from ..scenes import frame_rate
from .setup import dancer_of, first_frame, floor_level, ground_under
from .surroundings import curve_points

_LONGEST_WALK = 1800  # seconds
_HIGHEST_STEP = 0.5  # in lengths of the leg


def walk(
    rig: Rig,
    distance: float | None,
    curve: Any,
    surface: Any,
    style: str,
    speed: float | None,
    frame: float | None,
) -> Generated:
    first, dancer, gait = first_frame(rig, frame), dancer_of(rig, "walk"), GAITS[style]
    now = played_without(rig, np.array([first - 1, first]), own_layers(rig.object))
    pose = now.posture.only([1])
    level = floor_level(now)
    least, usual, most = speeds_of(dancer, gait)
    pace = usual if speed is None else speed * now.metre
    if not least <= pace <= most:
        bounds = f"{least / now.metre + 0.005:.2f} to {most / now.metre - 0.005:.2f}"
        raise UsageError(f"at a {style.lower()}, this figure's speed must be from {bounds} m/s")
    ground = ground_under(surface, now, level)
    place = pose.origins[0]
    facing = float(facings(pose)[0])
    if curve is None:
        points = place + np.outer((0, now.metre * (distance or 0)), heading(np.array(facing)))
    else:
        points = now.points(curve_points(curve), 1)
    goes_on = length((points[0] - place) * LEVEL) < 0.5 * dancer.leg_length
    path = Path.through(points * LEVEL + level * Y, facing if goes_on else None)
    path = path.cut(now.metre * (distance or np.inf))
    if path.length > pace * _LONGEST_WALK:
        raise UsageError(f"the walk is over the limit of {_LONGEST_WALK // 60} minutes")
    is_posed = keyed_range(rig.object) or not np.allclose(
        pose.turns[0], rig.rest.orientations, atol=1e-3
    )
    stance = stance_of(dancer, pose, level, ground) if goes_on and is_posed else [None, None]
    steps = footsteps(dancer, gait, path, pace, ground, stance)
    if steps.steepest > _HIGHEST_STEP * dancer.leg_length:
        height = f"{steps.steepest / now.metre:.2f} m"
        raise NudesError(f"{surface.name!r} rises or drops {height} in one step, which is too much")
    made = lower.walk(dancer, gait, steps, frame_rate(), ground)
    if any(stance) or (goes_on and is_posed and (ground is None)):
        from_pose(dancer, pose, made, stance)
    for side in {side for own in carried_by(rig, first).values() for side in own}:
        keep_arm(dancer, dancer.arms[side == "r"], pose, made.posture)
    spans = np.clip([each.span[:2] for each in made.footprints], 0, made.times[-1])
    stays = first + frame_rate() * spans
    touches = tuple(
        Touch(dancer.feet[each.part.number].part, None, start, end, 0)
        for each, (start, end) in zip(made.footprints, stays.tolist(), strict=True)
    )
    clip = Clip(first + made.times * frame_rate(), made.posture)
    return lay_cover(rig, style.lower(), clip, touches=touches)
