"""LabanWriter's files, whose symbol codes are not published."""

import re

from ....problems import NudesError

_HEADER = re.compile(r"(?:\s|#[^\n]*\n)*+laban ?writer\s*;", re.IGNORECASE)


def decline_labanwriter(text: str, source: str) -> None:
    if _HEADER.match(text):
        message = "this is a LabanWriter file, which cannot be read; write it as `.laban` or in LED"
        raise NudesError(message, source, 1)
