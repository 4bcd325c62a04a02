"""Signed distance and closest points between ellipsoids: the one contact solver.

Along a unit direction n, the shadows of two convex bodies lie apart by

    gap(n) = n . (second centre - first centre) - reach of first - reach of second.

The signed distance is the greatest such gap: their distance when they are apart, and minus the
shortest move that parts them when they overlap. It is found by Newton's method on the sphere of
directions. The arithmetic is written by components so that the same lines run on plain floats,
which is some twenty times quicker for one pair, and on arrays of pairs.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .arrays import Floats, apply, cross, dot, length, transposed, unit
from .ellipsoids import Ellipsoids

_Number: TypeAlias = Any  # a float, or an array with one float for each pair
_Vector: TypeAlias = Sequence[_Number]
_Matrix: TypeAlias = Sequence[_Vector]

_MAX_STEPS = 120
_PRECISION = 1e-8  # of the closest points, relative to the pair's size
_THINNEST = 1e-7  # likewise; a flat or zero ellipsoid is given this much body
_STALE = 10.0  # units; a normal that gives a deeper overlap may be on the wrong side
_RESTARTS = 6
_TILT = np.array([3e-4, 2e-4, 1e-4])
_BATCH = 2048  # pairs; small enough for the processor's cache


class Contact(NamedTuple):
    """`on_second - on_first` is `distance * normal`, whether apart or overlapping."""

    distance: Floats  # negative where they overlap
    normal: Floats  # the unit direction in which to move the second away from the first
    on_first: Floats
    on_second: Floats


def contact(first: Ellipsoids, second: Ellipsoids, guess: Floats | None = None) -> Contact:
    """Solves one pair, or arrays that broadcast together. `guess` is a nearby pair's normal."""
    offset = second.centres - first.centres
    if offset.ndim == 1 and first.semi_axes.ndim == second.semi_axes.ndim == 1:
        return _solve_one(first, second, offset, guess)
    shapes = [_thickened(each).shapes() for each in (first, second)]
    size = np.broadcast_shapes(offset.shape[:-1], *(shape.shape[:-2] for shape in shapes))
    a, b = (np.broadcast_to(shape, (*size, 3, 3)).reshape(-1, 3, 3) for shape in shapes)
    offset = np.broadcast_to(offset, (*size, 3)).reshape(-1, 3)
    normal = np.empty_like(offset)
    for start in range(0, len(offset), _BATCH):
        batch = slice(start, start + _BATCH)
        normal[batch] = _best_normals(a[batch], b[batch], offset[batch])
    normal = normal.reshape(*size, 3)
    on_first = first.centres + _farthest(shapes[0], normal)
    on_second = second.centres - _farthest(shapes[1], normal)
    return Contact(dot(on_second - on_first, normal), normal, on_first, on_second)


def gap_bounds(first: Ellipsoids, second: Ellipsoids) -> Floats:
    """For rows of pairs: quick figures that are just under their signed distances."""
    return rough_gaps(first, second)[0]


def rough_gaps(first: Ellipsoids, second: Ellipsoids) -> tuple[Floats, Floats]:
    """The same, and the normals along which they are measured."""
    return _guessed(first.shapes(), second.shapes(), second.centres - first.centres)


