"""Finds where two supporting feet stand: apart as written, or closed so that they touch."""

from typing import NamedTuple

import numpy as np

from ....engine.plan.footsteps.closed_positions import closed, drawn_together
from ....geometry.arrays import Flags, Floats
from ....geometry.rotations import X
from ....motion.poses.dancer import Dancer
from ...stage.placement import METRE
from ..model import Closed, LimbSigns
from ..stave import Column, LimbStave

_WIDEST_STANCE = 0.97  # A share of the distance between the ankles in a side split.
_TOO_WIDE = 1.1  # A stance that is written this many times the widest gets a warning.


class FootPlaces(NamedTuple):
    """The stance in each frame, against the facing. The left foot comes first.

    Attributes:
        ankles: The floor under each ankle, in millimetres from the centre line, (2, frames, 3). A
            foot that alone bears weight is on that line, wherever it is written.
        yaws: The radians by which each foot points to the right, (2, frames).
        is_too_wide: Whether the written stance had to be narrowed a good deal, (frames,).
    """

    ankles: Floats
    yaws: Floats
    is_too_wide: Flags


def foot_places(
    dancer: Dancer,
    signs: list[list[LimbSigns]],
    staves: list[LimbStave],
    columns: list[Column],
    on_both: Flags,
    turnout: Floats,
) -> FootPlaces:
    """Returns the stance in each frame.

    `signs`, `staves` and `columns` each hold the left leg's and then the right's. `on_both` flags
    the frames in which both feet bear weight, and `turnout` is each frame's, in radians.
    """
    ankles = _written_ankles(dancer, signs, staves, columns)
    widths = np.abs(ankles[1, :, 0] - ankles[0, :, 0]) + 1e-9
    widest = _WIDEST_STANCE * (2 * dancer.leg_length + staves[1].root[0] - staves[0].root[0])
    ankles[..., 0] *= np.minimum(widest / widths, 1)
    yaws = np.array([-turnout, turnout])

    for key in np.flatnonzero(on_both).tolist():
        left, right = (own[key].closed for own in signs)
        are_abreast = ankles[0, key, 2] == ankles[1, key, 2]
        position = _closed_position(left, right, are_abreast)
        if position is None:
            continue
        closed_ankles, closed_yaws = closed(dancer, *position, round(float(turnout[key]), 3))
        # Single signs close too, where the feet would be inside each other.
        would_overlap = widths[key] < closed_ankles[1, 0] - closed_ankles[0, 0]
        if (left and right) or would_overlap:
            ankles[:, key] = closed_ankles
            yaws[:, key] = closed_yaws
        if position[0] == "fifth" and not any(own[key].joint for own in signs):
            rise = min(own[key].rise or 0 for own in signs)
            ankles[:, key] = drawn_together(dancer, closed_ankles, closed_yaws, rise)

    is_too_wide = on_both & (widths > _TOO_WIDE * widest)
    return FootPlaces(ankles * on_both[:, None], yaws, is_too_wide)


def _written_ankles(
    dancer: Dancer, signs: list[list[LimbSigns]], staves: list[LimbStave], columns: list[Column]
) -> Floats:
    """Returns the floor under each ankle as its sign has it, (2, frames, 3).

    A foot in front or behind is half its own length from the middle, unless its sign says.
    """
    ankles = []
    usual = dancer.feet[0].length / 2
    for own_signs, stave, column in zip(signs, staves, columns, strict=True):
        own = stave.points(column.ends) * X
        depths = column.ends[:, 0]
        own[:, 2] = depths * [usual if e.by is None else METRE * e.by for e in own_signs]
        ankles.append(own)
    return np.array(ankles)


def _closed_position(
    left: Closed | None, right: Closed | None, are_abreast: bool
) -> tuple[str, str] | None:
    """Returns the position that the feet would close in, and the side of the foot in front."""
    if left and right and (left.kind, left.side) == (right.kind, right.side):
        return left.kind, left.side
    if are_abreast:
        return "first", ""
    return None
