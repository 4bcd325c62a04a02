"""`compare` names the bar and the limb in which two movements differ."""

from nudes_addon import api

SCORE = """laban 1
bar
  1 left arm side for 2
  3 left arm forward for 2
bar
  1 right arm {} for 2
  3 left arm side for 2
"""


def test_a_wrong_arm_is_told_in_its_own_bar(tmp_path):
    (model := tmp_path / "model.laban").write_text(SCORE.format("side"))
    (other := tmp_path / "other.laban").write_text(SCORE.format("forward high"))
    before, after = api.compare(model, other).split("Bar 2")
    assert "Bar 1" not in before
    assert "On beat 4, the right arm is" in after
    assert "early" not in after and "late" not in after
    assert "right arm" not in api.compare(model, model)


def waving(late_by=0.0, tempo=60):
    """Four bars in which the arms go up and down. The third may be late."""
    lines = ["laban 1", f"tempo {tempo}"]
    for bar in range(4):
        delay = late_by * (bar == 2)
        lines += ["bar", f"{1 + delay} both arms forward high", f"{3 + delay} both arms side low"]
    return "\n".join(lines)


def compared(folder, other):
    (folder / "model.laban").write_text(waving())
    (folder / "other.laban").write_text(other)
    return api.compare(folder / "model.laban", folder / "other.laban")


def test_a_late_bar_is_told_as_timing_and_not_as_shape(tmp_path):
    told = compared(tmp_path, waving(late_by=0.5))
    assert "Bar 3" in told and "0.5 s late, which is about half a beat" in told
    assert "Bar 1" not in told and "Bar 2" not in told and "arm is" not in told


def test_a_slower_tempo_is_told_once(tmp_path):
    told = compared(tmp_path, waving(tempo=48))
    assert "Its tempo is 20% slower." in told and "No bar differs" in told
