"""One skeleton's movement on another. All is in one space, with z up."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Flags, Floats, apply, cross, dot, length, times_one, unit
from ...geometry.rotations import blended, shortest_turn
from ..filters import nearness

SPINE = "spine"  # begins the roles of the bones between the pelvis and the chest
_GIVE = 0.003  # of a leg: how far a straight one may miss its ankle's place
_LANDING = 0.15  # seconds
_TOES = 0.6  # their length, against that of the foot from the ankle to the ball
_UPRIGHT = 0.1  # radians: a leg within this of the vertical gains no height by swinging
_STAIR = 0.3  # of a leg: a foot that is still, but so far above the other, is held in the air
_POINTED = 0.04  # of a leg: an ankle so far above the other has little weight on it
_STILL = 0.1  # lengths of the leg a second


class Movement(NamedTuple):
    """By role."""

    resting: dict[str, Floats]
    joints: dict[str, Floats]  # by sample
    turns: dict[str, Floats]  # by sample, from rest
    rate: float  # samples a second
    standing: float  # the height of an ankle whose foot is flat on the floor


class Feet(NamedTuple):
    """What is known of a body's feet at rest. A bare skeleton has none of it."""

    points: dict[str, Floats]  # by role, its surface, measured from its joint
    up: Floats | None = None  # the way that is square to the soles
    floor: float | None = None  # the height of that on which it is to dance


def retargeted(
    source: Movement, source_feet: Feet, rest: dict[str, Floats], feet: Feet
) -> Movement:
    """On a skeleton whose joints rest there, and which has those feet."""
    facing = _axes(source.resting, source_feet.up) @ _axes(rest, feet.up).T
    turns = {role: times_one(source.turns[role], facing) for role in rest if role in source.turns}
    spine = sorted(role for role in rest if role.startswith(SPINE))
    for number, role in enumerate(spine, start=1):
        top = turns.get("chest", turns["pelvis"])
        turns[role] = blended(turns["pelvis"], top, number / (len(spine) + 1))
    for limb in (*ARMS.values(), *LEGS.values()):
        for role, below in pairwise(limb):
            own = unit(rest[below] - rest[role])
            theirs = unit(source.resting[below] - source.resting[role])
            match = shortest_turn(facing @ own, theirs) @ facing
            along = source.joints[below] - source.joints[role]
            turns[role] = _aimed(times_one(source.turns[role], match), own, along)
        if limb in ARMS.values():  # a hand rests in line with its arm, but a foot rests flat
            turns[limb[2]] = times_one(source.turns[limb[2]], match)
    flat = dict.fromkeys(turns, facing[None])
    standing = float(rest["lfoot"][2])
    if feet.floor is not None:
        standing = feet.floor + float(_depth(rest, flat, feet, "l")[0])
    source_dips = _dips(source.resting, source.turns, np.eye(3), source_feet)
    dips = _dips(rest, turns, facing, feet)
    if not (feet.points or "ltoes" in turns):  # Nothing is known of its feet but their ankles.
        scale = leg_length(rest) / leg_length(source.resting)
        dips = {side: scale * dip for side, dip in source_dips.items()}
    travel = _stand(source, source_dips, Movement(rest, {}, turns, source.rate, standing), dips)
    joints = {"pelvis": rest["pelvis"] + travel}
    trunk = [role for role in ("pelvis", *spine, "chest", "shldrs") if role in turns]
    chains = [trunk, [trunk[-1], *(role for role in ("neck", "head") if role in turns)]]
    for side in "lr":
        collar = [f"{side}clav"] if f"{side}clav" in turns else []
        chains += [trunk[-1], *collar, *ARMS[side]], ["pelvis", *LEGS[side], f"{side}toes"]
    for above, role in (pair for chain in chains for pair in pairwise(chain) if pair[1] in turns):
        joints[role] = joints[above] + times_one(turns[above], rest[role] - rest[above])
    return Movement(rest, joints, turns, source.rate, standing)


def reach_with(movement: Movement, arm: tuple[str, ...], wrists: Floats) -> None:
    """In place. The hand keeps the way that it faces."""
    rest, joints, turns = movement[:3]
    _reach(arm, rest, turns, wrists - joints[arm[0]], turns[arm[0]] @ _axes(rest)[:, 1])
    for above, role in pairwise(arm):
        joints[role] = joints[above] + turns[above] @ (rest[role] - rest[above])


