"""Leg gestures, against the way that the dancer faces."""

from collections.abc import Iterator

import numpy as np

from ....geometry.arrays import dot, length, unit
from ..body import Body
from ..clock import Told
from ..supports import FEET, KNEES, ON_FLOOR
from ..words import SIDES, elevation, graded
from .gestures import Gesture, Shape, Track, direction, paired, place
from .steps import Footwork

_UNDER = Shape("under", "")
_HANGING = -78.0  # degrees
_SWINGING = 0.4  # lengths of the leg a second
_SWING = -50.0, 85.0  # the highest thigh and the most bend of a leg that only takes a step


def leg_gestures(footwork: Footwork, hidden: set[int]) -> Iterator[Told]:
    """None is told at the `hidden` keys."""
    return paired(footwork.clock, "leg", *([*_gestures(footwork, s, hidden)] for s in (0, 1)))


def _gestures(footwork: Footwork, side: int, hidden: set[int]) -> Iterator[Gesture]:
    body, clock, supports = footwork.body, footwork.clock, footwork.supports
    track, speed = Track.of(body.legs[side], body.front, side), body.speed(body.branch(FEET[side]))
    was, before, stood = _UNDER, 0, None
    # A toe that rests on the floor on its way up or down has arrived there.
    soles = body.soles[side, clock.rows]
    touches = (soles < ON_FLOOR) & (
        np.maximum(np.roll(soles, 1), np.roll(soles, -1)) > 3 * ON_FLOOR
    )
    for since, key in body.movements(track.values(), touches | track.sweeps(clock)):
        frame, row = clock.frames[key], clock.rows[key]
        last = supports.around(FEET[side], frame)[0]
        if last != stood:
            was, stood = _UNDER, last
        if key in hidden or any(supports.bears(role[side], frame) for role in (FEET, KNEES)):
            was, before = _UNDER, row
            continue
        is_low = elevation(track.upper[row]) < _SWING[0] and track.bend[row] < _SWING[1]
        if is_low and _is_stepping(footwork, side, row, speed[row] > _SWINGING):
            continue
        shape = _shape(body, track, side, row)
        is_alike = was != _UNDER and was.is_on_floor == shape.is_on_floor
        if shape == was or (is_alike and not track.has_moved(before, row)):
            continue
        rise = elevation(track.upper[row]) - elevation(track.upper[before])
        since = max(since, clock.key_after(last.last) - 1 if last else 0)
        text = _held(shape) if key == 0 else _moved(was, shape, 90 if was == _UNDER else rise)
        yield Gesture(key, since, text)
        was, before = shape, row


def _is_stepping(footwork: Footwork, side: int, row: int, is_swinging: bool) -> bool:
    """Whether a free leg is only on its way to take the weight."""
    body = footwork.body
    last, coming = footwork.supports.around(FEET[side], body.motion.frames[row])
    if coming is None:  # the motion may end in mid stride
        return is_swinging and last is not None and (side, last.first) in footwork.steps
    lands = (side, coming.first) in footwork.steps or (side, coming.first) in footwork.landings
    return lands and (is_swinging or not _is_pointed(body, side, row))


def _is_pointed(body: Body, side: int, row: int) -> bool:
    """Or off the floor. A foot that is only left behind by a step is neither."""
    shin = unit(body.legs[side, row, 2] - body.legs[side, row, 1])
    return bool(dot(shin, body.toes[side, row]) > 0.85 or body.soles[side, row] > 4 * ON_FLOOR)


def _shape(body: Body, track: Track, side: int, row: int) -> Shape:
    bend = "bent" if track.bend[row] > 35 else "straight"
    if bend == "bent" and (spot := _against_other_leg(body, side, row)):
        return Shape(spot, "drawn")
    aim = track.upper[row] if bend == "bent" else track.reach[row]
    if elevation(track.reach[row]) < _HANGING and elevation(aim) < _SWING[0]:
        return _UNDER
    is_lying = (body.legs[side, row, :, 1] - body.floor).max() < 0.2 * body.leg_length
    if is_lying or body.soles[side, row] < ON_FLOOR:
        return Shape(f"{direction(track.reach[row])} on the floor", bend)
    if elevation(aim) < _HANGING:  # only the shin is lifted
        aim = track.reach[row]
    level = graded(elevation(aim), "low", -22, "hip", 18, "high")
    return Shape("straight up" if elevation(aim) > 72 else place(aim, level), bend)


def _against_other_leg(body: Body, side: int, row: int) -> str:
    """Where on the other leg the toes are, if they are near it."""
    _, knee, ankle = body.legs[1 - side, row]
    toes = 2 * body.centre(FEET[side])[row] - body.legs[side, row, 2]
    share = float(dot(toes - ankle, knee - ankle) / (dot(knee - ankle, knee - ankle) + 1e-9))
    gap = toes - ankle - np.clip(share, 0, 1.3) * (knee - ankle)
    if length(gap) > 0.17 * body.leg_length or body.soles[1 - side, row] > ON_FLOOR:
        return ""
    return f"the {SIDES[1 - side]} {graded(share, 'ankle', 0.35, 'calf', 0.7, 'knee')}"


def _held(shape: Shape) -> str:
    if shape.bend == "drawn":
        return f"holds {{foot}} at {shape.place}"
    return f"holds {{limb}} {shape.place}, {shape.bend}"


def _moved(was: Shape, shape: Shape, rise: float) -> str:
    if shape == _UNDER:
        return "brings {limb} under the body"
    if shape.bend == "drawn":
        return f"draws {{foot}} to {shape.place}"
    if shape.place == was.place:
        return f"{'bends' if shape.bend == 'bent' else 'straightens'} {{limb}}"
    if shape.is_on_floor:
        return f"points {{foot}} {shape.place}{', knee bent' * (shape.bend == 'bent')}"
    if was.bend in ("bent", "drawn") and shape.bend == "straight":
        return f"extends {{limb}} {shape.place}"
    verb = graded(rise, "lowers", -15, "carries", 15, "lifts")
    if was.is_on_floor:
        verb = "lifts"
    elif verb == "lowers" and shape.place.startswith("low"):
        verb = "brings"
    return f"{verb} {{limb}} {shape.place}, {shape.bend}"
