"""Gaps in the support columns: on a staff, a gap with no hold sign is a jump."""

from bisect import bisect_left
from collections.abc import Iterator

from ..laban.model import SUPPORTS, Sign
from ..text.words import Reporter

LONGEST_JUMP = 2.0  # beats
_SHORTEST = 0.3


def gaps_in(signs: list[Sign]) -> Iterator[tuple[Sign, float, Sign]]:
    """The support before each, the beat on which it opens, and the support after it."""
    supports = sorted((sign for sign in signs if sign.kind in SUPPORTS), key=lambda sign: sign.beat)
    last = supports[0] if supports else None
    for sign in supports:
        assert last is not None
        if sign.beat - last.end > _SHORTEST:
            yield last, last.end, sign
        last = max(last, sign, key=lambda each: each.end)


def jumps_in(signs: list[Sign], is_strict: bool, reporter: Reporter) -> list[Sign]:
    """Many writers leave out hold signs, so a long gap is a pause unless it `is_strict`."""
    holds = sorted(sign.beat for sign in signs if sign.kind == "hold")
    written = sorted(sign.beat for sign in signs if sign.kind == "jump")
    jumps = []
    for before, start, after in gaps_in(signs):
        length = after.beat - start
        if any(
            bisect_left(own, max(before.beat, start - 1) + 0.01) < bisect_left(own, after.beat)
            for own in (holds, written)
        ):
            continue
        gap = f"the gap of {length:.3g} beat{'s' * (length != 1)} before this has no hold sign"
        if {before.part.name, after.part.name} & {"knee", "hips", "hand"} or after.kind != "step":
            reporter.tell(after.line, f"{gap}, but is danced as a pause")
        elif is_strict or length <= LONGEST_JUMP:
            jumps.append(Sign("jump", lines=(after.line,), is_copy=True).at(start, length))
            reporter.tell(after.line, f"{gap}, and is danced as a jump")
        else:
            reporter.tell(
                after.line, f"{gap}, but is too long for a jump, and is danced as a pause"
            )
    return jumps


def without_idle_holds(signs: list[Sign]) -> list[Sign]:
    """Once the gaps are known, a hold counts only beside a step or a turn on the other foot."""
    steps = [
        sorted((s.beat, s.end) for s in signs if s.kind in ("step", "turn") and s.part.side == side)
        for side in (1, -1)
    ]

    def counts(hold: Sign) -> bool:
        own, twin = steps[hold.part.number], steps[1 - hold.part.number]
        beside, same = (_last_by(each, hold.beat) for each in (own, twin))
        is_beside = any(start <= hold.beat < end for start, end in beside)
        return is_beside and not any(start == beside[0][0] for start, _ in same)

    return [sign for sign in signs if sign.kind != "hold" or counts(sign)]


def _last_by(spans: list[tuple[float, float]], beat: float) -> list[tuple[float, float]]:
    after = bisect_left(spans, (beat + 1e-6,))
    return spans[max(after - 1, 0) : after]
