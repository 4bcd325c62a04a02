"""Keeps the terminal for our own messages."""

import ctypes
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO


@contextmanager
def quiet_blender() -> Iterator[Callable[[float], None]]:
    """Drops what Blender prints for every frame, and its harmless EGL complaints.

    Gives a progress meter, which draws only on a terminal.
    """
    with tempfile.TemporaryFile() as chatter, tempfile.TemporaryFile() as errors:
        try:
            with _diverted(1, chatter), _diverted(2, errors) as terminal:

                def progress(fraction: float) -> None:
                    if os.isatty(terminal):
                        os.write(terminal, f"\r{fraction:4.0%}\r".encode())

                yield progress
        finally:
            errors.seek(0)
            lines = errors.read().decode(errors="replace").splitlines(keepends=True)
            sys.stderr.writelines(line for line in lines if "EGL_BAD_MATCH" not in line)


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
