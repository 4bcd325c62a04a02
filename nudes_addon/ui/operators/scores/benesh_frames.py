"""Operators for the frames of a Benesh score, the signs in them, and its tempo."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, Event

from ....api.editors.benesh import Stave
from ....notation.benesh.edit.editor import ScoreText
from ....notation.benesh.edit.excerpts import copied, with_pasted
from ....notation.benesh.model import DEPTHS, NAMED_RHYTHMS, Place
from ....notation.benesh.write.writer import changed_units
from ....problems import UsageError
from ...context import Status, layout_of, scene_of, view_layer_of
from ...properties.common import EnumItem, stage_point_property
from ...properties.sidebar import sidebar_settings
from ...properties.signs import benesh_depth_property, benesh_sign_items
from ...selection import polled_figure
from ...widgets import draw_point_choice
from .benesh_base import BeneshOperator, FrameOperator


def _rhythm_item(name: str, twelfths: int) -> EnumItem:
    when = f"{twelfths}/12 of a beat after the last whole one" if twelfths else "The next beat"
    return name.upper(), name.title(), when


class NUDES_OT_add_frame(FrameOperator):
    """Add a frame after this one"""

    bl_idname = "nudes.add_frame"
    bl_label = "Add Frame"

    rhythm: EnumProperty(
        name="Rhythm",
        description="When it falls",
        items=[_rhythm_item(name, twelfths) for name, twelfths in NAMED_RHYTHMS.items()],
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

    def edit(self, text: ScoreText, context: Context) -> str:
        return text.with_frames(self.number, self.rhythm.lower(), self.count)

    def frame_to_show(self) -> int:
        return int(self.number) + 1


class NUDES_OT_delete_frame(FrameOperator):
    """Delete this frame; the later ones move up"""

    bl_idname = "nudes.delete_frame"
    bl_label = "Delete Frame"

    def edit(self, text: ScoreText, context: Context) -> str:
        return text.without_frame(self.number)

    def frame_to_show(self) -> int:
        return int(self.number) - 1


class NUDES_OT_copy_frame(FrameOperator):
    """Copy all that is in this frame, and the signs that it carries over"""

    bl_idname = "nudes.copy_frame"
    bl_label = "Copy Frame"

    def edit(self, text: ScoreText, context: Context) -> str:
        sidebar_settings(context).copied = copied(text, self.number)
        return text.text


class NUDES_OT_paste_frame(FrameOperator):
    """Make this frame dance as the one that was copied"""

    bl_idname = "nudes.paste_frame"
    bl_label = "Paste Frame"

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not super().poll(context):
            return False
        cls.poll_message_set("Copy a frame first")
        return bool(sidebar_settings(context).copied)

    def edit(self, text: ScoreText, context: Context) -> str:
        return with_pasted(text, self.number, sidebar_settings(context).copied)


class NUDES_OT_mirror_frame(FrameOperator):
    """Swap left and right in this frame's position, its step and all else that has a side"""

    bl_idname = "nudes.mirror_frame"
    bl_label = "Mirror Frame"

    count: IntProperty(
        name="Frames",
        description="How many, from this one; a run of steps must change sides together",
        default=1,
        min=1,
        options={"SKIP_SAVE"},
    )

    def edit(self, text: ScoreText, context: Context) -> str:
        return text.with_mirrored(self.number, self.count)


class NUDES_OT_write_pose(FrameOperator):
    """Write the figure's pose, as you have changed it, as this frame's signs"""

    bl_idname = "nudes.write_pose"
    bl_label = "Write Pose"

    def edit(self, text: ScoreText, context: Context) -> str:
        view_layer_of(context).update()
        stave = Stave.of(polled_figure(context))
        position = stave.posed(self.number, scene_of(context).frame_current_final)
        changed = changed_units(position, text.position(self.number))
        if not changed:
            raise UsageError(
                "the figure is as the score has it; turn some bones in pose mode first"
            )
        return text.with_position(self.number, position, changed)


class NUDES_OT_set_facing(FrameOperator):
    """Write the way that the dancer faces in this frame"""

    bl_idname = "nudes.set_facing"
    bl_label = "Set Facing"

    point: stage_point_property("The Cecchetti point faced")

    def draw(self, context: Context) -> None:
        draw_point_choice(layout_of(self), self)

    def edit(self, text: ScoreText, context: Context) -> str:
        return text.with_line(self.number, "facing", f"facing {self.point}")


class NUDES_OT_place_sign(FrameOperator):
    """Place a hand, elbow, knee or foot in this frame"""

    bl_idname = "nudes.place_sign"
    bl_label = "Place Sign"

    sign: EnumProperty(name="Sign", description="The part to place", items=benesh_sign_items())
    depth: benesh_depth_property("Its side of the body", "LEVEL")
    x: FloatProperty(name="Across", description="Spaces to the dancer's right", min=-9, max=9)
    y: FloatProperty(name="Up", description="Spaces above the floor line", min=-1, max=9)
    contact: BoolProperty(name="Contact", description="It touches the body", options={"SKIP_SAVE"})
    remove: BoolProperty(
        name="Remove",
        description="Straighten the joint, or leave the limb as it was in the frame before",
        options={"SKIP_SAVE"},
    )

    def edit(self, text: ScoreText, context: Context) -> str:
        depth = DEPTHS[self.depth.lower()]
        place = None if self.remove else Place(depth, round(self.x, 2), round(self.y, 2))
        return text.with_sign(self.number, self.sign.lower(), place, self.contact)


class NUDES_OT_set_tempo(BeneshOperator):
    """Change the score's tempo. Commands stay on their beats"""

    bl_idname = "nudes.set_tempo"
    bl_label = "Set Tempo"

    tempo: FloatProperty(
        name="Tempo",
        description="Beats a minute, at the start",
        default=120,
        min=1,
        max=1000,
        step=100,
        precision=0,
    )

    def invoke(self, context: Context, event: Event) -> Status:
        self.tempo = Stave.of(polled_figure(context)).tempo
        return self.open_dialog(context)

    def draw(self, context: Context) -> None:
        self.draw_properties("tempo", "overwrite")

    def run(self, context: Context) -> None:
        stave = Stave.of(polled_figure(context))
        self.report_notices(stave.set_tempo(round(self.tempo, 3), self.overwrite))


CLASSES = (
    NUDES_OT_add_frame,
    NUDES_OT_delete_frame,
    NUDES_OT_copy_frame,
    NUDES_OT_paste_frame,
    NUDES_OT_mirror_frame,
    NUDES_OT_write_pose,
    NUDES_OT_set_facing,
    NUDES_OT_place_sign,
    NUDES_OT_set_tempo,
)
