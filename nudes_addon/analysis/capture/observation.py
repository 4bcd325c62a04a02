"""What a notator sees in a movement, on the quarters of a beat: the ticks."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...body.rest import rest_of
from ...geometry.arrays import Flags, Floats, Indices, dot, length, unit
from ...geometry.rotations import Y, about
from ...motion.filters import smoothed, upper_envelope
from ...motion.motion import Motion
from ...motion.poses.balance import LEVEL
from ...motion.poses.blend import facings
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from ...problems import NudesError

TICKS = 4  # in a beat
# In lengths of the leg.
_DOWN, _STILL = 0.04, 0.75  # a foot's height; and its speed, a second
_STEP, _LIFT = 0.15, 0.05  # a foot that does neither has only shifted
_HOVERING = 0.06
_HIGHEST_PLANTED = 0.15
_CROUCHING = 0.2  # the least that a hip is above the ankle that bears it
_BRIEF = 0.09  # seconds


class Stance(NamedTuple):
    """A foot bears weight."""

    side: int  # 0 is the left
    first: float
    last: float
    place: complex  # of its ball as it lands: forward, and right


def humanoids(motion: Motion) -> list[tuple[Dancer, Posture]]:
    found = []
    for group in motion.dancers or motion.figure.groups:
        own = motion.only(group)
        if not (rest := rest_of(own.figure, own.orientations[:1])).roles.missing:
            found.append(
                (Dancer.of(rest), Posture(rest, own.centres[:, rest.root], own.orientations))
            )
    if not found:
        raise NudesError(
            "only a figure with a human's parts can be written as a score", motion.source
        )
    return found


def stays_in(dancer: Dancer, posture: Posture, seconds: Floats) -> list[Stance]:
    """In the order in which they begin. A foot is down while it is low and some of it is still."""
    poses, leg, stays = posture.poses(dancer.segments), dancer.leg_length, list[Stance]()
    lowest = poses.lowest(dancer.feet[0].parts + dancer.feet[1].parts)
    floor = lowest.min()
    for side, foot in enumerate(dancer.feet):
        tip = foot.tip(poses)
        ankle = poses.joints[foot.part]
        heights = poses.lowest(foot.parts) - floor
        ball = (0.7 * tip + 0.3 * ankle) @ (1j, 0, 1)
        speeds = [_speeds(seconds, each * LEVEL) for each in (tip, 0.7 * tip + 0.3 * ankle, ankle)]
        slowest = np.min(speeds, axis=0) / leg
        down = (heights < _DOWN * leg) & (slowest < _STILL)
        # On a figure of other proportions, a recorded foot may hover or skid a little.
        down |= (heights < _HOVERING * leg) & (smoothed(seconds, slowest, 0.4) < _STILL / 4)
        down |= heights < np.minimum(lowest - floor + 1e-6, _DOWN * leg)
        runs: list[list[int]] = []
        for first, end in (
            np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2).tolist()
        ):
            if (
                runs
                and abs(ball[first] - ball[runs[-1][1]]) < _STEP * leg
                and heights[runs[-1][1] : first].max() < _LIFT * leg
            ):
                runs[-1][1] = end - 1
            elif seconds[end - 1] - seconds[first] > _BRIEF or first == 0 or end == len(down):
                runs.append([first, end - 1])
        stays += [
            Stance(side, seconds[a], seconds[b], complex(ball[min(a + 2, b)])) for a, b in runs
        ]
    return sorted(stays, key=lambda stay: stay.first)


def plant(dancer: Dancer, posture: Posture, seconds: Floats) -> None:
    """In place: each foot that bears weight comes right down to the floor.

    The floor is at nought. Feet that are held above it, as by someone who lies, are left there.
    """
    poses = posture.poses(dancer.segments)
    bearing = _bearing(dancer, posture, seconds)
    # The whole body comes down first, as that changes no joint. The legs make up what is left.
    posture.origins[:, 1] -= poses.lowest(poses.turns).clip(0) * bearing.max(axis=0)
    poses = posture.poses(dancer.segments)
    drops = bearing * [poses.lowest(foot.parts).clip(0) for foot in dancer.feet]
    ankles = [
        poses.joints[leg.parts[2]] - np.outer(drop, Y)
        for leg, drop in zip(dancer.legs, drops, strict=True)
    ]
    shortfalls = [
        length(a - poses.joints[leg.parts[0]]) - leg.lengths.sum()
        for a, leg in zip(ankles, dancer.legs, strict=True)
    ]
    posture.origins[:, 1] -= upper_envelope(seconds, np.max(shortfalls, axis=0), 0.3)
    for leg, ankle in zip(dancer.legs, ankles, strict=True):
        posture.move_end(leg, ankle)


def _bearing(dancer: Dancer, posture: Posture, seconds: Floats) -> Floats:
    """By foot and sample: 1 where it bears weight, easing to 0 where it does not."""
    poses, down = posture.poses(dancer.segments), np.zeros((2, len(seconds)))
    for side, first, last, _ in stays_in(dancer, posture, seconds):
        down[side, slice(*np.searchsorted(seconds, (first, last + 1e-9)))] = 1
    for side, (foot, leg) in enumerate(zip(dancer.feet, dancer.legs, strict=True)):
        hip, _, ankle = (poses.joints[part][:, 1] for part in leg.parts)
        down[side] *= poses.lowest(foot.parts) < _HIGHEST_PLANTED * dancer.leg_length
        down[side] *= hip - ankle > _CROUCHING * dancer.leg_length
    return smoothed(seconds, down.T, 0.15).T


def _speeds(seconds: Floats, places: Floats) -> Floats:
    if len(seconds) < 2:
        return 0 * seconds
    return length(np.gradient(smoothed(seconds, places, 0.1), seconds, axis=0))


def _nearest(marks: Floats, second: float) -> int:
    return round(float(np.interp(second, marks, np.arange(len(marks)))))


@dataclass(frozen=True, eq=False)
class Observed:
    """One dancer. All is by tick, and its stays are in whole ticks."""

    dancer: Dancer
    posture: Posture
    stays: list[Stance]
    seconds: Floats
    heading: Floats  # with no sway

    @classmethod
    def of(cls, dancer: Dancer, posture: Posture, seconds: Floats, marks: Floats) -> "Observed":
        """`seconds` are those of the posture's samples, and `marks` those of the ticks."""
        stays, lasts = list[Stance](), [-1, -1]
        for each in stays_in(dancer, posture, seconds):
            # Each step needs a tick of its own to be lifted in.
            first = max(_nearest(marks, each.first), lasts[each.side] + 1)
            last = lasts[each.side] = max(_nearest(marks, each.last), first)
            stays += [each._replace(first=first, last=min(last, len(marks) - 1))] * (
                first < len(marks)
            )
        heading = np.interp(marks, seconds, smoothed(seconds, np.unwrap(facings(posture)), 0.5))
        return cls(dancer, posture.at(seconds, marks), stays, marks, heading)

    def __len__(self) -> int:
        return len(self.heading)

    def tick(self, number: int) -> float:
        """How many seconds that one lasts. The last is as long as the one before it."""
        number = min(number, len(self) - 2)
        return float(self.seconds[number + 1] - self.seconds[number])

    @cached_property
    def poses(self) -> Poses:
        return self.posture.poses(self.dancer.segments)

    @cached_property
    def down(self) -> Flags:
        """By foot."""
        down = np.zeros((2, len(self)), dtype=bool)
        for side, first, last, _ in self.stays:
            down[side, int(first) : int(last) + 1] = True
        return down

    @cached_property
    def eighths(self) -> Indices:
        """The front. It changes when the body is well on its way to the next.

        Over two planted feet, a turn is a twist until it is too great for one.
        """
        fronts = [round(self.heading[0] / (np.pi / 4))]
        slacks = np.where(self.down.all(axis=0), 2.2, 0.65)
        for each, slack in zip((self.heading[1:] / (np.pi / 4)).tolist(), slacks[1:], strict=True):
            fronts.append(round(each) if abs(each - fronts[-1]) > slack else fronts[-1])
        return np.array(fronts)

    @cached_property
    def fronts(self) -> Floats:
        return about(Y, self.eighths * np.pi / 4)

    @cached_property
    def places(self) -> Any:
        """Of the pelvis, as complex numbers."""
        return self.posture.origins @ (1j, 0, 1)

    @property
    def is_under_way(self) -> bool:
        """Whether it opens in mid-stride."""
        return bool(
            abs(self.places[1] - self.places[0]) > _STILL * self.dancer.leg_length * self.tick(0)
        )

    def links(self, parts: tuple[int, int, int]) -> Floats:
        """By tick, the directions of a limb's two links, against the front."""
        joints = np.stack([self.poses.joints[part] for part in parts], axis=1)
        return unit(np.diff(joints, axis=1) @ self.fronts)

    @cached_property
    def bends(self) -> Floats:
        """By knee."""
        links = np.array([self.links(leg.parts) for leg in self.dancer.legs])
        bends: Floats = np.arccos(dot(links[:, :, 0], links[:, :, 1]).clip(-1, 1))
        return bends

    @cached_property
    def rises(self) -> Floats:
        """By foot, how far it is tipped onto its toes."""
        toward_ankles = [
            (self.poses.turns[f.part] @ f.declared.T)[:, 1, 1] for f in self.dancer.feet
        ]
        rises: Floats = np.arcsin(np.clip(toward_ankles, -1, 1))
        return rises


def turning_points(values: Floats, tolerance: float, kept: list[int]) -> list[int]:
    """The ticks, with those `kept`, between which straight lines are within the tolerance."""
    found, spans = set(kept), list(pairwise(kept))
    while spans:
        first, last = spans.pop()
        share = np.linspace(0, 1, last - first + 1)[:, None, None]
        line = values[first] + share * (values[last] - values[first])
        misses = length(values[first : last + 1] - line).max(axis=1)
        if misses.max() > tolerance:
            found.add(worst := first + int(misses.argmax()))
            spans += [(first, worst), (worst, last)]
    return sorted(found)
