"""Puts finished pictures together as the files that were asked for."""

import math
import re
from pathlib import Path

import numpy as np

from ...drawing.output.svg import svg_picture
from ...files import write_series
from ...problems import UsageError
from .options import Film

_FAINTEST = 0.3  # the strength of an exposure's first picture


def picture_paths(target: Path, times: list[float]) -> list[Path]:
    """By their frames' numbers; or, where some fall between frames, counted from 1."""
    marks = re.fullmatch(r"(.*?)(#+)([^#]*)", target.name)
    if marks is None:
        if len(times) > 1:
            message = f"the film has {len(times)} frames: choose one, or put #### in the name"
            raise UsageError(message, str(target))
        return [target]
    before, digits, after = marks.groups()
    are_whole = all(time % 1 == 0 for time in times)
    numbers = map(int, times) if are_whole else range(1, len(times) + 1)
    return [target.with_name(f"{before}{n:0{len(digits)}}{after}") for n in numbers]


def write_pictures(
    pictures: list[Path], size: tuple[int, int], target: Path, paths: list[Path]
) -> None:
    """`paths` are the numbered files that the `target` stands for."""

    def contents(picture: Path) -> bytes:
        if picture.suffix == ".svg":
            return svg_picture(size, picture.read_text(encoding="utf-8")).encode()
        return picture.read_bytes()

    by_path = dict(zip(paths, pictures, strict=True))  # a frame may be listed twice
    write_series(target, list(by_path), map(contents, by_path.values()))


def write_together(pictures: list[Path], size: tuple[int, int], film: Film, path: Path) -> None:
    """As a contact sheet, or as a multiple exposure in which the earlier are the fainter."""
    columns = math.ceil(math.sqrt(len(pictures))) if film.sheet else 1
    places = [divmod(n, columns) if film.sheet else (0, 0) for n in range(len(pictures))]
    strengths = np.linspace(1, 1 if film.sheet else _FAINTEST, len(pictures))[::-1]
    (width, height), rows = size, places[-1][0] + 1
    layers = zip(pictures, places, strengths.tolist(), strict=True)
    if pictures[0].suffix == ".svg":
        groups = (
            f'<g transform="translate({column * width} {row * height})" opacity="{strength:.2f}">\n'
            f"{picture.read_text(encoding='utf-8')}\n</g>"
            for picture, (row, column), strength in layers
        )
        path.write_text(svg_picture((columns * width, rows * height), "\n".join(groups)), "utf-8")
        return
    from .media import read_png, write_png

    whole = np.ones((rows * height, columns * width, 3), dtype="f")
    for number, (picture, (row, column), strength) in enumerate(layers):
        pixels = read_png(picture)
        place = whole[row * height : (row + 1) * height, column * width : (column + 1) * width]
        if film.sheet or not number:
            place[:] = background = pixels[0, 0]
        cover = (
            1.0
            if film.sheet
            else (4.5 * np.abs(pixels - background).max(axis=2, keepdims=True)) ** 2
        )
        place += strength * np.minimum(cover, 1) * (pixels - place)
    write_png(whole, path)
