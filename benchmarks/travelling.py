"""Generating walks, and dancing with many dancers."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nudes_addon import api

from .measuring import ROOT, Result, empty_scene, seconds

_DANCERS = 50
_SOLO_RUNS = 8
_MOST_RATIO = 10
_A_MINUTE = 73.0  # metres


def measure() -> Iterator[Result]:
    rigs: list[Any] = []

    def cast() -> None:
        empty_scene()
        rigs[:] = api.add_figure(skin="STICK").armatures

    cast()
    first, last = api.walk(rigs[0], _A_MINUTE).frames
    (one,) = seconds(lambda: api.walk(rigs[0], _A_MINUTE), before=cast)
    yield Result(
        "generate and key a minute of walking, against playing it", one, (last - first) / 24, 0.01
    )

    header, opener, body = (
        (ROOT / "presets/examples/crossing.ben").read_text("utf-8").partition("\nframe")
    )
    with tempfile.TemporaryDirectory() as folder:
        solo, group, company = (Path(folder, f"{name}.ben") for name in ("one", "group", "all"))
        solo.write_text(header + opener + body, "utf-8")
        group.write_text(f"{header}\ngroup {_DANCERS}{opener}{body}", "utf-8")
        staves = "".join(f"\ndancer {n}{opener}{body}" for n in range(_DANCERS))
        company.write_text(header + staves, "utf-8")

        def one_by_one() -> float:
            times = []
            for _ in range(_SOLO_RUNS):
                empty_scene()
                start = time.perf_counter()
                api.import_file(solo)
                times.append(time.perf_counter() - start)
            return sum(times) / len(times)

        # A short run's best time is luckier than a long one's, so one dancer's is a mean.
        before = one_by_one()
        grouped, many = seconds(
            lambda: api.import_file(group),
            lambda: api.import_file(company),
            before=empty_scene,
            rounds=2,
        )
        one = (before + one_by_one()) / 2
    yield Result(f"import a group of {_DANCERS} in unison, against one", grouped, one, _MOST_RATIO)
    yield Result(f"import {_DANCERS} like staves, against one", many, one, _MOST_RATIO)
