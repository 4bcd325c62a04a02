"""Whether two ellipsoids overlap, against a method that shares nothing with the solver."""

from dataclasses import replace

import numpy as np
from helpers.support import BALLS

from nudes_addon.analysis.collisions.detection import Finder, things_of
from nudes_addon.analysis.collisions.rules import Search
from nudes_addon.geometry.contact import distances, gap_bounds
from nudes_addon.geometry.ellipsoids import Ellipsoids
from nudes_addon.notation.nudes.perform.performer import perform
from nudes_addon.notation.nudes.read.reader import read_script

FORMS = np.array([(1, 1, 1), (1, 0.005, 0.005), (1, 1, 0.005), (1, 0.3, 0.1)])


def random_pairs(count):
    """Balls, needles and discs: anywhere, just apart, just overlapping, and one inside another."""
    random = np.random.default_rng(8)
    sizes = random.uniform(30, 100, (2, count, 3)) * FORMS[random.integers(4, size=(2, count))]
    axes = np.linalg.qr(random.normal(size=(2, count, 3, 3)))[0]
    axes *= np.linalg.det(axes)[..., None, None]
    kind, way = np.arange(count) % 4, random.normal(size=(count, 3))
    way /= np.linalg.norm(way, axis=1, keepdims=True)
    sizes[1, kind == 3] *= sizes[0, kind == 3].min(axis=1, keepdims=True) / 250
    shapes = axes * sizes[:, :, None]
    own = np.einsum("knij,ni->knj", shapes, way)
    tips = np.einsum("knij,knj->kni", shapes, own / np.linalg.norm(own, axis=2, keepdims=True))
    touching = tips.sum(axis=0)
    choices = [40 * random.normal(size=(count, 3)), touching + 0.01 * way, touching - 0.01 * way]
    offsets = np.choose(kind[:, None], [*choices, tips[0] / 2])
    start = random.uniform(-500, 500, (count, 3))
    return Ellipsoids(start, axes[0], sizes[0]), Ellipsoids(start + offsets, axes[1], sizes[1])


def overlap(first, second):
    """Squashes the first into a unit ball, and halves its way to the second's nearest point."""
    squash = first.orientations.swapaxes(1, 2) / first.semi_axes[:, :, None]
    axes, sizes, _ = np.linalg.svd(squash @ (second.orientations * second.semi_axes[:, None]))
    origin = np.einsum("nji,njk,nk->ni", axes, squash, first.centres - second.centres)
    low, high = np.zeros((len(sizes), 1)), np.linalg.norm(sizes * origin, axis=1, keepdims=True)
    for _ in range(90):
        middle = (low + high) / 2
        nearest = sizes**2 * origin / (sizes**2 + middle)
        is_outside = ((nearest / sizes) ** 2).sum(axis=1, keepdims=True) > 1
        low, high = np.where(is_outside, middle, low), np.where(is_outside, high, middle)
    return np.linalg.norm(nearest - origin, axis=1) < 1


def test_a_hundred_thousand_pairs():
    first, second = random_pairs(100_000)
    truth = overlap(first, second)
    assert not truth[1::4].any()
    assert truth[3::4].all()
    assert 0.2 < truth[::4].mean() < 0.8
    assert truth[2::4].mean() > 0.9
    assert (gap_bounds(first, second)[truth] < 0).all()
    assert ((distances(first, second, 0, 0)[0] < 0) == truth).all()


def test_the_bounding_tests_lose_none():
    pairs, still = random_pairs(2000), perform(read_script(BALLS, "balls.n"), None)
    centres, orientations, sizes = (np.stack(both, axis=1) for both in zip(*pairs, strict=True))
    motion = replace(
        still.resampled(lambda array: array[[0] * len(sizes)]),
        frames=np.arange(len(sizes), dtype=float),
        centres=centres + np.array([0, 5000, 0]),
        orientations=orientations,
        semi_axes=sizes,
    )
    frames = Finder(things_of(motion), Search(depth=0)).hits().frames
    assert set(frames[frames % 1 == 0]) == set(np.flatnonzero(overlap(*pairs)))
