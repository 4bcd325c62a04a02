"""An edit of a Laban score changes only what it names."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from helpers.inputs.untidy_scores import changes, remarks_in, untidied
from helpers.simulated import CORPUS
from helpers.support import EXAMPLES, needs_shared

from nudes_addon.choreography.parts import Part
from nudes_addon.notation.laban.model import Sign, Way
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban_edit import edited
from nudes_addon.notation.led.read.reader import read_lbn
from nudes_addon.problems import NudesError

HEAD = Sign("points", Part("head"), ways=(Way.of(90.0, 1),))
TYPED = """laban 1
start
\tstep both place middle
bar 1
\t1     Right Arm,  side   HIGH  for 1½   # slowly
\t2     both arms up  * together
\t3     say "Wait for me"

* The end
bar 3
\t1     step left forward
"""


def changed(text, pick, change, name="a.laban"):
    score = read_laban(text, name)
    old = pick and next(sign for sign in score.staffs[0].signs if pick(sign))
    return edited(text, score, 0, old, change(old))


def is_first_arm(sign):
    return sign.part.name == "arm" and sign.beat == 0


@pytest.mark.parametrize(
    ("change", "line"),
    [
        (lambda arm: arm.at(0.5), "\t1.5   Right Arm,  side   HIGH  for 1½   # slowly"),
        (lambda arm: arm.at(0, 3), "\t1     Right Arm,  side   HIGH  for 3   # slowly"),
        (lambda arm: arm.at(0, 1), "\t1     Right Arm,  side   HIGH   # slowly"),
        (
            lambda arm: replace(arm, part=Part("forearm", 1)),
            "\t1     Right Forearm,  side   HIGH  for 1½   # slowly",
        ),
        (lambda arm: None, "\t# slowly"),
    ],
)
def test_only_the_words_that_must_change_do(change, line):
    assert changes(TYPED, changed(TYPED, is_first_arm, change))[1] == [line]


def test_a_line_for_both_sides_is_parted_and_a_sentence_is_left_whole():
    text = changed(TYPED, lambda sign: sign.beat == 1, lambda arm: arm.at(1, 2))
    assert changes(TYPED, text)[1] == [
        "\t2     right arm up  * together",
        "\t2     left arm up for 2",
    ]
    text = changed(TYPED, lambda sign: sign.kind == "say", lambda said: said.at(2, 2))
    assert changes(TYPED, text)[1] == ['\t3     say "Wait for me" for 2']


def test_a_sign_takes_its_remark_to_a_new_bar_which_parts_no_heading_from_its_bar():
    text = changed(TYPED, is_first_arm, lambda arm: arm.at(4))
    assert "bar 2\n\t1     Right Arm,  side   HIGH  for 1½   # slowly\n\n* The end\nbar 3" in text


def test_a_new_line_is_set_out_like_the_others():
    assert changes(TYPED, changed(TYPED, None, lambda _: HEAD.at(8.5))) == (
        [],
        ["\t1.5   head right high"],
    )


@pytest.mark.parametrize("name", ["solo.laban", "waltz.laban", "greeting.laban"])
@pytest.mark.parametrize("seed", range(8))
def test_random_edits_leave_every_other_line_and_sign(name, seed):
    chance = random.Random(seed)
    text = untidied((EXAMPLES / name).read_text("utf-8"), seed)
    score = read_laban(text, name)
    staff = chance.randrange(len(score.staffs))
    signs = score.staffs[staff].signs
    old = chance.choice([sign for sign in signs if not sign.is_copy])
    beat = chance.choice([-1, *range(int(2 * score.end))]) / 2
    for new in (old.at(beat), old.at(old.beat, old.length * 1.5), None):
        after = edited(text, score, staff, old, new)
        found = read_laban(after, name).staffs[staff].signs
        assert Counter(found) == Counter(signs) - Counter([old]) + Counter([new] if new else [])
        went = Counter(text.split("\n")) - Counter(after.split("\n"))
        assert set(went) <= {text.split("\n")[old.line - 1]}
        assert remarks_in(after) == remarks_in(text)
    added = edited(text, score, staff, None, head := HEAD.at(old.beat))
    score = read_laban(added, name)
    head = next(sign for sign in score.staffs[staff].signs if sign == head)
    assert edited(added, score, staff, head, None) == text


@needs_shared
@pytest.mark.parametrize("seed", range(12))
def test_a_drawing_keeps_its_blank_lines_its_remarks_and_its_other_glyphs(seed):
    chance = random.Random(seed)
    paths = sorted((CORPUS / "lbn").glob("*.lbn"), key=lambda path: path.stat().st_size)
    lines = chance.choice(paths[5:30]).read_text("utf-8", "replace").split("\n")
    text = "\n".join(f"{line} # note {row}\n" for row, line in enumerate(lines))
    score = read_lbn(text, "a.lbn")
    own = [sign for sign in score.staffs[0].signs if sign.ways and not sign.is_copy]
    done = 0
    for old in chance.sample(own, min(len(own), 3)):
        for new in (old.at(old.beat + 0.5), old.at(old.beat, old.length / 2), None):
            try:
                after = edited(text, score, 0, old, new)
            except NudesError as error:
                assert "a sign nearby" in error.message
                continue
            went = Counter(text.split("\n")) - Counter(after.split("\n"))
            assert set(went) <= {text.split("\n")[line - 1] for line in old.lines}
            assert remarks_in(after) == remarks_in(text)
            assert new is None or new in read_lbn(after, "a.lbn").staffs[0].signs
            done += 1
    assert done
