"""What all printed pages promise."""

from itertools import combinations

import numpy as np
import pytest
from helpers.dancing import score
from helpers.support import EXAMPLES
from pypdf import PdfReader

from nudes_addon import api
from nudes_addon.api.outputs import pages as printing
from nudes_addon.drawing.marks import FIGURE, SIGN, Stroke, Text, text_width
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban.write.nearest import readable

SCORES = ["adage.ben", "crossing.ben", "trio.ben", "solo.laban", "greeting.laban", "floor.laban"]
EXERCISES = [("allegro.ballet", notation) for notation in ("words", "benesh", "laban")]
CAPITAL = 0.71  # The height of Noto Sans's capitals, against its size.


@pytest.fixture
def printed(monkeypatch, tmp_path):
    def pages_of(source, **options):
        pages = []
        monkeypatch.setattr(printing, "_write_pdf", lambda own, _: pages.extend(own) or [])
        api.convert(source, tmp_path / "a.pdf", **options)
        return pages

    return pages_of


def ink(page, kind):
    """Points along the strokes of a kind, which are a fifth of a millimetre apart at most."""
    points = [np.empty((0, 2))]
    for mark in page.marks:
        if isinstance(mark, Stroke) and mark.kind == kind:
            corners = np.array(mark.points)
            longest = np.linalg.norm(np.diff(corners, axis=0), axis=1).max(initial=0)
            between = np.linspace(corners[:-1], corners[1:], int(5 * longest) + 2)
            points.append(between.reshape(-1, 2))
    return np.concatenate(points)


def box(text):
    low = np.array(text.at)
    return low, low + (text_width(text.text, text.size, text.bold), CAPITAL * text.size)  # noqa: RUF005


def cells(points):
    return set(map(tuple, np.floor(2 * points).tolist()))


@pytest.mark.parametrize(("name", "notation"), [*((e, None) for e in SCORES), *EXERCISES])
def test_no_word_or_figure_overlaps_a_sign(printed, name, notation):
    pages = printed(EXAMPLES / name, draw_figure=True, notation=notation)
    assert any(len(ink(page, FIGURE)) for page in pages)
    for page in pages:
        signs, figures = ink(page, SIGN), ink(page, FIGURE)
        assert not cells(signs) & cells(figures)
        every = np.concatenate([signs, figures])
        words = [(mark.text, *box(mark)) for mark in page.marks if isinstance(mark, Text)]
        assert not [e for e, low, high in words if ((low < every) & (every < high)).all(1).any()]
        for (one, low, high), (other, start, end) in combinations(words, 2):
            assert not ((low < end) & (start < high)).all(), (one, other)


@pytest.mark.parametrize("title", ["Příliš žluťoučký kůň", "Лебединое озеро", "Χορός των κύκνων"])
@pytest.mark.parametrize("ending", [".ben", ".laban"])
def test_a_title_in_any_european_script_is_embedded_and_can_be_found(script, title, ending):
    source = script(score("", "facing 8", header=f"title {title}"), "a.ben")
    if ending != ".ben":
        api.convert(source, source := source.with_suffix(ending))
    target = source.with_suffix(".pdf")
    assert not api.convert(source, target)
    page = PdfReader(target, strict=True).pages[0]
    assert title in page.extract_text()
    for font in page["/Resources"]["/Font"].values():
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]


def test_a_closing_foot_has_a_symbol_as_long_as_its_way(script):
    source = script(score("position first", "rfoot level 1.1 pointe", "feet first flat"), "a.ben")
    api.convert(source, target := source.with_suffix(".laban"))
    (staff,) = readable(read_laban(target.read_text(), "a.laban")).staffs
    steps = [sign for sign in staff.signs if sign.kind == "step" and not sign.is_start]
    assert [(sign.beat, sign.end) for sign in steps] == [(1, 2)]


def test_a_laban_page_has_no_words_for_what_has_a_sign(printed):
    (page, *_) = printed(EXAMPLES / "solo.laban")
    words = {word for mark in page.marks if isinstance(mark, Text) for word in mark.text.split()}
    assert not words & {"arm", "leg", "support", "forward", "middle", "turn", "effort"}
