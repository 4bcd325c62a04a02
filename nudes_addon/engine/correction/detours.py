"""Chooses a limb's way round an obstacle, which descent cannot do.

A limb that passes right through something is pushed both ways at once. So a lattice of corrections
is tried in every sample, with the limb as a row of balls, and Viterbi's algorithm finds the
cheapest way through the lattice that moves only from neighbour to neighbour.

In the shapes, S counts samples, C corrections, B balls and O obstacles. Lengths are in sizes of
the limb, on axes whose y lies along the limb's line.
"""

from typing import Any, NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, apply, length, transposed, unit
from ...geometry.rotations import X, about, from_rotation_vector, shortest_turn, to_rotation_vector
from ..solver.kinematics import Linkage
from ..solver.limit_task import allowed_angles
from .chains import Chain
from .problem import Scene, Stretch

# The lattice, in radians: two swings of the limb, a swivel about its line, and its hinge's bend.
_SWINGS = np.array([-0.7, -0.36, -0.14, 0, 0.14, 0.36, 0.7])
_SWIVELS = np.array([-1.0, -0.45, 0, 0.45, 1.0])
_BENDS = np.array([-0.9, -0.35, 0, 0.35, 0.9])
_LATTICE = (_SWINGS, _SWINGS, _SWIVELS, _BENDS)
_LEVERS = np.array([0.7, 0.7, 0.3, 0.4])  # how far each of them moves the limb, for a radian
_NODES = np.stack(np.meshgrid(*_LATTICE, indexing="ij"), axis=-1).reshape(-1, 4)
_UNCHANGED = len(_NODES) // 2
_TURNS = from_rotation_vector(_NODES[:: len(_BENDS), [0, 2, 1]] * (1, 0, 1))
_TURNS = _TURNS @ from_rotation_vector(_NODES[:: len(_BENDS), [0, 2, 1]] * (0, 1, 0))
_EFFORTS = np.square(_NODES * _LEVERS).sum(axis=1)
_BIAS = np.array([0.02, 0.013, 0.007, 0.003])  # so that rounding does not choose between like ways

_ROUGH: Any = np.float32  # It is exact enough for balls, and takes half the time.
_ALONG = np.array([-0.72, -0.25, 0.25, 0.72])  # where the balls are, in half lengths of their part
_ROUGHNESS = 0.012  # an overlap that the balls may make by themselves
_THROUGH = 0.015  # A deeper one costs far more, or a quick limb would do best to go right through.
_STOUTNESS = 0.1  # half the thickness of a usual obstacle
_SPARE = 3.0  # degrees past a limit, which descent will mend
_DEGREE = 0.016  # the overlap that one of them is as bad as
# The costs of an overlap and of a part that must stay, against moving the limb so far.
_FAULTY, _STAYING = 400.0, 1.5
_LINGER = 0.093  # seconds to either side
_SMOOTHING = 0.1  # seconds; a change in this time costs as much as keeping it up for as long


class _Balls(NamedTuple):
    parts: Indices  # (B,)
    radii: Floats  # (B,)
    centres: Floats  # (S, bends, B, 3)


