"""Timed supports, and the track of values that they give each part at each sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, nearest_rows, unit
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.monotone import monotone_tangents
from ...motion.poses.balance import heading
from ...motion.poses.dancer import Dancer
from ...motion.poses.feet import Foot

FEET = ("lfoot", "rfoot")

# The columns of a support's values, while they are interpolated together.
_PLACE = slice(0, 3)
_YAW, _RISE, _BEND, _KNEE = range(3, 7)
_NORMAL = slice(7, 10)
_LEVEL = slice(_RISE, _BEND + 1)

_SAME_TIME = 0.002  # Seconds. An event this near to a sample needs none of its own.
_LEAST_LOAD = 1e-6  # A part that is down always has some load, so that loads can be normalised.
_LEAST_SLIDE = 1  # Units of length. A smaller change of place does not count as a slide.
_ROLLING_TIME = 0.35  # Seconds after a landing and before a lift in which a heel may be up.
_UNWEIGHTING_TIME = 0.2  # Seconds in which a heel or a toe comes up, for the foot to turn.
_BRISK_TURN = 1.3  # Radians a second, from which the heel or the toe is fully up.
_TURN_SMOOTHING = 0.3  # Seconds over which that speed is averaged.


class Support(NamedTuple):
    """A part bears weight from `start` to `end`.

    A support that starts as the same part's last one ends continues it with no lifting. Over its
    own time, the part then changes to its level, or slides to its place.
    """

    part: str
    start: float
    end: float = np.inf
    # On the ground; a foot's place is its tip. None keeps the place, or the yaw, that it had.
    place: Sequence[float] | None = None
    yaw: float | None = None
    rise: float = 0.0  # 0 is flat, 1 is demi-pointe and 2 is pointe.
    bend: float = 0.0  # The flexion of the knee.
    knee: float = 0.0  # The angle by which the knee points to the right of its foot.
    normal: Sequence[float] = (0.0, 1.0, 0.0)  # The ground's.
    # The foot's pitch as it lands and as it leaves, negative with the toes up. None suits the step.
    strike: float | None = None
    push: float | None = None
    lift: float = 0.0  # Knee flexion in the swing to this support, beyond what clears the ground.
    soaring: float = 0.0  # The least that the hips rise above standing, in the flight to it.


class Swivel(NamedTuple):
    """Two angles, (S,) each, that add to a foot's yaw and so turn it while it is down."""

    pivot: Floats  # The foot turns on its ball for this.
    turnout: Floats  # For this it turns on its heel if it is flat and turned out, else on its ball.


@dataclass(frozen=True, eq=False)
class SupportTrack:
    """One part's supports, sampled.

    A stance is a run of supports with no lifting between them. A sample in which the part is off
    the ground has the values of the stance that is nearest in time.
    """

    # By stance.
    firsts: list[Support]
    lasts: list[Support]
    starts: Floats  # It is minus infinity for a stance that is there from the first sample.
    ends: Floats  # It is infinity for one that lasts to the last sample.
    # By sample. `Support` tells what the values mean.
    stance: Indices
    times: Floats
    places: Floats  # (S, 3)
    yaws: Floats
    rises: Floats
    bends: Floats
    knees: Floats
    normals: Floats  # (S, 3)
    sliding: Floats  # It goes from 0 to 1 and back in each slide.
    turning: Floats  # It goes toward 1 in a turn on the ball, and toward -1 in one on the heel.

    def only(self, rows: slice) -> "SupportTrack":
        """Returns those samples, with the stances that they belong to."""
        stance = self.stance[rows]
        stances = slice(stance[0], stance[-1] + 1)
        return SupportTrack(
            firsts=self.firsts[stances],
            lasts=self.lasts[stances],
            starts=self.starts[stances],
            ends=self.ends[stances],
            stance=stance - stance[0],
            times=self.times[rows],
            places=self.places[rows],
            yaws=self.yaws[rows],
            rises=self.rises[rows],
            bends=self.bends[rows],
            knees=self.knees[rows],
            normals=self.normals[rows],
            sliding=self.sliding[rows],
            turning=self.turning[rows],
        )

    @property
    def since(self) -> Floats:
        """The seconds since each sample's stance began, which are negative before it lands."""
        seconds: Floats = self.times - self.starts[self.stance]
        return seconds

    @property
    def until(self) -> Floats:
        """The seconds until each sample's stance ends, which are negative after it lifts."""
        seconds: Floats = self.ends[self.stance] - self.times
        return seconds

    @property
    def down(self) -> Flags:
        """Whether the part is on the ground. The samples of landing and of lifting count."""
        return (self.since >= 0) & (self.until >= 0)

    def load(self, transfer_time: float) -> Floats:
        """Returns a load that eases from 0 to 1 after each landing, and back before each lift."""
        # A part that lifts early still has all of its load in the first sample.
        unloading_times = np.minimum(transfer_time, self.ends - self.times[0] + 1e-9)
        loading = self.since / transfer_time
        unloading = self.until / unloading_times[self.stance].clip(1e-9)
        loads = ease(np.minimum(loading, unloading)) + _LEAST_LOAD
        return np.where(self.down, loads, 0.0)

    def nearness(self, lead: float) -> Floats:
        """Returns 1 while the part is down, fading to 0 in `lead` seconds before and after."""
        return ease(1 + np.minimum(self.since, self.until) / lead)


