"""Reads the poses that an action gives a rig's bones, without playing the scene."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Euler, Quaternion

from ...body.rest import Rest
from ...geometry.arrays import Floats, apply
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import to_matrix
from ..rig.rig import SIZE_KEY, Rig
from .pose_curves import REST_VALUES, bone_axes, bone_path


@dataclass(frozen=True, eq=False)
class Poses:
    """By sample and part, in NUDES space: what its bone does against its parent's."""

    turns: Floats
    slides: Floats
    leaf_slides: Floats
    growth: Floats

    def on(self, rest: Rest, stretch: float = 1.0) -> Ellipsoids:
        """On a figure with those bones' axes, and with every slide `stretch` times as long."""
        shape, joints = rest.ellipsoids(), rest.heads()
        turns, points = self.turns.copy(), joints + stretch * self.slides
        for part in rest.tree.order[1:]:
            parent = rest.tree.parent[part]
            arm = points[:, part] - joints[parent]
            points[:, part] = points[:, parent] + apply(turns[:, parent], arm)
            turns[:, part] = turns[:, parent] @ turns[:, part]
        centres = points + apply(turns, shape.centres - joints + stretch * self.leaf_slides)
        return Ellipsoids(centres, turns @ shape.orientations, shape.semi_axes * self.growth)


def sample_poses(rig: Rig, fcurves: Any, frames: Floats, from_rest: bool = False) -> Poses:
    """A channel that has no curve keeps its present value, or else starts `from_rest`."""
    curves, times = {(c.data_path, c.array_index): c for c in fcurves}, frames.tolist()

    def values(bone: Any, name: str) -> Floats:
        present = np.array(getattr(rig.object.pose.bones[bone.name], name))
        if from_rest:
            present = np.array(REST_VALUES.get(name, 0 * present), dtype=float)
        found = np.tile(present, (len(times), 1))
        for index in range(len(present)):
            if curve := curves.get((bone_path(bone.name, name), index)):
                found[:, index] = [curve.evaluate(time) for time in times]
        return found

    def turn(bone: Any) -> Floats:
        mode = rig.object.pose.bones[bone.name].rotation_mode
        if mode == "QUATERNION":
            return to_matrix(values(bone, "rotation_quaternion"))
        if mode == "AXIS_ANGLE":
            rows = values(bone, "rotation_axis_angle").tolist()
            return to_matrix(np.array([Quaternion(row[1:], row[0]) for row in rows]))
        rows = values(bone, "rotation_euler").tolist()
        return np.array([Euler(row, mode).to_matrix() for row in rows])

    shape = len(times), len(rig.rest.figure.parts), 3
    turns = np.eye(3) + np.zeros((*shape, 3))
    poses = Poses(turns, np.zeros(shape), np.zeros(shape), np.ones(shape))
    for part, bone in rig.bones().items():
        axes = bone_axes(bone)
        poses.turns[:, part] = axes @ turn(bone) @ axes.T
        poses.slides[:, part] = values(bone, "location") @ axes.T / rig.scale
    for part, leaf in rig.bones(SIZE_KEY).items():
        poses.leaf_slides[:, part] = values(leaf, "location") @ bone_axes(leaf).T / rig.scale
        poses.growth[:, part] = values(leaf, "scale")
    return poses
