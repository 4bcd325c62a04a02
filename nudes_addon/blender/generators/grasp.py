"""Has a figure take hold of an object or of another dancer's hand, and let go."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import bpy
import numpy as np

from ...body.fingers import Hand, hands_of
from ...engine.hands.grips import Hold, Thing, box_of
from ...engine.reach.grasp import Fetcher, Timing, Way
from ...geometry.arrays import Floats, apply, length
from ...motion.poses.blend import Clip
from ...problems import Notice, NudesError, UsageError
from ..animation.combine_keys import sampled_frames, still_until
from ..animation.fcurves import Curve
from ..animation.generated_layers import Generated, lay_change
from ..animation.playback import Played, keyed_range, played
from ..figures.alterations import change_features
from ..hands import held_objects
from ..hands.finger_changes import FingerMove, finger_changes
from ..hands.holds import nearest_on
from ..rig.finger_bones import pose_of
from ..rig.rig import Rig
from ..scenes import at_frame, frame_rate
from .grasp_targets import Target, object_target, target_of
from .setup import dancer_of, first_frame

_MOST_POINTS = 4000  # that are kept of a thing, to size it by
_OUT_OF_REACH = 1.5  # in the hand's units


@dataclass(frozen=True)
class Wish:
    """What is asked for. A `side` is l or r; it and the `grip` are None to have them chosen."""

    side: str | None
    grip: str | None
    to: Any
    carry: bool
    frame: float | None
    length: float
    hold: float | None
    release: bool
    overwrite: bool  # the user's work on the hands' mesh, if the figure has to get fingers


def grasp(rig: Rig, chosen: Any, wish: Wish) -> Generated:
    dancer, first = dancer_of(rig, "grasp"), first_frame(rig, wish.frame)
    target = target_of(chosen, rig, first + round(wish.length))
    timing, is_free = _timing(rig, chosen, target, first, wish)
    frames = sampled_frames(first, timing.last)
    now = played(rig, frames)
    fetcher = Fetcher(dancer, frames, frame_rate(), now.posture, timing)
    thing, middle, holds = _planned(rig, fetcher, now, target, wish)
    if timing.carried > timing.closed:
        there = _destination(wish.to, chosen, now, fetcher, middle)
        way = fetcher.carried(thing, middle, list(holds), there)
    else:
        way = _followed(target, now, fetcher, middle)
    posture, misses = fetcher.posture(holds, way)
    misses = misses * (misses > _OUT_OF_REACH * next(iter(holds)).size) / now.metre
    if short := misses[fetcher.row]:
        raise NudesError(
            f"{target.name} is out of reach by {short:.2f} m; have the figure go nearer"
        )

    if not rig.setting("hands"):
        change_features(rig, wish.overwrite, hands=True)
    # A thing that is carried stays in the hand, even if the arm goes back to its dance.
    lets_go = wish.release or (not is_free and timing.last > timing.opens)
    fingers = [
        curve
        for hand, hold in holds.items()
        for curve in _finger_curves(rig, fetcher, hand, hold, lets_go)
    ]
    made = lay_change(rig, "grasp", now.posture, Clip(frames, posture), fingers)
    if is_free and not chosen.library:
        held_objects.pick_up(chosen, rig, [hand.part for hand in holds], timing.closed)
        if wish.release:
            held_objects.put_down(chosen, timing.opens)
    if misses.any():
        worst = float(frames[misses.argmax()])
        message = f"the hand falls short by {misses.max():.2f} m in frame {worst:.0f}"
        made.notices.append(Notice(message, frame=worst))
    return made


def _timing(rig: Rig, chosen: Any, target: Target, first: float, wish: Wish) -> tuple[Timing, bool]:
    """Tells also whether the thing is free to go with the hand, or the hand must go with it."""
    each = round(wish.length)
    closed = first + each
    keyed = keyed_range(*filter(None, (rig.object, chosen, chosen.parent))) or (first, first)
    is_free = target.palm is None and not target.moves(closed, max(keyed[1], closed))
    if wish.to is not None and not is_free:
        raise UsageError(f"{target.name} moves by itself, so it cannot be carried anywhere")
    if carries := is_free and (wish.carry or wish.to is not None):
        held_objects.check_movable(chosen)
    carried = closed + each * carries
    waits = 0 if wish.release and is_free else max(keyed[1] - carried, 0)
    opens = carried + np.ceil(waits if wish.hold is None else wish.hold)
    # A figure that has more to do goes back to it, as soon as it would have moved.
    leaves = opens if wish.release else still_until(rig, opens)
    if leaves is None:
        return Timing(first, closed, carried, opens, opens), is_free
    return Timing(first, closed, carried, leaves, leaves + each), is_free


def _planned(
    rig: Rig, fetcher: Fetcher, now: Played, target: Target, wish: Wish
) -> tuple[Thing, Floats, dict[Hand, Hold]]:
    """The thing, its middle in the figure's space, and the hands that take it."""
    with at_frame(fetcher.timing.closed):
        (points, triangles), matrix = target.surface(), target.matrix()
    both, points = hands_of(rig.rest), now.points(points, fetcher.row)
    left, _, right = np.linalg.svd((now.from_world[fetcher.row] @ matrix)[:3, :3])
    middle, axes = box_of(points, left @ right)
    offered = None if target.palm is None else left @ right @ target.palm
    points = (points - middle) / both[0].size
    few, nearest = points[:: len(points) // _MOST_POINTS + 1], nearest_on(points, triangles)
    shoulders = now.posture.joints()[fetcher.row, [arm.parts[0] for arm in fetcher.dancer.arms]]
    to_left, to_right = length(shoulders - middle)
    side = wish.side or "rl"[bool(to_left < 0.95 * to_right)]
    fitting = Thing(few, nearest, axes, fetcher.toward(middle, both)).grip()
    for grip in (
        [wish.grip] if wish.grip else dict.fromkeys((fitting, "WRAP", "PINCH", "TWO_HANDS"))
    ):
        hands = [hand for hand in both[::-1] if grip == "TWO_HANDS" or hand.side == side]
        thing = Thing(few, nearest, axes, fetcher.toward(middle, hands), offered)
        holds = {hand: hold for hand in hands if (hold := fetcher.hold(hand, thing, middle, grip))}
        if len(holds) == len(hands):
            return thing, middle, holds
    sizes = " by ".join(f"{s:.3g}" for s in thing.sizes(axes) * both[0].size / now.metre)
    how = f"a {wish.grip.lower().replace('_', ' ')} grip" if wish.grip else "any grip"
    raise NudesError(f"{target.name}, which is {sizes} m, cannot be held in {how}")


def _destination(
    to: Any, chosen: Any, now: Played, fetcher: Fetcher, middle: Floats
) -> Floats | None:
    """Of the thing's middle, when its origin goes to a point or to an object's."""
    if to is None:
        return None
    if isinstance(to, bpy.types.Object):
        to = object_target(to).matrices(np.array([fetcher.timing.carried]))[0, :3, 3]
    origin = object_target(chosen).matrices(np.array([fetcher.timing.closed]))[0, :3, 3]
    there = now.points(np.array(to, dtype=float), slice(None))
    result: Floats = there + middle - now.points(origin, fetcher.row)
    return result


def _followed(target: Target, now: Played, fetcher: Fetcher, middle: Floats) -> Way:
    seen = now.from_world @ target.matrices(fetcher.frames)
    since = seen @ np.linalg.pinv(seen[fetcher.row])
    left, _, right = np.linalg.svd(since[:, :3, :3])
    return Way(apply(since[:, :3, :3], middle) + since[:, :3, 3], left @ right)


def _finger_curves(
    rig: Rig, fetcher: Fetcher, hand: Hand, hold: Hold, lets_go: bool
) -> list[Curve]:
    timing, poses = fetcher.timing, []
    for frame in (timing.first, timing.last):
        with at_frame(frame):
            poses.append(pose_of(rig, hand))
    if not lets_go:
        fetcher = replace(fetcher, timing=timing._replace(last=timing.opens))
    keys = fetcher.finger_keys(hold, *poses)
    moves = [FingerMove(first, last, pose) for (first, _), (last, pose) in pairwise(keys)]
    return finger_changes(rig, hand, moves, holds=not lets_go)
