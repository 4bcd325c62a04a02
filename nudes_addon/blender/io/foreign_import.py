"""Imports other programs' FBX and glTF files through Blender's importers, with clear errors."""

from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from io import StringIO
from pathlib import Path

import bpy

from ...geometry.arrays import Floats
from ...notation.recordings.gltf_file import read_gltf, refusing_damage
from ...notation.recordings.gltf_keys import straighten
from ...notation.recordings.limits import reading
from ...problems import NudesError, quoted

# By glTF extension, the name that people know its compression by.
_COMPRESSIONS = {
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
    "KHR_draco_mesh_compression": "Draco",
}
_BINARY_FBX_MAGIC = b"Kaydara FBX Binary  \x00\x1a\x00"
_FBX_VERSION_BYTES = 4  # The version follows the magic, as a little-endian integer.
_OLDEST_FBX_VERSION = 7100  # It stands for FBX 7.1, the oldest that Blender reads.
_HEADER_BYTES = 4096  # This much of a file is read to tell its kind.
_FBX_ADVICE = "export it again as binary FBX (2013 or later), or as glTF or BVH"


def import_foreign(path: Path) -> None:
    """Import an FBX or glTF file into the current scene. An FBX file also sets its frame rate."""
    is_fbx = path.suffix.lower() == ".fbx"
    with reading(path):
        if is_fbx:
            _check_fbx(path)
    label = "FBX" if is_fbx else "glTF"
    operator_name = label.lower()
    if operator_name not in dir(bpy.ops.import_scene):
        message = f"Blender's {label} add-on is off; turn it on in Preferences > Add-ons"
        raise NudesError(message, str(path))
    operator = getattr(bpy.ops.import_scene, operator_name)
    try:
        # The importers print their progress, and a traceback for a bad file.
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            operator(filepath=str(path.absolute()))
    except RuntimeError as error:
        if not is_fbx:
            _check_gltf_compression(path)
        message = f"Blender cannot import it; is it cut short or damaged? ({_cause_of(error)})"
        raise NudesError(message, str(path)) from None


def straighten_keys(path: Path) -> None:
    """Rewrite a .glb file of one clip with keys that Blender plays as the specification says.

    Blender's own reader decodes the accessors. What that refuses is left for the import to explain.
    """
    with refusing_damage(path), suppress(ImportError, RuntimeError), redirect_stderr(StringIO()):
        importer = import_module("io_scene_gltf2.io.imp.gltf2_io_gltf").glTFImporter
        decoder = import_module("io_scene_gltf2.io.imp.gltf2_io_binary").BinaryData
        reader = importer(str(path), {"import_user_extensions": []})
        gltf = read_gltf(path)
        reader.log.flush()  # Otherwise its handler would stay, and repeat all later imports' logs.
        reader.read()
        reader.checks()

        def decode_accessor(index: int) -> Floats:
            values: Floats = decoder.decode_accessor(reader, index).astype(float)
            return values

        straighten(gltf.json, decode_accessor, str(path))
        path.write_bytes(gltf.as_glb())


def _cause_of(error: RuntimeError) -> str:
    """Return, in quotes, the last line of an operator's error that is not a source location."""
    lines = str(error).strip().splitlines()
    informative = [line for line in lines if not line.startswith("Location")]
    return quoted(informative[-1])


def _check_fbx(path: Path) -> None:
    """Refuse the kinds of FBX that are valid, but that Blender does not read."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if header.startswith(_BINARY_FBX_MAGIC):
        version_field = header.removeprefix(_BINARY_FBX_MAGIC)[:_FBX_VERSION_BYTES]
        version = int.from_bytes(version_field, "little")
        if 0 < version < _OLDEST_FBX_VERSION:
            message = f"this is FBX {version / 1000:.1f}, which is too old for Blender"
            raise NudesError(f"{message}; {_FBX_ADVICE}", str(path))
    elif b"FBX" in header and b"\0" not in header:
        message = f"this is ASCII FBX, which Blender does not read; {_FBX_ADVICE}"
        raise NudesError(message, str(path))


def _check_gltf_compression(path: Path) -> None:
    """Blame the compression of a file that Blender has refused, if it has any.

    This is not checked beforehand, because builds of Blender differ in what they can unpack.
    """
    with refusing_damage(path):
        extensions = read_gltf(path).json.get("extensionsRequired", ())
        compressions = [_COMPRESSIONS[name] for name in extensions if name in _COMPRESSIONS]
    if compressions:
        message = f"it has {compressions[0]} compression, which this Blender cannot unpack"
        raise NudesError(f"{message}; export it again with no compression", str(path))
