"""What the operators that edit a Benesh score share.

A *frame* of a Benesh score is one written position. It is not a frame of the scene.
"""

import math

from bpy.props import IntProperty
from bpy.types import Context

from ....api.editors.benesh import Stave, dances_benesh
from ....notation.benesh.edit.editor import ScoreText
from ....problems import UsageError
from ...context import scene_of
from ...selection import polled_figure, selected_source
from ..overwrite import RekeyOperator


class BeneshOperator(RekeyOperator):
    """Acts on the Benesh score that the selected figure dances."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a figure that dances a Benesh score, or begin a new score")
        return dances_benesh(selected_source(context))


class FrameOperator(BeneshOperator):
    """Changes the text at one frame of the score, and dances the result."""

    number: IntProperty(
        name="Score Frame",
        description="From 0, the starting position; if left out, the one nearest the playhead",
        min=0,
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def edit(self, text: ScoreText, context: Context) -> str:
        """Returns the whole text of the score as it is to be."""
        raise NotImplementedError

    def frame_to_show(self) -> int:
        """Returns the number of the frame that the playhead goes to afterwards."""
        return int(self.number)

    def run(self, context: Context) -> None:
        scene = scene_of(context)
        figure = polled_figure(context)
        stave = Stave.of(figure)
        text = stave.text()
        self.fill_in(number=stave.number_at(scene.frame_current))
        last = len(text.score.frames) - 1
        if self.number > last:
            raise UsageError(f"the score's frames run from 0 to {last}")
        edited = self.edit(text, context)
        played_to_its_end = stave.times[-1] <= scene.frame_end
        self.report_notices(stave.rewrite(edited, self.overwrite))
        rewritten = Stave.of(figure)
        scene.frame_set(round(rewritten.time_of(self.frame_to_show())))
        if played_to_its_end:
            scene.frame_end = max(scene.frame_end, math.ceil(rewritten.times[-1]))
