"""The moving frames of reference in which directions are written, and in which joints turn."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from ....choreography.goals import BODY_AXES, ROOM
from ....geometry.arrays import Floats
from .timing import row_at

# It takes N rising times to (N, 3, 3) rotation matrices.
Rotations: TypeAlias = Callable[[Floats], Floats]

IDENTITY = np.eye(3)


class MovingFrame:
    """Axes that turn in the room over time, such as the chest's."""

    def __init__(self, orientations: Rotations, key_times: Floats) -> None:
        """`key_times` are the rising times at which the dancer's goals begin and end."""
        self.at = orientations
        self.key_times = key_times

    def at_key(self, time: float) -> Floats:
        """Return its (3, 3) orientation in the room at one of the key times."""
        orientation: Floats = self._at_keys[row_at(self.key_times, time)]
        return orientation

    def child(self, local: Rotations) -> "MovingFrame":
        """Return the frame of a part that has these rotations relative to this frame."""
        return MovingFrame(lambda times: self.at(times) @ local(times), self.key_times)

    @cached_property
    def _at_keys(self) -> Floats:
        # One evaluation at all of the key times is far quicker than one for each goal.
        return self.at(self.key_times)


class ReferenceFrames(NamedTuple):
    """The frames that a joint needs in order to make sense of its goals."""

    parent: MovingFrame  # The joint turns relative to this.
    front: MovingFrame  # It is upright and faces the dancer's front: Laban's standard cross.
    body: MovingFrame  # It is the body cross: the chest's for an arm, and the pelvis's for a leg.

    def child(self, local: Rotations) -> "ReferenceFrames":
        """Return the frames for the next joint out, whose parent has these local rotations."""
        return self._replace(parent=self.parent.child(local))

    def to_parent(self, axes: str, time: float) -> Floats:
        """Return the matrix that takes a vector in a goal's `axes` into the parent's frame."""
        if axes == ROOM:
            return self.parent.at_key(time).T
        written_in = self.body if axes == BODY_AXES else self.front
        if written_in is self.parent:
            return IDENTITY
        return self.parent.at_key(time).T @ written_in.at_key(time)
