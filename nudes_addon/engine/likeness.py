"""Finds dancers whose parts differ only in where they are danced, so that one dance serves all."""

import cmath
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..choreography.goals import ROOM
from ..choreography.model import Choreography
from ..choreography.spans import Span
from ..geometry.rotations import Y, about
from .changes import RigidMove

_DECIMALS = 3  # Of millimetres, which rounding in a formation's arithmetic never reaches.


class Pattern(NamedTuple):
    """A dance with its place, its front and its source lines taken out.

    Attributes:
        dance: What is left, which is equal for like parts.
        place, front: What was taken out.
        lines: The line of each of its spans.
    """

    dance: Choreography
    place: complex
    front: float
    lines: list[int]

    @classmethod
    def of(cls, dance: Choreography) -> "Pattern":
        lines = []

        def bare(span: Span) -> Span:
            lines.append(span.line)
            return Span(span.start, span.end, 0, span.effort)

        place = dance.starting_place
        front = 0.0 if _heeds_audience(dance) else dance.front
        moved = dance.with_spans(bare).moved(-front, place, 0j)
        locations = [
            each._replace(place=complex(np.round(each.place, _DECIMALS)))
            for each in moved.locations
        ]
        is_unplaced = dance.place is None and bool(locations)
        alike = replace(moved, place=None if is_unplaced else 0j, locations=locations)
        return cls(alike, place, front, lines)

    def move_to(self, other: "Pattern") -> RigidMove:
        """Returns what takes this one's movement to where a like one is danced."""
        yaw = other.front - self.front
        shift = other.place - self.place * cmath.rect(1, yaw)
        return RigidMove(about(Y, yaw) if yaw else None, np.array([shift.imag, 0, shift.real]))


def can_be_copied(dance: Choreography) -> bool:
    """Tells whether a dance has nothing that ties it to one place in the room."""
    return not (dance.barre_holds or dance.reaches or dance.footprints or dance.ground)


def _heeds_audience(dance: Choreography) -> bool:
    has_room_axes = any(getattr(goal, "axes", "") == ROOM for goal in dance.goals)
    return has_room_axes or bool(dance.style.epaulement)
