"""Compiles a score to the simulator's programs. The supports and qualities are done here."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...motion.simulator import instructions as told
from ...motion.simulator.instructions import BODY, FLOOR, Part, Placing, Program, Step
from ..staging import METRE
from ..words import Reporter
from .clock import Clock, qualities
from .contacts import Contacts
from .gestures import gestures_of
from .score import CONTACTS, DOWN, PLACE, TUMBLES, Score, Sign, Way, order
from .unrolling import front_of, unrolled
from .vocabulary import SHAPES, SIZES, SOLES

_APART = 1.7  # metres between dancers who have no place
_STYLES: dict[str, dict[str, Any]] = {
    "neutral": {},
    "plain": {"rounding": 0.0},
    "ballet": {"turnout": 0.78, "rounding": 0.42, "elbow_drop": 0.25, "palm": 1.0},
}


def compiled(
    score: Score, tempo: float, reporter: Reporter
) -> tuple[list[Program], list[list[Sign]]]:
    """And each dancer's signs, as they are danced."""
    danced = [_off_the_floor(unrolled(score, staff, reporter)) for staff in score.staffs]
    end = max((sign.end for signs in danced for sign in signs), default=0.0)
    programs, clocks = [], [Clock(60 / tempo, signs) for signs in danced]
    for number, (staff, signs, clock) in enumerate(zip(score.staffs, danced, clocks, strict=True)):
        home = 1j * _APART * (number - (len(danced) - 1) / 2)
        program = Program(
            METRE * (home if staff.place is None else staff.place),
            math.radians(front_of(staff)),
            **_STYLES[score.style],
            is_plain=score.style == "plain",
            is_under_way=staff.is_under_way,
        )
        program.steps = list(_steps(signs, clock))
        _check_paths(signs, reporter)
        program.gestures, program.contacts = gestures_of(signs, clock, end)
        _whole_body(program, signs, clock)
        programs.append(program)
    Contacts(danced, clocks, end).add_to(programs)
    return programs, danced


def _off_the_floor(signs: list[Sign]) -> list[Sign]:
    """A touch of the floor is a leg's gesture, or a support. To touch a body, a leg is lifted."""
    ways, result = dict[int, Way](), []
    for sign in signs:
        if sign.kind == "points" and sign.part.name == "leg":
            ways[sign.part.side] = sign.ways[0]
        elif sign.kind == "step":
            ways.pop(sign.part.side, None)
        if (
            sign.kind in CONTACTS
            and sign.other != FLOOR
            and sign.part.name in (*told.LEG_PARTS, "knee")
            and sign.part.side not in ways
        ):
            way = ways[sign.part.side] = PLACE if sign.other and sign.other.name != "foot" else DOWN
            lifting = Sign("points", Part("leg", sign.part.side), ways=(way,), lines=sign.lines)
            result.append(lifting.at(sign.beat if sign.is_start else max(sign.beat - 1, 0)))
        if sign.other == FLOOR:
            leg = Part("leg", sign.part.side)
            start = sign.beat if sign.is_start else max(sign.beat - 1, 0)
            if sign.part.limb == leg:
                way = ways.get(leg.side, DOWN)
                sign = Sign("points", leg, ways=(way,), words=frozenset({"toe"}), lines=sign.lines)
            else:
                sign = Sign("step", sign.part, ways=(Way.of(None, 1),), lines=sign.lines)
            sign = sign.at(start, 1)
        result.append(sign)
    return sorted(result, key=order)


def _check_paths(signs: list[Sign], reporter: Reporter) -> None:
    steps = [sign.beat for sign in signs if sign.kind == "step"]
    for path in (sign for sign in signs if sign.kind == "path"):
        if bisect_left(steps, path.beat) == bisect_left(steps, path.end):
            reporter.warn(path.line, "a path needs steps to travel by, and this one has none")


def _placing(sign: Sign) -> Placing:
    size = next((SIZES[word] for word in sign.words if word in SIZES), 1.0)
    contact = next((word for word in sign.words if word in SOLES), "")
    (way,) = sign.ways
    return Placing(sign.part, way.over_floor, way.level, size, contact, Way(sign.pin).over_floor)


def _together(first: Sign, second: Sign) -> bool:
    is_twin = first.part == second.part.mirrored() and "stay" not in first.words | second.words
    return is_twin and first.overlaps(second) > 0.55 * min(first.length, second.length)


def _steps(signs: list[Sign], clock: Clock) -> Iterator[Step]:
    holds = [
        [s.beat for s in signs if s.kind == "hold" and s.part.side == side] for side in (1, -1)
    ]
    paths = [sign for sign in signs if sign.kind == "path"]
    path_starts = [path.beat for path in paths]
    groups: list[list[Sign]] = []
    for sign in (sign for sign in signs if sign.kind == "step"):
        if groups and len(groups[-1]) == 1 and _together(groups[-1][0], sign):
            groups[-1].append(sign)
        else:
            groups.append([sign])

    def is_held(sign: Sign) -> bool:
        """Whether the other foot is."""
        own = holds[sign.part.number]
        return bisect_left(own, sign.beat - 1e-6) < bisect_left(own, sign.end - 1e-6)

    for group in groups:
        first, last = group[0], max(sign.end for sign in group)
        path = paths[max(bisect_left(path_starts, first.beat + 1e-6) - 1, 0)] if paths else None
        is_on_path = path and path.beat <= first.beat < path.end and "stay" not in first.words
        placings = {
            sign.part: _placing(sign) for sign in sorted(group, key=lambda sign: sign.part.side)
        }
        yield Step(
            clock.when(replace(first, length=last - first.beat)),
            tuple(placings.values()),
            is_held(first) or "stay" in first.words,
            path.ways[0].over_floor if path and is_on_path else 0j,
        )
    for sign in (sign for sign in signs if sign.kind == "turn" and sign.part != BODY):
        sides = (-1, 1) if not sign.part.side or is_held(sign) else (sign.part.side,)
        feet = tuple(Placing(Part("foot", side), level=None) for side in sides)
        yield Step(clock.when(sign), feet, is_pivot=True)


def _whole_body(program: Program, signs: list[Sign], clock: Clock) -> None:
    is_standing = True
    for sign in signs:
        if sign.kind in ("step", "jump"):
            is_standing = sign.part.name in ("foot", BODY.name)
        angle = math.radians(sign.amount or 0)
        if sign.kind == "shape":
            when = clock.when(sign)._replace(end=math.inf) if sign.is_start else clock.when(sign)
            program.shapings.append(told.Shaping(when, qualities(sign, SHAPES, 3)))
        elif sign.is_start:
            continue
        elif sign.kind == "jump":
            program.flights.append(told.Flight(clock.when(sign)))
        elif sign.kind in ("turn", "curve"):
            program.turns.append(
                told.Turn(
                    clock.when(sign),
                    angle,
                    told.CURVE
                    if sign.kind == "curve"
                    else told.PIVOT
                    if is_standing
                    else told.SPIN,
                )
            )
        elif sign.kind in TUMBLES:
            axis = np.array((-1.0, 0, 0) if sign.kind == "somersault" else (0, 0, 1.0))
            program.tumbles.append(told.Revolution(BODY, clock.when(sign), angle, axis))
