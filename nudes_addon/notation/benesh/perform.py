"""Performs a Benesh score: lowers each stave, has the engine dance it, and labels the Motion.

Two kinds of frame meet here. A `Frame` is one position on the stave. A film frame is a time in the
animation, which counts from 1 and need not be whole.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...choreography.model import Choreography
from ...choreography.tempo import TempoMap
from ...engine.plan.agenda import Trouble
from ...motion.cues import Cue, renamed
from ...motion.motion import Count, Marker, Motion
from ...motion.poses.dancer import Dancer
from ...problems import Notice
from ..stage.groups import Ensemble
from ..stage.named_music import with_music
from ..stage.perform import Company
from ..stage.placement import LAST_REST, METRE, most_frames
from ..stage.settings import Settings
from ..text.cast import Call
from ..text.words import Reporter
from .lower.choreography import lower_stave
from .lower.sign_warnings import SignWarnings
from .model import Frame, Score, tempo_of
from .read.cues import cues_in, mirrored_note, part_key

_ROW_SPACING = 1.2 * METRE  # Dancers who have no location stand in a row, this far apart.


@dataclass(frozen=True, eq=False)
class DancedStave:
    """One stave as it was danced, which a Motion keeps for printing and editing.

    Attributes:
        score: The stave.
        dancer: The figure that danced it.
        times: The film frame on which each of the stave's frames falls.
    """

    score: Score
    dancer: Dancer
    times: list[float]

    def timed_frames(self) -> Iterator[tuple[float, Frame]]:
        """Pairs each film frame with the stave's frame that falls on it."""
        return zip(self.times, self.score.frames, strict=True)


def with_options(score: Score, settings: Settings) -> Score:
    """Returns the excerpt of the score that the options ask for, in the style that they ask for."""
    excerpt = score.part(settings.first or 0, settings.length)
    staves = excerpt.staves
    if settings.dance_style:
        name = settings.dance_style.lower()
        staves = [replace(stave, style=name, own_style=None) for stave in staves]
    return replace(staves[0], partners=staves[1:])


def perform_benesh(score: Score, settings: Settings, pace: float) -> Motion:
    """Dances all of a score's staves. `pace` multiplies every tempo."""
    staves = score.staves
    fps = settings.fps
    reporter = Reporter(score.source)
    played = score.margins.played(tempo_of(score.frames))
    tempo = played.faster(pace)
    calls = [Call(stave.dancer, stave.figure, stave.figure_line) for stave in staves]
    ensemble = Ensemble(calls, [stave.group for stave in staves], reporter)
    company = Company.called(ensemble, settings, score.source)
    dancers = [company.dancers[first] for first in ensemble.firsts]

    film_frame = partial(_film_frame, tempo, score.frames[0].beat, fps)
    times = [[film_frame(frame.beat) for frame in stave.frames] for stave in staves]
    check_length(staves, times, company, reporter)
    moving = [stave.without_passing_frames() for stave in staves]
    warnings = [
        SignWarnings(stave.frames, [film_frame(frame.beat) for frame in stave.frames], reporter)
        for stave in moving
    ]
    dances = lower_staves(moving, dancers, tempo, warnings)
    is_placed = [bool(dance.locations) for dance in dances]
    dances = ensemble.dances([settings.applied_to(e) for e in dances], company.dancers, is_placed)

    written = sorted({time for own_times in times for time in own_times})
    ends = [
        _last_film_frame(staves[member.stave], member.delay, film_frame, fps)
        for member in ensemble.members
    ]
    performed = company.perform(dances, written, max(ends), fps)
    own_warnings = [warnings[member.stave] for member in ensemble.members]
    _warn_of_troubles(score, performed.troubles, own_warnings, reporter, fps)

    keyed = dict(zip(written, performed.written, strict=True))
    danced = [
        DancedStave(stave, dancer, [keyed[time] for time in own_times])
        for stave, dancer, own_times in zip(staves, dancers, times, strict=True)
    ]
    motion = replace(
        performed.motion,
        source=score.source,
        notices=_notices(staves, reporter),
        counts=_counts(danced),
        markers=_markers(danced),
        cues=_cues(performed.motion, danced, ensemble, film_frame),
        workings=danced,
        staves=tuple(member.stave for member in ensemble.members),
    )
    return with_music(motion, score.margins.music, played, pace, settings)


def stave_times(motion: Motion, workings: DancedStave) -> list[float]:
    """Returns the film frames of one stave's frames, even if the motion has since been retimed.

    Retiming moves the motion's counts, so the stave's first times are mapped through those.
    """
    counted = [count.frame for count in motion.counts]
    if len(motion.workings) == 1:
        return counted
    as_danced = sorted({time for stave in motion.workings for time in stave.times})
    times: list[float] = np.interp(workings.times, as_danced, counted).tolist()
    return times


def _film_frame(tempo: TempoMap, first_beat: float, fps: float, beat: float) -> float:
    return round(1 + fps * tempo.seconds(beat - first_beat), 9)


def check_length(
    staves: list[Score], times: list[list[float]], company: Company, reporter: Reporter
) -> None:
    """Refuses a dance of too many film frames, at the first line that is past the limit."""
    limit = most_frames(company.casts)
    for stave, own_times in zip(staves, times, strict=True):
        if own_times[-1] > limit:
            first_over = int(np.searchsorted(own_times, limit, side="right"))
            message = f"from here the dance is over the limit of {limit:,} frames of film"
            reporter.fail(stave.frames[first_over].line, message)


