"""Chooses what gives way, and when: first single limbs, and then whole bodies for what is left."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...analysis.collisions.events import Hits, spells
from ...geometry.arrays import Flags, Floats, Indices, flags_at, length, runs_of
from ...geometry.contact import distances
from ...motion.easing import ease
from ...motion.filters import time_from
from ...motion.motion import FRAMES_PER_SECOND
from ..solver.collision_tasks import GapTask, PlaneTask
from ..solver.gauss_newton import Problem
from ..solver.spline import Windows
from ..solver.tasks import Task
from .chains import ARM, HEAD, LEG, TRUNK, Chain, chains_of, joined
from .detours import WayRound
from .dodges import dodges_of
from .foot_locks import replant
from .problem import Scene, Stretch

# Seconds.
REACH = 0.6  # to either side of a fault, beyond which nothing changes
_YIELDING = 0.12  # in which a limb that is let go becomes free to move
_NIMBLER = 2.0  # times, for a graze
# Units.
_GRAZE = 60.0
_OPEN = 0.3  # by which a touch may be
_UNSEEN = 7.0  # A dancer's whole body does not give way for less.
# In sizes of the chain.
_DEEP = 0.05  # an overlap that descent may take out on the wrong side
_NEAR, _WIDE = 0.2, 0.7  # within which it minds things: as a rule, and as it goes round one
# Degrees.
_PAST_LIMIT, _FAR_PAST = 0.5, 25.0
_HEAD_RELUCTANCE = 10  # A head gives way as a limb would that was this many times its weight.


class _Fault(NamedTuple):
    """One pair's collision."""

    hits: Hits
    rows: Indices
    movers: list[Chain]  # the limbs that could give way, the readiest first


