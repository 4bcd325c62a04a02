"""The shapes of the signs for locomotion, travel, turns and phrasing, in stave spaces."""

import math
from collections.abc import Iterator

import numpy as np

from ...notation.benesh.model import Frame, Move, Position, Travel
from ..marks import GREY, Mark, Point, Stroke, Text, arrow_head, placed, text_width
from .signs import dot, line, sign_point

_THIN = 0.07
_WORD_SIZE = 0.55
_ASIDE = 1.75  # of the signs beside the facing's
_LEGATO_HEIGHT = 6.35
_STAGE = (5.0, 4.0)  # metres from the centre to the edges of the location sign
_SHARES = np.linspace(0, 1, 15)[:, None]


def _curve(start: Point, middle: Point, end: Point) -> Stroke:
    """Through all three."""
    first, second, third = np.array([start, middle, end])
    points = (
        first
        + _SHARES * (third - first)
        + 4 * _SHARES * (1 - _SHARES) * (second - (first + third) / 2)
    )
    return Stroke([(x, y) for x, y in points.tolist()], _THIN)


def _depth_mark(depth: float, at: Point) -> list[Mark]:
    """A stroke for in front or forward, and a dot for behind or backward."""
    marks: list[Mark] = [line((0, -0.2), (0, 0.2), width=0.09) if depth > 0 else dot((0, 0), 0.28)]
    return placed(marks, at) if abs(depth) > 0.1 else []


def _arrow(points: list[Point]) -> list[Mark]:
    return [Stroke(points, _THIN), Stroke(arrow_head(points[-2], points[-1], 0.3), _THIN)]


def _amount(eighths: int) -> str:
    whole, part = divmod(abs(eighths), 8)
    common = math.gcd(part, 8)
    return f"{whole or ''} {f'{part // common}/{8 // common}' if part else ''}".strip()


def _locomotion(move: Move) -> Iterator[Mark]:
    """A step arches over the floor line, a jump curves under it, and a slide runs along it."""
    height = {"step": 0.6, "slide": 0.25, "jump": -0.75}[move.kind]
    level = {"step": 0.1, "slide": 0.25, "jump": -0.15}[move.kind]
    way = complex(*move.way) * move.length + move.aside
    forward, right = way.real / (abs(way) or 1), way.imag / (abs(way) or 1)
    yield _curve((-2.5, level), (-1.6, height), (-0.7, level))
    yield from _depth_mark(forward, (-1.6, height))
    if abs(right) > 0.1:
        yield from placed(
            _arrow([(-0.3 * right / abs(right), 0), (0.3 * right / abs(right), 0)]),
            (-1.6, height + 0.45 * np.sign(height)),
        )
    length = f" \u00d7{round(abs(way), 2):g}" * (round(abs(way), 2) not in (0, 1))
    if words := move.side.upper() + length:
        yield Text((-2.5, -0.7 if move.side else 0.25), words, 0.55, GREY)


def _travel(travel: Travel) -> list[Mark]:
    """An arrow with the dancer's front at the top."""
    if travel.direction is None:
        return [line((-0.3, 0), (0.3, 0), width=_THIN), line((0.3, -0.3), (0.3, 0.3), width=_THIN)]
    bend = np.sign(travel.curve) * 1.6 * _SHARES[:, 0]
    steps = np.exp(1j * (np.pi / 2 - travel.direction * np.pi / 4 - bend)) * 1.15 / len(bend)
    points = np.cumsum(steps) - np.cumsum(steps).mean()
    amount = [Text((-0.5, -1.2), _amount(travel.curve), 0.55, GREY)] if travel.curve else []
    return [*_arrow([(each.real, each.imag) for each in points.tolist()]), *amount]


