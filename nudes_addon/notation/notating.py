"""Writes any motion as a score, and dances the result to see that it ends in the right place."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..motion.capturing.observing import Observed, humanoids
from ..motion.cues import lost
from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..problems import Notice
from .benesh.score import VERSION as BENESH_VERSION
from .benesh.transcribing import stave_lines
from .cue_words import Note
from .figures import DEFAULT_FIGURE, built_in_figures, read_figure
from .formats import format_of
from .laban.cueing import sign_of
from .laban.notating import staff_of
from .laban.score import Score
from .laban.writer import laban_text
from .lines import plain
from .settings import Settings

_Notes = list[tuple[float, Note]]  # with the beat on which each begins
_BEATS = 4  # in a bar, where the source has none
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
    tempo: float
    beats: int  # in a bar
    detail: float


def score_text(motion: Motion, suffix: str, tempo: float, detail: float) -> str:
    """`.ben` or `.laban`."""
    seconds = (motion.frames - motion.frames[0]) / (motion.rate or FRAMES_PER_SECOND)
    company = [Observed.of(*each, seconds, tempo) for each in humanoids(motion)]
    beats = max((int(count.beat) for count in motion.counts if count.bar), default=_BEATS)
    beats = beats if motion.counts and motion.counts[-1].bar > 1 else _BEATS
    facts = company, _names(company), _figures(company), _notes(motion, company, tempo)
    performers = [_Performer(*each) for each in zip(*facts, strict=True)]
    draft = _Draft(performers, Path(motion.source).stem, tempo, beats, detail)
    aims, gain, tries = [0j] * len(company), _GAIN, []
    for _ in range(_TRIES):
        text = (_benesh if suffix == ".ben" else _laban)(draft, aims)
        misses = _misses(text, suffix, company)
        tries.append((max(map(abs, misses)), text))
        if tries[-1][0] < _NEAR * company[0].dancer.leg_length:
            break
        if len(tries) > 1 and tries[-1][0] > _PROGRESS * tries[-2][0]:
            gain /= 2  # steps are rounded, so a full correction may only swing to and fro
        aims = [aim + gain * miss for aim, miss in zip(aims, misses, strict=True)]
    return min(tries)[1]


def _notes(motion: Motion, company: list[Observed], tempo: float) -> list[_Notes]:
    """By dancer. A grasp has none, as no contact is written."""
    roles = {
        seen.dancer.rest.figure.parts[part]: (number, role)
        for number, seen in enumerate(company)
        for role, part in seen.dancer.rest.roles.parts.items()
    }
    pace = tempo / 60 / (motion.rate or FRAMES_PER_SECOND)
    notes: list[_Notes] = [[] for _ in company]
    for cue in sorted(motion.cues, key=lambda cue: cue.first):
        if cue.kind != "grasp" and cue.part in roles and (not cue.other or cue.other in roles):
            own, role = roles[cue.part]
            whose, other = roles.get(cue.other, (own, ""))
            first, last = (max(e - motion.frames[0], 0) * pace for e in (cue.first, cue.last))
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


def tempo_of(motion: Motion) -> float:
    """A score's first, and otherwise the usual one."""
    beats = [count.frame for count in motion.counts if count.beat % 1 == 0]
    if len(beats) < 2 or not motion.rate:
        return Score.tempo
    last = min(len(beats) - 1, 4)
    return round(60 * motion.rate * last / (beats[last] - beats[0]), 1)


def _misses(text: str, suffix: str, company: list[Observed]) -> list[complex]:
    """From where each dancer gets to, to where the source does."""
    name = f"score{suffix}"
    danced = format_of(Path(name)).perform(text, name, Settings())
    found = []
    for seen, (dancer, posture) in zip(company, humanoids(danced), strict=True):
        ends = danced.frames[0] + np.array([0, (len(seen) - 1) * seen.tick * FRAMES_PER_SECOND])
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
    return laban_text(Score("", staffs, draft.title, draft.beats, draft.tempo))


def _benesh(draft: _Draft, aims: list[complex]) -> str:
    lines = [f"benesh {BENESH_VERSION}", f"title {plain(draft.title)}", "style neutral"]
    lines += [f"beats {draft.beats}", f"tempo {draft.tempo:g}"]
    for (seen, name, figure, notes), aim in zip(draft.company, aims, strict=True):
        lines += [
            "",
            *[f"dancer {name or figure}"] * bool(name or figure),
            *[f"figure {figure}"] * bool(figure),
        ]
        lines += stave_lines(seen, draft.detail, draft.beats, aim, notes)
    return "\n".join(lines) + "\n"
