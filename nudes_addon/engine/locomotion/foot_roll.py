"""How a foot that bears weight rolls from heel to toe."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, apply, dot, length
from ...geometry.rotations import X, Y, about, shortest_turn
from ...motion.easing import ease
from ...motion.poses.balance import heading
from ...motion.poses.feet import HEEL_UP, TOES_UP, Foot
from .supports import SupportTrack

_HEEL_FIRST, _BALL_FIRST, _PEEL, _SPRING = np.radians([-14, 24, 28, 60])
_OVER_THE_TOES, _STEEPEST = np.radians([42, 76])
# Seconds, and the most of a stance's time.
_SETTLING, _PUSHING, _RUNNING_OUT = (0.13, 0.35), (0.34, 0.55), (0.6, 1.0)
_SPRINGING, _YIELDING = 0.17, 0.3
_SLAP = 0.1  # seconds; a foot comes down no quicker, even in a short stance
_TURNED = np.radians(2)
_SPINNING = 2.0  # radians a second
_STAGES = 4
_ALL = slice(None)


class Sole(NamedTuple):
    """By sample."""

    foot: Floats  # orientations, as `Foot` takes them
    toes: Floats
    ankles: Floats


@dataclass(frozen=True, eq=False)
class Roll:
    """A foot's pitches by sample: positive with the heel up, and negative with the toes up."""

    foot: Foot
    stay: SupportTrack
    pitch: Floats
    toes: Floats
    onward: Floats  # from 0 to 1, as the weight runs out to the toes for a step ahead
    pushing: Floats  # likewise, as the heel leaves for any step
    level: Floats  # the pitch that it stands at
    rolling: Floats  # the pitch past which it rolls over its toes; it is later if it is turning

    @classmethod
    def of(cls, foot: Foot, stay: SupportTrack, aloft: Flags) -> "Roll":
        """`aloft` tells, by the span after each sample, whether the body flies."""
        times, stance = stay.times, stay.stance
        first, last = (
            np.searchsorted(times, each).clip(0, len(times) - 1)
            for each in (stay.starts, stay.ends)
        )
        lands, springs = aloft[first - 1], aloft[last]
        steps = stay.places[first[1:]] - stay.places[last[:-1]]
        reach = np.maximum(length(steps), 2 * foot.length)
        arrives = np.append(0, dot(steps, heading(stay.yaws[first[1:]])) / reach) > 0.7
        ahead = dot(steps, heading(stay.yaws[last[:-1]])) / np.maximum(reach, 4 * foot.length)
        usual = np.where(lands, _SPRING, np.where(arrives, _HEEL_FIRST, _BALL_FIRST))
        usual_strikes = _chosen([each.strike for each in stay.firsts], usual)
        # A foot that is to turn at once lands on the ball that it turns on.
        soon = np.minimum(np.searchsorted(times, times[first] + _SETTLING[0]), last)
        turns = (np.abs(stay.yaws[soon] - stay.yaws[first]) > _TURNED) & (usual_strikes <= 0)
        usual_strikes[turns] = HEEL_UP
        strikes = usual_strikes[stance]
        usual = np.where(springs, _SPRING, _PEEL)
        pushes = _chosen([each.push for each in stay.lasts], usual)[stance]

        def nearness(time: Floats, seconds: Floats | float, share: Floats | float) -> Floats:
            # Nothing is begun before the first sample, which shows the starting position.
            most = np.minimum(share * (stay.ends - stay.starts), (stay.ends - times[0]).clip(0))
            lasting = np.minimum(seconds, most + 1e-9)[stance]
            result: Floats = (1 - time / lasting).clip(0, 1)
            return result

        level, toes = foot.pitches(stay.rises)
        level = np.maximum(level, HEEL_UP * ease(3 * stay.turning))
        demi = foot.pitches(np.ones(1))[0]
        strikes = np.where(stay.rises > 0, np.maximum(strikes, level), strikes).clip(None, demi)
        # A heel is lowered from the ball more slowly than a sole comes down from the heel.
        seconds = _SETTLING[0] * (1 + (usual_strikes > 0) * ~lands)
        share = (_SLAP / (stay.ends - stay.starts + 1e-9)).clip(_SETTLING[1], 0.9)
        settling = nearness(stay.since, seconds, share)
        pitch = level + (strikes - level) * settling**2 * (toes == 0)
        pitch -= TOES_UP * ease(-3 * stay.turning)
        pushing = nearness(stay.until, np.where(springs, _SPRINGING, _PUSHING[0]), _PUSHING[1])
        pushing *= pushes > 0  # A foot that is given no push leaves as it stands.
        pitch += (pushes.clip(None, demi) - pitch).clip(0) * pushing ** np.where(springs, 2, 3)[
            stance
        ]
        onward = nearness(stay.until, *_RUNNING_OUT) * np.append(ahead, 0).clip(0, 1)[stance]
        onward *= pushes > 0
        before = (last - 1).clip(0)
        spins = np.abs(stay.yaws[last] - stay.yaws[before]) / (times[last] - times[before] + 1e-9)
        rolling = _OVER_THE_TOES + (demi - _OVER_THE_TOES) * ease(spins / _SPINNING)[stance]
        pushing *= ~springs[stance]
        return cls(foot, stay, pitch, toes, ease(1.8 * onward), pushing, level, rolling)

    @cached_property
    def _placing(self) -> Floats:
        return shortest_turn(Y, self.stay.normals) @ about(Y, self.stay.yaws)

    def sole(self, raised: Floats | float = 0.0, rows: Flags | Indices | slice = _ALL) -> Sole:
        """In these samples, with its heel `raised` by this much more."""
        pitch, own, turn = (self.pitch + raised)[rows], self.toes[rows], self._placing[rows]
        # At the very end of a push, it rolls over its toes too.
        over = (pitch - np.maximum(self.level[rows], self.rolling[rows])).clip(0)
        toes = np.minimum(own + over * (0.6 * (own == 0) + 0.8 * self.pushing[rows] ** 2), pitch)
        turns = about(X, pitch - np.pi / 2), about(X, toes - np.pi / 2)
        ankles = self.foot.ankle(*turns)
        # Soft toes spread about as much as they roll.
        ankles[:, 2] += self.foot.rolled(toes - own) * np.where(pitch < 0, 1, 0.92)
        return Sole(turn @ turns[0], turn @ turns[1], self.stay.places[rows] + apply(turn, ankles))

    def ankles(self) -> Floats:
        """At even stages of its `play`, and then by sample."""
        play = self.play()
        ankles = np.tile(self.sole().ankles, (_STAGES + 1, 1, 1))
        for stage in range(1, _STAGES + 1):
            ankles[stage, play > 0] = self.sole(play * stage / _STAGES, play > 0).ankles
        return ankles

    @property
    def landing(self) -> Floats:
        """From 1 to 0, as it takes the shock."""
        return 1 - ease(self.stay.since / _YIELDING)

    def play(self) -> Floats:
        """How much higher its heel may come, to let a trailing knee bend."""
        result: Floats = (_STEEPEST * self.pushing**1.2 - self.pitch).clip(0)
        return result

    def bearing(self) -> Floats:
        """Where on the ground the weight falls: on the heel, mid-foot, the ball or the tip."""
        foot, stay = self.foot, self.stay
        middle, ball, _ = foot.bearing(np.arange(3.0))
        behind = np.interp(self.pitch, (_HEEL_FIRST, 0, 0.35), (0.8 * foot.length, middle, ball))
        behind -= self.onward * (behind - 0.25 * ball).clip(0)
        behind = np.minimum(behind, np.where(self.toes > 0, foot.bearing(stay.rises), np.inf))
        result: Floats = stay.places - behind[:, None] * heading(stay.yaws)
        return result


def _chosen(given: list[float | None], usual: Floats) -> Floats:
    return np.array([own if each is None else each for each, own in zip(given, usual, strict=True)])
