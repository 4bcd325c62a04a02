"""The fitted model of how a trunk answers the limbs."""

import shutil
import subprocess
import sys

import numpy as np
from helpers.support import ROOT, SHARED, needs_shared

from nudes_addon import api
from nudes_addon.analysis.capture.observation import humanoids
from nudes_addon.engine.coordination.fit import Example, correlations, fit
from nudes_addon.engine.coordination.model import CoordinationModel, bundled_model

CMU = SHARED / "mocap/cmu"


def wandering_limbs(seed):
    random = np.random.default_rng(seed)
    seconds = np.arange(300)[:, None, None, None] / 10
    rates, phases = random.uniform(0.5, 3, (2, 4, 3)), random.uniform(0, 6, (2, 4, 3))
    vectors = np.sin(rates * seconds + phases) + np.array([0, -0.5, 0])
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def invented_take(seed):
    """Its spine twists after the arms, 0.2 s early. Its dancer also has a stoop of their own."""
    directions = wandering_limbs(seed)
    angles = np.zeros((len(directions), 3, 3))
    angles[:-2, 1, 1] = 20 * (directions[2:, 0, 0, 2] - directions[2:, 1, 0, 2])
    angles[:, 1, 0] = 10 * seed
    return Example(directions, angles, np.ones(len(directions), dtype=bool))


def test_a_fit_finds_a_law_and_leaves_out_each_dancers_own_posture():
    model, unseen = fit([invented_take(seed) for seed in range(8)]), invented_take(8)
    spine = model.predict(unseen.directions)[:-2, 1]
    assert np.abs(spine[:, 1] - unseen.angles[:-2, 1, 1]).mean() < 1.5
    assert np.abs(spine[:, 0]).max() < 0.01


def test_mirrored_limbs_get_the_mirrored_answer():
    directions = wandering_limbs(0)
    answer = bundled_model().predict(directions)
    mirrored = bundled_model().predict(directions[:, ::-1] * (-1, 1, 1))
    assert np.abs(mirrored * (1, -1, -1) - answer).max() < 1e-9 < 5 < np.abs(answer).max()


def test_the_bundled_model_is_small():
    assert (ROOT / "presets/models/coordination.npz").stat().st_size < 1e6


@needs_shared
def test_the_bundled_model_foretells_takes_that_it_has_not_seen():
    examples = []
    for path in sorted(CMU.glob("*.bvh"))[3::4][::3]:
        motion = api.read_motion(path)
        examples.append(Example.of(*humanoids(motion)[0], motion.seconds))
    found = correlations(bundled_model(), [each for each in examples if each.is_usable])
    assert found[1].min() > 0.45


@needs_shared
def test_the_script_fits_any_folder_of_takes(tmp_path):
    for name in ("05_03", "05_11", "49_13", "49_14"):
        shutil.copy(CMU / f"{name}.bvh", tmp_path / f"{name}.BVH")
    command = [sys.executable, ROOT / "scripts/fit_coordination.py", tmp_path, tmp_path / "m.npz"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Fitted to 3 takes" in done.stdout
    answer = CoordinationModel.load(tmp_path / "m.npz").predict(wandering_limbs(0))
    assert 1 < answer.std() < 100
