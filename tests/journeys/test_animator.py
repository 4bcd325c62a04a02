"""From the zip in a clean profile to a video of a Rigify character."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers.support import ROOT
from PIL import Image


@pytest.mark.blender
@pytest.mark.timeout(400)
def test_an_animator_films_a_score_on_a_character(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/build_zip.py", tmp_path], check=True)
    (built,) = tmp_path.glob("*.zip")
    (profile := tmp_path / "profile").mkdir()
    command = [sys.executable, "-P", Path(__file__).with_name("animator.py"), built, tmp_path]
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(profile)}
    subprocess.run(command, env=environment, cwd=tmp_path, check=True)
    assert list(profile.rglob("cmudict.dict"))

    frames = [np.asarray(Image.open(e).convert("RGB"), int) for e in tmp_path.glob("frames/*")]
    assert len(frames) == 3 and (frames[0] != frames[1]).any()
    for red, green, _ in (frame.transpose(2, 0, 1) for frame in frames):
        rows = np.flatnonzero((green > red + 40).any(axis=1))
        assert 0 < rows.min() < rows.max() < 95 and np.ptp(rows) > 60  # the character, whole
        assert not (red > green + 40).any()  # and not the hidden dancer's leotard
