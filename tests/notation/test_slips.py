"""A likely slip gets a warning or an error that says what was probably meant."""

import pytest
from helpers.support import ARM, EXAMPLES, SHARED, needs_shared

from nudes_addon import api
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.eshkol_wachman.read import read_ewmn
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.nudes.read.reader import read_script
from nudes_addon.notation.robot.read import read_gesture
from nudes_addon.problems import suggestion

READERS = {
    "ben": (read_score, "benesh 1\n"),
    "laban": (read_laban, "laban 1\n"),
    "ewmn": (read_ewmn, "ewmn 1\n"),
    "n": (read_script, ARM),
    "json": (read_gesture, ""),
}


def read(kind, lines):
    """The lines are parted by semicolons."""
    reader, header = READERS[kind]
    return reader(header + lines.replace("; ", "\n").replace(" !", ""), f"a.{kind}")


def marked_line(kind, lines):
    return READERS[kind][1].count("\n") + lines[: lines.index(" !")].count("; ") + 1


@pytest.mark.parametrize(
    ("kind", "lines", "says"),
    [
        ("ben", "frame; frame; position tendu-front; position fifth !", "`frame` line missing"),
        ("ben", "frame; frame; position demi-plie; position releve !", "replaces line 4"),
        ("ben", "frame; rhand level 2 3; head turn 9; position arms-fifth !", "replaces line 3"),
        ("ben", "frame; lfingers fist; lfingers flat !", "`lfingers` on line 3"),
        ("ben", "frame; frame; lhand via front 1 1; lhand via front 2 2 !", "on line 4"),
        ("ben", "frame; lhand via front 1 1 !", "not danced"),
        ("ben", "frame; head turn 170 !", "`torso`, or change the `facing`"),
        ("ben", "frame; torso tilt -120 !", "`pelvis`"),
        ("ben", "frame; frame; turn left 30 !", "write 1/8"),
        ("ben", "frame; location 150 0 !", "write 1.5"),
        ("ben", "frame; hold 2*4 !", "does not multiply"),
        ("ben", "tempo 60; tempo 90 !; frame", "`tempo` on line 2"),
        ("ben", "title A; title B !; frame", "`title` on line 2"),
        ("ben", "dancer A; frame; dancer a !; frame", "already"),
        ("laban", "bar 1; 1 turn right 2 !", "write 720"),
        ("laban", "bar 1; 1 right arm circles left 0.5 about up !", "write 180"),
        ("laban", "bar 1; 1 jump; bar 1 !; 2 jump", "is this bar 2"),
        ("laban", "bar 3; 1 jump; bar 2 !; 2 jump", "is this bar 4"),
        ("laban", "bar; 1 right arm up; 1 right arm forward !", "right arm, on line 3"),
        ("laban", "bar; 1 left leg back for 4; 2 left leg forward !", "still under way"),
        ("laban", "bar; 1 step left forward for 2; 2 step left back for 2 !", "still under way"),
        ("laban", "bar; 1 step left forward; 2 step left forward !", "other foot"),
        ("laban", "bar; 1 head twists right 70; 2 head twists right 70 !", "140 degrees"),
        ("laban", "start; turn right 90 !", "`front`"),
        ("laban", "beats 3; beats 2 !; bar; 1 jump", "`beats` on line 2"),
        ("laban", "at 0 200 !; bar; 1 jump", "write 2"),
        ("laban", "repeat 5 to 8 !; bar; 1 jump", "only stillness"),
        ("ewmn", "right arm | 0 | up 90 in 0 !", "write 2"),
        ("ewmn", "right arm | 0 | 2/0 + 2/2 !", "same beat"),
        ("ewmn", "tempo 60; tempo 70 !; head | 4 | 3/0", "`tempo` on line 2"),
        ("n", "speed 2; speed 3 !", "replaces the `speed`"),
        ("n", "linear 0 1 flex fore elbow 2*45 !", "does not multiply"),
        ("n", "variables 3 p q !; variables 1 r; repeat 0 1 set r 1", "2 names"),
        ("json", '{"nod": {"a": {"start time": [0], "haed": []}}} !', "did you mean 'head'"),
    ],
)
def test_a_slip_is_warned_of(kind, lines, says):
    (notice,) = read(kind, lines).notices
    assert notice.is_warning and notice.line == marked_line(kind, lines)
    assert says in notice.message


@pytest.mark.parametrize(
    ("kind", "lines"),
    [
        ("ben", "frame; position fifth; position demi-plie; position arms-first"),
        ("ben", "frame; position fifth; position tendu-side; frame; position fifth"),
        ("ben", "frame; position retire; rfoot level 2 1.8"),  # as a drag on the stave writes it
        ("ben", "frame; position arabesque-first; position arms-fifth; head turn 80"),
        ("ben", "frame; position releve; lknee level -0.6 0.85; rknee level 0.6 0.85"),
        ("ben", "frame; position arms-second; lhand level -2 4; position fifth; position fifth"),
        ("ben", "frame; fingers ballet; lfingers fist; frame; lfingers flat; turn left 3"),
        ("ben", "figure man; dancer A; figure woman; frame; tempo 60; frame; tempo 70"),
        ("laban", "bar 1; 1 turn right 2\u00b0; bar 5; 1 turn left 1 1/2"),
        ("laban", "bar; 1 right arm up for 2; 2 right arm forward for 2; 2 right arm bent 2"),
        ("laban", "bar; 1 step left forward; 2 jump for 0.5; 2.5 step left forward"),
        ("laban", "bar; 1 step left forward low; 2 step left place high"),
        ("laban", "bar; 1 step both side; 2 step right forward"),
        ("laban", "bar; 1 step left side; 1 hold right; 2 step left forward"),
        ("laban", "bar; 1 head twists left 80; 2 head twists right 160"),
        ("laban", "dancer A; at 1 0; bar 1; 1 jump; dancer B; at 2 0; bar 1; 1 jump"),
        ("ewmn", "title A | B; right arm | 2/2 | cone right 24 about 2/1"),
        ("ewmn", "unit 1; right arm | 0 | up 90 in 0"),
    ],
)
def test_what_is_meant_gets_no_warning(kind, lines):
    assert read(kind, lines).notices == []


