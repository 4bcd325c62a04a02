"""Writes any motion as a score, and dances the result to see that it ends in the right place."""

import math
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..analysis.capture.observation import TICKS, Observed, humanoids
from ..choreography.tempo import TempoMap
from ..geometry.arrays import Floats
from ..motion.counts import bars_of, tempos_of
from ..motion.cues import lost
from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..problems import Notice
from .ballet.perform import DancedExercise, exercise_of, timed_calls
from .benesh.model import VERSION as BENESH_VERSION
from .benesh.write.transcription import stave_lines
from .formats import format_of
from .laban.lower.cues import sign_of
from .laban.model import USUAL_TIME, Score, Sign, on_tick
from .laban.write.transcription import staff_of
from .laban.write.writer import laban_text
from .stage.figures import DEFAULT_FIGURE, built_in_figures, read_figure
from .stage.settings import Settings
from .text.cue_words import Note
from .text.limits import TEMPOS
from .text.lines import plain

_Notes = list[tuple[float, Note]]  # with the beat on which each begins
_TRIES = 6
_GAIN = 0.8  # the share of a miss that the next try makes up for
_PROGRESS = 0.9  # a try that leaves more than this of the last miss has made none
_NEAR = 0.06  # lengths of the leg


class _Performer(NamedTuple):
    seen: Observed
    name: str
    figure: str
    notes: _Notes


class _Draft(NamedTuple):
    """All that stays the same from try to try."""

    company: list[_Performer]
    title: str
    time: TempoMap
    detail: float
    comments: tuple[tuple[float, str], ...] = ()  # each with its beat; only Labanotation takes them
    style: str = Score.style  # likewise


def score_text(motion: Motion, suffix: str, tempo: float | None, detail: float) -> str:
    """`.ben` or `.laban`. With no `tempo`, it is a score's own, or else the usual one."""
    seconds = (motion.frames - motion.frames[0]) / (motion.rate or FRAMES_PER_SECOND)
    time = TempoMap(_tempos(motion, tempo), _metres(motion))
    marks = _ticks(time, float(seconds[-1]))
    company = [Observed.of(*each, seconds, marks) for each in humanoids(motion)]
    facts = company, _names(company), _figures(company), _notes(motion, company, time)
    if suffix == ".ben":
        time = _on_ticks(time, len(marks))
    performers = [_Performer(*each) for each in zip(*facts, strict=True)]
    draft = _Draft(performers, Path(motion.source).stem, time, detail)
    if suffix == ".laban" and (danced := exercise_of(motion)):
        draft = _with_exercise(draft, motion, danced)
    aims, gain, tries = [0j] * len(company), _GAIN, []
    for _ in range(_TRIES):
        text = (_benesh if suffix == ".ben" else _laban)(draft, aims)
        misses = _misses(text, suffix, company, time)
        tries.append((max(map(abs, misses)), text))
        if tries[-1][0] < _NEAR * company[0].dancer.leg_length:
            break
        if len(tries) > 1 and tries[-1][0] > _PROGRESS * tries[-2][0]:
            gain /= 2  # steps are rounded, so a full correction may only swing to and fro
        aims = [aim + gain * miss for aim, miss in zip(aims, misses, strict=True)]
    return min(tries)[1]


def _with_exercise(draft: _Draft, motion: Motion, danced: DancedExercise) -> _Draft:
    """Gives the draft an exercise's title, bars, style and words."""
    exercise = danced.exercise
    time = draft.time
    if not danced.score.is_excerpt:
        # Labanotation has no upbeat, so that becomes a short first bar.
        upbeat = ((0.0, exercise.upbeat),) if exercise.upbeat else ()
        time = replace(time, metres=(*upbeat, (float(exercise.upbeat), exercise.header.beats)))
    comments = []
    for timed in timed_calls(motion, danced):
        seconds = (timed.start - motion.frames[0]) / (motion.rate or FRAMES_PER_SECOND)
        twelfths = round(12 * time.beat(max(seconds, 0)))
        comments.append((on_tick(twelfths / 12), timed.call.words))
    return draft._replace(
        title=exercise.header.title or draft.title,
        time=time,
        comments=tuple(comments),
        style="ballet" if danced.score.own_style else danced.score.style,
    )


def _notes(motion: Motion, company: list[Observed], time: TempoMap) -> list[_Notes]:
    """By dancer. A grasp has none, as no contact is written."""
    roles = {
        seen.dancer.rest.figure.parts[part]: (number, role)
        for number, seen in enumerate(company)
        for role, part in seen.dancer.rest.roles.parts.items()
    }
    rate = motion.rate or FRAMES_PER_SECOND
    notes: list[_Notes] = [[] for _ in company]
    for cue in sorted(motion.cues, key=lambda cue: cue.first):
        if cue.kind != "grasp" and cue.part in roles and (not cue.other or cue.other in roles):
            own, role = roles[cue.part]
            whose, other = roles.get(cue.other, (own, ""))
            first, last = (
                time.beat(max(e - motion.frames[0], 0) / rate) for e in (cue.first, cue.last)
            )
            note = Note(cue.kind, role, cue.word, cue.amount, float(last - first), other)
            notes[own].append(
                (float(first), note._replace(partner=None if whose == own else whose))
            )
    return notes


