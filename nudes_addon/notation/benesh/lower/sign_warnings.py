"""Warnings about signs that cannot be danced as they are written."""

from bisect import bisect_left

import numpy as np

from ....geometry.arrays import Flags, Floats, dot
from ....motion.poses.two_bone_ik import Angles, Limb
from ...text.words import Reporter
from ..model import LIMBS, Frame, LimbSigns

_NOTICEABLE_COSINE = np.cos(np.radians(5))  # A link that is farther off its sign gets a warning.
_TIME_TOLERANCE = 0.05  # Film frames. A time this soon after a stave's frame belongs to that frame.


def misses_links(limb: Limb, angles: Angles, wanted: tuple[Floats, Floats]) -> Flags:
    """Flags the poses in which either link is noticeably off its `wanted` unit direction."""
    directions = [-frame[:, :, 1] for frame in limb.frames(angles)]
    cosines = dot(np.array(directions), np.array(wanted))
    misses: Flags = cosines.min(axis=0) < _NOTICEABLE_COSINE
    return misses


class SignWarnings:
    """Reports one stave's warnings, each with its sign's line, bar and beat.

    A limb gets at most one warning on a line, however many frames its sign is carried over. In
    each method, `signs` are one limb's, and the flags mark the frames that are at fault.
    """

    def __init__(self, frames: list[Frame], times: list[float], reporter: Reporter) -> None:
        """`times` are the film frames on which the stave's frames fall."""
        self.frames = frames
        self.times = times
        self.reporter = reporter

    def out_of_reach(self, signs: list[LimbSigns], ends: Flags, joints: Flags) -> None:
        """Warns of hands or feet (`ends`), and elbows or knees (`joints`), written too far out."""
        self._warn_where(signs, joints, "the {joint} cannot reach its sign, which is pulled in")
        self._warn_where(signs, ends, "the {end} cannot reach its sign, which is pulled in")

    def past_limits(self, signs: list[LimbSigns], is_faulty: Flags) -> None:
        message = "the {joint} cannot bend that way, and goes as near as it can"
        self._warn_where(signs, is_faulty, message)

    def nothing_to_touch(self, signs: list[LimbSigns], is_faulty: Flags) -> None:
        message = "the {end} has nothing to touch there, and takes the nearest place"
        self._warn_where(signs, is_faulty, message)

    def from_engine(self, line: int, film_frame: float, message: str) -> None:
        """Warns of something that the engine could not do by this film frame."""
        key = bisect_left(self.times, film_frame - _TIME_TOLERANCE)
        key = min(key, len(self.times) - 1)
        self._warn(key, line, message, once_for=line)

    def _warn_where(self, signs: list[LimbSigns], is_faulty: Flags, template: str) -> None:
        for key in np.flatnonzero(is_faulty[: len(self.frames)]).tolist():
            sign = signs[key]
            limbs = self.frames[key].position.limbs
            limb = next(name for name in limbs if limbs[name] is sign)
            end, joint = LIMBS[limb]
            message = template.format(end=_in_words(end), joint=_in_words(joint))
            self._warn(key, sign.line, message, once_for=(sign.line, limb))

    def _warn(self, key: int, line: int, message: str, once_for: object) -> None:
        frame = self.frames[key]
        when = f"bar {frame.bar}, beat {frame.count}" if frame.beat else "the starting position"
        self.reporter.warn(line or frame.line, f"{when}: {message}", once_for, self.times[key])


def _in_words(name: str) -> str:
    """Spells out a name such as "rknee" as "right knee"."""
    side = "right" if name.startswith("r") else "left"
    return f"{side} {name[1:]}"
