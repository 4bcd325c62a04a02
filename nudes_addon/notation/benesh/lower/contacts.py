"""The places on the body that contact signs mean. They are found on the dancer standing upright."""

import numpy as np

from ....geometry.arrays import Flags, Floats, Indices, apply, dot, length, transposed, unit
from ....geometry.ellipsoids import Ellipsoids
from ....motion.poses.dancer import Dancer
from ....motion.poses.two_bone_ik import Angles, Limb
from ..stave import Column, LimbStave
from .keys import ArmKeys, LegKeys

_FAR = 0.45  # from the body, in lengths of the limb, a sign touches nothing
_INWARD = np.linspace(1, 0, 16)


def hand_touches(
    dancer: Dancer, stave: LimbStave, column: Column, elbows: Floats, keys: ArmKeys
) -> Flags:
    """Puts them in the keys, and tells which were written far from the body."""
    rows, astray, arm = column.is_contact, np.zeros(len(elbows), dtype=bool), stave.limb
    if not rows.any():
        return astray
    places, which = np.unique(column.ends[rows], axis=0, return_inverse=True)
    found = _surface(dancer, stave, places)
    hosts, points, normals = (array[which.ravel()] for array in found)
    joints, turns = dancer.standing.only(np.zeros(len(hosts), dtype=int)).of_each(hosts)
    keys.touches.hosts[rows] = hosts
    keys.touches.points[rows] = apply(transposed(turns), points - joints)
    keys.touches.sides[rows] = apply(transposed(turns), normals)
    # An unwritten elbow points outward, and drops for a hand on the front of the body.
    outward = arm.sided(1, 0, 0) + column.ends[rows, :1].clip(0) * (0, -0.8, 0)
    poles = np.where(column.is_bent[rows, None], elbows[rows], outward)
    keys.angles.put(rows, _reaching(arm, points - stave.root, poles))
    written = stave.points(column.ends[rows])
    astray[rows] = length((points - written)[:, :2]) > _FAR * stave.lengths.sum()
    return astray


def foot_touches(
    dancer: Dancer, stave: LimbStave, column: Column, knees: Floats, keys: LegKeys
) -> Flags:
    """The same for a foot, which touches the other leg. `keys.yaw` is its turnout."""
    rows, leg = column.is_contact, stave.limb
    other = dancer.legs[leg.side < 0]
    hip, knee, ankle = (dancer.standing.joints[part][0, 1] for part in other.parts)
    written = stave.points(column.ends)
    heights = written[rows, 1].clip(ankle + 0.1 * (knee - ankle), (hip + knee) / 2)
    on_shin = heights < knee
    down = np.where(on_shin, (knee - heights) / (knee - ankle), (hip - heights) / (hip - knee))
    keys.touches.hosts[rows] = np.where(on_shin, other.parts[1], other.parts[0])
    keys.touches.points[rows] = down[:, None] * other.links[on_shin.astype(int)]
    keys.touches.sides[rows] = unit(leg.sided(0.45, 0, 0) + column.ends[rows, :1] * (0, 0, 1))
    # The knee opens as far as the turnout lets it, and is in the body's plane for a level sign.
    yaw = leg.side * keys.yaw[rows]
    yaw = np.where(column.ends[rows, 0] == 0, np.where(yaw > 0.7, np.pi / 2, yaw), 1.25 * yaw)
    outward = np.column_stack([leg.side * np.sin(yaw), 0 * yaw, np.cos(yaw)])
    poles = np.where(column.is_bent[rows, None], knees[rows], outward)
    # The other leg slants in from its hip, to stand under the middle.
    tips = np.column_stack(
        [-stave.root[0] * (heights - ankle) / (hip - ankle), heights, 0 * heights]
    )
    tips += dancer.segments[other.parts[1]].shape.semi_axes[0].min() * keys.touches.sides[rows]
    keys.angles.put(rows, leg.pointing(tips - stave.root, poles, -dancer.feet[0].pointed[1]))
    result: Flags = rows & (np.abs(written[:, 0]) > _FAR * stave.lengths.sum())
    return result


def _reaching(limb: Limb, vectors: Floats, poles: Floats) -> Angles:
    return limb.reaching(vectors, limb.swivel_toward(unit(vectors), poles))


def _surface(dancer: Dancer, stave: LimbStave, places: Floats) -> tuple[Indices, Floats, Floats]:
    """The segment, the point and the normal, as seen from the front, the back or the side."""
    parts = [*dancer.trunk, *(part for leg in dancer.legs for part in leg.parts[:2])]
    body = Ellipsoids(*(array[0] for array in dancer.standing.ellipsoids(parts)))
    owners = np.repeat(parts, [len(dancer.segments[part].parts) for part in parts])
    depths, points = places[:, 0], stave.points(places)
    heights = points[:, 1].clip(0.3 * stave.heights[1], 0.993 * stave.heights[4])
    sideways = np.where(points[:, 0] == 0, stave.limb.side, np.sign(points[:, 0])) * (depths == 0)
    outward = np.column_stack([sideways, 0 * depths, depths])
    # A sign that misses the body is moved in toward the middle, and then out to a leg.
    hip = dancer.standing.joints[dancer.legs[stave.limb.side > 0].parts[0]][0]
    across = np.column_stack([points[:, :1] * _INWARD, 0 * depths + hip[0]])
    middle = body.centres[np.abs(body.centres[:, 1] - heights[:, None]).argmin(axis=1), 2]
    starts = np.stack(np.broadcast_arrays(across, heights[:, None], 0.0), axis=-1)
    starts[:, -1, 2] = middle
    exits = _exits(body, starts[:, :, None], outward[:, None, None])
    rows, tried = np.arange(len(places)), np.isfinite(exits).any(axis=2).argmax(axis=1)
    which = exits[rows, tried].argmax(axis=1)
    found = (
        starts[rows, tried] + np.nan_to_num(exits[rows, tried, which], neginf=0)[:, None] * outward
    )
    centres, axes, sizes = (array[which] for array in body)
    return (
        owners[which],
        found,
        unit(apply(axes, apply(transposed(axes), found - centres) / sizes**2)),
    )


def _exits(body: Ellipsoids, starts: Floats, directions: Floats) -> Floats:
    """How far along each line it leaves each ellipsoid; minus infinity where it misses."""
    unshape = body.unshapes()
    start, step = apply(unshape, starts - body.centres), apply(unshape, directions)
    square, half = dot(step, step), dot(start, step)
    root = half**2 - square * (dot(start, start) - 1)
    return np.where(root > 0, (np.sqrt(np.abs(root)) - half) / square, -np.inf)
