"""Makes a spell's hands and feet exact, since the solver's smooth correction leaves millimetres."""

import numpy as np

from ....geometry.arrays import Flags, Floats, apply, length, runs_of, transposed
from ....geometry.ellipsoids import Ellipsoids
from ....geometry.rotations import Y
from ....motion.easing import ease
from ....motion.filters import time_from, upper_envelope
from ....motion.poses.balance import LEVEL
from ....motion.poses.dancer import Dancer
from ....motion.poses.posture import Posture
from ...locomotion.supports import FEET
from .anatomy import footings_of
from .grounding import Ground
from .shapes import HANDS, KNEES

_FADE_TIME = 0.2  # Seconds in which a hand or a foot loses its correction, once it is lifted.
_MOST_SETTLING = 20.0  # Millimetres.
_FOLDED = 0.42  # Leg lengths from the hip to the ankle.
_LIFT_TIME = 0.15  # Seconds over which a lift out of the floor is smoothed.


def plant_exactly(dancer: Dancer, posture: Posture, times: Floats, ground: Ground) -> None:
    """Takes the body out of the floor, and stops each planted hand and foot skidding, in place."""
    footings = footings_of(dancer)
    if dancer.has_usable_limits:
        posture.limit(toe for foot in dancer.feet for toe in foot.toes)
    ends = [part for name in (*HANDS, *FEET) for part in footings[name].parts]
    _settle(posture, times, ground, ends)
    _lift_out(posture, times, ground, ends)
    for name, limb in zip((*HANDS, *FEET), dancer.arms + dancer.legs, strict=True):
        parts = footings[name].parts
        shapes = posture.ellipsoids().only(slice(None), parts)
        heights = shapes.lowest().min(axis=1)
        shifts = np.zeros((len(times), 3))
        if name in ground.supports:
            is_planted = ~np.isnan(ground.supports[name].yaws)
            shifts = _shifts(shapes, times, is_planted, ground.envelope)
        knee = ground.supports.get(KNEES[FEET.index(name)]) if name in FEET else None
        if knee and knee.is_down.any():
            # To move the foot of a folded leg would lift its knee from the floor.
            hip, _, ankle = posture.joints()[:, limb.parts].swapaxes(0, 1)
            is_folded = knee.is_down & (length(ankle - hip) < _FOLDED * dancer.leg_length)
            if is_folded.any():
                shifts *= ease(time_from(times, is_folded) / _FADE_TIME)[:, None]
        sinking = np.where(ground.is_free[:, parts[0]], 0.0, -heights - shifts[:, 1])
        shifts[:, 1] += sinking.clip(0)
        posture.move_end(limb, posture.joints()[:, limb.parts[2]] + shifts)
    _lift_out(posture, times, ground, [])
    # A straight limb cannot reach down to the floor, so the body comes down to it.
    posture.origins[:, 1] -= posture.ellipsoids().lowest().min(axis=1).clip(0, _MOST_SETTLING)


def _settle(posture: Posture, times: Floats, ground: Ground, ends: list[int]) -> None:
    """Lowers the whole body onto the knees, the elbows or the trunk, wherever those bear it."""
    is_borne = np.zeros(len(times), dtype=bool)
    for name, support in ground.supports.items():
        if name not in (*HANDS, *FEET):
            is_borne |= support.is_down & support.bears
    if is_borne.any():
        heights = np.where(ground.is_free, np.inf, posture.ellipsoids().lowest())
        gaps = np.delete(heights, ends, axis=1).min(axis=1).clip(0, _MOST_SETTLING)
        nearness = ease(1 - time_from(times, is_borne) / _FADE_TIME)
        bridged = np.interp(times, times[is_borne], gaps[is_borne])
        posture.origins[:, 1] -= ground.envelope * nearness * bridged


def _lift_out(posture: Posture, times: Floats, ground: Ground, left_out: list[int]) -> None:
    """Raises the whole body until all but these parts are out of the floor."""
    depths = np.where(ground.is_free, 0.0, -posture.ellipsoids().lowest())
    lift = upper_envelope(times, np.delete(depths, left_out, axis=1).max(axis=1), _LIFT_TIME)
    posture.origins[:, 1] += ground.envelope * lift


def _shifts(shapes: Ellipsoids, times: Floats, is_planted: Flags, envelope: Floats) -> Floats:
    """Returns what (S, 3) undoes the skid of some parts (S, P), and lays them on the floor."""
    shifts: Floats = -shapes.lowest().min(axis=1)[:, None] * Y
    if not is_planted.any():
        return np.zeros_like(shifts)
    skids = np.vstack([np.zeros(3), np.cumsum(_skids(shapes), axis=0)])
    for start, stop in runs_of(is_planted):
        own = skids[start:stop]
        # Where the spell meets the stand-in, the foot must be where that has it.
        joins = [row for row in (0, -1) if envelope[start:stop][row] < 1]
        joined_times = times[start:stop][joins]
        for axis in (0, 2):
            kept = own[:, axis].mean()
            if joins:
                kept = np.interp(times[start:stop], joined_times, own[joins, axis])
            shifts[start:stop, axis] = kept - own[:, axis]
    bridged = [np.interp(times, times[is_planted], each[is_planted]) for each in shifts.T]
    nearness = ease(1 - time_from(times, is_planted) / _FADE_TIME)
    faded: Floats = nearness[:, None] * np.column_stack(bridged)
    return faded


def _skids(shapes: Ellipsoids) -> Floats:
    """Returns how far the bit that is on the floor moves over it, from each sample to the next."""
    heights = shapes.lowest()
    rows = np.arange(len(heights) - 1)
    lowest = (heights[:-1] + heights[1:]).argmin(axis=1)
    before, after = shapes.only(rows, lowest), shapes.only(rows + 1, lowest)
    point = (before.bottoms() + after.bottoms()) / 2
    locals_ = [apply(transposed(e.orientations), point - e.centres) for e in (before, after)]
    local = np.mean(locals_, axis=0)
    first, second = (each.centres + apply(each.orientations, local) for each in (before, after))
    skids: Floats = (second - first) * LEVEL
    return skids
