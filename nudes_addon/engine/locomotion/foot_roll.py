"""How a foot that bears weight rolls, from its strike through its stance to its push-off.

A pitch is 0 when the foot is flat, positive with the heel up, and negative with the toes up.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, apply, dot, length
from ...geometry.rotations import X, Y, about, shortest_turn
from ...motion.easing import ease
from ...motion.poses.balance import heading
from ...motion.poses.feet import HEEL_UP, TOES_UP, Foot
from .flight import jump_nearness
from .supports import SupportTrack

# The pitches at which a foot lands and leaves, unless its support says otherwise.
_HEEL_STRIKE_PITCH = np.radians(-14)  # It lands so from a step forward,
_BALL_STRIKE_PITCH = np.radians(24)  # and so from any other.
_PUSH_OFF_PITCH = np.radians(28)
_JUMP_PITCH = np.radians(64)  # It leaves for a flight so, and lands from one: on its toes.
_FORWARD_COSINE = 0.7  # A step within about 45 degrees of the way that the foot points is forward.

# The strike.
_SETTLING_TIME = 0.13  # Seconds in which the sole comes down after a heel strike.
_JUMP_SETTLING_TIME = 0.12  # Seconds in which a foot lands through toe, ball and heel.
_JUMP_ROLL_SHARE = 0.42  # The most of a stance that this takes, and that a jump's push-off does.
_QUICKEST_SETTLING = 0.1  # Seconds. It takes so long even in a short stance, or it would slap.
_SETTLING_SHARES = (0.35, 0.9)  # The most of a stance that it takes: usually, and in a short one.
_LOADING_TIME = 0.3  # Seconds in which the knee yields to a landing.
_LEAST_TURN = np.radians(2)  # A foot that turns by more as it settles lands on its ball.

# The push-off.
_PUSH_OFF_TIME = 0.34  # Seconds in which the heel comes up for a step,
_JUMP_PUSH_OFF_TIME = 0.13  # and for a jump.
_PUSH_OFF_SHARE = 0.55  # The most of a stance that a step's takes.
_STEEPEST_PITCH = np.radians(76)  # The heel rises no higher for the sake of a trailing knee.
_HEEL_RANGE_POWER = 1.2  # That limit grows with this power of the push-off's progress.
_HEEL_STAGES = 4  # The even steps in which the heel's range is tabulated.

# Rolling over the toes, at the very end of a push-off.
_TOE_ROLL_PITCH = np.radians(42)  # The toes begin to tip up when the foot passes this pitch.
_SPINNING_SPEED = 2.0  # Radians a second. A foot that turns so fast stays on its ball to the end.
_FLAT_TOES_FOLLOW = 0.6  # The share of the further pitch that flat toes follow,
_PUSHING_TOES_FOLLOW = 0.8  # and the share that a full push-off adds.
_SPRINGING_PUSH = 0.6  # A jump counts for so much of that. More would part the legs of a fifth.
_TOE_TRAVEL = 0.92  # Soft toes spread as they roll, so the tip goes this share of a rigid roll.

_PLIE_TIME = 0.4  # Seconds about a jump in which the ankle gives fully. That then fades as slowly.

# The centre of pressure.
_HEEL_PRESSURE = 0.8  # Foot lengths behind the tip, at a heel strike.
_BALL_PRESSURE_PITCH = 0.35  # Radians, from which it is on the ball.
_TOE_PRESSURE = 0.25  # The share of the way from the tip to the ball, as a step forward begins.
_ROLL_OFF_TIME = 0.6  # Seconds before that lift, at which it starts toward the toes.
_ROLL_OFF_GAIN = 1.8  # It gets there ahead of the lift, by running this many times as fast.

_ALL_ROWS = slice(None)


class FootPose(NamedTuple):
    """A standing foot in the room. The orientations are as `Foot` takes them."""

    foot: Floats  # (S, 3, 3)
    toes: Floats  # (S, 3, 3)
    ankles: Floats  # (S, 3)


@dataclass(frozen=True, eq=False)
class FootRoll:
    """One foot's roll through all of its stances. The arrays are (S,)."""

    foot: Foot
    track: SupportTrack
    pitch: Floats
    toe_pitch: Floats
    roll_off: Floats  # It goes from 0 to 1 as the weight runs out to the toes for a step forward.
    push_off: Floats  # It goes from 0 to 1 as the heel leaves for a step, and is 0 for a jump.
    stance_pitch: Floats  # The pitch between the strike and the push-off.
    toe_roll_pitch: Floats  # The pitch past which the foot rolls over its toes.
    springing: Floats  # It is 1 in the plié before a jump or after one, and 0 far from any.

    @classmethod
    def of(cls, foot: Foot, track: SupportTrack, airborne: Flags) -> "FootRoll":
        """`airborne` tells, for the interval after each sample, whether the body is in flight."""
        stances = _Stances(foot, track, airborne)
        stance_pitch, toe_pitch = foot.pitches(track.rises)
        # The heel comes up for a turn on the ball, and the toes for one on the heel.
        stance_pitch = np.maximum(stance_pitch, HEEL_UP * ease(3 * track.turning))
        pitch = stances.pitch_after_strike(stance_pitch, toe_pitch)
        pitch -= TOES_UP * ease(-3 * track.turning)

        # A foot that is given no push leaves as it stands.
        push_pitch = stances.push_pitches()[track.stance]
        pushes = push_pitch > 0
        push_off = np.where(pushes, stances.push_off_progress(), 0.0)
        roll_off = np.where(pushes, stances.roll_off_progress(), 0.0)
        jumps = stances.ends_in_flight[track.stance]
        heel_rise = (push_pitch - pitch).clip(0)
        pitch += heel_rise * push_off ** np.where(jumps, 2, 3)
        return cls(
            foot=foot,
            track=track,
            pitch=pitch,
            toe_pitch=toe_pitch,
            roll_off=ease(_ROLL_OFF_GAIN * roll_off),
            push_off=np.where(jumps, 0.0, push_off),
            stance_pitch=stance_pitch,
            toe_roll_pitch=stances.toe_roll_pitches()[track.stance],
            springing=jump_nearness(track.times, airborne, _PLIE_TIME, _PLIE_TIME),
        )

    @cached_property
    def _ground_frames(self) -> Floats:
        """The rotations (S, 3, 3) that give the foot its yaw and lay it on the ground's slope."""
        return shortest_turn(Y, self.track.normals) @ about(Y, self.track.yaws)

    def pose(
        self, heel_rise: Floats | float = 0.0, rows: Flags | Indices | slice = _ALL_ROWS
    ) -> FootPose:
        """Returns the foot in those samples, with `heel_rise` (S,) added to its pitch."""
        pitch = (self.pitch + heel_rise)[rows]
        toe_pitch = self._rolled_toe_pitch(pitch, rows)
        foot = about(X, pitch - np.pi / 2)
        toes = about(X, toe_pitch - np.pi / 2)
        ankles = self.foot.ankle(foot, toes)
        tip_travel = self.foot.rolled(toe_pitch - self.toe_pitch[rows])
        ankles[:, 2] += tip_travel * np.where(pitch < 0, 1, _TOE_TRAVEL)
        frames = self._ground_frames[rows]
        ankles = self.track.places[rows] + apply(frames, ankles)
        return FootPose(frames @ foot, frames @ toes, ankles)

    def _rolled_toe_pitch(self, pitch: Floats, rows: Flags | Indices | slice) -> Floats:
        """Returns the toes' pitch. They tip up late in a push-off, and with a foot on its heel."""
        toe_pitch = self.toe_pitch[rows]
        threshold = np.maximum(self.stance_pitch[rows], self.toe_roll_pitch[rows])
        excess = (pitch - threshold).clip(0)
        following = np.where(toe_pitch == 0, _FLAT_TOES_FOLLOW, 0.0)
        springing = _SPRINGING_PUSH * self.springing[rows] * (toe_pitch == 0)
        pushing = np.maximum(self.push_off[rows] ** 2, springing)
        following += _PUSHING_TOES_FOLLOW * pushing
        rolled: Floats = np.minimum(toe_pitch + excess * following, pitch)
        return rolled

    def heel_range(self) -> Floats:
        """Returns how much more pitch the foot may take, to let a trailing knee bend."""
        steepest = _STEEPEST_PITCH * self.push_off**_HEEL_RANGE_POWER
        spare: Floats = (steepest - self.pitch).clip(0)
        return spare

    def staged_ankles(self) -> Floats:
        """Returns the ankle's places (5, S, 3), at even stages from none of `heel_range` to all."""
        heel_range = self.heel_range()
        can_rise = heel_range > 0
        ankles = np.tile(self.pose().ankles, (_HEEL_STAGES + 1, 1, 1))
        for stage in range(1, _HEEL_STAGES + 1):
            heel_rise = heel_range * stage / _HEEL_STAGES
            ankles[stage, can_rise] = self.pose(heel_rise, can_rise).ankles
        return ankles

    @property
    def loading_response(self) -> Floats:
        """A weight that is 1 as the foot lands, and fades to 0 as the leg takes the shock."""
        return 1 - ease(self.track.since / _LOADING_TIME)

    def centres_of_pressure(self) -> Floats:
        """Returns where (S, 3) the weight falls: on the heel, mid-foot, the ball or the tip."""
        foot = self.foot
        track = self.track
        # These are all distances behind the tip.
        heel = _HEEL_PRESSURE * foot.length
        middle, ball, _ = foot.bearing(np.arange(3.0))
        pitches = (_HEEL_STRIKE_PITCH, 0, _BALL_PRESSURE_PITCH)
        behind = np.interp(self.pitch, pitches, (heel, middle, ball))
        behind -= self.roll_off * (behind - _TOE_PRESSURE * ball).clip(0)
        toward_pointe = np.where(self.toe_pitch > 0, foot.bearing(track.rises), np.inf)
        behind = np.minimum(behind, toward_pointe)
        centres: Floats = track.places - behind[:, None] * heading(track.yaws)
        return centres


