"""Makes a Piece of a Benesh score, without dancing it."""

import math
from collections.abc import Iterator
from itertools import pairwise

from ...choreography.tempo import TempoMap
from ...motion.cues import LASTING
from ...problems import Notice
from ..piece.model import Piece, Reprise, Role
from ..stage.groups import Ensemble
from ..stage.perform import Company
from ..stage.settings import Settings
from ..text.cast import Call
from ..text.cue_words import Note
from ..text.remarks import Remark, remarks_in
from ..text.words import Reporter
from .lower.sign_warnings import SignWarnings
from .model import Frame, Score, tempo_of
from .perform import check_length, lower_staves, rest_after
from .read.cues import cues_in


def piece_of_staves(score: Score, text: str, settings: Settings, pace: float) -> Piece:
    """`text` is what the score was read from, and `pace` multiplies every tempo."""
    staves = score.staves
    reporter = Reporter(score.source)
    calls = [Call(stave.dancer, stave.figure, stave.figure_line) for stave in staves]
    ensemble = Ensemble(calls, [stave.group for stave in staves], reporter)
    company = Company.called(ensemble, settings, score.source)
    dancers = [company.dancers[first] for first in ensemble.firsts]

    first = score.frames[0].beat
    time = TempoMap(tempo_of(score.frames).faster(pace).tempos, _metres(score.frames))
    lead_in = score.margins.lead_in and score.margins.lead_in / pace
    margins = score.margins._replace(lead_in=lead_in)
    played = margins.played(time)
    seconds = [[played.seconds(frame.beat - first) for frame in stave.frames] for stave in staves]
    film_frames = [[1 + settings.fps * each for each in own] for own in seconds]
    check_length(staves, film_frames, company, reporter)
    moving = [stave.without_passing_frames() for stave in staves]
    warnings = [SignWarnings(e.frames, [1.0] * len(e.frames), reporter) for e in moving]
    dances = lower_staves(moving, dancers, played, warnings)

    last_beat = max(stave.frames[-1].beat for stave in staves) - first
    ends = (
        own[-1] + rest_after(e, settings.fps) / settings.fps
        for e, own in zip(staves, seconds, strict=True)
    )
    margins = margins._replace(lead_out=max(ends) - played.seconds(last_beat))
    header, *remarks = remarks_in(text, [_beats_by_line(stave, first) for stave in staves])
    roles = [
        Role(
            dance,
            dancer,
            stave.dancer,
            stave.figure,
            stave.group,
            is_placed=bool(dance.locations) or (len(staves) > 1 and stave.group.size == 1),
            notes=list(_notes(stave, first)),
            comments=[
                Remark(e.beat - first, words, e.line) for e in stave.frames for words in e.comments
            ],
            remarks=own,
        )
        for stave, dance, dancer, own in zip(staves, dances, dancers, remarks, strict=True)
    ]
    notices = [*score.notices, *reporter.notices.values(), *_numbering(score)]
    return Piece(
        score.source,
        score.title,
        time,
        score.style,
        roles,
        last_beat,
        margins,
        reprises=[] if score.is_excerpt else _reprises(staves),
        remarks=header,
        folder=settings.folder_of(score.source),
        notices=notices,
    )


def _metres(frames: list[Frame]) -> tuple[tuple[float, int], ...]:
    """A bar begins a beat before its first frame, which is where that beat's movement arrives."""
    metres: list[tuple[float, int]] = []
    for frame in frames[1:]:
        if frame.begins_bar and not (metres and metres[-1][1] == frame.beats):
            metres.append((float(max(math.floor(frame.beat - frames[0].beat) - 1, 0)), frame.beats))
    return tuple(metres) or ((0.0, frames[0].beats),)


def _numbering(score: Score) -> Iterator[Notice]:
    opening = next((frame for frame in score.frames if frame.begins_bar), None)
    if opening and opening.bar != 1 and not score.is_excerpt:
        message = f"the bars are numbered from 1, and not from {opening.bar}"
        yield Notice(message, score.source, opening.line, is_warning=False)


def _beats_by_line(stave: Score, first: float) -> dict[int, float]:
    """A frame's lines run from its own to the next frame's."""
    beats = {frame.line: frame.beat - first for frame in reversed(stave.frames)}
    for line, following in pairwise(sorted(beats)):
        beats[following - 1] = beats[line]
    return beats


def _notes(stave: Score, first: float) -> Iterator[tuple[float, Note]]:
    """Each comes with the beat on which it begins, and has its own length."""
    beats = [frame.beat for frame in stave.frames]
    notes = [note for frame in stave.frames for note in frame.notes]
    for note, cue in zip(notes, cues_in(stave.frames, beats, 0, float), strict=True):
        is_self_timed = note.kind not in (*LASTING, "emote") and not note.beats
        yield cue.first - first, note._replace(beats=0 if is_self_timed else cue.last - cue.first)


def _reprises(staves: list[Score]) -> list[Reprise]:
    """Returns the repeats of every stave. Those that several have are given once."""
    found: dict[Reprise, int] = {}
    for stave in staves:
        starts: list[tuple[float, int]] = []
        for before, frame in pairwise(stave.frames):
            starts += [(before.beat, frame.line)] * frame.opens
            for times, is_mirrored in frame.closes[: len(starts)]:
                start, line = starts.pop()
                found.setdefault(Reprise(start, frame.beat - start, times, is_mirrored), line)
    return [reprise._replace(line=line) for reprise, line in found.items()]
