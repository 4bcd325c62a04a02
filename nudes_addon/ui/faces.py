"""The Face panel: emotion, speech and gaze."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)

from .. import api
from ..blender.face.face_keys import Direction
from ..blender.face.face_meshes import meshes_of, owner_of
from ..blender.figures.face_cues import Cued, remove_cues
from ..blender.rig.rig import armature_of
from ..engine.face import presets
from ..engine.face.vocabulary import GAZES, expression_names
from ..problems import HandEditedError, NudesError
from .base import Rekeying
from .folders import user_folder
from .properties import named, object_property

_MOST_ROWS = 12
_ICONS = {"emote": "HEART", "say": "SPEAKER", "gaze": "HIDE_OFF"}


def selected_character(context: Any) -> Any:
    """The active one if it is selected, or else any that is."""
    objects = context.view_layer.objects
    chosen = (owner_of(o) for o in (objects.active, *objects.selected) if o and o.select_get())
    return next((each for each in chosen if armature_of(each) or meshes_of(each)), None)


class FaceOperator(Rekeying):
    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a human figure, or a character with ARKit's shape keys")
        return selected_character(context) is not None


class Cueing(FaceOperator):
    """Asks for its settings, and adds a cue."""

    frame: IntProperty(
        name="From Frame",
        description="Where it begins; if left out, the present frame",
        options={"SKIP_SAVE"},
    )
    overwrite: BoolProperty(
        name="Replace Hand Edits",
        description="Replace keys, or a head, that were edited by hand, if they are in the way",
        options={"SKIP_SAVE"},
    )

    def cue(self, context: Any, character: Any, **shared: Any) -> Cued:
        raise NotImplementedError

    def fill(self, context: Any) -> None:
        """What the caller has not."""
        self.frame = self.given("frame").get("frame", context.scene.frame_current)

    def invoke(self, context: Any, event: Any) -> Any:
        self.fill(context)
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Any) -> None:
        self.fill(context)
        try:
            made = self.cue(
                context, selected_character(context), frame=self.frame, overwrite=self.overwrite
            )
        except HandEditedError as error:
            raise NudesError(f"{error}; turn on Replace Hand Edits to go on") from None
        self.report({"INFO"}, "Frames {:.0f} to {:.0f}".format(*made.frames))
        self.report_notices(made.notices)


def _frames(name: str, description: str, default: int) -> Any:
    return IntProperty(name=name, description=description, default=default, min=0, soft_max=200)


class NUDES_OT_emote(Cueing):
    """Have an expression come, stay and go"""

    bl_idname, bl_label = "nudes.emote", "Emote"

    expression: StringProperty(
        name="Expression",
        description="A bundled preset, or one of your own",
        default="joy",
        search=lambda self, context, text: expression_names(),
    )
    intensity: FloatProperty(
        name="Intensity",
        description="How strongly it shows",
        default=1,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    attack: _frames("Attack", "Frames that it takes to come", 6)
    hold: _frames("Hold", "Frames that it stays", 24)
    release: _frames("Release", "Frames that it takes to go", 10)

    def draw(self, context: Any) -> None:
        self.draw_properties(
            "expression", "intensity", "frame", "attack", "hold", "release", "overwrite"
        )

    def cue(self, context: Any, character: Any, **shared: Any) -> Cued:
        timing = {"attack": self.attack, "hold": self.hold, "release": self.release}
        return api.emote(character, self.expression, self.intensity, **timing, **shared)


class NUDES_OT_say(Cueing):
    """Mouth an English sentence, or the shapes in a Rhubarb Lip Sync table"""

    bl_idname, bl_label = "nudes.say", "Say"

    text: StringProperty(name="Text", description="What to say", options={"SKIP_SAVE"})
    filepath: StringProperty(
        name="Or Table",
        description="The path of a Rhubarb Lip Sync table, in place of a text",
        options={"SKIP_SAVE"},
    )
    length: _frames("Frames", "How long it takes; at 0, as long as its own pace needs", 0)

    def draw(self, context: Any) -> None:
        self.draw_properties("text", "filepath", "frame", "length", "overwrite")

    def cue(self, context: Any, character: Any, **shared: Any) -> Cued:
        table = bpy.path.abspath(self.filepath) if self.filepath else None
        text, length = self.text or None, self.length or None
        return api.say(character, text, table=table, length=length, **shared)


class NUDES_OT_gaze(Cueing):
    """Turn the eyes in a direction, to a point, or to an object selected with the character"""

    bl_idname, bl_label = "nudes.gaze", "Gaze"

    direction: EnumProperty(
        name="Toward",
        description="Where to look, if not at an object",
        items=[
            *((way.upper(), way.title(), "As the face itself sees it") for way in GAZES),
            ("POINT", "Point", "A place in the scene"),
        ],
        default="POINT",
        options={"SKIP_SAVE"},
    )
    target: object_property("Object", "One to follow; of a character, its eyes")
    point: FloatVectorProperty(
        name="Point",
        description="Where to look; if left out, the 3D cursor",
        subtype="TRANSLATION",
        options={"SKIP_SAVE"},
    )
    length: _frames("Frames", "How long the eyes take to turn", 3)

    def fill(self, context: Any) -> None:
        super().fill(context)
        if not self.given("direction", "target", "point"):
            selected, character = context.view_layer.objects.selected, selected_character(context)
            self.target = next((o.name for o in selected if owner_of(o) != character), "")
        self.point = self.given("point").get("point", context.scene.cursor.location)

    def draw(self, context: Any) -> None:
        others = [] if self.target else ["direction", *["point"] * (self.direction == "POINT")]
        self.draw_properties("target", *others, "frame", "length", "overwrite")

    def cue(self, context: Any, character: Any, **shared: Any) -> Cued:
        way = self.point[:] if self.direction == "POINT" else self.direction
        target = named("object", self.target, context.scene.objects) or way
        return api.gaze(character, target, length=self.length, **shared)


class NUDES_OT_clear_face(FaceOperator):
    """Remove what Emote, Say and Gaze have added. The cues of a score stay"""

    bl_idname, bl_label = "nudes.clear_face", "Clear Cues"

    number: IntProperty(
        name="Cue",
        description="The one to remove, counted from 0; at -1, all",
        default=-1,
        min=-1,
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def run(self, context: Any) -> None:
        remove_cues(
            selected_character(context), None if self.number < 0 else [self.number], self.overwrite
        )


class NUDES_OT_set_blinking(FaceOperator):
    """Key the face again by all its cues, with or without a blink every few seconds"""

    bl_idname, bl_label = "nudes.set_blinking", "Blinks"

    automatic: BoolProperty(name="Automatic", description="Blink now and then", default=True)

    def run(self, context: Any) -> None:
        api.set_blinking(selected_character(context), self.automatic, overwrite=self.overwrite)


class NUDES_PT_face(bpy.types.Panel):
    bl_label = "Face"
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "NUDES"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def register(cls) -> None:
        presets.USER_FOLDERS.update({kind: user_folder(kind) for kind in presets.SUFFIXES})

    @classmethod
    def unregister(cls) -> None:
        presets.USER_FOLDERS.clear()

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for names in (("emote", "say", "gaze"), ("show_face_preset", "save_face_preset")):
            row = layout.row(align=True)
            for name in names:
                row.operator(f"nudes.{name}")
        if character := selected_character(context):
            try:
                _draw_cues(layout, Direction.of(character), context.scene.frame_current)
            except NudesError as error:
                layout.label(text=str(error), icon="ERROR")


def _draw_cues(layout: Any, direction: Direction, frame: int) -> None:
    """Those that are nearest to the frame."""
    row, blinks = layout.row(align=True), direction.blinks
    row.operator("nudes.set_blinking", depress=blinks).automatic = not blinks
    row.operator("nudes.set_blinking", text="Update").automatic = blinks
    row.operator("nudes.clear_face", text="Clear")
    nearest = sorted(enumerate(direction.cues), key=lambda pair: abs(pair[1]["first"] - frame))
    column = layout.column(align=True)
    for number, cue in sorted(nearest[:_MOST_ROWS], key=lambda pair: pair[1]["first"]):
        row = column.row()
        text = f"{cue['first']:.0f}  {cue['word'][:60]}"
        row.label(text=text, icon=_ICONS[cue["kind"]], translate=False)
        row.operator("nudes.clear_face", text="", icon="X", emboss=False).number = number


CLASSES = (
    *(NUDES_OT_emote, NUDES_OT_say, NUDES_OT_gaze, NUDES_OT_clear_face, NUDES_OT_set_blinking),
    NUDES_PT_face,
)
