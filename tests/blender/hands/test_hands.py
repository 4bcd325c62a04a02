"""Fingers: their skin, their limits and their shapes, as Blender evaluates them."""

import bmesh
import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import TO_NUDES, bone_point, census, fcurves, go_to, vertices
from helpers.blender.exported import import_from_frame_1
from helpers.blender.handling import DIGITS, carriers, skin_of
from helpers.support import EXAMPLES, posed

from nudes_addon import api

pytestmark = pytest.mark.usefixtures("add_on")
FINGERS = DIGITS[1:]


def shaped(script, shape, figure="woman", skin="SMOOTH"):
    """Relaxed in frame 1, and with both hands in that shape in frame 10."""
    text = posed(figure) + f"linear 1 10 shape lhand {shape}\nlinear 1 10 shape rhand {shape}\n"
    rig = api.import_file(script(text), skin=skin, hands=True).armatures[0]
    go_to(10)
    return rig


def tip(rig, digit, side="R"):
    return bone_point(rig, f"{digit}3.{side}", "tail")


def straightness(rig, digit, side="R"):
    """From root to tip, as a share of the digit's length."""
    whole = 1000 * sum(rig.data.bones[f"{digit}{n}.{side}"].length for n in (1, 2, 3))
    return np.linalg.norm(tip(rig, digit, side) - bone_point(rig, f"{digit}1.{side}")) / whole


def test_a_figure_has_no_fingers_until_it_is_given_them_and_loses_them_cleanly():
    rig = api.add_figure().armatures[0]
    before = set(rig.data.bones.keys()), len(rig.children[0].data.vertices), census()
    assert bpy.ops.nudes.set_features(hands=True) == {"FINISHED"}
    links = {f"{d}{n}.{side}" for d in DIGITS for n in (1, 2, 3) for side in "LR"}
    assert links <= set(rig.data.bones.keys()) - before[0]
    api.set_features(rig, hands=False)
    assert (set(rig.data.bones.keys()), len(rig.children[0].data.vertices), census()) == before


@pytest.mark.parametrize("figure", ["woman", "man"])
def test_the_smooth_hand_is_one_closed_surface_with_the_arm_and_its_fingers_are_apart(figure):
    skin = skin_of(api.add_figure(figure, hands=True).armatures[0])
    names, mesh = carriers(skin), bmesh.new()
    mesh.from_mesh(skin.data)
    assert all(edge.is_manifold for edge in mesh.edges)
    mesh.verts.ensure_lookup_table()
    reached, edge = set(), {int(np.flatnonzero(names == "uarm.L")[0])}
    while edge:
        reached |= edge
        edge = {v.index for n in edge for e in mesh.verts[n].link_edges for v in e.verts} - reached
    assert {f"{d}3.{s}" for d in DIGITS for s in "LR"} <= set(names[list(reached)])
    for one, other in (names[[v.index for v in each.verts]] for each in mesh.edges):
        if one[:-3] in FINGERS and one[-3] != "1":
            assert other[:-3] == one[:-3]


@pytest.mark.parametrize("skin", ["SMOOTH", "ELLIPSOID"])
def test_each_named_shape_is_what_its_name_says(script, skin):
    def straight(shape):
        bpy.ops.wm.read_homefile(use_empty=True)
        rig = shaped(script, shape, skin=skin)
        middle = bone_point(rig, "pelvis") * (1, 0, 0)
        for digit in DIGITS:
            assert tip(rig, digit, "L") - middle == pytest.approx(
                (tip(rig, digit) - middle) * (-1, 1, 1), abs=0.5
            )
        return rig, np.array([straightness(rig, digit) for digit in FINGERS])

    assert straight("flat")[1].min() > 0.999
    assert straight("fist")[1].max() < 0.55
    pointing = straight("point")[1]
    assert pointing[0] > 0.99
    assert pointing[1:].max() < 0.55
    rig = straight("pinch")[0]
    points, names = vertices(skin_of(rig)), carriers(skin_of(rig))
    pads = points[names == "thumb3.R"][:, None] - points[names == "index3.R"]
    assert np.linalg.norm(pads, axis=2).min() < 2.5


def test_a_ballet_hand_drops_the_middle_finger_toward_the_thumb(script):
    rig = shaped(script, "ballet")
    palm = np.array(rig.pose.bones["index1.R"].z_axis)
    depths = [np.array(rig.pose.bones[f"{digit}3.R"].tail) @ palm for digit in FINGERS]
    assert np.argmax(depths) == 1
    assert min(straightness(rig, digit) for digit in FINGERS) > 0.9


def way_round(points, triangles, heights):
    """The length of the line in the skin on which these heights of its vertices are nought."""
    ends = np.roll(triangles, 1, axis=1)
    is_cut = heights[triangles] * heights[ends] < 0
    starts, ends = triangles[is_cut], ends[is_cut]
    shares = heights[starts] / (heights[starts] - heights[ends])
    cuts = points[starts] + shares[:, None] * (points[ends] - points[starts])
    return np.linalg.norm(cuts[::2] - cuts[1::2], axis=1).sum()


