"""A recording past a limit is refused by that limit's name."""

import re

import pytest
from support import EXAMPLES

from nudes_addon import api


def test_a_file_that_is_too_large_is_not_opened(tmp_path):
    with (path := tmp_path / "take.bvh").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(api.NudesError, match=r"take\.bvh: .* limit of 50,000,000 bytes"):
        api.read_motion(path)


def test_a_take_of_over_an_hour_is_not_sampled(tmp_path):
    api.convert(EXAMPLES / "crossing.ben", path := tmp_path / "take.bvh", length=2, fps=2)
    path.write_text(re.sub("Frame Time:.*", "Frame Time: 3601", path.read_text("utf-8")), "utf-8")
    with pytest.raises(api.NudesError, match=r"take\.bvh: .* limit of 3600 seconds"):
        api.read_motion(path)
