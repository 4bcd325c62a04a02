"""A page as SVG, at its true size."""

import re
from html import escape

from .marks import Colour, Mark, Page, Text

SIGNATURE = "<desc>Drawn by NUDES Movement Notation</desc>"
_NOT_IN_XML = re.compile("[\0-\x1f\ufffe\uffff]")


def svg_of(page: Page) -> str:
    width, height = page.size
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}mm" height="{height:g}mm" '
            f'viewBox="0 0 {width:g} {height:g}" font-family="Helvetica, Arial, sans-serif" '
            'stroke-linecap="round" stroke-linejoin="round">',
            SIGNATURE,
            f'<rect width="{width:g}" height="{height:g}" fill="white"/>',
            *(_element(mark, height) for mark in page.marks),
            "</svg>\n",
        ]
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
