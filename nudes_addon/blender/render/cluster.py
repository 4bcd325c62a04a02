"""Shares a job's pictures out to a Dask cluster.

Only this file uses the network, and it is left out of the extension. Dask is an optional extra,
so its client is untyped here.
"""

import time
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from ...problems import NudesError
from .workers import PictureFiles, chunks_of, render_chunk

_CONNECTING_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 20  # It allows for a worker that was started with the job, or restarts.
_POLLING_SECONDS = 0.2
_FEWEST_WORKERS = 2  # The pictures are divided as for at least this many, since more may join.


def render_on_cluster(job: bytes, times: list[float], address: str) -> Iterator[PictureFiles]:
    """Yield each chunk's pictures as it is finished. `address` is that of the scheduler."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        message = 'a cluster needs Dask: in a clone, run `pip install ".[cluster]"`'
        raise NudesError(message) from None
    try:
        client = distributed.Client(address, timeout=_CONNECTING_SECONDS)
    except (OSError, ValueError):
        raise NudesError(f"no Dask scheduler answers at {address}") from None
    with client:
        try:
            yield from _finished_chunks(client, job, times, address)
        except NudesError:
            raise
        except Exception as error:  # Dask passes on whatever was raised on another machine.
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            raise NudesError(f"the cluster at {address} failed ({cause})") from None


def _finished_chunks(
    client: Any, job: bytes, times: list[float], address: str
) -> Iterator[PictureFiles]:
    """Submit the chunks and poll for them. Give up if the cluster stays without workers."""
    shared_job = client.submit(bytes, job)  # The scheduler keeps it, so it outlives any worker.
    worker_count = max(len(client.nthreads()), _FEWEST_WORKERS)
    chunks = chunks_of(times, worker_count)
    pending = {client.submit(render_chunk, shared_job, chunk) for chunk in chunks}
    worker_last_seen = time.monotonic()
    while pending:
        if client.nthreads():
            worker_last_seen = time.monotonic()
        elif time.monotonic() - worker_last_seen > _SECONDS_WITHOUT_WORKERS:
            raise NudesError(
                f"the scheduler at {address} has no workers; start one with `dask worker {address}`"
            )
        finished = [future for future in pending if future.done()]
        for future in finished:
            try:
                pictures = future.result(timeout=_SECONDS_WITHOUT_WORKERS)
            except TimeoutError:  # Its worker has gone, and the pictures with it.
                break
            pending.remove(future)
            yield pictures
        time.sleep(_POLLING_SECONDS)
