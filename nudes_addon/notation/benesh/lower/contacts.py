"""Finds the places on the body that contact signs mean, on the dancer standing upright."""

import numpy as np

from ....geometry.arrays import Flags, Floats, Indices, apply, dot, length, transposed, unit
from ....geometry.ellipsoids import Ellipsoids
from ....geometry.rotations import Z
from ....motion.poses.balance import heading
from ....motion.poses.dancer import Dancer
from ....motion.poses.two_bone_ik import Limb
from ..stave import Column, LimbStave
from .keys import ArmKeys, LegKeys

# A sign that is farther than this from the body, in lengths of the limb, has nothing to touch.
_FAR = 0.45

# For a hand.
_ELBOW_DROP = (0, -0.8, 0)  # It is added to an outward pole vector, for a hand on the body's front.
_LOWEST_TOUCH = 0.3  # A share of the knee's height.
_HIGHEST_TOUCH = 0.993  # A share of the dancer's height, so that a ray still meets the head.
_INWARD_SHARES = np.linspace(1, 0, 16)  # The shares of a sign's x at which rays are tried in turn.

# For a foot.
_ABOVE_ANKLE = 0.1  # It touches at least this share of the way up the other shin.
_OWN_SIDE = 0.45  # How far it lies to its own side of that leg, against 1 in front or behind.
_WELL_TURNED_OUT = 0.7  # Radians of turnout, past which a level sign opens the knee to the side.
_KNEE_OPENING = 1.25  # The knee's yaw for a sign in front or behind, as a multiple of the turnout.


def add_hand_touches(
    dancer: Dancer, stave: LimbStave, column: Column, upper_arms: Floats, keys: ArmKeys
) -> Flags:
    """Puts a hand's contacts into `keys`, and poses the arm to reach them.

    `upper_arms` are the unit directions of the upper arm, (frames, 3), where an elbow is written.

    Returns:
        The frames whose contact sign is far from the body.
    """
    rows = column.is_contact
    is_astray = np.zeros(len(rows), dtype=bool)
    if not rows.any():
        return is_astray
    places = column.ends[rows]
    distinct_places, which = np.unique(places, axis=0, return_inverse=True)
    found = _surface_points(dancer, stave, distinct_places)
    segments, points, normals = (array[which.ravel()] for array in found)

    standing = dancer.standing.only(np.zeros(len(segments), dtype=int))
    joints, turns = standing.of_each(segments)
    keys.touches.segments[rows] = segments
    keys.touches.points[rows] = apply(transposed(turns), points - joints)
    keys.touches.normals[rows] = apply(transposed(turns), normals)

    arm = stave.limb
    in_front = places[:, :1].clip(0)
    unwritten_poles = arm.sided(1, 0, 0) + in_front * _ELBOW_DROP
    poles = np.where(column.is_bent[rows, None], upper_arms[rows], unwritten_poles)
    to_points = points - stave.root
    swivel = arm.swivel_toward(unit(to_points), poles)
    keys.angles.put(rows, arm.reaching(to_points, swivel))

    misses = points - stave.points(places)
    is_astray[rows] = length(misses[:, :2]) > _FAR * stave.lengths.sum()
    return is_astray


def add_foot_touches(
    dancer: Dancer, stave: LimbStave, column: Column, thighs: Floats, keys: LegKeys
) -> Flags:
    """Puts a foot's contacts with the other leg into `keys`, and poses the leg to reach them.

    `thighs` are the unit directions of the thigh, (frames, 3), where a knee is written.

    Returns:
        The frames whose contact sign is far from the other leg.
    """
    rows = column.is_contact
    leg = stave.limb
    other_leg = dancer.legs[1 if leg.side < 0 else 0]
    hip, knee, ankle = (dancer.standing.joints[part][0, 1] for part in other_leg.parts)
    written = stave.points(column.ends)
    heights = written[rows, 1].clip(ankle + _ABOVE_ANKLE * (knee - ankle), (hip + knee) / 2)
    depths = column.ends[rows, 0]

    segments, points = _points_along_leg(other_leg, heights, hip, knee, ankle)
    normals = unit(leg.sided(_OWN_SIDE, 0, 0) + depths[:, None] * Z)
    keys.touches.segments[rows] = segments
    keys.touches.points[rows] = points
    keys.touches.normals[rows] = normals

    # The other leg slants in from its hip, to stand under the middle.
    across = -stave.root[0] * (heights - ankle) / (hip - ankle)
    shin_radius = dancer.segments[other_leg.parts[1]].shape.semi_axes[0].min()
    tips = np.column_stack([across, heights, 0 * heights]) + shin_radius * normals
    unwritten_poles = _open_knees(leg, leg.side * keys.yaw[rows], depths)
    poles = np.where(column.is_bent[rows, None], thighs[rows], unwritten_poles)
    ankle_to_tip = -dancer.feet[0].pointed[1]
    keys.angles.put(rows, leg.pointing(tips - stave.root, poles, ankle_to_tip))

    is_astray: Flags = rows & (np.abs(written[:, 0]) > _FAR * stave.lengths.sum())
    return is_astray


