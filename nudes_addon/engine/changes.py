"""Finds the stretch of time in which a party's plans differ from those before an edit.

Only that stretch needs to be danced again. Whatever a plan has that affects the guide must be
compared here: as a row of `_sample_table`, as one of `Plan.curves`, or as one of `_events`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from ..choreography.contacts import Contact
from ..choreography.goals import Revolution, Shaping
from ..choreography.model import Choreography
from ..choreography.spans import Span
from ..choreography.supports import Elevation
from ..geometry.arrays import Flags, Floats
from ..geometry.rotations import Y, about
from ..motion.poses.posture import Posture
from .locomotion.supports import SupportTrack
from .plan.curves.rotation_curve import Curve, RotationCurve
from .plan.floor.itinerary import Key
from .plan.plan import Plan

_Event: TypeAlias = Shaping | Contact | Elevation | Revolution

# Numbers that differ by no more than this are the same.
_TOLERANCE = 1e-6
# A Shape or a contact has an effect for up to this many seconds to either side of its span.
_EVENT_REACH = 0.6
# A movement may flow into the next if that starts less than this many seconds after it ends.
_FLOWING_GAP = 0.1


class RigidMove(NamedTuple):
    """How a dance is moved over the floor, as by an edit: a rotation, and then a shift."""

    rotation: Floats | None  # It is about the scene's origin. None is no rotation.
    shift: Floats

    @property
    def is_identity(self) -> bool:
        return self.rotation is None and not self.shift.any()

    def of(self, posture: Posture) -> Posture:
        """Return the posture, moved. If it is not turned, the two share their orientations."""
        if self.rotation is None:
            return replace(posture, origins=posture.origins + self.shift)
        return posture.moved(self.rotation, self.shift)


class Change(NamedTuple):
    """What an edit has changed. After `end`, each dancer does as before, but maybe elsewhere."""

    start: float
    end: float
    moves: list[RigidMove]  # There is one for each dancer.


class _Interval(NamedTuple):
    """A stretch of time in seconds. Either end may be infinite."""

    start: float
    end: float


def change_between(old_plans: list[Plan], new_plans: list[Plan]) -> Change | None:
    """Return what differs between two sets of a party's plans, or None if nothing can be kept."""
    intervals: list[_Interval] = []
    moves = []
    for old, new in zip(old_plans, new_plans, strict=True):
        if old.dance.style != new.dance.style or old.dance.is_literal != new.dance.is_literal:
            return None
        if bool(old.floor.spells) != bool(new.floor.spells):
            return None
        if (old.barre and old.barre.rail) != (new.barre and new.barre.rail):
            return None
        # The last sample tells how the rest of the dance has moved.
        yaw = new.front.yaws[-1] - old.front.yaws[-1]
        shift = (
            new.support_tracks["lfoot"].places[-1]
            - about(Y, yaw) @ old.support_tracks["lfoot"].places[-1]
        )
        intervals.extend(_differences(old, new, yaw, shift))
        moves.append(_rigid_move(yaw, shift))

    start = min((interval.start for interval in intervals), default=0.0)
    end = max((interval.end for interval in intervals), default=0.0)
    # A dancer who has been moved may no longer meet a partner, or the barre, as before.
    is_tied = len(new_plans) > 1 or new_plans[0].barre is not None
    if is_tied and not all(move.is_identity for move in moves):
        end = np.inf
    return Change(start, end, moves)


def _rigid_move(yaw: float, shift: Floats) -> RigidMove:
    rotation = about(Y, yaw) if abs(yaw) > _TOLERANCE else None
    is_shifted = np.abs(shift).max() > _TOLERANCE
    return RigidMove(rotation, shift if is_shifted else np.zeros(3))


def _differences(old: Plan, new: Plan, yaw: float, shift: Floats) -> Iterator[_Interval]:
    """Yield each stretch of time in which something differs between one dancer's two plans."""
    if interval := _differing_samples(old, new, yaw, shift):
        yield interval
    ending_alike = _curves_that_end_alike(old.curves, new.curves)
    for old_curve, new_curve in zip(old.curves, new.curves, strict=True):
        if interval := _differing_movements(old_curve, new_curve, new_curve in ending_alike):
            yield interval
    for event in _events(old.dance) ^ _events(new.dance):
        yield _Interval(event.span.start - _EVENT_REACH, event.span.end + _EVENT_REACH)
    for keys in _spells(old) ^ _spells(new):
        yield _Interval(keys[0].time, keys[-1].time)


def _differing_samples(old: Plan, new: Plan, yaw: float, shift: Floats) -> _Interval | None:
    """Return the times between the samples that the two plans begin with and end with in common.

    For the ending, the old plan is first turned by the yaw and then shifted.
    """
    if (old.steering is None) != (new.steering is None):
        return _Interval(-np.inf, np.inf)

    count = min(len(old.times), len(new.times))
    new_table = _sample_table(new, 0.0, np.zeros(3))
    old_table = _sample_table(old, 0.0, np.zeros(3))
    differs_from_start = _differs(old_table[:, :count], new_table[:, :count], axis=0)
    if not differs_from_start.any() and len(old.times) == len(new.times):
        return None
    moved_table = _sample_table(old, yaw, shift)
    differs_from_end = _differs(moved_table[:, -count:], new_table[:, -count:], axis=0)[::-1]

    first = _first_set(differs_from_start, default=count - 1)
    last = len(new.times) - 1 - _first_set(differs_from_end, default=count - 1)
    return _Interval(float(new.times[min(first, last)]), float(new.times[max(first, last)]))


