"""Travel, loops and named clips, as three.js plays them."""

import bpy
import numpy as np
import pytest
from helpers.blender.exported import Played, needs_players
from helpers.dancing import score
from helpers.support import degrees_between, posed

from nudes_addon import api
from nudes_addon.cli import main

# In 40 frames the hips go 2,000 mm ahead at an even speed, and sway 60 mm to the right and back.
GLIDE = """
figure glider 2 hips head
ellipsoid hips 150 100 100
ellipsoid head 80 700 80
figure pole 1 post
ellipsoid post 50 500 50
joint neck hips 0 100 0 head 0 -700 0
repeat 0 1 moveto glider hips 500 1000 300
repeat 0 1 moveto pole post -700 500 300
linear 1 41 moveby glider world 0 0 2000
linear 1 21 moveby glider world 60 0 0
linear 21 41 moveby glider world -60 0 0
"""
FRAMES = range(41)
SWAY = np.outer(60 - 3 * np.abs(np.arange(41) - 20), (1, 0, 0))
AHEAD = np.outer(50 * np.arange(41), (0, 0, 1))
START, HEIGHT = np.array([500, 0, 300]), np.array([0, 1000, 0])
STEPS = "laban 1\ntempo 120\nunder-way\nbar 1\n" + "".join(
    f"  {beat} step {side} forward middle\n" for beat, side in enumerate(["left", "right"] * 2, 1)
)
BOW = score("position first", "position demi-plie", header="tempo 240")


@needs_players
@pytest.mark.parametrize(
    ("travel", "ending"),
    [("root", ".glb"), ("root", ".fbx"), ("hips", ".glb"), ("in-place", ".fbx")],
)
def test_the_travel_is_where_it_is_asked_for_and_the_sway_stays_on_the_hips(
    script, tmp_path, travel, ending
):
    options = {} if travel == "root" else {"travel": travel}
    api.convert(script(GLIDE), path := tmp_path / f"out{ending}", **options)
    played = Played(path, FRAMES)
    on_stage = travel != "in-place"
    hips = HEIGHT + SWAY + on_stage * (START + AHEAD)
    assert played.places("hips") == pytest.approx(hips, abs=0.2)
    root = on_stage * START + (travel == "root") * AHEAD
    assert played.places(played.parents["hips"]) == pytest.approx(root, abs=0.2)
    assert played.matrices("root")[:, :3, :3] == pytest.approx(np.tile(np.eye(3), (41, 1, 1)))
    post = played.places("post" if ending == ".glb" else "polepost")
    assert post == pytest.approx(
        np.tile((-700, 500, 300) - (not on_stage) * START, (41, 1)), abs=0.2
    )
    assert played.clips == [{"name": "test", "start": 0, "duration": pytest.approx(2)}]


def test_a_bvh_file_can_be_in_place(script, tmp_path):
    api.convert(script(GLIDE), path := tmp_path / "out.bvh", travel="in-place")
    rows = np.loadtxt(path.read_text().split("Frame Time")[1].splitlines()[1:42])
    assert rows[:, :3] * (-1000, 1000, 1000) == pytest.approx(HEIGHT + SWAY, abs=0.2)


@needs_players
def test_a_walk_in_place_loops_in_pose_and_in_speed_and_keeps_to_the_floor(script, tmp_path):
    source = script(STEPS, "steps.laban")
    api.convert(source, plain := tmp_path / "plain.glb", skin="STICK", travel="in-place")
    api.convert(source, loop := tmp_path / "loop.glb", skin="STICK", travel="in-place", loop=True)
    frames = range(int(np.ceil(api.read_motion(source).frames[-1])))
    played = Played(loop, frames)
    before, joints = Played(plain, frames).joints(), played.joints()
    assert np.abs(before[-1] - before[0]).max() > 100
    assert joints[-1] == pytest.approx(joints[0], abs=0.01)
    # Seen from the pelvis, all but the last half second is as it was.
    was, now = (each[:-10] - each[:-10, :1] for each in (before, joints))
    assert now == pytest.approx(was, abs=0.01)
    # Across the seam, no joint changes its speed by more than some do in the dance itself.
    at_seam = (joints[1] - joints[0]) - (joints[-1] - joints[-2])
    assert np.abs(at_seam).max() < np.abs(np.diff(before, 2, axis=0)).max() / 2
    assert joints[..., 1].min() > before[..., 1].min() - 1
    assert np.abs(played.places("pelvis")[:, [0, 2]]).max() < 150


