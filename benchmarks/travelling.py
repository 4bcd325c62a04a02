"""Generating walks, and dancing with many dancers."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nudes_addon import api

from .measuring import ROOT, Result, empty_scene, seconds

_DANCERS = 50
_A_MINUTE = 73.0  # metres


def measure() -> Iterator[Result]:
    rigs: list[Any] = []

    def cast(count: int = 1) -> None:
        empty_scene()
        rigs[:] = [
            api.add_figure(skin="STICK", location=(n, 0, 0)).armatures[0] for n in range(count)
        ]

    cast()
    first, last = api.walk(rigs[0], _A_MINUTE).frames
    (one,) = seconds(lambda: api.walk(rigs[0], _A_MINUTE), before=cast)
    yield Result(
        "generate and key a minute of walking, against playing it", one, (last - first) / 24, 0.01
    )

    def walk_all() -> None:
        for rig in rigs:
            api.walk(rig, 10)

    (one,) = seconds(walk_all, before=cast)
    (many,) = seconds(walk_all, before=lambda: cast(_DANCERS), rounds=3)
    yield Result(f"{_DANCERS} walkers, against one", many, one, _DANCERS)

    header, opener, body = (
        (ROOT / "presets/examples/crossing.ben").read_text("utf-8").partition("\nframe")
    )
    with tempfile.TemporaryDirectory() as folder:
        solo, company = Path(folder, "solo.ben"), Path(folder, "company.ben")
        solo.write_text(header + opener + body, "utf-8")
        staves = "".join(f"\ndancer {n}{opener}{body}" for n in range(_DANCERS))
        company.write_text(header + staves, "utf-8")
        one, many = seconds(
            lambda: api.import_file(solo), lambda: api.import_file(company), rounds=2
        )
    yield Result(f"import a score of {_DANCERS} dancers, against one", many, one, _DANCERS)
