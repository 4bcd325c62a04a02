"""The bounds of a recording, and the checks of them that come before any long work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...problems import NudesError

MAX_BYTES = 1_000_000_000
MAX_SECONDS = 3600
MAX_JOINTS = 2000
SAMPLE_RATE = 60  # a second: a recording that has many more is thinned to about this


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Refuses a file that is missing or too large, and names the cause if it cannot be read."""
    try:
        if path.exists() and not path.is_file():
            raise NudesError("this is not a file", str(path))
        if path.stat().st_size > MAX_BYTES:
            raise NudesError(f"the file is over the limit of {MAX_BYTES:,} bytes", str(path))
        yield
    except OSError as error:
        raise NudesError(f"cannot read the file: {error.strerror}", str(path)) from None


def check_seconds(seconds: float, source: str, line: int | None = None) -> None:
    if seconds > MAX_SECONDS:
        raise NudesError(f"the movement is over the limit of {MAX_SECONDS} seconds", source, line)


def check_joints(count: int, source: str, line: int | None = None) -> None:
    if count > MAX_JOINTS:
        raise NudesError(f"the skeleton is over the limit of {MAX_JOINTS:,} joints", source, line)


def stride_for(frame_rate: float) -> int:
    """Of every so many frames, one is sampled."""
    return max(round(frame_rate / SAMPLE_RATE), 1)
