"""Simulates a ragdoll with Blender's rigid-body engine, in a scratch scene.

Each segment is a convex body, and each joint a constraint with angular limits. Muscle tone, from
0 to 1, makes it an active ragdoll: springs pull each limp body toward a kinematic twin that
follows the animation and collides with nothing.
"""

from itertools import product
from typing import TypeAlias

import numpy as np
from bpy.types import Object, RigidBodyConstraint

from ...geometry.arrays import Floats, Indices, length
from ...geometry.rotations import to_matrix, to_quaternion
from ...motion.poses.balance import GRAVITY
from ...motion.poses.posture import Posture
from ...motion.poses.ragdoll import Ragdoll
from .. import space
from ..scenes import scratch_scene
from ..typed import required
from .rigid_body_world import METRES_PER_UNIT, RELEASE_FRAME, RigidBodyWorld

# Points and triangles in NUDES space. With no triangles, it is the box round the points.
Solid: TypeAlias = tuple[Floats, Indices]
# By a body's leading part, its origins (samples, 3) and orientations (samples, 3, 3).
BodyPaths: TypeAlias = dict[int, tuple[Floats, Floats]]

_FLOOR_HALF_WIDTH = 60e3  # In NUDES units.
_FLOOR_THICKNESS = 2e3  # In NUDES units.
_REST_SPEED = 0.012  # In statures a second. A figure that is slower than this lies still.
_COLLISION_COLLECTIONS = 20  # Blender has this many.

_GROUND_CONTACT = 0.02  # In statures. A limb that comes this low at rest is a leg.
_STANCE_LEVER = 0.2  # In statures. A supporting joint holds the whole weight on this moment arm.
_JOINT_DAMPING = 0.03  # Times the joint's load. Even a slack joint drags a little.

# A twin's angular spring has stiffness = _ANGULAR_STIFFNESS * tone ** _ANGULAR_TONE_POWER * load.
_ANGULAR_STIFFNESS = 9.0  # Per radian.
_ANGULAR_TONE_POWER = 2.5
_ANGULAR_DAMPING = 0.07  # In seconds, as damping over stiffness.
# The root has linear springs too: stiffness = _ROOT_STIFFNESS * tone ** _ROOT_TONE_POWER * weight.
_ROOT_STIFFNESS = {"x": 7, "y": 25, "z": 7}  # Per metre. Along y, it carries the weight.
_ROOT_TONE_POWER = 3
_ROOT_DAMPING = 0.2  # In seconds, as damping over stiffness.

# The change to Blender's axes is a mirror, which reverses rotations about y and z.
_ROTATION_SIGNS = [[1], [-1], [-1]]


def floor(centre: Floats) -> Solid:
    """Return a wide slab whose top face has this centre."""
    across = (-_FLOOR_HALF_WIDTH, _FLOOR_HALF_WIDTH)
    corners = np.array(list(product(across, (-_FLOOR_THICKNESS, 0), across)))
    return centre + corners, np.empty((0, 3), dtype=np.intp)


def simulate(
    doll: Ragdoll,
    animated: Posture,
    before: BodyPaths,
    limp: list[int],
    tone: float,
    rate: float,
    solids: list[Solid],
) -> BodyPaths:
    """Return the paths of the `limp` bodies, while the others follow the `animated` samples.

    `before` places every body one sample before the first, which sets its starting velocity. There
    are `rate` samples a second. The paths end early if a wholly slack figure comes to rest.
    """
    is_wholly_limp = doll.rest.root in limp
    rest_speed = None
    if is_wholly_limp and not tone:
        rest_speed = _REST_SPEED * doll.rest.stature() * METRES_PER_UNIT
    keys = _kinematic_keys(doll, animated, before)

    with scratch_scene("Fall", rate) as scene:
        world = RigidBodyWorld(scene, RELEASE_FRAME + len(animated), rate)
        for points, triangles in solids:
            world.add_ground(points, triangles)
        bodies, twins = _add_bodies(world, doll, keys, limp, has_twins=bool(tone))
        _add_joints(world, doll, bodies, limp)
        for part, twin in twins.items():
            spring = world.add_constraint(twin, bodies[part], keys[part][0])
            _set_muscle_springs(spring, doll, part, tone, is_wholly_limp)
        for first, second in doll.overlapping():
            world.add_constraint(bodies[first], bodies[second], np.eye(4))
        matrices = world.run([bodies[part] for part in limp], len(animated), rest_speed)

    origins = space.from_points(matrices[..., :3, 3], METRES_PER_UNIT)
    rotations = space.from_rotations(matrices[..., :3, :3])
    rotations = to_matrix(to_quaternion(rotations))  # This makes them exactly orthonormal.
    return {part: (origins[:, index], rotations[:, index]) for index, part in enumerate(limp)}


def _blender_matrices(origins: Floats, rotations: Floats) -> Floats:
    matrices = np.tile(np.eye(4), (len(origins), 1, 1))
    matrices[:, :3, :3] = space.rotations(rotations)
    matrices[:, :3, 3] = space.points(origins, METRES_PER_UNIT)
    return matrices


