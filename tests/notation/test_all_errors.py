"""One run tells all of a file's errors, in order, and none that only follows from another."""

import json
import pickle
import random

import pytest
from helpers.support import ARM, EXAMPLES

from nudes_addon import api
from nudes_addon.cli import main
from nudes_addon.notation.text.words import MAX_ERRORS

LED = """Stav 0 96 48 1 1 500 B
Stav 1 133 48 1 1 500 L
Stav 2 170 48 1 1 500 B
Bars 1 88 96 1 90 3 L
Bars 2 88 193 1 90 3 B
"""

# Each line that ends in `!` is in error, and no other is.
FILES = {
    "words.ben": """benesh 1
        tempo fast !
        figure wmoan !
        frame
          rhnd level 1 1 !
          position passe !
        frame
          head roll 20 !
          position passe !
          demi-plie !""",
    "misspelt-frame.ben": """benesh 1
        frame
        bar 1
        frme !
          rhand level 1 1
        hold 2
        frame soon !
          rhand level 2 2
        bar 2
        hold 3
        bar 3 !
        hold 4
        bar 4
        hold x !
        bar 5
        frame""",
    "bar-numbers.ben": """benesh 1
        beats 1
        frame
        bar 1
        frame
        bar 3 !
        frame
        bar 3
        frame
        bar 9 !
        frame
        bar 10
        frame""",
    "missing-frames.ben": """benesh 1
        beats 2
          rhand level 2 3 !
          lhand level -2 3
        bar 1
        frame
          rhand level 2 2
          lhand level -2 2
          rhand level 2 4 !
          lhand level -2 4
        bar 2
          head turn 10 !
          torso turn 10
        frame
        bar 3
        frame""",
    "found-later.ben": """benesh 1
        frame
        frame
          turn right 1/4 !
          facing 5
        frame
          jump !
          lfoot level -1 1
          rfoot level 1 1
        frame
          legato !
          feet frist flat !
        frame
          step left""",
    "repeats.ben": """benesh 1
        frame
        repet !
        frame
          rhand level !
        repeat end 999 mirror
        repeat end !
        repeat 3 !
        frame
        repeat end
        bar 7
        frame""",
    "dancers.ben": """benesh 1
        beats three !
        dancer A
        frame
        hold 3
        bar 2
        frame
        dancr B !
        frame
          gaze at C !
        dancer D !""",
    "words.laban": """laban 1
        beats six !
        tempp 90 !
        marco sway foot !
          1 step $foot forwrd !
          2 stpe left back !
        end
        bar 1
          1 do sway left
          2 do sway right
          6 right arm up
          3 do swya left !
        barr 2 !
          1 right amr up !
          jump !
        repeat 1 to 2
        repeat 2 !""",
    "missing-lines.laban": """laban 1
        macro hop
          1 jump
        dancer A !
          step both place !
          both arms up
          both arms sideways !
        bar 1
          1 do hop
        dancer B
          1 jump !
          2 jump
        bar 1
          5 jump !""",
    "only-errors.laban": "laban 1\nbar 1\n1 roll !",
    "cells.ewmn": """ewmn 1
        unit wide !
        right arm | 0 | cnoe 2 | - | - !
        left arm  | 0 | 2/2    | - !
        left leg  | 0 | 2/2    | - | -
        tail      | 0 | .      | . | . !
        thne !
        right arm | 2/2 | .
        head      | .   | - !""",
    "statements.n": ARM
    + """ellipsiod egg 1 1 1 !
        ellipsoid yolk 1 1 !
        joint shell egg 0 0 0 yolk 0 0 0
        joint hinge trunk 0 0 zero egg 0 0 0 !
        limit knee 0 0 0 0 0 0 !
        linear 0 1 felx egg shell 9 !
        linear 0 1 flex yolk hinge 9
        linear 0 1 flex fore !
        linear 0 1 flex froe elbow 9 !
        wobble 0 1 !
          2 3 4
        flex fore elbow 9 !
        speed 0 !""",
    "cues.n": (EXAMPLES.parent / "figures/woman.n").read_text("utf-8").removesuffix("stop\n")
    + """linear 0 5 shape lfoot fist !
        linear 0 5 flex head spnie 9 !
        linear 0 5 emote head joy 80 !""",
    "count.n": "figure f 3 a b !\nellipsoid a 1 1 1\nellipsoid b 1 1 1\nlinear 0 1 ground f",
    "glyphs.lbn": LED
    + """Dirn 1 128 99 4 10 !
        Dirn 1 128 99 4 10 20 Q !
        Keys 0 147 20 2 50 15 L @tempo_fast !
        Keys 0 147 40 2 50 15 L @1_right_amr_up !""",
    "staff.lbn": LED.replace("133 48 1 1 500 L", "133 !") + "Dirn 1 128 99 4 10 20 Q !",
    "suite.json": """{"wave": {
        "a": {"start time": ["soon"], "head": ["Forward", "Normal"]}, !
        "b": {"start time": [10], "head": ["Forward", "Normal"]},
        "c": {"start time": [20], "head": ["Forward", "Hihg"]}, !
        "d": {"start time": [30], "head": "Forward"}}} !""",
    "bot.json": """[
        {"head": {"dur": 1, "dir": "Left", "lvl": "High"}}, !
        {"time": 1, "head": {"dur": 1}}, !
        {"time": 2, "head": {"dur": 1, "dir": "Lfet", "lvl": "High"}}] !""",
}


