"""Keeps an arm out of the body. A score says "across" or "down", and leaves that to the dancer."""

import numpy as np

from ...geometry.arrays import Floats, Indices, apply, unit
from ...geometry.rotations import shortest_turn
from ..dancer import Dancer
from ..dancing.arms import obstacles
from ..dancing.detours import depth_in
from ..limbs import Limb
from ..segments import Poses
from ..smoothing import covering

_AMOUNTS = (0.05, 0.11, 0.2, 0.32, 0.5, 0.75, 1.1)  # about the tangent of the angle
_WAYS = ((1, 0, 0), (0, 0, 1), (0.7, 0, 0.7), (0, 0, -1), (0, -0.8, 0.6), (0, 0.8, 0.6))
_SLACK = 0.002  # in lengths of the arm
_SAMPLES = 16  # a second
_YIELDING = 0.5  # seconds


def turn_limb(poses: Poses, limb: Limb, turns: Floats) -> None:
    """As a whole, about its base."""
    for part in limb.parts:
        poses.place(part, turns @ poses.turns[part])


def clear_arm(dancer: Dancer, arm: Limb, poses: Poses, times: Floats, is_free: Floats) -> None:
    """Each spell in the body is given the one way out that needs the least turn."""
    rows = np.unique(np.searchsorted(times, np.arange(times[0], times[-1], 1 / _SAMPLES)))
    other = dancer.arms[arm.side < 0]
    in_the_way = [*dancer.trunk, *(leg.parts[0] for leg in dancer.legs)]
    coarse, chest = poses.only(rows), poses.turns[dancer.part("chest")]
    body = obstacles(coarse, in_the_way, coarse.only(slice(None), other.parts[1:] * (arm.side > 0)))
    slack = _SLACK * arm.lengths.sum()

    def depth(some: Indices, push: Floats) -> Floats:
        trial = coarse.only(some, [dancer.part("shldrs"), *arm.parts])
        _push(trial, arm, apply(chest[rows[some]], push))
        return depth_in(body.only(some), arm, trial)

    inside = np.flatnonzero((depth_in(body, arm, coarse) > slack) & (is_free[rows] > 0.99))
    if not len(inside):
        return
    ways = np.array([arm.sided(*way) for way in _WAYS])
    # By way, then by sample inside.
    some, pushes = np.tile(inside, len(ways)), np.repeat(ways, len(inside), axis=0)
    needs = np.full(len(some), np.inf)
    for amount in _AMOUNTS:
        left = np.flatnonzero(np.isinf(needs))
        needs[left[depth(some[left], amount * pushes[left]) <= slack]] = amount
    by_way, push = needs.reshape(len(ways), -1), np.zeros((len(times), 3))
    spell = np.cumsum(np.diff(inside, prepend=inside[0]) > _YIELDING * _SAMPLES / 2)
    costs = np.array([np.bincount(spell, each.clip(max=2) ** 2) for each in by_way])
    chosen = costs.argmin(axis=0)[spell]
    for way in np.unique(chosen).tolist():
        wanted = np.zeros(len(rows))
        wanted[inside] = np.nan_to_num(by_way[way], posinf=0.3) * (chosen == way)
        amounts = covering(times, np.interp(times, times[rows], wanted), _YIELDING)
        push += np.outer(amounts * is_free, ways[way])
    _push(poses, arm, apply(chest, push))


def _push(poses: Poses, arm: Limb, push: Floats) -> None:
    direction = unit(poses.joints[arm.parts[2]] - poses.joints[arm.parts[0]])
    turn_limb(poses, arm, shortest_turn(direction, unit(direction + push)))
