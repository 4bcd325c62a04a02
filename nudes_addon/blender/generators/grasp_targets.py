"""What can be taken hold of: an object, or another figure's hand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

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


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    matrix: Callable[[], Floats]  # in the world, in the present frame
    surface: Callable[[], tuple[Floats, Indices]]
    palm: Floats | None = None  # of a hand: the way that it faces, in the matrix's axes

    def matrices(self, frames: Floats) -> Floats:
        found = []
        with at_frame(float(frames[0])):
            for frame in frames.tolist():
                go_to(frame)
                found.append(self.matrix())
        return np.array(found)

    def moves(self, first: float, last: float) -> bool:
        return bool(np.ptp(self.matrices(np.linspace(first, last, 12)), axis=0).max() > 1e-4)


def target_of(chosen: Any, rig: Rig, frame: float) -> Target:
    """For this figure, in this frame."""
    other = Rig.of(chosen)
    if not (other and chosen in (other.object, *other.skin_objects())):
        return object_target(chosen)
    if other.object == rig.object:
        raise UsageError(f"{rig.object.name!r} cannot grasp itself")
    return _hand_target(other, rig, frame)


def object_target(chosen: Any) -> Target:
    if not isinstance(chosen, bpy.types.Object):
        raise UsageError("the target must be an object, or another figure")
    return Target(
        repr(chosen.name), lambda: np.array(chosen.matrix_world), lambda: triangles_of(chosen)
    )


def _hand_target(other: Rig, rig: Rig, frame: float) -> Target:
    """The one that is nearer to this figure."""
    dancer_of(other, "give a hand")
    with at_frame(frame):
        places, own = other.world_frames()[:, :3, 3], rig.world_frames()[rig.rest.root, :3, 3]
    hand = min(hands_of(other.rest), key=lambda hand: float(length(places[hand.part] - own)))
    part, name = hand.part, f"the hand of {other.object.name!r}"

    def surface() -> tuple[Floats, Indices]:
        if other.setting("skin") not in ("SMOOTH", "ELLIPSOID"):
            return part_surface(other, part)
        skin, parts = skin_of(other)
        points, triangles = triangles_of(skin)
        own = np.isin(parts, other.rest.tree.branch(part))[triangles].any(axis=1)
        used, corners = np.unique(triangles[own], return_inverse=True)
        return points[used], corners.reshape(-1, 3)

    return Target(name, lambda: other.world_frames()[part], surface, space.points(hand.axes[:, 2]))
