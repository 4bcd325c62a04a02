"""Writes out a staff's repeats."""

from bisect import bisect_left
from collections.abc import Sequence

from ...text.words import Reporter
from ..model import Score, Sign, Staff, order
from .turns import with_turns_resolved


def unrolled(
    score: Score, staff: Staff, reporter: Reporter, called_turns: Sequence[Sign] = ()
) -> list[Sign]:
    """Returns a staff's signs in the order in which they are danced, on their danced beats.

    Every turn has its amount, and no front signs are left.
    """
    signs = sorted(with_turns_resolved(staff, reporter, called_turns), key=order)
    beats = [sign.beat for sign in signs]
    danced: list[Sign] = []
    for passage in score.passages():
        own = signs[bisect_left(beats, passage.start) : bisect_left(beats, passage.end)]
        if passage.is_mirrored:
            own = [sign.mirrored() for sign in own]
        if passage.shift:
            own = [sign.at(sign.beat + passage.shift) for sign in own]
        danced += own
    return danced
