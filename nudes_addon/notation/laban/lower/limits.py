"""Refuses a score that its repeats would make too large, before any of them is written out."""

from bisect import bisect_left, bisect_right
from itertools import chain

from ...text.limits import MAX_CUES, TOO_MANY_CUES, cue_weight
from ...text.words import Reporter
from ..model import CALLS, CUED, MAX_BEATS, MAX_SIGNS, Repeat, Score

# The limit on all the signs laid end to end. The planner works through each of them in turn.
_MAX_HOURS = 100
_MAX_CALLS = 5000  # Each is worked out on a stave of its own.
_TOO_MANY_CALLS = f"over the limit of {_MAX_CALLS:,} calls of steps and positions"
_TOO_MANY_SIGNS = f"the repeats take it over the limit of {MAX_SIGNS:,} signs"
_TOO_MANY_BEATS = f"the repeats take it over the limit of {MAX_BEATS:,} beats"
_TOO_MANY_HOURS = f"end to end, the signs are over the limit of {_MAX_HOURS} hours"


def check_size(score: Score, pace: float, most_minutes: float, reporter: Reporter) -> None:
    """Fails at the line that takes the dance past a limit. `pace` multiplies every tempo."""
    repeats = sorted(score.repeats)
    spans = [score.span_of(repeat) for repeat in repeats]
    starts = [start for start, _ in spans]
    added_beats, sign_count = _check_repeats(score, repeats, reporter)
    written_tempo = score.time.faster(pace)
    last_allowed_beat = score.danced_tempo().faster(pace).beat(60 * most_minutes)

    cue_count = 0
    call_count = 0
    seconds = 0.0
    for sign in chain.from_iterable(staff.signs for staff in score.staffs):
        repeats_begun = bisect_right(starts, sign.beat)
        is_repeated = repeats_begun > 0 and sign.beat < spans[repeats_begun - 1][1]
        times = repeats[repeats_begun - 1].times if is_repeated else 1
        sign_count += times
        seconds += times * (written_tempo.seconds(sign.end) - written_tempo.seconds(sign.beat))
        if sign.kind in CALLS:
            call_count += times
        if sign.kind in CUED:
            cue_count += times * cue_weight(sign.text if sign.kind == "say" else "")

        if sign.end + added_beats[repeats_begun] > last_allowed_beat:
            reporter.fail(sign.line, f"the dance is over the limit of {most_minutes:.3g} minutes")
        if sign_count > MAX_SIGNS:
            reporter.fail(sign.line, _TOO_MANY_SIGNS)
        if call_count > _MAX_CALLS:
            reporter.fail(sign.line, _TOO_MANY_CALLS)
        if cue_count > MAX_CUES:
            reporter.fail(sign.line, TOO_MANY_CUES)
        if seconds > _MAX_HOURS * 3600:
            reporter.fail(sign.line, _TOO_MANY_HOURS)


def _check_repeats(
    score: Score, repeats: list[Repeat], reporter: Reporter
) -> tuple[list[float], int]:
    """Checks the beats and the changes of tempo that the repeats add.

    Returns:
        A list whose entry n is the number of beats that the first n repeats add; and the number of
        changes of tempo that are danced, which count as signs.
    """
    tempo_changes = [beat for beat, _ in score.time.tempos[1:]]
    change_count = len(tempo_changes)
    added_beats = [0.0]
    for repeat in repeats:
        start, end = score.span_of(repeat)
        extra_times = repeat.times - 1
        added_beats.append(added_beats[-1] + (end - start) * extra_times)
        changes_inside = bisect_left(tempo_changes, end) - bisect_left(tempo_changes, start)
        change_count += changes_inside * extra_times
        if end + added_beats[-1] > MAX_BEATS:
            reporter.fail(repeat.lines[0], _TOO_MANY_BEATS)
        if change_count > MAX_SIGNS:
            reporter.fail(repeat.lines[0], _TOO_MANY_SIGNS)
    return added_beats, change_count
