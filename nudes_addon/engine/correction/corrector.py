"""Chooses what gives way, and when: first single limbs, and then whole bodies for what is left."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ...analysis.collisions.events import Hits, spells
from ...geometry.arrays import Flags, Floats, Indices, length, runs_of
from ...geometry.contact import distances
from ...motion.easing import ease
from ...motion.filters import time_from
from ...progress import Progress, unwatched
from .chain_solver import GRAZE_DEPTH, ChainSolver, Faults
from .chains import ARM, HEAD, LEG, TRUNK, Chain, chains_of
from .dodges import dodge_task
from .foot_locks import replant_feet
from .scene import Scene

FAULT_RADIUS = 0.6  # Nothing changes more than this many seconds from a fault.

_UNLOCK_TIME = 0.12  # A limb becomes fully mobile this many seconds from where it is locked.
_NIMBLE_PACE = 2.0  # A nimble corrector's corrections are this many times quicker.
_WHOLE_BODY_PASSES = 2  # Parts that are wedged together come apart slowly.

_CONTACT_TOLERANCE = 0.3  # A contact may be off by this many units.
_VISIBLE_DEPTH = 7.0  # A dancer's whole body does not give way for an overlap of fewer units.
_TANGLED_DEPTH = 4.0
_DETOUR_DEPTH = 0.05  # In limb sizes. Descent may take a deeper overlap out on the wrong side.
# The degrees past a limit that call for each kind of correction.
_LIMB_EXCESS = 0.5
_POLISH_EXCESS = 1.0
_WHOLE_BODY_EXCESS = 1.5
_DETOUR_EXCESS = 25.0

# These choose which of two limbs gives way.
_LOW_MOBILITY = 0.3  # A limb that is ever less mobile than this in the collision is the last to.
_HEAD_MASS_FACTOR = 10  # A head gives way as a limb would that was this many times its mass.
_TRAVEL_SAMPLES = 4  # A limb's travel is measured from this many samples before to as many after.


class _Collision(NamedTuple):
    """One pair's overlap, for as long as it lasts without a break.

    Attributes:
        hits: The overlap at each moment, as it was before any correction.
        rows: The scene's sample that is nearest to each hit.
        limbs: The limbs that could give way, with the readiest first. There are at most two.
    """

    hits: Hits
    rows: Indices
    limbs: list[Chain]


class _BodyFault(NamedTuple):
    """What single limbs have left: the chains that are at fault, and the scene's samples."""

    chains: list[Chain]
    rows: Indices


