"""What is unlike in the answering moments of two dancers, in a teacher's words."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, dot, unit
from ...geometry.rotations import Y, about
from ...motion.filters import smoothed
from ..capture.observation import Observed

_SIDES = ("left", "right")
_SWAY = 0.5  # Seconds. A sway of the hips that is quicker than this is no change of front.
# The least differences that are told, in degrees.
_LIMB, _JOINT, _TRUNK, _HEAD, _TURNOUT, _FRONT = 15.0, 20.0, 12.0, 20.0, 15.0, 25.0
_HEIGHT = 0.07  # And in leg lengths.


class Measure(NamedTuple):
    """One thing that may differ.

    Attributes:
        topic: Only the worst measure of each topic is told.
        values: By moment.
        least: The least difference that is worth telling.
        more, less: What is said if the second dancer's is greater, or smaller. `{}` is by how much.
    """

    topic: str
    values: Floats
    least: float
    more: str
    less: str


class Figure:
    """One dancer's shapes against their own front, so that neither place nor size matters."""

    def __init__(self, seen: Observed) -> None:
        self.seen = seen
        self.headings = smoothed(seen.seconds, seen.headings, _SWAY)
        self._fronts = about(Y, self.headings)
        spine = unit(seen.joints("neck") - seen.posture.origins)
        self._spine = self._against_front(spine)
        self.links = seen.limb_links @ self._fronts
        self.heights = (
            seen.posture.origins[:, 1] / seen.dancer.standing.joints[seen.dancer.trunk[0]][0, 1]
        )

    def _against_front(self, vectors: Floats) -> Floats:
        turned: Floats = (vectors[:, None] @ self._fronts)[:, 0]
        return turned

    @property
    def pose(self) -> Floats:
        """The vectors that two dances are aligned by, (moments, vectors, 3)."""
        turning = np.gradient(self.headings, self.seen.seconds) if len(self.seen) > 1 else [0.0]
        others = np.column_stack(
            [self.heights, np.tanh(np.multiply(turning, 0.2)), 0 * self.heights]
        )
        return np.concatenate([self.links, self._spine[:, None], others[:, None]], axis=1)

    def measures(self, start: int) -> Iterator[Measure]:
        """The front counts from the one in row `start`."""
        seen = self.seen
        for number, limb in enumerate(seen.dancer.arms + seen.dancer.legs):
            side = _SIDES[number % 2]
            name, joint = (("arm", "elbow"), ("leg", "knee"))[number // 2]
            lines = unit(limb.lengths @ self.links[:, 2 * number : 2 * number + 2])
            yield from _pointing(f"the {side} {name}", lines, limb.side)
            topic = f"the {side} {joint}"
            bends = np.degrees(seen.bends(limb))
            yield Measure(
                topic, bends, _JOINT, f"{topic} is {{}} more bent", f"{topic} is {{}} straighter"
            )
        right, _, forward = np.degrees(np.arcsin(self._spine.clip(-1, 1))).T
        lean = "the trunk leans {} farther"
        yield Measure("trunk", forward, _TRUNK, f"{lean} forward", f"{lean} back")
        yield Measure("trunk", right, _TRUNK, f"{lean} to the right", f"{lean} to the left")
        look = (seen.turns("head")[:, None, :, 2] @ seen.turns("chest"))[:, 0]
        right, up, _ = np.degrees(np.arcsin(look.clip(-1, 1))).T
        turn = "the head is turned {} farther"
        yield Measure("head", right, _HEAD, f"{turn} to the right", f"{turn} to the left")
        yield Measure("head", up, _HEAD, "the head looks {} higher", "the head looks {} lower")
        left, right = (seen.foot_frames(foot)[:, :, 0] for foot in (0, 1))
        turnout = np.degrees(np.arctan2(dot(np.cross(left, right), Y), dot(left, right))) / 2
        turnout = (turnout + 45) % 180 - 45
        out = "each foot is turned out {}"
        yield Measure("turnout", turnout, _TURNOUT, f"{out} more", f"{out} less")
        fronts = np.degrees(self.headings - self.headings[start])
        face = "the dancer has turned {} farther"
        yield Measure(FRONT, fronts, _FRONT, f"{face} to the right", f"{face} to the left")
        yield Measure(
            HEIGHT, self.heights, _HEIGHT, "the hips are {} higher", "the hips are {} lower"
        )


FRONT, HEIGHT = "front", "height"


def _pointing(topic: str, lines: Floats, side: int) -> Iterator[Measure]:
    right, _, forward = np.degrees(np.arcsin(lines.clip(-1, 1))).T
    # A limb that is nearly plumb has no height to speak of, and is only forward or aside.
    height = np.degrees(np.arcsin(lines[:, 1].clip(-math.cos(0.3), 1)))
    yield Measure(topic, 1.001 * height, _LIMB, f"{topic} is {{}} higher", f"{topic} is {{}} lower")
    farther = f"{topic} is {{}} farther"
    yield Measure(topic, forward, _LIMB, f"{farther} forward", f"{farther} back")
    yield Measure(topic, side * right, _LIMB, f"{farther} out", f"{farther} in")
