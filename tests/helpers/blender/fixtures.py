"""The fixtures of every test that needs Blender."""

import bpy
import pytest

import nudes_addon


@pytest.fixture(autouse=True)
def empty_scene():
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture
def add_on(monkeypatch, tmp_path):
    monkeypatch.setattr(bpy.utils, "user_resource", lambda *_, path: tmp_path / "Zoë 舞")
    nudes_addon.register()
    yield
    nudes_addon.unregister()
