"""A figure's Laban score, symbol by symbol. The sidebar calls these; they are not public."""

from dataclasses import dataclass, replace
from functools import cached_property

import bpy

from ...blender.reload.update import present_layers
from ...blender.sources.source import Source
from ...choreography.tempo import TempoMap
from ...notation.formats import LABAN, read_laban_score
from ...notation.laban.model import Score, Sign
from ...notation.laban_edit import edited
from ...notation.sources.recipe import Recipe
from ...problems import Notice, UsageError
from ..arguments import rig_of
from ..scene.reload import rewrite_source, source_of


def dances_laban(source: Source | None) -> bool:
    return source is not None and source.suffix in LABAN.suffixes


@dataclass(frozen=True, eq=False)
class Symbols:
    """As the figure's keys show them."""

    recipe: Recipe
    score: Score
    staff: int

    @classmethod
    def of(cls, figure: bpy.types.Object | None, only_looking: bool = False) -> "Symbols":
        """While Blender draws, nothing may be written."""
        source = source_of(figure)
        if not dances_laban(source):
            raise UsageError(f"{source.armature.name!r} does not dance a Laban score")
        layers = present_layers(source, not only_looking)
        score, number = layers.source.workings, layers.stave_of(rig_of(source.armature).rest)
        return cls(layers.recipe, score, min(number, len(score.staffs) - 1))

    @property
    def signs(self) -> list[Sign]:
        return self.score.staffs[self.staff].in_order()

    @cached_property
    def _time(self) -> TempoMap:
        """Of the dance as it is keyed, with the scene's frames for seconds."""
        recipe, score = self.recipe, self.score
        pace = recipe.settings([]).pace(score.tempo) / (recipe.stretch * recipe.fps)
        return score.margins.played(score.danced_tempo()).faster(pace)

    @property
    def _double_bar(self) -> float:
        """Its frame in the scene."""
        return self.recipe.start - self._time.seconds(self.recipe.options.get("first", 0))

    def beat_at(self, frame: float) -> float:
        """As it is written, so a repeat goes back."""
        beat = self._time.beat(frame - self._double_bar)
        return next(
            beat - each.shift for each in self.score.passages() if beat < each.end + each.shift
        )

    def frame_of(self, beat: float) -> float:
        """The first time that it is danced."""
        danced = next(beat + each.shift for each in self.score.passages() if beat < each.end)
        return self._double_bar + self._time.seconds(danced)

    def rewrite(
        self, figure: bpy.types.Object, old: Sign | None, new: Sign | None, overwrite: bool
    ) -> list[Notice]:
        source = source_of(figure)
        text, score = source.text.as_string(), self.score
        if text != self.recipe.text:  # it has been typed in since, and its lines may have moved
            score = read_laban_score(text, self.recipe.path, self.recipe.settings([]))
            signs = score.staffs[min(self.staff, len(score.staffs) - 1)].signs
            if self.staff >= len(score.staffs) or (old and old not in signs):
                raise UsageError("the text no longer has this sign; reload it first")
            old = old and signs[signs.index(old)]
        recipe = replace(self.recipe, text=edited(text, score, self.staff, old, new))
        return rewrite_source(source, recipe, overwrite)
