"""Timing and memory, side by side."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import bpy

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
LINEAR = 12  # the most for ten times the work: ten, with room for the processor's cache

Job = Callable[[], object]


class Result(NamedTuple):
    name: str
    ours: float
    against: float | None = None
    most: float | None = None  # the greatest ratio that meets the target
    unit: str = "s"
    least: float | None = None  # and the least, for a measure of which more is better

    @property
    def ratio(self) -> float:
        return self.ours / (self.against or 1)

    @property
    def missed(self) -> bool:
        is_over = self.most is not None and self.ratio > self.most
        return is_over or (self.least is not None and self.ratio < self.least)

    def __str__(self) -> str:
        cells = [self.name, f"{self.ours:.3g} {self.unit}", "", "", ""]
        if self.against:
            cells[2:4] = f"{self.against:.3g} {self.unit}", f"{self.ratio:.3g}"
        if self.most is not None:
            cells[4] = f"at most {self.most:g}"
        if self.least is not None:
            cells[4] = f"at least {self.least:g}"
        if self.missed:
            cells[4] += ", MISSED"
        return f"| {' | '.join(cells)} |"


def empty_scene() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)


def seconds(*jobs: Job, before: Job = empty_scene, rounds: int = 5) -> list[float]:
    """The best time of each. They take turns, so that a busy moment falls on them all."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for number, job in enumerate(jobs):
            before()
            gc.collect()
            start = time.perf_counter()
            job()
            best[number] = min(best[number], time.perf_counter() - start)
    return best


def megabytes(job: Job) -> float:
    """The peak of what Python and NumPy allocate."""
    empty_scene()
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
