"""Puts a music file under the animation, as a sound strip in the scene's sequencer."""

from __future__ import annotations

from pathlib import Path
from typing import cast

import bpy
from bpy.types import Scene

from ...problems import NudesError
from .. import compat
from ..typed import has_property, required

_MUSIC_KEY = "nudes_music"  # It marks our strip among the user's own.
_NAMED_BY_KEY = "nudes_named_by"
_NOT_SOUND = "Blender cannot read this as sound"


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
    return Path(bpy.path.abspath(strip.sound.filepath)).resolve() == path.resolve()


def remove_music(scene: Scene) -> None:
    if strip := music_of(scene):
        compat.strips(required(scene.sequence_editor)).remove(strip)


def set_music(scene: Scene, path: Path, frame: int, namer: str = "") -> None:
    """Start the music on this frame, in place of any that was set before.

    `namer` stands for the source that names this music. It is empty if the user has chosen it.
    """
    if not path.is_file():
        raise NudesError("there is no such file", str(path))
    old_strip = music_of(scene)
    strips = compat.strips(scene.sequence_editor_create())
    channel = 1 + max((strip.channel for strip in strips if strip != old_strip), default=0)
    try:
        strip = cast("bpy.types.SoundStrip", strips.new_sound(path.stem, str(path), channel, frame))
    except RuntimeError:
        raise NudesError(_NOT_SOUND, str(path)) from None
    sound = required(strip.sound)
    if not sound.samplerate:  # Blender makes a silent strip of any file.
        strips.remove(strip)
        bpy.data.sounds.remove(sound)
        raise NudesError(_NOT_SOUND, str(path))
    if old_strip:
        strips.remove(old_strip)
    strip[_MUSIC_KEY] = True
    strip[_NAMED_BY_KEY] = namer
    strip.show_waveform = True
    strip.channel = channel
    scene.sync_mode = "AUDIO_SYNC"
