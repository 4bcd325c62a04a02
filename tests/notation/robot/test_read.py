"""Microsoft's JSON gestures."""

import json

import numpy as np
import pytest
from helpers.dancing import angle, axes
from helpers.simulated import CORPUS, against_front, danced, heading, line, on
from helpers.support import EXAMPLES, needs_shared

from nudes_addon import api

FILES = sorted((CORPUS / "json").glob("*.json"))
SUITE = [path for path in FILES if not path.name.startswith("gesturebot")]
PHI = {"forward": 0, "left forward": 45, "left": 90, "left backward": 135, "backward": 180}
PHI |= {word.replace("left", "right"): -phi for word, phi in PHI.items() if "left" in word}
SEGMENTS = {
    f"{side} {joint}": (side[0] + first, side[0] + joint)
    for side in ("left", "right")
    for first, joint in (("shldr", "elbow"), ("elbow", "wrist"))
}


def vector(direction, level):
    if direction.lower() == "place":
        return np.array([0, 1 if level.lower() == "high" else -1, 0])
    phi, theta = np.radians(
        [PHI[direction.lower()], {"high": 45, "normal": 90, "low": 135}[level.lower()]]
    )
    return np.array([-np.sin(theta) * np.sin(phi), np.cos(theta), np.sin(theta) * np.cos(phi)])


def poses(path):
    (own,) = json.loads(path.read_text("utf-8")).values()
    return {max(float(p["start time"][0]), 0): p for p in own.values() if "start time" in p}


def pose(time, **more):
    return {
        "start time": [str(time)],
        "duration": ["0"],
        **{k.replace("_", " "): v for k, v in more.items()},
    }


@needs_shared
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_real_one_dances(path):
    assert np.isfinite(api.read_motion(path).centres).all()


@needs_shared
@pytest.mark.parametrize("path", SUITE, ids=lambda path: path.stem)
def test_it_is_written_back_with_the_same_poses(path, tmp_path):
    api.convert(path, tmp_path / "again.json", fps=100)
    again, given = poses(tmp_path / "again.json"), poses(path)
    for time in (time for time in given if time > 1):
        found = again[max(each for each in again if each <= time + 1)]
        for key in (*SEGMENTS, "head"):
            assert angle(vector(*found[key]), vector(*given[time][key])) < 1, (time, key)


def test_poses_are_reached_at_their_times_in_the_bodys_frame():
    last = pose(1500, right_elbow=["Right", "Normal"], right_wrist=["Left Forward", "High"])
    last |= {"head": ["Forward", "Low"], "rotation": ["ToLeft", "40"]}
    text = json.dumps({"wave": {"Position10": last, "Position2": pose(1)}})
    motion = danced(text, "wave.json")
    for key in ("right elbow", "right wrist"):
        found = against_front(motion, line(motion, *SEGMENTS[key]))
        assert (
            angle(found[on(motion, 1.5)], vector(*last[key]))
            < 2
            < angle(found[on(motion, 1)], vector(*last[key]))
        )
    assert heading(motion)[-1] == pytest.approx(-40, abs=0.5)
    assert axes(motion, "head")[-1, 1, 2] == pytest.approx(-(0.5**0.5), abs=0.02)
    assert "goes backward" in motion.notices[0].message


def test_the_gesturebot_form_starts_at_its_time():
    entry = {"time": 1, "lelbow": {"dur": 0.5, "dir": "left", "lvl": "normal"}, "midi": {}}
    motion = danced(
        json.dumps([{"time": 0, "head": {"dur": 0, "dir": "forward", "lvl": "normal"}}, entry]),
        "a.json",
    )
    found = line(motion, "lshldr", "lelbow")
    assert found[on(motion, 1), 1] < -0.95 and angle(found[on(motion, 1.5)], (-1, 0, 0)) < 1
    assert "'midi' cannot be danced" in motion.notices[0].message


def test_any_score_can_be_written_for_a_robot(tmp_path):
    api.convert(EXAMPLES / "port-de-bras.ben", tmp_path / "arms.json")
    (own,) = json.loads((tmp_path / "arms.json").read_text()).values()
    assert list(own) == [f"Position{n}" for n in range(len(own))]
    assert all(
        isinstance(word, str) for each in own.values() for words in each.values() for word in words
    )
    assert any(each["right elbow"][1] == "High" for each in own.values())
    assert [each["duration"] for each in own.values()][-2:] == [["0"], ["-1"]]


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ('{"a": {\n"Position0": {"head": ["Forward", "Hihg"]}}}', 2, "did you mean 'High'"),
        ('{"a": {\n\n"Position0": {"start time": ["soon"]}}}', 3, "must be a number"),
        ('{"a": {"Position0": {"start time": [NaN]}}}', 1, "must be a number"),
        ('{"a": {"Position0": {"head": "up"}}}', 1, "two words"),
        ('{"a":\n{,}}', 2, "not JSON"),
        ('{"name": "a package", "version": 1}', 1, "not a LabanotationSuite"),
        ("[" * 100_000, 1, "nested too deep"),
        ("[]", 1, "no poses"),
    ],
    ids=range(8),
)
def test_a_broken_one_is_told_with_its_line(text, line, told):
    with pytest.raises(api.NudesError, match=told) as caught:
        danced(text, "a.json")
    assert caught.value.line == line
