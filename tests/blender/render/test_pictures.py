"""Materials, the camera and `nudes render`, judged by pixels."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import census, go_to, picture
from helpers.support import turn
from PIL import Image
from pytest import approx

from nudes_addon import api
from nudes_addon.blender.skins.materials import materials
from nudes_addon.cli import main

BALL = "figure f 1 ball\nellipsoid ball 200 200 200\nrepeat 0 1 moveto f ball 500 500 500\n"


@pytest.fixture
def render(script, tmp_path):
    def run(text, frame=1):
        path = tmp_path / "d\u00e9 \u821e" / "out.png"
        assert (
            main(
                ["render", str(script(text)), str(path), "--size", "100x100", "--frame", str(frame)]
            )
            == 0
        )
        return picture(path)

    return run


def test_the_camera_projects_as_the_language_says(render):
    pixels = render(
        "figure f 1 ball\nellipsoid ball 50 50 50\nrepeat 0 1 moveto f ball 300 200 -100\n"
        "linear 0 4 observe 20 50 -30\nlinear 0 4 place 100 50 0",
        frame=4,
    )
    x, y, _ = turn("x", 20) @ turn("y", 50) @ turn("z", -30) @ (200, 150, -100) + 500
    rows, columns = np.nonzero(pixels.min(axis=2) < 200)
    assert (columns.mean() + 0.5, 99.5 - rows.mean()) == approx((x / 10, y / 10), abs=0.5)
    assert len(rows) == approx(np.pi * 25, rel=0.25)


def test_colour_and_opacity_are_keyed_for_every_renderer(perform):
    api.import_file(perform(BALL + "linear 1 11 colour ball 0 188 255\nlinear 1 11 opacty ball 40"))
    (material,) = bpy.data.materials
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    for frame, rgba in ((1, (1, 0.216, 0.051, 1)), (11, (0, 0.503, 1, 0.4))):
        go_to(frame)
        assert material.diffuse_color[:] == approx(rgba, abs=2e-3)
        assert shader.inputs["Base Color"].default_value[:3] == approx(rgba[:3], abs=2e-3)
        assert shader.inputs["Alpha"].default_value == approx(rgba[3])


def test_colours_and_light_show(render):
    text = BALL + "repeat 0 1 colour ball 0 0 255\nrepeat 1 2 colour ball 255 255 255\n"
    assert render(text)[50, 50].argmax() == 2
    assert render(text)[0, 0].min() > 250
    red, green, blue = render(text + "repeat 1 2 lghtng 0 255 0", frame=2)[50, 50]
    assert green > 150 > 40 > max(red, blue)


def test_a_texture_starts_on_its_frame_with_its_pixel_on_the_x_axis(render, tmp_path):
    image = Image.new("RGB", (64, 32), "blue")
    image.paste("lime", (6, 12, 15, 20))
    image.save(tmp_path / "spot.png")
    text = BALL + "repeat 0 1 observe 0 90 0\nrepeat 2 3 texture ball spot.png 10 16"
    assert render(text, frame=2)[50, 50].argmax() == 0
    pixels = render(text, frame=3)
    assert (pixels[50, 50].argmax(), pixels[50, 36].argmax()) == (1, 2)


def test_nodes_are_not_found_by_their_english_names(perform, monkeypatch):
    node_tree = materials.compat.node_tree

    def translated(owner):
        tree = node_tree(owner)
        for number, node in enumerate(tree.nodes):
            node.name = f"\u30ce\u30fc\u30c9{number}"
        return tree

    monkeypatch.setattr(materials.compat, "node_tree", translated)
    api.import_file(perform(BALL + "linear 1 3 colour ball 0 255 0"))
    go_to(3)
    shader = next(n for n in bpy.data.materials[0].node_tree.nodes if n.type == "BSDF_PRINCIPLED")
    assert shader.inputs[0].default_value[:] == approx((0, 1, 0, 1))


def test_video_and_numbered_pictures_leave_the_scene_alone(script, tmp_path):
    path, before = str(script(BALL + "linear 1 4 moveby f world 200 0 0")), census()
    assert main(["render", path, str(tmp_path / "a.mp4"), "--size", "64x48"]) == 0
    assert main(["render", path, str(tmp_path / "f##.png"), "--size", "16x16"]) == 0
    assert census() == before
    assert sorted(p.name for p in tmp_path.glob("*.png")) == [f"f0{n}.png" for n in (1, 2, 3, 4)]
    clip = bpy.data.movieclips.load(str(tmp_path / "a.mp4"))
    assert (clip.frame_duration, clip.size[:], clip.fps) == (4, (64, 48), 20)


def test_a_frame_outside_the_film_is_refused(script, tmp_path, capfd):
    assert main(["render", str(script(BALL)), str(tmp_path / "a.png"), "--frame", "9"]) == 1
    assert "no frame 9" in capfd.readouterr().err
    assert not (tmp_path / "a.png").exists()
