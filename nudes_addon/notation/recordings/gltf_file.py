"""The outside of a .glb or .gltf file: its JSON, and the block of numbers that may follow it."""

import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ...files import parsed_json
from ...problems import NudesError
from .limits import reading

_MARK = b"glTF"
_HEADER = struct.Struct("<4sIII4s")  # the mark, version and length; the JSON's length and mark
_ALIGNMENT = 4  # bytes


class GltfFile(NamedTuple):
    json: dict[str, Any]
    attached: bytes  # all that follows the JSON in a .glb file

    def as_glb(self) -> bytes:
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % _ALIGNMENT)
        size = _HEADER.size + len(text) + len(self.attached)
        return _HEADER.pack(_MARK, 2, size, len(text), b"JSON") + text + self.attached


def read_gltf(path: Path) -> GltfFile:
    with reading(path):
        whole = path.read_bytes()
    text, attached = _chunks(whole, str(path)) if whole.startswith(_MARK) else (whole, b"")
    letters = text.decode("utf-8-sig", "replace")
    parsed_json(letters, str(path))  # It words any damage, but it makes every index a float.
    return GltfFile(json.loads(letters), attached)


def _chunks(whole: bytes, source: str) -> tuple[bytes, bytes]:
    _, version, size, json_size, _ = _HEADER.unpack_from(whole.ljust(_HEADER.size, b"\xff"))
    if len(whole) < size:
        raise NudesError(f"the file is cut short, at {len(whole):,} bytes", source)
    if version != 2:
        raise NudesError(f"this is glTF {version}; export it again as glTF 2", source)
    end = _HEADER.size + json_size
    return whole[_HEADER.size : end], whole[end:size]


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """Any value in the JSON may be missing or of the wrong kind, and all come to the same."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise NudesError(f"this glTF file is damaged: {cause[:200]}", str(path)) from None
