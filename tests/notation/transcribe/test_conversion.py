"""A score in another notation is the same dance, with the same words round it."""

import pytest
from helpers.inputs.random_scores import danceable_benesh, danceable_laban
from helpers.notated import limb_errors
from helpers.support import EXAMPLES, SHARED, needs_shared

from nudes_addon import api
from nudes_addon.notation.benesh.read.reader import read_score


def converted(source, target):
    api.notate(source, target)
    return target


def assert_same_dance(source, *others):
    model = api.read_motion(source)
    for other in map(api.read_motion, others):
        assert other.frames[-1] == pytest.approx(model.frames[-1], abs=0.5)
        assert limb_errors(model, other).mean() < 3


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("make", "own", "other"),
    [(danceable_laban, ".laban", ".ben"), (danceable_benesh, ".ben", ".laban")],
)
def test_a_random_score_goes_there_and_back(make, own, other, seed, tmp_path):
    (source := tmp_path / f"source{own}").write_text(make(seed))
    there = converted(source, tmp_path / f"there{other}")
    assert_same_dance(source, there, converted(there, tmp_path / f"back{own}"))


def test_a_grid_is_the_same_dance_as_its_laban_score(tmp_path):
    (source := tmp_path / "source.laban").write_text(danceable_laban(5))
    assert_same_dance(source, converted(source, tmp_path / "grid.ewmn"))


@needs_shared
def test_a_rich_score_keeps_its_words_and_its_time(tmp_path):
    source = SHARED / "cases/scores/rich.ben"
    there = converted(source, tmp_path / "there.laban")
    back = converted(there, tmp_path / "back.ben")
    assert_same_dance(source, there, back)
    lines = [" ".join(line.split()) for line in source.read_text("utf-8").splitlines()]
    kept = [line for line in lines if line.startswith(("title", "comment", "upbeat", "tempo"))]
    assert kept
    assert {*kept} <= {line.strip() for line in back.read_text("utf-8").splitlines()}


@needs_shared
def test_kneeling_carries_over(tmp_path):
    source = SHARED / "cases/scores/kneel.laban"
    assert_same_dance(source, converted(source, tmp_path / "kneel.ben"))


@pytest.mark.parametrize(
    ("name", "other"), [("port-de-bras.ben", ".laban"), ("solo.laban", ".ben")]
)
def test_an_example_goes_there_and_back(name, other, tmp_path):
    there = converted(source := EXAMPLES / name, tmp_path / f"there{other}")
    assert_same_dance(source, there, converted(there, tmp_path / f"back{source.suffix}"))


def test_what_cannot_be_said_is_listed_with_its_line(tmp_path):
    lines = ["laban 1", "bar", "1 left arm side", "1 effort strong", "2 step right forward on heel"]
    (source := tmp_path / "source.laban").write_text("\n".join(lines))
    told = {each.line: each.message for each in api.notate(source, tmp_path / "stave.ben")}
    assert told.keys() == {4, 5} and "Effort" in told[4] and "heel" in told[5]


def test_a_repeat_a_cast_fingers_and_a_face_carry_over(tmp_path):
    part = "frame\nposition first\nrepeat\nframe\nposition arms-second\nhold 1\nframe\n"
    part += (
        "position bras-bas\nhold 1\nrepeat end 3\nframe\nlfingers fist\nemote joy for 2\nhold 3\n"
    )
    source = tmp_path / "source.ben"
    source.write_text(f"benesh 1\ndancer Zo\u00eb\n{part}dancer Jan\nfigure man\n{part}", "utf-8")
    there = converted(source, tmp_path / "there.laban")
    back = converted(there, tmp_path / "back.ben")
    for text in (each.read_text("utf-8") for each in (there, back)):
        assert all(words in text for words in ("dancer Zo\u00eb", "dancer Jan", "figure man"))
        assert text.count("fist") == text.count("joy") == 2
    assert "repeat bars 1 to 1 times 3" in there.read_text("utf-8")
    assert back.read_text("utf-8").count("repeat end 3") == 2
    assert_same_dance(source, there, back)


def test_poses_on_the_floor_carry_over(tmp_path):
    lines = ["laban 1", "tempo 60", "bar", "1 floor pose bend 60 forward 0.2", "1 both arms up"]
    lines += [
        "2 floor pose turn 40 bend 170 forward 0.4",
        "2 left leg back",
        "3 floor pose turn 90",
    ]
    (source := tmp_path / "source.laban").write_text("\n".join([*lines, "4 floor stand"]))
    there = converted(source, tmp_path / "there.ben")
    assert "floor pose turn 40 bend 170 forward 0.4" in there.read_text("utf-8")
    assert_same_dance(source, there, converted(there, tmp_path / "back.laban"))


def test_a_plie_may_amend_a_position_in_its_frame():
    text = "benesh 1\nframe\nframe\n  position first\n  plie 40\n"
    assert not read_score(text, "plie.ben").notices
