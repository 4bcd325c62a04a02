"""Writes one scene as a `.blend` file of its own."""

import tempfile
from pathlib import Path
from typing import Any

import bpy

from ...processes import run_python
from . import blend_files


def save_scene(scene: Any, path: Path, text_paths: dict[str, str] | None = None) -> None:
    """As an ordinary .blend file, with nothing else that is open in this Blender.

    Blender can write a part of its data only as a library, so another one saves that again. By
    their names, texts get the `text_paths`, which are relative to the file; any other gets none.
    """
    with tempfile.TemporaryDirectory() as folder:
        library = str(Path(folder, "scene.blend"))
        bpy.data.libraries.write(library, {scene}, path_remap="ABSOLUTE")
        resave = f"runpy.run_path({blend_files.__file__!a})['resave']"
        arguments = library, str(path), text_paths or {}
        run_python(f"import runpy; {resave}{arguments!a}", "saving the .blend")
