"""Reads what a figure does in the scene, and lays new movement over it as an action."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from ...geometry.arrays import Floats, apply
from ...motion.blending import Clip
from ...motion.motion import Touch
from ...motion.posture import Posture
from ...motion.tracks import tracks_of
from ...problems import Notice, NudesError
from .. import compat, space, stored
from ..editing.sources import actions_of, holders, remember_actions
from ..keys import Curve, keys_of, write_curves
from ..pose_curves import REST_VALUES, TURN, bone_path, pose_curves
from ..rig import FINGER_KEY, MIDDLE_KEY, Rig
from ..sampling import sample_poses
from ..scenes import at_frame, go_to


@dataclass
class Generated:
    """What a generator made."""

    action: Any
    frames: tuple[float, float]  # the first and the last
    notices: list[Notice] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Played:
    """By sample, in the figure's own space: that of its root bone, in NUDES axes and units."""

    posture: Posture
    from_world: Floats  # matrices, 4 by 4
    watched: Floats  # where an object was

    def points(self, world: Floats, sample: int | slice = 0) -> Floats:
        matrices = self.from_world[sample]
        result: Floats = apply(matrices[..., :3, :3], world) + matrices[..., :3, 3]
        return result

    @property
    def metre(self) -> float:
        """In the figure's units."""
        return float(np.cbrt(abs(np.linalg.det(self.from_world[0]))))


def played(rig: Rig, frames: Floats, watched: Any = None) -> Played:
    """As Blender evaluates it, with all its strips and constraints."""
    bones = rig.whole_bones()
    carrier = bones[rig.rest.root].parent
    order = [*(bones[part] for part in range(len(bones))), *([carrier] if carrier else [])]
    read = _standing if watched is None and _is_inert(rig.object) else _evaluated
    moves, worlds, places = read(rig.object, order, frames, watched or rig.object)
    moved = np.array(moves) @ np.linalg.inv([bone.matrix_local for bone in order])
    base = moved[:, -1] if carrier else np.eye(4)[None]
    moved = np.linalg.inv(base)[:, None] @ moved[:, : len(bones)]
    left, _, right = np.linalg.svd(moved[..., :3, :3])
    turns = space.from_rotations(left @ right) @ rig.rest.orientations
    origins = (moved[:, rig.rest.root] @ rig.part_frames()[rig.rest.root])[:, :3, 3]
    axes = np.eye(4)
    axes[:3, :3] = space.from_points(np.eye(3), rig.scale).T
    from_world = axes @ np.linalg.inv(np.array(worlds) @ base)
    posture = Posture(rig.rest, space.from_points(origins, rig.scale), turns)
    return Played(posture, from_world, np.array(places))


def _is_inert(armature: Any) -> bool:
    """Whether nothing moves it but its own settings."""
    animation, bones = armature.animation_data, armature.pose.bones
    if (
        holders(armature)
        or (animation and animation.drivers)
        or armature.parent
        or armature.constraints
    ):
        return False
    constrained = (bone.bone for bone in bones if bone.constraints)
    return all(MIDDLE_KEY in bone or FINGER_KEY in bone for bone in constrained)


def _standing(
    armature: Any, bones: list[Any], frames: Floats, watched: Any
) -> tuple[list[Any], ...]:
    """Without evaluating the scene, which in a crowd costs more than a walk does."""

    @cache
    def posed(name: str) -> Any:
        bone = armature.pose.bones[name]
        parent = (posed(bone.parent.name), bone.parent.bone.matrix_local) if bone.parent else ()
        options = dict(zip(("parent_matrix", "parent_matrix_local"), parent, strict=False))
        return bone.bone.convert_local_to_pose(bone.matrix_basis, bone.bone.matrix_local, **options)

    found = (
        np.array([posed(bone.name) for bone in bones]),
        np.array(armature.matrix_basis),
        np.zeros(3),
    )
    return tuple([each] * len(frames) for each in found)


def pose_matrices(armature: Any) -> Floats:
    """By pose bone, in the armature's space."""
    flat = np.empty(16 * len(armature.pose.bones), "f")
    armature.pose.bones.foreach_get("matrix", flat)
    return flat.reshape(-1, 4, 4).swapaxes(1, 2)


def _evaluated(
    armature: Any, bones: list[Any], frames: Floats, watched: Any
) -> tuple[list[Any], ...]:
    """By frame: the bones' matrices, the armature's, and the watched object's place."""
    posed, moves, worlds, places = armature.pose.bones, [], [], []
    numbers = [posed.find(bone.name) for bone in bones]
    with at_frame(float(frames[0])):
        for frame in frames.tolist():
            go_to(frame)
            moves.append(pose_matrices(armature)[numbers])
            worlds.append(np.array(armature.matrix_world))
            places.append(np.array(watched.matrix_world.translation))
    return moves, worlds, places


