"""Reading the user's files, and writing new ones without harm to the old."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .problems import NudesError, quoted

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
