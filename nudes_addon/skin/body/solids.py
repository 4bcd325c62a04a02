"""The skins that are rigid solids: ellipsoids, spheres and sticks."""

from bisect import bisect

import numpy as np

from ...body.rest import Rest
from ...geometry.arrays import Flags, Floats, Indices, length, unit
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import X, Y
from ..surface import Surface, sphere, wrapped

_HUMAN_SPHERES = 300
_SPHERES_A_PART = 12
_STICK_RADIUS = 0.008  # of the figure's span


def ellipsoids(rest: Rest, chosen: Flags) -> list[Surface]:
    shape = rest.ellipsoids()
    matrices = shape._replace(semi_axes=np.abs(shape.semi_axes)).shapes()
    balls = [sphere(rings) for rings in _rings(shape).tolist()]
    return [
        balls[part].on(part, balls[part].vertices @ matrices[part].T + shape.centres[part])
        for part in np.flatnonzero(chosen).tolist()
    ]


def _rings(shape: Ellipsoids) -> Indices:
    """More facets where they would show: on scenery, and where a shell barely covers a part."""
    sizes = np.abs(shape.semi_axes)
    longest = sizes.max(axis=1)
    rings = np.where(longest < 300, 12, 32)
    for part in np.flatnonzero(sizes.min(axis=1) > 0.5 * longest):
        unlike = length(sizes - sizes[part]) + length(shape.centres - shape.centres[part])
        if (unlike < 0.5 * longest[part]).sum() > 1:
            rings[part] = 40
    return rings


def spheres(rest: Rest, chosen: Flags) -> list[Surface]:
    """Spheres that touch each shape from inside, as closely set as the count allows."""
    parts, whole = np.flatnonzero(chosen), rest.ellipsoids()
    # Spheres fall short of their shape, and hair or an eye must still show over the head's.
    sizes = np.abs(whole.semi_axes) * np.where(rest.details(), 1.08, 1.0)[:, None]
    shapes = [Ellipsoids(*each) for each in zip(*whole[:2], sizes, strict=True)]
    count = _SPHERES_A_PART * len(parts) if rest.roles.missing else _HUMAN_SPHERES
    spacings = (2.0 * 0.99 ** np.arange(200)).tolist()

    def fillings(spacing: float) -> list[Floats]:
        return [_filling(shapes[part], spacing) for part in parts]

    enough = bisect(spacings, count, key=lambda spacing: sum(map(len, fillings(spacing))))
    tries = map(fillings, spacings[max(enough - 1, 0) : enough + 1])
    filled = min(tries, key=lambda each: abs(sum(map(len, each)) - count))
    ball = sphere(10)
    return [
        wrapped(ball.on(part, ball.vertices * radius + centre), whole)
        for part, balls in zip(parts.tolist(), filled, strict=True)
        for *centre, radius in balls.tolist()
    ]


def _filling(shape: Ellipsoids, spacing: float) -> Floats:
    """Centres and radii, on a grid over the ellipse where such spheres' centres lie."""
    thin, *wide = np.argsort(shape.semi_axes)
    least, sizes = shape.semi_axes[thin], shape.semi_axes[wide]
    focal = np.maximum(sizes**2 - least**2, 1e-12)
    span = focal / sizes
    # Odd counts put one in the middle. A flat part gets fewer and fatter ones.
    girth = np.sqrt(least * sizes[0])
    counts = np.minimum(1 + 2 * np.round(span / (spacing * girth) - (0.2, 0)), 25)
    lines = [(2 * np.arange(n) + 1 - n) / max(n - 0.5, 1) for n in counts]
    grid = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
    grid[:, 0] *= np.sqrt(1 - grid[:, 1] ** 2)
    places = grid * span
    radii = least * np.sqrt(1 - (places**2 / focal).sum(axis=1))
    if girth > 1.25 * least:
        radii = np.maximum(radii, min(0.5 * spacing * girth, 1.3 * least))
    return np.column_stack([shape.centres + places @ shape.orientations[:, wide].T, radii])


def sticks(rest: Rest, chosen: Flags) -> list[Surface]:
    """Rods from joint to joint. A head stays whole, so that the facing can be read."""
    shape, joints, details = rest.ellipsoids(), rest.heads(), rest.details()
    # Toes and thumbs are hinged at one end, and so get rods.
    details &= length(joints - shape.centres) < 0.4 * np.abs(shape.semi_axes).max(axis=1)
    head = rest.roles.parts.get("head")
    whole = np.array([head in rest.tree.lineage(part) for part in range(len(chosen))])
    radius = _STICK_RADIUS * float(length(np.ptp(shape.bounds(), axis=0)))
    surfaces = ellipsoids(rest, chosen & whole)
    for part, children in enumerate(rest.tree.children()):
        if chosen[part] and not whole[part] and not details[part]:
            own = Ellipsoids(*(array[part] for array in shape))
            ends = joints[[child for child in children if not details[child]]]
            thickness = min(radius, float(np.abs(own.semi_axes).min()))
            for start, end in _rods(own, joints[part], ends, thickness):
                surfaces.append(wrapped(_capsule(part, start, end, thickness), shape))
    return surfaces


def _rods(
    shape: Ellipsoids, joint: Floats, ends: Floats, radius: float
) -> list[tuple[Floats, Floats]]:
    # A joint far outside its part only holds things in place, and is no limb.
    near = 1.5 * np.abs(shape.semi_axes).max()
    ends = ends[length(ends - shape.centres) < near]
    joint = joint if length(joint - shape.centres) < near else shape.centres
    if len(ends) > 1:
        return [(shape.centres, end) for end in (joint, *ends)]
    if len(ends) == 1 and length(ends[0] - joint) > length(shape.centres - joint) + radius:
        return [(joint, ends[0])]
    sizes, inward = np.abs(shape.semi_axes), (shape.centres - joint) @ shape.orientations
    is_hinged = length(inward) > 0.4 * sizes.max()
    along = unit(inward) if is_hinged else np.eye(3)[sizes.argmax()]
    reach = shape.orientations @ along * (1 / length(along / (sizes + 1e-9)) - radius)
    return [(joint if is_hinged else shape.centres - reach, shape.centres + reach)]


def _capsule(part: int, start: Floats, end: Floats, radius: float) -> Surface:
    ball = sphere(7)  # an odd count has no ring on the equator, so the halves come apart cleanly
    along = unit(end - start + 1e-9 * Y)
    across = unit(np.cross(along, X if abs(along[0]) < 0.9 else Y))
    offsets = radius * ball.vertices @ np.array([across, along, np.cross(across, along)])
    return ball.on(part, offsets + np.where(ball.vertices[:, 1:2] > 0, end, start))
