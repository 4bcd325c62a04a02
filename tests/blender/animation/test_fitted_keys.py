"""The sparse Bézier keys of a score on a character, as Blender plays them."""

import numpy as np
import pytest
from helpers.blender.evaluated import fcurves, motion_of, poses, text_named
from helpers.blender.stand_in_character import ARMS, dance_on_character, danced_file, figure
from helpers.dancing import score
from helpers.support import EXAMPLES
from helpers.travelling import foot_slip, sinking

from nudes_addon import api
from nudes_addon.blender.reload.update import present_layers
from nudes_addon.blender.rig.rig import Rig
from nudes_addon.blender.sources.source import Source
from nudes_addon.geometry.rotations import angle_between
from nudes_addon.motion.tracks import motion_of as motion_from
from nudes_addon.problems import HandEditedError

__all__ = ["danced_file", "figure"]


def curves_of(figure):
    return fcurves(Source.of(figure).action)


def keys_of(figure):
    return {
        (curve.data_path, curve.array_index): [key.co[:] for key in curve.keyframe_points]
        for curve in curves_of(figure)
    }


def assert_plays_its_source(figure):
    """In every sample, which is at least every half frame."""
    source = Source.of(figure)
    layers = present_layers(source)
    wanted = motion_from(layers.tracks, Rig.of(figure).rest.tree, layers.source)
    played = motion_of(figure, wanted.frames)
    assert np.degrees(angle_between(played.orientations, wanted.orientations)).max() < 1
    misses = np.linalg.norm(played.centres + source.role.origin - wanted.centres, axis=2)
    assert misses.max() < 10
    assert misses[wanted.ellipsoids().lowest() < 5].max() < 2.5


def test_the_adage_has_few_keys_and_keeps_to_the_dance():
    figure = dance_on_character(EXAMPLES / "adage.ben")
    keys = [key for curve in curves_of(figure) for key in curve.keyframe_points]
    assert len(keys) < 21_510 / 5
    assert {key.interpolation for key in keys} == {"BEZIER"}
    assert_plays_its_source(figure)


def test_feet_stay_planted_between_the_samples(script):
    moves = "step right", "step left", "jump forward; feet first flat", "position retire"
    figure = dance_on_character(script(score("", *moves, "turn left 2", ""), "a.ben"))
    played = motion_of(figure, np.arange(1, 73, 0.13))
    assert foot_slip(played) < 7
    assert sinking(played) < 3


def test_an_edit_keys_only_the_frames_about_it(script):
    figure = dance_on_character(script(score(*ARMS, *ARMS), "a.ben"))
    before = keys_of(figure)
    text = text_named(".ben")
    head, _, tail = text.as_string().rpartition("arms-fifth")
    text.from_string(f"{head}arms-third{tail}")
    api.reload(figure)
    after = keys_of(figure)
    assert after != before
    moving = {curve: keys for curve, keys in before.items() if len(keys) > 1}
    for curve, keys in moving.items():
        assert [key for key in after[curve] if key[0] < 48] == [k for k in keys if k[0] < 48]
    assert_plays_its_source(figure)


@pytest.mark.parametrize(
    "lines",
    [
        "linear 30 40 flex llarm lelbow 40",
        "linear 20 50 spinby woman pelvis world 360 y",
        "quadratic 150 170 flex head throat 20",
    ],
)
def test_a_command_is_fitted_and_can_be_taken_back(figure, lines):
    frames = np.arange(1, 180, 3.5)
    before = poses(figure, frames)
    api.command(figure, lines)
    assert_plays_its_source(figure)
    text_named(".edits").clear()
    api.reload(figure)
    assert_plays_its_source(figure)
    assert poses(figure, frames) == pytest.approx(before, abs=12)


@pytest.mark.parametrize("field", ["co", "handle_left", "handle_right"])
def test_a_key_or_a_handle_that_is_moved_by_hand_is_noticed(figure, field):
    for curve in curves_of(figure):
        curve.update()  # Blender does this to every curve in view, whichever is edited.
    api.command(figure, "linear 30 40 flex llarm lelbow 10")
    curve = next(each for each in curves_of(figure) if "larm.L" in each.data_path)
    getattr(curve.keyframe_points[1], field).y += 0.05
    with pytest.raises(HandEditedError, match="llarm"):
        api.command(figure, "linear 50 60 flex llarm lelbow 10")
    api.command(figure, "linear 50 60 flex llarm lelbow 10", overwrite=True)
    assert_plays_its_source(figure)


def test_a_script_keeps_its_exact_keys(figure):
    api.import_file(EXAMPLES / "walk.n", onto=figure)
    thighs = [curve for curve in curves_of(figure) if "thigh" in curve.data_path]
    assert {key.interpolation for curve in thighs for key in curve.keyframe_points} == {"LINEAR"}
