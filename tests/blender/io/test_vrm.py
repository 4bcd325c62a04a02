"""Characters in .vrm files."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import go_to
from helpers.blender.faces import damage, vrm_file
from helpers.blender.portraits import weights

from nudes_addon import api
from nudes_addon.blender.characters.characters import load
from nudes_addon.blender.rig.skeletons import bones_of

pytestmark = pytest.mark.usefixtures("empty_scene")


@pytest.mark.parametrize("version", [0, 1])
def test_it_faces_the_front_and_its_tables_are_used(tmp_path, version):
    names = vrm_file(path := tmp_path / "a.vrm", version)
    rig = load(path, bpy.context.scene)
    bones = bones_of(rig)
    wanted = {"lhand": "hand_l", "rtoes": "ball_r", "shldrs": "spine_03", "head": "head"}
    assert {role: bones[role] for role in wanted} == {role: names[n] for role, n in wanted.items()}
    eye = rig.pose.bones[names["eye_l"]]
    assert (rig.matrix_world @ eye.head)[:] == pytest.approx((0.03, -0.07, 1.66), abs=1e-4)

    api.say(rig, "Ah", frame=1, length=10)
    api.emote(rig, "joy", frame=20)
    api.gaze(rig, "up", frame=1)
    assert [weights(rig, 6)[key] for key in ("k0", "k6", "k5")] == [1, 0.5, 0]
    assert weights(rig, 30)["k5"] == 1
    go_to(10)
    world = rig.matrix_world.to_3x3()
    turn = world @ (eye.matrix @ eye.bone.matrix_local.inverted()).to_3x3() @ world.inverted()
    # The file lets its eyes turn up by 10 degrees.
    assert -np.array(turn)[2, 1] == pytest.approx(np.sin(np.radians(10)), abs=0.005)


def test_damage_is_refused_by_name(tmp_path):
    vrm_file(path := tmp_path / "a.vrm", 1)
    whole = path.read_bytes()
    for old, new, told in [
        ("VRMC_vrm", "other", "no VRM data"),
        ("humanBones", "bones", "'humanBones' is missing"),
        ('"hips": {"node": ', '"hips": {"node": 99', "the bone hips"),
        ('"index": 6', '"index": -2', "morph target of the expression aa"),
        ('"weight": 0.5', '"weight": "half"', "a weight is 'half'"),
        ('"POSITION": ', '"POSITION": 99', "cannot import"),
    ]:
        path.write_bytes(whole)
        damage(path, old, new)
        with pytest.raises(api.NudesError, match=rf"a\.vrm.*{told}"):
            load(path, bpy.context.scene)
    path.write_bytes(whole[:-9])
    with pytest.raises(api.NudesError, match="cut short"):
        load(path, bpy.context.scene)
