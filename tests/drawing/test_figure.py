"""Line drawings and half-tones, against plain ways of working them out."""

import numpy as np
import pytest
from helpers.support import EXAMPLES, turn

from nudes_addon import api
from nudes_addon.drawing.figure import halftones, outlines
from nudes_addon.geometry.ellipsoids import Ellipsoids

SIZE = (720, 720)


def distances(points, lines):
    """From each point to the nearest line."""
    segments = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
    start, step = segments[:, 0], segments[:, 1] - segments[:, 0]
    offsets = points[:, None] - start
    shares = ((offsets * step).sum(axis=2) / ((step**2).sum(axis=1) + 1e-12)).clip(0, 1)
    return np.linalg.norm(offsets - shares[..., None] * step, axis=2).min(axis=1)


def cast_rays(shape, points):
    """By point and ellipsoid, the depth at which a ray along z enters it."""
    unshapes = shape.orientations.swapaxes(1, 2) / shape.semi_axes[..., None]
    starts = np.einsum(
        "eij,pej->pei", unshapes, np.pad(points, [(0, 0), (0, 1)])[:, None] - shape.centres
    )
    along = unshapes[:, :, 2]
    a, b, c = (along**2).sum(axis=1), (starts * along).sum(axis=2), (starts**2).sum(axis=2) - 1
    return np.where(b * b > a * c, (-b - np.sqrt(np.abs(b * b - a * c))) / a, np.inf)


def seen(shape, points):
    depths = cast_rays(shape, points)
    return np.where(np.isfinite(depths).any(axis=1), depths.argmin(axis=1), -1)


@pytest.fixture(scope="module")
def adage():
    return api.read_motion(EXAMPLES / "adage.ben", fps=4)


@pytest.mark.parametrize(("sample", "around"), [(0, 180), (9, 135), (21, 90), (48, 0)])
def test_hidden_lines_agree_with_a_ray_cast(adage, sample, around):
    view = turn("x", -6) @ turn("y", around)
    centres, axes, sizes = (array[sample] for array in adage.ellipsoids())
    shape = Ellipsoids(0.32 * centres @ view.T + (360, 20, 0), view @ axes, 0.32 * sizes)
    lines = [np.array(line) for line in outlines.visible_lines(shape, SIZE)]
    # What is drawn has different parts on its two sides.
    ring = 0.5 * np.array([(np.cos(a), np.sin(a)) for a in np.arange(12) * np.pi / 6])
    drawn = np.vstack([(line[1:] + line[:-1]) / 2 for line in lines])
    about = seen(shape, (drawn[:, None] + ring).reshape(-1, 2)).reshape(len(drawn), -1)
    assert (np.ptp(about, axis=1) > 0).mean() > 0.99
    # And wherever the part changes from one pixel to the next, a line is drawn.
    pixels = np.stack(np.meshgrid(np.arange(720.0), np.arange(0.3, 720, 4)), axis=-1)
    parts = seen(shape, pixels.reshape(-1, 2)).reshape(pixels.shape[:2])
    edges = pixels[:, 1:][np.diff(parts, axis=1) != 0] - (0.5, 0)
    assert len(edges) > 300 and (distances(edges, lines) < 1).mean() > 0.99
    assert len(lines) < 200  # the pen is seldom lifted


@pytest.mark.parametrize("radius", [2e4, 1e6])
def test_the_corner_of_vast_walls_is_drawn_right_across(radius):
    # Two equal balls meet in the plane between them, x = 300. A small one stands in front.
    reach = 0.6 * radius
    shape = Ellipsoids(
        np.array([[300 - reach, 360, radius], [300 + reach, 360, radius], [320, 400, 0]]),
        np.tile(np.eye(3), (3, 1, 1)),
        np.array([[radius] * 3, [radius] * 3, [50.0] * 3]),
    )
    lines = [np.array(line) for line in outlines.visible_lines(shape, SIZE)]
    heights = np.array([1, 200, 352, 365, 400, 435, 448, 719])
    corner = np.column_stack([np.full(len(heights), 300.0), heights])
    is_hidden = np.hypot(20, heights - 400) < 50
    assert (distances(corner, lines) > 0.1).tolist() == is_hidden.tolist()


@pytest.mark.parametrize("back", [0, 130, 777])
def test_a_thin_wall_meets_a_thin_floor_in_a_line(back):
    tilt = turn("x", -30)
    foot = np.array([360.0, 300, 0])
    shape = Ellipsoids(
        np.array([foot - tilt @ (0, 0, back), foot + tilt @ (0, 500, 0)]),
        np.array([tilt, tilt]),
        np.array([[9000, 0.2, 9000], [8000, 8000, 0.2]]),
    )
    lines = [np.array(line) for line in outlines.visible_lines(shape, SIZE)]
    assert distances(np.array([(1.0, 300), (360, 300), (719, 300)]), lines).max() < 0.5


def test_a_vast_outline_is_drawn_where_it_lies():
    radius = 1e6
    shape = Ellipsoids(
        np.array([[360, 100 - radius, 0]]), turn("z", 10.03)[None], np.full((1, 3), radius)
    )
    across = np.array([1.0, 360, 719])
    horizon = np.column_stack([across, 100 - radius + np.sqrt(radius**2 - (across - 360) ** 2)])
    lines = [np.array(line) for line in outlines.outlines(shape, SIZE)]
    assert len(lines) == 1 and distances(horizon, lines).max() < 0.01


def test_two_balls_cut_each_other_in_a_line():
    shape = Ellipsoids(
        np.array([[300.0, 300, 0], [420, 300, 0]]),
        np.tile(np.eye(3), (2, 1, 1)),
        np.full((2, 3), 100.0),
    )
    whole, visible = outlines.outlines(shape, SIZE), outlines.visible_lines(shape, SIZE)
    assert [line[0] == line[-1] for line in whole] == [True, True]
    points = np.array([(360, 221), (360, 300), (360, 379), (200, 300), (400, 300)], float)
    assert (distances(points, [np.array(line) for line in visible]) < 0.1).tolist() == [
        True
    ] * 4 + [False]


def test_a_stick_is_the_longest_axis_and_ends_at_the_pictures_edge():
    shape = Ellipsoids(np.array([[700.0, 100, 0]]), turn("z", 90)[None], np.array([[10.0, 50, 20]]))
    (line,) = outlines.sticks(shape, SIZE)
    assert sorted(line) == [pytest.approx((650, 100)), pytest.approx((720, 100))]


def test_floyd_steinberg_is_as_published():
    shades = np.random.default_rng(1).random((13, 17, 3)).astype("f") * 0.9
    wanted = np.pad(shades.astype(float), [(0, 1), (1, 1), (0, 0)])
    for y, x in np.ndindex(13, 17):
        error = wanted[y, x + 1] - (wanted[y, x + 1] > 0.5)
        wanted[y, x + 1] -= error
        wanted[y, x + 2] += 7 / 16 * error
        wanted[y + 1, x : x + 3] += np.outer([3, 5, 1], error) / 16
    assert halftones.diffused(shades) == pytest.approx(wanted[:-1, 1:-1])
