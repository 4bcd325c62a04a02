"""The operator that adds, moves, stretches or deletes a symbol of a Laban score."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Context

from ....api.editors.laban import Symbols, dances_laban
from ....notation.laban.model import MAX_BEATS, Sign
from ....problems import UsageError
from ...context import refresh_pose, scene_of
from ...properties.signs import (
    LABAN_TURNS,
    enum_items,
    laban_degrees_property,
    laban_level_property,
    laban_shape_property,
)
from ...selection import polled_figure, selected_source
from ..overwrite import RekeyOperator
from .laban_columns import COLUMNS, moved_sign, new_sign


class NUDES_OT_place_symbol(RekeyOperator):
    """Add a symbol to the staff; or move, stretch, change or delete one"""

    bl_idname = "nudes.place_symbol"
    bl_label = "Place Symbol"

    number: IntProperty(
        name="Number",
        description="Of the symbol to change, from 0 in the order of time; -1 adds one",
        default=-1,
        min=-1,
        options={"SKIP_SAVE", "HIDDEN"},
    )
    column: EnumProperty(
        name="Column",
        description="The part that moves",
        items=enum_items(COLUMNS, "The part that moves"),
        options={"SKIP_SAVE"},
    )
    shape: laban_shape_property()
    level: laban_level_property()
    degrees: laban_degrees_property()
    beat: FloatProperty(
        name="Beat",
        description="When it begins, from 0 at the double bar; -1 is the starting position",
        min=-1,
        max=MAX_BEATS,
        step=50,
        options={"SKIP_SAVE"},
    )
    length: FloatProperty(
        name="Length",
        description="In beats",
        default=1,
        min=0.05,
        max=1000,
        step=50,
        options={"SKIP_SAVE"},
    )
    remove: BoolProperty(name="Delete", description="Take it away", options={"SKIP_SAVE", "HIDDEN"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a figure that dances a Laban score, or begin a new one")
        return dances_laban(selected_source(context))

    def draw(self, context: Context) -> None:
        if self.remove:
            return
        if self.number < 0:
            amount = "degrees" if self.shape in LABAN_TURNS else "level"
            self.draw_properties("column", "shape", amount)
        self.draw_properties("beat", "length")

    def run(self, context: Context) -> None:
        figure = polled_figure(context)
        symbols = Symbols.of(figure)
        signs = symbols.signs
        if self.number >= len(signs) or (self.remove and self.number < 0):
            raise UsageError(f"the staff's symbols run from 0 to {len(signs) - 1}")
        old = signs[self.number] if self.number >= 0 else None
        if self.remove:
            new = None
        elif old:
            new = self._moved(old)
        else:
            new = self._added(symbols.beat_at(scene_of(context).frame_current))
        self.report_notices(symbols.rewrite(figure, old, new, self.overwrite))
        refresh_pose(context)

    def _added(self, playhead_beat: float) -> Sign:
        nearest_half_beat = round(2 * playhead_beat) / 2
        self.fill_in(beat=max(nearest_half_beat, 0))
        sign = new_sign(COLUMNS[self.column], self.shape, self.level, self.degrees)
        return sign.at(self.beat, self.length)

    def _moved(self, old: Sign) -> Sign:
        self.fill_in(beat=old.beat, length=old.length)
        column = COLUMNS[self.column] if self.is_given("column") else None
        return moved_sign(old, self.beat, self.length, column)


CLASSES = (NUDES_OT_place_symbol,)
