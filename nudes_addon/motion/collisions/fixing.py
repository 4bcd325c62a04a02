"""Chooses the limbs to move out of collisions, and when."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Flags, Floats, length
from ..flow import ease
from ..motion import FRAMES_PER_SECOND, Motion
from ..tracks import Track, motion_of, tracks_of
from .avoiding import Avoidance, Chain
from .events import Hits, spells
from .finding import Finder, find_collisions, things_of
from .rules import Search

REACH = 0.6  # seconds to either side of a collision, beyond which nothing changes
_YIELDING = 0.2  # seconds in which a limb that is let go becomes free to move
_SAMPLES = 40  # a second
_DOWN = 3.0  # units


@dataclass(frozen=True, eq=False)
class Fix:
    """By part, the turns that follow its own, in these frames."""

    frames: Floats
    turns: dict[int, Floats]

    def applied(self, finder: Finder) -> Motion:
        if not self.turns:
            return finder.motion
        tracks = [track.at(self.frames) for track in tracks_of(finder.motion, finder.tree)]
        for part, turns in self.turns.items():
            tracks[part] = Track(self.frames, tracks[part].turns @ turns, *tracks[part][2:])
        return replace(motion_of(tracks, finder.tree, finder.motion), reading=finder.motion.reading)


def without_collisions(motion: Motion) -> Motion:
    """As far as may be. What is left is told in its notices."""
    finder = Finder(things_of(motion), Search())
    fixed = fix_of(finder, finder.hits()).applied(finder)
    left = [each.notice(motion.source) for each in find_collisions(fixed, Search())]
    return replace(fixed, notices=motion.notices + left)


def fix_of(finder: Finder, hits: Hits) -> Fix:
    """`hits` are the finder's, with any that are on objects."""
    hits = hits.only(hits.depths > finder.search.depth)
    return _Fixer(finder, hits).run() if len(hits.frames) else Fix(finder.motion.frames, {})


