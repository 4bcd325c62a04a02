"""Lines for fingers and faces in each notation, and the cues that they give."""

import pytest
from helpers.support import EXAMPLES, SHARED, is_same, needs_shared, posed

from nudes_addon import api
from nudes_addon.cli import main
from nudes_addon.motion.company import together
from nudes_addon.notation.benesh.edit.editor import ScoreText
from nudes_addon.notation.benesh.model import Place
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban_edit import edited
from nudes_addon.notation.led.read.reader import read_lbn
from nudes_addon.notation.transcribe.cast import unwritten

SENTENCE = 'Well, Zoë \u2013 say "NO" for 2, then go!'
WOMAN = posed("woman").replace("\nstop", "\n")
# In both scores, beat b is frame 1 + 10 b.
LABAN = f"""laban 1
dancer Anna
start
  step both place
  left hand ballet
bar 1
  1  right hand fist 0.5 for 2
  2  emote joy 0.8 for 3
  2  say "{SENTENCE}"   * a remark
  3  gaze at Big Ben
  4  blink
bar 2
  1  gaze left
  4  step both place
dancer Big Ben
figure man
start
  step both place
bar 1
  1  both hands flat
  2  say \u201cYes\u201d for 2
  3  gaze at right hand of Anna
"""
BENESH = f"""benesh 1
dancer Anna
frame
  lfingers ballet
frame
  emote joy 0.8 for 3
  say "{SENTENCE}"   * a remark
frame
  rfingers fist 1/2
frame
  gaze at Big Ben
  blink
frame
frame
  gaze left
hold 3
dancer Big Ben
figure man
frame
frame
  fingers flat
  say \u201cYes\u201d for 2
frame
frame
  gaze at rhand of Anna
hold 5
"""
BOTH = {
    ("shape", "lhand", 1, 1, "ballet", 1, ""),
    ("emote", "head", 11, 41, "joy", 0.8, ""),
    ("say", "head", 11, 11, SENTENCE, 1, ""),
    ("gaze", "head", 21, 31, "", 1, "head.2"),
    ("blink", "head", 31, 31, "", 1, ""),
    ("gaze", "head", 41, 51, "left", 1, ""),
    ("shape", "lhand.2", 1, 11, "flat", 1, ""),
    ("shape", "rhand.2", 1, 11, "flat", 1, ""),
    ("say", "head.2", 11, 31, "Yes", 1, ""),
    ("gaze", "head.2", 21, 31, "", 1, "rhand"),
}
SCORES = {
    ".laban": (LABAN, BOTH | {("shape", "rhand", 1, 21, "fist", 0.5, "")}),
    ".ben": (BENESH, BOTH | {("shape", "rhand", 11, 21, "fist", 0.5, "")}),
}


def facts(motion, *kinds):
    return {cue[:7] for cue in motion.cues if not kinds or cue.kind in kinds}


def solo(*lines):
    return "\n".join(["laban 1", "start", "step both place", "bar 1", *lines])


@pytest.fixture
def read(script):
    return lambda text, suffix, **more: api.read_motion(script(text, f"test{suffix}"), **more)


@pytest.mark.parametrize("suffix", SCORES)
def test_a_score_cues_each_of_its_dancers(read, suffix):
    text, expected = SCORES[suffix]
    motion = read(text, suffix)
    assert facts(motion) == expected
    for cue in motion.cues:
        assert (cue.word or cue.kind) in text.split("\n")[cue.line - 1]
    moved = {(*e[:2], 5 + 2 * (e[2] - 1), 5 + 2 * (e[3] - 1), *e[4:]) for e in expected}
    assert facts(motion.retimed(5, 2)) == moved


def test_a_script_has_them_as_actions(perform):
    motion = perform(
        WOMAN
        + f"""
        quadratic 0 10 shape lhand FIST 0.5
        repeat 5 9 shape rhand point
        linear 2 30 emote head anger
        linear 4 4 say head "{SENTENCE}" * a remark
        linear 20 30 say head "No"
        linear 6 9 gaze head Up
        linear 9 12 gaze head lhand
        repeat 14 14 blink head
        linear 12 18 grasp rhand llarm
        """
    )
    assert facts(motion) == {
        ("shape", "lhand", 0, 10, "fist", 0.5, ""),
        ("shape", "rhand", 5, 9, "point", 1, ""),
        ("emote", "head", 2, 30, "anger", 1, ""),
        ("say", "head", 4, 4, SENTENCE, 1, ""),
        ("say", "head", 20, 30, "No", 1, ""),
        ("gaze", "head", 6, 9, "up", 1, ""),
        ("gaze", "head", 9, 12, "", 1, "lhand"),
        ("blink", "head", 15, 15, "", 1, ""),
        ("grasp", "rhand", 12, 18, "", 1, "llarm"),
    }
    assert len(motion.cues) == 9
    pair = together([motion, motion], motion.figure.groups * 2, ["", ""])
    assert ("grasp", "rhand.2", 12, 18, "", 1, "llarm.2") in facts(pair)


