"""Makes a Piece of a Laban score, without dancing it."""

from collections.abc import Iterator
from dataclasses import replace

from ...choreography.parts import Part
from ...choreography.tempo import TempoMap
from ...engine.plan.bodies import segment_of
from ...motion.poses.dancer import Dancer
from ..piece.model import Piece, Reprise, Role
from ..stage.placement import LAST_REST
from ..stage.settings import Settings
from ..text.cue_words import Note
from ..text.remarks import Remark, remarks_in
from .lower.choreography import last_beat_of
from .lower.cues import cues_of
from .model import Score, Sign
from .perform import lowered


def with_remarks(score: Score, text: str) -> Score:
    """Returns a score that has the remarks of the text that it was read from."""
    timed = [{sign.line: sign.beat for sign in reversed(e.in_order())} for e in score.staffs]
    header, *remarks = remarks_in(text, timed)
    staffs = [replace(staff, remarks=own) for staff, own in zip(score.staffs, remarks, strict=True)]
    return replace(score, staffs=staffs, remarks=header)


def piece_of_score(score: Score, settings: Settings) -> Piece:
    score, ensemble, company, dances, staffs, _, reporter = lowered(score, settings)
    pace = settings.pace(score.tempo)
    dancers = [company.dancers[first] for first in ensemble.firsts]
    last_beat = last_beat_of(staffs)
    shifts = [(each.end, each.shift) for each in score.passages()]

    def danced(written: float) -> float:
        return max(written, 0) + next(shift for end, shift in shifts if written < end)

    roles = [
        Role(
            dances[number],
            dancers[number],
            staff.name,
            staff.figure,
            staff.group,
            is_placed=staff.place is not None or (len(staffs) > 1 and staff.group.size == 1),
            notes=list(_notes(staffs[number], number, dancers, last_beat)),
            comments=[
                Remark(danced(e.beat), e.text, e.line) for e in staff.signs if e.kind == "comment"
            ],
            remarks=[each._replace(beat=danced(each.beat)) for each in staff.remarks],
            effort_lines=[sign.line for sign in staff.signs if sign.kind == "effort"],
        )
        for number, staff in enumerate(score.staffs)
    ]
    lead_in, lead_out = score.margins[:2]
    reprises = []
    for repeat in score.repeats:
        start, end = score.span_of(repeat)
        reprises.append(
            Reprise(
                danced(start), end - start, repeat.times, repeat.is_alternating, repeat.lines[0]
            )
        )
    return Piece(
        score.source,
        score.title,
        _with_upbeat(score.danced_tempo().faster(pace)),
        score.style,
        roles,
        last_beat,
        score.margins._replace(
            lead_in=lead_in and lead_in / pace, lead_out=LAST_REST if lead_out is None else lead_out
        ),
        reprises=reprises,
        remarks=score.remarks,
        folder=settings.folder_of(score.source),
        notices=[*score.notices, *reporter.notices.values()],
    )


def _with_upbeat(time: TempoMap) -> TempoMap:
    """Labanotation has no upbeat, and writes one as a short first bar."""
    if len(time.metres) < 2:
        return time
    (_, first), (start, beats), *_ = time.metres
    return replace(time, metres=time.metres[1:]) if start == first < beats else time


def _notes(
    signs: list[Sign], own: int, dancers: list[Dancer], last_beat: float
) -> Iterator[tuple[float, Note]]:
    roles = [{part: role for role, part in each.rest.roles.parts.items()} for each in dancers]

    def key_of(owner: int, part: Part) -> str:
        return f"{roles[owner].get(segment_of(dancers[owner], part), 'chest')} {owner}"

    for cue in cues_of(signs, own, key_of, float, (0, last_beat)):
        other, _, owner = cue.other.partition(" ")
        partner = int(owner) if owner and int(owner) != own else None
        role, _, _ = cue.part.partition(" ")
        beats = cue.last - cue.first
        yield cue.first, Note(cue.kind, role, cue.word, cue.amount, beats, other, partner, cue.line)