def unwritten(motion: Motion, suffix: str) -> list[Notice]:
    """A warning of the cues that a file which is written from the motion has no words for."""
    if suffix == ".json":
        return lost(motion.cues, motion.source, "a gesture has no fingers or face")
    looks = [cue for cue in motion.cues if cue.kind == "gaze" and cue.other]
    if suffix == ".n" or not looks:
        return []
    rests = [dancer.rest for dancer, _ in humanoids(motion)]
    named = {rest.figure.parts[part] for rest in rests for part in rest.roles.parts.values()}
    message = "this gaze is left out: in a score, one can look only at a dancer's main parts"
    return [Notice(message, motion.source, c.line) for c in looks if c.other not in named][:1]


def _tempos(motion: Motion, given: float | None) -> tuple[tuple[float, float], ...]:
    """A score's own, unless the movement is to be put on the beats of another tempo."""
    found = tempos_of(motion, motion.rate) if motion.rate else []
    own = tuple((on_tick(e.beat), float(np.clip(e.value, *TEMPOS))) for e in found)
    if given is None:
        return own or USUAL_TIME.tempos
    is_own = own and math.isclose(given, own[0][1], rel_tol=0.02)
    return (0.0, given), *(own[1:] if is_own else ())


def _metres(motion: Motion) -> tuple[tuple[float, int], ...]:
    """Where the metre changes, an upbeat becomes a short bar, so that the bar lines stay."""
    bars = bars_of(motion)
    if not bars or motion.counts[-1].bar <= 1:
        return USUAL_TIME.metres
    if len({bar.value for bar in bars}) == 1:
        return ((0.0, int(bars[0].value)),)
    # A bar of arrivals begins a beat before its first one.
    starts = sorted(
        {0, *(max(round(bar.beat) - (not motion.counts_beginnings), 0) for bar in bars)}
    )
    lengths = [*np.diff(starts).tolist(), int(bars[-1].value)]
    runs = groupby(zip(starts, lengths, strict=True), lambda each: each[1])
    return tuple((float(next(run)[0]), beats) for beats, run in runs)


def _ticks(time: TempoMap, duration: float) -> Floats:
    """Their seconds."""
    last = max(round(TICKS * time.beat(duration)), 1)
    return np.array([time.seconds(tick / TICKS) for tick in range(last + 1)])


def _on_ticks(time: TempoMap, ticks: int) -> TempoMap:
    """A stave can change its tempo only at a frame."""
    tempos = {round(beat * TICKS) / TICKS: tempo for beat, tempo in time.tempos}
    kept = tuple(each for each in tempos.items() if each[0] * TICKS < ticks)
    return replace(time, tempos=kept)


def _misses(text: str, suffix: str, company: list[Observed], time: TempoMap) -> list[complex]:
    """From where each dancer gets to, to where the source does."""
    name = f"score{suffix}"
    danced = format_of(Path(name)).perform(text, name, Settings(is_literal=True))
    found = []
    for seen, (dancer, posture) in zip(company, humanoids(danced), strict=True):
        ends = danced.frames[0] + np.array(
            [0, time.seconds((len(seen) - 1) / TICKS) * FRAMES_PER_SECOND]
        )
        start, last = posture.at(danced.frames, ends).origins @ (1j, 0, 1)
        scale = seen.dancer.leg_length / dancer.leg_length
        found.append(complex(seen.places[-1] - seen.places[0] - scale * (last - start)))
    return found


def _figures(company: list[Observed]) -> list[str]:
    """The built-in one that each is, unless that is the usual one."""
    others = [name for name in built_in_figures() if name != DEFAULT_FIGURE]
    by_parts = {read_figure(name).rest.figure.parts: name for name in reversed(others)}
    every = (seen.dancer.rest.figure.parts for seen in company)
    return [by_parts.get(tuple(part.partition(".")[0] for part in own), "") for own in every]


def _names(company: list[Observed]) -> list[str]:
    titles = [plain(seen.dancer.rest.figure.title) for seen in company]
    if len(company) == 1:
        return [""]
    is_distinct = len({title.lower() for title in titles}) == len(titles)
    return titles if is_distinct else [f"{title} {n}" for n, title in enumerate(titles, 1)]


def _laban(draft: _Draft, aims: list[complex]) -> str:
    staffs = []
    for (seen, name, figure, notes), aim in zip(draft.company, aims, strict=True):
        staffs.append(replace(staff_of(seen, draft.detail, aim), name=name, figure=figure))
        staffs[-1].signs += [sign_of(note, beat) for beat, note in notes]
    staffs[0].signs += [Sign("comment", text=words).at(beat, 0) for beat, words in draft.comments]
    score = Score("", staffs, draft.title, style=draft.style)
    # A change in the stillness after the last sign would change nothing.
    end, tempos, metres = score.end or 1, draft.time.tempos, draft.time.metres
    time = TempoMap(tuple(e for e in tempos if e[0] < end), tuple(e for e in metres if e[0] < end))
    return laban_text(replace(score, time=time))


def _benesh(draft: _Draft, aims: list[complex]) -> str:
    lines = [f"benesh {BENESH_VERSION}", f"title {plain(draft.title)}", "style neutral"]
    lines += [f"beats {draft.time.metres[0][1]}", f"tempo {draft.time.tempos[0][1]:g}"]
    for (seen, name, figure, notes), aim in zip(draft.company, aims, strict=True):
        lines += [
            "",
            *[f"dancer {name or figure}"] * bool(name or figure),
            *[f"figure {figure}"] * bool(figure),
        ]
        lines += stave_lines(
            seen, draft.detail, draft.time, aim, notes, seen is draft.company[0].seen
        )
    return "\n".join(lines) + "\n"
