"""Dances a Benesh score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...choreography.tempo import TempoMap
from ...motion.cues import Cue, renamed
from ...motion.motion import Count, Marker, Motion
from ...motion.poses.dancer import Dancer
from ...problems import Notice
from ..stage.perform import Company
from ..stage.placement import LAST_REST, METRE, most_frames
from ..stage.settings import Settings
from ..text.cast import Call
from ..text.words import Reporter
from .lower.choreography import lowered, tempo_of
from .lower.warnings import Troubles
from .model import Score
from .read.cues import cues_in, part_key

_APART = 1.2 * METRE  # Dancers who have no location stand in a row.


@dataclass(frozen=True, eq=False)
class DancedStave:
    """One stave, as it was danced."""

    score: Score
    dancer: Dancer
    times: list[float]  # the frames of film on which its own frames fall


def with_options(score: Score, settings: Settings) -> Score:
    """The frames of the score that the options ask for, in the style that they ask for."""
    part = score.part(settings.first or 0, settings.length)
    lead, *others = (
        replace(stave, style=(settings.dance_style or stave.style).lower()) for stave in part.staves
    )
    return replace(lead, partners=others)


def perform_score(score: Score, settings: Settings, pace: float) -> Motion:
    """`pace` multiplies every tempo."""
    staves, fps = score.staves, settings.fps
    tempo, reporter = tempo_of(score.frames).faster(pace), Reporter(score.source)
    names = [stave.dancer for stave in staves]
    calls = [Call(stave.dancer, stave.figure, stave.figure_line) for stave in staves]
    company = Company.of(settings.casts(calls, staves[0].source), names, settings.rehearsal)
    frame_of = partial(_frame_of, tempo, score.frames[0].beat, fps)
    exact = [[frame_of(frame.beat) for frame in stave.frames] for stave in staves]
    _check_length(staves, exact, most_frames(company.casts), reporter)
    troubles = [
        Troubles(stave.frames, own, reporter) for stave, own in zip(staves, exact, strict=True)
    ]
    homes = (1j * _APART * (np.arange(len(staves)) - (len(staves) - 1) / 2)).tolist()
    dances = [
        lowered(stave, dancer, tempo, home, own)
        for stave, dancer, home, own in zip(staves, company.dancers, homes, troubles, strict=True)
    ]
    dances = [replace(dance, is_literal=settings.is_literal) for dance in dances]
    # A last step needs time to come to rest.
    last = max(
        own[-1] + np.ceil(LAST_REST * fps) * bool(stave.frames[-1].move and own[1:])
        for stave, own in zip(staves, exact, strict=True)
    )
    written = sorted({frame for own in exact for frame in own})
    motion, left, keyed = company.perform(dances, written, last, fps)
    told = {
        notice.line for notice in (*score.notices, *reporter.notices.values()) if notice.is_warning
    }
    for own, found in zip(troubles, left, strict=True):
        for span, message in (each for each in found if each.span.line not in told):
            own.in_dancing(span.line, 1 + fps * span.end, message)

    on_film = dict(zip(written, keyed, strict=True))
    plans = [
        DancedStave(stave, dancer, [on_film[frame] for frame in own])
        for stave, dancer, own in zip(staves, company.dancers, exact, strict=True)
    ]
    notices = [*dict.fromkeys(notice for stave in staves for notice in stave.notices)]
    notices += sorted(reporter.notices.values(), key=lambda notice: notice.line or 0)
    return replace(
        motion,
        source=score.source,
        notices=notices + _short_staves(staves),
        counts=_counts(plans),
        markers=_markers(plans),
        cues=_cues(motion, plans, frame_of),
        workings=plans,
    )


def stave_times(motion: Motion, workings: DancedStave) -> list[float]:
    """Of one stave's frames, in a motion that may have been retimed since it was danced."""
    if len(motion.workings) == 1:
        return [count.frame for count in motion.counts]
    every = sorted({time for each in motion.workings for time in each.times})
    times: list[float] = np.interp(workings.times, every, [c.frame for c in motion.counts]).tolist()
    return times


def _frame_of(tempo: TempoMap, first: float, fps: float, beat: float) -> float:
    return round(1 + fps * tempo.seconds(beat - first), 9)


def _check_length(
    staves: list[Score], frames: list[list[float]], most: int, reporter: Reporter
) -> None:
    for stave, own in zip(staves, frames, strict=True):
        if own[-1] > most:
            line = stave.frames[int(np.searchsorted(own, most, side="right"))].line
            reporter.fail(line, f"from here the dance is over the limit of {most:,} frames of film")


def _counts(plans: list[DancedStave]) -> tuple[Count, ...]:
    """Where staves have a frame together, the first one's is counted."""
    counts = {
        time: Count(time, frame.bar, frame.count + frame.beat % 1, frame.line)
        for plan in reversed(plans)
        for time, frame in zip(plan.times, plan.score.frames, strict=True)
    }
    return tuple(sorted(counts.values()))


def _markers(plans: list[DancedStave]) -> tuple[Marker, ...]:
    markers = (
        Marker(time, text)
        for plan in plans
        for time, frame in zip(plan.times, plan.score.frames, strict=True)
        for text in [f"bar {frame.bar}"] * frame.begins_bar + frame.comments
    )
    return tuple(sorted(set(markers)) if plans[1:] else markers)


def _cues(
    motion: Motion, plans: list[DancedStave], frame_of: Callable[[float], float]
) -> tuple[Cue, ...]:
    names = {
        part_key(number, role): motion.parts[own[part]]
        for number, (plan, own) in enumerate(zip(plans, motion.dancers, strict=True))
        for role, part in plan.dancer.rest.roles.parts.items()
    }
    cues = (
        cue for e in plans for cue in cues_in(e.score.frames, e.times, e.score.number, frame_of)
    )
    return renamed(cues, names)


def _short_staves(staves: list[Score]) -> list[Notice]:
    last = max(stave.frames[-1].beat for stave in staves)
    return [
        Notice(
            f"this dancer's stave ends {early:g} beats early", stave.source, stave.frames[-1].line
        )
        for stave in staves
        if (early := last - stave.frames[-1].beat) >= 1
    ]