def _sample_table(plan: Plan, yaw: float, shift: Floats) -> Floats:
    """Return (quantities, N): what a plan has for each sample, as if it were turned and shifted."""
    rotation = about(Y, yaw)
    weights = plan.weights
    table = [plan.times, plan.front.yaws + yaw]
    table += [is_at_goal.astype(float) for is_at_goal in plan.is_leg_at_goal]
    table += [weights.poise, weights.plie, *weights.floor_touch, *weights.floor_release]
    table += [*weights.arm_freedom, *weights.arm_swing]
    if plan.leeway:
        table += plan.leeway.tracks()
    if plan.barre:
        table += plan.barre.tracks()
    for track in plan.support_tracks.values():
        table += _support_rows(track, rotation, yaw, shift)
    if plan.steering:
        lead, lean, counterpoise = plan.steering
        places = rotation @ lead.places.T + shift[:, None]
        table += [*places, lead.firmness, *(rotation @ lean.T), *(rotation @ counterpoise.T)]
    return np.array(table)


def _support_rows(track: SupportTrack, rotation: Floats, yaw: float, shift: Floats) -> list[Floats]:
    """Return the (N,) quantities of one support. They count only while it bears weight."""
    # These say how each stance is landed on and how it is left.
    manners = np.array(
        [
            [first.strike or 0, first.lift, last.push is None]
            for first, last in zip(track.firsts, track.lasts, strict=True)
        ]
    )
    places = rotation @ track.places.T + shift[:, None]
    quantities = [*places, track.yaws + yaw, track.rises, track.bends, track.knees]
    quantities.extend(manners[track.stance].T)
    down = track.down.astype(float)
    return [down, *(quantity * down for quantity in quantities)]


def _events(dance: Choreography) -> set[_Event]:
    """Return what the dance has that no curve holds.

    Their source lines are left out, because an edit renumbers the lines that follow it.
    """
    events: list[_Event] = [*dance.shapings, *dance.elevations, *dance.tumbles]
    for contact in dance.contacts:
        within = contact.within and contact.within._replace(line=0)
        events.append(contact._replace(within=within))
    return {event._replace(span=event.span._replace(line=0)) for event in events}


def _spells(plan: Plan) -> set[tuple[Key, ...]]:
    """Return the keys of each spell on the floor, without their source lines."""
    return {
        tuple(key._replace(move=key.move._replace(line=0)) for key in spell.keys)
        for spell in plan.floor.spells
    }


def _curves_that_end_alike(olds: list[Curve], news: list[Curve]) -> list[Curve]:
    """Return each new rotation curve that leaves its segment as the old one did, and its roll.

    After an edit, the same orientation may be shared otherwise between the swings and the roll for
    good. Each curve then seems to differ to the end, though the segment soon moves as before.
    """
    alike: list[Curve] = []
    for old, new in zip(olds, news, strict=True):
        if isinstance(new, RotationCurve) and np.allclose(old.last, new.last, atol=_TOLERANCE):
            alike += [new, new.roll]
    return alike


def _differing_movements(old: Curve, new: Curve, ends_alike: bool) -> _Interval | None:
    """Return the times between the keys that two curves begin with and end with in common.

    If it is known that the joint `ends_alike`, it is enough that the last movements are the same.
    """
    old_keys = old.keys()
    new_keys = new.keys()
    count = min(len(old_keys), len(new_keys))
    differs_from_start = _differs(old_keys[:count], new_keys[:count], axis=1)
    if not differs_from_start.any() and len(old_keys) == len(new_keys):
        return None
    old_tail = (old.movement_keys() if ends_alike else old_keys)[::-1][:count]
    new_tail = (new.movement_keys() if ends_alike else new_keys)[::-1][:count]
    differs_from_end = _differs(old_tail, new_tail, axis=1)
    leading = _first_set(differs_from_start, default=count)
    trailing = min(_first_set(differs_from_end, default=count), count - max(leading, 1))

    # A curve's first key is its starting value, and has no span.
    spans = _affected_spans(old.spans, leading - 1, trailing)
    spans += _affected_spans(new.spans, leading - 1, trailing)
    old_result = old_keys[-1, old.TIMING_COLUMNS :]
    new_result = new_keys[-1, new.TIMING_COLUMNS :]
    ends_alike |= trailing > 0 or np.allclose(old_result, new_result, atol=_TOLERANCE)
    start = min(span.start for span in spans) if leading else -np.inf
    end = max((span.end for span in spans), default=0.0) if ends_alike else np.inf
    return _Interval(start, end)


def _affected_spans(spans: Sequence[Span], leading: int, trailing: int) -> list[Span]:
    """Return the spans between so many unchanged ones at each end, and the neighbours they affect.

    A movement shapes the tangents of those that flow into it and out of it, so they count too.
    """
    first = max(leading, 0)
    stop = len(spans) - trailing
    affected = list(spans[first:stop])
    for later in (first, stop, stop + 1):
        if 0 < later < len(spans) and spans[later].start < spans[later - 1].end + _FLOWING_GAP:
            affected += [spans[later - 1], spans[later]]
    # The first unchanged movement sets out from wherever the changed ones have left the joint.
    if trailing:
        affected.extend(spans[stop : stop + 1])
    return affected


def _differs(first: Floats, second: Floats, axis: int) -> Flags:
    """Return whether two tables differ anywhere along this axis."""
    differs: Flags = np.abs(first - second).max(axis=axis) > _TOLERANCE
    return differs


def _first_set(flags: Flags, default: int) -> int:
    """Return the index of the first flag that is set, or the default if none is."""
    return int(flags.argmax()) if flags.any() else default
