"""Kneeling, sitting, lying, and weight on the hands or the head."""

from collections.abc import Iterator

from ..clock import Told
from ..supports import FEET, HANDS, HEAD, KNEES, ROLES, SEAT, TRUNK, Supports
from ..words import sided


def floorwork(supports: Supports) -> Iterator[Told]:
    clock = supports.body.clock
    stays = [stay for role in ROLES if role not in FEET for stay in supports.stays[role]]
    keys = {clock.key_by(stay.first) for stay in stays} | {clock.key_after(s.last) for s in stays}
    posture, hands, is_on_head = "", list[int](), False
    for key in sorted(keys):
        frame, was, had, was_on_head = clock.frames[key], posture, hands, is_on_head
        posture = _posture(supports, key)
        is_lying = supports.bears(TRUNK, frame)
        hands = [] if is_lying else supports.sides(HANDS, frame)
        is_on_head = supports.bears(HEAD, frame) and not is_lying
        if posture != was:
            is_up = bool(supports.sides(FEET, frame))
            yield clock.told(posture or ("stands up" if is_up else "leaves the floor"), key)
        if set(hands) - set(had):
            yield clock.told(f"{'takes' if key else 'has'} weight on {sided(hands, 'hand')}", key)
        if (freed := sorted(set(had) - set(hands))) and not is_lying:
            yield clock.told(f"takes the weight off {sided(freed, 'hand')}", key)
        if is_on_head != was_on_head and not is_lying:
            yield clock.told(f"takes the weight {'on' if is_on_head else 'off'} the head", key)


def _posture(supports: Supports, key: int) -> str:
    body = supports.body
    frame, row = body.clock.frames[key], body.clock.rows[key]
    if supports.bears(TRUNK, frame):
        right, _, front = body.axes(TRUNK)[row, 1]
        if abs(right) > abs(front):
            return f"lies on {sided([int(right < 0)], 'side')}"
        return "lies on the back" if front > 0 else "lies face down"
    if supports.bears(SEAT, frame):
        return "sits on the floor"
    knees = supports.sides(KNEES, frame)
    return f"kneels on {sided(knees, 'knee')}" if knees else ""
