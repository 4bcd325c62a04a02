"""Files as people really save them read as tidy ones do, or the message names the cause."""

import re
import unicodedata
from functools import cache

import numpy as np
import pytest
from helpers.support import ROOT, is_same
from pypdf import PdfReader

from nudes_addon import api
from nudes_addon.body.skeletons.bone_map_file import read_bone_map
from nudes_addon.engine.face import presets
from nudes_addon.engine.face.speech import read_table

SAVED = ROOT / "tests/saved"
_SAMPLES = (
    *("script.n", "score.ben", "score.ben.edits", "positions/salute.ben", "score.laban"),
    *("score.lbn", "score.ewmn", "bone-map.json", "smirk.expression"),
)
TEXTS = {
    **{name: (SAVED / name).read_text("utf-8") for name in _SAMPLES},
    "speech.tsv": "0.00\tX\n0.05\tD\n0.27\tC\n0.43\tX\n",
    "suite.json": """{"Für Zoë": {
        "Position0": {"start time": ["1"], "right elbow": ["Place", "Low"]},
        "Position1": {"start time": ["900"], "right elbow": ["Right Forward", "High"]}
    }}""",
    "bot.json": '[\n{"time": 0.5, "relbow": {"dur": 0.5, "dir": "right", "lvl": "high"}}\n]\n',
}
READ_WITH = {"score.ben.edits": "score.ben", "positions/salute.ben": "score.ben"}
OPENED = [name for name in TEXTS if name not in READ_WITH]


def _in_notepad(text, name):
    return "\ufeff" + text.rstrip("\n").replace("\n", "\r\n")


def _on_a_mac(text, name):
    return unicodedata.normalize("NFD", text).replace("\n", "\r")


def _in_capitals(text, name):
    return text.upper()


def _loosely(text, name):
    ends = (" \n", "\t\r\n\r\n", "\n  \n\t")
    lines = text.replace(" ", " \t " if "json" not in name else "  ").split("\n")
    return "\n \n" + "".join(line + ends[number % 3] for number, line in enumerate(lines))


def _in_a_word_processor(text, name):
    if name.endswith(".json"):
        return text  # JSON forbids all of this, and a later test shows the message
    text = re.sub(r'"(.*)"', "\u201c\\1\u201d", text).replace(" ", "\xa0")
    return text if name.endswith(".lbn") else re.sub(r"-(?=\d)", "\u2212", text)


