"""Performs a Laban score: lowers each staff, has the engine dance it, and labels the Motion.

Beats here are danced beats, which count straight on through the repeats.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...choreography.model import Choreography
from ...choreography.parts import Part
from ...choreography.tempo import TempoMap
from ...engine.plan.agenda import Trouble
from ...engine.plan.bodies import segment_of
from ...engine.sample_frames import SAME_FRAME, SAMPLES
from ...motion.cues import Cue, during
from ...motion.motion import Count, Marker, Motion
from ...motion.poses.dancer import Dancer
from ...problems import Notice
from ..stage.groups import Ensemble
from ..stage.named_music import with_music
from ..stage.perform import Company
from ..stage.placement import LAST_REST, most_frames
from ..stage.settings import Settings
from ..text.cast import Call
from ..text.style_file import own_style
from ..text.words import Reporter
from .lower.calls.merge import add_calls, called_turns
from .lower.calls.staves import Venue
from .lower.choreography import last_beat_of, lower_score
from .lower.cues import FrameOf, cues_of
from .lower.limits import check_size
from .lower.sites import add_sites
from .model import Score, Sign, on_tick

# Frames. A sample this near an end of an excerpt is inside it. It is a little over SAME_FRAME,
# since a written moment may have been keyed that far from its exact time.
_EXCERPT_MARGIN = 0.03
_MARKED_KINDS = ("comment", "effort", "shape", "do")  # The signs that get a timeline marker.


class Lowered(NamedTuple):
    """A score as the engine is to have it, but for its groups. Each list is by staff.

    Attributes:
        score: With its style read.
        staffs: The signs as they are danced.
        moments: The line of each moment of the called steps, by its beat.
    """

    score: Score
    ensemble: Ensemble
    company: Company
    dances: list[Choreography]
    staffs: list[list[Sign]]
    moments: dict[float, int]
    reporter: Reporter


def lowered(score: Score, settings: Settings) -> Lowered:
    reporter = Reporter(score.source)
    score = _with_style(score, settings)
    pace = settings.pace(score.tempo)
    calls = [Call(staff.name, staff.figure, staff.figure_line) for staff in score.staffs]
    ensemble = Ensemble(calls, [staff.group for staff in score.staffs], reporter)
    company = Company.called(ensemble, settings, score.source)
    most_minutes = most_frames(company.casts) / max(SAMPLES, settings.fps) / 60
    check_size(score, pace, most_minutes, reporter)

    tempo = score.margins.played(score.danced_tempo()).faster(pace)
    frame_of = partial(_frame_of, tempo, settings.fps)
    folder = settings.folder_of(score.source)
    venues = [Venue(score, folder, company.dancers[first], frame_of) for first in ensemble.firsts]
    turns = [called_turns(venue, staff) for venue, staff in zip(venues, score.staffs, strict=True)]
    dances, staffs = lower_score(score, tempo, reporter, turns)
    moments: dict[float, int] = {}
    with reporter.gathering():
        for venue, dance, signs in zip(venues, dances, staffs, strict=True):
            moments |= add_calls(dance, signs, venue, reporter)
    for venue, dance in zip(venues, dances, strict=True):
        add_sites(dance, venue.dancer, last_beat_of(staffs))
    return Lowered(score, ensemble, company, dances, staffs, moments, reporter)


def _frame_of(tempo: TempoMap, fps: float, beat: float) -> float:
    return 1 + fps * tempo.seconds(beat)


def perform_laban(score: Score, settings: Settings) -> Motion:
    """Dances all of a score's staffs, and returns the beats that the settings ask for."""
    fps = settings.fps
    score, ensemble, company, dances, staffs, moments, reporter = lowered(score, settings)
    tempo = dances[0].tempo
    frame_of = partial(_frame_of, tempo, fps)
    is_placed = [staff.place is not None for staff in score.staffs]
    dances = ensemble.dances([settings.applied_to(e) for e in dances], company.dancers, is_placed)
    staffs = [_own_signs(staffs, ensemble, number) for number in range(len(dances))]
    first_beat = settings.first or 0
    last_beat = last_beat_of(staffs)
    if first_beat > last_beat:
        reporter.fail(None, f"there is no beat {first_beat}: the dance has {last_beat:g}")

    counts = _counts(tempo, staffs, moments, last_beat, frame_of)
    written = [count.frame for count in counts]
    rest = LAST_REST if score.margins.lead_out is None else score.margins.lead_out
    motion, troubles, keyed = company.perform(dances, written, written[-1] + rest * fps, fps)
    counts = [count._replace(frame=frame) for count, frame in zip(counts, keyed, strict=True)]
    motion = replace(
        motion,
        source=score.source,
        counts_beginnings=True,
        counts=tuple(counts),
        markers=_markers(tempo, staffs, last_beat, frame_of),
        cues=(*_cues(motion, company.dancers, staffs, frame_of), *motion.cues),
        notices=_notices(score, troubles, reporter, fps),
        workings=score,
        staves=tuple(member.stave for member in ensemble.members),
    )
    played = score.margins.played(score.danced_tempo())
    motion = with_music(motion, score.margins.music, played, settings.pace(score.tempo), settings)
    excerpt_end = first_beat + (settings.length or math.inf)
    return _excerpt(motion, frame_of(first_beat), frame_of(excerpt_end))


