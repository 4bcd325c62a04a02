"""Rounds a score to the signs that a page has symbols for."""

from collections.abc import Iterator
from dataclasses import replace

from ....choreography.parts import BODY, Part
from ..model import Score, Sign, Way

_FINE_KINDS = ("curls", "rotates")  # They tell a wrist or a turnout.
_FINE_WORDS = {"swivel", "sliding", "soaring", "there"}
_SHORTEST_STEP = 0.25  # Beats. A shorter symbol could not be read.
_RELAXED_WRIST = 20  # Degrees.
_TRUNK = ("pelvis", "chest", "head")


def nearest_signs(score: Score) -> Score:
    """Returns a score to be read, and not to be danced. It has no exact measures."""
    staffs = readable(score).staffs
    return replace(score, staffs=[replace(e, signs=list(_nearest(e.in_order()))) for e in staffs])


def readable(score: Score) -> Score:
    """Returns a score to be drawn, in which no step is too short to be seen.

    A foot that closes takes its weight at once, so its symbol is given the time of its way there.
    The curve of a relaxed wrist, and a sign that only takes time, are left out.
    """
    return replace(score, staffs=[replace(e, signs=_readable(e.in_order())) for e in score.staffs])


def _readable(signs: list[Sign]) -> list[Sign]:
    shown, free_from = [], dict[Part, float]()
    for sign in signs:
        if sign.kind == "step":
            is_closing = sign.ways[0].azimuth is None and sign.length < _SHORTEST_STEP
            if is_closing and sign.swing:
                start = min(max(sign.beat - sign.swing, free_from.get(sign.part, 0.0)), sign.beat)
                sign = sign.at(start, sign.end - start)
            free_from[sign.part] = max(sign.end, 0.0)
        is_relaxed = sign.kind == "curls" and abs(sign.amount or 0) <= _RELAXED_WRIST
        if sign.kind != "pause" and not is_relaxed:
            shown.append(sign)
    return shown


def _nearest(signs: list[Sign]) -> Iterator[Sign]:
    last: dict[tuple[str, Part], Sign] = {}
    for exact in (sign for sign in signs if sign.kind not in _FINE_KINDS):
        sign = _rounded(exact)
        if sign.kind == "step":
            last = {key: e for key, e in last.items() if e.part.limb != Part("leg", sign.part.side)}
        elif sign.kind in ("points", "bent", "twists"):
            usual = replace(
                sign, ways=(Way(None, 90.0),) * len(sign.ways), amount=sign.amount and 0
            )
            before = last.get((sign.kind, sign.part), usual if sign.part.name in _TRUNK else None)
            last[sign.kind, sign.part] = sign
            if before and (before.ways, before.amount or 0, before.words) == (
                sign.ways,
                sign.amount or 0,
                sign.words,
            ):
                continue
        yield sign


def _rounded(sign: Sign) -> Sign:
    sign = replace(
        sign, facing=None, size=None, swing=None, apart=None, words=sign.words - _FINE_WORDS
    )
    if sign.kind == "step":
        azimuth, level = sign.ways[0].azimuth, sign.ways[0].level
        way = Way.of(None if azimuth is None else 45.0 * round(azimuth / 45) % 360, level)
        return replace(sign, ways=(way,), amount=None).at(
            sign.beat, max(sign.length, _SHORTEST_STEP)
        )
    if sign.kind == "turn":
        return replace(sign, part=Part("foot") if sign.part == BODY else sign.part)
    if sign.kind == "twists":
        return replace(sign, amount=45.0 * round((sign.amount or 0) / 45))
    if sign.kind in ("points", "bent"):
        ways = tuple(way if way.has_sign else Way.nearest(way.vector) for way in sign.ways)
        amount = sign.amount and float(round(sign.amount))
        return replace(sign, ways=ways, amount=amount if sign.kind == "bent" else amount or None)
    return sign
