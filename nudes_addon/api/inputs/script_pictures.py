"""The pictures that a written script names, which must lie in its own folder."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from ...files import replacing, writing_errors
from ...motion.motion import Motion
from ...problems import NudesError

_NOT_IN_A_WORD = re.compile(r"[\s*#]")


def with_pictures_beside(motion: Motion, script: Path) -> tuple[Motion, dict[Path, bytes]]:
    """The motion as if it were read from that script's folder, and the copies that this needs.

    A path that led out of the folder would tell of this machine, and would not travel.
    """
    folder, moved, copies = script.parent.resolve(), dict[str, str](), dict[Path, bytes]()
    for image in dict.fromkeys(texture.image for texture in motion.textures):
        path = Path(image).resolve()
        name = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else ""
        if not name or _NOT_IN_A_WORD.search(name):
            with writing_errors(script):
                contents = path.read_bytes()
            # With a digest in its name, a copy is never in the way of another picture.
            stem = f"{path.stem}-{hashlib.sha256(contents).hexdigest()[:8]}"
            name = _NOT_IN_A_WORD.sub("_", stem + path.suffix)
            copies[script.with_name(name)] = contents
        moved[image] = str(folder / name)
    if not moved:
        return motion, copies
    textures = tuple(each._replace(image=moved[each.image]) for each in motion.textures)
    source = str(folder / Path(motion.source).name)
    return replace(motion, textures=textures, source=source), copies


def write_copies(copies: dict[Path, bytes]) -> None:
    for path, contents in copies.items():
        with writing_errors(path):
            if not path.exists():
                with replacing(path) as scratch:
                    scratch.write_bytes(contents)
            elif path.read_bytes() != contents:
                raise NudesError(
                    "the script needs this name for a picture; move it away", str(path)
                )
