"""How much room a score leaves for accompaniment, and how an added turn keeps to that."""

from typing import NamedTuple

import numpy as np

from ...choreography.goals import Contraction, Direction, Goal, Orientation
from ...choreography.parts import ARM_PARTS, HAND_PARTS
from ...geometry.arrays import Flags, Floats, Indices, flags_at
from ...motion.easing import ease
from ...motion.filters import smoothed, time_from

_TRUNK_PARTS = ("pelvis", "torso", "chest", "shoulders", "hip", "weight")
_HEAD_PARTS = ("head", "face")
_PIN_TIME = 0.5  # Seconds before and after an arrival in which an added turn is drawn to nought.
_POSTURE_TIME = 1.6  # Seconds. What lasts longer than this is a posture, and not a movement.
_WRITTEN_ANGLE = 10.0  # Degrees from neutral, at which a joint's posture is wholly the score's.
_LEAST_WRITTEN_ANGLE = 2.0  # Degrees.
_SETTLING_TIME = 1.0  # Seconds in which it is the dancer's again, after a sign takes it to neutral.
_BLEND_TIME = 0.6  # Seconds in which an Effort takes over.


class Leeway(NamedTuple):
    """By sample, all that accompaniment must know of a score."""

    freedom: Floats  # (N,): 1 on the feet and alone, and 0 in floor work or a partner's hold.
    planted: Floats  # (N,): 1 while the dancer is poised, with both feet on the floor.
    epaulement: Floats  # (N,): the degrees by which an unwritten head turns to the audience.
    standing_side: Floats  # (N,): in travel, from -1 on the left foot to 1 on the right.
    efforts: Floats  # (N, 4), as an Effort has them.
    # Whether a sign arrives, (N,): for `any` part, the `trunk`, the `head`, or as `elbow -1`.
    arrivals: dict[str, Flags]

    def only(self, rows: slice) -> "Leeway":
        arrivals = {joint: arrives[rows] for joint, arrives in self.arrivals.items()}
        return Leeway(
            self.freedom[rows],
            self.planted[rows],
            self.epaulement[rows],
            self.standing_side[rows],
            self.efforts[rows],
            arrivals,
        )

    def tracks(self) -> list[Floats]:
        """Every array that it holds, each (N,), so that two can be compared."""
        weights = [self.freedom, self.planted, self.epaulement, self.standing_side]
        arrivals = [arrives.astype(float) for arrives in self.arrivals.values()]
        return [*weights, *self.efforts.T, *arrivals]

    def pins(self, joint: str, written_angles: Floats) -> Flags:
        """(N,): where the trunk or the head must be just as it is written.

        While a sign has it turned by these degrees, it is part of every position that arrives.
        """
        is_turned = written_angles > _LEAST_WRITTEN_ANGLE
        pins: Flags = self.arrivals[joint] | (self.arrivals["any"] & is_turned)
        return pins

    def blended_efforts(self, times: Floats) -> Floats:
        return smoothed(times, self.efforts, _BLEND_TIME) if self.efforts.any() else self.efforts


def arrivals_of(goals: list[Goal], times: Floats) -> dict[str, Flags]:
    """For each joint that is accompanied, (N,) whether one of these goals ends in the sample.

    The starting position counts too, so it is as it is written in every part.
    """
    joints = ["any", "trunk", "head"]
    joints += [f"{joint} {side}" for joint in ("arm", "elbow", "wrist") for side in (-1, 1)]
    moments = {joint: [0.0] for joint in joints}
    for goal in goals:
        for joint in ["any", *_joints_fixed_by(goal)]:
            moments[joint].append(goal.span.end)
    return {joint: flags_at(_rows(times, own), len(times)) for joint, own in moments.items()}


def efforts_of(goals: list[Goal], times: Floats) -> Floats:
    """(N, 4): the Effort of whichever gesture is under way."""
    efforts = np.zeros((len(times), 4))
    for span in (goal.span for goal in goals if any(goal.span.effort)):
        first, last = _rows(times, [span.start, span.end])
        efforts[first : last + 1] = span.effort
    return efforts


def pinned(times: Floats, turns: Floats, arrives: Flags) -> Floats:
    """The added `turns`, (N, K), made to pass through nought at each arrival.

    Their value at the arrival is subtracted, fading out to either side. So their speed is kept, and
    the part goes through its written place without stopping there.
    """
    rows = np.flatnonzero(arrives)
    if not len(rows):
        return turns
    pins = np.concatenate([[-np.inf], times[rows], [np.inf]])
    values = np.pad(turns[rows], ((1, 1), (0, 0)))
    after = np.searchsorted(pins, times)
    before = after - 1
    reach = np.minimum(pins[after] - pins[before], _PIN_TIME)
    leaving = 1 - ease((times - pins[before]) / reach)
    coming = 1 - ease((pins[after] - times) / reach)
    result: Floats = turns - leaving[:, None] * values[before] - coming[:, None] * values[after]
    return result


def unwritten_share(times: Floats, written_angles: Floats, arrives: Flags) -> Floats:
    """(N, 1): 1 where a joint's posture is left to the dancer, and 0 where it is the score's.

    It is the score's while it is turned by these degrees, and about each sign that arrives for it.
    """
    share: Floats = 1.0 - ease(written_angles / _WRITTEN_ANGLE)
    is_sign = arrives & (times > 0)
    if is_sign.any():
        share *= ease(time_from(times, is_sign) / _SETTLING_TIME)
    if share.min() < 1:
        # A joint that is free only for a moment is still the score's.
        share *= posture_of(times, share)
    return share[:, None]


def posture_of(times: Floats, turns: Floats) -> Floats:
    """The slow part of these turns, which is what is left of them in a held position."""
    return smoothed(times, turns, _POSTURE_TIME)


def delayed(times: Floats, values: Floats, seconds: float) -> Floats:
    """Values of shape (N, K), as they were this long before."""
    return np.column_stack([np.interp(times - seconds, times, column) for column in values.T])


def _joints_fixed_by(goal: Goal) -> list[str]:
    name, side = goal.part
    if name in _TRUNK_PARTS:
        return ["trunk"]
    if name in _HEAD_PARTS:
        return ["head"]
    if not side or _is_left_to_style(goal):
        return []
    if name in HAND_PARTS:
        # A hand that is aimed in the room would be taken off its aim by the elbow too.
        is_on_forearm = isinstance(goal, Orientation)
        return [f"wrist {side}"] if is_on_forearm else [f"wrist {side}", f"elbow {side}"]
    if name in ARM_PARTS:
        # A whole arm's direction is that from shoulder to wrist, which leaves the elbow free.
        is_elbow_free = name == "arm" and not isinstance(goal, Contraction)
        return [f"arm {side}"] if is_elbow_free else [f"arm {side}", f"elbow {side}"]
    return []


def _is_left_to_style(goal: Goal) -> bool:
    """Whether it only takes an elbow or a wrist back to however the dancer likes to hold it."""
    if isinstance(goal, Contraction):
        return goal.bend is None
    return isinstance(goal, Direction) and goal.vector is None and goal.part.name in HAND_PARTS


def _rows(times: Floats, moments: list[float]) -> Indices:
    """The starting position, which is long before any sample, is seen at time 0."""
    rows: Indices = np.searchsorted(times, np.clip(moments, 0, None) - 1e-6)
    return rows.clip(max=len(times) - 1)
