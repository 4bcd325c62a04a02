"""A music file under the animation."""

from pathlib import Path
from typing import Any

import bpy

from ...problems import NudesError
from .. import compat

_MUSIC_KEY = "nudes_music"
_NOT_SOUND = "Blender cannot read this as sound"


def music_of(scene: Any) -> Any:
    strips = compat.strips(scene.sequence_editor) if scene.sequence_editor else ()
    return next((strip for strip in strips if _MUSIC_KEY in strip), None)


def set_music(scene: Any, path: Path, frame: int) -> None:
    """In place of any that was set before."""
    if not path.is_file():
        raise NudesError("there is no such file", str(path))
    old, strips = music_of(scene), compat.strips(scene.sequence_editor_create())
    channel = 1 + max((strip.channel for strip in strips if strip != old), default=0)
    try:
        strip = strips.new_sound(path.stem, str(path), channel, frame)
    except RuntimeError:
        raise NudesError(_NOT_SOUND, str(path)) from None
    if not (sound := strip.sound).samplerate:  # Blender makes a silent strip of any file
        strips.remove(strip)
        bpy.data.sounds.remove(sound)
        raise NudesError(_NOT_SOUND, str(path))
    if old:
        strips.remove(old)
    strip[_MUSIC_KEY], strip.show_waveform, strip.channel = True, True, channel
    scene.sync_mode = "AUDIO_SYNC"
