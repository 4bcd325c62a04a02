"""Add > NUDES Figure, and the user's own figure presets."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from .. import api
from ..blender.compat import path_options
from ..notation.stage.figures import DEFAULT_FIGURE, built_in_figures
from ..problems import HandEditedError, NudesError, UsageError
from .base import FigureOperator, NudesOperator, selected_figure
from .folders import preset_path, user_folder
from .properties import face_property, hands_property, scale_property, skin_property


def known_figures() -> dict[str, Path]:
    """By name: the default, the other built-in ones, then the user's."""
    built_in = built_in_figures()
    saved = {path.stem: path for path in sorted(user_folder("figures").glob("*.[nN]"))}
    return {DEFAULT_FIGURE: built_in[DEFAULT_FIGURE]} | built_in | saved


def figure_path(figure: str) -> str:
    """For the API, which knows neither the user's folder nor Blender's relative paths."""
    return str(known_figures().get(figure) or bpy.path.abspath(figure))


def _script_path() -> Any:
    return StringProperty(
        name="File Path",
        description="A NUDES script",
        subtype="FILE_PATH",
        options=path_options("SKIP_SAVE"),
    )


def _script_filter() -> Any:
    return StringProperty(description="The files to show", default="*.n", options={"HIDDEN"})


class NUDES_OT_add_figure(NudesOperator):
    """Add a rigged and skinned figure at the 3D cursor"""

    bl_idname, bl_label = "nudes.add_figure", "Add NUDES Figure"

    figure: StringProperty(
        name="Figure",
        description="The name of a built-in or saved figure",
        default=DEFAULT_FIGURE,
        options={"HIDDEN", "SKIP_SAVE"},
    )
    filepath: _script_path()
    filter_glob: _script_filter()
    skin: skin_property("SMOOTH")
    hands: hands_property()
    face: face_property()
    global_scale: scale_property()

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if self.figure or self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Any) -> None:
        self.draw_properties("skin", "hands", "face", "global_scale")

    def run(self, context: Any) -> None:
        added = api.add_figure(
            figure_path(self.filepath or self.figure),
            skin=self.skin,
            hands=self.hands,
            face=self.face,
            global_scale=max(self.global_scale, 1e-6),
            location=context.scene.cursor.location,
        )
        self.report_notices(added.notices)


class NUDES_OT_save_figure(FigureOperator):
    """Save the figure, with its shape, colours and sculpting, as a preset for the Add menu"""

    bl_idname, bl_label = "nudes.save_figure", "Save Figure Preset"
    bl_options = {"REGISTER"}

    name: StringProperty(
        name="Name", description="What the Add menu is to call it", options={"SKIP_SAVE"}
    )
    filepath: _script_path()
    overwrite: BoolProperty(
        name="Replace Hand Edits",
        description="Replace a script of that name, even if a person wrote or changed it",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Any, event: Any) -> Any:
        self.name = f"my {selected_figure(context).name}"
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        layout = self.draw_properties("name")
        if self.name.strip() in known_figures():
            layout.label(text="A figure has that name already", icon="ERROR")
            layout.prop(self, "overwrite")

    def run(self, context: Any) -> None:
        path = bpy.path.abspath(self.filepath) if self.filepath else self._preset_path()
        try:
            notices = api.save_figure(selected_figure(context), path, overwrite=self.overwrite)
        except HandEditedError as error:
            advice = f"{error.message}; turn on Replace Hand Edits to go on"
            raise NudesError(advice, error.source) from None
        self.report({"INFO"}, f"Saved {path}")
        self.report_notices(notices)

    def _preset_path(self) -> Path:
        if self.name.strip().lower() in built_in_figures():
            raise UsageError(f"{self.name!r} is a built-in figure; give the preset another name")
        return preset_path("figures", self.name, ".n")


class NUDES_MT_add_figure(bpy.types.Menu):
    bl_label = "NUDES Figure"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        for name in known_figures():
            text = name[:1].upper() + name[1:]
            layout.operator("nudes.add_figure", text=text, translate=False).figure = name
        layout.separator()
        layout.operator("nudes.add_figure", text="From Script...", icon="FILE").figure = ""


def draw_menu(menu: Any, context: Any) -> None:
    menu.layout.menu(NUDES_MT_add_figure.__name__, icon="OUTLINER_OB_ARMATURE")


CLASSES = (NUDES_OT_add_figure, NUDES_OT_save_figure, NUDES_MT_add_figure)
