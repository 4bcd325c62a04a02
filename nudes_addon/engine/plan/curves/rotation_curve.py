"""The curve of a segment's orientation relative to its parent, as swings and a roll."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ....choreography.goals import Revolution, SpaceHold
from ....choreography.spans import Span
from ....geometry import single
from ....geometry.arrays import Floats, cross, length, transposed, unit
from ....geometry.rotations import Y, Z, about, from_rotation_vector
from .frames import IDENTITY, ReferenceFrames
from .timing import SPACE, Progress, Timing
from .value_curve import ValueCurve

# An indirect movement weaves aside by this share of its angle, counted up to so many radians.
_WEAVE_SHARE = 0.3
_MAX_WEAVE_ANGLE = 2

# Between two opposite directions there is no shortest arc, so a way round is chosen. Opposition
# is (1 - cosine) / 2, which is 1 for an exact reversal.
_REVERSAL_OPPOSITION = 0.9
_REVERSAL_BIAS = 0.15  # The arc's middle is drawn this far toward the chosen side,
_REVERSAL_FALLOFF = 16  # times the opposition to this power, so that the bias sets in gradually.
_PARALLEL = 0.95  # A side is no use if its cosine with the segment is as high as this.

# A revolution sweeps a cone if the cosine between its axis and the segment lies between these.
_MIN_CONE_COSINE = 0.2
_MAX_CONE_COSINE = 0.999
# This share of a turn is taken off before rounding, so that just half a turn is not a whole one.
_HALF_TURN_MARGIN = 0.01
# Two directions define a plane only if the sine of the angle between them is above this.
_MIN_PLANE_SINE = 0.02


def roll_between(frame: Floats, target: Floats) -> float:
    """Return the roll about its own y axis that takes a frame nearest to the target frame."""
    difference = frame.T @ target
    return math.atan2(difference[0, 2], difference[0, 0])


class RotationCurve:
    """A segment's orientation in its parent's frame, which M movements change over time.

    Each movement is a swing about an axis that is fixed in the parent. The roll about the
    segment's own length, which is its y axis, is a curve of its own and is applied last.
    """

    TIMING_COLUMNS = 9  # So many columns of `keys` describe the movement, and the rest its result.

    def __init__(
        self, frames: ReferenceFrames, along: Floats, is_plain: bool, start: Floats = IDENTITY
    ) -> None:
        """`along` is the way that the segment points in its own frame: Y up a trunk, else -Y."""
        self.frames = frames
        self.along = along
        self.is_plain = is_plain
        self.roll = ValueCurve(0.0, is_plain)
        self.spans: list[Span] = []
        self._orientations = [start]  # These leave out the roll.
        self._swings: list[Floats] = []  # Each is a rotation vector, and a space hold's is zero.
        self._last_axis = cross(-Y, Z)

    @property
    def last(self) -> Floats:
        """The (3, 3) orientation at which the movements that have been added so far leave it."""
        return self._orientations[-1] @ single.turn(Y, float(self.roll.last))

    @property
    def direction(self) -> Floats:
        """The unit vector along which those movements leave it pointing."""
        return self._orientations[-1] @ self.along

    def halfway_through_last_swing(self) -> Floats:
        """Return its (3, 3) orientation in the middle of its last swing, without the roll."""
        return from_rotation_vector(self._swings[-1] / 2) @ self._orientations[-2]

    def aim(self, target: Floats, span: Span, via: Floats | None = None, ahead: Floats = Z) -> None:
        """Add a swing that points it along `target`, a unit vector in the parent's frame.

        It takes the shortest arc, or the circle through `via`. If it has to reverse and there is
        no `via`, it goes round by the side that `ahead` points to.
        """
        start = self.direction
        if via is None:
            via = _via_for_reversal(start, target, ahead)
        axis, angle = single.arc(start, target, via)
        self._swing(axis, angle, span)
        if via is not None:
            # Going round a cone would wind the segment up, so it rolls back by its whole turns.
            winding = angle * float(np.dot(axis, self._orientations[-1][:, 1]))
            whole_turns = round(winding / (2 * math.pi))
            self.roll.move_to(self.roll.last - 2 * math.pi * whole_turns, span)

    def orient(self, target: Floats, span: Span) -> None:
        """Add the shortest rotation to this (3, 3) orientation in the parent's frame."""
        rotation = single.quaternion_of_axes((self.last @ target.T).tolist())
        axis, angle = single.axis_and_angle(rotation)
        self._swing(axis, angle, span)

    def revolve(self, goal: Revolution, is_limb: bool = True) -> None:
        """Add a swing by the goal's angle, about an axis that is fixed in the parent at its start.

        Going round a cone would wind the segment up, so it rolls back as it goes. A limb rolls
        back by the whole turns, and a part of the trunk by the entire angle.
        """
        to_parent = self.frames.to_parent(goal.axes, goal.span.start)
        if goal.toward is None:
            axis = -to_parent @ np.array(goal.axis)
            self._unwind_cone(axis, goal, is_limb)
        else:
            axis = self._axis_toward(to_parent @ np.array(goal.toward))
        self._swing(axis, goal.angle, goal.span)

    def hold(self, goal: SpaceHold) -> None:
        """Add a movement that keeps it still in the room, however its parent turns."""
        parent_before = self.frames.parent.at_key(goal.span.start)
        parent_after = self.frames.parent.at_key(goal.span.end)
        self._orientations.append(parent_after.T @ parent_before @ self._orientations[-1])
        self.spans.append(goal.span)
        self._swings.append(np.zeros(3))

    def keys(self) -> Floats:
        """Return a table by which two curves can be compared. It leaves out the roll.

        It has a row for the start and one for each movement: the timing, the swing, and then the
        nine entries of the orientation.
        """
        orientations, swings, timing = self._baked
        padded_swings = np.pad(swings, ((1, 0), (0, 0)))
        return np.hstack([timing.keys(), padded_swings, orientations.reshape(-1, 9)])

    def movement_keys(self) -> Floats:
        """Return `keys` without the orientations that the movements leave."""
        return self.keys()[:, : self.TIMING_COLUMNS]

    def at(self, times: Floats) -> Floats:
        """Return its (N, 3, 3) orientations in the parent's frame at these rising times."""
        orientations, _, timing = self._baked
        progress = timing.at(times)
        partial_swings = self._partial_swings(times, progress)

        # Rotations do not commute, so overlapping movements are applied in order. Each pass
        # takes the earliest that is left in each sample.
        result = orientations[progress.finished]
        pending = np.arange(len(progress.rows))
        while len(pending):
            rows, earliest = np.unique(progress.rows[pending], return_index=True)
            result[rows] = partial_swings[pending[earliest]] @ result[rows]
            pending = np.delete(pending, earliest)

        if self.roll.spans:
            return result @ about(Y, self.roll.at(times))
        return result

    def swing_pulses(self, times: Floats, gains_of: Callable[[Timing], Floats]) -> Floats:
        """Return (N, 3): the rotation vectors of the swings under way, as pulses that add up.

        A pulse is zero at both ends of its swing. Half way, it is the swing's rotation vector
        times its gain. `gains_of` gives the (M,) gains. Pulses drive secondary motion.
        """
        _, swings, timing = self._baked
        pulses = np.zeros((len(times), 3))
        gains = gains_of(timing)
        if gains.any():
            progress = timing.at(times)
            heights = gains[progress.movements] * np.sin(np.pi * progress.shares) ** 2
            np.add.at(pulses, progress.rows, heights[:, None] * swings[progress.movements])
        return pulses

    @cached_property
    def _baked(self) -> tuple[Floats, Floats, Timing]:
        """The orientations (M + 1, 3, 3), the swings between them (M, 3), and their timing."""
        swings = np.reshape(self._swings, (-1, 3))
        timing = Timing(self.spans, swings, self.is_plain)
        return np.array(self._orientations), swings, timing

    def _swing(self, axis: ArrayLike, angle: float, span: Span) -> None:
        """Add a movement about a unit axis in the parent's frame, unless its angle is zero."""
        if abs(angle) > 1e-6:
            axis = np.asarray(axis)
            self._orientations.append(single.turn(axis, angle) @ self._orientations[-1])
            self.spans.append(span)
            self._swings.append(axis * angle)
            self._last_axis = axis * math.copysign(1, angle)

    def _unwind_cone(self, axis: Floats, goal: Revolution, is_limb: bool) -> None:
        """Add the roll that undoes the winding of a revolution about this axis."""
        cosine = float(axis @ self.last[:, 1])
        if _MIN_CONE_COSINE < abs(cosine) < _MAX_CONE_COSINE:
            turns = goal.angle / (2 * np.pi) - _HALF_TURN_MARGIN * np.sign(goal.angle)
            winding = 2 * np.pi * round(turns) if is_limb else goal.angle
            self.roll.move_to(self.roll.last - np.sign(cosine) * winding, goal.span)

    def _axis_toward(self, target: Floats) -> Floats:
        """Return the axis of a swing that sets off toward the target direction."""
        direction = self.direction
        normal = cross(direction, target)
        if length(normal) > _MIN_PLANE_SINE:
            return unit(normal)
        # A limb that points there already goes on in the plane that it came by.
        return unit(self._last_axis - (self._last_axis @ direction) * direction)

    def _partial_swings(self, times: Floats, progress: Progress) -> Floats:
        """Return (P, 3, 3): the rotation that each movement under way has made so far."""
        orientations, all_swings, timing = self._baked
        swings = all_swings[progress.movements]
        rotations = from_rotation_vector(swings * progress.shares[:, None])
        if progress.start_terms.any() or progress.end_terms.any():
            leaving = from_rotation_vector(progress.start_terms)
            arriving = from_rotation_vector(progress.end_terms)
            rotations = arriving @ rotations @ leaving

        # The Space Effort is negative for an indirect movement, which weaves out of its plane.
        space = timing.efforts[progress.movements, SPACE].clip(max=0)
        if space.any():
            wave = np.sin(2 * np.pi * progress.shares) * np.sin(np.pi * progress.shares)
            weave = wave * length(swings).clip(max=_MAX_WEAVE_ANGLE)
            start_directions = orientations[progress.movements] @ self.along
            weave_axes = unit(cross(swings, start_directions))
            rotations = rotations @ about(weave_axes, _WEAVE_SHARE * space * weave)

        # A space hold undoes whatever its parent has turned since the hold began.
        is_hold = ~swings.any(axis=1)
        if is_hold.any():
            parent = self.frames.parent
            holds, hold_of_pair = np.unique(progress.movements[is_hold], return_inverse=True)
            parent_before = np.array([parent.at_key(time) for time in timing.starts[holds]])
            parent_during = parent.at(times)[progress.rows[is_hold]]
            rotations[is_hold] = transposed(parent_during) @ parent_before[hold_of_pair]
        return rotations


Curve: TypeAlias = ValueCurve | RotationCurve


def _via_for_reversal(start: Floats, target: Floats, ahead: Floats) -> Floats | None:
    """Return a direction to pass through if the two are nearly opposite, and otherwise None."""
    opposition = (1 - start @ target) / 2
    if opposition > _REVERSAL_OPPOSITION:
        side = next(side for side in (ahead, -Y, Z) if abs(start @ side) < _PARALLEL)
        perpendicular = side - (start @ side) * start
        bias = _REVERSAL_BIAS * opposition**_REVERSAL_FALLOFF
        return unit(start + target + bias * perpendicular)
    return None
