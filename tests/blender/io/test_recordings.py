"""Recordings and armatures, written as scores and danced again."""

from functools import cache

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import TO_NUDES, census, go_to
from helpers.dancing import angle, joints
from helpers.notated import limb_errors, most_in_a_beat, steps, travel_error
from helpers.support import EXAMPLES, SHARED, needs_shared

from nudes_addon import api
from nudes_addon.cli import main

MOCAP = SHARED / "mocap"
MOST_DEGREES = {".ben": 10, ".laban": 20, ".lbn": 20}


@cache
def recording(name):
    return api.read_motion(MOCAP / name)


def landings(motion, floor, last):
    """By side. A score starts from rest, and comes to rest."""
    found = [each for each in steps(motion, floor) if 5 < each[0] < last]
    return [[frame for frame, side in found if side == own] for own in "lr"]


@needs_shared
@pytest.mark.parametrize("suffix", [".ben", ".laban"])
@pytest.mark.parametrize("name", ["walk.bvh", "jump.bvh", "05_20-mb.bvh", "05_20-daz.bvh"])
def test_a_recording_is_danced_again_from_its_score(name, suffix, tmp_path):
    target, source = tmp_path / f"take{suffix}", recording(name)
    api.notate(source, target)
    again = api.read_motion(target)
    # The recorded body could do a little that the figure cannot.
    assert all("cannot go so far" in each.message for each in again.notices if each.is_warning)
    assert limb_errors(source, again).mean() < MOST_DEGREES[suffix]
    assert travel_error(source, again) < 0.1
    if suffix == ".laban":
        assert most_in_a_beat(target.read_text()) <= 4
    if name in ("walk.bvh", "jump.bvh"):  # the others have taps, which may or may not be steps
        last = source.frames[-1] - 5
        # A recorded foot is less surely on the floor.
        for own, recorded in zip(landings(again, 8, last), landings(source, 33, last), strict=True):
            assert own == pytest.approx(recorded, abs=3.5)


@needs_shared
def test_a_recording_keeps_its_limbs_and_its_time_and_loses_its_t_pose():
    before, motion = census(), api.read_motion(MOCAP / "walk.bvh")
    assert census() == before
    bpy.ops.import_anim.bvh(filepath=str(MOCAP / "walk.bvh"))
    rig = bpy.context.object
    samples = rig.animation_data.action.frame_range[1] - 2
    assert motion.frames[-1] == pytest.approx(1 + samples / 120 * 20, abs=1)
    for frame in (1, 20, 41):
        go_to(2 + 6 * (frame - 1))
        for bone, ends in {
            "LeftArm": ("lshldr", "lelbow"),
            "RightLeg": ("rknee", "rankle"),
        }.items():
            root, end = (joints(motion, each)[motion.frames == frame] for each in ends)
            recorded = TO_NUDES @ (rig.matrix_world.to_3x3() @ rig.pose.bones[bone].vector)
            # A standing leg is adjusted to put its foot on the floor.
            assert angle(end - root, recorded[None])[0] < (1 if "Arm" in bone else 10)


@needs_shared
def test_more_detail_is_longer_and_closer(tmp_path):
    source, sizes, errors = recording("05_20-daz.bvh"), [], []
    for detail in (0, 1):
        api.notate(source, target := tmp_path / "take.laban", detail=detail)
        sizes.append(len(target.read_text()))
        errors.append(limb_errors(source, api.read_motion(target)).mean())
    assert sizes[0] < 0.7 * sizes[1]
    assert errors[1] < errors[0]


@needs_shared
def test_the_commands_take_a_recording(tmp_path, capfd):
    walk = str(MOCAP / "walk.bvh")
    assert main(["convert", walk, str(tmp_path / "walk.lbn"), "--tempo", "100"]) == 0
    assert main(["check", str(tmp_path / "walk.lbn")]) == 0
    assert main(["convert", walk, str(tmp_path / "walk.n")]) == 0
    assert limb_errors(recording("walk.bvh"), api.read_motion(tmp_path / "walk.n")).max() < 0.5
    capfd.readouterr()
    assert main(["collisions", walk, "--json"]) == 0
    assert capfd.readouterr().out[0] in "[{"
    assert main(["describe", walk]) == 0
    told = capfd.readouterr().out
    assert "forward" in told and "Collision" not in told
    assert (
        main(["render", walk, str(tmp_path / "walk.svg"), "--frames", "5", "--style", "stick"]) == 0
    )
    assert list(tmp_path.glob("walk*.svg"))
    assert np.ptp(api.import_file(walk).frames) > 50


@pytest.mark.parametrize("through", [".glb", ".fbx", ".bvh"])
def test_another_programs_file_gives_the_same_dance(through, tmp_path):
    score = EXAMPLES / "crossing.ben"
    api.convert(score, take := tmp_path / f"take{through}")
    assert limb_errors(api.read_motion(score), api.read_motion(take)).mean() < 3


@pytest.mark.parametrize(("name", "suffix"), [("crossing.ben", ".laban"), ("solo.laban", ".ben")])
@pytest.mark.usefixtures("unaccompanied")
def test_a_score_goes_into_another_notation(name, suffix, tmp_path):
    api.convert(EXAMPLES / name, target := tmp_path / f"score{suffix}")
    source, again = api.read_motion(EXAMPLES / name), api.read_motion(target)
    assert limb_errors(source, again).mean() < MOST_DEGREES[suffix]
    assert travel_error(source, again) < 0.1


def test_the_operator_writes_the_active_armature(add_on, tmp_path):
    score, target = EXAMPLES / "port-de-bras.ben", tmp_path / "arms.ben"
    bpy.context.view_layer.objects.active = api.import_file(score).armatures[0]
    before = census()
    assert bpy.ops.nudes.notate(filepath=str(target)) == {"FINISHED"}
    assert census() == before
    assert limb_errors(api.read_motion(score), api.read_motion(target)).mean() < 10


@pytest.mark.parametrize("name", ["take.bvh", "take.glb", "take.fbx"])
@pytest.mark.parametrize("text", ["", "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0"])
def test_a_broken_recording_changes_nothing(name, text, script, tmp_path):
    target, before = tmp_path / "kept.ben", census()
    target.write_text("mine")
    with pytest.raises(api.NudesError, match=name):
        api.convert(script(text, name), target, overwrite=True)
    assert (target.read_text(), census()) == ("mine", before)


def test_what_cannot_be_written_is_named(tmp_path):
    with pytest.raises(api.NudesError, match="a human's parts"):
        api.convert(EXAMPLES / "seal.n", tmp_path / "seal.ben")
    with pytest.raises(api.NudesError, match="the detail"):
        api.convert(EXAMPLES / "barre.ben", tmp_path / "barre.laban", detail=2)
    with pytest.raises(api.NudesError, match="print that"):
        api.convert(tmp_path / "take.bvh", tmp_path / "take.pdf")
    assert not list(tmp_path.iterdir())
