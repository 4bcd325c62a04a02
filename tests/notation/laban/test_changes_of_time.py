"""Changes of tempo and of metre, from the text to the dance, the page and other notations."""

import random
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from helpers.dancing import angle, joints
from helpers.simulated import danced
from helpers.support import ROOT
from pytest import approx

from nudes_addon import api
from nudes_addon.api.editors.laban import Symbols
from nudes_addon.choreography.parts import Part
from nudes_addon.drawing.floor_plan import Plan, Track
from nudes_addon.drawing.laban.pages import pages_of
from nudes_addon.drawing.laban.staffs import Staffs
from nudes_addon.drawing.marks import GREY, Text
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.laban.lower.repeats import unrolled
from nudes_addon.notation.laban.model import Sign, Way
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban.write.writer import laban_text
from nudes_addon.notation.laban_edit import edited
from nudes_addon.notation.led.read.reader import read_lbn
from nudes_addon.notation.led.write.writer import lbn_text
from nudes_addon.notation.stage.settings import Settings
from nudes_addon.notation.text.words import Reporter
from nudes_addon.problems import UsageError

SAMPLE = ROOT / "tests/saved/version-2/tempo.laban"
TEXT = SAMPLE.read_text("utf-8")
# Bars of 3, 3, 2, 3, 2 and 2 beats are danced. These are the seconds at which they begin.
BARS = [0, 1.5, 3.5, 5.5, 7.5, 9.5]
HEAD = Sign("points", Part("head"), ways=(Way.of(90.0, 1),))


def read(lines, version=2):
    return read_laban(f"laban {version}\n" + lines.replace("; ", "\n").replace(" !", ""), "a.laban")


def marked(lines):
    """The number of the line that ends in ` !`."""
    return 2 + [line.endswith(" !") for line in lines.split("; ")].index(True)


def bar_frames(motion):
    return [frame for frame, text in motion.markers if text.startswith("bar ")]


def test_a_repeat_goes_back_to_the_tempo_and_the_metre_that_are_written_there():
    score = read_laban(TEXT, "a.laban")
    assert (score.tempo, score.beats, score.bars, score.notices) == (120, 3, 4, [])
    assert score.time.tempos == ((0, 120), (5, 60), (8, 240))
    time = score.danced_tempo()
    assert time.tempos == ((0, 120), (5, 60), (8, 120), (10, 60), (13, 240))
    assert time.metres == ((0, 3), (6, 2), (8, 3), (11, 2))
    assert {sign.kind for sign in unrolled(score, score.staffs[0], Reporter(""))} == {
        *("step", "points")
    }


def test_signs_arrive_on_their_beats():
    motion = danced(TEXT)
    assert bar_frames(motion) == approx([1 + 20 * each for each in BARS])
    for seconds, way in ((3.5, (0, 1, 0)), (5.5, (1, 0, 0)), (7.5, (0, 1, 0))):
        still = motion.at_frames([1 + 20 * seconds])
        assert angle(joints(still, "rwrist") - joints(still, "rshldr"), [way]) < 12


@pytest.mark.parametrize("option", [{"tempo": 240}, {"frames_per_beat": 5}])
def test_an_option_replaces_the_first_tempo_and_scales_the_others(option, tmp_path):
    assert bar_frames(danced(TEXT, **option)) == approx([1 + 10 * each for each in BARS])
    api.convert(SAMPLE, target := tmp_path / "a.laban", **option)
    tempos = read_laban(target.read_text("utf-8"), "").time.tempos
    assert tempos == ((0, 240), (5, 120), (8, 480))


def test_a_tempo_that_an_option_takes_past_the_limit_is_not_written(tmp_path):
    with pytest.raises(UsageError, match="comes to 1200"):
        api.convert(SAMPLE, tmp_path / "a.laban", tempo=600)
    assert not [*tmp_path.iterdir()]


def test_an_excerpt_counts_danced_beats():
    assert danced(TEXT, first=5, length=4).frames[-1] == 1 + 20 * (3 + 0.5)


def test_staffs_share_one_time_and_a_macro_may_change_the_tempo():
    score = read(
        "macro slow to; 2 tempo $to; end; dancer A; bar 1; 1 jump; bar 2; beats 2; 1 jump for 9; "
        "dancer B; bar 2; beats 2; 1.5 do slow 50 mirrored; bar 4; 1 jump"
    )
    assert (score.time.tempos, score.notices) == (((0, 120), (5.5, 50)), [])
    assert [sign.beat for sign in score.staffs[1].signs] == [8]