def test_a_subroutine_cues_each_time_with_its_variables(perform):
    motion = perform(
        WOMAN
        + """
        variables 2 side much
        subroutine clench
        linear 2 6 shape side fist much
        end clench
        repeat 0 1 set side lhand
        repeat 0 1 set much 0.25
        call 1 5 clench
        repeat 9 10 set side rhand
        call 10 14 clench
        """
    )
    assert [cue[1:6] for cue in motion.cues] == [
        ("lhand", 1, 5, "fist", 0.25),
        ("rhand", 10, 14, "fist", 0.25),
    ]


@pytest.mark.parametrize(
    ("suffix", "line", "told"),
    [
        (".n", "shape lhand fits", "unknown hand shape 'fits'; did you mean 'fist'"),
        (".n", "shape lhand fist 2", "from 0 to 1"),
        (".n", "shape lfoot fist", "did you mean 'lhand' or 'rhand'"),
        (".n", "emote lhand joy", "did you mean 'head'"),
        (".n", "emote head angry", "did you mean 'anger'"),
        (".n", "gaze head lfet", "did you mean 'left'"),
        (".n", "gaze head world", "another ellipsoid"),
        (".n", "say head Hello", "double quotes"),
        (".n", 'say head "Two * three', "no closing quote"),
        (".ben", "lfingers fits", "did you mean 'fist'"),
        (".ben", "lfinger fist", "did you mean 'lfingers'"),
        (".ben", "emote joy 80", "from 0 to 1"),
        (".ben", "emote", "needs 'anger'"),
        (".ben", "gaze at lhnd", "did you mean 'lhand'"),
        (".ben", "gaze at head", "say whose"),
        (".ben", 'say " "', "empty"),
        (".ben", 'say "Hi" fro 2', "did you mean 'for'"),
        (".ben", "blink twice", "no use for 'twice'"),
        (".laban", "left hand fits", "did you mean 'fist'"),
        (".laban", "left foot fist", "unknown word 'fist'"),
        (".laban", "emote sad", "did you mean 'sadness'"),
        (".laban", "gaze dwon", "did you mean 'down'"),
        (".laban", "gaze at Anna", "unknown dancer or part"),
        (".laban", "say", "double quotes"),
        (".laban", f'say "{"la " * 700}"', "over the limit"),
    ],
    ids=lambda each: each[:24],
)
def test_a_bad_line_is_named(read, suffix, line, told):
    before = {".n": WOMAN + "\nlinear 0 5 ", ".ben": "benesh 1\nframe\n", ".laban": solo("1 ")}
    with pytest.raises(api.NudesError) as caught:
        read(before[suffix] + line + "\n", suffix)
    assert told in caught.value.message
    assert caught.value.source.endswith(suffix)
    assert caught.value.line == before[suffix].count("\n") + 1


def test_check_tells_of_a_guessed_word_and_of_no_option(script, capsys):
    path = script(solo('1 say "Hello Blorptaz"', "1 left hand fist"), "a.laban")
    assert main(["check", str(path)]) == 0
    (warning,) = capsys.readouterr().err.splitlines()
    assert warning.startswith(f"{path}:5: warning:")
    assert "blorptaz" in warning.lower()
    assert "hello" not in warning.lower()


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (
            ".laban",
            "laban 1\nbeats 2\nrepeat bars 1 to 1 alternating\nbar 1\n"
            '1 left hand point\n1 gaze left\n2 gaze at left foot\n2 say "left"',
        ),
        (
            ".ben",
            "benesh 1\nframe\nrepeat\nframe\nlfingers point\ngaze left\n"
            'say "left"\nframe\ngaze at lfoot\nrepeat end mirror',
        ),
    ],
)
def test_a_mirrored_repeat_changes_sides(read, suffix, text):
    assert facts(read(text, suffix)) == {
        ("shape", "lhand", 1, 11, "point", 1, ""),
        ("gaze", "head", 1, 11, "left", 1, ""),
        ("gaze", "head", 11, 21, "", 1, "lfoot"),
        ("say", "head", 11, 11, "left", 1, ""),
        ("shape", "rhand", 21, 31, "point", 1, ""),
        ("gaze", "head", 21, 31, "right", 1, ""),
        ("gaze", "head", 31, 41, "", 1, "rfoot"),
        ("say", "head", 31, 31, "left", 1, ""),
    }


