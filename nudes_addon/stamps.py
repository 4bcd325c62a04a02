"""Stamps: how a file that this program wrote, and nobody has changed, is told from any other.

A stamp is a digest of the rest of the file, written at its end in a form that every reader of
the format passes over. It travels with the file, so nothing else has to be kept beside it.
"""

import hashlib
import struct
import zlib
from collections.abc import Callable

STAMP_WORDS = "Written by NUDES Movement Notation"
_WORDS = STAMP_WORDS.encode()
_DIGEST_BYTES = 8
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"


def _remark(opening: bytes, closing: bytes = b"") -> Callable[[bytes], bytes]:
    return lambda digest: b"\n%b %b, %b%b\n" % (opening, _WORDS, digest.hex().encode(), closing)


def _blanks(digest: bytes) -> bytes:
    """JSON and BVH have no remarks, so each bit is a space or a tab at the end of the last line."""
    bits = "".join(f"{byte:08b}" for byte in digest)
    return bits.replace("0", " ").replace("1", "\t").encode() + b"\n"


def _png_text(digest: bytes) -> bytes:
    """A text chunk, and then the chunk that ends every PNG file."""
    text = b"Comment\0%b, %b" % (_WORDS, digest.hex().encode())
    chunk = b"tEXt" + text
    return struct.pack(">I", len(text)) + chunk + struct.pack(">I", zlib.crc32(chunk)) + _PNG_END


_ENDINGS: dict[str, Callable[[bytes], bytes]] = {
    ".ben": _remark(b"*"),
    ".laban": _remark(b"*"),
    ".ewmn": _remark(b"*"),
    ".n": _remark(b"*"),
    ".edits": _remark(b"*"),
    ".expression": _remark(b"*"),
    ".mouth": _remark(b"*"),
    ".lbn": _remark(b"#"),
    ".svg": _remark(b"<!--", b" -->"),
    ".html": _remark(b"<!--", b" -->"),
    ".json": _blanks,
    ".bvh": _blanks,
    ".png": _png_text,
}


def can_be_stamped(suffix: str) -> bool:
    return suffix in _ENDINGS


def stamped(contents: bytes, suffix: str, purpose: str = "") -> bytes:
    """The contents with a stamp, which holds only for that `purpose`."""
    plain_ending = _PNG_END if suffix == ".png" else b"\n"
    body = _with_plain_line_ends(contents, suffix).removesuffix(plain_ending)
    return body + _ending(body, suffix, purpose)


def is_unchanged(contents: bytes, suffix: str, purpose: str = "") -> bool:
    """Whether they are as `stamped` gave them for that purpose, whatever their line ends."""
    contents = _with_plain_line_ends(contents, suffix)
    length = len(_ending(b"", suffix, purpose))
    return contents[-length:] == _ending(contents[:-length], suffix, purpose)


def _ending(body: bytes, suffix: str, purpose: str) -> bytes:
    digest = hashlib.sha256(purpose.encode(errors="replace") + b"\0" + body).digest()
    return _ENDINGS[suffix](digest[:_DIGEST_BYTES])


def _with_plain_line_ends(contents: bytes, suffix: str) -> bytes:
    """Git, mail and editors change line ends on their own."""
    return contents if suffix == ".png" else contents.replace(b"\r\n", b"\n")
