"""Operators that write a Benesh score without typing."""

import math
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from ..api.editors.benesh import Stave, dances_a_score
from ..blender.sources.source import Source
from ..notation.benesh.edit.editor import ScoreText
from ..notation.benesh.edit.excerpts import copied, with_pasted
from ..notation.benesh.model import DEPTHS, RHYTHMS, Place
from ..notation.benesh.write.writer import changed_units
from ..problems import UsageError
from . import settings
from .base import Rekeying, selected_figure
from .placing import draw_compass, wall_property


class OnStave(Rekeying):
    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a figure that dances a Benesh score, or begin a new score")
        figure = selected_figure(context)
        return figure is not None and dances_a_score(Source.of(figure))


class FrameOperator(OnStave):
    number: IntProperty(
        name="Score Frame",
        description="From 0, the starting position; if left out, the one nearest the playhead",
        min=0,
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        """The new text, and the frame to show."""
        raise NotImplementedError

    def run(self, context: Any) -> None:
        figure, scene = selected_figure(context), context.scene
        stave = Stave.of(figure)
        text = stave.text()
        self.number = self.given("number").get("number", stave.number_at(scene.frame_current))
        if self.number >= len(text.score.frames):
            raise UsageError(f"the score's frames run from 0 to {len(text.score.frames) - 1}")
        edited, shown = self.edit(text, stave, context)
        fitted = stave.times[-1] <= scene.frame_end
        self.report_notices(stave.rewrite(edited, self.overwrite))
        stave = Stave.of(figure)
        go_to(scene, stave.time_of(shown))
        if fitted:  # a score that was played to its end still is
            scene.frame_end = max(scene.frame_end, math.ceil(stave.times[-1]))


def go_to(scene: Any, frame: float) -> None:
    scene.frame_set(round(frame))


class NUDES_OT_add_frame(FrameOperator):
    """Add a frame after this one"""

    bl_idname, bl_label = "nudes.add_frame", "Add Frame"

    rhythm: EnumProperty(
        name="Rhythm",
        description="When it falls",
        items=[
            (
                name.upper(),
                name.title(),
                f"{part}/12 of a beat after the last whole one" if part else "The next beat",
            )
            for name, part in RHYTHMS.items()
        ],
        options={"SKIP_SAVE"},
    )
    count: IntProperty(
        name="Frames",
        description="How many; all after the first are on the next beats",
        default=1,
        min=1,
        max=1000,
        options={"SKIP_SAVE"},
    )

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        return text.with_frames(self.number, self.rhythm.lower(), self.count), self.number + 1


class NUDES_OT_delete_frame(FrameOperator):
    """Delete this frame; the later ones move up"""

    bl_idname, bl_label = "nudes.delete_frame", "Delete Frame"

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        return text.without_frame(self.number), self.number - 1


class NUDES_OT_copy_frame(FrameOperator):
    """Copy all that is in this frame, and the signs that it carries over"""

    bl_idname, bl_label = "nudes.copy_frame", "Copy Frame"

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        context.scene.nudes.copied = copied(text, self.number)
        return text.text, self.number


class NUDES_OT_paste_frame(FrameOperator):
    """Make this frame dance as the one that was copied"""

    bl_idname, bl_label = "nudes.paste_frame", "Paste Frame"

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not super().poll(context):
            return False
        cls.poll_message_set("Copy a frame first")
        return bool(context.scene.nudes.copied)

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        return with_pasted(text, self.number, context.scene.nudes.copied), self.number


class NUDES_OT_mirror_frame(FrameOperator):
    """Swap left and right in this frame's position, its step and all else that has a side"""

    bl_idname, bl_label = "nudes.mirror_frame", "Mirror Frame"

    count: IntProperty(
        name="Frames",
        description="How many, from this one; a run of steps must change sides together",
        default=1,
        min=1,
        options={"SKIP_SAVE"},
    )

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        return text.with_mirrored(self.number, self.count), self.number


class NUDES_OT_write_pose(FrameOperator):
    """Write the figure's pose, as you have changed it, as this frame's signs"""

    bl_idname, bl_label = "nudes.write_pose", "Write Pose"

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        context.view_layer.update()
        position = stave.posed(self.number, context.scene.frame_current_final)
        if not (units := changed_units(position, text.position(self.number))):
            raise UsageError(
                "the figure is as the score has it; turn some bones in pose mode first"
            )
        return text.with_position(self.number, position, units), self.number


class NUDES_OT_set_facing(FrameOperator):
    """Write the way that the dancer faces in this frame"""

    bl_idname, bl_label = "nudes.set_facing", "Set Facing"

    point: wall_property("The Cecchetti point faced")

    def draw(self, context: Any) -> None:
        draw_compass(self.layout, lambda grid, point: grid.prop_enum(self, "point", point), "USER")

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        return text.with_line(self.number, "facing", f"facing {self.point}"), self.number


class NUDES_OT_place_sign(FrameOperator):
    """Place a hand, elbow, knee or foot in this frame"""

    bl_idname, bl_label = "nudes.place_sign", "Place Sign"

    sign: EnumProperty(name="Sign", description="The part to place", items=settings.SIGNS)
    depth: EnumProperty(
        name="Depth", description="Its side of the body", items=settings.DEPTHS, default="LEVEL"
    )
    x: FloatProperty(name="Across", description="Spaces to the dancer's right", min=-9, max=9)
    y: FloatProperty(name="Up", description="Spaces above the floor line", min=-1, max=9)
    contact: BoolProperty(name="Contact", description="It touches the body", options={"SKIP_SAVE"})
    remove: BoolProperty(
        name="Remove",
        description="Straighten the joint, or leave the limb as it was in the frame before",
        options={"SKIP_SAVE"},
    )

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        place = Place(DEPTHS[self.depth.lower()], round(self.x, 2), round(self.y, 2))
        sign = self.sign.lower()
        return text.with_sign(
            self.number, sign, None if self.remove else place, self.contact
        ), self.number


class NUDES_OT_set_tempo(OnStave):
    """Change the score's tempo. Commands stay on their beats"""

    bl_idname, bl_label = "nudes.set_tempo", "Set Tempo"

    tempo: FloatProperty(
        name="Tempo",
        description="Beats a minute, at the start",
        default=120,
        min=1,
        max=1000,
        step=100,
        precision=0,
    )

    def invoke(self, context: Any, event: Any) -> Any:
        self.tempo = Stave.of(selected_figure(context)).tempo
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        self.draw_properties("tempo", "overwrite")

    def run(self, context: Any) -> None:
        stave = Stave.of(selected_figure(context))
        self.report_notices(stave.set_tempo(round(self.tempo, 3), self.overwrite))


CLASSES = (
    *(NUDES_OT_add_frame, NUDES_OT_delete_frame, NUDES_OT_copy_frame),
    *(NUDES_OT_paste_frame, NUDES_OT_mirror_frame, NUDES_OT_write_pose, NUDES_OT_set_facing),
    *(NUDES_OT_place_sign, NUDES_OT_set_tempo),
)
