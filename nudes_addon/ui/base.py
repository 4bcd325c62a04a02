"""What all our operators share."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty

from ..blender.rig.rig import PART_KEY, armature_of
from ..problems import HandEditedError, Notice, NudesError

_MOST_NOTICES = 50


def selected_figure(context: Any) -> Any:
    """The armature of the active figure if that is selected, or else of any that is."""
    objects = context.view_layer.objects
    chosen = (each for each in (objects.active, *objects.selected) if each and each.select_get())
    return next(filter(None, map(armature_of, chosen)), None)


def active_part(figure: Any) -> str:
    bone = figure.data.bones.active
    return str(bone.get(PART_KEY, "")) if bone else ""


class NudesOperator(bpy.types.Operator):
    """One undo step, with our errors turned into reports."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        try:
            self.run(context)
        except NudesError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def draw_properties(self, *names: str) -> Any:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in names:
            layout.prop(self, name)
        return layout

    def report_notices(self, notices: Iterable[Notice]) -> None:
        notices = sorted(notices, key=lambda notice: not notice.is_warning)
        for notice in notices[:_MOST_NOTICES]:
            # Blender labels a warning itself.
            bare = replace(notice, source=Path(notice.source).name, is_warning=False)
            self.report({"WARNING" if notice.is_warning else "INFO"}, str(bare))
        if len(notices) > _MOST_NOTICES:
            self.report({"INFO"}, f"{len(notices) - _MOST_NOTICES} more; `nudes check` lists all")


class FigureOperator(NudesOperator):
    """Acts on the selected figure."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a NUDES figure: its armature or its skin")
        return selected_figure(context) is not None

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these properties that the caller has set."""
        return {n: getattr(self, n) for n in names if self.properties.is_property_set(n)}


class Rekeying(FigureOperator):
    """Changes a figure. It asks before it replaces keys, or any other work, done by hand."""

    overwrite: BoolProperty(
        name="Replace Hand Edits",
        description="Replace keys, meshes or materials that were edited by hand, if in the way",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def invoke(self, context: Any, event: Any) -> Any:
        try:
            self.run(context)
        except HandEditedError as error:
            self.overwrite, message = True, f"{error.message[0].upper()}{error.message[1:]}."
            return context.window_manager.invoke_confirm(
                self, event, message=message, confirm_text="Replace", icon="WARNING"
            )
        except NudesError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}
