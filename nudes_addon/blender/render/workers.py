"""Shares a job's pictures out in chunks, to processes of this machine.

A chunk is made by a fresh process, for Blender must have a main thread to itself.
"""

import math
import pickle
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from ...processes import run_python
from .pictures import make_pictures

_MOST_IN_A_CHUNK = 40
Made = dict[str, bytes]  # pictures, by their files' names


def chunks_of(times: list[float], workers: int) -> list[list[float]]:
    size = min(math.ceil(len(times) / (2 * workers)), _MOST_IN_A_CHUNK)
    return [times[start : start + size] for start in range(0, len(times), size)]


def make_chunk(job: bytes, times: list[float]) -> Made:
    """It needs no file of the machine that asked."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job").write_bytes(pickle.dumps((job, times)))
        program = f"import importlib; importlib.import_module({__name__!a}).work({name!a})"
        run_python(program, "rendering", needs_package=True)
        return {path.name: path.read_bytes() for path in folder.glob("pictures/[!.]*")}


def work(folder: str) -> None:
    """What such a process runs."""
    job, times = pickle.loads(Path(folder, "job").read_bytes())
    for _ in make_pictures(pickle.loads(job), times, Path(folder, "pictures")):
        pass


def locally(job: bytes, times: list[float], processes: int) -> Iterator[Made]:
    pool = ThreadPoolExecutor(processes)
    try:
        futures = (pool.submit(make_chunk, job, each) for each in chunks_of(times, processes))
        for future in as_completed(futures):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)
