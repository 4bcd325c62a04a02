"""What a notator sees of one dancer, as arrays with a row for each moment that is looked at."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...body.rest import rest_of
from ...geometry.arrays import Floats, degrees_between, unit
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Limb
from ...problems import NudesError


def humanoids(motion: Motion) -> list[tuple[Dancer, Posture]]:
    found = []
    for group in motion.dancers or motion.figure.groups:
        own = motion.only(group)
        if not (rest := rest_of(own.figure, own.orientations[:1])).roles.missing:
            posture = Posture(rest, own.centres[:, rest.root], own.orientations)
            found.append((Dancer.of(rest), posture))
    if not found:
        message = "only a figure with a human's parts can be written as a score, or compared"
        raise NudesError(message, motion.source)
    return found


def seconds_of(motion: Motion) -> Floats:
    """Returns the time of each sample, from 0 at the first."""
    seconds: Floats = (motion.frames - motion.frames[0]) / (motion.rate or FRAMES_PER_SECOND)
    return seconds


@dataclass(frozen=True, eq=False)
class Observed:
    """Places are in the room, in millimetres, and `seconds` rise."""

    dancer: Dancer
    posture: Posture
    seconds: Floats

    @classmethod
    def all_in(cls, motion: Motion) -> list["Observed"]:
        return [cls(*each, seconds_of(motion)) for each in humanoids(motion)]

    def at(self, seconds: Floats) -> "Observed":
        """Returns the same dancer, looked at at other moments."""
        return Observed(self.dancer, self.posture.at(self.seconds, seconds), seconds)

    def __len__(self) -> int:
        return len(self.seconds)

    @cached_property
    def poses(self) -> Poses:
        return self.posture.poses(self.dancer.segments)

    def turns(self, role: str) -> Floats:
        """Returns the orientations of the part that has a humanoid role."""
        return self.poses.turns[self.dancer.part(role)]

    def joints(self, role: str) -> Floats:
        return self.poses.joints[self.dancer.part(role)]

    def links(self, limb: Limb) -> Floats:
        """Returns the directions of a limb's two links, (rows, 2, 3)."""
        return unit(np.stack(self.posture.links(limb), axis=1))

    def bends(self, limb: Limb) -> Floats:
        """Returns the radians by which an elbow or a knee is flexed."""
        links = self.links(limb)
        return np.radians(degrees_between(links[:, 0], links[:, 1]))

    @cached_property
    def limb_links(self) -> Floats:
        """The directions of the eight links of the arms and then the legs, (rows, 8, 3)."""
        limbs = self.dancer.arms + self.dancer.legs
        return np.concatenate([self.links(limb) for limb in limbs], axis=1)

    @cached_property
    def places(self) -> NDArray[np.complex128]:
        """Those of the pelvis over the floor: forward, and right."""
        places: NDArray[np.complex128] = self.posture.origins @ (1j, 0, 1)
        return places

    @cached_property
    def headings(self) -> Floats:
        """The radians to the right of the audience that the pelvis faces. They are not wrapped."""
        across = self.turns("pelvis")[:, :, 0]
        return np.unwrap(np.arctan2(-across[:, 2], across[:, 0]))

    def foot_frames(self, foot: int) -> Floats:
        """Returns a foot's orientations, in which the identity is on pointe and faces the front."""
        own = self.dancer.feet[foot]
        frames: Floats = self.poses.turns[own.part] @ own.declared.T
        return frames
