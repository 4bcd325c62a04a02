"""Arrays of rotations, as matrices that act on column vectors and as quaternions (w, x, y, z)."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, cross, dot, length, runs_of, transposed, unit

X, Y, Z = np.eye(3)


def about(axis: ArrayLike, radians: ArrayLike) -> Floats:
    """The matrices that turn about a unit axis: `about(X, pi / 2)` takes y to z."""
    for number, own in enumerate((X, Y, Z)):
        if axis is own:
            return _about_scene_axis(number, np.asarray(radians, dtype=float))
    half = np.asarray(radians, dtype=float)[..., None] / 2
    vector = np.sin(half) * np.asarray(axis, dtype=float)
    scalar = np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))
    return to_matrix(np.concatenate([scalar, vector], axis=-1))


def _about_scene_axis(axis: int, radians: Floats) -> Floats:
    """Several times quicker than by quaternions."""
    matrices, first, second = np.zeros((*radians.shape, 3, 3)), (axis + 1) % 3, (axis + 2) % 3
    matrices[..., axis, axis] = 1
    matrices[..., first, first] = matrices[..., second, second] = np.cos(radians)
    matrices[..., second, first] = sine = np.sin(radians)
    matrices[..., first, second] = -sine
    return matrices


def mirrored(matrices: Floats) -> Floats:
    """The same turns as seen in a mirror that swaps left and right."""
    result: Floats = matrices * np.outer((-1, 1, 1), (-1, 1, 1))
    return result


def to_matrix(quaternions: Floats) -> Floats:
    w, x, y, z = np.moveaxis(unit(quaternions), -1, 0)
    entries = [
        *(1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
        *(2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
        *(2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
    ]
    result: Floats = np.stack(entries, axis=-1).reshape(*quaternions.shape[:-1], 3, 3)
    return result


def to_quaternion(matrices: Floats) -> Floats:
    """Unit quaternions with w >= 0."""
    xx, xy, xz, yx, yy, yz, zx, zy, zz = matrices.reshape(-1, 9).T
    # Each row is the quaternion times one of its own components; the largest is the most exact.
    rows = np.array(
        [
            [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
        ]
    )
    best = rows[np.diagonal(rows).argmax(axis=1), :, np.arange(len(xx))]
    best *= np.where(best[:, :1] < 0, -1.0, 1.0)
    return unit(best).reshape(*matrices.shape[:-2], 4)


def nearest_rotations(matrices: Floats) -> Floats:
    """Transforms, 3 by 3 or 4 by 4, without their scale and shear, by polar decomposition."""
    left, _, right = np.linalg.svd(matrices[..., :3, :3])
    left[np.linalg.det(left @ right) < 0, :, 2] *= -1  # A flattened one may come out mirrored.
    rotations: Floats = left @ right
    return rotations


def continuous(quaternions: Floats) -> Floats:
    """The same rotations, signed along the first axis so that each step is the short way round."""
    flips = np.where(dot(quaternions[1:], quaternions[:-1]) < 0, -1.0, 1.0)
    result = quaternions.copy()
    result[1:] *= np.cumprod(flips, axis=0)[..., None]
    return result


def halfway(first: Floats, second: Floats) -> Floats:
    """The matrices midway along the shortest arcs between two arrays of quaternions."""
    return to_matrix(first + np.where(dot(first, second) < 0, -1.0, 1.0)[..., None] * second)


def angle_between(first: Floats, second: Floats) -> Floats:
    """Radians between two arrays of matrices."""
    difference = first - second
    chord = length(difference.reshape(*difference.shape[:-2], 9))
    result: Floats = 2 * np.arcsin(np.minimum(chord / 8**0.5, 1.0))
    return result


def blended(first: Floats, second: Floats, share: ArrayLike) -> Floats:
    """The matrices that far along the shortest arcs between two arrays of matrices."""
    between = to_quaternion(transposed(first) @ second)
    angle = 2 * np.arctan2(length(between[..., 1:]), between[..., 0])
    return first @ about(unit(between[..., 1:]), angle * share)


def blended_steadily(first: Floats, second: Floats, shares: Floats) -> Floats:
    """As `blended`, for (N, 3, 3) in order of time. Each run of partial shares goes one way round.

    That is the way which is shorter in its middle sample. To take the shorter way in every sample
    could flip a limb from one sample to the next.
    """
    result = np.where((shares >= 1)[:, None, None], second, first)
    for start, stop in runs_of((shares > 0) & (shares < 1)):
        rows = slice(start, stop)
        between = continuous(to_quaternion(transposed(first[rows]) @ second[rows]))
        between *= np.sign(between[len(between) // 2, 0] + 1e-12)
        angles = 2 * np.arctan2(length(between[:, 1:]), between[:, 0])
        result[rows] = first[rows] @ about(unit(between[:, 1:]), angles * shares[rows])
    return result


def shortest_turn(start: Floats, end: Floats) -> Floats:
    """The matrices that take unit vectors to others. Opposite ones turn about x."""
    vector = cross(start, end) + 1e-12 * X
    return to_matrix(np.concatenate([1 + dot(start, end)[..., None], vector], axis=-1))


def from_rotation_vector(vectors: Floats) -> Floats:
    """The matrices that turn about each vector by its length in radians: the exponential map."""
    return about(unit(vectors), length(vectors))


def to_rotation_vector(matrices: Floats) -> Floats:
    """The reverse of `from_rotation_vector`, with a length of at most pi."""
    quaternions = to_quaternion(matrices)
    axes, cosines = quaternions[..., 1:], quaternions[..., 0]
    vectors: Floats = unit(axes) * 2 * np.arctan2(length(axes), cosines)[..., None]
    return vectors


def left_jacobian(vectors: Floats) -> Floats:
    """The matrices that take a small change of each rotation vector to the turn that it adds.

    With K the cross-product matrix of the axis, and a the angle, each is
    I + (1 - cos a) / a K + (1 - sin a / a) K K. The turn is on the vector's own axes.
    """
    angles = length(vectors)[..., None, None]
    crossing = cross(np.eye(3), unit(vectors)[..., None, :])
    first = np.sin(angles / 2) * np.sinc(angles / (2 * np.pi))
    second = 1 - np.sinc(angles / np.pi)
    jacobians: Floats = np.eye(3) + first * crossing + second * crossing @ crossing
    return jacobians


def trunk_turn(angles: Floats) -> Floats:
    """The matrices that turn right, then tilt right, and then bend forward, by these radians."""
    turn, tilt, bend = np.moveaxis(angles, -1, 0)
    return about(Y, turn) @ about(Z, -tilt) @ about(X, bend)


def trunk_angles(turn: Floats) -> Floats:
    """The turn, the tilt and the bend of one rotation. It is the inverse of `trunk_turn`."""
    yaw, bend = np.arctan2(-turn[2, 0], turn[0, 0]), np.arctan2(-turn[1, 2], turn[1, 1])
    return np.array([yaw, -np.arcsin(np.clip(turn[1, 0], -1, 1)), bend])
