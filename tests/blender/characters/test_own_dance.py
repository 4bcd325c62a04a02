"""A score that is danced on the user's own character, judged on what Blender evaluates."""

import shutil

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import go_to, vertices
from helpers.blender.skeletons import UNREAL, VRM, bare_skeleton
from helpers.support import EXAMPLES, SHARED, needs_shared
from PIL import Image

from nudes_addon import api
from nudes_addon.blender.characters import characters
from nudes_addon.blender.context import editing
from nudes_addon.blender.rig.skeletons import bones_of
from nudes_addon.cli import main

CESIUM = SHARED / "mocap/CesiumMan.glb"
MANNEQUIN = SHARED / "characters/mannequin.glb"  # It rests at a slant, and off the ground.
STEP_AND_POINT = SHARED / "cases/scores/step-and-point.ben"
BEARING = (("r", 19, 28), ("l", 49, 59))  # In that score, the frames in which each foot is flat.
TENDU = "Start: first\ntendu side, plié, arms fifth, hold"


def load(path):
    return characters.load(path, bpy.context.scene)


def lowest(armature):
    """In millimetres."""
    skins = [each for each in bpy.data.objects if each.find_armature() == armature]
    return min(vertices(skin)[:, 1].min() for skin in skins)


def joint(armature, role):
    return np.array(armature.matrix_world @ armature.pose.bones[bones_of(armature)[role]].head)


def drift(armature, side, first, last):
    places = []
    for frame in range(first, last + 1):
        go_to(frame)
        places.append(joint(armature, f"{side}foot"))
    return np.linalg.norm(np.ptp(places, axis=0))


def written(tmp_path, text, name="dance.ballet"):
    (path := tmp_path / name).write_text(text, "utf-8")
    return path


def dance_on(character):
    api.import_file(STEP_AND_POINT, onto=character)


def retarget_to(character):
    api.retarget(api.import_file(STEP_AND_POINT).armatures[0], character)


@needs_shared
@pytest.mark.parametrize("move", [dance_on, retarget_to])
@pytest.mark.parametrize("file", [CESIUM, MANNEQUIN], ids=lambda path: path.stem)
def test_the_bearing_sole_is_on_the_floor_and_stays(file, move):
    move(character := load(file))
    for frame in range(1, 60, 2):
        go_to(frame)
        assert abs(lowest(character)) < 5
    assert max(drift(character, *span) for span in BEARING) < 0.01


@needs_shared
@pytest.mark.parametrize("move", [dance_on, retarget_to])
@pytest.mark.parametrize("scale", [0.6, 1.4])
def test_a_planted_foot_stays_on_legs_of_any_length(scale, move):
    move(character := bare_skeleton(UNREAL, 3, legs=scale))
    assert max(drift(character, *span) for span in BEARING) < 0.01


def test_a_character_has_the_source_and_no_second_figure(tmp_path):
    character, path = bare_skeleton(VRM, 2), written(tmp_path, TENDU)
    imported = api.import_file(path, onto=character)
    assert imported.armatures == [each for each in bpy.data.objects if each.type == "ARMATURE"]
    go_to(imported.frames[1])
    assert joint(character, "lhand")[2] > joint(character, "head")[2]
    collar = character.pose.bones["J_Bip_L_Shoulder"]
    assert collar.matrix_basis.to_quaternion().angle > np.radians(5)

    written(tmp_path, TENDU.replace("arms fifth", "bras bas"))
    api.reload(character)
    go_to(imported.frames[1])
    assert joint(character, "lhand")[2] < joint(character, "llarm")[2] < joint(character, "head")[2]
    api.save_source(character, tmp_path / "saved.ballet")
    assert not list(tmp_path.glob("*.n"))


def test_a_character_walks_and_reaches(tmp_path):
    character = bare_skeleton(UNREAL, 3)
    api.import_file(written(tmp_path, "Start: parallel\nhold"), onto=character)
    go_to(api.walk(character, 2, frame=30).frames[1])
    assert joint(character, "pelvis")[1] == pytest.approx(-2, abs=0.1)
    target = np.array([-0.2, -2.4, 1.2])
    go_to(api.reach(character, "rhand", tuple(target), frame=200).frames[1])
    assert np.linalg.norm(joint(character, "rhand") - target) < 0.2  # That is the wrist.


def test_a_bad_score_leaves_the_character_as_it_was(tmp_path):
    character = bare_skeleton(UNREAL, 1)
    names = set(character.data.bones.keys())
    with pytest.raises(api.NudesError, match=r"dance\.ballet:1"):
        api.import_file(written(tmp_path, "zzyzx"), onto=character)
    assert set(character.data.bones.keys()) == names
    assert not character.data.keys()


