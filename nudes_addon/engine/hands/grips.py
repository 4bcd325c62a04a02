"""The thing that is grasped, the kind of grip that suits it, and one hand's hold on it.

The *thing's space* has the figure's axes, the thing's middle as its origin, and the hand's unit.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from ...body.fingers import Digits
from ...body.hand_shapes import SHAPES
from ...geometry.arrays import Floats
from ...geometry.rotations import Y, Z, about, shortest_turn
from .finger_contact import CONTACT_GAP, DigitCloser, Nearest, combined_push
from .grip_styles import PINCH, SPHERE, STYLES, TWO_HANDS, WRAP

GRIPS = (PINCH, WRAP, SPHERE, TWO_HANDS)
HAND_SPAN = 100.0  # One hand spans this many of its own units.
PARALLEL_COSINE = 0.99  # Two directions whose cosine is at least this count as parallel.
# The 48 symmetries of a cube, (48, 3, 3), are all the ways to reorder and reverse a box's axes.
BOX_SYMMETRIES = np.array(
    [
        np.eye(3)[list(order)] * signs
        for order in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    ]
)
# Each of these points from the middle of a cube to the middle of one of its edges.
_EDGE_DIRECTIONS = BOX_SYMMETRIES[::2, :2].sum(1)

_BOX_PADDING = 2  # Each side of a box is this many units longer, so that a flat one has a volume.
_EQUAL_FIT = 1.08  # A box with less than this many times the volume fits a thing as well.
_BETTER_FIT = 0.8  # A box with less than this fraction of the volume fits it clearly better.

# A thing's length, width and thickness, in the hand's units, choose its grip.
_ONE_HAND_THICKNESS = HAND_SPAN - 2  # A thicker or a wider thing takes two hands.
_ONE_HAND_WIDTH = 1.9 * HAND_SPAN
_PINCH_LENGTH = 46  # A shorter or a narrower thing is pinched.
_PINCH_WIDTH = 14
_COMPACT_RATIO = 1.35  # A thing is compact if its length is less than this many thicknesses.
_SMALL_LENGTH = 68  # A shorter compact thing is held as a ball, even if it has edges.
_BALL_EDGE_REACH = 0.85  # A cube gets 1 of the way to its box's edges, and a sphere 0.71.

_IDLE_CURL = 0.3  # A digit that finds nothing is this fraction of the way from relaxed to a fist.


@dataclass(frozen=True, eq=False)
class Thing:
    """An object to be grasped, in the thing's space.

    Attributes:
        points: Points on its surface, (N, 3).
        nearest: The closest-point query of its surface.
        axes: The axes of its oriented bounding box, as columns (3, 3) with the longest first.
        toward: The horizontal unit vector from the figure toward it.
        offered: If it is another dancer's hand, the direction of the side to take it from.
    """

    points: Floats
    nearest: Nearest
    axes: Floats
    toward: Floats
    offered: Floats | None = None

    def sizes(self, axes: Floats) -> Floats:
        """Returns its extent (3,) along each column of these axes."""
        return _extents(self.points, axes)

    @cached_property
    def frames(self) -> list[Floats]:
        """The distinct sets of axes (3, 3) to line a hand up with.

        A round thing fits many boxes as well as its own, and those that face the figure come first.
        """
        facing = np.column_stack([np.cross(Y, self.toward), Y, self.toward])
        candidates = [facing @ about(Z, roll) for roll in (0, np.pi / 4)]
        for axis in self.axes.T:
            nearest = facing[:, np.abs(axis @ facing).argmax()]
            candidates.append(shortest_turn(nearest * np.sign(nearest @ axis), axis) @ facing)
        max_volume = _EQUAL_FIT * _box_volume(self.points, self.axes)
        fitting = [axes for axes in candidates if _box_volume(self.points, axes) < max_volume]

        distinct: list[Floats] = []
        for axes in (*fitting, self.axes):
            if all(_are_distinct(axes, other) for other in distinct):
                distinct.append(axes)
        return distinct

    def grip(self) -> str:
        """Returns the one of GRIPS that suits its size and shape."""
        length, width, thickness = self.sizes(self.axes)
        if thickness > _ONE_HAND_THICKNESS or width > _ONE_HAND_WIDTH:
            return TWO_HANDS
        if length < _PINCH_LENGTH or width < _PINCH_WIDTH:
            return PINCH
        in_unit_box = self.points @ self.axes / (length, width, thickness + 1e-9)
        is_ball = np.abs(in_unit_box @ _EDGE_DIRECTIONS.T).max() < _BALL_EDGE_REACH
        is_compact = length < _COMPACT_RATIO * thickness
        return SPHERE if is_compact and (is_ball or length < _SMALL_LENGTH) else WRAP


class Hold(NamedTuple):
    """One hand on a thing, in the thing's space.

    Attributes:
        rotation: The matrix from the hand's space to the thing's. For one hand it mirrors too.
        wrist: The wrist's position, (3,).
        opened: The pre-grasp pose in which the hand comes, (5, 5).
        closed: The pose in which it holds, (5, 5).
        retreat: The unit vector from the wrist back toward where it comes from.
        cost: How poor the hold is, against others on the same thing.
    """

    rotation: Floats
    wrist: Floats
    opened: Floats
    closed: Floats
    retreat: Floats
    cost: float


def oriented_box(points: Floats, own_axes: Floats) -> tuple[Floats, Floats]:
    """Returns the middle and the axes of an oriented bounding box, with the longest axis first.

    It has the object's own axes, unless the principal axes of its points (N, 3) fit clearly better.
    """
    _, principal_axes = np.linalg.eigh(np.cov(points.T))
    fits_better = _box_volume(points, principal_axes) < _BETTER_FIT * _box_volume(points, own_axes)
    axes = principal_axes if fits_better else own_axes
    axes = axes[:, np.argsort(-_extents(points, axes), kind="stable")]
    coordinates = points @ axes
    middle = axes @ (coordinates.min(axis=0) + coordinates.max(axis=0)) / 2
    return middle, axes


def wrap_pose(digits: Digits, nearest: Nearest) -> Floats:
    """Returns the pose (5, 5) that wraps a hand round a surface in the hand's own space.

    The hand is in its place already. Digits that find nothing stay a little curled.
    """
    style = STYLES[WRAP]
    closer = DigitCloser(digits, nearest)
    fingers = closer.close_fingers(style.opened, style.closed)
    thumb = closer.close_thumb(fingers, combined_push(fingers)).state
    pose = SHAPES["relaxed"] + _IDLE_CURL * (SHAPES["fist"] - SHAPES["relaxed"])
    for digit, state in enumerate([thumb, *fingers]):
        if state.gaps.min() < CONTACT_GAP:
            pose[digit] = state.angles
    return pose


def _extents(points: Floats, axes: Floats) -> Floats:
    extents: Floats = np.ptp(points @ axes, axis=0)
    return extents


def _box_volume(points: Floats, axes: Floats) -> float:
    return float((_extents(points, axes) + _BOX_PADDING).prod())


def _are_distinct(axes: Floats, other: Floats) -> bool:
    """Tells whether one of the other's axes is parallel to none of these."""
    best_cosines = np.abs(axes.T @ other).max(axis=0)
    return bool(best_cosines.min() < PARALLEL_COSINE)