class _Stances:
    """How each of a foot's stances begins and ends. The arrays that it holds are by stance."""

    def __init__(self, foot: Foot, track: SupportTrack, airborne: Flags) -> None:
        self.foot = foot
        self.track = track
        self.demi_pitch = float(foot.pitches(np.ones(1))[0][0])
        self.jump_pitch = _JUMP_PITCH if foot.toes else self.demi_pitch
        last_row = len(track.times) - 1
        self.landing_rows = np.searchsorted(track.times, track.starts).clip(0, last_row)
        self.lift_rows = np.searchsorted(track.times, track.ends).clip(0, last_row)
        self.follows_flight = airborne[self.landing_rows - 1]
        self.ends_in_flight = airborne[self.lift_rows]
        # From each stance to the next, and so one fewer than the stances.
        self.strides = track.places[self.landing_rows[1:]] - track.places[self.lift_rows[:-1]]

    def _forwardness(self, rows: Indices, full_length: float) -> Floats:
        """Returns the cosine between each stride and the way that the foot points in those rows.

        A stride that is shorter than `full_length` counts for less, in proportion.
        """
        along = dot(self.strides, heading(self.track.yaws[rows]))
        cosines: Floats = along / np.maximum(length(self.strides), full_length)
        return cosines

    def strike_pitches(self) -> Floats:
        """Returns the pitch at which each stance lands."""
        track = self.track
        forwardness = self._forwardness(self.landing_rows[1:], 2 * self.foot.length)
        is_forward = np.append(0, forwardness) > _FORWARD_COSINE
        usual = np.where(is_forward, _HEEL_STRIKE_PITCH, _BALL_STRIKE_PITCH)
        usual = np.where(self.follows_flight, self.jump_pitch, usual)
        pitches = self._with_defaults([support.strike for support in track.firsts], usual)
        # A foot that is to turn at once lands on the ball that it turns on.
        settled_rows = np.searchsorted(track.times, track.times[self.landing_rows] + _SETTLING_TIME)
        settled_rows = np.minimum(settled_rows, self.lift_rows)
        turns = np.abs(track.yaws[settled_rows] - track.yaws[self.landing_rows]) > _LEAST_TURN
        pitches[turns & (pitches <= 0)] = HEEL_UP
        return pitches

    def push_pitches(self) -> Floats:
        """Returns the pitch at which each stance leaves the ground."""
        usual = np.where(self.ends_in_flight, self.jump_pitch, _PUSH_OFF_PITCH)
        return self._with_defaults([support.push for support in self.track.lasts], usual)

    def _with_defaults(self, given: list[float | None], defaults: Floats) -> Floats:
        """Returns the given pitches, up to demi-pointe, with a default for each that is None."""
        pairs = zip(given, defaults, strict=True)
        most = self.demi_pitch
        return np.array([usual if pitch is None else min(pitch, most) for pitch, usual in pairs])

    def toe_roll_pitches(self) -> Floats:
        """Returns the pitch past which each stance rolls over its toes. A turn puts that off."""
        track = self.track
        before = (self.lift_rows - 1).clip(0)
        turns = np.abs(track.yaws[self.lift_rows] - track.yaws[before])
        speeds = turns / (track.times[self.lift_rows] - track.times[before] + 1e-9)
        spinning = ease(speeds / _SPINNING_SPEED)
        pitches: Floats = _TOE_ROLL_PITCH + (self.demi_pitch - _TOE_ROLL_PITCH) * spinning
        return pitches

    def pitch_after_strike(self, stance_pitch: Floats, toe_pitch: Floats) -> Floats:
        """Returns the pitch (S,) as it settles from each strike to the `stance_pitch` (S,)."""
        track = self.track
        strikes = self.strike_pitches()
        # A foot that lands risen does not drop its heel first.
        strike = strikes[track.stance]
        strike = np.where(track.rises > 0, np.maximum(strike, stance_pitch), strike)
        # A heel is lowered from the ball more slowly than a sole comes down from the heel.
        lowers_heel = (strikes > 0) & ~self.follows_flight
        seconds = np.where(lowers_heel, 2 * _SETTLING_TIME, _SETTLING_TIME)
        durations = track.ends - track.starts + 1e-9
        shares = (_QUICKEST_SETTLING / durations).clip(*_SETTLING_SHARES)
        lands_on_toes = self.follows_flight & (strikes == self.jump_pitch)
        seconds = np.where(lands_on_toes, _JUMP_SETTLING_TIME, seconds)
        shares = np.where(lands_on_toes, _JUMP_ROLL_SHARE, shares)
        settling = self._ramp(track.since, seconds, shares)
        # A foot that is higher than demi-pointe lands as it stands.
        weight = np.where(toe_pitch == 0, settling**2, 0.0)
        pitch: Floats = stance_pitch + (strike - stance_pitch) * weight
        return pitch

    def push_off_progress(self) -> Floats:
        """Returns a ramp (S,) from 0 to 1 over each stance's push-off."""
        seconds = np.where(self.ends_in_flight, _JUMP_PUSH_OFF_TIME, _PUSH_OFF_TIME)
        leaves_on_toes = self.ends_in_flight & (self.push_pitches() == self.jump_pitch)
        shares = np.where(leaves_on_toes, _JUMP_ROLL_SHARE, _PUSH_OFF_SHARE)
        return self._ramp(self.track.until, seconds, shares)

    def roll_off_progress(self) -> Floats:
        """Returns a ramp (S,) before each lift, which reaches 1 for a long stride forward."""
        forwardness = self._forwardness(self.lift_rows[:-1], 4 * self.foot.length)
        peaks: Floats = np.append(forwardness, 0).clip(0, 1)[self.track.stance]
        return self._ramp(self.track.until, _ROLL_OFF_TIME, 1.0) * peaks

    def _ramp(self, time_away: Floats, seconds: Floats | float, share: Floats | float) -> Floats:
        """Returns a ramp (S,) that is 1 at an end of each stance, and 0 when `seconds` from it.

        `time_away` (S,) is the time from that end. The ramp takes at most a `share` of the stance.
        """
        track = self.track
        # Nothing is begun before the first sample, which shows the starting position.
        time_shown = (track.ends - track.times[0]).clip(0)
        longest = np.minimum(share * (track.ends - track.starts), time_shown)
        durations = np.minimum(seconds, longest + 1e-9)
        ramp: Floats = (1 - time_away / durations[track.stance]).clip(0, 1)
        return ramp