class _Fixer:
    def __init__(self, finder: Finder, hits: Hits) -> None:
        self.finder, self.hits, motion = finder, hits, finder.motion
        self.rate = motion.rate or FRAMES_PER_SECOND
        split, reach = np.ceil(_SAMPLES / self.rate), np.ceil(REACH * self.rate)
        near = np.unique(hits.frames.round())[:, None] + np.arange(-reach, reach, 1 / split)
        extra = np.unique(np.append(near, hits.frames).clip(*motion.frames[[0, -1]]))
        nearest = np.interp(extra, motion.frames, range(len(motion.frames))).round().astype(int)
        extra = extra[np.abs(extra - motion.frames[nearest]) > 0.02]
        self.frames = np.union1d(motion.frames, extra[np.diff(extra, prepend=-np.inf) > 0.02])
        self.shapes = finder.shapes(self.frames)
        self.lowest = self.shapes.lowest()
        self.turns: dict[int, Floats] = {}
        self.chains = list(self._chains())

    def _chains(self) -> Iterator[Chain]:
        """A humanoid's arms, legs and head; of any other figure, each end that does not fork."""
        things, tree = self.finder.things, self.finder.tree
        for group, rest in zip(things.motion.figure.groups, things.rests, strict=True):
            if rest.roles.missing:
                details = rest.details()
                onward = [[c for c in own if not details[c]] for own in rest.tree.children()]
                for end in (p for p in rest.tree.order[1:] if not (details[p] or onward[p])):
                    line = rest.tree.lineage(end)[:-1]
                    forks = [n for n, part in enumerate(line) if len(onward[part]) > 1]
                    joints = [group[part] for part in line[: min([*forks, len(line)])][::-1][:3]]
                    yield Chain(
                        tree.branch(joints[0]), [(j, axis) for j in joints for axis in range(3)]
                    )
                continue
            for roles in (*ARMS.values(), *LEGS.values(), ("neck", "head")):
                joints = [group[rest.roles.parts[role]] for role in roles]
                axes = ((0, 1, 2), (0,), (0, 2)) if joints[2:] else ((0, 1, 2),) * 2
                freedoms = [(j, axis) for j, own in zip(joints, axes, strict=True) for axis in own]
                yield Chain(tree.branch(joints[0]), freedoms)

    def run(self) -> Fix:
        every = [self.hits.only(rows) for rows in spells(self.hits, self.finder.motion.frames)]
        freedoms = {
            chain: self._freedom(chain)
            for chain in self.chains
            if np.isin(self.hits[1:3], chain.parts).any()
        }
        choices = [self._movers(spell, freedoms) for spell in every]
        for choice in range(2):  # where one limb cannot clear it, the other may
            for chain, freedom in freedoms.items():
                own = [
                    s
                    for s, movers in zip(every, choices, strict=True)
                    if chain in movers[choice:][:1]
                ]
                for hits in self._in_windows(own):
                    self._avoid(chain, freedom, hits)
        return Fix(self.frames, self.turns)

    def _freedom(self, chain: Chain) -> Floats:
        """By sample, from 0 while the limb is planted or in a written contact, to 1."""
        held: Flags = np.zeros(len(self.frames), dtype=bool)
        for touch in self.finder.motion.touches:
            if touch.part in chain.parts or (touch.other in chain.parts):
                held |= (self.frames > touch.first - 0.03) & (self.frames < touch.last + 0.03)
        lowest = self.lowest[:, chain.parts]
        steps = length(np.diff(self.shapes.centres[:, chain.parts], axis=0))
        is_still = np.pad(
            steps < 60 * np.diff(self.frames)[:, None] / self.rate,
            ((1, 1), (0, 0)),
            constant_values=len(steps) == 0,
        )
        stays = ((lowest < _DOWN) & (is_still[1:] | is_still[:-1])).any(axis=1)
        held |= stays & (lowest.min(axis=1) > -_DOWN) & self.finder.stands[chain.parts[0]]
        marks = np.concatenate([[-np.inf], self.frames[held], [np.inf]])
        after = np.searchsorted(marks, self.frames)
        return ease(
            np.minimum(marks[after] - self.frames, self.frames - marks[after - 1])
            / (_YIELDING * self.rate)
        )

    def _movers(self, spell: Hits, freedoms: dict[Chain, Floats]) -> list[Chain]:
        """The limbs that could give way: the freer first, then the lighter, then the quicker."""
        rows, masses = self._rows(spell.frames), self.finder.motion.figure.masses()
        near = slice(max(rows[0] - 4, 0), rows[-1] + 5)

        def reluctance(chain: Chain) -> tuple[bool, float, float]:
            travel = length(np.diff(self.shapes.centres[near, chain.parts[-1]], axis=0)).sum()
            is_head = len(chain.freedoms) == 6 and chain.freedoms[-1][0] == chain.freedoms[3][0]
            return (
                freedoms[chain][rows].min() < 0.3,
                round(masses[chain.parts].sum() * (1 + 9 * is_head)),
                -travel,
            )

        involved = (
            c for c in freedoms if {int(spell.first[0]), int(spell.second[0])} & set(c.parts)
        )
        return sorted((chain for chain in involved if freedoms[chain][rows].any()), key=reluctance)

    def _rows(self, frames: Floats) -> Floats:
        return np.interp(frames, self.frames, range(len(self.frames))).round().astype(int)

    def _in_windows(self, several: list[Hits]) -> Iterator[Hits]:
        """Together, where they are near enough for one movement to affect another."""
        hits = Hits.together(several)
        hits = hits.only(np.argsort(hits.frames))
        breaks = 1 + np.flatnonzero(np.diff(hits.frames) > 2 * REACH * self.rate)
        return (
            hits.only(rows) for rows in np.split(np.arange(len(hits.frames)), breaks) if len(rows)
        )

    def _avoid(self, chain: Chain, freedom: Floats, hits: Hits) -> None:
        reach = REACH * self.rate
        rows = slice(
            *np.searchsorted(self.frames, (hits.frames[0] - reach, hits.frames[-1] + reach + 1e-6))
        )
        frames = self.frames[rows]
        inside = np.minimum(frames - hits.frames[0], hits.frames[-1] - frames) / reach + 1
        shapes = self.shapes.only(rows)
        avoidance = Avoidance(
            self.finder, chain, frames, self.rate, shapes, freedom[rows] * ease(2 * inside), hits
        )
        if (turns := avoidance.solve()) is None:
            return
        self.shapes.centres[rows], self.shapes.orientations[rows] = avoidance.posed(turns)[0][:2]
        for part, own in turns.items():
            before = self.turns.setdefault(part, np.tile(np.eye(3), (len(self.frames), 1, 1)))
            before[rows] = before[rows] @ own
