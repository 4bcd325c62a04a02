"""Reads any armature's movement, in the scene or in a glTF or FBX file."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...analysis.capture.recording import Recording, Tracks, human_take, take_with
from ...analysis.capture.take import Take
from ...notation.recordings.clips import chosen_clips
from ...notation.recordings.gltf_clip import clip_alone
from ...notation.recordings.limits import SAMPLE_RATE, check_seconds, stride_for
from ...problems import NudesError
from ..animation.bone_tracks import played_span, tracks_of
from ..rig.skeletons import bones_of, has_own_map, skeleton_of
from ..scenes import frame_rate, scratch_scene
from ..space import from_points, from_rotations
from .foreign_import import import_foreign, straighten_keys

_KEY_ROUNDING = 0.02  # frames by which a key may fall short, as its time has single precision
_LAYER = re.compile(r"\|(base ?layer|layer ?\d*|animlayer\d*)$", re.IGNORECASE)


def take_of(armature: Any, source: str) -> Take:
    """As Blender evaluates it, over the frames of its action or its strips."""
    recording = _recording(armature, played_span(armature), source)
    if not has_own_map(armature):
        return human_take(recording, source)
    names = recording.skeleton.names
    roles = {role: names.index(name) for role, name in bones_of(armature).items()}
    return take_with(recording, roles, source)


@contextmanager
def imported_recordings(path: Path, clip: str | None) -> Iterator[list[Recording]]:
    """One for each armature that the clip moves. They can be read until the block ends."""
    with scratch_scene(path.stem, SAMPLE_RATE) as scene:
        if path.suffix.lower() == ".fbx":
            _import_fbx_clip(path, clip, scene)
        else:
            _import_gltf_clip(path, clip)
        animated = [each for each in _armatures(scene) if each.animation_data]
        moving = [each for each in animated if each.animation_data.action]
        if not moving:
            raise NudesError("the file has no skeleton that moves", str(path))
        spans = np.array([each.animation_data.action.frame_range for each in moving])
        yield [_recording(each, (spans.min(), spans.max()), str(path)) for each in moving]


def _armatures(scene: Any) -> list[Any]:
    return [each for each in scene.objects if each.type == "ARMATURE"]


def _import_gltf_clip(path: Path, clip: str | None) -> None:
    content = clip_alone(path, clip)
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "clip.glb")).write_bytes(content)
        try:
            straighten_keys(copy)
            import_foreign(copy)
        except NudesError as error:
            raise NudesError(error.message, str(path)) from None


def _import_fbx_clip(path: Path, clip: str | None, scene: Any) -> None:
    known = {action.session_uid for action in bpy.data.actions}
    import_foreign(path)
    actions = [action for action in bpy.data.actions if action.session_uid not in known]
    # They are made in the file's order, but listed by name.
    clips = _fbx_clips(scene, sorted(actions, key=lambda action: action.session_uid))
    moved = {name: [a for a in _armatures(scene) if a in own] for name, own in clips.items()}
    names = [name for name in clips if moved[name]]
    chosen = chosen_clips(names, [moved[name] for name in names], clip, str(path))
    playing = {owner: action for n in chosen for owner, action in clips[names[n]].items()}
    for owner in scene.objects:
        _play(owner, playing.get(owner))


def _fbx_clips(scene: Any, actions: list[Any]) -> dict[str, dict[Any, Any]]:
    """By clip and object, its action. Blender calls that `object|clip`, or `object|clip|layer`."""
    clips: dict[str, dict[Any, Any]] = {}
    owners = sorted(scene.objects, key=lambda each: -len(each.name))
    for action in actions:
        for owner in (each for each in owners if action.name.startswith(f"{each.name}|")):
            name = _LAYER.sub("", action.name.removeprefix(f"{owner.name}|"))
            clips.setdefault(name, {}).setdefault(owner, action)
            break
    return clips


def _play(owner: Any, action: Any) -> None:
    if animation := owner.animation_data:
        animation.action = action
        if slots := getattr(action, "slots", None):
            animation.action_slot = slots[0]


def _recording(armature: Any, span: tuple[float, float], source: str) -> Recording:
    first, last = span
    check_seconds((last - first) / frame_rate(), source)
    frames = np.arange(first, last + _KEY_ROUNDING, stride_for(frame_rate()))
    skeleton = skeleton_of(armature)

    def tracks(bones: list[int], count: int) -> Tracks:
        names = [skeleton.names[bone] for bone in bones]
        resting, joints, turns = tracks_of(armature, names, frames[:count])
        return Tracks(from_points(resting), from_points(joints), from_rotations(turns))

    return Recording(skeleton, (frames - first) / frame_rate(), tracks)
