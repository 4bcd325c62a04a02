"""How like a person's the movement is, by the yardstick and the recordings in the shared data."""

import importlib.util
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import numpy as np

from nudes_addon import api
from nudes_addon.analysis.capture.observation import humanoids
from nudes_addon.engine.coordination.fit import Example
from nudes_addon.geometry.arrays import Floats

from .measuring import ROOT, SHARED, Result

_MOST_TELLS = 3
_BALLET = ("adage.ben", "barre.ben", "crossing.ben", "port-de-bras.ben", "solo.laban")
_BALLET_TELLS = ("spine_follows", "stop_together", "trunk_frozen", "head_frozen", "arm_frozen")
_FEWEST_SIGNS = 3  # For the arms, and for the legs, in a score that counts as using both.

_LEAST_CORRELATION = 0.45
_EXCERPT = 12.0  # Seconds from the start of each take.
_TRUNK_SIGN = re.compile(r"\b(torso|chest|pelvis|head|face|shoulders)\b")
# Each is a joint and an axis of an Example's angles.
_ANGLES = {"side bend": (1, 2), "forward bend": (1, 0), "twist": (1, 1), "pelvic tilt": (0, 2)}


def tells() -> Iterator[Result]:
    """Of the real LED scores, none of which the accompaniment was tuned on, and of the examples."""
    if not SHARED.exists():
        return
    yardstick = _yardstick()
    real = [path for path in sorted(SHARED.glob("laban/lbn/*.lbn")) if _uses_arms_and_legs(path)]
    counts = [len(_outside(yardstick, path) - {"mirror_gap"}) for path in real]
    name = f"tells outside the human band, on average over {len(real)} real scores"
    yield Result(name, float(np.mean(counts)), most=_MOST_TELLS, unit="tells")

    outside = [_outside(yardstick, ROOT / "presets/examples" / name) for name in _BALLET]
    for tell in _BALLET_TELLS:
        name = f"ballet examples, of {len(_BALLET)}, whose `{tell}` is outside it"
        yield Result(name, sum(tell in each for each in outside), most=0, unit="scores")


def trunks() -> Iterator[Result]:
    """Of the dance takes that are held out of the coordination model's fit."""
    if not SHARED.exists():
        return
    folder = SHARED / "mocap/cmu"
    sources = (folder / "SOURCES.tsv").read_text("utf-8").splitlines()
    dances = {row.split("\t")[0] for row in sources if "\tdance\t" in row}
    takes = [path for path in sorted(folder.glob("*.bvh"))[3::4] if path.name in dances]
    found = np.mean([trunk_correlations(path) for path in takes], axis=0)
    for angle, correlation in zip(_ANGLES, found, strict=True):
        yield Result(f"correlation of the unwritten {angle}", correlation, unit="")
    name = f"the mean of those four, over {len(takes)} takes"
    yield Result(name, float(found.mean()), least=_LEAST_CORRELATION, unit="")


def trunk_correlations(path: Path) -> Floats:
    """Drafts a take as Laban, strikes out the trunk's signs, dances it, and compares the trunks."""
    whole = api.read_motion(path)
    take = whole.resampled(lambda array: array[whole.seconds <= _EXCERPT])
    with tempfile.TemporaryDirectory() as folder:
        score = Path(folder, "draft.laban")
        api.notate(take, score)
        lines = score.read_text("utf-8").splitlines()
        score.write_text("\n".join(e for e in lines if not _TRUNK_SIGN.search(e)), "utf-8")
        again = api.read_motion(score)
    recorded, danced = (Example.of(*humanoids(e)[0], e.seconds).angles for e in (take, again))
    count = min(len(recorded), len(danced))
    return np.array(
        [
            np.corrcoef(recorded[:count, joint, axis], danced[:count, joint, axis])[0, 1]
            for joint, axis in _ANGLES.values()
        ]
    )


def _uses_arms_and_legs(path: Path) -> bool:
    """Whether it is a solo with several signs for each."""
    if path.name == "barn.lbn":  # It is a duet, and slow to dance.
        return False
    try:
        (party, *others) = api.read_motion(path).rehearsal.performances
    except api.NudesError:
        return False
    dance = party.plans[0].dance
    signs = {(goal.part.limb.name, goal.span) for goal in dance.goals if not goal.span.is_start}
    limbs = [limb for limb, _ in signs] + ["leg"] * len(dance.steps)
    is_solo = not others and len(party.plans) == 1
    return is_solo and min(limbs.count("arm"), limbs.count("leg")) >= _FEWEST_SIGNS


def _outside(yardstick: ModuleType, score: Path) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        exported = Path(folder, "dance.bvh")
        api.convert(score, exported, fps=30)
        figures = yardstick.measure(exported)
    bands = np.loadtxt(yardstick.BANDS, skiprows=1, usecols=(1, 2, 3))
    flags = yardstick.outside(figures, bands)
    return {name for name, is_outside in zip(yardstick.TELLS, flags, strict=True) if is_outside}


def _yardstick() -> ModuleType:
    spec = importlib.util.spec_from_file_location("tells", SHARED / "mocap/tells.py")
    assert spec and spec.loader
    sys.modules["tells"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
