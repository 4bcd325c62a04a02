"""Writes a film as a GIF, with Pillow."""

import math
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...loading import IS_EXTENSION
from ...problems import NudesError

_CLEAR = 255  # the colour that lets the frame before show through
_TICKS_A_SECOND = 100  # a GIF counts its delays in these
_LEAST_DELAY = 2  # ticks; players stretch a shorter delay to 10


def can_write_gif() -> bool:
    """Pillow is an extra of the pip package, and the extension does not carry it."""
    return find_spec("PIL") is not None


def need_gif() -> None:
    if can_write_gif():
        return
    if IS_EXTENSION:
        raise NudesError("the extension writes no GIF: write an .mp4, or use the pip package")
    raise NudesError('a GIF needs Pillow: in a clone, run `pip install ".[gif]"`')


def gif_timing(count: int, fps: float) -> dict[int, int]:
    """By the number of each frame that is shown, its delay in ticks.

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
    """Frame by frame, for Pillow's own writer holds them all at once. Each has only its changes.

    Only the pictures that `gif_timing` shows need exist.
    """
    from PIL import GifImagePlugin, Image, ImageChops

    before = None
    with path.open("wb") as file:
        for number, ticks in gif_timing(len(pictures), fps).items():
            with Image.open(pictures[number]) as opened:
                whole = opened.convert("RGB")
            image, unchanged = whole.quantize(_CLEAR), dict[str, int]()
            if before is None:
                file.writelines(GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0])
            else:
                is_same = ~np.asarray(ImageChops.difference(whole, before)).any(axis=2)
                image.putpalette(bytes(image.getpalette() or ()).ljust(3 * 256, b"\0"))
                image.paste(_CLEAR, mask=Image.fromarray(is_same))
                unchanged = {"transparency": _CLEAR}
            milliseconds = ticks * 1000 // _TICKS_A_SECOND
            timing = {"duration": milliseconds, "disposal": 1, "include_color_table": True}
            file.writelines(GifImagePlugin.getdata(image, (0, 0), **timing, **unchanged))
            before = whole
        file.write(b";")
