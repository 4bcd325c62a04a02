"""What the operators that generate motion share."""

import math

from bpy.props import IntProperty
from bpy.types import Context, Event, Object

from ....blender.animation.generated_layers import Generated
from ....blender.handles.ik_handles import HANDLED
from ...context import Status, scene_of
from ...selection import polled_figure
from ..base import FigureOperator

_FRAME_TOLERANCE = 1e-6  # frames, so that a rounding error does not count as a frame begun
_SIDES = {"l": "Left", "r": "Right"}

# A choice for each hand and foot, such as ("LHAND", "Left Hand", "").
LIMB_ITEMS = [(role.upper(), f"{_SIDES[role[0]]} {role[1:].title()}", "") for role in HANDLED]


def summary_of(generated: Generated) -> str:
    first, last = generated.frames
    return f"{generated.action.name}: frames {first:.0f} to {last:.0f}"


class MotionOperator(FigureOperator):
    """Asks for its settings, and lays a new action over what the figure did."""

    frame: IntProperty(
        name="From Frame",
        description="Where it begins; if left out, the present frame",
        options={"SKIP_SAVE"},
    )

    def generate(self, context: Context, figure: Object) -> Generated:
        raise NotImplementedError

    def fill_from_selection(self, context: Context) -> None:
        """Suggests values for the properties that the caller left out."""

    def invoke(self, context: Context, event: Event) -> Status:
        self._fill_defaults(context)
        return self.open_dialog(context)

    def _fill_defaults(self, context: Context) -> None:
        self.fill_in(frame=scene_of(context).frame_current)
        # In Adjust Last Operation, a field that the user has emptied stays empty.
        if not self.options.is_repeat:
            self.fill_from_selection(context)

    def run(self, context: Context) -> None:
        self._fill_defaults(context)
        generated = self.generate(context, polled_figure(context))
        self.report({"INFO"}, summary_of(generated))
        self.report_notices(generated.notices)
        # The playhead goes to where the next movement would begin.
        scene_of(context).frame_set(math.ceil(generated.frames[1] - _FRAME_TOLERANCE))
