"""Finds the best hold on a thing, by generating placements of the hand and testing them.

The hand is lined up with each face of the thing's box, in several ways. The placements are ranked
by a cheap estimate. For the best of them, the open hand moves in until it touches, and closes.
Positions and lengths are in the thing's space, which `grips` defines.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ...body.fingers import THUMB, Digits, Hand
from ...geometry.arrays import Floats, length, unit
from ...geometry.rotations import X, Y, Z, about
from .finger_contact import (
    FINGERS,
    MAX_PENETRATION,
    OPPOSITION_COST,
    STOP_GAP,
    DigitCloser,
    DigitState,
    ThumbChoice,
    combined_push,
    palm_spheres,
)
from .grip_styles import PINCH, STYLES, TWO_HANDS
from .grips import BOX_SYMMETRIES, HAND_SPAN, PARALLEL_COSINE, Hold, Thing

# This takes N rotations (N, 3, 3) and wrists (N, 3), as a `Hold` has them, to how hard it is for
# the arm to put the hand there, (N,).
ArmCost = Callable[[Floats, Floats], Floats]

_MAX_TRIALS = 60  # No more placements than this are tested.
_ENOUGH_HOLDS = 12  # The search stops when this many have held.

# These place the hand.
_MAX_SPAN = HAND_SPAN + 8  # One hand is not tried across a wider side.
_PALM_DEPTH = 15  # The grasped face is taken to lie this far out of the hand's middle plane.
_PINCH_SHIFT = 0.2  # A pinched thing lies this fraction of its span farther from the wrist.
_MAX_PINCH_SPAN = 40  # A wider span moves it no farther.
_START_CLEARANCE = 40  # The hand starts this far beyond the thing's radius, so it is not inside.
_MAX_APPROACH_STEPS = 30
_RETREAT_SLANT = 0.4  # One hand comes in fingers first, by this much for each unit along its line.

# These make up the cost of a placement.
_SHIFT_SCALE = 40  # An approach line that is shifted this far costs 1.
_CROSSWISE_COST = 3.5  # For a thing whose long side does not lie across the palm.
_UNDERHAND_COST = 4  # For a palm that faces up, where whatever the thing stands on may be.
_FREE_UPWARD = 0.3  # The y of the palm's normal may be this much at no cost.
_WRONG_SIDE_COST = 4  # For a palm at a right angle to an offered hand's, and not facing it.
_WIDE_SPAN = 90
_WIDE_SPAN_COST = 0.6  # For spanning more than that.

# These make up the cost of the closed hand.
_MAX_FINGERTIP_GAP = 12  # A fingertip this far off the thing, or farther, counts as 1 loose finger.
_MISSED_FINGER = 0.5  # A finger that does not touch at all counts as this much more.
_LOOSE_FINGER_COST = 0.6
_PINCH_GAP_SCALE = 3  # In a pinch, gaps that add up to this under the two tips cost 1.
_FINGER_RADIUS = 7
_UNDERNEATH_SCALE = 8  # Flesh that is this far below the thing's bottom costs 1.
_MAX_UNDERNEATH = 30  # Flesh that is lower than this costs no more.


class _Placement(NamedTuple):
    """A way to put the hand to the thing, with the fields of a `Hold`. The wrist is an estimate."""

    rotation: Floats
    wrist: Floats
    retreat: Floats
    cost: float


def best_hold(hand: Hand, thing: Thing, grip: str, arm_cost: ArmCost) -> Hold | None:
    """Returns the cheapest hold found, or None if the thumb and enough fingers cannot touch."""
    placements = list(_placements(hand, thing, grip))
    if not placements:
        return None
    rotations, wrists, retreats, costs = (np.array(each) for each in zip(*placements, strict=True))
    ranking = np.argsort(costs + arm_cost(rotations, wrists), kind="stable")
    holds: list[Hold] = []
    for index in ranking[:_MAX_TRIALS]:
        placement = _Placement(rotations[index], wrists[index], retreats[index], costs[index])
        hold = _try_placement(hand.digits, thing, grip, placement)
        if hold is not None:
            effort = arm_cost(hold.rotation[None], hold.wrist[None])[0]
            holds.append(hold._replace(cost=hold.cost + placement.cost + effort))
        if len(holds) == _ENOUGH_HOLDS:
            break
    return min(holds, key=lambda hold: hold.cost, default=None)


def _placements(hand: Hand, thing: Thing, grip: str) -> Iterator[_Placement]:
    """Yields each of the style's approach lines, toward each face that the hand could take."""
    style = STYLES[grip]
    variations = list(product(np.radians(style.rolls), np.radians(style.pitches), style.shifts))
    for axes, sizes in _faces(hand, thing, grip):
        _, span, depth = sizes
        retreat = -axes[:, 2]
        for roll, pitch, shift in variations:
            line_axes = about(X, -pitch)
            rotation = axes @ about(Z, roll) @ line_axes.T
            seat = style.seat + shift * line_axes[:, 1]
            if grip == PINCH:
                farther = _PINCH_SHIFT * min(span, _MAX_PINCH_SPAN) * unit(Y + Z)
                wrist = -rotation @ (seat + farther)
            else:
                seat_to_middle = depth / 2 + _PALM_DEPTH - seat @ Z * np.cos(pitch)
                wrist = -rotation @ seat + retreat * seat_to_middle
            cost = _placement_cost(thing, grip, sizes, rotation, roll, shift)
            yield _Placement(rotation, wrist, retreat, cost)