def test_a_macro_keeps_its_sentence(read):
    text = 'laban 1\nmacro greet how\n1 emote $how\n1 say "Hi, You"\nend\nbar 1\n2 do greet fear'
    assert {cue[2:5] for cue in read(text, ".laban").cues} == {
        (11, 21, "fear"),
        (11, 11, "Hi, You"),
    }


def test_a_stave_holds_an_expression_until_the_next(dance):
    motion = dance("", "emote joy", "", "emote fear 0.5", "", "")
    assert [cue[2:6] for cue in motion.cues] == [(11, 31, "joy", 1), (31, 51, "fear", 0.5)]


@pytest.mark.parametrize("suffix", SCORES)
def test_an_excerpt_opens_with_the_shapes_that_were_left(read, suffix):
    motion = read(SCORES[suffix][0], suffix, first=3, length=4)
    assert facts(motion, "shape") == {
        ("shape", part, 1, 1, word, amount, "")
        for part, word, amount in [
            *(("lhand", "ballet", 1), ("rhand", "fist", 0.5)),
            *(("lhand.2", "flat", 1), ("rhand.2", "flat", 1)),
        ]
    }
    assert not facts(motion, "say")
    assert ("gaze", "head", 11, 21, "left", 1, "") in facts(motion)


@pytest.mark.parametrize("source", SCORES)
@pytest.mark.parametrize("target", [".n", ".ben", ".laban", ".lbn"])
def test_a_conversion_keeps_them(script, tmp_path, source, target):
    text, expected = SCORES[source]
    out = tmp_path / f"out{target}"
    api.convert(script(text, f"in{source}"), out)
    found = facts(api.read_motion(out))
    if target == ".n":  # a script's first frame is reached from frame 0
        expected = {(*e[:2], e[2] - (e[0] == "shape" and e[3] == 1), *e[3:]) for e in expected}
    if target == ".ben":  # a shape sets off from the frame before its own
        found, expected = ({e[:2] + e[3:] for e in each} for each in (found, expected))
    assert found == expected


@pytest.mark.parametrize("suffix", [".laban", ".lbn"])
def test_a_written_score_has_the_same_signs(script, tmp_path, suffix):
    out = tmp_path / f"out{suffix}"
    api.convert(script(LABAN, "in.laban"), out)
    again = (read_lbn if suffix == ".lbn" else read_laban)(out.read_text("utf-8"), str(out))
    for first, second in zip(read_laban(LABAN, "").staffs, again.staffs, strict=True):
        assert set(first.signs) == set(second.signs)


def test_what_cannot_keep_them_warns(script, tmp_path):
    path = script(solo("1 left hand fist", "2 blink"), "a.laban")
    (notice,) = api.convert(path, tmp_path / "out.csv")
    assert (notice.line, notice.is_warning) == (5, True)
    assert "hand shapes and face lines are left out" in notice.message
    motion = api.read_motion(path)
    assert [len(unwritten(motion, each)) for each in (".json", ".n", ".ben")] == [1, 0, 0]
    motion = api.read_motion(
        script(WOMAN + "\nfigure toy 1 ball\nellipsoid ball 9 9 9\nlinear 0 5 gaze head ball")
    )
    assert [len(unwritten(motion, each)) for each in (".n", ".laban")] == [0, 1]


@pytest.mark.parametrize(
    ("suffix", "words"), [(".ben", "rfingers fist 0.5"), (".laban", "fist 0.5")]
)
def test_they_are_printed(script, tmp_path, suffix, words):
    api.convert(script(SCORES[suffix][0], f"a{suffix}"), tmp_path / "page.svg")
    pages = "".join(page.read_text("utf-8") for page in tmp_path.glob("*.svg"))
    assert all(each in pages for each in (words, "emote joy 0.8", "Zoë", "blink"))


def test_the_editors_keep_them():
    def notes(text):
        frames = ScoreText.of(text, "a.ben").score.frames
        return [note._replace(line=0) for frame in frames for note in frame.notes]

    text = ScoreText.of(BENESH, "a.ben")
    assert notes(text.with_position(1, text.position(0))) == notes(BENESH)
    assert notes(text.with_sign(2, "rhand", Place(1, 1, 3))) == notes(BENESH)
    assert notes(text.with_frames(1)) == notes(BENESH)
    assert {*notes(text.with_mirrored(2))} - {*notes(BENESH)} == {
        ("shape", "lhand", "fist", 0.5, 0, "", None, 0),
        ("shape", "rhand", "ballet", 1, 0, "", None, 0),
    }
    score = read_laban(LABAN, "a.laban")
    signs = score.staffs[0].signs
    (said,) = (sign for sign in signs if sign.kind == "say")
    again = read_laban(edited(LABAN, score, 0, said, said.at(5)), "a.laban")
    assert {*again.staffs[0].signs} == {*signs} - {said} | {said.at(5)}


