import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import bone_point, go_to, vertices
from helpers.support import SHARED, needs_shared
from mathutils.bvhtree import BVHTree

from nudes_addon import api
from nudes_addon.blender.rig.skeletons import bones_of

WAIST = "lhand contact level -0.3 2\nrhand contact level 0.3 2"
HEAD = "lhand contact level -0.15 4.9"
HELD = 41  # the frame in the middle of the touch


def touching(tmp_path, signs, onto=None):
    (path := tmp_path / "touch.ben").write_text(
        "benesh 1\ntempo 60\nframe\nframe\n" + signs + "\nframe\nframe\n"
    )
    return api.import_file(path, onto=onto).armatures[0]


def stout(skin="ELLIPSOID"):
    figure = api.add_figure("man", skin=skin).armatures[0]
    api.set_proportions(figure, width=1.3, depth=1.3)
    api.set_segment(figure, "luarm", length=0.85, both_sides=True)
    return figure


def long_armed():
    figure = api.add_figure("woman", skin="SMOOTH").armatures[0]
    api.set_segment(figure, "luarm", length=1.35, both_sides=True)
    return figure


def cesium_man():
    bpy.ops.import_scene.gltf(filepath=str(SHARED / "mocap/CesiumMan.glb"))
    return next(each for each in bpy.data.objects if each.type == "ARMATURE")


def gap(armature, side):
    """Millimetres from the hand's skin to that of all but the arms; negative if it sinks in."""
    (skin,) = (o for o in bpy.data.objects if o.type == "MESH" and o.find_armature() == armature)
    bones, points = bones_of(armature), vertices(skin)

    def carried(role):
        top = armature.data.bones[bones[role]]
        names = {top.name, f"mid_{top.name}", *(bone.name for bone in top.children_recursive)}
        groups = {group.index for group in skin.vertex_groups if group.name in names}
        shares = [sum(g.weight for g in v.groups if g.group in groups) for v in skin.data.vertices]
        return np.array(shares) > 0.5

    arms = carried("luarm") | carried("ruarm")
    faces = [list(f.vertices)[::-1] for f in skin.data.polygons if not arms[list(f.vertices)].any()]
    tree, hand = BVHTree.FromPolygons(points.tolist(), faces), points[carried(side + "hand")]
    found = [(point, *tree.find_nearest(point)) for point in hand]
    return min(np.sign((p - np.array(q)) @ np.array(n)) * far for p, q, n, _, far in found)


@pytest.mark.parametrize("signs", [WAIST, HEAD])
@pytest.mark.parametrize(
    "character", [stout, long_armed, pytest.param(cesium_man, marks=needs_shared)]
)
def test_a_hand_still_touches(tmp_path, signs, character):
    target, source = character(), touching(tmp_path, signs)
    api.retarget(source, target)
    go_to(HELD)
    assert abs(gap(source, "l")) < 8
    assert abs(gap(target, "l")) < 8
    jerks = []
    for rig in (source, target):
        places = [go_to(f) or bone_point(rig, bones_of(rig)["lhand"]) for f in range(1, 80)]
        jerks.append(np.linalg.norm(np.diff(places, 2, axis=0), axis=1).max())
    assert jerks[1] < 2 * jerks[0] + 5


def test_a_hand_touches_two_places_in_turn(tmp_path):
    target, source = stout(), touching(tmp_path, f"{WAIST}\nframe\nframe\n{HEAD}")
    api.retarget(source, target)
    for frame in (HELD, HELD + 48):
        go_to(frame)
        assert abs(gap(source, "l")) < 8
        assert abs(gap(target, "l")) < 8


def test_the_arms_keep_their_directions_if_asked(tmp_path):
    target, source = stout(), touching(tmp_path, WAIST)
    api.retarget(source, target, touches=False)
    go_to(HELD)
    assert abs(gap(target, "l")) > 15


@needs_shared
@pytest.mark.parametrize("signs", [WAIST, HEAD])
def test_a_touch_lands_on_the_skin_of_a_character_that_dances_it(tmp_path, signs):
    character = cesium_man()
    touching(tmp_path, signs, onto=character)
    go_to(HELD)
    assert abs(gap(character, "l")) < 8


@needs_shared
def test_raised_hands_keep_out_of_a_large_head(tmp_path):
    character = cesium_man()
    touching(tmp_path, "position arms-fifth", onto=character)
    for frame in range(10, HELD, 6):
        go_to(frame)
        assert gap(character, "l") > -10
