"""Keeps the terminal for our own messages, and lets no terminal or pipe break them."""

import ctypes
import io
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO, TextIO

_LOG_SECONDS = 30  # between reports, where there is no terminal to rewrite a line on
_OUTPUT, _ERRORS = 1, 2  # the descriptors of the standard streams
_LACKING_LETTERS = "backslashreplace"


def prepare_streams() -> None:
    """A console may lack a file name's letters, and a stream may be closed from the start."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, _text_stream(os.open(os.devnull, os.O_WRONLY)))
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_LACKING_LETTERS)


def abandon_streams() -> None:
    """Python flushes them as it exits, and would complain of any that cannot be written."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def quiet_blender(title: str = "") -> Iterator[Callable[[float], None]]:
    """Drops what Blender prints for every frame, and its harmless EGL complaints.

    Gives a progress meter for the work of this title.
    """
    _flush()
    with tempfile.TemporaryFile() as chatter, tempfile.TemporaryFile() as errors:
        try:
            with (
                _diverted(_OUTPUT, chatter),
                _diverted(_ERRORS, errors) as terminal,
                # A Windows console's own streams fail while their descriptors lead to files.
                _text_stream(_OUTPUT) as output,
                _text_stream(_ERRORS) as complaints,
                redirect_stdout(output),
                redirect_stderr(complaints),
            ):
                yield _meter(title, terminal)
        finally:
            errors.seek(0)
            lines = errors.read().decode(errors="replace").splitlines(keepends=True)
            sys.stderr.writelines(line for line in lines if "EGL_BAD_MATCH" not in line)


def _text_stream(descriptor: int) -> TextIO:
    return open(descriptor, "w", encoding="utf-8", errors=_LACKING_LETTERS, closefd=False)


def _meter(title: str, terminal: TextIO) -> Callable[[float], None]:
    start = told = time.monotonic()
    width = 0

    def progress(share: float) -> None:
        nonlocal told, width
        now = time.monotonic()
        minutes, seconds = divmod(round((now - start) * (1 - share) / share), 60)
        line = f"{title}: {share:.0%}, {minutes}:{seconds:02} left"
        if terminal.isatty():
            # Spaces rub the last line out, as an older Windows console knows no escape codes.
            width = max(width, len(line))
            shown = line if share < 1 else ""
            print(shown.ljust(width), end="\r", file=terminal, flush=True)
        elif now - told > _LOG_SECONDS:
            told = now
            print(line, file=terminal, flush=True)

    return progress


@contextmanager
def _diverted(descriptor: int, file: IO[bytes]) -> Iterator[TextIO]:
    """Gives a stream to where it led before. Blender's C code writes straight to descriptors."""
    original = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    try:
        with _text_stream(original) as stream:
            yield stream
    finally:
        _flush()
        os.dup2(original, descriptor)
        os.close(original)


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
