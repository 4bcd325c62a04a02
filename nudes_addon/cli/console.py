"""Keeps the terminal for our own messages."""

import ctypes
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

_LOG_SECONDS = 30  # between reports, where there is no terminal to rewrite a line on


@contextmanager
def quiet_blender(title: str = "") -> Iterator[Callable[[float], None]]:
    """Drops what Blender prints for every frame, and its harmless EGL complaints.

    Gives a progress meter for the work of this title.
    """
    with tempfile.TemporaryFile() as chatter, tempfile.TemporaryFile() as errors:
        try:
            with _diverted(1, chatter), _diverted(2, errors) as terminal:
                yield _meter(title, terminal)
        finally:
            errors.seek(0)
            lines = errors.read().decode(errors="replace").splitlines(keepends=True)
            sys.stderr.writelines(line for line in lines if "EGL_BAD_MATCH" not in line)


def _meter(title: str, descriptor: int) -> Callable[[float], None]:
    start = told = time.monotonic()

    def progress(share: float) -> None:
        nonlocal told
        now = time.monotonic()
        minutes, seconds = divmod(round((now - start) * (1 - share) / share), 60)
        line = f"{title}: {share:.0%}, {minutes}:{seconds:02} left"
        if os.isatty(descriptor):
            os.write(descriptor, f"\r\x1b[K{line * (share < 1)}".encode(errors="replace"))
        elif now - told > _LOG_SECONDS:
            told = now
            os.write(descriptor, f"{line}\n".encode(errors="replace"))

    return progress


@contextmanager
def _diverted(descriptor: int, file: IO[bytes]) -> Iterator[int]:
    """C code writes to the descriptor, so replacing `sys.stdout` would not do."""
    _flush()
    original = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    try:
        yield original
    finally:
        _flush()
        os.dup2(original, descriptor)
        os.close(original)


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    if os.name == "posix":
        ctypes.CDLL(None).fflush(None)
