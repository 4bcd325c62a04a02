"""Poses that have no names: the body rests on whichever of its parts are lowest."""

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.rotations import blended_steadily
from ....motion.easing import ease
from ....motion.filters import smoothed, upper_envelope
from ....motion.monotone import MonotoneSpline
from ....motion.poses.dancer import Dancer
from ....motion.poses.posture import Posture
from ..curves.timing import rows_in
from .floor_plan import key_weights
from .itinerary import Spell
from .routes import STANDING

_HANDING_OVER = 0.25  # Seconds in which the weight passes from one lowest part to the next.
_MOST_HOVER = 25.0  # Millimetres by which that may leave the body off the floor.


def with_legs_joined(
    dancer: Dancer, spell: Spell, posture: Posture, stand_in: Posture, times: Floats
) -> Posture:
    """Returns it with the legs going straight between a pose and the stance next to that.

    By way of the standing key pose they would stretch, and throw the body up.
    """
    parts = [part for leg in dancer.legs for part in dancer.rest.tree.branch(leg.parts[0])]
    local = posture.local()
    for standing, posed in (spell.keys[:2], spell.keys[:-3:-1]):
        if standing.way.node == STANDING and posed.way.node.is_signed:
            rows = rows_in(times, *sorted((standing.time, posed.time)))
            first, last = (int(np.abs(times - key.time).argmin()) for key in (standing, posed))
            shares = ease((times[rows] - standing.time) / (posed.time - standing.time))
            stance = stand_in.only([first]).local()[0]
            for part in parts if len(shares) else ():
                start, end = (np.tile(e[part], (len(shares), 1, 1)) for e in (stance, local[last]))
                local[rows, part] = blended_steadily(start, end, shares)
    return Posture.of_local(posture.rest, posture.origins, local)


def rest_on_floor(spell: Spell, posture: Posture, times: Floats) -> None:
    """Raises or lowers the posture, in place, to be as clear of the floor as its poses say."""
    nodes = [key.way.node for key in spell.keys]
    key_times = np.array([key.time for key in spell.keys])
    clearances = MonotoneSpline(key_times, np.array([[node.clearance] for node in nodes]))
    heights = posture.origins[:, 1]
    resting = heights - posture.ellipsoids().lowest().min(axis=1)
    weights = key_weights(spell, times, [node.is_signed or node == STANDING for node in nodes])
    posed = heights + weights * (resting + clearances.at(times)[:, 0] - heights)

    smooth = smoothed(times, posed, _HANDING_OVER)
    smooth += upper_envelope(times, resting - smooth, _HANDING_OVER)
    smooth = np.minimum(smooth, np.maximum(posed, resting) + _MOST_HOVER)
    # The ends are left to join the standing body exactly.
    from_ends = np.minimum(times - spell.span.start, spell.span.end - times)
    posture.origins[:, 1] = posed + ease(from_ends / _HANDING_OVER) * (smooth - posed)
