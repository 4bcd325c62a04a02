"""Any movement gives a draft that the reader takes, with no warning of a slip."""

from dataclasses import replace

import numpy as np
import pytest
from helpers.inputs.bvh_files import Bvh, dance
from helpers.support import SHARED, needs_shared

from nudes_addon import api
from nudes_addon.analysis.capture.observation import Observed, Stance, humanoids
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.benesh.write.transcription import stave_lines
from nudes_addon.notation.laban.model import USUAL_TIME, Score
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban.write.transcription import staff_of
from nudes_addon.notation.laban.write.writer import laban_text

READERS = {".ben": read_score, ".laban": read_laban}


def assert_drafts_are_read(source, folder):
    for suffix, read in READERS.items():
        api.notate(source, draft := folder / f"draft{suffix}")
        assert not read(draft.read_text("utf-8"), draft.name).notices


def flailing(seed, count=40):
    """Every joint wanders far past its range, as when a tracker loses its markers."""
    random, take = np.random.default_rng(seed), Bvh.standing(count, 0.1)
    for name in (name for name in take.names if not name.endswith("_site")):
        for axis in "xyz":
            take.bend(name, axis, np.cumsum(random.normal(0, 6 if name == "Hips" else 14, count)))
    take.places[0] += np.cumsum(random.normal(0, 8, (count, 3)), axis=0)
    return take


def random_stays(random, count):
    """Each foot comes and goes with no regard to the other, and may start in the air."""
    stays = []
    for side in (0, 1):
        first = int(random.choice([0, 0, 1, 3, 9]))
        while first < count:
            last = min(first + int(random.choice([0, 0, 1, 3, 8])), count - 1)
            stays.append(Stance(side, first, last, complex(*random.normal(0, 400, 2))))
            first = last + int(random.choice([1, 1, 2, 4, 12]))
    return sorted(stays, key=lambda stay: stay.first)


def test_any_pattern_of_supports_is_written_as_the_readers_ask(tmp_path):
    motion = api.read_motion(dance(61).saved(tmp_path / "take.bvh"))
    seconds = (motion.frames - 1) / motion.rate
    seen = Observed.of(*humanoids(motion)[0], seconds, np.arange(0, seconds[-1], 0.125))
    for seed in range(40):
        own = replace(seen, stays=random_stays(np.random.default_rng(seed), len(seen)))
        benesh = "\n".join(["benesh 1", *stave_lines(own, 0.5, USUAL_TIME)])
        assert not read_score(benesh, f"{seed}.ben").notices
        assert not read_laban(laban_text(Score("", [staff_of(own, 0.5)])), f"{seed}.laban").notices


@pytest.mark.parametrize("seed", range(2))
def test_a_wild_take_gives_drafts(seed, tmp_path):
    assert_drafts_are_read(flailing(seed).saved(tmp_path / "take.bvh"), tmp_path)


def test_a_single_frame_gives_drafts(tmp_path):
    assert_drafts_are_read(Bvh.standing(1).saved(tmp_path / "take.bvh"), tmp_path)


@needs_shared
@pytest.mark.parametrize("name", ["mocap/cmu/05_16.bvh", "cases/recordings/stand-then-lie.bvh"])
def test_a_hop_and_a_fall_give_drafts(name, tmp_path):
    assert_drafts_are_read(api.read_motion(SHARED / name), tmp_path)
