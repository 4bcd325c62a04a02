"""Operators that write a Benesh score's steps, turns, travel, phrasing and dancers."""

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Context, Event

from ....api.editors.benesh import Stave
from ....blender.context import select_only, transaction
from ....notation.benesh.edit import phrases
from ....notation.benesh.edit.editor import ScoreText
from ....notation.benesh.model import DIRECTIONS
from ...context import Status
from ...properties.common import Property
from ...properties.signs import benesh_depth_property, benesh_sign_items, enum_items, identifier_of
from ...selection import polled_figure
from .benesh_base import FrameOperator

_DANCER_SPACING = 1.2  # metres across the stage from one new dancer to the next


def _choice_property(name: str, description: str, *words: str) -> Property:
    items = enum_items(map(identifier_of, words), "")
    return EnumProperty(name=name, description=description, items=items)


def _word(identifier: str) -> str:
    """Spells a choice as the score does: "BACK_LEFT" is "back-left"."""
    return identifier.lower().replace("_", "-")


def _turn_property(name: str, default: int) -> Property:
    return IntProperty(
        name=name,
        description="In eighths of a turn, to the right if positive; 0 for none",
        default=default,
        min=-64,
        max=64,
    )


def _turn_words(eighths: int) -> str:
    side = "left" if eighths < 0 else "right"
    return f"{side} {abs(eighths) / 8:g}"


def _number_words(*numbers: float) -> str:
    return " ".join(f"{round(each, 2):g}" for each in numbers)


def _location_property() -> Property:
    return FloatVectorProperty(
        name="Location",
        description="Metres from the centre: to stage right, and toward the audience",
        size=2,
        min=-500,
        max=500,
    )


class FrameDialog(FrameOperator):
    """Asks for its properties before it changes the frame."""

    def invoke(self, context: Context, event: Event) -> Status:
        return self.open_dialog(context)


class NUDES_OT_set_move(FrameDialog):
    """Write the step, slide or jump that lands in this frame"""

    bl_idname = "nudes.set_move"
    bl_label = "Step or Jump"

    kind: _choice_property(
        "Kind", "How the dancer comes to this frame", "step", "slide", "jump", "none"
    )
    foot: _choice_property("Foot", "The one that steps or slides", "right", "left")
    direction: _choice_property(
        "Direction", "Against the facing", "as-travel", *DIRECTIONS, "place"
    )
    length: FloatProperty(name="Length", description="In natural steps", default=1, min=0.05, max=4)

    def edit(self, text: ScoreText, context: Context) -> str:
        if self.kind == "NONE":
            return text.with_line(self.number, "move", None)
        words = [_word(self.kind)]
        if self.kind != "JUMP":
            words.append(_word(self.foot))
        if self.direction != "AS_TRAVEL":
            words.append(_word(self.direction))
        if self.length != 1:
            words.append(_number_words(self.length))
        return text.with_line(self.number, "move", " ".join(words))


class NUDES_OT_set_turn(FrameDialog):
    """Write the turn that ends in this frame"""

    bl_idname = "nudes.set_turn"
    bl_label = "Turn"

    eighths: _turn_property("Eighths", 8)

    def edit(self, text: ScoreText, context: Context) -> str:
        line = f"turn {_turn_words(self.eighths)}" if self.eighths else None
        return text.with_line(self.number, "turn", line)


class NUDES_OT_set_travel(FrameDialog):
    """Write the way that steps and jumps go from this frame on"""

    bl_idname = "nudes.set_travel"
    bl_label = "Travel"

    direction: _choice_property(
        "Direction",
        "None ends the travel, and Remove takes the sign away",
        *DIRECTIONS,
        "none",
        "remove",
    )
    curve: _turn_property("Curve", 0)

    def edit(self, text: ScoreText, context: Context) -> str:
        if self.direction == "REMOVE":
            return text.with_line(self.number, "travel", None)
        line = f"travel {_word(self.direction)}"
        if self.curve and self.direction != "NONE":
            line += f" curve {_turn_words(self.curve)}"
        return text.with_line(self.number, "travel", line)


