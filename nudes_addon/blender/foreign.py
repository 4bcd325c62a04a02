"""Brings in other programs' files, through Blender's own importers."""

from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import bpy

from ..problems import NudesError, quoted


def import_foreign(path: Path) -> None:
    """A BVH or FBX file also sets the scene's frame rate."""
    if not path.is_file():
        raise NudesError("cannot read the file: there is no such file", str(path))
    operators: Any = bpy.ops
    suffix, file = path.suffix.lower(), str(path.absolute())
    try:
        # They print their progress, and a traceback for a bad file.
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            if suffix == ".bvh":
                operators.import_anim.bvh(filepath=file, update_scene_fps=True)
            elif suffix == ".fbx":
                operators.import_scene.fbx(filepath=file)
            else:
                operators.import_scene.gltf(filepath=file)
    except RuntimeError as error:
        told = [line for line in str(error).strip().splitlines() if not line.startswith("Location")]
        message = f"Blender cannot import it; is it cut short or damaged? ({quoted(told[-1])})"
        raise NudesError(message, str(path)) from None
