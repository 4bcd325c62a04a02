"""Turns, and the body going over."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import transposed
from ....geometry.rotations import to_quaternion
from ..arrivals import Movement
from ..body import UPSIDE_DOWN, Body
from ..clock import START, Told
from ..supports import FEET, Stance, merged, stances_of
from ..words import SIDES, facing, mixed, sided
from .levels import Level
from .steps import Footwork

_LEAST = 30.0  # degrees; the hips swing less than this in a walk
_UPRIGHT = 0.7
_BETWEEN = 0.25  # seconds upright, in the midst of a double somersault
_AMOUNTS = {
    **{1: "an eighth", 2: "a quarter", 3: "three eighths", 4: "half way round"},
    **{5: "five eighths", 6: "three quarters", 7: "seven eighths", 8: "once", 16: "twice"},
}


class Turn(NamedTuple):
    since: int
    key: int
    eighths: int  # to the right


def turns_of(body: Body) -> Iterator[Turn]:
    """Each is measured from the facing that was last told, so that a slow drift adds up."""
    yaw = body.yaw[body.clock.rows]
    told = yaw[0]
    for since, key in body.movements(np.radians(body.yaw)[:, None]):
        if abs(yaw[key] - told) > _LEAST:
            yield Turn(*_brisk(body, Movement(since, key)), round(yaw[key] / 45) - round(told / 45))
            told = 45 * round(yaw[key] / 45)


def _brisk(body: Body, movement: Movement) -> Movement:
    """Without the sway before it and after it."""
    since, key = movement
    strides = np.abs(np.diff(body.yaw[body.clock.rows[since : key + 1]]))
    moving = np.flatnonzero(strides >= 0.12 * strides.max())
    return Movement(since + int(moving[0]), since + int(moving[-1]) + 1)


def told_turns(footwork: Footwork, turns: list[Turn]) -> Iterator[Told]:
    body, clock = footwork.body, footwork.clock
    yield Told(START, f"faces {facing(body.yaw[clock.rows[0]])}")
    jumps = np.zeros(len(body.yaw), dtype=int)
    for flight, key in zip(footwork.flights, footwork.jumps, strict=True):
        jumps[body.row(flight.first) : body.row(flight.last)] = key
    for since, key, eighths in turns:
        first, last = clock.rows[[since, key]]
        strides = np.abs(np.diff(body.yaw[first : last + 1]))
        feet = footwork.supports.sides(FEET, *clock.frames[[since, key]])
        size = abs(eighths)
        text = f"turns {_AMOUNTS.get(size, f'{_laps(size)} times')} to the {SIDES[eighths > 0]}"
        if strides @ (jumps[first:last] > 0) > 0.5 * strides.sum():
            text += " in the air"
            key = int(jumps[first + strides.argmax()]) or key
            since = key - 1
        elif len(feet) == 1 and size > 1:
            is_risen = Level.of(body, feet, first + int(strides.argmax())).feet
            text += f" on {'the ball of ' * bool(is_risen)}{sided(feet, 'foot')}"
        if size % 8:
            text += f" to face {facing(body.yaw[last])}"
        if size:
            yield clock.told(text, key, since)


def _laps(eighths: int) -> str:
    whole, part = divmod(eighths, 8)
    return f"{whole}{' ⅛ ⅜ ⅝ ⅞'[part]}" if part % 2 else mixed(eighths / 8)


def tumbles_of(body: Body) -> list[Stance]:
    """The spells away from upright in which the body is upside down."""
    frames, height = body.motion.frames, body.axes("pelvis")[:, 1, 1]
    return [
        stay
        for stay in merged(stances_of(frames, height < _UPRIGHT), _BETWEEN * body.clock.rate)
        if height[body.row(stay.first) : body.row(stay.last) + 1].min() < UPSIDE_DOWN
    ]


def told_tumbles(body: Body, tumbles: list[Stance]) -> Iterator[Told]:
    clock = body.clock
    for stay in tumbles:
        axes = body.axes("pelvis")[max(body.row(stay.first) - 1, 0) : body.row(stay.last) + 2]
        # About the pelvis's own axes, each stride being small.
        halves = to_quaternion(transposed(axes[:-1]) @ axes[1:])[:, 1:]
        forward, _, leftward = np.degrees(2 * np.arcsin(halves.clip(-1, 1)).sum(axis=0))
        laps = round(np.hypot(forward, leftward) / 360 + 0.1)
        since, key = clock.key_after(stay.first) - 1, clock.key_by(stay.last)
        if laps and axes[-1, 1, 1] >= _UPRIGHT:
            many = "a" if laps == 1 else laps
            if abs(forward) > abs(leftward):
                text = f"{many} {'forward' if forward > 0 else 'backward'} somersault{{}}"
            else:
                text = f"{many} cartwheel{{}} to the {SIDES[int(leftward < 0)]}"
            yield clock.told("turns " + text.format("s" * (laps > 1)), key, max(since, 0))
            continue
        deepest = body.row(stay.first) + int((axes[:, 1, 1] < UPSIDE_DOWN).argmax())
        is_so_at_first = body.axes("pelvis")[0, 1, 1] < UPSIDE_DOWN and since <= 0
        if is_so_at_first:
            yield Told(START, "is upside down")
        else:
            frames = body.motion.frames
            yield clock.told(
                "turns upside down", clock.key_by(frames[min(deepest, len(frames) - 1)])
            )
        if axes[-1, 1, 1] >= _UPRIGHT:
            yield clock.told("comes upright again", key)
