"""Operators that add a figure from a preset or a script, and save one as a preset."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event

from .... import api
from ....notation.stage.figures import DEFAULT_FIGURE, built_in_figures
from ....problems import HandEditedError, NudesError, UsageError
from ...context import Status, scene_of
from ...preset_folders import figure_path, known_figures, preset_path
from ...properties.common import (
    SMALLEST_SCALE,
    face_property,
    file_filter_property,
    file_property,
    hands_property,
    scale_property,
    skin_property,
)
from ...selection import polled_figure
from ..base import FigureOperator, NudesOperator


class NUDES_OT_add_figure(NudesOperator):
    """Add a rigged and skinned figure at the 3D cursor"""

    bl_idname = "nudes.add_figure"
    bl_label = "Add NUDES Figure"

    figure: StringProperty(
        name="Figure",
        description="The name of a built-in or saved figure",
        default=DEFAULT_FIGURE,
        options={"HIDDEN", "SKIP_SAVE"},
    )
    filepath: file_property("A NUDES script")
    filter_glob: file_filter_property([".n"])
    skin: skin_property("SMOOTH")
    hands: hands_property()
    face: face_property()
    global_scale: scale_property()

    def invoke(self, context: Context, event: Event) -> Status:
        if self.figure or self.filepath:
            return self.execute(context)
        return self.open_file_browser(context)

    def draw(self, context: Context) -> None:
        self.draw_properties("skin", "hands", "face", "global_scale")

    def run(self, context: Context) -> None:
        added = api.add_figure(
            figure_path(self.filepath or self.figure),
            skin=self.skin,
            hands=self.hands,
            face=self.face,
            # In single precision, the property's least value is a little under the API's.
            global_scale=max(self.global_scale, SMALLEST_SCALE),
            location=scene_of(context).cursor.location[:],
        )
        self.report_notices(added.notices)


class NUDES_OT_save_figure(FigureOperator):
    """Save the figure, with its shape, colours and sculpting, as a preset for the Add menu"""

    bl_idname = "nudes.save_figure"
    bl_label = "Save Figure Preset"
    bl_options = {"REGISTER"}

    name: StringProperty(
        name="Name", description="What the Add menu is to call it", options={"SKIP_SAVE"}
    )
    filepath: file_property("A NUDES script")
    overwrite: BoolProperty(
        name="Replace Hand Edits",
        description="Replace a script of that name, even if a person wrote or changed it",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> Status:
        self.name = f"my {polled_figure(context).name}"
        return self.open_dialog(context)

    def draw(self, context: Context) -> None:
        layout = self.draw_properties("name")
        if self.name.strip() in known_figures():
            layout.label(text="A figure has that name already", icon="ERROR")
            layout.prop(self, "overwrite")

    def run(self, context: Context) -> None:
        path = bpy.path.abspath(self.filepath) if self.filepath else self._preset_path()
        try:
            notices = api.save_figure(polled_figure(context), path, overwrite=self.overwrite)
        except HandEditedError as error:
            advice = f"{error.message}; turn on Replace Hand Edits to go on"
            raise NudesError(advice, error.source) from None
        self.report({"INFO"}, f"Saved {path}")
        self.report_notices(notices)

    def _preset_path(self) -> Path:
        if self.name.strip().lower() in built_in_figures():
            raise UsageError(f"{self.name!r} is a built-in figure; give the preset another name")
        return preset_path("figures", self.name, ".n")


CLASSES = (NUDES_OT_add_figure, NUDES_OT_save_figure)
