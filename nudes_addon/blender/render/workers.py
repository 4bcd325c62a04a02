"""Shares a job's pictures out in chunks, to processes of this machine.

A chunk is made by a fresh process, for Blender must have a main thread to itself.
"""

import math
import pickle
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeAlias

from ...processes import run_python
from .pictures import make_pictures

PictureFiles: TypeAlias = dict[str, bytes]  # The contents of each picture's file, by its name.

_CHUNKS_PER_WORKER = 2  # With more than one each, a quick worker can relieve a slow one.
_LARGEST_CHUNK = 40  # In pictures. An interrupted run loses the chunks that were being made.


def chunks_of(times: list[float], worker_count: int) -> list[list[float]]:
    size = min(math.ceil(len(times) / (_CHUNKS_PER_WORKER * worker_count)), _LARGEST_CHUNK)
    return [times[start : start + size] for start in range(0, len(times), size)]


def render_chunk(job: bytes, times: list[float]) -> PictureFiles:
    """Make some pictures of a packed job in a fresh process.

    It needs no file of the machine that asked, so it can run on a cluster's worker.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job").write_bytes(pickle.dumps((job, times)))
        program = f"import importlib; importlib.import_module({__name__!a}).run_worker({name!a})"
        run_python(program, "rendering", needs_package=True)
        return {path.name: path.read_bytes() for path in folder.glob("pictures/[!.]*")}


def run_worker(folder: str) -> None:
    """Make the pictures that the folder's job file asks for. The fresh process calls this."""
    job, times = pickle.loads(Path(folder, "job").read_bytes())
    for _ in make_pictures(pickle.loads(job), times, Path(folder, "pictures")):
        pass


def render_locally(job: bytes, times: list[float], process_count: int) -> Iterator[PictureFiles]:
    """Yield each chunk's pictures as it is finished. Each thread only waits for a process."""
    pool = ThreadPoolExecutor(process_count)
    try:
        chunks = chunks_of(times, process_count)
        # A list of the futures would keep every picture in memory until the end.
        futures = (pool.submit(render_chunk, job, chunk) for chunk in chunks)
        for future in as_completed(futures):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)