def distances(
    first: Ellipsoids,
    second: Ellipsoids,
    widest: float,
    deepest: Floats | float,
    guess: tuple[Floats, Floats] | None = None,
) -> tuple[Floats, Floats]:
    """For rows of pairs, their signed distances and normals, to a thousandth of their size.

    Outside these bounds it saves work: a gap over `widest` may be understated, and an overlap over
    `deepest` overstated, but neither is taken for one inside them. A `guess` has normals that
    were found for nearly these pairs, after the gaps along them. It is written to. Since it is
    for a search that will ask again, its normals are then found ten times less exactly.
    """
    a = _thickened(first).shapes()
    b = _thickened(second).shapes()
    offset = second.centres - first.centres
    gaps, normals = guess or _guessed(a, b, offset)
    if guess and (stale := gaps < -_STALE).any():
        gaps[stale], normals[stale] = _guessed(a[stale], b[stale], offset[stale])
    rounding = sum(
        np.abs(e.semi_axes).min(axis=1) ** 2 / (np.abs(e.semi_axes).max(axis=1) + 1e-300)
        for e in (first, second)
    )
    near, deepest = np.flatnonzero(gaps <= widest), np.broadcast_to(deepest, gaps.shape)
    # Most pairs need few steps, and should not wait for those that need many.
    for steps, precision in ((3 - bool(guess), 1e-4), (5, 1e-5), (_MAX_STEPS, _PRECISION)):
        if not len(near):
            break
        gaps[near], normals[near] = _climb_arrays(
            a[near], b[near], offset[near], normals[near], precision, steps
        )
        slope = offset[near] - _farthest(a[near], normals[near]) - _farthest(b[near], normals[near])
        slope -= gaps[near, None] * normals[near]
        margin = np.minimum(widest - gaps[near], np.abs(gaps[near] + deepest[near]))
        enough = np.minimum(1e-3 * length(a[near].reshape(-1, 9)), margin)
        if guess:
            enough = 1e-2 * length(a[near].reshape(-1, 9))
        near = near[(length(slope) > enough) & (gaps[near] <= widest)]
    # An overlap has one solution until it is as deep as the bodies' tips are round.
    # At the rim of a needle or a disc, a false one may lie beside a gap.
    is_sharp = rounding < 0.005 * length(np.hstack([first.semi_axes, second.semi_axes]))
    doubtful = np.flatnonzero((gaps < -rounding) & ((rounding <= deepest) | is_sharp))
    if len(doubtful):
        found = contact(first.only(doubtful), second.only(doubtful))
        gaps[doubtful], normals[doubtful] = found.distance, found.normal
    return gaps, normals


def _guessed(a: Floats, b: Floats, offset: Floats) -> tuple[Floats, Floats]:
    """Their sum lies inside one ellipsoid, whose normal nearly parts them. Gives its gap too."""
    first, second, normal = a @ transposed(a), b @ transposed(b), unit(offset + 1e-9)
    for _ in range(2):
        one, other = (
            np.sqrt(dot(normal, apply(each, normal)).clip(1e-12))[:, None, None]
            for each in (first, second)
        )
        (x, y, z) = np.moveaxis(
            first / one + second / other + 1e-7 * (one + other) * np.eye(3), 1, 0
        )
        normal = unit(
            offset[:, :1] * cross(y, z)
            + offset[:, 1:2] * cross(z, x)
            + (offset[:, 2:] + 1e-9) * cross(x, y)
        )
    reaches = (np.sqrt(dot(normal, apply(each, normal)).clip(0)) for each in (first, second))
    return dot(normal, offset) - sum(reaches), normal


def _thickened(ellipsoids: Ellipsoids) -> Ellipsoids:
    sizes = np.abs(ellipsoids.semi_axes)
    least = _THINNEST * (1 + sizes.max(axis=-1, keepdims=True))
    return ellipsoids._replace(semi_axes=np.maximum(sizes, least))


def _farthest(shapes: Floats, direction: Floats) -> Floats:
    return apply(shapes, unit(apply(transposed(shapes), direction)))


def _solve_one(
    first: Ellipsoids, second: Ellipsoids, offset: Floats, guess: Floats | None
) -> Contact:
    (a, round_a), (b, round_b) = _plain_shape(first), _plain_shape(second)
    d = offset.tolist()
    start = _direction(d) if guess is None else guess.tolist()
    gap, normal = _climb(a, b, d, start)
    # A ball as sharp as the bodies' sharpest tips rolls freely inside them, so a shallower
    # overlap than that has only one solution.
    if gap < -(round_a + round_b):
        starts = _starts(np.array([a]), np.array([b]), offset[None])[0].tolist()
        gap, normal = max((gap, normal), *(_climb(a, b, d, start) for start in starts))
    points = np.array([normal, _plain_farthest(a, normal), _plain_farthest(b, normal)])
    return Contact(np.array(gap), points[0], first.centres + points[1], second.centres - points[2])


