"""A character for tests of keys: a built-in figure that the add-on no longer knows as its own."""

import bpy
import pytest

from helpers.dancing import score
from nudes_addon import api
from nudes_addon.blender import stored

ARMS = ["", "position arms-first", "", "position arms-fifth", "", "position arms-second", ""]


def dance_on_character(path):
    (figure,) = api.add_figure("woman").armatures
    stored.forget(figure.data)
    api.import_file(path, onto=figure)
    return figure


@pytest.fixture(scope="module")
def danced_file(tmp_path_factory):
    """Opening a file is much quicker than measuring a character and dancing on it."""
    folder = tmp_path_factory.mktemp("character")
    (folder / "a.ben").write_text(score(*ARMS))
    bpy.ops.wm.read_homefile(use_empty=True)
    dance_on_character(folder / "a.ben")
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "a.blend"))
    return folder / "a.blend"


@pytest.fixture
def figure(danced_file, add_on):
    """A character that dances `ARMS`."""
    bpy.ops.wm.open_mainfile(filepath=str(danced_file))
    return bpy.context.view_layer.objects["woman"]
