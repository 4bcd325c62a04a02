"""Describing Benesh scores."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nudes_addon import api

from .measuring import LINEAR, ROOT, Result, seconds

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
