"""Poses the collar bones: they rise with an arm that is lifted, and follow one that reaches.

The rise is the scapulohumeral rhythm. Only the collar bone turns. All that it carries keeps its
orientation in the room, so the arm is moved, but goes on pointing as it did.

A collar bone's pose is its *swing*, (samples, 2): the elevation and then the protraction, in
radians. Protraction brings the shoulder forward.
"""

import numpy as np

from ...body.girdle import Girdle, girdles_of
from ...body.limits import excess, within_limits
from ...body.rest import Rest
from ...geometry.arrays import Floats, apply, length, times_one, transposed, unit
from ...geometry.rotations import Y, Z, about
from ..easing import ease
from .posture import Posture
from .two_bone_ik import Limb

# The collar bone begins to rise when the upper arm is this far from hanging, and has risen by the
# greatest elevation when it is that far.
_RISE_BEGINS = np.radians(50)
_RISE_ENDS = np.radians(175)
_GREATEST_ELEVATION = np.radians(23)

# The shoulder goes forward by this angle with an arm that points straight ahead, and back by as
# much with one that points straight behind.
_GREATEST_PROTRACTION = np.radians(13)
# An arm that points across the body takes it this much farther forward.
_CROSSING_PROTRACTION = np.radians(8)
# It stays while the arm's direction has less than this component either way, as in a walk.
_EASY_SWING = 0.3


def rhythm(posture: Posture, arm: Limb) -> Floats:
    """Returns the swing with which a collar bone goes with this arm, as the posture has it."""
    shoulders = posture.turns[:, posture.rest.roles.parts["shldrs"]]
    upper_link = times_one(posture.turns[:, arm.parts[0]], unit(arm.links[0]))
    return _rhythm_for(arm, apply(transposed(shoulders), upper_link))


def _rhythm_for(arm: Limb, directions: Floats) -> Floats:
    """Returns the swing for an upper arm that has these directions on the axes of the shoulders."""
    rightward, upward, forward = directions.T
    from_hanging = np.arccos((-upward).clip(-1, 1))
    elevation = _GREATEST_ELEVATION * ease(
        (from_hanging - _RISE_BEGINS) / (_RISE_ENDS - _RISE_BEGINS)
    )
    reach = _past_easy(forward) - _past_easy(-forward)
    crossing = _past_easy(-arm.side * rightward) * _past_easy(forward + _EASY_SWING)
    protraction = _GREATEST_PROTRACTION * reach + _CROSSING_PROTRACTION * crossing
    return np.column_stack([elevation, protraction])


def _past_easy(component: Floats) -> Floats:
    return ease((component - _EASY_SWING) / (1 - _EASY_SWING))


def swing_for_shift(girdle: Girdle, shifts: Floats) -> Floats:
    """Returns the swing that takes the shoulder up and forward by these shifts, (samples, 3)."""
    swing: Floats = np.arcsin((shifts[:, 1:] / length(girdle.link)).clip(-1, 1))
    return swing


def narrowing(girdle: Girdle, swing: Floats) -> Floats:
    """Returns how far a swing takes the shoulder in toward the middle of the body, (samples,)."""
    inward: Floats = abs(girdle.link[0]) * (1 - np.cos(swing).prod(axis=1))
    return inward


def _collar_on_base(rest: Rest, girdle: Girdle, swing: Floats) -> Floats:
    """Returns a collar bone's orientations against the part that it hangs on, within its limits."""
    elevation, protraction = swing.T
    turns = about(Y, -girdle.side * protraction) @ about(Z, girdle.side * elevation)
    at_rest = rest.orientations
    local: Floats = at_rest[girdle.base].T @ times_one(turns, at_rest[girdle.collar])
    if limits := rest.limits.get(girdle.collar):
        is_past = excess(local, limits).any(axis=1)
        local[is_past] = within_limits(local[is_past], limits)
    return local


def shoulder_shifts(rest: Rest, arm: Limb, directions: Floats, amount: float) -> Floats:
    """Returns how far this amount of the rhythm moves a shoulder joint, (samples, 3).

    `directions` are those of the upper arm. Both are on the axes of the shoulders.
    """
    girdle = girdles_of(rest).get(arm.parts[0])
    if not (girdle and amount):
        return np.zeros(directions.shape)
    local = _collar_on_base(rest, girdle, amount * _rhythm_for(arm, directions))
    link = girdle.link @ rest.orientations[girdle.collar]
    shifts: Floats = times_one(local, link) @ rest.orientations[girdle.base].T - girdle.link
    return shifts


def swing_collar(posture: Posture, girdle: Girdle, swing: Floats) -> None:
    """Gives a collar bone this swing from its rest pose, as far as its limits allow, in place."""
    rest = posture.rest
    collar = posture.turns[:, girdle.base] @ _collar_on_base(rest, girdle, swing)

    # What is fixed to the collar bone, such as a strap, goes with it.
    onward = (*girdle.parts, girdle.upper_arm)[1]
    fixed = np.setdiff1d(rest.tree.branch(girdle.collar)[1:], rest.tree.branch(onward))
    if len(fixed):
        change = collar @ transposed(posture.turns[:, girdle.collar])
        posture.turns[:, fixed] = change[:, None] @ posture.turns[:, fixed]
    posture.turns[:, girdle.collar] = collar


def follow_arm(posture: Posture, arm: Limb) -> None:
    """Gives the arm's collar bone its full rhythm, in place. A figure with none stays as it is."""
    if girdle := girdles_of(posture.rest).get(arm.parts[0]):
        swing_collar(posture, girdle, rhythm(posture, arm))
