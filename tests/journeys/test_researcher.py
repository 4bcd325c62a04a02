"""From pip, outside the checkout, to a folder of recordings as scores and as arrays."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from helpers.support import EXAMPLES, ROOT

from nudes_addon import api

TAKES = {"walk 1": ("crossing.ben", 4), "solo Zoë": ("solo.laban", 6)}  # the first so many beats
ARRAYS = """
import json, sys
from pathlib import Path
from nudes_addon import api

assert Path(api.__file__).is_relative_to(sys.prefix)
for path in sys.argv[1:]:
    motion = api.read_motion(path)
    arrays = {"seconds": motion.seconds, **motion.joint_positions()}
    Path(path + ".arrays").write_text(json.dumps({k: v.tolist() for k, v in arrays.items()}))
"""


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True)


def repository(folder):
    """Of the files as they are now, whether they are committed or not."""
    for name in ("nudes_addon", "presets"):
        shutil.copytree(ROOT / name, folder / name)
    building = ("pyproject.toml", "hatch_build.py", "blender_manifest.toml")
    for name in (*building, "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (("init",), ("add", "."), (*author, "commit", "--no-gpg-sign", "-qm", "All")):
        run("git", *words, cwd=folder)
    return folder


def upper_arm(path, seconds):
    arrays = {k: np.array(v) for k, v in json.loads(path.read_text()).items()}
    link = arrays["relbow"] - arrays["rshldr"]
    link = np.column_stack([np.interp(seconds, arrays["seconds"], each) for each in link.T])
    return link / np.linalg.norm(link, axis=1, keepdims=True)


@pytest.mark.timeout(900)
def test_a_researcher_installs_and_turns_takes_into_scores(tmp_path):
    clone, programs = repository(tmp_path / "clone"), tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    pip = (programs / "pip", "--quiet", "--disable-pip-version-check")
    run(*pip, "wheel", "--no-deps", clone, cwd=tmp_path)
    for number, source in enumerate((*tmp_path.glob("*.whl"), f"git+{clone.as_uri()}")):
        work = tmp_path / f"study {number}"
        for name, (example, length) in TAKES.items():
            api.convert(EXAMPLES / example, work / f"takes/{name}.bvh", fps=60, length=length)
        run(*pip, "install", source, cwd=work)
        takes = sorted(work.glob("takes/*.bvh"))
        run(programs / "nudes", "convert", *takes, "scores/{name}.laban", cwd=work)
        scores = sorted(work.glob("scores/*.laban"))
        assert [each.stem for each in scores] == sorted(TAKES)
        run(programs / "python", "-c", ARRAYS, *takes, *scores, cwd=work)
        for pair in zip(takes, scores, strict=True):
            seconds = np.linspace(0, 2, 41)
            taken, danced = (upper_arm(e.with_name(f"{e.name}.arrays"), seconds) for e in pair)
            assert np.degrees(np.arccos((taken * danced).sum(axis=1).clip(-1, 1))).mean() < 20
        run(*pip, "uninstall", "--yes", "nudes-movement-notation", cwd=work)
        assert not (programs / "nudes").exists()
    assert number == 1
    shutil.rmtree(programs.parent)  # Blender's module is large
