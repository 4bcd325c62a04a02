"""Analytic two-bone IK: an arm or a leg as two links and a hinge, for arrays of poses.

A pose is three things: the direction in which the limb points, the swivel of its elbow or knee
round that line, and its bend. Any blend of two such poses is a valid pose too, so no elbow or knee
flips or bends backward.

The pole vector is the unit vector, square to the limb's direction, that the elbow or knee points
along. Vectors are (right, up, forward), on the axes of whatever the caller has carry the limb.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, cross, dot, length, unit
from ...geometry.rotations import Y, shortest_turn
from .segments import Rows

_NEARLY_STRAIGHT = np.radians(4)  # With less bend, the links are too nearly in line to give a pole.


class Angles(NamedTuple):
    """An array of poses of one limb.

    Attributes:
        direction: Unit vectors from the shoulder to the wrist, or the hip to the ankle, (poses, 3).
        swivel: Radians round that direction, (poses,). On either side, a positive swivel turns a
            leg out, and brings a raised elbow down.
        bend: The flexion of the elbow or the knee in radians, (poses,). 0 is straight.
    """

    direction: Floats
    swivel: Floats
    bend: Floats

    def only(self, rows: Rows) -> "Angles":
        """Returns some of the poses. A slice gives views."""
        return Angles(*(array[rows] for array in self))

    def put(self, rows: Rows, other: "Angles") -> None:
        """Overwrites some of the poses in place."""
        for array, values in zip(self, other, strict=True):
            array[rows] = values

    def copy(self) -> "Angles":
        return Angles(*(array.copy() for array in self))


class Hinge(NamedTuple):
    """The range of a kind of limb. Its vectors are for the right side.

    Attributes:
        home: The direction in the middle of the limb's range. The swivel is undefined only in the
            opposite direction, in which the limb never points.
        pole: The pole vector when the limb points `home` with no swivel.
        swivels: The least and the greatest swivel, in degrees.
        most_bend: The greatest flexion, in degrees.
        front: 1 if the joint points to the front of its parts, as a knee does, and -1 if it points
            to their back, as an elbow does.
    """

    home: tuple[float, float, float]
    pole: tuple[float, float, float]
    swivels: tuple[float, float]
    most_bend: float
    front: int


ARM = Hinge(
    home=(0.5, 0.0, 0.75**0.5),  # level, and 30 degrees outward from straight ahead
    pole=(0.75**0.5, 0.0, -0.5),
    swivels=(-110, 170),
    most_bend=152,
    front=-1,
)
LEG = Hinge(
    home=(0.0, -1.0, 0.0),
    pole=(0.0, 0.0, 1.0),
    swivels=(-75, 135),
    most_bend=157,
    front=1,
)


@dataclass(frozen=True, eq=False)
class Limb:
    """One arm or leg of a figure.

    Attributes:
        side: -1 for the left, and 1 for the right.
        hinge: ARM or LEG.
        parts: The indices of the upper link, the lower link, and the hand or the foot.
        links: The vector from joint to joint along the upper and the lower link, (2, 3). Each is
            in millimetres, on its own part's axes.
    """

    side: int
    hinge: Hinge
    parts: tuple[int, int, int]
    links: Floats

    @property
    def lengths(self) -> Floats:
        """The lengths of the upper and the lower link, (2,)."""
        return length(self.links)

    @property
    def home(self) -> Floats:
        """The direction in the middle of this limb's range."""
        return self.sided(*self.hinge.home)

    def sided(self, x: float, y: float, z: float) -> Floats:
        """Takes a vector that is written for the right side, and mirrors it for a left limb."""
        return np.array([self.side * x, y, z])

    def span(self, bend: Floats) -> Floats:
        """Returns the distance from the limb's root to its end, by the law of cosines."""
        upper, lower = self.lengths
        span: Floats = np.sqrt(upper**2 + lower**2 + 2 * upper * lower * np.cos(bend))
        return span

    def reaching(self, vector: Floats, swivel: Floats) -> Angles:
        """Solves for the poses that put the wrist or the ankle at `vector` from the limb's root.

        `vector` has shape (poses, 3). If it is too long or too short for the limb, the end goes as
        near as it can along the same line.
        """
        upper, lower = self.lengths
        cosine = (dot(vector, vector) - upper**2 - lower**2) / (2 * upper * lower)
        bend = np.arccos(cosine.clip(-1, 1))
        bend = np.minimum(bend, np.radians(self.hinge.most_bend))
        return Angles(unit(vector), swivel.copy(), bend)

    def swivel_toward(self, direction: Floats, pole: Floats) -> Floats:
        """Returns the swivels that point the elbow or knee as nearly along `pole` as it can go.

        `pole` need not be a unit vector, nor square to `direction`.
        """
        zero_pole, quarter_pole = self._swivel_basis(direction)
        swivel = np.arctan2(dot(pole, quarter_pole), dot(pole, zero_pole))
        # The angle wraps opposite the middle of the range, so that it clips to the nearer limit.
        low, high = np.radians(self.hinge.swivels)
        branch_cut = (low + high) / 2 - np.pi
        wrapped = (swivel - branch_cut) % (2 * np.pi) + branch_cut
        allowed: Floats = wrapped.clip(low, high)
        return allowed

    def along(self, upper: Floats, lower: Floats, straight_swivel: Floats) -> Angles:
        """Returns the poses whose links lie most nearly along these unit vectors, (poses, 3).

        A limb that is nearly straight takes `straight_swivel`, since its links give none.
        """
        to_end = self.lengths[0] * upper + self.lengths[1] * lower
        # The small extra term gives a direction to a limb that is folded flat.
        direction, _, bend = self.reaching(to_end + 1e-6 * upper, straight_swivel)
        bent_swivel = self.swivel_toward(direction, upper - lower)
        swivel = np.where(bend > _NEARLY_STRAIGHT, bent_swivel, straight_swivel)
        return Angles(direction, swivel, bend)

    def pointing(self, vector: Floats, pole: Floats, onward: float) -> Angles:
        """Solves for the poses that put a point past the limb's end at `vector` from its root.

        The point is in line with the lower link, and `onward` millimetres beyond it, as the tip of
        a pointed foot is.
        """
        stretch = 1 + onward / self.lengths[1]
        longer = replace(self, links=self.links * [[1], [stretch]])
        angles = longer.reaching(vector, longer.swivel_toward(unit(vector), pole))
        upper, lower = longer.frames(angles)
        return self.along(-upper[:, :, 1], -lower[:, :, 1], angles.swivel)

    def pole(self, angles: Angles) -> Floats:
        """Returns the pole vectors of these poses, (poses, 3)."""
        zero_pole, quarter_pole = self._swivel_basis(angles.direction)
        swivel = angles.swivel[:, None]
        pole: Floats = np.cos(swivel) * zero_pole + np.sin(swivel) * quarter_pole
        return pole

    def upper_lean(self, bend: Floats | float) -> Floats:
        """Returns the angle between the upper link and the line through the limb's two ends."""
        upper, lower = self.lengths
        lean: Floats = np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))
        return lean

    def frames(self, angles: Angles) -> tuple[Floats, Floats]:
        """Returns the frames of the upper and the lower link, each (poses, 3, 3).

        A frame's columns are its axes: x is the hinge's axis, y runs up the link toward the limb's
        root, and z is the link's front.
        """
        direction = angles.direction
        pole = self.pole(angles)
        bend = angles.bend[:, None]
        hinge_axis = self.hinge.front * cross(pole, direction)

        def link_frame(lean: Floats) -> Floats:
            """The link leans from the limb's direction toward the pole by these radians."""
            up = -np.cos(lean) * direction - np.sin(lean) * pole
            return np.stack([hinge_axis, up, cross(hinge_axis, up)], axis=-1)

        upper_lean = self.upper_lean(bend)
        return link_frame(upper_lean), link_frame(upper_lean - bend)

    @cached_property
    def alignments(self) -> Floats:
        """For each link, the matrix for which `frame @ alignment` is its part's orientation.

        It has shape (2, 3, 3), and allows for a part whose joints do not lie along its own y axis.
        """
        return shortest_turn(unit(self.links), -Y)

    def _swivel_basis(self, direction: Floats) -> tuple[Floats, Floats]:
        """Returns the pole vectors at no swivel, and at a quarter turn of swivel.

        The first is the home pole, parallel-transported along the shortest arc from `home`:
        pole - (direction . pole) / (1 + direction . home) * (home + direction).
        """
        home_pole = self.sided(*self.hinge.pole)
        share = direction @ home_pole / (1 + 1e-9 + direction @ self.home)
        zero_pole = unit(home_pole - share[:, None] * (self.home + direction))
        return zero_pole, self.side * cross(zero_pole, direction)
