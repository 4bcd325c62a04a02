"""The layer in which the user keys over a dance."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import fcurves, go_to, poses, text_named
from helpers.blender.stand_in_character import ARMS, dance_on_character, danced_file, figure
from helpers.dancing import score
from mathutils import Quaternion

import nudes_addon
from nudes_addon import api
from nudes_addon.blender.sources.source import Source

__all__ = ["danced_file", "figure"]

PHRASE = score(*ARMS)
FRAMES = np.arange(1, 101)


def key(figure, frame, degrees=30, name="head"):
    go_to(frame)
    bone = figure.pose.bones[name]
    bone.rotation_quaternion @= Quaternion((1, 0, 0), np.radians(degrees))
    bone.keyframe_insert("rotation_quaternion")


def turns(figure, name="head"):
    found = []
    for frame in FRAMES:
        go_to(frame)
        found.append(figure.pose.bones[name].rotation_quaternion.normalized())
    return np.array(found, dtype=float)


def degrees_from(before, figure, name="head"):
    """By frame, as a dict."""
    after = turns(figure, name)
    chords = np.minimum(*(np.linalg.norm(before + sign * after, axis=1) for sign in (1, -1)))
    return dict(zip(FRAMES, np.degrees(4 * np.arcsin(chords / 2)), strict=True))


def moved(offsets):
    frames = [frame for frame, degrees in offsets.items() if degrees > 0.01]
    return frames and [frames[0] - 1, frames[-1] + 1]


def own_curves(figure):
    return fcurves(figure.animation_data.action)


def test_the_dance_is_a_strip_and_one_key_eases_over_it(figure):
    animation = figure.animation_data
    (track,) = animation.nla_tracks
    assert track.strips[0].action == Source.of(figure).action
    assert animation.action_blend_type == "COMBINE" and not own_curves(figure)
    before = turns(figure)
    key(figure, 40)
    offsets = degrees_from(before, figure)
    assert moved(offsets) == [28, 52]
    assert [offsets[frame] for frame in (34, 40, 46)] == pytest.approx([15, 30, 15], abs=0.1)
    assert max(offsets[29], 30 - offsets[39]) < 1


def test_near_keys_are_joined_and_far_ones_ease_apart(figure):
    before = turns(figure)
    for frame in (20, 32, 80):  # The second falls on an ease key of the first.
        key(figure, frame)
    offsets = degrees_from(before, figure)
    assert offsets[26] == pytest.approx(30, abs=0.1)
    assert max(offsets[frame] for frame in range(44, 69)) < 0.01
    assert moved(offsets) == [8, 92]


def test_ease_keys_follow_their_key_unless_the_user_has_changed_them(figure):
    before = turns(figure)

    def change(place, frame):
        for curve in own_curves(figure):
            if frame is None:
                curve.keyframe_points.remove(curve.keyframe_points[place])
            else:
                curve.keyframe_points[place].co_ui.x = frame
            curve.update()
        bpy.context.view_layer.update()
        return degrees_from(before, figure)

    key(figure, 40)
    bpy.context.view_layer.update()
    assert moved(change(1, 45)) == [33, 57]
    assert moved(change(0, 15)) == [15, 57]
    assert change(2, None)[100] == pytest.approx(30, abs=0.1)
    assert not moved(change(1, None))


def test_a_key_leaves_alone_what_is_posed_but_not_yet_keyed(figure):
    go_to(40)
    for name in ("head", "hand.L"):
        figure.pose.bones[name].rotation_quaternion = (0.8, 0.6, 0, 0)
    figure.pose.bones["head"].keyframe_insert("rotation_quaternion")
    bpy.context.view_layer.update()
    assert len(own_curves(figure)[0].keyframe_points) == 3
    for name in ("head", "hand.L"):
        posed = figure.pose.bones[name].rotation_quaternion[:]
        assert posed == pytest.approx((0.8, 0.6, 0, 0), abs=1e-6)


def test_a_key_on_the_root_or_the_object_lasts(figure):
    figure.location.x = figure.pose.bones["root"].location.x = 2
    figure.keyframe_insert("location")
    figure.pose.bones["root"].keyframe_insert("location")
    go_to(90)
    assert (figure.location.x, figure.pose.bones["root"].location.x) == (2, 2)


def test_a_key_survives_a_reload_that_lengthens_the_dance(figure):
    key(figure, 40)
    text_named(".ben").from_string(PHRASE + "frame\nhead turn 40\nframe\n")
    api.reload(figure)
    played = turns(figure)
    assert abs(played[-1] @ played[0]) < np.cos(np.radians(10) / 2)
    figure.animation_data.action_influence = 0
    offsets = degrees_from(played, figure)
    assert moved(offsets) == [28, 52] and offsets[40] == pytest.approx(30, abs=0.1)


def test_the_layer_stays_on_top_of_a_walk_and_of_another_import(figure, script):
    own = figure.animation_data.action
    api.walk(figure, 1)
    api.import_file(script(PHRASE, "b.ben"), onto=figure)
    assert figure.animation_data.action == own
    assert len(figure.animation_data.nla_tracks) == 3


def test_save_carries_the_keys_and_writes_no_layers_without_them(figure, tmp_path):
    api.save_source(figure, tmp_path / "saved.ben")
    assert not (tmp_path / "saved.ben.layers").exists()
    key(figure, 40)
    api.save_source(figure, tmp_path / "saved.ben")
    again = dance_on_character(tmp_path / "saved.ben")
    frames = range(1, 70, 3)
    assert poses(again, frames) == pytest.approx(poses(figure, frames), abs=1)
    assert not own_curves(again)


def test_a_saved_file_plays_with_no_handlers(figure, tmp_path):
    before, name = turns(figure), figure.name
    key(figure, 40)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    nudes_addon.unregister()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert not bpy.app.handlers.frame_change_post
    assert moved(degrees_from(before, bpy.data.objects[name])) == [28, 52]


@pytest.mark.usefixtures("add_on")
def test_a_built_in_figure_gets_the_layer_by_a_button(script):
    (figure,) = api.import_file(script(PHRASE, "a.ben"), skin="STICK").armatures
    before = turns(figure)
    for _ in range(2):
        bpy.ops.nudes.add_key_layer()
    assert len(figure.animation_data.nla_tracks) == 1
    key(figure, 40)
    assert moved(degrees_from(before, figure)) == [28, 52]
