from xml.etree import ElementTree

import numpy as np
import pytest
from helpers.dancing import score
from helpers.support import EXAMPLES
from pypdf import PdfReader

from nudes_addon import api
from nudes_addon.cli import main

SVG = "{http://www.w3.org/2000/svg}"
LONG = score(*["position arms-second", "position arms-fifth"] * 100, header="title Études (1)")


def paths(file):
    """Each one's points, in millimetres down from the top left, and its attributes."""
    found = ElementTree.parse(file).iter(f"{SVG}path")
    points = (each.get("d").strip("MZ").replace("L", " ").split() for each in found)
    every = ElementTree.parse(file).iter(f"{SVG}path")
    return [
        (np.array(p, float).reshape(-1, 2), e.attrib) for p, e in zip(points, every, strict=True)
    ]


def stave_lines(file):
    return np.array([points for points, _ in paths(file) if np.ptp(points[:, 0]) > 100])


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_a_pdf_has_true_pages_and_every_bar(script, tmp_path, paper, size):
    target = tmp_path / "score.pdf"
    assert main(["convert", str(script(LONG, "a.ben")), str(target), "--paper", paper]) == 0
    pages = PdfReader(target, strict=True).pages
    assert len(pages) > 2
    for page in pages:
        assert np.array(page.mediabox[2:], float) * 25.4 / 72 == pytest.approx(size, abs=0.01)
    text = "\n".join(page.extract_text() for page in pages)
    assert text.startswith("Études (1)")
    assert set(text.split()) >= {str(bar) for bar in range(1, 51)}


@pytest.mark.parametrize("draw_figure", [False, True])
@pytest.mark.parametrize("name", ["adage", "barre", "port-de-bras"])
def test_staves_are_even_and_all_is_on_the_page(tmp_path, name, draw_figure):
    target = tmp_path / "score.svg"
    api.convert(EXAMPLES / f"{name}.ben", target, draw_figure=draw_figure)
    root = ElementTree.parse(target).getroot()
    assert (root.get("width"), root.get("viewBox")) == ("210mm", "0 0 210 297")
    lines = stave_lines(target)
    assert np.ptp(lines[..., 0], axis=0).max() < 0.011
    assert np.ptp(np.diff(lines[:, 0, 1].reshape(-1, 5), axis=1)) < 0.021
    assert np.ptp(np.diff(lines[::5, 0, 1])) < 0.021
    points = np.vstack([points for points, _ in paths(target)])
    assert (points > 10).all() and (points < (200, 287)).all()
    assert any(style["fill"] != "none" for _, style in paths(target)) == draw_figure


def test_signs_stand_where_they_are_written(script, tmp_path):
    def added(*lines):
        """The marks that these add to the second frame, in spaces from its floor line."""
        found = []
        for signs in ("head tilt 1", "; ".join(["head tilt 1", *lines])):
            api.convert(script(score("", signs), "a.ben"), tmp_path / "a.svg")
            found.append([points.tolist() for points, _ in paths(tmp_path / "a.svg")])
        floor, knees = stave_lines(tmp_path / "a.svg")[:2, 0, 1]
        marks = [np.array(points) for points in found[1] if points not in found[0]]
        return [(points - (0, floor)) / (floor - knees) * (1, -1) for points in marks]

    stroke, dash = added("lhand front -1 2.5", "rhand level 2 3.5")
    assert dash.mean(axis=0) - stroke.mean(axis=0) == pytest.approx([3, 1], abs=0.01)
    assert np.ptp(dash[:, 1]) == np.ptp(stroke[:, 0]) == 0 and dash[0, 1] == pytest.approx(
        3.5, abs=0.01
    )
    shaft, dot = added("facing 8")
    assert shaft[:, 1].max() < -0.5 and dot[0, 0] == pytest.approx(shaft[:, 0].max())


def test_later_svg_pages_are_numbered_and_replace_nothing_else(script, tmp_path):
    source, target = script(LONG, "a.ben"), tmp_path / "out.svg"
    other = script("<svg/>", "out-2.svg")
    with pytest.raises(api.NudesError, match=r"out-2\.svg.*was not made for it"):
        api.convert(source, target)
    assert other.read_text() == "<svg/>" and not target.exists()
    other.unlink()
    for _ in range(2):
        assert "'out-2.svg'" in api.convert(source, target)[0].message
    assert len(stave_lines(other))


def test_letters_that_a_pdf_lacks_are_named_and_an_svg_has_them(script, tmp_path):
    source = script(score("comment a < b & 舞", header="title 舞"), "a.ben")
    assert "舞" in api.convert(source, tmp_path / "a.pdf")[0].message
    assert not api.convert(source, tmp_path / "a.svg")
    assert "a < b & 舞" in [each.text for each in ElementTree.parse(tmp_path / "a.svg").iter()]


def test_the_bars_of_a_repeat_do_not_read_as_standing_still(script, tmp_path):
    text = "benesh 1\nbeats 2\nframe\nrepeat\nframe\nposition releve\nhold 1\nrepeat end 3\nhold 2"
    api.convert(script(text, "a.ben"), tmp_path / "a.svg")
    assert [each.text for each in ElementTree.parse(tmp_path / "a.svg").iter()].count("repeat") == 2


def test_a_location_in_a_repeat_is_warned_of_once(script, tmp_path):
    text = "benesh 1\nframe\nlocation 0 0\nrepeat\nframe\nstep left\nlocation 9 0\nrepeat end 3"
    (notice,) = api.convert(script(text, "a.ben"), tmp_path / "a.svg")
    assert notice.line == 7 and "leave the dancer" in notice.message
