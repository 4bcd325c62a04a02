import bmesh
import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import bone_point, census, fcurves, go_to, meshes, vertices
from helpers.support import EXAMPLES, REAL, index, needs_shared, posed
from mathutils.bvhtree import BVHTree

from nudes_addon import api
from nudes_addon.api.arguments import SKINS

BUILT_IN = ["woman", "man", "frog", "horse"]
HUMANS = ["woman", "man"]


def add(figure="woman", skin="SMOOTH", **options):
    (rig,) = api.add_figure(figure, skin=skin, **options).armatures
    return rig


def skin_of(rig):
    return next(child for child in rig.children if child.type == "MESH")


def islands(mesh):
    links = np.array([edge.vertices for edge in mesh.edges]).T
    labels = np.arange(len(mesh.vertices))
    while True:
        before = labels.copy()
        np.minimum.at(labels, links.ravel(), labels[links[::-1].ravel()])
        labels = labels[labels]
        if (labels == before).all():
            return labels


def surface_points(rig):
    """Of all that Blender draws for the figure."""
    bpy.context.view_layer.update()
    basis = [c for c in rig.children if c.type == "MESH" or c.parent_type == "OBJECT"]
    return np.vstack([vertices(each) for each in basis])


@pytest.mark.parametrize("figure", BUILT_IN)
def test_a_smooth_skin_is_one_closed_surface_with_no_webs(figure):
    mesh = skin_of(add(figure)).data
    assert len(set(islands(mesh))) == 1
    solid = bmesh.new()
    solid.from_mesh(mesh)
    assert all(edge.is_manifold and edge.is_contiguous for edge in solid.edges)
    assert solid.calc_volume(signed=True) > 0
    solid.free()
    # A limb that joined the body twice would make a handle, and lower this count.
    assert len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons) == 2
    for vertex in mesh.vertices:
        assert sum(group.weight for group in vertex.groups) == pytest.approx(1)
        assert len(vertex.groups) <= 4


@pytest.mark.parametrize("figure", [*HUMANS, "frog"])
def test_there_is_air_between_the_thighs_and_under_the_arms(figure):
    rig = add(figure)
    tree = BVHTree.FromObject(skin_of(rig), bpy.context.evaluated_depsgraph_get())
    bones = rig.data.bones

    def crossings(start, end):
        count, along = 0, (end - start).normalized()
        while (hit := tree.ray_cast(start, along, (end - start).length)[0]) is not None:
            count, start = count + 1, hit + 1e-4 * along
        return count

    def down(name, share):
        return bones[name].head_local.lerp(bones[name].tail_local, share)

    for share in (0.4, 0.6, 0.9):
        assert crossings(down("thigh.L", share), down("thigh.R", share)) == 2
    for share in (0.55, 0.9):
        assert crossings(down("uarm.L", share), down("uarm.R", share)) == 4


def girths(script, figure, action, bone, places):
    """At these distances down a bone: the length round the limb after the action, over before."""
    (rig,) = api.import_file(script(posed(figure, *action)), skin="SMOOTH").armatures
    rig.data.pose_position = "REST"
    go_to(2)
    before, head, tail = (
        vertices(skin_of(rig)),
        bone_point(rig, bone),
        bone_point(rig, bone, "tail"),
    )
    rig.data.pose_position = "POSE"
    go_to(2)
    after, axis = vertices(skin_of(rig)), (tail - head) / np.linalg.norm(tail - head)
    along = (before - head) @ axis
    near = np.linalg.norm(before - head - along[:, None] * axis, axis=1) < 80

    def girth(ring):
        """Pi times its mean width, in its own plane."""
        plane = np.linalg.svd(ring - ring.mean(axis=0), full_matrices=False)[2][:2]
        angles = np.linspace(0, np.pi, 36, endpoint=False)
        return np.ptp(ring @ plane.T @ [np.cos(angles), np.sin(angles)], axis=0).mean()

    rings = (near & (np.abs(along - place) < 6) for place in places)
    return [girth(after[ring]) / girth(before[ring]) for ring in rings]


@pytest.mark.parametrize("figure", [*HUMANS, "frog"])
@pytest.mark.parametrize(
    ("action", "bone"), [("flex lleg lknee 140", "leg.L"), ("flex llarm lelbow 140", "larm.L")]
)
def test_a_bent_joint_keeps_its_girth(script, figure, action, bone):
    assert min(girths(script, figure, [action], bone, range(-60, 61, 10))) > 0.8


