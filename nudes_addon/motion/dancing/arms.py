"""The arms: at the keys, and between them."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats, Indices, apply, transposed
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import Y
from ..dancer import Dancer
from ..flow import Spans, changes
from ..limbs import Angles, Limb
from ..segments import Poses
from .detours import arc_middles, by_way_of, depth_in, detours, pushed, swung
from .positions import ArmGoals
from .touching import held_ends, touch

_RESTING_FINGERS = np.array([0, -0.5, 0.9])  # as on the hips
_MOST_CURL = np.radians(80)
_LEAST_TWIST = np.radians(-150)  # a whole turn is counted from here


def palm_toward(
    arm: Limb, angles: Angles, palm: Floats, fingers: Floats = 0.05 * Y
) -> tuple[Floats, Floats]:
    """The twist and the curl that face the palm this way, against the shoulders.

    The more the palm faces along the forearm, the more the fingers go the way of `fingers`.
    """
    unturn = transposed(arm.frames(angles)[1])
    along = -apply(unturn, palm)[:, 1]
    x, _, z = apply(unturn, palm - fingers * along[:, None]).T
    twist = (np.arctan2(z, -arm.side * x) - _LEAST_TWIST) % (2 * np.pi) + _LEAST_TWIST
    return twist, (-np.arcsin(along.clip(-1, 1))).clip(-_MOST_CURL, _MOST_CURL)


def body_parts(dancer: Dancer) -> list[int]:
    """The segments that a hand may touch."""
    return [*dancer.trunk, *(part for leg in dancer.legs for part in leg.parts[:2])]


def touching_arm(
    dancer: Dancer, arm: Limb, goals: ArmGoals, keys: Poses
) -> tuple[ArmGoals, Floats]:
    """The goals with each touch made, and the gaps that are left."""
    rows, gaps = goals.touches.hosts >= 0, np.zeros(len(goals.twist))
    if not rows.any():
        return goals, gaps
    made = replace(
        goals, angles=goals.angles.copy(), twist=goals.twist.copy(), curl=goals.curl.copy()
    )
    poses, touches, start = keys.only(rows), goals.touches.only(rows), goals.angles.only(rows)
    joints, turns = poses.of_each(touches.hosts)
    sides, hand = apply(turns, touches.sides), dancer.segments[arm.parts[2]].shape
    points = joints + apply(turns, touches.points) + hand.semi_axes[0].min() * sides
    shoulders = poses.turns[dancer.part("shldrs")]
    pole, palm = arm.pole(start), apply(transposed(shoulders), -sides)

    def place(vector: Floats) -> Floats:
        angles = arm.reaching(apply(transposed(shoulders), vector), start.swivel)
        angles.swivel[:] = arm.swivel_toward(angles.direction, pole)
        made.angles.put(rows, angles)
        made.twist[rows], made.curl[rows] = palm_toward(arm, angles, palm, _RESTING_FINGERS)
        dancer.place_arm(poses, arm, angles, made.twist[rows], made.curl[rows])
        return poses.point(arm.parts[2], hand.centres[0])

    shapes = (lambda: poses.ellipsoids(arm.parts[2:])), poses.ellipsoids(body_parts(dancer))
    gaps[rows] = touch(points - poses.joint(arm.parts[0]), place, (points, sides), shapes)
    return made, gaps


def plain_arm(arm: Limb, goals: ArmGoals, spans: Spans) -> tuple[Angles, Floats, Floats]:
    """Its angles, twist and curl, with no heed to the body."""
    middles = by_way_of(arc_middles(arm, goals.angles.direction), goals.via)
    angles = swung(goals.angles, middles, spans)
    return angles, spans.flow(goals.twist), spans.flow(goals.curl)


def move_arm(
    dancer: Dancer,
    arm: Limb,
    goals: ArmGoals,
    keys: Poses,
    spans: Spans,
    poses: Poses,
    other: tuple[Poses, Poses],
) -> None:
    """Changes it in `poses`, which like `keys` hold the whole body.

    `other` is the other hand at the keys and between them, on its plain way.
    """
    angles, twist, curl = plain_arm(arm, goals, spans)
    held, wrists = held_ends(goals.touches, keys.joints[arm.parts[2]], keys, spans, poses)
    shoulders = dancer.part("shldrs")
    vectors = apply(
        transposed(poses.turns[shoulders][held]), wrists - poses.joint(arm.parts[0])[held]
    )
    angles.put(held, arm.reaching(vectors, angles.swivel[held]))
    in_the_way = [*dancer.trunk, *(leg.parts[0] for leg in dancer.legs)]

    def depth(rows: Indices, push: Floats) -> Floats:
        trial = poses.only(rows, in_the_way)
        dancer.place_arm(trial, arm, pushed(angles.only(rows), push), twist[rows], curl[rows])
        return depth_in(obstacles(trial, in_the_way, other[1].only(rows)), arm, trial)

    moving = changes(*goals.angles) | goals.via[1:].any(axis=1)
    moving[spans.index[held]] = False
    ways = [arm.sided(1, 0, 0), arm.sided(0, 0, 1), arm.sided(0.7, 0, 0.7), arm.sided(0.7, 0.7, 0)]
    at_keys = depth_in(obstacles(keys, in_the_way, other[0]), arm, keys)
    push = detours(arm, spans, moving, ways, depth, at_keys)
    dancer.place_arm(poses, arm, pushed(angles, push), twist, curl)


def obstacles(poses: Poses, parts: list[int], limb: Poses) -> Ellipsoids:
    """Those parts without the small ones, such as eyes; and what there is of the other limb."""
    sizes = np.concatenate([poses.segments[part].shape.semi_axes for part in parts]).min(axis=1)
    body = poses.ellipsoids(parts).only(slice(None), sizes > 0.4 * sizes.max())
    others = (limb.ellipsoids([part]).only(slice(None), slice(1)) for part in limb.turns)
    return Ellipsoids(*(np.concatenate(each, axis=1) for each in zip(body, *others, strict=True)))
