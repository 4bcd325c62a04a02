"""Importing a Laban score for a couple."""

from collections.abc import Iterator

from nudes_addon import api

from .measuring import SHARED, Result, empty_scene, seconds

_BARN = SHARED / "laban/lbn/barn.lbn"


def measure() -> Iterator[Result]:
    if not _BARN.exists():
        return
    empty_scene()
    first, last = api.import_file(_BARN).frames
    (ours,) = seconds(lambda: api.import_file(_BARN), rounds=1)
    yield Result("import barn.lbn, against playing it", ours, (last - first) / 24, 0.05)
