"""Runs a ragdoll on Blender's rigid-body engine, in a scene of its own."""

from itertools import product
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats, Indices, length
from ...geometry.rotations import continuous, to_matrix, to_quaternion
from ...motion.poses.balance import GRAVITY
from ...motion.poses.posture import Posture
from ...motion.poses.ragdoll import Ragdoll
from .. import space
from ..animation.fcurves import CONSTANT, Curve, animate
from ..scenes import scratch_scene

_METRES = 0.001  # to a unit
# Joints are made in the first two frames. The next ones give the bodies their speed.
_RELEASE = 5
_STEPS = 720  # of the solver, a second
_RESTING = 0.012  # the figure's heights a second
_STIFFNESS = 9.0  # at full tone, against the weight that a joint carries


def floor(middle: Floats) -> tuple[Floats, Indices]:
    """A slab whose top has this middle, as a solid."""
    corners = np.array(list(product((-60e3, 60e3), (-2e3, 0), (-60e3, 60e3))))
    return middle + corners, np.empty((0, 3), dtype=np.intp)


def simulate(
    doll: Ragdoll,
    animated: Posture,
    before: dict[int, tuple[Floats, Floats]],
    limp: list[int],
    tone: float,
    rate: float,
    solids: list[tuple[Floats, Indices]],
) -> dict[int, tuple[Floats, Floats]]:
    """By limp body, its origins and orientations in each of the `animated` samples.

    `before` has every body a sample before the first. `solids` are points and triangles.
    """
    ranges = doll.ranges(limp)
    paths, starts = doll.placed(animated), doll.placed(doll.start)
    with scratch_scene("Fall", rate) as scene:
        world = _World(scene, _RELEASE + len(animated), rate)
        for solid in solids:
            world.add_ground(*solid)
        bodies, ghosts = {}, {}
        for part, segment in doll.bodies.items():
            path, early = _matrices(*paths[part]), _matrices(*before[part])
            keys = np.concatenate(
                [*[_matrices(*starts[part])] * 2, *[early] * (_RELEASE - 3), path]
            )
            is_limp = part in limp
            bodies[part] = world.add_body(
                doll.hull(part), keys[: _RELEASE if is_limp else None], segment.mass, is_limp
            )
            if tone and is_limp:
                ghosts[part] = world.add_body(doll.hull(part), keys, 1, False)
                ghosts[part].rigid_body.collision_collections = [False] * 20
        joints = doll.start.joints()[0]
        for part in ranges:
            frame = _matrices(joints[None, part], doll.start.turns[:, part])[0]
            joint = world.join(bodies[part], bodies[doll.bodies[part].parent], frame)
            _limit(joint, ranges[part], _load(doll, part, False))
        for part, ghost in ghosts.items():
            spring = world.join(ghost, bodies[part], _matrices(*starts[part])[0])
            _pull(spring, doll, part, tone, doll.rest.root in limp)
        for first, second in doll.overlapping():
            world.join(bodies[first], bodies[second], np.eye(4))
        found = world.run(
            [bodies[part] for part in limp],
            len(animated),
            doll,
            may_stop=not tone and doll.rest.root in limp,
        )
    origins = space.from_points(found[..., :3, 3], _METRES)
    turns = space.from_rotations(found[..., :3, :3])
    turns = to_matrix(to_quaternion(turns))
    return {part: (origins[:, number], turns[:, number]) for number, part in enumerate(limp)}