class WayRound:
    """For one limb in a stretch, where the `linkage` has everything as it now is."""

    def __init__(self, scene: Scene, limb: Chain, stretch: Stretch, linkage: Linkage) -> None:
        self.scene, self.limb, self.stretch, self.guide = scene, limb, stretch, linkage.guide
        self.links = list(dict.fromkeys(freedom.part for freedom in limb.freedoms))
        self.joints = linkage.joints
        self.base, self.first = self.joints[:, self.links[0]], self._turns_of(self.links[0])
        last = self.links[-1]
        ends = self.joints[:, last] if len(self.links) > 2 else self.guide.centres[:, last]
        up = unit(self.base - ends)
        self.axes = shortest_turn(self.first[:, :, 1], up) @ self.first
        self.balls = self._balls()

    def correction(self) -> Floats:
        """By sample and the limb's freedom."""
        windows = self.stretch.windows
        obstacles, stays = self._obstacles(), self._stays()
        faults = self._strains()
        side = self.limb.side
        efforts = _EFFORTS * (1 + _NODES @ (_BIAS * (1, side, side, 1)))
        costs = efforts / (windows.envelope[:, None] ** 2 + 1e-6)
        for sample, quadrics in enumerate(obstacles):
            points = self._points(sample)
            faults[sample] += self._overlaps(sample, points, quadrics)
            kept = points[stays[sample]]
            costs[sample] += _STAYING * np.square(kept - kept[..., [_UNCHANGED]]).sum(axis=(0, 1))
        nodes = np.zeros(len(costs), dtype=np.intp)
        for rows in np.split(np.arange(len(costs)), windows.firsts[1:]):
            seconds = windows.seconds[rows]
            own = costs[rows] + _FAULTY * _lingering(faults[rows], seconds)
            nodes[rows] = _cheapest_way(own, seconds)
        turns = self.axes @ _TURNS[nodes // len(_BENDS)] @ transposed(self.axes)
        correction = np.zeros((len(nodes), len(self.limb.freedoms)))
        correction[:, :3] = to_rotation_vector(transposed(self.first) @ turns @ self.first)
        correction[:, 3:4] = _NODES[nodes, 3:]
        return correction

    def _turns_of(self, part: int) -> Floats:
        return self.guide.orientations[:, part]

    def _local(self, points: Floats) -> Floats:
        """Of points in the scene, (S, N, 3)."""
        local: Floats = (points - self.base[:, None]) @ self.axes / self.limb.size
        return local

    def _balls(self) -> _Balls:
        parts = np.repeat(self.limb.solids, len(_ALONG))
        along, shapes = np.tile(_ALONG, len(self.limb.solids)), self.guide.only(slice(None), parts)
        sizes = np.abs(shapes.semi_axes[0])
        longest = np.eye(3)[sizes.argmax(axis=1)]
        centres = shapes.centres + apply(shapes.shapes(), along[:, None] * longest)
        radii = np.sort(sizes)[:, :2].mean(axis=1) * np.sqrt(1 - along**2) / self.limb.size

        bent = np.repeat(centres[:, None], len(_BENDS), axis=1)
        if hinge := self.links[1:2]:
            pivots, axes = self.joints[:, None, hinge], self._turns_of(hinge[0])[:, None]
            turns = axes @ about(X, _BENDS) @ transposed(axes)
            lower = np.isin(parts, self.scene.finder.tree.branch(hinge[0]))
            bent[:, :, lower] = pivots + (bent[:, :, lower] - pivots) @ transposed(turns)
        local = self._local(bent.reshape(len(bent), -1, 3))
        return _Balls(parts, radii, local.reshape(bent.shape))

    def _strains(self) -> Floats:
        """By sample and correction, the square of how far it is past the joints' limits."""
        bent = np.zeros((len(self.base), 1))
        turned = self._past(self.links[0], self.axes, _TURNS) + np.zeros(len(_TURNS))
        for hinge in self.links[1:2]:
            bent = self._past(hinge, self._turns_of(hinge), about(X, _BENDS))
        past = turned[:, :, None] ** 2 + (bent + np.zeros(len(_BENDS)))[:, None] ** 2
        strains: Floats = _DEGREE**2 * past.reshape(len(past), -1)
        return strains

    def _past(self, part: int, axes: Floats, turns: Floats) -> Floats:
        """By sample, the degrees past its limits after each of these turns about the axes."""
        if part not in self.scene.limits:
            return np.zeros((len(axes), 1))
        above = transposed(self._turns_of(self.scene.finder.tree.parent[part])) @ axes
        local = above[:, None] @ turns @ (transposed(axes) @ self._turns_of(part))[:, None]
        past = length(np.subtract(*allowed_angles(local, np.array(self.scene.limits[part]))))
        leeway = past[:, [len(turns) // 2]] * self.scene.demands.is_lenient
        return (past - leeway - _SPARE).clip(0)

    def _obstacles(self) -> list[Floats]:
        """By sample, (B, O, 10): each one as a quadric, which is 1 where a ball would touch it."""
        finder, size, (parts, radii, _) = self.scene.finder, self.limb.size, self.balls
        centres, sizes = self._local(self.guide.centres), np.abs(self.guide.semi_axes) / size
        is_near = length(centres) - sizes.max(axis=2) < 1.15
        is_near[:, self.limb.parts] = False
        samples, others = np.nonzero(is_near & (sizes.max(axis=2) > _STOUTNESS / 2))

        first, second = np.tile(parts, len(others)), np.repeat(others, len(parts))
        frames = np.repeat(self.scene.frames[self.stretch.rows[samples]], len(parts))
        gives = np.where(
            finder.hierarchy.counts(first, second), finder.gives(frames, first, second), np.inf
        )
        room = radii - gives.reshape(-1, len(parts)) / size
        widened = (sizes[samples, others, None] + room[..., None]).clip(_ROUGHNESS)

        axes = (transposed(self.axes[samples]) @ self.guide.orientations[samples, others])[:, None]
        forms = (axes / widened[:, :, None] ** 2) @ transposed(axes)
        middles = centres[samples, others, None]
        pulls = apply(forms, middles)
        constants = (pulls * middles).sum(axis=2, keepdims=True) + np.isinf(room)[..., None]
        squares, mixed = forms[..., (0, 1, 2), (0, 1, 2)], 2 * forms[..., (0, 1, 2), (1, 2, 0)]
        quadrics = np.concatenate([squares, mixed, -2 * pulls, constants], axis=2).swapaxes(0, 1)
        quadrics = quadrics.astype(_ROUGH)
        return np.split(quadrics, np.searchsorted(samples, np.arange(1, len(centres))), axis=1)

    def _stays(self) -> Flags:
        """By sample and ball, whether its part is written there or is in a contact."""
        demands = self.scene.demands
        stays, touches = demands.is_written.copy(), demands.touches
        stays[touches.samples, touches.first] = stays[touches.samples, touches.second] = True
        own: Flags = stays[np.ix_(self.stretch.rows, self.balls.parts)]
        return own

    def _points(self, sample: int) -> Floats:
        """The balls' centres, (B, 3, C)."""
        centres = self.balls.centres[sample]
        points: Floats = np.tensordot(_TURNS, centres, (2, 2)).transpose(3, 1, 0, 2)
        return points.astype(_ROUGH).reshape(centres.shape[1], 3, -1)

    def _overlaps(self, sample: int, points: Floats, quadrics: Floats) -> Floats:
        """By correction, about the sum of the squares of the balls' depths."""
        radii = self.balls.radii.astype(_ROUGH)
        terms = [points**2, points * points[:, (1, 2, 0)], points, np.ones_like(points[:, :1])]
        nearest = (quadrics @ np.concatenate(terms, axis=1)).min(axis=1, initial=1)
        depths = (1 - np.sqrt(nearest.clip(0))) * (radii[:, None] + _STOUTNESS)
        if self.scene.finder.stands[self.links[0]]:
            up, height = self.axes[sample, 1].astype(_ROUGH), float(self.base[sample, 1])
            heights = up @ points + height / self.limb.size
            floors = np.minimum(heights[:, _UNCHANGED], radii).clip(0)
            depths = np.maximum(depths, floors[:, None] - heights)
        squares = np.square((depths - _ROUGHNESS).clip(0))
        overlaps: Floats = (squares * (1 + squares / _THROUGH**2)).sum(axis=0)
        return overlaps


def _lingering(faults: Floats, seconds: Floats) -> Floats:
    """Each sample's, with a share of those about it, since a correction cannot come at once."""
    sums = np.cumsum(np.pad(faults, ((1, 0), (0, 0))), axis=0)
    firsts, stops = (np.searchsorted(seconds, seconds + each) for each in (-_LINGER, _LINGER))
    means: Floats = (sums[stops] - sums[firsts]) / (stops - firsts)[:, None]
    return (faults + means) / 2


def _cheapest_way(costs: Floats, seconds: Floats) -> Indices:
    """By sample, a node of the lattice. The `costs`, (S, C), are for each second there."""
    shape, steps = [len(each) for each in _LATTICE], np.diff(seconds)
    lastings = np.convolve(steps, (0.5, 0.5)) if len(steps) else np.ones(1)
    totals = (costs * lastings[:, None]).reshape(-1, *shape)
    # By axis of the lattice, what a move from each node to the next costs if it takes a second.
    moves = [
        np.square(_SMOOTHING * np.diff(e) * lever)
        for e, lever in zip(_LATTICE, _LEVERS, strict=True)
    ]
    for sample, step in enumerate(steps):
        least = totals[sample].copy()
        for axis, own in enumerate(moves):
            along, prices = np.moveaxis(least, axis, 0), (own / step)[:, None, None, None]
            up, down = along[:-1] + prices, along[1:] + prices
            np.minimum(along[1:], up, out=along[1:])
            np.minimum(along[:-1], down, out=along[:-1])
        totals[sample + 1] += least

    places = np.indices(shape).reshape(len(shape), -1).T
    way = [int(totals[-1].argmin())]
    for total, step in zip(totals[-2::-1], steps[::-1], strict=True):
        near = np.flatnonzero(np.abs(places - places[way[-1]]).max(axis=1) <= 1)
        prices = np.square(_SMOOTHING * (_NODES[near] - _NODES[way[-1]]) * _LEVERS).sum(axis=1)
        way.append(int(near[(total.ravel()[near] + prices / step).argmin()]))
    return np.array(way[::-1])
