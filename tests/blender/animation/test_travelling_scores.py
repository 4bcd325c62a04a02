"""Scores that travel, and companies, in the scene and in the stave editor."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import (
    TO_NUDES,
    census,
    motion_of,
    picture,
    poses,
    text_named,
    worst_error,
)
from helpers.dancing import centres, heights, score
from helpers.support import EXAMPLES
from helpers.travelling import foot_slip, sinking

from nudes_addon import api

pytestmark = pytest.mark.usefixtures("add_on")


def text():
    return text_named(".ben").as_string()


def select(rig):
    for each in bpy.context.view_layer.objects:
        each.select_set(each == rig)
    bpy.context.view_layer.objects.active = rig


def test_a_trio_is_three_rigs_that_play_the_motion_and_have_their_tracks():
    motion = api.read_motion(EXAMPLES / "trio.ben", fps=24)
    imported = api.import_file(motion, floor_track=True, location=(1, 0, 0))
    assert [rig.name for rig in imported.armatures] == ["First", "Second", "Soloist"]
    track = bpy.data.objects["First track"]
    bpy.context.view_layer.update()
    ends = [
        TO_NUDES @ (track.matrix_world @ track.data.splines[0].points[n].co.xyz) for n in (0, -1)
    ]
    assert np.array(ends) == pytest.approx(np.array([(-3400, 0, -1600), (600, 0, -1600)]), abs=120)
    for rig in imported.armatures:
        rig.location.x -= 1
    assert worst_error(motion, range(0, len(motion.frames), 37)) < 1


def test_feet_stay_planted_between_the_keys(script):
    frames = (
        "",
        "step right",
        "step left",
        "jump forward; feet first flat",
        "position retire",
        "turn left 2",
        "",
    )
    (rig,) = api.import_file(script(score(*frames), "a.ben")).armatures
    motion = motion_of(rig, np.arange(1, 73, 0.13))
    assert foot_slip(motion) < 5
    assert sinking(motion) < 2


def test_a_floor_track_of_generated_movement():
    rig = api.add_figure(skin="STICK", location=(2, 0, 0)).armatures[0]
    with pytest.raises(RuntimeError, match="no animation"):
        bpy.ops.nudes.floor_track()
    api.walk(rig, 3)
    bpy.ops.nudes.floor_track()
    points = np.array([point.co.xyz for point in bpy.data.curves[0].splines[0].points])
    assert points[[0, -1]] == pytest.approx(np.array([(2, 0, 0), (2, -3, 0)]), abs=0.05)


@pytest.mark.parametrize("style", ["colour", "hidden"])
def test_a_render_can_show_the_track(tmp_path, style):
    options = {"frame": 1, "size": (240, 120), "style": style, "numbers": "none"}
    options |= {"floor": False, "follow": False}
    inked = []
    for floor_track in (False, True):
        api.render(
            EXAMPLES / "crossing.ben", tmp_path / "a.png", floor_track=floor_track, **options
        )
        inked.append((picture(tmp_path / "a.png").min(axis=2) < 235).any(axis=0).mean())
    assert inked[0] < 0.2 < 0.4 < inked[1]


def test_the_stave_editor_writes_every_sign():
    bpy.ops.nudes.new_score()
    rig, nudes = bpy.context.object, bpy.ops.nudes
    nudes.set_location(number=0, location=(1, -1))
    nudes.set_travel(number=1, direction="BACK")
    nudes.set_move(number=1, foot="LEFT", length=0.8)
    nudes.set_move(number=2, kind="JUMP", direction="PLACE")
    nudes.set_turn(number=2, eighths=-4)
    nudes.place_sign(number=4, sign="RHAND", depth="FRONT", x=0.1, y=4.8)
    nudes.set_movement_line(number=4, sign="RHAND", depth="LEVEL", place=(2, 3))
    nudes.place_sign(number=4, sign="RHAND", depth="FRONT", x=0.2, y=4.8)
    nudes.set_legato(number=2, count=2)
    for line in (
        "location 1 -1",
        "step left 0.8",
        "jump place",
        "turn left 0.5",
        "rhand via level 2 3",
        "legato end",
    ):
        assert line in text()
    motion = motion_of(rig, [1, 20, 37, 49])
    assert motion.centres_of_mass()[0, ::2] == pytest.approx((1000, -1000), abs=1)
    assert centres(motion, "pelvis")[-1, 2] < -1150
    # In the air, the feet are pointed.
    assert heights(motion)[1] > 10 and heights(motion, "lheel", "rheel")[1] > 100
    assert centres(motion, "rhand")[2, 0] < centres(motion, "pelvis")[2, 0] - 600
    nudes.set_legato(number=3, count=0)
    nudes.set_move(number=2, kind="NONE")
    assert "legato" not in text()
    assert "jump" not in text()


def test_repeats_keep_their_bars_and_are_edited_at_their_source():
    bpy.ops.nudes.new_score()
    rig, nudes = bpy.context.object, bpy.ops.nudes
    nudes.place_sign(number=2, sign="RHAND", x=2, y=3)
    nudes.add_frame(number=4)
    plain = text()
    nudes.set_repeat(number=1, count=4, mirror=True)
    assert "repeat end 2 mirror\n\nbar 3" in text()
    assert centres(motion_of(rig, [1 + 12 * 6]), "lhand")[0, 0] < -600
    with pytest.raises(RuntimeError, match="this frame is a repeat"):
        nudes.place_sign(number=6, sign="RHAND", x=1, y=3)
    nudes.set_repeat(number=2, times=1)
    assert text() == plain


def test_each_dancer_edits_their_own_stave_and_dancers_come_and_go():
    bpy.ops.nudes.new_score()
    first, solo = bpy.context.object, text()
    before = poses(first, [1, 30])
    bpy.ops.nudes.add_dancer(dancer="Partner", figure="MAN", location=(2, 0))
    second = bpy.data.objects["Partner"]
    assert len({slot.material for slot in second.children[0].material_slots}) > 2
    select(second)
    bpy.ops.nudes.set_move(number=2, foot="LEFT")
    bpy.ops.nudes.add_frame(number=1)
    assert text().index("step left") > text().index("dancer Partner")
    assert poses(first, [1, 30]) == pytest.approx(before, abs=0.5)
    start, end = centres(motion_of(second, [1, 60]), "pelvis.2")
    assert (start[0], end[2] > 200) == (pytest.approx(2000, abs=1), True)
    objects = census()["objects"]
    text_named(".ben").from_string(solo)
    assert "no longer in the source" in api.reload(first)[0].message
    assert census()["objects"] == objects
