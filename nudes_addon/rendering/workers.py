"""Shares a job's pictures out in chunks: to local processes, or to a Dask cluster.

Either way a chunk is made by a fresh process, for Blender must have a main thread to itself.
"""

import math
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib import import_module
from pathlib import Path
from typing import Any

from ..problems import NudesError
from .pictures import make_pictures

_MOST_IN_A_CHUNK = 40
_CONNECTING_SECONDS = 10
Made = dict[str, bytes]  # pictures, by their files' names


def _chunks(times: list[float], workers: int) -> list[list[float]]:
    size = min(math.ceil(len(times) / (2 * workers)), _MOST_IN_A_CHUNK)
    return [times[start : start + size] for start in range(0, len(times), size)]


def make_chunk(job: bytes, times: list[float]) -> Made:
    """It needs no file of the machine that asked."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job").write_bytes(pickle.dumps((job, times)))
        done = subprocess.run(_command(name), capture_output=True, text=True, errors="replace")
        made = {path.name: path.read_bytes() for path in folder.glob("pictures/[!.]*")}
    if len(made) < len(times):
        cause = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
        raise NudesError(f"a rendering process failed: {cause}")
    return made


def _command(folder: str) -> list[str]:
    program = f"import importlib, sys; importlib.import_module({__name__!r}).work({folder!r})"
    if __name__.startswith("bl_ext."):  # a package that Blender makes as it starts
        program = f"import bpy; {program}"
    else:  # it may be run from a checkout
        program = f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); {program}"
    blender = getattr(getattr(sys.modules.get("bpy"), "app", None), "binary_path", "")
    return (
        [blender, "-b", "--python-expr", program]
        if blender
        else [sys.executable, "-P", "-c", program]
    )


def work(folder: str) -> None:
    """What such a process runs."""
    job, times = pickle.loads(Path(folder, "job").read_bytes())
    for _ in make_pictures(pickle.loads(job), times, Path(folder, "pictures")):
        pass


def locally(job: bytes, times: list[float], processes: int) -> Iterator[Made]:
    pool = ThreadPoolExecutor(processes)
    try:
        for future in as_completed(
            pool.submit(make_chunk, job, c) for c in _chunks(times, processes)
        ):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def on_cluster(job: bytes, times: list[float], address: str) -> Iterator[Made]:
    try:
        distributed: Any = import_module("distributed")
    except ImportError:
        raise NudesError(
            'a cluster needs Dask: in a clone, run `pip install ".[cluster]"`'
        ) from None
    try:
        client = distributed.Client(address, timeout=_CONNECTING_SECONDS)
    except (OSError, ValueError):
        raise NudesError(f"no Dask scheduler answers at {address}") from None
    with client:
        # The scheduler keeps the job, so it outlives any worker.
        shared = client.submit(bytes, job)
        chunks = _chunks(times, max(len(client.nthreads()), 2))
        futures = distributed.as_completed([client.submit(make_chunk, shared, c) for c in chunks])
        for future in futures:
            yield future.result()
