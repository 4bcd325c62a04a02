"""Changes an FBX file as a tree of elements, with the FBX add-on's own parser and encoder."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

# The parser's elements have no stubs. Each has an `id`, values (`props`) and children (`elems`).
Element: TypeAlias = Any

NAME_END = b"\x00\x01"  # An object's class follows this, in the same string as its name.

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


@contextmanager
def rewriting(path: Path) -> Iterator[Element]:
    """Yield the file's root element, and afterwards write it back."""
    root, version = import_module("io_scene_fbx.parse_fbx").parse(str(path))
    yield root
    encoder = import_module("io_scene_fbx.encode_bin")
    encoder.write(str(path), _encoded(root, encoder), version)


def child(element: Element, kind: bytes) -> Element:
    return next(each for each in element.elems if each.id == kind)


def copy_of(element: Element) -> Element:
    return element._replace(props=list(element.props), elems=list(map(copy_of, element.elems)))


def name_of(element: Element) -> str:
    """Return the name of one of the file's objects."""
    name: bytes = element.props[1].rpartition(NAME_END)[0]
    return name.decode()


def rename(element: Element, name: str) -> None:
    element.props[1] = name.encode() + NAME_END + element.props[1].rpartition(NAME_END)[2]


class FbxScene(NamedTuple):
    """A file's objects by their ids, and the connections that lead into each."""

    objects: dict[int, Element]
    links: dict[int, list[Element]]

    @classmethod
    def of(cls, root: Element) -> "FbxScene":
        links: dict[int, list[Element]] = {}
        for link in child(root, b"Connections").elems:
            links.setdefault(link.props[2], []).append(link)
        return cls({each.props[0]: each for each in child(root, b"Objects").elems}, links)

    def under(self, parent: int, kind: bytes) -> Iterator[int]:
        """Yield the objects of this kind that are connected to one. The scene itself is 0."""
        members = (link.props[1] for link in self.links.get(parent, ()))
        return (each for each in members if self.objects[each].id == kind)

    def family(self, parent: int, kind: bytes) -> dict[str, int]:
        """Return, by name, what `under` does, and all of that kind under those."""
        found: dict[str, int] = {}
        for each in self.under(parent, kind):
            found |= {name_of(self.objects[each]): each, **self.family(each, kind)}
        return found


def _encoded(element: Element, encoder: ModuleType) -> Any:
    """Convert one of the parser's elements, with all its children, to one of the encoder's."""
    copy = encoder.FBXElem(element.id)
    for type_code, value in zip(element.props_type, element.props, strict=True):
        add_value = getattr(copy, _ADD_METHODS[chr(type_code)])
        add_value(value)
    copy.elems.extend(_encoded(each, encoder) for each in element.elems)
    return copy
