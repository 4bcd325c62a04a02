"""The events of a file, in Python and from the shell."""

import json
import subprocess
import sys

import numpy as np
import pytest
from helpers.support import BALLS, EXAMPLES, FIGURES, REAL, needs_shared, posed, searched_gap, shape

from nudes_addon import api
from nudes_addon.cli import main

APART = BALLS + "repeat 0 1 moveto one red -100 500 0\nrepeat 0 1 moveto two blue 0 500 0\n"
# The small ball is at x = 10 * (frame - 11), and 25 to one side of the big one's centre.
PASSING = APART + "repeat 0 1 moveby one world 0 0 25\nlinear 1 21 moveby one world 200 0 0\n"
HAND_IN_THIGH = posed("woman", "abduct luarm lshldr -25")


def pairs(events):
    return {frozenset(event.parts) for event in events}


def test_one_event_has_its_span_depth_point_and_direction(script):
    (event,) = api.collisions(script(PASSING))
    assert event.parts == ("red", "blue")
    assert (event.first, event.last, event.worst) == (9, 13, 11)
    assert event.depth == pytest.approx(10 + 30 - 25)
    assert event.point == pytest.approx((0, 500, (15 + 30) / 2))
    assert event.direction == pytest.approx((0, 0, 1), abs=1e-6)
    assert not event.is_touch


def test_the_smaller_part_is_the_one_to_move(script):
    (event,) = api.collisions(script(PASSING.replace("10 10 10", "35 35 35")))
    assert event.parts == ("blue", "red")
    assert event.direction == pytest.approx((0, 0, -1), abs=1e-6)


def test_each_spell_is_an_event(script):
    events = api.collisions(script(PASSING + "linear 30 50 moveby one world -200 0 0"))
    assert [event.worst for event in events] == [11, 40]


def test_the_depth_that_counts(script):
    assert api.collisions(script(PASSING), depth=15.1) == []
    assert [(e.first, e.last) for e in api.collisions(script(PASSING), depth=14)] == [(11, 11)]


@pytest.mark.parametrize("aside", [39, 40, 41])
def test_a_touch_is_not_a_collision(script, aside):
    path = script(PASSING.replace("0 0 25", f"0 0 {aside}"))
    assert api.collisions(path) == []
    assert [(e.worst, e.is_touch) for e in api.collisions(path, touches=True)] == [(11, True)]


def test_passing_right_through_between_two_frames(script):
    (event,) = api.collisions(script(APART + "linear 4 5 moveby one world 200 0 0"))
    assert 4.3 <= event.first <= event.worst == 4.5 <= event.last <= 4.7
    near_miss = "repeat 0 1 moveby one world 0 0 41\nlinear 4 5 moveby one world 200 0 0"
    assert api.collisions(script(APART + near_miss)) == []


def test_a_swung_limb_passes_through_on_its_arc(script):
    """The straight line between the tip's two places misses the ball by far."""
    text = """
    figure mill 2 post sail
    figure two 1 blue
    ellipsoid post 50 50 50
    ellipsoid sail 200 5 5
    ellipsoid blue 10 10 10
    joint hub post 0 0 60 sail -200 0 0
    repeat 0 1 moveto mill post 0 1000 0
    repeat 0 1 moveto two blue 180 1312 60
    """
    found = [
        api.collisions(script(text + f"linear 4 5 bendby sail hub post {angle} z"))
        for angle in (120, -120)
    ]
    (event,) = found[0] + found[1]
    assert set(event.parts) == {"sail", "blue"}
    assert event.worst == pytest.approx(4.5, abs=0.03)


def test_the_floor(script):
    (event,) = api.collisions(script(APART + "linear 1 11 moveby two world 0 -480 0"))
    assert (event.parts, event.first, event.direction) == (("blue", "floor"), 11, (0, 1, 0))
    assert event.depth == pytest.approx(10)


@pytest.mark.parametrize("figure", sorted(FIGURES.glob("*.n")), ids=lambda path: path.name)
def test_what_overlaps_at_rest_is_not_reported(figure):
    assert api.collisions(figure) == []


def test_neighbours_count_only_when_they_are_named(script):
    path = script(posed("woman", "abduct luarm lshldr 60", "flex llarm lelbow 140"))
    elbow = frozenset(("luarm", "llarm"))
    assert elbow not in pairs(api.collisions(path, include=["arms"]))
    assert elbow in pairs(api.collisions(path, include=[("luarm", "llarm")]))


