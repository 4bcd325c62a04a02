"""The Motion panel's operators: walking, reaching, falling and blending."""

import re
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
from ..blender.animation.generated_layers import Generated
from ..blender.sources.source import actions_of
from ..problems import UsageError
from .base import FigureOperator, active_part, selected_figure
from .generating import Generator, also_selected
from .handles import LIMBS
from .properties import named, object_property, part_property


def _action_property(name: str, description: str) -> Any:
    return StringProperty(
        name=name,
        description=description,
        search=lambda self, context, text: bpy.data.actions.keys(),
        options={"SKIP_SAVE"},
    )


class NUDES_OT_walk(Generator):
    """Walk straight ahead, or along a curve that is selected with the figure"""

    bl_idname, bl_label = "nudes.walk", "Walk"

    distance: FloatProperty(
        name="Distance",
        description="Metres straight ahead",
        default=3,
        min=0.001,
        soft_max=50,
        unit="LENGTH",
    )
    style: EnumProperty(
        name="Style",
        description="The way of going",
        items=[
            ("WALK", "Walk", "Heel first, with the arms swinging"),
            ("RUN", "Run", "With a flight between the steps"),
            ("TIPTOE", "Tiptoe", "Short steps on the balls of the feet"),
            ("MARCH", "March", "Knees high and arms straight"),
            ("SNEAK", "Sneak", "Slow and crouched, toes first"),
        ],
    )
    speed: FloatProperty(
        name="Speed",
        description="Metres a second; at 0, what suits the style and the legs",
        min=0,
        soft_max=5,
        unit="VELOCITY",
        options={"SKIP_SAVE"},
    )
    curve: object_property("Along", "A curve to follow from its start to its end", "CURVE")
    ground: object_property("Ground", "A mesh to walk over, in place of a level floor", "MESH")

    def suggest(self, context: Any) -> None:
        if not self.given("curve"):
            self.curve = also_selected(context, "CURVE")

    def draw(self, context: Any) -> None:
        self.draw_properties(
            "style", "curve", *["distance"] * (not self.curve), "speed", "ground", "frame"
        )

    def generate(self, context: Any, figure: Any) -> Generated:
        curve, ground = (
            named("object", n, context.scene.objects) for n in (self.curve, self.ground)
        )
        distance, speed = None if curve else self.distance, self.speed or None
        return api.walk(
            figure,
            distance,
            curve=curve,
            ground=ground,
            style=self.style,
            speed=speed,
            frame=self.frame,
        )


class NUDES_OT_reach(Generator):
    """Take a hand, a foot or the gaze to the 3D cursor, or to an object selected with the figure"""

    bl_idname, bl_label = "nudes.reach", "Reach"

    part: EnumProperty(
        name="With",
        description="What goes to the target",
        items=[*LIMBS, ("GAZE", "Gaze", "")],
        default="RHAND",
    )
    target: object_property("Object", "One to follow for as long as it has keys")
    point: FloatVectorProperty(
        name="Point",
        description="Where to reach; if left out, the 3D cursor",
        subtype="TRANSLATION",
        options={"SKIP_SAVE"},
    )
    length: IntProperty(
        name="Frames", description="How long it takes", default=20, min=1, soft_max=200
    )
    hold: IntProperty(
        name="Hold",
        description="Frames to stay there; at 0, as long as the object has keys",
        min=0,
        soft_max=500,
    )
    release: BoolProperty(
        name="Go Back", description="Go back at once, and not only when the figure next moves"
    )

    def suggest(self, context: Any) -> None:
        if not self.given("target", "point"):
            self.target = also_selected(context, "EMPTY", "MESH", "CAMERA", "LIGHT")
        self.point = self.given("point").get("point", context.scene.cursor.location)

    def draw(self, context: Any) -> None:
        self.draw_properties(
            "part", "target", *["point"] * (not self.target), "frame", "length", "hold", "release"
        )

    def generate(self, context: Any, figure: Any) -> Generated:
        target = named("object", self.target, context.scene.objects) or self.point[:]
        timing = {"frame": self.frame, "length": self.length, "hold": self.hold or None}
        return api.reach(figure, self.part, target, release=self.release, **timing)