@pytest.mark.parametrize(
    ("kind", "lines", "ending"),
    [
        ("ben", "frame; demi-plie", "did you mean 'position demi-plie'?"),
        ("ben", "frame; pass\u00e9", "did you mean 'position retire'?"),
        ("ben", "frame; position passe", "did you mean 'retire'?"),
        ("ben", "frame; position plie", "did you mean 'demi-plie' or 'grand-plie'?"),
        ("ben", "frame; position swan", "unknown position 'swan'"),
        ("ben", "frame; position demi plie", "hyphens for spaces; did you mean 'demi-plie'?"),
        ("ben", "frame; kneel", "no signs for kneeling, but Laban scores do"),
        ("laban", "bar; 1 kneel", "write `step left knee place high`"),
        ("ben", "frame; head roll 20", "did you mean 'tilt'?"),
        ("ben", "frame; head wag 20", "it may go on with 'turn', 'tilt' or 'bend'"),
        ("ben", "frame; roll", "unknown word 'roll'"),
        ("ben", "frame; right hand level 1 1", "did you mean 'rhand'?"),
        ("ben", "frame; effort light", "a Laban score (.laban), and this is a Benesh score (.ben)"),
        ("ben", "frame; frame; turn right 90", "for about 90 degrees, write 1/4"),
        ("ben", "frame #1st", "put a space after the `#`"),
        ("laban", "bar; 1 roll", "did you mean 'somersault'?"),
        ("laban", "bar; 1 head turn right 30", "did you mean 'twists' or 'rotates'?"),
        ("laban", "bar; 1 shimmy", "unknown word 'shimmy'"),
        ("laban", "frame", "a Benesh score (.ben), and this is a Laban score (.laban)"),
        ("ewmn", "right arm | 90/0", "if 90 degrees are meant, write 2"),
        ("n", "# a remark", "a remark begins with `*`"),
        ("n", "benesh 1; frame", "a Benesh score (.ben), and this is a NUDES script (.n)"),
    ],
)
def test_an_error_says_what_was_meant_or_nothing(kind, lines, ending):
    with pytest.raises(api.NudesError) as caught:
        read(kind, lines)
    assert str(caught.value).endswith(ending) and not caught.value.others


def test_a_score_under_another_ending_is_named_for_what_it_is():
    with pytest.raises(api.NudesError, match=r"this is a Laban score.*rename the file"):
        read_score("laban 1\nbar 1\n1 jump\n", "a.ben")


def test_a_far_word_gets_the_choices_only_if_they_are_few():
    assert suggestion("fur", ["stick", "smooth"]) == "; choose 'stick' or 'smooth'"
    assert suggestion("fur", [f"skin{number}" for number in range(20)]) == ""


def test_a_turn_and_a_fraction_are_whole_turns():
    assert read("laban", "bar; 1 turn right 1 1/2").staffs[0].signs[0].amount == 540


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.*")), ids=lambda path: path.name)
def test_the_examples_have_no_slips(path):
    if path.suffix == ".ballet":  # It is read as it is danced.
        assert api.read_motion(path).notices == []
        return
    reader, _ = READERS[path.suffix[1:]]
    assert reader(path.read_text(encoding="utf-8"), str(path)).notices == []


@needs_shared
@pytest.mark.parametrize(
    ("name", "line"), [("missing-frame.ben", 7), ("turn-2.laban", 4), ("bar-twice.laban", 5)]
)
def test_a_score_with_a_slip_still_opens_with_its_warning(name, line):
    notices = api.read_motion(SHARED / "cases/scores" / name).notices
    assert line in [notice.line for notice in notices if notice.is_warning]


def test_a_slip_in_a_position_is_told_with_its_own_file(script):
    position = script("benesh 1\nframe\nhead turn 170\n", "positions/owl.ben")
    (notice,) = api.read_motion(script("benesh 1\nframe\nposition owl\n", "a.ben")).notices
    assert (notice.source, notice.line) == (str(position), 3)


@pytest.mark.parametrize("word", ["kneel", "sit", "pli\u00e9", "releve"])
def test_the_sign_that_is_advised_can_be_read(word):
    with pytest.raises(api.NudesError) as caught:
        read("laban", f"bar; 1 {word}")
    advised = caught.value.message.split("`")[1]
    assert {sign.kind for sign in read("laban", f"bar; 1 {advised}").staffs[0].signs} == {"step"}
