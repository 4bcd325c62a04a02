"""Finds how a character stands at rest: which way is up, and where its floor is."""

import numpy as np
from bpy.types import Object

from ...body.skeletons.flesh import resting_up
from ...geometry.arrays import Floats, length, unit
from .segment_meshes import SegmentMesh

UP = np.array([0.0, 0.0, 1.0])
FEET = ("lfoot", "ltoes", "rfoot", "rtoes")
_MOST_SLANT = np.radians(12)  # Of the line from the ankles to the head, in one who stands upright.
_PITCHES = np.radians([0, 20, 40, 60])  # Of a foot whose heel is raised.
_ON_THE_GROUND = 0.03  # Of the hips' height. Soles this near to the world's floor stand on it.


def way_up(joints: dict[str, Floats], feet: list[Floats]) -> Floats:
    """Return the world's up, unless the whole body rests at a slant. Then the soles tell it.

    `feet` holds the points of their surfaces in the world.
    """
    top = joints.get("head", (joints["luarm"] + joints["ruarm"]) / 2)
    line = unit(top - (joints["lfoot"] + joints["rfoot"]) / 2)
    if line @ UP >= np.cos(_MOST_SLANT):
        return UP
    return resting_up(np.vstack(feet), line) if feet else line


def floor_of(armature: Object, joints: dict[str, Floats], feet: list[Floats]) -> float:
    """Return the height of the floor that a character dances on.

    That is the world's, if its soles rest there. Otherwise it is level with the object's origin.
    """
    lowest = min((points[:, 2].min() for points in feet), default=np.inf)
    is_grounded = abs(lowest) < _ON_THE_GROUND * abs(joints["lthigh"][2] - joints["lfoot"][2])
    return 0.0 if is_grounded else float(armature.matrix_world.translation.z)


def sole_points(meshes: dict[str, SegmentMesh], joints: dict[str, Floats], role: str) -> Floats:
    """Return points that meet the floor as a foot's or its toes' skin does, from their joint.

    As the heel rises, the skin at the ball goes with the foot only by its share. For the rest it
    stays with the toes, at the same depth under their joint.
    """
    mesh, toes = meshes[role], f"{role[0]}toes"
    if role == toes or toes not in meshes:
        return mesh.points
    ball = joints[toes] - joints[role]
    from_ball = mesh.points - ball
    stays = np.where(length(from_ball) < length(mesh.points), 1 - mesh.shares, 0)[:, None]
    carried = mesh.points - stays * from_ball
    depths = stays * -from_ball[:, 2:]
    ahead = unit(ball * (1, 1, 0))
    downs = [np.sin(pitch) * ahead - np.cos(pitch) * UP for pitch in _PITCHES]
    blended = stays[:, 0] > 0
    return np.vstack([carried[~blended], *((carried + depths * down)[blended] for down in downs)])
