"""Printed Laban scores, and Laban scores in words."""

import re
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from helpers.support import EXAMPLES

from nudes_addon import api
from nudes_addon.cli import main


def printed(tmp_path, text):
    (tmp_path / "a.laban").write_text(f"laban 1\n{text}", encoding="utf-8")
    api.convert(tmp_path / "a.laban", tmp_path / "a.svg")
    return list(ElementTree.parse(tmp_path / "a.svg").getroot())


def points(element):
    return np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", element.get("d")), dtype=float)


def test_time_runs_up_and_a_sign_is_as_long_as_it_lasts(tmp_path):
    page = printed(tmp_path, "bar 1\n1 step left left low\n2 step right right low for 3")
    left, right = (points(each) for each in page if each.get("fill") == "#000000" and each.get("d"))
    assert left[:, 0].max() < right[:, 0].min() and left[:, 1].min() > right[:, 1].max()
    assert np.ptp(right[:, 1]) / np.ptp(left[:, 1]) == pytest.approx(3, abs=0.15)
    # Each triangle points away from the centre line.
    assert left[1, 0] == left[:, 0].min() and right[1, 0] == right[:, 0].max()


def test_quick_gestures_get_longer_beats(tmp_path):
    def height(*lines):
        page = printed(tmp_path, "\n".join(["bar 1", "1 step left left low", *lines]))
        drawn = (points(each) for each in page if each.get("fill") == "#000000" and each.get("d"))
        return max(np.ptp(each[:, 1]) for each in drawn)

    quick = [f"{1 + n / 4} right forearm forward high for 0.25" for n in range(4)]
    assert 2.5 < height(*quick) / height() < 3.3


def test_words_stand_for_what_has_no_glyph_and_stay_text(tmp_path):
    page = printed(tmp_path, 'title <b>&\nbar 1\n1 right hand fist\n1 say "Hello"')
    texts = [each.text or "" for each in page if each.tag.endswith("text")]
    assert "<b>&" in texts and all(word in " ".join(texts) for word in ("fist", "Hello"))
    assert any("Audience" in each for each in texts)


@pytest.mark.parametrize("name", ["waltz.laban", "solo.laban", "arms.ewmn"])
def test_every_bar_is_on_the_paper_with_the_floor_plan(name, tmp_path):
    assert main(["convert", str(EXAMPLES / name), str(tmp_path / "a.pdf")]) == 0
    words = " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages)
    bars = api.read_motion(EXAMPLES / name).counts[-2].bar
    assert {*map(str, range(1, bars + 1))} <= {*words.split()} and "Audience" in words
    api.convert(EXAMPLES / name, tmp_path / "a.svg")
    for path in tmp_path.glob("*.svg"):
        every = np.vstack([points(e) for e in ElementTree.parse(path).getroot() if e.get("d")])
        assert every.min() > 10 and (every.max(axis=0) < (200, 287)).all()


def test_a_score_is_told_bar_by_bar():
    told = api.describe(EXAMPLES / "waltz.laban").lower()
    second = told[told.index("bar 2") : told.index("bar 3")]
    assert re.search(
        r"steps forward onto the right foot.*steps back onto the left foot", second, re.S
    )
    start = " ".join(told[: told.index("bar 2")].split())
    assert "follower's right hand" in start and re.search("follower's (back|side)", start)
