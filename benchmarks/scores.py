"""Importing Benesh scores."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nudes_addon import api

from .measuring import LINEAR, ROOT, Result, seconds

_FRAMES = 2000
_TEMPO = 120


def repeated_adage(frames: int) -> str:
    """Over and over, at the usual tempo."""
    text = (ROOT / "presets/examples/adage.ben").read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if not line.startswith(("bar", "hold"))]
    bodies = "\n".join(lines).split("\nframe")[1:]
    return f"benesh 1\ntempo {_TEMPO}" + "".join(
        f"\nframe{bodies[n % len(bodies)]}" for n in range(frames)
    )


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        jobs = []
        for frames in (_FRAMES, 10 * _FRAMES):
            path = Path(folder, f"{frames}.ben")
            path.write_text(repeated_adage(frames), encoding="utf-8")
            jobs.append(partial(api.import_file, path))
        usual, tenfold = seconds(jobs[0], rounds=3)[0], seconds(jobs[1], rounds=1)[0]
    name = f"import a score of {_FRAMES:,} frames, against playing it"
    yield Result(name, usual, _FRAMES * 60 / _TEMPO, 0.01)
    yield Result("time at ten times the score", tenfold, usual, LINEAR)
    long, short = _describing()
    yield Result("describe ten times the score", long, short, LINEAR)


def _describing() -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        jobs = []
        for frames in (500, 50):
            path = Path(folder, f"{frames}.ben")
            path.write_text(repeated_adage(frames), encoding="utf-8")
            jobs.append(partial(api.describe, api.read_motion(path)))
    return seconds(*jobs, rounds=3)
