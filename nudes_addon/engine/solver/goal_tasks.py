"""The equality tasks that take a point, an orientation or a centre of mass to a goal."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Indices, cross, length, transposed
from ...geometry.rotations import left_jacobian, to_rotation_vector
from .kinematics import Pose
from .task import Linearisation, Task

_HORIZONTAL = slice(None, None, 2)  # The x and z of a vector.


def _vector_lengths(residuals: Floats) -> Floats:
    """Returns for each residual (R,) the length of the three of its entry.

    Judged axis by axis, a task would pull harder diagonally, and so depend on the dancer's facing.
    """
    return np.repeat(length(residuals.reshape(-1, 3)), 3)


@dataclass(frozen=True, eq=False)
class PointTask(Task):
    """Takes points that are fixed in parts to goals in the scene.

    Each entry has three residuals, in units along the scene's axes:

        r = centre + orientation @ offset - goal

    Attributes:
        parts: The part that each point is fixed in, (N,).
        offsets: Each point from its part's centre, on the part's own axes, (N, 3).
        goals: Where each point should be in the scene, (N, 3).
    """

    parts: Indices
    offsets: Floats
    goals: Floats

    def linearise(self, pose: Pose) -> Linearisation:
        points = pose.points(self.samples, self.parts, self.offsets)
        velocities = pose.velocities(self.samples, points)
        jacobian = transposed(velocities) * pose.linkage.influence[self.parts, None]
        return Linearisation.of_vectors(self.samples, points - self.goals, jacobian)

    def violations(self, residuals: Floats) -> Floats:
        return _vector_lengths(residuals)


class PlaceTask(PointTask):
    """Takes points over places on the floor, and leaves their heights free."""

    def linearise(self, pose: Pose) -> Linearisation:
        samples, residuals, jacobian = super().linearise(pose)
        is_level = np.arange(len(samples)) % 3 != 1
        return Linearisation(samples, residuals * is_level, jacobian * is_level[:, None])


@dataclass(frozen=True, eq=False)
class OrientationTask(Task):
    """Turns parts to orientations in the scene.

    Each entry has three residuals, in radians: the rotation vector from the goal to the part.
    With J as the left Jacobian of SO(3), and ' as the transpose:

        r = log(orientation @ goal')
        dr/dq = inverse(J(r)) @ angular velocity

    Attributes:
        parts: The parts to turn, (N,).
        goals: The rotation matrix that each should have, (N, 3, 3).
    """

    parts: Indices
    goals: Floats

    residual_per_radian = 1.0

    def linearise(self, pose: Pose) -> Linearisation:
        orientations = pose.shapes.orientations[self.samples, self.parts]
        residuals = to_rotation_vector(orientations @ transposed(self.goals))
        influence = pose.linkage.influence[self.parts, None]
        angular_velocities = transposed(pose.angular[self.samples]) * influence
        jacobian: Floats = np.linalg.inv(left_jacobian(residuals)) @ angular_velocities
        return Linearisation.of_vectors(self.samples, residuals, jacobian)

    def violations(self, residuals: Floats) -> Floats:
        return _vector_lengths(residuals)


@dataclass(frozen=True, eq=False)
class CentreOfMassTask(Task):
    """Keeps a figure's centre of mass over places on the floor.

    Each entry has two residuals, in units: the x and the z of

        r = sum(mass * centre) / sum(mass) - goal

    Attributes:
        masses: The mass of each of the P parts, with 0 for the parts of other figures.
        goals: Where the centre of mass should be in the scene, (N, 3). The height is ignored.
    """

    masses: tuple[float, ...]
    goals: Floats

    def linearise(self, pose: Pose) -> Linearisation:
        mass_fractions = np.divide(self.masses, sum(self.masses))
        centres = pose.shapes.centres[self.samples]
        residuals = mass_fractions @ centres - self.goals

        # The velocity is the mass-weighted sum over the parts that each degree of freedom moves.
        moved_fractions = (pose.linkage.influence * mass_fractions[:, None]).T  # (D, P)
        velocities = pose.linear[self.samples] * moved_fractions.sum(axis=1)[:, None]
        velocities += cross(pose.angular[self.samples], moved_fractions @ centres)
        jacobian = transposed(velocities)
        return Linearisation.of_vectors(
            self.samples, residuals[:, _HORIZONTAL], jacobian[:, _HORIZONTAL]
        )
