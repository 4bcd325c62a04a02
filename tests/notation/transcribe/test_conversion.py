"""A score in another notation is the same dance, with the same words round it."""

import pytest
from helpers.inputs.random_scores import danceable_benesh, danceable_laban
from helpers.notated import limb_errors
from helpers.support import SHARED, needs_shared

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


def test_a_plie_may_amend_a_position_in_its_frame():
    text = "benesh 1\nframe\nframe\n  position first\n  plie 40\n"
    assert not read_score(text, "plie.ben").notices