def test_contraction_and_extension_move_the_fingers(read):
    lines = (
        *("1 right hand bent 3", "1 left fingers stretched", "2 right fingers folded 6"),
        *("2 left fingers spread", "3 right hand normal", "3 left hand forward bent 2"),
        *("4 both arms normal", "4 right foot bent 2", "4 left arm bent 3"),
    )
    assert {cue[1:6] for cue in read(solo(*lines), ".laban").cues} == {
        ("rhand", 1, 11, "fist", 3 / 6),
        ("lhand", 1, 11, "flat", 1),
        ("rhand", 11, 21, "fist", 1),
        ("lhand", 11, 21, "spread", 1),
        ("rhand", 21, 31, "relaxed", 1),
        ("lhand", 21, 31, "fist", 2 / 6),
        ("lhand", 31, 41, "relaxed", 1),
    }


def test_so_do_led_glyphs(read):
    """A pre-sign for the right fingers, under a double X, a stretch and back to normal."""
    staff = [f"Stav {n} {x} 48 1 1 300 B" for n, x in enumerate((96, 133, 170))]
    bars = [f"Bars {n} 88 {y} 1 90 3 B" for n, y in ((1, 96), (2, 193))]
    signs = ["Limb 10 184 94 3 12 24 B", "Volm 3 184 124 1 12 12 B"]
    signs += ["Volm 2 184 148 1 12 12 B", "Volm 7 184 172 1 12 12 M"]
    assert [cue[1:6] for cue in read("\n".join(staff + bars + signs), ".lbn").cues] == [
        ("rhand", 11, 21, "fist", 4 / 6),
        ("rhand", 21, 31, "flat", 1),
        ("rhand", 31, 41, "relaxed", 1),
    ]


def test_the_lines_leave_the_ellipsoids_alone(read):
    dance = solo("1 right arm forward", "4 step left forward")
    plain, cued = read(dance, ".laban"), read(dance + "\n1 right hand fist\n2 emote joy", ".laban")
    assert is_same(plain.centres, cued.centres)


def test_a_hold_closes_each_hand_until_its_release(read):
    def dancer(name, place, front, *lines):
        return [f"dancer {name}", f"at {place} 0", "start", f"front {front}", "bar 1", *lines]

    first = ["2 left hand touches right hand of B held", "4 left hand releases"]
    first += ["2 right hand touches left shoulder of B", "4 right hand grasps left forearm for 2"]
    second = ["2 left hand touches waist of A for 1", "4 step both place for 4"]
    lines = ["laban 1", *dancer("A", -0.3, 90, *first), *dancer("B", 0.3, 270, *second)]
    motion = read("\n".join(lines), ".laban")
    (waist,) = (t.other for t in motion.touches if motion.parts[t.part] == "lhand.2")
    assert {(*cue[:4], cue.other) for cue in motion.cues} == {
        ("grasp", "lhand", 11, 31, "rhand.2"),
        ("grasp", "rhand.2", 11, 31, "lhand"),
        ("grasp", "rhand", 31, 51, "llarm"),
        ("grasp", "lhand.2", 11, 21, motion.parts[waist]),
    }


@pytest.mark.parametrize(
    ("path", "hands"),
    [
        (EXAMPLES / "waltz.laban", {"lhand", "rhand", "lhand.2", "rhand.2"}),
        pytest.param(
            SHARED / "laban/lbn/barn.lbn",
            {"lhand", "rhand", "lhand.2", "rhand.2"},
            marks=needs_shared,
        ),
    ],
)
def test_partners_hold_while_they_touch(path, hands):
    motion = api.read_motion(path)
    held = [t for t in motion.touches if t.other is not None]
    ends = [(motion.parts[t.part], motion.parts[t.other], t.first, t.last) for t in held]
    ends += [(b, a, *span) for a, b, *span in ends if "hand" in b]
    assert {(c.part, c.other, c.first, c.last) for c in motion.cues} == set(ends)
    assert {cue.part for cue in motion.cues} == hands


def test_the_example_has_no_warnings():
    motion = api.read_motion(EXAMPLES / "greeting.laban")
    assert not motion.notices
    assert {cue.kind for cue in motion.cues} == {"shape", "emote", "say", "gaze", "blink"}
