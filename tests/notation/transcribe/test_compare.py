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
    assert "right arm" not in api.compare(model, model)
