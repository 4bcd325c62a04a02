"""Writes a film as a GIF, with Pillow."""

import math
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...loading import IS_EXTENSION
from ...problems import NudesError

_TRANSPARENT = 255  # The last entry of the palette. It lets the frame before show through.
_PALETTE_BYTES = 3 * 256
_TICKS_A_SECOND = 100  # A GIF counts its delays in hundredths of a second.
_LEAST_DELAY = 2  # In ticks. Players stretch a shorter delay to 10.
_KEEP_FRAME = 1  # This disposal method draws the next frame over the last.
_TRAILER = b";"


def can_write_gif() -> bool:
    """Return whether Pillow is there. It is an extra of the pip package alone."""
    return find_spec("PIL") is not None


def require_pillow() -> None:
    if can_write_gif():
        return
    if IS_EXTENSION:
        raise NudesError("the extension writes no GIF: write an .mp4, or use the pip package")
    raise NudesError('a GIF needs Pillow: in a clone, run `pip install ".[gif]"`')


def gif_timing(count: int, fps: float) -> dict[int, int]:
    """Return the delay in ticks of each frame that is shown, by its index among `count` frames.

    Of a film that is too quick for players, only every second or third frame (and so on) is shown.
    The delays still add up to the film's length.
    """

    def tick_of(frame: int) -> int:
        return math.floor(frame * _TICKS_A_SECOND / fps + 0.5)

    step = math.ceil(fps * _LEAST_DELAY / _TICKS_A_SECOND)
    end = max(tick_of(count), _LEAST_DELAY)
    shown = [frame for frame in range(0, count, step) if tick_of(frame) <= end - _LEAST_DELAY]
    delays = (after - before for before, after in pairwise([*map(tick_of, shown), end]))
    return dict(zip(shown, delays, strict=True))


def write_gif(pictures: Sequence[Path], fps: float, path: Path) -> None:
    """Write a looping GIF in which each frame holds only the pixels that have changed.

    It goes frame by frame, because Pillow's own writer holds them all in memory. Only the pictures
    that `gif_timing` shows need exist.
    """
    from PIL import GifImagePlugin, Image, ImageChops

    previous = None
    with path.open("wb") as file:
        for index, ticks in gif_timing(len(pictures), fps).items():
            with Image.open(pictures[index]) as opened:
                picture = opened.convert("RGB")
            frame = picture.quantize(_TRANSPARENT)  # It uses only the entries before that one.
            options = {
                "duration": ticks * 1000 // _TICKS_A_SECOND,
                "disposal": _KEEP_FRAME,
                "include_color_table": True,
            }
            if previous is None:
                header, _ = GifImagePlugin.getheader(frame.copy(), info={"loop": 0})
                file.writelines(header)
            else:
                is_unchanged = ~np.asarray(ImageChops.difference(picture, previous)).any(axis=2)
                palette = bytes(frame.getpalette() or ())
                frame.putpalette(palette.ljust(_PALETTE_BYTES, b"\0"))
                frame.paste(_TRANSPARENT, mask=Image.fromarray(is_unchanged))
                options["transparency"] = _TRANSPARENT
            file.writelines(GifImagePlugin.getdata(frame, (0, 0), **options))
            previous = picture
        file.write(_TRAILER)
