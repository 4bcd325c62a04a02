"""Operators that add and remove a face's cues: emotion, speech, gaze and blinks."""

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Context, Event, Object

from .... import api
from ....blender.face.face_meshes import owner_of
from ....blender.figures.face_cues import Cued, remove_cues
from ....engine.face.vocabulary import GAZES, expression_names
from ....problems import HandEditedError, NudesError
from ...context import Status, scene_of
from ...properties.common import Property, object_named, object_property
from ...selection import polled_character, selected_character, selected_objects
from ..overwrite import RekeyOperator


class FaceOperator(RekeyOperator):
    """Acts on the face of the selected figure or character."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a human figure, or a character with ARKit's shape keys")
        return selected_character(context) is not None


class CueOperator(FaceOperator):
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

    def add_cue(self, context: Context, character: Object) -> Cued:
        raise NotImplementedError

    def fill_defaults(self, context: Context) -> None:
        """Sets the properties that the caller left out, from the playhead and the selection."""
        self.fill_in(frame=scene_of(context).frame_current)

    def invoke(self, context: Context, event: Event) -> Status:
        self.fill_defaults(context)
        return self.open_dialog(context)

    def run(self, context: Context) -> None:
        self.fill_defaults(context)
        try:
            cued = self.add_cue(context, polled_character(context))
        except HandEditedError as error:
            raise NudesError(f"{error}; turn on Replace Hand Edits to go on") from None
        first, last = cued.frames
        self.report({"INFO"}, f"Frames {first:.0f} to {last:.0f}")
        self.report_notices(cued.notices)


def _frames_property(name: str, description: str, default: int) -> Property:
    return IntProperty(name=name, description=description, default=default, min=0, soft_max=200)


class NUDES_OT_emote(CueOperator):
    """Have an expression come, stay and go"""

    bl_idname = "nudes.emote"
    bl_label = "Emote"

    expression: StringProperty(
        name="Expression",
        description="A bundled preset, or one of your own",
        default="joy",
        search=lambda self, context, typed: expression_names(),
    )
    intensity: FloatProperty(
        name="Intensity",
        description="How strongly it shows",
        default=1,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    attack: _frames_property("Attack", "Frames that it takes to come", 6)
    hold: _frames_property("Hold", "Frames that it stays", 24)
    release: _frames_property("Release", "Frames that it takes to go", 10)

    def draw(self, context: Context) -> None:
        self.draw_properties("expression", "intensity")
        self.draw_properties("frame", "attack", "hold", "release", "overwrite")

    def add_cue(self, context: Context, character: Object) -> Cued:
        return api.emote(
            character,
            self.expression,
            self.intensity,
            frame=self.frame,
            attack=self.attack,
            hold=self.hold,
            release=self.release,
            overwrite=self.overwrite,
        )


class NUDES_OT_say(CueOperator):
    """Mouth an English sentence, or the shapes in a Rhubarb Lip Sync table"""

    bl_idname = "nudes.say"
    bl_label = "Say"

    text: StringProperty(name="Text", description="What to say", options={"SKIP_SAVE"})
    filepath: StringProperty(
        name="Or Table",
        description="The path of a Rhubarb Lip Sync table, in place of a text",
        options={"SKIP_SAVE"},
    )
    length: _frames_property("Frames", "How long it takes; at 0, as long as its own pace needs", 0)

    def draw(self, context: Context) -> None:
        self.draw_properties("text", "filepath", "frame", "length", "overwrite")

    def add_cue(self, context: Context, character: Object) -> Cued:
        return api.say(
            character,
            self.text or None,
            table=bpy.path.abspath(self.filepath) if self.filepath else None,
            frame=self.frame,
            length=self.length or None,
            overwrite=self.overwrite,
        )


class NUDES_OT_gaze(CueOperator):
    """Turn the eyes in a direction, to a point, or to an object selected with the character"""

    bl_idname = "nudes.gaze"
    bl_label = "Gaze"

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
    length: _frames_property("Frames", "How long the eyes take to turn", 3)

    def fill_defaults(self, context: Context) -> None:
        super().fill_defaults(context)
        if not self.given("direction", "target", "point"):
            character = selected_character(context)
            others = (each for each in selected_objects(context) if owner_of(each) != character)
            self.target = next((each.name for each in others), "")
        self.fill_in(point=scene_of(context).cursor.location)

    def draw(self, context: Context) -> None:
        self.draw_properties("target")
        if not self.target:
            self.draw_properties("direction")
            if self.direction == "POINT":
                self.draw_properties("point")
        self.draw_properties("frame", "length", "overwrite")

    def add_cue(self, context: Context, character: Object) -> Cued:
        way = self.point[:] if self.direction == "POINT" else self.direction
        target = object_named(context, self.target) or way
        return api.gaze(
            character, target, frame=self.frame, length=self.length, overwrite=self.overwrite
        )


class NUDES_OT_clear_face(FaceOperator):
    """Remove what Emote, Say and Gaze have added. The cues of a score stay"""

    bl_idname = "nudes.clear_face"
    bl_label = "Clear Cues"

    number: IntProperty(
        name="Cue",
        description="The one to remove, counted from 0; at -1, all",
        default=-1,
        min=-1,
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def run(self, context: Context) -> None:
        numbers = None if self.number < 0 else [self.number]
        remove_cues(polled_character(context), numbers, self.overwrite)


class NUDES_OT_set_blinking(FaceOperator):
    """Key the face again by all its cues, with or without a blink every few seconds"""

    bl_idname = "nudes.set_blinking"
    bl_label = "Blinks"

    automatic: BoolProperty(name="Automatic", description="Blink now and then", default=True)

    def run(self, context: Context) -> None:
        api.set_blinking(polled_character(context), self.automatic, overwrite=self.overwrite)


CLASSES = (NUDES_OT_emote, NUDES_OT_say, NUDES_OT_gaze, NUDES_OT_clear_face, NUDES_OT_set_blinking)
