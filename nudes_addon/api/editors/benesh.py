"""Writing a figure's Benesh score frame by frame. The sidebar calls these; they are not public."""

from bisect import bisect_right
from dataclasses import dataclass, replace

import bpy
import numpy as np

from ...blender.reload.update import present_layers
from ...blender.sources.source import Source
from ...motion.tracks import placed, stacked
from ...notation.benesh.edit.editor import ScoreText
from ...notation.benesh.model import Position
from ...notation.benesh.perform import DancedStave, stave_times
from ...notation.benesh.write.pose_signs import notated
from ...notation.sources.edited_motion import Layers
from ...notation.sources.retime import rescaled
from ...problems import Notice, UsageError
from ..arguments import rig_of
from ..scene.reload import rewrite_source, source_of


def dances_benesh(source: Source | None) -> bool:
    return source is not None and source.suffix == ".ben"


@dataclass(frozen=True, eq=False)
class Stave:
    """A figure's score, as its keys show it. Frames go by their numbers in the whole text."""

    source: Source
    layers: Layers

    @classmethod
    def of(cls, figure: bpy.types.Object | None, only_looking: bool = False) -> "Stave":
        """Returns the figure's stave. Pass `only_looking` from a callback that draws, where
        Blender's data may not be changed.
        """
        source = source_of(figure)
        if not dances_benesh(source):
            raise UsageError(f"{source.armature.name!r} dances a script, and not a Benesh score")
        return cls(source, present_layers(source, not only_looking))

    @property
    def first(self) -> int:
        first, own = int(self.layers.recipe.options.get("first", 0)), self.workings.score
        if not (first and own.number):
            return first
        return sum(frame.beat <= own.frames[0].beat for frame in self.text().score.frames) - 1

    @property
    def times(self) -> list[float]:
        return stave_times(self.layers.source, self.workings)

    @property
    def workings(self) -> DancedStave:
        """Of this figure's own stave."""
        plans: list[DancedStave] = self.layers.source.workings
        number = self.layers.stave_of(rig_of(self.source.armature).rest) if plans[1:] else 0
        return plans[min(number, len(plans) - 1)]

    def number_at(self, frame: float) -> int:
        """Of the frame that is nearest to this one of the scene."""
        times = self.times
        after = min(bisect_right(times, frame), len(times) - 1)
        return self.first + min((max(after - 1, 0), after), key=lambda n: abs(times[n] - frame))

    def time_of(self, number: int) -> float:
        return self.times[min(max(number - self.first, 0), len(self.times) - 1)]

    def text(self) -> ScoreText:
        """As it now stands in Blender, which may be ahead of the keys."""
        text, recipe = self.source.text.as_string(), self.layers.recipe
        if text == recipe.text and not recipe.options.keys() & {"first", "length", "dance_style"}:
            return ScoreText(text, self.workings.score, recipe.folder())
        return ScoreText.of(text, recipe.path, self.workings.score.number, recipe.folder())

    def rewrite(self, text: str, overwrite: bool = False) -> list[Notice]:
        recipe = replace(self.layers.recipe, text=text)
        return rewrite_source(self.source, recipe, overwrite)

    @property
    def tempo(self) -> float:
        """At its start, as it is danced."""
        written = self.workings.score.frames[0].tempo
        return written * self.layers.recipe.settings([]).pace(written)

    def set_tempo(self, tempo: float, overwrite: bool = False) -> list[Notice]:
        """The edits stay on their beats."""
        recipe = self.layers.recipe
        options = {n: v for n, v in recipe.options.items() if n not in ("tempo", "frames_per_beat")}
        edits = rescaled(
            self.source.edits.as_string(), recipe.start, recipe.start, self.tempo / tempo
        )
        recipe = replace(recipe, text=self.text().with_tempo(tempo), options=options)
        return rewrite_source(self.source, recipe, overwrite, edits)

    def posed(self, number: int, frame: float) -> Position:
        """The figure as it is now posed, in that frame of the scene, as the signs for this one."""
        rig, workings = rig_of(self.source.armature), self.workings
        own = self.layers.of_figure(
            [each.figure.parts for each in self.layers.rests].index(rig.rest.figure.parts)
        )
        every = stacked(self.layers.tracks[own], np.array([frame]))
        danced = placed(rig.rest.tree, every.turns, every.arms, every.grips)[1][:, 0]
        style = workings.score.dance_style.for_signed_arms()
        was = self.text().position(number)
        return notated(workings.dancer, rig.orientations(), danced, was, style)
