"""Floor work: how truly its positions join, and how its tumbles compare with recorded ones."""

import random
import sys
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from nudes_addon import api

from .measuring import ROOT, Result

_PAIRS = 80
_SEED = 47
_RECORDINGS = ROOT.parent / "shared/mocap/cmu"


def _helper(name: str) -> ModuleType:
    sys.path.append(str(ROOT / "tests"))
    return import_module(f"helpers.{name}")


def ways() -> Iterator[Result]:
    """Of a seeded sample of the pairs of positions, with four seconds for each way."""
    choice = random.Random(_SEED)
    faults = _helper("scorecard").faults
    off_balance = _helper("travelling").off_balance
    found: list[set[str]] = []
    for _ in range(_PAIRS):
        first, second = choice.sample(_helper("floor").PLACES, 2)
        figure = choice.choice(("woman", "man"))
        text = f"figure {figure}\nstart\nfloor {first}\nbar 1\n1 floor {second} for 4"
        motion = _helper("simulated").danced(text)
        found.append({*faults(motion), *["balance"] * (int(off_balance(motion, -1)) > 0)})
    missing = sum(map(bool, found))
    yield Result(f"ways of {_PAIRS} that miss the scorecard", missing, most=0, unit="ways")
    for kind in sorted(set().union(*found)):
        count = sum(kind in each for each in found)
        yield Result(f"those with a fault of `{kind}`", count, unit="ways")


def tumbles() -> Iterator[Result]:
    """Each is danced in about the time that the recorded one takes from standing to standing."""
    floor = _helper("floor")
    cases = (
        ("cartwheel", "cartwheel right for 3.2", floor.CARTWHEELS[1]),
        ("roll", "somersault forward for 2.4", floor.DIVE_ROLL),
    )
    for name, words, take in cases if _RECORDINGS.exists() else ():
        ours = floor.tumble_figures(_helper("simulated").danced(f"bar 1\n1 {words}"))
        recorded = floor.tumble_figures(api.read_motion(_RECORDINGS / take))
        for measure, value in ours.items():
            yield Result(f"{name}: {measure}", value, recorded[measure], unit="")
