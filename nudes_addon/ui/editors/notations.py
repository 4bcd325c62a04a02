"""Finds the notation of a figure's score, and lays the score out."""

from bpy.types import Object

from ...blender.sources.source import Source
from .ballet import BalletView
from .benesh import BeneshView
from .interface import Box, ScoreView
from .laban import LabanView

_NOTATIONS: tuple[type[ScoreView], ...] = (BeneshView, LabanView, BalletView)

# A view is redrawn often, so the last score is kept, by its revision and its dancer's action.
_last_read: dict[tuple[str, str], object] = {}


def view_of_score(figure: Object, room: Box, ui_scale: float, frame: float) -> ScoreView | None:
    """Returns the figure's score laid out in `room`, or None if it dances no score."""
    source = Source.of(figure)
    if source is None:
        return None
    notation = next((each for each in _NOTATIONS if each.shows(source)), None)
    if notation is None:
        return None
    key = source.revision, source.action.name
    if key not in _last_read:
        _last_read.clear()
        _last_read[key] = notation.read(figure)
    return notation(_last_read[key], room, ui_scale, frame)