def clip_of(rig: Rig, action: Any) -> Clip:
    """What an action alone does to the figure, at each frame and each key."""
    paths = {bone_path(bone.name, "")[:-1] for bone in rig.bones().values()}
    every = getattr(compat.channels(action), "fcurves", ())
    curves = [each for each in every if each.data_path.rpartition(".")[0] in paths]
    keys = np.concatenate([np.empty(0), *(keys_of(curve)[:, 0] for curve in curves)])
    if not len(keys):
        raise NudesError(f"the action {action.name!r} moves no bone of {rig.object.name!r}")
    first, last = stored.load(action)["frames"] if stored.is_ours(action) else keys[[0, 0]]
    first, last = min(first, keys.min()), max(last, keys.max())
    frames = np.union1d(keys.round(3), [first, *np.arange(np.ceil(first), last), last])
    shape = sample_poses(rig, curves, frames, from_rest=True).on(rig.rest)
    return Clip(frames, Posture(rig.rest, shape.centres[:, rig.rest.root], shape.orientations))


def keyed_range(*owners: Any) -> tuple[float, float] | None:
    """Of the actions and the strips that these objects play."""
    ranges = [
        each.action.frame_range
        if each == owner.animation_data
        else (each.frame_start, each.frame_end)
        for owner in owners
        for each in holders(owner)
    ]
    return (float(np.min(ranges)), float(np.max(ranges))) if ranges else None


def check_free(rig: Rig) -> None:
    """That a new action can go on it."""
    animation = rig.object.animation_data
    if rig.object.library:
        raise NudesError(f"{rig.object.name!r} is linked from another file; make it local first")
    if rig.object.mode == "EDIT" or rig.armature.pose_position == "REST":
        raise NudesError(f"{rig.object.name!r} is in edit mode or in its rest position")
    if animation and animation.use_tweak_mode:
        raise NudesError(f"{rig.object.name!r} has a strip that is being tweaked; end that first")


def lay_over(
    rig: Rig,
    name: str,
    clip: Clip,
    holds: bool = True,
    parts: list[int] | None = None,
    touches: tuple[Touch, ...] = (),
) -> Generated:
    """Keys these parts, or all. What the figure did goes down a track, and plays where this does
    not: before it, and after it too unless it `holds` its last pose.
    """
    frames, bones = clip.times, rig.bones()
    motion = replace(clip.posture.motion(frames), touches=touches)
    names = [bones[part].name for part in (bones if parts is None else parts)]
    channels = [(each, TURN) for each in names]
    channels += [(bones[rig.rest.root].name, "location")] * (bones[rig.rest.root].name in names)
    found = pose_curves(rig, tracks_of(motion, rig.rest.tree), np.zeros(3))
    moving = {(curve.path, curve.component): curve for curve in found}
    # Every channel has keys, or what lies under it would show through.
    curves = [
        moving.get((path, index)) or Curve(path, index, frames[:1], np.array([value]), bone)
        for bone, kind in channels
        for path in [bone_path(bone, kind)]
        for index, value in enumerate(REST_VALUES[kind])
    ]
    curves[0] = _spanning(curves[0], frames)
    earlier = actions_of(rig.object)
    is_covering = push_down(rig.object)
    action = compat.assign_new_action(rig.object, f"{rig.object.name} {name}")
    write_curves(action, curves)
    stored.save(action, stored.motion_notes(motion, set(motion.parts)))
    remember_actions(rig.object, [*earlier, action])
    if is_covering:
        rig.object.animation_data.action_extrapolation = "HOLD_FORWARD" if holds else "NOTHING"
    rig.object.update_tag(refresh={"OBJECT", "DATA", "TIME"})
    return Generated(action, (float(frames[0]), float(frames[-1])))


def _spanning(curve: Curve, frames: Floats) -> Curve:
    """With keys at both ends, which tell Blender how long the action is."""
    keys = np.union1d(curve.frames, frames[[0, -1]])
    return curve._replace(frames=keys, values=np.interp(keys, curve.frames, curve.values))


def push_down(owner: Any) -> bool:
    """Tells whether there is any animation under the next action."""
    animation = owner.animation_data_create()
    action = animation.action
    if action and getattr(compat.channels(action), "fcurves", None) is not None:
        track = animation.nla_tracks.new()
        track.name, start = action.name, action.frame_range[0]
        strip = track.strips.new(action.name, int(start), action)
        compat.copy_slot(animation, strip)
        strip.frame_start_ui = start
        strip.extrapolation = animation.action_extrapolation
        strip.blend_type, strip.use_sync_length = animation.action_blend_type, True
        strip.use_animated_influence = animation.action_influence < 1
        strip.influence = animation.action_influence
        animation.action, animation.use_nla = None, True
    return bool(holders(owner))
