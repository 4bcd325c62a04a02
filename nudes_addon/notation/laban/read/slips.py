"""Warnings about typed signs that can be danced, but are probably not what was meant."""

from collections import defaultdict
from itertools import pairwise

from ....choreography.parts import Part
from ...text.floor_words import move_of
from ...text.words import Reporter
from ..model import CALLS, TUMBLES, Score, Sign

# A part can do only one of each of these at a time.
_EXCLUSIVE = ("step", "jump", "turn", "points", "faces", "forms", "bent", "gaze", "front")
_TRAVELLING = ("jump", "turn", "curve", "path", *TUMBLES)
# Degrees from facing forward, some way past what the supplest dancer can do.
_UTMOST_TWIST = {"head": 110.0, "chest": 110.0, "torso": 110.0}


def warn_of_slips(score: Score, reporter: Reporter) -> None:
    for staff in score.staffs:
        signs = sorted(staff.signs, key=lambda sign: sign.beat)
        _check_start(signs, reporter)
        _check_overlaps(signs, reporter)
        _check_steps(signs, reporter)
        _check_twists(signs, reporter)
    last = max((sign.end for staff in score.staffs for sign in staff.signs), default=0.0)
    for repeat in score.repeats:
        if score.span_of(repeat)[0] > last:
            message = f"the signs end before bar {repeat.first}, so this repeats only stillness"
            reporter.warn(repeat.lines[0], message)


def _check_start(signs: list[Sign], reporter: Reporter) -> None:
    for sign in signs:
        if not sign.is_start:
            return
        if sign.kind in _TRAVELLING or (sign.kind == "floor" and not move_of(sign.text).can_open):
            advice = "write `front` for the facing" if sign.kind == "turn" else "put it in a `bar`"
            message = f"`start` is a position, so this `{sign.kind}` is not danced; {advice}"
            reporter.warn(sign.line, message)


def _check_overlaps(signs: list[Sign], reporter: Reporter) -> None:
    """A movement may begin before the last has ended, but not with it, nor wholly inside it."""
    columns: dict[tuple[str, Part], list[Sign]] = defaultdict(list)
    for sign in signs:
        if sign.kind in _EXCLUSIVE:
            columns[sign.kind, sign.part].append(sign)
    for column in columns.values():
        for first, second in pairwise(column):
            if first.beat == second.beat:
                # Two turns add up, while any other sign may be said twice with no harm.
                if (first != second or first.kind == "turn") and not _lands_first(first, second):
                    _warn_of_overlap(first, second, "begins on the same beat", reporter)
            elif second.beat < first.end and (second.end <= first.end or first.kind == "step"):
                _warn_of_overlap(first, second, "is still under way", reporter)


def _lands_first(*signs: Sign) -> bool:
    """A step that is over as it lands may be followed at once by a change of level."""
    return any(sign.kind == "step" and not sign.length for sign in signs)


def _warn_of_overlap(first: Sign, second: Sign, how: str, reporter: Reporter) -> None:
    what = (
        f"sign for the {first.part}" if first.kind in ("points", "faces", "forms", "bent") else ""
    )
    if first.kind == "step":
        what = f"step on the {first.part}"
    where = "on this line" if first.line == second.line else f"on line {first.line}"
    if first.is_start:
        how, doubt = "is in the starting position too", "a side wrong, or a `bar` line missing"
    elif first.beat == second.beat:
        doubt = "a beat or a side wrong, or a `bar` line missing"
    else:
        doubt = "that one too long, or this one too early"
    message = f"another {what or f'`{first.kind}`'}, {where}, {how}; is {doubt}?"
    reporter.warn(second.line, message, once_for=("slip", second.line))


def _check_steps(signs: list[Sign], reporter: Reporter) -> None:
    """A foot that bears all the weight cannot step away, unless the dancer jumps."""
    supports = [
        sign
        for sign in signs
        if sign.kind in ("step", "hold", "jump", "floor", "formation", *TUMBLES, *CALLS)
    ]
    for number, (first, second) in enumerate(pairwise(supports)):
        is_same_foot = first.part == second.part and first.part.name == "foot"
        if not (is_same_foot and first.kind == second.kind == "step"):
            continue
        before, after = supports[max(number - 1, 0) : number], supports[number + 2 : number + 3]
        is_shared = any(other.end > first.beat or other.beat == first.beat for other in before)
        is_shared |= any(other.beat < second.end for other in after)
        # A step in place is only a change of level.
        do_both_travel = None not in (first.ways[0].azimuth, second.ways[0].azimuth)
        # Drafts of recordings shuffle on one foot in uneven steps. A copied line is even.
        are_alike = (first.length, first.words) == (second.length, second.words)
        if do_both_travel and are_alike and not (is_shared or first.is_start):
            message = (
                f"the {second.part} has borne all the weight since line {first.line}, and cannot "
                "step again; is the other foot meant, or a `jump` between them, for a hop?"
            )
            reporter.warn(second.line, message, once_for=("slip", second.line))


def _check_twists(signs: list[Sign], reporter: Reporter) -> None:
    """A twist goes on from the last, so they are summed."""
    twists: dict[str, float] = defaultdict(float)
    aimed = set[str]()  # parts that were turned by a direction, which leaves their twist unknown
    for sign in signs:
        name = sign.part.name
        if name not in _UTMOST_TWIST:
            continue
        if sign.kind in ("normal", "parallel") or "from-neutral" in sign.words:
            twists[name] = 0.0
            aimed.discard(name)
        if sign.kind == "faces":
            aimed.add(name)
        if sign.kind not in ("twists", "rotates") or name in aimed:
            continue
        twists[name] += sign.amount or 0.0
        if sign.amount and abs(twists[name]) > _UTMOST_TWIST[name]:
            message = (
                f"this leaves the {name} turned by {abs(twists[name]):g} degrees, which no body "
                "can do; is a `turn` of the whole body meant?"
            )
            reporter.warn(sign.line, message, once_for=("twist", name))
