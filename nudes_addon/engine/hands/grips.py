"""Chooses how to take hold of a thing: the grip, where the hand goes, and how it closes.

The thing's space has the figure's axes, the thing's middle as its origin, and the hand's unit.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from ...body.fingers import Digits, Hand
from ...body.hand_shapes import SHAPES
from ...geometry.arrays import Floats, length, unit
from ...geometry.rotations import X, Y, Z, about, shortest_turn
from .finger_contact import TOUCHING, Closer, Nearest, palm_balls

GRIPS = ("PINCH", "WRAP", "SPHERE", "TWO_HANDS")
_WIDEST = 100.0  # that one hand spans
_TRIES, _ENOUGH = 60, 12
_TURNS = np.array(
    [
        np.eye(3)[list(order)] * s
        for order in permutations(range(3))
        for s in product((1, -1), repeat=3)
    ]
)


def _fingers(spreads: tuple[float, ...], bends: tuple[float, float, float]) -> Floats:
    return np.array([[0] * 5, *([spread, 0, *bends] for spread in spreads)], dtype=float)


class _Style(NamedTuple):
    opened: Floats
    closed: Floats
    seat: Floats  # the line that the thing's middle comes along passes through this
    pitches: tuple[float, ...]  # degrees from the palm's normal toward the fingers, of that line
    shifts: tuple[float, ...]  # of that line, toward the fingers


def _style(spreads: tuple[float, ...], bends: tuple[float, float, float]) -> tuple[Floats, Floats]:
    return _fingers(spreads, (-6, 3, 0)), _fingers(spreads, bends)


_PINCHING = SHAPES["pinch"].copy(), SHAPES["pinch"].copy()
_PINCHING[0][1:, 2:], _PINCHING[1][1, 2:] = (4, 14, 8), (66, 60, 34)
_STYLES = {
    "PINCH": _Style(*_PINCHING, np.array([22, 90, 57]), (15, 45), (0, -6, 6)),
    "WRAP": _Style(
        *_style((-3, 0, 3, 7), (86, 100, 62)), np.array([3, 80, 35]), (0, 25, 55), (0, -12, 14)
    ),
    "SPHERE": _Style(
        *_style((-11, -2, 6, 15), (76, 84, 52)), np.array([5, 82, 35]), (0, 30), (0, -12, 12)
    ),
    "TWO_HANDS": _Style(
        *_style((-10, -1, 7, 17), (62, 70, 42)), np.array([0, 76, 0]), (0,), (0, 16, 40, 65)
    ),
}


@dataclass(frozen=True, eq=False)
class Thing:
    points: Floats
    nearest: Nearest
    axes: Floats  # of the box that fits it, longest first
    toward: Floats  # the level way from the figure to it
    offered: Floats | None = None  # the side to take it from, if it is a hand

    def sizes(self, axes: Floats) -> Floats:
        result: Floats = np.ptp(self.points @ axes, axis=0)
        return result

    @cached_property
    def frames(self) -> list[Floats]:
        """Its axes, and before them the others that it fills as well, since it is round."""
        facing = np.column_stack([np.cross(Y, self.toward), Y, self.toward])
        found = [facing @ about(Z, turn) for turn in (0, np.pi / 4)]
        for axis in self.axes.T:
            nearest = facing[:, np.abs(axis @ facing).argmax()]
            found.append(shortest_turn(nearest * np.sign(nearest @ axis), axis) @ facing)
        own = self.sizes(self.axes)
        fitting = [
            each for each in found if (self.sizes(each) + 2).prod() < 1.08 * (own + 2).prod()
        ]
        kept: list[Floats] = []
        for each in (*fitting, self.axes):
            kept += [each] * all(np.abs(each.T @ other).max(axis=0).min() < 0.99 for other in kept)
        return kept

    def grip(self) -> str:
        most, middle, least = self.sizes(self.axes)
        if least > _WIDEST - 2 or middle > 1.9 * _WIDEST:
            return "TWO_HANDS"
        if most < 46 or middle < 14:
            return "PINCH"
        # A ball falls well short of every edge of its box.
        edges = (self.points @ self.axes / (most, middle, least + 1e-9)) @ _TURNS[::2, :2].sum(1).T
        is_ball = np.abs(edges).max() < 0.85
        return "SPHERE" if most < 1.35 * least and (is_ball or most < 68) else "WRAP"


def box_of(points: Floats, own_axes: Floats) -> tuple[Floats, Floats]:
    """The middle and the axes: its own, unless it is clearly longest some other way."""
    principal = np.linalg.eigh(np.cov(points.T))[1]
    volumes = [(np.ptp(points @ each, axis=0) + 2).prod() for each in (own_axes, principal)]
    axes = principal if volumes[1] < 0.8 * volumes[0] else own_axes
    axes = axes[:, np.argsort(-np.ptp(points @ axes, axis=0), kind="stable")]
    along = points @ axes
    return axes @ (along.min(axis=0) + along.max(axis=0)) / 2, axes


class Hold(NamedTuple):
    """One hand on a thing."""

    turn: Floats  # from the hand's space to the thing's
    wrist: Floats
    opened: Floats  # the pose in which it comes
    closed: Floats
    way: Floats  # that it comes from
    cost: float


# For hands' turns and wrists in the thing's space, how hard it is for the arm to put them there.
Strain = Callable[[Floats, Floats], Floats]


def best_hold(hand: Hand, thing: Thing, grip: str, strain: Strain) -> Hold | None:
    """None if the thumb and enough fingers cannot be brought to it."""
    tries = list(_placings(hand, thing, grip))
    if not tries:
        return None
    turns, wrists, ways, costs = (np.array(each) for each in zip(*tries, strict=True))
    found: list[Hold] = []
    for row in np.argsort(costs + strain(turns, wrists), kind="stable")[:_TRIES]:
        if hold := _tried(hand.digits, thing, grip, turns[row], wrists[row], ways[row]):
            effort = strain(hold.turn[None], hold.wrist[None])[0]
            found.append(hold._replace(cost=hold.cost + costs[row] + effort))
        if len(found) == _ENOUGH:
            break
    return min(found, key=lambda hold: hold.cost, default=None)


def _placings(
    hand: Hand, thing: Thing, grip: str
) -> Iterator[tuple[Floats, Floats, Floats, float]]:
    """The hand's turn, about where its wrist goes, the way that it comes from, and a cost."""
    style, is_pair = _STYLES[grip], grip == "TWO_HANDS"
    inward = np.cross(Y, thing.toward) * (1 if hand.side == "l" else -1)
    frames = thing.frames[:1] if is_pair else thing.frames
    # Both hands must choose the same axis to press along.
    across = frames[0][:, np.abs(np.cross(Y, thing.toward) @ frames[0]).argmax()]
    for axes in (frame @ turn for frame in frames for turn in _TURNS):
        width, span, depth = sizes = thing.sizes(axes)
        if np.linalg.det(axes) * np.linalg.det(hand.axes) < 0:
            continue
        if axes[:, 2] @ across * np.sign(across @ inward) < 0.99 if is_pair else span > _WIDEST + 8:
            continue
        rolls = np.radians((0,) if grip == "PINCH" else (0, -30, 30))
        for roll, pitch, shift in product(rolls, np.radians(style.pitches), style.shifts):
            line = about(X, -pitch)
            turn, seat = axes @ about(Z, roll) @ line.T, style.seat + shift * line[:, 1]
            if grip == "PINCH":
                wrist = -turn @ (seat + 0.2 * min(span, 40) * unit(Y + Z))
            else:
                wrist = -turn @ seat - axes[:, 2] * (depth / 2 + 15 - seat @ Z * np.cos(pitch))
            cost = abs(shift) / 40 + (not is_pair) * (3.5 * (1 - width / sizes.max()) + abs(roll))
            if thing.offered is None:
                cost += 4 * max(turn[1, 2] - 0.3, 0) ** 2  # from underneath, where it may stand
            else:
                cost += 4 * (1 + turn[:, 2] @ thing.offered)
            yield turn, wrist, -axes[:, 2], cost + 0.6 * (span > 90)


