import bpy
import pytest

import nudes_addon


@pytest.fixture(autouse=True)
def empty_scene():
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture
def add_on():
    nudes_addon.register()
    yield
    nudes_addon.unregister()
