"""Putting a dance of the scene on its music: count 1, tapped beats, and a click."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...motion.counts import count_in, whole_beats
from ...notation.text.music_lines import with_taps
from ...problems import Notice, UsageError, listed
from ...sound.click import add_clicks
from .reload import rewrite_source, source_of

if TYPE_CHECKING:
    import bpy

_TYPED = (".ballet", ".ben", ".laban", ".ewmn")
_RINGING = 0.2  # Seconds that are left for the last click.


def set_beats(figure: "bpy.types.Object", seconds: Sequence[float]) -> list[Notice]:
    """Writes in a figure's score the second of its music on which count 1 falls.

    Any more `seconds` are the beats after that one, and the dance then keeps to those.
    """
    source = source_of(figure)
    if source.suffix not in _TYPED:
        raise UsageError(f"only a score that ends in {listed(_TYPED)} can be put on its music here")
    if not seconds:
        raise UsageError("give the second of count 1, at the least")
    text = with_taps(source.text.as_string(), seconds, has_version=source.suffix != ".ballet")
    return rewrite_source(source, replace(source.state.recipe, text=text), overwrite=False)


def add_click(figure: "bpy.types.Object", beats_before: int = 0) -> None:
    """Puts a click on each beat of a figure's score, and on so many before the first.

    It is a sound strip, which is packed in the .blend and replaces any earlier click.
    """
    from ...blender.io.music import set_click
    from ...blender.io.sounds import silence, write_wav
    from ...blender.reload.update import present_layers
    from ...blender.scenes import frame_rate
    from ...blender.typed import current_scene

    motion = present_layers(source_of(figure)).source
    beats = count_in(motion, float(motion.frames[0]), beats_before) + whole_beats(motion)
    if not beats:
        raise UsageError("a click needs a score")
    (first, _), (last, _), fps = beats[0], beats[-1], frame_rate()
    samples = silence((last - first) / fps + _RINGING)[:, :1]
    add_clicks(samples, [((frame - first) / fps, begins_bar) for frame, begins_bar in beats])
    with tempfile.TemporaryDirectory() as folder:
        write_wav(samples, path := Path(folder, "click.wav"))
        set_click(current_scene(), path, first)
