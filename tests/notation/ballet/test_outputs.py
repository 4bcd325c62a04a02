"""An exercise as other scores and as pages, with its options and its music."""

import shutil
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers.support import EXAMPLES, ROOT, warnings

from nudes_addon import api
from nudes_addon.drawing.marks import text_width
from nudes_addon.notation.ballet.numbering import numbering_of
from nudes_addon.notation.ballet.read import read_exercise
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.laban.read.reader import read_laban

SHORT = "Für Zoë\n2/4, tempo 60\nStart: first\n1-2 demi-plié\n3 tendu side, hold\n4 close first\n"
JUMPS = "Jumps\n3/4, tempo 90\nStart: first\n1-2 2 sautés\n3 stretch\n"
SVG_TEXT = "{http://www.w3.org/2000/svg}text"


def signs(frame):
    move = frame.move and frame.move._replace(line=0)
    timing = frame.beat, frame.bar, frame.tempo, frame.legato, frame.is_through
    return frame.position, move, frame.turn, frame.vias, frame.barre, frame.comments, timing


@pytest.mark.parametrize(
    "path", sorted(EXAMPLES.glob("class/*.ballet")), ids=lambda path: path.stem
)
def test_the_class_reads_back_from_benesh_as_it_was(path, tmp_path):
    api.convert(path, target := tmp_path / "a.ben")
    text = target.read_text("utf-8")
    written = read_score(text, str(target))
    stave = read_exercise(path.read_text("utf-8"), str(path)).score
    assert not written.notices and written.title == stave.title
    assert list(map(signs, written.frames)) == list(map(signs, stave.frames))
    assert text.count("\nbar ") == stave.frames[-1].bar


def test_benesh_needs_none_of_the_users_files_and_takes_the_options(tmp_path):
    source = ROOT / "tests/saved/exercise.ballet"
    options = {"tempo": 120, "figure": "man"}
    target = tmp_path / "a.ben"
    assert api.convert(source, target, **options) == []
    written, danced = api.read_motion(target), api.read_motion(source, **options)
    assert not written.notices and written.frames[-1] == 41
    assert np.abs(written.centres - danced.centres).max() < 1e-6


def test_laban_keeps_the_title_the_bars_and_the_words(script, tmp_path):
    api.convert(script(JUMPS, "a.ballet"), target := tmp_path / "a.laban")
    score = read_laban(target.read_text("utf-8"), str(target))
    assert (score.title, score.tempo, score.style) == ("Jumps", 90, "ballet")
    # The plié before the first jump is an upbeat.
    assert score.time.metres == ((0, 1), (1, 3))
    comments = [(e.beat, e.text) for e in score.staffs[0].in_order() if e.kind == "comment"]
    assert comments == [(1, "2 sautés"), (3, "stretch")]


@pytest.mark.parametrize("notation", ["words", "benesh", "laban"])
def test_pages_have_the_words_and_none_overlap(script, tmp_path, notation):
    api.convert(script(SHORT, "a.ballet"), target := tmp_path / "a.svg", notation=notation)
    texts = [each for each in ElementTree.parse(target).iter(SVG_TEXT) if each.text]
    assert {"Für Zoë", "demi-plié", "tendu side", "close first"} <= {each.text for each in texts}
    boxes = []
    for each in texts:
        x, y, size = (float(each.get(name)) for name in ("x", "y", "font-size"))
        boxes.append((x, y - 0.75 * size, x + text_width(each.text, size), y))
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_printed_words_have_a_figure_for_each_count_and_each_flight(script, tmp_path):
    api.convert(script(JUMPS, "a.ballet"), target := tmp_path / "a.svg")
    texts = [each.text for each in ElementTree.parse(target).iter(SVG_TEXT)]
    assert [each for each in texts if len(each) == 1][:4] == ["&", "1", "&", "2"]


def test_only_an_exercise_has_a_choice_of_notation(script, tmp_path):
    score = script("benesh 1\nframe\n", "a.ben")
    (notice,) = api.convert(score, tmp_path / "a.svg", notation="laban")
    assert "no use for --notation" in notice.message
    with pytest.raises(api.NudesError, match="unknown notation 'tap'"):
        api.convert(script(SHORT, "a.ballet"), tmp_path / "a.svg", notation="tap")


@pytest.mark.parametrize(
    ("lines", "numbers"),
    [
        ("1-2 plié\n3-4 rise\n5-8 repeat", [1, 2, 3, 4, 5, 6, 7, 8]),
        ("1-4 plié\n1-4 rise", [1, 2, 3, 4, 1, 2, 3, 4]),
        ("Preparation: arms second\n1-4 plié", [5, 6, 7, 8, 1, 2, 3, 4]),
        ("plié for 6 counts\nrise for 4 counts", [1, 2, 3, 4, 5, 6, 7, 8, 1, 2]),
    ],
)
def test_counts_are_numbered_as_they_are_called(lines, numbers):
    text = f"4/4, tempo 60\n{lines}\n"
    assert numbering_of(read_exercise(text, "a.ballet"), text).numbers == numbers


def test_the_tempo_option_keeps_the_counts_and_tells_of_too_little_time(script):
    path = script(JUMPS, "a.ballet")
    # There are four beats with the upbeat, each of half a second.
    assert api.read_motion(path, tempo=120).counts[-1].frame == 41
    with pytest.raises(api.NudesError, match=r"a\.ballet:4: .*slow the tempo"):
        api.read_motion(path, tempo=900)


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.wav", "there is no file"), ("../far.wav", "outside this file's")]
)
def test_music_that_cannot_be_played_is_told_at_its_line(script, name, cause):
    script("", "far.wav")
    motion = api.read_motion(script(f"4/4\nmusic {name}\nrise\n", "class/a.ballet"))
    (notice,) = motion.notices
    assert cause in notice.message and notice.line == 2 and warnings(motion)


def test_no_output_replaces_an_exercise_through_a_link(tmp_path):
    exercise = shutil.copy(ROOT / "tests/saved/exercise.ballet", tmp_path / "mine.ballet")
    try:
        (tmp_path / "a.csv").symlink_to(exercise)
    except OSError:
        pytest.skip("this system allows no links")
    with pytest.raises(api.HandEditedError):
        api.convert(ROOT / "tests/saved/script.n", tmp_path / "a.csv")
