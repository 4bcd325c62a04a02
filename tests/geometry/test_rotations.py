import numpy as np
import pytest
from helpers.support import turn
from hypothesis import given, settings
from hypothesis import strategies as st

from nudes_addon.geometry import rotations
from nudes_addon.motion.key_reduction import thin

axes = st.tuples(*[st.floats(-1, 1)] * 3).filter(lambda v: np.linalg.norm(v) > 0.1)


@settings(derandomize=True, deadline=None)
@given(axes, st.floats(-720, 720))
def test_matrices_and_quaternions_agree_with_rodrigues(axis, degrees):
    axis = np.array(axis) / np.linalg.norm(axis)
    matrix = turn(axis, degrees)
    assert rotations.about(axis, np.radians(degrees)) == pytest.approx(matrix, abs=1e-9)
    assert rotations.to_matrix(rotations.to_quaternion(matrix)) == pytest.approx(matrix, abs=1e-9)


def test_thinning_keeps_only_the_corners_of_a_polyline():
    times = np.arange(31.0)
    track = np.interp(times, [0, 10, 20, 30], [0, 5, 5, -3])
    keep, _ = thin(times, track[None, :, None], 1e-6)
    assert times[keep[0]].tolist() == [0, 10, 20, 30]


def test_thinning_stays_within_its_tolerance():
    times = np.arange(400.0)
    track = 50 * np.sin(times / 40)
    keep = thin(times, track[None, :, None], 0.5)[0][0]
    assert keep.sum() < 60
    assert np.abs(np.interp(times, times[keep], track[keep]) - track).max() <= 0.5