@pytest.mark.parametrize("figure", HUMANS)
@pytest.mark.parametrize("action", ["rotate llarm lelbow 90", "rotate lhand lwrist -90"])
def test_a_twisted_forearm_does_not_pinch(script, figure, action):
    assert min(girths(script, figure, [action], "larm.L", range(-40, 270, 10))) > 0.88


def test_a_smooth_skin_keeps_the_colours_and_the_size():
    rig = add()
    skin = skin_of(rig)
    tree = BVHTree.FromObject(skin, bpy.context.evaluated_depsgraph_get())

    def colour(x, z):
        face = skin.data.polygons[tree.ray_cast((x, -1, z), (0, 1, 0))[2]]
        linear = np.array(skin.material_slots[face.material_index].material.diffuse_color[:3])
        return 255 * (1.055 * linear ** (1 / 2.4) - 0.055)

    assert colour(0, 1.1) == pytest.approx([122, 32, 74], abs=1)
    assert colour(0.1, 0.6) == pytest.approx([240, 202, 192], abs=1)
    assert colour(0.029, 1.58) == pytest.approx([50, 36, 30], abs=1)  # an eye
    heights = vertices(skin)[:, 1]
    assert (heights.min(), heights.max()) == pytest.approx((0, 1680), abs=4)


@pytest.mark.parametrize("kind", ["glb", "fbx"])
def test_a_smooth_skin_exports_with_its_weights(script, tmp_path, kind):
    lines = ("flex lleg lknee 140", "abduct ruarm rshldr 120", "rotate llarm lelbow 90")
    api.import_file(script(posed("man", *lines)), skin="SMOOTH", fit_scene=True)
    go_to(2)
    wanted = vertices(meshes()[0])
    path = str(tmp_path / f"man.{kind}")
    if kind == "glb":
        bpy.ops.export_scene.gltf(filepath=path)
    else:
        bpy.ops.export_scene.fbx(
            filepath=path, bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False
        )
    bpy.ops.wm.read_homefile(use_empty=True)
    if kind == "glb":
        bpy.ops.import_scene.gltf(filepath=path)
    else:
        bpy.ops.import_scene.fbx(filepath=path)
    go_to(meshes()[0].find_armature().animation_data.action.frame_range[1])
    found = vertices(meshes()[0])
    assert max(np.linalg.norm(found - point, axis=1).min() for point in wanted[::40]) < 1


@pytest.mark.parametrize("figure", HUMANS)
def test_a_human_is_about_300_spheres(figure):
    mesh = skin_of(add(figure, "SPHERES")).data
    labels, points = islands(mesh), np.array([vertex.co for vertex in mesh.vertices])
    assert 270 <= len(set(labels)) <= 330
    for label in set(labels):
        ball = points[labels == label]
        assert np.ptp(np.linalg.norm(ball - ball.mean(axis=0), axis=1)) < 1e-5


def test_switching_skins_leaves_the_animation_and_no_litter():
    rig = api.import_file(EXAMPLES / "walk.n").armatures[0]
    action, before = rig.animation_data.action, census()

    def keys():
        return [(c.data_path, [k.co[:] for k in c.keyframe_points]) for c in fcurves(action)]

    go_to(30)
    written, box = keys(), np.percentile(surface_points(rig), [0, 100], axis=0)
    for skin in [*SKINS, "SMOOTH", "METABALL", "ELLIPSOID"]:
        api.set_skin(rig, skin)
        assert np.percentile(surface_points(rig), [0, 100], axis=0) == pytest.approx(box, abs=60)
    assert (rig.animation_data.action, keys()) == (action, written)
    assert {k: len(v) for k, v in census().items()} == {k: len(v) for k, v in before.items()}


def families():
    """The rigs of the metaballs that Blender melts together, for each such set."""
    found = {}
    for each in bpy.data.objects:
        if each.type == "META":
            found.setdefault(each.name.rsplit(".", 1)[0], set()).add(each.parent)
    return list(found.values())


