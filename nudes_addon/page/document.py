"""Puts a dance, its music and the player together as one HTML file."""

import base64
import gzip
import hashlib
import json
import mimetypes
from html import escape
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from ..files import writable
from ..motion.camera_framing import dancers_of
from ..motion.motion import Motion
from ..problems import NudesError
from . import bundle
from .figures import packed_figures
from .model import compressible
from .score import timeline

MOST_BYTES = 3_000_000  # Of a page without its music, so that it can be sent to a phone.
MOST_MUSIC_BYTES = 100_000_000
_MOST_PACKED = 1_650_000  # This leaves room for the player, and for base 64.
_RATES = (30.0, 20.0, 12.0)  # Samples a second. A long dance, or a crowd, has fewer.
_COMPRESSION = 4  # Higher levels take twice the time, and gain a twentieth.
_MISSING = "the page's player has not been built; add it with `nudes build-player`"


class Model(NamedTuple):
    """Figures that are danced from a glTF file, in place of the motion's ellipsoids."""

    glb: bytes
    dancers: list[str]  # The names of their armatures.
    start: float = 0.0  # The second of its clip on which the motion begins.


def packed_dance(motion: Motion, fps: float, model: Model | None = None) -> bytes:
    """Returns all but the music: the length of some JSON, that, and the figures, compressed."""
    music = motion.music
    about = timeline(motion, fps) | {
        "title": title_of(motion),
        "dancers": list(_dancers(motion)),
        "musicStart": (music.frame - motion.frames[0]) / fps if music else 0.0,
    }
    if model:
        return _packed(
            about | {"model": {"dancers": model.dancers, "start": model.start}},
            compressible(model.glb),
        )
    for rate in _RATES:
        ellipsoids, samples = packed_figures(motion, fps, rate)
        if len(packed := _packed(about | {"ellipsoids": ellipsoids}, samples)) < _MOST_PACKED:
            break
    return packed


def title_of(motion: Motion) -> str:
    workings = motion.workings
    score = workings[0].score if isinstance(workings, list) else workings
    return writable(getattr(score, "title", "") or Path(motion.source).stem)


def _dancers(motion: Motion) -> list[dict[str, Any]]:
    if not motion.dancers:
        return [{"name": "", "parts": dancers_of(motion), "stave": 0}]
    staves = motion.staves or range(len(motion.dancers))
    cast = zip(motion.cast, motion.dancers, staves, strict=True)
    return [{"name": each.name, "parts": parts, "stave": stave} for each, parts, stave in cast]


def _packed(about: dict[str, Any], figures: bytes) -> bytes:
    text = json.dumps(about, separators=(",", ":")).encode()
    return gzip.compress(len(text).to_bytes(4, "little") + text + figures, _COMPRESSION, mtime=0)


def music_file(path: Path) -> tuple[str, bytes]:
    """Returns its media type and its contents."""
    kind = mimetypes.guess_type(path.name)[0] or ""
    if not kind.startswith(("audio/", "video/")):
        raise NudesError("a page can play only a sound file, such as .mp3, .m4a or .ogg", str(path))
    if path.stat().st_size > MOST_MUSIC_BYTES:
        raise NudesError(f"over the limit of {MOST_MUSIC_BYTES // 10**6} MB of music", str(path))
    return kind, path.read_bytes()


def check_player() -> None:
    if not bundle.is_built():
        raise NudesError(_MISSING)


def document(title: str, dance: bytes | None, music: tuple[str, bytes] | None = None) -> str:
    """With no `dance`, the page asks its server for one, and again whenever that changes."""
    check_player()
    script = bundle.BUNDLE.read_text("utf-8")
    digest = _base64(hashlib.sha256(script.encode()).digest())
    kind, sound = music or ("", b"")
    return Template((bundle.SOURCES / "page.html").read_text("utf-8")).substitute(
        title=escape(title),
        style=(bundle.SOURCES / "page.css").read_text("utf-8"),
        script=script,
        digest=digest,
        server="'self'" if dance is None else "",
        dance=_base64(dance or b""),
        music=_base64(sound),
        music_type=escape(kind),
    )


def _base64(contents: bytes) -> str:
    return base64.b64encode(contents).decode()
