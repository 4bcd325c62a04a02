"""Each option changes an output, or is refused by name."""

import numpy as np
import pytest
from helpers.dancing import score
from helpers.support import BALLS, EXAMPLES, posed

from nudes_addon import api
from nudes_addon.blender.render.gif import gif_timing
from nudes_addon.cli import main

DANCE = score("", "rhand level 2 3")


@pytest.mark.parametrize(
    "call",
    [
        "convert a.ben b.csv --skin smooth",
        "convert a.ben b.csv --keep-duration",
        "convert a.ben b.laban --hands",
        "convert a.ben b.n --detail 0.9",
        "convert a.ben b.json --floor-track",
        "convert a.ben b.svg --fix-collisions",
        "convert a.ben b.glb --paper letter",
        "convert a.ben b.blend --draw-figure",
        "convert a.laban b.lbn --fix-collisions",
        "convert a.laban b.lbn --detail 1",
    ],
)
def test_an_option_of_no_use_is_told_of_by_name(script, tmp_path, monkeypatch, capsys, call):
    script(DANCE, "a.ben")
    script((EXAMPLES / "solo.laban").read_bytes(), "a.laban")
    monkeypatch.chdir(tmp_path)
    assert main(call.split()) == 0
    option = [word for word in call.split() if word.startswith("--")][-1]
    assert f"has no use for {option}" in capsys.readouterr().err


@pytest.mark.parametrize(
    "call",
    [
        "check a.ben --clip walk",
        "describe a.ben --strict-gaps",
        "collisions a.ben --skin smooth",
        "convert a.ben b.csv --clip walk",
        "convert a.ben b.svg --clip walk",
        "convert a.ben b.laban --strict-gaps",
        "render a.ben b.svg -s --frame 1 --clip walk",
    ],
)
def test_an_option_that_the_source_or_the_command_cannot_use_is_told_of(
    script, monkeypatch, capsys, call
):
    monkeypatch.chdir(script(DANCE, "a.ben").parent)
    assert main(call.split()) == 0
    option = [word for word in call.split() if word.startswith("--")][-1]
    assert capsys.readouterr().err.count(f"has no use for {option}") == 1


@pytest.mark.parametrize("edits", ["", "linear 1 5 flex head throat 10\n"])
def test_read_motion_tells_of_an_option_that_the_source_cannot_use(script, edits):
    script(edits, "a.ben.edits")
    (notice,) = api.read_motion(script(DANCE, "a.ben"), clip="walk").notices
    assert notice.is_warning and "has no use for --clip" in notice.message


@pytest.mark.parametrize(
    "call",
    [
        "convert a.laban b.lbn --figure me.n",
        "render a.ben b.svg -s --frame 1 --hold 2",
        "render a.ben b.svg -s --frame 1 --music a.ben",
        "render a.ben b.mp4 --cluster 127.0.0.1:1 --jobs 2",
    ],
)
def test_an_option_that_cannot_be_met_is_refused_by_name(script, monkeypatch, capsys, call):
    folder = script(DANCE, "a.ben").parent
    script((EXAMPLES / "solo.laban").read_bytes(), "a.laban")
    monkeypatch.chdir(folder)
    assert main(call.split()) == 2
    option = [word for word in call.split() if word.startswith("--")][-1]
    assert option in capsys.readouterr().err and len(list(folder.iterdir())) == 2


def test_a_script_is_written_with_its_collisions_fixed(script, tmp_path):
    source = script(posed("woman") + "quadratic 20 40 abduct luarm lshldr -14", "a.n")
    depths = []
    for is_fixed in (False, True):
        api.convert(source, tmp_path / "b.n", fix_collisions=is_fixed)
        events = api.collisions(api.read_motion(tmp_path / "b.n"))
        depths.append(max((event.depth for event in events), default=0))
    assert depths[0] > 20 and depths[1] < 5


def test_pages_show_the_tempo_that_is_asked_for(script, tmp_path):
    api.convert(script(DANCE, "a.ben"), tmp_path / "a.svg", tempo=77)
    assert "beat = 77<" in (tmp_path / "a.svg").read_text()
    api.convert(tmp_path / "a.ben", tmp_path / "a.svg", fps=30, frames_per_beat=20)
    assert "beat = 90<" in (tmp_path / "a.svg").read_text()
    script("option tempo 66\n", "a.ben.edits")
    api.convert(tmp_path / "a.ben", tmp_path / "a.svg")
    assert "beat = 66<" in (tmp_path / "a.svg").read_text()


def test_a_copied_score_keeps_the_figure_that_is_asked_for(script, tmp_path):
    source = script("laban 1\nbar\n1 right arm forward middle\n", "a.laban")
    api.convert(source, tmp_path / "b.laban", figure="frog")
    assert (
        api.read_motion(tmp_path / "b.laban").parts == api.read_motion(source, figure="frog").parts
    )


@pytest.mark.parametrize(("keep_duration", "seconds"), [(False, 2), (True, 4)])
def test_a_script_is_notated_at_its_frame_rate(script, tmp_path, keep_duration, seconds):
    source = script(posed("man") + "linear 1 81 abduct ruarm rshldr 80\n")
    api.convert(source, tmp_path / "a.ben", fps=40, keep_duration=keep_duration)
    assert api.read_motion(tmp_path / "a.ben").seconds[-1] == pytest.approx(seconds, abs=0.5)


def test_frames_that_are_given_as_numbers_are_refused_with_an_example(script, tmp_path):
    with pytest.raises(api.NudesError, match="such as '10-50'"):
        api.render(script(BALLS), tmp_path / "a####.svg", style="stick", frames=(1, 2))


def test_a_line_style_tells_of_what_it_cannot_draw(script, tmp_path):
    options = {"style": "stick", "frame": 1, "skin": "smooth"}
    (notice,) = api.render(script(BALLS), tmp_path / "a.svg", **options)
    assert notice.is_warning and "--skin" in notice.message


@pytest.mark.parametrize("fps", [1, 12.5, 24, 29.97, 49.9, 50, 50.1, 60, 100, 120, 1000])
def test_a_gif_has_no_delay_that_players_stretch_and_keeps_its_length(fps):
    for count in range(1, 130):
        timing = gif_timing(count, fps)
        starts = np.cumsum([0, *timing.values()]) / 100
        assert min(timing.values()) >= 2
        assert starts[-1] == pytest.approx(max(count / fps, 0.02), abs=0.0051)
        assert starts[:-1] == pytest.approx(np.array(list(timing)) / fps, abs=0.0051)
        assert fps > 50 or len(timing) == count


@pytest.mark.parametrize("target", ["b.csv", "b.svg", "b.laban"])
@pytest.mark.parametrize(
    ("name", "head", "stave"),
    [
        ("a.ben", "benesh 1\n", "frame\nframe\n"),
        ("a.laban", "laban 1\n", "bar\n1 right arm forward middle\n"),
    ],
)
def test_a_figure_that_no_stave_takes_is_told_of(script, tmp_path, name, head, stave, target):
    def told(second):
        text = f"{head}dancer Ann\nfigure woman\n{stave}dancer Bo\n{second}{stave}"
        notices = api.convert(script(text, name), tmp_path / target, figure="man")
        return sum("no use for --figure" in each.message for each in notices)

    assert (told("figure man\n"), told("")) == (1, 0)