def test_in_version_1_a_header_line_above_the_first_sign_holds_from_the_start():
    lines = "bar 3; beats 3; 1 jump"
    old, new = read(lines, 1), read(lines, 2)
    assert (old.staffs[0].signs[0].beat, new.staffs[0].signs[0].beat) == (6, 8)
    assert "begin with `laban 2`" in old.notices[0].message
    assert laban_text(old).startswith("laban 1") and laban_text(new).startswith("laban 2")


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("bar 1; 1 jump; bar 2; tempo 60 !; 1 jump", "as in `1 tempo 60`"),
        ("bar 1; 1 jump; beats 3 !; bar 2; 1 jump", "straight after its `bar`"),
        ("bar 1; 1 jump; bar 2; 1 beats 3 !", "no beat before it"),
        ("start; step both place; beats 3 !; bar 1; 1 jump", "straight after a `bar`"),
        ("bar 1; 1 jump; bar 2; beats 2; 3 jump !", "the metre changes on line 5"),
        ("bar 1; 1 jump; bar 2; beats 0 !; 6 jump", "from 1 to 64"),
        ("bar 1; 1 jump; 2 tempo 0 !", "from 1 to 1000"),
        ("bar 1; 1 jump; 2 tempo !", "needs beats a minute"),
        ("bar 1; 1 jump; 2 tempo 60 for 4 !", "no use for 'for'"),
        ("bar 1; 1 jump; 2 tmepo 60 !", "did you mean 'tempo'"),
        ("bar 3; 1 jump; bar 2; beats 3 !", "put bars in order"),
        ("dancer A; bar 1; 1 jump; dancer B; bar 2; beats 5 !; 5 jump", "first dancer's staff"),
        ("bar 1; 1 jump; bar 2; beats 64; bar 2000 !", "from 1 to 1563"),
    ],
)
def test_a_mistake_is_told_once_at_its_line(lines, told):
    with pytest.raises(api.NudesError, match=told) as caught:
        read(lines)
    assert (caught.value.line, caught.value.others) == (marked(lines), ())


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("tempo 90; bar 1; 1 tempo 60 !; 1 jump", "replaces the `tempo` on line 2"),
        ("dancer A; bar 1; 2 tempo 60; dancer B; bar 1; 2 tempo 70 !; 3 jump", "share one tempo"),
        ("bar 1; 1 jump; bar 2; beats 3; beats 2 !; 1 jump", "replaces the `beats` on line 5"),
        ("bar 1; 1 jump; 2 tempo 60 !", "changes nothing"),
        ("bar 1; 1 jump; bar 2; beats 3 !", "changes nothing"),
    ],
)
def test_a_slip_gets_a_warning(lines, told):
    (notice,) = read(lines).notices
    assert notice.line == marked(lines) and told in notice.message


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("bar 1; 1 jump; 2 tempo 1; bar 50; 1 jump !", "minutes"),
        (
            "repeat 2 to 2 times 1000 !; bar 1; 1 jump; bar 2; beats 64; "
            "1 do m times 250 every 0.25; "
            "macro m; 1 tempo 900; 1.1 tempo 1000; end",
            "200,000 signs",
        ),
        ("repeat 2 to 3 times 1000 !; bar 1; 1 jump; bar 2; beats 64", "100,000 beats"),
    ],
)
def test_the_limits_go_by_the_changes(lines, told):
    with pytest.raises(api.NudesError, match=told) as caught:
        danced("laban 2\n" + lines.replace("; ", "\n").replace(" !", ""))
    assert caught.value.line == marked(lines)


def random_score(seed):
    chance, lines = random.Random(seed), ["repeat bars 3 to 4", "dancer A"]
    for bar in range(1, 7):
        lines += [f"bar {bar}", f"beats {(beats := chance.randint(1, 7))}"]
        lines += [f"{chance.randint(1, beats)}+1/3 tempo {chance.randint(300, 2000) / 10}"]
        lines += [f"{n + 1} step {chance.choice(['left', 'right'])} back" for n in range(beats)]
    return read("; ".join([*lines, "dancer B", "bar 5", "1 left arm up for 2"]))


@pytest.mark.parametrize("seed", range(6))
def test_both_files_keep_everything(seed):
    score = random_score(seed)
    drawing, labelled = lbn_text(score)
    assert not labelled and "@laban_2" in drawing
    for again in (read_laban(laban_text(score), ""), read_lbn(drawing, "")):
        assert again.time == score.time
        assert [each[:4] for each in again.repeats] == [(3, 4, 2, False)]
        assert [Counter(e.signs) for e in again.staffs] == [Counter(e.signs) for e in score.staffs]