def _tried(
    digits: Digits, thing: Thing, grip: str, turn: Floats, wrist: Floats, way: Floats
) -> Hold | None:
    style = _STYLES[grip]
    centres, radii = _open_hand(digits, style.opened)

    def gap(place: Floats) -> float:
        points = place + centres @ turn.T
        return float((length(thing.nearest(points) - points) - radii).min())

    # It comes from well clear, so that it cannot begin inside.
    back = 40 + length(thing.points).max()
    stop = 0.0 if grip == "PINCH" else -back
    for _ in range(30):
        if (clear := gap(wrist + back * way)) < TOUCHING or back <= stop:
            break
        back = max(back - clear, stop)
    wrist = wrist + back * way
    closer = Closer(digits, lambda points: (thing.nearest(wrist + points @ turn.T) - wrist) @ turn)
    fingers = closer.fingers(style.opened, style.closed)
    pressing = [each for each in (fingers[:1] if grip == "PINCH" else fingers) if each.touches]
    if len(pressing) < (1 if grip == "PINCH" else 2) or min(f.gaps.min() for f in fingers) < -1:
        return None
    push = unit(np.sum([each.pressure for each in pressing], axis=0))
    thumb, start, cost = closer.thumb(fingers, push * (grip != "TWO_HANDS"))
    if not thumb.touches:
        return None
    cost -= 3 * (grip == "TWO_HANDS")  # the other hand opposes it
    opened, closed = style.opened.copy(), np.array([each.angles for each in (thumb, *fingers)])
    opened[0] = start
    cost += sum(each.gaps[-1].clip(0, 12) / 12 + 0.5 * (not each.touches) for each in fingers) * (
        0.6 if grip != "PINCH" else 0
    )
    cost += (grip == "PINCH") * (fingers[0].gaps[-1] + thumb.gaps[-1]) / 3
    lowest = min((wrist + each.centres @ turn.T)[:, 1].min() for each in (thumb, *fingers)) - 7
    cost += np.clip(thing.points[:, 1].min() - lowest, 0, 30) / 8 * (thing.offered is None)
    comes = way if grip == "TWO_HANDS" else unit(way - 0.4 * turn[:, 1])
    return Hold(turn, wrist, opened, closed, comes, cost)


def _open_hand(digits: Digits, pose: Floats) -> tuple[Floats, Floats]:
    """The balls of the palm and the fingers. The thumb finds its own way."""
    centres, radii = palm_balls(digits)
    own = [(digits.centres(n, pose[n]), digits.balls[n].radii) for n in range(1, 5)]
    return np.vstack([centres, *(c for c, _ in own)]), np.concatenate([radii, *(r for _, r in own)])


def closed_on(digits: Digits, nearest: Nearest) -> Floats:
    """The pose of a hand that is already in its place. Digits that find nothing stay at ease."""
    style, closer = _STYLES["WRAP"], Closer(digits, nearest)
    fingers = closer.fingers(style.opened, style.closed)
    thumb = closer.thumb(fingers, unit(np.sum([each.pressure for each in fingers], axis=0)))[0]
    idle = SHAPES["relaxed"] + 0.3 * (SHAPES["fist"] - SHAPES["relaxed"])
    return np.array(
        [
            own.angles if own.gaps.min() < 2 * TOUCHING else ease
            for own, ease in zip((thumb, *fingers), idle, strict=True)
        ]
    )
