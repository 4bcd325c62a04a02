"""How much each part carries each vertex of a smooth skin.

Blending two bones that are far apart in angle shrinks the flesh between them. So a limb's joint has
a third carrier, its middle, that turns half as far. Unlike Blender's Preserve Volume, this looks
the same in every program that the skin is exported to. A humanoid's joints get more care, in
`joints.py`.
"""

import numpy as np

from ...body.girdle import girdles_of, inner_parts
from ...body.humanoid import ARMS, LEGS
from ...body.rest import Rest
from ...geometry.arrays import Floats, Indices, length, unit
from ..surface import INFLUENCES
from ..triangles import Triangles
from .joints import (
    Helpers,
    before_ankle,
    beyond_ankle,
    corrective_share,
    curve_spine,
    feet_of,
    firm_fold,
    hang_on_collar,
    sockets_of,
)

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


def weights_of(mesh: Triangles, shares: Floats, rest: Rest, helpers: Helpers) -> Floats:
    """By vertex and part. `shares` is each part's field there."""
    shares = np.pad(shares, [(0, 0), (0, len(rest.figure.parts) - shares.shape[1])])
    # A limb's field also reaches its neighbour across the air, and must not drag that along.
    weights = (shares**2 * _kin(rest)[shares.argmax(axis=1)] + 1e-12 * (shares > 0)).astype("f")
    weights /= weights.sum(axis=1, keepdims=True) + 1e-30
    sockets = np.zeros(len(weights))
    feet = feet_of(rest)
    for part in helpers.middles:
        if part in feet:
            _blend_across(weights, rest, part, beyond_ankle(mesh.vertices, rest, part))
        elif not _centre_on_hinge(weights, mesh.vertices, rest, part):
            sockets = np.maximum(sockets, _about_socket(mesh.vertices, rest, part))
    near = weights[sockets > 0].any(axis=0)
    weights[:, near] = mesh.spread(weights[:, near], sockets, _SOCKET_SPREADINGS)
    for part in set(sockets_of(rest)).intersection(helpers.middles):
        firm_fold(weights, mesh.vertices, rest, part)
    weights = mesh.spread(weights, np.ones(len(weights)), _SPREADINGS)

    # A figure that comes apart is skinned piece by piece, and no piece may follow another's parts.
    is_present = shares.any(axis=0)
    if not rest.roles.missing and is_present[rest.spine()].all():
        hosts = _hosts(rest)
        curve_spine(weights, mesh.vertices, rest, hosts)
        trunk = np.flatnonzero(np.isin(hosts, rest.spine())).tolist()
        for girdle in girdles_of(rest).values():
            if girdle.collar in inner_parts(rest) and is_present[girdle.upper_arm]:
                hang_on_collar(weights, mesh.vertices, rest, girdle, trunk)
    return weights


def with_helpers(weights: Floats, points: Floats, rest: Rest, helpers: Helpers) -> Floats:
    """By vertex: a weight for each part, then for each part's middle, then for its corrective."""
    middles, own = np.zeros_like(weights), _with_details(weights, rest)
    feet = feet_of(rest)
    for part in helpers.middles:
        near_side = _near_side(rest, part)
        near_weight = own[:, near_side].sum(axis=1)
        shared = np.minimum(own[:, part], near_weight)
        if part in feet:
            shared *= before_ankle(points, rest, part)
        middles[:, part] = 2 * shared
        own[:, part] -= shared
        own[:, near_side] *= (1 - shared / (near_weight + 1e-30))[:, None]
    correctives = np.zeros_like(weights)
    for part in helpers.correctives:
        correctives[:, part] = own[:, part] * corrective_share(points, rest, part)
    return np.hstack([_without_details(own - correctives, weights, rest), middles, correctives])


def _near_side(rest: Rest, part: int) -> list[int]:
    """The parts that a part is blended with at its joint. At a socket, that is the whole trunk."""
    if part in sockets_of(rest):
        return list({*rest.spine(), *rest.tree.lineage(part)[1:]})
    return [rest.tree.parent[part]]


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
    for part, host in inner_parts(rest).items():  # They have no flesh to come between the others.
        parent[parent == part] = host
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


def _blend_across(weights: Floats, rest: Rest, part: int, beyond: Floats) -> None:
    """Gives a part, with what hangs on it, this share of their and its parent's weight."""
    parent = rest.tree.parent[part]
    branch = rest.tree.branch(part)
    weights[:, part] += weights[:, parent]
    weights[:, parent] = weights[:, branch].sum(axis=1) * (1 - beyond)
    weights[:, branch] *= beyond[:, None]
