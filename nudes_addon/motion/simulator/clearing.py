"""Keeps a free arm out of the body, the floor and a partner, which scores leave to the dancer."""

import numpy as np

from ...geometry.arrays import Floats, Indices, apply, dot, length, unit
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import shortest_turn
from ..dancing.detours import depth_in
from ..dancing.touching import clearances
from ..limbs import Limb
from ..segments import Poses
from ..smoothing import covering
from .bodies import Body, side_by_side
from .timing import thinned

_AMOUNTS = (0.05, 0.11, 0.2, 0.32, 0.5, 0.75, 1.1, 1.6)  # about the tangent of the angle
_WAYS = ((1, 0, 0), (0, 0, 1), (0.7, 0, 0.7), (0, 0, -1), (0, -0.8, 0.6), (0, 0.8, 0.6))
_SLACK = 0.003  # in lengths of the arm
_SAMPLES = 16  # a second
_YIELDING = 0.5  # seconds


def turn_arm(poses: Poses, arm: Limb, turns: Floats) -> None:
    """As a whole, about its base."""
    for part in arm.parts:
        poses.place(part, turns @ poses.turns[part])


def _depth(body: Ellipsoids, arm: Limb, poses: Poses) -> Floats:
    """With the upper link, which is in the way when it crosses the body."""
    girth = poses.segments[arm.parts[0]].shape.semi_axes[0].min()
    points = np.stack([poses.point(arm.parts[0], s * arm.links[0]) for s in (0.55, 0.8)], axis=1)
    upper: Floats = -clearances(body, points, girth * np.array([1.0, 0.85])).min(axis=(1, 2))
    return np.maximum(depth_in(body, arm, poses), upper)


def clear(body: Body, arm: Limb, partners: list[Body], times: Floats, is_free: Floats) -> None:
    """Each spell in something is given the one way out that needs the least turn."""
    rows = thinned(times, _SAMPLES)
    rows = rows[is_free[rows] > 0.6]
    if not len(rows):
        return
    solids = [each.solids(rows, each.about_arms()) for each in partners]
    solids += [body.solids(rows, body.in_the_way_of(arm))]
    things = side_by_side(solids)
    parent = body.poses.segments[arm.parts[0]].parent
    coarse, axes = body.poses.only(rows, [parent, *arm.parts]), body.poses.turns[parent]
    slack = _SLACK * arm.lengths.sum()

    def depth(some: Indices, push: Floats) -> Floats:
        trial, push = coarse.only(some), apply(axes[rows[some]], push)
        # A push against the arm's own line would turn it inside out.
        against = dot(_direction(trial, arm), push) < -0.55 * length(push)
        _push(trial, arm, push)
        found = np.maximum(_depth(things.only(some), arm, trial), -trial.lowest(arm.parts))
        return np.where(against, np.inf, found)

    inside = np.flatnonzero(depth(np.arange(len(rows)), np.zeros(3)) > slack)
    if not len(inside):
        return
    ways = np.array([arm.sided(*way) for way in _WAYS])
    # By way, then by sample inside.
    some, pushes = np.tile(inside, len(ways)), np.repeat(ways, len(inside), axis=0)
    needs = np.full(len(some), np.inf)
    for amount in _AMOUNTS:
        if len(left := np.flatnonzero(np.isinf(needs))):
            needs[left[depth(some[left], amount * pushes[left]) <= slack]] = amount
    by_way, push = needs.reshape(len(ways), -1), np.zeros((len(times), 3))
    spell = np.cumsum(np.diff(times[rows[inside]], prepend=-np.inf) > _YIELDING / 2) - 1
    # Only an arm that is behind already goes round the back.
    is_ahead = dot(_direction(coarse, arm), axes[rows, :, 2])[inside] > -0.25
    costs = by_way.clip(max=5) ** 2 + 30 * np.outer(ways[:, 2] < 0, is_ahead)
    chosen = np.argmin([np.bincount(spell, each) for each in costs], axis=0)[spell]
    for way in np.unique(chosen).tolist():
        wanted = 0 * times
        is_known = np.isfinite(by_way[way])
        if is_known.any():  # where nothing helps, it does as it does nearby
            amounts = np.interp(inside, inside[is_known], by_way[way][is_known])
            wanted[rows[inside]] = amounts * (chosen == way)
        push += np.outer(covering(times, wanted, _YIELDING) * is_free, ways[way])
    _push(body.poses, arm, apply(axes, push))


def _direction(poses: Poses, arm: Limb) -> Floats:
    """Midway between the upper arm's and the whole arm's, so that a folded one has one too."""
    base, elbow, wrist = (poses.joints[part] for part in arm.parts)
    return unit(elbow + wrist - 2 * base)


def _push(poses: Poses, arm: Limb, push: Floats) -> None:
    direction = _direction(poses, arm)
    turn_arm(poses, arm, shortest_turn(direction, unit(direction + push)))
