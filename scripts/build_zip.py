"""Builds and validates the extension's zip with Blender's own builder: build_zip.py FOLDER."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import bpy

from nudes_addon.page import bundle

ROOT = Path(__file__).resolve().parents[1]


def build_zip(folder: Path) -> Path:
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    target = folder / f"{manifest['id']}-{manifest['version']}.zip"
    scripts = Path(bpy.utils.resource_path("LOCAL"), "scripts")
    builder = [sys.executable, str(scripts / "addons_core/bl_pkg/cli/blender_ext.py")]
    if not bundle.is_built():
        bundle.build()
    with tempfile.TemporaryDirectory() as scratch:
        # The builder wants the manifest beside the package's __init__.py.
        staged = Path(scratch, "extension")
        shutil.copytree(ROOT / "nudes_addon", staged, ignore=shutil.ignore_patterns("__pycache__"))
        # The extension has no leave to use the network.
        for name in ("blender/render/cluster.py", "page/server.py"):
            (staged / name).unlink()
        shutil.copytree(ROOT / "presets", staged / "presets")
        for name in ("blender_manifest.toml", "LICENSE"):
            shutil.copy(ROOT / name, staged)
        for wheel in manifest["wheels"]:
            _fetch(staged / wheel)
        build = ["build", "--source-dir", str(staged), "--output-filepath", str(target)]
        subprocess.run([*builder, *build], check=True)
    subprocess.run([*builder, "validate", str(target)], check=True)
    return target


def _fetch(wheel: Path) -> None:
    name, version, *_ = wheel.name.split("-")
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", str(wheel.parent)]
    options += ["--platform", "any"]  # One zip is for every system, so its wheels are pure Python.
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "download", *options, f"{name}=={version}"], check=True)


if __name__ == "__main__":
    print(build_zip(Path(sys.argv[1])))
