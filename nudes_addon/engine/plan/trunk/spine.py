"""Poses a figure's own segments from the pelvis to the head.

`Trunk` gives only the pelvis and the chest. Here the bend between them is shared out along the
spine, and the small rotations that stand for shifts and for Shape are added.
"""

from typing import NamedTuple

import numpy as np

from ....body.limits import joint_angles, turns_of
from ....geometry.arrays import Floats, cross, length, transposed
from ....geometry.rotations import X, Y, trunk_turn
from ....motion.easing import ease
from ....motion.poses.dancer import Dancer
from ....motion.poses.segments import Poses
from .ranges import head_angles
from .shifts import TrunkShifts
from .trunk import Trunk, TrunkFrames

# Half way from the pelvis to the chest, the spine has made these shares of the chest's joint
# angles about x, y and z. Likewise, the neck makes these shares of the head's.
_WAIST_SHARES = np.array([0.55, 0.37, 0.5])
_NECK_SHARES = np.array([0.55, 0.42, 0.55])
# The ribs twist by up to this many degrees on the pelvis. The shoulders turn on them for any more.
_MAX_RIB_TWIST = 38.0
_RIB_LIMITS = np.array([360, _MAX_RIB_TWIST, 360])
# Spotting fades out as the head is written to turn, and is gone at this many degrees.
_SPOTTING_CUTOFF = 60

# A full shift of each part is danced as a rotation by this many degrees.
_HIP_SHIFT = 14.0  # The pelvis turns.
_SHOULDER_SHIFT = 5  # The shoulders turn.
_CHEST_SHIFT = 16.0  # The waist leans that way, under a chest that stays upright.
_PELVIS_SHIFT = 20  # The waist leans the other way.
_HEAD_SHIFT = 22  # The neck leans that way, under a head that stays upright.
# The pelvis goes with this share of such a lean of the waist.
_PELVIS_FOLLOWS_WAIST = 0.5

# A full Shape leans the trunk forward by this many degrees,
_ADVANCING_LEAN = 7
_SINKING_LEAN = 3
# arches the upper back by this many,
_RISING_ARCH = 9
_WIDENING_ARCH = 8
_ADVANCING_ARCH = 5
# and lifts the face by this many.
_RISING_HEAD_LIFT = 13
_WIDENING_HEAD_LIFT = 3
# These scale the lean for the chest, and the arch for the ribs and for the shoulders.
_CHEST_LEAN_GAIN = 1.3
_RIB_ARCH_GAIN = 0.8
_SHOULDER_ARCH_GAIN = 1.3


class _Offsets(NamedTuple):
    """The joint angles that shifts and Shape add at each level of the trunk, each (N, 3)."""

    hips: Floats  # It turns the pelvis, for a shift of one hip.
    waist: Floats  # It leans the waist, for a shift of the chest or the pelvis.
    lean: Floats  # It leans the pelvis and the chest.
    rounding: Floats  # It bows the upper back, or arches it if it is negative.
    shoulders: Floats  # It turns the shoulders, for a shift of one of them.
    neck: Floats  # It leans the neck, for a shift of the head.
    head: Floats  # It bows the head, or lifts the face if it is negative.


def pose_trunk(
    trunk: Trunk, times: Floats, frames: TrunkFrames, pelvis_yield: Floats | None = None
) -> Poses:
    """Return new poses that have the spine, the neck and the head, oriented in the room.

    Args:
        trunk: The dancer's trunk.
        times: (N,) the times of the samples.
        frames: What `trunk.at(times)` gives.
        pelvis_yield: (N, 3) the turn, tilt and bend, in radians, by which the pelvis goes with
            the legs. The chest stays as it is, so the spine makes up the difference.
    """
    offsets = _offsets(trunk.shifts, times)
    looking, help_for_head = head_angles(joint_angles(trunk.head.at(times)))

    pelvis = frames.pelvis
    if pelvis_yield is not None:
        pelvis = pelvis @ trunk_turn(pelvis_yield)
    pelvis = _rotated(pelvis, offsets.hips + _PELVIS_FOLLOWS_WAIST * offsets.waist + offsets.lean)

    back = joint_angles(transposed(pelvis) @ frames.chest)
    back = back + help_for_head + _CHEST_LEAN_GAIN * offsets.lean

    spotting = trunk.front.spotting(times) * (1 - ease(length(looking) / _SPOTTING_CUTOFF))
    head = _rotated(frames.chest, looking + np.outer(spotting, Y) + offsets.head)

    poses = Poses(trunk.dancer.segments)
    _place_spine(poses, trunk.dancer, pelvis, back, offsets)
    _place_neck_and_head(poses, trunk.dancer, head, offsets)
    return poses


