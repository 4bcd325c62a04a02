"""Has a figure take hold of an object or of another dancer's hand, carry it, and let go.

The engine's `GraspPlanner` plans the body and the fingers, in the figure's own space. This module
reads the scene for it and keys the result. A target is "free" if it goes with the hand. One that
moves by itself, such as an animated object or a dancer's hand, leads the hand instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from bpy.types import Object

from ...body.fingers import Hand, hands_of
from ...engine.hands.grips import Hold, Thing, oriented_box
from ...engine.reach.grasp import GraspPlanner, Timing, Way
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

_MOST_POINTS = 4000  # A target's vertices are thinned to at most this many, to measure it by.
_REACH_TOLERANCE = 1.5  # In units of `Hand.size`. A hand that misses by less has arrived.
_LEFT_HAND_RATIO = 0.95  # The left hand is chosen only below this share of the right's distance.
_FALLBACK_GRIPS = ("WRAP", "PINCH", "TWO_HANDS")  # They are tried if the likeliest grip fails.


@dataclass(frozen=True)
class GraspOptions:
    """The options of a grasp."""

    side: str | None  # It is "l" or "r", or None for the nearer hand.
    grip: str | None  # With None, one is chosen to suit the target.
    to: Object | Sequence[float] | None  # Where to carry the target, in the world.
    carry: bool
    frame: float | None  # When the reach begins. None is the current frame.
    length: float  # The frames that reaching, carrying and going back each take.
    hold: float | None  # The frames for which it is then held.
    release: bool
    overwrite: bool  # Whether adding fingers may replace the user's work on the hands' mesh.


def grasp(rig: Rig, target_object: Object, options: GraspOptions) -> Generated:
    """Key a grasp as a new layer, and attach a free object to the hand while it is held."""
    dancer = dancer_of(rig, "grasp")
    first = first_frame(rig, options.frame)
    target = target_of(target_object, rig, first + round(options.length))
    timing, is_free = _plan_timing(rig, target_object, target, first, options)
    frames = sampled_frames(first, timing.last)
    playback = played(rig, frames)
    fetcher = GraspPlanner(dancer, frames, frame_rate(), playback.posture, timing)

    thing, centre, holds = _plan_holds(rig, fetcher, playback, target, options)
    if timing.carried > timing.closed:
        destination = _destination(options.to, target_object, playback, fetcher, centre)
        path = fetcher.carried(thing, centre, list(holds), destination)
    else:
        path = _own_path(target, playback, fetcher, centre)
    posture, misses = fetcher.posture(holds, path)
    tolerance = _REACH_TOLERANCE * next(iter(holds)).size
    misses = np.where(misses > tolerance, misses / playback.metre, 0.0)
    if shortfall := misses[fetcher.row]:
        raise NudesError(
            f"{target.name} is out of reach by {shortfall:.2f} m; have the figure go nearer"
        )

    if not rig.setting("hands"):
        change_features(rig, options.overwrite, hands=True)
    # A free object stays in the hand, even if the arm goes back to its dance.
    lets_go = options.release or (not is_free and timing.last > timing.opens)
    finger_curves = []
    for hand, hold in holds.items():
        finger_curves += _finger_curves(rig, fetcher, hand, hold, lets_go)
    generated = lay_change(rig, "grasp", playback.posture, Clip(frames, posture), finger_curves)
    if is_free and not target_object.library:
        held_objects.pick_up(target_object, rig, [hand.part for hand in holds], timing.closed)
        if options.release:
            held_objects.put_down(target_object, timing.opens)
    if misses.any():
        generated.notices.append(_miss_notice(frames, misses))
    return generated


def _miss_notice(frames: Floats, misses: Floats) -> Notice:
    worst_frame = float(frames[misses.argmax()])
    message = f"the hand falls short by {misses.max():.2f} m in frame {worst_frame:.0f}"
    return Notice(message, frame=worst_frame)


def _plan_timing(
    rig: Rig, target_object: Object, target: Target, first: float, options: GraspOptions
) -> tuple[Timing, bool]:
    """Return the frames of the grasp's phases, and whether the target is free."""
    phase = round(options.length)
    closed = first + phase
    involved = filter(None, (rig.object, target_object, target_object.parent))
    _, last_keyed = keyed_range(*involved) or (first, first)
    is_free = target.palm is None and not target.moves(closed, max(last_keyed, closed))
    if options.to is not None and not is_free:
        raise UsageError(f"{target.name} moves by itself, so it cannot be carried anywhere")

    carried = closed
    if is_free and (options.carry or options.to is not None):
        held_objects.check_movable(target_object)
        carried += phase

    if options.hold is not None:
        hold = options.hold
    elif options.release and is_free:
        hold = 0
    else:
        hold = max(last_keyed - carried, 0)
    hold_end = carried + np.ceil(hold)

    # A figure that has more to do goes back to it, as soon as it would have moved.
    leaves = hold_end if options.release else still_until(rig, hold_end)
    if leaves is None:
        return Timing(first, closed, carried, hold_end, hold_end), is_free
    return Timing(first, closed, carried, leaves, leaves + phase), is_free


