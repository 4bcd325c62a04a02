"""Seeded scores of any signs in any order. Most could not be danced by a person."""

import numpy as np
import pytest
from helpers.dancing import heights
from helpers.inputs.random_scores import wild_laban
from helpers.simulated import danced

from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban.write.writer import laban_text
from nudes_addon.notation.led.read.reader import read_lbn
from nudes_addon.notation.led.write.writer import lbn_text


@pytest.mark.parametrize("seed", range(40))
def test_any_score_dances_and_is_written_back(seed):
    """Such signs keep the solver very busy, so only some of the scores are given to it."""
    motion = danced(text := wild_laban(seed), is_literal=seed >= 12)
    assert np.isfinite(motion.centres).all() and np.abs(motion.centres).max() < 20_000
    assert heights(motion)[-1] < 30
    score = read_laban(text, "a.laban")
    for again in (read_laban(laban_text(score), "b.laban"), read_lbn(lbn_text(score)[0], "b.lbn")):
        for first, second in zip(score.staffs, again.staffs, strict=True):
            assert {e for e in first.signs if e.kind != "hold"} <= {*second.signs} <= {*first.signs}
