"""Reads the poses that an action gives a rig's bones, without evaluating the scene."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from bpy.types import FCurve, PoseBone
from mathutils import Euler, Quaternion

from ...body.rest import Rest
from ...geometry.arrays import Floats, apply
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import to_matrix
from ..rig.rig import SIZE_KEY, Rig
from .bone_space import REST_VALUES, bone_axes, bone_path, location_axes
from .fcurves import CurveId, by_id


@dataclass(frozen=True, eq=False)
class LocalPoses:
    """What each part's bone does relative to its parent, on NUDES axes and in NUDES units."""

    rotations: Floats  # (samples, parts, 3, 3)
    translations: Floats  # (samples, parts, 3)
    size_translations: Floats  # (samples, parts, 3), of the size bones
    growth: Floats  # (samples, parts, 3), the scale of the size bones

    def forward_kinematics(self, rest: Rest, stretch: float = 1.0) -> Ellipsoids:
        """Pose a figure whose bones have the same axes, multiplying translations by `stretch`."""
        ellipsoids = rest.ellipsoids()
        rest_joints = rest.heads()
        rotations = self.rotations.copy()
        joints = rest_joints + stretch * self.translations
        for part in rest.tree.order[1:]:
            parent = rest.tree.parent[part]
            from_parent = joints[:, part] - rest_joints[parent]
            joints[:, part] = joints[:, parent] + apply(rotations[:, parent], from_parent)
            rotations[:, part] = rotations[:, parent] @ rotations[:, part]
        to_centres = ellipsoids.centres - rest_joints + stretch * self.size_translations
        centres = joints + apply(rotations, to_centres)
        orientations = rotations @ ellipsoids.orientations
        return Ellipsoids(centres, orientations, ellipsoids.semi_axes * self.growth)


@dataclass(frozen=True)
class _Sampler:
    """Evaluates the F-curves of pose bones at some frames."""

    fcurves: dict[CurveId, FCurve]
    frames: list[float]
    from_rest: bool

    def values(self, bone: PoseBone, name: str) -> Floats:
        """Return one property, as (samples, components)."""
        unkeyed = np.array(getattr(bone, name))
        if self.from_rest:
            unkeyed = np.array(REST_VALUES.get(name, 0 * unkeyed), dtype=float)
        values = np.tile(unkeyed, (len(self.frames), 1))
        path = bone_path(bone.name, name)
        for index in range(len(unkeyed)):
            fcurve = self.fcurves.get((path, index))
            if fcurve:
                values[:, index] = [fcurve.evaluate(frame) for frame in self.frames]
        return values

    def rotations(self, bone: PoseBone) -> Floats:
        """Return the rotation as (samples, 3, 3), whatever the bone's rotation mode."""
        mode = bone.rotation_mode
        if mode == "QUATERNION":
            return to_matrix(self.values(bone, "rotation_quaternion"))
        if mode == "AXIS_ANGLE":
            axis_angles = self.values(bone, "rotation_axis_angle").tolist()
            return to_matrix(np.array([Quaternion(axis, angle) for angle, *axis in axis_angles]))
        eulers = self.values(bone, "rotation_euler").tolist()
        return np.array([Euler(angles, mode).to_matrix() for angles in eulers])


def sample_poses(
    rig: Rig, fcurves: Iterable[FCurve], frames: Floats, from_rest: bool = False
) -> LocalPoses:
    """Evaluate F-curves as poses of a rig.

    A channel that has no F-curve keeps its current value, or takes its rest value if `from_rest`.
    """
    sampler = _Sampler(by_id(fcurves), frames.tolist(), from_rest)
    shape = (len(frames), len(rig.rest.figure.parts), 3)
    identities = np.eye(3) + np.zeros((*shape, 3))
    poses = LocalPoses(identities, np.zeros(shape), np.zeros(shape), np.ones(shape))
    for part, bone in rig.bones().items():
        axes = bone_axes(bone)
        pose_bone = rig.pose_bone(bone)
        poses.rotations[:, part] = axes @ sampler.rotations(pose_bone) @ axes.T
        locations = sampler.values(pose_bone, "location")
        poses.translations[:, part] = locations @ location_axes(bone).T / rig.scale
    if rig.is_character:
        turn, shift = rig.standing_up()
        root, centre = rig.rest.root, rig.rest.heads()[rig.rest.root]
        poses.rotations[:, root] = turn.T @ poses.rotations[:, root]
        poses.translations[:, root] = (centre + poses.translations[:, root] - shift) @ turn - centre
    for part, bone in rig.bones(SIZE_KEY).items():
        pose_bone = rig.pose_bone(bone)
        locations = sampler.values(pose_bone, "location")
        poses.size_translations[:, part] = locations @ bone_axes(bone).T / rig.scale
        poses.growth[:, part] = sampler.values(pose_bone, "scale")
    return poses
