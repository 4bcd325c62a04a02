"""The trunk of one dancer over time: where the pelvis and the chest face, within their ranges."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from ....body.limits import joint_angles, turns_of
from ....choreography.model import Choreography
from ....geometry.arrays import Floats, transposed
from ....geometry.rotations import Y, about
from ....motion.poses.dancer import Dancer
from ..agenda import Agenda, Trouble, arrival_time, shortfall
from ..curves.facing import Front
from ..curves.frames import MovingFrame, ReferenceFrames
from ..curves.rotation_curve import Curve
from .joints import TrunkJoint
from .ranges import SPINE_RANGE, clamped, head_angles, hip_freedom, pelvis_range, spine_excess
from .shifts import TrunkShifts


class FloorWork(Protocol):
    """What the trunk needs of a FloorPlan."""

    def carried(self, times: Floats, written: Floats, front: Front, is_chest: bool) -> Floats: ...

    def sign_axes(self, times: Floats, front: Front) -> Floats: ...


class TrunkFrames(NamedTuple):
    """Orientations in the room, each (N, 3, 3). They leave out shifts, Shape and accompaniment."""

    front: Floats  # It is upright, and has the yaw of the dancer's facing.
    pelvis: Floats
    chest: Floats


class Trunk:
    """The curves of the trunk. It takes its goals when it is made, and can be read at any times.

    Attributes:
        hips: The pelvis relative to the dancer's front, as it is written.
        back: The chest relative to that pelvis, as it is written.
        head: The head relative to the chest that `at` gives, as it is written.
        shifts: The shifts of the parts, and the Shape.
        front_frame: The upright frame that has the dancer's facing.
        sign_frame: The same, but that it goes with the hips in a pose on the floor.
        pelvis_frame: The frame of the pelvis that `at` gives.
        carried_pelvis: The same, but as floor work carries it.
        chest_frames: The frames of reference for the head and the arms, on the floor too.
        troubles: A warning for each goal that the trunk cannot reach.
    """

    def __init__(
        self, dancer: Dancer, dance: Choreography, agenda: Agenda, front: Front, floor: FloorWork
    ) -> None:
        self.dancer = dancer
        self.front = front
        self.shifts = TrunkShifts(dance, agenda, dancer.leg_length)
        self._hip_freedoms = [hip_freedom(dance, agenda, side) for side in (-1, 1)]
        is_plain = dance.style.is_plain

        # Each joint reads its goals against its parent, so they are made from the pelvis up.
        upright = MovingFrame(lambda times: about(Y, front.at(times)), agenda.key_times)
        self.front_frame = upright
        hips_frames = ReferenceFrames(parent=upright, front=upright, body=upright)
        self.hips = TrunkJoint("pelvis", hips_frames, agenda, is_plain)

        written_pelvis = upright.child(self.hips.at)
        back_frames = ReferenceFrames(parent=written_pelvis, front=upright, body=written_pelvis)
        self.back = TrunkJoint("chest", back_frames, agenda, is_plain)

        self.pelvis_frame = MovingFrame(lambda times: self.at(times).pelvis, agenda.key_times)

        def carried(is_chest: bool) -> MovingFrame:
            def orientations(times: Floats) -> Floats:
                _, pelvis, chest = self.at(times)
                return floor.carried(times, chest if is_chest else pelvis, front, is_chest)

            return MovingFrame(orientations, agenda.key_times)

        self.carried_pelvis = carried(is_chest=False)
        chest = carried(is_chest=True)
        self.sign_frame = MovingFrame(lambda times: floor.sign_axes(times, front), agenda.key_times)
        self.chest_frames = ReferenceFrames(parent=chest, front=self.sign_frame, body=chest)
        self.head = TrunkJoint("head", self.chest_frames, agenda, is_plain)

        self.troubles = self.hips.troubles + self.back.troubles + self.head.troubles
        self.troubles += self._missed_aims()

    @property
    def curves(self) -> list[Curve]:
        """All of its curves, which `changes` compares to find what an edit has touched."""
        joints = [*self.hips.curves, *self.back.curves, *self.head.curves]
        return [*joints, *self.shifts.curves, *self._hip_freedoms]

    def at(self, times: Floats) -> TrunkFrames:
        """Return the pelvis and the chest, as near to what is written as their ranges allow.

        The hips do what the spine cannot. The spine then does what the hips cannot.
        """
        front = self.front_frame.at(times)
        written_hips = self.hips.at(times)
        written_back = self.back.at(times)

        excess = spine_excess(joint_angles(written_back))
        hips = written_hips @ turns_of(excess) if excess.any() else written_hips
        hips = clamped(hips, pelvis_range([each.at(times) for each in self._hip_freedoms]))
        back = clamped(transposed(hips) @ written_hips @ written_back, SPINE_RANGE)

        pelvis = front @ hips
        return TrunkFrames(front, pelvis, chest=pelvis @ back)

    def _missed_aims(self) -> list[Trouble]:
        """Return a warning for each written direction that lies outside the trunk's ranges."""
        aims = self.hips.aims + self.back.aims + self.head.aims
        if not aims:
            return []
        times, rows = np.unique([arrival_time(aim.goal) for aim in aims], return_inverse=True)
        frames = self.at(times)
        looking, _ = head_angles(joint_angles(self.head.at(times)))
        head = self.chest_frames.parent.at(times) @ turns_of(looking)
        frames_by_part = {"pelvis": frames.pelvis, "head": head, "face": head}

        troubles = []
        for aim, row in zip(aims, rows, strict=True):
            reached = frames_by_part.get(aim.goal.part.name, frames.chest)[row, :, 1]
            miss = math.acos(np.clip(reached @ aim.direction, -1, 1))
            troubles += shortfall(aim.goal, "tilt", miss)
        return troubles
