"""A score's barre comes and goes with its text."""

import bpy
import pytest

from nudes_addon import api

pytestmark = pytest.mark.usefixtures("add_on")

SCORE = "benesh 1\nframe\n{}\nhold 1\n"


def shown_barres():
    """The place of each, in metres. The dancer's left is Blender's +X."""
    bpy.context.view_layer.update()
    own = [each for each in bpy.context.scene.objects if each.name.startswith("barre")]
    shown = [each for each in own if each.type == "ARMATURE" and not each.hide_render]
    return [tuple(each.matrix_world.translation)[:2] for each in shown]


def test_reload_shows_moves_and_hides_the_barre(script):
    path = script(SCORE.format("barre left"), "plies.ben")
    dancer = api.import_file(path, location=(2, 0, 0)).armatures[0]
    ((x, y),) = shown_barres()
    assert (x, y) == pytest.approx((2.45, 0), abs=0.05)
    count = len(bpy.data.objects)

    def after(lines):
        path.write_text(SCORE.format(lines))
        api.reload(dancer)
        return shown_barres()

    assert after("barre left\nposition demi-plie") == [pytest.approx((x, y))]
    assert after("") == []
    assert after("barre left\nlocation 1 0") == [pytest.approx((x - 1, y), abs=1e-4)]
    assert len(bpy.data.objects) == count
    assert after("barre front") == [pytest.approx((2, -0.38), abs=0.08)]
