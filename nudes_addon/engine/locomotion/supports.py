"""Timed supports, and what they ask of each part at each sample."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, nearest_rows, unit
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.balance import heading
from ...motion.poses.dancer import Dancer
from ...motion.poses.feet import Foot

FEET, KNEES, HANDS, HIPS = ("lfoot", "rfoot"), ("lknee", "rknee"), ("lhand", "rhand"), "hips"
_SAME_TIME = 0.002
_LEVEL = slice(4, 6)  # the rise and the bend, among the values of a support
_BRISK = 1.3  # radians a second
_ROLLING = 0.35  # seconds
_UNWEIGHTING = 0.2  # seconds in which a heel or a toe comes up, for the foot to turn


class Support(NamedTuple):
    """A part bears weight for a time.

    One that begins as the same part's last one ends goes on from it with no lifting: over its own
    time it changes level, or slides to its place.
    """

    part: str
    start: float
    end: float = np.inf
    place: Sequence[float] | None = None  # on the ground; a foot's is its tip. None: where it is
    yaw: float | None = None
    rise: float = 0.0  # as in `Foot`
    bend: float = 0.0  # of the knee over a foot; or how far a kneeling thigh leans back
    knee: float = 0.0  # how far to the right of its foot the knee points
    normal: Sequence[float] = (0.0, 1.0, 0.0)  # of the ground
    strike: float | None = None  # the foot's pitch as it lands; under 0 is heel first
    push: float | None = None  # and as it leaves. None: what suits the step
    lift: float = 0.0  # how much more the knee bends on its way here than it must


class Swivel(NamedTuple):
    """By sample, what is added to a foot's yaw. It turns the foot while that is down."""

    pivot: Floats  # It turns on its ball for this,
    turnout: Floats  # and for this too, but on its heel if it is flat and turned out.


@dataclass(frozen=True, eq=False)
class SupportTrack:
    """One part's supports. Off the ground, a sample has the values of the nearest stance.

    A stance is a run of supports with no lifting between them.
    """

    firsts: list[Support]  # by stance
    lasts: list[Support]
    starts: Floats  # minus infinity for one that is there from the first sample
    ends: Floats
    stance: Indices  # by sample, like all that follow
    times: Floats
    places: Floats
    yaws: Floats
    rises: Floats
    bends: Floats
    knees: Floats
    normals: Floats
    sliding: Floats  # from 0 to 1 and back, in each slide
    turning: Floats  # likewise in each turn on the ball, and to -1 in one on the heel

    def only(self, rows: slice) -> "SupportTrack":
        stance = self.stance[rows]
        own = slice(stance[0], stance[-1] + 1)
        by_stance = (getattr(self, each.name)[own] for each in fields(self)[:4])
        by_sample = (getattr(self, each.name)[rows] for each in fields(self)[5:])
        return SupportTrack(*by_stance, stance - stance[0], *by_sample)  # type: ignore[call-arg]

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
        giving = np.minimum(shift, self.ends - self.times[0] + 1e-9)[self.stance]
        shares = np.minimum(self.since / shift, self.until / giving.clip(1e-9))
        result: Floats = (ease(shares) + 1e-6) * self.down
        return result

    def nearness(self, lead: float) -> Floats:
        """1 while it is down, and less and less for this time before and after."""
        return ease(1 + np.minimum(self.since, self.until) / lead)


def aloft_of(stays: list[SupportTrack]) -> Flags:
    """By the span after each sample, whether nothing bears weight."""
    aloft: Flags = ~np.any([stay.down & (stay.until > 0) for stay in stays], axis=0)
    aloft[-1] = False
    return aloft


def with_samples_at(times: Floats, events: Floats) -> Floats:
    """With one more for each of these moments that has none."""
    events = events.clip(times[0], times[-1])
    new = np.unique(events[np.abs(events - times[nearest_rows(times, events)]) > _SAME_TIME])
    return np.union1d(times, new[np.diff(new, prepend=-np.inf) > _SAME_TIME])


def on_samples(supports: Sequence[Support], times: Floats) -> list[Support]:
    """In order, and with each start and end moved to its nearest sample."""
    events = np.array([(each.start, each.end) for each in supports]).clip(times[0], times[-1])
    timed = zip(supports, times[nearest_rows(times, events)].tolist(), strict=True)
    moved = (Support(each.part, start, end, *each[3:]) for each, (start, end) in timed)
    return sorted(moved, key=lambda each: (each.start, each.end))


def stays_of(
    dancer: Dancer, supports: list[Support], times: Floats, swivels: Sequence[Swivel] = ()
) -> dict[str, SupportTrack]:
    """By part, with both feet first. The supports are as `on_samples` gives them."""
    stays = {}
    for part in (*FEET, *KNEES, *HANDS, HIPS):
        if own := [each for each in supports if each.part == part]:
            stays[part] = _stay_of(own, times)
        elif part in FEET:  # It never comes down, so it is taken to have left long ago.
            gone = Support(part, times[0] - 11, times[0] - 10, supports[0].place, supports[0].yaw)
            stays[part] = _stay_of([gone], times)
    for part, side, foot, swivel in zip(FEET, (-1, 1), dancer.feet, swivels, strict=False):
        stays[part] = _swivelled(stays[part], foot, side, swivel)
    return stays