def _faces(hand: Hand, thing: Thing, grip: str) -> Iterator[tuple[Floats, Floats]]:
    """Yields the ways to line the hand's axes up with a box, each with the thing's sizes on them.

    The sizes are its width across the palm, its span along the fingers, and its depth.
    """
    frames = thing.frames[:1] if grip == TWO_HANDS else thing.frames
    pressing = _pressing_direction(hand, thing)
    for frame, symmetry in product(frames, BOX_SYMMETRIES):
        axes = frame @ symmetry
        has_wrong_handedness = np.linalg.det(axes) * np.linalg.det(hand.axes) < 0
        if has_wrong_handedness:
            continue
        sizes = thing.sizes(axes)
        if grip == TWO_HANDS:
            is_possible = axes[:, 2] @ pressing >= PARALLEL_COSINE
        else:
            is_possible = sizes[1] <= _MAX_SPAN
        if is_possible:
            yield axes, sizes


def _pressing_direction(hand: Hand, thing: Thing) -> Floats:
    """Returns the way that this palm faces in a two-handed grip. Both press along the same axis."""
    rightward = np.cross(Y, thing.toward)
    frame = thing.frames[0]
    axis = frame[:, np.abs(rightward @ frame).argmax()]
    inward = rightward if hand.side == "l" else -rightward
    direction: Floats = axis * np.sign(axis @ inward)
    return direction


def _placement_cost(
    thing: Thing, grip: str, sizes: Floats, rotation: Floats, roll: float, shift: float
) -> float:
    width, span, _ = sizes
    palm_normal = rotation[:, 2]
    cost = abs(shift) / _SHIFT_SCALE
    if grip != TWO_HANDS:
        cost += _CROSSWISE_COST * (1 - width / sizes.max()) + abs(roll)
    if thing.offered is None:
        cost += _UNDERHAND_COST * max(palm_normal[1] - _FREE_UPWARD, 0) ** 2
    else:
        cost += _WRONG_SIDE_COST * (1 + float(palm_normal @ thing.offered))
    if span > _WIDE_SPAN:
        cost += _WIDE_SPAN_COST
    return cost