def _kinematic_keys(doll: Ragdoll, animated: Posture, before: BodyPaths) -> dict[int, Floats]:
    """Return each body's matrix in every frame of the simulation, as if none were limp.

    It is in the starting pose for two frames, while the joints are made. Then it waits at `before`,
    and comes to the first animated sample in `RELEASE_FRAME`.
    """
    paths = doll.placed(animated)
    starts = doll.placed(doll.start)
    keys = {}
    for part in doll.bodies:
        start = _blender_matrices(*starts[part])
        run_up = [_blender_matrices(*before[part])] * (RELEASE_FRAME - 3)
        keys[part] = np.concatenate([start, start, *run_up, _blender_matrices(*paths[part])])
    return keys


def _add_bodies(
    world: RigidBodyWorld, doll: Ragdoll, keys: dict[int, Floats], limp: list[int], has_twins: bool
) -> tuple[dict[int, Object], dict[int, Object]]:
    """Return every body, and the kinematic twins of the limp ones, both by part."""
    bodies = {}
    twins = {}
    for part, segment in doll.bodies.items():
        is_limp = part in limp
        hull = doll.hull(part)
        followed = keys[part][:RELEASE_FRAME] if is_limp else keys[part]
        bodies[part] = world.add_body(hull, followed, segment.mass, is_released=is_limp)
        if has_twins and is_limp:
            twin = world.add_body(hull, keys[part], mass=1, is_released=False)
            collides_in = required(twin.rigid_body).collision_collections
            collides_in[:] = [False] * _COLLISION_COLLECTIONS
            twins[part] = twin
    return bodies, twins


def _add_joints(
    world: RigidBodyWorld, doll: Ragdoll, bodies: dict[int, Object], limp: list[int]
) -> None:
    pivots = doll.start.joints()[0]
    for part, ranges in doll.ranges(limp).items():
        frame = _blender_matrices(pivots[None, part], doll.start.turns[:, part])[0]
        parent = doll.bodies[part].parent
        joint = world.add_constraint(bodies[part], bodies[parent], frame)
        _set_joint_limits(joint, ranges, _joint_load(doll, part, bears_weight=False))


def _joint_load(doll: Ragdoll, part: int, bears_weight: bool) -> float:
    """Return the torque, in newton metres, of all that a joint carries when that is held level.

    If the ragdoll `bears_weight`, the root and the joints of the legs carry the whole body.
    """
    rest = doll.rest
    branch = rest.tree.branch(part)
    masses = rest.figure.masses()
    ellipsoids = rest.ellipsoids()
    if bears_weight:
        reaches_ground = ellipsoids.lowest()[branch].min() < _GROUND_CONTACT * rest.stature()
        if part == rest.root or reaches_ground:
            moment = masses.sum() * _STANCE_LEVER * rest.stature()
            return float(moment * GRAVITY * METRES_PER_UNIT**2)
    moment_arms = length(ellipsoids.centres[branch] - rest.heads()[part])
    return float(masses[branch] @ moment_arms * GRAVITY * METRES_PER_UNIT**2)


def _set_joint_limits(joint: RigidBodyConstraint, ranges: Floats, load: float) -> None:
    """Make a damped ball joint. `ranges` (3, 2) has the least and most radians about each axis."""
    blender_ranges = np.sort(ranges * _ROTATION_SIGNS).tolist()
    for axis, (lower, upper) in zip("xyz", blender_ranges, strict=True):
        _set_for_axis(joint, axis, use_limit_lin=True, use_limit_ang=True)
        setattr(joint, f"limit_lin_{axis}_lower", 0)
        setattr(joint, f"limit_lin_{axis}_upper", 0)
        setattr(joint, f"limit_ang_{axis}_lower", lower)
        setattr(joint, f"limit_ang_{axis}_upper", upper)
        _set_angular_spring(joint, axis, stiffness=0.0, damping=_JOINT_DAMPING * load)


def _set_muscle_springs(
    spring: RigidBodyConstraint, doll: Ragdoll, part: int, tone: float, bears_weight: bool
) -> None:
    """Have a constraint turn a body toward its twin, and also carry it there if it is the root."""
    load = _joint_load(doll, part, bears_weight)
    stiffness = _ANGULAR_STIFFNESS * tone**_ANGULAR_TONE_POWER * load
    weight = doll.rest.figure.masses().sum() * GRAVITY * METRES_PER_UNIT
    for axis in "xyz":
        _set_angular_spring(spring, axis, stiffness, damping=_ANGULAR_DAMPING * stiffness)
        if part == doll.rest.root:
            linear_stiffness = _ROOT_STIFFNESS[axis] * tone**_ROOT_TONE_POWER * weight
            _set_for_axis(
                spring,
                axis,
                use_spring=True,
                spring_stiffness=linear_stiffness,
                spring_damping=_ROOT_DAMPING * linear_stiffness,
            )


def _set_angular_spring(
    constraint: RigidBodyConstraint, axis: str, stiffness: float, damping: float
) -> None:
    _set_for_axis(
        constraint,
        axis,
        use_spring_ang=True,
        spring_stiffness_ang=stiffness,
        spring_damping_ang=damping,
    )


def _set_for_axis(constraint: RigidBodyConstraint, axis: str, **settings: float) -> None:
    """Set properties whose names end in an axis, such as `use_spring_x`."""
    for name, value in settings.items():
        setattr(constraint, f"{name}_{axis}", value)
