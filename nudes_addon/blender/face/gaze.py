"""The angles by which a character's eyes turn to a direction, a point, an object or a part."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from bpy.types import Object

from ...engine.face.actions import SIDES
from ...engine.face.timeline import EYE_TURN
from ...geometry.arrays import Floats, apply, length, unit
from ..animation.bone_tracks import tracks_of
from ..animation.playback import keyed_range
from ..context import view_layer
from ..rig.rig import Rig, figure_frame
from ..rig.skeletons import bones_of
from ..scenes import alone_in_a_scene
from ..typed import armature_data, current_scene, pose_bones
from .eye_bones import eyes_of
from .face_meshes import key_names, meshes_of, points_of, shape_keys_of

# A cue as JSON data. Each has a "kind", a "word", and its "first" and "last" frames. A gaze may
# also have a "point" in the world, an "object", or the name of an "other" part to look at.
FaceCue: TypeAlias = dict[str, Any]

_AHEAD = (0, 0)
_DIRECTIONS = {"left": (1, 0), "right": (-1, 0), "up": (0, 1), "down": (0, -1)}  # yaw and pitch
_GLANCE = 0.85 * EYE_TURN  # radians that the eyes turn in a named direction
_MOST_LEAN = np.radians(12)  # of the line from the ankles to the head, in one who stands upright
_EYE_ACTIONS = ("eyeLookIn", "eyeLookOut", "eyeBlink")  # These move only what is about one eye.


def angles_for(owner: Object, cue: FaceCue) -> Callable[[Floats], Floats]:
    """Return the function that a Look needs, from frames to the eyes' angles.

    The angles are (frames, 2, 2) in radians: for the left eye and the right, the yaw toward the
    face's left and the pitch upward. The eyes look ahead if the object to watch has been deleted.
    """

    def angles(frames: Floats) -> Floats:
        view_layer().update()  # A figure that has just been placed is not there until this.
        target = _target(owner, cue, frames)
        if target is not None:
            return _angles_toward(owner, target, frames)
        direction = _AHEAD if "object" in cue else _DIRECTIONS.get(cue["word"], _AHEAD)
        return np.tile(_GLANCE * np.array(direction), (len(frames), 2, 1))

    return angles


def _angles_toward(owner: Object, target: Floats, frames: Floats) -> Floats:
    eyes = _eye_centres(owner)
    world_to_head = np.linalg.inv(_rest_to_world(owner, _head_bone(owner), frames))
    target_at_rest = apply(world_to_head, target)[:, None, :3]
    sight_lines = (target_at_rest - eyes) @ face_axes(owner).T
    left, up, ahead = np.moveaxis(sight_lines, -1, 0)
    # Eyes that followed a thing right round the back would flick from side to side.
    yaw = np.arctan2(left, np.abs(ahead))
    pitch = np.arctan2(up, np.hypot(left, ahead))
    return np.stack([yaw, pitch], axis=-1)


def _target(owner: Object, cue: FaceCue, frames: Floats) -> Floats | None:
    """Return what a cue looks at, as homogeneous world coordinates: (4,) or (frames, 4)."""
    if "point" in cue:
        return np.array([*cue["point"], 1.0])
    watched = cue.get("object")
    if watched:
        # A character is looked in the eyes, and any other object at its origin.
        head = _head_bone(watched)
        local_point = _eye_centres(watched).mean(axis=0) if head else np.zeros(3)
        homogeneous: Floats = np.append(local_point, 1)
        return _rest_to_world(watched, head, frames) @ homogeneous
    part_name = cue.get("other")
    rig = _rig_with_part(owner, part_name) if part_name else None
    if rig:
        part = rig.rest.figure.parts.index(cue["other"])
        centre: Floats = rig.part_frames()[part, :, 3]
        return _rest_to_world(rig.object, rig.all_bones()[part].name, frames) @ centre
    return None


def _rig_with_part(owner: Object, part_name: str) -> Rig | None:
    """Find a rig with this part: the owner, or one in its collections, or any in the scene."""
    neighbours = [each for collection in owner.users_collection for each in collection.objects]
    for candidate in [owner, *neighbours, *current_scene().objects]:
        rig = Rig.of(candidate) if candidate.type == "ARMATURE" else None
        if rig and part_name in rig.rest.figure.parts:
            return rig
    return None


def _head_bone(owner: Object) -> str | None:
    """Return the bone that carries the face. A bust has no bone map, but may have eyes."""
    if owner.type != "ARMATURE":
        return None
    carriers = (eye.bone.parent.name for eye in eyes_of(owner) if eye.bone.parent)
    return bones_of(owner).get("head") or next(carriers, None)


def _rest_to_world(owner: Object, bone_name: str | None, frames: Floats) -> Floats:
    """Return the matrices, (frames, 4, 4), that take a point of the object at rest to the world.

    The point is carried by the named bone, or by the object itself if there is none.
    """
    with alone_in_a_scene(owner) as evaluated_at:
        if bone_name and keyed_range(owner):
            object_matrix = np.array(evaluated_at(frames[0]).matrix_world)
            return _from_bone_track(owner, bone_name, frames, object_matrix)
        return np.array([_as_evaluated(evaluated_at(each), bone_name) for each in frames.tolist()])


def _from_bone_track(
    armature: Object, bone_name: str, frames: Floats, object_matrix: Floats
) -> Floats:
    _, heads, rotations = tracks_of(armature, [bone_name], frames)
    rest_head = np.array(armature_data(armature).bones[bone_name].head_local)
    matrices = np.tile(object_matrix, (len(frames), 1, 1))
    matrices[:, :3, :3] = rotations[0] @ object_matrix[:3, :3]
    matrices[:, :3, 3] = heads[0] - matrices[:, :3, :3] @ rest_head
    return matrices


def _as_evaluated(evaluated: Object, bone_name: str | None) -> Floats:
    if not bone_name:
        return np.array(evaluated.matrix_world)
    bone = pose_bones(evaluated)[bone_name]
    return np.array(evaluated.matrix_world @ bone.matrix @ bone.bone.matrix_local.inverted())


def _eye_centres(owner: Object) -> Floats:
    """Return the left eye and the right, (2, 3), in the object's space at rest.

    Each is its bone's head, or else the middle of what its shape keys move. Failing that, both are
    the head bone's middle.
    """
    if eyes := eyes_of(owner):
        return np.array([eye.bone.bone.head_local for eye in eyes])
    estimates: dict[str, list[Floats]] = {side: [] for side in SIDES}
    for mesh in meshes_of(owner):
        for side, centre in _eye_estimates(owner, mesh):
            estimates[side].append(centre)
    if all(estimates.values()):
        return np.array([np.mean(centres, axis=0) for centres in estimates.values()])
    head_name = _head_bone(owner)
    if not head_name:
        return np.zeros((2, 3))
    head = armature_data(owner).bones[head_name]
    return np.tile(np.array((head.head_local + head.tail_local) / 2), (2, 1))


def _eye_estimates(owner: Object, mesh: Object) -> list[tuple[str, Floats]]:
    """Return the side of each eye shape key, and its vertices' mean weighted by displacement."""
    left, right = SIDES
    keys = shape_keys_of(mesh)
    basis = points_of(keys.reference_key).reshape(-1, 3)
    mesh_to_owner = np.array(owner.matrix_world.inverted_safe() @ mesh.matrix_world)
    estimates = []
    for name, action in key_names(mesh).items():
        if not action.startswith(_EYE_ACTIONS):
            continue
        displacements = length(points_of(keys.key_blocks[name]).reshape(-1, 3) - basis)
        if displacements.any():
            centroid = displacements @ basis / displacements.sum()
            side = right if action.endswith("Right") else left
            estimates.append((side, mesh_to_owner[:3] @ np.append(centroid, np.float64(1))))
    return estimates


