"""One skeleton's movement on another. All is in one space, with z up."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..body.bone_map import Skeleton
from ..body.humanoid import ARMS, LEGS
from ..geometry.arrays import Flags, Floats, apply, cross, dot, length, unit
from ..geometry.rotations import shortest_turn

_STILL = 0.1  # lengths of the leg a second


class Movement(NamedTuple):
    """By role."""

    resting: dict[str, Floats]
    joints: dict[str, Floats]  # by sample
    turns: dict[str, Floats]  # by sample, from rest
    rate: float  # samples a second
    standing: float  # the height of an ankle whose foot is flat on the floor


def retargeted(
    source: Movement, skeleton: Skeleton, bones: dict[str, int]
) -> tuple[dict[str, Floats], Floats]:
    """Each role's turns from rest, and how far the pelvis moves from rest."""
    rest = {role: skeleton.heads[bone] for role, bone in bones.items()}
    facing = _axes(source.resting) @ _axes(rest).T
    turns = {role: source.turns[role] @ facing for role in bones if role in source.turns}
    for limb in (*ARMS.values(), *LEGS.values()):
        for role, below in pairwise(limb):
            own = unit(rest[below] - rest[role])
            theirs = unit(source.resting[below] - source.resting[role])
            match = shortest_turn(facing @ own, theirs) @ facing
            along = source.joints[below] - source.joints[role]
            turns[role] = _aimed(source.turns[role] @ match, own, along)
        if limb in ARMS.values():  # a hand rests in line with its arm, but a foot rests flat
            turns[limb[2]] = source.turns[limb[2]] @ match
    return turns, _stand(source, rest, turns)


def _axes(rest: dict[str, Floats]) -> Floats:
    up = unit(rest["luarm"] + rest["ruarm"] - rest["lfoot"] - rest["rfoot"])
    if np.abs(up).max() > 0.95:  # a slight lean is the character's own
        up = np.where(np.abs(up) > 0.95, np.sign(up), 0.0)
    back = unit(cross(up, rest["lthigh"] - rest["rthigh"]))
    return np.column_stack([cross(back, up), back, up])


def _aimed(turns: Floats, resting: Floats, along: Floats) -> Floats:
    return shortest_turn(unit(turns @ resting), unit(along)) @ turns


def _leg_length(rest: dict[str, Floats]) -> float:
    return float(length(np.diff([rest[role] for role in LEGS["l"]], axis=0)).sum())


def _stand(source: Movement, rest: dict[str, Floats], turns: dict[str, Floats]) -> Floats:
    """Gives the pelvis's travel, and bends the legs in `turns` to hold planted feet still."""
    scale = _leg_length(rest) / _leg_length(source.resting)
    middle = (source.joints["lthigh"] + source.joints["rthigh"]) / 2
    own = (rest["lthigh"] + rest["rthigh"]) / 2
    origin = np.array([*middle[0, :2], source.standing])
    start = np.array([*own[:2], rest["lfoot"][2]])
    centre = start + scale * (middle - origin)
    hips, goals, misses, planted = {}, {}, [], []
    for side, (thigh, shin, foot) in LEGS.items():
        hips[side] = centre + turns["pelvis"] @ (rest[thigh] - own)
        ankle = hips[side] + turns[thigh] @ (rest[shin] - rest[thigh])
        ankle += turns[shin] @ (rest[foot] - rest[shin])
        scaled = start + scale * (source.joints[foot] - origin)
        steps = length(np.diff(scaled, axis=0, append=scaled[-1:]))
        still = steps * source.rate < _STILL * _leg_length(rest)
        still[1:] |= still[:-1].copy()
        goals[side] = scaled + _held(ankle - scaled, still) * (1, 1, 0)
        misses.append(goals[side] - ankle)
        planted.append(still[:, None] + 1e-6)
    # The pelvis takes up what it can, so that the legs keep their directions.
    shift = np.average(misses, axis=0, weights=np.broadcast_to(planted, np.shape(misses)))
    for side, leg in LEGS.items():
        reach = goals[side] - hips[side] - shift
        span = length(np.diff([rest[role] for role in leg], axis=0)).sum()
        drop = -reach[:, 2] - np.sqrt(np.maximum(span**2 - dot(reach[:, :2], reach[:, :2]), 0))
        shift[:, 2] -= drop.clip(0, 0.02 * span) * (planted["lr".index(side)][:, 0] > 1)
    for side, leg in LEGS.items():
        _reach(leg, rest, turns, goals[side] - hips[side] - shift)
    travel: Floats = centre + shift + turns["pelvis"] @ (rest["pelvis"] - own) - rest["pelvis"]
    return travel


def _held(values: Floats, still: Flags) -> Floats:
    """Their mean through each still run, and a straight line between runs."""
    rows = np.flatnonzero(still)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    means = np.concatenate([np.tile(values[run].mean(axis=0), (len(run), 1)) for run in runs])
    return np.column_stack([np.interp(np.arange(len(values)), rows, each) for each in means.T])


def _reach(
    limb: tuple[str, ...], rest: dict[str, Floats], turns: dict[str, Floats], goal: Floats
) -> None:
    """Keeps the plane of its bend."""
    upper, lower = rest[limb[1]] - rest[limb[0]], rest[limb[2]] - rest[limb[1]]
    first, second = apply(turns[limb[0]], upper), apply(turns[limb[1]], lower)
    swing = shortest_turn(unit(first + second), unit(goal))
    first, line = apply(swing, first), unit(goal)
    aside = first - line * dot(first, line)[:, None]
    a, b = length(upper), length(lower)
    far = length(goal).clip(abs(a - b) + 1e-9, a + b)
    along = (a * a - b * b + far * far) / (2 * far)
    out = np.sqrt(np.maximum(a * a - along * along, 0))
    # A straight limb has no plane to bend in, and a slight miss is better than a sudden bend.
    out = np.minimum(out, 1.5 * length(aside))
    knee = line * along[:, None] + unit(aside) * out[:, None]
    turns[limb[0]] = _aimed(swing @ turns[limb[0]], upper, knee)
    turns[limb[1]] = _aimed(swing @ turns[limb[1]], lower, goal - knee)
