"""What the operators that generate motion share."""

import math
from typing import Any

from bpy.props import IntProperty

from ..blender.animation.generated_layers import Generated
from .base import FigureOperator, selected_figure


def also_selected(context: Any, *kinds: str) -> str:
    """The name of an object of these kinds that is selected along with the figure."""
    figure = selected_figure(context)
    others = (
        each for each in context.view_layer.objects.selected if figure not in (each, each.parent)
    )
    return next((str(each.name) for each in others if each.type in kinds), "")


class Generator(FigureOperator):
    """Asks for its settings, and lays a new action over what the figure did."""

    frame: IntProperty(
        name="From Frame",
        description="Where it begins; if left out, the present frame",
        options={"SKIP_SAVE"},
    )

    def generate(self, context: Any, figure: Any) -> Generated:
        raise NotImplementedError

    def suggest(self, context: Any) -> None:
        """Fills in, from the selection, what the caller has not."""

    def invoke(self, context: Any, event: Any) -> Any:
        self._fill(context)
        return context.window_manager.invoke_props_dialog(self)

    def _fill(self, context: Any) -> None:
        self.frame = self.given("frame").get("frame", context.scene.frame_current)
        if not self.options.is_repeat:
            self.suggest(context)

    def run(self, context: Any) -> None:
        self._fill(context)
        made = self.generate(context, selected_figure(context))
        self.report({"INFO"}, "{}: frames {:.0f} to {:.0f}".format(made.action.name, *made.frames))
        self.report_notices(made.notices)
        context.scene.frame_set(math.ceil(made.frames[1] - 1e-6))  # where the next would begin
