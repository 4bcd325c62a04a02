"""Long work that another Blender does on a copy of the scene."""

import time
from functools import partial

import bpy
import pytest
from helpers.dancing import score

from nudes_addon import api
from nudes_addon.analysis.collisions.rules import Search
from nudes_addon.api.outputs.render import render_copy
from nudes_addon.api.scene.collisions import check_of
from nudes_addon.blender.collisions.errand import searched
from nudes_addon.blender.errands import Errand


@pytest.fixture
def figure(script):
    return api.import_file(script(score("", "", "facing 8", ""), "a.ben")).armatures[0]


def test_a_fix_that_is_found_in_a_copy_mends_the_scene():
    figure = api.add_figure().armatures[0]
    api.command(figure, "quadratic 5 20 abduct luarm lshldr -50")
    assert [each for each in api.find_collisions() if not each.is_touch]
    search = Search(depth=0.002)
    found = Errand(partial(searched, search, False, False, True), "Fix").result()
    check_of(None, [], None, search, False).add_fixes(found.fixes)
    assert not [each for each in api.find_collisions() + found.collisions if not each.is_touch]


def test_a_film_tells_its_progress_and_leaves_no_output_when_it_is_stopped(figure, tmp_path):
    options = {"style": "hidden", "slow": 50}
    errand = Errand(partial(render_copy, figure.name, str(tmp_path / "a.mp4"), options), "Render")
    while not errand.share:
        assert not errand.is_over
        time.sleep(0.05)
    errand.stop()
    assert errand.is_over and not (tmp_path / "a.mp4").exists()
    assert not bpy.data.filepath


def test_bad_input_in_the_copy_is_told_here(figure, tmp_path):
    work = partial(render_copy, figure.name, str(tmp_path / "a.mp4"), {"frames": "900"})
    with pytest.raises(api.NudesError, match="frame"):
        Errand(work, "Render").result()
