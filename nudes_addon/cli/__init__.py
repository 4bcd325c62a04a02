"""The `nudes` command."""

import errno
import sys
from collections.abc import Sequence
from contextlib import suppress

from ..problems import NudesError, UsageError
from .arguments import parser
from .console import abandon_streams, prepare_streams

# As a shell gives them for a program that SIGINT or SIGPIPE has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_CLOSED_PIPE_ERRORS = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status is 0, 1 for bad input, or 2 for a wrong call."""
    prepare_streams()
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        is_pipe = error.errno in _CLOSED_PIPE_ERRORS  # the reader, such as `head`, has had enough
        if not is_pipe:
            with suppress(OSError):
                print(f"nudes: {error}", file=sys.stderr)
        abandon_streams()
        return _PIPE_CLOSED if is_pipe else 1
    return status


def _run(arguments: Sequence[str] | None) -> int:
    try:
        options = vars(parser().parse_args(arguments))
    except SystemExit as stop:  # Blender wants the status returned
        return int(stop.code or 0)
    try:
        status: int = options.pop("run")(**options)
    except NudesError as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except MemoryError:
        print("nudes: there is not enough memory for this job", file=sys.stderr)
        return 1
    return status
