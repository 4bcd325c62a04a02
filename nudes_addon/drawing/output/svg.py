"""A page as SVG, at its true size."""

import re
from collections.abc import Iterable
from html import escape

from ..marks import Colour, Mark, Page, Point, Text

_SIGNATURE = "<desc>Drawn by NUDES Movement Notation</desc>"
_PIXEL = 0.25  # millimetres
_NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def svg_of(page: Page) -> str:
    paper = '<rect width="100%" height="100%" fill="white"/>'
    return _document(page.size, 1, f"{paper}\n{elements_of(page.marks, page.size[1])}")


def svg_picture(size: Point, elements: str) -> str:
    """Its units are pixels. It has no paper, which a pen plotter would trace."""
    return _document(size, _PIXEL, elements)


def elements_of(marks: Iterable[Mark], height: float) -> str:
    return "\n".join(_element(mark, height) for mark in marks)


def _document(size: Point, millimetres: float, elements: str) -> str:
    width, height = size
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * millimetres:g}mm" '
        f'height="{height * millimetres:g}mm" viewBox="0 0 {width:g} {height:g}" '
        'font-family="Noto Sans, Helvetica, Arial, sans-serif" stroke-linecap="round" '
        f'stroke-linejoin="round">\n{_SIGNATURE}\n{elements}\n</svg>\n'
    )


def _element(mark: Mark, height: float) -> str:
    if isinstance(mark, Text):
        (x, y), weight = mark.at, ' font-weight="bold"' * mark.bold
        return (
            f'<text x="{x:.2f}" y="{height - y:.2f}" font-size="{mark.size:.2f}"{weight} '
            f'fill="{_hex(mark.colour)}">{escape(_NOT_IN_XML.sub("", mark.text))}</text>'
        )
    path = "L".join(f"{x:.2f} {height - y:.2f}" for x, y in mark.points) + "Z" * bool(mark.fill)
    return (
        f'<path d="M{path}" stroke="{_hex(mark.colour)}" stroke-width="{mark.width:.2f}" '
        f'fill="{_hex(mark.fill) if mark.fill else "none"}"/>'
    )


def _hex(colour: Colour) -> str:
    return "#" + bytes(round(each) for each in colour).hex()
