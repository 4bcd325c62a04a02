import bpy
import pytest

from nudes_addon.blender.skeletons import bones_of
from tests.support import SHARED, needs_shared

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
