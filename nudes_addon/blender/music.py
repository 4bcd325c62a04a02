"""A music file under the animation."""

from pathlib import Path
from typing import Any

from ..problems import NudesError
from . import compat

_MUSIC_KEY = "nudes_music"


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
        raise NudesError("Blender cannot read this as sound", str(path)) from None
    if old:
        strips.remove(old)
    strip[_MUSIC_KEY], strip.show_waveform, strip.channel = True, True, channel
    scene.sync_mode = "AUDIO_SYNC"
