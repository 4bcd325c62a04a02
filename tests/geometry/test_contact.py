import numpy as np
import pytest
from helpers.support import searched_gap, turn

from nudes_addon.geometry.contact import contact
from nudes_addon.geometry.ellipsoids import Ellipsoids


def ellipsoid(centre, sizes, orientation=None):
    orientation = np.eye(3) if orientation is None else orientation
    return Ellipsoids(np.array(centre, float), orientation, np.array(sizes, float))


def random_ellipsoids(seed, count):
    random = np.random.default_rng(seed)
    turns = np.linalg.qr(random.normal(size=(count, 3, 3)))[0]
    return Ellipsoids(
        random.normal(0, 20, (count, 3)), turns, 10 ** random.uniform(0, 2, (count, 3))
    )


@pytest.mark.parametrize(("apart", "distance"), [(100, 60), (40, 0), (25, -15), (5, -35)])
def test_spheres(apart, distance):
    found = contact(ellipsoid((0, 0, 0), (10, 10, 10)), ellipsoid((apart, 0, 0), (30, 30, 30)))
    assert found.distance == pytest.approx(distance, abs=1e-6)
    assert found.on_first == pytest.approx([10, 0, 0], abs=1e-3)
    assert found.on_second == pytest.approx([apart - 30, 0, 0], abs=1e-3)


def test_crossed_needles():
    across = ellipsoid((0, 0, 7), (500, 1, 1), turn("z", 90))
    assert contact(ellipsoid((0, 0, 0), (500, 1, 1)), across).distance == pytest.approx(5)


def test_concentric_bodies_part_along_their_thinnest_way():
    found = contact(ellipsoid((0, 0, 0), (50, 40, 5)), ellipsoid((0, 0, 0), (10, 10, 10)))
    assert found.distance == pytest.approx(-15, abs=1e-4)


def test_flat_and_zero_ellipsoids():
    found = contact(ellipsoid((0, 0, 0), (50, 0, 50)), ellipsoid((10, 8, 0), (0, 0, 0)))
    assert found.distance == pytest.approx(8, abs=1e-3)


def test_arrays_and_single_pairs_agree_with_a_search():
    first, second = random_ellipsoids(1, 150), random_ellipsoids(2, 150)
    found = contact(first, second)
    assert 30 < (found.distance < 0).sum() < 120
    for i, distance in enumerate(found.distance):
        pair = [Ellipsoids(*(array[i] for array in each)) for each in (first, second)]
        assert distance == pytest.approx(searched_gap(*pair), abs=0.05)
        assert contact(*pair).distance == pytest.approx(distance, abs=1e-4)


def test_closest_points_lie_on_the_surfaces_along_the_normal():
    first, second = random_ellipsoids(3, 3000), random_ellipsoids(4, 3000)
    found = contact(first, second)
    for body, points in ((first, found.on_first), (second, found.on_second)):
        local = np.einsum("nij,ni->nj", body.orientations, points - body.centres) / body.semi_axes
        assert np.linalg.norm(local, axis=1) == pytest.approx(1)
    between = found.on_second - found.on_first
    assert between == pytest.approx(found.distance[:, None] * found.normal, abs=1e-2)


def test_one_against_many_broadcasts():
    many = Ellipsoids(np.outer([50, 60, 70], [0, 1.0, 0]), np.eye(3), np.full(3, 5.0))
    assert contact(ellipsoid((0, 0, 0), (9, 20, 9)), many).distance == pytest.approx([25, 35, 45])