@pytest.mark.parametrize(
    ("lines", "spans"),
    [
        ("repeat 0 1 allow red blue", []),
        ("repeat 0 1 allow blue world", []),
        ("repeat 0 1 allow world world", []),
        ("repeat 0 1 allow world world\nrepeat 0 1 forbid blue red", [(9, 13)]),
        ("repeat 11 12 allow red blue", [(9, 11)]),
    ],
)
def test_allow_and_forbid(script, lines, spans):
    assert [(e.first, e.last) for e in api.collisions(script(PASSING + lines))] == spans


def test_rules_take_parts_groups_figures_and_patterns(script):
    motion = api.read_motion(script(HAND_IN_THIGH))
    every = pairs(api.collisions(motion))
    assert {"lhand", "lthigh"} in every
    for name in ("arms", "LEFT-ARM", "woman", "l*", "all", "woman:left-arm"):
        assert api.collisions(motion, exclude=[name]) == []
    assert pairs(api.collisions(motion, exclude=["right-arm"])) == every
    assert pairs(api.collisions(motion, exclude=[("lthigh", "lhand")])) == every - {
        frozenset(("lhand", "lthigh"))
    }
    only = pairs(api.collisions(motion, exclude=["all"], include=[("lhand", "legs")]))
    assert only
    assert all("lhand" in pair for pair in only)
    with pytest.raises(api.NudesError, match=r"nothing is called 'lhnad'.*lhand"):
        api.collisions(motion, exclude=["lhnad"])


def test_a_part_with_sensors_is_tested_only_at_them(script):
    path = script(PASSING)
    assert api.collisions(path, sensors=[("red", (0, 0, 10))]) == []
    (event,) = api.collisions(path, sensors=[("red", (0, 0, -3))])
    assert (event.worst, event.depth) == (11, pytest.approx(30 - 22, abs=1e-3))


@needs_shared
def test_the_depths_in_a_real_script_are_exact():
    motion = api.read_motion(REAL / "beauty.n")
    events = [e for e in api.collisions(motion) if e.worst % 1 == 0 and "floor" not in e.parts]
    assert len(events) > 12
    for event in events[:: len(events) // 12]:
        sample = np.searchsorted(motion.frames, event.worst)
        gap = searched_gap(*(shape(motion, part, sample) for part in event.parts))
        assert event.depth == pytest.approx(-gap, abs=0.02)


@pytest.mark.parametrize(
    "example", [p for p in sorted(EXAMPLES.iterdir()) if p.is_file()], ids=lambda path: path.name
)
def test_the_examples_have_none(example):
    assert api.collisions(example) == []


def test_the_command_prints_a_table_or_json_and_fails_only_if_asked(script, capsys):
    path = str(script(PASSING))
    assert main(["collisions", path]) == 0
    assert " ".join(capsys.readouterr().out.split()[5:]) == "9 13 11 15.0 red in blue"
    assert main(["collisions", path, "--json", "--fail"]) == 1
    (row,) = json.loads(capsys.readouterr().out)
    wanted = {"parts": ["red", "blue"], "first": 9, "last": 13, "worst": 11, "depth": 15}
    assert row.items() >= wanted.items()
    for flags in (["--exclude", "red,blue"], ["--depth", "20"], ["--sensor", "red:0,0,10"]):
        assert main(["collisions", path, "--json", "--fail", *flags]) == 0
        assert json.loads(capsys.readouterr().out) == []
    assert main(["collisions", path, "--fail", "--depth", "20", "--touches"]) == 0
    assert "red touches blue" in capsys.readouterr().out


def test_a_scores_events_have_their_bar_and_beat(script, capsys):
    """One dancer reaches sideways into another on the second beat of the second bar."""
    still, out = "frame\nposition bras-bas\n", "frame\nlhand level -2 3\nrhand level 2 3\n"
    path = script(
        f"benesh 1\nbeats 3\ndancer One\n{still}location 0 0\n{still * 4}{out}{still}"
        f"dancer Two\n{still}location 0.8 0\n{still * 6}",
        "meeting.ben",
    )
    assert main(["collisions", str(path), "--json"]) == 0
    worst = max(json.loads(capsys.readouterr().out), key=lambda row: row["depth"])
    assert worst["bar"] == 2
    assert worst["beat"] == 1 + (worst["worst"] - 41) // 2.5 / 4 == pytest.approx(2, abs=0.5)
    assert main(["collisions", str(path)]) == 0
    assert capsys.readouterr().out.split()[3:5] == ["bar", "beat"]


def test_the_command_does_not_load_blender(script):
    code = "import sys; from nudes_addon.cli import main; main(); sys.exit('bpy' in sys.modules)"
    arguments = ["collisions", script(HAND_IN_THIGH), "--fix-collisions"]
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, check=True)
    assert done.stdout.endswith(b"no collisions\n")