class NUDES_OT_fall(Generator):
    """Let the figure, or one limb, go limp with the speed that it has"""

    bl_idname, bl_label = "nudes.fall", "Fall"

    part: part_property(
        "Limb", "The part that goes limp, with all that hangs on it; if none, the whole figure"
    )
    tone: FloatProperty(
        name="Muscle Tone",
        description="How hard the joints pull toward the animation",
        min=0,
        max=1,
        subtype="FACTOR",
    )
    push: FloatVectorProperty(
        name="Push",
        description="Speed added at the shoulders",
        min=-20,
        max=20,
        subtype="VELOCITY",
        unit="VELOCITY",
    )
    ground: object_property("Ground", "A mesh to fall on, besides the floor", "MESH")
    length: IntProperty(
        name="Frames",
        description="How long it lasts; at 0, until it is at rest",
        min=0,
        soft_max=500,
    )

    def draw(self, context: Any) -> None:
        self.draw_properties("part", "tone", "push", "ground", "frame", "length")

    def generate(self, context: Any, figure: Any) -> Generated:
        return api.fall(
            figure,
            frame=self.frame,
            part=self.part or None,
            tone=self.tone,
            push=self.push[:],
            ground=named("object", self.ground, context.scene.objects),
            length=self.length or None,
        )


class NUDES_OT_blend(Generator):
    """Join one action to the end of another, or layer it over some of the parts"""

    bl_idname, bl_label = "nudes.blend", "Blend"

    mode: EnumProperty(
        name="Mode",
        description="How the two go together",
        items=[
            ("JOIN", "Join", "The second goes on from where the first ends"),
            ("LAYER", "Layer", "The second moves some parts, and the first the rest"),
        ],
    )
    first: _action_property("First", "The action that comes first, or lies under")
    second: _action_property("Second", "The action that follows, or lies over")
    transition: IntProperty(
        name="Transition", description="Its length in frames", default=16, min=1, soft_max=100
    )
    parts: StringProperty(
        name="Parts",
        description="Their names, or arms, or legs; each takes all that hangs on it",
        options={"SKIP_SAVE"},
    )
    weight: FloatProperty(
        name="Weight",
        description="How fully the layer shows",
        default=1,
        min=0,
        max=1,
        subtype="FACTOR",
    )

    def suggest(self, context: Any) -> None:
        figure = selected_figure(context)
        latest = ["", "", *(action.name for action in actions_of(figure))]
        self.first, self.second = self.first or latest[-2], self.second or latest[-1]
        self.parts = self.parts or (figure.mode == "POSE" and active_part(figure)) or "arms"

    def draw(self, context: Any) -> None:
        self.draw_properties(
            "mode", "first", "second", "transition", *["parts", "weight"] * (self.mode == "LAYER")
        )

    def generate(self, context: Any, figure: Any) -> Generated:
        if not (self.first and self.second):
            raise UsageError("choose the two actions to blend")
        first, second = (
            named("action", name, bpy.data.actions) for name in (self.first, self.second)
        )
        parts = re.findall(r"[^\s,]+", self.parts) if self.mode == "LAYER" else None
        return api.blend(
            figure, first, second, transition=self.transition, parts=parts, weight=self.weight
        )


class NUDES_OT_floor_track(FigureOperator):
    """Draw the way that the figure goes over the floor, as a curve"""

    bl_idname, bl_label = "nudes.floor_track", "Draw Floor Track"

    def run(self, context: Any) -> None:
        api.add_floor_track(selected_figure(context))


CLASSES = (NUDES_OT_walk, NUDES_OT_reach, NUDES_OT_fall, NUDES_OT_blend, NUDES_OT_floor_track)
