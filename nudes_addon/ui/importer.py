"""What every import operator does."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    IntProperty,
    StringProperty,
)
from bpy_extras.io_utils import ImportHelper

from .. import api
from ..api.scene.import_file import read_for_scene
from ..blender.compat import path_options
from ..blender.context import select_only, transaction
from ..blender.figures.scene_builder import fit_scene
from ..files import check_name
from ..notation.stage.settings import ScoreOptions
from ..problems import UsageError
from .allowing import allow_property, allowed_folders
from .base import selected_figure
from .overwriting import Overwriting
from .properties import face_property, hands_property, scale_property, skin_property


class Importer(Overwriting, ImportHelper):  # type: ignore[misc]  # the stubs disagree on check()
    bl_options = {"REGISTER", "UNDO", "PRESET"}
    figure_options: tuple[str, ...] = ()
    time_options: tuple[str, ...] = ()

    filepath: StringProperty(
        name="File Path",
        description="The file to import",
        subtype="FILE_PATH",
        options=path_options("SKIP_SAVE", "SKIP_PRESET"),
    )
    directory: StringProperty(
        description="The folder of the files",
        subtype="DIR_PATH",
        options=path_options("HIDDEN", "SKIP_SAVE", "SKIP_PRESET"),
    )
    files: CollectionProperty(
        description="Several files to import at once",
        type=bpy.types.OperatorFileListElement,
        options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"},
    )
    global_scale: scale_property()
    skin: skin_property("ELLIPSOID")
    hands: hands_property()
    face: face_property()
    at_cursor: BoolProperty(
        name="At 3D Cursor", description="Put the script's origin at the 3D cursor"
    )
    onto_selected: BoolProperty(
        name="Onto Selected Figure",
        description="Make no new figure, but give the selected one this movement as a new action",
        options={"SKIP_SAVE"},
    )
    frame_start: IntProperty(
        name="Start Frame", description="The scene frame on which the first frame falls", default=1
    )
    fit_scene: BoolProperty(
        name="Set Range and Camera",
        description="Set the scene's frame range to the film, and look through its camera",
    )

    floor_track: BoolProperty(
        name="Floor Tracks", description="Draw each figure's way over the floor"
    )

    fix_collisions: BoolProperty(
        name="Fix Collisions",
        description="Move limbs out of each other, in an action over the file's",
    )

    allow: allow_property()

    def reading(self) -> ScoreOptions:
        return {}

    def building(self) -> dict[str, Any]:
        return {}

    def begin(self, context: Any) -> Any:
        return self.invoke_popup(context)

    def draw(self, context: Any) -> None:
        layout = self.draw_properties("onto_selected")
        figure = layout.column()
        figure.active = not self.onto_selected
        for name in (*self.figure_options, "skin", "global_scale", "at_cursor"):
            figure.prop(self, name)
        for name in ("hands", "face"):
            layout.prop(self, name)
        layout.separator()
        for name in (
            *self.time_options,
            "frame_start",
            "fit_scene",
            "floor_track",
            "fix_collisions",
            "allow",
        ):
            layout.prop(self, name)

    def run(self, context: Any) -> None:
        paths, onto = self._paths(), self._figure(context)
        manager = context.window_manager
        manager.progress_begin(0, 2 * len(paths))
        try:
            # All are read before any is built, so that a bad one leaves the scene untouched.
            motions: list[api.Motion] = []
            for path in paths:
                check_name(path)
                motions.append(
                    read_for_scene(
                        path,
                        onto,
                        lambda f: manager.progress_update(len(motions) + f),
                        allow=allowed_folders(self.allow),
                        **self.reading(),
                    )
                )
            imports = []
            with transaction():
                for motion in motions:
                    imports.append(self._import(context, motion, onto))
                    manager.progress_update(len(paths) + len(imports))
        finally:
            manager.progress_end()
        if onto is None:
            select_only(
                [a for each in imports for a in each.armatures], context.view_layer.objects.active
            )
        if self.fit_scene:
            fit_scene(imports)
        for path, each in zip(paths, imports, strict=True):
            self.report(
                {"INFO"}, "Imported {}: frames {:g} to {:g}".format(path.name, *each.frames)
            )
        last, end = max(each.frames[1] for each in imports), context.scene.frame_end
        if last > end + 1:
            told = f"The dance goes on to frame {last:.0f}, but the scene ends at {end}"
            self.report({"WARNING"}, f"{told}; turn on Set Range and Camera to play it all")
        self.report_notices(notice for each in imports for notice in each.notices)

    def _import(self, context: Any, motion: api.Motion, onto: Any) -> Any:
        return api.import_file(
            motion,
            global_scale=max(self.global_scale, 1e-6),
            skin=self.skin,
            hands=self.hands,
            face=self.face,
            frame_start=self.frame_start,
            location=context.scene.cursor.location if self.at_cursor else (0, 0, 0),
            onto=onto,
            overwrite=self.overwrite,
            fix_collisions=self.fix_collisions,
            floor_track=self.floor_track,
            **self.building(),
        )

    def _paths(self) -> list[Path]:
        folder = self.directory or Path(self.filepath).parent
        names = [Path(folder, file.name) for file in self.files if file.name]
        if not names and not self.filepath:
            raise UsageError("choose a file to import")
        # Blender's own // marks a path relative to the .blend.
        return [Path(bpy.path.abspath(str(name))) for name in names or [self.filepath]]

    def _figure(self, context: Any) -> Any:
        if not self.onto_selected:
            return None
        if figure := selected_figure(context):
            return figure
        raise UsageError("select a NUDES figure to import onto, or turn Onto Selected Figure off")
