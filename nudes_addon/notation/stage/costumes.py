"""Dresses dancers who have the same figure in different colours, so that they can be told apart."""

import colorsys
from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats
from .figures import Cast

# Each next hue is this far round the wheel. By the golden ratio, no two ever come out the same.
_HUE_STEP = (5**0.5 - 1) / 2
_SATURATION = 0.72
_VALUES = (0.5, 0.72, 0.85)  # They are taken in turn, which parts hues that come near.
_FULL = 255.0


def in_costumes(casts: list[Cast]) -> list[Cast]:
    """Returns the casts with a new colour for each whose top is the same as an earlier one's."""
    worn = set()
    dressed = list(casts)
    for number, cast in enumerate(casts):
        chest = cast.rest.roles.parts.get("chest")
        if chest is None or cast.rest.is_character:
            continue
        colours = cast.scene.colours
        top = colours[0, cast.group[chest]]
        if tuple(top) in worn:
            is_own = np.isin(range(colours.shape[1]), cast.group)
            is_costume = is_own & (colours[0] == top).all(axis=1)
            colours = np.where(is_costume[:, None], _colour(top, number), colours)
            dressed[number] = cast._replace(scene=replace(cast.scene, colours=colours))
        worn.add(tuple(top))
    return dressed


def _colour(first: Floats, number: int) -> Floats:
    hue, _, _ = colorsys.rgb_to_hsv(*first / _FULL)
    value = _VALUES[number % len(_VALUES)]
    shares = colorsys.hsv_to_rgb((hue + number * _HUE_STEP) % 1, _SATURATION, value)
    return np.array([round(_FULL * share) for share in shares], dtype=float)
