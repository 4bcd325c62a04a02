"""Runs atheris on the readers. It keeps the shortest input for each distinct failure, and goes on.

A failure is any exception but NudesError, a warning from NumPy, a result that is not finite, or a
reading that takes over two seconds.
"""

import argparse
import json
import random
import re
import resource
import signal
import subprocess
import sys
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

atheris = import_module("atheris")
with atheris.instrument_imports(include=["nudes_addon"]):
    from fuzz_targets import ROOT, TARGETS, Target, documented_words, seeds, shrink_limits

    from nudes_addon.problems import NudesError

_PATIENCE = 2.0  # seconds of the processor's time, for one step
_PERFORMING = 0.5  # the share of the time that goes on performances
_MEMORY = 4 << 30
_TOKEN = re.compile(rb"-?[0-9.]+|[\w\x80-\xff]+|\s+|.", re.DOTALL)
_AWKWARD = [
    *b"0 -0 -1 1 2 3 0.5 1e-9 1e-320 90 180 360 999 1e6 1e12 1e999 nan inf NaN 1/0 1/9999".split(),
    *b'null true [] {} "" "x" [[]] 99999999999999999999 . - \0'.split(),
    *(each.encode() for each in ["²", "٣", "½", "İ", "ß", "\u2028", "\xa0"]),
    b"9" * 400,
    b"9" * 5000,
]


class _TooSlow(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise _TooSlow


class Run:
    def __init__(self, target: Target, folder: Path) -> None:
        self.target, self.folder = target, folder
        self.counts: Counter[str] = Counter()
        self.shortest: dict[str, int] = {}
        self.start = self.saved = time.monotonic()
        self.performing = 0.0
        self.lines = [line for seed in seeds(target) for line in seed.splitlines(keepends=True)]
        self.words = documented_words()

    def try_input(self, data: bytes) -> None:
        path = self.folder / f"input{self.target.suffix}"
        path.write_bytes(data)
        self.counts["inputs"] += 1
        if self._passes(self.target.read, path):
            self.counts["read"] += 1
            began = time.monotonic()
            if self.target.perform and self.performing < _PERFORMING * (began - self.start):
                self.counts["performed"] += self._passes(self.target.perform, path)
                self.performing += time.monotonic() - began
        if time.monotonic() > self.saved + 1:  # libFuzzer leaves without returning
            self.saved = time.monotonic()
            tally = {
                "seconds": round(self.saved - self.start),
                "seconds of the processor": round(time.process_time()),
                "failures": len(self.shortest),
            }
            (self.folder / "tally.json").write_text(json.dumps(tally | self.counts), "utf-8")

    def _passes(self, step: Callable[[Path], object], path: Path) -> bool:
        try:
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, _PATIENCE)
                step(path)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except NudesError:
            return False
        except _TooSlow as error:
            if step is self.target.read:
                self._keep(error, path)
            return False
        except Exception as error:
            self._keep(error, path)
            return False
        return True

    def _keep(self, error: BaseException, path: Path) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        last = [frames[-1], *(each for each in frames if "nudes_addon" in each.filename)][-1]
        name = f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
        if len(data := path.read_bytes()) < self.shortest.get(name, sys.maxsize):
            self.shortest[name] = len(data)
            kept = self.folder / "failures" / name
            kept.with_suffix(path.suffix).write_bytes(data)
            kept.with_suffix(".trace").write_text(traceback.format_exc(), "utf-8")

    def mutated(self, data: bytes, most: int, seed: int) -> bytes:
        """Changes to bytes seldom get past a keyword, so most changes are to words and lines."""
        chance = random.Random(seed)
        lines = data.splitlines(keepends=True)
        if not lines or chance.random() < 0.2:
            return bytes(atheris.Mutate(data, most))
        at, other = chance.randrange(len(lines)), chance.choice(self.lines)
        if chance.random() < 0.3:
            lines[at : at + chance.choice((0, 0, 1, 2, 20))] = chance.choice(([], [other]))
        else:
            tokens = _TOKEN.findall(lines[at])
            place = chance.choice([n for n, t in enumerate(tokens) if not t.isspace()] or [0])
            new = chance.choice(chance.choice((_AWKWARD, self.words, _TOKEN.findall(other))))
            tokens[place] = chance.choice((new, new, new, b"", tokens[place] + b" " + new))
            lines[at] = b"".join(tokens)
        return b"".join(lines)[:most]


def fuzz(target: Target, folder: Path, seconds: int) -> None:
    for name in ("corpus", "failures"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    shrink_limits()
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    warnings.simplefilter("error", RuntimeWarning)
    signal.signal(signal.SIGVTALRM, _give_up)
    run = Run(target, folder)
    options = [f"-max_total_time={seconds}", "-max_len=16000", f"-artifact_prefix={folder}/"]
    options.append("-mutate_depth=2")  # after more changes than that, few inputs can be read
    arguments = [sys.argv[0], *options, "-verbosity=0", "-rss_limit_mb=0", str(folder / "corpus")]
    atheris.Setup(arguments, run.try_input, custom_mutator=run.mutated)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("readers", nargs="*", help=f"any of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--out", type=Path, default=ROOT / "out" / "fuzz")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.readers) - set(TARGETS):
        parser.error(f"unknown readers: {', '.join(sorted(unknown))}")
    failures = 0
    for name in options.readers or TARGETS:
        folder = options.out / name
        if options.child:
            fuzz(TARGETS[name], folder, options.seconds)
        folder.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, __file__, name, "--child", f"--seconds={options.seconds}"]
        with (folder / "log").open("wb") as log:
            status = subprocess.call([*command, f"--out={options.out}"], stderr=log)
        if status:
            print(f"{name}: the fuzzer stopped early; see {folder / 'log'}")
            failures += 1
        else:
            tally = json.loads((folder / "tally.json").read_text("utf-8"))
            print(f"{name}: {', '.join(f'{n:,} {what}' for what, n in tally.items())}", flush=True)
            failures += tally["failures"]
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