def airborne_intervals(tracks: list[SupportTrack]) -> Flags:
    """Tells, for the interval after each sample, whether no part bears weight."""
    is_bearing = [track.down & (track.until > 0) for track in tracks]
    airborne: Flags = ~np.any(is_bearing, axis=0)
    airborne[-1] = False
    return airborne


def with_samples_at(times: Floats, events: Floats) -> Floats:
    """Returns the sample times, with one more for each of the event times that has none."""
    events = events.clip(times[0], times[-1])
    offsets = np.abs(events - times[nearest_rows(times, events)])
    missing = np.unique(events[offsets > _SAME_TIME])
    is_distinct = np.diff(missing, prepend=-np.inf) > _SAME_TIME
    return np.union1d(times, missing[is_distinct])


def snap_to_samples(supports: Sequence[Support], times: Floats) -> list[Support]:
    """Returns the supports in order of time, each start and end moved to its nearest sample."""
    spans = np.array([(support.start, support.end) for support in supports])
    rows = nearest_rows(times, spans.clip(times[0], times[-1]))
    snapped = [
        support._replace(start=start, end=end)
        for support, (start, end) in zip(supports, times[rows].tolist(), strict=True)
    ]
    return sorted(snapped, key=lambda support: (support.start, support.end))


def support_tracks_of(
    dancer: Dancer, supports: list[Support], times: Floats, swivels: Sequence[Swivel] = ()
) -> dict[str, SupportTrack]:
    """Returns the tracks of both feet.

    The supports are as `snap_to_samples` gives them. `swivels` are by foot.
    """
    tracks = {}
    for part in FEET:
        own = [support for support in supports if support.part == part]
        if own:
            tracks[part] = _track_of(own, times)
        else:
            # A foot that never comes down is taken to have left the ground long before the start.
            gone = Support(part, times[0] - 11, times[0] - 10, supports[0].place, supports[0].yaw)
            tracks[part] = _track_of([gone], times)
    for part, sign, foot, swivel in zip(FEET, (-1, 1), dancer.feet, swivels, strict=False):
        tracks[part] = _with_swivel(tracks[part], foot, sign, swivel)
    return tracks


def _track_of(supports: list[Support], times: Floats) -> SupportTrack:
    """Samples one part's supports, which are in order of time."""
    starts = np.array([support.start for support in supports], dtype=float)
    ends = np.array([support.end for support in supports], dtype=float)
    continues = np.append(False, starts[1:] <= ends[:-1])
    values, current, sliding = _sample_values(
        _value_table(supports), starts, ends, continues, times
    )
    opens_stance = ~continues
    closes_stance = np.append(opens_stance[1:], True)
    stance_numbers = np.cumsum(opens_stance) - 1
    return SupportTrack(
        firsts=[supports[number] for number in np.flatnonzero(opens_stance)],
        lasts=[supports[number] for number in np.flatnonzero(closes_stance)],
        starts=np.where(starts <= times[0], -np.inf, starts)[opens_stance],
        ends=np.where(ends >= times[-1], np.inf, ends)[closes_stance],
        stance=stance_numbers[current],
        times=times,
        places=values[:, _PLACE],
        yaws=values[:, _YAW],
        rises=values[:, _RISE],
        bends=values[:, _BEND],
        knees=values[:, _KNEE],
        normals=unit(values[:, _NORMAL]),
        sliding=sliding,
        turning=np.zeros(len(times)),
    )


def _value_table(supports: list[Support]) -> Floats:
    """Returns the values that each support ends with, as (supports, 10)."""
    place: Sequence[float] = (0.0, 0.0, 0.0)
    yaw = 0.0
    table = []
    for support in supports:
        if support.place is not None:
            place = support.place
        if support.yaw is not None:
            yaw = support.yaw
        table.append([*place, yaw, support.rise, support.bend, support.knee, *support.normal])
    return np.array(table, dtype=float)


