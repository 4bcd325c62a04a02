"""A thin wrapper round Blender's rigid-body world, which is the Bullet physics engine.

Points are given in NUDES space. Matrices are 4 by 4, in Blender's space and in metres.
"""

from typing import Literal

import bpy
import numpy as np
from bpy.types import Mesh, Object, RigidBodyConstraint, Scene
from mathutils import Matrix

from ...geometry.arrays import Floats, Indices, length
from ...geometry.rotations import continuous, to_quaternion
from .. import space
from ..animation.fcurves import CONSTANT, Curve, animate
from ..typed import as_vector, required

METRES_PER_UNIT = 0.001
# The bodies are kinematic up to this frame. Joints are made in the first two frames, and the next
# ones give the bodies their velocity.
RELEASE_FRAME = 5

_SUBSTEPS_PER_SECOND = 720
_SOLVER_ITERATIONS = 60
_COLLISION_MARGIN = 0.002  # In metres.
_FRICTION = 0.9
_LINEAR_DAMPING = 0.04  # The share of its velocity that a body loses in a second.
_ANGULAR_DAMPING = 0.5  # The same, for its spin.
_LEAST_FALL_SECONDS = 1  # A figure that is still before then may only be about to topple.
_SETTLING_SECONDS = 0.25  # Bodies that have been still for this long have come to rest.
# It turns a part's frame so that a constraint's y axis is the one along the part.
_CONSTRAINT_AXES = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


class RigidBodyWorld:
    """The simulation in a scratch scene, which must be the current one."""

    def __init__(self, scene: Scene, last_frame: int, fps: float) -> None:
        self.scene = scene
        self.fps = fps
        bpy.ops.rigidbody.world_add()
        world = required(scene.rigidbody_world)
        world.substeps_per_frame = max(round(_SUBSTEPS_PER_SECOND / fps), 1)
        world.solver_iterations = _SOLVER_ITERATIONS
        scene.frame_end = last_frame
        world.point_cache.frame_end = last_frame

    def add_ground(self, points: Floats, triangles: Indices) -> None:
        """Add a static mesh. With no triangles, it is the box round the points."""
        centre = points.mean(axis=0)
        ground = self._add_rigid_body(points - centre, triangles.tolist(), "PASSIVE")
        ground.location = as_vector(space.points(centre, METRES_PER_UNIT))
        required(ground.rigid_body).collision_shape = "MESH" if len(triangles) else "BOX"

    def add_body(self, hull: Floats, matrices: Floats, mass: float, is_released: bool) -> Object:
        """Add a convex body that follows these matrices, one a frame from frame 1.

        If it `is_released`, it becomes dynamic after `RELEASE_FRAME`.
        """
        obj = self._add_rigid_body(hull, [], "ACTIVE")
        body = required(obj.rigid_body)
        body.mass = mass
        body.kinematic = True
        body.linear_damping = _LINEAR_DAMPING
        body.angular_damping = _ANGULAR_DAMPING
        obj.rotation_mode = "QUATERNION"
        curves = _transform_curves(matrices)
        if is_released:
            frames = np.array([1.0, RELEASE_FRAME + 1])
            is_kinematic = np.array([1.0, 0.0])
            curves.append(Curve("rigid_body.kinematic", 0, frames, is_kinematic, "", CONSTANT))
        animate(obj, "body", curves)
        return obj

    def add_constraint(self, first: Object, second: Object, frame: Floats) -> RigidBodyConstraint:
        """Join two bodies at the matrix `frame`, with no limits or springs yet.

        Until it has some, it only lets the two pass through each other.
        """
        empty = self._add_active_object(None)
        with bpy.context.temp_override(object=empty, active_object=empty):
            bpy.ops.rigidbody.constraint_add(type="GENERIC_SPRING")
        empty.matrix_basis = Matrix((frame @ _CONSTRAINT_AXES).tolist())
        constraint = required(empty.rigid_body_constraint)
        constraint.object1 = first
        constraint.object2 = second
        constraint.spring_type = "SPRING2"
        return constraint

    def run(self, bodies: list[Object], frame_count: int, rest_speed: float | None) -> Floats:
        """Return the bodies' matrices from `RELEASE_FRAME` on, shape (frames, bodies, 4, 4).

        With a `rest_speed`, in metres a second, it ends early once all have stayed below that.
        """
        history: list[Floats] = []
        still_frames = 0
        for frame in range(1, RELEASE_FRAME + frame_count):
            self.scene.frame_set(frame)
            history.append(np.array([body.matrix_world for body in bodies]))
            if rest_speed is None or frame <= RELEASE_FRAME + _LEAST_FALL_SECONDS * self.fps:
                continue
            steps = length(history[-1][:, :3, 3] - history[-2][:, :3, 3])
            is_still = steps.max() * self.fps < rest_speed
            still_frames = still_frames + 1 if is_still else 0
            if still_frames > _SETTLING_SECONDS * self.fps:
                break
        return np.array(history[RELEASE_FRAME - 1 :])

    def _add_active_object(self, mesh: Mesh | None) -> Object:
        obj = bpy.data.objects.new("body", mesh)
        self.scene.collection.objects.link(obj)
        self.scene.view_layers[0].objects.active = obj  # With none, the operators crash Blender.
        return obj

    def _add_rigid_body(
        self, points: Floats, faces: list[list[int]], body_type: Literal["ACTIVE", "PASSIVE"]
    ) -> Object:
        mesh = bpy.data.meshes.new("body")
        mesh.from_pydata(space.points(points, METRES_PER_UNIT).tolist(), [], faces)
        obj = self._add_active_object(mesh)
        with bpy.context.temp_override(object=obj, active_object=obj):
            bpy.ops.rigidbody.object_add(type=body_type)
        body = required(obj.rigid_body)
        body.use_margin = True
        body.collision_margin = _COLLISION_MARGIN
        body.friction = _FRICTION
        return obj


def _transform_curves(matrices: Floats) -> list[Curve]:
    frames = 1.0 + np.arange(len(matrices))
    properties = {
        "location": matrices[:, :3, 3],
        "rotation_quaternion": continuous(to_quaternion(matrices[:, :3, :3])),
    }
    return [
        Curve(path, component, frames, column)
        for path, values in properties.items()
        for component, column in enumerate(values.T)
    ]
