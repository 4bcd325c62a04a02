"""Brings a hand to an exact place and orientation, with the elbow where the wrist is easiest."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Indices, apply, length, transposed, unit
from ...geometry.rotations import Y, Z, about, shortest_turn, to_quaternion
from ...motion.filters import smoothed
from ...motion.poses.blend import facings
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from .reach import Wrist, no_longer, turn_head, within_reach
from .tasks import END, Body, to_places, to_turns

_SWIVELS = np.radians(np.arange(-10, 90, 8.0))
_EASY_SWIVEL = np.radians(66)
_SPARE = np.radians(4)
# The solver's weights. Fingers that are off their thing show more than a wrist past its limit.
_HOLDING, _LIMIT = 300.0, 60.0  # for a unit, and for a degree


@dataclass(frozen=True, eq=False)
class Goal:
    """By sample."""

    arm: Limb
    wrists: Floats
    hands: Floats  # the orientation of the hand's part


def leaned(body: Body, goals: list[Goal]) -> Posture:
    """With the wrists in reach of their goals, and the head turned toward them."""
    posture = within_reach(body, [Wrist(body.dancer, goal.arm, goal.wrists) for goal in goals])
    turn_head(body, posture, np.mean([goal.wrists for goal in goals], axis=0), 0.7)
    return posture


def strains(dancer: Dancer, posture: Posture, goal: Goal) -> Floats:
    """By swivel and sample. About 1 is as far as is comfortable."""
    arm, (vectors, hands) = goal.arm, _from_shoulder(dancer, posture, goal)
    found = []
    for swivel in _SWIVELS:
        lower = arm.frames(arm.reaching(vectors, np.full(len(vectors), swivel)))[1]
        turns = transposed(lower) @ hands
        curl, lean = (
            np.arctan2(turns[:, 1, 0], turns[:, 1, 1]),
            np.arcsin(turns[:, 1, 2].clip(-1, 1)),
        )
        w, _, y, _ = to_quaternion(turns).T
        twist = np.degrees(2 * arm.side * np.arctan2(y, w))
        cost = (
            (np.degrees(curl) / 55) ** 2 + (np.degrees(lean) / 27) ** 2 + ((twist + 15) / 80) ** 4
        )
        found.append(cost + ((swivel - _EASY_SWIVEL) / 0.9) ** 2)
    return np.array(found)


def forearm_ways(dancer: Dancer, posture: Posture, goal: Goal, swivels: Indices) -> Floats:
    """By sample, from the wrist toward the elbow, at these of the swivels that `strains` tries."""
    angles = goal.arm.reaching(_from_shoulder(dancer, posture, goal)[0], _SWIVELS[swivels])
    result: Floats = (posture.turns[:, dancer.part("shldrs")] @ goal.arm.frames(angles)[1])[..., 1]
    return result


def place(body: Body, posture: Posture, goal: Goal) -> Floats:
    """Gives by sample how far short the wrist falls."""
    dancer, times = body.dancer, body.times
    arm, (vectors, hands) = goal.arm, _from_shoulder(dancer, posture, goal)
    costs = strains(dancer, posture, goal)
    liking = np.exp(-4 * (costs - costs.min(axis=0)))
    angles = arm.reaching(vectors, smoothed(times, _SWIVELS @ liking / liking.sum(axis=0), 0.4))
    (upper, lower), poses = arm.frames(angles), posture.poses(dancer.segments)
    upper = posture.turns[:, dancer.part("shldrs")] @ upper
    dancer.place_links(poses, arm, upper, angles.bend, transposed(lower) @ hands)
    for part in arm.parts[:2]:
        posture.orient(part, poses.turns[part])
    posture.orient(arm.parts[2], goal.hands)
    hand, shoulders = arm.parts[2], posture.joints()[:, arm.parts[0]]
    # A goal that is out of reach would only pull the arm past its limits.
    wrists = shoulders + no_longer(goal.wrists - shoulders, arm.lengths.sum())
    tasks = [
        to_places(posture, hand, posture.joints()[:, hand], wrists, _HOLDING),
        to_turns(hand, goal.hands, END * _HOLDING),
    ]
    posture.put(slice(None), body.closed_in(posture, arm.parts, tasks, _LIMIT))
    return length(goal.wrists - posture.joints()[:, hand])


def keep_arm(dancer: Dancer, arm: Limb, pose: Posture, posture: Posture) -> None:
    """As it is against the shoulders in the `pose`, which has one sample."""
    shoulders = dancer.part("shldrs")
    since = posture.turns[:, shoulders] @ pose.turns[0, shoulders].T
    for part in arm.parts:
        posture.orient(part, since @ pose.turns[0, part])


def let_hang(dancer: Dancer, arm: Limb, posture: Posture) -> None:
    """Lowers it from the shoulder, to just clear of the hip."""
    spread = dancer.hanging_spread(arm) + _SPARE
    down = about(Y, facings(posture)) @ about(Z, arm.side * spread) @ -Y
    shoulders, elbows = posture.joints()[:, arm.parts[:2]].swapaxes(0, 1)
    posture.turn(arm.parts[0], shortest_turn(unit(elbows - shoulders), down))


def _from_shoulder(dancer: Dancer, posture: Posture, goal: Goal) -> tuple[Floats, Floats]:
    into = transposed(posture.turns[:, dancer.part("shldrs")])
    return apply(into, goal.wrists - posture.joints()[:, goal.arm.parts[0]]), into @ goal.hands
