"""Chooses what gives way, and when: first single limbs, and then whole bodies for what is left."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, length
from ...geometry.contact import distances
from ...motion.collisions.events import Hits, spells
from ...motion.flow import ease
from ...motion.motion import FRAMES_PER_SECOND
from ...motion.smoothing import time_from
from ..solver.gaps import GapTask, PlaneTask
from ..solver.solve import Problem, Solution
from ..solver.spline import Windows
from . import demands as weights
from .chains import ARM, HEAD, LEG, TRUNK, Chain, chains_of, joined
from .dodges import dodges_of
from .scene import Scene, Stretch
from .ways_round import starts_round

REACH = 0.6  # seconds to either side of a fault, beyond which nothing changes
_YIELDING = 0.12  # seconds in which a limb that is let go becomes free to move
_WIDE = 300.0  # units within which a limb minds things as it goes round one
_SMALL = 80.0  # units; most corrections move nothing farther, and need mind nothing farther off
_WAYS_TRIED = 3
_PAST_LIMIT = 0.5  # degrees that are a fault
_GRAZE = 60.0  # units
_NIMBLER = 2.5  # times, for a graze
_SLIP = 0.4  # units by which a support may move
_OPEN = 0.3  # units by which a touch may be
_HEAD_RELUCTANCE = 10  # A head gives way as a limb would that was this many times its weight.


class _Fault(NamedTuple):
    """One pair's collision."""

    hits: Hits
    rows: Indices


