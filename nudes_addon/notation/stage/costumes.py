"""Dresses dancers who have the same figure in different colours, so that they can be told apart."""

import colorsys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...body.rest import Rest
from ...geometry.arrays import Floats
from ...motion.motion import Billing
from .figures import Cast

# Each next hue is this far round the wheel. By the golden ratio, no two ever come out the same.
_HUE_STEP = (5**0.5 - 1) / 2
_SATURATION = 0.72
_VALUES = (0.5, 0.72, 0.85)  # They are taken in turn, which parts hues that come near.
_SAME_COLOUR = 0.5
_FULL = 255.0


def costume_numbers(billings: Sequence[Billing]) -> list[int]:
    """Returns each dancer's place in the score, or 0 for the first to have each figure."""
    figures = [billing.figure for billing in billings]
    return [place * (figures.index(figure) < place) for place, figure in enumerate(figures)]


def costumed(colours: Floats, rest: Rest, number: int) -> Floats:
    """Returns a figure's own colours (..., parts, 3) with its top in that costume. 0 is its own."""
    chest = rest.roles.parts.get("chest")
    if not number or chest is None or rest.is_character:
        return colours
    top = colours[..., chest, None, :]
    is_top = np.abs(colours - top).max(axis=-1, keepdims=True) < _SAME_COLOUR
    return np.where(is_top, _colour(top.reshape(-1, 3)[0].round(), number), colours)


def in_costumes(casts: list[Cast]) -> list[Cast]:
    dressed = []
    for cast, number in zip(casts, costume_numbers([e.billing for e in casts]), strict=True):
        if number:
            colours = cast.scene.colours.copy()
            colours[:, cast.group] = costumed(colours[:, cast.group], cast.rest, number)
            cast = cast._replace(scene=replace(cast.scene, colours=colours))
        dressed.append(cast)
    return dressed


def _colour(first: Floats, number: int) -> Floats:
    hue, _, _ = colorsys.rgb_to_hsv(*first / _FULL)
    value = _VALUES[number % len(_VALUES)]
    shares = colorsys.hsv_to_rgb((hue + number * _HUE_STEP) % 1, _SATURATION, value)
    return np.array([round(_FULL * share) for share in shares], dtype=float)
