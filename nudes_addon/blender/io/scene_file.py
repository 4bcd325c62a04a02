"""Writes one scene as a `.blend` file of its own."""

import tempfile
from pathlib import Path

import bpy
from bpy.types import Scene

from ...processes import run_python
from . import blend_files


def save_scene(scene: Scene, path: Path, text_paths: dict[str, str] | None = None) -> None:
    """Save the scene as an ordinary .blend file, with nothing else that is open in this Blender.

    Blender can write a part of its data only as a library, so a second process saves that again.
    `text_paths` gives, by name, the path of each text data-block relative to the file. Any other
    text gets no path.
    """
    with tempfile.TemporaryDirectory() as folder:
        library = str(Path(folder, "scene.blend"))
        bpy.data.libraries.write(library, {scene}, path_remap="ABSOLUTE")
        resave = f"runpy.run_path({blend_files.__file__!a})['resave']"
        arguments = (library, str(path), text_paths or {})
        run_python(f"import runpy; {resave}{arguments!a}", "saving the .blend")
