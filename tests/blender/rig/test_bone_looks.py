"""The shapes, colours and collections of a built-in rig's bones."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import TO_NUDES
from helpers.support import EXAMPLES
from mathutils import Matrix

from nudes_addon import api
from nudes_addon.blender.rig.rig import Rig


def add_woman():
    return api.add_figure("woman", skin="STICK").armatures[0]


def shape_matrix(bone):
    """From a widget's space to the armature's, as Blender draws it."""
    scale = bone.custom_shape_scale_xyz * bone.bone.length
    own = Matrix.LocRotScale(bone.custom_shape_translation, bone.custom_shape_rotation_euler, scale)
    return np.array(bone.bone.matrix_local @ own)


def test_every_bone_has_a_shape_the_colour_of_its_side_and_a_collection():
    figure = add_woman()
    api.set_features(figure, hands=True)
    bones = figure.data.bones
    assert all(bone.custom_shape for bone in figure.pose.bones)
    assert all(len(bone.collections) == 1 for bone in bones)
    homes = {"root": "Root", "head": "Trunk", "clav.L": "Arm.L", "toes.R": "Leg.R"}
    assert {name: bones[name].collections[0].name for name in homes} == homes
    left, right = ({b.color.palette for b in bones if b.name.endswith(s)} for s in (".L", ".R"))
    assert len(left) == len(right) == 1
    assert len({*left, *right, bones["head"].color.palette, "DEFAULT"}) == 4


def test_a_ring_goes_round_its_part_at_any_proportions_unless_the_user_has_changed_it():
    figure = add_woman()
    figure.pose.bones["head"].custom_shape_scale_xyz = (2, 2, 2)
    api.set_proportions(figure, height=1.3, width=1.5)
    rest = Rig.of(figure).rest
    centre, axes, sizes = rest.ellipsoids().only(rest.roles.parts["lthigh"])
    ring = np.array([(1, 0, 0, 1), (0, 0, 1, 1), (-1, 0, 0, 1), (0, 0, -1, 1)])
    points = (ring @ shape_matrix(figure.pose.bones["thigh.L"]).T)[:, :3] @ TO_NUDES.T
    radii = np.linalg.norm((points - centre) @ axes / sizes, axis=1)
    assert radii.min() > 1.1 and radii.max() < 1.5
    on_floor = ring @ shape_matrix(figure.pose.bones["root"]).T
    assert on_floor[:, 2] == pytest.approx(0, abs=1e-6)
    assert figure.pose.bones["head"].custom_shape_scale_xyz[:] == (2, 2, 2)


def test_rigs_share_a_few_widgets_that_have_no_geometry_and_are_in_no_scene():
    add_woman()
    widgets = {each for each in bpy.data.objects if not each.users_scene}
    add_woman()
    api.import_file(EXAMPLES / "seal.n")
    assert {each for each in bpy.data.objects if not each.users_scene} == widgets
    assert {each.type for each in widgets} == {"EMPTY"}
