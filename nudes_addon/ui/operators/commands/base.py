"""What all commands share: their frames and easing, and the part and joint that they move."""

import math

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context, UILayout, bpy_struct

from .... import api
from ....api.arguments import rig_of
from ....blender.rig.rig import Rig
from ....body.proportions import find_part
from ....body.rest import Rest
from ....notation.nudes.grammar import DISTRIBUTIONS, FORMS, KEYWORD_BY_PREFIX
from ....problems import NudesError, UsageError, quoted, suggestion
from ...context import scene_of
from ...properties.common import distribution_property, part_property
from ...properties.sidebar import sidebar_settings
from ...selection import active_part, polled_figure, polled_rig, selected_figure
from ..overwrite import RekeyOperator


def degrees_text(radians: float) -> str:
    """Writes an angle as a NUDES line has it. Adding zero turns "-0" into "0"."""
    return f"{round(math.degrees(radians), 4) + 0.0:g}"


class Command(RekeyOperator):
    """Adds lines such as "quadratic 1 13 flex llarm lelbow 90" to the figure's edits.

    A subclass gives the action, which is "flex llarm lelbow 90", and this class the timing.
    """

    frame_start: IntProperty(
        name="From Frame",
        description="The last frame before the movement; the present one if left out",
        options={"SKIP_SAVE"},
    )
    frame_end: IntProperty(
        name="To Frame", description="The frame in which it is complete", options={"SKIP_SAVE"}
    )
    distribution: distribution_property()

    def actions(self, rig: Rig, context: Context) -> list[str]:
        """Returns the NUDES lines to add, without their distribution and frames."""
        raise NotImplementedError

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        """Draws the subclass's own properties, over the timing."""

    def draw(self, context: Context) -> None:
        layout = self.draw_properties()
        if figure := selected_figure(context):
            try:
                self.draw_options(layout, rig_of(figure))
            except NudesError as error:
                layout.label(text=error.message, icon="ERROR")
        layout.separator()
        self.draw_properties("frame_start", "frame_end", "distribution")

    def run(self, context: Context) -> None:
        scene = scene_of(context)
        figure = polled_figure(context)
        settings = sidebar_settings(context)
        self.fill_in(frame_start=scene.frame_current, distribution=settings.distribution)
        self.fill_in(frame_end=self.frame_start + settings.length)
        if self.frame_end < self.frame_start:
            raise UsageError("the command must not end before it begins")
        lines = [self._with_timing(action) for action in self.actions(rig_of(figure), context)]
        self.report_notices(api.command(figure, "\n".join(lines), overwrite=self.overwrite))
        scene.frame_set(self.completed_frame())

    def completed_frame(self) -> int:
        """Returns the first frame that shows the whole of the movement."""
        return int(max(self.frame_end, self.frame_start + 1))

    def _with_timing(self, action: str) -> str:
        """Puts the distribution and frames before an action, unless it has or needs none."""
        words = action.lower().split()
        keyword = KEYWORD_BY_PREFIX.get(words[0])
        has_timing = keyword in DISTRIBUTIONS or (keyword == "call" and len(words) > 3)
        takes_no_timing = keyword and keyword not in FORMS
        if has_timing or takes_no_timing:
            return action
        # Speech goes at its own pace, and is not squeezed into the panel's frames.
        frame_end = self.frame_start if keyword == "say" else self.frame_end
        return f"{self.distribution.lower()} {self.frame_start} {frame_end} {action}"


class PartCommand(Command):
    """Acts on one part of the figure."""

    part: part_property("Part", "The part that moves; the active bone's if left out")

    def chosen_part(self, rig: Rig) -> int:
        name = self.part or active_part(rig.object)
        if not name:
            raise UsageError("select a bone of the figure, or name a part")
        return find_part(rig.rest, name)

    def run(self, context: Context) -> None:
        self.part = self.part or active_part(polled_figure(context))
        super().run(context)


def _joint_names(operator: bpy_struct, context: Context, typed: str) -> list[str]:
    return [joint.name for joint in polled_rig(context).rest.figure.joints]


class JointCommand(PartCommand):
    """Moves one side of a joint, and holds the other still."""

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
        """Returns the numbers of the part that moves and of the joint that it turns about."""
        rest = rig.rest
        part = self.chosen_part(rig)
        joint = _find_joint(rest, self.joint) if self.joint else rest.tree.joint[part]
        if joint < 0:
            raise UsageError(f"{rest.figure.parts[part]!r} hangs on no joint; name one, or spin it")
        if self.other_side:
            part = part_across(rest, part, joint)
        return part, joint

    def part_and_joint_names(self, rig: Rig) -> tuple[str, str]:
        part, joint = self.part_and_joint(rig)
        return rig.rest.figure.parts[part], rig.rest.figure.joints[joint].name

    def draw_joint(self, layout: UILayout) -> None:
        for name in ("part", "joint", "other_side"):
            layout.prop(self, name)


def part_across(rest: Rest, part: int, joint: int) -> int:
    """Returns whichever of the joint's two parts lies on the far side of it from `part`."""
    child = rest.tree.joint.index(joint)
    return rest.tree.parent[child] if child in rest.tree.lineage(part) else child


def _find_joint(rest: Rest, name: str) -> int:
    """Finds a joint by its name or, in a human figure, by its role."""
    numbers = {} if rest.roles.missing else dict(rest.roles.joints(rest.figure))
    # A name goes before a role, and the first joint of a name before any later one.
    for number, joint in reversed(list(enumerate(rest.figure.joints))):
        numbers[joint.name.lower()] = number
    if name.lower() not in numbers:
        raise UsageError(f"unknown joint {quoted(name)}{suggestion(name, numbers)}")
    return numbers[name.lower()]
