"""What bears a dancer's weight, and when."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.motion import Touch
from ...motion.poses.balance import LEVEL
from .body import Body
from .clock import NEAR

FEET, KNEES, HANDS = ("lfoot", "rfoot"), ("lleg", "rleg"), ("lhand", "rhand")
SEAT, TRUNK, HEAD = "pelvis", "chest", "head"
ROLES = (*FEET, *KNEES, *HANDS, SEAT, TRUNK, HEAD)
ON_FLOOR = 0.025  # lengths of the leg
_PLANTED = 0.35  # lengths of the leg a second
_AIRBORNE = 0.01


class Stance(NamedTuple):
    first: float
    last: float


class Supports:
    def __init__(self, body: Body, touches: list[Touch]) -> None:
        """`touches` are those of the floor, by the body's own parts."""
        self.body = body
        # A script's TOUCH names one contact with the floor, and is silent on the others.
        if touches and body.motion.counts:
            found = {
                role: [Stance(t.first, t.last) for t in touches if t.part == body.part(role)]
                for role in ROLES
            }
        else:
            found = {role: stances_of(body.motion.frames, _bears(body, role)) for role in ROLES}
        self.stays = {role: merged(stays) for role, stays in found.items()}
        for side, role in enumerate(FEET):
            self.stays[role] = self._without_stumbles(side, self.stays[role])

    def _without_stumbles(self, side: int, stays: list[Stance]) -> list[Stance]:
        """A foot that neither rose nor went anywhere has taken no step."""
        body, kept = self.body, stays[:1]
        for stay in stays[1:]:
            rows = slice(body.row(kept[-1].last), body.row(stay.first) + 1)
            foot = body.motion.centres[rows, body.branch(FEET[side])] * LEVEL
            ranged = np.ptp(foot, axis=0).max(axis=1).min() / body.leg_length
            # The other foot, as it points, may prise a straight leg off the floor.
            is_prised = (
                body.soles[1 - side, rows].max() < ON_FLOOR and body.knees[side, rows].max() < 10
            )
            if ranged < 0.05 and (is_prised or body.soles[side, rows].max() < _AIRBORNE):
                kept[-1] = Stance(kept[-1].first, stay.last)
            else:
                kept.append(stay)
        return kept

    def around(self, role: str, frame: float) -> tuple[Stance | None, Stance | None]:
        """The last stay to have begun by this frame, and the next."""
        stays = self.stays[role]
        number = bisect_right(stays, frame + NEAR, key=lambda stay: stay.first)
        return stays[number - 1] if number else None, stays[number] if number < len(stays) else None

    def bears(self, role: str, frame: float, until: float | None = None) -> bool:
        stay = self.around(role, frame)[0]
        return stay is not None and stay.last > (frame if until is None else until) - NEAR

    def sides(self, roles: tuple[str, str], frame: float, until: float | None = None) -> list[int]:
        return [side for side, role in enumerate(roles) if self.bears(role, frame, until)]

    def is_down(self, frame: float) -> bool:
        """Whether the dancer kneels, sits or lies."""
        return any(self.bears(role, frame) for role in (*KNEES, SEAT, TRUNK))

    def flights(self) -> Iterator[Stance]:
        """From each take-off to its landing."""
        body, clearance = self.body, self.body.clearance()
        borne = merged(stay for stays in self.stays.values() for stay in stays)
        for before, after in pairwise(borne):
            if clearance[body.row(before.last) : body.row(after.first) + 1].max() > _AIRBORNE:
                yield Stance(before.last, after.first)


def merged(stays: Iterable[Stance], gap: float = NEAR) -> list[Stance]:
    found: list[Stance] = []
    for stay in sorted(stays):
        if found and stay.first <= found[-1].last + gap:
            found[-1] = Stance(found[-1].first, max(found[-1].last, stay.last))
        else:
            found.append(stay)
    return found


def stances_of(frames: Floats, holds: Flags) -> list[Stance]:
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2)
    return [Stance(float(frames[first]), float(frames[end - 1])) for first, end in edges]


def _bears(body: Body, role: str) -> Flags:
    """By sample, from the shapes alone."""
    if role in KNEES:
        side = KNEES.index(role)
        height = (body.legs[side, :, 1, 1] - body.floor) / body.leg_length
        kneels: Flags = (height < 0.12) & (body.knees[side] > 45)
        return kneels
    if role == TRUNK:  # a rigid back may be propped up by the head or the hips
        lies: Flags = (body.clearance([body.part(role)]) < 0.12) & (
            np.abs(body.axes(role)[:, 1, 1]) < 0.4
        )
        return lies
    parts = [body.part(role)] if role == SEAT else body.branch(role)
    if role not in FEET:
        return body.clearance(parts) < 2 * ON_FLOOR
    side = FEET.index(role)
    is_low = body.soles[side] < ON_FLOOR
    is_planted = is_low & (body.speed(parts) < _PLANTED)
    is_planted[[0, -1]] = is_low[[0, -1]]  # what comes before and after is not known
    # Beside a flat foot, one that is pointed on the floor bears nothing.
    is_pointed = (body.heels[side] > 50) & (body.heels[1 - side] < 20)
    has_other = body.soles[1 - side] < ON_FLOOR
    # The only foot on the floor bears the weight even if it slides.
    found: Flags = (is_planted & ~(is_pointed & has_other)) | (is_low & ~has_other)
    return found