@needs_players
def test_a_loop_that_turns_goes_on_from_where_it_ends(script, tmp_path):
    lines = "linear 1 41 spinby glider hips world 90 y\nlinear 1 41 flex head neck 10\n"
    path = tmp_path / "out.glb"
    assert not api.convert(script(GLIDE + lines), path, loop=True)
    played = Played(path, [0, 40])
    first, last = played.matrices("root")
    assert degrees_between(first[:3, :3], last[:3, :3]) == pytest.approx(90, abs=0.01)
    assert played.places("root")[1] == pytest.approx(START + AHEAD[-1], abs=0.2)
    for bone in ("hips", "head"):
        began, ended = played.matrices(bone)
        assert np.linalg.inv(last) @ ended == pytest.approx(np.linalg.inv(first) @ began, abs=1e-5)


def test_a_loop_that_ends_far_from_its_start_is_told_of(script, tmp_path):
    source = script(posed("man") + "linear 1 9 flex ruarm rshldr 90\n")
    (notice,) = api.convert(source, tmp_path / "out.bvh", loop=True)
    assert "mm from where it begins" in notice.message


@needs_players
def test_partners_in_place_keep_their_distance(script, tmp_path):
    lines = "linear 1 41 moveby pole world 0 0 1000\n"
    api.convert(script(GLIDE + lines), path := tmp_path / "out.glb", travel="in-place")
    played = Played(path, FRAMES)
    hips, post = played.places("hips"), played.places("post")
    assert hips - post == pytest.approx((1200, 500, 0) + SWAY + AHEAD / 2, abs=0.2)
    assert (hips + post)[:, 2] == pytest.approx(0, abs=0.2)


@needs_players
@pytest.mark.parametrize("ending", [".glb", ".fbx"])
def test_several_scores_are_named_clips_that_play_as_each_does_alone(script, tmp_path, ending):
    sources = [
        script(BOW, "plié.ben"),
        script(score("", "rhand level 2 3", "", header="tempo 240"), "b.ben"),
    ]
    path = tmp_path / f"both{ending}"
    names = ["--clip-names", "plié,reach out"] if ending == ".fbx" else []
    assert main(["convert", *map(str, sources), str(path), "--skin", "stick", *names]) == 0
    played = Played(path, [0, 3, 5], clips=2)
    assert [clip["name"] for clip in played.clips] == ["plié", "reach out" if names else "b"]
    for number, source in enumerate(sources):
        motion = api.read_motion(source)
        assert played.clips[number]["start"] == 0
        assert played.clips[number]["duration"] == pytest.approx(
            np.ceil(motion.frames[-1] - 1) / 20
        )
        samples = np.searchsorted(motion.frames, [1, 4, 6])
        for bone, joint in (("handR", "rwrist"), ("legL", "lknee")):
            wanted = motion.joint_positions()[joint][samples]
            assert played.places(bone, number) == pytest.approx(wanted, abs=3)
    assert api.read_motion(path, clip="plié").seconds[-1] == pytest.approx(
        played.clips[0]["duration"]
    )


def test_clips_leave_out_a_barre_that_only_some_have(script, tmp_path):
    exercise = "tempo 240\nStart: first, left hand on the barre\n1 demi-plié\n"
    sources = [script(exercise, "a.ballet"), script(BOW, "b.ben")]
    notices = api.convert(sources, path := tmp_path / "out.glb", skin="STICK")
    assert any("scenery is left out" in each.message for each in notices)
    bpy.ops.import_scene.gltf(filepath=str(path))
    assert len(bpy.data.armatures) == 1


@pytest.mark.parametrize(
    ("sources", "target", "options", "message"),
    [
        (["a.n", "b.n"], "out.glb", {}, "'a' and 'b' cannot share a file"),
        (["a.n", "a.n"], "out.glb", {}, "two clips would be called 'a'"),
        (["a.n", "b.n"], "out.fbx", {"clip_names": ["one"]}, "2, not 1"),
        (["a.n"], "out.fbx", {"clip_names": [" "]}, "cannot be the name of a clip"),
        (["a.n", "b.n"], "out.bvh", {}, "can hold several inputs"),
        ([], "out.glb", {}, "no input"),
        (["a.n"], "out.glb", {"travel": "feet"}, "unknown travel 'feet'; choose 'root'"),
    ],
)
def test_a_bad_call_writes_nothing(script, tmp_path, sources, target, options, message):
    script(GLIDE, "a.n")
    script(GLIDE.replace("0 -700 0", "0 -200 0"), "b.n")
    with pytest.raises(api.NudesError, match=message):
        api.convert([tmp_path / name for name in sources], tmp_path / target, **options)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.n", "b.n"]


def test_another_output_has_no_use_for_these_options(script, tmp_path):
    (notice,) = api.convert(
        script(GLIDE), tmp_path / "a.csv", travel="hips", loop=True, clip_names=["a"]
    )
    assert "no use for --travel or --loop or --clip-names" in notice.message
