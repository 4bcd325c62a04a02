"""Draws the selected figure's score over the 3D view."""

import bpy
from bpy.types import Context

from ...drawing.marks import Colour, placed
from ...problems import NudesError
from ..context import area_of, region_of, scene_of, shows_overlays, ui_scale
from ..overlays.painter import paint, paint_box
from ..properties.sidebar import sidebar_settings
from ..selection import selected_figure
from .drag import Drag
from .interface import PLAYHEAD_COLOUR, Box, ScoreView
from .notations import view_of_score

# Each is a colour and its opacity.
_PAPER = (250, 247, 238), 0.94
_HIGHLIGHT = (255, 232, 170), 0.5
_HELD_SIGN = PLAYHEAD_COLOUR, 0.75

# These are in pixels, at an interface scale of 1.
_SIDE_MARGIN = 20
_HEADROOM = 125  # for the headers and the view's own text
_FOOTROOM = 62  # for Adjust Last Operation, while it is folded
_FOLDED_HEIGHT = 40  # Adjust Last Operation is unfolded if it is taller than this

# The drag that is under way, by the address of the region in which it began.
drags: dict[int, Drag] = {}


def shown_view(context: Context) -> ScoreView | None:
    """Returns the score as this region shows it, or None if it shows none."""
    if not (sidebar_settings(context).show_stave and shows_overlays(context)):
        return None
    figure = selected_figure(context)
    if figure is None:
        return None
    frame = scene_of(context).frame_current_final
    try:
        return view_of_score(figure, _free_room(context), ui_scale(context), frame)
    except NudesError:
        return None  # the sidebar tells why


def _free_room(context: Context) -> Box:
    """Returns the pixels of the view that the toolbar, the sidebar and the panels leave free."""
    view = region_of(context)
    scale = ui_scale(context)
    regions = {each.type: each for each in area_of(context).regions}
    left = regions["TOOLS"].width
    last_operation = regions.get("HUD")
    if last_operation and last_operation.height > _FOLDED_HEIGHT * scale:
        left = last_operation.x - view.x + last_operation.width
    right = view.width - regions["UI"].width
    margin = _SIDE_MARGIN * scale
    return Box(left + margin, _FOOTROOM * scale, right - margin, view.height - _HEADROOM * scale)


def draw_score() -> None:
    context = bpy.context
    drag = drags.get(region_of(context).as_pointer())
    view = drag.view if drag else shown_view(context)
    if view is None:
        return
    frame = scene_of(context).frame_current_final
    _tint(view, view.paper, *_PAPER)
    if highlight := view.highlight(frame):
        _tint(view, highlight, *_HIGHLIGHT)
    paint(placed(view.marks(frame), view.origin, view.scale))
    if drag:
        _tint(view, drag.outline(), *_HELD_SIGN)


def _tint(view: ScoreView, box: Box, colour: Colour, opacity: float) -> None:
    low = view.to_pixel((box.left, box.bottom))
    high = view.to_pixel((box.right, box.top))
    paint_box(low, high, colour, opacity)