def errors_in(path):
    with pytest.raises(api.NudesError) as caught:
        api.read_motion(path)
    return [caught.value, *caught.value.others]


def marked(text):
    return [number for number, line in enumerate(text.split("\n"), 1) if line.endswith("!")]


@pytest.mark.parametrize("name", FILES)
def test_each_faulty_line_is_told_once_in_order(script, name):
    errors = errors_in(script(FILES[name].replace(" !", ""), name))
    assert [error.line for error in errors] == marked(FILES[name]), errors[0]


def test_edits_are_told_whole(script):
    path = script(ARM, "a.n")
    edits = "ellipsoid e 1 1 1 !\nlinear 0 1 colour e 1 1 1\nlinear 0 1 flex fore elbwo 9 !"
    script(edits.replace(" !", ""), "a.n.edits")
    assert [error.line for error in errors_in(path)] == marked(edits)


def test_a_position_s_errors_stand_where_it_is_first_used(script):
    position = script("benesh 1\nframe\nrhand level 1\nlhnd level 1 1\n", "positions/wave.ben")
    path = script("benesh 1\nframe x\nposition wave\nframe\nposition wave\nfacing 9\n", "a.ben")
    places = [(error.source, error.line) for error in errors_in(path)]
    assert places == [(str(path), 2), (str(position), 3), (str(position), 4), (str(path), 6)]


def test_a_file_on_one_line_has_all_its_errors_told(script):
    poses = [{"time": 1, "head": {"dur": 1, "dir": way, "lvl": "High"}} for way in ("Up", "Aft")]
    assert len(errors_in(script(json.dumps(poses), "a.json"))) == 2


def test_the_command_prints_a_line_for_each(script, capsys):
    path = script("benesh 1\nframe\nrhnd level 1 1\nfacing 9\n", "a.ben")
    assert main(["check", str(path)]) == 1
    printed = capsys.readouterr().err.splitlines()
    assert [line.split(": ")[0] for line in printed] == [f"{path}:3", f"{path}:4"]
    first = errors_in(path)[0]
    assert "\n" not in first.message
    assert str(pickle.loads(pickle.dumps(first))).splitlines() == printed


@pytest.mark.parametrize(("count", "is_cut"), [(MAX_ERRORS, False), (5000, True)])
def test_a_long_list_is_cut_and_says_so(script, count, is_cut):
    errors = errors_in(script("laban 1\nbar 1\n" + "1 wobble\n" * count, "a.laban"))
    assert [error.line for error in errors] == [*range(3, MAX_ERRORS + 3), *[None] * is_cut]
    assert ("more errors" in errors[-1].message) == is_cut


@pytest.mark.parametrize("name", ["trio.ben", "barre.ben", "solo.laban", "greeting.laban"])
def test_typing_slips_in_an_example_give_one_error_each(script, name):
    rng = random.Random(name)
    lines = (EXAMPLES / name).read_text(encoding="utf-8").split("\n")
    keywords = ("frame", "hold", "bar", "repeat", "legato", "position", "step", "tempo", "facing")
    places = [
        (row, word)
        for row, line in enumerate(lines)
        for word in line.split()[:2]
        if word in keywords and not line.lstrip().startswith(("*", "title", "comment"))
    ]
    for _ in range(20):
        typed, slips = list(lines), dict(rng.sample(places, 3))
        for row, word in slips.items():
            typed[row] = typed[row].replace(word, f"{word[:2]}q{word[2:]}", 1)
        errors = errors_in(script("\n".join(typed), name))
        assert [error.line - 1 for error in errors] == sorted(slips), errors[0]