def saved(folder, change=lambda text, name: text, rename=str):
    for name, text in TEXTS.items():
        path = folder / rename(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        changed = change(text, name)
        path.write_bytes(changed if isinstance(changed, bytes) else changed.encode())
    return folder


def folded(value):
    return unicodedata.normalize("NFC", str(value)).lower()


def result(path):
    """As words that ignore letter case, and numbers."""
    readers = {"bone-map": read_bone_map, "smirk": presets.read_preset, "speech": read_table}
    if read := readers.get(path.stem.lower()):
        return folded(read(path)), np.zeros(0)
    motion = api.read_motion(path, fps=4)
    told = [notice.message for notice in motion.notices if notice.is_warning]
    markers = sorted(map(folded, motion.markers))
    words = motion.parts, [cue[:-1] for cue in motion.cues], markers, told
    return folded(words), np.concatenate([motion.centres, motion.colours])


@pytest.fixture(scope="module")
def tidy(tmp_path_factory):
    folder = saved(tmp_path_factory.mktemp("tidy"))
    return cache(lambda name: result(folder / name))


@pytest.mark.parametrize("name", OPENED)
@pytest.mark.parametrize(
    "change", [_in_notepad, _on_a_mac, _in_capitals, _loosely, _in_a_word_processor]
)
def test_an_untidy_file_reads_as_the_tidy_one(tmp_path, tidy, change, name):
    rename = _shouted if change is _in_capitals else str
    folder = saved(tmp_path / "Mes danses [été] 舞", change, rename)
    words, numbers = result(folder / rename(name))
    assert words == tidy(name)[0]
    assert is_same(numbers, tidy(name)[1])


def _shouted(name):
    """The product chooses the names `positions` and `.edits`, and people the rest."""
    return name.upper().replace("POSITIONS", "positions").replace("EDITS", "edits")


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_another_encoding_is_named(tmp_path, name, encoding):
    saved(tmp_path, lambda text, each: text.encode(encoding) if each == name else text)
    with pytest.raises(api.NudesError, match=rf"{name}:\d+: this is not UTF-8"):
        result(tmp_path / READ_WITH.get(name, name))


@pytest.mark.parametrize("name", ["score.ben", "score.laban", "bone-map.json"])
def test_a_name_in_a_windows_code_page_is_refused_on_its_line(tmp_path, name):
    saved(tmp_path, lambda text, _: text.encode("cp1252"))
    line = TEXTS[name].count("\n", 0, re.search("dancer Zoë|Hüfte", TEXTS[name]).start()) + 1
    with pytest.raises(api.NudesError, match=f"{name}:{line}: this is not UTF-8"):
        result(tmp_path / name)


@pytest.mark.parametrize("name", ["score.ewmn", "score.lbn", "suite.json"])
def test_a_title_in_a_windows_code_page_is_danced_with_a_warning(tmp_path, tidy, name):
    saved(tmp_path, lambda text, _: text.replace("Two", "Zoë").encode("cp1252"))
    words, numbers = result(tmp_path / name)
    assert "save the file as utf-8" in words
    assert is_same(numbers, tidy(name)[1])


@pytest.mark.parametrize("name", OPENED)
def test_an_empty_file_is_refused(script, name):
    with pytest.raises(api.NudesError, match=name):
        result(script("", name))


@pytest.mark.parametrize("name", ["bone-map.json", "suite.json", "bot.json"])
def test_json_with_curly_quotes_is_refused_on_their_line(script, name):
    text = TEXTS[name]
    line = text.count("\n", 0, text.index('"')) + 1
    with pytest.raises(api.NudesError, match=f"{name}:{line}: this is not JSON: .*double quotes"):
        result(script(re.sub(r'"(.*?)"', "\u201c\\1\u201d", text), name))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('[\n{"time": 1},\n]', "[23]: .*comma"),
        ('// A wave\n[{"time": 1}]', "1: .*'// A wave'"),
        ('[\n{"time": 1}', "2: .*ends too soon"),
        ("", "1: .*empty"),
    ],
)
def test_json_that_was_edited_by_hand_is_refused_with_the_cause(script, text, told):
    with pytest.raises(api.NudesError, match=f"a.json:{told}"):
        api.read_motion(script(text, "a.json"))


@pytest.mark.parametrize("name", ["score.ben", "score.laban"])
def test_an_accent_typed_in_two_ways_is_one_letter(tmp_path, tidy, name):
    """A name that is pasted from a Mac's file has its accents apart from their letters."""

    def change(text, _):
        text = text.replace("Tom", "René")
        return re.sub("(?m)^(title|dancer) .*", lambda line: _on_a_mac(line[0], name), text)

    path = saved(tmp_path, change) / name
    assert is_same(result(path)[1], tidy(name)[1])
    assert not [
        each for each in api.convert(path, tmp_path / "page.pdf") if each.source == str(path)
    ]
    assert "Pas de deux für Zoë" in PdfReader(tmp_path / "page.pdf").pages[0].extract_text()


def test_a_preset_is_found_whatever_the_case_of_its_name(script, monkeypatch):
    path = script("face 1\njawOpen 0.5", "Zoë/GAPE.Expression")
    monkeypatch.setitem(presets.USER_FOLDERS, "expressions", path.parent)
    assert presets.preset("expressions", "gape") == {"jawOpen": 0.5}


def test_a_spreadsheets_empty_rows_are_passed_over(script):
    table = read_table(script('"0"\t"A"\n""\t""\n\t\n"1"\t"X"\n', "a.tsv"))
    assert table == ([0, 1], ["closed"])
