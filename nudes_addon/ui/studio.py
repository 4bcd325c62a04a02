"""Operators for the pose library, the view from each wall, and the music."""

import math
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from mathutils import Euler

from .. import api
from ..api.editors.benesh import Stave, dances_a_score
from ..api.scene import library
from ..blender.compat import path_options
from ..blender.context import pose
from ..blender.io.music import set_music
from ..blender.sources.source import Source
from ..notation.benesh.edit.excerpts import Excerpt
from ..notation.benesh.model import FACINGS
from .base import FigureOperator, NudesOperator, Rekeying, selected_figure
from .composing import OnStave, go_to
from .folders import preset_path, user_folder
from .placing import WALLS, wall_property


class NUDES_OT_recall_pose(Rekeying):
    """Put the pose in the score's frame, or a phrase after it. Without a score, move to the pose"""

    bl_idname, bl_label = "nudes.recall_pose", "Recall Pose"

    name: StringProperty(
        name="Name",
        description="Of the pose or phrase; the panel's if left out",
        options={"SKIP_SAVE"},
    )
    mirror: BoolProperty(name="Mirror", description="Swap left and right", options={"SKIP_SAVE"})

    def run(self, context: Any) -> None:
        figure, scene, folder = selected_figure(context), context.scene, user_folder("poses")
        self.name = self.name or scene.nudes.pose
        if dances_a_score(Source.of(figure)):
            stave = Stave.of(figure)
            number = stave.number_at(scene.frame_current)
            text = library.recalled(stave.text(), number, self.name, self.mirror, folder)
            self.report_notices(stave.rewrite(text, self.overwrite))
            go_to(scene, stave.time_of(number))
            return
        end = scene.frame_current + scene.nudes.length
        span = f"{scene.frame_current} {end}"
        lines = [
            f"{'repeat' if action.startswith('ground') else 'quadratic'} {span} {action}"
            for action in library.posing_lines(figure, self.name, self.mirror, folder)
        ]
        self.report_notices(api.command(figure, "\n".join(lines), overwrite=self.overwrite))
        scene.frame_set(end)


class NUDES_OT_store_pose(OnStave):
    """Keep this frame as a pose in your library, or several as a phrase"""

    bl_idname, bl_label = "nudes.store_pose", "Store Pose"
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

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        layout = self.draw_properties("name", "length")
        if self.name.strip() in library.own_entries(user_folder("poses")):
            layout.label(text="You have stored one of that name", icon="ERROR")
            layout.prop(self, "overwrite")

    def run(self, context: Any) -> None:
        stave, path = Stave.of(selected_figure(context)), preset_path("poses", self.name, ".ben")
        number = stave.number_at(context.scene.frame_current)
        context.view_layer.update()
        posed = stave.posed(number, context.scene.frame_current_final)
        library.store(Excerpt.of(stave.text(), number, self.length, posed), path, self.overwrite)
        context.scene.nudes.pose = path.stem
        self.report({"INFO"}, f"Saved {path}")


class NUDES_OT_pick_bones(FigureOperator):
    """Go to pose mode with the figure's bones in front, so that a click picks one"""

    bl_idname, bl_label = "nudes.pick_bones", "Pick a Bone"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: Any) -> None:
        figure = selected_figure(context)
        figure.show_in_front, figure.data.display_type = True, "STICK"
        pose(figure)


class NUDES_OT_view_from(NudesOperator):
    """Look at the stage from a Cecchetti point"""

    bl_idname, bl_label = "nudes.view_from", "View From"
    bl_options = {"INTERNAL"}

    point: wall_property("Where to look from")

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("This needs a 3D view")
        return getattr(context.space_data, "region_3d", None) is not None

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"Look from {WALLS[int(properties.point)]}"

    def run(self, context: Any) -> None:
        view, around = context.space_data.region_3d, -FACINGS.index(int(self.point)) * math.pi / 4
        view.view_perspective = "PERSP"
        view.view_rotation = Euler((math.radians(84), 0, around)).to_quaternion()
        if figure := selected_figure(context):
            height = max(figure.dimensions)
            view.view_location, view.view_distance = api.centre_of_mass(figure), 2.2 * height
            view.view_location.z -= 0.12 * height  # the stave lies below


class NUDES_OT_set_music(NudesOperator):
    """Play a sound file under the animation"""

    bl_idname, bl_label = "nudes.set_music", "Set Music"

    filepath: StringProperty(
        name="File Path",
        description="The sound file",
        subtype="FILE_PATH",
        options=path_options("SKIP_SAVE"),
    )
    filter_sound: BoolProperty(description="Show sound files", default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(description="Show folders", default=True, options={"HIDDEN"})
    frame_start: IntProperty(name="Start Frame", description="Where the music begins", default=1)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        set_music(context.scene, Path(bpy.path.abspath(self.filepath)), self.frame_start)


CLASSES = (
    NUDES_OT_recall_pose,
    NUDES_OT_store_pose,
    NUDES_OT_pick_bones,
    NUDES_OT_view_from,
    NUDES_OT_set_music,
)
