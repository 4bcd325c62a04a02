"""How large a score is with its repeats, reckoned without writing them out."""

from bisect import bisect_right
from itertools import accumulate

from ..limits import MAX_CUES, TOO_MANY_CUES, cue_weight
from ..words import Reporter
from .score import CUED, MAX_BEATS, MAX_SIGNS, Score

_MAX_HOURS = 100  # of all the signs end to end; the simulator works through each in turn


def check_extent(score: Score, tempo: float, most_minutes: float, reporter: Reporter) -> None:
    repeats = sorted(score.repeats)
    starts = [(each.first - 1) * score.beats for each in repeats]
    added = ((each.last + 1 - each.first) * score.beats * (each.times - 1) for each in repeats)
    shifts = list(accumulate(added, initial=0))
    for repeat, shift in zip(repeats, shifts[1:], strict=True):
        if repeat.last * score.beats + shift > MAX_BEATS:
            message = f"the repeats take it over the limit of {MAX_BEATS:,} beats"
            reporter.fail(repeat.lines[0], message)
    signs, cues, beats = 0, 0, 0.0
    for sign in (sign for staff in score.staffs for sign in staff.signs):
        begun = bisect_right(starts, sign.beat)
        is_repeated = begun and sign.beat < repeats[begun - 1].last * score.beats
        times = repeats[begun - 1].times if is_repeated else 1
        signs, beats = signs + times, beats + times * sign.length
        cues += times * cue_weight(sign.text * (sign.kind == "say")) * (sign.kind in CUED)
        if sign.end + shifts[begun] > most_minutes * tempo:
            reporter.fail(sign.line, f"the dance is over the limit of {most_minutes:.3g} minutes")
        if signs > MAX_SIGNS:
            reporter.fail(sign.line, f"the repeats take it over the limit of {MAX_SIGNS:,} signs")
        if cues > MAX_CUES:
            reporter.fail(sign.line, TOO_MANY_CUES)
        if beats > _MAX_HOURS * 60 * tempo:
            reporter.fail(
                sign.line, f"end to end, the signs are over the limit of {_MAX_HOURS} hours"
            )
