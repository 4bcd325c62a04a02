"""Takes this machine's paths out of an FBX file. Blender's exporter has no option to omit them."""

from importlib import import_module
from pathlib import Path, PureWindowsPath
from typing import Any

# The method of the exporter's elements that adds each type of property.
_ADDERS = {
    "B": "add_bool",
    "C": "add_char",
    "Z": "add_int8",
    "Y": "add_int16",
    "I": "add_int32",
    "L": "add_int64",
    "F": "add_float32",
    "D": "add_float64",
    "R": "add_bytes",
    "S": "add_string",
    "b": "add_bool_array",
    "c": "add_byte_array",
    "i": "add_int32_array",
    "l": "add_int64_array",
    "f": "add_float32_array",
    "d": "add_float64_array",
}
_PATH_ELEMENTS = (b"FileName", b"Filename", b"RelativeFilename")
_PATH_PROPERTIES = (b"Path",)
_OPEN_BLEND = b"Original|ApplicationNativeFile"


def remove_paths(path: Path) -> None:
    """Each embedded picture keeps only its name. The add-on's parser and encoder do the work."""
    root, version = import_module("io_scene_fbx.parse_fbx").parse(str(path))
    encoder = import_module("io_scene_fbx.encode_bin")
    encoder.write(str(path), _copied(root, encoder), version)


def _copied(element: Any, encoder: Any) -> Any:
    copy = encoder.FBXElem(element.id)
    for kind, value in zip(element.props_type, _without_paths(element), strict=True):
        getattr(copy, _ADDERS[chr(kind)])(value)
    copy.elems.extend(_copied(child, encoder) for child in element.elems)
    return copy


def _without_paths(element: Any) -> list[Any]:
    """The element's values. One named `P` is a property, with its name first and value last."""
    values = list(element.props)
    name = values[0] if element.id == b"P" else None
    if name == _OPEN_BLEND:
        values[-1] = b""
    elif element.id in _PATH_ELEMENTS or name in _PATH_PROPERTIES:
        values[-1] = PureWindowsPath(values[-1].decode()).name.encode()
    return values
