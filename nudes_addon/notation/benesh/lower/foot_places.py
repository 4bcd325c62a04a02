"""Where the feet stand: apart as they are written, or closed so that they touch."""

import numpy as np

from ....engine.plan.footsteps.stances import closed
from ....geometry.arrays import Flags, Floats
from ....geometry.rotations import X
from ....motion.poses.dancer import Dancer
from ..model import LimbSigns
from ..stave import Column, LimbStave

_WIDEST = 0.97  # of the legs' span


def foot_places(
    dancer: Dancer,
    signs: list[list[LimbSigns]],
    staves: list[LimbStave],
    columns: list[Column],
    bears: Flags,
    turnout: Floats,
) -> tuple[Floats, Floats, Flags]:
    """By foot and frame, the floor under its ankle and its yaw; and which stances are too wide.

    A foot that alone bears weight is on the centre line, wherever it is written.
    """
    both = bears.all(axis=0)
    ankles = np.array([stave.points(c.ends) * X for stave, c in zip(staves, columns, strict=True)])
    ankles[..., 2] = [column.ends[:, 0] * dancer.feet[0].length / 2 for column in columns]
    apart = np.abs(ankles[1, :, 0] - ankles[0, :, 0]) + 1e-9
    widest = _WIDEST * (2 * dancer.leg_length + staves[1].root[0] - staves[0].root[0])
    ankles[..., 0] *= np.minimum(widest / apart, 1)
    yaws = np.array([-turnout, turnout])
    for frame in np.flatnonzero(both).tolist():
        left, right = (each[frame].closed for each in signs)
        if left and right and left[:2] == right[:2]:
            key = left.kind, left.side, turnout[frame]
        elif ankles[0, frame, 2] == ankles[1, frame, 2]:
            key = "first", "", turnout[frame]
        else:
            continue
        places, turns = closed(dancer, key[0], key[1], round(float(key[2]), 3))
        # Single signs close too, where the feet would be in each other.
        if (left and right) or apart[frame] < places[1, 0] - places[0, 0]:
            ankles[:, frame], yaws[:, frame] = places, turns
    return ankles * both[:, None], yaws, both & (apart > 1.1 * widest)