def test_the_staff_has_its_bar_lines_numbers_and_marks():
    staffs = Staffs(read_laban(TEXT, "a.laban"), 100)
    texts = [mark for mark in staffs.marks(-1, 10) if isinstance(mark, Text)]
    assert {mark.text: int(mark.at[1] // 100) for mark in texts} == {
        **{"1": 0, "2": 3, "3": 6, "4": 8, "3 beats": 0, "2 beats": 6},
        **{"beat = 120": 0, "beat = 60": 5, "beat = 240": 8},
    }
    lines = [glyph for glyph in staffs.layout.frame(range(1, 6), 0, 1) if glyph.menu == "Bars"]
    assert [glyph.y for glyph in lines] == [0, 300, 600, 800, 1000]


def test_a_page_breaks_its_staffs_only_at_bar_lines():
    bars = (f"bar {bar}; beats {3 + bar % 3}; 1 jump" for bar in range(1, 31))
    pages = pages_of(
        read("; ".join(bars)), "A4", [Plan("", [Track("", np.zeros((2, 3)), GREY)])], []
    )
    marks = [m for page in pages for m in page.marks if isinstance(m, Text) and m.bold]
    metres = [mark for mark in marks if mark.text.endswith(" beats")]
    assert [int(mark.text[0]) for mark in metres] == [3 + bar % 3 for bar in range(1, 31)]
    feet = {}
    for mark in metres:
        feet.setdefault(mark.at[0], mark.at[1])
    assert len(feet) > 1 and len({round(y, 3) for y in feet.values()}) == 1


@pytest.mark.parametrize(
    ("name", "text"), [("a.laban", TEXT), ("a.lbn", lbn_text(read_laban(TEXT, ""))[0])]
)
def test_a_sign_goes_to_any_beat_and_the_time_stays(name, text):
    reader = read_laban if name == "a.laban" else read_lbn
    score = reader(text, name)
    signs = score.staffs[0].signs
    old = next(sign for sign in signs if sign.beat == 0)
    for beat in (2.5, 5, 6, 7.5, 8, 13):
        for gone, new in ((old, old.at(beat, 0.5)), (None, HEAD.at(beat)), (old, None)):
            after = reader(edited(text, score, 0, gone, new), name)
            assert after.time == score.time
            assert {*after.staffs[0].signs} == {*signs, new} - {gone, None}


def test_a_new_last_bar_leaves_the_changes_in_the_bar_before_it():
    text = "laban 2\nbar 1\n1 jump for 9\nbar 2\nbeats 3\n2 tempo 60\n"
    assert edited(text, read_laban(text, "a.laban"), 0, None, HEAD.at(7)).startswith(text)


def test_a_change_of_metre_outlasts_the_only_sign_above_it():
    text = "laban 1 # mine\nbar 1\n1 jump\nbar 2\nbeats 3\n1 left arm up\n"
    score = read_laban(text, "a.laban")
    after = edited(text, score, 0, score.staffs[0].signs[0], None)
    assert after.startswith("laban 2 # mine\n") and read_laban(after, "").time == score.time


def test_a_header_line_in_a_bar_stays_above_a_new_first_sign():
    text = "laban 1\nbar 2\nbeats 3\n1 jump\n"
    after = read_laban(edited(text, read_laban(text, "a.laban"), 0, None, HEAD.at(0)), "")
    assert after.time.metres == ((0, 3),)
    assert [sign.beat for sign in after.staffs[0].in_order()] == [0, 3]


def test_the_playhead_follows_the_tempo():
    recipe = SimpleNamespace(
        fps=24, stretch=1, start=10, options={"first": 1}, settings=lambda _: Settings(tempo=60)
    )
    symbols = Symbols(recipe, read_laban(TEXT, ""), 0)
    # At half the speed, and from a beat that would have come after one second.
    frames = [10 + 24 * (2 * seconds - 1) for seconds in BARS]
    assert [symbols.beat_at(frame + 1e-6) for frame in frames] == approx(
        [0, 3, 6, 3, 6, 8], abs=1e-4
    )
    assert [symbols.frame_of(beat) for beat in (3, 6, 8)] == approx([frames[n] for n in (1, 2, 5)])


def test_the_changes_are_told_in_their_bars():
    bars = [" ".join(each.split()) for each in api.describe(SAMPLE).split("\nBar ")[1:]]
    assert "Beat 3: The tempo slows to 60 beats a minute." in bars[1]
    assert "Beat 1: A bar now has 2 beats." in bars[2]
    assert "A bar now has 3 beats. The tempo quickens to 120 beats" in bars[3]
    assert len(bars) == 6 and "tempo" not in bars[0] + bars[2]


def test_a_benesh_score_keeps_its_changes_in_laban_and_back(tmp_path):
    lines = (
        "benesh 1; beats 3; tempo 97; frame; bar 1; frame; frame; position arms-second; frame; "
        "tempo 66; bar 2; beats 2; frame; position arms-fifth; frame an; tempo 132.5; frame; "
        "bar 3; beats 4; frame; frame; frame; frame; position bras-bas"
    )
    (tmp_path / "a.ben").write_text(lines.replace("; ", "\n"), "utf-8")
    api.convert(tmp_path / "a.ben", tmp_path / "b.laban")
    time = read_laban((tmp_path / "b.laban").read_text("utf-8"), "").time
    assert time.tempos == ((0, 97), (3, 66), (4.5, 132.5))
    assert time.metres == ((0, 3), (3, 2), (5, 4))
    api.convert(tmp_path / "b.laban", tmp_path / "c.ben")
    first, last = (
        {e.beat: (e.bar, e.beats, e.tempo) for e in read_score(p.read_text("utf-8"), "").frames}
        for p in (tmp_path / "a.ben", tmp_path / "c.ben")
    )
    assert {beat: last[beat] for beat in first} == first
