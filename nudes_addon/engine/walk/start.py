"""Begins a walk from the pose that a figure is in."""

from collections.abc import Sequence

import numpy as np

from ...choreography.goals import vector_of
from ...choreography.parts import FOOT
from ...choreography.spans import Span
from ...choreography.supports import Footprint
from ...geometry.arrays import length
from ...geometry.rotations import Y
from ...motion.easing import ease
from ...motion.poses.balance import LEVEL, Ground
from ...motion.poses.blend import crossfaded, facings, footholds, step_shares
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from .lower import Walk

_GATHERING = 0.8  # seconds
# In lengths of the leg.
_DOWN = 0.02
_WIDEST = 0.6


def stance_of(
    dancer: Dancer, pose: Posture, level: float, ground: Ground | None
) -> list[Footprint | None]:
    """The feet that a walk can set off from as they are. `pose` has one sample."""
    found: list[Footprint | None] = []
    for part, foot, (tip,) in zip(FOOT, dancer.feet, footholds(dancer, pose)[0], strict=True):
        across = (pose.turns[0, foot.part] @ foot.declared.T)[:, 0]
        turned = np.arctan2(-across[2], across[0]) - facings(pose)[0]
        yaw = facings(pose)[0] + (turned + np.pi) % (2 * np.pi) - np.pi
        floor = level if ground is None else ground(tip[None])[0]
        is_down = abs(tip[1] - floor) < _DOWN * dancer.leg_length and abs(across[1]) < 0.3
        is_near = length((tip - pose.origins[0]) * LEVEL) < _WIDEST * dancer.leg_length
        place = vector_of(tip * LEVEL + floor * Y)
        found.append(Footprint(part, Span.at_start(), place, yaw) if is_down and is_near else None)
    return found


def from_pose(
    dancer: Dancer, pose: Posture, walk: Walk, stance: Sequence[Footprint | None]
) -> None:
    """Changes the walk's start, so that it flows from the pose."""
    first_lift = min(each.span.end for each in walk.footprints if each.span.end > 0.42)
    rows = walk.times <= _GATHERING
    times, start = walk.times[rows], walk.posture.only(rows)
    ends = pose.only(np.zeros(len(times), dtype=int)), start
    # The feet have joined the walk by the time that it lifts one.
    part = (times / first_lift).clip(0, 1)
    steps = [part, part] if any(stance) else step_shares(dancer, ends, part)
    lifts = [each is None for each in stance]
    walk.posture.put(rows, crossfaded(dancer, times, ends, ease(times / _GATHERING), steps, lifts))
