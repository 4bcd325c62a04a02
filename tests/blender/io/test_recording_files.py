"""Recordings that Blender writes or reads: FBX, compressed glTF, and armatures in the scene."""

import json
import struct

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import TO_NUDES, census, go_to
from helpers.dancing import angle, centres, joints
from helpers.inputs.bvh_files import Bvh, dance, facing_errors, link_errors
from helpers.support import EXAMPLES, SHARED, needs_shared

from nudes_addon import api
from nudes_addon.blender.io.capture import take_of
from nudes_addon.blender.io.foreign_import import import_foreign
from nudes_addon.notation.recordings.perform import perform_take
from nudes_addon.notation.stage.settings import Settings


def armature_of(take, folder, name="take"):
    path = take.saved(folder / f"{name}.bvh")
    bpy.ops.import_anim.bvh(filepath=str(path), update_scene_fps=True, update_scene_duration=True)
    return bpy.context.object


def test_an_armature_whose_rest_pose_does_not_stand_is_read(tmp_path):
    take = take_of(armature_of(dance().along("x"), tmp_path), "take")
    motion = perform_take(take, "take", Settings())
    assert link_errors(motion, dance()).max() < 5
    assert max(facing_errors(motion, dance()).values()) < 5


def fbx_of(takes, folder):
    """Two takes by name, as the clips of one skeleton."""
    rig, other = (armature_of(take, folder, name) for name, take in takes.items())
    for action in (rig.animation_data.action, other.animation_data.action):
        rig.animation_data.nla_tracks.new().strips.new(action.name, 1, action)
    bpy.data.objects.remove(other)
    rig.animation_data.action = None  # The file's zero pose is then the second take's first frame.
    bpy.ops.export_scene.fbx(
        filepath=str(path := folder / "two.fbx"),
        bake_anim_simplify_factor=0,
        bake_anim_use_all_actions=False,
    )
    return path


def test_a_bone_that_an_fbx_clip_leaves_alone_takes_nothing_from_another_clip(tmp_path):
    still = Bvh.standing(5)
    path = fbx_of({"Lift": Bvh.standing(5).bend("LeftArm", "z", 90), "Wait": still}, tmp_path)
    # Blender keys every bone, so the second clip's rotations are cut off from their bones.
    opening, mark, links = path.read_bytes().partition(b"Connections")
    kept, *loose = links.rsplit(b"Lcl Rotation", links.count(b"Lcl Rotation") // 2)
    path.write_bytes(opening + mark + b"Not Rotation".join([kept, *loose]))
    assert link_errors(api.read_motion(path, clip="Wait"), still).max() < 0.5


def test_the_clips_of_an_fbx_file_are_named_and_chosen(tmp_path):
    takes = {"Rest": Bvh.standing(5), "Wave": dance()}
    path, before = fbx_of(takes, tmp_path), census()
    with pytest.raises(api.NudesError, match=r"2 clips.*1 'Rest', 2 'Wave'"):
        api.read_motion(path)
    for clip, name in (("1", "Rest"), ("Wave", "Wave")):
        motion = api.read_motion(path, clip=clip)
        assert motion.frames[-1] == takes[name].turns.shape[1]
        assert link_errors(motion, takes[name]).max() < 5
    assert census() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n}\n", "ASCII FBX"),
        (b"Kaydara FBX Binary  \x00\x1a\x00" + struct.pack("<I", 6100), r"FBX 6\.1"),
    ],
)
def test_an_fbx_file_that_blender_does_not_read_names_the_cause(content, cause, tmp_path):
    (path := tmp_path / "take.fbx").write_bytes(content)
    with pytest.raises(api.NudesError, match=f"{cause}.*export it again as binary FBX"):
        api.read_motion(path)


def test_meshopt_compression_is_named(tmp_path):
    """Blender 4 cannot unpack it, and the module of Blender 5 lacks the library that does."""
    armature_of(dance(), tmp_path)
    path = tmp_path / "take.gltf"
    bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLTF_SEPARATE")
    file = json.loads(path.read_text("utf-8"))
    file["extensionsRequired"] = file["extensionsUsed"] = ["EXT_meshopt_compression"]
    file["buffers"].append({"byteLength": file["buffers"][0]["byteLength"]})
    for view in file["bufferViews"]:
        packed = view | {"byteStride": 4, "count": view["byteLength"] // 4, "mode": "ATTRIBUTES"}
        view.update(buffer=1, extensions={"EXT_meshopt_compression": packed})
    path.write_text(json.dumps(file), "utf-8")
    for read in (api.read_motion, import_foreign):
        with pytest.raises(api.NudesError, match=r"meshopt compression.*export it again"):
            read(path)


@needs_shared
@pytest.mark.parametrize(
    ("name", "clip", "arm"),
    [
        ("mocap/CesiumMan.glb", None, ("Node_16", "Node_17")),
        ("characters/mannequin.glb", "air_jump_anticipation", ("upperarm.l", "lowerarm.l")),
    ],
)
def test_a_gltf_file_moves_as_blender_plays_it(name, clip, arm):
    motion = api.read_motion(SHARED / name, clip=clip)
    bpy.context.scene.render.fps = 20
    bpy.ops.import_scene.gltf(filepath=str(SHARED / name))
    rig = next(each for each in bpy.data.objects if each.type == "ARMATURE")
    start = rig.animation_data.action.frame_range[0]
    for sample in range(0, len(motion.frames) - 2, 4):
        go_to(start + motion.frames[sample] - 1)
        root, end = (rig.matrix_world @ rig.pose.bones[bone].head for bone in arm)
        own = (joints(motion, "lelbow") - joints(motion, "lshldr"))[[sample]]
        assert angle(own, (TO_NUDES @ np.array(end - root))[None])[0] < 2


@pytest.mark.parametrize("through", [".glb", ".fbx"])
def test_both_dancers_of_a_duet_are_read(through, tmp_path):
    score = EXAMPLES / "waltz.laban"
    api.convert(score, path := tmp_path / f"duet{through}", length=3, skin="STICK")
    danced, read = api.read_motion(score, length=3), api.read_motion(path)
    gaps = [
        np.linalg.norm(centres(m, "pelvis.2") - centres(m, "pelvis"), axis=1)
        for m in (danced, read)
    ]
    assert gaps[1][0] == pytest.approx(gaps[0][0], rel=0.15)
