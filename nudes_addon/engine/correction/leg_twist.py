"""Shares a leg's twist among the hip, the knee and the ankle, as a body does.

Turnout takes a hip or an ankle to its limit for whole phrases. Sharing it out moves no foot
and needs no descent, so it leaves the solver only what is hard.
"""

import numpy as np

from ...body.limits import bounds_of, limited_angles
from ...geometry.arrays import Floats, transposed, unit
from ...geometry.rotations import about
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from ..solver.limit_task import TWIST

_KNEE_MARGIN = 1.0  # A knee's twist stops this many degrees short of its limit.
_ANKLE_PLAY = 4.0  # A foot turns by this many degrees before its shin goes with it.
# A thigh that lies across the line from hip to ankle is swung by a swivel, and hardly twisted. So
# the cosine between the two, by which a twist is divided, is taken to be at least this.
_MIN_COSINE = 0.5


def share_twists(posture: Posture, leg: Limb) -> None:
    """Twists the thigh and the shin in place, toward their limits. The foot stays as it is."""
    _limit_hip_twist(posture, leg)
    _turn_shin_with_foot(posture, leg)


def _limit_hip_twist(posture: Posture, leg: Limb) -> None:
    """Swivels the knee about the line from ankle to hip, to bring the hip inside its limit."""
    thigh = leg.parts[0]
    limits = posture.rest.limits.get(thigh)
    if not limits:
        return
    thigh_links, shin_links = posture.links(leg)
    swivel_axes = -unit(thigh_links + shin_links)
    angles, allowed = limited_angles(_local_rotations(posture, thigh), limits)
    cosines = (posture.turns[:, thigh, :, 1] * swivel_axes).sum(axis=1).clip(_MIN_COSINE)
    swivels = (allowed[:, TWIST] - angles[:, TWIST]) / cosines
    _rotate_above_foot(posture, leg, thigh, swivel_axes, swivels)


def _turn_shin_with_foot(posture: Posture, leg: Limb) -> None:
    """Twists the shin under the knee, so that the ankle is left little more than its flexion."""
    _, shin, foot = leg.parts
    limits = posture.rest.limits.get(shin)
    if not limits:
        return
    foot_x_axes = _local_rotations(posture, foot)[:, :, 0]
    ankle_twists = np.degrees(np.arctan2(-foot_x_axes[:, 2], foot_x_axes[:, 0]))
    wanted = ankle_twists - ankle_twists.clip(-_ANKLE_PLAY, _ANKLE_PLAY)
    lower, upper = bounds_of(limits)
    twists = wanted.clip(min(lower[TWIST] + _KNEE_MARGIN, 0), max(upper[TWIST] - _KNEE_MARGIN, 0))
    _, shin_links = posture.links(leg)
    _rotate_above_foot(posture, leg, shin, -unit(shin_links), twists)


def _rotate_above_foot(
    posture: Posture, leg: Limb, part: int, axes: Floats, degrees: Floats
) -> None:
    """Rotates a part and its descendants, except for the foot, about axes (S, 3) in the scene."""
    tree = posture.rest.tree
    samples = np.flatnonzero(degrees)
    parts = np.setdiff1d(tree.branch(part), tree.branch(leg.parts[2]))
    rotations = about(axes[samples], np.radians(degrees[samples]))[:, None]
    chosen = np.ix_(samples, parts)
    posture.turns[chosen] = rotations @ posture.turns[chosen]


def _local_rotations(posture: Posture, part: int) -> Floats:
    """Returns a part's orientation in its parent's frame, (S, 3, 3)."""
    parent = posture.rest.tree.parent[part]
    local: Floats = transposed(posture.turns[:, parent]) @ posture.turns[:, part]
    return local
