"""Any movement gives a draft that the reader takes, with no warning of a slip."""

import numpy as np
import pytest
from helpers.inputs.bvh_files import Bvh
from helpers.support import SHARED, needs_shared

from nudes_addon import api
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.laban.read.reader import read_laban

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


@pytest.mark.parametrize("seed", range(2))
def test_a_wild_take_gives_drafts(seed, tmp_path):
    assert_drafts_are_read(flailing(seed).saved(tmp_path / "take.bvh"), tmp_path)


def test_a_single_frame_gives_drafts(tmp_path):
    assert_drafts_are_read(Bvh.standing(1).saved(tmp_path / "take.bvh"), tmp_path)


@needs_shared
@pytest.mark.parametrize("name", ["mocap/cmu/05_16.bvh", "cases/recordings/stand-then-lie.bvh"])
def test_a_hop_and_a_fall_give_drafts(name, tmp_path):
    assert_drafts_are_read(api.read_motion(SHARED / name), tmp_path)
