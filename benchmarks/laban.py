"""Importing a Laban score for a couple."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from nudes_addon import api

from .measuring import LINEAR, SHARED, Result, empty_scene, seconds

_BARN = SHARED / "laban/lbn/barn.lbn"


def measure() -> Iterator[Result]:
    if not _BARN.exists():
        return
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.laban"), Path(folder, "long.laban")
        api.convert(_BARN, short)
        # It is danced twice as it is written.
        long.write_text(short.read_text("utf-8").replace("1 to 8", "1 to 8 times 20"), "utf-8")
        empty_scene()
        first, last = api.import_file(_BARN).frames
        drawn, once, ten_times = seconds(
            lambda: api.import_file(_BARN),
            lambda: api.import_file(short),
            lambda: api.import_file(long),
        )
    yield Result("import barn.lbn, against playing it", drawn, (last - first) / 24, 0.05)
    yield Result("import it ten times as long, against once", ten_times, once, LINEAR)
