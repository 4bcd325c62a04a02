"""Timed supports, and what they ask of each part at each sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, unit
from ..balance import heading
from ..flow import ease
from ..smoothing import blurred

GRAVITY = 9810.0  # units a second squared
FEET, KNEES, HANDS, HIPS = ("lfoot", "rfoot"), ("lknee", "rknee"), ("lhand", "rhand"), "hips"
_SAME_TIME = 0.002
_BRISK = 1.3  # radians a second

Ground: TypeAlias = Callable[[Floats], Floats]  # the heights under some points


class Support(NamedTuple):
    """A part bears weight for a time.

    One that begins as the same part's last one ends goes on from it with no lifting: over its own
    time it changes level, turns, or slides to its place.
    """

    part: str
    start: float
    end: float = np.inf
    place: Sequence[float] | None = None  # on the ground; a foot's is its tip. None: where it is
    yaw: float | None = None
    rise: float = 0.0  # as in `Foot`
    bend: float = 0.0  # of the knee over a foot; or how far a kneeling thigh leans back
    turn: float = 0.0  # to the right, on the ball of the foot
    normal: Sequence[float] = (0.0, 1.0, 0.0)  # of the ground
    strike: float | None = None  # the foot's pitch as it lands; under 0 is heel first
    push: float | None = None  # and as it leaves. None: what suits the step
    lift: float = 0.0  # how much more the knee bends on its way here than it must


class Swivel(NamedTuple):
    """What turns a foot while it is down, by sample, besides its supports."""

    pivot: Floats  # it turns on its ball by as much as this changes
    turnout: Floats  # and by this too: out on its heel, or in on its ball
    side: int


@dataclass(frozen=True, eq=False)
class Stay:
    """One part's supports. Off the ground, a sample has the values of the nearest stance.

    A stance is a run of supports with no lifting between them.
    """

    times: Floats
    firsts: list[Support]  # by stance
    lasts: list[Support]
    starts: Floats  # minus infinity for one that is there from the first sample
    ends: Floats
    stance: Indices  # by sample, like all that follow
    places: Floats
    yaws: Floats
    rises: Floats
    bends: Floats
    normals: Floats
    turning: Floats  # from 0 to 1 and back, in each pivot
    sliding: Floats  # likewise

    @property
    def since(self) -> Floats:
        result: Floats = self.times - self.starts[self.stance]
        return result

    @property
    def until(self) -> Floats:
        result: Floats = self.ends[self.stance] - self.times
        return result

    @property
    def down(self) -> Flags:
        return (self.since >= 0) & (self.until >= 0)

    def load(self, shift: float) -> Floats:
        """From 0 to 1: it takes the weight, and gives it up, in this time."""
        result: Floats = (ease(np.minimum(self.since, self.until) / shift) + 1e-6) * self.down
        return result

    def nearness(self, lead: float) -> Floats:
        """1 while it is down, and less and less for this time before and after."""
        return ease(1 + np.minimum(self.since, self.until) / lead)


def on_samples(
    supports: Sequence[Support], times: Floats, near: float = _SAME_TIME
) -> tuple[list[Support], Floats]:
    """The times with a sample for each start and end, and the supports in order and on those.

    One that is this `near` a sample is moved to it.
    """
    events = np.array([(each.start, each.end) for each in supports]).clip(times[0], times[-1])

    def nearest(samples: Floats) -> Floats:
        found: Floats = samples[np.interp(events, samples, range(len(samples))).round().astype(int)]
        return found

    new = np.unique(events[np.abs(events - nearest(times)) > near])
    times = np.union1d(times, new[np.diff(new, prepend=-np.inf) > _SAME_TIME])
    timed = zip(supports, nearest(times).tolist(), strict=True)
    moved = (each._replace(start=start, end=end) for each, (start, end) in timed)
    return sorted(moved, key=lambda each: (each.start, each.end)), times


def stay_of(
    supports: list[Support], times: Floats, facing: Floats, pivot: Callable[[Floats], Floats]
) -> Stay:
    """Of one part's supports, in order. `pivot` gives, by rise, how far back of its place it turns.

    A pivot keeps pace with the `facing`, if that turns too.
    """
    starts, ends, rises = np.array([(each.start, each.end, each.rise) for each in supports]).T
    goes_on = np.append(False, starts[1:] <= ends[:-1])
    arms = pivot(np.maximum(rises, np.where(goes_on, np.roll(rises, 1), 0)))
    before, after = _states(supports, goes_on, arms)
    number = np.searchsorted((starts[1:] + ends[:-1]) / 2, times)
    share = ease((times - starts[number]) / (ends - starts + 1e-9)[number])
    first, last = (np.interp(each, times, facing)[number] for each in (starts, ends))
    with_facing = (np.abs(last - first) > 0.05) & (share > 0) & (share < 1)
    turned = np.where(with_facing, (facing - first) / (last - first + 1e-12), share).clip(0, 1)
    change = (after - before)[number]
    values = before[number] + share[:, None] * change
    yaws = before[number, 3] + turned * change[:, 3]
    opens, closes = ~goes_on, np.append(~goes_on[1:], True)
    swell = np.sin(np.pi * share)
    return Stay(
        times,
        [supports[each] for each in np.flatnonzero(opens)],
        [supports[each] for each in np.flatnonzero(closes)],
        np.where(starts <= times[0], -np.inf, starts)[opens],
        np.where(ends >= times[-1], np.inf, ends)[closes],
        (np.cumsum(opens) - 1)[number],
        values[:, :3] + arms[number, None] * heading(yaws),
        yaws,
        values[:, 4],
        values[:, 5],
        unit(values[:, 6:]),
        swell * (np.abs(change[:, 3]) > 1e-3),
        swell * (np.abs(change[:, :3]).max(axis=1) > 1),
    )


def swivelled(stay: Stay, swivel: Swivel, ball: Floats, heel: float) -> Stay:
    """`ball` and `heel` are how far those lie behind its tip."""
    times, starts = stay.times, stay.starts[stay.stance]
    held = times.clip(starts, stay.ends[stay.stance])
    pivot, turnout = (np.interp(held, times, each) for each in swivel[:2])
    yaws = stay.yaws + pivot - np.interp(starts, times, swivel.pivot)
    places = stay.places + ball[:, None] * (heading(yaws) - heading(stay.yaws))
    arms = np.where(swivel.side * turnout > 0, heel, ball)
    places += arms[:, None] * (heading(yaws + turnout) - heading(yaws))
    turning = blurred(times, np.abs(np.gradient(swivel.pivot, times)), 0.3) / _BRISK
    turning = np.maximum(stay.turning, turning.clip(max=1))
    return replace(stay, places=places, yaws=yaws + turnout, turning=turning)


def _states(supports: list[Support], goes_on: Flags, arms: Floats) -> tuple[Floats, Floats]:
    """At each support's start and end: its pivot's place, yaw, rise, bend and normal."""
    before, after = np.zeros((2, len(supports), 9))
    for row, (each, arm) in enumerate(zip(supports, arms.tolist(), strict=True)):
        was = after[row - 1].copy()
        was[:3] += (arms[row - 1] - arm) * heading(was[3]) * (row > 0)
        yaw = was[3] if each.yaw is None else each.yaw
        pivot = was[:3] if each.place is None else each.place - arm * heading(np.array(yaw))
        after[row] = [*pivot, yaw, each.rise, each.bend, *each.normal]
        before[row] = was if goes_on[row] else after[row]
        after[row, 3] += each.turn
    return before, after
