"""Warnings about signs that cannot be danced as they are written."""

from bisect import bisect_left

import numpy as np

from ....geometry.arrays import Flags, Floats, dot
from ....motion.poses.two_bone_ik import Angles, Limb
from ...text.words import Reporter
from ..model import LIMBS, Frame, LimbSigns

_NOTICEABLE = np.cos(np.radians(5))


def distortion(limb: Limb, angles: Angles, links: tuple[Floats, Floats]) -> Flags:
    """Where the limb's range keeps its links from these directions."""
    found = [-frame[:, :, 1] for frame in limb.frames(angles)]
    distorted: Flags = dot(np.array(found), np.array(links)).min(axis=0) < _NOTICEABLE
    return distorted


class Troubles:
    """Each is told once, with the line and the bar of the sign."""

    def __init__(self, frames: list[Frame], times: list[float], reporter: Reporter) -> None:
        self.frames, self.times, self.reporter = frames, times, reporter

    def out_of_reach(self, signs: list[LimbSigns], ends: Flags, joints: Flags) -> None:
        self._tell(signs, joints, "the {joint} cannot reach its sign, which is pulled in")
        self._tell(signs, ends, "the {end} cannot reach its sign, which is pulled in")

    def past_limits(self, signs: list[LimbSigns], rows: Flags) -> None:
        self._tell(signs, rows, "the {joint} cannot bend that way, and goes as near as it can")

    def nothing_to_touch(self, signs: list[LimbSigns], rows: Flags) -> None:
        self._tell(signs, rows, "the {end} has nothing to touch there, and takes the nearest place")

    def in_dancing(self, line: int, frame: float, message: str) -> None:
        """Of what the engine could not do by that frame of film."""
        row = min(bisect_left(self.times, frame - 0.05), len(self.times) - 1)
        self._warn(row, line, message, line)

    def _tell(self, signs: list[LimbSigns], rows: Flags, message: str) -> None:
        for row in np.flatnonzero(rows[: len(self.frames)]).tolist():
            frame, sign = self.frames[row], signs[row]
            limb = next(limb for limb, each in frame.position.limbs.items() if each is sign)
            end, joint = (("left ", "right ")[part[0] == "r"] + part[1:] for part in LIMBS[limb])
            self._warn(row, sign.line, message.format(end=end, joint=joint), (sign.line, limb))

    def _warn(self, row: int, line: int, message: str, once_for: object) -> None:
        frame = self.frames[row]
        place = f"bar {frame.bar}, beat {frame.count}" if frame.beat else "the starting position"
        self.reporter.warn(line or frame.line, f"{place}: {message}", once_for, self.times[row])