def _points_along_leg(
    leg: Limb, heights: Floats, hip: float, knee: float, ankle: float
) -> tuple[Indices, Floats]:
    """Returns the segment at each height of a standing leg, and the point on that segment's bone.

    `hip`, `knee` and `ankle` are the heights of the leg's joints.
    """
    thigh, shin, _ = leg.parts
    is_on_shin = heights < knee
    down_shin = (knee - heights) / (knee - ankle)
    down_thigh = (hip - heights) / (hip - knee)
    shares = np.where(is_on_shin, down_shin, down_thigh)
    links = leg.links[is_on_shin.astype(int)]
    return np.where(is_on_shin, shin, thigh), shares[:, None] * links


def _open_knees(leg: Limb, turnout: Floats, depths: Floats) -> Floats:
    """Returns the pole vectors of an unwritten knee, which opens as far as the turnout lets it."""
    for_level_sign = np.where(turnout > _WELL_TURNED_OUT, np.pi / 2, turnout)
    opening = np.where(depths == 0, for_level_sign, _KNEE_OPENING * turnout)
    return heading(opening) * (leg.side, 1, 1)


def _surface_points(
    dancer: Dancer, stave: LimbStave, places: Floats
) -> tuple[Indices, Floats, Floats]:
    """Finds the point of the trunk, the head or a leg that each place on the stave stands for.

    A ray is cast out of the body through each place: forward for a sign in front, backward for one
    behind, and sideways for a level one. The point is where that ray last leaves an ellipsoid.

    Returns:
        The segments (places,), the points (places, 3) and the unit normals (places, 3).
    """
    segments = [*dancer.trunk, *(part for leg in dancer.legs for part in leg.parts[:2])]
    body = dancer.standing.ellipsoids(segments).only(0)
    owners = np.repeat(segments, [len(dancer.segments[part].parts) for part in segments])

    origins = _ray_origins(dancer, stave, places, body)
    directions = _ray_directions(stave, places)
    exits = _ray_exits(body, origins[:, :, None], directions[:, None, None])  # by place, ray, part
    rows = np.arange(len(places))
    first_hit = np.isfinite(exits).any(axis=2).argmax(axis=1)
    outermost = exits[rows, first_hit].argmax(axis=1)
    distances = np.nan_to_num(exits[rows, first_hit, outermost], neginf=0)
    points = origins[rows, first_hit] + distances[:, None] * directions

    centres, axes, semi_axes = body.only(outermost)
    local_points = apply(transposed(axes), points - centres)
    normals = unit(apply(axes, local_points / semi_axes**2))
    return owners[outermost], points, normals


def _ray_directions(stave: LimbStave, places: Floats) -> Floats:
    """Returns the way out of the body for each place, (places, 3)."""
    depths = places[:, 0]
    across = stave.points(places)[:, 0]
    sides = np.where(across == 0, stave.limb.side, np.sign(across))
    sideways = np.where(depths == 0, sides, 0.0)
    return np.column_stack([sideways, 0 * depths, depths])


def _ray_origins(dancer: Dancer, stave: LimbStave, places: Floats, body: Ellipsoids) -> Floats:
    """Returns the origins to try in turn for each place, (places, rays, 3).

    A sign that misses the body is moved in toward the middle. The last try is in line with the hip,
    for a sign that is low enough to pass between the legs.
    """
    points = stave.points(places)
    knee_height, head_height = stave.heights[[1, 4]]
    heights = points[:, 1].clip(_LOWEST_TOUCH * knee_height, _HIGHEST_TOUCH * head_height)
    leg = dancer.legs[1 if stave.limb.side > 0 else 0]
    hip = dancer.standing.joints[leg.parts[0]][0]
    nearest_in_height = np.abs(body.centres[:, 1] - heights[:, None]).argmin(axis=1)

    origins = np.zeros((len(places), len(_INWARD_SHARES) + 1, 3))
    origins[:, :, 1] = heights[:, None]
    origins[:, :-1, 0] = points[:, :1] * _INWARD_SHARES
    origins[:, -1, 0] = hip[0]
    origins[:, -1, 2] = body.centres[nearest_in_height, 2]
    return origins


def _ray_exits(body: Ellipsoids, origins: Floats, directions: Floats) -> Floats:
    """Returns how far along each ray it leaves each ellipsoid, or minus infinity if it misses.

    Where the ellipsoid is the unit sphere, |origin + t * direction| = 1 is the quadratic
    a t^2 + 2 b t + c = 0, and the exit is its larger root.
    """
    to_sphere = body.unshapes()
    origin = apply(to_sphere, origins - body.centres)
    direction = apply(to_sphere, directions)
    a = dot(direction, direction)
    b = dot(origin, direction)
    c = dot(origin, origin) - 1
    discriminant = b**2 - a * c
    larger_root = (np.sqrt(np.abs(discriminant)) - b) / a
    return np.where(discriminant > 0, larger_root, -np.inf)
