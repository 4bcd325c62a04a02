"""A score's tempos and metres, as the counts of its motion show them."""

from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from .motion import Count, Motion

_NUDGE = 0.045  # frames; each of two counts may have been moved by half of this, onto a whole frame


class Change(NamedTuple):
    frame: float
    beat: float  # from the first count
    value: float


def beats_between(count: Count, after: Count) -> float:
    """There is a count on every whole beat."""
    return (after.beat - count.beat) % 1 or 1


def beats_of(counts: tuple[Count, ...]) -> list[float]:
    """By count, since the first."""
    steps = (beats_between(*pair) for pair in pairwise(counts))
    return [round(beat, 6) for beat in accumulate(steps, initial=0.0)]


def tempos_of(motion: Motion, rate: float) -> list[Change]:
    """The first and each later one, in beats a minute. Fewer than two counts show none."""
    frames, beats = [count.frame for count in motion.counts], beats_of(motion.counts)
    found, first = list[Change](), 0
    while first < len(frames) - 1:
        # The frames in a beat that would put all the counts so far where they are.
        least, most, last = 0.0, float("inf"), first
        for after in range(first + 1, len(frames)):
            took, span = frames[after] - frames[first], beats[after] - beats[first]
            bounds = max(least, (took - _NUDGE) / span), min(most, (took + _NUDGE) / span)
            if bounds[0] > bounds[1]:
                break
            (least, most), last = bounds, after
        exact = 60 * rate * (beats[last] - beats[first]) / (frames[last] - frames[first])
        rounded = (round(exact, places) for places in range(4))
        tempo = next((e for e in rounded if least * e <= 60 * rate <= most * e), round(exact, 4))
        if not found or found[-1].value != tempo:
            found.append(Change(frames[first], beats[first], tempo))
        first = last
    return found


def bars_of(motion: Motion) -> list[Change]:
    """Each bar's first count, with the beats that the bar has. An upbeat is no bar.

    The dance may end part of the way through its last bar, which is so taken to be no shorter
    than the one before it.
    """
    counts = list(zip(motion.counts, beats_of(motion.counts), strict=False))
    bars = list[Change]()
    # Where movements arrive on their beats, the first count is only the starting position.
    for bar, run in groupby(counts[not motion.counts_beginnings :], lambda each: each[0].bar):
        own = list(run)
        if bar:
            bars.append(Change(own[0][0].frame, own[0][1], int(own[-1][0].beat)))
    if len(bars) > 1:
        bars[-1] = bars[-1]._replace(value=max(bars[-1].value, bars[-2].value))
    return bars


def whole_beats(motion: Motion) -> list[tuple[float, bool]]:
    """Each beat's frame, and whether it begins a bar. A starting position is no beat."""
    counts = motion.counts[not motion.counts_beginnings :]
    return [(each.frame, each.beat == 1) for each in counts if each.beat % 1 == 0]


def count_in(motion: Motion, frame: float, beats: int) -> list[tuple[float, bool]]:
    """So many beats that lead at its own tempo to the first one from this frame on."""
    coming = [each for each, _ in whole_beats(motion) if each > frame - _NUDGE][:2]
    if len(coming) < 2:
        return []
    first, second = coming
    return [(first - n * (second - first), n == beats) for n in range(beats, 0, -1)]
