"""The sidebar shows, in the order of the work, only the panels that apply to the selection."""

import bpy
import pytest
from helpers.dancing import score

from nudes_addon import api
from nudes_addon.ui.panels import PANELS

pytestmark = pytest.mark.usefixtures("add_on")
nudes = bpy.ops.nudes
BALL = "figure ball 1 skin\nellips skin 100 100 100\nlinear 0 5 moveby ball world 100 0 0\nstop\n"


def shown(parent=""):
    """As Blender lays them out: each label, with those of its sub-panels in brackets."""
    labels = []
    for panel in PANELS:
        if getattr(panel, "bl_parent_id", "") == parent and panel.poll(bpy.context):
            inside = shown(panel.__name__)
            labels.append(f"{panel.bl_label} ({inside})" if inside else panel.bl_label)
    return ", ".join(labels)


OUTPUT = "Output (View and Music, Render)"
OUTPUT_WITH_FIGURES = "Output (View and Music, Collisions, Render)"
HUMAN_EDITS = "Commands (Whole Figure), Poses and Phrases, Motion"
HUMAN = f"Character (Body, Face), {OUTPUT_WITH_FIGURES}"


def test_an_empty_scene():
    assert shown() == f"Open, {OUTPUT}"


def test_a_figure_that_is_active_but_not_selected():
    nudes.add_figure(skin="STICK")
    bpy.context.object.select_set(False)
    assert shown() == f"Open, {OUTPUT_WITH_FIGURES}"


def test_a_new_figure_has_no_source_until_it_is_given_a_command():
    nudes.add_figure(skin="STICK")
    assert shown() == f"Open, Edit ({HUMAN_EDITS}), {HUMAN}"
    nudes.flex(part="llarm")
    assert shown() == f"Open (Source), Edit ({HUMAN_EDITS}), {HUMAN}"


def test_a_benesh_score_by_its_armature_or_its_skin(script):
    figure = api.import_file(script(score("", ""), "a.ben"), skin="STICK").armatures[0]
    expected = f"Open (Source), Edit (Benesh Stave (Travel and Phrasing), {HUMAN_EDITS}), {HUMAN}"
    assert shown() == expected
    figure.select_set(False)
    figure.children[0].select_set(True)
    bpy.context.view_layer.objects.active = figure.children[0]
    assert shown() == expected


def test_a_laban_score(script):
    api.import_file(script("laban 1\nbar 1\n1 right arm right high\n", "a.laban"), skin="STICK")
    assert shown() == f"Open (Source), Edit (Laban Staff, {HUMAN_EDITS}), {HUMAN}"


def test_a_ballet_exercise(script):
    api.import_file(script("rise\n", "a.ballet"), skin="STICK")
    assert shown() == f"Open (Source), Edit (Ballet Steps, {HUMAN_EDITS}), {HUMAN}"


def test_a_score_with_a_warning(script):
    api.import_file(script(score("", "rhand level 4 3"), "a.ben"), skin="STICK")
    assert f"{HUMAN_EDITS}, Warnings), Character" in shown()


def test_a_script_whose_figure_is_not_human(script):
    api.import_file(script(BALL))
    assert shown() == (
        "Open (Source), Edit (Commands (Whole Figure), Motion), "
        f"Character (Body, Retarget (Bone Map)), {OUTPUT_WITH_FIGURES}"
    )


def test_a_foreign_armature():
    bpy.ops.object.armature_add()
    assert shown() == f"Open, Character (Retarget (Bone Map)), {OUTPUT}"
    bpy.context.object.select_set(False)
    assert shown() == f"Open, {OUTPUT}"


def test_a_figure_with_a_foreign_armature():
    bpy.ops.object.armature_add()
    foreign = bpy.context.object
    nudes.add_figure(skin="STICK")
    foreign.select_set(True)
    assert "Character (Body, Face, Retarget (Bone Map))" in shown()


def test_a_mesh_has_a_face_only_with_arkits_shape_keys():
    bpy.ops.mesh.primitive_cube_add()
    assert shown() == f"Open, {OUTPUT}"
    for name in ("Basis", "jawOpen"):
        bpy.context.object.shape_key_add(name=name)
    assert shown() == f"Open, Character (Face), {OUTPUT}"
