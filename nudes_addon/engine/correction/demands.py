"""What a movement is asked to keep or to make, besides staying clear and inside its limits."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices
from ...geometry.contact import distances
from ...geometry.ellipsoids import Ellipsoids
from ..solver.tasks import Priority

# Each outranks those that follow it. An error is in units, and a limit's in degrees.
BEARING = Priority(1000.0, give=1.5)  # a support that moves
FLOOR = Priority(800.0, give=1.5)
LIMIT = Priority(1000.0, give=3.0)
KEPT_TOUCH = Priority(2000.0, give=0.2)  # one that a movement has made already
GAP = Priority(120.0, give=6.0)  # an overlap
TOUCH = Priority(200.0, give=1.0)  # one that is still open
WRITTEN = Priority(60.0, give=1.5)  # a limb that is off where it is written
BALANCE = Priority(4.0)  # a centre of mass that moves


class Gaps(NamedTuple):
    """Pairs of parts that are to be exactly so far apart, each in one sample."""

    samples: Indices
    first: Indices
    second: Indices
    sizes: Floats

    @classmethod
    def together(cls, several: list["Gaps"]) -> "Gaps":
        none = np.empty(0, np.intp)
        every = zip(cls(none, none, none, np.empty(0)), *several, strict=True)
        return cls._make(np.concatenate(each) for each in every)

    def only(self, rows: Flags | Indices) -> "Gaps":
        return Gaps._make(each[rows] for each in self)

    def misses(self, shapes: Ellipsoids) -> Floats:
        """By how much each is too wide, in these shapes by sample and part."""
        if not len(self.samples):
            return self.sizes
        one, other = (shapes.only(self.samples, parts) for parts in (self.first, self.second))
        return distances(one, other, np.inf, np.inf)[0] - self.sizes


@dataclass(frozen=True, eq=False)
class Demands:
    """Flags are by sample and part."""

    bears: Flags  # It bears weight, and stays where it is.
    is_still: Flags  # Its limb may not move unless the whole body does.
    is_written: Flags  # The joint that it hangs on is where a score says.
    touches: Gaps = field(default_factory=lambda: Gaps.together([]))
    unlimited: frozenset[int] = frozenset()  # parts whose joints' limits are not heeded
    # A lenient mending leaves a joint as far past a limit as it is, and makes no new collision.
    is_lenient: bool = False
