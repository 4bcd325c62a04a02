"""The collision fix that an import asks for follows the dance through edits, Reload and Save."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import poses
from helpers.support import posed

from nudes_addon import api
from nudes_addon.api.editors.benesh import Stave
from nudes_addon.blender.animation import nla_stack

FRAMES = np.arange(1, 46, 2)
NOD = "linear 34 44 flex head throat 5\n"
CLEAR, INTO_THIGH, DEEPER = 40, -14, -18  # degrees by which the left arm is lifted


def arm(degrees):
    return posed("woman") + f"quadratic 20 30 abduct luarm lshldr {degrees}\n" + NOD


def imported(path, **options):
    return api.import_file(path, skin="STICK", **options).armatures[0]


def fixes(rig):
    return [layer for layer in nla_stack.layers_of(rig) if "collision fix" in layer.action.name]


def check_same(rig, other):
    assert poses(rig, FRAMES) == pytest.approx(poses(other, FRAMES), abs=1.5)


@pytest.fixture
def path(script):
    return script(arm(INTO_THIGH))


@pytest.fixture
def rig(path):
    return imported(path, fix_collisions=True)


@pytest.mark.parametrize(
    ("before", "after"), [(INTO_THIGH, CLEAR), (CLEAR, INTO_THIGH), (INTO_THIGH, DEEPER)]
)
def test_a_reload_fixes_the_new_dance(script, before, after):
    rig = imported(path := script(arm(before)), fix_collisions=True)
    path.write_text(arm(after))
    assert api.reload(rig) == []
    assert not api.find_collisions()
    assert sum("fix" in action.name for action in bpy.data.actions) == (after != CLEAR)
    check_same(rig, imported(path, fix_collisions=True))


def test_a_command_is_fixed_too(rig, script):
    line = "quadratic 20 30 abduct ruarm rshldr -14\n"
    api.command(rig, line)
    assert not api.find_collisions() and len(fixes(rig)) == 1
    check_same(rig, imported(script(arm(INTO_THIGH) + line, "b.n"), fix_collisions=True))


def test_later_commands_share_one_layer_beneath_the_fix(rig, path):
    api.walk(rig, 0.3, frame=36)
    api.command(rig, "linear 22 28 flex llarm lelbow 5")
    api.command(rig, "linear 22 28 flex rlarm relbow 40")
    names = [layer.action.name for layer in nla_stack.layers_of(rig)[1:]]
    assert names == ["woman walk", "woman later commands", "woman collision fix"]
    api.save_source(rig, path)
    check_same(rig, imported(path))
    check_same(rig, imported(path, fix_collisions=True))


def test_an_edit_on_the_stave_is_fixed_too(script):
    score = "benesh 1\nframe\n  position first\nframe\n  position arms-second\n"
    # It also goes a little forward, or the ways before and behind the thigh would be a toss-up.
    script("linear 1 9 abduct luarm lshldr -25\nlinear 1 9 flex luarm lshldr 9\n", "a.ben.edits")
    rig = imported(path := script(score, "a.ben"), fix_collisions=True)
    assert fixes(rig)
    path.write_text(score.replace("arms-second", "first"))
    Stave.of(rig).rewrite(path.read_text())
    check_same(rig, imported(path, fix_collisions=True))


def test_the_fix_is_the_same_wherever_the_rig_has_been_put(rig, path):
    home = rig.matrix_world.copy()
    rig.location.z, rig.scale = -0.3, (2, 2, 2)
    path.write_text(arm(DEEPER))
    assert api.reload(rig) == []
    rig.matrix_world = home
    check_same(rig, imported(path, fix_collisions=True))


def test_a_key_that_was_set_in_the_fix_stays_when_the_fix_goes(rig, path):
    rig.pose.bones["head"].location.x = 0.01
    rig.pose.bones["head"].keyframe_insert("location", frame=5)
    path.write_text(arm(CLEAR))
    api.reload(rig)
    fresh = imported(path)
    fresh.pose.bones["head"].location.x = 0.01
    fresh.pose.bones["head"].keyframe_insert("location", frame=5)
    check_same(rig, fresh)


def test_a_fix_that_was_unlinked_stays_off(rig, path):
    rig.animation_data.action = None
    path.write_text(arm(DEEPER))
    api.reload(rig)
    api.save_source(rig, path)
    assert not fixes(rig) and not fixes(imported(path))


@pytest.mark.parametrize("is_asked_again", [False, True])
def test_save_neither_loses_nor_doubles_the_fix(rig, path, is_asked_again):
    api.save_source(rig, path)
    again = imported(path, fix_collisions=is_asked_again)
    assert len(fixes(again)) == 1
    check_same(rig, again)
    assert not api.collisions(api.read_motion(path, fix_collisions=is_asked_again))
    api.command(again, f"quadratic 20 30 abduct luarm lshldr {CLEAR}")
    assert not fixes(again)


@pytest.mark.parametrize(("before", "after"), [(INTO_THIGH, CLEAR), (CLEAR, INTO_THIGH)])
def test_a_saved_fix_is_made_again_for_a_source_that_has_changed(script, before, after):
    api.save_source(imported(path := script(arm(before)), fix_collisions=True), path)
    path.write_text(arm(after))
    unsaved = script(arm(after), "b.n")
    check_same(imported(path), imported(unsaved, fix_collisions=True))
    wanted = api.read_motion(unsaved, fix_collisions=True)
    assert api.read_motion(path).centres == pytest.approx(wanted.centres, abs=0.01)


def test_a_reload_takes_a_fix_that_was_saved_elsewhere(rig, path):
    other = imported(path, fix_collisions=True)
    api.command(other, "quadratic 20 30 abduct ruarm rshldr -14")
    api.save_source(other, path)
    assert api.reload(rig) == []
    assert len(fixes(rig)) == 1
    check_same(rig, other)