def _stay_of(supports: list[Support], times: Floats) -> SupportTrack:
    """Of one part's supports, in order."""
    table: list[list[float]] = [[0.0] * 12]
    for each in supports:
        place = table[-1][2:5] if each.place is None else each.place
        yaw = table[-1][5] if each.yaw is None else each.yaw
        table.append(
            [each.start, each.end, *place, yaw, each.rise, each.bend, each.knee, *each.normal]
        )
    rows = np.array(table[1:])
    starts, ends, after = rows[:, 0], rows[:, 1], rows[:, 2:]
    goes_on = np.append(False, starts[1:] <= ends[:-1])
    before = np.where(goes_on[:, None], np.roll(after, 1, axis=0), after)
    number = np.searchsorted((starts[1:] + ends[:-1]) / 2, times)
    lastings = ends - starts + 1e-9
    part = ((times - starts[number]) / lastings[number]).clip(0, 1)
    # A level that is taken up in no time is there from that very sample.
    number += np.append(goes_on & (ends == starts), False)[number + 1] & (times >= ends[number])
    part[times >= ends[number]] = 1
    change, share = after - before, ease(part)
    values = before[number] + share[:, None] * change[number]
    # A plié or a rise goes on through a position, without a stop.
    passing = _passing_speeds(change[:, _LEVEL] / lastings[:, None])
    bow = part * (1 - part) * lastings[number]
    values[:, _LEVEL] += (bow * (1 - part))[:, None] * passing[number]
    values[:, _LEVEL] -= (bow * part)[:, None] * passing[number + 1]
    opens, closes = ~goes_on, np.append(~goes_on[1:], True)
    return SupportTrack(
        [supports[each] for each in np.flatnonzero(opens)],
        [supports[each] for each in np.flatnonzero(closes)],
        np.where(starts <= times[0], -np.inf, starts)[opens],
        np.where(ends >= times[-1], np.inf, ends)[closes],
        (np.cumsum(opens) - 1)[number],
        times,
        values[:, :3],
        values[:, 3],
        values[:, 4],
        values[:, 5],
        values[:, 6],
        unit(values[:, 7:]),
        np.sin(np.pi * share) * (np.abs(change[:, :3]).max(axis=1) > 1)[number],
        0 * times,
    )


def _passing_speeds(speeds: Floats) -> Floats:
    """Before each of these and after the last: harmonic means, so that nothing overshoots."""
    before, after = speeds[:-1], speeds[1:]
    means = 2 * (before * after).clip(0) / np.where(before * after > 0, before + after, 1)
    return np.pad(means, ((1, 1), (0, 0)))


def _swivelled(stay: SupportTrack, foot: Foot, side: int, swivel: Swivel) -> SupportTrack:
    times = stay.times
    held = times.clip(stay.starts[stay.stance], stay.ends[stay.stance])
    pivot, turnout = (np.interp(held, times, each) for each in swivel)
    yaws, is_new = stay.yaws + pivot + turnout, np.diff(stay.stance, prepend=-1) > 0
    pivoting, opening = (np.diff(each, prepend=0) * ~is_new for each in (pivot, turnout))
    if not (pivoting.any() or opening.any()):
        return replace(stay, yaws=yaws)
    # In each sample, the tip swings about the point that the foot then turns on.
    # A heel is off the floor as its foot comes down, and as it pushes off.
    is_flat = (stay.rises == 0) & (np.minimum(stay.since, stay.until) > _ROLLING)
    ball, on_heel = foot.pivot(stay.rises), (side * turnout > 0) & is_flat
    headings = heading(np.array([yaws - opening - pivoting, yaws - opening, yaws]))
    arms = np.array([ball, np.where(on_heel, foot.heel, ball)])
    moved = np.cumsum((arms[..., None] * np.diff(headings, axis=0)).sum(axis=0), axis=0)
    places = stay.places + moved - moved[is_new][stay.stance]
    on_ball = _busy(stay, np.abs(pivoting) + np.abs(opening) * ~on_heel)
    turning = on_ball - _busy(stay, np.abs(opening) * on_heel) * (1 - ease(3 * on_ball))
    return replace(stay, places=places, yaws=yaws, turning=turning)


def _busy(stay: SupportTrack, turns: Floats) -> Floats:
    """From 0 to 1, by the turn since the sample before. It is nought wherever the foot is still."""
    if not turns.any():
        return turns
    times, is_still = stay.times, (turns < 1e-9) & (stay.since > 0)
    is_still |= (np.append(turns[1:], 0) < 1e-9) & (stay.until > 0)
    still = times[is_still & stay.down]
    if not len(still):
        still = times[:1]
    nearest = still[nearest_rows(still, times)]
    speeds = smoothed(times, turns / np.diff(times, prepend=times[0] - 1), 0.3)
    busy: Floats = (speeds / _BRISK).clip(max=1) * (np.abs(times - nearest) / _UNWEIGHTING).clip(
        max=1
    )
    return busy * stay.down
