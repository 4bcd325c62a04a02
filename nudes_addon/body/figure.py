"""A Figure: ellipsoids and the joints between them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..geometry.arrays import Floats
from .tree import Tree


class Joint(NamedTuple):
    name: str
    parts: tuple[int, int]
    limits: tuple[float, ...] | None = None  # degrees: x low, x high, y low ... z high


@dataclass(frozen=True, eq=False)
class Figure:
    """Everything on stage, in NUDES units. It may fall into several unconnected groups."""

    parts: tuple[str, ...]
    semi_axes: Floats  # (parts, 3)
    joints: tuple[Joint, ...]
    offsets: Floats  # (joints, 2, 3): each end from its part's centre, along that part's axes
    titles: dict[int, str] = field(default_factory=dict)  # a group's name, by one of its parts

    @cached_property
    def groups(self) -> list[list[int]]:
        """The parts of each connected group."""
        return [sorted(group) for group in self.tree().groups()]

    @property
    def title(self) -> str:
        return self.titles[min(self.titles)] if self.titles else self.parts[0]

    def only(self, parts: list[int]) -> tuple["Figure", list[int]]:
        """The figure of these parts alone, and the numbers that its joints have here."""
        numbers = {part: number for number, part in enumerate(parts)}
        kept = [i for i, joint in enumerate(self.joints) if numbers.keys() >= set(joint.parts)]
        joints = tuple(
            joint._replace(parts=(numbers[joint.parts[0]], numbers[joint.parts[1]]))
            for joint in (self.joints[i] for i in kept)
        )
        titles = {numbers[part]: title for part, title in self.titles.items() if part in numbers}
        names = tuple(self.parts[part] for part in parts)
        return Figure(names, self.semi_axes[parts], joints, self.offsets[kept], titles), kept

    def tree(self, *roots: int) -> Tree:
        """The joints hung from these parts, and each other group from its first part."""
        return Tree.of(len(self.parts), dict(enumerate(j.parts for j in self.joints)), roots)
