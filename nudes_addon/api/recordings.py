"""Reading a recording, and playing it on a figure."""

import os
from pathlib import Path

from ..loading import need_blender
from ..motion.motion import Motion
from ..notation.captured import perform_take
from ..notation.settings import Settings
from .arguments import File


def read_recording(path: File, settings: Settings) -> Motion:
    need_blender()
    from ..blender.capturing import read_take

    return perform_take(read_take(Path(path)), os.fspath(path), settings)
