"""Lets a figure in the scene go limp as a ragdoll, wholly or from one part down."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ...geometry.arrays import Floats
from ...geometry.rotations import Y
from ...motion.easing import ease
from ...motion.poses.balance import LEVEL, Ground
from ...motion.poses.blend import Clip
from ...motion.poses.posture import Posture
from ...motion.poses.ragdoll import Ragdoll
from ..animation.combine_keys import sampled_frames, still_until
from ..animation.generated_layers import Generated, lay_change, lay_cover
from ..animation.nla_stack import user_layers
from ..animation.playback import Played, keyed_range, played, played_without
from ..rig.rig import Rig
from ..scenes import frame_rate
from . import bullet
from .setup import START_SAMPLE, first_frame, floor_level, ground_under, part_named
from .surroundings import triangles_of

_LONGEST_SLACK_SECONDS = 6  # A slack fall ends sooner if the figure comes to rest.
_SETTLING_SECONDS = 2  # Any other fall goes on for this long after the figure's animation ends.
_RECOVERY_SECONDS = 0.8  # What was limp goes back to the animation in this time.


def fall(
    rig: Rig,
    frame: float | None,
    part_name: str | None,
    tone: float,
    push: Sequence[float],
    ground_object: Object | None,
    duration: float | None,
) -> Generated:
    """Simulate a fall from `frame`, for `duration` frames, and key it as a new layer.

    The named part goes limp with all that hangs on it, or by default the whole figure. `tone`, from
    0 to 1, pulls it toward its animation. `push` is a velocity in the world, in metres a second.
    """
    first = first_frame(rig, frame)
    top = part_named(rig, part_name) if part_name else rig.rest.root
    branch = rig.rest.tree.branch(top)
    is_slack = top == rig.rest.root and not tone  # Then the animation plays no further part.
    frames = sampled_frames(first, first + (duration or _default_duration(rig, first, is_slack)))
    step = frames[1] - frames[0]

    # The sample before the first gives the figure's velocity.
    if is_slack:
        playback = played_without(rig, np.array([first - step, first]), user_layers(rig.object))
    else:
        playback = played(rig, np.append(first - step, frames))
    samples = START_SAMPLE + np.arange(len(frames))
    animated = playback.posture.only(samples.clip(max=len(playback.posture) - 1))
    level, solids = _obstacles(playback, animated, ground_object)

    doll = Ragdoll.of(animated.only([0]), top)
    limp = [part for part in doll.bodies if part in branch]
    velocity = playback.from_world[START_SAMPLE, :3, :3] @ np.array(push, dtype=float)
    before = doll.pushed(playback.posture.only([0]), limp, velocity * step / frame_rate())
    paths = bullet.simulate(doll, animated, before, limp, tone, frame_rate() / step, solids)

    top_origins, _ = paths[top]
    simulated = slice(len(top_origins))
    ground = ground_under(ground_object, playback, level) or _level_ground(level)
    fallen = Clip(frames[simulated], doll.posture(animated.only(simulated), paths, ground))
    if is_slack:
        return lay_cover(rig, "fall", fallen)
    underlying, fallen = _with_recovery(rig, animated.only(simulated), fallen, branch)
    return lay_change(rig, "fall", underlying, fallen)


def _default_duration(rig: Rig, first: float, is_slack: bool) -> float:
    """Return how many frames to simulate when the user does not say."""
    if is_slack:
        return _LONGEST_SLACK_SECONDS * frame_rate()
    _, last_keyed = keyed_range(rig.object) or (first, first)
    return max(last_keyed - first, 0) + _SETTLING_SECONDS * frame_rate()


def _obstacles(
    playback: Played, animated: Posture, ground_object: Object | None
) -> tuple[float, list[bullet.Solid]]:
    """Return the floor's height, which is under the figure and the ground, and all the solids."""
    level = min(floor_level(playback), animated.ellipsoids().lowest()[0].min())
    meshes = []
    if ground_object is not None:
        world_points, triangles = triangles_of(ground_object)
        points = playback.points(world_points, START_SAMPLE)
        level = min(level, points[:, 1].min())
        meshes.append((points, triangles))
    floor = bullet.floor(animated.origins[0] * LEVEL + level * Y)
    return level, [floor, *meshes]


def _level_ground(level: float) -> Ground:
    def heights(points: Floats) -> Floats:
        return np.full(len(points), level)

    return heights


def _with_recovery(
    rig: Rig, underlying: Posture, fallen: Clip, limp: list[int]
) -> tuple[Posture, Clip]:
    """Extend the animation and the fall until the limp parts have eased back to the animation.

    That begins when the figure next moves. If it never does, both are returned as they are.
    """
    last = float(fallen.times[-1])
    recovery_start = still_until(rig, last)
    if recovery_start is None:
        return underlying, fallen
    duration = _RECOVERY_SECONDS * frame_rate()
    frames = sampled_frames(recovery_start, recovery_start + duration)
    frames = frames[frames > last]
    animated = played(rig, frames).posture

    weights = np.ones(animated.turns.shape[:2])
    weights[:, limp] = ease((frames - recovery_start) / duration)[:, None]
    last_pose = fallen.posture.only([-1] * len(frames))
    recovery = last_pose.toward(animated, weights)
    extended = Clip(np.append(fallen.times, frames), Posture.in_turn([fallen.posture, recovery]))
    return Posture.in_turn([underlying, animated]), extended
