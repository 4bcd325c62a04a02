"""Samples any armature's movement as a recording, from the scene or from a glTF or FBX file."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Action, Object, Scene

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

_KEY_ROUNDING = 0.02  # In frames. A key's time has single precision, and may fall this far short.
_FBX_LAYER_SUFFIX = re.compile(r"\|(base ?layer|layer ?\d*|animlayer\d*)$", re.IGNORECASE)


def take_of(armature: Object, source: str) -> Take:
    """Return the armature's movement as Blender plays it, over its action or its strips.

    `source` names it in messages.
    """
    recording = _recording_of(armature, played_span(armature), source)
    if not has_own_map(armature):
        return human_take(recording, source)
    bone_names = recording.skeleton.names
    roles = {role: bone_names.index(name) for role, name in bones_of(armature).items()}
    return take_with(recording, roles, source)


@contextmanager
def imported_recordings(path: Path, clip: str | None) -> Iterator[list[Recording]]:
    """Import a clip into a scratch scene, and yield a recording of each armature that it moves.

    A recording samples its armature on demand, so it can be read only until the block ends.
    """
    with scratch_scene(path.stem, SAMPLE_RATE) as scene:
        if path.suffix.lower() == ".fbx":
            _import_fbx_clip(path, clip, scene)
        else:
            _import_gltf_clip(path, clip)
        actions = {}
        for armature in _armatures_in(scene):
            if armature.animation_data and armature.animation_data.action:
                actions[armature] = armature.animation_data.action
        if not actions:
            raise NudesError("the file has no skeleton that moves", str(path))
        frame_ranges = np.array([action.frame_range for action in actions.values()])
        span = (frame_ranges.min(), frame_ranges.max())
        yield [_recording_of(armature, span, str(path)) for armature in actions]


def _armatures_in(scene: Scene) -> list[Object]:
    return [obj for obj in scene.objects if obj.type == "ARMATURE"]


def _import_gltf_clip(path: Path, clip: str | None) -> None:
    """Import a temporary copy of the file that has only this clip."""
    contents = clip_alone(path, clip)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "clip.glb")
        copy.write_bytes(contents)
        try:
            straighten_keys(copy)
            import_foreign(copy)
        except NudesError as error:  # The message must name the user's file, not the copy.
            raise NudesError(error.message, str(path)) from None


def _import_fbx_clip(path: Path, clip: str | None, scene: Scene) -> None:
    """Import the whole file, and have its objects play only this clip."""
    old_ids = {action.session_uid for action in bpy.data.actions}
    import_foreign(path)
    new_actions = [action for action in bpy.data.actions if action.session_uid not in old_ids]
    # Blender lists actions by name, but gives them their ids in the file's order.
    new_actions.sort(key=lambda action: action.session_uid)
    clips = _fbx_clips(scene, new_actions)

    moved_armatures = {}
    for name, actions in clips.items():
        if armatures := [armature for armature in _armatures_in(scene) if armature in actions]:
            moved_armatures[name] = armatures
    names = list(moved_armatures)
    playing: dict[Object, Action] = {}
    for index in chosen_clips(names, list(moved_armatures.values()), clip, str(path)):
        playing |= clips[names[index]]
    for obj in scene.objects:
        _play(obj, playing.get(obj))


def _fbx_clips(scene: Scene, actions: list[Action]) -> dict[str, dict[Object, Action]]:
    """Return each clip's action for each object.

    Blender's importer names an action `object|clip`, or `object|clip|layer`.
    """
    clips: dict[str, dict[Object, Action]] = {}
    # One object's name may begin with another's, so the longest match is the right one.
    longest_first = sorted(scene.objects, key=lambda obj: -len(obj.name))
    for action in actions:
        for obj in longest_first:
            prefix = f"{obj.name}|"
            if action.name.startswith(prefix):
                clip = _FBX_LAYER_SUFFIX.sub("", action.name.removeprefix(prefix))
                clips.setdefault(clip, {}).setdefault(obj, action)
                break
    return clips


def _play(obj: Object, action: Action | None) -> None:
    animation = obj.animation_data
    if not animation:
        return
    animation.action = action
    if slots := getattr(action, "slots", None):  # Actions have slots from Blender 4.4.
        animation.action_slot = slots[0]


def _recording_of(armature: Object, span: tuple[float, float], source: str) -> Recording:
    first, last = span
    check_seconds((last - first) / frame_rate(), source)
    frames = np.arange(first, last + _KEY_ROUNDING, stride_for(frame_rate()))
    seconds = (frames - first) / frame_rate()
    skeleton = skeleton_of(armature)

    def sample_tracks(bones: list[int], count: int) -> Tracks:
        """Sample these bones in the first `count` frames, on NUDES axes."""
        names = [skeleton.names[bone] for bone in bones]
        rest_joints, joints, rotations = tracks_of(armature, names, frames[:count])
        return Tracks(from_points(rest_joints), from_points(joints), from_rotations(rotations))

    return Recording(skeleton, seconds, sample_tracks)
