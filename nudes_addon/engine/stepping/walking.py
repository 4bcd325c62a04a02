"""A whole walk: its footsteps, and the trunk and the arms that go with them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.rotations import X, Y, Z, about, blended, trunk_turn
from ...motion.balance import Ground
from ...motion.collisions.rules import FLOOR, Rule, Search
from ...motion.dancer import Dancer
from ...motion.flow import Spans, ease
from ...motion.limbs import Limb
from ...motion.posture import Posture
from ...motion.segments import Poses
from ...motion.smoothing import blurred
from ..allowances import pressing
from ..mending.demands import Demands
from ..windows import mend
from .gaits import Footsteps, Gait
from .progression import Carriage, progress
from .supports import FEET, Stay, Support, on_samples, stays_of
from .swings import Gesture, idle_leg

_ARM_LAG = 0.04  # of a step
# The samples that are mended at once, which bounds the memory, and those that are seen beside them.
_WINDOW, _MARGIN = 4000, 240
_RATE = 100.0  # frames a second, for the collision finder; any would do


class Walk(NamedTuple):
    times: Floats
    posture: Posture
    supports: list[Support]


def walk(
    dancer: Dancer, gait: Gait, steps: Footsteps, fps: float, ground: Ground | None = None
) -> Walk:
    """It has samples between the frames, enough for keys to keep the feet planted."""
    split = int(np.ceil((96 if gait.duty < 0.5 else 48) / fps))
    times = np.arange(np.ceil(steps.duration * fps) * split + 1) / (fps * split)
    supports, times = on_samples(steps.supports, times)
    carriage = _carriage(dancer, gait, steps, times)
    stays = stays_of(dancer, supports, times)
    guide = progress(dancer, stays, carriage, ground)
    pieces = []
    for first in range(0, len(times), _WINDOW):
        rows = slice(max(first - _MARGIN, 0), first + _WINDOW + _MARGIN)
        piece = guide.only(rows)
        clear(dancer, piece, [stays[part].only(rows) for part in FEET], ground)
        pieces.append(piece.only(slice(first - rows.start, first - rows.start + _WINDOW)))
    posture = Posture.in_turn(pieces)
    return Walk(times, posture, supports)


def clear(dancer: Dancer, posture: Posture, feet: list[Stay], ground: Ground | None = None) -> None:
    """Takes a walker's limbs out of each other and inside their limits, with the feet kept down."""
    tree = dancer.rest.tree
    bears, is_still, is_written = np.zeros((3, *posture.turns.shape[:2]), dtype=bool)
    for leg, stay in zip(dancer.legs, feet, strict=True):
        is_still[:, tree.branch(leg.parts[0])] = stay.down[:, None]
        bears[:, tree.branch(leg.parts[2])] = stay.down[:, None]
    # The solver knows only a level floor through the origin.
    level = feet[0].places[0, 1] * Y
    search = Search(rules=[] if ground is None else [Rule(FLOOR)])
    posture.origins -= level
    parts = list(range(len(tree.order)))
    rules = tuple(pressing(dancer, parts)[:1])  # Only the thighs brush in a walk.
    motion = posture.motion(1 + _RATE * feet[0].times)
    motion = replace(motion, rate=_RATE, is_dense=True, collision_rules=rules, dancers=(parts,))
    mend(motion, [posture], Demands(bears, is_still, is_written), search)
    posture.origins += level


def _carriage(dancer: Dancer, gait: Gait, steps: Footsteps, times: Floats) -> Carriage:
    def cycle(values: Floats, lag: float) -> Floats:
        """At its extremes this share of a step after each landing."""
        keys = np.append(steps.times[0], steps.times[1:] + lag * steps.period)
        return Spans.of(keys, times).flow(values)

    facing = np.interp(times, steps.times - 0.15 * steps.period, steps.facings)
    facing = blurred(times, facing, 1.5 * steps.period)
    is_run = gait.duty < 0.5
    swing = cycle(steps.strides, -0.2 if is_run else _ARM_LAG)
    going = blurred(times, np.interp(times, steps.times, np.abs(steps.strides)), 2 * steps.period)
    # A slow gait is held from start to end; a runner stands as anyone does.
    held = going.clip(0, 1) if is_run else 1 + 0 * times
    turn, tilt = np.radians(gait.sway)
    lean = np.radians(gait.lean) * held
    hips = np.column_stack([-turn * swing, -tilt * cycle(steps.strides, 0.3), 0.6 * lean])
    chest = np.column_stack([0.8 * turn * swing, 0.25 * tilt * cycle(steps.strides, 0.4), lean])
    looking = np.interp(times + 0.6 * steps.period, times, facing)
    pelvis, chest = (about(Y, facing) @ trunk_turn(each) for each in (hips, chest))
    head = about(Y, looking) @ about(X, 0.25 * lean)
    poses, spine = Poses(dancer.segments), dancer.rest.spine()
    for number, part in enumerate(spine):
        poses.place(part, blended(pelvis, chest, number / (len(spine) - 1)))
    poses.place(dancer.part("neck"), blended(chest, head, 0.5))
    poses.place(dancer.part("head"), head)
    for arm in dancer.arms:
        (middle, sweep), (bent, flexing) = np.radians([gait.arm, gait.elbow])
        ahead, later = -arm.side * swing, -arm.side * cycle(steps.strides, 0.1 - 0.2 * is_run)
        bend = np.radians(12) + (bent - np.radians(12)) * held + flexing * later
        spread = np.radians(gait.spread) * held
        _hang(dancer, poses, arm, middle * held + sweep * ahead, bend, spread)
    gestures = [_knee_up(dancer, side, gait, steps, times) for side in (0, 1)]
    return Carriage(facing, poses, gestures)


def _hang(
    dancer: Dancer, poses: Poses, arm: Limb, forward: Floats, bend: Floats, spread: Floats
) -> None:
    """A bent forearm comes in toward the middle."""
    frame = about(Z, arm.side * (dancer.hanging_spread(arm) + spread)) @ about(X, -forward)
    inward = about(Y, -arm.side * 0.16 * ease(bend / 1.5)) @ about(X, -bend)
    angles = arm.along(frame @ -Y, frame @ inward @ -Y, 0 * bend)
    dancer.place_arm(poses, arm, angles, 0 * bend + 0.15, 0 * bend + 0.12)


def _knee_up(
    dancer: Dancer, side: int, gait: Gait, steps: Footsteps, times: Floats
) -> Gesture | None:
    if not gait.knee_up:
        return None
    own = sorted((each.start, each.end) for each in steps.supports if each.part == FEET[side])
    pose, raised = idle_leg(0 * times), np.radians(gait.knee_up)
    thigh, shin = (np.tile(about(X, -each) @ -Y, (len(times), 1)) for each in (raised, -0.15))
    keys = np.ravel(own).clip(max=times[-1] + 1)
    part = np.interp(times, keys, np.arange(len(keys))) % 2 - 1
    is_up = np.minimum(part, 1 - part) > 0.38
    return Gesture(pose._replace(angles=dancer.legs[side].along(thigh, shin, 0 * times)), is_up)
