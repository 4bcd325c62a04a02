"""Finds the stretch of time in which two plans of a party differ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..choreography.contacts import Contact
from ..choreography.goals import Revolution, Shaping
from ..choreography.model import Choreography
from ..choreography.spans import Span
from ..choreography.supports import Elevation
from ..geometry.arrays import Floats
from ..geometry.rotations import Y, about
from .plan.curves.joint_curves import Amount, Link
from .plan.plan import Plan

_SAME = 1e-6
_SHAPING = 0.6  # seconds for which a shape or a contact lingers


class Change(NamedTuple):
    """In seconds. After its end, each dancer does the same as before, but maybe elsewhere."""

    start: float
    end: float
    # By dancer, the turn about the scene's origin and then the shift. None is no turn, or a shift
    # that only the dancing can tell.
    moves: list[tuple[Floats | None, Floats | None]]


def change_between(olds: list[Plan], news: list[Plan]) -> Change | None:
    """None if they have nothing in common."""
    spans, moves = [], []
    for old, new in zip(olds, news, strict=True):
        if (old.dance.style, old.dance.is_literal) != (new.dance.style, new.dance.is_literal):
            return None
        # The last sample tells how the rest of the dance has moved.
        angle = new.front.yaws[-1] - old.front.yaws[-1]
        turn = about(Y, angle)
        shift = new.stays["lfoot"].places[-1] - turn @ old.stays["lfoot"].places[-1]
        spans += [_differing_samples(old, new, angle, shift), *_differing_events(old, new)]
        is_planned = not (
            new.dance.tumbles or new.spins.any() or old.dance.tumbles or old.spins.any()
        )
        shift = shift * (np.abs(shift).max() > _SAME)
        moves.append((turn if abs(angle) > _SAME else None, shift if is_planned else None))
    found = [span for span in spans if span]
    start, end = min((e[0] for e in found), default=0.0), max((e[1] for e in found), default=0.0)
    # Partners who have not moved alike no longer meet as they did.
    if len(news) > 1 and any(
        turn is not None or shift is None or shift.any() for turn, shift in moves
    ):
        end = np.inf
    return Change(start, end, moves)


def _differing_samples(
    old: Plan, new: Plan, angle: float, shift: Floats
) -> tuple[float, float] | None:
    count = min(len(old.times), len(new.times))
    if old.stays.keys() != new.stays.keys() or (old.steering is None) != (new.steering is None):
        return -np.inf, np.inf
    table = _table(new, 0.0, np.zeros(3))
    before = np.abs(_table(old, 0.0, np.zeros(3))[:, :count] - table[:, :count]).max(axis=0) > _SAME
    if not before.any() and len(old.times) == len(new.times):
        return None
    after = np.abs(_table(old, angle, shift)[:, -count:] - table[:, -count:]).max(axis=0) > _SAME
    first = before.argmax() if before.any() else count - 1
    last = len(new.times) - 1 - (after[::-1].argmax() if after.any() else count - 1)
    return float(new.times[min(first, last)]), float(new.times[max(first, last)])


def _table(plan: Plan, angle: float, shift: Floats) -> Floats:
    """All that it has by sample, in rows, as if turned about the origin and then shifted."""
    turn = about(Y, angle)
    rows = [plan.times, plan.front.yaws + angle, plan.spins, plan.poised, plan.pitch]
    rows += [plan.in_plie]
    rows += [*plan.at_goals, *plan.touching, *plan.free_arms, *plan.swinging, *plan.releasing]
    for stay in plan.stays.values():
        down = stay.down
        manners = np.array(
            [
                [a.strike or 0, a.lift, b.push is None]
                for a, b in zip(stay.firsts, stay.lasts, strict=True)
            ]
        )
        own = [
            *(turn @ stay.places.T + shift[:, None]),
            stay.yaws + angle,
            stay.rises,
            stay.bends,
            stay.knees,
        ]
        rows += [down, *(each * down for each in (*own, *manners[stay.stance].T))]
    if plan.steering:
        lead, lean = plan.steering
        rows += [*(turn @ lead.places.T + shift[:, None]), lead.firmness, *(turn @ lean.T)]
    return np.array(rows)


def _differing_events(old: Plan, new: Plan) -> Iterator[tuple[float, float] | None]:
    for was, now in zip(old.curves, new.curves, strict=True):
        yield _differing_curve(was, now)
    for event in _events(old.dance) ^ _events(new.dance):
        yield event.span.start - _SHAPING, event.span.end + _SHAPING


def _events(dance: Choreography) -> set[Shaping | Contact | Elevation | Revolution]:
    """Those that no curve holds. An edit renumbers the lines after it, so these have none."""

    def unlined(span: Span) -> Span:
        return span._replace(line=0)

    contacts = [
        each._replace(within=each.within and unlined(each.within)) for each in dance.contacts
    ]
    events: list[Shaping | Contact | Elevation | Revolution]
    events = [*dance.shapings, *contacts, *dance.elevations, *dance.tumbles]
    return {each._replace(span=unlined(each.span)) for each in events}


def _differing_curve(old: Amount | Link, new: Amount | Link) -> tuple[float, float] | None:
    """A movement shapes the ends of those to either side of it, so they count too."""
    was, now = old.keys(), new.keys()
    count = min(len(was), len(now))
    is_unlike = np.abs(was[:count] - now[:count]).max(axis=1) > _SAME
    if not is_unlike.any() and len(was) == len(now):
        return None
    leading = int(is_unlike.argmax()) if is_unlike.any() else count
    is_unlike = np.abs(was[::-1][:count] - now[::-1][:count]).max(axis=1) > _SAME
    trailing = min(int(is_unlike.argmax()) if is_unlike.any() else count, count - leading)
    # A curve's first key is its starting value, and has no span.
    spans = [_spans_about(each.spans, leading - 1, trailing) for each in (old, new)]
    start = min(span.start for own in spans for span in own) if leading else -np.inf
    ends_alike = trailing or np.allclose(was[-1, new.TIMING :], now[-1, new.TIMING :], atol=_SAME)
    return start, max(span.end for own in spans for span in own) if ends_alike else np.inf


def _spans_about(spans: Sequence[Span], leading: int, trailing: int) -> list[Span]:
    """Those that differ, with any that flow into them or out of them."""
    first, stop = max(leading, 0), len(spans) - trailing
    own = list(spans[first:stop])
    for before, after in ((first - 1, first), (stop - 1, stop), (stop, stop + 1)):
        if before >= 0 and after < len(spans) and spans[after].start < spans[before].end + 0.1:
            own += [spans[before], spans[after]]
    # The first that is alike sets out from where the others left the joint.
    return own + list(spans[stop : stop + 1] if trailing else ())
