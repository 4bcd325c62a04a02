"""Takes this machine's paths out of an FBX file. Blender's exporter has no option to omit them."""

from importlib import import_module
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Any

# By FBX type code, the method that adds such a value to one of the encoder's elements.
_ADD_METHODS = {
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
_BLEND_FILE_PROPERTY = b"Original|ApplicationNativeFile"  # It holds the path of the open .blend.


def remove_paths(path: Path) -> None:
    """Rewrite an FBX file so that each embedded image keeps only its file name.

    The FBX add-on's own parser and encoder do the work. Their elements have no stubs.
    """
    parser = import_module("io_scene_fbx.parse_fbx")
    encoder = import_module("io_scene_fbx.encode_bin")
    root, version = parser.parse(str(path))
    encoder.write(str(path), _copy_without_paths(root, encoder), version)


def _copy_without_paths(element: Any, encoder: ModuleType) -> Any:
    """Convert one of the parser's elements, with all its children, to one of the encoder's."""
    copy = encoder.FBXElem(element.id)
    for type_code, value in zip(element.props_type, _values_without_paths(element), strict=True):
        add_value = getattr(copy, _ADD_METHODS[chr(type_code)])
        add_value(value)
    copy.elems.extend(_copy_without_paths(child, encoder) for child in element.elems)
    return copy


def _values_without_paths(element: Any) -> list[Any]:
    values = list(element.props)
    # An element called P is a property, with its name first and its value last.
    property_name = values[0] if element.id == b"P" else None
    if property_name == _BLEND_FILE_PROPERTY:
        values[-1] = b""
    elif element.id in _PATH_ELEMENTS or property_name in _PATH_PROPERTIES:
        file_name = PureWindowsPath(values[-1].decode()).name
        values[-1] = file_name.encode()
    return values
