"""Dances a Laban score."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...choreography.parts import Part
from ...choreography.tempo import TempoMap
from ...engine.plan.bodies import segment_of
from ...engine.sample_frames import SAME_FRAME, SAMPLES
from ...motion.cues import Cue, during
from ...motion.motion import Count, Marker, Motion
from ...motion.poses.dancer import Dancer
from ..stage.perform import Company
from ..stage.placement import LAST_REST, most_frames
from ..stage.settings import Settings
from ..text.cast import Call
from ..text.words import Reporter
from .lower.choreography import lowered
from .lower.cues import FrameOf, cues_of
from .lower.extent import check_extent
from .model import Score, Sign, on_tick


def perform_laban(score: Score, settings: Settings) -> Motion:
    reporter, fps = Reporter(score.source), settings.fps
    score = replace(score, style=(settings.dance_style or score.style).lower())
    pace = settings.pace(score.tempo)
    calls = [Call(staff.name, staff.figure, staff.figure_line) for staff in score.staffs]
    company = Company.of(
        settings.casts(calls, score.source), [e.name for e in calls], settings.rehearsal
    )
    check_extent(score, pace, most_frames(company.casts) / max(SAMPLES, fps) / 60, reporter)
    time = score.danced_tempo().faster(pace)
    dances, danced = lowered(score, time, reporter)
    dances = [replace(dance, is_literal=settings.is_literal) for dance in dances]

    def frame_of(beat: float) -> float:
        return 1 + fps * time.seconds(beat)

    end, first = (
        max((sign.end for signs in danced for sign in signs), default=0.0),
        settings.first or 0,
    )
    if first > end:
        reporter.fail(None, f"there is no beat {first}: the dance has {end:g}")
    counts = _counts(time, danced, end, frame_of)
    written = [count.frame for count in counts]
    motion, troubles, written = company.perform(dances, written, written[-1] + LAST_REST * fps, fps)
    slips = {notice.line for notice in score.notices if notice.is_warning}
    for span, message in (each for own in troubles for each in own):
        if span.line not in slips:  # A slip has been told of already, with what may be meant.
            reporter.warn(span.line, message, frame=max(1 + span.start * fps, 1))
    motion = replace(
        motion,
        source=score.source,
        counts_beginnings=True,
        counts=tuple(
            count._replace(frame=frame) for count, frame in zip(counts, written, strict=True)
        ),
        markers=_markers(time, danced, end, frame_of),
        cues=(*_cues(motion, company.dancers, danced, frame_of), *motion.cues),
        notices=sorted(
            [*score.notices, *reporter.notices.values()], key=lambda each: each.line or 0
        ),
        workings=score,
    )
    return _excerpt(motion, frame_of(first), frame_of(first + (settings.length or math.inf)))


def _counts(
    time: TempoMap, danced: list[list[Sign]], end: float, frame_of: FrameOf
) -> tuple[Count, ...]:
    """Each sign's start and end; and each other beat and change of tempo, which have no line."""
    lines = {max(beat, 0): s.line for signs in danced for s in signs for beat in (s.end, s.beat)}
    counts = list[Count]()
    changes = (beat for beat, _ in time.tempos if beat < end)
    for beat in sorted({*lines, *changes, *range(math.floor(end) + 1)}):
        frame, line = frame_of(beat), lines.get(beat, 0)
        if not counts or frame > counts[-1].frame + 2 * SAME_FRAME:
            bar, within = time.bar_of(beat)
            counts.append(Count(frame, bar, on_tick(within), line))
    return tuple(counts)


def _cues(
    motion: Motion, dancers: list[Dancer], danced: list[list[Sign]], frame_of: FrameOf
) -> Iterator[Cue]:
    def name_of(number: int, part: Part) -> str:
        return motion.parts[motion.dancers[number][segment_of(dancers[number], part)]]

    whole = float(motion.frames[0]), float(motion.frames[-1])
    for number, signs in enumerate(danced):
        yield from cues_of(signs, number, name_of, frame_of, whole)


def _markers(
    time: TempoMap, danced: list[list[Sign]], end: float, frame_of: FrameOf
) -> tuple[Marker, ...]:
    bars = range(1, max(time.bar_of(end - 1e-6)[0], 1) + 1)
    markers = {Marker(frame_of(time.start_of(bar)), f"bar {bar}") for bar in bars}
    markers |= {
        Marker(frame_of(max(sign.beat, 0)), sign.text or ", ".join(sorted(sign.words)))
        for signs in danced
        for sign in signs
        if sign.kind in ("comment", "effort", "shape")
    }
    return tuple(sorted(markers))


def _excerpt(motion: Motion, first: float, last: float) -> Motion:
    """With its first frame as frame 1."""
    rows = np.flatnonzero((motion.frames > first - 0.03) & (motion.frames < last + 0.03))
    if len(rows) == len(motion.frames):
        return motion
    first, last = motion.frames[rows[[0, -1]]].tolist()
    piece = motion.resampled(lambda array: array[rows])
    piece = replace(
        piece,
        counts=tuple(each for each in motion.counts if first <= each.frame <= last),
        cues=during(motion.cues, first, last),
        markers=tuple(each for each in motion.markers if first - 0.03 < each.frame <= last),
        touches=tuple(
            each._replace(first=max(each.first, first), last=min(each.last, last))
            for each in motion.touches
            if each.last >= first and each.first <= last
        ),
    )
    return piece.retimed(2 - first, 1)
