"""Descriptions, held against what their scores and scripts say."""

import re
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from helpers.support import BALLS, EXAMPLES, posed, turn

from nudes_addon import api
from nudes_addon.cli import main
from nudes_addon.motion.motion import Count, Marker, Touch

FIRST = "position first"


@cache
def example(name):
    return api.describe(EXAMPLES / name)


def flat(text):
    return " ".join(text.split())


def section(text, heading, dancer=None):
    (block,) = [each for each in text.split("\n\n") if each.splitlines()[0] == heading]
    return flat(re.search(rf"\n  {dancer}((\n    .*)+)", block)[1] if dancer else block)


def beat(text, bar, number, dancer=None):
    found = re.search(rf"Beat {number}: (.*?)( Beat |$)", section(text, f"Bar {bar}", dancer))
    return found[1] if found else ""


@pytest.fixture
def tell(dance):
    return lambda *frames, **options: api.describe(dance(*frames, **options))


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.*")), ids=lambda path: path.name)
def test_every_example_is_told_in_everyday_words(path):
    text = example(path.name)
    assert "Starting position" in text
    assert not re.search(r"[lr](foot|hand|larm|uarm|thigh|leg)\b|shldrs|[a-z]\.\d|[{}]", text)
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize(
    ("name", "bar", "number", "words"),
    [
        ("barre.ben", 1, 1, "“Demi-plié and rise” Bends both knees."),
        ("barre.ben", 1, 3, "Rises onto the balls of the feet."),
        ("barre.ben", 2, 1, "Bends both knees deeply"),
        ("barre.ben", 3, 1, "Points the right foot forward on the floor."),
        ("barre.ben", 3, 4, "Closes the right foot behind."),
        ("barre.ben", 4, "3½", "Lifts the right leg low to the side"),
        ("barre.ben", 7, 2, "Draws the right foot to the left knee."),
        ("barre.ben", 7, 3, "Raises both arms overhead."),
        ("adage.ben", 3, 1, "Lifts the right leg high behind, straight, over 2 beats."),
        ("adage.ben", 5, 4, "left leg behind at hip height, bent."),
        ("adage.ben", 6, 1, "to the right on the right foot"),
        ("crossing.ben", 1, 4, "Steps forward onto the right foot."),
        ("crossing.ben", 3, 2, "Slides to the right onto the right foot, knee bent."),
        ("crossing.ben", 4, 1, "Turns half way round to the right to face the back, over 4 beats"),
        ("crossing.ben", 4, 3, "Steps forward onto the ball of the left foot."),
        ("port-de-bras.ben", 4, 1, "The trunk bends far forward"),
        ("port-de-bras.ben", 6, 1, "with the left foot, weight on both feet."),
        ("port-de-bras.ben", 6, 2, "The trunk bends to the left."),
        ("port-de-bras.ben", 7, 1, "The head turns and tilts to the right."),
    ],
)
def test_a_solo_is_told_as_it_is_written(name, bar, number, words):
    assert words in beat(example(name), bar, number)


def test_only_the_written_steps_are_told():
    assert "Steps" not in example("adage.ben") + example("barre.ben")
    assert section(example("crossing.ben"), "Bar 4").count("Steps forward") == 6
    assert " leg " not in section(example("crossing.ben"), "Bar 4")


def test_each_dancer_is_told_under_their_name():
    text = example("trio.ben")
    assert "Faces the right side" in section(text, "Starting position", "First")
    assert "Faces the left side" in section(text, "Starting position", "Second")
    assert "Leaps forward onto the right foot" in section(text, "Bar 2", "Second")
    assert beat(text, 2, 1, "Soloist") == "Bends both knees."
    assert "left in front, knees bent. Turns once to the right in the air." in beat(
        text, 2, 2, "Soloist"
    )
    assert "twice to the right on the ball of the left foot" in beat(text, 3, 4, "Soloist")


def test_an_upbeat_and_a_hold(tell):
    assert "Beat 3: “Breathe”" in section(example("port-de-bras.ben"), "Upbeat")
    assert section(tell(FIRST, *[""] * 4), "Bar 1") == "Bar 1 Stillness."


@pytest.mark.parametrize(
    ("written", "told"),
    [("back", "back"), ("right", "to the right"), ("back-right", "diagonally back to the right")],
)
@pytest.mark.parametrize("facing", [5, 3])
def test_a_step_is_told_against_the_dancers_front(tell, facing, written, told):
    text = tell(f"{FIRST}; facing {facing}", f"step right {written}", "step left forward")
    assert f"Steps {told} onto the right foot" in beat(text, 1, 1)


def test_a_hop_and_a_leap(tell):
    start = "lfoot level -0.1 flat; rfoot behind 0.2 0.8"
    text = tell(start, "jump", "jump forward; rfoot level 0.1 flat; lfoot behind -0.2 0.8")
    assert "Hops on the spot on the left foot" in beat(text, 1, 1)
    assert "Leaps forward onto the right foot" in beat(text, 1, 2)


@pytest.mark.parametrize(
    ("written", "told"),
    [("left 1/4", "a quarter to the left"), ("right 1 1/2", "1½ times to the right")],
)
def test_a_turn_has_its_amount_and_sense(tell, written, told):
    assert f"Turns {told}" in beat(tell(FIRST, f"turn {written}"), 1, 1)


def test_a_slow_gesture_is_told_once(tell):
    text = tell(FIRST, "legato", "", "", "", "position arms-second; legato end")
    assert len(re.findall("arms?", text.split("Bar 1")[1])) == 1
    assert "Raises both arms to the side at shoulder height" in flat(text)


