"""The task that keeps joints inside their limits. Its errors are in degrees, as limits are."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...body.limits import OVERTURNED, bounds_of, limited_angles
from ...geometry.arrays import Floats, Indices, transposed
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import about
from .kinematics import Linkage, Pose
from .tasks import Priority, Rows, Task

_NEAR = 10.0  # degrees; a limit that is farther off is left out
_OVERHEAD = 12.0  # degrees from straight up
_EASING = 15.0  # degrees of swing, in which the limit on a twist fades
_NUDGE = 1e-5  # radians, by which the slope of a joint's angles is measured
_STEEPEST = 300.0  # degrees for each radian; a limb that is turned right over has no true slope
_NUDGES = about(np.eye(3), np.full(3, _NUDGE))


def allowed_angles(turns: Floats, limits: Floats) -> tuple[Floats, Floats]:
    """As `limited_angles`; but an arm that may be overhead may be so whichever way it leans."""
    angles, allowed = limited_angles(turns, limits)
    is_overhead = np.abs(_swings(angles) - 180) < _OVERHEAD
    is_overhead &= np.abs(limits).max(axis=-1, initial=0) >= 180
    return angles, np.where(is_overhead[..., None], angles, allowed)


def _swings(angles: Floats) -> Floats:
    return np.hypot(angles[..., 0], angles[..., 2])


def _eased(angles: Floats) -> Floats:
    """With less and less of the twist, as the limb is turned right over."""
    eased = angles.copy()
    eased[..., 1] *= 1 - 0.7 * ((_swings(angles) - OVERTURNED) / _EASING).clip(0, 1)
    return eased


@dataclass(frozen=True, eq=False)
class LimitTask(Task):
    """Each row is a joint in a sample. It has three angles, as `body.limits` measures them."""

    parts: Indices  # (N,), those that hang on the joints
    limits: Floats  # (N, 6), as a Joint has them
    leeway: Floats  # (N, 3): degrees by which each angle may be past them

    is_inequality = True
    radian = float(np.degrees(1))

    @classmethod
    def of(
        cls,
        linkage: Linkage,
        limits: Mapping[int, tuple[float, ...]],
        priority: Priority,
        is_lenient: bool = False,
    ) -> "LimitTask":
        """For the free parts with `limits`. A lenient one leaves them as far past as they are."""
        own, count = [part for part in linkage.free_parts if part in limits], len(linkage.joints)
        samples, parts = np.repeat(np.arange(count), len(own)), np.tile(own, count).astype(np.intp)
        each = np.tile(np.reshape([limits[part] for part in own], (-1, 6)), (count, 1))
        task = cls(samples, priority, parts, each, np.zeros((len(parts), 3)))
        if is_lenient:
            task.leeway[:] = task.excess(linkage, linkage.guide)
        return task

    def excess(self, linkage: Linkage, shapes: Ellipsoids) -> Floats:
        """By row and angle, the degrees past what is allowed."""
        angles, allowed = allowed_angles(self._against_parents(linkage, shapes), self.limits)
        past: Floats = (np.abs(angles - allowed) - self.leeway).clip(0)
        return past

    def rows(self, pose: Pose) -> Rows:
        local = self._against_parents(pose.linkage, pose.shapes)
        angles, allowed = allowed_angles(local, self.limits)
        is_free = angles == allowed
        # Past this a twist has no limit. Descent needs a slope there, and not a cliff.
        is_free[:, 1] &= _swings(angles) > OVERTURNED + _EASING
        angles = _eased(angles)
        least, most = bounds_of(self.limits)
        senses = np.where(angles - least < most - angles + 1e-3, 1.0, -1.0)
        room = np.minimum(angles - least, most - angles)
        is_free &= room < 0
        room += self.leeway
        rows, axes = np.nonzero((room < _NEAR) & ~is_free)

        near, places = np.unique(rows, return_inverse=True)
        nudged = _eased(limited_angles(local[near] @ _NUDGES[:, None], self.limits[near])[0])
        # The slopes are against turns about the part's own three axes.
        slopes = (nudged[:, places, axes] - angles[rows, axes]).T / _NUDGE
        samples, parts = self.samples[rows], self.parts[rows]
        turning = (
            pose.shapes.orientations[samples, parts] @ slopes.clip(-_STEEPEST, _STEEPEST)[..., None]
        )
        jacobian = (pose.angular[samples] @ turning)[..., 0] * (
            pose.linkage.parts == parts[:, None]
        )
        jacobian *= senses[rows, axes, None]
        return Rows(samples, room[rows, axes], jacobian)

    def _against_parents(self, linkage: Linkage, shapes: Ellipsoids) -> Floats:
        parents = np.array(linkage.tree.parent, dtype=np.intp)[self.parts]
        above, own = (shapes.orientations[self.samples, each] for each in (parents, self.parts))
        local: Floats = transposed(above) @ own
        return local
