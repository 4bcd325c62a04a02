"""The bounding tests: figures, then limbs, then parts, each over a run of samples at once."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...body.rest import Rest
from ...geometry.arrays import Flags, Floats, Indices
from ...geometry.contact import distances
from .rules import Things

RUN = 12  # samples


class Boxes(NamedTuple):
    """By sample or run, and then by thing."""

    low: Floats
    high: Floats

    def meet(self, rows: Indices, first: Indices, second: Indices) -> Flags:
        (low, high), width = (each.reshape(-1, 3) for each in self), self.low.shape[1]
        one, other = rows * width + first, rows * width + second
        apart = (low.take(one, 0) > high.take(other, 0)) | (low.take(other, 0) > high.take(one, 0))
        result: Flags = ~(apart[:, 0] | apart[:, 1] | apart[:, 2])
        return result

    def merged(self, starts: Indices, axis: int) -> "Boxes":
        """Round each stretch of them that begins at one of these."""
        return Boxes(
            np.minimum.reduceat(self.low, starts, axis),
            np.maximum.reduceat(self.high, starts, axis),
        )


def limbs_of(rest: Rest) -> Indices:
    """By part, the part that its limb begins with. Limbs begin where the figure forks."""
    tree, details = rest.tree, rest.details()
    forks = [sum(not details[child] for child in children) > 1 for children in tree.children()]
    limbs = np.arange(len(tree.order))
    for part in tree.order[1:]:
        if details[part] or not forks[tree.parent[part]]:
            limbs[part] = limbs[tree.parent[part]]
    return limbs


@lru_cache(maxsize=8)
def usual_pairs(rest: Rest) -> Flags:
    """By part and part, whether they are neighbours or overlap at rest, and so do not count."""
    count, shape = len(rest.figure.parts), rest.ellipsoids()
    first, second = np.array(list(combinations(range(count), 2)), dtype=np.intp).reshape(-1, 2).T
    usual = np.eye(count, dtype=bool)
    usual[first, second] = distances(shape.only(first), shape.only(second), 0, 0)[0] < 0
    for part in rest.tree.order[1:]:
        usual[part, rest.tree.parent[part]] = True
    children = rest.tree.children()
    for marker in rest.figure.markers():
        # What hangs on a marker is a neighbour of the flesh that stands for it.
        above = [rest.tree.parent[marker]] * (marker != rest.root)
        flesh = above or [part for part in children[marker] if not children[part]]
        usual[np.ix_(children[marker], flesh)] = True
    result: Flags = usual | usual.T
    return result


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """The solids to test, in an order that keeps each limb's, and each figure's, together."""

    owners: Indices  # by solid, its part
    limbs: Indices  # each one's first solid
    figures: Indices  # each one's first limb
    usual: Indices  # the pairs of parts that do not count, as `keys` numbers them
    parts: int

    @classmethod
    def of(
        cls, things: Things, solids: Indices, insisted: set[tuple[int, int]]
    ) -> tuple["Hierarchy", Indices]:
        """`solids` are their parts. Gives also the order that they must be put in."""
        count, known = things.floor, dict[bytes, tuple[Indices, Flags]]()
        limb, figure, usual = np.zeros(count, np.intp), np.zeros(count, np.intp), []
        for number, (group, rest) in enumerate(
            zip(things.motion.figure.groups, things.rests, strict=True)
        ):
            # In a crowd, most figures are alike.
            key = (
                b"".join(np.round(each, 4).tobytes() for each in rest.ellipsoids())
                + repr(rest.tree).encode()
            )
            limbs, pairs = known.get(key) or known.setdefault(
                key, (limbs_of(rest), usual_pairs(rest))
            )
            parts = np.array(group)
            limb[parts], figure[parts] = parts[limbs], number
            first, second = np.nonzero(pairs)
            usual.append(parts[first] * count + parts[second])
        wanted = [
            a * count + b
            for pair in insisted
            for a, b in (pair, pair[::-1])
            if a != b and max(pair) < count
        ]
        order = np.lexsort((limb[solids], figure[solids]))
        owners = solids[order]
        limbs = np.flatnonzero(np.diff(limb[owners], prepend=-1))
        figures = np.flatnonzero(np.diff(figure[owners[limbs]], prepend=-1))
        return cls(
            owners, limbs, figures, np.setdiff1d(np.concatenate(usual), wanted), count
        ), order

    def counts(self, first: Indices, second: Indices) -> Flags:
        """Of pairs of parts."""
        keys = first * self.parts + second
        result: Flags = (
            self.usual[np.searchsorted(self.usual, keys).clip(max=len(self.usual) - 1)] != keys
        )
        return result

    def near(self, boxes: Boxes) -> tuple[Indices, Indices, Indices]:
        """The samples and the pairs of solids whose boxes meet in them."""
        samples = len(boxes.low)
        runs = boxes.merged(np.arange(0, samples, RUN), 0)
        limbs = runs.merged(self.limbs, 1)
        rows, first, second = _sweep(limbs.merged(self.figures, 1))
        for level, starts in ((limbs, self.figures), (runs, self.limbs)):
            rows, first, second = _within(
                rows, first, second, np.append(starts, level.low.shape[1])
            )
            kept = level.meet(rows, first, second)
            rows, first, second = rows[kept], first[kept], second[kept]
        kept = self.counts(self.owners[first], self.owners[second])
        rows = (rows[kept, None] * RUN + np.arange(RUN)).ravel()
        first, second = (np.repeat(each[kept], RUN) for each in (first, second))
        kept = (rows < samples) & boxes.meet(rows.clip(max=samples - 1), first, second)
        return rows[kept], first[kept], second[kept]


def _counting(counts: Indices) -> tuple[Indices, Indices]:
    """For each of all those counted: whose it is, and its number among those."""
    whose = np.repeat(np.arange(len(counts)), counts)
    return whose, np.arange(len(whose)) - (np.cumsum(counts) - counts)[whose]


def _sweep(boxes: Boxes) -> tuple[Indices, Indices, Indices]:
    """The pairs that meet, each one with itself too, by sorting them along the longest axis."""
    axis = int(np.ptp(boxes.low, axis=1).mean(axis=0).argmax())
    found = []
    for row, (low, high) in enumerate(
        zip(boxes.low[..., axis], boxes.high[..., axis], strict=True)
    ):
        order = np.argsort(low)
        whose, onward = _counting(
            np.searchsorted(low[order], high[order], "right") - np.arange(len(low))
        )
        found.append([0 * whose + row, *np.sort([order[whose], order[whose + onward]], axis=0)])
    rows, first, second = np.concatenate(found, axis=1)
    kept = boxes.meet(rows, first, second)
    return rows[kept], first[kept], second[kept]


def _within(
    rows: Indices, first: Indices, second: Indices, starts: Indices
) -> tuple[Indices, Indices, Indices]:
    """Each pair of their members, once."""
    sizes = np.diff(starts)
    whose, number = _counting(sizes[first] * sizes[second])
    one, other = np.divmod(number, sizes[second][whose])
    one, other = one + starts[first][whose], other + starts[second][whose]
    kept = one <= other
    return rows[whose][kept], one[kept], other[kept]
