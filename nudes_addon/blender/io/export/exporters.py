"""Runs Blender's own glTF and FBX exporters."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import addon_utils
import bpy

from ....problems import NudesError

_ADD_ONS = {"gltf": "io_scene_gltf2", "fbx": "io_scene_fbx"}


def run_exporter(operator_id: str, path: Path, **options: object) -> None:
    """Run one of Blender's export operators, and turn its failure into a `NudesError`."""
    category, file_format = operator_id.split(".")
    try:
        with _add_on_enabled(file_format):
            operator = getattr(getattr(bpy.ops, category), file_format)
            operator(filepath=str(path), **options)
    except RuntimeError as error:
        error_lines = [line for line in str(error).splitlines() if "Error" in line]
        cause = error_lines[-1] if error_lines else error
        raise NudesError(f"Blender's {file_format.upper()} exporter failed: {cause}") from error


@contextmanager
def _add_on_enabled(file_format: str) -> Iterator[None]:
    """Enable the format's add-on for the length of the block, if the user has turned it off."""
    add_on = _ADD_ONS[file_format]
    _, was_enabled = addon_utils.check(add_on)
    if not was_enabled:
        addon_utils.enable(add_on, default_set=True, handle_error=lambda _: None)
    if add_on not in sys.modules:
        raise NudesError(f"this Blender has no {file_format.upper()} add-on")
    try:
        yield
    finally:
        if not was_enabled:
            addon_utils.disable(add_on, default_set=True)