def _axes(rest: dict[str, Floats], up: Floats | None = None) -> Floats:
    if up is None:
        up = unit(rest["luarm"] + rest["ruarm"] - rest["lfoot"] - rest["rfoot"])
        if np.abs(up).max() > 0.95:  # a slight lean is the character's own
            up = np.where(np.abs(up) > 0.95, np.sign(up), 0.0)
    back = unit(cross(up, rest["lthigh"] - rest["rthigh"]))
    return np.column_stack([cross(back, up), back, up])


def _aimed(turns: Floats, resting: Floats, along: Floats) -> Floats:
    return shortest_turn(unit(times_one(turns, resting)), unit(along)) @ turns


def leg_length(rest: dict[str, Floats]) -> float:
    return float(length(np.diff([rest[role] for role in LEGS["l"]], axis=0)).sum())


def _stand(
    source: Movement, source_dips: dict[str, Floats], target: Movement, dips: dict[str, Floats]
) -> Floats:
    """Gives the pelvis's travel, and bends the target's legs to hold planted feet still.

    The dips are, by side, how far each foot's turning has taken it below where it is when flat.
    """
    rest, turns = target.resting, target.turns
    scale = leg_length(rest) / leg_length(source.resting)
    middle = (source.joints["lthigh"] + source.joints["rthigh"]) / 2
    own = (rest["lthigh"] + rest["rthigh"]) / 2
    origin = np.array([*middle[0, :2], source.standing])
    start = np.array([*own[:2], target.standing])
    centre = start + scale * (middle - origin)
    hips, goals, lowest, misses, planted, loads = {}, {}, {}, [], [], []
    for side, (thigh, shin, foot) in LEGS.items():
        hips[side] = centre + turns["pelvis"] @ (rest[thigh] - own)
        ankle = hips[side] + turns[thigh] @ (rest[shin] - rest[thigh])
        ankle += turns[shin] @ (rest[foot] - rest[shin])
        scaled = start + scale * (source.joints[foot] - origin)
        steps = length(np.diff(scaled, axis=0, append=scaled[-1:]))
        still = steps * source.rate < _STILL * leg_length(rest)
        still[1:] |= still[:-1].copy()
        goals[side] = scaled + _held(ankle - scaled, still) * (1, 1, 0)
        goals[side][:, 2] += dips[side] - scale * source_dips[side]
        lowest[side] = np.minimum(goals[side][:, 2], target.standing + dips[side])
        misses.append(goals[side] - ankle)
        lower = np.minimum(source.joints["lfoot"][:, 2], source.joints["rfoot"][:, 2])
        above = (source.joints[foot][:, 2] - lower) / leg_length(source.resting)
        planted.append((still & (above < _STAIR))[:, None] + 1e-6)
        # A foot that is pointed beside a flat one bears nothing, so the pelvis does not follow it.
        settled = nearness(still, _LANDING * source.rate)
        loads.append((settled * np.exp(-((above / _POINTED) ** 2)))[:, None] + 1e-6)
    # The pelvis takes up what it can, so that the legs keep their directions.
    shift = np.average(misses, axis=0, weights=np.broadcast_to(loads, np.shape(misses)))
    for side, leg in LEGS.items():
        reach = goals[side] - hips[side] - shift
        span = length(np.diff([rest[role] for role in leg], axis=0)).sum()
        drop = -reach[:, 2] - np.sqrt(np.maximum(span**2 - dot(reach[:, :2], reach[:, :2]), 0))
        shift[:, 2] -= drop.clip(0, 0.02 * span) * loads["lr".index(side)][:, 0]
    for (side, leg), miss, weight, load in zip(LEGS.items(), misses, planted, loads, strict=True):
        # In the air, a leg goes back to its own direction.
        free = 1 - nearness(weight[:, 0] > 1, _LANDING * source.rate)
        goal = goals[side] - free[:, None] * (miss - shift)
        goal[:, 2] = np.maximum(goal[:, 2], lowest[side])
        _reach(leg, rest, turns, goal - hips[side] - shift)
        _raise(leg, rest, turns, lowest[side] - (hips[side] + shift)[:, 2], 1 - load[:, 0])
    travel: Floats = centre + shift + turns["pelvis"] @ (rest["pelvis"] - own) - rest["pelvis"]
    return travel