def _plain_shape(ellipsoid: Ellipsoids) -> tuple[_Matrix, float]:
    """Its shape matrix in floats, and its least radius of curvature."""
    sizes = [abs(size) for size in ellipsoid.semi_axes.tolist()]
    least = _THINNEST * (1 + max(sizes))
    p, q, r = sizes = [max(size, least) for size in sizes]
    shape = [(x * p, y * q, z * r) for x, y, z in ellipsoid.orientations.tolist()]
    return shape, min(sizes) ** 2 / max(sizes)


def _plain_farthest(shape: _Matrix, n: _Vector) -> _Vector:
    u, v, w = _direction([x * n[0] + y * n[1] + z * n[2] for x, y, z in zip(*shape, strict=True)])
    return [x * u + y * v + z * w for x, y, z in shape]


def _direction(vector: _Vector) -> _Vector:
    x, y, z = vector
    y = y + (x * x + y * y + z * z == 0)  # any direction will do between concentric bodies
    size = (x * x + y * y + z * z) ** 0.5
    return x / size, y / size, z / size


def _best_normals(a: Floats, b: Floats, offset: Floats) -> Floats:
    gap, normal = _climb_arrays(a, b, offset, np.stack(_direction(tuple(offset.T)), axis=-1))
    # A positive gap is the one maximum there is. An overlap may have several.
    doubtful = np.flatnonzero(gap <= 0)
    if len(doubtful):
        starts = _starts(a[doubtful], b[doubtful], offset[doubtful])
        repeated = np.repeat(doubtful, _RESTARTS)
        gaps, normals = _climb_arrays(
            a[repeated], b[repeated], offset[repeated], starts.reshape(-1, 3)
        )
        best = gaps.reshape(-1, _RESTARTS).argmax(axis=1) + _RESTARTS * np.arange(len(doubtful))
        better = gaps[best] > gap[doubtful]
        normal[doubtful[better]] = normals[best[better]]
    return normal


def _climb_arrays(
    a: Floats,
    b: Floats,
    offset: Floats,
    start: Floats,
    precision: float = _PRECISION,
    steps: int = _MAX_STEPS,
) -> tuple[Floats, Floats]:
    by_component: list[Any] = [
        np.ascontiguousarray(np.moveaxis(array, 0, -1)) for array in (a, b, offset, start)
    ]
    gap, normal = _climb(
        by_component[0], by_component[1], by_component[2], by_component[3], precision, steps
    )
    return gap, np.stack(normal, axis=-1)


def _starts(a: Floats, b: Floats, offset: Floats) -> Floats:
    """The most promising of the fifteen directions that would part two boxes."""
    axes_a, axes_b = unit(transposed(a)), unit(transposed(b))
    crossed = np.cross(axes_a[:, :, None], axes_b[:, None, :]).reshape(-1, 9, 3)
    # The tilt keeps a start off the ridge between two mirror-image solutions, and gives
    # parallel axes a direction.
    directions = unit(np.concatenate([axes_a, axes_b, crossed], axis=1) + _TILT)
    along = dot(directions, offset[:, None])
    gaps = np.abs(along) - length(directions @ a) - length(directions @ b)
    directions *= np.where(along < 0, -1.0, 1.0)[..., None]
    order = np.argsort(-gaps, axis=1)[:, :_RESTARTS]
    return np.take_along_axis(directions, order[..., None], axis=1)


