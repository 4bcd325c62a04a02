"""Operators that recall and store poses and phrases."""

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object, Scene

from .... import api
from ....api.editors.benesh import Stave, dances_benesh
from ....api.scene import library
from ....blender.sources.source import Source
from ....notation.benesh.edit.excerpts import Excerpt
from ...context import Status, scene_of, view_layer_of
from ...preset_folders import preset_path, user_folder
from ...properties.sidebar import sidebar_settings
from ...selection import polled_figure
from ..overwrite import RekeyOperator
from .benesh_base import BeneshOperator


class NUDES_OT_recall_pose(RekeyOperator):
    """Put the pose in the score's frame, or a phrase after it. Without a score, move to the pose"""

    bl_idname = "nudes.recall_pose"
    bl_label = "Recall Pose"

    name: StringProperty(
        name="Name",
        description="Of the pose or phrase; the panel's if left out",
        options={"SKIP_SAVE"},
    )
    mirror: BoolProperty(name="Mirror", description="Swap left and right", options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        figure = polled_figure(context)
        settings = sidebar_settings(context)
        self.name = self.name or settings.pose
        if dances_benesh(Source.of(figure)):
            self._write_in_score(scene_of(context), figure)
        else:
            self._move_by_commands(scene_of(context), figure, settings.length)

    def _write_in_score(self, scene: Scene, figure: Object) -> None:
        stave = Stave.of(figure)
        number = stave.number_at(scene.frame_current)
        text = library.recalled(stave.text(), number, self.name, self.mirror, user_folder("poses"))
        self.report_notices(stave.rewrite(text, self.overwrite))
        scene.frame_set(round(stave.time_of(number)))

    def _move_by_commands(self, scene: Scene, figure: Object, length: int) -> None:
        start = scene.frame_current
        end = start + length
        lines = []
        for action in library.posing_lines(figure, self.name, self.mirror, user_folder("poses")):
            # The figure is put on the floor in every frame, while its limbs ease into the pose.
            distribution = "repeat" if action.startswith("ground") else "quadratic"
            lines.append(f"{distribution} {start} {end} {action}")
        self.report_notices(api.command(figure, "\n".join(lines), overwrite=self.overwrite))
        scene.frame_set(end)


class NUDES_OT_store_pose(BeneshOperator):
    """Keep this frame as a pose in your library, or several as a phrase"""

    bl_idname = "nudes.store_pose"
    bl_label = "Store Pose"
    bl_options = {"REGISTER"}

    name: StringProperty(name="Name", description="What the library is to call it")
    length: IntProperty(
        name="Frames",
        description="Of the score, from this one; over 1 is a phrase",
        default=1,
        min=1,
    )
    overwrite: BoolProperty(
        name="Replace",
        description="Replace the pose or phrase that you have stored by this name",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> Status:
        return self.open_dialog(context)

    def draw(self, context: Context) -> None:
        layout = self.draw_properties("name", "length")
        if self.name.strip() in library.own_entries(user_folder("poses")):
            layout.label(text="You have stored one of that name", icon="ERROR")
            layout.prop(self, "overwrite")

    def run(self, context: Context) -> None:
        scene = scene_of(context)
        stave = Stave.of(polled_figure(context))
        path = preset_path("poses", self.name, ".ben")
        number = stave.number_at(scene.frame_current)
        view_layer_of(context).update()
        posed = stave.posed(number, scene.frame_current_final)
        library.store(Excerpt.of(stave.text(), number, self.length, posed), path, self.overwrite)
        sidebar_settings(context).pose = path.stem
        self.report({"INFO"}, f"Saved {path}")


CLASSES = (NUDES_OT_recall_pose, NUDES_OT_store_pose)