class Corrector:
    """Corrects a scene in place, by `mend` for its large faults or `polish` for its small ones.

    Attributes:
        chains: The limbs and the trunks of all the figures.
        chain_of: The chain that each part is in.
        limbs: The chains that are not trunks, in the order in which they are corrected.
        mobility: How free each limb is to move in each sample, from 0 while it is locked to 1.
    """

    def __init__(self, scene: Scene, hits: Hits, is_nimble: bool = False) -> None:
        """`hits` are the collisions to correct. A nimble corrector makes quicker corrections."""
        self.scene = scene
        self.finder = scene.finder
        self.demands = scene.demands
        self.solver = ChainSolver(scene, FAULT_RADIUS, _NIMBLE_PACE if is_nimble else 1.0)
        motion = self.finder.motion
        self.masses = motion.figure.masses()

        self.chains: list[Chain] = []
        for figure, rest in enumerate(self.finder.things.rests):
            self.chains += chains_of(rest, figure, motion.figure.groups[figure])
        self.chain_of = {part: chain for chain in self.chains for part in chain.parts}
        self.limbs = [chain for chain in self.chains if chain.kind != TRUNK]
        self.limbs.sort(key=lambda limb: self._correction_order(limb, hits))
        self.mobility = {limb: self._mobility(limb) for limb in self.limbs}
        self.collisions = [self._collision(hits.only(rows)) for rows in spells(hits, motion.frames)]

    def mend(self, progress: Progress = unwatched) -> None:
        """Corrects pairs of arms, then single limbs, and then whole bodies for what is left.

        `progress` is told roughly what share of that is done.
        """
        pending = {limb: self._faults_of(limb) for limb in self.limbs}
        for arms, must_cooperate in self._arm_pairs().items():
            self._correct_arm_pair(arms, must_cooperate, pending)
        steps = [partial(self._correct_limb, limb, pending[limb].is_faulty) for limb in self.limbs]
        steps += [partial(self._correct_as_second_choice, limb) for limb in self.limbs]
        steps += [partial(self._correct_whole_bodies)] * _WHOLE_BODY_PASSES
        for done, step in enumerate(steps, start=1):
            step()
            progress(done / len(steps))

    def untangle(self) -> bool:
        """Solves again each two partners' arms that are still in each other. Tells if any were."""
        tangles: dict[tuple[Chain, ...], Flags] = {}
        for collision, depths in zip(self.collisions, self._depths(self.collisions), strict=True):
            arms = tuple(sorted(collision.limbs, key=self.chains.index))
            are_partners = len({arm.figure for arm in arms if arm.kind == ARM}) == 2
            if are_partners and depths.max() > _TANGLED_DEPTH:
                tangles[arms] = tangles.get(arms, False) | self.scene.flags_at(collision.rows)
        for arms, is_faulty in tangles.items():
            mobility = np.minimum(*(self.mobility[arm] for arm in arms))
            self.solver.correct(arms, Faults.shallow(is_faulty), mobility)
        return bool(tangles)

    def polish(self) -> bool:
        """Clears the grazes that `mend` has left. Returns whether to look for more.

        A dodge may not be enough, and to clear a deep graze may make one between two samples.
        """
        is_unsure = False
        for limb in self.limbs:
            grazes = [
                collision
                for collision in self.collisions
                if limb in collision.limbs and collision.hits.depths.max() < GRAZE_DEPTH
            ]
            dodges = dodge_task(self.scene, limb, [graze.hits for graze in grazes])
            is_faulty = self._collision_faults(grazes, limb).is_faulty
            is_faulty |= self.scene.flags_at(dodges.samples)
            is_faulty |= self._limit_excess(limb) > _POLISH_EXCESS
            self.solver.correct([limb], Faults.shallow(is_faulty), self.mobility[limb], [dodges])
            is_unsure |= len(dodges.samples) > 0
            is_unsure |= any(graze.hits.depths.max() > GRAZE_DEPTH / 2 for graze in grazes)
        self._correct_whole_bodies()
        return is_unsure

    # The passes.

    def _correct_arm_pair(
        self, arms: tuple[Chain, ...], must_cooperate: Flags, pending: dict[Chain, Faults]
    ) -> None:
        """Solves two arms together, and clears from `pending` the faults that this deals with."""
        first_arm, second_arm = arms
        is_faulty = pending[first_arm].is_faulty | pending[second_arm].is_faulty
        needs_detour = pending[first_arm].needs_detour | pending[second_arm].needs_detour
        # A run of faults is corrected all at once, or each piece might choose another way round.
        for start, stop in runs_of(time_from(self.scene.seconds, is_faulty) < FAULT_RADIUS):
            is_faulty[start:stop] &= must_cooperate[start:stop].any()
        mobility = np.minimum(self.mobility[first_arm], self.mobility[second_arm])
        self.solver.correct(arms, Faults(is_faulty, needs_detour), mobility)

        is_done = is_faulty & (mobility == 1)
        for arm in arms:
            pending[arm].is_faulty[is_done] = False
            pending[arm].needs_detour[is_done] = False

    def _correct_limb(self, limb: Chain, is_pending: Flags) -> None:
        """Solves a limb alone, in those of the pending samples where it is still at fault."""
        is_faulty, needs_detour = self._faults_of(limb)
        faults = Faults(is_faulty & is_pending, needs_detour & is_pending)
        self.solver.correct([limb], faults, self.mobility[limb])

    def _correct_as_second_choice(self, limb: Chain) -> None:
        """Moves a limb out of the collisions that the readier limb could not get out of."""
        collisions = [each for each in self.collisions if limb in each.limbs[1:]]
        faults = self._collision_faults(collisions, limb)
        if limb.kind == ARM:
            faults = Faults.shallow(faults.is_faulty)
        self.solver.correct([limb], faults, self.mobility[limb])

    def _correct_whole_bodies(self) -> None:
        sample_count = len(self.scene.frames)
        for chains, is_faulty in self._whole_body_solves():
            before = self.scene.shapes.only(np.arange(sample_count))
            self.solver.correct(chains, Faults.shallow(is_faulty), np.ones(sample_count))
            for figure in sorted({chain.figure for chain in chains}):
                group = self.finder.motion.figure.groups[figure]
                replant_feet(self.scene, before, self.finder.things.rests[figure], group)

    # Which limb gives way.

    def _correction_order(self, limb: Chain, hits: Hits) -> tuple[bool, float]:
        """Sorts legs last, or the arms would push them aside, and otherwise the worst limb first.

        The severity is rounded, so that the last bits do not choose between the left and the right.
        """
        is_involved = np.isin(hits.first, limb.parts) | np.isin(hits.second, limb.parts)
        severity = hits.depths[is_involved].sum() + self._limit_excess(limb).sum()
        return limb.kind == LEG, -round(severity, 3)

    def _mobility(self, limb: Chain) -> Floats:
        is_locked = self.demands.is_locked[:, limb.parts].any(axis=1)
        return ease(self.solver.pace * time_from(self.scene.seconds, is_locked) / _UNLOCK_TIME)

    def _collision(self, hits: Hits) -> _Collision:
        rows = self.scene.rows_at(hits.frames)
        limbs = [
            chain
            for chain in self._chains_in(hits)
            if chain.kind != TRUNK and self.mobility[chain][rows].any()
        ]
        limbs.sort(key=lambda limb: self._reluctance(limb, rows))
        return _Collision(hits, rows, limbs)

    def _reluctance(self, limb: Chain, rows: Indices) -> tuple[bool, float, float]:
        """Sorts the more mobile limb first, then the lighter, and then the quicker."""
        is_hampered = self.mobility[limb][rows].min() < _LOW_MOBILITY
        mass = self.masses[limb.parts].sum()
        if limb.kind == HEAD:
            mass *= _HEAD_MASS_FACTOR
        around = slice(max(rows[0] - _TRAVEL_SAMPLES, 0), rows[-1] + _TRAVEL_SAMPLES + 1)
        path = self.scene.shapes.centres[around, limb.parts[-1]]
        travel = length(np.diff(path, axis=0)).sum()
        return is_hampered, round(mass), -round(travel)

    def _chains_in(self, hits: Hits) -> list[Chain]:
        """Returns the distinct chains of one pair's hits. The floor and objects have none."""
        pair = int(hits.first[0]), int(hits.second[0])
        return list(dict.fromkeys(self.chain_of[part] for part in pair if part in self.chain_of))

    def _arm_pairs(self) -> dict[tuple[Chain, ...], Flags]:
        """Returns the pairs of arms that must give way together, each with its samples (S,).

        They must if they collide, or if they hold hands while one collides with something else.
        """
        pairs: dict[tuple[Chain, ...], Flags] = {}
        for collision in self.collisions:
            for limbs in (collision.limbs, self._chains_in_contact(collision)):
                if [limb.kind for limb in limbs] == [ARM, ARM]:
                    arms = tuple(sorted(limbs, key=self.chains.index))
                    pairs[arms] = pairs.get(arms, False) | self.scene.flags_at(collision.rows)
        return pairs

    def _chains_in_contact(self, collision: _Collision) -> list[Chain]:
        """Returns both chains of a contact that the readiest limb has with its own body, if any."""
        touches = self.demands.touches
        touches = touches.only(np.isin(touches.samples, collision.rows))
        readiest = collision.limbs[:1]
        for parts in np.unique([touches.first, touches.second], axis=1).T.tolist():
            first, second = (self.chain_of[part] for part in parts)
            if first.figure == second.figure and (first in readiest or second in readiest):
                return [first, second]
        return []

    # What is wrong, as the scene stands.

    def _faults_of(self, limb: Chain) -> Faults:
        """Finds where a limb passes a limit, misses a contact, or is the first to give way."""
        collisions = [each for each in self.collisions if limb in each.limbs[:1]]
        collides, is_deep = self._collision_faults(collisions, limb)
        excess = self._limit_excess(limb)
        return Faults(
            is_faulty=collides | (excess > _LIMB_EXCESS) | self._misses_contact(limb),
            needs_detour=is_deep | (excess > _DETOUR_EXCESS),
        )

    def _collision_faults(self, collisions: list[_Collision], limb: Chain) -> Faults:
        """Finds where any of these collisions remains, and where it is deep for this limb."""
        faults = Faults.shallow(np.zeros(len(self.scene.frames), dtype=bool))
        for collision, depths in zip(collisions, self._depths(collisions), strict=True):
            is_deep = np.isfinite(depths) & (depths > _DETOUR_DEPTH * limb.size)
            faults.is_faulty[collision.rows] |= depths.max() > self.scene.tolerated_depth
            # Several hits may share a row, and any one of them that is deep counts.
            faults.needs_detour[collision.rows[is_deep]] = True
        return faults

    def _depths(self, collisions: list[_Collision]) -> list[Floats]:
        """Measures each collision's hits again, as units of overlap beyond what the rules allow.

        An object's shape is not known here, so a part is taken to be infinitely deep in it still.
        """
        if not collisions:
            return []
        hits = Hits.together([collision.hits for collision in collisions])
        rows = np.concatenate([collision.rows for collision in collisions])
        floor = self.finder.things.floor
        first = self.scene.shapes.only(rows, hits.first)
        gaps = np.where(hits.second == floor, first.lowest(), -np.inf)
        is_part = hits.second < floor
        second = self.scene.shapes.only(rows[is_part], hits.second[is_part])
        gaps[is_part], _ = distances(first.only(is_part), second, 0, 0)
        depths = -gaps - self.finder.gives(hits.frames, hits.first, hits.second)
        starts = np.cumsum([len(collision.rows) for collision in collisions[:-1]], dtype=np.intp)
        return np.split(depths, starts)

    def _limit_excess(self, chain: Chain) -> Floats:
        """Returns the most degrees by which any of a chain's joints is past a limit, (S,)."""
        parts = [dof.part for dof in chain.dofs]
        excess: Floats = self.scene.limit_excess[:, parts].max(axis=1)
        return excess

    def _misses_contact(self, limb: Chain) -> Flags:
        touches = self.demands.touches
        touches = touches.only(np.isin(touches.first, limb.parts))
        is_missed = np.abs(touches.misses(self.scene.shapes)) > _CONTACT_TOLERANCE
        return self.scene.flags_at(touches.samples[is_missed])

    # Whole bodies.

    def _whole_body_solves(self) -> Iterator[tuple[list[Chain], Flags]]:
        """Yields each set of chains that must move with their trunks, and its faulty samples."""
        by_figures = self._body_faults()
        for figures in sorted(by_figures, key=sorted):
            faults = by_figures[figures]
            is_faulty = self.scene.flags_at(np.concatenate([fault.rows for fault in faults]))
            at_fault = {chain for fault in faults for chain in fault.chains}
            is_anchored = self._anchored_parts(is_faulty)
            # The legs, and any limb that is anchored, have to make up for the trunk's movement.
            chains = [
                chain
                for chain in self.chains
                if chain.figure in figures
                if chain in at_fault or chain.kind in (LEG, TRUNK) or is_anchored[chain.parts].any()
            ]
            yield chains, is_faulty

    def _body_faults(self) -> dict[frozenset[int], list[_BodyFault]]:
        """Groups the remaining collisions and passed limits by the figures that have to move."""
        is_lenient = self.demands.is_lenient
        min_depth = self.scene.tolerated_depth if is_lenient else _VISIBLE_DEPTH
        faults: dict[frozenset[int], list[_BodyFault]] = {}
        for collision, depths in zip(self.collisions, self._depths(self.collisions), strict=True):
            chains = self._chains_in(collision.hits)
            involved = {chain.figure for chain in chains}
            figures = frozenset(filter(self._can_move_whole, involved))
            # In a dance, partners are kept apart by their steps.
            if figures and depths.max() > min_depth and (len(involved) == 1 or is_lenient):
                faults.setdefault(figures, []).append(_BodyFault(chains, collision.rows))
        for chain in self.chains:
            rows = np.flatnonzero(self._limit_excess(chain) > _WHOLE_BODY_EXCESS)
            if len(rows):
                faults.setdefault(frozenset([chain.figure]), []).append(_BodyFault([chain], rows))
        return faults

    def _anchored_parts(self, is_faulty: Flags) -> Flags:
        """Flags the parts (P,) that are locked, or make a contact, anywhere near these faults."""
        is_near = time_from(self.scene.seconds, is_faulty) < FAULT_RADIUS
        is_anchored: Flags = np.any(self.demands.is_locked[is_near], axis=0)
        touches = self.demands.touches
        is_anchored[touches.first[is_near[touches.samples]]] = True
        return is_anchored

    def _can_move_whole(self, figure: int) -> bool:
        """Tells whether a figure's trunk may give way. A prop's or the scenery's may not."""
        limbs = [limb for limb in self.limbs if limb.figure == figure]
        if len(limbs) < 2 or self.finder.scenery[limbs[0].parts[0]] >= 0:
            return False
        # Without limits, nothing would keep a whole dancer in a human shape.
        return self.demands.is_lenient or any(limb.parts[0] in self.scene.limits for limb in limbs)
