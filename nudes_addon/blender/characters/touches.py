"""Keeps a hand that touches the source's body touching a character of other proportions.

A touch is a place along a core line of the body, and a way out from there. The character's hand
comes in along that way until it meets the character's own skin.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Flags, Floats, apply, dot, length, unit
from ...motion.filters import nearness, smoothed
from ...motion.poses.retarget import Movement, leg_length, reach_with
from .flesh import Piece

_TOUCH = 0.012  # lengths of the leg
_BRUSHING = 0.6  # lengths of the leg a second; a hand that slides faster is only passing
_APPROACH = 0.4  # seconds
_BELOW = dict(pair for limb in (*ARMS.values(), *LEGS.values()) for pair in pairwise(limb))
_ENDS = ("head", "lhand", "rhand", "lfoot", "rfoot")


class _Body(NamedTuple):
    movement: Movement
    flesh: dict[str, Piece]

    def placed(self, role: str, points: Floats, rows: Flags) -> Floats:
        """By sample and point."""
        joints, turns = self.movement.joints[role][rows], self.movement.turns[role][rows]
        result: Floats = joints[:, None] + points @ turns.swapaxes(1, 2)
        return result

    def unplaced(self, role: str, points: Floats, rows: Flags) -> Floats:
        joints, turns = self.movement.joints[role][rows], self.movement.turns[role][rows]
        result: Floats = (points - joints[:, None]) @ turns
        return result

    def middle(self, role: str) -> Floats:
        arm = self.flesh[role].box.mean(axis=0) if role in self.flesh else np.zeros(3)
        return self.movement.joints[role] + self.movement.turns[role] @ arm

    def core(self, region: str) -> tuple[Floats, Floats]:
        """Its two ends."""
        joints = self.movement.joints
        if region in _BELOW:
            return joints[region], joints[_BELOW[region]]
        if region in _ENDS:
            return self.middle(region), self.middle(region)
        return (joints["lthigh"] + joints["rthigh"]) / 2, (joints["luarm"] + joints["ruarm"]) / 2

    def bearing(self, hand: str, region: str) -> tuple[Floats, Floats]:
        """How far along the region's core the hand is, and the way from there to it."""
        (start, end), place = self.core(region), self.middle(hand)
        line = end - start
        share = (dot(place - start, line) / (dot(line, line) + 1e-18)).clip(0, 1)[:, None]
        return share, unit(place - start - share * line)


def _region(role: str) -> str:
    return role if role in _BELOW or role in _ENDS else "trunk"


def keep_touches(
    source: Movement,
    source_flesh: dict[str, Piece],
    target: Movement,
    target_flesh: Callable[[], dict[str, Piece]],
) -> None:
    """Turns the target's arms in place. Its skin is read only if there is a touch."""
    theirs, flesh = _Body(source, source_flesh), cache(target_flesh)
    for side, arm in ARMS.items():
        touches = _touches(theirs, arm) if arm[2] in source_flesh else {}
        if touches and arm[2] in flesh():
            own = _Body(target, flesh())
            kept = {r: rows for r, rows in touches.items() if r in map(_region, own.flesh)}
            if kept:
                _bring(theirs, own, side, kept)


def _touches(body: _Body, arm: tuple[str, ...]) -> dict[str, Flags]:
    """By region, the samples. A hand goes by one region for as long as it touches that."""
    movement, hand = body.movement, arm[2]
    leg, every = leg_length(movement.resting), np.ones(len(movement.joints[hand]), dtype=bool)
    skin, middle = body.flesh[hand], body.middle(hand)
    span, found = length(np.ptp(skin.box, axis=0)) / 2 + _TOUCH * leg, dict[str, Flags]()
    for role, piece in body.flesh.items():
        if role in arm:
            continue
        place = apply(movement.turns[role].swapaxes(1, 2), middle - movement.joints[role])
        rows = length(place - place.clip(*piece.box)) < span
        if rows.any() and role not in _ENDS and len(place) > 1:
            rows &= length(np.gradient(place, axis=0)) * movement.rate < _BRUSHING * leg
        if not rows.any():
            continue
        points = body.unplaced(role, body.placed(hand, skin.pads, rows), rows)
        near = length(points - points.clip(*piece.box)) < _TOUCH * leg
        for row, own, tried in zip(np.flatnonzero(rows), points, near, strict=True):
            if any(piece.tree.find_nearest(p, _TOUCH * leg)[0] for p in own[tried].tolist()):
                found.setdefault(_region(role), ~every)[row] = True
    chosen, region = {name: np.zeros_like(rows) for name, rows in found.items()}, ""
    for row in np.flatnonzero(np.any([~every, *found.values()], axis=0)):
        if not (region and found[region][row]):
            region = next(name for name, rows in found.items() if rows[row])
        chosen[region][row] = True
    return {name: rows for name, rows in chosen.items() if rows.any()}


def _bring(theirs: _Body, own: _Body, side: str, touches: dict[str, Flags]) -> None:
    arm, hand, rate = ARMS[side], ARMS[side][2], own.movement.rate
    is_held = np.any(list(touches.values()), axis=0)
    held, samples = np.flatnonzero(is_held), np.arange(len(is_held))
    fade = nearness(is_held, _APPROACH * rate)[:, None]
    pads = own.flesh[hand].pads
    # Then from where it has come to, for an arm that is too short to reach the very place.
    for model in (theirs, own, own):
        moves = np.zeros((len(samples), 3))
        for region, rows in touches.items():
            (start, end), (share, way) = own.core(region), model.bearing(hand, region)
            move = (start + share * (end - start) - own.middle(hand))[rows]
            points = own.placed(hand, pads, rows) + move[:, None]
            move += way[rows] * _way_out(own, region, rows, points, way[rows])[:, None]
            # Two hands meet half way.
            moves[rows] = np.nan_to_num(move) / (2 if region == "rhand" else 1)
        moves = fade * np.column_stack([np.interp(samples, held, e) for e in moves[held].T])
        if model is theirs:
            moves = smoothed(samples / rate, moves, _APPROACH / 2)
        reach_with(own.movement, arm, own.movement.joints[hand] + moves)
        if "rhand" in touches and len(touches) == 1:
            break


def _way_out(body: _Body, region: str, rows: Flags, points: Floats, ways: Floats) -> Floats:
    """How far each sample's points must go that way to be just clear; nan if none meets skin."""
    far, out = leg_length(body.movement.resting), np.full(len(points), -np.inf)
    for role in (each for each in body.flesh if _region(each) == region):
        inward = apply(body.movement.turns[role][rows].swapaxes(1, 2), -ways)
        starts = body.unplaced(role, points, rows) - far * inward[:, None]
        cast = body.flesh[role].tree.ray_cast
        for row, (own, way) in enumerate(zip(starts.tolist(), inward.tolist(), strict=True)):
            hits = (cast(start, way, 1.2 * far)[3] for start in own)
            out[row] = max(out[row], far - min(filter(None, hits), default=np.inf))
    return np.where(np.isfinite(out), out, np.nan)
