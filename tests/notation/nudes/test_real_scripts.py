"""The shared scripts, against the original program's output and the contacts that they promise."""

import numpy as np
import pytest
from helpers.support import (
    REAL,
    degrees_between,
    expected,
    index,
    needs_shared,
    read_table,
    searched_gap,
    with_expected,
)

from nudes_addon import api
from nudes_addon.notation.nudes.actions import ACTIONS

pytestmark = needs_shared


def test_every_script_is_indexed():
    assert set(index()) == {path.stem for path in REAL.glob("*.n")}


@pytest.mark.parametrize("name", index())
def test_loads_with_the_indexed_counts(name):
    motion, row = api.read_motion(REAL / f"{name}.n"), index()[name]
    assert np.isfinite(motion.centres).all()
    assert len(motion.parts) == int(row["ellipsoids"] or len(motion.parts)) > 0
    assert len(motion.frames) == int(row["frames"] or 1)


@pytest.mark.parametrize("name", with_expected())
def test_table_matches_the_original_program(name, tmp_path):
    api.convert(REAL / f"{name}.n", tmp_path / "out.csv")
    ours = read_table((tmp_path / "out.csv").read_text().splitlines())
    for frame, parts in expected(name).items():
        assert list(parts) == list(ours[frame])
        for part, (centre, sizes, axes, colour) in parts.items():
            found = ours[frame][part]
            assert np.abs(found[0] - centre).max() <= 0.5, (frame, part)
            assert np.abs(found[1] - sizes).max() <= 0.5, (frame, part)
            assert degrees_between(found[2], axes) <= 0.6, (frame, part)
            assert np.abs(found[3] - colour).max() <= 1, (frame, part)


@pytest.mark.parametrize("name", ["rev", "rumba", "barn"])
def test_each_goal_reported_as_reached_has_no_gap(name, monkeypatch):
    gaps = []

    def watch(action):
        def watched(scene, step, *operands):
            before = len(scene.touches), [touch.last for touch in scene.touches]
            action(scene, step, *operands)
            if before != (len(scene.touches), [touch.last for touch in scene.touches]):
                first = scene.stage.ellipsoids(operands[0])
                if action.__name__ == "drag":
                    gaps.append(first[0][1] - np.linalg.norm(first[1][1] * first[2]))
                elif len(gaps) < 60:
                    gaps.append(searched_gap(first, scene.stage.ellipsoids(operands[1])))

        return watched

    for goal in ("touch", "abut", "drag"):
        monkeypatch.setitem(ACTIONS, goal, watch(ACTIONS[goal]))
    api.read_motion(REAL / f"{name}.n")
    assert gaps
    assert np.abs(gaps).max() < 0.1
