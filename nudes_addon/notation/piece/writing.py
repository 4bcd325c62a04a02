"""Has a writer draft its text, read it back and mend it, and then fold its repeats."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np

from ...choreography.model import Choreography
from ...geometry.arrays import Floats, degrees_between
from ...problems import Notice, NudesError
from .course import displacements, match_of
from .footwork import Footwork, Landing
from .model import EXACT, TICKS, Piece, Reprise, tick_of
from .outline import UNITS, Outline
from .study import Study

READINGS = 4
_SAME_PLACE = 0.06  # Leg lengths, for a piece that is exact. Others have more in proportion.
_SAME_SECONDS = 1e-3


class Writer(ABC):
    """Writes a Piece in one notation.

    Attributes:
        notation: Its name, for messages.
        inward: 1 if a sign on the very start of a passage belongs to the one before, and -1 if one
            on its very end belongs to the next.
    """

    notation: str
    inward: int

    def __init__(self, piece: Piece) -> None:
        self.piece = piece
        self.studies = [Study(piece, role, self.inward) for role in piece.roles]

    @abstractmethod
    def text(self, reprises: Sequence[Reprise]) -> str:
        """Returns the score, with these passages written only once."""

    @abstractmethod
    def dances(self, text: str) -> list[Choreography]:
        """Reads its own text, and lowers it."""

    @abstractmethod
    def can_repeat(self, reprise: Reprise) -> bool:
        """Tells whether the notation has a sign for a repeat that begins and ends so."""

    @abstractmethod
    def losses(self) -> Iterator[tuple[int, str]]:
        """Yields the source's line and the name of each thing that the notation cannot say."""

    def written(self, readings: int = READINGS) -> tuple[str, list[Notice]]:
        """Returns the score, and a notice of all that it leaves out or says another way.

        Its drafts are read back and mended at most so many times.
        """
        piece = self.piece
        for _ in range(readings):
            drafted = zip(self.studies, self._outlines(self.text([])), strict=True)
            lessons = [study.learn(outline) for study, outline in drafted]
            if not any(lessons):
                break
        kept = self._kept_reprises()
        text = self.text(kept)
        losses = sorted(set(self.losses()))
        notices = [
            Notice(
                f"{self.notation} cannot say {what}, so it is left out", piece.source, line or None
            )
            for line, what in losses
        ]
        folded = {each._replace(model=0) for each in kept}
        message = f"this repeat is written out, as {self.notation} cannot say it with a repeat sign"
        unfolded = (each for each in piece.reprises if each.line and each not in folded)
        return text, notices + [Notice(message, piece.source, e.line, False) for e in unfolded]

    def _outlines(self, text: str) -> list[Outline]:
        dances = zip(self.piece.roles, self.dances(text), strict=True)
        return [Outline(role.dancer, dance, self.piece.last_beat) for role, dance in dances]

    def _kept_reprises(self) -> list[Reprise]:
        """Returns those that dance the same when one of their times stands for all.

        The first time often differs, since it starts from another position.
        """
        left: list[Reprise] = []
        for each in sorted(self.piece.reprises, key=lambda each: (each.start, -each.end)):
            if self.can_repeat(each) and not (left and each.start < left[-1].end):
                left.append(each)
        if not left:
            return []
        written_out = self._outlines(self.text([]))
        kept: list[Reprise] = []
        for is_first_time in (True, False):
            tried = [e if is_first_time else e._replace(model=1 + e.is_mirrored) for e in left]
            tried = [each for each in tried if each.model < each.times]
            faithful = self._faithful(sorted(kept + tried), written_out) if tried else []
            kept += [each for each in tried if each in faithful]
            left = [e for e in left if not any(e.start == other.start for other in kept)]
        # One that is written out after all may have been what another needed before it.
        kept.sort()
        while kept and (faithful := self._faithful(kept, written_out)) != kept:
            kept = faithful
        return kept

    def _faithful(self, reprises: list[Reprise], written_out: list[Outline]) -> list[Reprise]:
        try:
            folded = self._outlines(self.text(reprises))
        except NudesError:  # The second time through cannot follow the first.
            return []
        likenesses = [
            _Likeness(first, second, self.piece.precision)
            for first, second in zip(written_out, folded, strict=True)
        ]
        return [e for e in reprises if all(likeness.holds(e) for likeness in likenesses)]


class _Likeness:
    """Compares a part that is written out with the same part written with repeats."""

    def __init__(self, first: Outline, second: Outline, precision: float) -> None:
        self.precision = precision
        self.reach = _SAME_PLACE * first.dancer.leg_length * np.sqrt(precision / EXACT)
        self.dances = first.dance, second.dance
        self.landings = [Footwork(outline).landings for outline in (first, second)]
        self.moves = [displacements(own) for own in self.landings]
        self.is_in_time = len(first.seconds) == len(second.seconds) and bool(
            np.abs(first.seconds - second.seconds).max() < _SAME_SECONDS
        )
        if self.is_in_time:
            misses = [degrees_between(first.lines(e), second.lines(e)).max(axis=1) for e in UNITS]
            misses.append(np.degrees(np.abs(first.fronts - second.fronts)))
            misses += [np.degrees(np.abs(_bends(first, e) - _bends(second, e))) for e in (0, 1)]
            self.misses = np.array(misses)

    def holds(self, reprise: Reprise) -> bool:
        if not self.is_in_time:
            return False
        # What a wrong last time leaves behind shows in the beat after it.
        first, last = tick_of(reprise.start), tick_of(reprise.end) + TICKS
        misses = self.misses[:, first:last]
        if (
            misses.mean(axis=1).max() > 2 * self.precision
            or misses[:, -1].max() > 3 * self.precision
        ):
            return False
        counts = [
            sum(reprise.start <= each.span.start < reprise.end for each in dance.contacts)
            + sum(reprise.start <= each.span.start < reprise.end for each in dance.floor_moves)
            for dance in self.dances
        ]
        own, other = ([e for e in each[1:] if first < e.tick < last] for each in self.landings)
        return counts[0] == counts[1] and len(own) == len(other) and all(map(self._is_met, own))

    def _is_met(self, landing: Landing) -> bool:
        match = match_of(landing, self.landings[1])
        return bool(
            match and abs(self.moves[0][landing.tick] - self.moves[1][match.tick]) < self.reach
        )


def _bends(outline: Outline, foot: int) -> Floats:
    """Returns a standing knee's bend by tick. A rise counts as a radian, to be noticed too."""
    return np.array([level.bend + level.rise if level else 0.0 for level in outline.levels[foot]])
