"""Picture and video files, by Blender's own codecs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...problems import NudesError
from .. import compat
from ..io.music import set_music
from ..scenes import scratch_scene


def write_png(picture: Floats, path: Path) -> None:
    height, width, _ = picture.shape
    image: Any = bpy.data.images.new("picture", width, height)
    try:
        pixels = np.ones((height, width, 4), dtype="f")
        pixels[..., :3] = picture[::-1]
        image.pixels.foreach_set(pixels.ravel())
        image.file_format = "PNG"
        image.save(filepath=str(path))
    finally:
        bpy.data.images.remove(image)


def read_png(path: Path) -> Floats:
    image: Any = bpy.data.images.load(str(path))
    try:
        pixels = np.empty((image.size[1], image.size[0], 4), dtype="f")
        image.pixels.foreach_get(pixels.ravel())
    finally:
        bpy.data.images.remove(image)
    return pixels[::-1, :, :3]


def write_video(
    pictures: list[Path],
    size: tuple[int, int],
    fps: float,
    music: tuple[Path, int] | None,
    path: Path,
) -> None:
    """The pictures are in one folder. The music comes with the frame that it starts on."""
    with _sequencer("video", fps) as scene:
        editor, render = scene.sequence_editor_create(), scene.render
        editor.use_cache_raw = editor.use_cache_final = False
        strip = compat.strips(editor).new_image("pictures", str(pictures[0]), 1, 1)
        for picture in pictures[1:]:
            strip.elements.append(picture.name)
        compat.set_output_format(render.image_settings, "FFMPEG")
        video = render.ffmpeg
        video.format, video.codec, video.constant_rate_factor = "MPEG4", "H264", "HIGH"
        if music:
            set_music(scene, *music)
            video.audio_codec = "AAC"
        scene.frame_start, scene.frame_end = 1, len(pictures)
        scene.view_settings.view_transform, render.engine = (
            "Standard",
            "CYCLES",
        )  # it needs no OpenGL
        (render.resolution_x, render.resolution_y), render.dither_intensity = size, 0
        render.filepath, render.use_file_extension = compat.render_path(path), False
        try:
            bpy.ops.render.render(animation=True, scene=scene.name)
        except RuntimeError as error:
            cause = str(error).strip().splitlines()[-1].removeprefix("Error: ")
            raise NudesError(f"Blender cannot write the video: {cause}") from None


def check_music(path: Path) -> None:
    """Refuses a file that is not sound."""
    with _sequencer("music", 1) as scene:
        set_music(scene, path, 1)


@contextmanager
def _sequencer(name: str, fps: float) -> Iterator[Any]:
    """A scratch scene that also takes with it the sounds that were loaded into it."""
    sounds = set(bpy.data.sounds)
    try:
        with scratch_scene(name, fps) as scene:
            yield scene
    finally:
        bpy.data.batch_remove(set(bpy.data.sounds) - sounds)
