"""Shares a job's pictures out to a Dask cluster.

Only this file uses the network, and it is left out of the extension.
"""

import time
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from ...problems import NudesError
from .workers import Made, chunks_of, make_chunk

_CONNECTING_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 20  # long enough for one that was started with the job, or restarts
_POLLING_SECONDS = 0.2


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
        try:
            yield from _results(client, job, times, address)
        except NudesError:
            raise
        except Exception as error:  # Dask passes on whatever was raised on another machine
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            raise NudesError(f"the cluster at {address} failed ({cause})") from None


def _results(client: Any, job: bytes, times: list[float], address: str) -> Iterator[Made]:
    shared = client.submit(bytes, job)  # the scheduler keeps it, so it outlives any worker
    chunks = chunks_of(times, max(len(client.nthreads()), 2))
    waiting = {client.submit(make_chunk, shared, chunk) for chunk in chunks}
    last_seen = time.monotonic()
    while waiting:
        if client.nthreads():
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen > _SECONDS_WITHOUT_WORKERS:
            raise NudesError(
                f"the scheduler at {address} has no workers; start one with `dask worker {address}`"
            )
        for future in [each for each in waiting if each.done()]:
            try:
                made = future.result(timeout=_SECONDS_WITHOUT_WORKERS)
            except TimeoutError:  # its worker has gone, and the pictures with it
                break
            waiting.remove(future)
            yield made
        time.sleep(_POLLING_SECONDS)
