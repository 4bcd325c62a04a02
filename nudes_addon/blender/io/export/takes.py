"""A movement and the skeletons that make it, as plain arrays that outlive their scene."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from ....geometry.arrays import Floats, length
from ...rig.rig import shortened

ROOT = 0  # the index of every skeleton's root bone
STILL = 1e-5  # What changes by less is constant. Blender's single precision leaves such noise.
_ALIKE = 1e-3  # Two rest poses that differ by less are those of one figure.

# By a mesh's number among the pieces and then a shape key's name, the key's value in each frame.
Weights: TypeAlias = dict[int, dict[str, Floats]]


@dataclass(frozen=True, eq=False)
class Skeleton:
    """A root bone on the floor, and under it the bones that move a skin. Parents come first."""

    name: str
    bones: tuple[str, ...]
    parents: tuple[int, ...]  # The root's is -1.
    rest: Floats  # (bones, 4, 4) in the world, with no sizes
    lengths: Floats
    hips: int  # the bone whose way over the floor is the skeleton's travel
    is_human: bool
    size_leaves: dict[str, str] = field(default_factory=dict)  # by bone, the one that has its skin

    @property
    def extent(self) -> float:
        """The diagonal of the box round its joints at rest, or its longest bone if that is more."""
        return float(max(length(np.ptp(self.rest[:, :3, 3], axis=0)), self.lengths.max()))

    def is_like(self, other: "Skeleton") -> bool:
        """Return whether it can play the other's clips, wherever each of them stands."""
        if (self.bones, self.parents) != (other.bones, other.parents):
            return False
        own, others = (np.linalg.inv(each.rest[ROOT]) @ each.rest for each in (self, other))
        differences = (own - others, self.lengths - other.lengths)
        return all(np.abs(each).max() < _ALIKE for each in differences)


class Take(NamedTuple):
    """What a scene plays, at each whole frame."""

    name: str
    fps: float
    skeletons: list[Skeleton]
    poses: list[Floats]  # for each skeleton, (frames, bones, 4, 4) in the world
    weights: Weights


def varies(values: Floats) -> bool:
    """Return whether anything changes along the first axis."""
    return bool(np.ptp(values, axis=0).max() > STILL)


def unused_name(name: str, taken: list[str]) -> str:
    """Return a name for a new bone, which Blender will keep as it is."""
    stem = shortened(name)
    names = (stem, *(f"{stem}_{number}" for number in range(2, len(taken) + 2)))
    return next(each for each in names if each not in taken)