def face_axes(owner: Object) -> Floats:
    """Return the face's left, up and forward as rows, in the object's space at rest."""
    rig = Rig.of(owner)
    joints = {} if rig else _joints_at_rest(owner)
    eyes = _eye_centres(owner)
    left, _, up = figure_frame(rig.armature)[:3, :3].T if rig else np.eye(3)
    if (eyes[0] - eyes[1]).any():
        left = unit(eyes[0] - eyes[1])
    elif {"luarm", "ruarm"} <= joints.keys():
        left = unit(joints["luarm"] - joints["ruarm"])
    if not rig:
        up = _upright(owner, joints)
    ahead = unit(np.cross(left, up))
    return np.array([left, np.cross(ahead, left), ahead])


def _joints_at_rest(owner: Object) -> dict[str, Floats]:
    if owner.type != "ARMATURE":
        return {}
    bones = armature_data(owner).bones
    return {role: np.array(bones[name].head_local) for role, name in bones_of(owner).items()}


def _upright(owner: Object, joints: dict[str, Floats]) -> Floats:
    """Return a character's up, in its object's space.

    It may have been modelled with any axis up and then stood upright, or its object may be tilted.
    Its body tells which, but leans a little itself.
    """
    world_up = unit(np.array(owner.matrix_world.inverted_safe())[:3, 2])
    if not {"head", "lfoot", "rfoot"} <= joints.keys():
        return world_up
    body_line = unit(joints["head"] - (joints["lfoot"] + joints["rfoot"]) / 2)
    candidates = np.array([world_up, *np.eye(3), *-np.eye(3)])
    nearest: Floats = candidates[np.argmax(candidates @ body_line)]
    return nearest if nearest @ body_line > np.cos(_MOST_LEAN) else body_line
