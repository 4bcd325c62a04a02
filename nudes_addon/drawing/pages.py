"""What all printed scores share. Measures are millimetres."""

import textwrap
from typing import NamedTuple

from .clearing import cleared
from .marks import GREY, Mark, Page, Text, placed, wrapped

PAPERS = {"A4": (210.0, 297.0), "LETTER": (215.9, 279.4)}
MARGIN = 16.0
_TITLE_SIZE = 6.0


class Block(NamedTuple):
    """Marks that stay together on a page. They hang down from the origin by their height."""

    marks: list[Mark]
    height: float


def title_page(title: str, paper: str) -> tuple[Page, float]:
    """And the height at which the room under the title begins."""
    width, height = PAPERS[paper]
    page, top = Page((width, height), []), height - MARGIN
    for line in wrapped(title, _TITLE_SIZE, width - 2 * MARGIN, 4, bold=True):
        page.marks.append(Text((MARGIN, top - _TITLE_SIZE), line, _TITLE_SIZE, bold=True))
        top -= 1.5 * _TITLE_SIZE
    return page, top


def add_blocks(pages: list[Page], blocks: list[Block], left: float, top: float) -> None:
    """Sets them one under another from there on the last page, and on new pages if need be."""
    size = pages[-1].size
    for marks, height in blocks:
        if top - height < MARGIN:
            pages.append(Page(size, []))
            left, top = MARGIN, size[1] - MARGIN
        pages[-1].marks.extend(placed(marks, (left, top)))
        top -= height


def numbered(pages: list[Page], title: str) -> list[Page]:
    """Returns them finished: with footers if there are several, and no word on a sign."""
    for number, page in enumerate(pages if len(pages) > 1 else [], start=1):
        footer = f"{textwrap.shorten(title, 80)}, page {number} of {len(pages)}"
        page.marks.append(Text((MARGIN, 0.6 * MARGIN), footer, 2.6, GREY))
    return [cleared(page) for page in pages]
