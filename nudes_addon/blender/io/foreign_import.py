"""Brings in other programs' FBX and glTF files, through Blender's own importers."""

from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import Any

import bpy

from ...notation.recordings.gltf_file import read_gltf, refusing_damage
from ...notation.recordings.gltf_keys import straighten
from ...notation.recordings.limits import reading
from ...problems import NudesError, quoted

# By extension: what people call it.
_COMPRESSIONS = {
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
    "KHR_draco_mesh_compression": "Draco",
}
_BINARY_FBX = b"Kaydara FBX Binary  \x00\x1a\x00"
_OLDEST_FBX = 7100
_OPENING_BYTES = 4096
_FBX_ADVICE = "export it again as binary FBX (2013 or later), or as glTF or BVH"


def import_foreign(path: Path) -> None:
    """An FBX file also sets the scene's frame rate."""
    is_fbx = path.suffix.lower() == ".fbx"
    with reading(path):
        if is_fbx:
            _check_fbx(path)
    operators: Any = bpy.ops.import_scene
    name, label = ("fbx", "FBX") if is_fbx else ("gltf", "glTF")
    if name not in dir(operators):
        message = f"Blender's {label} add-on is off; turn it on in Preferences > Add-ons"
        raise NudesError(message, str(path))
    try:
        # They print their progress, and a traceback for a bad file.
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            getattr(operators, name)(filepath=str(path.absolute()))
    except RuntimeError as error:
        if not is_fbx:
            _check_gltf(path)
        told = [line for line in str(error).strip().splitlines() if not line.startswith("Location")]
        message = f"Blender cannot import it; is it cut short or damaged? ({quoted(told[-1])})"
        raise NudesError(message, str(path)) from None


def straighten_keys(path: Path) -> None:
    """Rewrites a .glb file of one clip with keys that Blender plays as their maker meant.

    Blender's own reader unpacks the numbers. What that refuses is left for the import to explain.
    """
    with refusing_damage(path), suppress(ImportError, RuntimeError), redirect_stderr(StringIO()):
        files = import_module("io_scene_gltf2.io.imp.gltf2_io_gltf")
        binary = import_module("io_scene_gltf2.io.imp.gltf2_io_binary").BinaryData
        reader, gltf = (
            files.glTFImporter(str(path), {"import_user_extensions": []}),
            read_gltf(path),
        )
        reader.log.flush()  # Otherwise its handler would stay, and repeat all later imports' news.
        reader.read()
        reader.checks()
        straighten(gltf.json, lambda n: binary.decode_accessor(reader, n).astype(float), str(path))
        path.write_bytes(gltf.as_glb())


def _check_fbx(path: Path) -> None:
    """Refuses the kinds of FBX that are sound, but that Blender does not read."""
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if opening.startswith(_BINARY_FBX):
        version = int.from_bytes(opening[len(_BINARY_FBX) :][:4], "little")
        if 0 < version < _OLDEST_FBX:
            message = f"this is FBX {version / 1000:.1f}, which is too old for Blender"
            raise NudesError(f"{message}; {_FBX_ADVICE}", str(path))
    elif b"FBX" in opening and b"\0" not in opening:
        message = f"this is ASCII FBX, which Blender does not read; {_FBX_ADVICE}"
        raise NudesError(message, str(path))


def _check_gltf(path: Path) -> None:
    """Names the cause for a file that Blender has refused. Builds differ in what they unpack."""
    with refusing_damage(path):
        required = read_gltf(path).json.get("extensionsRequired", ())
        names = [_COMPRESSIONS[each] for each in required if each in _COMPRESSIONS]
    if names:
        message = f"it has {names[0]} compression, which this Blender cannot unpack"
        raise NudesError(f"{message}; export it again with no compression", str(path))
