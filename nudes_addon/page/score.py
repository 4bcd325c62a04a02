"""What runs beside the dancer: the beats, the words, and a picture of each bar of the score.

Times are seconds from the motion's first frame.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..drawing.benesh.staves import FRAME_WIDTH
from ..drawing.benesh.strip import BOTTOM, TOP, Strip
from ..drawing.laban.staffs import Staffs
from ..drawing.marks import Page, Stroke, placed
from ..drawing.output.svg import svg_of
from ..motion.counts import whole_beats
from ..motion.motion import Motion
from ..notation.ballet.numbering import Numbering, numbering_of
from ..notation.ballet.perform import exercise_of, timed_calls
from ..notation.benesh.perform import DancedStave, stave_times
from ..notation.laban.model import Score
from ..notation.laban.write.nearest import readable

_SPACE = 10  # The units of a picture in a stave space, so that two decimals are fine enough.
_STAFF_MARGIN = 4
_SLACK = 1e-3  # Of a frame, or of a second.

Seconds = Callable[[float], float]


class Bar(NamedTuple):
    """It lasts from its count 1 to the next bar's. Bar 0 has all that comes before bar 1."""

    number: int
    start: float
    end: float


class Tile(NamedTuple):
    """A bar's picture, with times and the shares of the way along it that the dance has reached."""

    svg: str
    times: list[float]
    shares: list[float]


def timeline(motion: Motion, fps: float) -> dict[str, Any]:
    def seconds(frame: float) -> float:
        return round(float(frame - motion.frames[0]) / fps, 4)

    bars = list(_bars(motion, seconds))
    is_laban = isinstance(motion.workings, Score)
    staves = _laban_tiles(motion, bars) if is_laban else _benesh_tiles(motion, bars, seconds)
    return {
        "length": seconds(motion.frames[-1]),
        "beats": list(_beats(motion, seconds)),
        "bars": [bar._asdict() for bar in bars],
        "words": list(_words(motion, seconds)),
        "staves": [[tile._asdict() for tile in tiles] for tiles in staves] if bars else [],
        "readsUpward": is_laban,
    }


def _bars(motion: Motion, seconds: Seconds) -> Iterator[Bar]:
    counts = motion.counts[not motion.counts_beginnings :]
    starts = [(bar, seconds(next(own).frame)) for bar, own in groupby(counts, lambda e: e.bar)]
    if motion.counts_beginnings and len(starts) > 1 and starts[-1][1] == seconds(counts[-1].frame):
        starts.pop()  # The last sign only ends on this bar line.
    if starts and not motion.counts_beginnings:
        starts = [(0, 0.0), *(each for each in starts if each[0])]
    ends = [start for _, start in starts[1:]] + [seconds(motion.frames[-1])]
    for (number, start), end in zip(starts, ends, strict=False):
        yield Bar(number, start, end)


def _beats(motion: Motion, seconds: Seconds) -> Iterator[dict[str, Any]]:
    """An exercise is counted as its teacher counts it, which may be in eights or by the bar."""
    names = {count.frame: f"{count.beat:g}" for count in motion.counts}
    if danced := exercise_of(motion):
        numbering = numbering_of(danced.exercise, danced.text)
        frames = zip(stave_times(motion, danced), danced.score.frames, strict=True)
        # A count that lasts a whole bar is called on its downbeat, though its step ends later.
        lead = max(danced.exercise.count_beats - 1, 0)
        names = {time: _count_at(numbering, frame.beat + lead) for time, frame in frames}
    for frame, begins_bar in whole_beats(motion):
        yield {"time": seconds(frame), "name": names[frame], "beginsBar": begins_bar}


def _count_at(numbering: Numbering, beat: float) -> str:
    """An upbeat has no count."""
    counted = numbering.after(beat)
    return str(numbering.numbers[counted - 1]) if counted else ""


def _words(motion: Motion, seconds: Seconds) -> Iterator[dict[str, Any]]:
    """Each has the time that it sets off at, and that of the first count that it is `due` on."""
    if danced := exercise_of(motion):
        beats = [frame for frame, _ in whole_beats(motion)] + [math.inf]
        for call, start, end, counts in timed_calls(motion, danced):
            due = seconds(min(beats[bisect_right(beats, start + _SLACK)], end))
            yield {"time": seconds(start), "due": due, "counts": counts, "text": call.words}
        return
    bar_lines = {f"bar {count.bar}" for count in motion.counts}
    for frame, text in motion.markers:
        if text not in bar_lines:
            yield {"time": seconds(frame), "due": seconds(frame), "counts": "", "text": text}


def _benesh_tiles(motion: Motion, bars: list[Bar], seconds: Seconds) -> Iterator[list[Tile]]:
    staves: list[DancedStave] = motion.workings if isinstance(motion.workings, list) else []
    for stave in staves:
        # A student needs to see the signs of a repeat each time, and has the words elsewhere.
        frames = [replace(each, is_repeated=False, comments=[]) for each in stave.score.frames]
        times = [seconds(time) for time in stave_times(motion, stave)]
        firsts = np.searchsorted(times, [bar.start - _SLACK for bar in bars]).tolist()
        tiles = []
        for first, stop in zip(firsts, [*firsts[1:], len(frames)], strict=True):
            count = max(stop - first, 1)
            marks = Strip(frames, times, first, stop - first).marks(present=-1, has_notes=False)
            size = _SPACE * count * FRAME_WIDTH, _SPACE * (TOP - BOTTOM)
            svg = svg_of(Page(size, placed(marks, (0, -_SPACE * BOTTOM), _SPACE)))
            shown = range(max(first - 1, 0), min(stop + 1, len(frames)))
            shares = [(number - first + 0.5) / count for number in shown]
            tiles.append(Tile(svg, [times[number] for number in shown], shares))
        yield tiles


def _laban_tiles(motion: Motion, bars: list[Bar]) -> Iterator[list[Tile]]:
    score: Score = motion.workings
    staffs, danced = Staffs(readable(score), has_words=False), score.danced_tempo()
    by_bar = {bar: list(own) for bar, own in groupby(motion.counts, lambda each: each.bar)}
    for number in range(len(score.staffs)):
        shown = range(number, number + 1)
        # The page has the bars' numbers, and a phone has no room for margins.
        whole = staffs.marks(-1, score.end + 1, shown)
        across = [x for mark in whole if isinstance(mark, Stroke) for x, _ in mark.points]
        left, right = min(across) - _STAFF_MARGIN, max(across) + _STAFF_MARGIN
        tiles = []
        for bar in bars:
            length = danced.start_of(bar.number + 1) - danced.start_of(bar.number)
            first = score.written_beat(danced.start_of(bar.number))
            marks = [e for e in staffs.marks(first, first + length, shown) if isinstance(e, Stroke)]
            size = right - left, length * staffs.grid.pitch + _STAFF_MARGIN
            origin = -left, _STAFF_MARGIN - staffs.grid.y(first)
            own = by_bar[bar.number]
            times = [bar.start + (e.frame - own[0].frame) / (motion.rate or 1) for e in own]
            shares = [(e.beat - 1) / length for e in own]
            svg = svg_of(Page(size, placed(marks, origin)))
            tiles.append(Tile(svg, [*times, bar.end], [*shares, 1.0]))
        yield tiles
