"""Where a figure's bones lie at rest, and what they are called. Nothing here edits an armature."""

import numpy as np

from ...body.girdle import Girdle, girdles_of, inner_parts
from ...body.pairs import find_pairs
from ...body.rest import Rest
from ...geometry.arrays import Floats, apply, length, transposed, unit
from ...geometry.rotations import Z
from .rig import Rig, shortened

ROOT_NAME = "root"

# Blender deletes a bone of no length, so every bone is at least as long as both of these.
_SHORTEST_SHARE = 0.004  # of the figure's extent
_SHORTEST_LENGTH = 1e-4  # Blender units

# A part counts as centred on its joint within this share of its larger semi-axis across x.
_CENTRED_SHARE = 0.1
# The bone of such a part lies along y, unless z is longer than y by this factor.
_ELONGATION = 1.5

# A child's joint continues a chain if it lies nearly along the bone, and far enough along it.
_IN_LINE_COSINE = 0.97
_IN_LINE_SHARE = 0.5  # of the distance to the far side of the part

_DROP_X = (0, 1, 1)  # Multiplying by this projects a local vector on the plane of flexion.


def figure_extent(rig: Rig) -> float:
    """Return the diagonal of the figure's bounding box at rest, in NUDES units."""
    return float(length(np.ptp(rig.rest.ellipsoids().bounds(), axis=0)))


def shortest_length(rig: Rig) -> float:
    """Return the least length that a bone of this rig may have, in NUDES units."""
    return max(figure_extent(rig) * _SHORTEST_SHARE, _SHORTEST_LENGTH / rig.scale)


def bone_names(rest: Rest) -> list[str]:
    """Return a name for each part's bone: its humanoid role if it has one, or else its own name.

    The two parts of a pair share a stem and end in .L and .R, as Blender's mirroring needs.
    """
    names = [shortened(name) for name in rest.figure.parts]
    if not rest.roles.missing:
        for role, part in rest.roles.parts.items():
            names[part] = role
    used = {ROOT_NAME, *names}
    for (left, right), stem in find_pairs(rest.figure, rest.roles).items():
        stem = shortened(stem)
        # Blender would number a clash after the side, where mirroring may not find it.
        while f"{stem}.L" in used and names[left] != f"{stem}.L":
            stem += "_"
        names[left] = f"{stem}.L"
        names[right] = f"{stem}.R"
        used.add(names[left])
    return names


def bone_vectors(rest: Rest, shortest: float) -> Floats:
    """Return the vector from head to tail of each part's bone, (parts, 3), in NUDES space.

    A bone runs from the part's joint through the part, square to the part's x axis, about which it
    flexes. Where a chain goes on, the bone ends at the next joint. A collar bone that lies
    inside the trunk runs out to the shoulder joint.
    """
    orientations = rest.ellipsoids().orientations
    to_local = transposed(orientations)
    heads = rest.heads()
    directions, lengths = _through_parts(rest)
    for part, children in enumerate(rest.tree.children()):
        to_children = apply(to_local[part], heads[children] - heads[part]) * _DROP_X
        along = to_children @ directions[part]
        needed = np.maximum(_IN_LINE_COSINE * length(to_children), _IN_LINE_SHARE * lengths[part])
        is_in_line = along > needed
        if is_in_line.any():
            farthest = np.where(is_in_line, along, -np.inf).argmax()
            directions[part] = unit(to_children[farthest])
            lengths[part] = length(to_children[farthest])
    for girdle in _inner_girdles(rest):
        directions[girdle.collar] = to_local[girdle.collar] @ unit(girdle.link)
        lengths[girdle.collar] = length(girdle.link)
    return apply(orientations, directions * np.maximum(lengths, shortest)[:, None])


def flexion_axes(rest: Rest) -> Floats:
    """Return the axis about which each part's bone flexes, (parts, 3), in NUDES space.

    It is the part's x axis. But a collar bone lies along that, and flexes by rising.
    """
    axes = rest.ellipsoids().orientations[:, :, 0].copy()
    for girdle in _inner_girdles(rest):
        axes[girdle.collar] = -girdle.side * Z
    return axes


def _inner_girdles(rest: Rest) -> list[Girdle]:
    return [girdle for girdle in girdles_of(rest).values() if girdle.collar in inner_parts(rest)]


def _through_parts(rest: Rest) -> tuple[Floats, Floats]:
    """Return the local direction and the distance from each joint to its part's far side."""
    ellipsoids = rest.ellipsoids()
    semi_axes = np.abs(ellipsoids.semi_axes)
    to_local = transposed(ellipsoids.orientations)
    to_centres = apply(to_local, ellipsoids.centres - rest.heads()) * _DROP_X
    is_long_in_z = semi_axes[:, 2] > _ELONGATION * semi_axes[:, 1]
    long_axes = np.where(is_long_in_z[:, None], (0, 0, 1), (0, 1, 0))
    is_centred = length(to_centres) < _CENTRED_SHARE * semi_axes[:, 1:].max(axis=1)
    directions = unit(np.where(is_centred[:, None], long_axes, to_centres))
    return directions, length(to_centres) + length(directions * semi_axes)
