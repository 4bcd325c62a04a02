"""Reading the user's files, and writing new ones without harm to the old."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .problems import NOT_UTF8, NudesError, quoted

MAX_FILE_BYTES = 8_000_000


def read_text(path: Path) -> str:
    """Bytes that are not UTF-8 become U+FFFD: harmless in comments, refused in words."""
    try:
        if path.exists() and not path.is_file():
            raise NudesError("this is not a file", str(path))
        if path.stat().st_size > MAX_FILE_BYTES:
            raise NudesError(f"the file is over the limit of {MAX_FILE_BYTES:,} bytes", str(path))
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise NudesError(f"cannot read the file: {error.strerror}", str(path)) from None
    except ValueError:
        raise NudesError(f"no file can have the name {quoted(str(path))}") from None


def is_garbled(text: str) -> bool:
    """Whether it was saved in another encoding than UTF-8."""
    return "\ufffd" in text or "\0" in text


def check_encoding(words: str, source: str, line: int) -> None:
    if is_garbled(words):
        raise NudesError(NOT_UTF8, source, line)


def writable(text: str) -> str:
    """With `?` for each letter that was lost. A file's name or JSON can hold half of one."""
    return text.encode(errors="replace").decode().replace("\ufffd", "?").replace("\0", "?")


def parsed_json(text: str, source: str, **hooks: Any) -> Any:
    """All its numbers are floats, as Python refuses a very long integer."""
    try:
        return json.loads(text, parse_int=float, **hooks)
    except json.JSONDecodeError as error:
        check_encoding(text[error.pos : error.pos + 1], source, error.lineno)
        raise NudesError(f"this is not JSON: {_cause(error)}", source, error.lineno) from None
    except RecursionError:
        raise NudesError("its brackets are nested too deep", source, 1) from None


def _cause(error: json.JSONDecodeError) -> str:
    """The parser says only what it expected."""
    before, found = error.doc[: error.pos].rstrip(), error.doc[error.pos :].partition("\n")[0]
    if not found:
        return "it ends too soon" if before else "it is empty"
    if before.endswith(",") and found[0] in "]}":
        return f"a comma may not come before `{found[0]}`"
    return f"{error.msg.lower().removesuffix(' at')} at {quoted(found)}"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a scratch path to write, which takes the place of `path` only once it is whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".nudes-", dir=path.parent) as folder:
            scratch = Path(folder).absolute() / f"output{path.suffix.lower()}"
            yield scratch
            scratch.replace(path)
    except OSError as error:
        raise NudesError(f"cannot write the file: {error.strerror}", str(path)) from None