def _climb(
    a: _Matrix,
    b: _Matrix,
    d: _Vector,
    n: _Vector,
    precision: float = _PRECISION,
    steps: int = _MAX_STEPS,
) -> tuple[_Number, _Vector]:
    """The nearest local maximum of the gap, and its direction."""
    size = sum(x * x + y * y + z * z for x, y, z in (*a, *b, d)) ** 0.5
    best_gap, best, damping = -4 * size, n, 0.25
    for _ in range(steps):
        gap, slope, ahead = _newton_step(a, b, d, n, damping)
        rose = gap >= best_gap - 1e-14 * size
        fell = 1 - rose
        # Products with true and false stand in for branches, which arrays cannot take.
        best_gap = rose * gap + fell * best_gap
        best = [rose * new + fell * old for new, old in zip(n, best, strict=True)]
        done = rose & (slope < precision * size)
        if done if isinstance(done, bool) else done.all():
            break
        # After a step that went too far, try a third of it, and damp the next ones.
        choices = zip(ahead, best, n, strict=True)
        n = _direction([rose * new + fell * (2 * old + lost) for new, old, lost in choices])
        damping = rose * damping / 4 + fell * damping**0.5
    return best_gap, best


def _newton_step(
    a: _Matrix, b: _Matrix, d: _Vector, n: _Vector, damping: _Number
) -> tuple[_Number, _Number, _Vector]:
    """The gap along n, its slope, and a better direction.

    Damping 0 is Newton's step. Damping 1 maximises a paraboloid that lies under the gap, and so
    always rises, even on the sharp ridges that needles and discs make.
    """
    nx, ny, nz = n
    sign = 2.0 * (nz >= 0) - 1
    scale = -1 / (sign + nz)
    shear = nx * ny * scale
    sx, sy, sz = 1 + sign * nx * nx * scale, sign * shear, -sign * nx
    tx, ty, tz = shear, sign + ny * ny * scale, -ny
    dx, dy, dz = d
    gap = nx * dx + ny * dy + nz * dz
    slope_s, slope_t = sx * dx + sy * dy + sz * dz, tx * dx + ty * dy + tz * dz
    ss = st = tt = 0.0
    trust = 1 - damping
    for (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) in (a, b):
        # fmt: off
        n1, n2, n3 = xx*nx + yx*ny + zx*nz, xy*nx + yy*ny + zy*nz, xz*nx + yz*ny + zz*nz
        s1, s2, s3 = xx*sx + yx*sy + zx*sz, xy*sx + yy*sy + zy*sz, xz*sx + yz*sy + zz*sz
        t1, t2, t3 = xx*tx + yx*ty + zx*tz, xy*tx + yy*ty + zy*tz, xz*tx + yz*ty + zz*tz
        # fmt: on
        reach = (n1 * n1 + n2 * n2 + n3 * n3) ** 0.5
        point_s = (n1 * s1 + n2 * s2 + n3 * s3) / reach
        point_t = (n1 * t1 + n2 * t2 + n3 * t3) / reach
        gap, slope_s, slope_t = gap - reach, slope_s - point_s, slope_t - point_t
        ss = ss + (s1 * s1 + s2 * s2 + s3 * s3 - trust * point_s * point_s) / reach
        st = st + (s1 * t1 + s2 * t2 + s3 * t3 - trust * point_s * point_t) / reach
        tt = tt + (t1 * t1 + t2 * t2 + t3 * t3 - trust * point_t * point_t) / reach
    # The sphere's own curvature adds the gap. In an overlap that is negative, and may take only
    # so much that the step still leads uphill.
    flattest = (ss + tt) / 2 - ((ss - tt) ** 2 / 4 + st * st) ** 0.5
    floor = -0.999 * trust * flattest
    shift = (gap + floor + abs(gap - floor)) / 2 + 1e-14 * (ss + tt)
    ss, tt = ss + shift, tt + shift
    determinant = abs(ss * tt - st * st) + 1e-100
    s, t = (tt * slope_s - st * slope_t) / determinant, (ss * slope_t - st * slope_s) / determinant
    ahead = _direction((nx + s * sx + t * tx, ny + s * sy + t * ty, nz + s * sz + t * tz))
    return gap, (slope_s * slope_s + slope_t * slope_t) ** 0.5, ahead
