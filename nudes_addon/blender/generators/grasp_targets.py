"""Describes what a figure can take hold of: an object, or another figure's hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ...body.fingers import hands_of
from ...geometry.arrays import Floats, Indices, length
from ...problems import UsageError
from .. import space
from ..hands.holds import part_surface
from ..rig.rig import Rig
from ..scenes import at_frame, go_to
from ..skins.vertex_parts import skin_of
from .setup import dancer_of
from .surroundings import triangles_of

_MOTION_SAMPLES = 12  # A target is looked at in this many frames, to tell whether it moves.
_STILL_TOLERANCE = 1e-4  # No entry of a still target's matrix varies by more than this.


@dataclass(frozen=True, eq=False)
class Target:
    """Something to grasp. Its two functions read the scene in the current frame, in the world."""

    name: str  # As a message gives it.
    matrix: Callable[[], Floats]
    surface: Callable[[], tuple[Floats, Indices]]  # It returns points and triangles.
    palm: Floats | None = None  # For a hand, the way that its palm faces, on the matrix's axes.

    def matrices(self, frames: Floats) -> Floats:
        """Return its world matrix in each of these frames, shape (frames, 4, 4)."""
        matrices = []
        with at_frame(float(frames[0])):
            for frame in frames.tolist():
                go_to(frame)
                matrices.append(self.matrix())
        return np.array(matrices)

    def moves(self, first: float, last: float) -> bool:
        """Return whether it is seen to move between these frames."""
        matrices = self.matrices(np.linspace(first, last, _MOTION_SAMPLES))
        return bool(np.ptp(matrices, axis=0).max() > _STILL_TOLERANCE)


def target_of(chosen: Object, rig: Rig, frame: float) -> Target:
    """Return the object as a target or, if it is a figure, its nearer hand in this frame."""
    other = Rig.of(chosen)
    if not other or chosen not in (other.object, *other.skin_objects()):
        return object_target(chosen)
    if other.object == rig.object:
        raise UsageError(f"{rig.object.name!r} cannot grasp itself")
    return _hand_target(other, rig, frame)


def object_target(chosen: Object) -> Target:
    if not isinstance(chosen, Object):
        raise UsageError("the target must be an object, or another figure")
    return Target(
        name=repr(chosen.name),
        matrix=lambda: np.array(chosen.matrix_world),
        surface=lambda: triangles_of(chosen),
    )


def _hand_target(other: Rig, rig: Rig, frame: float) -> Target:
    """Return the hand of `other` that is nearer to the root of `rig` in this frame."""
    dancer_of(other, "give a hand")
    with at_frame(frame):
        part_centres = other.world_frames()[:, :3, 3]
        root_centre = rig.world_frames()[rig.rest.root, :3, 3]
    distances = length(part_centres - root_centre)
    hand = min(hands_of(other.rest), key=lambda hand: float(distances[hand.part]))
    return Target(
        name=f"the hand of {other.object.name!r}",
        matrix=lambda: other.world_frames()[hand.part],
        surface=lambda: _hand_surface(other, hand.part),
        palm=space.points(hand.axes[:, 2]),
    )


def _hand_surface(rig: Rig, hand_part: int) -> tuple[Floats, Indices]:
    """Return the hand's piece of a smooth or an ellipsoid skin, or else the part's own surface."""
    if rig.setting("skin") not in ("SMOOTH", "ELLIPSOID"):
        return part_surface(rig, hand_part)
    skin, vertex_parts = skin_of(rig)
    points, triangles = triangles_of(skin)
    is_hand_vertex = np.isin(vertex_parts, rig.rest.tree.branch(hand_part))
    is_hand_triangle = is_hand_vertex[triangles].any(axis=1)
    used, corners = np.unique(triangles[is_hand_triangle], return_inverse=True)
    return points[used], corners.reshape(-1, 3)