def test_two_metaball_figures_never_melt_together(add_on):
    first, second = add(skin="METABALL"), add(skin="METABALL", location=(0.2, 0, 0))
    for each in second.children:
        each.select_set(True)
    bpy.ops.object.duplicate()
    third = bpy.context.object
    third.location.x = 0.4
    bpy.context.view_layer.update()
    assert sorted(map(len, families())) == [1, 1, 1]
    widths = [np.ptp(surface_points(rig)[:, 0]) for rig in (first, second, third)]
    assert widths == pytest.approx([widths[0]] * 3, abs=15)


def test_sculpted_metaballs_reach_the_smooth_skin_and_come_back():
    rig = add(skin="METABALL")
    rig.pose.bones["chest"].rotation_quaternion = (0.97, 0.24, 0, 0)
    head = next(child for child in rig.children if child.parent_bone == "head")
    horn = head.data.elements.new(type="CAPSULE")
    horn.co, horn.radius, horn.size_x = (0.1, 0, 0.1), 0.08, 0.1
    sculpted = surface_points(rig)
    for skin in ("SMOOTH", "STICK", "METABALL"):
        api.set_skin(rig, skin)
        if skin != "STICK":
            tip = sculpted[sculpted[:, 1] > 1550][:, 0].min()
            found = surface_points(rig)
            assert found[found[:, 1] > 1550][:, 0].min() == pytest.approx(tip, abs=6)
            assert tip < -220


def test_figures_of_one_shape_each_have_a_mesh_of_their_own():
    first, second, third = add(), add(), add()
    plain = vertices(skin_of(second))
    skin_of(third).data.vertices[0].co.z += 1
    api.set_build(first, 0, frame=1)
    api.set_build(first, 1, frame=11)
    go_to(11)
    assert (vertices(skin_of(add())) == plain).all()
    assert (vertices(skin_of(second)) == plain).all()


@pytest.mark.parametrize("skin", ["SMOOTH", "METABALL", "ELLIPSOID", "SPHERES"])
def test_a_keyed_build_morphs_the_skin_without_the_add_on(tmp_path, skin):
    rig = add("man", skin)
    for frame, build in ((1, -1), (11, 0), (21, 1)):
        api.set_build(rig, build, frame=frame)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "man.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "man.blend"), use_scripts=False)
    depths = []
    for frame in (1, 11, 21):
        go_to(frame)
        points = surface_points(bpy.data.objects["man"])
        depths.append(np.ptp(points[np.abs(points[:, 1] - 1130) < 30, 2]))
        assert (points[:, 1].min(), points[:, 1].max()) == pytest.approx((0, 1800), abs=15)
    assert depths[0] < 0.87 * depths[1] and depths[2] > 1.13 * depths[1]


@needs_shared
@pytest.mark.parametrize("skin", [skin for skin in SKINS if skin != "ELLIPSOID"])
@pytest.mark.parametrize(
    "name", [n for n in ("Gaina", "metab", "plane", "room", "gen07") if n in index()]
)
def test_every_skin_follows_real_scripts(name, skin):
    motion = api.read_motion(REAL / f"{name}.n")
    imported = api.import_file(motion, skin=skin)
    for sample in (0, -1):
        go_to(motion.frames[sample])
        points = np.vstack([surface_points(rig) for rig in imported.armatures])
        reach = np.linalg.norm(
            motion.orientations[sample] * motion.semi_axes[sample, :, None], axis=2
        )
        low, high = (motion.centres[sample] - reach).min(0), (motion.centres[sample] + reach).max(0)
        slack = (0.25 if skin == "STICK" else 0.08) * (high - low).max()
        assert np.abs([points.min(axis=0) - low, points.max(axis=0) - high]).max() < slack


@pytest.mark.parametrize("skin", SKINS)
def test_every_skin_grows_and_comes_apart(script, skin):
    text = """
    figure pair 2 big small
    ellipsoid big 100 100 100
    ellipsoid small 50 50 50
    joint j big 120 0 0 small 0 0 0
    repeat 0 1 moveto pair big 0 0 0
    repeat 1 2 detach small j away
    linear 1 11 moveby away world 880 0 0
    repeat 11 12 groell small 3 3 3
    """
    (rig,) = api.import_file(script(text), skin=skin).armatures
    go_to(12)
    x = surface_points(rig)[:, 0]
    assert not ((x > 200) & (x < 800)).any()
    assert (x > 800).any() and (x < 200).any()
    if skin != "STICK":
        assert (x[x > 500].min(), x.max()) == pytest.approx((850, 1150), abs=15)
