"""The sub-panel of Edit for a ballet exercise, and its menu of all the steps."""

from itertools import groupby

from bpy.types import Context, Menu, UILayout

from ...api.editors.ballet import dances_ballet
from ...api.scene.reload import source_of
from ...notation.ballet.edit import known_steps, steps_like
from ...notation.steps.data.model import Step
from ...problems import NudesError
from ..context import layout_of
from ..properties.sidebar import sidebar_settings
from ..selection import polled_figure, selected_source
from ..widgets import draw_paragraph
from .score import ScorePanel

_MOST_FOUND = 8  # steps that the panel lists
_NO_KIND = "other"


def _steps(context: Context) -> list[Step]:
    return known_steps(source_of(polled_figure(context)).state.recipe.folder())


def _draw_step(layout: UILayout, step: Step) -> None:
    button = layout.operator("nudes.insert_step", text=step.name, translate=False)
    button.words = step.name
    button.about = step.about


class NUDES_MT_steps(Menu):
    """Choose a step to insert"""

    bl_label = "All Steps"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return dances_ballet(selected_source(context))

    def draw(self, context: Context) -> None:
        layout = layout_of(self)
        layout.operator_context = "INVOKE_REGION_WIN"
        try:
            steps = sorted(_steps(context), key=lambda step: step.kind)
        except NudesError as error:
            layout.label(text=str(error), translate=False)
            return
        row = layout.row()
        for kind, own in groupby(steps, lambda step: step.kind):
            column = row.column()
            column.label(text=(kind or _NO_KIND).capitalize(), translate=False)
            column.separator()
            for step in own:
                _draw_step(column, step)


class NUDES_PT_exercise(ScorePanel):
    bl_label = "Ballet Steps"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return dances_ballet(selected_source(context))

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        settings = sidebar_settings(context)
        layout.row(align=True).prop(settings, "step_place", expand=True)
        row = layout.row(align=True)
        row.prop(settings, "step_search", text="", icon="VIEWZOOM", placeholder="Find a step")
        row.menu("NUDES_MT_steps", text="", icon="DOWNARROW_HLT")
        if not settings.step_search.strip():
            return
        found = steps_like(settings.step_search, _steps(context))
        column = layout.column(align=True)
        for step in found[:_MOST_FOUND]:
            _draw_step(column, step)
        if len(found) > _MOST_FOUND:
            column.label(text=f"and {len(found) - _MOST_FOUND} more")
        if not found:
            draw_paragraph(layout, context, "No step has such a name.")