def _matrices(origins: Floats, turns: Floats) -> Floats:
    matrices = np.tile(np.eye(4), (len(origins), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = space.rotations(turns), space.points(origins, _METRES)
    return matrices


def _load(doll: Ragdoll, part: int, stands: bool) -> float:
    """The torque, in newton metres, of what a joint carries held level. A leg may carry all."""
    rest = doll.rest
    branch, masses, joints = rest.tree.branch(part), rest.figure.masses(), rest.heads()
    shape = rest.ellipsoids()
    arms = length(shape.centres[branch] - joints[part])
    if stands and (part == rest.root or shape.lowest()[branch].min() < 0.02 * rest.stature()):
        return float(masses.sum() * 0.2 * rest.stature() * GRAVITY * _METRES**2)
    return float(masses[branch] @ arms * GRAVITY * _METRES**2)


def _limit(joint: Any, box: Floats, load: float) -> None:
    # The change of axes is a mirror, which reverses turns about y and z.
    for axis, ends in zip("xyz", np.sort(box * [[1], [-1], [-1]]).tolist(), strict=True):
        _set(joint, axis, use_limit_lin=True, use_limit_ang=True)
        for kind, (least, most) in (("lin", (0, 0)), ("ang", ends)):
            setattr(joint, f"limit_{kind}_{axis}_lower", least)
            setattr(joint, f"limit_{kind}_{axis}_upper", most)
        # Even a slack joint drags a little.
        _set(
            joint,
            axis,
            use_spring_ang=True,
            spring_stiffness_ang=0.0,
            spring_damping_ang=0.03 * load,
        )


def _pull(spring: Any, doll: Ragdoll, part: int, tone: float, stands: bool) -> None:
    stiffness = _STIFFNESS * tone**2.5 * _load(doll, part, stands)
    weight = doll.rest.figure.masses().sum() * GRAVITY * _METRES
    for axis in "xyz":
        _set(
            spring,
            axis,
            use_spring_ang=True,
            spring_stiffness_ang=stiffness,
            spring_damping_ang=0.07 * stiffness,
        )
        if part == doll.rest.root:
            carrying = (25 if axis == "y" else 7) * tone**3 * weight
            _set(
                spring,
                axis,
                use_spring=True,
                spring_stiffness=carrying,
                spring_damping=0.2 * carrying,
            )


def _set(constraint: Any, axis: str, **settings: float) -> None:
    for name, value in settings.items():
        setattr(constraint, f"{name}_{axis}", value)


class _World:
    def __init__(self, scene: Any, frames: int, rate: float) -> None:
        self.scene, self.rate = scene, rate
        bpy.ops.rigidbody.world_add()
        world = scene.rigidbody_world
        world.substeps_per_frame, world.solver_iterations = max(round(_STEPS / rate), 1), 60
        scene.frame_end = world.point_cache.frame_end = frames

    def _add(self, data: Any, operator: Any, **options: Any) -> Any:
        made = bpy.data.objects.new("body", data)
        self.scene.collection.objects.link(made)
        self.scene.view_layers[0].objects.active = made  # without one, Blender crashes
        with bpy.context.temp_override(object=made, active_object=made):
            operator(**options)
        return made

    def _add_shape(self, points: Floats, faces: list[list[int]], kind: str) -> Any:
        mesh: Any = bpy.data.meshes.new("body")
        mesh.from_pydata(space.points(points, _METRES).tolist(), [], faces)
        made = self._add(mesh, bpy.ops.rigidbody.object_add, type=kind)
        body = made.rigid_body
        body.use_margin, body.collision_margin, body.friction = True, 0.002, 0.9
        return made

    def add_ground(self, points: Floats, triangles: Indices) -> None:
        """With no triangles, it is the box round the points."""
        middle = points.mean(axis=0)
        made = self._add_shape(points - middle, triangles.tolist(), "PASSIVE")
        made.location = space.points(middle, _METRES)
        made.rigid_body.collision_shape = "MESH" if len(triangles) else "BOX"

    def add_body(self, points: Floats, keys: Floats, mass: float, is_limp: bool) -> Any:
        made = self._add_shape(points, [], "ACTIVE")
        body, frames = made.rigid_body, 1.0 + np.arange(len(keys))
        body.mass, body.kinematic = mass, True
        body.linear_damping, body.angular_damping = 0.04, 0.5
        made.rotation_mode = "QUATERNION"
        values = {
            "location": keys[:, :3, 3],
            "rotation_quaternion": continuous(to_quaternion(keys[:, :3, :3])),
        }
        curves = [
            Curve(path, n, frames, each)
            for path, own in values.items()
            for n, each in enumerate(own.T)
        ]
        if is_limp:
            times, held = np.array([1.0, _RELEASE + 1]), np.array([1.0, 0.0])
            curves.append(Curve("rigid_body.kinematic", 0, times, held, "", CONSTANT))
        animate(made, "body", curves)
        return made

    def join(self, first: Any, second: Any, frame: Floats) -> Any:
        """As yet it holds nothing, and only lets the two pass through each other."""
        made = self._add(None, bpy.ops.rigidbody.constraint_add, type="GENERIC_SPRING")
        # On the part's own axes, so that y is the one along it.
        frame = frame @ np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
        made.matrix_basis = frame.T.tolist()
        joint = made.rigid_body_constraint
        joint.object1, joint.object2, joint.spring_type = first, second, "SPRING2"
        return joint

    def run(self, bodies: list[Any], count: int, doll: Ragdoll, may_stop: bool) -> Floats:
        """By sample and body, its matrix. If it `may_stop`, it does once all have lain still."""
        found, still = [], 0
        for frame in range(1, _RELEASE + count):
            self.scene.frame_set(frame)
            found.append(np.array([each.matrix_world for each in bodies]))
            moved = length(found[-1][:, :3, 3] - found[max(len(found) - 2, 0)][:, :3, 3]).max()
            is_still = moved * self.rate < _RESTING * doll.rest.stature() * _METRES
            still = (still + 1) * (is_still and frame > _RELEASE + self.rate)
            if may_stop and still > 0.25 * self.rate:
                break
        return np.array(found[_RELEASE - 1 :])
