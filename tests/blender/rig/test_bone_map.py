import bpy
import pytest
from helpers.blender.skeletons import MAKEHUMAN, UNREAL, VRM, bare_skeleton
from helpers.support import SHARED, needs_shared

from nudes_addon.blender.rig.skeletons import bones_of

CMU = "Hips LeftUpLeg LeftLeg RightFoot LeftArm RightHand Spine1 Head"
NODES = "Node_2 Node_7 Node_8 Node_5 Node_16 Node_15 Node_12 Node_20"
ROLES = ("pelvis", "lthigh", "lleg", "rfoot", "luarm", "rhand", "shldrs", "head")


@needs_shared
@pytest.mark.parametrize(
    ("file", "prefix", "names"),
    [
        *(("walk.bvh", prefix, CMU) for prefix in ("", "mixamorig:", "mixamorig1:", "mixamorig1")),
        ("05_20-daz.bvh", "", "hip lThigh lShin rFoot lShldr rHand chest head"),
        ("CesiumMan.glb", "", NODES),
        ("RiggedFigure.glb", "", NODES),
    ],
)
def test_the_roles_are_found(file, prefix, names):
    read = bpy.ops.import_anim.bvh if file.endswith("bvh") else bpy.ops.import_scene.gltf
    read(filepath=str(SHARED / "mocap" / file))
    armature = next(each for each in bpy.data.objects if each.type == "ARMATURE")
    for bone in list(armature.data.bones):
        bone.name = prefix + bone.name
    found = bones_of(armature)
    assert [found[role] for role in ROLES] == [prefix + name for name in names.split()]


@pytest.mark.parametrize("names", [UNREAL, VRM, MAKEHUMAN])
def test_names_are_known_whatever_the_shape(names):
    armature = bare_skeleton(names, 3)
    armature.scale.x = -1  # so that the shape alone would swap the sides
    bpy.context.view_layer.update()
    found, (hips, _, _, head) = bones_of(armature), names[0].split()
    assert (found["pelvis"], found["head"]) == (hips, head)
    for side, letter in zip("lr", names[2], strict=True):
        roles = ("uarm", "larm", "hand", "thigh", "leg", "foot")
        assert [found[side + role] for role in roles] == names[1].replace("?", letter).split()[1:7]
