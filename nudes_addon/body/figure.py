"""A Figure: ellipsoids and the joints between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.ellipsoids import Ellipsoids, volumes
from .tree import Tree

WATER = 1e-6  # kilograms in a cubic unit
# A part of this density is no flesh. It marks a bone or the edge of a sole, and never collides.
MARKER = 1e-12


class Joint(NamedTuple):
    name: str
    parts: tuple[int, int]
    limits: tuple[float, ...] | None = None  # degrees: x low, x high, y low ... z high


class Muscle(NamedTuple):
    """Flesh that only skins show. It is measured in its part's semi-axes, and so grows with it."""

    part: int
    size: tuple[float, ...]
    place: tuple[float, ...]


class Metaball(NamedTuple):
    """An element of a sculpted skin. It is measured in its part's semi-axes, as a muscle is."""

    part: int
    centre: tuple[float, ...]
    reach: tuple[float, ...]  # a 3 by 3 matrix, row by row, from the unit ball to all it affects
    box: tuple[float, ...]  # half the sides of a capsule's, plane's or cube's core, in that ball
    stiffness: float  # negative for one that carves

    @classmethod
    def of(cls, part: int, numbers: Sequence[float]) -> "Metaball":
        """From the 16 numbers that `numbers` gives."""
        return cls(
            part, tuple(numbers[:3]), tuple(numbers[3:12]), tuple(numbers[12:15]), numbers[15]
        )

    def numbers(self) -> tuple[float, ...]:
        return (*self.centre, *self.reach, *self.box, self.stiffness)


@dataclass(frozen=True, eq=False)
class Figure:
    """Everything on stage, in NUDES units. It may fall into several unconnected groups."""

    parts: tuple[str, ...]
    semi_axes: Floats  # (parts, 3)
    joints: tuple[Joint, ...]
    offsets: Floats  # (joints, 2, 3): each end from its part's centre, along that part's axes
    titles: dict[int, str] = field(default_factory=dict)  # a group's name, by one of its parts
    densities: dict[int, float] = field(default_factory=dict)  # by part, where it is not WATER
    muscles: tuple[Muscle, ...] = ()
    rights: frozenset[int] = frozenset()  # the parts for which ABDUCT and ROTATE are mirrored
    builds: dict[int, float] = field(default_factory=dict)  # a group's, by one of its parts
    metaballs: tuple[Metaball, ...] = ()  # all of a group's, if its skin was sculpted

    @classmethod
    def together(cls, figures: list["Figure"]) -> "Figure":
        """With their parts in turn."""
        firsts = accumulate((len(figure.parts) for figure in figures), initial=0)
        pairs = list(zip(figures, firsts, strict=False))
        return cls(
            tuple(part for figure in figures for part in figure.parts),
            np.vstack([figure.semi_axes for figure in figures]),
            tuple(
                j._replace(parts=(j.parts[0] + n, j.parts[1] + n))
                for f, n in pairs
                for j in f.joints
            ),
            np.vstack([figure.offsets for figure in figures]),
            {first: figure.title for figure, first in pairs},
            {part + n: density for f, n in pairs for part, density in f.densities.items()},
            tuple(m._replace(part=m.part + n) for f, n in pairs for m in f.muscles),
            frozenset(part + n for f, n in pairs for part in f.rights),
            {part + n: build for f, n in pairs for part, build in f.builds.items()},
            tuple(m._replace(part=m.part + n) for f, n in pairs for m in f.metaballs),
        )

    def is_like(self, other: "Figure") -> bool:
        """Whether one rig and one skin would do for both."""

        def numbers(figure: Figure) -> Floats:
            muscles = [(muscle.part, *muscle.size, *muscle.place) for muscle in figure.muscles]
            return np.concatenate(
                [np.ravel(e) for e in (figure.semi_axes, figure.offsets, muscles)]
            )

        return (self.parts, self.joints, len(self.muscles)) == (
            other.parts,
            other.joints,
            len(other.muscles),
        ) and np.allclose(numbers(self), numbers(other), atol=1e-5)

    def is_sculpted_like(self, other: "Figure") -> bool:
        """Whether both have the same build and metaballs, which only their skins show."""
        own, its = ([(m.part, *m.numbers()) for m in each.metaballs] for each in (self, other))
        is_as_heavy = np.isclose(self.build, other.build)
        return bool(is_as_heavy and len(own) == len(its) and np.allclose(own, its, atol=1e-5))

    def masses(self, semi_axes: Floats | None = None) -> Floats:
        """Kilograms by part, at its own size or at these."""
        densities = np.array([self.densities.get(part, WATER) for part in range(len(self.parts))])
        result: Floats = densities * volumes(self.semi_axes if semi_axes is None else semi_axes)
        return result

    def markers(self) -> list[int]:
        """The parts that only a measured character has, and that are no flesh."""
        return [part for part, density in self.densities.items() if density == MARKER]

    def centre_of_mass(self, shape: Ellipsoids) -> Floats:
        """Of these parts as they lie. Leading axes, such as time, are kept."""
        masses = self.masses(shape.semi_axes)[..., None] + 1e-300
        centre: Floats = (masses * shape.centres).sum(axis=-2) / masses.sum(axis=-2)
        return centre

    @cached_property
    def groups(self) -> list[list[int]]:
        """The parts of each connected group."""
        return [sorted(group) for group in self.tree().groups()]

    @property
    def title(self) -> str:
        return self.titles[min(self.titles)] if self.titles else self.parts[0]

    @property
    def build(self) -> float:
        """From -1, lean, to 1, heavy."""
        return self.builds[min(self.builds)] if self.builds else 0.0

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
        densities = {numbers[p]: density for p, density in self.densities.items() if p in numbers}
        muscles = tuple(m._replace(part=numbers[m.part]) for m in self.muscles if m.part in numbers)
        sizes, offsets = self.semi_axes[parts], self.offsets[kept]
        rights = frozenset(numbers[part] for part in self.rights if part in numbers)
        builds = {numbers[part]: build for part, build in self.builds.items() if part in numbers}
        balls = tuple(m._replace(part=numbers[m.part]) for m in self.metaballs if m.part in numbers)
        flesh = densities, muscles, rights, builds, balls
        return Figure(names, sizes, joints, offsets, titles, *flesh), kept

    def tree(self, *roots: int) -> Tree:
        """The joints hung from these parts, and each other group from its first part."""
        return Tree.of(len(self.parts), dict(enumerate(j.parts for j in self.joints)), roots)
