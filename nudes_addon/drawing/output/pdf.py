"""Pages as a PDF, in Helvetica, which every reader has.

Blender carries no PDF library, and those that embed fonts are not pure Python.
"""

import unicodedata
import zlib

from ..marks import Colour, Mark, Page, Text

_POINTS = 72 / 25.4  # in a millimetre
_ENCODING = "cp1252"


def unprintable(pages: list[Page]) -> str:
    """The letters that the font lacks."""
    letters = {c for page in pages for m in page.marks if isinstance(m, Text) for c in _whole(m)}
    return "".join(sorted(each for each in letters if not each.encode(_ENCODING, "ignore")))


def _whole(mark: Text) -> str:
    """The font has accented letters, but no accents to put on others."""
    return unicodedata.normalize("NFC", mark.text)


def pdf_of(pages: list[Page]) -> bytes:
    fonts = "".join(
        f"/F{bold} <</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for bold, name in enumerate(("Helvetica", "Helvetica-Bold"))
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/Resources<</Font<<{fonts}>>>>>>".encode(),
    ]
    for page in pages:
        box = " ".join(f"{side * _POINTS:.2f}" for side in page.size)
        start = f"{_POINTS:.6f} 0 0 {_POINTS:.6f} 0 0 cm 1 J 1 j"
        stream = zlib.compress("\n".join([start, *map(_operators, page.marks)]).encode())
        contents = len(objects) + 2
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {box}]/Contents {contents} 0 R>>".encode(),
            b"<</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream" % (len(stream), stream),
        ]
    return _file(objects)


def _file(objects: list[bytes]) -> bytes:
    body, table = bytearray(b"%PDF-1.4\n"), [b"0000000000 65535 f \n"]
    for number, each in enumerate(objects, start=1):
        table.append(b"%010d 00000 n \n" % len(body))
        body += b"%d 0 obj\n%b\nendobj\n" % (number, each)
    end = b"xref\n0 %d\n%btrailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(body + end % (len(table), b"".join(table), len(table), len(body)))


def _operators(mark: Mark) -> str:
    if isinstance(mark, Text):
        (x, y), letters = mark.at, _whole(mark).encode(_ENCODING, "replace").hex()
        font = f"/F{mark.bold:d} {mark.size:.2f} Tf"
        return f"{_rgb(mark.colour)} rg BT {font} {x:.2f} {y:.2f} Td <{letters}> Tj ET"
    path = " ".join(f"{x:.2f} {y:.2f} {'l' if n else 'm'}" for n, (x, y) in enumerate(mark.points))
    paint = f"{_rgb(mark.fill)} rg {path} b" if mark.fill else f"{path} S"
    return f"{_rgb(mark.colour)} RG {mark.width:.2f} w {paint}"


def _rgb(colour: Colour) -> str:
    return " ".join(f"{each / 255:.3g}" for each in colour)
