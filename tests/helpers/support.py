"""Shared data, small figures, and geometry worked out apart from the product's own."""

import csv
import gzip
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "presets/examples"
FIGURES = ROOT / "presets/figures"
SHARED = ROOT.parent / "shared"
REAL = SHARED / "nudes/scripts"
needs_shared = pytest.mark.skipif(not REAL.exists(), reason="../shared is not beside the checkout")

# A trunk at the origin. The elbow is at (100, -200, 0), with the forearm hanging below it.
ARM = """
figure body 3 upper trunk fore
ellipsoid upper 20 100 20
ellipsoid trunk 60 120 40
ellipsoid fore 10 100 10
joint shoulder trunk 100 0 0 upper 0 100 0
joint elbow upper 0 -100 0 fore 0 100 0
repeat 0 1 moveto body trunk 0 0 0
"""

BALLS = """
figure one 1 red
figure two 1 blue
ellipsoid red 10 10 10
ellipsoid blue 30 30 30
"""


def index():
    if not REAL.exists():
        return {}
    with (SHARED / "nudes/index.tsv").open(encoding="utf-8") as file:
        return {row["script"]: row for row in csv.DictReader(file, delimiter="\t")}


def with_expected():
    return [name for name, row in index().items() if row["exact_through_frame"] != "none"]


def read_table(lines):
    """By frame and part: centre, semi-axes, orientation and colour."""
    table = {}
    for frame, part, *numbers in list(csv.reader(lines))[1:]:
        n = np.array(numbers, dtype=float)
        table.setdefault(int(frame), {})[part] = n[:3], n[3:6], n[6:15].reshape(3, 3), n[15:]
    return table


def expected(name):
    with gzip.open(SHARED / f"nudes/expected/{name}.csv.gz", "rt") as file:
        return read_table(file)


def turn(axis, degrees):
    """Rodrigues' formula."""
    x, y, z = np.eye(3)["xyz".index(axis)] if isinstance(axis, str) else axis
    k, t = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), np.radians(degrees)
    return np.eye(3) + np.sin(t) * k + (1 - np.cos(t)) * k @ k


def degrees_between(first, second):
    return np.degrees(2 * np.arcsin(min(np.linalg.norm(first - second) / 8**0.5, 1)))


def centre(motion, part, sample=-1):
    return motion.centres[sample, motion.parts.index(part)]


def orientation(motion, part, sample=-1):
    return motion.orientations[sample, motion.parts.index(part)]


def size(motion, part, sample=-1):
    return motion.semi_axes[sample, motion.parts.index(part)]


def shape(motion, part, sample=-1):
    return tuple(get(motion, part, sample) for get in (centre, orientation, size))


def lowest(motion, part, sample=-1):
    middle, axes, sizes = shape(motion, part, sample)
    return middle[1] - np.linalg.norm(axes[1] * sizes)


def warnings(result):
    return [notice for notice in result.notices if notice.is_warning]


def searched_gap(first, second):
    """The signed distance of two (centre, orientation, semi-axes), by trying directions."""
    random = np.random.default_rng(0)
    a, b = first[1] * first[2], second[1] * second[2]

    def gaps(n):
        reach = np.linalg.norm(n @ a, axis=-1) + np.linalg.norm(n @ b, axis=-1)
        return n @ (second[0] - first[0]) - reach

    def units(vectors):
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)

    tries = units(random.normal(size=(4000, 3)))
    best = tries[np.argsort(-gaps(tries))[:12]]
    for spread in 0.2 * 0.85 ** np.arange(70):
        tries = units(best[:, None] + spread * random.normal(size=(12, 40, 3)))
        tries[:, 0] = best
        best = tries[np.arange(12), gaps(tries).argmax(axis=1)]
    return gaps(best).max()


def posed(figure, *lines):
    """A built-in figure's script, with these actions in frame 2. `?` is each side in turn."""
    text = (FIGURES / f"{figure}.n").read_text(encoding="utf-8").removesuffix("stop\n")
    actions = (line.replace("?", side) for line in lines for side in ("lr" if "?" in line else "l"))
    return text + "".join(f"repeat 1 2 {action}\n" for action in actions)


def is_same(first, second):
    """But for the last bits, which differ between two readings of one file."""
    return first.shape == second.shape and np.allclose(first, second, rtol=0, atol=1e-6)
