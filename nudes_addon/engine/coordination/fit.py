"""Fits the coordination model to recordings by ridge regression, and scores it on others."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...body.limits import joint_angles
from ...geometry.arrays import Flags, Floats, nearest_rows, transposed
from ...geometry.rotations import Y, about
from ...motion.filters import smoothed
from ...motion.poses.blend import facings
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from .model import (
    INPUTS,
    RATE,
    SMOOTHING,
    CoordinationModel,
    link_directions,
    mirrored_angles,
    mirrored_directions,
)

# These were chosen by cross-validation among the takes that the bundled model is fitted to.
_RANDOM_FEATURES = 1024
_FREQUENCY = 0.7  # The spread of the projection. A larger one follows finer detail.
_RIDGE = 35.0
# A score's limbs are cruder than a person's, and they are what the model is asked about. So the
# limbs of a take's draft count for this many of its true ones.
_DRAFT_WEIGHT = 3.0

_FRONT_SMOOTHING = 1.0  # Seconds. A score's front is the pelvis's heading without its sway.
_ANGLE_SMOOTHING = 0.2  # Seconds, which take out the markers' jitter.
_UPRIGHT = 0.55  # The cosine of the most that a trunk may lean. Floor work has other rules.
_SHORTEST_TAKE = 2 * RATE  # In upright samples.
_USUAL_TAKE = 15 * RATE  # A take's weight grows as the root of its length, and is 1 at this one.


class Example(NamedTuple):
    """One take, at the model's rate."""

    directions: Floats  # (N, 2, 4, 3), as `link_directions` gives them.
    angles: Floats  # (N, 3, 3), as the model predicts them.
    is_upright: Flags  # (N,)
    weight: float = 1.0  # How much it counts in a fit.

    @classmethod
    def of(cls, dancer: Dancer, posture: Posture, seconds: Floats) -> "Example":
        headings = smoothed(seconds, np.unwrap(facings(posture)), _FRONT_SMOOTHING)
        fronts = about(Y, headings)
        poses = posture.poses(dancer.segments)
        pelvis, chest, head = (poses.turns[dancer.part(e)] for e in ("pelvis", "shldrs", "head"))
        joints = [transposed(fronts) @ pelvis, transposed(pelvis) @ chest, transposed(chest) @ head]
        angles = np.hstack([joint_angles(joint) for joint in joints])
        directions = link_directions(dancer, poses, fronts).reshape(-1, INPUTS)
        is_upright = np.minimum(pelvis[:, 1, 1], chest[:, 1, 1]) > _UPRIGHT

        rows = nearest_rows(seconds, np.arange(seconds[0], seconds[-1], 1 / RATE))
        return cls(
            smoothed(seconds, directions, SMOOTHING)[rows].reshape(-1, 2, 4, 3),
            smoothed(seconds, angles, _ANGLE_SMOOTHING)[rows].reshape(-1, 3, 3),
            is_upright[rows],
        )

    @property
    def is_usable(self) -> bool:
        return bool(self.is_upright.sum() >= _SHORTEST_TAKE)

    def with_limbs_of(self, draft: "Example") -> "Example":
        """Returns this take's trunk over the limbs that were danced from a score of it."""
        rows = slice(min(len(self.angles), len(draft.angles)))
        is_upright = self.is_upright[rows] & draft.is_upright[rows]
        return Example(draft.directions[rows], self.angles[rows], is_upright, _DRAFT_WEIGHT)

    def mirrored(self) -> "Example":
        directions = mirrored_directions(self.directions)
        return self._replace(directions=directions, angles=mirrored_angles(self.angles))


def fit(examples: Sequence[Example]) -> CoordinationModel:
    """Solves (sum of w X'X + ridge I) weights = sum of w X'Y over the takes and their mirrors.

    X and Y are each take's features and angles less their own means. That leaves out how one
    person stands, and how their markers were placed.
    """
    random = np.random.default_rng(0)
    model = CoordinationModel(
        projection=random.normal(0, _FREQUENCY, (2 * INPUTS, _RANDOM_FEATURES)),
        phases=random.uniform(0, 2 * np.pi, _RANDOM_FEATURES),
        weights=np.zeros(0),
    )
    feature_count = model.features(examples[0].directions).shape[1]
    normal_matrix = _RIDGE * np.eye(feature_count)
    moments = np.zeros((feature_count, 9))
    for example in [*examples, *(each.mirrored() for each in examples)]:
        features = model.features(example.directions)[example.is_upright]
        angles = example.angles[example.is_upright].reshape(-1, 9)
        features -= features.mean(axis=0)
        weight = example.weight * np.sqrt(_USUAL_TAKE / len(features))
        normal_matrix += weight * features.T @ features
        moments += weight * features.T @ (angles - angles.mean(axis=0))
    return replace(model, weights=np.linalg.solve(normal_matrix, moments).astype(float))


def correlations(model: CoordinationModel, examples: Iterable[Example]) -> Floats:
    """(3, 3), by joint and axis: how the prediction correlates with a take, on average."""
    found = []
    for directions, angles, is_upright, _ in examples:
        predicted = _standardised(model.predict(directions)[is_upright])
        found.append((predicted * _standardised(angles[is_upright])).mean(axis=0))
    means: Floats = np.mean(found, axis=0)
    return means


def _standardised(values: Floats) -> Floats:
    standardised: Floats = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9)
    return standardised
