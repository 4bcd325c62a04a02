"""What a movement has to keep or to achieve, besides staying clear and inside its limits."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices
from ...geometry.contact import distances
from ...geometry.ellipsoids import Ellipsoids
from ..solver.task import Priority

# The priority of each kind of task. Residuals are in units, except that a limit's are in degrees.
SUPPORT = Priority(1000.0, huber_delta=1.5)  # A part that bears weight stays where it is.
FLOOR = Priority(800.0, huber_delta=1.5)  # Nothing sinks into the floor.
LIMIT = Priority(1000.0, huber_delta=3.0)  # A joint stays inside its limits.
KEPT_TOUCH = Priority(2000.0, huber_delta=0.2)  # A contact that is made already stays made.
GAP = Priority(120.0, huber_delta=6.0)  # Parts stay out of each other, and out of objects.
TOUCH = Priority(200.0, huber_delta=1.0)  # A contact that is still open closes.
WRITTEN = Priority(60.0, huber_delta=2.5)  # A joint stays where the score puts it.
BALANCE = Priority(4.0)  # A centre of mass stays over the same place.


class Gaps(NamedTuple):
    """Contacts, each of which asks that two parts be an exact distance apart in one sample.

    Attributes:
        samples: Each contact's sample in the whole movement, (N,).
        first, second: The part that touches and the part that is touched, (N,).
        sizes: The signed distance that is wanted between their surfaces, in units, (N,).
    """

    samples: Indices
    first: Indices
    second: Indices
    sizes: Floats

    @classmethod
    def together(cls, several: list["Gaps"]) -> "Gaps":
        """Concatenates any number of them, including none."""
        no_indices = np.empty(0, np.intp)
        empty = cls(no_indices, no_indices, no_indices, np.empty(0))
        return cls._make(np.concatenate(arrays) for arrays in zip(empty, *several, strict=True))

    def only(self, chosen: Flags | Indices) -> "Gaps":
        return Gaps._make(array[chosen] for array in self)

    def misses(self, shapes: Ellipsoids) -> Floats:
        """Returns the units (N,) by which each gap is too wide among these shapes (S, P)."""
        if not len(self.samples):
            return self.sizes
        first = shapes.only(self.samples, self.first)
        second = shapes.only(self.samples, self.second)
        gaps, _ = distances(first, second, np.inf, np.inf)
        return gaps - self.sizes


@dataclass(frozen=True, eq=False)
class Demands:
    """The constraints that a correction has to respect.

    Attributes:
        is_support: Whether a part bears weight, and so stays where it is, (S, P).
        is_locked: Whether a part's limb may move only in a whole-body solve, (S, P).
        is_written: Whether a score says where the part's joint is in that sample, (S, P).
        touches: The contacts to make or to keep.
        unlimited: The parts whose joints' limits are ignored.
        is_lenient: Whether the movement is finished already, and is only to lose its collisions.
            A joint may then stay as far past a limit as it is, but no new collision may be made.
    """

    is_support: Flags
    is_locked: Flags
    is_written: Flags
    touches: Gaps = field(default_factory=lambda: Gaps.together([]))
    unlimited: frozenset[int] = frozenset()
    is_lenient: bool = False