@needs_shared
def test_fingers_close_toward_the_wrist(tmp_path):
    character = load(MANNEQUIN)
    api.import_file(written(tmp_path, "hold for 4 counts"), onto=character)
    api.command(character, "linear 10 20 shape lhand fist")
    spans = []
    for frame in (5, 30):
        go_to(frame)
        tip = next(
            b for b in character.pose.bones if b.name.startswith("middle_03") and "l" in b.name[-2:]
        )
        spans.append(
            np.linalg.norm(np.array(character.matrix_world @ tip.head) - joint(character, "lhand"))
        )
    assert spans[1] < 0.8 * spans[0]


@needs_shared
@pytest.mark.parametrize("notation", ["ben", "laban", "ballet"])
def test_a_score_that_names_a_character_is_printed(tmp_path, notation):
    shutil.copy(CESIUM, tmp_path / "hero.glb")
    source = written(tmp_path, f"Hero's tendu\nfigure hero.glb\n{TENDU}")
    if notation != "ballet":
        api.convert(source, source := tmp_path / f"score.{notation}")
    api.convert(source, tmp_path / "page.svg", draw_figure=True)
    assert "s tendu" in (tmp_path / "page.svg").read_text()


@needs_shared
def test_each_dancer_can_be_a_character(tmp_path):
    shutil.copy(CESIUM, tmp_path / "hero.glb")
    part = "bar\n1 both arms side middle\n"
    text = f"laban 1\ndancer A\nat 0 0\n{part}dancer B\nfigure hero.glb\nat 2 0\n{part}"
    path = written(tmp_path, text, "pair.laban")
    first, second = api.import_file(path).armatures
    assert "Node_2" in second.data.bones and "Node_2" not in first.data.bones
    api.reload(second)
    go_to(1)
    assert np.linalg.norm(joint(first, "pelvis") - joint(second, "pelvis")) == pytest.approx(
        2, abs=0.1
    )

    out = tmp_path / "out.blend"
    assert main(["convert", str(path), str(out), *["--onto", str(CESIUM)] * 2]) == 0
    with bpy.data.libraries.load(str(out)) as (held, _):
        assert len(held.armatures) == 2
    with pytest.raises(api.NudesError, match="3 characters for 2 dancers"):
        api.convert(path, out, onto=[CESIUM] * 3)


@needs_shared
def test_a_character_outside_the_folder_must_be_allowed(tmp_path):
    path = written(tmp_path, f"figure {CESIUM}\nplié")
    with pytest.raises(api.NudesError, match="--allow"):
        api.import_file(path)


@needs_shared
def test_a_character_is_rendered(tmp_path):
    path, pictures = written(tmp_path, TENDU), []
    for number, onto in enumerate(([], ["--onto", str(CESIUM)])):
        out = tmp_path / f"{number}.png"
        assert main(["render", str(path), str(out), "--frame", "1", "--size", "96x96", *onto]) == 0
        pictures.append(np.asarray(Image.open(out).convert("RGB"), dtype=int))
    # This character has green stripes, and the woman has nothing green.
    greens = [(each[..., 1] > each[..., 0] + 15).sum() for each in pictures]
    assert greens[0] == 0 and greens[1] > 20
    assert (pictures[1] < 240).any(axis=2).sum() > 200


@needs_shared
def test_a_script_goes_on_a_character(tmp_path):
    character = load(CESIUM)
    imported = api.import_file(EXAMPLES / "walk.n", onto=character)
    places = []
    for frame in np.linspace(*imported.frames, 12).round():
        go_to(frame)
        places.append(joint(character, "pelvis"))
        assert abs(lowest(character)) < 10
    assert np.linalg.norm(places[-1] - places[0]) > 1


def test_a_selected_character_takes_a_score_and_has_the_sidebar(add_on, tmp_path):
    character = bare_skeleton(UNREAL, 3)
    character.select_set(True)
    bpy.context.view_layer.objects.active = character
    path = written(tmp_path, "benesh 1\nframe\nframe\nposition arms-second\n", "arms.ben")
    assert bpy.ops.import_scene.benesh(filepath=str(path), onto_selected=True) == {"FINISHED"}
    assert bpy.context.selected_objects == [character]
    for name in ("reload", "walk", "reach", "hand_shape"):
        assert getattr(bpy.ops.nudes, name).poll(), name


