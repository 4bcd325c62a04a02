"""Operators that write a Benesh score's steps, turns, travel, phrasing and dancers."""

from typing import Any

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)

from ..api.editors.benesh import Stave
from ..blender.context import select_only, transaction
from ..notation.benesh.edit import phrases
from ..notation.benesh.edit.editor import ScoreText
from ..notation.benesh.model import DIRECTIONS
from . import settings
from .base import selected_figure
from .composing import FrameOperator


def _choice(name: str, description: str, *words: str) -> Any:
    items = [(word.upper().replace("-", "_"), word.replace("-", " ").title(), "") for word in words]
    return EnumProperty(name=name, description=description, items=items)


def _word(choice: str) -> str:
    return choice.lower().replace("_", "-")


def _turn_property(name: str, default: int) -> Any:
    return IntProperty(
        name=name,
        description="In eighths of a turn, to the right if positive; 0 for none",
        default=default,
        min=-64,
        max=64,
    )


def _turn_words(eighths: int) -> str:
    return f"{'left' if eighths < 0 else 'right'} {abs(eighths) / 8:g}"


def _location_property() -> Any:
    return FloatVectorProperty(
        name="Location",
        description="Metres from the centre: to stage right, and toward the audience",
        size=2,
        min=-500,
        max=500,
    )


class Asking(FrameOperator):
    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)


class NUDES_OT_set_move(Asking):
    """Write the step, slide or jump that lands in this frame"""

    bl_idname, bl_label = "nudes.set_move", "Step or Jump"

    kind: _choice("Kind", "How the dancer comes to this frame", "step", "slide", "jump", "none")
    foot: _choice("Foot", "The one that steps or slides", "right", "left")
    direction: _choice("Direction", "Against the facing", "as-travel", *DIRECTIONS, "place")
    length: FloatProperty(name="Length", description="In natural steps", default=1, min=0.05, max=4)

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        words = [_word(self.kind), *[_word(self.foot)] * (self.kind != "JUMP")]
        words += [_word(self.direction)] * (self.direction != "AS_TRAVEL")
        words += [f"{round(self.length, 2):g}"] * (self.length != 1)
        line = None if self.kind == "NONE" else " ".join(words)
        return text.with_line(self.number, "move", line), self.number


class NUDES_OT_set_turn(Asking):
    """Write the turn that ends in this frame"""

    bl_idname, bl_label = "nudes.set_turn", "Turn"

    eighths: _turn_property("Eighths", 8)

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        line = f"turn {_turn_words(self.eighths)}" if self.eighths else None
        return text.with_line(self.number, "turn", line), self.number


class NUDES_OT_set_travel(Asking):
    """Write the way that steps and jumps go from this frame on"""

    bl_idname, bl_label = "nudes.set_travel", "Travel"

    direction: _choice(
        "Direction",
        "None ends the travel, and Remove takes the sign away",
        *DIRECTIONS,
        "none",
        "remove",
    )
    curve: _turn_property("Curve", 0)

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        curve = f" curve {_turn_words(self.curve)}" * bool(self.curve and self.direction != "NONE")
        line = None if self.direction == "REMOVE" else f"travel {_word(self.direction)}{curve}"
        return text.with_line(self.number, "travel", line), self.number


class NUDES_OT_set_location(Asking):
    """Write where on the stage the dancer is in this frame"""

    bl_idname, bl_label = "nudes.set_location", "Location"

    location: _location_property()
    remove: BoolProperty(name="Remove", description="Take the sign away", options={"SKIP_SAVE"})

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        line = "location {:g} {:g}".format(*(round(each, 2) for each in self.location))
        return text.with_line(self.number, "location", None if self.remove else line), self.number


class NUDES_OT_set_movement_line(Asking):
    """Write a place that a hand or a foot goes by on its way to this frame"""

    bl_idname, bl_label = "nudes.set_movement_line", "Movement Line"

    sign: EnumProperty(
        name="Part",
        description="What goes that way",
        items=settings.SIGNS[:2] + settings.SIGNS[-2:],
    )
    depth: EnumProperty(
        name="Depth",
        description="On which side of the body",
        items=settings.DEPTHS,
        default="FRONT",
    )
    place: FloatVectorProperty(
        name="Place",
        description="Spaces to the right, and up",
        size=2,
        default=(0, 2.5),
        min=-9,
        max=9,
    )
    remove: BoolProperty(name="Remove", description="Take the line away", options={"SKIP_SAVE"})

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        keyword, (x, y) = f"{_word(self.sign)} via", (round(each, 2) for each in self.place)
        line = None if self.remove else f"{keyword} {_word(self.depth)} {x:g} {y:g}"
        return text.with_line(self.number, keyword, line), self.number


class NUDES_OT_set_legato(Asking):
    """Spread the movements from this frame on over the frames between their signs"""

    bl_idname, bl_label = "nudes.set_legato", "Legato"

    count: IntProperty(
        name="Frames", description="How many more it spans; 0 takes it away", default=4, min=0
    )

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        last = min(self.number + self.count, len(text.score.frames) - 1)
        return phrases.with_legato(text, self.number, last), self.number


class NUDES_OT_set_repeat(Asking):
    """Repeat the frames from this one on"""

    bl_idname, bl_label = "nudes.set_repeat", "Repeat"

    count: IntProperty(name="Frames", description="How many are repeated", default=4, min=1)
    times: IntProperty(
        name="Times",
        description="In all; 1 takes this frame's repeat away",
        default=2,
        min=1,
        max=1000,
    )
    mirror: BoolProperty(name="Other Side", description="Each time on the other side from the last")

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        if self.times == 1:
            return phrases.without_repeat(text, self.number), self.number
        last = min(self.number + self.count, len(text.score.frames)) - 1
        return phrases.with_repeat(text, self.number, last, self.times, self.mirror), self.number


class NUDES_OT_add_dancer(Asking):
    """Add a stave for another dancer, and a figure to dance it"""

    bl_idname, bl_label = "nudes.add_dancer", "Add Dancer"

    dancer: StringProperty(name="Name", description="Written by the stave", default="Partner")
    figure: _choice("Figure", "Who dances it", "man", "woman", "frog")
    location: _location_property()

    def edit(self, text: ScoreText, stave: Stave, context: Any) -> tuple[str, int]:
        x, z = self.given("location").get("location", (1.2 * len(stave.layers.source.dancers), 0))
        self.location = x, z = round(x, 2), round(z, 2)
        return phrases.with_dancer(text, self.dancer, _word(self.figure), (x, z)), self.number

    def run(self, context: Any) -> None:
        """The new dancer is selected, for what is written next is likely to be theirs."""
        super().run(context)
        added = Stave.of(selected_figure(context)).source.company()[-1].armature
        with transaction():
            select_only([added], added)


CLASSES = (
    *(NUDES_OT_set_move, NUDES_OT_set_turn, NUDES_OT_set_travel, NUDES_OT_set_location),
    *(NUDES_OT_set_movement_line, NUDES_OT_set_legato, NUDES_OT_set_repeat, NUDES_OT_add_dancer),
)