def _try_placement(digits: Digits, thing: Thing, grip: str, placement: _Placement) -> Hold | None:
    """Moves the hand in and closes it. The hold's cost is only that of its digits."""
    style = STYLES[grip]
    rotation = placement.rotation
    wrist = _approach(digits, thing, grip, placement)

    def nearest_in_hand_space(points: Floats) -> Floats:
        nearest: Floats = (thing.nearest(wrist + points @ rotation.T) - wrist) @ rotation
        return nearest

    closer = DigitCloser(digits, nearest_in_hand_space)
    fingers = closer.close_fingers(style.opened, style.closed)
    thumb = _opposing_thumb(closer, grip, fingers)
    if thumb is None:
        return None

    states = [thumb.state, *fingers]
    cost = thumb.cost + _looseness_cost(grip, thumb.state, fingers)
    if thing.offered is None:
        cost += _underneath_cost(thing, [wrist + state.centres @ rotation.T for state in states])
    opened = style.opened.copy()
    opened[THUMB] = thumb.start
    closed = np.array([state.angles for state in states])
    retreat = placement.retreat
    if grip != TWO_HANDS:
        retreat = unit(retreat - _RETREAT_SLANT * rotation[:, 1])
    return Hold(rotation, wrist, opened, closed, retreat, cost)


def _approach(digits: Digits, thing: Thing, grip: str, placement: _Placement) -> Floats:
    """Returns the wrist's position once the open hand has moved in and touches, by sphere tracing.

    A pinch does not go past its placement, since the palm is not meant to touch.
    """
    centres, radii = _open_hand_spheres(digits, STYLES[grip].opened)
    offsets = centres @ placement.rotation.T
    standoff = _START_CLEARANCE + length(thing.points).max()
    min_standoff = 0.0 if grip == PINCH else -standoff
    for _ in range(_MAX_APPROACH_STEPS):
        points = placement.wrist + standoff * placement.retreat + offsets
        gap = float((length(thing.nearest(points) - points) - radii).min())
        if gap < STOP_GAP or standoff <= min_standoff:
            break
        standoff = max(standoff - gap, min_standoff)
    wrist: Floats = placement.wrist + standoff * placement.retreat
    return wrist


def _open_hand_spheres(digits: Digits, pose: Floats) -> tuple[Floats, Floats]:
    """Returns the centres and the radii of the palm's and the fingers' spheres, but no thumb's."""
    palm_centres, palm_radii = palm_spheres(digits)
    centres = [digits.centres(finger, pose[finger]) for finger in FINGERS]
    radii = [digits.balls[finger].radii for finger in FINGERS]
    return np.vstack([palm_centres, *centres]), np.concatenate([palm_radii, *radii])


def _opposing_thumb(
    closer: DigitCloser, grip: str, fingers: list[DigitState]
) -> ThumbChoice | None:
    """Closes the thumb against these fingers. Returns None unless both it and they hold."""
    gripping = fingers[:1] if grip == PINCH else fingers
    needed = 1 if grip == PINCH else 2
    touching = [finger for finger in gripping if finger.touches]
    least_gap = min(finger.gaps.min() for finger in fingers)
    if len(touching) < needed or least_gap < -MAX_PENETRATION:
        return None
    if grip == TWO_HANDS:
        # The other hand opposes the fingers, so the thumb need not, and does not pay for it.
        thumb = closer.close_thumb(fingers, np.zeros(3))
        thumb = thumb._replace(cost=thumb.cost - OPPOSITION_COST)
    else:
        thumb = closer.close_thumb(fingers, combined_push(touching))
    return thumb if thumb.state.touches else None


def _looseness_cost(grip: str, thumb: DigitState, fingers: list[DigitState]) -> float:
    """Scores the fingertips that should be on the thing and are not."""
    if grip == PINCH:
        return float(fingers[0].gaps[-1] + thumb.gaps[-1]) / _PINCH_GAP_SCALE
    loose_fingers = 0.0
    for finger in fingers:
        tip_gap = finger.gaps[-1].clip(0, _MAX_FINGERTIP_GAP) / _MAX_FINGERTIP_GAP
        loose_fingers += tip_gap if finger.touches else tip_gap + _MISSED_FINGER
    return loose_fingers * _LOOSE_FINGER_COST


def _underneath_cost(thing: Thing, digit_centres: list[Floats]) -> float:
    """Scores flesh that is below the thing's bottom, where whatever it stands on would be."""
    lowest = min(centres[:, 1].min() for centres in digit_centres) - _FINGER_RADIUS
    depth = np.clip(thing.points[:, 1].min() - lowest, 0, _MAX_UNDERNEATH)
    return float(depth / _UNDERNEATH_SCALE)
