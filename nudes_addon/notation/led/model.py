"""The lines of an `.lbn` file. Measures are pixels, and y runs up with time."""

import re
import unicodedata
from typing import NamedTuple

from ...files import is_garbled
from ...problems import NOT_UTF8, quoted
from ..text.limits import check_count, split_lines
from ..text.words import Reporter

MENUS = (
    "Bars",
    "Dirn",
    "Pins",
    "Face",
    "Limb",
    "Volm",
    "Area",
    "Rotn",
    "Keys",
    "Misc",
    "Ways",
    "Stav",
)
_NAMES = {
    **{menu.lower(): menu for menu in MENUS},
    "path": "Ways",
    # In the 1990s a menu had a number.
    **dict(zip(map(str, (21, *range(25, 300, 25))), MENUS, strict=True)),
}
_WHOLE = re.compile(r"[+-]?[0-9]{1,8}")
BEAT = 24  # and a bar has one more, for its line
DOUBLE_BAR, FLOOR_LINE = 96, 48
_SNAP = 0.15  # beats
_MAX_GLYPHS = 400_000


class Glyph(NamedTuple):
    menu: str
    item: int
    x: int
    y: int
    w: int
    h: int
    level: str = "B"
    text: str = ""
    line: int = 0

    @property
    def middle(self) -> int:
        return self.x + self.w // 2

    @property
    def height(self) -> float:
        """Of its middle."""
        return self.ink + 6 if self.menu == "Limb" else self.y + self.h / 2

    @property
    def ink(self) -> int:
        """Where that begins. Most joint signs hang from the top of a box that is half empty."""
        hangs = self.menu == "Limb" and self.item <= 15
        return self.y + (11 - 2 * ((self.item - 1) % 5)) * hangs

    @property
    def top(self) -> int:
        return self.y + self.h

    def is_(self, menu: str, *items: int) -> bool:
        return self.menu == menu and (not items or self.item in items)

    def written(self, serial: int = 0) -> str:
        step = {"Dirn": 4, "Rotn": 4, "Limb": 3, "Keys": 2}.get(self.menu, 1)
        box = f"{self.x:4} {self.y:4} {step:3} {self.w:3} {self.h:4}"
        return f"{self.menu} {self.item:3} {box} {self.level} {self.text} # {serial}"


class Grid(NamedTuple):
    """From heights to beats. Every beat is as high as those of the first bar."""

    beats: int = 4  # in the first bar
    bar: float = 4 * BEAT + 1  # its height
    start: int = DOUBLE_BAR

    @classmethod
    def of(cls, glyphs: list[Glyph]) -> "Grid | None":
        lines = {each.item: each.y for each in reversed(glyphs) if each.is_("Bars", 1, 2)}
        bar = lines.get(2, 0) - lines.get(1, 0)
        return cls(bar // BEAT, bar, lines[1]) if len(lines) == 2 and bar >= BEAT else None

    @property
    def pitch(self) -> float:
        return self.bar / self.beats

    def beat(self, y: float, snap: float = _SNAP) -> float:
        """Signs are placed by hand, so one that is near a half beat is on it."""
        beat = (y - self.start - 1) / self.pitch
        half = round(2 * beat) / 2
        return half if abs(beat - half) <= snap else round(12 * beat) / 12

    def y(self, beat: float) -> int:
        return round(self.start + 1 + beat * self.pitch)


def read_glyphs(text: str, reporter: Reporter) -> tuple[list[Glyph], list[str]]:
    """And the comments that come before them."""
    glyphs, comments, is_other_side = list[Glyph](), [], False
    lines = split_lines(text, reporter)
    check_count(text, r"^[ \t]*+[^#\n]", _MAX_GLYPHS, "glyphs", reporter)
    for number, line in enumerate(lines, start=1):
        code, _, comment = line.partition("#")
        words = code.replace(",", " ").split()
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            is_other_side = line[0] == "="
            if line[0] == "<":
                reporter.warn(number, "a merge conflict begins here; only its first side is read")
        elif not words and not glyphs:
            reporter.check_title(number, comment)
            comments.append(unicodedata.normalize("NFC", " ".join(comment.split())))
        elif words and not is_other_side and (glyph := _glyph(words, code, number, reporter)):
            glyphs.append(glyph)
    return glyphs, [each for each in comments if each]


def _glyph(words: list[str], code: str, line: int, reporter: Reporter) -> Glyph | None:
    is_numbered = len(words) > 6 and all(map(_WHOLE.fullmatch, words[1:7]))
    # LED goes by the first letter.
    by_letter = (each for each in MENUS if is_numbered and each[0] == words[0][0].upper())
    menu = _NAMES.get(words[0].lower()) or next(by_letter, None)
    if is_garbled(words[0]):
        reporter.stop(line, NOT_UTF8)
    if menu is None:
        reporter.warn(
            line, f"{quoted(words[0])} begins no sign, so this line is taken as a comment"
        )
        return None
    if not is_numbered:
        reporter.error(
            line, f"`{menu}` needs six whole numbers: item, x, y, step, width and height"
        )
        reporter.unread.setdefault(menu, line)
        return None
    item, x, y, _, w, h = map(int, words[1:7])
    level = "".join(words[7:8]).upper().strip("\0") or "B"  # LED writes a NUL for no level
    if level not in ("L", "M", "H", "B"):
        reporter.error(line, f"the level must be L, M, H or B, and not {quoted(words[7])}")
        level = "B"
    if menu == "Pins" and item == 9 and level != "M":
        menu, item, level = "Volm", 7, "B"
    text = " ".join(code.split()[8:]) * (menu == "Keys")
    # A box may have been dragged out from any corner.
    return Glyph(menu, item, min(x, x + w), min(y, y + h), abs(w), abs(h), level, text, line)
