"""Euler angles, against products of turns about the axes."""

import numpy as np
import pytest

from nudes_addon.geometry.eulers import continuous_eulers
from nudes_addon.geometry.rotations import about

by_order = pytest.mark.parametrize("axes", [(2, 0, 1), (2, 1, 0)])


def product(angles, axes):
    a, b, c = (about(np.eye(3)[axis], angles[..., n]) for n, axis in enumerate(axes))
    return a @ b @ c


@by_order
def test_steady_spins_come_back_though_they_pass_right_angles(axes):
    angles = np.radians(np.outer(np.arange(100), (7, 11.3, -40)))
    assert continuous_eulers(product(angles, axes), axes) == pytest.approx(angles)


@by_order
def test_single_precision_does_no_harm_at_a_right_angle(axes):
    random = np.random.default_rng(0)
    angles = random.uniform(-3, 3, (200, 2, 3))
    angles[..., 1] = np.pi / 2 - np.geomspace(1e-9, 1e-2, 200)[:, None]
    matrices = product(angles, axes) + random.normal(0, 1e-7, (200, 2, 3, 3))
    assert product(continuous_eulers(matrices, axes), axes) == pytest.approx(matrices, abs=3e-5)