def _nearest_rotation(matrices: Floats) -> Floats:
    """Return the orthogonal factor of the polar decomposition, which drops scale and shear."""
    left, _, right = np.linalg.svd(matrices)
    rotations: Floats = left @ right
    return rotations


def _plan_holds(
    rig: Rig, fetcher: GraspPlanner, playback: Played, target: Target, options: GraspOptions
) -> tuple[Thing, Floats, dict[Hand, Hold]]:
    """Return the target's shape, its centre in the figure's space, and each hand's hold on it."""
    with at_frame(fetcher.timing.closed):
        world_points, triangles = target.surface()
        matrix = target.matrix()
    both_hands = hands_of(rig.rest)
    hand_size = both_hands[0].size
    points = playback.points(world_points, fetcher.row)
    orientation = _nearest_rotation((playback.from_world[fetcher.row] @ matrix)[:3, :3])
    centre, axes = oriented_box(points, orientation)
    palm_normal = None if target.palm is None else orientation @ target.palm

    # Grips are planned about the target's centre, in the hand's own units.
    points = (points - centre) / hand_size
    sparse_points = points[:: len(points) // _MOST_POINTS + 1]
    nearest = nearest_on(points, triangles)
    side = options.side or _nearer_side(fetcher, centre)
    likeliest = Thing(sparse_points, nearest, axes, fetcher.toward(centre, both_hands)).grip()
    grips = [options.grip] if options.grip else dict.fromkeys((likeliest, *_FALLBACK_GRIPS))
    for grip in grips:
        hands = [hand for hand in both_hands[::-1] if grip == "TWO_HANDS" or hand.side == side]
        thing = Thing(sparse_points, nearest, axes, fetcher.toward(centre, hands), palm_normal)
        holds = {}
        for hand in hands:
            if hold := fetcher.hold(hand, thing, centre, grip):
                holds[hand] = hold
        if len(holds) == len(hands):
            return thing, centre, holds
    metres = thing.sizes(axes) * hand_size / playback.metre
    raise NudesError(_unholdable_message(target, metres, options.grip))


def _nearer_side(fetcher: GraspPlanner, centre: Floats) -> str:
    upper_arms = [arm.parts[0] for arm in fetcher.dancer.arms]
    shoulders = fetcher.base.joints()[fetcher.row, upper_arms]
    to_left, to_right = length(shoulders - centre)
    return "l" if to_left < _LEFT_HAND_RATIO * to_right else "r"


def _unholdable_message(target: Target, metres: Floats, grip: str | None) -> str:
    sizes = " by ".join(f"{size:.3g}" for size in metres)
    how = f"a {grip.lower().replace('_', ' ')} grip" if grip else "any grip"
    return f"{target.name}, which is {sizes} m, cannot be held in {how}"


def _destination(
    to: Object | Sequence[float] | None,
    target_object: Object,
    playback: Played,
    fetcher: GraspPlanner,
    centre: Floats,
) -> Floats | None:
    """Return where the target's centre is when its origin is at `to`, by sample.

    The result is in the figure's space, which may itself move.
    """
    if to is None:
        return None
    if isinstance(to, Object):
        goal = _origin_at(to, fetcher.timing.carried)
    else:
        goal = np.array(to, dtype=float)
    origin = playback.points(_origin_at(target_object, fetcher.timing.closed), fetcher.row)
    destination: Floats = playback.points(goal, slice(None)) + centre - origin
    return destination


def _origin_at(obj: Object, frame: float) -> Floats:
    return object_target(obj).matrices(np.array([frame]))[0, :3, 3]


def _own_path(target: Target, playback: Played, fetcher: GraspPlanner, centre: Floats) -> Way:
    """Return the path of a target that is not carried, in the figure's space."""
    matrices = playback.from_world @ target.matrices(fetcher.frames)
    since_closing = matrices @ np.linalg.pinv(matrices[fetcher.row])
    linear = since_closing[:, :3, :3]
    centres = apply(linear, centre) + since_closing[:, :3, 3]
    return Way(centres, _nearest_rotation(linear))


def _finger_curves(
    rig: Rig, fetcher: GraspPlanner, hand: Hand, hold: Hold, lets_go: bool
) -> list[Curve]:
    """Return the curves that open the hand, close it on the target, and open it if it lets go."""
    timing = fetcher.timing
    with at_frame(timing.first):
        pose_before = pose_of(rig, hand)
    with at_frame(timing.last):
        pose_after = pose_of(rig, hand)
    if not lets_go:
        fetcher = replace(fetcher, timing=timing._replace(last=timing.opens))
    keys = fetcher.finger_keys(hold, pose_before, pose_after)
    moves = [FingerMove(start, end, pose) for (start, _), (end, pose) in pairwise(keys)]
    return finger_changes(rig, hand, moves, holds=not lets_go)
