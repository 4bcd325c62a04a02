"""Where two movements differ, in plain English."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from ...analysis.compare import comparison
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.recordings.perform import CAPTURES
from ...notation.stage.settings import ReadOptions, Settings
from ...problems import Notice
from ..arguments import File
from ..inputs.read import performed


def compare(model: File | Motion, other: File | Motion, **options: Unpack[ReadOptions]) -> str:
    """Tells bar by bar where the other differs from the model, in shape and in timing.

    The options are for both. Those that mean nothing to a file are passed over.
    """
    return compared(model, other, **options)[0]


def compared(
    model: File | Motion,
    other: File | Motion,
    fps: float = FRAMES_PER_SECOND,
    **options: Unpack[ReadOptions],
) -> tuple[str, list[Notice]]:
    """Returns the report, and the warnings of reading both."""
    settings = Settings(fps=fps, **options)
    motions = [_motion_of(source, settings) for source in (model, other)]
    report = comparison.compare(motions[0], motions[1], settings.tempo)
    return report, [notice for motion in motions for notice in motion.notices]


def _motion_of(source: File | Motion, settings: Settings) -> Motion:
    if isinstance(source, Motion):
        return source
    has_clips = Path(source).suffix.lower() in CAPTURES and Path(source).suffix.lower() != ".bvh"
    return performed(source, settings if has_clips else replace(settings, clip=None))
