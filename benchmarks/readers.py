"""Refusing what is past a limit, and reading ten times as much."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from nudes_addon import api

from .measuring import LINEAR, ROOT, Result, megabytes, seconds

_MINUTES = 2  # of a usual dance
_BEATS = 120  # in a minute
_SIDES = ("right", "left")


def _script(beats: int) -> str:
    figure = (ROOT / "presets/figures/woman.n").read_text("utf-8").removesuffix("stop\n")
    return figure + "".join(
        f"quadratic {10 * n} {10 * n + 10} flex {part} {joint} {40 * (-1) ** n}\n"
        for n in range(beats)
        for part, joint in (("luarm", "lshldr"), ("rlarm", "relbow"), ("rthigh", "rhip"))
    )


def _gesture(beats: int) -> str:
    return json.dumps(
        [
            {"time": n / 2, "relbow": {"dur": 0.5, "dir": _SIDES[n % 2], "lvl": "high"}}
            for n in range(beats)
        ]
    )


_WRITERS: dict[str, Callable[[int], str]] = {".n": _script, ".json": _gesture}


def _written(folder: str, suffix: str, minutes: int) -> Path:
    path = Path(folder, f"{minutes}{suffix}")
    path.write_text(_WRITERS[suffix](minutes * _BEATS), "utf-8")
    return path


def _refusal_times() -> list[float]:
    printed = subprocess.check_output(
        [sys.executable, ROOT / "tests/helpers/inputs/past_limits.py"],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    return [json.loads(line)[1] for line in printed.splitlines()]


def _refusals() -> Result:
    times = [min(each) for each in zip(*(_refusal_times() for _ in range(5)), strict=True)]
    name = f"the slowest refusal of {len(times)} files past a limit, within 2 GB, against a second"
    return Result(name, max(times), 1, 1)


def measure() -> Iterator[Result]:
    yield _refusals()
    with tempfile.TemporaryDirectory() as folder:
        for suffix in _WRITERS:
            paths = (_written(folder, suffix, each) for each in (10 * _MINUTES, _MINUTES))
            jobs = [partial(api.read_motion, path) for path in paths]
            name = f"{10 * _MINUTES} minutes of `{suffix}`, against {_MINUTES}"
            tenfold, usual = seconds(*jobs, rounds=2)
            yield Result(f"time to read and dance {name}", tenfold, usual, LINEAR)
            tenfold, usual = map(megabytes, jobs)
            yield Result(f"memory for {name}", tenfold, usual, LINEAR, "MB")