class Corrector:
    def __init__(self, scene: Scene, hits: Hits, is_nimble: bool = False) -> None:
        """A nimble one makes small, quick corrections."""
        self.scene, self.finder, self.demands = scene, scene.finder, scene.demands
        self.pace = _NIMBLER if is_nimble else 1.0
        motion = self.finder.motion
        self.seconds = (scene.frames - 1) / (motion.rate or FRAMES_PER_SECOND)
        self.masses = motion.figure.masses()
        groups = enumerate(zip(motion.figure.groups, self.finder.things.rests, strict=True))
        self.chains = [each for n, (group, rest) in groups for each in chains_of(rest, n, group)]
        self.chain_of = {part: chain for chain in self.chains for part in chain.parts}

        def turn_of(limb: Chain) -> tuple[bool, float]:
            """The arms make way first, or they would push the legs aside. Neither side does."""
            is_own = np.isin(hits.first, limb.parts) | np.isin(hits.second, limb.parts)
            return limb.kind == LEG, -round(
                hits.depths[is_own].sum() + self._strains(limb).sum(), 3
            )

        limbs = sorted((each for each in self.chains if each.kind != TRUNK), key=turn_of)
        self.freedoms = {limb: self._freedom(limb) for limb in limbs}
        self.faults = [self._fault(hits.only(rows)) for rows in spells(hits, motion.frames)]

    def mend(self) -> None:
        needs = {limb: self._need(limb) for limb in self.freedoms}
        for arms, meets in self._pairs().items():
            is_wrong, is_deep = np.any([needs[arm] for arm in arms], axis=0)
            # A spell is mended all at once, or each part of it might choose another way.
            for first, stop in runs_of(time_from(self.seconds, is_wrong) < REACH):
                is_wrong[first:stop] &= meets[first:stop].any()
            freedom = np.minimum(*(self.freedoms[arm] for arm in arms))
            self._mend(arms, is_wrong, is_deep, freedom)
            for arm in arms:
                needs[arm][:, is_wrong & (freedom == 1)] = False
        for limb, freedom in self.freedoms.items():
            is_wrong, is_deep = self._need(limb) & needs[limb][0]
            self._mend([limb], is_wrong, is_deep, freedom)
        for limb, freedom in self.freedoms.items():  # Where one limb cannot, the other may.
            faults = [each for each in self.faults if limb in each.movers[1:]]
            is_wrong, is_deep = self._colliding(faults, limb.size)
            self._mend([limb], is_wrong, is_deep & (limb.kind != ARM), freedom)
        for _ in range(2):  # Parts that are wedged together come apart slowly.
            self._mend_bodies()

    def _mend_bodies(self) -> None:
        for chains, is_wrong in self._bodies():
            before = self.scene.shapes.only(np.arange(len(is_wrong)))
            self._mend(chains, is_wrong, np.zeros_like(is_wrong), np.ones(len(is_wrong)))
            for figure in sorted({chain.figure for chain in chains}):
                group = self.finder.motion.figure.groups[figure]
                replant(self.scene, before, self.finder.things.rests[figure], group)

    def polish(self) -> bool:
        """Clears the grazes that a mending has left. Tells whether any lay between two samples."""
        has_dodged = False
        for limb, freedom in self.freedoms.items():
            faults = [e for e in self.faults if limb in e.movers and e.hits.depths.max() < _GRAZE]
            dodges = dodges_of(self.scene, limb, [each.hits for each in faults])
            is_wrong = self._colliding(faults, limb.size)[0] | self._at(dodges.samples)
            is_wrong |= self._strains(limb) > 2 * _PAST_LIMIT
            self._mend([limb], is_wrong, np.zeros_like(is_wrong), freedom, [dodges])
            has_dodged |= len(dodges.samples) > 0
        self._mend_bodies()
        return has_dodged

    def _need(self, limb: Chain) -> Flags:
        """Two rows by sample: whether it has to give way, and whether it has far to go."""
        faults = [each for each in self.faults if limb in each.movers[:1]]
        (is_wrong, is_deep), strains = self._colliding(faults, limb.size), self._strains(limb)
        is_wrong |= (strains > _PAST_LIMIT) | self._out_of_touch(limb)
        return np.array([is_wrong, is_deep | (strains > _FAR_PAST)])

    def _pairs(self) -> dict[tuple[Chain, ...], Flags]:
        """Two arms give way together if they meet, or hold hands as one meets something else."""
        pairs: dict[tuple[Chain, ...], Flags] = {}
        for fault in self.faults:
            for limbs in (fault.movers, self._joined_to(fault)):
                if [each.kind for each in limbs] == [ARM, ARM]:
                    arms = tuple(sorted(limbs, key=self.chains.index))
                    pairs[arms] = pairs.get(arms, False) | self._at(fault.rows)
        return pairs

    def _joined_to(self, fault: _Fault) -> list[Chain]:
        """Its first mover and what of its own body that touches at the time, if anything."""
        touches = self.demands.touches.only(np.isin(self.demands.touches.samples, fault.rows))
        pairs = np.unique([touches.first, touches.second], axis=1).T.tolist()
        chains = [[self.chain_of[part] for part in pair] for pair in pairs]
        own = (pair for pair in chains if pair[0].figure == pair[1].figure)
        return next((pair for pair in own if {*pair} & {*fault.movers[:1]}), [])

    def _at(self, rows: Indices) -> Flags:
        return flags_at(rows, len(self.seconds))

    def _freedom(self, limb: Chain) -> Floats:
        """By sample, from 0 while the limb must be still, to 1."""
        is_held = self.demands.is_still[:, limb.parts].any(axis=1)
        return ease(self.pace * time_from(self.seconds, is_held) / _YIELDING)

    def _chains_in(self, hits: Hits) -> list[Chain]:
        pair = int(hits.first[0]), int(hits.second[0])
        return [*dict.fromkeys(self.chain_of[part] for part in pair if part in self.chain_of)]

    def _fault(self, hits: Hits) -> _Fault:
        """The freer limb is the readier to give way, then the lighter, and then the quicker."""
        rows, freedoms = self.scene.rows_at(hits.frames), self.freedoms
        near = slice(max(rows[0] - 4, 0), rows[-1] + 5)

        def reluctance(limb: Chain) -> tuple[bool, float, float]:
            mass = self.masses[limb.parts].sum() * _HEAD_RELUCTANCE ** (limb.kind == HEAD)
            travel = length(np.diff(self.scene.shapes.centres[near, limb.parts[-1]], axis=0)).sum()
            return freedoms[limb][rows].min() < 0.3, round(mass), -round(travel)

        limbs = (e for e in self._chains_in(hits) if e in freedoms and freedoms[e][rows].any())
        return _Fault(hits, rows, sorted(limbs, key=reluctance))

    def _colliding(self, faults: list[_Fault], size: float) -> tuple[Flags, Flags]:
        """By sample, whether any of these is still there, and is deep for a chain of this size."""
        is_wrong, is_deep = np.zeros((2, len(self.seconds)), dtype=bool)
        for fault, depths in zip(faults, self._depths(faults), strict=True):
            is_wrong[fault.rows] |= depths.max() > 0.75 * self.finder.search.depth
            is_deep[fault.rows] |= np.isfinite(depths) & (depths > _DEEP * size)
        return is_wrong, is_deep

    def _depths(self, faults: list[_Fault]) -> list[Floats]:
        """Of each one's hits as they are now, past what is allowed."""
        if not faults:
            return []
        hits = Hits.together([each.hits for each in faults])
        rows = np.concatenate([each.rows for each in faults])
        shapes, floor = self.scene.shapes, self.finder.things.floor
        own, is_solid = shapes.only(rows, hits.first), hits.second < floor
        # An object is not known here, so a part is taken to be in it still.
        gaps = np.where(hits.second == floor, own.lowest(), -np.inf)
        other = shapes.only(rows[is_solid], hits.second[is_solid])
        gaps[is_solid] = distances(own.only(is_solid), other, 0, 0)[0]
        firsts = np.cumsum([len(each.rows) for each in faults[:-1]], dtype=np.intp)
        return np.split(-gaps - self.finder.gives(*hits[:3]), firsts)

    def _strains(self, chain: Chain) -> Floats:
        """By sample, the degrees by which it is past a limit that it has to keep."""
        strains: Floats = self.scene.strains[:, [each.part for each in chain.freedoms]].max(axis=1)
        return strains

    def _out_of_touch(self, limb: Chain) -> Flags:
        touches = self.demands.touches.only(np.isin(self.demands.touches.first, limb.parts))
        return self._at(touches.samples[np.abs(touches.misses(self.scene.shapes)) > _OPEN])

    def _bodies(self) -> Iterator[tuple[list[Chain], Flags]]:
        """Each set of chains that must move with their trunks, and the samples that need it."""
        is_lenient = self.demands.is_lenient
        least = 0.75 * self.finder.search.depth if is_lenient else _UNSEEN
        needs: dict[frozenset[int], list[tuple[list[Chain], Indices]]] = {}
        for fault, depths in zip(self.faults, self._depths(self.faults), strict=True):
            chains = self._chains_in(fault.hits)
            figures = frozenset(chain.figure for chain in chains if self._can_lean(chain.figure))
            # In a dance, partners are kept apart by their steps.
            is_own = len({each.figure for each in chains}) == 1
            if figures and depths.max() > least and (is_own or is_lenient):
                needs.setdefault(figures, []).append((chains, fault.rows))
        for chain in self.chains:
            if len(rows := np.flatnonzero(self._strains(chain) > 3 * _PAST_LIMIT)):
                needs.setdefault(frozenset([chain.figure]), []).append(([chain], rows))
        for figures, own in sorted(needs.items(), key=lambda need: sorted(need[0])):
            is_wrong = self._at(np.concatenate([rows for _, rows in own]))
            needed = {chain for chains, _ in own for chain in chains}
            is_near = time_from(self.seconds, is_wrong) < REACH
            stands, touches = self.demands.is_still[is_near].any(axis=0), self.demands.touches
            stands[touches.first[is_near[touches.samples]]] = True
            moved = [
                each
                for each in self.chains
                if each.figure in figures
                and (each in needed or each.kind in (LEG, TRUNK) or stands[each.parts].any())
            ]
            yield moved, is_wrong

    def _can_lean(self, figure: int) -> bool:
        """A thing with no limbs, or one that is scenery, stays where it is put."""
        limbs = [each for each in self.freedoms if each.figure == figure]
        is_scenery = bool(limbs) and self.finder.scenery[limbs[0].parts[0]] >= 0
        # Without limits, nothing would keep a whole dancer in a human shape.
        is_limited = self.demands.is_lenient or any(e.parts[0] in self.scene.limits for e in limbs)
        return len(limbs) > 1 and is_limited and not is_scenery

    def _mend(
        self,
        chains: Sequence[Chain],
        is_wrong: Flags,
        is_deep: Flags,
        freedom: Floats,
        more: Sequence[Task] = (),
    ) -> None:
        """Solves these together about the wrong samples. `more` tasks are by the scene's sample."""
        if not (is_wrong := is_wrong & (freedom > 0)).any():
            return
        chain, stretch = joined(chains), self._about(is_wrong, freedom)
        tried = stretch if more else self.scene.thinned(chain, stretch, is_wrong)
        is_deep = is_deep & is_wrong
        problem = self.scene.problem(chain, tried, chain.size * (_WIDE if is_deep.any() else _NEAR))
        own = [task.only(self._at(tried.rows)) for task in more if len(task.samples)]
        problem = replace(problem, tasks=[*problem.tasks, *own])
        start = (
            self._way_round(chains, problem, tried, is_deep) if is_deep[tried.rows].any() else None
        )
        points = problem.solve(start, is_thorough=self.demands.is_lenient)
        self.scene.take(chain, stretch, points, self._is_harmless(problem, points))

    def _about(self, is_wrong: Flags, freedom: Floats) -> Stretch:
        away, reach = time_from(self.seconds, is_wrong), REACH / self.pace
        rows = np.flatnonzero(away < reach)
        numbers = np.cumsum(np.diff(rows, prepend=rows[0]) > 1).astype(np.intp)
        usual = Windows(
            self.seconds[rows], numbers, freedom[rows] * ease(2 - 2 * away[rows] / reach)
        )
        spacing, smoothing = usual.spacing / self.pace, usual.smoothing / self.pace
        return Stretch(rows, usual._replace(spacing=spacing, smoothing=smoothing))

    def _way_round(
        self, limbs: Sequence[Chain], problem: Problem, stretch: Stretch, is_deep: Flags
    ) -> Floats:
        """Control points to start from. Each limb goes round those that have chosen before it."""
        is_near = stretch.windows.near(is_deep[stretch.rows], REACH)
        near = Stretch(stretch.rows[is_near], stretch.windows.cut(is_near))
        linkage = problem.linkage.only(is_near)
        correction, first = np.zeros((len(is_near), len(linkage.freedoms))), 0
        for limb in limbs:
            own = slice(first, first := first + len(limb.freedoms))
            now = linkage.corrected(correction[is_near])
            correction[is_near, own] = WayRound(self.scene, limb, near, now).correction()
        return problem.spline.near(correction)

    def _is_harmless(self, problem: Problem, points: Floats) -> Flags:
        """By window, whether it leaves clear what was clear. A dance may be left a graze."""
        windows, depth = problem.windows, self.finder.search.depth
        is_harmed = np.zeros(len(windows.firsts), dtype=bool)
        mended = problem.linkage.pose(problem.spline.at_samples(points)).shapes
        # One graze must not undo what whole bodies have gained over a long window.
        graze = 5 * depth if problem.linkage.is_slide.any() else depth + 1
        graze = graze if self.demands.is_lenient else _GRAZE / 2
        for task in (each for each in problem.tasks if isinstance(each, GapTask | PlaneTask)):
            if not task.is_inequality or (after := task.least - task.gaps(mended)).max() <= graze:
                continue
            before = task.least - task.gaps(problem.linkage.guide)
            if isinstance(task, PlaneTask):
                pairs = task.parts
            else:
                pairs = task.first * len(self.masses) + task.second
            numbers = windows.numbers[task.samples]
            pairs = pairs * len(is_harmed) + numbers
            is_harmed[numbers[(after > graze) & ~np.isin(pairs, pairs[before > depth])]] = True
        is_harmless: Flags = ~is_harmed
        return is_harmless
