"""The least smooth change to one limb that keeps it out of everything, for a stretch of time.

The change is a spline for each of the limb's axes. Gaps and joint limits are made linear, and the
spline that meets them with the least movement is solved for, over and over. A limb that passes
right through something is pushed both ways by that, so it is first tried by several ways round.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...body.kinematics import joint_offsets
from ...body.limits import limited_angles
from ...geometry.arrays import Flags, Floats, Indices, apply, cross, dot, length, transposed, unit
from ...geometry.contact import distances, gap_bounds
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import Y, about
from ..flow import ease
from .events import Hits
from .finding import Finder

_KNOTS = 0.12  # seconds apart
_MOST_KNOTS = 120
_SMOOTHING = 0.22  # seconds
_STIFFNESS = 1e5  # of a gap, against the limb's movement
_CLEAR, _NEAR = 1.0, 25.0  # units
_DEGREE = 4.0  # the units of overlap that a degree past a limit is as bad as
_STRIDE = 0.25  # radians in one round
_ROUNDS = 14
_AMOUNTS = (0.12, 0.3, 0.55, 0.9)


@dataclass(frozen=True, eq=False)
class Chain:
    parts: list[int]  # all that it moves
    freedoms: list[tuple[int, int]]  # the parts that turn, from the trunk out, and about which axes


class _Rows(NamedTuple):
    """Each is a quantity that must not be negative."""

    samples: Indices
    values: Floats
    slopes: Floats  # by freedom


class _Trial(NamedTuple):
    spline: Floats  # by knot and freedom
    cost: float
    rows: _Rows
    gaps: Floats  # by contact, past what each is allowed


class Avoidance:
    def __init__(
        self,
        finder: Finder,
        chain: Chain,
        frames: Floats,
        rate: float,
        shapes: Ellipsoids,
        freedom: Floats,
        hits: Hits,
    ) -> None:
        """`shapes` are everything's in these frames, and `freedom` is how far the limb may move."""
        self.finder, self.chain, self.shapes, self.seconds = finder, chain, shapes, frames / rate
        self.joints = list(dict.fromkeys(part for part, _ in chain.freedoms))
        self.branches = {part: finder.tree.branch(part) for part in self.joints}
        self.grips = joint_offsets(finder.tree, finder.motion.figure.offsets)[0]
        self.moves = np.zeros((len(chain.freedoms), finder.things.floor + 1), dtype=bool)
        for number, (part, _) in enumerate(chain.freedoms):
            self.moves[number, self.branches[part]] = True
        self.size = max(float(length(self._reaches()).max()), 1e-3)
        self._lay_spline(freedom)
        self._find_contacts(frames, hits)
        self.limits = self._limits()
        self.troubled = np.interp(hits.frames[[0, -1]], frames, self.seconds)

    def _reaches(self) -> Floats:
        top, shapes = self.joints[0], self.shapes
        joint = shapes.centres[0, top] + shapes.orientations[0, top] @ self.grips[top]
        result: Floats = np.abs(shapes.centres[0, self.chain.parts] - joint) + 0.3 * np.abs(
            shapes.semi_axes[0, self.chain.parts]
        )
        return result

    def _lay_spline(self, freedom: Floats) -> None:
        seconds = self.seconds
        step = max(_KNOTS, np.ptp(seconds) / _MOST_KNOTS)
        self.knots = seconds[0] + step * np.arange(-1, np.ceil(np.ptp(seconds) / step) + 2)
        away = np.abs(seconds[:, None] - self.knots) / step
        self.basis = ((2 - away).clip(0) ** 3 - 4 * (1 - away).clip(0) ** 3) / 6 * freedom[:, None]
        self.weights = np.gradient(seconds) * 40 if len(seconds) > 1 else np.ones(1)
        effort = self.basis.T @ (self.weights[:, None] * self.basis) + 1e-4 * np.eye(
            len(self.knots)
        )
        if len(seconds) > 2:
            bending = np.gradient(np.gradient(self.basis, seconds, axis=0), seconds, axis=0)
            effort += _SMOOTHING**4 * bending.T @ (self.weights[:, None] * bending)
        # A joint nearer the end moves less, but not so much less that it should do all the work.
        levers = [self.size * 0.72 ** self.joints.index(part) for part, _ in self.chain.freedoms]
        self.effort = np.kron(effort, np.diag(np.square(levers)))

    def _find_contacts(self, frames: Floats, hits: Hits) -> None:
        """All that the limb could meet: solids, and then planes for the floor and objects."""
        finder = self.finder
        shapes = self.shapes
        parts = np.array(self.chain.parts)
        top = self.joints[0]
        radii = np.abs(shapes.semi_axes).max(axis=-1)
        spans = length(shapes.centres - shapes.centres[:, [top]]) - radii
        others = np.flatnonzero((spans < 2.5 * self.size + radii[:, [top]]).any(axis=0))
        first, second = (each.ravel() for each in np.meshgrid(parts, others))
        kept = finder.hierarchy.counts(first, second) & ~(np.isin(second, parts) & (second < first))
        samples = np.repeat(np.arange(len(frames)), kept.sum())
        first, second = (np.tile(each[kept], len(frames)) for each in (first, second))
        flat = np.repeat(np.arange(len(frames)), len(parts) * int(finder.stands[top]))
        planes = hits.only((hits.second > finder.things.floor) & np.isin(hits.first, parts))
        at = np.interp(planes.frames, frames, range(len(frames))).round().astype(np.intp)
        levels = dot(shapes.only(at, planes.first).farthest(-planes.directions), planes.directions)
        self.solid = len(samples)
        self.normals = np.vstack([np.tile(Y, (len(flat), 1)), planes.directions])
        self.levels = np.append(np.zeros(len(flat)), levels + planes.depths)
        self.samples = np.concatenate([samples, flat, at])
        self.first = np.concatenate([first, np.resize(parts, len(flat)), planes.first])
        self.second = np.append(second, np.full(len(flat) + len(at), finder.things.floor))
        self.give = finder.gives(frames[self.samples], self.first, self.second)
        self.give[len(self.give) - len(at) :] = 0
        self.before = self._gaps(shapes, exact=True)[0]
        # What only touches may go on touching.
        self.wanted = np.where(
            self.before > -finder.search.depth, self.before.clip(max=_CLEAR), _CLEAR
        )

    def _limits(self) -> dict[int, tuple[tuple[float, ...], Floats, Floats]]:
        """By joint: its limits, and by sample the least and most angles, which take in its own."""
        found, figure = {}, self.finder.motion.figure
        for part in self.joints:
            if limits := figure.joints[self.finder.tree.joint[part]].limits:
                angles, allowed = limited_angles(self._local(self.shapes, part), limits)
                low, high = np.sort(np.reshape(limits, (3, 2))).T
                is_free = (angles == allowed) & ((angles < low) | (angles > high))
                found[part] = (
                    limits,
                    np.minimum(low, angles) - 1e3 * is_free,
                    np.maximum(high, angles) + 1e3 * is_free,
                )
        return found

    def _local(self, shapes: Ellipsoids, part: int) -> Floats:
        return (
            transposed(shapes.orientations[:, self.finder.tree.parent[part]])
            @ shapes.orientations[:, part]
        )

    def turns(self, spline: Floats) -> dict[int, Floats]:
        vectors = {part: np.zeros((len(self.seconds), 3)) for part in self.joints}
        for (part, axis), values in zip(self.chain.freedoms, (self.basis @ spline).T, strict=True):
            vectors[part][:, axis] = values
        return {part: about(unit(each), length(each)) for part, each in vectors.items()}

    def posed(self, turns: dict[int, Floats]) -> tuple[Ellipsoids, dict[int, Floats]]:
        """And where the joints then are."""
        centres, axes, joints = self.shapes.centres.copy(), self.shapes.orientations.copy(), {}
        for part, branch in self.branches.items():
            joint = joints[part] = centres[:, part] + axes[:, part] @ self.grips[part]
            turn = (axes[:, part] @ turns[part] @ transposed(axes[:, part]))[:, None]
            centres[:, branch] = joint[:, None] + apply(turn, centres[:, branch] - joint[:, None])
            axes[:, branch] = turn @ axes[:, branch]
        return Ellipsoids(centres, axes, self.shapes.semi_axes), joints

    def _gaps(self, shapes: Ellipsoids, exact: bool) -> tuple[Floats, Floats]:
        """By contact: its gap with its give, if it is near, and the way to open it."""
        solid, reach = self.solid, shapes.half_extents()
        gaps, normals = np.full(len(self.samples), np.inf), np.zeros((len(self.samples), 3))
        one, other = (
            self.samples[:solid] * reach.shape[1] + each[:solid]
            for each in (self.first, self.second)
        )
        centres, reach = shapes.centres.reshape(-1, 3), reach.reshape(-1, 3)
        apart = np.abs(centres[one] - centres[other]) - reach[one] - reach[other]
        near = np.flatnonzero((apart.max(axis=1) < _NEAR * exact) & np.isfinite(self.give[:solid]))
        pair = [shapes.only(self.samples[near], each[near]) for each in (self.second, self.first)]
        if exact:
            gaps[near], normals[near] = distances(pair[0], pair[1], _NEAR, 0)
        else:
            gaps[near] = gap_bounds(*pair)
        lowest = shapes.only(self.samples[solid:], self.first[solid:]).farthest(-self.normals)
        gaps[solid:], normals[solid:] = dot(lowest, self.normals) - self.levels, self.normals
        return gaps + self.give, normals

    def _try(self, spline: Floats, exact: bool = True) -> _Trial:
        shapes, joints = self.posed(self.turns(spline))
        gaps, normals = self._gaps(shapes, exact)
        near = np.flatnonzero(gaps < _NEAR * exact)
        samples, slopes = self.samples[near], np.zeros((len(near), len(self.chain.freedoms)))
        points = shapes.only(samples, self.first[near]).farthest(-normals[near])
        for number, (part, axis) in enumerate(self.chain.freedoms if exact else ()):
            swing = cross(
                shapes.orientations[samples, part, :, axis], points - joints[part][samples]
            )
            moves = (
                1.0 * self.moves[number, self.first[near]] - self.moves[number, self.second[near]]
            )
            slopes[:, number] = moves * dot(swing, normals[near])
        every = [_Rows(samples, gaps[near] - self.wanted[near], slopes)]
        every += [row for part in self.limits for row in self._limit_rows(shapes, part, exact)]
        rows = _Rows(*(np.concatenate(each) for each in zip(*every, strict=True)))
        cost = (
            spline.ravel() @ self.effort @ spline.ravel()
            + _STIFFNESS * (rows.values.clip(max=0) ** 2).sum()
        )
        return _Trial(spline, float(cost), rows, gaps)

    def _limit_rows(self, shapes: Ellipsoids, part: int, exact: bool) -> list[_Rows]:
        (limits, low, high), local = self.limits[part], self._local(shapes, part)
        own = [
            (number, axis)
            for number, (each, axis) in enumerate(self.chain.freedoms)
            if each == part and exact
        ]
        nudges = np.array([np.eye(3), *(about(np.eye(3)[axis], 1e-4) for _, axis in own)])
        angles, *nudged = limited_angles(local @ nudges[:, None], limits)[0]
        slopes = np.zeros((*angles.shape, len(self.chain.freedoms)))
        for (number, _), each in zip(own, nudged, strict=True):
            slopes[..., number] = ((each - angles) / 1e-4).clip(-300, 300)
        found = []
        for sense, room in ((1, angles - low), (-1, high - angles)):
            near = np.nonzero(room < 15)
            found.append(_Rows(near[0], _DEGREE * room[near], _DEGREE * sense * slopes[near]))
        return found

    def _step(self, trial: _Trial) -> Floats:
        """The best change to the spline, if all were linear. It finds the rows that bind."""
        (samples, values, slopes), shape = trial.rows, trial.spline.shape
        pull, step, binds = self.effort @ trial.spline.ravel(), np.zeros(shape), values < 0
        for _ in range(8):
            blocks = np.zeros((len(self.seconds), shape[1], shape[1] + 1))
            both = np.column_stack([slopes[binds], values[binds]])
            np.add.at(blocks, samples[binds], _STIFFNESS * slopes[binds, :, None] * both[:, None])
            used = np.unique(samples[binds])
            basis = self.basis[used]
            spread = (basis[:, :, None, None] * blocks[used, None, :, :-1]).reshape(
                len(used), shape[0] * shape[1] ** 2
            )
            stiffness = (spread.T @ basis).reshape(*shape, shape[1], shape[0]).swapaxes(2, 3)
            force = pull + (basis.T @ blocks[used, :, -1]).ravel()
            step = -np.linalg.solve(
                self.effort + stiffness.reshape(self.effort.shape), force
            ).reshape(shape)
            now: Flags = values + dot(slopes, (self.basis @ step)[samples]) < 0
            if (now == binds).all():
                break
            binds = now | (binds & (values + dot(slopes, (self.basis @ step)[samples]) < 0.3))
        result: Floats = step * min(1, _STRIDE / (np.abs(self.basis @ step).max() + 1e-12))
        return result

    def _descend(self, spline: Floats) -> _Trial:
        best = self._try(spline)
        for _ in range(_ROUNDS):
            step, last = self._step(best), best
            for share in (1, 0.4, 0.12):
                if (trial := self._try(best.spline + share * step)).cost < best.cost:
                    best = trial
                    break
            if best.cost > 0.97 * last.cost:
                break
        return best

    def _ways_round(self) -> list[Floats]:
        """The most promising few: swings of the whole limb, with its middle joint's too."""
        count = len(self.chain.freedoms)
        ways = [np.pad([np.cos(a), 0, np.sin(a)], (0, count - 3)) for a in np.arange(8) * np.pi / 4]
        ways += [
            sense * 1.5 * np.eye(count)[axis]
            for sense in (-1, 1)
            for axis in (1, 3)
            if axis < count
        ]
        away = np.maximum(self.troubled[0] - self.knots, self.knots - self.troubled[1])
        profile = 1 - ease(away / 0.45 - 0.3)
        trials = [
            min(
                (self._try(np.outer(profile, a * way), exact=False) for a in _AMOUNTS),
                key=lambda t: t.cost,
            )
            for way in ways
        ]
        return [trial.spline for trial in sorted(trials, key=lambda trial: trial.cost)[:4]]

    def solve(self) -> dict[int, Floats] | None:
        """The turns for its joints; or None, if there is no need or nothing better."""
        depth = self.finder.search.depth
        if self.before.min(initial=0) > -depth:
            return None
        found = [self._descend(np.zeros((len(self.knots), len(self.chain.freedoms))))]
        for start in [] if self._is_clear(found[0]) else self._ways_round():
            found.append(self._descend(start))
            if self._is_clear(found[-1]):
                break
        harmless = [each for each in found if self._is_harmless(each)]
        best = min(harmless, key=lambda each: (not self._is_clear(each), each.cost), default=None)
        return self.turns(best.spline) if best else None

    def _is_clear(self, trial: _Trial) -> bool:
        """Of all that it is free to leave."""
        is_free = self.basis.any(axis=1)[self.samples]
        return (
            self._is_harmless(trial)
            and trial.gaps[is_free].min(initial=0) > -0.6 * self.finder.search.depth - 0.1
        )

    def _is_harmless(self, trial: _Trial) -> bool:
        """It is less deep in all, in nothing new, and inside its limits."""
        depth, pairs = self.finder.search.depth + 0.1, self.first * len(self.moves[0]) + self.second
        is_new = (trial.gaps < -depth) & ~np.isin(pairs, pairs[self.before < -depth])
        limits = trial.rows.values[(trial.gaps < _NEAR).sum() :]
        is_better = trial.gaps.clip(max=0).sum() > 0.7 * self.before.clip(max=0).sum()
        return bool(is_better and not is_new.any() and limits.min(initial=0) > -_DEGREE)
