"""The angles by which a character's eyes turn to a direction, a point, an object or a part."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ...engine.face.actions import SIDES
from ...engine.face.timeline import EYE_TURN
from ...geometry.arrays import Floats, apply, length, unit
from ..animation.bone_tracks import tracks_of
from ..animation.playback import keyed_range
from ..context import view_layer
from ..rig.rig import Rig
from ..rig.skeletons import bones_of
from ..scenes import alone_in_a_scene
from .face_meshes import key_names, meshes_of, points_of

_WAYS = {"left": (1, 0), "right": (-1, 0), "up": (0, 1), "down": (0, -1)}
_GLANCE = 0.85 * EYE_TURN


def angles_for(owner: Any, cue: dict[str, Any]) -> Callable[[Floats], Floats]:
    """As a Look takes them. The eyes go ahead if what they were to watch has gone."""

    def angles(frames: Floats) -> Floats:
        view_layer().update()  # a figure that has just been placed is not there until then
        target = _target(owner, cue, frames)
        if target is None:
            way = (0, 0) if "object" in cue else _WAYS.get(cue["word"], (0, 0))
            return np.tile(_GLANCE * np.array(way), (len(frames), 2, 1))
        eyes = _eyes(owner)
        seen = apply(np.linalg.inv(_carried(owner, _head_bone(owner), frames)), target)[:, None, :3]
        left, up, ahead = np.moveaxis((seen - eyes) @ _axes(owner, eyes).T, -1, 0)
        # Eyes that followed a thing right round the back would flick from side to side.
        across = np.arctan2(left, np.abs(ahead))
        return np.stack([across, np.arctan2(up, np.hypot(left, ahead))], axis=-1)

    return angles


def _target(owner: Any, cue: dict[str, Any], frames: Floats) -> Floats | None:
    """In the world, with a 1 after it."""
    if "point" in cue:
        return np.array([*cue["point"], 1.0])
    if watched := cue.get("object"):
        bone = _head_bone(watched)
        place = _eyes(watched).mean(axis=0) if bone else np.zeros(3)
        point: Floats = np.append(place, 1)
        return _carried(watched, bone, frames) @ point
    if cue.get("other") and (rig := _rig_with(owner, cue["other"])):
        part = rig.rest.figure.parts.index(cue["other"])
        centre: Floats = rig.part_frames()[part, :, 3]
        return _carried(rig.object, rig.whole_bones()[part].name, frames) @ centre
    return None


def _rig_with(owner: Any, part: str) -> Rig | None:
    """Its own, or else one that was imported with it."""
    scene: Any = bpy.context.scene
    near = [owner, *(each for c in owner.users_collection for each in c.objects), *scene.objects]
    rigs = (Rig.of(each) for each in near if each.type == "ARMATURE")
    return next((rig for rig in rigs if rig and part in rig.rest.figure.parts), None)


def _head_bone(owner: Any) -> str | None:
    return bones_of(owner).get("head") if owner.type == "ARMATURE" else None


def _carried(owner: Any, bone: str | None, frames: Floats) -> Floats:
    """By frame, the matrix that takes a point of the object at rest to the world."""
    with alone_in_a_scene(owner) as evaluated_at:
        if bone and keyed_range(owner):
            place = np.array(evaluated_at(frames[0]).matrix_world)
            _, joints, turns = (each[0] for each in tracks_of(owner, [bone], frames))
            moves = np.tile(place, (len(frames), 1, 1))
            moves[:, :3, :3] = turns @ place[:3, :3]
            moves[:, :3, 3] = joints - moves[:, :3, :3] @ np.array(
                owner.data.bones[bone].head_local
            )
            return moves
        return np.array([_placed(evaluated_at(frame), bone) for frame in frames.tolist()])


def _placed(evaluated: Any, bone: str | None) -> Any:
    if not bone:
        return np.array(evaluated.matrix_world)
    posed = evaluated.pose.bones[bone]
    return np.array(evaluated.matrix_world @ posed.matrix @ posed.bone.matrix_local.inverted())


def _eyes(owner: Any) -> Floats:
    """The left and the right, in the object at rest: the middle of what their shape keys move."""
    found: dict[str, list[Floats]] = {side: [] for side in SIDES}
    for mesh in meshes_of(owner):
        keys = mesh.data.shape_keys
        basis = points_of(keys.reference_key).reshape(-1, 3)
        into = np.array(owner.matrix_world.inverted_safe() @ mesh.matrix_world)
        for name, action in key_names(mesh).items():
            if action.startswith(("eyeLookIn", "eyeLookOut", "eyeBlink")):
                moved = length(points_of(keys.key_blocks[name]).reshape(-1, 3) - basis)
                if moved.any():
                    middle = into[:3] @ np.append(moved @ basis / moved.sum(), 1)
                    found[SIDES[action.endswith("Right")]].append(middle)
    if all(found.values()):
        return np.array([np.mean(each, axis=0) for each in found.values()])
    head = _head_bone(owner)
    bone = head and owner.data.bones[head]
    return np.tile((bone.head_local + bone.tail_local) / 2 if bone else np.zeros(3), (2, 1))


def _axes(owner: Any, eyes: Floats) -> Floats:
    """The face's left, up and forward, in the object at rest."""
    apart = eyes[0] - eyes[1]
    left = unit(apart) if apart.any() else np.array([1.0, 0.0, 0.0])
    # Any other character may have been modelled with another axis up, and then stood upright.
    world = np.array(owner.matrix_world.inverted_safe())[:3, 2]
    up = np.array([0.0, 0.0, 1.0]) if Rig.of(owner) else world
    ahead = unit(np.cross(left, up))
    return np.array([left, np.cross(ahead, left), ahead])
