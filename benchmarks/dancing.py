"""Importing travelling scores in each notation, changing one sign, and dancing longer ones."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from nudes_addon import api

from .measuring import LINEAR, ROOT, Result, empty_scene, seconds

_MINUTES, _LONGEST = 3, 166
_DANCE = "import sys; from nudes_addon import api; api.read_motion(sys.argv[1], fps=24)"
_BARS = 30  # in a minute, of four beats at the usual tempo
_IMPORT, _EDIT = 0.025, 0.1

# Each goes round a square, and moves its arms and its trunk in every bar.
_BENESH = (
    "frame\nstep right\nrhand level 1.6 3.9\nlhand level -1.6 3.9\ntorso tilt -20\n"
    "frame\nstep left\nframe\nstep right right\nrhand level 0.8 1.5\nlhand level -0.8 1.5\ntorso\n"
    "frame\nfeet first flat\nturn right 1/4\n"
)
_LABAN = (
    "bar\n1 step right forward\n2 step left forward\n3 step right right low\n"
    "4 step left place\n1 both arms side high for 2\n3 both arms down for 2\n"
    "1 torso left high\n3 torso normal\n4 turn right 90\n"
)
_EWMN = (
    "then\nweight | right 0 | left 0 | right 2 | both\nfront | . | . | . | right 2\n"
    "right arm | 3/2 | - | 0 | -\nleft arm | 3/6 | - | 0 | -\n"
)
# A sign in a bar of the score, and another that may stand for it.
_CHANGES = {
    ".ben": {"an arm": ("1.6 3.9", "2 3"), "a step": ("step left\n", "step left 1.2\n")},
    ".laban": {
        "an arm": ("side high", "side middle"),
        "a step": ("left forward", "left forward long"),
    },
}


def _text(
    suffix: str, bars: list[str], dancers: int = 1, other_bars: list[str] | None = None
) -> str:
    """The first dancer has the `bars`, and the rest the others."""
    header, start = {
        ".ben": ("benesh 1\nstyle neutral\n", "frame\n"),
        ".laban": ("laban 1\n", "start\nstep both place middle\n"),
        ".ewmn": ("ewmn 1\nreading body\n", "right arm | 0\n"),
    }[suffix]
    staves = [start + "".join(each) for each in [bars, *[other_bars or bars] * (dancers - 1)]]
    names = [f"dancer D{number}\n" * (dancers > 1) for number in range(dancers)]
    return header + "".join(name + stave for name, stave in zip(names, staves, strict=True))


def _bars(suffix: str, minutes: int) -> list[str]:
    return [{".ben": _BENESH, ".laban": _LABAN, ".ewmn": _EWMN}[suffix]] * (minutes * _BARS)


def _written(folder: str, suffix: str, minutes: int) -> Path:
    path = Path(folder, f"{minutes}{suffix}")
    if suffix == ".lbn":
        api.convert(_written(folder, ".laban", minutes), path, overwrite=True)
    else:
        path.write_text(_text(suffix, _bars(suffix, minutes)), "utf-8")
    return path


def imports() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".ben", ".laban", ".lbn", ".ewmn"):
            (ours,) = seconds(
                partial(api.import_file, _written(folder, suffix, _MINUTES)), rounds=2
            )
            name = f"import {_MINUTES} minutes of `{suffix}`, against playing it"
            yield Result(name, ours, 60 * _MINUTES, _IMPORT)


def edits() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        for suffix, dancers in ((".ben", 1), (".laban", 1), (".laban", 3)):
            yield from _edits(Path(folder, f"edited{suffix}"), dancers)


def _edits(path: Path, dancers: int) -> Iterator[Result]:
    bars, rigs = _bars(path.suffix, _MINUTES), []
    path.write_text(_text(path.suffix, bars, dancers), "utf-8")
    (whole,) = seconds(lambda: rigs.extend(api.import_file(path).armatures), rounds=1)
    for what, change in _CHANGES[path.suffix].items():
        typing = _typing(path, dancers, bars, change)
        # The slower place counts, since the target holds wherever the change is.
        ours = max(seconds(partial(api.reload, rigs[0]), before=typing, rounds=1)[0] for _ in "12")
        name = f"reload `{path.suffix}` for {dancers} with {what} changed, against importing it"
        yield Result(name, ours, whole, _EDIT)
    empty_scene()


def _typing(
    path: Path, dancers: int, bars: list[str], change: tuple[str, str]
) -> Callable[[], None]:
    """Each time, it makes the change in one more bar: early on, and then late."""
    places = cycle(len(bars) * tenths // 10 for tenths in (1, 9, 5, 3, 7))

    def type_one() -> None:
        place = next(places)
        bars[place] = bars[place].replace(*change, 1)
        others = _bars(path.suffix, _MINUTES)
        path.write_text(_text(path.suffix, bars, dancers, others), "utf-8")

    return type_one


def lengths() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".ben", ".laban"):
            paths = (_written(folder, suffix, each) for each in (10 * _MINUTES, _MINUTES))
            tenfold, usual = seconds(*(partial(api.read_motion, each) for each in paths), rounds=1)
            name = f"dance {10 * _MINUTES} minutes of `{suffix}`, against {_MINUTES}"
            yield Result(name, tenfold, usual, LINEAR)


def longest() -> Iterator[Result]:
    """In a process of its own, as it is the whole process's memory that counts."""
    with tempfile.TemporaryDirectory() as folder:
        path = _written(folder, ".laban", _LONGEST)
        subprocess.run([sys.executable, "-c", _DANCE, path], check=True, cwd=ROOT)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3
    yield Result(
        f"memory to dance {_LONGEST} minutes of `.laban`, against 2 GB", peak, 2e3, 1, "MB"
    )