def _sample_values(
    final: Floats, starts: Floats, ends: Floats, continues: Flags, times: Floats
) -> tuple[Floats, Indices, Floats]:
    """Eases from support to support within each stance. All but `times` are by support.

    Returns, by sample: the values (S, 10), the number of the support, and the track's `sliding`.
    """
    initial = np.where(continues[:, None], np.roll(final, 1, axis=0), final)
    changes = final - initial
    durations = ends - starts + 1e-9
    current = np.searchsorted((starts[1:] + ends[:-1]) / 2, times)
    phase = ((times - starts[current]) / durations[current]).clip(0, 1)
    # A level that is taken up in no time is there from that very sample.
    is_instant = np.append(continues & (ends == starts), False)
    current[is_instant[current + 1] & (times >= ends[current])] += 1
    phase[times >= ends[current]] = 1
    eased = ease(phase)
    values = initial[current] + eased[:, None] * changes[current]

    # A plié or a rise goes on through a position without a stop, as a cubic Hermite spline.
    tangents = monotone_tangents(changes[:, _LEVEL] / durations[:, None])
    bow = phase * (1 - phase) * durations[current]
    values[:, _LEVEL] += (bow * (1 - phase))[:, None] * tangents[current]
    values[:, _LEVEL] -= (bow * phase)[:, None] * tangents[current + 1]

    slides = np.abs(changes[:, _PLACE]).max(axis=1) > _LEAST_SLIDE
    sliding = np.where(slides[current], np.sin(np.pi * eased), 0.0)
    return values, current, sliding


def _with_swivel(track: SupportTrack, foot: Foot, sign: int, swivel: Swivel) -> SupportTrack:
    """Turns a foot that is down. Its tip swings about the point that it turns on."""
    stance_times = track.times.clip(track.starts[track.stance], track.ends[track.stance])
    pivot = np.interp(stance_times, track.times, swivel.pivot)
    turnout = np.interp(stance_times, track.times, swivel.turnout)
    yaws = track.yaws + pivot + turnout
    opens_stance = np.diff(track.stance, prepend=-1) > 0
    pivot_steps = np.where(opens_stance, 0.0, np.diff(pivot, prepend=0))
    turnout_steps = np.where(opens_stance, 0.0, np.diff(turnout, prepend=0))
    if not (pivot_steps.any() or turnout_steps.any()):
        return replace(track, yaws=yaws)

    is_flat = (track.rises == 0) & (np.minimum(track.since, track.until) > _ROLLING_TIME)
    is_on_heel = (sign * turnout > 0) & is_flat
    # In each sample the foot first pivots and then turns out, each about its own centre.
    pivot_radii = foot.pivot(track.rises)
    turnout_radii = np.where(is_on_heel, foot.heel, pivot_radii)
    before = heading(yaws - turnout_steps - pivot_steps)
    pivoted = heading(yaws - turnout_steps)
    tip_steps = pivot_radii[:, None] * (pivoted - before)
    tip_steps += turnout_radii[:, None] * (heading(yaws) - pivoted)
    travel = np.cumsum(tip_steps, axis=0)
    places = track.places + travel - travel[opens_stance][track.stance]

    heel_turns = np.where(is_on_heel, np.abs(turnout_steps), 0.0)
    ball_turns = np.abs(pivot_steps) + np.where(is_on_heel, 0.0, np.abs(turnout_steps))
    on_ball = _turning_weight(track, ball_turns)
    # A foot cannot be on its ball and its heel at once, and the ball comes first.
    on_heel = _turning_weight(track, heel_turns) * (1 - ease(3 * on_ball))
    return replace(track, places=places, yaws=yaws, turning=on_ball - on_heel)


def _turning_weight(track: SupportTrack, turns: Floats) -> Floats:
    """Returns how briskly a foot is turning: 0 wherever it is still or off the ground, up to 1.

    `turns` are the unsigned angles by which it has turned since the sample before.
    """
    if not turns.any():
        return turns
    times = track.times
    was_still = (turns < 1e-9) & (track.since > 0)
    will_be_still = (np.append(turns[1:], 0) < 1e-9) & (track.until > 0)
    still_times = times[(was_still | will_be_still) & track.down]
    if not len(still_times):
        still_times = times[:1]
    time_from_still = np.abs(times - still_times[nearest_rows(still_times, times)])
    intervals = np.diff(times, prepend=times[0] - 1)
    speeds = smoothed(times, turns / intervals, _TURN_SMOOTHING)
    briskness = (speeds / _BRISK_TURN).clip(max=1)
    unweighted = (time_from_still / _UNWEIGHTING_TIME).clip(max=1)
    return np.where(track.down, briskness * unweighted, 0.0)
