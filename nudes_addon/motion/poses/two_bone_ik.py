"""The limb solver: an arm or a leg as two links and a hinge, for arrays of poses.

A pose is where the limb points, how far its hinge is swivelled round that line, and how far it is
bent. Any blend of two such poses is one too, so no elbow or knee flips or bends backwards.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...geometry.arrays import Floats, cross, dot, length, unit
from ...geometry.rotations import Y, shortest_turn

_NEARLY_STRAIGHT = np.radians(4)


class Angles(NamedTuple):
    direction: Floats  # from the shoulder to the wrist, or the hip to the ankle
    swivel: Floats  # radians; positive turns a leg out, and brings a raised elbow down
    bend: Floats

    def only(self, rows: Any) -> "Angles":
        return Angles(*(array[rows] for array in self))

    def put(self, rows: Any, other: "Angles") -> None:
        for array, values in zip(self, other, strict=True):
            array[rows] = values

    def copy(self) -> "Angles":
        return Angles(*(array.copy() for array in self))


class Hinge(NamedTuple):
    """What a kind of limb can do, on the right side."""

    home: tuple[float, float, float]  # the middle of its range; it never points the opposite way
    pole: tuple[float, float, float]  # where the hinge points there, at no swivel
    swivels: tuple[float, float]  # degrees
    most_bend: float
    front: int  # 1 if the hinge points to the parts' front, as a knee does, and else -1


ARM = Hinge((0.5, 0.0, 0.75**0.5), (0.75**0.5, 0.0, -0.5), (-110, 170), 152, -1)
LEG = Hinge((0.0, -1.0, 0.0), (0.0, 0.0, 1.0), (-75, 135), 157, 1)


@dataclass(frozen=True, eq=False)
class Limb:
    side: int  # -1 is the left
    hinge: Hinge
    parts: tuple[int, int, int]  # upper, lower, and the hand or foot
    links: Floats  # (2, 3): from joint to joint, along the upper and the lower part's own axes

    @property
    def lengths(self) -> Floats:
        return length(self.links)

    @property
    def home(self) -> Floats:
        return self.sided(*self.hinge.home)

    def sided(self, x: float, y: float, z: float) -> Floats:
        """A direction of the right side, for this one."""
        return np.array([self.side * x, y, z])

    def span(self, bend: Floats) -> Floats:
        upper, lower = self.lengths
        span: Floats = np.sqrt(upper**2 + lower**2 + 2 * upper * lower * np.cos(bend))
        return span

    def reaching(self, vector: Floats, swivel: Floats) -> Angles:
        """With its end this far from its root, or as near on that line as it can be."""
        upper, lower = self.lengths
        cosine = (dot(vector, vector) - upper**2 - lower**2) / (2 * upper * lower)
        bend = np.minimum(np.arccos(cosine.clip(-1, 1)), np.radians(self.hinge.most_bend))
        return Angles(unit(vector), swivel.copy(), bend)

    def swivel_toward(self, direction: Floats, pole: Floats) -> Floats:
        """The swivel that points the hinge as nearly that way as it can."""
        unswivelled, across = self._poles(direction)
        low, high = np.radians(self.hinge.swivels)
        swivel = np.arctan2(dot(pole, across), dot(pole, unswivelled))
        gap = (low + high) / 2 - np.pi
        within: Floats = ((swivel - gap) % (2 * np.pi) + gap).clip(low, high)
        return within

    def along(self, upper: Floats, lower: Floats, straight_swivel: Floats) -> Angles:
        """With its links in these unit directions, as nearly as it can be."""
        vector = self.lengths[0] * upper + self.lengths[1] * lower
        direction, _, bend = self.reaching(vector + 1e-6 * upper, straight_swivel)
        swivel = self.swivel_toward(direction, upper - lower)
        return Angles(direction, np.where(bend > _NEARLY_STRAIGHT, swivel, straight_swivel), bend)

    def pointing(self, vector: Floats, pole: Floats, onward: float) -> Angles:
        """With the point that lies this far on from its end, in line, at the vector."""
        longer = replace(self, links=self.links * [[1], [1 + onward / self.lengths[1]]])
        angles = longer.reaching(vector, longer.swivel_toward(unit(vector), pole))
        upper, lower = (-frame[:, :, 1] for frame in longer.frames(angles))
        return self.along(upper, lower, angles.swivel)

    def pole(self, angles: Angles) -> Floats:
        unswivelled, across = self._poles(angles.direction)
        swivel = angles.swivel[:, None]
        pole: Floats = np.cos(swivel) * unswivelled + np.sin(swivel) * across
        return pole

    def frames(self, angles: Angles) -> tuple[Floats, Floats]:
        """Of each link: x is the hinge's axis, and y runs up the link."""
        direction, pole, bend = angles.direction, self.pole(angles), angles.bend[:, None]
        upper, lower = self.lengths
        lean = np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))
        axis = self.hinge.front * cross(pole, direction)

        def frame(angle: Floats) -> Floats:
            up = -np.cos(angle) * direction - np.sin(angle) * pole
            return np.stack([axis, up, cross(axis, up)], axis=-1)

        return frame(lean), frame(lean - bend)

    @cached_property
    def alignments(self) -> Floats:
        """For each link, what follows its frame to give its part's orientation."""
        return shortest_turn(unit(self.links), -Y)

    def _poles(self, direction: Floats) -> tuple[Floats, Floats]:
        """Where the hinge points at no swivel, as carried from home, and at a quarter turn."""
        pole = self.sided(*self.hinge.pole)
        share = direction @ pole / (1 + 1e-9 + direction @ self.home)
        carried = unit(pole - share[:, None] * (self.home + direction))
        return carried, self.side * cross(carried, direction)
