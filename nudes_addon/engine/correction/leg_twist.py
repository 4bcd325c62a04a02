"""Shares a leg's twist among its joints, as a body does.

Turnout takes a hip or an ankle to its limit for whole phrases. Sharing it out moves no foot
and needs no descent, so it leaves the solver only what is hard.
"""

import numpy as np

from ...body.limits import bounds_of, limited_angles
from ...geometry.arrays import Floats, transposed, unit
from ...geometry.rotations import about
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb

_SPARE = 1.0  # degrees that are left to a limit
_ANKLE_PLAY = 4.0  # degrees by which a foot turns before its shin goes with it


def share_twists(posture: Posture, leg: Limb) -> None:
    thigh, shin = posture.links(leg)
    _unwind(posture, leg, -unit(thigh + shin))
    _follow_foot(posture, leg, -unit(posture.links(leg)[1]))


def _unwind(posture: Posture, leg: Limb, chords: Floats) -> None:
    """The knee swivels back until the hip is inside its limit."""
    thigh = leg.parts[0]
    if not (limits := posture.rest.limits.get(thigh)):
        return
    twist, allowed = (each[:, 1] for each in limited_angles(_local(posture, thigh), limits))
    # A link that lies across the chord would be swung by this, and not twisted.
    along = (posture.turns[:, thigh, :, 1] * chords).sum(axis=1).clip(0.5)
    _turn_above_end(posture, leg, thigh, chords, (allowed - twist) / along)


def _follow_foot(posture: Posture, leg: Limb, shins: Floats) -> None:
    """The shin turns under the knee, so that the ankle is left little more than its hinge."""
    _, shin, foot = leg.parts
    if not (limits := posture.rest.limits.get(shin)):
        return
    across = _local(posture, foot)[:, :, 0]
    wanted = np.degrees(np.arctan2(-across[:, 2], across[:, 0]))
    wanted -= wanted.clip(-_ANKLE_PLAY, _ANKLE_PLAY)
    least, most = (each[1] for each in bounds_of(limits))
    allowed = wanted.clip(min(least + _SPARE, 0), max(most - _SPARE, 0))
    _turn_above_end(posture, leg, shin, shins, allowed)


def _turn_above_end(posture: Posture, leg: Limb, part: int, axes: Floats, degrees: Floats) -> None:
    """Turns a link and all that hangs on it, except for the foot."""
    tree, rows = posture.rest.tree, np.flatnonzero(degrees)
    parts = np.setdiff1d(tree.branch(part), tree.branch(leg.parts[2]))
    turns = about(axes[rows], np.radians(degrees[rows]))[:, None]
    posture.turns[np.ix_(rows, parts)] = turns @ posture.turns[np.ix_(rows, parts)]


def _local(posture: Posture, part: int) -> Floats:
    parent = posture.rest.tree.parent[part]
    local: Floats = transposed(posture.turns[:, parent]) @ posture.turns[:, part]
    return local
