"""The stretches of a dance that travel, which the footstep engine dances."""

from collections.abc import Iterator

import numpy as np

from ...geometry.arrays import Flags, Floats, apply, transposed, unit
from ...geometry.rotations import Y, about
from ..blending import crossfaded
from ..dancer import Dancer
from ..flow import ease
from ..posture import Posture
from ..segments import Poses
from ..stepping.progression import Carriage, progress
from ..stepping.supports import FEET, Support, on_samples
from ..stepping.swings import Gesture, LegPose
from .moves import JUMP, SLIDE, Moves
from .supports import Supports

# Seconds.
_HANDING_OVER = 0.35
_LONGEST_SWING = 0.75
_SETTLING = 0.3
_YIELDING = 0.14
_BOTH_DOWN = 0.22  # the share of a step's time before its foot lifts


def moving_spans(plan: Supports, moves: Moves) -> Flags:
    """By span of the plan. A jump's begin with its take-off."""
    written = np.searchsorted(plan.written, np.arange(1, len(plan.times)))
    moving: Flags = moves.kinds[written] > 0
    stands = plan.bears.any(axis=0)
    for span in np.flatnonzero(moving & ~stands[:-1]).tolist():
        moving[np.flatnonzero(stands[:span]).max(initial=0) : span] = True
    return moving


def passages(plan: Supports, moves: Moves) -> Iterator[tuple[int, int]]:
    """Each one's first and last key. It has a written span to either side, where it can."""
    moving, stands = moving_spans(plan, moves), plan.bears.any(axis=0)
    marks = plan.written[stands[plan.written]]
    is_moving = (
        np.add.reduceat(moving[: marks[-1]], marks[:-1]) > 0 if len(marks) > 1 else moving[:0]
    )
    padded = np.pad(is_moving, 1)
    is_near = padded[:-2] | padded[2:] | is_moving
    edges = marks[np.flatnonzero(np.diff(is_near, prepend=False, append=False))].tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def travel(
    dancer: Dancer,
    plan: Supports,
    moves: Moves,
    times: Floats,
    facing: Floats,
    danced: tuple[Poses, Floats],
) -> None:
    """Dances the passages again, in place, over the poses and the origins of the key positions."""
    (poses, origins), moving = danced, moving_spans(plan, moves)
    poses.turns = {part: turns.copy() for part, turns in poses.turns.items()}
    for first, last in passages(plan, moves):
        rows = np.flatnonzero(
            (times > plan.times[first] - 0.03) & (times < plan.times[last] + 0.03)
        )
        seconds, keys = times[rows] / moves.rate, plan.times / moves.rate
        keyed = poses.only(rows)
        supports = [each for side in (0, 1) for each in _supports(plan, moves, side, first, last)]
        gestures = [
            _gesture(dancer, plan, side, (keyed, origins[rows]), facing[rows], times[rows])
            for side in (0, 1)
        ]
        spans = first + np.flatnonzero(moving[first:last])
        # Once a step is down, the weight settles on it by its key.
        written = np.searchsorted(plan.written, spans + 1)
        going = spans[(moves.kinds[written] == JUMP) | ~plan.planted[moves.feet[written], spans]]
        after = np.searchsorted(keys[going], seconds, side="right")
        rest = np.minimum(
            seconds - np.append(-np.inf, keys[going + 1])[after],
            np.append(keys[going], np.inf)[after] - seconds,
        )
        upper = keyed.only(
            slice(None), [*dancer.trunk, *(p for arm in dancer.arms for p in arm.parts)]
        )
        carriage = Carriage(facing[rows], upper, gestures, ease(rest / _SETTLING))
        stepped = progress(dancer, on_samples(supports, seconds, np.inf)[0], seconds, carriage)
        leads = np.clip(
            [keys[spans[0]] - seconds[0], seconds[-1] - keys[spans[-1] + 1]], 0.1, _HANDING_OVER
        )
        share = ease(
            np.minimum((seconds - seconds[0]) / leads[0], (seconds[-1] - seconds) / leads[1])
        )
        edge = share < 1
        ends = (
            Posture.of_poses(dancer.rest, keyed.only(edge), origins[rows][edge]),
            stepped.only(edge),
        )
        stepped.put(edge, crossfaded(dancer, seconds[edge], ends, share[edge]))
        origins[rows], made = stepped.origins, stepped.poses(dancer.segments)
        for part in dancer.segments:
            poses.turns[part][rows] = made.turns[part]
            poses.joints[part][rows] = made.joints[part] - stepped.origins


def _supports(plan: Supports, moves: Moves, side: int, first: int, last: int) -> Iterator[Support]:
    times, goals, planted = plan.times / moves.rate, plan.unsprung(side), plan.planted[side]
    bears, part = goals.bears, FEET[side]

    def support(start: float, key: int) -> Support:
        level = float(goals.rise[key]), float(goals.angles.bend[key])
        return Support(
            part, start, times[key], plan.tips[side, key].tolist(), plan.yaws[side, key], *level
        )

    for key in (key for key in range(first, last + 1) if bears[key]):
        written, here = int(np.searchsorted(plan.written, key)), support(times[key], key)
        slides = moves.kinds[written] == SLIDE and moves.feet[written] == side
        if key > first and planted[key - 1]:
            turn = plan.yaws[side, key] - plan.yaws[side, key - 1]
            here = here._replace(start=times[key - 1], place=None, yaw=None, turn=turn)
        elif key > first and slides and bears[key - 1]:
            here = here._replace(start=times[key - 1])
        yield here
        if key == last or planted[key] or plan.springs[key]:
            continue
        onward = int(np.searchsorted(plan.written, key + 1))
        if bears[key + 1] and moves.kinds[onward] == SLIDE and moves.feet[onward] == side:
            continue
        # It stays until the weight has left it.
        lift = times[key] + _BOTH_DOWN * (times[key + 1] - times[key])
        lift = (
            max(lift, times[key + 1] - _LONGEST_SWING)
            if bears[key + 1]
            else min(lift, times[key] + 0.15)
        )
        yield here._replace(start=times[key], end=lift, place=None, yaw=None, turn=0.0)


def _gesture(
    dancer: Dancer,
    plan: Supports,
    side: int,
    danced: tuple[Poses, Floats],
    facing: Floats,
    times: Floats,
) -> Gesture:
    """The leg as the key positions move it, for wherever one of them has it off the floor."""
    poses, origins = danced
    leg, foot, unturn = dancer.legs[side], dancer.feet[side], transposed(about(Y, facing))
    vector = apply(unturn, poses.joints[leg.parts[2]] - poses.joints[leg.parts[0]])
    knee = apply(unturn, poses.turns[leg.parts[0]] @ leg.alignments[0, 2])
    angles = leg.reaching(vector, leg.swivel_toward(unit(vector), knee))
    sole, toes = (poses.turns[part] @ foot.declared.T for part in (foot.part, foot.parts[-1]))
    pose = LegPose(angles, transposed(poses.turns[leg.parts[1]]) @ sole, transposed(sole) @ toes)
    bears = plan.bears[side]
    span = (np.searchsorted(plan.times, times) - 1).clip(0, len(plan.times) - 2)
    keys = np.interp(plan.times[plan.written], times, range(len(times))).round().astype(int)
    heights = origins[:, 1] + poses.lowest(foot.parts)
    return Gesture(pose, 1.0 * ~(bears[span] & bears[span + 1]), _YIELDING, heights, keys.tolist())
