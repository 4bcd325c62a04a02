"""Reading a recording, and playing it on a figure."""

import os
from pathlib import Path

from ...analysis.capture.recording import Recording, human_take
from ...analysis.capture.take import Take
from ...loading import need_blender
from ...motion.motion import Motion
from ...notation.recordings.bvh import read_bvh
from ...notation.recordings.clips import chosen_clips
from ...notation.recordings.perform import perform_take
from ...notation.stage.settings import Settings
from ...problems import Notice, NudesError
from ..arguments import File


def read_recording(path: File, settings: Settings) -> Motion:
    """Each human skeleton that moves is a dancer. A BVH file needs no Blender."""
    file, source = Path(path), os.fspath(path)
    if file.suffix.lower() == ".bvh":
        recordings, warnings = read_bvh(file)
        chosen_clips([file.stem], [()], settings.clip, source)  # It is one clip, and has no other.
        takes, notices = _human_takes(recordings, source)
        notices += warnings
    else:
        need_blender()
        from ...blender.io.capture import imported_recordings

        with imported_recordings(file, settings.clip) as recordings:
            takes, notices = _human_takes(recordings, source)
    motion = perform_take(takes[0], source, settings, takes[1:])
    motion.notices.extend(notices)
    return motion


def _human_takes(recordings: list[Recording], source: str) -> tuple[list[Take], list[Notice]]:
    """Other skeletons, such as a prop's, are left out. With no human, the largest is to blame."""
    takes, refusals = [], []
    for recording in recordings:
        try:
            takes.append(human_take(recording, source))
        except NudesError as error:
            refusals.append((recording.skeleton.names, error))
    if not takes:
        raise max(refusals, key=lambda each: len(each[0]))[1]
    return takes, [
        Notice(f"the skeleton of {names[0][:100]!r} is left out: {error.message}", source)
        for names, error in refusals
    ]
