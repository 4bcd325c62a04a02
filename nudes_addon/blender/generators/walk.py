"""Walks a figure through the scene, straight ahead or along a curve, over any ground."""

import numpy as np
from bpy.types import Object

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
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...problems import NudesError, UsageError
from ..animation.generated_layers import Generated, lay_cover
from ..animation.nla_stack import user_layers
from ..animation.playback import Played, keyed_range, played_without
from ..hands.held_objects import carried_by
from ..rig.rig import Rig
from ..scenes import frame_rate
from ..typed import required
from .setup import START_SAMPLE, dancer_of, first_frame, floor_level, ground_under
from .surroundings import curve_points

_LONGEST_WALK_SECONDS = 1800
_HIGHEST_STEP = 0.5  # In lengths of the leg, up or down.
_NEAR_PATH_START = 0.5  # In lengths of the leg. From farther off, the figure jumps to the path.
_REST_POSE_TOLERANCE = 1e-3  # In each entry of a part's rotation matrix.
_SPEED_ROUNDING = 0.005  # In metres a second. A message rounds the limits inward by this.


def walk(
    rig: Rig,
    distance: float | None,
    curve: Object | None,
    ground_object: Object | None,
    style: str,
    speed: float | None,
    frame: float | None,
) -> Generated:
    """Key a walk from `frame` as a new layer.

    `distance` is in metres, and by default is the whole curve. `speed` is in metres a second, and
    by default suits the gait that `style` names.
    """
    first = first_frame(rig, frame)
    dancer = dancer_of(rig, "walk")
    gait = GAITS[style]
    playback = played_without(rig, np.array([first - 1, first]), user_layers(rig.object))
    pose = playback.posture.only([START_SAMPLE])
    level = floor_level(playback)
    pace = _checked_pace(dancer, style, speed, playback.metre)
    ground = ground_under(ground_object, playback, level)
    path, starts_at_figure = _plan_path(dancer, playback, level, distance, curve)
    if path.length > pace * _LONGEST_WALK_SECONDS:
        raise UsageError(f"the walk is over the limit of {_LONGEST_WALK_SECONDS // 60} minutes")

    continues_pose = starts_at_figure and _is_posed(rig, pose)
    stance = stance_of(dancer, pose, level, ground) if continues_pose else [None, None]
    steps = footsteps(dancer, gait, path, pace, ground, stance)
    if steps.steepest > _HIGHEST_STEP * dancer.leg_length:
        name = required(ground_object).name
        height = f"{steps.steepest / playback.metre:.2f} m"
        raise NudesError(f"{name!r} rises or drops {height} in one step, which is too much")

    walked = lower.walk(dancer, gait, steps, frame_rate(), ground)
    if any(stance) or (continues_pose and ground is None):
        from_pose(dancer, pose, walked, stance)
    # An arm that carries something does not swing.
    carrying_sides = {side for sides in carried_by(rig, first).values() for side in sides}
    for side in carrying_sides:
        keep_arm(dancer, dancer.arms["lr".index(side)], pose, walked.posture)
    clip = Clip(first + walked.times * frame_rate(), walked.posture)
    return lay_cover(rig, style.lower(), clip, touches=_floor_contacts(dancer, walked, first))


def _checked_pace(dancer: Dancer, style: str, speed: float | None, metre: float) -> float:
    """Return the speed in NUDES units a second, or raise if the gait cannot go at it."""
    slowest, usual, fastest = speeds_of(dancer, GAITS[style])
    pace = usual if speed is None else speed * metre
    if not slowest <= pace <= fastest:
        least = slowest / metre + _SPEED_ROUNDING
        most = fastest / metre - _SPEED_ROUNDING
        bounds = f"{least:.2f} to {most:.2f}"
        raise UsageError(f"at a {style.lower()}, this figure's speed must be from {bounds} m/s")
    return pace


def _plan_path(
    dancer: Dancer, playback: Played, level: float, distance: float | None, curve: Object | None
) -> tuple[Path, bool]:
    """Return the path over the floor, and whether it starts where the figure stands."""
    pose = playback.posture.only([START_SAMPLE])
    position = pose.origins[0]
    facing = float(facings(pose)[0])
    if curve is None:
        distances = (0, playback.metre * (distance or 0))
        points = position + np.outer(distances, heading(np.array(facing)))
    else:
        points = playback.points(curve_points(curve), START_SAMPLE)
    gap = length((points[0] - position) * LEVEL)
    starts_at_figure = bool(gap < _NEAR_PATH_START * dancer.leg_length)
    path = Path.through(points * LEVEL + level * Y, facing if starts_at_figure else None)
    return path.cut(playback.metre * (distance or np.inf)), starts_at_figure


def _is_posed(rig: Rig, pose: Posture) -> bool:
    """Return whether the figure has any animation, or has been moved out of its rest pose."""
    if keyed_range(rig.object):
        return True
    return not np.allclose(pose.turns[0], rig.rest.orientations, atol=_REST_POSE_TOLERANCE)


def _floor_contacts(dancer: Dancer, walked: lower.Walk, first: float) -> tuple[Touch, ...]:
    """Return the stance phase of each footfall, as a touch of the floor between two frames."""
    seconds = np.clip([footprint.span[:2] for footprint in walked.footprints], 0, walked.times[-1])
    frames = first + frame_rate() * seconds
    contacts = []
    for footprint, (start, end) in zip(walked.footprints, frames.tolist(), strict=True):
        foot = dancer.feet[footprint.part.number]
        contacts.append(Touch(foot.part, other=None, first=start, last=end, line=0))
    return tuple(contacts)
