"""What a notation implements to be shown and edited in the 3D view.

Points are in the notation's own measures, with y upward, unless they are called pixels.
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from bpy.types import Object

from ...blender.sources.source import Source
from ...drawing.marks import Mark, Point
from ..properties.sidebar import NUDES_PG_settings

PLAYHEAD_COLOUR = (71, 114, 179)  # as in Blender's timeline


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def contains(self, point: Point) -> bool:
        x, y = point
        return self.left <= x <= self.right and self.bottom <= y <= self.top


class Edit(NamedTuple):
    """The call of an ordinary operator, which is the undo step and can be adjusted afterwards."""

    operator: str
    properties: dict[str, object]


class HeldSign(ABC):
    """A sign that the mouse has hold of: one of the score's, or a new one."""

    # The frame of the scene to go to as it is picked up, if any.
    frame: float | None = None

    @abstractmethod
    def move_to(self, point: Point) -> None:
        """Follows the pointer, to the nearest place that the notation can write."""

    @abstractmethod
    def outline(self) -> Box:
        """Returns where it would land."""

    @abstractmethod
    def edited_text(self) -> str:
        """Returns the score's text as it would be if the sign were let go."""

    @abstractmethod
    def placement(self) -> Edit | None:
        """Returns the edit that puts it where it is, or None if it was only clicked."""

    @abstractmethod
    def removal(self) -> Edit | None:
        """Returns the edit that takes it out of the score, or None if it is not written there."""


class ScoreView(ABC):
    """The stretch of a score about the playhead, laid out in a region."""

    origin: Point  # the pixel at which the notation's own origin lies
    scale: float  # pixels in one of its measures
    paper: Box  # all that it covers

    @staticmethod
    @abstractmethod
    def shows(source: Source) -> bool:
        """Tells whether the source is in this notation."""

    @staticmethod
    @abstractmethod
    def read(figure: Object) -> object:
        """Returns what every view of the figure's score needs.

        The result is kept until the score changes, so it must hold none of Blender's data.
        """

    @abstractmethod
    def __init__(self, score: Any, room: Box, ui_scale: float, frame: float) -> None:
        """Lays out what `read` gave, about a frame of the scene, in the pixels of `room`."""

    @abstractmethod
    def marks(self, frame: float) -> list[Mark]:
        """Returns its lines, its signs and the playhead."""

    def highlight(self, frame: float) -> Box | None:
        """Returns the part to tint, because it is what the sidebar's buttons act on."""
        return None

    @abstractmethod
    def frame_at(self, point: Point) -> float:
        """Returns the frame of the scene at which a point of the paper is danced."""

    @abstractmethod
    def sign_at(self, figure: Object, point: Point) -> HeldSign | None:
        """Picks up the score's sign at a point, if there is one."""

    @abstractmethod
    def pick_up(self, figure: Object, point: Point, tool: NUDES_PG_settings) -> HeldSign | None:
        """Picks up a new sign of the kind that the sidebar has chosen, or else `sign_at`."""

    def to_pixel(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def from_pixel(self, pixel: Point) -> Point:
        return (pixel[0] - self.origin[0]) / self.scale, (pixel[1] - self.origin[1]) / self.scale
