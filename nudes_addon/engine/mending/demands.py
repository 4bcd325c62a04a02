"""What a movement is asked to keep or to make, besides staying clear and inside its limits."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices

# The solver's weights, against moving a limb by one unit. Each outranks those that follow it.
BEARING = 3000.0  # for a unit by which a support moves
FLOOR = 2500.0  # for a unit in the floor
LIMIT = 1200.0  # for a degree past a limit
GAP = 316.0  # for a unit of overlap
TOUCH = 250.0  # for a unit by which a touch is open
WRITTEN = 240.0  # for a unit by which a limb is off where it is written
UNATTAINABLE = 20.0  # the same, where it cannot be just there
BALANCE = 4.0  # for a unit by which the centre of mass moves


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