def lower_staves(
    staves: list[Score],
    dancers: list[Dancer],
    tempo: TempoMap,
    warnings: list[SignWarnings],
) -> list[Choreography]:
    middle = (len(staves) - 1) / 2
    dances = []
    for number, stave in enumerate(staves):
        place_in_row = 1j * _ROW_SPACING * (number - middle)
        dance = lower_stave(stave, dancers[number], tempo, place_in_row, warnings[number])
        dances.append(dance)
    return dances


def _last_film_frame(
    stave: Score, delay: float, film_frame: Callable[[float], float], fps: float
) -> float:
    """Returns the end of one dancer's part."""
    return film_frame(stave.frames[-1].beat + delay) + rest_after(stave, fps)


def rest_after(stave: Score, fps: float) -> float:
    """Returns the film frames after a stave's last. One that ends on a step needs to settle."""
    if stave.margins.lead_out is not None:
        return stave.margins.lead_out * fps
    last = stave.frames[-1]
    ends_moving = len(stave.frames) > 1 and bool(last.move or last.formation)
    return float(np.ceil(LAST_REST * fps)) if ends_moving else 0.0


def _warn_of_troubles(
    score: Score,
    troubles: list[list[Trouble]],
    warnings: list[SignWarnings],
    reporter: Reporter,
    fps: float,
) -> None:
    """Warns of what the engine could not do, except on lines that have a warning already."""
    notices = (*score.notices, *reporter.notices.values())
    warned_lines = {notice.line for notice in notices if notice.is_warning}
    for own_warnings, own_troubles in zip(warnings, troubles, strict=True):
        for span, message in own_troubles:
            if span.line not in warned_lines:
                own_warnings.from_engine(span.line, 1 + fps * span.end, message)


def _notices(staves: list[Score], reporter: Reporter) -> list[Notice]:
    """Returns the reader's notices, then those of the dance by line, and then any short staves."""
    from_reading = dict.fromkeys(notice for stave in staves for notice in stave.notices)
    from_dancing = sorted(reporter.notices.values(), key=lambda notice: notice.line or 0)
    return [*from_reading, *from_dancing, *_short_staves(staves)]


def _short_staves(staves: list[Score]) -> Iterator[Notice]:
    """Yields a warning for each stave that ends a beat or more before the longest one."""
    last_beat = max(stave.frames[-1].beat for stave in staves)
    for stave in staves:
        last_frame = stave.frames[-1]
        missing = last_beat - last_frame.beat
        if missing >= 1:
            message = f"this dancer's stave ends {missing:g} beats early"
            yield Notice(message, stave.source, last_frame.line)


def _counts(staves: list[DancedStave]) -> tuple[Count, ...]:
    """Returns a Count for each time that has a frame. If staves share one, the first gives it."""
    counts = {}
    for stave in reversed(staves):
        for time, frame in stave.timed_frames():
            beat_in_bar = frame.count + frame.beat % 1
            counts[time] = Count(time, frame.bar, beat_in_bar, frame.line)
    return tuple(sorted(counts.values()))


def _markers(staves: list[DancedStave]) -> tuple[Marker, ...]:
    """Returns a timeline marker for each bar and each comment."""
    markers = []
    for stave in staves:
        for time, frame in stave.timed_frames():
            if frame.begins_bar:
                markers.append(Marker(time, f"bar {frame.bar}"))
            markers += [Marker(time, comment) for comment in frame.comments]
    if len(staves) > 1:
        markers = sorted(set(markers))
    return tuple(markers)


def _cues(
    motion: Motion,
    staves: list[DancedStave],
    ensemble: Ensemble,
    film_frame: Callable[[float], float],
) -> tuple[Cue, ...]:
    """Returns the cues for fingers and faces, with their parts named as in the motion."""
    part_names = {}
    cues: list[Cue] = []
    for number, (member, parts) in enumerate(zip(ensemble.members, motion.dancers, strict=True)):
        stave = staves[member.stave]
        for role, part in stave.dancer.rest.roles.parts.items():
            part_names[part_key(number, role)] = motion.parts[parts[part]]
        first, *later = stave.score.frames
        frames = [first, *(_delayed(frame, member.delay) for frame in later)]
        frames = [_with_own_notes(frame, ensemble, number) for frame in frames]
        times = [film_frame(frame.beat) for frame in frames] if member.delay else stave.times
        cues += cues_in(frames, times, number, film_frame)
    return (*renamed(cues, part_names), *motion.cues)


def _delayed(frame: Frame, beats: float) -> Frame:
    return replace(frame, beat=frame.beat + beats) if beats else frame


def _with_own_notes(frame: Frame, ensemble: Ensemble, number: int) -> Frame:
    """Returns a frame with its notes as one dancer of its stave has them."""
    notes = []
    for note in frame.notes:
        if note.partner is not None:
            note = note._replace(partner=ensemble.partner_of(number, note.partner))
        notes.append(mirrored_note(note) if ensemble.members[number].is_mirrored else note)
    return replace(frame, notes=notes) if notes else frame
