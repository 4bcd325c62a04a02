"""Pages as a PDF, with their font embedded, so that every reader prints and searches them alike."""

import logging
import tempfile
import unicodedata
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from ..fonts import font_file, letter_widths
from ..marks import Page, Stroke, Text

if TYPE_CHECKING:
    from fpdf import FPDF

_POINTS = 72 / 25.4  # in a millimetre
_FAMILY = "text"
_STYLES = {False: "", True: "B"}  # By whether it is bold.
_UNKNOWN = "\ufffd"


def unprintable(pages: list[Page]) -> str:
    """The letters that the font lacks."""
    letters = {c for page in pages for m in page.marks if isinstance(m, Text) for c in _whole(m)}
    return "".join(sorted(letters - letter_widths(False).keys()))


def _whole(mark: Text) -> str:
    """An accent that is typed apart from its letter would be printed beside it."""
    return unicodedata.normalize("NFC", mark.text)


def pdf_of(pages: list[Page]) -> bytes:
    with warnings.catch_warnings():
        # Blender has no Pillow, which the library needs only for photographs.
        warnings.filterwarnings("ignore", "Pillow")
        from fpdf import FPDF

    # It tells of each table of hints that it drops from the font, which no user can act on.
    logging.getLogger("fontTools.subset").setLevel(logging.ERROR)
    pdf = FPDF(unit="mm")
    pdf.alias_nb_pages("")  # Otherwise "{nb}" in a title would become the number of pages.
    with tempfile.TemporaryDirectory() as folder:
        for bold, style in _STYLES.items():
            (path := Path(folder, f"{_FAMILY}{style}.ttf")).write_bytes(font_file(bold))
            pdf.add_font(_FAMILY, style, path)
        for page in pages:
            pdf.add_page(format=page.size)
            with pdf.local_context(stroke_cap_style="round", stroke_join_style="round"):
                for mark in page.marks:
                    if isinstance(mark, Text):
                        _write(pdf, mark)
                    else:
                        _draw(pdf, mark)
        return bytes(pdf.output())


def _write(pdf: "FPDF", mark: Text) -> None:
    known = letter_widths(mark.bold)
    pdf.set_font(_FAMILY, _STYLES[mark.bold], mark.size * _POINTS)
    pdf.set_text_color(*map(round, mark.colour))
    pdf.text(
        mark.at[0], pdf.h - mark.at[1], "".join(e if e in known else _UNKNOWN for e in _whole(mark))
    )


def _draw(pdf: "FPDF", mark: Stroke) -> None:
    pdf.set_draw_color(*map(round, mark.colour))
    pdf.set_line_width(mark.width)
    if mark.fill:
        pdf.set_fill_color(*map(round, mark.fill))
    points = [(x, pdf.h - y) for x, y in mark.points]
    pdf.polyline(points, polygon=bool(mark.fill), style="DF" if mark.fill else "D")