def test_a_retargeted_character_follows_a_reload(tmp_path):
    character, path = bare_skeleton(UNREAL, 3), written(tmp_path, TENDU)
    imported = api.import_file(path)
    api.retarget(imported.armatures[0], character)
    actions = []
    for arms, is_raised in (("bras bas", False), ("arms fifth", True), ("bras bas", False)):
        written(tmp_path, TENDU.replace("arms fifth", arms))
        api.reload(imported.armatures[0])
        go_to(imported.frames[1])
        assert (joint(character, "lhand")[2] > joint(character, "head")[2]) == is_raised
        actions.append(len(bpy.data.actions))
    assert len(set(actions)) == 1


def test_a_twist_bone_takes_a_share_of_the_forearm_s_twist(tmp_path):
    character = bare_skeleton(UNREAL, 3)
    with editing([character]):
        forearm = character.data.edit_bones["lowerarm_l"]
        twist = character.data.edit_bones.new("lowerarm_twist_01_l")
        twist.head, twist.tail = forearm.head.lerp(forearm.tail, 0.6), forearm.tail
        twist.parent = forearm
    api.import_file(written(tmp_path, "hold for 4 counts"), onto=character)
    api.command(character, "linear 10 20 rotate llarm lelbow 60")
    turns = []
    for frame in (5, 30):
        go_to(frame)
        turns.append(character.pose.bones["lowerarm_twist_01_l"].matrix_basis.to_quaternion())
    # It lies six tenths of the way along, so it is turned back by the other four.
    assert np.degrees(turns[0].rotation_difference(turns[1]).angle) == pytest.approx(24, abs=2)


@needs_shared
def test_a_sole_with_no_toe_bones_meets_the_floor():
    character = load(CESIUM)
    for skin in (each for each in bpy.data.objects if each.find_armature() == character):
        for toes, foot in (("Node_10", "Node_9"), ("Node_6", "Node_5")):
            old, new = skin.vertex_groups[toes], skin.vertex_groups[foot]
            for vertex in skin.data.vertices:
                for weight in [each.weight for each in vertex.groups if each.group == old.index]:
                    new.add([vertex.index], weight, "ADD")
            skin.vertex_groups.remove(old)
    with editing([character]):
        for toes in ("Node_10", "Node_6"):
            character.data.edit_bones.remove(character.data.edit_bones[toes])
    dance_on(character)
    for frame in range(1, 60, 2):
        go_to(frame)
        assert abs(lowest(character)) < 5


@needs_shared
def test_a_character_grasps_and_lets_go_with_its_own_fingers(tmp_path):
    character = load(MANNEQUIN)
    api.import_file(written(tmp_path, "Start: parallel\nhold"), onto=character)
    names, meshes = character.data.bones.keys(), [each.data for each in character.children]
    go_to(1)
    bpy.ops.mesh.primitive_uv_sphere_add(
        radius=0.03, location=np.add(joint(character, "chest"), (-0.2, -0.4, 0))
    )
    ball, finger = bpy.context.object, character.pose.bones["middle_02.r"]
    relaxed = finger.matrix_basis.to_quaternion()
    go_to(api.grasp(character, ball, hand="right", frame=30).frames[1])
    assert np.linalg.norm(ball.matrix_world.translation[:] - joint(character, "rhand")) < 0.18
    assert relaxed.rotation_difference(finger.matrix_basis.to_quaternion()).angle > np.radians(5)
    go_to(api.release(character, frame=90).frames[1])
    assert relaxed.rotation_difference(finger.matrix_basis.to_quaternion()).angle < np.radians(1)
    assert character.data.bones.keys() == names
    assert [each.data for each in character.children] == meshes


def test_a_character_stays_when_the_score_names_another_figure(tmp_path):
    character, path = bare_skeleton(UNREAL, 3), written(tmp_path, TENDU)
    api.import_file(path, onto=character)
    names = character.data.bones.keys()
    written(tmp_path, f"figure man\n{TENDU}")
    api.reload(character)
    assert character.data.bones.keys() == names and not character.children
    written(tmp_path, f"figure hero.glb\n{TENDU}")
    with pytest.raises(api.NudesError, match="import the score anew"):
        api.reload(character)


@needs_shared
def test_a_dancer_who_joins_a_character_stands_upright_beside_it(tmp_path):
    character, part = load(CESIUM), "bar\n1 both arms side middle\n"
    solo = f"laban 1\ndancer A\nat 0 0\n{part}"
    api.import_file(written(tmp_path, solo, "pair.laban"), onto=character)
    written(tmp_path, f"{solo}dancer B\nat 2 0\n{part}", "pair.laban")
    api.reload(character)
    go_to(1)
    apart = joint(bpy.data.objects["B"], "head") - joint(character, "lfoot")
    assert np.linalg.norm(apart[:2]) == pytest.approx(2, abs=0.15)
    assert apart[2] == pytest.approx(1.4, abs=0.15)