def _place_spine(
    poses: Poses, dancer: Dancer, pelvis: Floats, back: Floats, offsets: _Offsets
) -> None:
    """Place each segment from the pelvis to the shoulders.

    `pelvis` is its (N, 3, 3) orientation in the room, and `back` has the joint angles of the top
    of the spine relative to that. Every segment's angles are relative to the pelvis too.
    """
    spine = dancer.rest.spine()
    chest_level = spine.index(dancer.part("chest"))
    ribs = back.clip(-_RIB_LIMITS, _RIB_LIMITS)
    for level, part in enumerate(spine):
        if level == len(spine) - 1:
            angles = back + _SHOULDER_ARCH_GAIN * offsets.rounding + offsets.shoulders
        elif level >= chest_level:
            angles = ribs + _RIB_ARCH_GAIN * offsets.rounding
        else:
            # The angles grow evenly from none at the pelvis, and are the waist's half way up.
            waist = ribs * _WAIST_SHARES + offsets.waist
            angles = waist * 2 * level / chest_level
        poses.place(part, _rotated(pelvis, angles))


def _place_neck_and_head(poses: Poses, dancer: Dancer, head: Floats, offsets: _Offsets) -> None:
    """Give the head this orientation in the room, with the neck about half way round to it."""
    shoulders = poses.turns[dancer.rest.spine()[-1]]
    neck = _NECK_SHARES * joint_angles(transposed(shoulders) @ head) + offsets.neck
    poses.place(dancer.part("neck"), _rotated(shoulders, neck))
    poses.place(dancer.part("head"), head)


def _offsets(shifts: TrunkShifts, times: Floats) -> _Offsets:
    """Return the rotations by which the shifts and the Shape are danced."""
    hip_shift = shifts.hips[1].at(times) - shifts.hips[-1].at(times)
    shoulder_shift = shifts.shoulders[1].at(times) - shifts.shoulders[-1].at(times)
    pelvis_shift = shifts.pelvis.at(times) + shifts.weight.at(times)
    toward_chest = _CHEST_SHIFT * _lean_toward(shifts.chest.at(times))
    toward_pelvis = _PELVIS_SHIFT * _lean_toward(pelvis_shift)

    widening, rising, advancing = shifts.shape(times)
    sinking = (-rising).clip(0)
    lean = _ADVANCING_LEAN * advancing + _SINKING_LEAN * sinking
    arch = _RISING_ARCH * rising + _WIDENING_ARCH * widening + _ADVANCING_ARCH * advancing
    head_lift = _RISING_HEAD_LIFT * rising + _WIDENING_HEAD_LIFT * widening

    return _Offsets(
        hips=_HIP_SHIFT * _right_side_toward(hip_shift),
        waist=toward_chest - toward_pelvis,
        lean=np.outer(lean, X),
        rounding=np.outer(-arch, X),
        shoulders=_SHOULDER_SHIFT * _right_side_toward(shoulder_shift),
        neck=_HEAD_SHIFT * _lean_toward(shifts.head.at(times)),
        head=np.outer(-head_lift, X),
    )


def _rotated(frames: Floats, angles: Floats) -> Floats:
    """Return the (N, 3, 3) frames, turned about their own axes by these joint angles."""
    return frames @ turns_of(angles) if angles.any() else frames


def _lean_toward(shift: Floats) -> Floats:
    """Return the rotation vector of the lean that carries whatever is above it along the shift."""
    return cross(Y, shift)


def _right_side_toward(shift: Floats) -> Floats:
    """Return the rotation vector that carries the right hip or shoulder along the shift."""
    return cross(X, shift)
