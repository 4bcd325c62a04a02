"""What all printed scores share. Measures are millimetres."""

import textwrap

from .marks import GREY, Page, Text, text_width

PAPERS = {"A4": (210.0, 297.0), "LETTER": (215.9, 279.4)}
MARGIN = 16.0
_TITLE_SIZE = 6.0


def title_page(title: str, paper: str) -> tuple[Page, float]:
    """And the height at which the room under the title begins."""
    width, height = PAPERS[paper]
    letters = int((width - 2 * MARGIN) / text_width("n", _TITLE_SIZE))
    page, top = Page((width, height), []), height - MARGIN
    for line in textwrap.wrap(title, letters, max_lines=4):
        page.marks.append(Text((MARGIN, top - _TITLE_SIZE), line, _TITLE_SIZE, bold=True))
        top -= 1.5 * _TITLE_SIZE
    return page, top


def numbered(pages: list[Page], title: str) -> list[Page]:
    for number, page in enumerate(pages if len(pages) > 1 else [], start=1):
        footer = f"{textwrap.shorten(title, 80)}, page {number} of {len(pages)}"
        page.marks.append(Text((MARGIN, 0.6 * MARGIN), footer, 2.6, GREY))
    return pages