def _raise(
    leg: tuple[str, ...],
    rest: dict[str, Floats],
    turns: dict[str, Floats],
    lowest: Floats,
    freedom: Floats,
) -> None:
    """Swings a stretched leg up until its ankle is that high above the hip, as in a tendu."""
    reach = np.sum([turns[a] @ (rest[b] - rest[a]) for a, b in pairwise(leg)], axis=0)
    aside, span = reach * (1, 1, 0), length(reach)
    slope = freedom * (length(aside) / span / _UPRIGHT - 1).clip(0, 1)
    height = reach[:, 2] + slope * (lowest - reach[:, 2]).clip(0, 0.2 * span)
    goal = unit(aside) * np.sqrt(np.maximum(span**2 - height**2, 0))[:, None]
    goal[:, 2] = height
    swing = shortest_turn(unit(reach), unit(goal))
    turns |= {role: swing @ turns[role] for role in leg[:2]}


def _dips(
    rest: dict[str, Floats], turns: dict[str, Floats], facing: Floats, feet: Feet
) -> dict[str, Floats]:
    """By side, how far the ankle must be raised for the foot, as it is turned, to clear the floor.

    `facing` is the turn with which the feet lie flat.
    """
    flat = dict.fromkeys(turns, facing[None])
    dips = {s: _depth(rest, turns, feet, s) - _depth(rest, flat, feet, s) for s in "lr"}
    return dips if feet.points else {side: dip.clip(0) for side, dip in dips.items()}


def _depth(rest: dict[str, Floats], turns: dict[str, Floats], feet: Feet, side: str) -> Floats:
    """How far the lowest point of the foot is below its ankle."""
    foot, toes = f"{side}foot", f"{side}toes"
    heights = (turns[foot][:, 2] @ feet.points.get(foot, np.zeros((1, 3))).T).min(axis=1)
    if toes in turns:
        ball = rest[toes] - rest[foot]
        # With no surface, the toes are a line from the ball.
        line = [np.zeros(3), _TOES * ball * (1, 1, 0)]
        front = feet.points.get(toes, np.array(line if foot not in feet.points else line[:1]))
        tips = turns[foot][:, 2] @ ball + (turns[toes][:, 2] @ front.T).min(axis=1)
        heights = np.minimum(heights, tips) if foot in feet.points else tips
    depths: Floats = -heights
    return depths


def _held(values: Floats, still: Flags) -> Floats:
    """Their mean through each still run, and a straight line between runs."""
    rows = np.flatnonzero(still)
    starts = np.flatnonzero(np.diff(rows, prepend=-2) > 1)
    counts = np.diff(starts, append=len(rows))
    means = np.repeat(np.add.reduceat(values[rows], starts) / counts[:, None], counts, axis=0)
    return np.column_stack([np.interp(np.arange(len(values)), rows, each) for each in means.T])


def _reach(
    limb: tuple[str, ...],
    rest: dict[str, Floats],
    turns: dict[str, Floats],
    goal: Floats,
    point: Floats | None = None,
) -> None:
    """Keeps the plane of its bend. A straight limb bends only if told which way to `point`."""
    upper, lower = rest[limb[1]] - rest[limb[0]], rest[limb[2]] - rest[limb[1]]
    first, second = apply(turns[limb[0]], upper), apply(turns[limb[1]], lower)
    swing = shortest_turn(unit(first + second), unit(goal))
    first, line = apply(swing, first), unit(goal)
    aside = first - line * dot(first, line)[:, None]
    a, b = length(upper), length(lower)
    far = length(goal)
    if point is None:  # near straight, the least change of length swings a knee far
        give = _GIVE * (a + b) * np.exp(-((length(aside) / (0.2 * a)) ** 2))
        far += (length(first + apply(swing, second)) - far).clip(-give, give)
    far = far.clip(abs(a - b) + 1e-9, a + b)
    along = (a * a - b * b + far * far) / (2 * far)
    out = np.sqrt(np.maximum(a * a - along * along, 0))
    if point is None:  # a slight miss is better than a sudden bend
        out = np.minimum(out, 1.5 * length(aside))
    else:
        point = apply(swing, point)
        point -= line * dot(point, line)[:, None]
        aside += unit(point) * (0.05 * a - length(aside)).clip(0)[:, None]
    knee = line * along[:, None] + unit(aside) * out[:, None]
    turns[limb[0]] = _aimed(swing @ turns[limb[0]], upper, knee)
    turns[limb[1]] = _aimed(swing @ turns[limb[1]], lower, goal - knee)
