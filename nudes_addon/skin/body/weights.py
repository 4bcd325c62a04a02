"""How much each part carries each vertex of a smooth skin.

Blending two bones that are far apart in angle shrinks the flesh between them. So a limb's joint has
a third carrier, its middle, that turns half as far. Unlike Blender's Preserve Volume, this looks
the same in every program that the skin is exported to.
"""

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...body.rest import Rest
from ...geometry.arrays import Floats, Indices, length, unit
from ..surface import INFLUENCES
from ..triangles import Triangles

LEVELS = 128  # weights are whole numbers of these, so that Blender can be given them in batches
_SPREADINGS = 6
_SOCKET_SPREADINGS = 70
_SOCKET_SPAN = 4.0  # how far from a shoulder or hip the flesh gives, in limb radii
_HINGE_SPAN = 1.3  # how far from an elbow or knee the blend reaches, in limb radii


def limb_parts(rest: Rest) -> list[int]:
    """Those that swing far on their joints."""
    if not rest.roles.missing:
        return [
            rest.roles.parts[role] for limb in (*ARMS.values(), *LEGS.values()) for role in limb
        ]
    _, middle, most = np.sort(np.abs(rest.figure.semi_axes), axis=1).T
    arms = length(rest.heads() - rest.ellipsoids().centres)
    limbs: list[int] = np.flatnonzero((most > 1.5 * middle) & (arms > 0.4 * most)).tolist()
    return limbs


def weights_of(mesh: Triangles, shares: Floats, rest: Rest, eased: list[int]) -> Floats:
    """By vertex and part. `shares` is each part's field there."""
    shares = np.pad(shares, [(0, 0), (0, len(rest.figure.parts) - shares.shape[1])])
    # A limb's field also reaches its neighbour across the air, and must not drag that along.
    weights = (shares**2 * _kin(rest)[shares.argmax(axis=1)] + 1e-12 * (shares > 0)).astype("f")
    weights /= weights.sum(axis=1, keepdims=True) + 1e-30
    sockets = np.zeros(len(weights))
    for part in eased:
        if not _centre_on_hinge(weights, mesh.vertices, rest, part):
            sockets = np.maximum(sockets, _about_socket(mesh.vertices, rest, part))
    near = weights[sockets > 0].any(axis=0)
    weights[:, near] = mesh.spread(weights[:, near], sockets, _SOCKET_SPREADINGS)
    return mesh.spread(weights, np.ones(len(weights)), _SPREADINGS)


def with_middles(weights: Floats, rest: Rest, eased: list[int]) -> Floats:
    """By vertex: a weight for each part, then one for each part's joint's middle."""
    middles, own = np.zeros_like(weights), _with_details(weights, rest)
    for part in eased:
        parent = rest.tree.parent[part]
        shared = np.minimum(own[:, part], own[:, parent])
        middles[:, part] = 2 * shared
        for side in (part, parent):
            own[:, side] -= shared
    return np.hstack([_without_details(own, weights, rest), middles])


def strongest(weights: Floats) -> tuple[Indices, Floats]:
    """Each vertex's few greatest carriers, with weights that add up to one."""
    weights = np.pad(weights, [(0, 0), (0, max(INFLUENCES + 1 - weights.shape[1], 0))])
    ranked = np.argpartition(-weights, INFLUENCES, axis=1)[:, : INFLUENCES + 1]
    carriers, greatest = ranked[:, :-1], np.take_along_axis(weights, ranked, axis=1).astype(float)
    # Less the first one left out, so that nothing jumps where it changes places with another.
    kept = greatest[:, :-1] - 0.999 * greatest[:, -1:] + 1e-30
    steps = np.round(np.cumsum(kept, axis=1) / kept.sum(axis=1, keepdims=True) * LEVELS)
    return carriers, np.diff(steps, axis=1, prepend=0) / LEVELS


def _hosts(rest: Rest) -> Indices:
    """By part: itself, or for a detail the part that it is set in."""
    hosts, details = np.arange(len(rest.tree.order)), rest.details()
    for part in rest.tree.order:
        if details[part]:
            hosts[part] = hosts[rest.tree.parent[part]]
    return hosts


def _kin(rest: Rest) -> Floats:
    """By part and part: 1 where they are one joint apart, or two if one hangs under the other."""
    parent = np.array(rest.tree.parent)
    parent[rest.root] = rest.root
    kin = np.eye(len(parent))
    for above in (parent, parent[parent]):
        kin[np.arange(len(parent)), above] = kin[above, np.arange(len(parent))] = 1
    hosts = _hosts(rest)
    result: Floats = kin[np.ix_(hosts, hosts)]
    return result


def _with_details(weights: Floats, rest: Rest) -> Floats:
    """Each part's weight with that of its details, which turn as it does."""
    summed: Floats = weights @ np.eye(weights.shape[1], dtype="f")[_hosts(rest)]
    return summed


def _without_details(summed: Floats, weights: Floats, rest: Rest) -> Floats:
    hosts = _hosts(rest)
    shared: Floats = weights * (summed / (_with_details(weights, rest) + 1e-30))[:, hosts]
    return shared


def _about_socket(points: Floats, rest: Rest, part: int) -> Floats:
    """From 1 at the part's joint to 0 far from it."""
    radius = np.sort(np.abs(rest.figure.semi_axes[part]))[:2].mean()
    far = length(points - rest.heads()[part]) / (_SOCKET_SPAN * radius)
    nearness: Floats = np.maximum(1 - far**2, 0) ** 2
    return nearness


def _centre_on_hinge(weights: Floats, points: Floats, rest: Rest, part: int) -> bool:
    """Where two parts lie end to end, has the blend run evenly across their joint, and says so."""
    parent, shape = rest.tree.parent[part], rest.ellipsoids()
    joint = rest.heads()[part]
    onward, back = unit(shape.centres[[part, parent]] - joint)
    least, middle, _ = np.sort(np.abs(shape.semi_axes[[part, parent]])).T
    if onward @ back > -0.9 or middle[1] > 2 * middle[0]:
        return False
    along = (points - joint) @ unit(onward - back) / (_HINGE_SPAN * np.mean([least, middle]))
    beyond = 0.5 + 0.5 * np.sin(np.pi / 2 * along.clip(-1, 1))
    both = weights[:, part] + weights[:, parent]
    weights[:, part], weights[:, parent] = both * beyond, both * (1 - beyond)
    return True
