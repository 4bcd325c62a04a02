"""Reads and writes picture and video files with Blender's own codecs.

A picture is an array (rows from the top, columns, RGB) of values from 0 to 1. Blender's images
have their rows from the bottom, and an alpha channel.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import bpy
import numpy as np
from bpy.types import Image, Scene

from ...geometry.arrays import Floats
from ...problems import NudesError
from .. import compat
from ..io.music import set_music
from ..io.sounds import write_wav
from ..scenes import scratch_scene
from ..typed import required
from .scene_setup import set_engine, set_output_path, set_plain_output


def write_png(picture: Floats, path: Path) -> None:
    height, width, _ = picture.shape
    image = bpy.data.images.new("picture", width, height)
    try:
        pixels = np.ones((height, width, 4), dtype="f")
        pixels[..., :3] = picture[::-1]
        _pixels_of(image).foreach_set(pixels.ravel())
        image.file_format = "PNG"
        image.save(filepath=str(path))
    finally:
        bpy.data.images.remove(image)


def read_png(path: Path) -> Floats:
    image = bpy.data.images.load(str(path))
    try:
        width, height = image.size[:]
        pixels = np.empty((height, width, 4), dtype="f")
        _pixels_of(image).foreach_get(pixels.ravel())
    finally:
        bpy.data.images.remove(image)
    return pixels[::-1, :, :3]


def write_video(
    pictures: list[Path],
    size: tuple[int, int],
    fps: float,
    sound: Floats | None,
    path: Path,
) -> None:
    """Encode pictures that are all in one folder as an H.264 MP4, through the sequencer."""
    with _sequencer_scene("video", fps) as scene:
        _add_image_strip(scene, pictures)
        compat.set_output_format(scene.render.image_settings, "FFMPEG")
        ffmpeg = required(scene.render.ffmpeg)
        ffmpeg.format = "MPEG4"
        ffmpeg.codec = "H264"
        ffmpeg.constant_rate_factor = "HIGH"
        if sound is not None:
            write_wav(sound, track := pictures[0].with_name("sound.wav"))
            set_music(scene, track, 1)
            ffmpeg.audio_codec = "AAC"
        scene.frame_start = 1
        scene.frame_end = len(pictures)
        set_engine(scene, "CYCLES")  # This engine needs no OpenGL.
        set_plain_output(scene, size)
        set_output_path(scene, path)
        try:
            bpy.ops.render.render(animation=True, scene=scene.name)
        except RuntimeError as error:
            cause = str(error).strip().splitlines()[-1].removeprefix("Error: ")
            raise NudesError(f"Blender cannot write the video: {cause}") from None


def _pixels_of(image: Image) -> bpy.types.bpy_prop_array[float]:
    """Return the image's pixels, which the stubs wrongly give as one float."""
    return cast("bpy.types.bpy_prop_array[float]", image.pixels)


def _add_image_strip(scene: Scene, pictures: list[Path]) -> None:
    editor = scene.sequence_editor_create()
    editor.use_cache_raw = False
    editor.use_cache_final = False
    strip = compat.strips(editor).new_image("pictures", str(pictures[0]), 1, 1)
    elements = cast("bpy.types.ImageStrip", strip).elements
    for picture in pictures[1:]:
        elements.append(picture.name)


@contextmanager
def _sequencer_scene(name: str, fps: float) -> Iterator[Scene]:
    """Yield a scratch scene that also takes with it the sounds that were loaded into it."""
    old_sounds = set(bpy.data.sounds)
    try:
        with scratch_scene(name, fps) as scene:
            yield scene
    finally:
        bpy.data.batch_remove(list(set(bpy.data.sounds) - old_sounds))
