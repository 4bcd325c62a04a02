"""The task that keeps joints inside their limits.

A joint has three angles, in degrees, from the swing-twist decomposition in `body.limits`: the
swing about x, the twist about the part's own y, and the swing about z. The limits are a box in
those. The twist is singular at a swing of 180 degrees, as for an arm that is straight overhead.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...body.limits import OVERTURNED, bounds_of, limited_angles
from ...geometry.arrays import Floats, Indices, transposed
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import about
from .kinematics import Linkage, Pose
from .task import Linearisation, Priority, Task

TWIST = 1  # The twist's index among a joint's three angles.

_CUTOFF = 10.0  # An angle that is more degrees than this inside its limits gets no row.
_TIE_BREAK = 1e-3  # Degrees. Midway between the limits, rounding must not choose which is nearer.
_OVERHEAD_CONE = 12.0  # A limb within this many degrees of a half turn of swing is overhead.
# Past a swing of OVERTURNED a twist has no limit. Descent needs a slope there and not a cliff, so
# this fraction of the twist is faded out over this many more degrees of swing.
_TWIST_FADE = 0.7
_TWIST_FADE_SWING = 15.0
_DIFFERENCE_STEP = 1e-5  # Radians, for the finite differences of a joint's angles.
_DIFFERENCE_ROTATIONS = about(np.eye(3), np.full(3, _DIFFERENCE_STEP))
_MAX_SLOPE = 300.0  # Degrees for each radian. Near the singularity the true slope is unbounded.


def allowed_angles(rotations: Floats, limits: Floats) -> tuple[Floats, Floats]:
    """Returns joints' angles and the nearest that are allowed, both (..., 3) in degrees.

    This is `limited_angles`, except that a joint whose limits reach 180 degrees may be overhead
    whichever way it leans.

    Args:
        rotations: Each part's orientation in its parent's frame, (..., 3, 3).
        limits: The two bounds of each of the three angles, (..., 6).
    """
    angles, allowed = limited_angles(rotations, limits)
    is_overhead = np.abs(_swings(angles) - 180) < _OVERHEAD_CONE
    is_overhead &= np.abs(limits).max(axis=-1, initial=0) >= 180
    return angles, np.where(is_overhead[..., None], angles, allowed)


def _swings(angles: Floats) -> Floats:
    """Returns the whole angle of each swing, in degrees."""
    return np.hypot(angles[..., 0], angles[..., 2])


def _with_faded_twist(angles: Floats) -> Floats:
    """Returns the angles with less and less of the twist, as the swing nears the singularity."""
    progress = ((_swings(angles) - OVERTURNED) / _TWIST_FADE_SWING).clip(0, 1)
    faded = angles.copy()
    faded[..., TWIST] *= 1 - _TWIST_FADE * progress
    return faded


@dataclass(frozen=True, eq=False)
class LimitTask(Task):
    """Keeps joints inside their limits. Make one with `of`.

    An entry is one joint in one sample. Each of its three angles has a residual, in degrees:

        r = min(angle - lower, upper - angle) + slack >= 0

    Attributes:
        parts: The child part of each joint, (N,).
        limits: The two bounds of each of the three angles, as a `Joint` has them, (N, 6).
        slack: The degrees by which each angle may pass its limits, (N, 3).
    """

    parts: Indices
    limits: Floats
    slack: Floats

    is_inequality = True
    residual_per_radian = float(np.degrees(1))

    @classmethod
    def of(
        cls,
        linkage: Linkage,
        limits: Mapping[int, tuple[float, ...]],
        priority: Priority,
        is_lenient: bool = False,
    ) -> "LimitTask":
        """Makes the task, in every sample, for the linkage's free parts that are keys of `limits`.

        A lenient task lets each angle stay as far past its limit as the guide has it.
        """
        limited = [part for part in linkage.free_parts if part in limits]
        bounds = np.reshape([limits[part] for part in limited], (-1, 6))
        sample_count = len(linkage.joints)
        samples = np.repeat(np.arange(sample_count), len(limited))
        parts = np.tile(limited, sample_count).astype(np.intp)
        slack = np.zeros((len(parts), 3))
        task = cls(samples, priority, parts, np.tile(bounds, (sample_count, 1)), slack)
        if is_lenient:
            task.slack[:] = task.excess(linkage, linkage.guide)
        return task

    def excess(self, linkage: Linkage, shapes: Ellipsoids) -> Floats:
        """Returns the degrees (N, 3) by which these shapes (S, P) pass the limits and the slack."""
        angles, allowed = allowed_angles(self._local_rotations(linkage, shapes), self.limits)
        excess: Floats = (np.abs(angles - allowed) - self.slack).clip(0)
        return excess

    def linearise(self, pose: Pose) -> Linearisation:
        rotations = self._local_rotations(pose.linkage, pose.shapes)
        angles, allowed = allowed_angles(rotations, self.limits)
        is_allowed = angles == allowed
        is_allowed[:, TWIST] &= _swings(angles) > OVERTURNED + _TWIST_FADE_SWING
        angles = _with_faded_twist(angles)

        lower, upper = bounds_of(self.limits)
        above_lower = angles - lower
        below_upper = upper - angles
        margins = np.minimum(above_lower, below_upper)
        signs = np.where(above_lower < below_upper + _TIE_BREAK, 1.0, -1.0)
        # Near the singularity, an angle may be allowed although it is outside the box.
        is_exempt = is_allowed & (margins < 0)
        residuals = margins + self.slack
        entries, axes = np.nonzero((residuals < _CUTOFF) & ~is_exempt)

        slopes = self._slopes(rotations, angles, entries, axes)
        jacobian = self._angle_jacobian(pose, entries, slopes)
        jacobian *= signs[entries, axes, None]
        return Linearisation(self.samples[entries], residuals[entries, axes], jacobian)

    def _slopes(self, rotations: Floats, angles: Floats, entries: Indices, axes: Indices) -> Floats:
        """Differentiates each of `angles[entries, axes]` by a turn about its part's own axes.

        The result is (R, 3), in degrees for each radian, by forward differences.
        """
        distinct, owners = np.unique(entries, return_inverse=True)
        nudged_rotations = rotations[distinct] @ _DIFFERENCE_ROTATIONS[:, None]
        nudged_angles, _ = limited_angles(nudged_rotations, self.limits[distinct])
        differences = _with_faded_twist(nudged_angles)[:, owners, axes] - angles[entries, axes]
        slopes: Floats = differences.T / _DIFFERENCE_STEP
        return slopes.clip(-_MAX_SLOPE, _MAX_SLOPE)

    def _angle_jacobian(self, pose: Pose, entries: Indices, slopes: Floats) -> Floats:
        """Takes `_slopes` to derivatives (R, D) by the degrees of freedom, by the chain rule."""
        samples = self.samples[entries]
        parts = self.parts[entries]
        scene_slopes = pose.shapes.orientations[samples, parts] @ slopes[..., None]
        is_own_joint = pose.linkage.parts == parts[:, None]
        jacobian: Floats = (pose.angular[samples] @ scene_slopes)[..., 0] * is_own_joint
        return jacobian

    def _local_rotations(self, linkage: Linkage, shapes: Ellipsoids) -> Floats:
        """Returns each entry's part's orientation in its parent's frame, (N, 3, 3)."""
        parents = np.array(linkage.tree.parent, dtype=np.intp)[self.parts]
        into_parents = transposed(shapes.orientations[self.samples, parents])
        rotations: Floats = into_parents @ shapes.orientations[self.samples, self.parts]
        return rotations