def _own_signs(staffs: list[list[Sign]], ensemble: Ensemble, number: int) -> list[Sign]:
    """Returns a staff's danced signs as one dancer has them, with dancers for their partners."""
    stave, _, is_mirrored, delay = ensemble.members[number]
    signs = []
    for sign in staffs[stave]:
        if is_mirrored:
            sign = sign.mirrored()
        if delay and not sign.is_start:
            sign = sign.at(sign.beat + delay)
        if sign.partner is not None:
            sign = replace(sign, partner=ensemble.partner_of(number, sign.partner))
        signs.append(sign)
    return signs


def _with_style(score: Score, settings: Settings) -> Score:
    """Returns the score in the style that the options ask for, or with its style's file read."""
    name = settings.dance_style.lower() if settings.dance_style else score.style
    folder = settings.folder_of(score.source)
    return replace(
        score, style=name, own_style=own_style(name, folder, score.source, score.style_line)
    )


def _notices(
    score: Score, troubles: list[list[Trouble]], reporter: Reporter, fps: float
) -> list[Notice]:
    """Adds a warning for each thing that the engine could not do, and returns all notices by line.

    A line that the reader has warned of gets no more, as that warning says what may be meant.
    """
    warned_lines = {notice.line for notice in score.notices if notice.is_warning}
    for span, message in chain.from_iterable(troubles):
        if span.line not in warned_lines:
            reporter.warn(span.line, message, frame=max(1 + span.start * fps, 1))
    notices = [*score.notices, *reporter.notices.values()]
    return sorted(notices, key=lambda notice: notice.line or 0)


def _counts(
    tempo: TempoMap,
    staffs: list[list[Sign]],
    moments: dict[float, int],
    last_beat: float,
    frame_of: FrameOf,
) -> list[Count]:
    """Returns a Count for each sign's start and end, each whole beat and each change of tempo.

    Only those of signs have a line. One that is too near the last to have its own key is left out.
    The `moments` inside called steps get one too. They are lines, by beat.
    """
    lines = dict(moments)
    for sign in chain.from_iterable(staffs):
        lines[max(sign.end, 0)] = sign.line
        lines[max(sign.beat, 0)] = sign.line
    tempo_changes = [beat for beat, _ in tempo.tempos if beat < last_beat]
    whole_beats = range(math.floor(last_beat) + 1)

    counts: list[Count] = []
    for beat in sorted({*lines, *tempo_changes, *whole_beats}):
        frame = frame_of(beat)
        if not counts or frame > counts[-1].frame + 2 * SAME_FRAME:
            bar, beat_in_bar = tempo.bar_of(beat)
            counts.append(Count(frame, bar, on_tick(beat_in_bar), lines.get(beat, 0)))
    return counts


def _cues(
    motion: Motion, dancers: list[Dancer], staffs: list[list[Sign]], frame_of: FrameOf
) -> Iterator[Cue]:
    """Yields the cues for fingers and faces, with their parts named as in the motion."""

    def name_of(dancer: int, part: Part) -> str:
        segment = segment_of(dancers[dancer], part)
        return motion.parts[motion.dancers[dancer][segment]]

    frame_range = float(motion.frames[0]), float(motion.frames[-1])
    for dancer, signs in enumerate(staffs):
        yield from cues_of(signs, dancer, name_of, frame_of, frame_range)


def _markers(
    tempo: TempoMap, staffs: list[list[Sign]], last_beat: float, frame_of: FrameOf
) -> tuple[Marker, ...]:
    """Returns a timeline marker for each bar, comment, Effort, Shape and call of steps."""
    # A dance that ends on a bar line does not begin the next bar.
    last_bar, _ = tempo.bar_of(last_beat - 1e-6)
    markers = set()
    for bar in range(1, max(last_bar, 1) + 1):
        markers.add(Marker(frame_of(tempo.start_of(bar)), f"bar {bar}"))
    for sign in chain.from_iterable(staffs):
        if sign.kind in _MARKED_KINDS:
            text = sign.text or ", ".join(sorted(sign.words))
            markers.add(Marker(frame_of(max(sign.beat, 0)), text))
    return tuple(sorted(markers))


def _excerpt(motion: Motion, first: float, last: float) -> Motion:
    """Cuts the motion down to this range of frames, and moves it to start on frame 1."""
    frames = motion.frames
    rows = np.flatnonzero((frames > first - _EXCERPT_MARGIN) & (frames < last + _EXCERPT_MARGIN))
    if len(rows) == len(frames):
        return motion
    first = float(frames[rows[0]])
    last = float(frames[rows[-1]])
    counts = [count for count in motion.counts if first <= count.frame <= last]
    markers = [each for each in motion.markers if first - _EXCERPT_MARGIN < each.frame <= last]
    touches = [
        touch._replace(first=max(touch.first, first), last=min(touch.last, last))
        for touch in motion.touches
        if touch.last >= first and touch.first <= last
    ]
    excerpt = replace(
        motion.resampled(lambda array: array[rows]),
        counts=tuple(counts),
        cues=during(motion.cues, first, last),
        markers=tuple(markers),
        touches=tuple(touches),
    )
    return excerpt.retimed(2 - first, 1)
