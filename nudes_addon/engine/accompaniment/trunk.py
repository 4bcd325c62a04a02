"""The pelvis and the chest answer the limbs, as the coordination model says that people's do."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, nearest_rows
from ...geometry.rotations import Z, about
from ...motion.filters import smoothed
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ..coordination.model import INPUTS, RATE, SMOOTHING, bundled_model, link_directions
from .leeway import posture_of

# People often raise an arm by bending aside, so the model overstates the side bend that a plain
# gesture asks of the trunk. Its twist is the surest of its answers, and is given the most.
_AXIS_GAINS = np.array([1.0, 1.3, 0.8])
# A regression's answer is smaller than what it predicts. With this gain on all but its slow part,
# a spine moves as much for its limbs as people's do.
_MOVEMENT_GAIN = 1.45
_INTERPOLATION = (
    3 / RATE
)  # Seconds, over which the corners between the model's samples are rounded.
_MOST_NECK = np.array([14.0, 20.0, 10.0])  # Degrees.
# By axis, the share of the neck's turn that the upper back adds to it.
_SPINE_WITH_HEAD = np.array([0.3, 0.3, 0.5])
_SPINE_WITH_PELVIS = np.array([0.9, 0.0, 0.6])  # Likewise, so that the back need not arch so far.
_HIP_RISE = 3.5  # Degrees, as in walking.


class Response(NamedTuple):
    """Degrees that are added to each joint, (N, 3)."""

    pelvis: Floats
    spine: Floats
    neck: Floats

    def with_rules(self, look: Floats, pelvis_yield: Floats, standing_side: Floats) -> "Response":
        """Adds what the limbs' directions do not tell the model.

        The upper back goes a little way with the neck's `look`, and with the pelvis where that
        yields to a high leg. Both are (N, 3) degrees. The hip on the `standing_side` rises.
        """
        spine = self.spine + _SPINE_WITH_HEAD * look + _SPINE_WITH_PELVIS * pelvis_yield
        hip_rise = np.outer(_HIP_RISE * standing_side, Z)
        return Response(self.pelvis + hip_rise, spine - hip_rise, self.neck)

    def with_postures(self, times: Floats, trunk: Floats, head: Floats) -> "Response":
        """With all of its movement, and these shares, (N, 1), of what it leaves in a position."""
        return Response(
            _AXIS_GAINS * _gained(times, self.pelvis, trunk),
            _AXIS_GAINS * _gained(times, self.spine, trunk),
            softly_within(_gained(times, self.neck, head), _MOST_NECK),
        )


def learned_response(dancer: Dancer, times: Floats, sketch: Poses, fronts: Floats) -> Response:
    """The model's answer to the limbs of the `sketch`, less its answer to standing still."""
    return Response(*_predicted(dancer, times, sketch, fronts).swapaxes(0, 1))


def softly_within(angles: Floats, most: Floats | float) -> Floats:
    limited: Floats = most * np.tanh(angles / most)
    return limited


def _gained(times: Floats, angles: Floats, share: Floats) -> Floats:
    posture = posture_of(times, angles)
    gained: Floats = share * posture
    gained += _MOVEMENT_GAIN * np.subtract(angles, posture)
    return gained


def _predicted(dancer: Dancer, times: Floats, sketch: Poses, fronts: Floats) -> Floats:
    """(N, 3, 3), by sample, joint and axis."""
    model = bundled_model()
    # The model's samples are counted from time 0, so that every window has the same ones.
    ticks = np.arange(np.floor(times[0] * RATE), np.ceil(times[-1] * RATE) + 1) / RATE
    directions = link_directions(dancer, sketch, fronts).reshape(-1, INPUTS)
    sampled = smoothed(times, directions, SMOOTHING)[nearest_rows(times, ticks)]
    angles = model.predict(sampled.reshape(-1, 2, 4, 3)) - model.predict(_standing(dancer))
    columns = [np.interp(times, ticks, column) for column in angles.reshape(-1, 9).T]
    return smoothed(times, np.column_stack(columns), _INTERPOLATION).reshape(-1, 3, 3)


def _standing(dancer: Dancer) -> Floats:
    """The links' directions, (1, 2, 4, 3), with the arms hanging clear of the hips."""
    directions = link_directions(dancer, dancer.standing, np.eye(3)[None])
    for side, arm in enumerate(dancer.arms):
        directions[0, side, :2] @= about(Z, -arm.side * dancer.hanging_spread(arm))
    return directions
