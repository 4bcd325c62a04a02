"""Arm gestures. They are told against the shoulders, so arms that go with the trunk are still."""

from collections.abc import Iterator

import numpy as np

from ....geometry.arrays import Floats, length
from ..clock import Told
from ..supports import HANDS, Supports
from ..words import elevation, graded
from .gestures import Gesture, Shape, Track, direction, paired, place

_DOWN, _OVERHEAD = -62.0, 60.0
_HANGING = Shape("down", "straight")
_UPRIGHT = "down", "overhead"
_FAR = np.radians(125)  # a longer way round is worth naming


def arm_gestures(supports: Supports) -> Iterator[Told]:
    return paired(supports.body.clock, "arm", *([*_gestures(supports, side)] for side in (0, 1)))


def _gestures(supports: Supports, side: int) -> Iterator[Gesture]:
    body, clock = supports.body, supports.body.clock
    track = Track.of(body.arms[side], body.axes("shldrs"), side)
    was, before = None, 0
    for since, key in body.movements(track.values(), track.sweeps(clock)):
        row = clock.rows[key]
        if supports.bears(HANDS[side], clock.frames[key]):
            was, before = Shape("", ""), row
            continue
        bend = graded(track.bend[row], "straight", 15, "rounded", 58, "bent")
        shape = Shape(_place(track.reach[row]), bend)
        if shape == ("down", "rounded"):  # as any arm is that hangs or swings
            shape = _HANGING
        if was is None:
            yield Gesture(key, since, f"holds {{limb}} {shape.place}{_bend(shape, _HANGING)}")
        elif shape == was or not track.has_moved(before, row):
            continue
        elif shape.place == was.place:
            verb = {"straight": "straightens", "rounded": "rounds", "bent": "bends"}[shape.bend]
            yield Gesture(key, since, f"{verb} {{limb}}")
        else:
            rise = elevation(track.reach[row]) - elevation(track.reach[before])
            via = _via(track.reach[clock.rows[since] : row + 1])
            text = _moved(rise, shape.place) + _bend(shape, was) + via
            yield Gesture(key, since, text)
        was, before = shape, row


def _bend(shape: Shape, was: Shape) -> str:
    return "" if shape == _HANGING or shape.bend == was.bend else f", {shape.bend}"


def _moved(rise: float, goal: str) -> str:
    if goal == "down":
        return "lowers {limb}"
    verb = graded(rise, "lowers", -20, "takes", 20, "raises")
    if goal.startswith(("low", "high")) and (verb, goal[0]) != ("raises", "h"):
        verb = "brings" if rise < 0 else "takes"
    return f"{verb} {{limb}} {goal}"


def _place(reach: Floats) -> str:
    height = elevation(reach)
    if not _DOWN < height < _OVERHEAD:
        return "overhead" if height > 0 else "down"
    return place(reach, graded(height, "low", -36, "chest", -17, "shoulder", 22, "high"))


def _via(reach: Floats) -> str:
    """Between two places that are nearly opposite, there are many ways."""
    along = np.cumsum(np.append(0, length(np.diff(reach, axis=0))))
    middle = reach[np.searchsorted(along, along[-1] / 2)]
    if along[-1] < _FAR:
        return ""
    if not _DOWN < elevation(middle) < _OVERHEAD:
        return f", passing {_place(middle)}"
    named = {"forward": "the front", "to the side": "the side", "back": "the back"}
    if (way := direction(middle)) == direction(reach[-1]) and _place(reach[-1]) not in _UPRIGHT:
        return ""
    return f", by way of {named[way]}" if way in named else f", passing {way}"
