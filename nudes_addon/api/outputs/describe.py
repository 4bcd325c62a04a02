"""A movement in plain English."""

from pathlib import Path
from typing import Unpack

from ...analysis.describe import description
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.recordings.perform import CAPTURES
from ...notation.stage.settings import ReadOptions
from ...problems import check_range
from ..arguments import File
from ..inputs.read import read_as_written


def describe(
    source: File | Motion, *, fps: float = FRAMES_PER_SECOND, **options: Unpack[ReadOptions]
) -> str:
    """Tells a file or a motion bar by bar, or a script second by second, without Blender."""
    check_range("the frame rate", fps, 1, 1000)
    motion = source if isinstance(source, Motion) else read_as_written(source, fps=fps, **options)
    # A recording's collisions are those of the figure that stands in for its performer.
    return description.describe(motion, fps, Path(motion.source).suffix.lower() not in CAPTURES)
