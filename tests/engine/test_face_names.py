"""Other programs' names for shape keys and eye bones."""

import pytest

from nudes_addon.engine.face.names import eye_side_of, shapes_of


@pytest.mark.parametrize(
    ("keys", "shapes"),
    [
        ("Wolf3D.viseme_PP vrc.v_oh Viseme_E viseme_sil", "viseme_PP viseme_O viseme_E"),
        ("Face_A Face_I Face_U Face_Sorrow Face_Blink_L Brow_Angry", "aa ih ou sad blinkLeft"),
        ("blendShape1.aa blendShape1.ih blendShape1.oh blink.R", "aa ih oh blinkRight"),
        ("Fcl_BRW_Angry Fcl_ALL_Fun Fcl_MTH_Close Fcl_EYE_Close", "relaxed blink"),
        ("A B Key_O Ears", ""),
    ],
)
def test_shape_keys(keys, shapes):
    assert list(shapes_of(tuple(keys.split())).values()) == shapes.split()


@pytest.mark.parametrize(
    ("bones", "side"),
    [
        ("mixamorig:LeftEye leftEye J_Adj_L_FaceEye lEye l_eye DEF-eye.L FACIAL_L_Eye", "Left"),
        ("CC_Base_R_Eye eye_r RightEyeball", "Right"),
        ("eyes lEyelidUpper LeftEye_end MCH-eye.L.001 eye_master.L eyebrow.L left", None),
    ],
)
def test_eye_bones(bones, side):
    assert {eye_side_of(bone) for bone in bones.split()} == {side}
