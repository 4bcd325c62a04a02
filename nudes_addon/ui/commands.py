"""What all the commands share: each makes NUDES lines, and adds them to the figure's edits."""

import math
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from .. import api
from ..api.arguments import rig_of
from ..blender.rig.rig import Rig
from ..body.hand_shapes import HAND_SHAPES
from ..body.proportions import find_part
from ..notation.nudes.grammar import DISTRIBUTIONS, FORMS, KEYWORD_BY_PREFIX
from ..notation.text.cue_words import written_words
from ..problems import UsageError, quoted, suggestion
from .base import Rekeying, active_part, selected_figure
from .properties import distribution_property, part_property


def degrees(radians: float) -> str:
    return f"{round(math.degrees(radians), 4) + 0.0:g}"


class Command(Rekeying):
    frame_start: IntProperty(
        name="From Frame",
        description="The last frame before the movement; the present one if left out",
        options={"SKIP_SAVE"},
    )
    frame_end: IntProperty(
        name="To Frame", description="The frame in which it is complete", options={"SKIP_SAVE"}
    )
    distribution: distribution_property()

    def actions(self, rig: Rig, context: Any) -> list[str]:
        """Without a distribution and frames."""
        raise NotImplementedError

    def draw_own(self, layout: Any, rig: Rig) -> None:
        raise NotImplementedError

    def draw(self, context: Any) -> None:
        layout = self.draw_properties()
        if figure := selected_figure(context):
            try:
                self.draw_own(layout, rig_of(figure))
            except api.NudesError as error:
                layout.label(text=error.message, icon="ERROR")
        layout.separator()
        self.draw_properties("frame_start", "frame_end", "distribution")

    def run(self, context: Any) -> None:
        scene, figure = context.scene, selected_figure(context)
        given = self.given("frame_start", "frame_end", "distribution")
        self.frame_start = given.get("frame_start", scene.frame_current)
        self.frame_end = given.get("frame_end", self.frame_start + scene.nudes.length)
        self.distribution = given.get("distribution", scene.nudes.distribution)
        if self.frame_end < self.frame_start:
            raise UsageError("the command must not end before it begins")
        span = f"{self.distribution.lower()} {self.frame_start} {self.frame_end}"
        lines = [_timed(action, span) for action in self.actions(rig_of(figure), context)]
        self.report_notices(api.command(figure, "\n".join(lines), overwrite=self.overwrite))
        scene.frame_set(max(self.frame_end, self.frame_start + 1))


def _timed(action: str, span: str) -> str:
    """A typed line may have its own distribution and frames."""
    words = action.lower().split()
    keyword = KEYWORD_BY_PREFIX.get(words[0])
    if keyword == "say":  # at its own pace, and not squeezed into the panel's frames
        span = "{0} {1} {1}".format(*span.split())
    is_timed = keyword in DISTRIBUTIONS or (keyword == "call" and len(words) > 3)
    return action if is_timed or (keyword and keyword not in FORMS) else f"{span} {action}"


class PartCommand(Command):
    part: part_property("Part", "The part that moves; the active bone's if left out")

    def moving_part(self, rig: Rig) -> int:
        if not (name := self.part or active_part(rig.object)):
            raise UsageError("select a bone of the figure, or name a part")
        return find_part(rig.rest, name)

    def run(self, context: Any) -> None:
        self.part = self.part or active_part(selected_figure(context))
        super().run(context)


def _joint_names(operator: Any, context: Any, text: str) -> list[str]:
    return [joint.name for joint in rig_of(selected_figure(context)).rest.figure.joints]


class JointCommand(PartCommand):
    joint: StringProperty(
        name="Joint",
        description="Where it bends; if left out, the joint that the part hangs on",
        search=_joint_names,
        options={"SKIP_SAVE"},
    )
    other_side: BoolProperty(
        name="Move the Other Side",
        description="Hold the part still, and move the rest of the body about the joint",
        options={"SKIP_SAVE"},
    )

    def part_and_joint(self, rig: Rig) -> tuple[int, int]:
        rest, part = rig.rest, self.moving_part(rig)
        numbers = {} if rest.roles.missing else rest.roles.joints(rest.figure)
        numbers |= {
            joint.name.lower(): n for n, joint in reversed(list(enumerate(rest.figure.joints)))
        }
        joint = numbers.get(self.joint.lower()) if self.joint else rest.tree.joint[part]
        if joint is None:
            raise UsageError(f"unknown joint {quoted(self.joint)}{suggestion(self.joint, numbers)}")
        if joint < 0:
            raise UsageError(f"{rest.figure.parts[part]!r} hangs on no joint; name one, or spin it")
        if self.other_side:
            part = self.still_part(rig, part, joint)
        return part, joint

    def still_part(self, rig: Rig, part: int, joint: int) -> int:
        """At the joint's other end."""
        tree = rig.rest.tree
        child = tree.joint.index(joint)
        return tree.parent[child] if child in tree.lineage(part) else child

    def names(self, rig: Rig) -> str:
        part, joint = self.part_and_joint(rig)
        return f"{rig.rest.figure.parts[part]} {rig.rest.figure.joints[joint].name}"

    def draw_joint(self, layout: Any) -> None:
        for name in ("part", "joint", "other_side"):
            layout.prop(self, name)


class NUDES_OT_command(Command):
    """Run a typed NUDES line. Without a distribution and frames, it takes the panel's"""

    bl_idname, bl_label = "nudes.command", "NUDES Line"

    line: StringProperty(name="Line", description="As in a script", options={"SKIP_SAVE"})

    def actions(self, rig: Rig, context: Any) -> list[str]:
        self.line = self.line or context.scene.nudes.line
        if not self.line.partition("*")[0].strip():
            raise UsageError("type a line, such as: flex llarm lelbow 90")
        return [self.line.strip()]

    def run(self, context: Any) -> None:
        super().run(context)
        context.scene.nudes.line = ""

    def draw_own(self, layout: Any, rig: Rig) -> None:
        layout.prop(self, "line")


class NUDES_OT_hand_shape(Command):
    """Bring the fingers to a named shape, where they stay"""

    bl_idname, bl_label = "nudes.hand_shape", "Hand Shape"

    shape: EnumProperty(
        name="Shape",
        description="What the fingers do",
        items=[(name.upper(), name.title(), f"The {name} hand") for name in HAND_SHAPES],
    )
    side: EnumProperty(
        name="Side",
        description="Which hand",
        items=[
            ("LEFT", "Left", "The figure's left hand"),
            ("RIGHT", "Right", "The figure's right hand"),
            ("BOTH", "Both", "Both hands"),
        ],
        default="BOTH",
    )
    amount: FloatProperty(
        name="Amount",
        description="How far from relaxed toward the shape",
        default=1,
        min=0,
        max=1,
        subtype="FACTOR",
        options={"SKIP_SAVE"},
    )

    def actions(self, rig: Rig, context: Any) -> list[str]:
        rest, words = rig.rest, written_words("shape", self.shape.lower(), self.amount)
        if rest.roles.missing:
            raise UsageError(f"only a human figure has fingers, and {rig.object.name!r} is not one")
        sides = "lr" if self.side == "BOTH" else self.side[0].lower()
        return [f"shape {rest.figure.parts[rest.roles.parts[f'{s}hand']]} {words}" for s in sides]

    def draw_own(self, layout: Any, rig: Rig) -> None:
        layout.prop(self, "shape")
        layout.row().prop(self, "side", expand=True)
        layout.prop(self, "amount")


CLASSES = (NUDES_OT_command, NUDES_OT_hand_shape)
