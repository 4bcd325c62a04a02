"""Reads any armature's movement, in the scene or in a file that Blender can import."""

from pathlib import Path
from typing import Any

import numpy as np

from ..motion.capturing.take import NEEDED, Take
from ..problems import NudesError, listed
from .bone_tracks import played_span, tracks_of
from .editing.sources import holders
from .foreign import import_foreign
from .scenes import frame_rate, scratch_scene
from .skeletons import bones_of
from .space import from_points, from_rotations

MAX_CAPTURE_BYTES = 50_000_000
_SAMPLES = 60  # a second, at the most
_MOST_SECONDS = 3600


def read_take(path: Path) -> Take:
    """The scene is left as it was."""
    if path.is_file() and path.stat().st_size > MAX_CAPTURE_BYTES:
        raise NudesError(f"the file is over the limit of {MAX_CAPTURE_BYTES:,} bytes", str(path))
    with scratch_scene(path.stem, _SAMPLES) as scene:
        import_foreign(path)
        moving = [each for each in scene.objects if each.type == "ARMATURE" and holders(each)]
        if not moving:
            raise NudesError("the file has no skeleton that moves", str(path))
        return take_of(max(moving, key=lambda each: len(each.data.bones)), str(path))


def take_of(armature: Any, source: str) -> Take:
    """As Blender evaluates it, over the frames of its action or its strips."""
    bones = bones_of(armature)
    if missing := [role for role in NEEDED if role not in bones]:
        raise NudesError(f"no bone was found for {listed(missing, 'or', len(NEEDED))}", source)
    first, last = played_span(armature)
    if (last - first) / frame_rate() > _MOST_SECONDS:
        raise NudesError(f"the movement is over the limit of {_MOST_SECONDS} seconds", source)
    frames = np.arange(first, last + 1e-6, max(round(frame_rate() / _SAMPLES), 1))
    resting, joints, turns = tracks_of(armature, list(bones.values()), frames)
    if (bad := frames[~np.isfinite(joints).all(axis=(0, 2))]).size:
        raise NudesError(f"a value near frame {bad[0]:g} is not a number", source)
    arrays = from_points(joints), from_rotations(turns), from_points(resting)
    seconds = (frames - first) / frame_rate()
    return Take(seconds, *(dict(zip(bones, each, strict=True)) for each in arrays))