def test_a_contact_is_made_and_released(tell):
    text = tell(FIRST, "position hands-on-waist", "", "position arms-second")
    assert "The left hand touches the " in beat(text, 1, 1)
    assert not beat(text, 1, 2)
    assert "The left hand leaves the " in beat(text, 1, 3)


def test_a_collision_names_the_other_dancer(script):
    staves = (
        f"dancer {name}\nframe\nlocation {x} 0\n{FIRST}\nframe\nposition arms-second\n"
        for name, x in (("Ann", -0.3), ("Bo", 0.3))
    )
    text = flat(api.describe(script("benesh 1\n" + "".join(staves), "two.ben")))
    assert re.search(r"Collision: the [a-z ]+ goes \d+ mm into (Ann|Bo)'s [a-z ]+\.", text)


def test_a_script_is_told_by_seconds_from_its_shapes():
    text = example("walk.n")
    assert re.findall(r"Steps forward onto the (\w+)", text) == ["left", "right"] * 3
    assert re.findall(r"Second (\d)", text) == list("1234")
    assert not re.search("leg|knee|Bar|lawn", text)
    assert "Second 2" in api.describe(EXAMPLES / "walk.n", fps=40).split("\n\n")[-1]


def test_a_scripts_touch_names_the_partner():
    text = example("duet.n")
    assert "The left hand touches the woman's right hand." in section(text, "Second 2", "Man")
    assert "Rises onto the ball of the left foot." in flat(text)
    assert flat(text).count("The left hand leaves the woman's right hand.") == 1


def test_other_figures_get_their_travel_and_contacts(script):
    assert example("seal.n").count("The ball leaves the nose.") == 2
    text = api.describe(
        script(BALLS + "repeat 0 1 moveto two blue 100 0 0\nlinear 1 21 moveby two world 500 0 0")
    )
    assert "not a human figure" in text
    assert "Travels 50 cm to stage right." in text


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["flex ?leg ?knee 95", "flex ?foot ?ankle -90"], "Kneels on both knees."),
        (["flex ?thigh ?hip 90", "flex ?uarm ?shldr 90"], "Sits on the floor."),
        (["spinby woman pelvis world -90 x"], "Lies on the back."),
        (["abduct ?uarm ?shldr 175", "spinby woman pelvis world 180 z"], "weight on both hands."),
    ],
)
def test_other_supports_are_found_from_the_shapes(perform, lines, words):
    still = perform(posed("woman", *lines, "ground woman")).at_sample(-1)
    assert words in flat(api.describe(still))


def as_spans(motion):
    """As Labanotation counts: the starting position is on beat 1 of bar 1."""
    counts = (Count(c.frame, 1 + n // 4, 1 + n % 4, 1) for n, c in enumerate(motion.counts))
    return replace(
        motion,
        counts=tuple(counts),
        counts_beginnings=True,
        markers=(Marker(1, "bar 1"), Marker(1, "light")),
    )


def test_a_score_that_starts_on_beat_1_is_told_by_beginnings(dance):
    text = api.describe(as_spans(dance(FIRST, "position demi-plie", "", "position stand")))
    assert beat(text, 1, 1) == "“light” Bends both knees."
    assert beat(text, 1, 3) == "Straightens both knees."


def test_written_supports_are_believed(dance):
    motion = dance(FIRST, "", "", "", "")
    down = [Touch(motion.parts.index(part), None, 11, 21, 1) for part in ("lleg", "rhand")]
    text = api.describe(replace(motion, touches=(*motion.touches, *down)))
    assert beat(text, 1, 1) == "Kneels on the left knee. Takes weight on the right hand."
    assert beat(text, 1, 3) == "Stands up. Takes the weight off the right hand."


@pytest.mark.parametrize(
    ("axis", "degrees", "words"),
    [
        ("x", 360, "a forward somersault"),  # the head goes to +z, which is the front
        ("x", -720, "2 backward somersaults"),
        ("z", 360, "a cartwheel to the left"),  # and here to -x
    ],
)
def test_the_body_goes_over(dance, axis, degrees, words):
    motion = dance(FIRST, "", "", "", "")
    shares = np.clip((motion.frames - 11) / 20, 0, 1)
    turns = np.array([turn(axis, degrees * share) for share in shares])[:, None]
    middle = np.array([0, 1000, 0])
    centres = (turns @ (motion.centres - middle)[..., None])[..., 0] + middle
    centres[..., 1] += 900 * np.sin(np.pi * shares)[:, None]
    over = replace(motion, centres=centres, orientations=turns @ motion.orientations, touches=())
    text = flat(api.describe(over))
    assert f"Turns {words}" in text
    assert text.count("Turns") == 1
    assert "trunk" not in text


def test_the_command_needs_no_blender_and_no_unicode():
    code = (
        "import sys; from nudes_addon.cli import main; "
        "sys.exit(main(['describe', sys.argv[1], '--figure', 'man']) or 'bpy' in sys.modules)"
    )
    command = [sys.executable, "-c", code, EXAMPLES / "barre.ben"]
    done = subprocess.run(command, env={"PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Bar 8" in done.stdout


def test_bad_input_and_a_wrong_call(script):
    assert main(["describe", str(script("nonsense"))]) == 1
    assert main(["describe", str(EXAMPLES / "walk.n"), "--fps", "0"]) == 2
