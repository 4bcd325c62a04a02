"""The zip, installed in a clean profile."""

import os
import subprocess
import sys

from support import ROOT

INSTALL = """
import sys, bpy
bpy.ops.extensions.package_install_files(
    filepath=sys.argv[1], repo="user_default", enable_on_install=True
)
assert "nudes_addon" not in sys.modules
folder = sys.modules["bl_ext.user_default.nudes_addon"].__path__[0]
assert bpy.ops.import_scene.nudes(filepath=folder + "/presets/examples/seal.n") == {"FINISHED"}
assert bpy.context.view_layer.objects.active.animation_data.action
assert bpy.ops.nudes.add_figure(skin="ELLIPSOID") == bpy.ops.nudes.say(text="Hi") == {"FINISHED"}
"""


def test_the_zip_installs_and_imports(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/build_zip.py", tmp_path], check=True)
    (built,) = tmp_path.glob("*.zip")
    (tmp_path / "profile").mkdir()
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(tmp_path / "profile")}
    subprocess.run(
        [sys.executable, "-c", INSTALL, built], env=environment, cwd=tmp_path, check=True
    )
    assert list((tmp_path / "profile").rglob("cmudict.dict"))