@pytest.mark.parametrize("figure", ["woman", "man"])
def test_a_fist_keeps_the_girth_of_every_finger(script, figure):
    rig = shaped(script, "fist", figure)
    skin = skin_of(rig)
    bent, names = vertices(skin), carriers(skin)
    go_to(1)
    eased = vertices(skin)
    skin.data.calc_loop_triangles()
    triangles = np.array([each.vertices for each in skin.data.loop_triangles])
    for digit in DIGITS:
        bones = [f"{digit}{n}.R" for n in (1, 2, 3)]
        line = np.array([*(bone_point(rig, b) for b in bones), tip(rig, digit)])
        own = triangles[np.isin(names, bones)[triangles].all(axis=1)]
        # From where it leaves the palm to its tip, the joints too.
        for link, share in zip(
            *np.divmod(np.arange(0.76 + (digit == "thumb"), 3, 0.125), 1), strict=True
        ):
            start, run = line[int(link)], np.diff(line, axis=0)[int(link)]
            heights = (eased - start - share * run) @ run
            before, after = (way_round(points, own, heights) for points in (eased, bent))
            assert before > 30
            assert after >= 0.85 * before, (digit, link, share)


def test_a_bent_joint_creases_inside_and_swells_beside(script):
    rig = shaped(script, "flat")
    skin = skin_of(rig)
    flat, joint = vertices(skin), bone_point(rig, "middle2.R")
    across, along, inward = (
        TO_NUDES / 1000 @ getattr(rig.pose.bones["middle2.R"], axis)
        for axis in ("x_axis", "y_axis", "z_axis")
    )
    own = np.char.startswith(carriers(skin), "middle") & (np.abs((flat - joint) @ along) < 2.5)
    own &= np.linalg.norm(flat - joint, axis=1) < 12
    inside = np.flatnonzero(own)[((flat - joint) @ inward)[own].argmax()]
    rig.animation_data_clear()
    rig.pose.bones["middle2.R"].rotation_euler.x += np.radians(90)
    bent = vertices(skin)
    # Two stiff links would meet at 1.41 times the radius.
    assert np.linalg.norm(bent[inside] - joint) < np.linalg.norm(flat[inside] - joint)
    assert np.ptp(bent[own] @ across) > 1.03 * np.ptp(flat[own] @ across)


def test_a_finger_cannot_be_bent_back_or_twisted_past_its_limits(script):
    rig = shaped(script, "flat")
    rig.animation_data_clear()
    rig.pose.bones["index2.R"].rotation_euler = np.radians((-80, 40, 40))
    bpy.context.view_layer.update()
    first, second = (rig.pose.bones[f"index{n}.R"].matrix.to_quaternion() for n in (1, 2))
    assert np.degrees(first.rotation_difference(second).angle) < 5


def test_labanotations_hand_signs_move_the_fingers():
    bpy.context.scene.render.fps = 20
    path = EXAMPLES / "greeting.laban"
    rig = api.import_file(path, skin="ELLIPSOID", hands=True).armatures[0]
    found = []
    for beat in (3, 7, 9, 10):  # spread, point, flat, and four sixths of a fist
        go_to(1 + 15 * beat)
        found.append([straightness(rig, digit) for digit in ("index", "ring")])
    assert (np.array(found) > 0.99).tolist() == [[1, 1], [1, 0], [1, 1], [0, 0]]
    assert straightness(rig, "index", "L") == pytest.approx(0.97, abs=0.02)


def test_the_sidebars_shape_stays_through_changes_of_skin_and_size():
    rig = api.add_figure(skin="ELLIPSOID", hands=True).armatures[0]
    assert bpy.ops.nudes.hand_shape(shape="FIST", side="LEFT") == {"FINISHED"}
    small = rig.data.bones["index1.L"].length
    api.set_skin(rig, "METABALL")
    api.set_proportions(rig, height=1.2, width=1.2, depth=1.2)
    go_to(60)
    assert straightness(rig, "index", "L") < 0.55 < straightness(rig, "index", "R")
    assert rig.data.bones["index1.L"].length == pytest.approx(1.2 * small, rel=0.01)


def test_a_finger_that_was_keyed_by_hand_is_left_alone_when_the_rest_are_keyed_again(script):
    rig = shaped(script, "fist", skin="ELLIPSOID")
    curve = next(c for c in fcurves(rig.animation_data.action) if "index2.R" in c.data_path)
    curve.keyframe_points[-1].co.y = 0.1
    api.command(rig, "linear 10 20 shape rhand flat")
    go_to(30)
    assert rig.pose.bones["index2.R"].rotation_euler.x == pytest.approx(0.1)
    assert straightness(rig, "ring") > 0.999


@pytest.mark.parametrize("skin", ["SMOOTH", "ELLIPSOID"])
def test_a_fist_comes_back_from_gltf(script, tmp_path, skin):
    bpy.context.scene.render.fps = 20
    rig = shaped(script, "fist", skin=skin)
    own = skin_of(rig)
    fingers = vertices(own)[np.char.startswith(carriers(own), "index")]
    api.convert(tmp_path / "test.n", tmp_path / "out.glb", skin=skin, hands=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 20
    import_from_frame_1(tmp_path / "out.glb")
    go_to(10)
    back = vertices(skin_of(next(each for each in bpy.data.objects if each.type == "ARMATURE")))
    assert max(np.linalg.norm(back - point, axis=1).min() for point in fingers[::5]) < 1


def test_fingers_do_not_mislead_the_bone_map(script, tmp_path):
    source = script(posed("woman", "flex ?larm ?elbow 70", "shape ?hand fist"))
    plain, fingered = tmp_path / "plain.glb", tmp_path / "fingered.glb"
    api.convert(source, plain)
    api.convert(source, fingered, hands=True)
    first, second = (api.read_motion(path).centres for path in (plain, fingered))
    assert np.abs(first - second).max() < 25
