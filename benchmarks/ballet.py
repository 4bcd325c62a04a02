"""Ballet in words: how quickly an exercise is danced, and how truly steps join."""

import random
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from itertools import count
from pathlib import Path

from nudes_addon import api
from nudes_addon.notation.steps.data.library import built_in_steps

from .measuring import ROOT, Result, seconds

_MOST_SHARE = 0.025
# Each of these has 32 counts.
_EXERCISES = {
    "petit allegro": """2/4, tempo 104
        Start: 5th, right foot back
        &1 glissade derrière, arms demi-seconde
        &2 assemblé dessus
        3-4 2 changements, bras bas
        5-6 échappé sauté changé
        7-8 pas de bourrée dessous
        Repeat other side
        Repeat all""",
    "tendus": """2/4, tempo 92
        1-6 3 tendus devant
        7-8 demi-plié
        Repeat en croix""",
}
_PAIRS = 400
_SEED = 2026


def speed() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in _EXERCISES.items():
            yield _timed(name, text, Path(folder))


def _timed(name: str, text: str, folder: Path) -> Result:
    numbers = count()

    def dance() -> float:
        # A file that was danced before would come from the cache.
        path = folder / f"{name} {next(numbers)}.ballet"
        path.write_text(f"{path.stem}\n{text}", "utf-8")
        return float(api.read_motion(path).seconds[-1])

    playing = dance()
    (ours,) = seconds(dance)
    return Result(
        f"read and dance 32 counts of {name}, against playing them", ours, playing, _MOST_SHARE
    )


def pairs() -> Iterator[Result]:
    """Of a seeded sample of the pairs of steps that can follow each other."""
    sys.path.append(str(ROOT / "tests"))
    faults = import_module("helpers.scorecard").faults
    choose = random.Random(_SEED).choice
    names = [step.name for step in built_in_steps()]
    found: list[set[str]] = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pair.ballet")
        while len(found) < _PAIRS:
            path.write_text(f"tempo 96\n{choose(names)}\n{choose(names)}", "utf-8")
            try:
                found.append(set(faults(api.read_motion(path))))
            except api.NudesError as error:
                if "cannot follow" not in error.message:
                    raise
    yield Result(
        f"pairs of steps, of {_PAIRS}, that miss the scorecard",
        sum(map(bool, found)),
        most=0,
        unit="pairs",
    )
    for kind in sorted(set().union(*found)):
        yield Result(
            f"those with a fault of `{kind}`", sum(kind in each for each in found), unit="pairs"
        )
