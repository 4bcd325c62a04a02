"""Reads any armature's movement, in the scene or in a file that Blender can import."""

from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..geometry.arrays import Floats, transposed, unit
from ..motion.capturing.take import NEEDED, Take
from ..problems import NudesError, listed, quoted
from .scenes import at_frame, frame_rate, go_to, scratch_scene
from .skeletons import bones_of
from .sources import holders
from .space import from_points, from_rotations

MAX_CAPTURE_BYTES = 50_000_000
_SAMPLES = 60  # a second, at the most
_MOST_SECONDS = 3600


def read_take(path: Path) -> Take:
    """The scene is left as it was."""
    if not path.is_file():
        raise NudesError("cannot read the file: there is no such file", str(path))
    if path.stat().st_size > MAX_CAPTURE_BYTES:
        raise NudesError(f"the file is over the limit of {MAX_CAPTURE_BYTES:,} bytes", str(path))
    with scratch_scene(path.stem, _SAMPLES) as scene:
        with redirect_stdout(StringIO()):  # the importers report their progress
            _import(path)
        moving = [each for each in scene.objects if each.type == "ARMATURE" and holders(each)]
        if not moving:
            raise NudesError("the file has no skeleton that moves", str(path))
        return take_of(max(moving, key=lambda each: len(each.data.bones)), str(path))


def _import(path: Path) -> None:
    operators: Any = bpy.ops
    suffix, file = path.suffix.lower(), str(path.absolute())
    try:
        if suffix == ".bvh":
            operators.import_anim.bvh(filepath=file, update_scene_fps=True)
        else:
            (operators.import_scene.fbx if suffix == ".fbx" else operators.import_scene.gltf)(
                filepath=file
            )
    except RuntimeError as error:
        cause = next(
            e for e in reversed(str(error).strip().splitlines()) if not e.startswith("Location")
        )
        raise NudesError(f"Blender cannot import it: {quoted(cause)}", str(path)) from None


def take_of(armature: Any, source: str) -> Take:
    """As Blender evaluates it, over the frames of its action or its strips."""
    bones = bones_of(armature)
    if missing := [role for role in NEEDED if role not in bones]:
        raise NudesError(f"no bone was found for {listed(missing, 'or', len(NEEDED))}", source)
    frames = _frames(armature, source)
    posed = [armature.pose.bones[name] for name in bones.values()]
    matrices = np.empty((len(frames), len(posed), 4, 4))
    with at_frame(float(frames[0])):
        resting = np.array([armature.matrix_world @ each.bone.matrix_local for each in posed])
        for row, frame in enumerate(frames.tolist()):
            go_to(frame)
            matrices[row] = [armature.matrix_world @ each.matrix for each in posed]
    turns = from_rotations(_turns(matrices) @ transposed(_turns(resting)))
    joints, at_rest = (from_points(each[..., :3, 3]) for each in (matrices, resting))
    arrays = joints.swapaxes(0, 1), turns.swapaxes(0, 1), at_rest
    seconds = (frames - frames[0]) / frame_rate()
    return Take(seconds, *(dict(zip(bones, each, strict=True)) for each in arrays))


def _frames(armature: Any, source: str) -> Floats:
    animation = armature.animation_data
    spans = [animation.action.frame_range] if animation and animation.action else []
    for track in animation.nla_tracks if animation else ():
        spans += [(strip.frame_start, strip.frame_end) for strip in track.strips if not track.mute]
    if not spans:
        raise NudesError(f"{armature.name!r} has no action", source)
    first, last = np.min(spans), np.max(spans)
    if (last - first) / frame_rate() > _MOST_SECONDS:
        raise NudesError(f"the movement is over the limit of {_MOST_SECONDS} seconds", source)
    return np.arange(first, last + 1e-6, max(round(frame_rate() / _SAMPLES), 1), dtype=float)


def _turns(matrices: Floats) -> Floats:
    """With no scale."""
    return transposed(unit(transposed(matrices[..., :3, :3])))
