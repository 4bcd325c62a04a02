"""A title, a name or a comment stays text in whatever is written, and no file writes another."""

import csv
import json
from xml.etree import ElementTree

import pytest
from helpers.inputs.odd_words import ODD_WORDS, files_under
from helpers.support import FIGURES
from pypdf import PdfReader

from nudes_addon import api
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.formats import read_laban_score
from nudes_addon.notation.stage.settings import Settings

SCORES = {
    ".ben": "benesh 1\ntitle {0}\ndancer {0}\nframe\nframe\ncomment {0}\nposition second\n"
    'say "{0}"\ndancer Tom\nframe\n',
    ".laban": 'laban 1\ntitle {0}\ndancer {0}\nbar\n1 comment {0}\n2 say "{0}"\n1 left arm up\n'
    "dancer Tom\nbar\n1 right arm up\n",
}
MARKUP = "</text><script>a()</script>&amp;]]><!--"
POSTSCRIPT = r") Tj /JavaScript (a\) >> endstream"


@pytest.mark.parametrize("suffix", SCORES)
def test_markup_is_printed_as_it_was_typed(script, tmp_path, suffix):
    source = script(SCORES[suffix].format(MARKUP + "\x07\ufffe"), f"a{suffix}")
    api.convert(source, tmp_path / "page.svg", floor_track=True)
    elements = list(ElementTree.parse(tmp_path / "page.svg").iter())
    assert {each.tag.partition("}")[2] for each in elements} == {
        "svg",
        "desc",
        "rect",
        "path",
        "text",
    }
    assert sum(MARKUP in (each.text or "") for each in elements) >= 2


@pytest.mark.parametrize("suffix", SCORES)
def test_a_pdfs_own_words_are_printed_as_they_were_typed(script, tmp_path, suffix):
    api.convert(script(SCORES[suffix].format(POSTSCRIPT), f"a{suffix}"), tmp_path / "page.pdf")
    pdf = PdfReader(tmp_path / "page.pdf", strict=True)
    assert pdf.pages[0].extract_text().count(POSTSCRIPT) >= 2
    assert set(pdf.root_object) == {"/Type", "/Pages", "/PageLayout", "/OpenAction"}
    assert pdf.root_object["/OpenAction"][1] == "/FitH"  # a zoom, and no action
    assert b"JavaScript" not in pdf.pages[0].get_contents().get_data()


def test_no_cell_of_a_table_is_a_formula(script, tmp_path):
    names = [
        "=1+1",
        "+A1",
        "-A1",
        "@SUM(A1)",
        'a",=1+1,"',
        "a,=1+1",
        "a;=1+1",
        'a;"=1',
        "\uff1d1+1",
    ]
    source = script("".join(f"ellipsoid {name} 1 2 3\n" for name in names))
    api.convert(source, tmp_path / "table.csv")
    lines = (tmp_path / "table.csv").read_text("utf-8").splitlines()
    assert [row[1].replace("'", "") for row in csv.reader(lines[1:])] == names
    for delimiter in ",;":  # spreadsheets in much of Europe part cells at semicolons
        cells = [cell for row in csv.reader(lines, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@\uff1d"))]


LINES = "Wave\nfigure other.n\r* #\u2028dancer Eve\x85stop"


@pytest.mark.parametrize("suffix", [".laban", ".lbn", ".json", ".ben", ".n"])
def test_a_title_with_line_ends_adds_no_line(script, tmp_path, suffix):
    """It comes from JSON, or else from the file's name."""
    poses = {"a": {"start time": [1]}, "b": {"start time": [900], "right elbow": ["Right", "High"]}}
    texts = []
    for title in ("Wave", LINES):
        source = script(json.dumps({title: poses}), f"{title}.json")
        api.convert(source, target := tmp_path / f"new{suffix}", fps=5)
        texts.append(target.read_text("utf-8"))
    assert texts[0].count("\n") == texts[1].count("\n")
    assert len(api.read_motion(target, fps=5).figure.groups) == 1


@pytest.mark.parametrize("suffix", [".laban", ".lbn"])
@pytest.mark.parametrize("words", [*ODD_WORDS, MARKUP, "a_b %41 C#"])
def test_odd_words_come_back_from_a_laban_score(script, tmp_path, suffix, words):
    source = script(SCORES[".laban"].format(words), "a.laban")
    api.convert(source, target := tmp_path / f"new{suffix}")
    score = read_laban_score(target.read_text("utf-8"), target.name, Settings())
    texts = [sign.text for sign in score.staffs[0].signs if sign.text]
    assert [score.title, score.staffs[0].name, *texts] == [words] * 4


@pytest.mark.parametrize("words", ODD_WORDS)
def test_a_score_writes_only_the_file_that_is_asked_for(script, tmp_path, monkeypatch, words):
    source = script(SCORES[".ben"].format(words), "deep/in/a.ben")
    monkeypatch.chdir(source.parent)
    assert read_score(source.read_text("utf-8"), "a.ben").title == words
    names = [f"new{suffix}" for suffix in (".csv", ".svg", ".pdf", ".n", ".json")]
    for name in names:
        api.convert(source, name, fps=2)
    assert files_under(tmp_path) == {f"deep/in/{name}" for name in ("a.ben", *names)}


@pytest.mark.parametrize("suffix", SCORES)
@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("code.py", "ends in '.n'"),
        ("code.n", "code.n:1: unknown keyword"),
        ("folder.n", "not a file"),
    ],
)
def test_a_figure_is_only_ever_read_as_a_script(script, tmp_path, suffix, name, told):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    script(code, "code.py"), script(code, "code.n"), (tmp_path / "folder.n").mkdir()
    text = SCORES[suffix].format("Zoë").replace("dancer Zoë", f"dancer Zoë\nfigure {name}")
    with pytest.raises(api.NudesError, match=told):
        api.read_motion(script(text, f"a{suffix}"))
    assert files_under(tmp_path) == {"code.py", "code.n", f"a{suffix}"}


@pytest.mark.parametrize("suffix", SCORES)
def test_a_figure_may_be_in_any_folder_that_is_allowed(script, tmp_path, suffix):
    script((FIGURES / "frog.n").read_bytes(), "Mes Figures/Grenouille d'été.N")
    line = "figure ../Mes Figures/Grenouille d'été.N"
    text = SCORES[suffix].format("Zoë").replace("dancer Zoë", f"dancer Zoë\n{line}")
    motion = api.read_motion(script(text, f"scores/a{suffix}"), fps=2, allow=[tmp_path])
    assert len(motion.dancers[0]) == len(api.read_motion(FIGURES / "frog.n").parts)