class Mender:
    def __init__(self, scene: Scene, hits: Hits, moves_partners: bool) -> None:
        """If it `moves_partners`, two figures that are in each other both give way bodily."""
        self.scene, self.finder, self.moves_partners = scene, scene.finder, moves_partners
        motion = self.finder.motion
        self.seconds = (scene.frames - 1) / (motion.rate or FRAMES_PER_SECOND)
        groups = enumerate(zip(motion.figure.groups, self.finder.things.rests, strict=True))
        self.chains = [each for n, (group, rest) in groups for each in chains_of(rest, n, group)]
        self.chain_of = {part: chain for chain in self.chains for part in chain.parts}
        every = (hits.only(rows) for rows in spells(hits, motion.frames))
        self.faults = [_Fault(each, scene.rows_at(each.frames)) for each in every]
        self.masses = motion.figure.masses()

    def mend(self) -> None:
        limbs = [chain for chain in self.chains if chain.kind != TRUNK]
        freedoms = {limb: self._freedom(limb) for limb in limbs}
        choices = [self._movers(fault, freedoms) for fault in self.faults]
        self._part_arms(choices, freedoms)
        for choice in range(2):  # Where one limb cannot clear a collision, the other may.
            # The arms make way first, or they would push the legs aside.
            for limb in sorted(limbs, key=lambda each: each.kind == LEG):
                own = (
                    f
                    for f, movers in zip(self.faults, choices, strict=True)
                    if limb in movers[choice:][:1]
                )
                is_wrong = self._colliding(list(own))
                if not choice:
                    is_wrong |= self._strained(limb) | self._out_of_touch(limb)
                self._mend(
                    limb, is_wrong & (freedoms[limb] > 0), freedoms[limb], ~self._holds(limb)
                )
        for chain, is_wrong in self._bodies():
            self._mend(chain, is_wrong, np.ones(len(is_wrong)), np.zeros_like(is_wrong))

    def polish(self) -> bool:
        """Clears the grazes that a mending has left. Tells whether any lay between two samples."""
        has_dodged = False
        limbs = [chain for chain in self.chains if chain.kind != TRUNK]
        freedoms = {limb: self._freedom(limb, _YIELDING / _NIMBLER) for limb in limbs}
        grazes = [each for each in self.faults if each.hits.depths.max() < _GRAZE]
        for limb in limbs:
            own = [each for each in grazes if limb in self._movers(each, freedoms)]
            dodges = dodges_of(self.scene, limb, [each.hits for each in own])
            is_wrong = self._colliding(own) | np.isin(range(len(self.seconds)), dodges.samples)
            if (is_wrong := is_wrong & (freedoms[limb] > 0)).any():
                stretch = self._about(is_wrong, freedoms[limb], REACH / 2)
                usual = stretch.windows
                spacing, smoothing = usual.spacing / _NIMBLER, usual.smoothing / _NIMBLER
                stretch = Stretch(
                    stretch.rows, usual._replace(spacing=spacing, smoothing=smoothing)
                )
                problem = self.scene.problem(limb, stretch, _GRAZE, is_wrong)
                dodging = dodges.only(np.isin(range(len(is_wrong)), stretch.rows))
                best = replace(problem, tasks=[*problem.tasks, dodging]).solve()
                self.scene.take(limb, stretch, best.points, _moves_little(best, problem))
                has_dodged |= len(dodging.samples) > 0
        return has_dodged

    def _part_arms(self, choices: list[list[Chain]], freedoms: dict[Chain, Floats]) -> None:
        """Two arms of one body that meet give way alike."""
        pairs: dict[frozenset[Chain], list[_Fault]] = {}
        for fault, limbs in zip(self.faults, choices, strict=True):
            if [each.kind for each in limbs] == [ARM, ARM] and limbs[0].figure == limbs[1].figure:
                pairs.setdefault(frozenset(limbs), []).append(fault)
        for pair, faults in pairs.items():
            arms = [chain for chain in self.chains if chain in pair]
            freedom = np.minimum(*(freedoms[arm] for arm in arms))
            is_wrong = self._colliding(faults) & (freedom > 0)
            self._mend(joined(arms), is_wrong, freedom, np.zeros_like(is_wrong))

    def _freedom(self, limb: Chain, yielding: float = _YIELDING) -> Floats:
        """By sample, from 0 while the limb must be still, to 1."""
        is_held = self.scene.demands.is_still[:, limb.parts].any(axis=1)
        return ease(time_from(self.seconds, is_held) / yielding)

    def _holds(self, limb: Chain) -> Flags:
        """By sample, whether it is in a contact, which leaves it no other way round."""
        touches = self.scene.demands.touches
        is_own = np.isin(touches.first, limb.parts) | np.isin(touches.second, limb.parts)
        return np.isin(range(len(self.seconds)), touches.samples[is_own])

    def _chains_in(self, fault: _Fault) -> list[Chain]:
        pair = int(fault.hits.first[0]), int(fault.hits.second[0])
        return [*dict.fromkeys(self.chain_of[part] for part in pair if part in self.chain_of)]

    def _movers(self, fault: _Fault, freedoms: dict[Chain, Floats]) -> list[Chain]:
        """The limbs that could give way: the freer first, then the lighter, then the quicker."""
        rows = fault.rows
        near = slice(max(rows[0] - 4, 0), rows[-1] + 5)

        def reluctance(limb: Chain) -> tuple[bool, float, float]:
            mass = self.masses[limb.parts].sum() * _HEAD_RELUCTANCE ** (limb.kind == HEAD)
            travel = length(np.diff(self.scene.shapes.centres[near, limb.parts[-1]], axis=0)).sum()
            return freedoms[limb][rows].min() < 0.3, round(mass), -round(travel)

        limbs = (each for each in self._chains_in(fault) if each in freedoms)
        return sorted((each for each in limbs if freedoms[each][rows].any()), key=reluctance)

    def _colliding(self, faults: list[_Fault]) -> Flags:
        """By sample, whether any of these is still there."""
        is_wrong = np.zeros(len(self.seconds), dtype=bool)
        for fault in self._left(faults):
            is_wrong[fault.rows] = True
        return is_wrong

    def _left(self, faults: list[_Fault], depths: float = 0.75) -> list[_Fault]:
        """Those that are still deeper than so many of the search's depths."""
        if not faults:
            return []
        hits, rows = (
            Hits.together([e.hits for e in faults]),
            np.concatenate([e.rows for e in faults]),
        )
        shapes, floor = self.scene.shapes, self.finder.things.floor
        own, is_solid = shapes.only(rows, hits.first), hits.second < floor
        # An object is not known here, so a part is taken to be in it still.
        gaps = np.where(hits.second == floor, own.lowest(), -np.inf)
        other = shapes.only(rows[is_solid], hits.second[is_solid])
        gaps[is_solid] = distances(own.only(is_solid), other, 0, 0)[0]
        is_deep = gaps + self.finder.gives(*hits[:3]) < -depths * self.finder.search.depth
        firsts = np.cumsum([0, *(len(each.rows) for each in faults[:-1])])
        remains = np.logical_or.reduceat(is_deep, firsts)
        return [fault for fault, is_left in zip(faults, remains, strict=True) if is_left]

    def _strained(self, chain: Chain, degrees: float = _PAST_LIMIT) -> Flags:
        if self.scene.demands.is_lenient:
            return np.zeros(len(self.seconds), dtype=bool)
        return self.scene.past_limits(sorted({each.part for each in chain.freedoms})) > degrees

    def _out_of_touch(self, limb: Chain) -> Flags:
        touches, shapes = self.scene.demands.touches, self.scene.shapes
        samples, first, second, sizes = touches.only(np.isin(touches.first, limb.parts))
        gaps = distances(shapes.only(samples, first), shapes.only(samples, second), np.inf, np.inf)[
            0
        ]
        return np.isin(range(len(self.seconds)), samples[np.abs(gaps - sizes) > _OPEN])

    def _bodies(self) -> Iterator[tuple[Chain, Flags]]:
        """Each set of chains that must move with their trunks, and the samples that need it."""
        needs: dict[frozenset[int], list[tuple[list[Chain], Indices]]] = {}
        # A dancer's whole body does not give way for what is hardly seen.
        for fault in self._left(self.faults, 0.75 if self.scene.demands.is_lenient else 3.5):
            chains = self._chains_in(fault)
            figures = frozenset(chain.figure for chain in chains if self._can_lean(chain.figure))
            if figures and (self.moves_partners or len({e.figure for e in chains}) == 1):
                needs.setdefault(figures, []).append((chains, fault.rows))
        for chain in (each for each in self.chains if each.kind in (LEG, TRUNK)):
            if len(rows := np.flatnonzero(self._strained(chain, 3 * _PAST_LIMIT))):
                needs.setdefault(frozenset([chain.figure]), []).append(([chain], rows))
        for figures, own in sorted(needs.items(), key=lambda need: sorted(need[0])):
            rows, needed = np.concatenate([e for _, e in own]), {c for e, _ in own for c in e}
            is_wrong = np.isin(range(len(self.seconds)), rows)
            stands = self.scene.demands.is_still[time_from(self.seconds, is_wrong) < REACH].any(
                axis=0
            )
            moved = (
                each
                for each in self.chains
                if each.figure in figures
                and (each in needed or each.kind in (LEG, TRUNK) or stands[each.parts].any())
            )
            yield joined(moved), is_wrong

    def _can_lean(self, figure: int) -> bool:
        """A thing with no limbs, or one that is scenery, stays where it is put."""
        limbs = [each for each in self.chains if each.figure == figure and each.kind != TRUNK]
        is_scenery = bool(limbs) and self.finder.scenery[limbs[0].parts[0]] >= 0
        # Without limits, nothing would keep a whole dancer in a human shape.
        is_limited = self.scene.demands.is_lenient or any(
            e.parts[0] in self.scene.limits for e in limbs
        )
        return len(limbs) > 1 and is_limited and not is_scenery

    def _mend(self, chain: Chain, is_wrong: Flags, freedom: Floats, may_go_round: Flags) -> None:
        """First by the least change, and then again wherever that goes far or is stuck."""
        widest = chain.size if self.scene.demands.is_lenient else min(chain.size, _WIDE)
        for margin in (_SMALL, widest + 1):
            if not is_wrong.any():
                return
            stretch = self._about(is_wrong, freedom)
            thinned = self.scene.thinned(chain, stretch, is_wrong)
            problem = self.scene.problem(chain, thinned, margin, is_wrong)
            best = problem.solve()
            is_stuck = self._stuck(problem, best) & may_go_round[thinned.rows]
            is_good = self._is_harmless(problem, best)
            if margin != _SMALL and is_stuck.any():
                is_good = self._go_round(problem, best, is_stuck)
            elif self.scene.demands.is_lenient:  # What is stuck was pushed both ways at once.
                is_good &= ~_by_window(problem, is_stuck)
            moves = self.scene.take(chain, stretch, best.points, is_good)
            is_left = np.zeros(len(is_wrong), dtype=bool)
            is_left[stretch.rows] = ~is_good[stretch.windows.numbers] & is_wrong[stretch.rows]
            is_left[stretch.rows[moves > _SMALL]] = True
            is_left[thinned.rows[is_stuck]] = True
            if self.scene.demands.is_lenient:  # The same windows are tried again, and no wider.
                again = np.logical_or.reduceat(is_left[stretch.rows], stretch.windows.firsts)
                is_left[stretch.rows] = again[stretch.windows.numbers] & is_wrong[stretch.rows]
            is_wrong = is_left

    def _about(self, is_wrong: Flags, freedom: Floats, reach: float = REACH) -> Stretch:
        away = time_from(self.seconds, is_wrong)
        rows = np.flatnonzero(away < reach)
        numbers = np.cumsum(np.diff(rows, prepend=rows[0]) > 1).astype(np.intp)
        envelope = freedom[rows] * ease(2 - 2 * away[rows] / reach)
        return Stretch(rows, Windows(self.seconds[rows], numbers, envelope))

    def _go_round(self, problem: Problem, best: Solution, is_stuck: Flags) -> Flags:
        """Puts any better way in the solution's points. Tells by window if that is harmless."""
        costs = np.where(self._is_harmless(problem, best), best.costs, np.inf)
        is_open = _by_window(problem, is_stuck)
        for start in starts_round(problem, is_stuck, _WAYS_TRIED):
            if not is_open.any():
                break
            part, windows = problem.only(is_open), np.flatnonzero(is_open)
            points = np.flatnonzero(is_open[problem.spline.numbers])
            tried = part.solve(start[points])
            is_better = self._is_harmless(part, tried) & (tried.costs < costs[windows])
            taken = is_better[part.spline.numbers]
            best.points[points[taken]] = tried.points[taken]
            costs[windows[is_better]] = tried.costs[is_better]
            is_open[windows] = ~is_better | _by_window(part, self._stuck(part, tried))
        is_harmless: Flags = np.isfinite(costs)
        return is_harmless

    def _stuck(self, problem: Problem, solution: Solution) -> Flags:
        """By sample, whether it is left in anything although it is free to move."""
        rows = solution.rows
        is_deep = np.isin(rows.weights, (weights.GAP, weights.FLOOR)) & rows.is_inequality
        is_deep &= rows.errors < -self.finder.search.depth - 0.2
        is_stuck = np.isin(range(len(solution.correction)), rows.samples[is_deep])
        result: Flags = is_stuck & (problem.windows.envelope > 0.3)
        return result

    def _is_harmless(self, problem: Problem, solution: Solution) -> Flags:
        """By window. No support may slip, and a lenient mending must leave clear what was clear."""
        is_harmed, rows = np.zeros(len(solution.correction), dtype=bool), solution.rows
        is_harmed[
            rows.samples[(rows.weights == weights.BEARING) & (np.abs(rows.errors) > _SLIP)]
        ] = True
        if self.scene.demands.is_lenient:
            poses = problem.linkage.guide, problem.linkage.pose(solution.correction).shapes
            for task in (each for each in problem.tasks if isinstance(each, GapTask | PlaneTask)):
                before, after = (task.least - task.gaps(shapes)[0] for shapes in poses)
                parts = (
                    task.parts
                    if isinstance(task, PlaneTask)
                    else task.first * len(self.masses) + task.second
                )
                pairs = parts * len(solution.costs) + problem.windows.numbers[task.samples]
                depth = self.finder.search.depth
                # One graze must not undo what whole bodies have gained over a long window.
                graze = 5 * depth if problem.linkage.is_slide.any() else depth + 1
                is_new = (after > graze) & ~np.isin(pairs, pairs[before > depth])
                is_harmed[task.samples[is_new]] = True
        return ~_by_window(problem, is_harmed)


def _by_window(problem: Problem, flags: Flags) -> Flags:
    """Whether any of its samples has one."""
    return np.logical_or.reduceat(flags, problem.windows.firsts)


def _moves_little(solution: Solution, problem: Problem) -> Flags:
    """By window."""
    moves = np.abs(solution.correction * problem.linkage.costs).max(axis=1)
    return ~_by_window(problem, moves > _WIDE)
