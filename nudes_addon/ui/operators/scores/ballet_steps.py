"""The operator that puts a step into a ballet exercise."""

import math

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context, OperatorProperties

from ....api.editors.ballet import Words, dances_ballet, insert_step
from ...context import scene_of
from ...properties.sidebar import sidebar_settings
from ...selection import polled_figure, selected_source
from ..overwrite import RekeyOperator

_FRAME_ROUNDING = 0.04  # A step that ends this near to a whole frame ends on it.


class NUDES_OT_insert_step(RekeyOperator):
    """Put a step into the exercise, and dance it again"""

    bl_idname = "nudes.insert_step"
    bl_label = "Insert Step"

    words: StringProperty(
        name="Words",
        description="The step, with any modifiers, such as: 2 glissades dessus",
        options={"SKIP_SAVE"},
    )
    at_end: BoolProperty(
        name="At End",
        description="Put it after all the others, and not after the marked step",
        options={"SKIP_SAVE"},
    )
    frame: IntProperty(
        name="Frame",
        description="It follows the step at this frame; the playhead's if left out",
        options={"SKIP_SAVE"},
    )
    about: StringProperty(description="The button's tooltip", options={"SKIP_SAVE", "HIDDEN"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a figure that dances a ballet exercise")
        return dances_ballet(selected_source(context))

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        # Blender ends a tooltip with a full stop itself.
        return str(properties.about.removesuffix(".") or cls.__doc__)

    def run(self, context: Context) -> None:
        scene = scene_of(context)
        figure = polled_figure(context)
        at_end = sidebar_settings(context).step_place == "END"
        self.fill_in(frame=scene.frame_current, at_end=at_end and not self.is_given("frame"))
        frame = None if self.at_end else self.frame
        end, notices = insert_step(figure, self.words, frame, self.overwrite)
        self.report_notices(notices)
        last = max((call.end for call in Words.of(figure).calls), default=0)
        scene.frame_end = max(scene.frame_end, math.ceil(last))
        # The new step is then the marked one, so that the next follows it.
        scene.frame_set(scene.frame_current if end is None else math.floor(end + _FRAME_ROUNDING))


CLASSES = (NUDES_OT_insert_step,)
