"""Brings a touching hand from a character's ellipsoids to its real skin.

The solver closes a contact between two ellipsoids, which may be centimetres off the mesh. So the
hand is then moved along the contact's normal, until its points meet those of the skin.
"""

import numpy as np

from ...geometry.arrays import Floats, dot
from ...geometry.contact import distances
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from ...skin.surface import sphere
from ..correction.demands import Gaps

_STRIDE = 8  # The gap is measured once in so many samples, as it changes slowly.
_FOOTPRINT = 0.007  # In statures. A point this near to the line under another is in its way.
_FARTHEST = 0.1  # In statures. Skin that is farther off is not what the hand was laid on.
_RINGS = 24  # Of the points that stand for the surface of a figure that has no mesh.


def meet_skin(posture: Posture, arm: Limb, other: Posture, gaps: Gaps, weights: Floats) -> None:
    """Move the arm in place. `weights` (N,) tell how fully the contact is made in each sample."""
    if not (posture.rest.skin or other.rest.skin):
        return
    gaps = gaps.only(np.unique([*range(0, len(gaps.samples), _STRIDE), len(gaps.samples) - 1]))
    own, theirs = posture.only(gaps.samples), other.only(gaps.samples)
    rows = np.arange(len(gaps.samples))
    shapes = own.ellipsoids().only(rows, gaps.first), theirs.ellipsoids().only(rows, gaps.second)
    _, normals = distances(*shapes, np.inf, np.inf)
    hand = _points(own, [int(gaps.first[0])])
    skin = _points(theirs, _with_neighbours(other, int(gaps.second[0])))
    stature = posture.rest.stature()
    open_by = np.array([_gap(*each, stature) for each in zip(hand, skin, normals, strict=True)])
    shifts = np.nan_to_num(open_by - gaps.sizes)[:, None] * normals
    every = np.arange(len(posture))
    shifts = np.column_stack([np.interp(every, gaps.samples, column) for column in shifts.T])
    moved = np.flatnonzero(weights)
    touching = posture.only(moved)
    touching.move_end(arm, touching.joints()[:, arm.parts[2]] + (weights[:, None] * shifts)[moved])
    posture.put(moved, touching)


def _with_neighbours(posture: Posture, part: int) -> list[int]:
    """A hand often lies across the border of a part, but not on an arm that hangs from it."""
    rest = posture.rest
    arms = {each for side in "lr" for each in rest.tree.branch(rest.roles.parts[f"{side}uarm"])}
    return [part] if part in arms else [each for each in rest.tree.order if each not in arms]


def _points(posture: Posture, parts: list[int]) -> Floats:
    """Return the surface of these parts in the scene, (samples, points, 3)."""
    rest, centres = posture.rest, posture.ellipsoids().centres
    surfaces = rest.skin or {p: sphere(_RINGS).vertices * rest.figure.semi_axes[p] for p in parts}
    placed = [
        centres[:, [part]] + surfaces[part] @ posture.turns[:, part].swapaxes(1, 2)
        for part in parts
        if part in surfaces
    ]
    return np.concatenate([np.empty((len(posture), 0, 3)), *placed], axis=1)


def _gap(hand: Floats, skin: Floats, normal: Floats, stature: float) -> float:
    """Return how far the hand can go along the normal until it meets the skin, or else NaN."""
    if not len(hand):
        return np.nan
    middle = hand.mean(axis=0)
    hand, skin = hand - middle, skin - middle
    skin = skin[dot(skin, skin) < dot(hand, hand).max() + (_FARTHEST * stature) ** 2]
    ahead = (skin @ normal)[None] - (hand @ normal)[:, None]
    apart = dot(hand, hand)[:, None] + dot(skin, skin)[None] - 2 * hand @ skin.T
    is_in_the_way = apart - ahead**2 < (_FOOTPRINT * stature) ** 2
    return float(ahead[is_in_the_way].min()) if is_in_the_way.any() else np.nan
