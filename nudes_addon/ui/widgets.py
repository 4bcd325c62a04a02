"""Small pieces of layout that panels and operators' dialogs share."""

import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING

from bpy.types import Context, Operator, UILayout

from .context import region_of, ui_scale

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems

# Cecchetti's points, as on a plan of the stage with the audience at the top. None is the middle.
_COMPASS = (2, 5, 1, 6, None, 8, 3, 7, 4)

_LETTER_WIDTH = 6.4  # pixels; a little over the mean in Blender's font, so that no line is cut
_PANEL_MARGINS = 60  # pixels that the tabs, the padding and a box take from the sidebar's width
_FEWEST_LETTERS = 12  # in a line, however narrow the sidebar is
_MOST_LINES = 6  # of one paragraph; a longer message is cut short
_LINE_SPACING = 0.8  # of a button's height, so that the lines read as one paragraph
_WORD_WIDTH = 4  # in Blender's units of 20 pixels, which holds "turn right"


def draw_paragraph(layout: UILayout, context: Context, text: str) -> None:
    """Draws text that wraps to the region's width, which a label does not do by itself."""
    width = region_of(context).width / ui_scale(context) - _PANEL_MARGINS
    letters = max(int(width / _LETTER_WIDTH), _FEWEST_LETTERS)
    column = layout.column(align=True)
    column.scale_y = _LINE_SPACING
    for line in textwrap.wrap(text, letters, max_lines=_MOST_LINES):
        column.label(text=line, translate=False)


def draw_buttons(layout: UILayout, **labels: str) -> None:
    """Draws a row of buttons. Each keyword names an operator in `bpy.ops.nudes`."""
    row = layout.row(align=True)
    for name, label in labels.items():
        row.operator(f"nudes.{name}", text=label)


def draw_with_word(layout: UILayout, operator: Operator, name: str, word: str) -> None:
    """Draws a number's field, and beside it a word for what it does, such as "forward"."""
    row = layout.row(align=True)
    row.prop(operator, name)
    label = row.row()
    label.ui_units_x = _WORD_WIDTH
    label.label(text=f" {word}")


def draw_point_choice(layout: UILayout, operator: Operator) -> None:
    """Draws an operator's `point` property as a plan of the stage."""
    _draw_compass(layout, lambda grid, point: grid.prop_enum(operator, "point", point), "USER")


def draw_point_buttons(layout: UILayout, idname: str, icon: "IconItems") -> None:
    """Draws a plan of the stage, in which each point runs the operator with that `point`."""

    def draw_button(grid: UILayout, point: str) -> None:
        grid.operator(idname, text=point).point = point

    _draw_compass(layout, draw_button, icon)


def _draw_compass(
    layout: UILayout, draw_point: Callable[[UILayout, str], None], icon: "IconItems"
) -> None:
    grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
    grid.use_property_split = False
    for point in _COMPASS:
        if point:
            draw_point(grid, str(point))
        else:
            middle = grid.row()
            middle.alignment = "CENTER"
            middle.label(icon=icon)