class NUDES_OT_set_location(FrameDialog):
    """Write where on the stage the dancer is in this frame"""

    bl_idname = "nudes.set_location"
    bl_label = "Location"

    location: _location_property()
    remove: BoolProperty(name="Remove", description="Take the sign away", options={"SKIP_SAVE"})

    def edit(self, text: ScoreText, context: Context) -> str:
        line = None if self.remove else f"location {_number_words(*self.location)}"
        return text.with_line(self.number, "location", line)


class NUDES_OT_set_movement_line(FrameDialog):
    """Write a place that a hand or a foot goes by on its way to this frame"""

    bl_idname = "nudes.set_movement_line"
    bl_label = "Movement Line"

    sign: EnumProperty(
        name="Part", description="What goes that way", items=benesh_sign_items("hand", "foot")
    )
    depth: benesh_depth_property("On which side of the body", "FRONT")
    place: FloatVectorProperty(
        name="Place",
        description="Spaces to the right, and up",
        size=2,
        default=(0, 2.5),
        min=-9,
        max=9,
    )
    remove: BoolProperty(name="Remove", description="Take the line away", options={"SKIP_SAVE"})

    def edit(self, text: ScoreText, context: Context) -> str:
        keyword = f"{_word(self.sign)} via"
        line = f"{keyword} {_word(self.depth)} {_number_words(*self.place)}"
        return text.with_line(self.number, keyword, None if self.remove else line)


class NUDES_OT_set_legato(FrameDialog):
    """Spread the movements from this frame on over the frames between their signs"""

    bl_idname = "nudes.set_legato"
    bl_label = "Legato"

    count: IntProperty(
        name="Frames", description="How many more it spans; 0 takes it away", default=4, min=0
    )

    def edit(self, text: ScoreText, context: Context) -> str:
        last = min(self.number + self.count, len(text.score.frames) - 1)
        return phrases.with_legato(text, self.number, last)


class NUDES_OT_set_repeat(FrameDialog):
    """Repeat the frames from this one on"""

    bl_idname = "nudes.set_repeat"
    bl_label = "Repeat"

    count: IntProperty(name="Frames", description="How many are repeated", default=4, min=1)
    times: IntProperty(
        name="Times",
        description="In all; 1 takes this frame's repeat away",
        default=2,
        min=1,
        max=1000,
    )
    mirror: BoolProperty(name="Other Side", description="Each time on the other side from the last")

    def edit(self, text: ScoreText, context: Context) -> str:
        if self.times == 1:
            return phrases.without_repeat(text, self.number)
        last = min(self.number + self.count, len(text.score.frames)) - 1
        return phrases.with_repeat(text, self.number, last, self.times, self.mirror)


class NUDES_OT_add_dancer(FrameDialog):
    """Add a stave for another dancer, and a figure to dance it"""

    bl_idname = "nudes.add_dancer"
    bl_label = "Add Dancer"

    dancer: StringProperty(name="Name", description="Written by the stave", default="Partner")
    figure: _choice_property("Figure", "Who dances it", "man", "woman", "frog")
    location: _location_property()

    def edit(self, text: ScoreText, context: Context) -> str:
        dancers = Stave.of(polled_figure(context)).layers.source.dancers
        beside_the_others = (_DANCER_SPACING * len(dancers), 0)
        across, forward = self.location if self.is_given("location") else beside_the_others
        location = round(across, 2), round(forward, 2)
        self.location = location
        return phrases.with_dancer(text, self.dancer, _word(self.figure), location)

    def run(self, context: Context) -> None:
        super().run(context)
        # The new dancer is selected, for what is written next is likely to be theirs.
        added = Stave.of(polled_figure(context)).source.company()[-1].armature
        with transaction():
            select_only([added], added)


CLASSES = (
    NUDES_OT_set_move,
    NUDES_OT_set_turn,
    NUDES_OT_set_travel,
    NUDES_OT_set_location,
    NUDES_OT_set_movement_line,
    NUDES_OT_set_legato,
    NUDES_OT_set_repeat,
    NUDES_OT_add_dancer,
)
