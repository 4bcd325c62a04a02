"""The `nudes` command."""

import sys
from collections.abc import Sequence

from ..problems import NudesError, UsageError
from .arguments import parser


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status is 0, 1 for bad input, or 2 for a wrong call."""
    try:
        options = vars(parser().parse_args(arguments))
    except SystemExit as stop:  # Blender wants the status returned
        return int(stop.code or 0)
    try:
        status: int = options.pop("run")(**options)
    except NudesError as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    return status
