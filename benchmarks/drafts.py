"""How near drafts come to the recordings that the drafter was not tuned on, and how quickly."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nudes_addon import api
from nudes_addon.analysis.capture.observation import Observed
from nudes_addon.motion.motion import Motion
from nudes_addon.notation.formats import format_of
from nudes_addon.notation.piece.movements import degrees_between
from nudes_addon.notation.stage.settings import Settings
from nudes_addon.notation.transcribe.draft import draft_of

from .measuring import SHARED, Result

_MOST_DEGREES = {".ben": 9, ".laban": 13}
_MOST_LINES = {".ben": 30, ".laban": None}
_FRAME = 0.05  # Seconds.
_DETAIL = 0.5


class Measures(NamedTuple):
    limbs: float  # In degrees.
    path: float  # In leg lengths.
    lines: float  # In a second.
    jolt: float  # The hips' greatest acceleration, against the recording's.
    cost: float  # The time that drafting takes, against the recording's length.


def accuracy() -> Iterator[Result]:
    """The drafter was tuned on the first take, the third and so on. These are the others."""
    if not SHARED.exists():
        return
    found: dict[str, list[Measures]] = {suffix: [] for suffix in _MOST_DEGREES}
    for path in sorted(SHARED.glob("mocap/cmu/*.bvh"))[1::2]:
        take = api.read_motion(path)
        for suffix, own in found.items():
            own.append(_measured(take, suffix))
    for suffix, own in found.items():
        mean = Measures(*np.mean(own, axis=0).tolist())
        name = f"`{suffix}` drafts of {len(own)} takes"
        yield Result(f"{name}: limbs", mean.limbs, most=_MOST_DEGREES[suffix], unit="degrees")
        yield Result(f"{name}: path", mean.path, most=0.25, unit="leg lengths")
        yield Result(f"{name}: lines a second", mean.lines, most=_MOST_LINES[suffix], unit="")
        jolting = sum(each.jolt > 1 for each in own)
        yield Result(f"{name}: hips jolt more than recorded", jolting, most=0, unit="takes")
        yield Result(f"{name}: time, against the take's length", mean.cost, most=0.25, unit="")


def _measured(take: Motion, suffix: str) -> Measures:
    start = time.process_time()
    text, _ = draft_of(take, suffix, None, _DETAIL)
    cost = time.process_time() - start
    name = f"draft{suffix}"
    again = format_of(Path(name)).perform(text, name, Settings())
    length = float(take.seconds[-1])
    seconds = np.arange(0, length, _FRAME)
    seen, danced = (Observed.all_in(each)[0].at(seconds) for each in (take, again))
    return Measures(
        float(degrees_between(seen.limb_links, danced.limb_links).mean()),
        float(np.abs(seen.places - danced.places).mean() / seen.dancer.leg_length),
        text.count("\n") / length,
        _jolt(danced) / _jolt(seen),
        cost / length,
    )


def _jolt(seen: Observed) -> float:
    return float(np.linalg.norm(np.diff(seen.posture.origins, 2, axis=0), axis=1).max())
