"""How large a score is with its repeats, reckoned without writing them out."""

from bisect import bisect_left, bisect_right

from ...text.limits import MAX_CUES, TOO_MANY_CUES, cue_weight
from ...text.words import Reporter
from ..model import CUED, MAX_BEATS, MAX_SIGNS, Score

_MAX_HOURS = 100  # of all the signs end to end; the planner works through each in turn
_TOO_MANY_SIGNS = f"the repeats take it over the limit of {MAX_SIGNS:,} signs"


def check_extent(score: Score, pace: float, most_minutes: float, reporter: Reporter) -> None:
    """`pace` multiplies every tempo."""
    repeats = sorted(score.repeats)
    spans = [score.span_of(each) for each in repeats]
    starts, changes = [start for start, _ in spans], [beat for beat, _ in score.time.tempos[1:]]
    shifts, signs = [0.0], len(changes)
    for repeat, (start, end) in zip(repeats, spans, strict=True):
        shifts.append(shifts[-1] + (end - start) * (repeat.times - 1))
        signs += (bisect_left(changes, end) - bisect_left(changes, start)) * (repeat.times - 1)
        if end + shifts[-1] > MAX_BEATS:
            message = f"the repeats take it over the limit of {MAX_BEATS:,} beats"
            reporter.fail(repeat.lines[0], message)
        if signs > MAX_SIGNS:
            reporter.fail(repeat.lines[0], _TOO_MANY_SIGNS)
    written = score.time.faster(pace)
    last_beat = score.danced_tempo().faster(pace).beat(60 * most_minutes)
    cues, seconds = 0, 0.0
    for sign in (sign for staff in score.staffs for sign in staff.signs):
        begun = bisect_right(starts, sign.beat)
        is_repeated = begun and sign.beat < spans[begun - 1][1]
        times = repeats[begun - 1].times if is_repeated else 1
        signs += times
        seconds += times * (written.seconds(sign.end) - written.seconds(sign.beat))
        cues += times * cue_weight(sign.text * (sign.kind == "say")) * (sign.kind in CUED)
        if sign.end + shifts[begun] > last_beat:
            reporter.fail(sign.line, f"the dance is over the limit of {most_minutes:.3g} minutes")
        if signs > MAX_SIGNS:
            reporter.fail(sign.line, _TOO_MANY_SIGNS)
        if cues > MAX_CUES:
            reporter.fail(sign.line, TOO_MANY_CUES)
        if seconds > _MAX_HOURS * 3600:
            reporter.fail(
                sign.line, f"end to end, the signs are over the limit of {_MAX_HOURS} hours"
            )
