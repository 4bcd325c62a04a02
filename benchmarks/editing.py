"""Commands and stave edits on a long score, and drawing its stave."""

import itertools
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bpy

import nudes_addon
from nudes_addon import api
from nudes_addon.drawing.benesh.strip import Strip
from nudes_addon.notation.benesh.read.reader import read_score

from .measuring import Result, empty_scene, seconds
from .scores import repeated_adage

_FRAMES = 4 * 64 + 1


def measure() -> Iterator[Result]:
    nudes_addon.register()
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "long.ben")
            path.write_text(repeated_adage(_FRAMES), encoding="utf-8")
            yield from _edits(path)
    finally:
        nudes_addon.unregister()
    short, long = seconds(_drawing(_FRAMES), _drawing(40 * _FRAMES), before=lambda: None, rounds=20)
    yield Result("lay out the stave of a score 40 times as long", long, short, 1.3)


def _edits(path: Path) -> Iterator[Result]:
    operators: Any = bpy.ops
    (whole,) = seconds(partial(operators.import_scene.benesh, filepath=str(path)))
    empty_scene()
    api.import_file(path)
    frames, heights = itertools.count(300, 200), itertools.count(2.5, 0.2)

    def command() -> None:
        start = next(frames)
        operators.nudes.flex(part="llarm", frame_start=start, frame_end=start + 12)

    def stave_edit() -> None:
        operators.nudes.place_sign(number=100, sign="RHAND", depth="FRONT", x=1, y=next(heights))

    for name, job in (("a stave edit", stave_edit), ("a command", command)):
        (ours,) = seconds(job, before=lambda: None)
        yield Result(f"{name} on 64 bars, against importing them", ours, whole, 0.1)


def _drawing(count: int) -> Callable[[], object]:
    frames = read_score(repeated_adage(count), "long.ben").frames
    times = [1.0 + 12 * number for number in range(count)]
    return lambda: list(Strip.about(frames, times, 1201, 60).marks(100))
