"""A figure's ballet exercise, step by step. The sidebar calls these; they are not public."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import bpy

from ...blender.reload.update import present_layers
from ...blender.sources.source import Source
from ...notation.ballet.edit import Insertion, with_last_step, with_step_after
from ...notation.ballet.perform import TimedCall, exercise_of, timed_calls
from ...notation.formats import BALLET
from ...problems import HandEditedError, Notice, NudesError, UsageError, quoted
from ..scene.reload import rewrite_source, source_of

_SAME_FRAME = 0.05


def dances_ballet(source: Source | None) -> bool:
    return source is not None and source.suffix in BALLET.suffixes


@dataclass(frozen=True, eq=False)
class Words:
    """The steps that a figure's keys show, at the scene's frames. It holds no data of Blender's."""

    calls: list[TimedCall]
    text: str

    @classmethod
    def of(cls, figure: bpy.types.Object | None, only_looking: bool = False) -> "Words":
        """Pass `only_looking` from a callback that draws, where no data may be changed."""
        source = source_of(figure)
        motion = present_layers(source, not only_looking).source
        danced = exercise_of(motion)
        if danced is None:
            raise UsageError(f"{source.armature.name!r} does not dance a ballet exercise")
        return cls(timed_calls(motion, danced), danced.text)

    def number_at(self, frame: float) -> int:
        """Returns the index of the last step that has begun. On a count, that has just arrived."""
        begun = bisect_left(self.calls, frame - _SAME_FRAME, key=lambda call: call.start)
        return max(begun - 1, 0)


def insert_step(
    figure: bpy.types.Object, words: str, frame: float | None, overwrite: bool = False
) -> tuple[float | None, list[Notice]]:
    """Puts the words after the step at this frame, or with None at the end, and dances the text.

    Returns the frame on which the new step ends, if it is danced, and the new warnings. On an
    error, the text and the keys stay as they are.
    """
    source = source_of(figure)
    insertion = _insertion(Words.of(figure), source.text.as_string(), words, frame)
    recipe = replace(present_layers(source).recipe, text=insertion.text)
    try:
        notices = rewrite_source(source, recipe, overwrite)
    except HandEditedError:
        raise
    except NudesError as error:
        raise _refusal(error, words, insertion, recipe.path) from None
    source.text.cursor_set(insertion.line - 1, character=insertion.column)
    return _end_of(insertion, Words.of(figure), frame), notices


def _insertion(danced: Words, text: str, words: str, frame: float | None) -> Insertion:
    """`text` is as it stands in Blender, where it may have been typed in since it was danced."""
    if frame is None or not danced.calls:
        return with_last_step(text, words)
    call = danced.calls[danced.number_at(frame)].call
    own_line = slice(call.line - 1, call.line)
    if text.split("\n")[own_line] != danced.text.split("\n")[own_line]:
        raise UsageError("the marked step has been moved or changed in the text; reload it first")
    return with_step_after(text, call, words)


def _refusal(error: NudesError, words: str, insertion: Insertion, path: str) -> NudesError:
    """The lines of the error are those of a text that the user never sees."""
    opening = f"{quoted(words)} is not inserted"
    if error.source != path or error.line is None:
        return NudesError(f"{opening}: {error}")
    if error.line == insertion.line:
        return NudesError(f"{opening}: {error.message}")
    line = insertion.text.split("\n")[error.line - 1].strip()
    return NudesError(f"{opening}, because of the line {quoted(line)}: {error.message}")


def _end_of(insertion: Insertion, danced: Words, frame: float | None) -> float | None:
    """A repeat dances the new step several times, so the one nearest to the frame is taken."""
    ends = [
        each.end
        for each in danced.calls
        if each.call.line == insertion.line
        and each.call.columns[0] <= insertion.column < each.call.columns[1]
    ]
    return min(ends, key=lambda end: abs(end - (frame or 0)), default=None)
