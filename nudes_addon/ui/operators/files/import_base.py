"""The options and the work that the import operators of all formats share."""

from pathlib import Path
from typing import Any, cast

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty
from bpy.types import Context, Object
from bpy_extras.io_utils import ImportHelper

from .... import api
from ....api.scene.import_file import read_for_scene, trying_on
from ....blender.compat import path_options
from ....blender.context import select_only, transaction
from ....blender.figures.scene_builder import Imported, fit_scene
from ....files import check_name
from ....notation.stage.settings import ScoreOptions
from ....problems import UsageError
from ...context import Status, scene_of, view_layer_of, window_manager_of
from ...properties.common import (
    SMALLEST_SCALE,
    allowed_folder_property,
    allowed_folders,
    face_property,
    file_property,
    hands_property,
    scale_property,
    skin_property,
)
from ...selection import selected_figure, selected_own_character
from ..overwrite import FileOperator


class ImportOperator(FileOperator, ImportHelper):  # type: ignore[misc]  # on check()'s signature
    """Imports one file or several. A format adds its own options to the two lists."""

    bl_options = {"REGISTER", "UNDO", "PRESET"}
    figure_options: tuple[str, ...] = ()
    time_options: tuple[str, ...] = ()

    filepath: file_property("The file to import", in_presets=False)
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
    allow: allowed_folder_property()

    def read_options(self) -> ScoreOptions:
        """Returns the format's own options for turning the file into a motion."""
        return {}

    def build_options(self) -> dict[str, Any]:
        """Returns the format's own keywords for `api.import_file`."""
        return {}

    def choose_file(self, context: Context) -> Status:
        if selected_own_character(context):
            self.onto_selected = True
        # A file that was dropped needs only a dialog for its options.
        return cast(Status, self.invoke_popup(context))

    def draw(self, context: Context) -> None:
        layout = self.draw_properties("onto_selected")
        new_figure = layout.column()
        new_figure.active = not self.onto_selected
        for name in (*self.figure_options, "skin", "global_scale", "at_cursor"):
            new_figure.prop(self, name)
        self.draw_properties("hands", "face")
        layout.separator()
        self.draw_properties(*self.time_options, "frame_start")
        self.draw_properties("fit_scene", "floor_track", "fix_collisions", "allow")

    def run(self, context: Context) -> None:
        paths = self._paths()
        onto = self._target_figure(context)
        manager = window_manager_of(context)
        # Each file is one step to read, and another to build.
        manager.progress_begin(0, 2 * len(paths))
        try:
            # All are read before any is built, so that a bad one leaves the scene untouched.
            with trying_on(onto):
                motions = [self._read(context, path, onto, step) for step, path in enumerate(paths)]
            imports = []
            with transaction():
                for motion in motions:
                    imports.append(self._build(context, motion, onto))
                    manager.progress_update(len(paths) + len(imports))
        finally:
            manager.progress_end()
        if onto is None:
            armatures = [armature for each in imports for armature in each.armatures]
            select_only(armatures, view_layer_of(context).objects.active)
        if self.fit_scene:
            fit_scene(imports)
        self._report_imports(context, paths, imports)

    def _paths(self) -> list[Path]:
        folder = self.directory or Path(self.filepath).parent
        names = [str(Path(folder, file.name)) for file in self.files if file.name]
        if not names and not self.filepath:
            raise UsageError("choose a file to import")
        # Blender's own // marks a path relative to the .blend.
        return [Path(bpy.path.abspath(name)) for name in names or [self.filepath]]

    def _target_figure(self, context: Context) -> Object | None:
        if not self.onto_selected:
            return None
        if figure := selected_own_character(context) or selected_figure(context):
            return figure
        raise UsageError(
            "select a figure or a character to import onto, or turn Onto Selected Figure off"
        )

    def _read(self, context: Context, path: Path, onto: Object | None, step: int) -> api.Motion:
        def show_progress(share: float) -> None:
            window_manager_of(context).progress_update(step + share)

        check_name(path)
        allow = allowed_folders(self.allow)
        return read_for_scene(path, onto, show_progress, allow=allow, **self.read_options())

    def _build(self, context: Context, motion: api.Motion, onto: Object | None) -> Imported:
        return api.import_file(
            motion,
            # In single precision, the property's least value is a little under the API's.
            global_scale=max(self.global_scale, SMALLEST_SCALE),
            skin=self.skin,
            hands=self.hands,
            face=self.face,
            frame_start=self.frame_start,
            location=scene_of(context).cursor.location[:] if self.at_cursor else (0, 0, 0),
            onto=onto,
            overwrite=self.overwrite,
            fix_collisions=self.fix_collisions,
            floor_track=self.floor_track,
            **self.build_options(),
        )

    def _report_imports(self, context: Context, paths: list[Path], imports: list[Imported]) -> None:
        for path, imported in zip(paths, imports, strict=True):
            first, last = imported.frames
            self.report({"INFO"}, f"Imported {path.name}: frames {first:g} to {last:g}")
        dance_end = max(each.frames[1] for each in imports)
        scene_end = scene_of(context).frame_end
        if dance_end > scene_end + 1:
            fact = f"The dance goes on to frame {dance_end:.0f}, but the scene ends at {scene_end}"
            self.report({"WARNING"}, f"{fact}; turn on Set Range and Camera to play it all")
        self.report_notices(notice for each in imports for notice in each.notices)
