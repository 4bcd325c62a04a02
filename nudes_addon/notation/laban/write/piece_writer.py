"""Writes a Piece as a Laban Score, and so as a `.laban` text."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ....choreography.contacts import Contact
from ....choreography.model import Choreography
from ....choreography.parts import Part
from ....choreography.spans import Span
from ....choreography.tempo import TempoMap
from ...piece.model import TICKS, Piece, Reprise, tick_of
from ...piece.study import Study
from ...piece.writing import Writer
from ...stage.placement import LAST_REST, METRE
from ...text.contact_words import verb_of
from ...text.floor_words import floor_words
from ...text.group_words import formation_words
from ...text.words import Reporter
from ..lower.choreography import lower_score
from ..lower.cues import part_of, sign_of
from ..model import START, Repeat, Score, Sign, Staff, on_tick
from ..read.reader import read_laban
from ..vocabulary import BARRE_SIDES
from .gesture_signs import GestureSigns
from .support_signs import SupportSigns
from .ways import timed, way_of
from .writer import laban_text

_Value = TypeVar("_Value")
_SOMERSAULT_AXIS_X = 0.5  # A tumble about an axis with a larger x than this is a somersault.


class LabanWriter(Writer):
    """`by_links` gives each link of a bent limb a direction of its own."""

    notation = "Labanotation"
    inward = -1

    def __init__(self, piece: Piece, by_links: bool = False) -> None:
        super().__init__(piece)
        self._by_links = by_links
        # Labanotation has no upbeat, so that becomes a short first bar.
        upbeat = ((0.0, piece.upbeat),) if piece.upbeat else ()
        self._time = replace(piece.time, metres=(*upbeat, *piece.time.metres))

    def can_repeat(self, reprise: Reprise) -> bool:
        edges = (reprise.start, reprise.start + reprise.length)
        return all(math.isclose(self._time.bar_of(beat)[1], 1) for beat in edges)

    def dances(self, text: str) -> list[Choreography]:
        score = read_laban(text, "draft.laban")
        score = replace(score, own_style=self.piece.roles[0].dance.style)
        tempo = score.margins.played(score.danced_tempo())
        return lower_score(score, tempo, Reporter(""), [[] for _ in score.staffs])[0]

    def losses(self) -> Iterator[tuple[int, str]]:
        for role in self.piece.roles:
            for elevation in role.dance.elevations:
                yield elevation.span.line, "the height of this position in the air"

    def text(self, reprises: Sequence[Reprise]) -> str:
        piece, folding = self.piece, _Folding(reprises)
        staffs = [self._staff(study, folding) for study in self.studies]
        last = tick_of(piece.last_beat) / TICKS
        end = max([0.0, *(sign.end for staff in staffs for sign in staff.signs)])
        written_last = folding.written(last)
        if end < written_last or not any(staff.signs for staff in staffs):
            length = min(written_last - end, 1)
            staffs[0].signs.append(
                Sign("pause").at(written_last - length if length else START, length)
            )
        rest = piece.lead_out_after(last + max(end - written_last, 0))
        tempos = folding.changes(
            [each for each in self._time.tempos if each[0] < last or not each[0]]
        )
        time = TempoMap(
            tempos, folding.changes([e for e in self._time.metres if e[0] < last or not e[0]])
        )
        margins = piece.margins.counted_from(0.0, piece.time)
        score = Score(
            piece.source,
            staffs,
            piece.title,
            time,
            piece.style,
            list(folding.repeats(time)),
            margins=margins._replace(lead_out=None if abs(rest - LAST_REST) < 1e-4 else rest),
            remarks=piece.remarks,
        )
        return laban_text(score)

    def _staff(self, study: Study, folding: "_Folding") -> Staff:
        role = study.role
        signs = [*SupportSigns(study).signs(), *GestureSigns(study, self._by_links).signs()]
        signs += [*_floor_and_formations(study), *_barre(study)]
        signs += [sign for contact in study.contacts() for sign in _contact(study, contact)]
        last = study.last / TICKS
        for beat, note in role.notes:
            sign = sign_of(note, beat)
            signs.append(
                sign
                if sign.is_start
                else sign.at(sign.beat, max(min(sign.length, last - sign.beat), 0))
            )
        signs = list(folding.signs(signs))
        signs += [
            Sign("comment", text=e.text).at(folding.written(e.beat), 0) for e in role.comments
        ]
        place = role.dance.starting_place / METRE
        return Staff(
            signs,
            role.name,
            role.figure,
            place=complex(round(place.real, 3), round(place.imag, 3)) if role.is_placed else None,
            is_under_way=role.dance.is_under_way,
            group=role.group,
            remarks=[
                each._replace(beat=folding.written(each.beat) or START) for each in role.remarks
            ],
        )


class _Folding:
    """Takes danced beats to written ones, when some passages are written only once."""

    def __init__(self, reprises: Sequence[Reprise]) -> None:
        self._reprises = reprises
        self._ends = [each.end for each in reprises]
        self._saved = [0.0]  # The beats that are not written, before each of the reprises.
        for each in reprises:
            self._saved.append(self._saved[-1] + each.length * (each.times - 1))

    def _place_of(self, beat: float) -> tuple[float, Reprise | None, int]:
        """Returns the written beat, and any reprise that it is in with the number of that time."""
        number = bisect_left(self._ends, beat + 1e-6)
        if number == len(self._reprises) or beat < self._reprises[number].start:
            return beat - self._saved[number], None, 0
        reprise = self._reprises[number]
        time = int((beat + 1e-6 - reprise.start) // reprise.length)
        return on_tick(beat - self._saved[number] - time * reprise.length), reprise, time

    def written(self, beat: float) -> float:
        return self._place_of(beat)[0]

    def signs(self, signs: list[Sign]) -> Iterator[Sign]:
        for sign in signs:
            beat, reprise, time = self._place_of(sign.beat)
            if reprise is None or time == reprise.model:
                yield sign.at(beat)

    def changes(self, changes: list[tuple[float, _Value]]) -> tuple[tuple[float, _Value], ...]:
        """Returns those of the tempo or of the metre that are not in a later time through."""
        places = ((self._place_of(beat), value) for beat, value in changes)
        return tuple((on_tick(beat), value) for (beat, _, time), value in places if not time)

    def repeats(self, time: TempoMap) -> Iterator[Repeat]:
        for each in self._reprises:
            start = self.written(each.start)
            first, after = (time.bar_of(beat)[0] for beat in (start, start + each.length))
            yield Repeat(first, after - 1, each.times, each.is_mirrored)


def _on_ticks(sign: Sign, span: Span) -> Sign:
    start = tick_of(span.start)
    return timed(sign, start, 0 if span.is_start else max(tick_of(span.end), start + 1))


def _floor_and_formations(study: Study) -> Iterator[Sign]:
    for movement, move in study.floor_moves():
        yield timed(Sign("floor", text=floor_words(move)), *movement)
    for formation in study.role.dance.formations:
        yield _on_ticks(Sign("formation", text=formation_words(formation)), formation.span)
    for tumble in study.outline.tumbles:
        is_somersault = tumble.axis and abs(tumble.axis[0]) > _SOMERSAULT_AXIS_X
        sign = Sign(
            "somersault" if is_somersault else "cartwheel", amount=round(math.degrees(tumble.angle))
        )
        yield timed(sign, *map(study.outline.tick_at, tumble.span[:2]))


def _barre(study: Study) -> Iterator[Sign]:
    dance = study.role.dance
    for span, way in dance.barre_holds:
        degrees = math.degrees(way - dance.front_at(span.start))
        side = min(BARRE_SIDES, key=lambda e: abs(math.remainder(BARRE_SIDES[e] - degrees, 360)))
        yield Sign("barre", words=frozenset({side})).at(span.start, 0)
        if span.start < span.end < study.last / TICKS:
            yield Sign("barre", words=frozenset({"none"})).at(span.end, 0)


def _contact(study: Study, contact: Contact) -> Iterator[Sign]:
    words = {"leaning"} if contact.is_leaning else set()
    other = contact.other
    if contact.site:
        words.add("there")
        roles = {part: role for role, part in study.role.dancer.rest.roles.parts.items()}
        other = (
            part_of(roles[contact.site.segment]) if contact.site.segment in roles else Part("waist")
        )
    surface = (way_of(np.array(contact.surface), 1),) if contact.surface else ()
    sign = Sign(verb_of(contact), contact.part, ways=surface, other=other, partner=contact.partner)
    span = contact.span
    first, last = tick_of(span.start), tick_of(min(span.end, study.last / TICKS))
    beat = START if span.is_start else first / TICKS
    if first == last < study.last:
        yield replace(sign, words=frozenset({*words, "passing"})).at(beat, 0)
    elif span.is_start or last == study.last:
        yield replace(sign, words=frozenset({*words, "held"})).at(beat, 0)
        yield from [Sign("releases", contact.part).at(last / TICKS, 0)] * (last < study.last)
    else:
        yield replace(sign, words=frozenset(words)).at(beat, (last - first) / TICKS)
