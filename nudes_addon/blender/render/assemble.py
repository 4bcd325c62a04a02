"""Puts finished pictures together: as numbered files, a contact sheet or a multiple exposure."""

import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...drawing.output.svg import svg_picture
from ...files import write_series
from ...problems import UsageError
from .options import Film

_FAINTEST_OPACITY = 0.3  # That of the first picture in a multiple exposure. The last is opaque.
# An exposure's pixel is fully opaque once it differs from the background by one over this.
_MATTE_GAIN = 4.5


class _Layer(NamedTuple):
    """One picture's place in a grid of pictures."""

    picture: Path
    row: int
    column: int
    opacity: float


def picture_paths(target: Path, times: list[float]) -> list[Path]:
    """Return a path for each picture, with a number in place of the last run of # in the name.

    It is the frame's number. If any picture falls between frames, they are all counted from 1.
    """
    pattern = re.fullmatch(r"(.*?)(#+)([^#]*)", target.name)
    if pattern is None:
        if len(times) > 1:
            message = f"the film has {len(times)} frames: choose one, or put #### in the name"
            raise UsageError(message, str(target))
        return [target]
    prefix, hashes, suffix = pattern.groups()
    are_whole = all(time % 1 == 0 for time in times)
    numbers = map(int, times) if are_whole else range(1, len(times) + 1)
    return [target.with_name(f"{prefix}{number:0{len(hashes)}}{suffix}") for number in numbers]


def write_pictures(
    pictures: list[Path], size: tuple[int, int], target: Path, paths: list[Path]
) -> None:
    """Copy the pictures to `paths`, which are the numbered files that `target` stands for."""

    def contents(picture: Path) -> bytes:
        if picture.suffix == ".svg":  # A work file has only the inside of an SVG document.
            return svg_picture(size, picture.read_text(encoding="utf-8")).encode()
        return picture.read_bytes()

    by_path = dict(zip(paths, pictures, strict=True))  # A frame may be listed twice.
    write_series(target, list(by_path), map(contents, by_path.values()))


def write_composite(pictures: list[Path], size: tuple[int, int], film: Film, path: Path) -> None:
    """Write a contact sheet, or a multiple exposure in which earlier pictures are fainter."""
    layers = _sheet_layers(pictures) if film.sheet else _exposure_layers(pictures)
    if pictures[0].suffix == ".svg":
        _write_svg_composite(layers, size, path)
    else:
        _write_png_composite(layers, size, film.sheet, path)


def _sheet_layers(pictures: list[Path]) -> list[_Layer]:
    column_count = math.ceil(math.sqrt(len(pictures)))
    layers = []
    for index, picture in enumerate(pictures):
        row, column = divmod(index, column_count)
        layers.append(_Layer(picture, row, column, opacity=1.0))
    return layers


def _exposure_layers(pictures: list[Path]) -> list[_Layer]:
    opacities = np.linspace(1, _FAINTEST_OPACITY, len(pictures))[::-1].tolist()
    return [
        _Layer(picture, 0, 0, opacity) for picture, opacity in zip(pictures, opacities, strict=True)
    ]


def _canvas_size(layers: list[_Layer], size: tuple[int, int]) -> tuple[int, int]:
    width, height = size
    column_count = max(layer.column for layer in layers) + 1
    row_count = max(layer.row for layer in layers) + 1
    return column_count * width, row_count * height


def _write_svg_composite(layers: list[_Layer], size: tuple[int, int], path: Path) -> None:
    width, height = size
    groups = []
    for picture, row, column, opacity in layers:
        transform = f"translate({column * width} {row * height})"
        elements = picture.read_text(encoding="utf-8")
        groups.append(f'<g transform="{transform}" opacity="{opacity:.2f}">\n{elements}\n</g>')
    path.write_text(svg_picture(_canvas_size(layers, size), "\n".join(groups)), "utf-8")


def _write_png_composite(
    layers: list[_Layer], size: tuple[int, int], is_sheet: bool, path: Path
) -> None:
    """Composite the layers. Those of an exposure are keyed against the first one's corner pixel."""
    from .media import read_png, write_png

    width, height = size
    canvas_width, canvas_height = _canvas_size(layers, size)
    canvas = np.ones((canvas_height, canvas_width, 3), dtype="f")
    for index, (picture, row, column, opacity) in enumerate(layers):
        pixels = read_png(picture)
        cell = canvas[row * height : (row + 1) * height, column * width : (column + 1) * width]
        if is_sheet or index == 0:
            background = pixels[0, 0]
            cell[:] = background
        matte = 1.0
        if not is_sheet:
            difference = np.abs(pixels - background).max(axis=2, keepdims=True)
            matte = (_MATTE_GAIN * difference) ** 2
        cell += opacity * np.minimum(matte, 1) * (pixels - cell)
    write_png(canvas, path)