def _location(x: float, z: float) -> list[Mark]:
    """A plan of the stage, with the audience at the top."""
    corners = [(-0.65, 0.5), (-0.65, -0.5), (0.65, -0.5), (0.65, 0.5)]
    at = np.clip(np.divide((x, z), _STAGE), -1, 1) * (0.65, 0.5)
    return [
        Stroke(corners, _THIN),
        dot((at[0], at[1]), 0.26),
        Text((-0.75, -1.15), f"{x + 0:g}, {z + 0:g}", 0.5, GREY),
    ]


def _turn(eighths: float) -> list[Mark]:
    """An arrow round the facing's sign. An amount that is not in whole eighths is in degrees."""
    amount = f"{45 * abs(eighths):.0f}\u00b0" if eighths % 1 else _amount(int(eighths))
    angles = np.sign(eighths) * (0.5 + min(max(abs(eighths), 2), 6.8) * np.pi / 4 * _SHARES[:, 0])
    points = np.column_stack([np.sin(angles), np.cos(angles)]) * 0.85
    return [
        *_arrow([(x, y) for x, y in points.tolist()]),
        Text((-0.25, -1.5), amount, 0.6),
    ]


def under_stave(frame: Frame) -> list[Mark]:
    """From the middle of the facing's sign."""
    turn = round(frame.swivel, 2) or frame.turn
    marks = _turn(turn) if turn else []
    marks += placed(_travel(frame.travel), (-_ASIDE, 0)) if frame.travel else []
    return marks + (placed(_location(*frame.location[:2]), (_ASIDE, 0)) if frame.location else [])


def in_stave(frame: Frame, before: Position) -> Iterator[Mark]:
    """Locomotion lines and movement lines."""
    if frame.move:
        yield from _locomotion(frame.move)
    for limb, via in frame.vias.items():
        ends = (
            each.end or each.joint for each in (before.limbs[limb], via, frame.position.limbs[limb])
        )
        start, middle, end = (sign_point(place) for place in ends if place)
        yield _curve(start, middle, end)
        yield from _depth_mark(via.end.depth if via.end else 0, middle)


def across_frame(frames: list[Frame], number: int, left: float, right: float) -> Iterator[Mark]:
    """Its share of a legato line, any `through`, and its repeat signs, placed by its edges."""
    frame, middle, top = frames[number], (left + right) / 2, _LEGATO_HEIGHT
    onward = frames[number + 1].legato if number + 1 < len(frames) else 0
    for phrase, edge in ((frame.legato, left), (onward, right)):
        drop = 0.5 * (frame.legato != onward)
        if phrase:
            yield _curve((edge, top), ((edge + middle) / 2, top - drop / 4), (middle, top - drop))
    if onward and onward != frame.legato and frames[number + 1].is_legato_of_arms:
        yield Text((middle + 0.9, top - 0.65), "arms", _WORD_SIZE, GREY)
    if frame.is_through and not frame.is_repeated:
        yield from _arrow([(middle - 0.8, 2.35), (middle + 0.8, 2.35)])
        yield Text(
            (middle - text_width("through", _WORD_SIZE) / 2, 1.35), "through", _WORD_SIZE, GREY
        )
    for depth in range(frame.opens):
        yield from _repeat_sign(left + 0.25 + 0.2 * depth, 1)
    for depth, (times, mirror) in enumerate(reversed(frame.closes)):
        yield from _repeat_sign(right - 0.25 - 0.2 * depth, -1, mirror)
        words = f"\u00d7{times}{' other side' * mirror}"
        yield Text((right - 0.33 * len(words), 4.4 + 0.65 * depth), words, 0.6)


def _repeat_sign(x: float, inward: int, mirror: bool = False) -> Iterator[Mark]:
    """Its dashes are level for the same side, and slant for the other."""
    yield line((x + 0.4 * inward, 4.25), (x, 4), (x, 0), (x + 0.4 * inward, -0.25), width=0.14)
    for y in (1.5, 2.5):
        yield line((x + 0.2 * inward, y - 0.15 * mirror), (x + 0.55 * inward, y + 0.15 * mirror))
