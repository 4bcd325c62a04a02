"""Takes this machine's paths out of an FBX file. Blender's exporter has no option to omit them."""

from pathlib import PureWindowsPath

from .fbx_file import Element

_PATH_ELEMENTS = (b"FileName", b"Filename", b"RelativeFilename")
_PATH_PROPERTIES = (b"Path",)
_BLEND_FILE_PROPERTY = b"Original|ApplicationNativeFile"  # It holds the path of the open .blend.


def remove_paths(element: Element) -> None:
    """Leave each embedded image in the element, or under it, only its file name."""
    values = element.props
    # An element called P is a property, with its name first and its value last.
    property_name = values[0] if element.id == b"P" else None
    if property_name == _BLEND_FILE_PROPERTY:
        values[-1] = b""
    elif element.id in _PATH_ELEMENTS or property_name in _PATH_PROPERTIES:
        values[-1] = PureWindowsPath(values[-1].decode()).name.encode()
    for each in element.elems:
        remove_paths(each)
