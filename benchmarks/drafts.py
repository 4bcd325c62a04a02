"""How near drafts come to the recordings that the drafter was not tuned on, and how quickly."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nudes_addon import api
from nudes_addon.analysis.capture.observation import Observed
from nudes_addon.files import read_text
from nudes_addon.geometry.arrays import degrees_between
from nudes_addon.motion.motion import Motion
from nudes_addon.notation.formats import format_of
from nudes_addon.notation.stage.settings import Settings
from nudes_addon.notation.transcribe.conversion import read_piece, written
from nudes_addon.notation.transcribe.draft import draft_of
from nudes_addon.problems import NudesError

from .measuring import LINEAR, ROOT, SHARED, Result, seconds

_MOST_DEGREES = {".ben": 9, ".laban": 13}
_MOST_LINES = {".ben": 30, ".laban": None}
_FRAME = 0.05  # Seconds.
_DETAIL = 0.5
_TEMPO = 120
_ENDS = ("lhand", "rhand", "lfoot", "rfoot")
_OTHER_NOTATION = {".ben": ".laban", ".laban": ".ben", ".lbn": ".ben"}


class Measures(NamedTuple):
    limbs: float  # In degrees.
    path: float  # In leg lengths.
    lines: float  # In a second.
    jolt: float  # The hips' greatest acceleration, against the recording's.
    whip: float  # The same for the wrists and the ankles.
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
        whipping = sum(each.whip > 1 for each in own)
        yield Result(f"{name}: limbs jolt more than recorded", whipping, most=0, unit="takes")
        yield Result(f"{name}: time, against the take's length", mean.cost, most=0.25, unit="")


def _measured(take: Motion, suffix: str) -> Measures:
    start = time.process_time()
    text, _ = draft_of(take, suffix, None, _DETAIL)
    cost = time.process_time() - start
    name = f"draft{suffix}"
    again = format_of(Path(name)).perform(text, name, Settings())
    length = float(take.seconds[-1])
    times = np.arange(0, length, _FRAME)
    seen, danced = (Observed.all_in(each)[0].at(times) for each in (take, again))
    return Measures(
        float(degrees_between(seen.limb_links, danced.limb_links).mean()),
        float(np.abs(seen.places - danced.places).mean() / seen.dancer.leg_length),
        text.count("\n") / length,
        _jolt(danced, "pelvis") / _jolt(seen, "pelvis"),
        _jolt(danced, *_ENDS) / _jolt(seen, *_ENDS),
        cost / length,
    )


def _jolt(seen: Observed, *roles: str) -> float:
    paths = [seen.posture.origins if role == "pelvis" else seen.joints(role) for role in roles]
    return float(np.linalg.norm(np.diff(paths, 2, axis=1), axis=2).max())


def lengths() -> Iterator[Result]:
    """The first 3 seconds of a salsa, against all 30 of it."""
    if not SHARED.exists():
        return
    whole = api.read_motion(SHARED / "mocap/cmu/salsa_03.bvh")
    tenth = whole.resampled(lambda array: array[: len(whole.frames) // 10])
    for suffix in _MOST_DEGREES:
        jobs = [partial(draft_of, take, suffix, _TEMPO, _DETAIL) for take in (whole, tenth)]
        long, short = seconds(*jobs, rounds=2)
        yield Result(f"a `{suffix}` draft of ten times the length", long, short, LINEAR)


def conversions() -> Iterator[Result]:
    """Each bundled and each real score is written in the other notation, and both are danced."""
    paths = sorted(ROOT.glob("presets/examples/*.*")) + sorted(SHARED.glob("laban/lbn/**/*.lbn"))
    misses: list[float] = []
    for path in (each for each in paths if each.suffix in _OTHER_NOTATION):
        suffix = _OTHER_NOTATION[path.suffix]
        try:
            piece = read_piece(read_text(path), str(path), Settings())
        except NudesError:  # Two of the real scores are empty.
            continue
        text, _ = written(piece, suffix)
        again = format_of(Path(f"x{suffix}")).perform(text, f"x{suffix}", Settings())
        companies = [Observed.all_in(each) for each in (api.read_motion(path), again)]
        times = np.arange(0, companies[0][0].seconds[-1], _FRAME)
        pairs = ((a.at(times), b.at(times)) for a, b in zip(*companies, strict=True))
        degrees = [degrees_between(a.limb_links, b.limb_links) for a, b in pairs]
        misses.append(float(np.mean(degrees)))
    name = f"{len(misses)} scores in the other notation"
    yield Result(f"{name}: limbs", float(np.mean(misses)), most=3, unit="degrees")
    yield Result(f"{name}: over 3 degrees", sum(each > 3 for each in misses), most=0, unit="scores")
