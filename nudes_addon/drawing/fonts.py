"""The typeface of printed pages. It is Noto Sans, which has Latin, Greek and Cyrillic letters."""

import io
import string
from functools import cache
from importlib.util import find_spec

# The shares of a text's size that its letters reach above the baseline, and below it.
ASCENT, DESCENT = 0.76, 0.2
_MEAN_WIDTH = 0.55


@cache
def font_file(bold: bool) -> bytes:
    import pymupdf_fonts

    return bytes(pymupdf_fonts.myfont("notosbo" if bold else "notos"))


@cache
def letter_widths(bold: bool) -> dict[str, float]:
    """Of each letter that the font has, against the text's size."""
    if not find_spec("pymupdf_fonts"):
        # Blender can render from a bare clone, and a running stave needs only rough widths.
        return dict.fromkeys(string.printable, _MEAN_WIDTH)
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(font_file(bold)), lazy=True)
    advances, size = font["hmtx"], font["head"].unitsPerEm
    return {chr(code): advances[name][0] / size for code, name in font.getBestCmap().items()}
