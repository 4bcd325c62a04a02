"""Puts a music file under the animation, as a sound strip in the scene's sequencer."""

from __future__ import annotations

from pathlib import Path
from typing import cast

import bpy
from bpy.types import Scene

from ...problems import NudesError
from .. import compat
from ..scenes import frame_rate
from ..typed import has_property, required

NOT_SOUND = "Blender cannot read this as sound"
_MUSIC_KEY = "nudes_music"  # It marks our strip among the user's own.
_CLICK_KEY = "nudes_click"
_NAMED_BY_KEY = "nudes_named_by"
_FRAME_KEY = "nudes_frame"  # Where the score last put it.


def music_of(scene: Scene) -> bpy.types.SoundStrip | None:
    """Return the strip that `set_music` added to the scene, if there is one."""
    if not scene.sequence_editor:
        return None
    for strip in compat.strips(scene.sequence_editor):
        if has_property(strip, _MUSIC_KEY):
            return cast("bpy.types.SoundStrip", strip)
    return None


def named_by(strip: bpy.types.SoundStrip) -> str:
    """Return the `namer` that the strip was set with."""
    return str(strip.get(_NAMED_BY_KEY, ""))


def plays(strip: bpy.types.SoundStrip, path: Path) -> bool:
    if strip.sound is None:
        return False
    return file_of(strip).resolve() == path.resolve()


def file_of(strip: bpy.types.SoundStrip) -> Path:
    return Path(bpy.path.abspath(required(strip.sound).filepath))


def start_of(strip: bpy.types.SoundStrip) -> float:
    """Return the frame on which its file begins."""
    return strip.frame_start + strip.sound_offset * frame_rate()


def set_click(scene: Scene, path: Path, frame: float) -> None:
    """Start this sound on a frame, in place of the last click. It is packed in the .blend."""
    strips = compat.strips(scene.sequence_editor_create())
    for old in [each for each in strips if has_property(each, _CLICK_KEY)]:
        strips.remove(old)
    channel = 1 + max((strip.channel for strip in strips), default=0)
    strip = cast("bpy.types.SoundStrip", strips.new_sound("click", str(path), channel, 1))
    required(strip.sound).pack()
    strip[_CLICK_KEY] = True
    _start_at(strip, frame)
    scene.sync_mode = "AUDIO_SYNC"


def follow_score(strip: bpy.types.SoundStrip, frame: float) -> None:
    """Move the strip if its score now has it begin elsewhere. Otherwise the user's place stays."""
    if strip.get(_FRAME_KEY, frame) != frame:
        _start_at(strip, frame)


def _start_at(strip: bpy.types.SoundStrip, frame: float) -> None:
    """A strip begins on a whole frame, which is 50 ms at 20 a second, so its sound is offset."""
    strip.frame_start = round(frame)
    strip.sound_offset = (frame - round(frame)) / frame_rate()
    strip[_FRAME_KEY] = frame


def remove_music(scene: Scene) -> None:
    if strip := music_of(scene):
        compat.strips(required(scene.sequence_editor)).remove(strip)


def set_music(scene: Scene, path: Path, frame: float, namer: str = "") -> None:
    """Start the music on this frame, in place of any that was set before.

    `namer` stands for the source that names this music. It is empty if the user has chosen it.
    """
    if not path.is_file():
        raise NudesError("there is no such file", str(path))
    old_strip = music_of(scene)
    strips = compat.strips(scene.sequence_editor_create())
    channel = 1 + max((strip.channel for strip in strips if strip != old_strip), default=0)
    try:
        strip = cast("bpy.types.SoundStrip", strips.new_sound(path.stem, str(path), channel, 1))
    except RuntimeError:
        raise NudesError(NOT_SOUND, str(path)) from None
    sound = required(strip.sound)
    if not sound.samplerate:  # Blender makes a silent strip of any file.
        strips.remove(strip)
        bpy.data.sounds.remove(sound)
        raise NudesError(NOT_SOUND, str(path))
    if old_strip:
        strips.remove(old_strip)
    strip[_MUSIC_KEY] = True
    strip[_NAMED_BY_KEY] = namer
    strip.show_waveform = True
    _start_at(strip, frame)
    strip.channel = channel
    scene.sync_mode = "AUDIO_SYNC"
